"""The outlines of SVG's shapes and paths, as chains of points."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from cardgen.units import Point, Rect

POINTS_A_CURVE = 32
_MOST_BEND = 1_000
"""Keeps a curve of any size to about 32 pieces."""
_COMMAND = re.compile(r"([A-DF-Za-df-z])([^A-DF-Za-df-z]*)")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_NUMBERS_A_STEP = {"M": 2, "L": 2, "H": 1, "V": 1, "Q": 4, "C": 6}


def shape_outlines(
    tag: str, given: Mapping[str, str], length: Callable[[str], float], steps: int = POINTS_A_CURVE
) -> list[list[Point]]:
    """A shape's subpaths as chains of points. `length` gives one of its lengths by name. Raises ValueError.

    Each curve of a path becomes `steps` lines.
    """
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
    return _path_outlines(path_data(tag, given), steps) if given.keys() & {"d", "points"} else []


def path_data(tag: str, given: Mapping[str, str]) -> str:
    """The `d` of a path, or what it would be for a polygon or polyline."""
    return given.get("d") or f"M{given.get('points', '0 0')}{'z' if tag == 'polygon' else ''}"


def control_box(data: str) -> Rect | None:
    """A box that holds a path, from its points and control points, which is far quicker than its outline.

    None if it is broken, or has arcs or mirrored control points, which may lie outside.
    """
    points, start = [0j], 0j
    for letter, text in _COMMAND.findall(data):
        command, numbers = letter.upper(), [*map(float, _NUMBER.findall(text))]
        if command == "Z":
            points.append(start)
            continue
        if not (count := _NUMBERS_A_STEP.get(command)) or len(numbers) % count:
            return None
        for at in range(0, len(numbers), count):
            last, step = points[-1], numbers[at : at + count]
            origin = last if letter.islower() else 0j
            if count == 1:
                step = [step[0], (last - origin).imag] if command == "H" else [(last - origin).real, step[0]]
            points += [origin + complex(x, y) for x, y in zip(step[::2], step[1::2], strict=True)]
            start = points[-1] if command == "M" and not at else start
    return Rect.around([(point.real, point.imag) for point in points[1:]]) if points[1:] else None


@contextmanager
def path_segments(data: str) -> Iterator[list[Any]]:
    """Yield a path's segments as svgelements reads them. Raises ValueError if they are broken or too large."""
    import svgelements

    try:
        segments = list(svgelements.Path(data))
    except (TypeError, AttributeError, ArithmeticError, IndexError):  # How svgelements refuses a path.
        raise ValueError(data) from None
    points = [segment.end for segment in segments] + [point for segment in segments[1:] for point in segment]
    starts_well = not segments or isinstance(segments[0], svgelements.Move)
    if not starts_well or any(point is None or point.x is None or point.y is None for point in points):
        raise ValueError(data)
    try:
        yield segments
    except ArithmeticError:
        raise ValueError(data) from None


def with_short_curves(tag: str, given: Mapping[str, str], length: Callable[[str], float], stray: float) -> str:
    """A shape as path data whose curves are split until each strays from its chord by no more than `stray`.

    It is blank for a shape with no curves. Raises ValueError.
    """
    from svgelements import Arc, Close, Linear, Move

    data, steps = given.get("d", "") if tag == "path" else _rounded_box(tag, length), []
    with path_segments(data) as segments:
        for segment in segments:
            if isinstance(segment, Move | Linear):
                letter = "M" if isinstance(segment, Move) else "L"
                steps.append("Z" if isinstance(segment, Close) else letter + _pairs(complex(segment.end)))
                continue
            for curve in segment.as_cubic_curves() if isinstance(segment, Arc) else [segment]:
                steps += _split_curve([complex(point) for point in list(curve)], stray)
    return "".join(steps) if any(step[0] == "C" for step in steps) else ""


def _rounded_box(tag: str, length: Callable[[str], float]) -> str:
    """The path of a circle, an ellipse or a rounded rectangle, from where SVG starts its dashes."""
    rx, ry = (length("r") or length(own) or length(other) for own, other in (("rx", "ry"), ("ry", "rx")))
    if tag == "rect":
        rx, ry = min(rx, length("width") / 2), min(ry, length("height") / 2)
    if min(rx, ry) <= 0:
        return ""
    turns = [f"a{rx} {ry} 0 0 1 {x * rx} {y * ry}" for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
    if tag != "rect":
        return f"M{length('cx') + rx} {length('cy')}{''.join(turns[1:] + turns[:1])}Z"
    across, down = length("width") - 2 * rx, length("height") - 2 * ry
    sides = f"h{across}", f"v{down}", f"h{-across}", f"v{-down}"
    return f"M{length('x') + rx} {length('y')}{''.join(map(str.__add__, sides, turns))}Z"


def _split_curve(points: list[complex], stray: float) -> list[str]:
    """The `C` commands for a quadratic or cubic curve, halved as often as it takes."""
    if len(points) == 3:
        points = [points[0], (points[0] + 2 * points[1]) / 3, (2 * points[1] + points[2]) / 3, points[2]]
    a, b, c, d = points
    bend = max(abs(a - 2 * b + c), abs(b - 2 * c + d))
    if not bend * 0.75 > stray:
        return ["C" + _pairs(b, c, d)]
    middle, stray = (a + 3 * b + 3 * c + d) / 8, max(stray, bend / _MOST_BEND)
    first, second = [a, (a + b) / 2, (a + 2 * b + c) / 4, middle], [middle, (b + 2 * c + d) / 4, (c + d) / 2, d]
    return _split_curve(first, stray) + _split_curve(second, stray)


def _pairs(*points: complex) -> str:
    return " ".join(f"{point.real:.7g} {point.imag:.7g}" for point in points)


def _path_outlines(data: str, steps: int) -> list[list[Point]]:
    from svgelements import Linear, Move

    outlines: list[list[Point]] = []
    with path_segments(data) as segments:
        for segment in segments:
            outlines += [[]] if isinstance(segment, Move) else []
            curved = not isinstance(segment, Move | Linear)
            found = (segment.point(n / steps) for n in range(1, steps + 1)) if curved else ()
            outlines[-1] += [(float(point.x), float(point.y)) for point in (*found, segment.end)]
    return outlines
