"""The `--to` formats. A format's module is imported only when it is asked for."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple, cast

if TYPE_CHECKING:
    from cardgen.export.job import Exporter

PACKED_STEM = "packed/decks"
"""The file that --pack writes, without its extension."""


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


_SHEET_OPTIONS = ("paper", "margin", "bleed", "backs", "pack", "changed")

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
}
