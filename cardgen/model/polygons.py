"""Grows polygons, and finds the area that overlapping ones fill.

Fingerprints hash grown outlines point by point, so the grid, the rounding and each ring's first point must not change.
"""

import math
import random
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

GridPoint = tuple[int, int]
Ring = list[GridPoint]
"""A closed line through points of a grid. It runs clockwise on the page around what it fills."""
_Edge = tuple[int, int, int, int]

_FINE = 2**30
_NUDGE = 2**10
"""Each point is moved at random by up to `_NUDGE` parts in `_FINE`, so that lines either cross cleanly or miss."""


def grown(rings: Sequence[Ring], distance: float, arc_error: float) -> list[Ring]:
    """The rings with every edge moved outward, and with arcs around the corners."""
    return filled([list(_moved_edges(ring, distance, arc_error)) for ring in rings])


def filled(rings: Sequence[Ring]) -> list[Ring]:
    """The border of what the rings go around clockwise more often than counterclockwise."""
    rings = [ring for ring in map(_corners, rings) if ring]
    nudge = random.Random(0).randrange
    nudged = [_edges([(x * _FINE + nudge(_NUDGE), y * _FINE + nudge(_NUDGE)) for x, y in ring]) for ring in rings]
    edges, exact = list(chain(*nudged)), list(chain(*map(_edges, rings)))
    crossings, first = _crossings(edges), 0
    following: dict[tuple[int, int], tuple[int, int]] = {}
    """From each turn of the border to the next. A turn is the edge that it leaves, and the one that it takes."""
    for own in nudged:
        # The border is where no ring goes around what lies just outside an edge.
        outside, indexes = _winding_beside(own[0], edges), range(first, first := first + len(own))
        for step, index in enumerate(indexes):
            before = indexes[step - 1]
            for _, other, change in (*sorted(crossings[index]), (1, indexes[step + 1 - len(own)], 0)):
                if outside == 0:
                    following[before, index] = index, other
                before, outside = other, outside + change
    found, rows = [], sorted({y for ring in rings for _, y in ring})
    tips = {(x, y) for ring in rings for n, (x, y, _, after) in enumerate(_edges(ring)) if ring[n - 1][1] < y > after}
    while following:
        turn, points = next(iter(following)), []
        while turn in following:
            points.append(_meeting(exact[turn[0]], exact[turn[1]], rows, tips))
            turn = following.pop(turn)
        if ring := _corners(list(filter(None, points))):
            found.append(_ending_at_top(ring))
    return sorted(found, key=lambda ring: -max(y for _, y in ring))


def _edges(ring: Ring) -> list[_Edge]:
    return [(*start, *end) for start, end in pairwise((*ring, *ring[:1]))]


def _moved_edges(ring: Ring, distance: float, arc_error: float) -> Iterator[GridPoint]:
    """Each edge, moved. At an inner corner the line loops back through the corner, which `filled` then cuts off."""
    step = max(2 * math.acos(1 - min(arc_error / abs(distance), 0.25)), 2 / abs(distance))
    sides = [(complex(*start), complex(*end)) for start, end in pairwise((*ring, *ring[:1])) if start != end]
    shifts = [(end - start) / abs(end - start) * -1j * distance for start, end in sides]
    before = shifts[-1] if shifts else 0j
    for (corner, _), after in zip(sides, shifts, strict=True):
        turn = after / before
        if abs(turn.imag * distance) < 1 and turn.real > 0:
            offsets, after = [before], before
        elif turn.imag * distance < 0:
            offsets = [before, 0j, after]
        else:
            steps = max(1, _nearest(abs(math.atan2(turn.imag, turn.real)) / step))
            rotation = complex(math.cos(step), math.copysign(math.sin(step), distance))
            offsets = [*(before * rotation**index for index in range(steps)), after]
        yield from ((_nearest(corner.real + shift.real), _nearest(corner.imag + shift.imag)) for shift in offsets)
        before = after


