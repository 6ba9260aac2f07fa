"""What an exporter is given, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from cardgen.diagnostics import Diagnostic
from cardgen.export.options import Options
from cardgen.export.press import Press
from cardgen.progress import Progress, unwatched
from cardgen.render.kit import Bleeds, DrawnDeck, Kit
from cardgen.rules.engine import Engine


@dataclass(frozen=True, slots=True)
class Changes:
    """How a deck differs from the copy on the table. In `reprint`, a card's count is the copies to print."""

    reprint: DrawnDeck
    take_out: tuple[str, ...]
    """A line for each design to take out of the deck, like `2 x Melon`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """One game's export. Its files are written under `stage`, and moved to `folder` once all of them are whole."""

    kit: Kit
    options: Options
    press: Press
    stage: Path
    folder: Path
    engine: Engine | None = None
    whole: Kit | None = None
    """The whole game, when --only left a part of it in `kit`."""
    changes: Mapping[str, Changes] = field(default_factory=dict)
    """By deck, for --changed. A deck with no change is left out."""
    progress: Progress = unwatched

    def create(self, name: str) -> Path:
        """Where to write the file that will be `name`, a path from the game's output folder."""
        path = self.stage / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


@dataclass(frozen=True, slots=True)
class Written:
    """A file, or a folder of pictures, as the build's summary lists it."""

    name: str
    contents: str
    """Like `160 cards`."""
    sheets: int | None = None
    """Sheets of paper, if it is printed at home."""
    how: str = ""
    """How to print or use it, in a few words."""


@dataclass(frozen=True, slots=True)
class Exported:
    written: tuple[Written, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    notes: tuple[str, ...] = ()


class Exporter(Protocol):
    """A module that writes one `--to` format."""

    def bleeds(self, options: Options) -> Bleeds:
        """How far past the trim it needs the faces drawn."""

    def export(self, job: Job) -> Exported:
        """Raises CardgenError if the options cannot work for this game."""
