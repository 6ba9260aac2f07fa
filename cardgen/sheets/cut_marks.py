"""Places what is printed around the cards: crop marks in line with each cut, and room for a label and a scale bar."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cardgen.model.outline import Outline, Polygon, edges_of
from cardgen.sheets.geometry import Segment, between, segment
from cardgen.sheets.printer import SLACK
from cardgen.units import Point, Rect

MARK_ROOM = 1.0
"""The least room between a trim and the edge of the printable area in which a mark can still be seen."""
MARK_LENGTH = 4.0
"""How far a mark reaches past the bleed, where there is room."""
CAPTION_HEIGHT = 3.0
_CLEARANCE = 0.4
"""A mark stops this short of a corner, so that a cut that is slightly off leaves none of it on the card."""
_SHORTEST = 0.3

_Stretch = tuple[float, float]


class CaptionArea(NamedTuple):
    """Room for one line of small text, which reads upward if `turn` is 270."""

    box: Rect
    turn: int

    @property
    def length(self) -> float:
        return self.box.height if self.turn else self.box.width


class Captions(NamedTuple):
    """Where a page's label and scale bar go, if anywhere. `rest` is the printable area that is left for marks."""

    label: CaptionArea | None
    scale: CaptionArea | None
    rest: Rect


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


def hexagon_marks(hexagon: Outline, neighbors: Sequence[Point], area: Rect, bleed: float) -> Iterator[Segment]:
    """Marks within `area` that carry each edge on past both its corners. `neighbors` lead to the hexagons around."""
    points, clear = hexagon.polygon, hexagon.grown(_CLEARANCE).polygon
    # Where hexagons touch, an edge may run on as the edge of the next.
    others = [tuple((x + right, y + down) for x, y in clear) for right, down in neighbors]
    for index, corner in enumerate(points):
        for start in points[index - 1], points[(index + 1) % 6]:
            (x, y), side = corner, math.dist(start, corner)
            way = right, down = (x - start[0]) / side, (y - start[1]) / side
            low, high = _stretch_within(area.corners, corner, way)
            low, high = max(low, _CLEARANCE), min(high, bleed + MARK_LENGTH)
            for other in others:
                enters, leaves = _stretch_within(other, corner, way)
                if leaves > max(enters, low):
                    high = min(high, enters)
            if high - low >= _SHORTEST:
                yield segment(x + right * low, y + down * low, x + right * high, y + down * high)


def find_captions(inked: Rect, printable: Rect) -> Captions:
    """Find room for two captions clear of `inked`: above and below it if possible, else beside it.

    They keep as far from the paper's edge as the marks allow, since some printers lose more than the margin.
    """
    left, top, right, bottom = printable.x, printable.y, printable.right, printable.bottom
    row = Rect(max(left, inked.x), 0, min(right, inked.right) - max(left, inked.x), CAPTION_HEIGHT)
    column = Rect(0, max(top, inked.y), CAPTION_HEIGHT, min(bottom, inked.bottom) - max(top, inked.y))
    if row.width < printable.width / 2:
        row = row._replace(x=left, width=printable.width)
    reach = MARK_LENGTH + 1
    sides = [
        (inked.y - top, CaptionArea(row._replace(y=max(top, inked.y - reach - CAPTION_HEIGHT)), 0)),
        (bottom - inked.bottom, CaptionArea(row._replace(y=min(bottom - CAPTION_HEIGHT, inked.bottom + reach)), 0)),
        (inked.x - left, CaptionArea(column._replace(x=max(left, inked.x - reach - CAPTION_HEIGHT)), 270)),
        (right - inked.right, CaptionArea(column._replace(x=min(right - CAPTION_HEIGHT, inked.right + reach)), 270)),
    ]
    captions = [caption for room, caption in sides if room >= CAPTION_HEIGHT - SLACK]
    # Two that cross could meet in a corner.
    captions = [caption for caption in captions if caption.turn == captions[0].turn]
    rest = printable
    for caption in captions:
        rest = _area_without(rest, caption, inked)
    label, scale, *_ = *captions, None, None
    return Captions(label, scale, rest)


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


def _stretch_within(polygon: Polygon, start: Point, way: Point) -> _Stretch:
    """How far along a line it enters and leaves a convex, clockwise polygon. If it misses, it leaves first."""
    (x, y), (right, down) = start, way
    enters, leaves = -math.inf, math.inf
    for ax, ay, bx, by in edges_of(polygon):
        depth, inward = (bx - ax) * (y - ay) - (by - ay) * (x - ax), (bx - ax) * down - (by - ay) * right
        if inward > SLACK:
            enters = max(enters, -depth / inward)
        elif inward < -SLACK:
            leaves = min(leaves, -depth / inward)
        elif depth < 0:
            return math.inf, -math.inf
    return enters, leaves


def _area_without(area: Rect, caption: CaptionArea, inked: Rect) -> Rect:
    box, (middle_x, middle_y) = caption.box, inked.center
    left, top, right, bottom = area.x, area.y, area.right, area.bottom
    if caption.turn:
        left, right = (box.right, right) if box.x < middle_x else (left, box.x)
    else:
        top, bottom = (box.bottom, bottom) if box.y < middle_y else (top, box.y)
    return between(left, top, right, bottom)
