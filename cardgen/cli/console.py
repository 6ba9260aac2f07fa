"""The terminal: results on stdout; failures and progress on stderr."""

import errno
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import click

from cardgen.diagnostics import CardgenError, Diagnostic
from cardgen.progress import Progress, unwatched

# Control characters, and the marks that reorder a line, let a stranger's card name rewrite the screen.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_COLORS = {"error": "red", "warning": "yellow", "note": "cyan", "hint": "cyan"}
_LABEL = re.compile(r"(?:^|(?<=: ))(error|warning)\[[\w-]+\](?=: )|^ *(error|note|hint)(?=: )", re.MULTILINE)


def printable(text: str) -> str:
    """Text with each character that a terminal would obey written out, like `\\x1b`."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


class Console:
    """What every command prints through. It also holds the options that all of them take."""

    def __init__(self, *, wants_json: bool = False) -> None:
        self.quiet = False
        self.root: Path | None = None
        self._wants_json = wants_json
        self._wrote_json = False
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")

    def say(self, text: str = "", *, bold: bool = False) -> None:
        """Print a result. Beside JSON, words for people go to stderr."""
        self._print(text, sys.stderr if self._wants_json else sys.stdout, bold)

    def tell(self, text: str = "", *, bold: bool = False) -> None:
        """Print what -q does without."""
        if not self.quiet:
            self.say(text, bold=bold)

    def notes(self, notes: Iterable[str]) -> None:
        for note in notes:
            self.tell(f"note: {note}")

    def diagnostics(self, diagnostics: Iterable[Diagnostic]) -> None:
        from cardgen.cli.reports import diagnostic_lines

        for text in diagnostic_lines(diagnostics):
            self.say(text)

    def json(self, data: Mapping[str, object]) -> None:
        self._wrote_json = True
        _write(json.dumps(data, indent=2), sys.stdout)

    def fail(self, message: str, hint: str = "") -> None:
        """Say why the job could not be done."""
        try:
            self._print(f"error: {message}" + (f"\n  hint: {hint}" if hint else ""), sys.stderr)
            if self._wants_json and not self._wrote_json:
                self.json({"format": 1, "error": {"message": message, "hint": hint}})
        except CardgenError:
            # There is nowhere left to say it, and the exit code still does.
            return

    @contextmanager
    def progress(self) -> Iterator[Progress]:
        """Gives the function to report progress to. The bar is gone when the block ends."""
        if self.quiet or not _is_terminal(sys.stderr):
            yield unwatched
            return
        from cardgen.cli.progress import Bar

        with Bar() as bar:
            yield lambda step, done, total: bar.show(printable(step), done, total)

    def _print(self, text: str, stream: TextIO | None, bold: bool = False) -> None:
        text = printable(text)
        if _is_terminal(stream) and not os.environ.get("NO_COLOR"):
            text = click.style(text, bold=True) if bold else _LABEL.sub(_colored, text)
        _write(text, stream)


def _colored(label: re.Match[str]) -> str:
    return click.style(label[0], fg=_COLORS[label[1] or label[2]], bold=True)


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def _write(text: str, stream: TextIO | None) -> None:
    if stream is None:
        return
    try:
        click.echo(text, stream)
    except OSError as problem:
        # Python flushes once more as it exits, and would print a traceback then.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        # A reader that has seen enough, like `head`, changes neither the work nor its exit code.
        if problem.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second.
            raise CardgenError(f"cannot print the results: {problem.strerror}") from None
