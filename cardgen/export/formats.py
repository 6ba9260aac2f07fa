"""The `--to` formats, and the options that they read. A format's module is imported only when it is asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal, NamedTuple, cast

from cardgen.sheets.printer import Backs, Flip, Marks, Printer
from cardgen.units import Size

if TYPE_CHECKING:
    from cardgen.export.job import Exporter

PACKED_STEM = "packed/decks"
"""The file that --pack writes, without its extension."""
GUIDE_FILE = "print-guide.pdf"


PressPages = Literal["front-back", "back-front", "separate"]
_DEFAULT = Printer()


class Format(NamedTuple):
    """One `--to` format.

    `reads` names the options that matter to it, besides `low_ink` and `draft`, which matter to all. It is `by_piece` if
    each of its files is named after the one deck or board that it holds.
    """

    path: str
    """The exporter: a module, or `module:object`."""
    reads: tuple[str, ...]
    by_piece: bool = True

    def exporter(self) -> "Exporter":
        return cast("Exporter", resolve_name(self.path))


_SHEET_OPTIONS = ("paper", "margin", "bleed", "backs", "marks", "pack", "changed")

FORMATS: Mapping[str, Format] = {
    "pdf": Format("cardgen.export.printable.exporter", (*_SHEET_OPTIONS, "flip", "back_offset", "dpi")),
    "cut": Format("cardgen.export.cut", _SHEET_OPTIONS),
    "box": Format("cardgen.export.printable.tuck_box", ("paper", "margin", "dpi")),
    "svg": Format("cardgen.export.svg", ("bleed", "dpi")),
    "png": Format("cardgen.export.png", ("bleed", "dpi")),
    "gamecrafter": Format("cardgen.export.print_services:GAME_CRAFTER", ("bulk_names",)),
    "makeplayingcards": Format("cardgen.export.print_services:MAKE_PLAYING_CARDS", ()),
    "press": Format("cardgen.export.press", ("bleed", "dpi", "press_pages", "profile", "ink_limit")),
    "tts": Format("cardgen.export.tabletop_simulator", ("dpi", "base_url"), by_piece=False),
    "vtt": Format("cardgen.export.virtual_tabletop", ("dpi",), by_piece=False),
    "zip": Format("cardgen.export.zip_file", (), by_piece=False),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """The formats of a build and their settings. Lengths are in mm. With no `bleed`, each format has its own."""

    formats: tuple[str, ...] = ("pdf",)
    paper: Size = _DEFAULT.paper
    margin: float = _DEFAULT.margin
    bleed: float | None = None
    backs: Backs = _DEFAULT.backs
    flip: Flip = _DEFAULT.flip
    back_offset: tuple[float, float] = _DEFAULT.back_offset
    marks: Marks = _DEFAULT.marks
    pack: bool = False
    low_ink: bool = False
    dpi: int = 300
    draft: bool = False
    base_url: str | None = None
    press_pages: PressPages = "front-back"
    profile: Path | None = None
    ink_limit: float = 400
    bulk_names: bool = False

    @property
    def printer(self) -> Printer:
        """The options that lay out sheets for a home printer."""
        return Printer(
            paper=self.paper,
            margin=self.margin,
            bleed=_DEFAULT.bleed if self.bleed is None else self.bleed,
            backs=self.backs,
            flip=self.flip,
            back_offset=self.back_offset,
            marks=self.marks,
        )
