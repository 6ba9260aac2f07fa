"""Prepares art for PDFium's pixels. It draws any stroke at least a pixel wide, and any rectangle in whole pixels."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from cardgen.render.face import Art, Face, with_each_art
from cardgen.svg.allowlist import MARKERS, SHAPES
from cardgen.svg.matrix import Matrix, number
from cardgen.svg.tree import PlacedNode, Placements, SvgNode
from cardgen.svg.values import measure
from cardgen.units import Size

_THIN_STROKE, _THIN_RECTANGLE = 0.9, 2
"""In pixels."""


def with_thin_lines(faces: Iterable[tuple[Face, float]]) -> list[Face]:
    """Each face, for pixels of so many mm, with its thin lines giving no more ink than their width holds."""
    thinned = cache(_for_pixels)

    def corrected(pixel: float, art: Art, matrix: Matrix) -> Art:
        return thinned(art, round(pixel / (matrix.scale or 1), 6))

    return [replace(face, layers=with_each_art(face.layers, partial(corrected, pixel))) for face, pixel in faces]


def _for_pixels(art: Art, pixel: float) -> Art:
    tree = Placements(art.nodes, Size(*art.box[2:]))
    filtered = {inner.node for outer in tree.placed if outer.node.get("filter") for inner in tree.within(outer)}
    shapes = (node for node in tree.places if node.tag in SHAPES and node not in filtered)
    replacements = {shape: lighter for shape in shapes if (lighter := _lighter(tree.places[shape], pixel))}
    return art.with_nodes(tree.replaced(replacements)) if replacements else art


def _lighter(places: list[PlacedNode], pixel: float) -> SvgNode | None:
    """A shape with its stroke faded if that is thin, or written so that it is smoothed if it is a thin rectangle."""
    placed = max(places, key=lambda place: (place.stroke_width * place.matrix.scale, place.matrix.scale))
    shape, pixels = placed.node, placed.matrix.scale / pixel
    if 0 < (width := placed.stroke_width * pixels) < _THIN_STROKE:
        opacity = max(measure(place.properties.get("stroke-opacity", "1")) for place in places)
        return shape.updated({"stroke-opacity": number(opacity * width, 4)})
    if shape.tag != "rect" or width or shape.attributes.keys() & {"rx", "ry"}:
        return None
    x, y, across, down = (placed.length(name) for name in ("x", "y", "width", "height"))
    if not 0 < min(across, down) * pixels < _THIN_RECTANGLE:
        return None
    # With a fifth corner PDFium takes it for no rectangle.
    outline = f"M{x:.9g} {y:.9g}h{across / 2:.9g}h{across / 2:.9g}v{down:.9g}h{-across:.9g}z"
    return SvgNode("path", {**shape.attributes, "d": outline, **dict.fromkeys(MARKERS, "none")})
