"""Computed shapes, which templates know as `draw`. The only module that imports svgwrite.

Shapes carry no paint of their own: they take the stroke of the group that they stand in.
"""

import math
from dataclasses import dataclass

from markupsafe import Markup

_MOST_CELLS = 1_000
_MOST_UNITS = 1_000_000
_OUTWARD = {"top": (0, -1), "right": (1, 0), "bottom": (0, 1), "left": (-1, 0)}

_Point = tuple[float, float]


class Draw:
    """Lengths are in the template's units. A bad argument raises ValueError, whose text is for the designer."""

    def grid(self, columns: int, rows: int, cell: float, x: float = 0, y: float = 0) -> Markup:
        """The lines around and between square cells, from the top-left corner (x, y)."""
        columns, rows = _count("columns", columns), _count("rows", rows)
        cell, x, y = _positive("cell", cell), _number("x", x), _number("y", y)
        down = [f"M{_written(x + n * cell, y)}v{_written(rows * cell)}" for n in range(columns + 1)]
        across = [f"M{_written(x, y + n * cell)}h{_written(columns * cell)}" for n in range(rows + 1)]
        return _path(down + across)

    def ray(self, entry: str, exit: str, size: float, radius: float | None = None, overrun: float = 0) -> Markup:
        """A line from the middle of one side of the square at (0, 0) to the middle of another.

        A turn is rounded by `radius`, and both ends go on for `overrun` past the square.
        """
        course = _course(entry, exit, size, radius)
        overrun = _number("overrun", overrun)
        commands = [f"M{_written(*course.point(-overrun)[0])}"]
        if course.turn:
            before, after = course.point(course.run)[0], course.point(course.length - course.run)[0]
            arc = f"{_written(course.radius, course.radius)} 0 0 {int(course.turn > 0)} {_written(*after)}"
            commands += [f"L{_written(*before)}", f"A{arc}"]
        return _path([*commands, f"L{_written(*course.point(course.length + overrun)[0])}"])

    def along(self, entry: str, exit: str, size: float, at: float, radius: float | None = None) -> Markup:
        """A `transform` that puts a shape on that ray, pointing its top the way of travel.

        `at` goes from 0 at the entry to 1 at the exit.
        """
        course = _course(entry, exit, size, radius)
        point, angle = course.point(_number("at", at) * course.length)
        return Markup("translate({}) rotate({})").format(_written(*point), _written((math.degrees(angle) + 90) % 360))


@dataclass(frozen=True, slots=True)
class _Course:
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

    def point(self, distance: float) -> tuple[_Point, float]:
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


def _course(entry: object, exit: object, size: object, radius: object) -> _Course:
    (ax, ay), (bx, by) = _side("entry", entry), _side("exit", exit)
    if entry == exit:
        raise ValueError("entry and exit must be different sides")
    side = _positive("size", size)
    rounding = side / 2 if radius is None else _number("radius", radius)
    if not 0 <= rounding <= side / 2:
        raise ValueError("radius must be between 0 and half the size")
    turn = ay * bx - ax * by
    return _Course(side, (-ax, -ay), turn, rounding if turn else 0)


def _side(name: str, value: object) -> tuple[int, int]:
    if not isinstance(value, str) or value not in _OUTWARD:
        raise ValueError(f'{name} must be "top", "right", "bottom" or "left"')
    return _OUTWARD[value]


def _number(name: str, value: object) -> float:
    """Text counts too, since every cell of a table is text."""
    try:
        number = float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be a number") from None
    if not abs(number) <= _MOST_UNITS:
        raise ValueError(f"{name} must be a number between -{_MOST_UNITS:,} and {_MOST_UNITS:,}")
    return number


def _positive(name: str, value: object) -> float:
    number = _number(name, value)
    if number <= 0:
        raise ValueError(f"{name} must be more than 0")
    return number


def _count(name: str, value: object) -> int:
    number = _number(name, value)
    if not number.is_integer() or not 1 <= number <= _MOST_CELLS:
        raise ValueError(f"{name} must be a whole number from 1 to {_MOST_CELLS:,}")
    return int(number)


def _written(*numbers: float) -> str:
    # Adding zero turns -0.0 into 0.0.
    return " ".join(f"{round(number, 4) + 0.0:.12g}" for number in numbers)


def _path(commands: list[str]) -> Markup:
    from svgwrite.path import Path

    return Markup(Path(d=commands, fill="none", debug=False).tostring())
