"""Makes percentages refer to an SVG's own viewBox, and not to the box of the art that is made of it.

Some are never written: a gradient, mask or filter in user space has them as defaults, and so has a used symbol.
"""

import re

from cardgen.render.matrix import Matrix, number
from cardgen.render.svg import allowlist
from cardgen.render.svg.art_tree import ArtElement, ArtTree
from cardgen.render.svg.corrections import CORRECTED
from cardgen.units import Rect, Size

_MAY_HAVE_DEFAULTS = re.compile('<symbol|(?:gradient|mask|filter)Units="userSpaceOnUse"')
_COORDINATES = {"linearGradient": {"x2"}, "radialGradient": {"cx", "cy", "r"}}
_REGION = {"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"}


def in_view(body: str, view: Rect) -> str:
    """The body, with `view` as its 100%."""
    x, y, width, height = (number(value, 5) for value in view)
    page = f'x="{x}" y="{y}" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}"'
    return f'<svg {page} overflow="visible">{body}</svg>'


def with_defaults_in_view(body: str, view: Rect, matrix: Matrix) -> str:
    """A body with no written percentage, put `in_view` if that changes its look. `matrix` goes from its units to mm.

    Any other body stays as it is, and so keeps its fingerprint.
    """
    if "%" in body or not _MAY_HAVE_DEFAULTS.search(body):
        return body
    viewport, page = Size(*view[2:]), matrix.bounds(view)
    tree = ArtTree(body, viewport, matrix)
    shows = any(_default_shows(tree, it, page) for it in tree.placed if it.viewport is viewport)
    return in_view(body, view) + CORRECTED if shows else body


def _default_shows(tree: ArtTree, placed: ArtElement, page: Rect) -> bool:
    """Whether the element looks different when 100% is its viewport, and when it is the page's size in mm."""
    element, both = placed.element, (placed, placed._replace(viewport=Size(*page[2:])))
    for paint in map(placed.properties.get, ("fill", "stroke")) if element.tag in allowlist.SHAPES else ():
        if (gradient := tree.linked(paint)) is not None and gradient.tag in _COORDINATES:
            given = tree.resolved(gradient)[0]
            if given.get("gradientUnits") == "userSpaceOnUse" and _COORDINATES[gradient.tag] - given.keys():
                return True
    for name in ("mask", "filter"):
        given = {} if (effect := tree.linked(element.get(name))) is None else tree.resolved(effect)[0]
        if given.get(f"{name}Units") == "userSpaceOnUse" and _REGION.keys() - given.keys():
            regions = (Rect(*(it.length(side, share, given) for side, share in _REGION.items())) for it in both)
            if placed.matrix.b or not all(_holds(placed.matrix.bounds(region), page) for region in regions):
                return True
    symbol = tree.linked(element.get("href")) if element.tag == "use" else None
    if symbol is None or symbol.tag != "symbol" or {"width", "height"} <= element.attrib.keys():
        return False
    if "viewBox" in symbol.attrib or symbol.get("overflow") in ("visible", "auto"):
        return "viewBox" in symbol.attrib
    drawn = tree.bounds(placed._replace(element=symbol))
    sizes = [(it.length("width", "100%"), it.length("height", "100%")) for it in both]
    return drawn is not None and any(drawn.right > width or drawn.bottom > height for width, height in sizes)


def _holds(outer: Rect, inner: Rect) -> bool:
    return outer.x <= inner.x and outer.y <= inner.y and inner.right <= outer.right and inner.bottom <= outer.bottom
