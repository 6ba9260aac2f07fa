"""The printer and paper that sheets are laid out for."""

from dataclasses import dataclass
from typing import Literal

from cardgen.units import PAPERS, Rect, Size, size_name

Backs = Literal["duplex", "fold", "separate", "none"]
Flip = Literal["long", "short"]

SLACK = 1e-6
"""Lengths that differ by less are equal: what fits exactly on paper must fit in floating point too."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Printer:
    """Lengths are in mm. `back_offset` is right and down on the back's page."""

    paper: Size = PAPERS["a4"]
    margin: float = 5.0
    bleed: float = 1.5
    backs: Backs = "duplex"
    flip: Flip = "long"
    back_offset: tuple[float, float] = (0.0, 0.0)

    @property
    def pages(self) -> tuple[Size, Size]:
        """Portrait, which wins a tie, then landscape."""
        portrait = Size(*sorted(self.paper))
        return portrait, portrait.turned()

    @property
    def paper_name(self) -> str:
        name = size_name(self.paper, PAPERS)
        return name.capitalize() if name else str(self.paper)

    @property
    def moves_backs(self) -> bool:
        """Whether an offset is applied. Folded backs share a page with their fronts, and need none."""
        return any(self.back_offset) and self.backs in ("duplex", "separate")

    def printable(self, page: Size) -> Rect:
        return Rect(0, 0, *page).grown(-self.margin)


def is_landscape(page: Size) -> bool:
    return page.width > page.height
