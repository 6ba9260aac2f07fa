"""Computed shapes, which templates know as `draw`.

Shapes carry no paint of their own: they take the stroke of the group that they stand in, and closed ones its fill.
"""

import math
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from markupsafe import Markup

from cardgen import limits
from cardgen.model.card_and_paper_sizes import CARD_SIZES
from cardgen.model.game import Grid
from cardgen.model.outline import HEX_LENGTH, Outline
from cardgen.render.template.variables import LARGEST_NUMBER, as_number
from cardgen.units import Point

_MOST_CELLS = 1_000
_OUTWARD = {"top": (0, -1), "right": (1, 0), "bottom": (0, 1), "left": (-1, 0)}
_HEX_CORNERS = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
"""From the middle of a hexagon with a corner at the top, in halves of its width and quarters of its height."""
_BEND_PULL, _U_TURN_PULL = 0.39, 0.9
"""The length of a path's handles, for each unit between its ends. The first makes a quarter circle round a corner."""
_POKER = Outline.rectangle(CARD_SIZES["poker"])


@dataclass(frozen=True, slots=True)
class DrawnPoint:
    """A point for templates, which prints as `x y`. It faces `angle` degrees clockwise from the top."""

    x: float
    y: float
    angle: float = 0

    @property
    def transform(self) -> Markup:
        """Puts a shape's origin here, with its top facing that way."""
        return Markup("translate({}) rotate({})").format(self, _format(self.angle % 360))

    def __str__(self) -> str:
        return _format(self.x, self.y)


