"""Short columns as rows of a label and a value."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cardgen.render.default.columns import Column, ems
from cardgen.render.type.lines import MIN_POINTS
from cardgen.units import MM_PER_POINT, Rect

_ROW_HEIGHTS = (11, 9, 7, 5.5, 4.6, 4.2)
_TIGHT_ROWS_MM = (3.6, 3.1)
_LEAST_FILLED = 0.4


class FactList(NamedTuple):
    """`label_share` is the part of each box's width that its label takes. The value is `points` high."""

    boxes: tuple[Rect, ...]
    label_share: float
    points: float


def list_facts(facts: Sequence[Column], room: Rect, tallest: float, scale: float) -> FactList | None:
    """In one list, or more side by side. None if they do not fit, or if the rows would be mostly blank."""
    label, value = max(ems(it.header) for it in facts) + 0.5, max(it.widest for it in facts) * 1.1
    gap = 3 * scale
    most = int((room.width + gap) / ((label + value) * MIN_POINTS * MM_PER_POINT + gap))
    if not most or sum(it.filled for it in facts) < len(facts) * _LEAST_FILLED:
        return None
    lists = next((n for n in range(1, most) if room.height / math.ceil(len(facts) / n) >= 4.2 * scale), most)
    rows, step = math.ceil(len(facts) / lists), (room.width + gap) / lists
    heights = (*(height * scale for height in _ROW_HEIGHTS), *_TIGHT_ROWS_MM)
    heights = tuple(it for it in heights if min(_TIGHT_ROWS_MM) <= it <= min(tallest, room.height / rows))
    if not heights:
        return None
    height, width = max(heights), step - gap
    boxes = (Rect(room.x + n // rows * step, room.y + n % rows * height, width, height) for n in range(len(facts)))
    points = min(height * 1.9, 13 * scale, width / (label * 0.85 + value) / MM_PER_POINT)
    share = min(max(round(label * 0.85 / (label * 0.85 + value), 1), 0.2), 0.8)
    return FactList(tuple(boxes), share, max(int(points), 7))
