"""Prepares art for PDFium's pixels. It draws any stroke at least a pixel wide, and any rectangle in whole pixels."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from cardgen.render.face import Art, Face, with_each_art
from cardgen.render.matrix import Matrix, number
from cardgen.render.svg import allowlist
from cardgen.render.svg.art_tree import ArtElement, ArtTree, measure
from cardgen.render.svg.values import parse_transform
from cardgen.units import MM_PER_INCH, Size

_THIN_STROKE, _THIN_RECTANGLE = 0.9, 2
"""In pixels."""
_STROKE_WIDTH = re.compile(r'stroke-width="([^"]*)')
_SIDE = re.compile(r' (?:width|height)="([^"]*)')
_MATRIX = re.compile(r"matrix\([^)]*\)")
_SCALED_OTHERWISE = re.compile("viewBox|<pattern|<marker")


def with_thin_lines(faces: Sequence[Face], dpi: float) -> list[Face]:
    """The faces, with their thin lines giving no more ink at `dpi` than their width holds."""
    thinned = cache(_for_pixels)

    def corrected(art: Art, matrix: Matrix) -> Art:
        return thinned(art, round(MM_PER_INCH / dpi / (matrix.scale or 1), 6))

    return [replace(face, layers=with_each_art(face.layers, corrected)) for face in faces]


def _for_pixels(art: Art, pixel: float) -> Art:
    if _may_be_thin(art.body, pixel):
        with suppress(RecursionError):  # Pictures within pictures, each nested up to the limit.
            tree = ArtTree(art.body, Size(*art.box[2:]))
            filtered = {it.element for top in tree.placed if "filter" in top.element.attrib for it in tree.within(top)}
            shapes = (places for it, places in tree.places.items() if it.tag in allowlist.SHAPES and it not in filtered)
            if sum(_lighten(places, pixel) for places in shapes):
                return replace(art, body=tree.body())
    return art


def _may_be_thin(body: str, pixel: float) -> bool:
    """Tells most art apart without reading it as a tree."""
    pixel /= math.prod(min(parse_transform(it).scale, 1) for it in _MATRIX.findall(body)) or 1e-9
    stroke = min(map(measure, {"1", *_STROKE_WIDTH.findall(body)})) if "stroke=" in body else math.inf
    side = min(map(measure, set(_SIDE.findall(body))), default=math.inf)
    return stroke < _THIN_STROKE * pixel or side < _THIN_RECTANGLE * pixel or bool(_SCALED_OTHERWISE.search(body))


def _lighten(places: list[ArtElement], pixel: float) -> bool:
    """Fade a shape's stroke if it is thin, or have it smoothed if it is a thin rectangle. Says whether it changed."""
    placed = max(places, key=lambda it: (it.stroke_width * it.matrix.scale, it.matrix.scale))
    element, pixels = placed.element, placed.matrix.scale / pixel
    if 0 < (width := placed.stroke_width * pixels) < _THIN_STROKE:
        opacities = {it.properties.get("stroke-opacity", "1") for it in places}
        element.set("stroke-opacity", number(max(map(measure, opacities)) * width, 4))
        return True
    if element.tag != "rect" or width or element.attrib.keys() & {"rx", "ry"}:
        return False
    x, y, across, down = (placed.length(name) for name in ("x", "y", "width", "height"))
    if not 0 < min(across, down) * pixels < _THIN_RECTANGLE:
        return False
    # With a fifth corner PDFium takes it for no rectangle.
    element.tag = "path"
    element.set("d", f"M{x:.9g} {y:.9g}h{across / 2:.9g}h{across / 2:.9g}v{down:.9g}h{-across:.9g}z")
    element.attrib |= dict.fromkeys(("marker-start", "marker-mid", "marker-end"), "none")
    return True
