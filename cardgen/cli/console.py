"""Writes to the terminal: results on stdout, as text or JSON; failures and progress on stderr."""

import errno
import io
import json
import os
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TextIO

import click

from cardgen.diagnostics import CardgenError, Diagnostic, counted, listed
from cardgen.progress import Progress, no_progress

# Control characters, and the marks that reorder a line, let a stranger's card name rewrite the screen.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ALIKE_IN_FULL = 10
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
        self._bar = _ProgressBar()
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Windows would write a file or a pipe in its old code page, and lose most of the world's letters.
                is_unset = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
                stream.reconfigure(encoding="utf-8" if is_unset else None, errors="backslashreplace")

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
        for text in _diagnostic_lines(diagnostics):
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
        with closing(self._bar) as bar:
            bar.show("Reading", 0, 1)
            yield bar.show

    def _print(self, text: str, stream: TextIO | None, bold: bool = False) -> None:
        self._bar.close()
        text = printable(text)
        if _is_terminal(stream) and not os.environ.get("NO_COLOR"):
            text = click.style(text, bold=True) if bold else _LABEL.sub(_colored, text)
        _write(text, stream)


def printable(text: str) -> str:
    """Text with each character that a terminal would obey written out, like `\\x1b`."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def diagnostics_json(diagnostics: Iterable[Diagnostic]) -> dict[str, object]:
    return {"format": 1, "diagnostics": [asdict(found) for found in diagnostics]}


def problem_count(diagnostics: Iterable[Diagnostic]) -> str:
    """How many problems there are, like `2 errors and 1 warning`."""
    counts = Counter(found.severity for found in diagnostics)
    return listed([counted(number, severity) for severity, number in sorted(counts.items())]) or "no problems"


def table(rows: Sequence[Sequence[str]], indent: str = "  ") -> str:
    """Rows with their columns lined up. A column that is empty throughout is left out."""
    cells = [[printable(" ".join(cell.split("\n"))) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    padded = (
        [cell + " " * (most - _width(cell)) for cell, most in zip(row, widths, strict=True) if most] for row in cells
    )
    return "\n".join((indent + "  ".join(row)).rstrip() for row in padded)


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
        self._step = None


def _diagnostic_lines(diagnostics: Iterable[Diagnostic]) -> Iterator[str]:
    """Each problem in order. Past the first few of one kind in one file, the rest share a line."""
    everything = list(diagnostics)
    alike = defaultdict(list)
    for found in everything:
        alike[found.code, found.file].append(found)
    seen: Counter[tuple[str, str | None]] = Counter()
    for found in everything:
        kind = found.code, found.file
        seen[kind] += 1
        # A line that stood for just one more problem would save nothing.
        if seen[kind] <= _ALIKE_IN_FULL or len(alike[kind]) == _ALIKE_IN_FULL + 1:
            yield str(_on_one_line(found))
        elif seen[kind] == _ALIKE_IN_FULL + 1:
            yield _summary_line(alike[kind][_ALIKE_IN_FULL:])


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text if not unicodedata.combining(char))


def _on_one_line(found: Diagnostic) -> Diagnostic:
    """Without line breaks, so that a user's text cannot pass for the start of another diagnostic."""
    file = found.file and found.file.replace("\n", "\\n")
    return replace(found, message=found.message.replace("\n", " "), hint=found.hint.replace("\n", " "), file=file)


def _summary_line(rest: Sequence[Diagnostic]) -> str:
    first = _on_one_line(rest[0])
    lines = [str(line) for line in sorted({found.line for found in rest if found.line})]
    where = f", on {'line' if len(lines) == 1 else 'lines'} {listed(lines, most=20)}" if lines else ""
    message = f"{len(rest):,} more like this{where}"
    return str(replace(first, line=None, message=message, hint="cardgen validate --json lists every one"))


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
