"""Points, segments and rectangles on a page."""

from collections.abc import Iterable
from typing import NamedTuple

from cardgen.sheets.printer import SLACK
from cardgen.units import Rect, Size


class Point(NamedTuple):
    x: float
    y: float


class Segment(NamedTuple):
    start: Point
    end: Point


def segment(x1: float, y1: float, x2: float, y2: float) -> Segment:
    return Segment(Point(x1, y1), Point(x2, y2))


def between(left: float, top: float, right: float, bottom: float) -> Rect:
    return Rect(left, top, right - left, bottom - top)


def corners(rect: Rect) -> tuple[Point, Point, Point, Point]:
    """Clockwise from the top left."""
    return Point(rect.x, rect.y), Point(rect.right, rect.y), Point(rect.right, rect.bottom), Point(rect.x, rect.bottom)


def around(points: Iterable[Point]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return between(min(xs), min(ys), max(xs), max(ys))


def union(rects: Iterable[Rect]) -> Rect:
    return around(corner for rect in rects for corner in corners(rect))


def intersection(a: Rect, b: Rect) -> Rect:
    """Empty if they lie apart."""
    left, top = max(a.x, b.x), max(a.y, b.y)
    return between(left, top, max(left, min(a.right, b.right)), max(top, min(a.bottom, b.bottom)))


def moved(rect: Rect, right: float, down: float) -> Rect:
    return Rect(rect.x + right, rect.y + down, rect.width, rect.height)


def center(rect: Rect) -> Point:
    return Point(rect.x + rect.width / 2, rect.y + rect.height / 2)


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
