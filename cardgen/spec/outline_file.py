"""Reads the designer's own outline from an SVG file: one closed shape, as a polygon of the deck's size."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import svgelements

from cardgen import limits
from cardgen.diagnostics import Fault, RenderError, Span, error
from cardgen.model.outline import CURVE_ERROR_MM, Edge, Outline, edges_meet, edges_of, signed_area
from cardgen.svg.parse import decode_svg, parse_svg
from cardgen.svg.resolve import GroupNode, InheritedStyle, ResolvedSvg, ShapeNode
from cardgen.svg.tree import Nodes
from cardgen.svg.values import PX_PER_MM
from cardgen.units import Point, Rect, Size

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
    """A shape's tag and attributes, the transforms around it from the outermost, and its place.

    They are as they were typed: the tree's transforms are rounded, and a printed piece's fingerprint holds its outline.
    """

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
    try:
        svg = ResolvedSvg(parse_svg(decode_svg(data)), InheritedStyle(Size(1, 1), PX_PER_MM))
    except RenderError as failure:
        found, at = failure.problem.diagnostic, Span(file, failure.problem.line)
        raise (Fault(found.at(at)) if found.code == "over-limit" else _fault(found.message, found.hint, at)) from None

    def shapes(nodes: Nodes, transforms: tuple[str, ...]) -> Iterator[_ShapeElement]:
        for node in nodes:
            if isinstance(node, ShapeNode | GroupNode):
                element, at = node.element, Span(file, svg.lines[node.element])
                if element.tag == "use":
                    hint = "put the shape itself here; in Inkscape, Unlink Clone"
                    raise _fault("an outline cannot be a <use>", hint, at)
                inner = (*transforms, element.get("transform", ""))
                own = [_ShapeElement(node.tag, element.attrib, inner, at)] if isinstance(node, ShapeNode) else []
                yield from own or shapes(node.children, inner)
            elif node.tag == "svg":
                yield from shapes(node.children, transforms)

    drawn = shapes(svg.nodes, ())
    if (first := next(drawn, None)) is None:
        raise _fault("the file holds no shape", "draw the outline as one closed path", Span(file, 1))
    if second := next(drawn, None):
        raise _fault(f"this is a second shape, after the one on line {first.at.line}", _ONE_SHAPE, second.at)
    return first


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
    drawn = [part for part in abs(path).as_subpaths() if any(step.start != step.end for step in list(part)[1:])]
    if len(drawn) > 1:
        raise _fault(f"the path has {len(drawn)} separate parts, such as a hole", _ONE_SHAPE, element.at)
    return [segment for segment in drawn[0] if not isinstance(segment, svgelements.Move)]


def _scaled_outline(segments: Sequence[Any], size: Size | float, at: Span) -> DrawnOutline:
    drawn = Rect.around(corner for box in (part.bbox() for part in segments) for corner in (box[:2], box[2:]))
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
        controls = [complex(point.x, point.y) for point in segment]
        bend = max(abs(a - 2 * b + c) for a, b, c in zip(controls, controls[1:], controls[2:], strict=False))
        degree = len(controls) - 1
        steps = max(1, math.ceil(math.sqrt(degree * (degree - 1) * bend / (8 * tolerance))))
    for step in range(1, steps + 1):
        point = segment.end if step == steps else segment.point(step / steps)
        yield float(point.x), float(point.y)


def _crossing(edges: Sequence[Edge]) -> Point | None:
    """A place where two edges meet that are not neighbors."""
    reaching: list[int] = []
    for index in sorted(range(len(edges)), key=lambda edge: min(edges[edge][::2])):
        edge, left = edges[index], min(edges[index][::2])
        reaching = [other for other in reaching if edges[other][0] >= left or edges[other][2] >= left]
        for other in reaching:
            if 1 < abs(index - other) < len(edges) - 1 and (place := edges_meet(edge, edges[other])):
                return place
        reaching.append(index)
    return None
