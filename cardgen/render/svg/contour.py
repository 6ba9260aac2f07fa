"""A shape as a chain of points, for text that flows inside it or runs along it."""

import math
from bisect import bisect_left
from itertools import accumulate, pairwise
from xml.etree.ElementTree import Element

from cardgen.render.matrix import Matrix, rotation, translation
from cardgen.render.svg.attributes import Attributes
from cardgen.render.svg.setting import Setting

Point = tuple[float, float]
_POINTS_A_CURVE = 32


class Contour:
    """Raises ValueError for an element that has no outline."""

    def __init__(self, element: Element, attributes: Attributes, setting: Setting) -> None:
        self.points = [attributes.matrix.apply(*point) for point in _points(element.tag, attributes, setting)]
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
        """What puts the origin this far along the outline, with x pointing onward."""
        index = min(max(bisect_left(self._distances, distance), 1), len(self.points) - 1)
        (ax, ay), (bx, by) = self.points[index - 1 : index + 1]
        turn = rotation(math.degrees(math.atan2(by - ay, bx - ax)))
        return translation(ax, ay) @ turn @ translation(distance - self._distances[index - 1], 0)


def _points(tag: str, attributes: Attributes, setting: Setting) -> list[Point]:
    given = attributes.values

    def across(name: str) -> float:
        return setting.length(given.get(name), setting.viewport.width)

    def down(name: str) -> float:
        return setting.length(given.get(name), setting.viewport.height)

    if tag == "rect":
        x, y, right, bottom = across("x"), down("y"), across("x") + across("width"), down("y") + down("height")
        return [(x, y), (right, y), (right, bottom), (x, bottom), (x, y)]
    if tag in ("circle", "ellipse"):
        x, y, wide, high = across("cx"), down("cy"), across("r") or across("rx"), across("r") or down("ry")
        return [(x + wide * math.cos(n * math.tau / 128), y + high * math.sin(n * math.tau / 128)) for n in range(129)]
    return _path_points(given.get("d") or f"M{given.get('points', '0 0')}{'z' if tag == 'polygon' else ''}")


def _path_points(data: str) -> list[Point]:
    import svgelements

    points: list[Point] = []
    try:
        for segment in svgelements.Path(data):
            curved = not isinstance(segment, svgelements.Move | svgelements.Linear)
            found = (segment.point(n / _POINTS_A_CURVE) for n in range(1, _POINTS_A_CURVE + 1)) if curved else ()
            points += [(float(point.x), float(point.y)) for point in (*found, segment.end)]
    except (TypeError, AttributeError, ArithmeticError, IndexError):
        raise ValueError(data) from None
    return [point for point, before in zip(points, [None, *points], strict=False) if point != before]
