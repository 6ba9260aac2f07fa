"""A sheet that shows how far a printer's second side drifts.

The front has two lines. Behind each, the back has a staircase of short steps, each a known distance off the line. If
the back drifts by d, the step at -d lands on the line: the offset that undoes the drift is read with no sum to do.
"""

from dataclasses import dataclass
from typing import NamedTuple

from cardgen.diagnostics import CardgenError
from cardgen.sheets.duplex import Axis
from cardgen.sheets.geometry import Segment, centered, segment
from cardgen.sheets.printer import Flip
from cardgen.units import Rect, Size

_OFFSETS = tuple(half / 2 for half in range(-12, 13))
_FULL_SIDE = 180.0
_SMALLEST_SIDE = 120.0
_MARGIN = 12.0


class ScaleStep(NamedTuple):
    """One step of a scale, which lies `offset` mm off the front's line."""

    offset: float
    line: Segment


@dataclass(frozen=True, slots=True)
class Calibration:
    """Where everything goes on the calibration sheet.

    The steps are on the back, and the lines on the front. Words keep out of the way of both, since they show through.
    `zoom` is below 1 on small paper.
    """

    page: Size
    right: tuple[ScaleStep, ...]
    down: tuple[ScaleStep, ...]
    lines: tuple[Segment, Segment]
    front_words: Rect
    back_words: Rect
    zoom: float


def plan_calibration(page: Size, flip: Flip) -> Calibration:
    """Lay out the sheet. Raises CardgenError if the paper is too small for it."""
    side = min(_FULL_SIDE, min(page) - 2 * _MARGIN)
    if side < _SMALLEST_SIDE:
        raise CardgenError(f"{page} paper is too small for the calibration sheet", "pass --paper a4 or --paper letter")
    square, axis = centered(Size(side, side), Rect(0, 0, *page)), Axis.of_flip(page, flip)
    # Both lie well off the center, so that a wrong flip misses them plainly.
    upright = Rect(square.right - side * 0.11, square.y + side * 0.05, 0, side * 0.72)
    level = Rect(square.x, square.bottom - side * 0.09, side, 0)
    rise, run = upright.height / len(_OFFSETS), level.width / len(_OFFSETS)
    right, down = [], []
    for index, offset in enumerate(_OFFSETS):
        x, y = upright.x + offset, upright.y + index * rise
        right.append(ScaleStep(offset, segment(x, y, x, y + rise * 0.8)))
        x, y = level.x + index * run, level.y + offset
        down.append(ScaleStep(offset, segment(x, y, x + run * 0.8, y)))
    first, second = (Segment(*axis.behind(line, page).corners[::2]) for line in (upright, level))
    back_words = Rect(square.x, square.y, side * 0.72, side * 0.6)
    front_words = axis.behind(back_words._replace(y=back_words.bottom, height=side * 0.2), page)
    return Calibration(page, tuple(right), tuple(down), (first, second), front_words, back_words, side / _FULL_SIDE)
