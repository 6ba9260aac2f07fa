"""Reads the designer's own outline from an SVG file: one closed shape, as a polygon of the deck's size."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import svgelements

from cardgen import limits
from cardgen.diagnostics import Fault, RenderError, Span, error
from cardgen.model.outline import CURVE_ERROR_MM, Edge, Outline, edges_meet, edges_of, signed_area
from cardgen.svg.matrix import IDENTITY, Matrix, scaling
from cardgen.svg.parse import decode_svg, parse_svg
from cardgen.svg.resolve import GroupNode, InheritedStyle, ResolvedSvg, ShapeNode
from cardgen.svg.tree import Nodes, PlacedNode, Placements, SvgNode, attributes_in, references
from cardgen.svg.values import PX_PER_MM, fitted, measure, parse_transform
from cardgen.svg.viewport import picture_viewport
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
_LENGTHS = ("x", "y", "width", "height", "rx", "ry", "cx", "cy", "r", "x1", "y1", "x2", "y2")
_PATH_CHARACTERS = re.compile(r"[-+.,\s\deEMLHVCSQTAZmlhvcsqtaz]*")
_CHARACTERS_A_POINT = 150
"""A curve with six numbers of full precision is shorter than this."""
_CLOSED_MM = 0.05
_COMPARED_MM, _TOUCHING_MM = 100, 0.1
"""A shape is compared with its clip at the first size, and may pass the clip's edge by the second."""
_RESHAPING = ("clip-path", "d ", "rotate ", "scale ", "transform ")
"""How the messages start for the unsupported or broken properties that would change an outline."""
_APPLY_CLIP = "make what shows one path; in Inkscape, release the clip or mask, and use Path > Intersection"
_ONE_SHAPE = "keep one closed shape in the file; in Inkscape, Path > Union joins several"


class DrawnOutline(NamedTuple):
    """An outline at the deck's size, and how many times wider, for its height, it is than it was drawn."""

    outline: Outline
    stretch: float


class _ShapeElement(NamedTuple):
    """A shape's tag and geometry, the transform to the file's units, and its place."""

    tag: str
    geometry: dict[str, str]
    matrix: Matrix
    at: Span


class _Clip(NamedTuple):
    """A clip path or an inner `<svg>` around the shape, and the transform of the element that it applies to."""

    node: SvgNode
    matrix: Matrix
    at: Span


def read_outline_file(data: bytes, file: str, size: Size | float) -> DrawnOutline:
    """The file's outline, scaled to `size`. One length is that of its longer side. Raises Fault."""
    try:
        parsed, view = parse_svg(decode_svg(data)), Rect(0, 0, 300, 150)
        with suppress(RenderError):
            view = picture_viewport(parsed).view
        page = Rect(0, 0, *(measure(parsed.root.get(side, ""), 0) for side in ("width", "height")))
        stretched = parsed.root.get("preserveAspectRatio") == "none" and min(page[2:]) > 0
        matrix = fitted(view, page, "none") if stretched else IDENTITY
        with suppress(ValueError):
            matrix = parse_transform(parsed.root.get("transform", "")) @ matrix
        svg = ResolvedSvg(parsed, InheritedStyle(Size(*view[2:]), PX_PER_MM, matrix))
        element, clips = _only_shape(svg, file)
        segments = _segments(element)
        for clip in clips:
            segments = _clipped(segments, clip, svg)
    except RenderError as failure:
        found, at = failure.problem.diagnostic, Span(file, failure.problem.line)
        raise (Fault(found.at(at)) if found.code == "over-limit" else _fault(found.message, found.hint, at)) from None
    return _scaled_outline(segments, size, element.at)


def _fault(message: str, hint: str, at: Span) -> Fault:
    return Fault(error("bad-outline", message, hint, at))


def _too_many_points(at: Span) -> Fault:
    message = f"the outline has more than the limit of {limits.OUTLINE_POINTS:,} points, counting those along curves"
    return Fault(error("over-limit", message, "simplify it; in Inkscape, Path > Simplify", at))


