"""Reads the designer's own outline from an SVG file: one closed shape, as a polygon of the deck's size."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from xml.parsers import expat

import svgelements

from cardgen import limits
from cardgen.diagnostics import Fault, Span, error
from cardgen.model.outline import CURVE_ERROR_MM, Edge, Outline, Point, edges_meet, edges_of, signed_area
from cardgen.units import Rect, Size

_SHAPES = {
    "path": svgelements.Path,
    "rect": svgelements.Rect,
    "circle": svgelements.Circle,
    "ellipse": svgelements.Ellipse,
    "polygon": svgelements.Polygon,
    "polyline": svgelements.Polyline,
    "line": svgelements.SimpleLine,
}
_GEOMETRY = ("d", "points", "x", "y", "width", "height", "rx", "ry", "cx", "cy", "r", "x1", "y1", "x2", "y2")
_GROUPS = ("svg", "g", "a", "switch")
_HIDDEN = re.compile(r"display\s*:\s*none")
_PATH_CHARACTERS = re.compile(r"[-+.,\s\deEMLHVCSQTAZmlhvcsqtaz]*")
_CHARACTERS_A_POINT = 150
"""A curve with six numbers of full precision is shorter than this."""
_CLOSED_MM = 0.05
_ONE_SHAPE = "keep one closed shape in the file; in Inkscape, Path > Union joins several"


class DrawnOutline(NamedTuple):
    """An outline at the deck's size, and how many times wider, for its height, it is than it was drawn."""

    outline: Outline
    stretch: float


class _ShapeElement(NamedTuple):
    """A shape's tag and attributes, the transforms around it from the outermost, and its place."""

    tag: str
    attributes: dict[str, str]
    transforms: tuple[str, ...]
    at: Span


def read_outline_file(data: bytes, file: str, size: Size | float) -> DrawnOutline:
    """The file's outline, scaled to `size`. One length is that of its longer side. Raises Fault."""
    element = _only_shape(data, file)
    try:
        return _scaled_outline(_segments(element), size, element.at)
    except (ValueError, TypeError, AttributeError, LookupError, ArithmeticError):
        hint = "correct its numbers, or convert it to a path and save it as plain SVG"
        raise _fault(f"this <{element.tag}> cannot be read as an outline", hint, element.at) from None


def _fault(message: str, hint: str, at: Span) -> Fault:
    return Fault(error("bad-outline", message, hint, at))


def _too_many_points(at: Span) -> Fault:
    message = f"the outline has more than the limit of {limits.OUTLINE_POINTS:,} points, counting those along curves"
    return Fault(error("over-limit", message, "simplify it; in Inkscape, Path > Simplify", at))


def _only_shape(data: bytes, file: str) -> _ShapeElement:
    """The one shape that shows. Text and pictures, such as one that was traced, do not count."""
    parser = expat.ParserCreate()
    found: list[_ShapeElement] = []
    around: list[tuple[str, ...] | None] = [()]

    def start(name: str, attributes: dict[str, str]) -> None:
        tag, at = name.removeprefix("svg:"), Span(file, parser.CurrentLineNumber)
        if len(around) > limits.SVG_DEPTH:
            message = f"the SVG nests deeper than the limit of {limits.SVG_DEPTH} levels"
            raise Fault(error("over-limit", message, "ungroup some levels", at))
        if around[-1] is None or attributes.get("display") == "none" or _HIDDEN.search(attributes.get("style", "")):
            around.append(None)
            return
        transforms = (*around[-1], attributes.get("transform", ""))
        around.append(transforms if tag in _GROUPS else None)
        if tag == "use":
            raise _fault("an outline cannot be a <use>", "put the shape itself here; in Inkscape, Unlink Clone", at)
        if tag in _SHAPES and found:
            raise _fault(f"this is a second shape, after the one on line {found[0].at.line}", _ONE_SHAPE, at)
        if tag in _SHAPES:
            found.append(_ShapeElement(tag, attributes, transforms, at))

    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: around.pop()
    try:
        parser.Parse(data.lstrip() if data.lstrip().startswith(b"<?xml") else data, True)
    except (expat.ExpatError, ValueError, LookupError) as failure:
        reason = expat.ErrorString(failure.code) if isinstance(failure, expat.ExpatError) else "unknown encoding"
        at = Span(file, parser.CurrentLineNumber)
        raise _fault(f"the outline is not well-formed XML: {reason}", "save it as plain SVG, in UTF-8", at) from None
    if not found:
        raise _fault("the file holds no shape", "draw the outline as one closed path", Span(file, 1))
    return found[0]


