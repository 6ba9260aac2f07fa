"""The printer and paper that sheets are laid out for, and the hint for a piece that does not fit them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from cardgen.model.card_and_paper_sizes import PAPERS, size_name
from cardgen.units import Rect, Size

Backs = Literal["duplex", "fold", "separate", "none"]
Flip = Literal["long", "short"]
Marks = Literal["crop", "silhouette"]

SLACK = 1e-6
"""Lengths that differ by less are equal: what fits exactly on paper must fit in floating point too."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Printer:
    """The paper, and how it is printed. Lengths are in mm. `back_offset` is right and down on the back's page."""

    paper: Size = PAPERS["a4"]
    margin: float = 5.0
    bleed: float = 1.5
    backs: Backs = "duplex"
    flip: Flip = "long"
    back_offset: tuple[float, float] = (0.0, 0.0)
    marks: Marks = "crop"

    @property
    def pages(self) -> tuple[Size, Size]:
        """The paper in both orientations: portrait, which wins a tie, and then landscape."""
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


def fit_hint(printer: Printer, fits: Callable[[Printer], bool]) -> str:
    """A hint for a piece that is too large, which names only options under which it really `fits`."""
    # Shops sell either the A sizes or the American ones.
    papers = sorted(
        PAPERS.items(), key=lambda item: (_is_metric(item[1]) != _is_metric(printer.paper), min(item[1]), max(item[1]))
    )
    margins = range(min(math.ceil(printer.margin) - 1, 10), -1, -1)
    bleeds = [bleed for bleed in (1.5, 0) if bleed < printer.bleed]
    kinds: list[list[tuple[str, Printer]]] = [
        [("--backs separate", replace(printer, backs="separate"))] if printer.backs == "fold" else [],
        [("--marks crop", replace(printer, marks="crop"))] if printer.marks != "crop" else [],
        [(f"--bleed {bleed:g}mm", replace(printer, bleed=bleed)) for bleed in bleeds],
        [(f"--margin {margin}mm", replace(printer, margin=margin)) for margin in margins],
        [(f"--paper {name}", replace(printer, paper=paper)) for name, paper in papers],
    ]
    working = [option for kind in kinds if (option := next((text for text, other in kind if fits(other)), None))]
    if working:
        return f"pass {', or '.join(working)}"
    return 'pass a larger paper, like --paper "600 x 900 mm", and a --margin and --bleed that leave room on it'


def _is_metric(paper: Size) -> bool:
    return all(side == round(side) for side in paper)
