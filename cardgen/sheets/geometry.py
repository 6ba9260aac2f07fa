"""Segments, rectangles and outlines on a page."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from cardgen.model.outline import Outline, OutlineKind
from cardgen.sheets.printer import SLACK
from cardgen.units import Point, Rect, Size


class Segment(NamedTuple):
    """A straight line between two points."""

    start: Point
    end: Point


def segment(x1: float, y1: float, x2: float, y2: float) -> Segment:
    return Segment((x1, y1), (x2, y2))


def between(left: float, top: float, right: float, bottom: float) -> Rect:
    """The rectangle with these four edges."""
    return Rect(left, top, right - left, bottom - top)


def quarter_arcs(rect: Rect, radius: float) -> list[tuple[Point, Point, Point]]:
    """The arcs that round a rectangle, clockwise from the top left: each one's start, the corner it cuts, its end."""
    ways = (0, -1), (1, 0), (0, 1), (-1, 0), (0, -1)
    return [
        ((x - radius * ax, y - radius * ay), (x, y), (x + radius * bx, y + radius * by))
        for (x, y), ((ax, ay), (bx, by)) in zip(rect.corners, pairwise(ways), strict=True)
    ]


def union(rects: Iterable[Rect]) -> Rect:
    """The smallest rectangle that holds all of these."""
    return Rect.around(corner for rect in rects for corner in rect.corners)


def intersection(a: Rect, b: Rect) -> Rect:
    """What two rectangles share, which is empty if they lie apart."""
    left, top = max(a.x, b.x), max(a.y, b.y)
    return between(left, top, max(left, min(a.right, b.right)), max(top, min(a.bottom, b.bottom)))


def moved(rect: Rect, right: float, down: float) -> Rect:
    return Rect(rect.x + right, rect.y + down, rect.width, rect.height)


def centered(size: Size, within: Rect) -> Rect:
    return Rect(within.x + (within.width - size.width) / 2, within.y + (within.height - size.height) / 2, *size)


def fitted(size: Size, within: Rect) -> Rect:
    """The largest rectangle of these proportions, centered. It is for pictures of pieces, never for the pieces."""
    scale = min(within.width / size.width, within.height / size.height)
    return centered(Size(size.width * scale, size.height * scale), within)


def overhang(inner: Rect, outer: Rect) -> float:
    """How far `inner` sticks out of `outer`, on its worst side."""
    most = max(outer.x - inner.x, outer.y - inner.y, inner.right - outer.right, inner.bottom - outer.bottom)
    return most if most > SLACK else 0.0


def nearer_part(polygon: Sequence[Point], at: Point, step: Point, past: float) -> tuple[Point, ...]:
    """The part of a convex polygon that is nearer to `at` than to the point `step` from it, and `past` mm more."""
    (at_x, at_y), (right, down), length = at, step, math.hypot(*step)
    beyond = [((x - at_x) * right + (y - at_y) * down) / length - length / 2 - past for x, y in polygon]
    part = []
    for index, ((x, y), over) in enumerate(zip(polygon, beyond, strict=True)):
        (last_x, last_y), last_over = polygon[index - 1], beyond[index - 1]
        if (over > 0) != (last_over > 0):
            share = last_over / (last_over - over)
            part.append((last_x + share * (x - last_x), last_y + share * (y - last_y)))
        if over <= 0:
            part.append((x, y))
    return tuple(part)


def turned_outline(outline: Outline, turn: int) -> Outline:
    """An outline whose box is at (0, 0), turned clockwise in that place by a multiple of 90 degrees."""
    on_its_side: dict[OutlineKind, OutlineKind] = {"hex": "flat-hex", "flat-hex": "hex"}
    for _ in range(turn // 90):
        rings = tuple(tuple((outline.box.height - y, x) for x, y in ring) for ring in outline.rings)
        kind = on_its_side.get(outline.kind, outline.kind)
        outline = replace(outline, kind=kind, box=Rect(0, 0, *outline.size.turned()), rings=rings)
    return outline