def _segments(element: _ShapeElement) -> list[Any]:
    """The shape's lines and curves, with its transforms applied. Arcs become curves, which any transform keeps true."""
    geometry = {name: value for name, value in element.attributes.items() if name in _GEOMETRY}
    if sum(map(len, (*geometry.values(), *element.transforms))) > limits.OUTLINE_POINTS * _CHARACTERS_A_POINT:
        raise _too_many_points(element.at)
    if not _PATH_CHARACTERS.fullmatch(geometry.get("d", "") + geometry.get("points", "")):
        raise ValueError(element.tag)
    shape = _SHAPES[element.tag](geometry)
    shape.render(ppi=96)
    path = svgelements.Path(shape)
    if len(path) > limits.OUTLINE_POINTS + 2:
        raise _too_many_points(element.at)
    path.approximate_arcs_with_cubics(0.05)
    path *= svgelements.Matrix(" ".join(element.transforms))
    drawn = [part for part in abs(path).as_subpaths() if any(it.start != it.end for it in list(part)[1:])]
    if len(drawn) > 1:
        raise _fault(f"the path has {len(drawn)} separate parts, such as a hole", _ONE_SHAPE, element.at)
    return [it for it in drawn[0] if not isinstance(it, svgelements.Move)]


def _scaled_outline(segments: Sequence[Any], size: Size | float, at: Span) -> DrawnOutline:
    drawn = Rect.around(corner for box in (it.bbox() for it in segments) for corner in (box[:2], box[2:]))
    if not all(map(math.isfinite, drawn)):
        raise ValueError(drawn)
    if min(drawn[2:]) <= max(drawn[2:]) * 1e-6:
        raise _fault("the outline is a straight line", "draw a closed shape", at)
    longer = max(drawn[2:])
    size = size if isinstance(size, Size) else Size(*(round(side * size / longer, 6) for side in drawn[2:]))
    scale = max(size.width / drawn.width, size.height / drawn.height)
    points = [(float(segments[0].start.x), float(segments[0].start.y))]
    for segment in segments:
        for point in _along(segment, CURVE_ERROR_MM / scale):
            if math.dist(point, points[-1]) * scale > CURVE_ERROR_MM:
                points.append(point)
            if len(points) > limits.OUTLINE_POINTS + 1:
                raise _too_many_points(at)
    if (gap := math.dist(points[0], points.pop()) * scale) > _CLOSED_MM:
        hint = "join its ends, or end the path with Z"
        raise _fault(f"the outline is open: its ends lie {gap:.3g} mm apart", hint, at)
    box = Rect.around(points)
    across, down = size.width / box.width, size.height / box.height
    ring = tuple((round((x - box.x) * across, 6), round((y - box.y) * down, 6)) for x, y in points)
    if crossing := _crossing(edges_of(ring)):
        where = f"{crossing[0]:.1f} mm from its left and {crossing[1]:.1f} mm from its top"
        hint = "untangle it there; in Inkscape, Path > Union removes overlaps"
        raise _fault(f"the outline crosses or touches itself, about {where}", hint, at)
    if min(size) < 1:
        raise _fault(f"the outline would be {size}", "give it a `size` at which both sides are at least 1 mm", at)
    ring = ring if signed_area(ring) > 0 else ring[::-1]
    return DrawnOutline(Outline("custom", Rect(0, 0, *size), rings=(ring,)), across / down)


def _along(segment: Any, tolerance: float) -> Iterator[Point]:
    """Points on a line or curve, after its start, whose chords stray from it by at most `tolerance`."""
    steps = 1
    if isinstance(segment, svgelements.QuadraticBezier | svgelements.CubicBezier):
        controls = [complex(it.x, it.y) for it in segment]
        bend = max(abs(a - 2 * b + c) for a, b, c in zip(controls, controls[1:], controls[2:], strict=False))
        degree = len(controls) - 1
        steps = max(1, math.ceil(math.sqrt(degree * (degree - 1) * bend / (8 * tolerance))))
    for step in range(1, steps + 1):
        point = segment.end if step == steps else segment.point(step / steps)
        yield float(point.x), float(point.y)


def _crossing(edges: Sequence[Edge]) -> Point | None:
    """A place where two edges meet that are not neighbors."""
    reaching: list[int] = []
    for index in sorted(range(len(edges)), key=lambda it: min(edges[it][::2])):
        edge, left = edges[index], min(edges[index][::2])
        reaching = [it for it in reaching if edges[it][0] >= left or edges[it][2] >= left]
        for other in reaching:
            if 1 < abs(index - other) < len(edges) - 1 and (place := edges_meet(edge, edges[other])):
                return place
        reaching.append(index)
    return None
