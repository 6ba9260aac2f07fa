"""Corrects gradients and patterns for the PDF converter: what they inherit through `href`, and how gradients repeat."""

import math
from collections.abc import Iterator, Mapping
from itertools import accumulate, product
from xml.etree.ElementTree import Element

from cardgen.diagnostics import warning
from cardgen.render.matrix import IDENTITY, Matrix
from cardgen.render.problems import Problem
from cardgen.render.svg import allowlist
from cardgen.render.svg.art_tree import ArtElement, ArtTree, measure
from cardgen.render.svg.contour import Point
from cardgen.render.svg.values import parse_transform
from cardgen.units import Rect

MOST_REPEATS = 64
"""PDFium draws a whole gradient in 256 steps."""
_MOST_STOPS = 100
_COARSE_UNIT = 10
"""In mm."""
_TRANSFORMS = {
    "linearGradient": "gradientTransform",
    "radialGradient": "gradientTransform",
    "pattern": "patternTransform",
}


def correct_gradients(tree: ArtTree, problems: list[Problem]) -> bool:
    """The converter inherits no transform, ignores `fr`, never repeats a radial gradient, and repeats a linear one by
    a program that only some viewers run. So the transforms are copied, and the rest is written out as stops."""
    users: dict[Element, list[ArtElement]] = {}
    for placed in (it for it in tree.placed if it.element.tag in allowlist.SHAPES):
        for paint in map(tree.linked, map(placed.properties.get, ("fill", "stroke"))):
            if paint is not None and paint.tag in _TRANSFORMS:
                users.setdefault(paint, []).append(placed)
    resolved, look_changes = {paint: tree.resolved(paint) for paint in users}, False
    repeating = {paint for paint in users if _needs_other_stops(resolved[paint][0])}
    for paint, (given, children) in resolved.items():
        name = _TRANSFORMS[paint.tag]
        if name not in paint.attrib and parse_transform(given.get(name, "")) != IDENTITY:
            paint.set(name, given[name])
            look_changes = True
        if paint.tag != "pattern" and tree.linked(paint.get("href")) in repeating:
            paint.attrib, paint[:] = given, children
    for paint in (it for it in users if it in repeating and it.tag != "pattern"):
        try:
            look_changes |= _write_repeats(paint, *resolved[paint], users[paint])
        except (ArithmeticError, ValueError):
            message = (
                f"a gradient repeats without end or more than {MOST_REPEATS} times, which PDF viewers may not show"
            )
            problems.append(Problem(warning("inexact-svg", message, "use a pattern, or a longer gradient", None)))
    return look_changes


def warn_of_coarse_strokes(tree: ArtTree, problems: list[Problem]) -> bool:
    """PDFium follows a curve whose stroke is a gradient or a pattern only to within a part of one of its units."""
    for placed in (it for it in tree.placed if it.element.tag in allowlist.SHAPES and it.matrix.scale > _COARSE_UNIT):
        if tree.linked(placed.properties.get("stroke")) is not None and sum(map(len, placed.outlines())) > 20:
            message = f"with a unit of {placed.matrix.scale:.0f} mm, a curve stroked with a gradient may show corners"
            problems.append(Problem(warning("inexact-svg", message, "use a viewBox of smaller units, like mm", None)))
    return False


def _needs_other_stops(given: Mapping[str, str]) -> bool:
    return given.get("spreadMethod") in ("reflect", "repeat") or measure(given.get("fr", "0")) > 0


def _write_repeats(gradient: Element, given: dict[str, str], stops: list[Element], users: list[ArtElement]) -> bool:
    """Stretch a gradient over all that it paints, and say whether the look changes. Raises ValueError if it cannot."""
    in_box = given.get("gradientUnits") != "userSpaceOnUse"

    def length(name: str, default: str) -> float:
        return measure(given.get(name, default)) if in_box else users[0].length(name, default, given)

    points = [point for user in users for point in _painted_points(user, given, in_box)]
    radial = gradient.tag == "radialGradient"
    if radial:
        names = ("fx", "fy", "fr"), ("cx", "cy", "r")
        end = [length(name, "50%") for name in names[1]]
        start = [length("fx", given.get("cx", "50%")), length("fy", given.get("cy", "50%")), length("fr", "0")]
    else:
        names = ("x1", "y1", ""), ("x2", "y2", "")
        start, end = [length("x1", "0"), length("y1", "0"), 0], [length("x2", "100%"), length("y2", "0"), 0]
    if not points or len(stops) < 2 or start == end:
        return False
    step = [b - a for a, b in zip(start, end, strict=True)]
    shares = [_share(x - start[0], y - start[1], start[2], *step) for x, y in points]
    low, high = -start[2] / step[2] if radial else math.floor(min(shares)), max(math.ceil(max(shares) - 1e-3), 1)
    spread = given.get("spreadMethod", "pad")
    high = 1 if spread == "pad" else high
    if not 0 < high - low <= MOST_REPEATS or len(stops) > _MOST_STOPS:
        raise ValueError(high)
    for share, triple in zip((low, high), names, strict=True):
        given = given | {name: f"{a + share * b:.9g}" for name, a, b in zip(triple, start, step, strict=True) if name}
    gradient[:] = _repeated_stops(stops, low, high, spread)
    gradient.attrib = given | {"spreadMethod": "pad"} | ({"fr": "0"} if radial else {})
    return radial and (low, high) != (0, 1)


def _painted_points(user: ArtElement, given: Mapping[str, str], in_box: bool) -> Iterator[Point]:
    """Points around all that a shape paints, in the gradient's own units."""
    if not (points := [point for outline in user.outlines() for point in outline]):
        return
    box, reach = Rect.around(points), user.stroke_width
    matrix = Matrix(box.width, 0, 0, box.height, box.x, box.y) if in_box else IDENTITY
    matrix @= parse_transform(given.get("gradientTransform", ""))
    if matrix.scale:
        back = matrix.inverse()
        yield from (back.apply(x + dx, y + dy) for x, y in points for dx, dy in product({-reach, reach}, repeat=2))


def _share(x: float, y: float, radius: float, dx: float, dy: float, growth: float) -> float:
    """How far along a gradient a point lies. It starts at the origin with `radius`, which stays 0 if it is linear."""
    if not growth:
        return (x * dx + y * dy) / (dx * dx + dy * dy)
    a, b = growth * growth - dx * dx - dy * dy, x * dx + y * dy + radius * growth
    if a <= 0:
        raise ValueError("the focus is outside the circle")
    return (math.sqrt(max(b * b + a * (x * x + y * y - radius * radius), 0)) - b) / a


def _repeated_stops(stops: list[Element], low: float, high: int, spread: str) -> list[Element]:
    offsets = accumulate((min(max(measure(stop.get("offset", "0")), 0), 1) for stop in stops), max)
    forward = [(0.0, stops[0]), *zip(offsets, stops, strict=True), (1.0, stops[-1])]
    backward = [(1 - offset, stop) for offset, stop in reversed(forward)]
    placed = [
        ((turn + offset - low) / (high - low), stop)
        for turn in range(0 if spread == "pad" else math.floor(low), high)
        for offset, stop in (backward if spread == "reflect" and turn % 2 else forward)
    ]
    return [Element("stop", stop.attrib, offset=f"{max(offset, 0):.6f}") for offset, stop in placed]
