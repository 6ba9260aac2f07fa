"""The terminal: results on stdout; failures and progress on stderr."""

import errno
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TextIO

import click

from cardgen.cli.formatting import diagnostic_lines, printable
from cardgen.diagnostics import CardgenError, Diagnostic
from cardgen.progress import Progress, no_progress

_ERASE_LINE_ABOVE = "\x1b[A\x1b[2K"
_STEP_CHARACTERS = 30
_COLORS = {"error": "red", "warning": "yellow", "note": "cyan", "hint": "cyan"}
_LABEL = re.compile(r"(?:^|(?<=: ))(error|warning)\[[\w-]+\](?=: )|^ *(error|note|hint)(?=: )", re.MULTILINE)


class Console:
    """What every command prints through. It also holds the options that all of them take."""

    def __init__(self, *, wants_json: bool = False) -> None:
        self.quiet = False
        self.root: Path | None = None
        self.trust = False
        self._wants_json = wants_json
        self.messages_to_stderr = wants_json
        """Whether stdout is kept for data."""
        self._wrote_json = False
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")

    def say(self, text: str = "", *, bold: bool = False) -> None:
        """Print a result. Beside data, words for people go to stderr."""
        self._print(text, sys.stderr if self.messages_to_stderr else sys.stdout, bold)

    def tell(self, text: str = "", *, bold: bool = False) -> None:
        """Print a summary or a note, unless -q was given."""
        if not self.quiet:
            self.say(text, bold=bold)

    def notes(self, notes: Iterable[str]) -> None:
        for note in notes:
            self.tell(f"note: {note}")

    def diagnostics(self, diagnostics: Iterable[Diagnostic]) -> None:
        for text in diagnostic_lines(diagnostics):
            self.say(text)

    def data(self, text: str) -> None:
        """Print what another program or a file will take."""
        _write(printable(text), sys.stdout)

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
            yield no_progress
            return
        with closing(_ProgressBar()) as bar:
            bar.show("Reading", 0, 1)
            yield bar.show

    def _print(self, text: str, stream: TextIO | None, bold: bool = False) -> None:
        text = printable(text)
        if _is_terminal(stream) and not os.environ.get("NO_COLOR"):
            text = click.style(text, bold=True) if bold else _LABEL.sub(_colored, text)
        _write(text, stream)


class _ProgressBar:
    """One of click's bars for each step, each drawn over the last."""

    def __init__(self) -> None:
        self._open = ExitStack()
        self._step: tuple[str, int] | None = None
        self._done = 0

    def show(self, step: str, done: int, total: int) -> None:
        if (step, total) != self._step:
            self.close()
            self._open.callback(click.echo, _ERASE_LINE_ABOVE, err=True, nl=False)
            label = printable(step)[:_STEP_CHARACTERS]
            self._bar = self._open.enter_context(
                click.progressbar(length=total, label=label, width=24, file=sys.stderr)
            )
            self._step, self._done = (step, total), 0
        self._bar.update(done - self._done)
        self._done = done

    def close(self) -> None:
        self._open.close()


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
