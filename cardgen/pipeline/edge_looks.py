"""Reads the colors along each side of the finished fronts, for the claim `drawn`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cardgen.connectors.drawn import DrawnSide, Look
from cardgen.connectors.tiles import TileSet
from cardgen.model.outline import Outline
from cardgen.pdf.rasterize import pictures
from cardgen.render.result import RenderedDeck
from cardgen.render.template.draw import Draw
from cardgen.units import MM_PER_INCH

if TYPE_CHECKING:
    from PIL.Image import Image

_PIXELS = 160
"""Across a tile."""
_STRETCHES, _SAMPLES = 11, 8
_EVEN_LIGHT = 0.6
"""So much of a side's brightness is taken off, since light and shade vary more than what is painted."""
_BANDS = ((0.01, 0.06, 0.14), (0.06, 0.13, 0.2), (0.13, 0.24, 0.28), (0.24, 0.4, 0.28))
"""From the edge inward: where each starts and ends, as shares of the tile's width, and how much of each end of the
side it leaves to the neighboring sides."""


def drawn_sides(tiles: TileSet, drawn: RenderedDeck) -> Iterator[DrawnSide]:
    """Each side of each design. Variants may differ in their art, and so may the two ends of a card in a chain."""
    connector, outline = tiles.connector, tiles.deck.outline
    faces = list(dict.fromkeys(design.front for design in drawn.designs))
    edges = range(connector.side_count) if connector.tile else (3, 1)
    looks = {
        face: [tuple(_look(image, outline, edge, band) for band in _BANDS) for edge in edges]
        for face, image in zip(faces, pictures(faces, _PIXELS / min(outline.size) * MM_PER_INCH), strict=True)
    }
    columns = [it.column for it in (*connector.meets, *connector.sides)]
    for design in drawn.designs:
        for column, kinds, own in zip(columns, tiles.tiles[design.card.id].sides, looks[design.front], strict=True):
            group = design.variant and design.variant.id, connector.tile or column
            yield DrawnSide(design.card.id, column, kinds, group, own)


def _look(image: "Image", outline: Outline, edge: int, band: tuple[float, float, float]) -> Look:
    from PIL.Image import Resampling, Transform

    (outer, inner, end), draw, width = band, Draw(outline), min(outline.size)
    places = ((end, outer), (end, inner), (1 - end, inner), (1 - end, outer))
    corners = (draw.edge(edge, at, depth * width) for at, depth in places)
    quad = [value * image.width / outline.size.width for it in corners for value in (it.x, it.y)]
    strip = image.transform((_STRETCHES * _SAMPLES, _SAMPLES), Transform.QUAD, quad, Resampling.BILINEAR)
    levels = strip.reduce(_SAMPLES).tobytes()
    light = _EVEN_LIGHT * sum(levels) / len(levels)
    return tuple(level - light for level in levels)