def _crossings(edges: Sequence[_Edge]) -> list[list[tuple[float, int, int]]]:
    """For each edge, how far along it others cross, which they are, and how each changes the winding number."""
    found: list[list[tuple[float, int, int]]] = [[] for _ in edges]
    boxes = sorted((min(ax, bx), max(ax, bx), min(ay, by), max(ay, by), n) for n, (ax, ay, bx, by) in enumerate(edges))
    for place, (_, right, top, bottom, index) in enumerate(boxes, 1):
        ax, ay, bx, by = edges[index]
        wide, tall = bx - ax, by - ay
        near = boxes[place : bisect_right(boxes, (right + 1,))]
        for other in [other for _, _, high, low, other in near if high <= bottom and low >= top]:
            cx, cy, dx, dy = edges[other]
            side_c, side_d = wide * (cy - ay) - tall * (cx - ax), wide * (dy - ay) - tall * (dx - ax)
            if side_c * side_d < 0:
                side_a = (dx - cx) * (ay - cy) - (dy - cy) * (ax - cx)
                if 0 < (along := side_a / (turn := side_d - side_c)) < 1:
                    found[index].append((along, other, -1 if turn > 0 else 1))
                    found[other].append((-side_c / turn, index, 1 if turn > 0 else -1))
    return found


def _winding_beside(edge: _Edge, edges: Sequence[_Edge]) -> int:
    """The winding number just outside an edge, near its start."""
    ax, ay, bx, by = edge
    # A point a very small step along the edge, and a far smaller one out from it.
    x, y = (ax * _FINE**3 + (bx - ax) * _FINE + by - ay, ay * _FINE**3 + (by - ay) * _FINE + ax - bx)
    row, winding = y // _FINE**3, 0
    for cx, cy, dx, dy in (other for other in edges if (other[1] > row) != (other[3] > row)):
        if ((dx - cx) * (y - cy * _FINE**3) - (dy - cy) * (x - cx * _FINE**3) > 0) == (dy > cy):
            winding += 1 if dy > cy else -1
    return winding


def _meeting(first: _Edge, second: _Edge, rows: Sequence[int], tips: set[GridPoint]) -> GridPoint | None:
    """The point of the grid at which two edges meet, or None if they run along each other.

    Edges that cross at a slant share several points. Of those, one of the `tips` that point down is preferred, and
    then one that is level with a corner, so in `rows`.
    """
    (ax, ay, bx, by), (cx, cy, dx, dy) = first, second
    if not (turn := (bx - ax) * (dy - cy) - (by - ay) * (dx - cx)):
        return None
    along = (cx - ax) * (dy - cy) - (cy - ay) * (dx - cx)
    x, y = _nearest(ax + (bx - ax) * along / turn), _nearest(ay + (by - ay) * along / turn)
    if ay != by and cy != dy:
        top, bottom = max(min(ay, by), min(cy, dy)), min(max(ay, by), max(cy, dy))
        for row in (bottom, *reversed(rows[bisect_left(rows, top) : bisect_left(rows, y)])):
            one, other = ax + (bx - ax) * (row - ay) / (by - ay), cx + (dx - cx) * (row - cy) / (dy - cy)
            is_shared = _nearest(one) == _nearest(other)
            if row == bottom:
                if is_shared and (_nearest(one), row) in tips:
                    return _nearest(one), row
            elif is_shared:
                x, y = _nearest(one), row
            else:
                break
    return x, y


def _corners(ring: Ring) -> Ring:
    """Without repeated points, and those on a straight line. It is empty if it has no area."""
    points, straight = list(ring), True
    while straight and points[2:]:
        straight = False
        for index in reversed(range(len(points))):
            (ax, ay), (x, y), (bx, by) = points[index - 1], points[index], points[(index + 1) % len(points)]
            if (x - ax) * (by - y) == (y - ay) * (bx - x):
                del points[index]
                straight = True
    return points if points[2:] else []


def _ending_at_top(ring: Ring) -> Ring:
    """The ring, turned to end at its highest point: the right end of the leftmost flat top, or the rightmost peak."""
    ends = [(y, x if ring[n - 1][1] == y else -x, n) for n, (x, y, _, after) in enumerate(_edges(ring)) if after > y]
    start = min(ends)[2] + 1
    return ring[start:] + ring[:start]


def _nearest(value: float) -> int:
    """Rounds a half away from zero."""
    return int(value + math.copysign(0.5, value))
