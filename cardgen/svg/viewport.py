"""Finds the part of an SVG's plane that is the card or the picture, and makes that the 100% of its art."""

from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element

from cardgen.diagnostics import Problem, RenderError, error, quoted
from cardgen.svg import allowlist, values
from cardgen.svg.corrections import CORRECTED
from cardgen.svg.matrix import Matrix
from cardgen.svg.parse import ParsedSvg
from cardgen.svg.tree import Nodes, PlacedNode, Placements, SvgNode, attributes_in, box_attributes, walk
from cardgen.units import Rect, Size

_TOLERANCE = 0.01
_COORDINATES = {"linearGradient": {"x2"}, "radialGradient": {"cx", "cy", "r"}}
_REGION = {"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"}
_UNITS = {"filter": "filterUnits", "mask": "maskUnits", **dict.fromkeys(_COORDINATES, "gradientUnits")}


class Viewport(NamedTuple):
    """The rectangle that shows, and how many of the SVG's units a length of `1mm` is."""

    view: Rect
    per_mm: float
    problems: tuple[Problem, ...] = ()


def picture_viewport(parsed: ParsedSvg) -> Viewport:
    """The viewport of an SVG picture. Raises RenderError if it has no size."""
    view = _view_box(parsed) or _page(parsed.root)
    if view is None:
        hint = 'give its <svg> a viewBox, like viewBox="0 0 100 100"'
        raise RenderError(
            error("bad-svg", "the SVG does not say how large it is", hint, None), line=parsed.lines[parsed.root]
        )
    return Viewport(view, values.PX_PER_MM)


def template_viewport(parsed: ParsedSvg, size: Size) -> Viewport:
    """The viewport of a template, checked against the face's size.

    With no viewBox a unit is 1 mm, except in a drawing program's file, where it is a pixel.
    """
    root, line = parsed.root, parsed.lines[parsed.root]
    view, page = _view_box(parsed), _page(root)
    problems = []
    if (stated := view or page) and abs(stated.width / stated.height * size.height / size.width - 1) > _TOLERANCE:
        written = f"{stated.width:g} x {stated.height:g}" if view else f"{root.get('width')} x {root.get('height')}"
        message = f"the page is {written}, which has other proportions than {size}"
        hint = f'make the page {size} (viewBox="0 0 {size.width:g} {size.height:g}") with any bleed drawn outside it'
        problems.append(Problem(error("wrong-proportions", message, hint + ", or change `size`", None), line=line))
    if view := view or (page if "xmlns:inkscape" in root.attrib else None):
        return Viewport(view, values.PX_PER_MM, tuple(problems))
    in_pixels = page and not values.has_real_unit(root.get("width", ""))
    if page and in_pixels and not problems and abs(page.width / size.width - 1) > _TOLERANCE:
        message = f"the page is {page.width:g} wide, but with no viewBox a unit is 1 mm, and the face is {size}"
        hint = f'add viewBox="0 0 {page.width:g} {page.height:g}" to the <svg>'
        problems.append(Problem(error("no-viewbox", message, hint, None), line=line))
    return Viewport(Rect(0, 0, *size), 1.0, tuple(problems))


def _view_box(parsed: ParsedSvg) -> Rect | None:
    written = parsed.root.get("viewBox", parsed.root.get("viewbox"))
    try:
        return None if written is None else values.parse_view_box(written)
    except ValueError:
        hint = 'write four numbers, like viewBox="0 0 63 88"'
        found = error("bad-svg", f"viewBox cannot be {quoted(written or '')}", hint, None)
        raise RenderError(found, line=parsed.lines[parsed.root]) from None


def _page(root: Element) -> Rect | None:
    with suppress(ValueError):
        width, height = (values.parse_measure(root.get(side, "")) for side in ("width", "height"))
        return Rect(0, 0, width, height) if min(width, height) > 1e-6 else None
    return None


