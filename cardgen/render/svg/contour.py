"""A shape as a chain of points, for text that flows inside it or runs along it."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate, pairwise
from typing import Any
from xml.etree.ElementTree import Element

from cardgen.render.matrix import Matrix, rotation, translation
from cardgen.render.svg.attributes import Attributes
from cardgen.render.svg.inherited import InheritedStyle

Point = tuple[float, float]
_POINTS_A_CURVE = 32


class Contour:
    """The outline of a shape. Raises ValueError for an element that has none."""

    def __init__(self, element: Element, attributes: Attributes, inherited: InheritedStyle) -> None:
        self.points = [attributes.matrix.apply(*point) for point in _points(element.tag, attributes, inherited)]
        if len(set(self.points)) < 2 or not all(abs(x) + abs(y) < 1e9 for x, y in self.points):
            raise ValueError(element.tag)
        self.top, self.bottom = min(y for _, y in self.points), max(y for _, y in self.points)
        self._distances = [0.0, *accumulate(math.dist(a, b) for a, b in pairwise(self.points))]
        self.length = self._distances[-1]

    def room(self, top: float, bottom: float) -> tuple[float, float]:
        """The left and right ends of the widest stretch that is inside the shape all the way from top to bottom."""
        stretches = [(-math.inf, math.inf)]
        for y in (top + 1e-6, (top + bottom) / 2, bottom - 1e-6):
            edges = pairwise([*self.points, self.points[0]])
            xs = sorted(ax + (y - ay) / (by - ay) * (bx - ax) for (ax, ay), (bx, by) in edges if (ay <= y) != (by <= y))
            inside = list(zip(xs[::2], xs[1::2], strict=True))
            stretches = [(max(a, c), min(b, d)) for a, b in stretches for c, d in inside if max(a, c) < min(b, d)]
        return max(stretches, key=lambda stretch: stretch[1] - stretch[0], default=(0, 0))

    def at(self, distance: float) -> Matrix:
        """The transform that puts the origin this far along the outline, with x pointing onward."""
        index = min(max(bisect_left(self._distances, distance), 1), len(self.points) - 1)
        (ax, ay), (bx, by) = self.points[index - 1 : index + 1]
        turn = rotation(math.degrees(math.atan2(by - ay, bx - ax)))
        return translation(ax, ay) @ turn @ translation(distance - self._distances[index - 1], 0)


def _points(tag: str, attributes: Attributes, inherited: InheritedStyle) -> list[Point]:
    def length(name: str) -> float:
        return inherited.length(attributes.values.get(name), inherited.viewport[name == "height" or "y" in name])

    points = [point for outline in shape_outlines(tag, attributes.values, length) for point in outline]
    return [point for point, before in zip(points, [None, *points], strict=False) if point != before]


def shape_outlines(tag: str, given: Mapping[str, str], length: Callable[[str], float]) -> list[list[Point]]:
    """A shape's subpaths as chains of points. `length` gives one of its lengths by name. Raises ValueError."""
    if tag in ("rect", "image"):
        x, y, right, bottom = length("x"), length("y"), length("x") + length("width"), length("y") + length("height")
        return [[(x, y), (right, y), (right, bottom), (x, bottom), (x, y)]]
    if tag in ("circle", "ellipse"):
        x, y = length("cx"), length("cy")
        wide, high = (length("r") or length(own) or length(other) for own, other in (("rx", "ry"), ("ry", "rx")))
        return [
            [(x + wide * math.cos(n * math.tau / 128), y + high * math.sin(n * math.tau / 128)) for n in range(129)]
        ]
    if tag == "line":
        return [[(length("x1"), length("y1")), (length("x2"), length("y2"))]]
    return _path_outlines(path_data(tag, given)) if given.keys() & {"d", "points"} else []


def path_data(tag: str, given: Mapping[str, str]) -> str:
    """The `d` of a path, or what it would be for a polygon or polyline."""
    return given.get("d") or f"M{given.get('points', '0 0')}{'z' if tag == 'polygon' else ''}"


@contextmanager
def path_segments(data: str) -> Iterator[list[Any]]:
    """Yield a path's segments as svgelements reads them. Whatever goes wrong with broken ones becomes ValueError."""
    import svgelements

    try:
        yield list(svgelements.Path(data))
    except (TypeError, AttributeError, ArithmeticError, IndexError):
        raise ValueError(data) from None


def _path_outlines(data: str) -> list[list[Point]]:
    from svgelements import Linear, Move

    outlines: list[list[Point]] = []
    with path_segments(data) as segments:
        for segment in segments:
            outlines += [[]] if isinstance(segment, Move) else []
            curved = not isinstance(segment, Move | Linear)
            found = (segment.point(n / _POINTS_A_CURVE) for n in range(1, _POINTS_A_CURVE + 1)) if curved else ()
            outlines[-1] += [(float(point.x), float(point.y)) for point in (*found, segment.end)]
    return outlines
