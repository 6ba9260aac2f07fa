"""The line along which a piece is cut. Its bleed, its safe zone and every clip are this line, grown or shrunk."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from cardgen.model import polygons
from cardgen.units import Point, Rect, Size

Polygon = tuple[Point, ...]
Edge = tuple[float, float, float, float]
"""A straight line, by the x and y of its start and of its end."""
OutlineKind = Literal["rectangle", "circle", "hex", "flat-hex", "custom"]

HEX_LENGTH = 2 / math.sqrt(3)
"""A hexagon's length from corner to corner, for a width of 1 across its flats."""
CURVE_ERROR_MM = 0.01
"""How far a polygon may lie from the curve that it stands for."""
_GRID = 10_000
"""Outlines are grown in whole numbers: this many to a millimeter."""
_EPSILON = 1e-9


@dataclass(frozen=True)
class Outline:
    """A closed shape that fills `box`, in mm. A piece's own has its box at (0, 0).

    A `hex` has a corner at the top, and a `flat-hex` a side. `corner` rounds a rectangle. A `custom` one is its
    `rings`: one as the designer drew it, though shrinking may split it or leave nothing, and growing may close a hole.
    """

    kind: OutlineKind
    box: Rect
    corner: float = 0.0
    rings: tuple[Polygon, ...] = ()

    def __hash__(self) -> int:
        return hash((self.kind, self.box, self.corner))

    @staticmethod
    def rectangle(size: Size, corner: float = 0.0) -> "Outline":
        return Outline("rectangle", Rect(0, 0, *size), corner)

    @staticmethod
    def regular(kind: OutlineKind, across: float) -> "Outline":
        """A square, a circle or a hexagon by its width across the flats."""
        long = across * HEX_LENGTH
        return Outline(kind, Rect(0, 0, long if kind == "flat-hex" else across, long if kind == "hex" else across))

    @staticmethod
    def custom(*rings: Polygon) -> "Outline":
        box = Rect.around(point for ring in rings for point in ring) if rings else Rect(0, 0, 0, 0)
        return Outline("custom", box, rings=rings)

    @property
    def size(self) -> Size:
        return Size(self.box.width, self.box.height)

    @property
    def center(self) -> Point:
        """The middle of its box."""
        return self.box.center

    @property
    def is_box(self) -> bool:
        """Whether it is a rectangle with sharp corners, so that a clip to its box is a clip to it."""
        return self.kind == "rectangle" and not self.corner

    @property
    def is_hexagon(self) -> bool:
        return self.kind in ("hex", "flat-hex")

    def __str__(self) -> str:
        """Its shape and size, for people."""
        across = f"{round(min(self.size), 2):g} mm"
        if self.kind == "rectangle":
            return f"{self.size} with {self.corner:g} mm corners" if self.corner else str(self.size)
        return {"circle": f"{across} circle", "custom": f"{self.size} outline"}.get(self.kind, f"{across} hexagon")

    @property
    def radius(self) -> float:
        """Of a circle, or of a rectangle's corners."""
        return self.box.width / 2 if self.kind == "circle" else self.corner

    @cached_property
    def polygons(self) -> tuple[Polygon, ...]:
        """All its rings, with curves as short lines."""
        if self.kind == "custom":
            return self.rings
        return (self._hexagon() if self.is_hexagon else self._rounded_box(),)

    @property
    def polygon(self) -> Polygon:
        """Its points, clockwise on the page and with the first not repeated; of several rings, the largest.

        A rectangle and a `flat-hex` start with their top side, and a `hex` with its upper right side.
        """
        return max(self.polygons, key=signed_area, default=())

    @property
    def sides(self) -> list[Edge]:
        """A hexagon's six sides, or else the four of its box, in the order of a tile's."""
        return edges_of(self.polygon if self.is_hexagon else self.box.corners)

    @cached_property
    def path(self) -> str:
        """As the `d` of an SVG path, with true arcs."""
        if not (radius := self.radius):
            return "".join("M" + "L".join(_numbers(*point) for point in ring) + "Z" for ring in self.polygons)
        steps = []
        for (x, y), quarter in self._arcs():
            start, end = (_numbers(*_on_circle(x, y, radius, turns)) for turns in (quarter, quarter + 1))
            steps.append(f"{start}A{_numbers(radius, radius)} 0 0 1 {end}")
        if self.kind == "circle":
            return "M" + steps[0] + "".join(step[step.index("A") :] for step in steps[1:]) + "Z"
        return "M" + "L".join(steps) + "Z"

    def mirrored(self) -> "Outline":
        """As it is seen from behind: left and right swapped, in the same box."""
        if self.kind != "custom":
            return self
        across = self.box.x + self.box.right
        return replace(self, rings=tuple(tuple((across - x, y) for x, y in reversed(ring)) for ring in self.rings))

    def moved(self, right: float, down: float) -> "Outline":
        rings = tuple(tuple((x + right, y + down) for x, y in ring) for ring in self.rings)
        return replace(self, box=self.box._replace(x=self.box.x + right, y=self.box.y + down), rings=rings)

    def scaled(self, factor: float) -> "Outline":
        """Enlarged about (0, 0)."""
        rings = tuple(tuple((x * factor, y * factor) for x, y in ring) for ring in self.rings)
        return Outline(self.kind, Rect(*(side * factor for side in self.box)), self.corner * factor, rings)

    def grown(self, distance: float) -> "Outline":
        """With every edge moved outward by `distance`, or inward if that is negative.

        A rectangle's and a hexagon's corners stay sharp, so a hexagon's reach 1.15 times as far as its sides.
        """
        if not distance:
            return self
        if self.kind == "custom":
            if distance not in self._grown:
                self._grown[distance] = Outline.custom(*_offset(self.rings, distance))
            return self._grown[distance]
        across = max(distance, -min(self.size) / 2)
        wide, tall = (across * (HEX_LENGTH if self.kind == kind else 1) for kind in ("flat-hex", "hex"))
        x, y, width, height = self.box
        box = Rect(x - wide, y - tall, width + 2 * wide, height + 2 * tall)
        return Outline(self.kind, box, self.corner and max(0.0, self.corner + across))

    def contains(self, x: float, y: float) -> bool:
        """Whether a point is inside."""
        if self.kind == "custom":
            crossed = (ax + (y - ay) * (bx - ax) / (by - ay) for ax, ay, bx, by in self._edges if (ay > y) != (by > y))
            return sum(at > x for at in crossed) % 2 == 1
        (middle_x, middle_y), (width, height) = self.center, self.size
        aside, above = abs(x - middle_x), abs(y - middle_y)
        if self.is_hexagon:
            flat, pointed = (aside, above) if self.kind == "hex" else (above, aside)
            return max(flat, flat / 2 + pointed / HEX_LENGTH) <= min(width, height) / 2 + _EPSILON
        radius = self.radius
        past = max(0.0, aside - width / 2 + radius), max(0.0, above - height / 2 + radius)
        return math.hypot(*past) <= radius + _EPSILON

    def holds(self, area: Rect | Polygon) -> bool:
        """Whether all of a box, or of a polygon such as a turned box, is inside."""
        points = area.corners if isinstance(area, Rect) else area
        if self.is_box:
            left, top, right, bottom = self.box.x, self.box.y, self.box.right, self.box.bottom
            return all(left <= x <= right and top <= y <= bottom for x, y in points)
        if self.kind != "custom":
            return all(self.contains(x, y) for x, y in points)
        box, own = Rect.around(points), edges_of(points)
        near = [edge for edge in self._edges if _crosses(box, *edge)]
        return self.contains(*points[0]) and not any(edges_meet(edge, other) for edge in near for other in own)

    def touches(self, box: Rect) -> bool:
        """Whether any of a box is inside."""
        return self.contains(box.x, box.y) or any(_crosses(box, *edge) for edge in self._edges)

    @cached_property
    def _grown(self) -> "dict[float, Outline]":
        return {}

    @cached_property
    def _edges(self) -> list[Edge]:
        return [edge for ring in self.polygons for edge in edges_of(ring)]

    def _hexagon(self) -> Polygon:
        (x, y), first = self.center, -1 if self.kind == "hex" else -4 / 3
        return tuple(_on_circle(x, y, max(self.size) / 2, first + index * 2 / 3) for index in range(6))

    def _arcs(self) -> list[tuple[Point, int]]:
        """The center of each corner's arc, from the top left, and where it starts, in quarter turns from the right."""
        return list(zip(self.box.grown(-self.radius).corners, (2, 3, 0, 1), strict=True))

    def _rounded_box(self) -> Polygon:
        if not (radius := self.radius):
            return tuple(center for center, _ in self._arcs())
        steps = math.ceil(math.pi / 4 / math.acos(max(0.0, 1 - CURVE_ERROR_MM / radius)))
        points = (_on_circle(*at, radius, start + n / steps) for at, start in self._arcs() for n in range(steps + 1))
        return tuple(dict.fromkeys((round(x, 6), round(y, 6)) for x, y in points))


