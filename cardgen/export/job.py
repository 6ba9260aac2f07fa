"""What an exporter is given, and what it returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from cardgen.diagnostics import Diagnostic
from cardgen.export.formats import Options
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.progress import Progress, no_progress
from cardgen.render.rendered import Bleeds, RenderedDeck, RenderedGame

if TYPE_CHECKING:
    from cardgen.rules.engine import Engine


class Changes(NamedTuple):
    """How a deck differs from the copy that was printed. In `reprint`, a card's count is the copies to print."""

    reprint: RenderedDeck
    take_out: tuple[str, ...]
    """A line for each design to take out of the deck, like `2 x Melon: cost 2 to 4`."""
    added: tuple[str, ...] = ()
    """A line for each design that replaces none, like `1 x Fig: new`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """One game's export. Its files are written under `stage`, and moved to `folder` once all of them are whole."""

    rendered: RenderedGame
    options: Options
    converter: SvgConverter
    stage: Path
    folder: Path
    engine: Engine | None = None
    whole: RenderedGame | None = None
    """The whole game, when --only left a part of it in `rendered`."""
    changes: Mapping[str, Changes] = field(default_factory=dict)
    """By deck, for --changed. A deck with no change is left out."""
    staged: tuple[Path, ...] = ()
    """The `stage` of each format that this build has written already."""
    progress: Progress = no_progress

    @property
    def some_decks_left_out(self) -> bool:
        """Whether --only left out a deck, or a part of one."""
        whole = self.whole or self.rendered
        return sum(drawn.count for drawn in self.rendered.decks) < sum(drawn.count for drawn in whole.decks)

    def create(self, name: str) -> Path:
        """Where to write the file that will be `name`, a path from the game's output folder."""
        path = self.stage / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


class Written(NamedTuple):
    """A file, or a folder of pictures, as the build's summary lists it."""

    name: str
    contents: str
    """Like `160 cards`."""
    sheets: int | None = None
    """Sheets of paper, if it is printed at home."""
    how: str = ""
    """How to print or use it, in a few words."""


class Exported(NamedTuple):
    """What an exporter wrote, with its warnings and its notes for the user."""

    written: tuple[Written, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    notes: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()
    """Notes on options that would do better. The user gets each once, and again when it changes."""


class Exporter(Protocol):
    """A module that writes one `--to` format."""

    def bleeds(self, options: Options) -> Bleeds:
        """How far past the trim it needs the faces drawn."""

    def export(self, job: Job) -> Exported:
        """Raises CardgenError if the options cannot work for this game."""
