"""A drawn side of a card or board: layers of art and of text, bottom first, in mm from the trim's top left.

Faces are split into layers so that art which many cards share is converted and stored once, and so that text can go
into a PDF as text.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cardgen.diagnostics import Problem, Span
from cardgen.model.outline import Outline
from cardgen.render.images.raster import Raster
from cardgen.render.text.line_breaking import Run
from cardgen.svg.corrections import CORRECTED, corrected
from cardgen.svg.matrix import IDENTITY, Matrix, number
from cardgen.svg.tree import Nodes, SvgNode, box_attributes, write
from cardgen.units import Rect, Size

CONTENT = "content"
"""The name of the picture that stands for the layers of a group."""
NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
_BEFORE_AN_ID = re.compile(r' id="(?=[\w-])')
_FILTER = re.compile(' filter="(?!none)')

Rasters = tuple[tuple[Raster, float], ...]
"""Pixel pictures, each with the width at which it is drawn."""
PictureLink = Callable[[Raster, float, float], str]
"""Gives the `href` for a picture that prints so many mm wide, at so many dpi."""


@dataclass(frozen=True, slots=True)
class Art:
    """SVG with no text, script, style sheet or link to a file in it. Only what lies in `box` shows.

    An `<image>` names one of the `rasters` by its digest. Their widths are in mm.
    """

    nodes: Nodes = field(compare=False)
    box: Rect
    rasters: Rasters = ()
    origin: Span | None = field(default=None, compare=False)
    body: str = field(init=False)
    """The nodes as text, by which equal art is found."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "body", write(self.nodes))

    def __hash__(self) -> int:
        return hash(self.body)

    @staticmethod
    def reviewed(
        nodes: Nodes, box: Rect, rasters: Rasters, origin: Span | None = None
    ) -> tuple["Art", tuple[Problem, ...]]:
        """Art for printing, and a problem for each thing in it that `for_converter` cannot correct."""
        _, look_changes, problems = corrected(nodes, Size(*box[2:]))
        return Art((*nodes, CORRECTED) if look_changes else nodes, box, rasters, origin), problems

    def for_converter(self) -> "Art":
        """The art as the PDF converter must get it."""
        return self.with_nodes(corrected(self.nodes, Size(*self.box[2:])).nodes)

    def with_nodes(self, nodes: Nodes) -> "Art":
        return self if nodes is self.nodes else Art(nodes, self.box, self.rasters, self.origin)

    @property
    def has_filter(self) -> bool:
        return _FILTER.search(self.body) is not None

    def markup(self, prefix: str, dpi: float, link: PictureLink = Raster.data_uri) -> str:
        """The body for a document in which its ids must start with `prefix`, with its pictures embedded by `link`."""
        body = _BEFORE_AN_ID.sub(f' id="{prefix}', self.body)
        body = body.replace("url(#", f"url(#{prefix}").replace(':href="#', f':href="#{prefix}')
        for raster, width in self.rasters:
            body = body.replace(f':href="{raster.digest}"', f':href="{link(raster, width, dpi)}"')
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
    is_card: bool = False
    """Whether it is a whole face, which `face()` placed. Only then has it a `matrix`."""


Layer = ArtLayer | TextLayer | GroupLayer


def content_image(box: Rect) -> SvgNode:
    """What stands for a group's layers in its art, whose box this is."""
    return SvgNode("image", box_attributes(box) | {"preserveAspectRatio": "none", "href": CONTENT})


def arts_in(layers: Iterable[Layer]) -> Iterator[Art]:
    """The art of these layers, and of those in their groups."""
    for layer in layers:
        if not isinstance(layer, TextLayer):
            yield layer.art
            if isinstance(layer, GroupLayer):
                yield from arts_in(layer.layers)


def words_in(layers: Iterable[Layer]) -> Iterator[str]:
    """The words that these layers print, without those of any card that `face()` placed among them."""
    for layer in layers:
        if isinstance(layer, TextLayer):
            yield from (word.text for run in layer.runs for word in run.words)
        elif isinstance(layer, GroupLayer) and not layer.is_card:
            yield from words_in(layer.layers)


def with_each_art(layers: Iterable[Layer], change: Callable[[Art, Matrix], Art]) -> tuple[Layer, ...]:
    """The layers with each piece of art changed. `change` is also given the transform that places it."""
    changed: list[Layer] = []
    for layer in layers:
        if isinstance(layer, GroupLayer):
            layer = layer._replace(layers=with_each_art(layer.layers, change))
        changed.append(layer if isinstance(layer, TextLayer) else layer._replace(art=change(layer.art, layer.matrix)))
    return tuple(changed)


@dataclass(frozen=True, slots=True, eq=False)
class Face:
    """One drawn side, which reaches `bleed` mm past `size`. In one game, faces that look alike are one object."""

    size: Size
    bleed: float
    layers: tuple[Layer, ...]
    shape: Outline | None = None
    """Its outline, unless that is a plain rectangle. A back's is already mirrored."""
    with_whole_groups: Callable[[], tuple[Layer, ...]] | None = None
    """If it has a GroupLayer: draws its layers again with each such group as one piece of art, for `fingerprint_v1`."""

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
    shapes: Nodes = ()
    """The runs as outlines, if they follow a path or lie in a clip path. They are then only there to be searched."""
    card: GroupLayer | None = None
    """The face that `face()` asked for, cut to its outline."""
