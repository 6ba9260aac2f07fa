"""Rewrites `rgba()` colors as a plain color and an opacity, for programs that draw them black, as Inkscape 1.2 does."""

import re
from contextlib import suppress
from dataclasses import replace

from cardgen.render.face import Art
from cardgen.render.matrix import number
from cardgen.render.svg import allowlist
from cardgen.render.svg.art_tree import ArtTree
from cardgen.render.svg.values import css_color, parse_color
from cardgen.units import Size

_OWN_OPACITY = {"stop-color": "stop-opacity", "flood-color": "flood-opacity"}
_SIGN = re.compile('="rgba')


def without_rgba(art: Art) -> Art:
    """The art with the same look, and no such color."""
    if _SIGN.search(art.body):
        with suppress(RecursionError):  # Pictures within pictures, each nested up to the limit.
            return replace(art, body=_rewritten(ArtTree(art.body, Size(*art.box[2:]))))
    return art


def _rewritten(tree: ArtTree) -> str:
    # A color and an opacity are inherited apart, so whatever sets either one must state their product.
    for element, (placed, *_) in tree.places.items():
        given = placed.properties
        for name in ("fill", "stroke"):
            if element.attrib.keys() & {name, f"{name}-opacity", "color"} or element.tag in allowlist.DEFINITIONS:
                paint = given.get("color", "") if given.get(name) == "currentColor" else given.get(name, "")
                element.set(f"{name}-opacity", _product(paint, given.get(f"{name}-opacity", "1")))
    for element in tree.root.iter():
        for name in allowlist.COLORS & element.attrib.keys():
            if (value := element.attrib[name]).startswith("rgba") and (color := parse_color(value)):
                element.set(name, css_color(color[0]))
                if opacity := _OWN_OPACITY.get(name):
                    element.set(opacity, _product(value, element.get(opacity, "1")))
    return tree.body()


def _product(paint: str, opacity: str) -> str:
    color = parse_color(paint) if paint.startswith("rgba") else None
    return number(color[1] * float(opacity), 4) if color and opacity != "inherit" else opacity
