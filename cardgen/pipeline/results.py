"""What the library's functions return."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cardgen.diagnostics import CardgenError, Diagnostic, has_errors


class GameError(CardgenError):
    """A game's files are too faulty to be read, for the reasons in `diagnostics`."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__("\n".join(["the game cannot be read", *map(str, diagnostics)]))
        self.diagnostics = tuple(diagnostics)
        # Pickling calls the class with `args`.
        self.args = (self.diagnostics,)


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """What checking a game found. `proved` and `notes` are sentences for people."""

    name: str
    diagnostics: tuple[Diagnostic, ...] = ()
    proved: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return not has_errors(self.diagnostics)


@dataclass(frozen=True, slots=True)
class Output:
    """A file, or a folder of pictures. `sheets` counts paper, for what is printed at home."""

    path: Path
    contents: str
    sheets: int | None
    how: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Build(Report):
    """What building a game wrote under `folder`, which is nothing unless it is `ok`."""

    folder: Path
    outputs: tuple[Output, ...] = ()
    files: tuple[Path, ...] = ()
    """Every file, those in folders of pictures included."""
    changes: tuple[str, ...] = ()
    """With `changed`, how the game differs from the last printed version, in sentences."""
