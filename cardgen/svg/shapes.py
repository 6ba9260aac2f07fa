"""The outlines of SVG's shapes and paths, as chains of points."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from cardgen.units import Point

_POINTS_A_CURVE = 32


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
