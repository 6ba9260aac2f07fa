"""What to type when something does not fit the paper."""

import math
from collections.abc import Callable
from dataclasses import replace

from cardgen.sheets.printer import Printer
from cardgen.units import PAPERS, Size


def mends(printer: Printer, fits: Callable[[Printer], bool]) -> str:
    """A hint that names only options under which it really `fits`."""
    # Shops sell either the A sizes or the American ones.
    papers = sorted(
        PAPERS.items(), key=lambda item: (_is_metric(item[1]) != _is_metric(printer.paper), min(item[1]), max(item[1]))
    )
    margins = range(min(math.ceil(printer.margin) - 1, 10), -1, -1)
    bleeds = [bleed for bleed in (1.5, 0) if bleed < printer.bleed]
    kinds: list[list[tuple[str, Printer]]] = [
        [("--backs separate", replace(printer, backs="separate"))] if printer.backs == "fold" else [],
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