def _only_shape(svg: ResolvedSvg, file: str) -> tuple[_ShapeElement, tuple[_Clip, ...]]:
    """The one shape that shows, and its clips. Text and pictures, such as one that was traced, do not count."""

    def shapes(nodes: Nodes, around: tuple[ShapeNode | GroupNode, ...]) -> Iterator[tuple[ShapeNode | GroupNode, ...]]:
        for node in nodes:
            if isinstance(node, ShapeNode | GroupNode) and node.element.tag == "use":
                hint = "put the shape itself here; in Inkscape, Unlink Clone"
                raise _fault("an outline cannot be a <use>", hint, place(node))
            if isinstance(node, ShapeNode):
                yield *around, node
            yield from shapes(node.children, (*around, node) if isinstance(node, GroupNode) else around)

    def place(node: ShapeNode | GroupNode) -> Span:
        return Span(file, svg.lines[node.element])

    drawn = shapes(svg.nodes, ())
    if (chain := next(drawn, None)) is None:
        raise _fault("the file holds no shape", "draw the outline as one closed path", Span(file, 1))
    if second := next(drawn, None):
        raise _fault(
            f"this is a second shape, after the one on line {place(chain[-1]).line}", _ONE_SHAPE, place(second[-1])
        )
    clips = []
    for node in chain:
        style = node.style if isinstance(node, GroupNode) else node.outer.within(node.given)
        for found in (problem.diagnostic for problem in node.given.problems):
            if found.message.startswith(_RESHAPING):
                raise _fault(found.message.removesuffix(", and is ignored"), found.hint, place(node))
        if node.get("mask", "none") != "none":
            raise _fault("an outline cannot have a mask", _APPLY_CLIP, place(node))
        if node.get("clip-path", "none") != "none":
            clips.append(_Clip(node, style.matrix, place(node)))
        if (
            isinstance(node, GroupNode)
            and node.is_frame
            and node.children[0].get("overflow") not in ("visible", "auto")
        ):
            clips.append(_Clip(node.children[0], style.matrix, place(node)))
    # The tree's numbers are rounded, and a printed piece's fingerprint holds its outline. So the typed ones are used
    # wherever they say the same.
    matrix, typed = style.matrix, chain[-1].element.attrib
    with suppress(ValueError):
        exact = parse_transform(" ".join(node.element.get("transform", "") for node in chain))
        matrix = exact if all(map(_nearly_equal, exact, matrix)) else matrix
    geometry = _geometry(PlacedNode(chain[-1], matrix, {}, style.viewport))
    for name in typed.keys() & {"d", "points", *geometry}:
        if name not in _LENGTHS or _nearly_equal(measure(typed[name], math.nan), float(geometry[name])):
            geometry[name] = typed[name]
    return _ShapeElement(chain[-1].tag, geometry, matrix, place(chain[-1])), tuple(reversed(clips))


def _nearly_equal(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-4, abs_tol=1e-4)


def _geometry(shape: PlacedNode) -> dict[str, str]:
    given = shape.node.attributes
    lengths = {name: f"{shape.length(name):.9f}" for name in _LENGTHS if name in given}
    return lengths | {name: given[name] for name in ("d", "points") if name in given}


def _clipped(segments: list[Any], clip: _Clip, svg: ResolvedSvg) -> list[Any]:
    """The shape if it lies within its clip, or the clip's shape if that lies within it."""
    zoom = _COMPARED_MM / max(_bounds(segments, clip.at)[2:])
    points, matrix = _points(segments, zoom, clip.at), clip.matrix
    if clip.node.tag == "svg":
        shapes = [PlacedNode(SvgNode("rect", clip.node.attributes), IDENTITY, {}, svg.style.viewport)]
    else:
        link = clip.node.get("clip-path")
        nodes = tuple(node for name in references([("clip-path", link)]) for node in svg.definition(name))
        used = tuple(node for name in references(attributes_in(nodes)) for node in svg.definition(name))
        art = Placements(nodes + used, svg.style.viewport)
        if (path := art.linked(link)) is None or path.tag != "clipPath":
            return segments
        if any(node.get("clip-path", "none") != "none" for node in art.nodes):
            raise _fault("the outline's clip has a clip of its own", _APPLY_CLIP, clip.at)
        matrix @= parse_transform(path.get("transform"))
        if path.get("clipPathUnits") == "objectBoundingBox" and clip.matrix.scale:
            box = Rect.around(clip.matrix.inverse().apply(*point) for point in points)
            matrix @= Matrix(box.width, 0, 0, box.height, box.x, box.y)
        shapes = [shape for shape in art.within(PlacedNode(path, IDENTITY, {}, art.size)) if shape.node.tag in _SHAPES]
    compared = scaling(zoom, zoom) @ Matrix(e=-points[0][0], f=-points[0][1])
    own = Outline.custom(_ring([compared.apply(*point) for point in points]))
    for shape in shapes:
        edges = _segments(_ShapeElement(shape.node.tag, _geometry(shape), matrix @ shape.matrix, clip.at))
        ring = _ring([compared.apply(*point) for point in _points(edges, zoom, clip.at)])
        if all(map(Outline.custom(ring).holds, own.grown(-_TOUCHING_MM).polygons)):
            return segments
        if len(shapes) == 1 and own.grown(_TOUCHING_MM).holds(ring):
            return edges
    raise _fault("a clip cuts a part of the outline off", _APPLY_CLIP, clip.at)


