"""Problems as values: what is wrong, where, and how to fix it. Also their collector, and helpers for their wording."""

import difflib
import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from cardgen import limits

Severity = Literal["error", "warning"]
_MOST_COMPARED = 200
_NEAR = 0.75


@dataclass(frozen=True, slots=True)
class Span:
    """A place in a user's file. Lines and columns count from 1; in a table, `column` counts cells."""

    file: str
    line: int | None = None
    column: int | None = None


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One problem in a game's files. `card` is a card's id, and `deck` names its deck or the board at fault."""

    code: str
    severity: Severity
    message: str
    hint: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    card: str | None = None
    deck: str | None = None

    def at(self, span: Span) -> "Diagnostic":
        """The same problem, found at this place."""
        return replace(self, file=span.file, line=span.line, column=span.column)

    def __str__(self) -> str:
        place = "" if self.file is None else f"{self.file}: " if self.line is None else f"{self.file}:{self.line}: "
        return f"{place}{self.severity}[{self.code}]: {self.message}\n  hint: {self.hint}"


def error(
    code: str, message: str, hint: str, at: Span | None, *, deck: str | None = None, card: str | None = None
) -> Diagnostic:
    return Diagnostic(code, "error", message, hint, *_place(at), card, deck)


def warning(
    code: str, message: str, hint: str, at: Span | None, *, deck: str | None = None, card: str | None = None
) -> Diagnostic:
    return Diagnostic(code, "warning", message, hint, *_place(at), card, deck)


def _place(at: Span | None) -> tuple[str | None, int | None, int | None]:
    return (None, None, None) if at is None else (at.file, at.line, at.column)


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.severity == "error" for diagnostic in diagnostics)


class Fault(Exception):
    """Carries a diagnostic out of a step that cannot go on. The stage that ran the step catches it."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


class CardgenError(Exception):
    """The job could not be done at all: a bad option, no such game, a newer format, unwritable output."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\n  hint: {self.hint}" if self.hint else self.message


class TooManyErrors(Exception):
    """Stops the reading of a game: nobody would go through more errors, and each hint takes time to find."""


class Reported(Exception):
    """Ends a step whose problems are already in the collector."""


class DiagnosticCollector:
    """The diagnostics and notes so far. `add` raises TooManyErrors past the limit on errors."""

    def __init__(self, notes: Iterable[str] = ()) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.notes = list(notes)
        self.errors = 0

    def add(self, *diagnostics: Diagnostic) -> None:
        self.diagnostics.extend(diagnostics)
        self.errors += sum(diagnostic.severity == "error" for diagnostic in diagnostics)
        if self.errors > limits.READING_ERRORS:
            raise TooManyErrors

    def note(self, text: str, at: Span) -> None:
        """Say how something was read, when that is no problem but should not be silent."""
        self.notes.append(f"{at.file}: {text}" if at.line is None else f"{at.file}:{at.line}: {text}")

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Run a step that may raise Fault or Reported, and go on to the next one if it does."""
        try:
            yield
        except Fault as fault:
            self.add(fault.diagnostic)
        except Reported:
            return


def unexpected(problem: BaseException, hint: str) -> CardgenError:
    """The message for an exception that cardgen should never have let through."""
    message = f"unexpected {type(problem).__name__}: {' '.join(str(problem).split())[:300]}"
    return CardgenError(message, f"this may be a bug in cardgen; {hint}")


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a mistyping of, if any."""
    folded = {choice.casefold(): choice for choice in choices}
    word, near = word.casefold()[:200], sorted(folded)
    if len(near) > _MOST_COMPARED:
        # Thousands of misnamed pictures, each compared with thousands of files, would take minutes.
        place = bisect(near, word)
        near = near[max(0, place - 10) : place + 10]
    matches = difflib.get_close_matches(word, near, cutoff=0.6)
    return next((folded[match] for match in matches if _is_near(word, match)), None)


def _is_near(word: str, match: str) -> bool:
    """Whether two similar words differ by a slip or an ending. Sharing three letters of five is mere chance."""
    if len(word) == len(match) == 3 or word.startswith(match) or match.startswith(word):
        return True
    return difflib.SequenceMatcher(None, match, word).ratio() >= _NEAR


def suggest(word: str, choices: Iterable[str]) -> str:
    """A hint for an unknown word: the nearest spelling, or else the choices."""
    known = list(choices)
    if match := nearest(word, known):
        return f'did you mean "{match}"?'
    return f"use {listed(known, 'or', most=30)}" if known else "remove it"


def listed(words: Sequence[str], joiner: str = "and", most: int = 12) -> str:
    """Words as a list, like `a, b and c`, cut short after `most` of them."""
    shown = [*words[:most], f"{len(words) - most} more"] if len(words) > most else list(words)
    return "".join(shown) if len(shown) < 2 else f"{', '.join(shown[:-1])} {joiner} {shown[-1]}"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun, like `1 card` or `2 cards`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


NUMBER = re.compile(r"[-+−]?\d{1,20}(?:[.,:/'’–\u00a0\u202f][-+−]?\d{1,20}){0,5}[%½¼¾]?")
"""What is kept whole where a text is cut: `12`, `-1.5`, `1,000`, `+1/+1`, `50%`."""


def quoted(text: str, most: int = 60) -> str:
    """A user's text for a message: in quotes, on one line, and of bounded length."""
    return f'"{shortened(" ".join(text[: most * 4].split()), most)}"'


def shortened(text: str, most: int, ellipsis: str = "…") -> str:
    """At most so many characters of a text. It is never cut inside a number, which would then read as another."""
    if len(text) <= most:
        return text
    end = most - len(ellipsis)
    split = (number.start() for number in NUMBER.finditer(text[: most * 2]) if number.start() < end < number.end())
    return text[: next(split, end)] + ellipsis


class Problem(NamedTuple):
    """A diagnostic that may not yet know its cell or template line.

    `text` is the value at fault, which may have come from a cell. `line` counts in the SVG that a template gave.
    """

    diagnostic: Diagnostic
    text: str = ""
    line: int | None = None
    character: str = ""
    """The one in `text` that is at fault, if one is."""
    lost: str = ""
    """The end of `text` that was left out, if any was."""
    sources: frozenset[str] | None = None
    """The texts of the cells that `text` was made from, if that is known."""

    @staticmethod
    def of_picture(fault: Fault, name: str) -> "Problem":
        """The problem for a picture that cannot be read. Unless it is in the file, it belongs to whatever named it."""
        return Problem(fault.diagnostic, "" if fault.diagnostic.file else name)


class RenderError(Exception):
    """Stops the drawing of a face, and carries the problem."""

    def __init__(self, diagnostic: Diagnostic, line: int | None = None) -> None:
        super().__init__(diagnostic)
        self.problem = Problem(diagnostic, line=line)