class Draw:
    """The `draw` of templates: shapes and points, in the template's units. Those of the piece itself are in mm.

    A bad argument raises ValueError, whose text is for the designer.
    """

    def __init__(self, outline: Outline = _POKER, grid: Grid | None = None) -> None:
        self._outline, self._grid = outline, grid

    def outline(self, inset: float = 0) -> Markup:
        """The piece's outline, `inset` mm inside the cut, or outside it if that is negative."""
        return _path([self._outline.grown(-_number("inset", inset)).path or "M0 0"], fill=None)

    def polygon(
        self, sides: int, radius: float, x: float | None = None, y: float | None = None, turn: float = 0
    ) -> Markup:
        """A regular polygon about (x, y) or the piece's middle. Its first corner is `turn` degrees from the top."""
        sides, radius, turn = _count("sides", sides, 3), _positive("radius", radius), _number("turn", turn)
        corners = (self.point(turn % 360 + 360 * n / sides, radius, x, y) for n in range(sides))
        return _path([f"M{'L'.join(map(str, corners))}Z"], fill=None)

    def point(self, angle: float, radius: float, x: float | None = None, y: float | None = None) -> DrawnPoint:
        """The point `angle` degrees clockwise from the top of a circle about (x, y) or the piece's middle."""
        angle, radius, (x, y) = _number("angle", angle), _number("radius", radius), self._middle(x, y)
        turn = math.radians(angle)
        return _rounded_point(x + radius * math.sin(turn), y - radius * math.cos(turn), angle)

    def edge(self, side: int | str, at: float = 0.5, inset: float = 0) -> DrawnPoint:
        """A point on one of the piece's sides, facing outward. Sides count from 0, and they and `at` run clockwise."""
        outline = self._outline
        if outline.kind in ("circle", "custom"):
            raise ValueError("only a rectangle or a hexagon has sides; use draw.point(angle, radius)")
        edges = outline.sides
        named = isinstance(side, str) and side in _OUTWARD and not outline.is_hexagon
        ax, ay, bx, by = edges[[*_OUTWARD].index(str(side)) if named else _count("side", side, 0, len(edges) - 1)]
        at, inward = _number("at", at), _number("inset", inset) / math.hypot(bx - ax, by - ay)
        x, y = ax + at * (bx - ax) - inward * (by - ay), ay + at * (by - ay) + inward * (bx - ax)
        return _rounded_point(x, y, round(math.degrees(math.atan2(by - ay, bx - ax))))

    def wedge(self, side: int | str, start: float = 0, end: float = 1, overrun: float = 0) -> Markup:
        """The triangle from the piece's middle to a side, or to a part of it, going on for `overrun` past the edge."""
        (x, y), zoom = self._outline.center, 1 + 2 * _number("overrun", overrun) / min(self._outline.size)
        ends = (self.edge(side, _number(name, at)) for name, at in (("start", start), ("end", end)))
        corners = "".join(f"L{_format(x + (corner.x - x) * zoom, y + (corner.y - y) * zoom)}" for corner in ends)
        return _path([f"M{_format(x, y)}{corners}Z"], fill=None)

    def port(self, number: int, ports: int = 2, inset: float = 0) -> DrawnPoint:
        """One of a tile's ports, of which each side has `ports`. They count from 1, and divide a side evenly."""
        ports = _count("ports", ports, 1, limits.SIDE_PORTS)
        sides = 6 if self._outline.is_hexagon else 4
        side, place = divmod(_count("the port", number, 1, sides * ports) - 1, ports)
        return self.edge(side, (place + 1) / (ports + 1), inset)

    def path(self, start: int, end: int, ports: int = 2, overrun: float = 0) -> Markup:
        """A curve between two ports. It meets each edge squarely, and so runs on smoothly into the next tile's."""
        a, b = self.port(start, ports), self.port(end, ports)
        pull = math.hypot(a.x - b.x, a.y - b.y) * (_U_TURN_PULL if a.angle == b.angle else _BEND_PULL)
        insets = (-_number("overrun", overrun), pull)
        (before, first), (after, second) = (
            [self.port(port, ports, inset) for inset in insets] for port in (start, end)
        )
        return _path([f"M{before}L{a}C{first} {second} {b}L{after}"])

    def cell(self, column: int, row: int) -> DrawnPoint:
        """The middle of a cell of the board's grid."""
        if (grid := self._grid) is None:
            raise ValueError("only a board with a `grid` has cells")
        column, row = _count("column", column, 0, grid.columns - 1), _count("row", row, 0, grid.rows - 1)
        return _rounded_point(*grid.center(self._outline.size, column, row), 0)

    def grid(self, columns: int, rows: int, cell: float, x: float = 0, y: float = 0, shape: str = "square") -> Markup:
        """The lines around and between cells, each once. (x, y) is the top-left corner of the box around them."""
        if shape not in ("square", "hex", "flat-hex"):
            raise ValueError('shape must be "square", "hex" or "flat-hex"')
        most = _MOST_CELLS if shape == "square" else limits.GRID_SIDE_CELLS
        columns, rows = _count("columns", columns, 1, most), _count("rows", rows, 1, most)
        cell, x, y = _positive("cell", cell), _number("x", x), _number("y", y)
        if shape != "square":
            return _path(_hex_lines(columns, rows, cell, (x, y), shape == "flat-hex"), stroke_linecap="round")
        down = [f"M{_format(x + n * cell, y)}v{_format(rows * cell)}" for n in range(columns + 1)]
        across = [f"M{_format(x, y + n * cell)}h{_format(columns * cell)}" for n in range(rows + 1)]
        return _path(down + across)

    def ray(self, entry: str, exit: str, size: float, radius: float | None = None, overrun: float = 0) -> Markup:
        """A line from the middle of one side of the square at (0, 0) to the middle of another.

        A turn is rounded by `radius`, and both ends go on for `overrun` past the square.
        """
        ray = _ray(entry, exit, size, radius)
        overrun = _number("overrun", overrun)
        commands = [f"M{_format(*ray.point(-overrun)[0])}"]
        if ray.turn:
            before, after = ray.point(ray.run)[0], ray.point(ray.length - ray.run)[0]
            arc = f"{_format(ray.radius, ray.radius)} 0 0 {int(ray.turn > 0)} {_format(*after)}"
            commands += [f"L{_format(*before)}", f"A{arc}"]
        return _path([*commands, f"L{_format(*ray.point(ray.length + overrun)[0])}"])

    def along(self, entry: str, exit: str, size: float, at: float, radius: float | None = None) -> Markup:
        """A `transform` that puts a shape on that ray, pointing its top the way of travel.

        `at` goes from 0 at the entry to 1 at the exit.
        """
        ray = _ray(entry, exit, size, radius)
        point, angle = ray.point(_number("at", at) * ray.length)
        return DrawnPoint(*point, math.degrees(angle) + 90).transform

    def _middle(self, x: object, y: object) -> Point:
        across, down = self._outline.center
        return across if x is None else _number("x", x), down if y is None else _number("y", y)