def signed_area(ring: Sequence[Point]) -> float:
    """A polygon's area, which is negative if it runs counterclockwise on the page."""
    return sum(ring[index - 1][0] * y - x * ring[index - 1][1] for index, (x, y) in enumerate(ring)) / 2


def edges_of(ring: Polygon) -> list[Edge]:
    """From each point to the next, and from the last to the first."""
    return [(*start, *end) for start, end in zip(ring, (*ring[1:], *ring[:1]), strict=True)]


def edges_meet(first: Edge, second: Edge) -> Point | None:
    """Where two lines cross or touch. Parallel ones never do."""
    (ax, ay, bx, by), (cx, cy, dx, dy) = first, second
    if abs(turn := (bx - ax) * (dy - cy) - (by - ay) * (dx - cx)) < _EPSILON:
        return None
    along = ((cx - ax) * (dy - cy) - (cy - ay) * (dx - cx)) / turn
    if 0 <= along <= 1 and 0 <= ((cx - ax) * (by - ay) - (cy - ay) * (bx - ax)) / turn <= 1:
        return ax + along * (bx - ax), ay + along * (by - ay)
    return None


def _on_circle(x: float, y: float, radius: float, quarters: float) -> Point:
    return x + radius * math.cos(quarters * math.pi / 2), y + radius * math.sin(quarters * math.pi / 2)


def _numbers(*values: float) -> str:
    # Adding zero turns -0.0 into 0.0.
    return " ".join(f"{round(value, 4) + 0.0:.12g}" for value in values)


def _offset(rings: tuple[Polygon, ...], distance: float) -> list[Polygon]:
    on_grid = [[(int(x * _GRID), int(y * _GRID)) for x, y in ring] for ring in rings]
    if rings and signed_area(max(rings, key=lambda ring: abs(signed_area(ring)))) < 0:
        on_grid = [ring[::-1] for ring in on_grid]
    found = polygons.grown(on_grid, distance * _GRID, CURVE_ERROR_MM * _GRID)
    return [tuple((x / _GRID, y / _GRID) for x, y in ring) for ring in found]


def _crosses(box: Rect, ax: float, ay: float, bx: float, by: float) -> bool:
    """Whether any of the line from a to b lies in the box."""
    if max(ax, bx) < box.x or min(ax, bx) > box.right or max(ay, by) < box.y or min(ay, by) > box.bottom:
        return False
    sides = [(bx - ax) * (y - ay) - (by - ay) * (x - ax) for x in (box.x, box.right) for y in (box.y, box.bottom)]
    return min(sides) <= 0 <= max(sides)
