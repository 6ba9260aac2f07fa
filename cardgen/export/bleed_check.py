"""Finds art that stops at the trim, where a cut that strays would show white paper."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from cardgen.diagnostics import Diagnostic, counted, listed, quoted, warning
from cardgen.files import shown
from cardgen.model.game import Template
from cardgen.model.outline import Outline, edges_of
from cardgen.pdf.rasterize import RasterRequest, images
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.render.face import ArtLayer, Face, Layer
from cardgen.render.result import Design, RenderedDeck, RenderedGame
from cardgen.units import MM_PER_INCH

if TYPE_CHECKING:
    from PIL.Image import Image

_PIXELS_PER_MM = 4
_LEAST_BLEED = 1.0
_USUAL_DRIFT = 1.5
_INSIDE = (1, 3)
"""Pixels in from the trim. Ink must reach both, so that a hairline around a white card does not count."""
_SLANT = 8
"""A stripe that crosses the trim at a slant is found this many pixels further along."""
_INK, _PAPER = 244, 252
_BARE_STRETCH = re.compile("x{12}")


def white_edges(rendered: RenderedGame, bleed: float, converter: SvgConverter) -> tuple[Diagnostic, ...]:
    """A warning for each side of a deck whose art reaches an edge and does not go on into the bleed."""
    if bleed < _LEAST_BLEED:
        return ()
    # Without their text, and the pictures that lie well inside, most cards of a deck are one picture.
    backgrounds: dict[tuple[Outline, tuple[Layer, ...]], Face] = {}
    background_of = {}
    for face in replace(rendered, boards=()).faces():
        art = tuple(layer for layer in face.layers if isinstance(layer, ArtLayer) and _is_near_edge(layer, face))
        background_of[face] = backgrounds.setdefault((face.outline, art), replace(face, layers=art))
    reach = min(bleed, _USUAL_DRIFT)
    requests = [
        RasterRequest.of(background, _PIXELS_PER_MM * MM_PER_INCH, reach) for background in backgrounds.values()
    ]
    bare = {
        request.face: _bare_outline(image, shape, reach) if (shape := request.face.shape) else _bare_edges(image, reach)
        for request, image in zip(requests, images(requests, converter), strict=True)
    }
    edges = {face: bare[background] for face, background in background_of.items()}
    return tuple(found for drawn in rendered.decks for found in _warnings(drawn, edges))


def _is_near_edge(layer: ArtLayer, face: Face) -> bool:
    return not face.outline.holds(layer.matrix.bounds(layer.art.box).grown(_LEAST_BLEED))


def _bare_edges(image: "Image", reach: float) -> list[str]:
    trim, (width, height) = round(reach * _PIXELS_PER_MM), image.size
    across, down = (trim, width - trim), (trim, height - trim)
    lines: dict[str, Callable[[int], tuple[int, int, int, int]]] = {
        "top": lambda at: (across[0], at, across[1], at + 1),
        "right": lambda at: (width - at - 1, down[0], width - at, down[1]),
        "bottom": lambda at: (across[0], height - at - 1, across[1], height - at),
        "left": lambda at: (at, down[0], at + 1, down[1]),
    }
    depths = (1, *(trim + inside for inside in _INSIDE))
    return [edge for edge, line in lines.items() if _is_bare(*(image.crop(line(at)).tobytes() for at in depths))]


def _bare_outline(image: "Image", outline: Outline, reach: float) -> list[str]:
    """The same for a shaped piece, whose one edge is followed all the way round."""
    pixels, (width, height), frame = image.tobytes(), image.size, outline.size.grown(reach)
    steps = list(_steps_around(outline))

    def line(outward: float) -> bytes:
        places = ((x + dx * outward + reach, y + dy * outward + reach) for x, y, dx, dy in steps)
        starts = (3 * (int(y * height / frame.height) * width + int(x * width / frame.width)) for x, y in places)
        return b"".join(pixels[start : start + 3] for start in starts)

    inside = (line(-(depth + 0.5) / _PIXELS_PER_MM) for depth in _INSIDE)
    return ["outer"] if _is_bare(line(reach - 1.5 / _PIXELS_PER_MM), *inside) else []


def _steps_around(outline: Outline) -> Iterator[tuple[float, float, float, float]]:
    """Points a pixel apart along an outline, each with the way outward."""
    ahead = 0.0
    for ax, ay, bx, by in edges_of(outline.polygon):
        length = math.hypot(bx - ax, by - ay)
        while ahead < length:
            dx, dy = (bx - ax) / length, (by - ay) / length
            yield ax + dx * ahead, ay + dy * ahead, dy, -dx
            ahead += 1 / _PIXELS_PER_MM
        ahead -= length


def _is_bare(outside: bytes, near: bytes, far: bytes) -> bool:
    """Whether ink inside the trim meets white paper outside it. Each is a line of RGB pixels along one edge."""
    if outside == near:
        return False
    beyond, first, second = ([*map(min, line[::3], line[1::3], line[2::3])] for line in (outside, near, far))
    flags = (
        "x" if max(inside) < _INK and min(beyond[max(0, at - _SLANT) : at + _SLANT + 1]) > _PAPER else " "
        for at, inside in enumerate(zip(first, second, strict=True))
    )
    return _BARE_STRETCH.search("".join(flags)) is not None


def _warnings(drawn: RenderedDeck, edges: Mapping[Face, list[str]]) -> Iterator[Diagnostic]:
    deck = drawn.deck
    for side, source in (("front", deck.front), ("back", deck.back)):
        bare = [(it.card, edges[face]) for it in drawn.designs if (face := _side(it, side)) and edges[face]]
        if not bare:
            continue
        first, own = bare[0]
        others = len({card.id for card, _ in bare}) - 1
        cards = quoted(first.name) + (f" and {counted(others, f'other {deck.piece}')}" if others else "")
        where = "every edge" if len(own) == 4 else f"the {listed(own)} {'edges' if own[1:] else 'edge'}"
        message = f"the {side} of {cards} draws nothing in the bleed at {where}, so a cut that strays will show white"
        hint = "give the pictures a bleed that carries their art on, or set the `bleed` that they have to 0mm"
        if isinstance(source, Template):
            hint = (
                f"in {shown(source.path)}, draw the background 4 mm past each edge of the page, like "
                '<rect x="-4" y="-4" width="{{ width + 8 }}" height="{{ height + 8 }}"/>'
            )
        if isinstance(source, Template) and deck.shape:
            hint = f"in {shown(source.path)}, draw the background past the cut, as with {{{{ draw.outline(-bleed) }}}}"
        yield warning("empty-bleed", message, hint, deck.at(side), deck=deck.name, card=first.id)


def _side(design: Design, side: str) -> Face | None:
    return design.front if side == "front" else design.back
