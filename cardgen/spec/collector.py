"""Collects the diagnostics and notes that come up while a game is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from cardgen import limits
from cardgen.diagnostics import Diagnostic, Fault, Span


class TooManyErrors(Exception):
    """Stops the reading of a game: nobody would go through more errors, and each hint takes time to find."""


class Reported(Exception):
    """Ends a step whose problems are already in the collector."""


@dataclass(slots=True)
class DiagnosticCollector:
    """The diagnostics and notes so far. `add` raises TooManyErrors past the limit on errors."""

    diagnostics: list[Diagnostic] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    errors: int = 0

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
