"""A drawn side of a card or board: layers of art and of text, bottom first, in mm from the trim's top left.

Faces are split into layers so that art which many cards share is converted and stored once, and so that text can go
into a PDF as text.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cardgen.diagnostics import Span
from cardgen.model.outline import Outline
from cardgen.render.images.raster import Raster
from cardgen.render.matrix import IDENTITY, Matrix, number
from cardgen.render.problems import Problem
from cardgen.render.text.line_breaking import Run
from cardgen.units import Rect, Size

# XML forbids these characters, so no user's text can imitate them.
ID_MARK = "\x01"
"""Stands before each id in a piece of art, for a prefix that keeps it apart from other art in one document."""
RASTER_MARK = "\x02"
"""Stands before and after a raster's digest, where its data goes."""
CONTENT = "content"
"""In the place of a raster's digest, it stands for the layers of a group."""

NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'


@dataclass(frozen=True, slots=True)
class Art:
    """SVG with no text, script, style sheet or link in it. Only what lies in `box` shows."""

    body: str
    box: Rect
    rasters: tuple[tuple[Raster, float], ...] = ()
    """Each picture in it, and the width in mm at which it prints."""
    origin: Span | None = field(default=None, compare=False)

    def __hash__(self) -> int:
        return hash(self.body)

    def markup(self, prefix: str, dpi: float, link: Callable[[Raster, float, float], str] = Raster.data_uri) -> str:
        """The body with its pictures embedded by `link`, at no more than twice `dpi`."""
        body = self.body.replace(ID_MARK, prefix)
        for raster, width in self.rasters:
            body = body.replace(f"{RASTER_MARK}{raster.digest}{RASTER_MARK}", link(raster, width, dpi))
        return body


class ArtLayer(NamedTuple):
    """Art, and the transform that places it on a face."""

    art: Art
    matrix: Matrix


class TextLayer(NamedTuple):
    """Runs of text, and the transform that places them on a face.

    Text that is not `visible` was drawn as shapes in the art beneath, and is here to be searched.
    """

    runs: tuple[Run, ...]
    matrix: Matrix
    visible: bool = True


class GroupLayer(NamedTuple):
    """Layers under one clip, mask or opacity. Its `art` has the effect, around a `content_image` in their place."""

    art: Art
    layers: "tuple[Layer, ...]"
    matrix: Matrix = IDENTITY


Layer = ArtLayer | TextLayer | GroupLayer


def content_image(box: Rect) -> str:
    """What stands for a group's layers in its art, whose box this is."""
    place = 'x="{}" y="{}" width="{}" height="{}"'.format(*(number(value, 4) for value in box))
    return f'<image {place} preserveAspectRatio="none" xlink:href="{RASTER_MARK}{CONTENT}{RASTER_MARK}"/>'


def arts_in(layers: Iterable[Layer]) -> Iterator[Art]:
    """The art of these layers, and of those in their groups."""
    for layer in layers:
        if not isinstance(layer, TextLayer):
            yield layer.art
            if isinstance(layer, GroupLayer):
                yield from arts_in(layer.layers)


def with_each_art(layers: Iterable[Layer], change: Callable[[Art, Matrix], Art]) -> tuple[Layer, ...]:
    """The layers with each piece of art changed. `change` is also given the transform that places it."""
    changed = (it if isinstance(it, TextLayer) else it._replace(art=change(it.art, it.matrix)) for it in layers)
    return tuple(
        it._replace(layers=with_each_art(it.layers, change)) if isinstance(it, GroupLayer) else it for it in changed
    )


@dataclass(frozen=True, slots=True, eq=False)
class Face:
    """One drawn side, which reaches `bleed` mm past `size`. In one game, faces that look alike are one object."""

    size: Size
    bleed: float
    layers: tuple[Layer, ...]
    shape: Outline | None = None
    """Its outline, unless that is a plain rectangle. A back's is already mirrored."""

    @property
    def outline(self) -> Outline:
        """The line along which it is cut. The layers are not clipped to it: whatever places a face does that."""
        return self.shape or Outline.rectangle(self.size)

    @property
    def trim_text(self) -> str:
        """Its size and shape as fingerprints hash them, so this text must not change."""
        return f"{self.size}{self.shape.path if self.shape else ''}"


def arts_of(faces: Iterable[Face | None]) -> Iterator[Art]:
    """The art of these faces. A face that comes again is passed over."""
    return arts_in(layer for face in dict.fromkeys(faces) if face for layer in face.layers)


class ArtCount:
    """Counts characters of SVG, for the limits. Art that is used again is stored once, and counts once."""

    def __init__(self) -> None:
        self.characters = 0
        self._bodies: set[str] = set()

    def add(self, layers: Iterable[Layer]) -> None:
        for art in arts_in(layers):
            if art.body not in self._bodies:
                self._bodies.add(art.body)
                self.characters += len(art.body)


def svg_document(body: str, box: Rect) -> str:
    """An SVG file that shows `box` of a drawing in mm at its true size."""
    x, y, width, height = (number(value, 4) for value in box)
    return f'<svg {NAMESPACES} width="{width}mm" height="{height}mm" viewBox="{x} {y} {width} {height}">{body}</svg>'


class SlotContent(NamedTuple):
    """The text runs and art that fill one slot, and their problems.

    `text` is what was set. It lies within `frame` if it has one, and else runs freely from `anchor`.
    """

    runs: tuple[Run, ...] = ()
    arts: tuple[ArtLayer, ...] = ()
    problems: tuple[Problem, ...] = ()
    text: str = ""
    frame: Rect | None = None
    anchor: tuple[float, float] | None = None
    shapes: str = ""
    """The runs as SVG, when they follow a path. The runs are then only there to be searched."""
