"""Finds art that stops at the trim, where a cut that strays would show white paper."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from cardgen.diagnostics import Diagnostic, counted, listed, quoted, warning
from cardgen.export.pixels import Shot, images
from cardgen.export.press import Press
from cardgen.files import shown
from cardgen.model.game import Template
from cardgen.render.face import Face, Layer, Stamp
from cardgen.render.kit import Design, DrawnDeck, Kit
from cardgen.units import MM_PER_INCH, Size

if TYPE_CHECKING:
    from PIL.Image import Image

_PIXELS_PER_MM = 4
_LEAST_BLEED = 1.0
_USUAL_DRIFT = 1.5
_INSIDE = (1, 3)
"""Pixels in from the trim. Ink must reach both, so that a hairline around a white card is no cause."""
_SLANT = 8
"""A stripe that crosses the trim at a slant is found this many pixels further along."""
_INK, _PAPER = 244, 252
_BARE_STRETCH = re.compile("x{12}")


def white_edges(kit: Kit, bleed: float, press: Press) -> tuple[Diagnostic, ...]:
    """A warning for each side of a deck whose art reaches an edge and does not go on into the bleed."""
    if bleed < _LEAST_BLEED:
        return ()
    # Text is never what reaches the edge, and without it most cards of a deck are one picture.
    grounds: dict[tuple[Size, tuple[Layer, ...]], Face] = {}
    ground_of = {}
    for face in replace(kit, boards=()).faces():
        art = tuple(layer for layer in face.layers if isinstance(layer, Stamp))
        ground_of[face] = grounds.setdefault((face.size, art), Face(face.size, face.bleed, art))
    reach = min(bleed, _USUAL_DRIFT)
    shots = [Shot.of(ground, _PIXELS_PER_MM * MM_PER_INCH, reach) for ground in grounds.values()]
    bare = {shot.face: _bare_edges(image, reach) for shot, image in zip(shots, images(shots, press), strict=True)}
    edges = {face: bare[ground] for face, ground in ground_of.items()}
    return tuple(found for drawn in kit.decks for found in _warnings(drawn, edges))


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


def _is_bare(outside: bytes, near: bytes, far: bytes) -> bool:
    """Each is a line of RGB pixels along one edge."""
    if outside == near:
        return False
    beyond, first, second = ([*map(min, line[::3], line[1::3], line[2::3])] for line in (outside, near, far))
    marks = (
        "x" if max(inside) < _INK and min(beyond[max(0, at - _SLANT) : at + _SLANT + 1]) > _PAPER else " "
        for at, inside in enumerate(zip(first, second, strict=True))
    )
    return _BARE_STRETCH.search("".join(marks)) is not None


def _warnings(drawn: DrawnDeck, edges: Mapping[Face, list[str]]) -> Iterator[Diagnostic]:
    deck = drawn.deck
    for side, source in (("front", deck.front), ("back", deck.back)):
        bare = [(it.card, edges[face]) for it in drawn.designs if (face := _side(it, side)) and edges[face]]
        if not bare:
            continue
        first, own = bare[0]
        others = len({card.id for card, _ in bare}) - 1
        cards = quoted(first.name) + (f" and {counted(others, 'other card')}" if others else "")
        where = "every edge" if len(own) == 4 else f"the {listed(own)} {'edges' if own[1:] else 'edge'}"
        message = f"the {side} of {cards} draws nothing in the bleed at {where}, so a cut that strays will show white"
        hint = "give the pictures a bleed that carries their art on, or set the `bleed` that they have to 0mm"
        if isinstance(source, Template):
            hint = (
                f"in {shown(source.path)}, draw the background 4 mm past each edge of the page, like "
                '<rect x="-4" y="-4" width="{{ width + 8 }}" height="{{ height + 8 }}"/>'
            )
        yield warning("empty-bleed", message, hint, deck.at(side), deck=deck.name, card=first.id)


def _side(design: Design, side: str) -> Face | None:
    return design.front if side == "front" else design.back
