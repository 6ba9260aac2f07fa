"""The `--to` formats. A format's module is imported only when it is asked for."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, cast

if TYPE_CHECKING:
    from cardgen.export.job import Exporter


class Format(NamedTuple):
    """`reads` names the options that matter to it, besides `low_ink` and `draft`, which matter to all.

    It is `by_piece` if each of its files is named after the one deck or board that it holds.
    """

    module: str
    reads: tuple[str, ...]
    by_piece: bool = True

    def exporter(self) -> "Exporter":
        return cast("Exporter", import_module(f"cardgen.export.{self.module}"))


FORMATS: Mapping[str, Format] = {
    "pdf": Format("home.pdf", ("paper", "margin", "bleed", "backs", "flip", "back_offset", "dpi", "changed")),
    "box": Format("home.box", ("paper", "margin", "dpi")),
    "svg": Format("away.svg", ("bleed", "dpi")),
    "png": Format("away.png", ("bleed", "dpi")),
    "gamecrafter": Format("away.gamecrafter", ()),
    "makeplayingcards": Format("away.makeplayingcards", ()),
    "press": Format("away.press_pdf", ("bleed", "dpi")),
    "tts": Format("away.tabletop.saved", ("dpi", "base_url"), by_piece=False),
}
