"""What a build was asked for, resolved once."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cardgen.sheets.printer import Backs, Flip, Printer
from cardgen.units import Size

PressPages = Literal["front-back", "back-front", "separate"]
_DEFAULT = Printer()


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
        )
