"""Crop marks: short lines that carry each cut on past the corners of the cards."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from cardgen.sheets.plane import Segment, segment
from cardgen.units import Rect

MARK_ROOM = 1.0
"""The least room between a trim and the edge of the printable area in which a mark can still be seen."""
MARK_LENGTH = 4.0
"""How far a mark reaches past the bleed, where there is room."""
_CLEARANCE = 0.4
"""A mark stops this short of a corner, so that a cut that is slightly off leaves none of it on the card."""
_SHORTEST = 0.3

_Stretch = tuple[float, float]


def crop_marks(trims: Sequence[Rect], area: Rect, bleed: float) -> tuple[Segment, ...]:
    """Marks within `area` for trims that stand in rows and columns: at both ends of each cut and in its gutters."""
    down = _cuts((x, (trim.y, trim.bottom)) for trim in trims for x in (trim.x, trim.right))
    across = _cuts((y, (trim.x, trim.right)) for trim in trims for y in (trim.y, trim.bottom))
    vertical = [
        segment(x, start, x, end)
        for x, edges in down.items()
        if area.x < x < area.right
        for start, end in _marks_along(edges, area.y, area.bottom, bleed)
    ]
    horizontal = [
        segment(start, y, end, y)
        for y, edges in across.items()
        if area.y < y < area.bottom
        for start, end in _marks_along(edges, area.x, area.right, bleed)
    ]
    return (*vertical, *horizontal)


def _cuts(edges: Iterable[tuple[float, _Stretch]]) -> dict[float, list[_Stretch]]:
    """The cards' edges by the line that they lie on. Cards that touch share a line."""
    cuts: dict[float, list[_Stretch]] = defaultdict(list)
    for position, edge in edges:
        cuts[round(position, 4)].append(edge)
    # Beside a gutter that is thinner than a mark, a mark must also keep off the cards across the gutter.
    return {line: [edge for near in cuts if abs(near - line) < _CLEARANCE for edge in cuts[near]] for line in cuts}


def _marks_along(edges: list[_Stretch], low: float, high: float, bleed: float) -> Iterator[_Stretch]:
    edges = sorted(set(edges))
    first, last, reach = edges[0][0], edges[-1][1], bleed + MARK_LENGTH
    gutters = [(end + _CLEARANCE, start - _CLEARANCE) for (_, end), (start, _) in pairwise(edges)]
    for start, end in [(first - reach, first - _CLEARANCE), *gutters, (last + _CLEARANCE, last + reach)]:
        start, end = max(start, low), min(end, high)
        if end - start >= _SHORTEST:
            yield start, end