def with_percentages_in_view(nodes: Nodes, view: Rect) -> Nodes:
    """Art whose percentages, if it has any, refer to `view`, and not to the box of the face that it is put on."""
    return (_in_view(nodes, view),) if _has_percentages(nodes) else nodes


def with_paints_in_view(nodes: Nodes, viewport: Size) -> Nodes:
    """The same for a text or an icon, whose only percentages are those of its paints in user space."""
    art = Placements(nodes, viewport)
    paints = (art.with_inherited(node) for node in art.nodes if node.tag == "pattern" or node.tag in _COORDINATES)
    in_user_space = tuple(paint for paint in paints if "userSpaceOnUse" in paint.attributes.values())
    return (_in_view(nodes, Rect(0, 0, *viewport)),) if _has_percentages(in_user_space) else nodes


def with_defaults_in_view(nodes: Nodes, view: Rect, matrix: Matrix) -> Nodes:
    """The same for art that has none written, but has them as defaults, as a gradient, mask or filter in user space
    and a used symbol do. `matrix` turns its units to mm. Art that would look the same keeps its fingerprint."""
    definitions = [node for node in walk(nodes) if node.tag in allowlist.DEFINITIONS]
    if not any(node.tag == "symbol" or _is_in_user_space(node) for node in definitions) or _has_percentages(nodes):
        return nodes
    viewport, page = Size(*view[2:]), matrix.bounds(view)
    art = Placements(nodes, viewport, matrix)
    shows = any(_default_shows(art, placed, page) for placed in art.placed if placed.viewport is viewport)
    return (_in_view(nodes, view), CORRECTED) if shows else nodes


def _in_view(nodes: Nodes, view: Rect) -> SvgNode:
    box = box_attributes(view, 5)
    return SvgNode("svg", box | {"viewBox": " ".join(box.values()), "overflow": "visible"}, nodes)


def _has_percentages(nodes: Nodes) -> bool:
    return "%" in "".join([value for _, value in attributes_in(nodes)])


def _is_in_user_space(definition: SvgNode) -> bool:
    return definition.tag in _UNITS and definition.get(_UNITS[definition.tag]) == "userSpaceOnUse"


def _default_shows(art: Placements, placed: PlacedNode, page: Rect) -> bool:
    """Whether the node looks different when 100% is its viewport, and when it is the page's size in mm."""
    node, both = placed.node, (placed, placed._replace(viewport=Size(*page[2:])))
    paints = map(placed.properties.get, ("fill", "stroke")) if node.tag in allowlist.SHAPES else ()
    gradients = [paint for paint in map(art.linked, paints) if paint and paint.tag in _COORDINATES]
    linked = gradients + [effect for name in ("mask", "filter") if (effect := art.linked(node.get(name)))]
    for definition in filter(_is_in_user_space, map(art.with_inherited, linked)):
        given = definition.attributes
        if _COORDINATES.get(definition.tag, set()) - given.keys():
            return True
        if definition.tag not in _COORDINATES and _REGION.keys() - given.keys():
            regions = (Rect(*(place.length(side, share, given) for side, share in _REGION.items())) for place in both)
            if placed.matrix.b or not all(_holds(placed.matrix.bounds(region), page) for region in regions):
                return True
    symbol = art.linked(node.get("href")) if node.tag == "use" else None
    if symbol is None or symbol.tag != "symbol" or {"width", "height"} <= node.attributes.keys():
        return False
    if "viewBox" in symbol.attributes or symbol.get("overflow") in ("visible", "auto"):
        return "viewBox" in symbol.attributes
    drawn = art.bounds(placed._replace(node=symbol))
    sizes = [(place.length("width", "100%"), place.length("height", "100%")) for place in both]
    return drawn is not None and any(drawn.right > width or drawn.bottom > height for width, height in sizes)


def _holds(outer: Rect, inner: Rect) -> bool:
    return outer.x <= inner.x and outer.y <= inner.y and inner.right <= outer.right and inner.bottom <= outer.bottom