class _Ray(NamedTuple):
    """A straight run, a quarter circle if `turn` is 1 (clockwise) or -1, and an equal straight run."""

    size: float
    inward: tuple[int, int]
    turn: int
    radius: float

    @property
    def run(self) -> float:
        return self.size / 2 - self.radius

    @property
    def length(self) -> float:
        return 2 * self.run + self.radius * math.pi / 2

    def point(self, distance: float) -> tuple[Point, float]:
        """Where the ray is, this far from its entry, and the angle of travel there."""
        if not self.turn or distance <= self.run:
            ahead, aside, swept = distance, 0.0, 0.0
        elif distance >= self.length - self.run:
            ahead, aside, swept = self.size / 2, self.size / 2 - (self.length - distance), math.pi / 2
        else:
            swept = (distance - self.run) / self.radius
            ahead, aside = self.run + self.radius * math.sin(swept), self.radius * (1 - math.cos(swept))
        (dx, dy), half = self.inward, self.size / 2
        ahead, aside = ahead - half, aside * self.turn
        return (half + dx * ahead - dy * aside, half + dy * ahead + dx * aside), math.atan2(dy, dx) + swept * self.turn


def _ray(entry: object, exit: object, size: object, radius: object) -> _Ray:
    (ax, ay), (bx, by) = _side("entry", entry), _side("exit", exit)
    if entry == exit:
        raise ValueError("entry and exit must be different sides")
    side = _positive("size", size)
    rounding = side / 2 if radius is None else _number("radius", radius)
    if not 0 <= rounding <= side / 2:
        raise ValueError("radius must be between 0 and half the size")
    turn = ay * bx - ax * by
    return _Ray(side, (-ax, -ay), turn, rounding if turn else 0)


def _hex_lines(columns: int, rows: int, cell: float, origin: Point, flat: bool) -> list[str]:
    """Each side of a grid of hexagons, once. A `flat` grid is the other kind with x and y swapped."""
    (columns, rows), (left, top) = ((rows, columns), origin[::-1]) if flat else ((columns, rows), origin)
    xs = [_format(left + n * cell / 2) for n in range(2 * columns + 2)]
    ys = [_format(top + n * cell * HEX_LENGTH / 4) for n in range(3 * rows + 2)]
    sides: dict[tuple[str, ...], None] = {}
    for row, column in product(range(rows), range(columns)):
        places = ((xs[2 * column + 1 + row % 2 + dx], ys[3 * row + 2 + dy]) for dx, dy in _HEX_CORNERS)
        corners = [f"{y} {x}" if flat else f"{x} {y}" for x, y in places]
        sides.update((tuple(sorted((corners[n - 1], corner))), None) for n, corner in enumerate(corners))
    return [f"M{start}L{end}" for start, end in sides]


def _rounded_point(x: float, y: float, angle: float) -> DrawnPoint:
    return DrawnPoint(round(x, 4) + 0.0, round(y, 4) + 0.0, angle % 360)


def _side(name: str, value: object) -> tuple[int, int]:
    if not isinstance(value, str) or value not in _OUTWARD:
        raise ValueError(f'{name} must be "top", "right", "bottom" or "left"')
    return _OUTWARD[value]


def _number(name: str, value: object) -> float:
    if (number := as_number(value)) is None:
        raise ValueError(f"{name} must be a number")
    if not abs(number) <= LARGEST_NUMBER:
        raise ValueError(f"{name} must be a number between -{LARGEST_NUMBER:,} and {LARGEST_NUMBER:,}")
    return number


def _positive(name: str, value: object) -> float:
    number = _number(name, value)
    if number <= 0:
        raise ValueError(f"{name} must be more than 0")
    return number


def _count(name: str, value: object, least: int = 1, most: int = _MOST_CELLS) -> int:
    number = _number(name, value)
    if not number.is_integer() or not least <= number <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}")
    return int(number)


def _format(*numbers: float) -> str:
    # Adding zero turns -0.0 into 0.0.
    return " ".join(f"{round(number, 4) + 0.0:.12g}" for number in numbers)


def _path(commands: list[str], fill: str | None = "none", **paint: str) -> Markup:
    from svgwrite.path import Path

    return Markup(Path(d=commands, fill=fill, debug=False, **paint).tostring())