def _segments(element: _ShapeElement) -> list[Any]:
    """The shape's lines and curves, with its transform applied. Arcs become curves, which any transform keeps true."""
    geometry = element.geometry
    if sum(map(len, geometry.values())) > limits.OUTLINE_POINTS * _CHARACTERS_A_POINT:
        raise _too_many_points(element.at)
    if (path := _library_path(element)) is None:
        hint = "correct its numbers, or convert it to a path and save it as plain SVG"
        raise _fault(f"this <{element.tag}> cannot be read as an outline", hint, element.at)
    # Python 3.13 cannot run a comprehension over a Subpath itself.
    parts = [list(part) for part in path.as_subpaths()]
    drawn = [part for part in parts if any(step.start != step.end for step in part[1:])]
    if not drawn:
        raise _fault(f"this <{element.tag}> has no size", "draw a closed shape", element.at)
    if len(drawn) > 1:
        raise _fault(f"the path has {len(drawn)} separate parts, such as a hole", _ONE_SHAPE, element.at)
    return [segment for segment in drawn[0] if not isinstance(segment, svgelements.Move)]


def _library_path(element: _ShapeElement) -> Any:
    """The shape as svgelements reads it, or None if its numbers are broken."""
    data = element.geometry.get("d", "") + element.geometry.get("points", "")
    if not _PATH_CHARACTERS.fullmatch(data) or element.geometry.get("d", "M").lstrip()[:1] not in "Mm":
        return None
    kind, matrix = _SHAPES[element.tag], svgelements.Matrix(*element.matrix)
    try:  # Only the library runs here: it fails in all these ways on a path that lacks a number.
        shape = kind(element.geometry)
        shape.render(ppi=96)
        path = svgelements.Path(shape)
        if len(path) > limits.OUTLINE_POINTS + 2:
            raise _too_many_points(element.at)
        path.approximate_arcs_with_cubics(0.05)
        path = abs(path * matrix)
    except (ValueError, TypeError, AttributeError, LookupError, ArithmeticError):
        return None
    points = [point for step in list(path) if not isinstance(step, svgelements.Move) for point in list(step)]
    return path if all(point is not None and abs(point.x) + abs(point.y) < 1e12 for point in points) else None


def _bounds(segments: Sequence[Any], at: Span) -> Rect:
    drawn = Rect.around(corner for box in (part.bbox() for part in segments) for corner in (box[:2], box[2:]))
    if min(drawn[2:]) <= max(drawn[2:]) * 1e-6:
        raise _fault("the outline is a straight line", "draw a closed shape", at)
    return drawn


def _points(segments: Sequence[Any], scale: float, at: Span) -> list[Point]:
    """Points along the segments, close enough for a shape whose unit is `scale` mm."""
    points = [(float(segments[0].start.x), float(segments[0].start.y))]
    for segment in segments:
        for point in _along(segment, CURVE_ERROR_MM / scale):
            if math.dist(point, points[-1]) * scale > CURVE_ERROR_MM:
                points.append(point)
            if len(points) > limits.OUTLINE_POINTS + 1:
                raise _too_many_points(at)
    return points


def _ring(points: Sequence[Point]) -> tuple[Point, ...]:
    """Clockwise on the page."""
    return tuple(points if signed_area(tuple(points)) > 0 else points[::-1])


def _scaled_outline(segments: Sequence[Any], size: Size | float, at: Span) -> DrawnOutline:
    drawn = _bounds(segments, at)
    longer = max(drawn[2:])
    size = size if isinstance(size, Size) else Size(*(round(side * size / longer, 6) for side in drawn[2:]))
    scale = max(size.width / drawn.width, size.height / drawn.height)
    if min(size) < 1:
        raise _fault(f"the outline would be {size}", "give it a `size` at which both sides are at least 1 mm", at)
    points = _points(segments, scale, at)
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
    return DrawnOutline(Outline("custom", Rect(0, 0, *size), rings=(_ring(ring),)), across / down)


def _along(segment: Any, tolerance: float) -> Iterator[Point]:
    """Points on a line or curve, after its start, whose chords stray from it by at most `tolerance`."""
    steps = 1
    if isinstance(segment, svgelements.QuadraticBezier | svgelements.CubicBezier):
        controls = [complex(point.x, point.y) for point in list(segment)]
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
