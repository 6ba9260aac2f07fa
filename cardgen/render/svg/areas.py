"""The areas of a face that an SVG's clips leave in view, and those that its opaque shapes cover, in mm.

Whatever cannot be told cheaply is taken to hide nothing, so an answer of "hidden" is always true.
"""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from cardgen.model.outline import Outline, Point
from cardgen.render.matrix import Matrix
from cardgen.render.svg import allowlist
from cardgen.render.svg.attributes import REFERENCE, Attributes
from cardgen.render.svg.contour import Contour
from cardgen.render.svg.inherited import InheritedStyle
from cardgen.render.svg.split import PlacedElement, SvgSplitter
from cardgen.units import Rect

_MOST_PARTS = 20
_MOST_POINTS = 400
_LONGEST_PATH = 2_000


class Window(NamedTuple):
    """What shows only the things within its `parts`. `name` is for a message; the piece's own outline has none."""

    name: str
    parts: tuple[Outline, ...]

    def shows(self, point: Point) -> bool:
        return any(holds(part, point) for part in self.parts)


def holds(area: Outline, point: Point) -> bool:
    (x, y), box = point, area.box
    return box.x <= x <= box.right and box.y <= y <= box.bottom and (area.is_box or area.contains(x, y))


def corners(box: Rect) -> list[Point]:
    return [(box.x, box.y), (box.right, box.y), (box.right, box.bottom), (box.x, box.bottom)]


def area_of(points: list[Point], matrix: Matrix) -> Outline:
    """The area within these points once they are transformed."""
    ring = tuple(dict.fromkeys(matrix.apply(*point) for point in points))
    box = Rect.around(ring)
    upright = len(ring) == 4 and not (matrix.b or matrix.c) and set(points) == set(corners(Rect.around(points)))
    return Outline("rectangle", box) if upright else Outline.custom(ring)


def windows(group: PlacedElement, splitter: SvgSplitter) -> Iterator[Window]:
    """The clip path and mask of a group, and its frame if it is an inner `<svg>`."""
    given, inside = group.attributes.values, group.outer.within(group.attributes)
    for name, tag, units in (("clip-path", "clipPath", "clipPathUnits"), ("mask", "mask", "maskContentUnits")):
        link = REFERENCE.search(given.get(name, ""))
        element = splitter.links.by_id.get(link[1]) if link else None
        if element is not None and element.tag == tag and element.get(units) != "objectBoundingBox":
            parts = _clip_parts(element, splitter, inside)
            if parts is not None:
                yield Window("a mask" if tag == "mask" else "a clip path", parts)
    if group.tag in ("svg", "symbol") and group.groups and given.get("overflow") not in ("visible", "auto"):
        width, height = inside.viewport
        x, y = inside.length(given.get("x"), width), inside.length(given.get("y"), height)
        size = inside.length(given.get("width"), width, width), inside.length(given.get("height"), height, height)
        yield Window(f"the edge of an inner <{group.tag}>", (area_of(corners(Rect(x, y, *size)), inside.matrix),))


def covered_area(shape: PlacedElement) -> Outline | None:
    """The area that a rectangle, circle, ellipse or polygon paints over wholly, unless its groups have an effect."""
    if shape.tag not in ("rect", "circle", "ellipse", "polygon") or lets_through(shape.attributes):
        return None
    inside, given = shape.outer.within(shape.attributes), shape.attributes.values
    if inside.hidden or inside.properties.get("fill-opacity", "1") != "1":
        return None
    if not inside.properties.get("fill", "#").startswith("#"):
        return None
    points = _outline_points(shape.tag, shape.attributes, inside)
    if points and shape.tag == "rect" and (radius := max(inside.length(given.get(it), 1e9) for it in ("rx", "ry"))):
        x, y, width, height = box = Rect.around(points)
        if shape.attributes.matrix.b or shape.attributes.matrix.c:
            return None
        radius *= max(abs(shape.attributes.matrix.a), abs(shape.attributes.matrix.d))
        across, down = min(radius, width / 2), min(radius, height / 2)
        upper = [(x, y + down), (x + across, y), (box.right - across, y), (box.right, y + down)]
        points = upper + [(at, y + box.bottom - level) for at, level in reversed(upper)]
    return area_of(points, shape.outer.matrix) if 0 < len(points) <= _MOST_POINTS else None


def lets_through(attributes: Attributes) -> bool:
    """Whether what lies under an element may show through it, however it is filled."""
    return attributes.has_effect or attributes.values.get("mix-blend-mode", "normal") != "normal"


def _clip_parts(clip: Element, splitter: SvgSplitter, user: InheritedStyle) -> tuple[Outline, ...] | None:
    """Areas that hold all that a clip path or mask shows, or None if it has more than plain shapes."""
    children = [child for child in clip if child.tag not in allowlist.NOT_DRAWN]
    if len(children) > _MOST_PARTS or any(child.tag not in allowlist.SHAPES for child in children):
        return None
    own, parts = splitter.attributes(clip), []
    matrix = user.matrix @ own.matrix if clip.tag == "clipPath" else user.matrix
    for child in children:
        attributes = splitter.attributes(child)
        given = attributes.values
        if clip.tag == "mask":
            paint = splitter.links.inherited_at(child)[0].within(attributes).properties
            if paint.get("stroke", "none") != "none" or "filter" in given:
                return None
            if paint.get("fill", "#000000") == "#000000" and own.values.get("mask-type") != "alpha":
                continue
        if points := _outline_points(child.tag, attributes, user):
            area = area_of(points, matrix)
            # Where an outline crosses itself or starts again, what is inside depends on its rule and direction.
            simple = given.get("d", "").lower().count("m") <= 1 and len(points) <= _MOST_POINTS and _is_convex(points)
            parts.append(area if simple else Outline("rectangle", area.box))
        elif child.tag in ("path", "polygon", "polyline"):
            return None
    return tuple(parts)


def _is_convex(points: list[Point]) -> bool:
    ring = list(dict.fromkeys(points))
    steps = [(bx - ax, by - ay) for (ax, ay), (bx, by) in zip(ring, [*ring[1:], ring[0]], strict=True)]
    turns = [ax * by - ay * bx for (ax, ay), (bx, by) in zip(steps, [*steps[1:], steps[0]], strict=True)]
    rightward = [across > 0 for across, _ in steps if abs(across) > 1e-9]
    reversals = sum(a != b for a, b in zip(rightward, rightward[1:] + rightward[:1], strict=True))
    return reversals <= 2 and (min(turns) > -1e-9 or max(turns) < 1e-9)


def _outline_points(tag: str, attributes: Attributes, inherited: InheritedStyle) -> list[Point]:
    """A shape's outline in its parent's units: none if it is empty, or too long to follow quickly."""
    if len(attributes.values.get("d") or attributes.values.get("points", "")) > _LONGEST_PATH:
        return []
    try:
        return Contour(Element(tag), attributes, inherited).points
    except ValueError:
        return []
