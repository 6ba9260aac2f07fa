"""A drawn side of a card or board: layers of art and of text, bottom first, in mm from the trim's top left.

Faces are split into layers so that art which many cards share is converted and stored once, and so that text can go
into a PDF as text.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from cardgen.diagnostics import Span
from cardgen.render.matrix import Matrix, number
from cardgen.render.raster import Raster
from cardgen.render.type.lines import Run
from cardgen.units import Rect, Size

# XML forbids these characters, so no user's text can imitate them.
ID_MARK = "\x01"
"""Stands before each id in a piece of art, for a prefix that keeps it apart from other art in one document."""
RASTER_MARK = "\x02"
"""Stands before and after a raster's digest, where its data goes."""

NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'


@dataclass(frozen=True, slots=True)
class Art:
    """SVG with no text, script, style sheet or link in it. Only what lies in `box` shows."""

    body: str
    box: Rect
    rasters: tuple[tuple[Raster, float], ...] = ()
    """Each picture in it, and the width in mm at which it prints."""
    origin: Span | None = field(default=None, compare=False)

    def markup(self, prefix: str, dpi: float, link: Callable[[Raster, float, float], str] = Raster.data_uri) -> str:
        """The body with its pictures embedded by `link`, at no more than twice `dpi`."""
        body = self.body.replace(ID_MARK, prefix)
        for raster, width in self.rasters:
            body = body.replace(f"{RASTER_MARK}{raster.digest}{RASTER_MARK}", link(raster, width, dpi))
        return body

    def document(self, dpi: float) -> str:
        return svg_document(self.markup("i", dpi), self.box)


class Stamp(NamedTuple):
    art: Art
    matrix: Matrix


class Lettering(NamedTuple):
    """Text that is not `visible` was drawn as shapes in the art beneath, and is here to be searched."""

    runs: tuple[Run, ...]
    matrix: Matrix
    visible: bool = True


Layer = Stamp | Lettering


@dataclass(frozen=True, slots=True, eq=False)
class Face:
    """It is drawn `bleed` mm past `size`. Within one kit, faces that look alike are one object."""

    size: Size
    bleed: float
    layers: tuple[Layer, ...]


class ArtCount:
    """Characters of SVG, for the limits. Art that is used again is stored once, and counts once."""

    def __init__(self) -> None:
        self.characters = 0
        self._bodies: set[str] = set()

    def add(self, layers: Iterable[Layer]) -> None:
        for layer in layers:
            if isinstance(layer, Stamp) and layer.art.body not in self._bodies:
                self._bodies.add(layer.art.body)
                self.characters += len(layer.art.body)


def svg_document(body: str, box: Rect) -> str:
    """An SVG file that shows `box` of a drawing in mm at its true size."""
    x, y, width, height = (number(value, 4) for value in box)
    return f'<svg {NAMESPACES} width="{width}mm" height="{height}mm" viewBox="{x} {y} {width} {height}">{body}</svg>'
