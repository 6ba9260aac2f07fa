"""Finds art that stops at the trim, where a cut that strays would show white paper."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from cardgen.diagnostics import Diagnostic, listed
from cardgen.export.pieces import NamedFace, describe_faces, named_faces
from cardgen.files import shown
from cardgen.model.game import Deck, Template
from cardgen.model.outline import Outline, edges_of
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.render.face import ArtLayer, Face, GroupLayer, Layer, TextLayer
from cardgen.render.rendered import RenderedGame
from cardgen.svg.matrix import Matrix
from cardgen.svg.tree import Placements
from cardgen.units import MM_PER_INCH, Rect, Size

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
_NOT_PLAIN = re.compile(r"opacity|visibility|style=|url\(|<(?:image|use|svg)")
_BARE_STRETCH = re.compile("x{12}")


def white_edges(rendered: RenderedGame, bleed: float, converter: SvgConverter) -> tuple[Diagnostic, ...]:
    """A warning for each board and side of a deck whose art reaches an edge and stops short of the bleed."""
    if bleed < _LEAST_BLEED:
        return ()
    # Without their text, and the pictures that lie well inside, most cards of a deck are one picture.
    backgrounds: dict[tuple[Size, Outline | None, tuple[Layer, ...]], Face] = {}
    background_of, is_near = {}, cache(_is_near_edge)

    def near_edge(layers: tuple[Layer, ...], face: Face) -> tuple[Layer, ...]:
        near = (
            layer
            for layer in layers
            if not isinstance(layer, TextLayer) and is_near(layer.art.box, layer.matrix, face.size, face.shape)
        )
        return tuple(
            layer._replace(layers=near_edge(layer.layers, face)) if isinstance(layer, GroupLayer) else layer
            for layer in near
        )

    for face in rendered.faces():
        key = face.size, face.shape, near_edge(face.layers, face)
        background_of[face] = backgrounds.get(key) or backgrounds.setdefault(key, replace(face, layers=key[2]))
    reach = min(bleed, _USUAL_DRIFT)
    doubtful = [face for face in backgrounds.values() if not _is_on_color(face, reach)]
    bare = dict(zip(doubtful, _bare_sides(doubtful, reach, converter), strict=True)) if doubtful else {}
    edges = {face: bare.get(background, []) for face, background in background_of.items()}
    sides = ([named for named in faces if edges[named.face]] for faces in named_faces(rendered))
    return tuple(_warning(faces, edges[faces[0].face]) for faces in sides if faces)


def _is_near_edge(box: Rect, matrix: Matrix, size: Size, shape: Outline | None) -> bool:
    return not (shape or Outline.rectangle(size)).holds(matrix.bounds(box).grown(_LEAST_BLEED))


def _is_on_color(face: Face, reach: float) -> bool:
    """Whether a rectangle of color fills the bleed, and only color goes over it there. Most cards are so."""
    filled, page = False, Outline("rectangle", Rect(0, 0, *face.size).grown(reach))
    for layer in face.layers:
        if not isinstance(layer, ArtLayer) or _NOT_PLAIN.search(layer.art.body):
            return False
        for shape in Placements(layer.art.nodes, face.size, layer.matrix).placed:
            box = shape.matrix.bounds(Rect(*map(shape.length, ("x", "y", "width", "height"))))
            fill, stroke = (_is_ink(shape.properties.get(name, "#000000")) for name in ("fill", "stroke"))
            upright = shape.node.tag == "rect" and not shape.matrix.b and not shape.matrix.c
            if fill and (stroke or not shape.stroke_width):
                corner = max(shape.length("rx"), shape.length("ry")) * shape.matrix.scale
                filled |= upright and not corner and Outline("rectangle", box).holds(page.box)
            elif shape.node.tag != "g":
                filled &= upright and face.outline.holds(box.grown(shape.stroke_width * shape.matrix.scale))
    return filled


def _is_ink(paint: str) -> bool:
    return paint.startswith("#") and min(bytes.fromhex(paint[1:])) < _INK


def _bare_sides(faces: list[Face], reach: float, converter: SvgConverter) -> Iterator[list[str]]:
    from cardgen.pdf.rasterize import pictures

    for face, image in zip(faces, pictures(faces, _PIXELS_PER_MM * MM_PER_INCH, reach, converter), strict=True):
        yield _bare_outline(image, face.shape, reach) if face.shape else _bare_edges(image, reach)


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


def _warning(bare: Sequence[NamedFace], edges: Sequence[str]) -> Diagnostic:
    piece = bare[0].piece
    source = piece.back if isinstance(piece, Deck) and bare[0].side == "back" else piece.front
    where = "every edge" if len(edges) == 4 else f"the {listed(edges)} {'edges' if edges[1:] else 'edge'}"
    message = f"{describe_faces(bare)} draws nothing in the bleed at {where}, so a cut that strays will show white"
    hint = "give the pictures a bleed that carries their art on, or set the `bleed` that they have to 0mm"
    if isinstance(source, Template):
        hint = (
            f"in {shown(source.path)}, draw the background 4 mm past each edge of the page, like "
            '<rect x="-4" y="-4" width="{{ width + 8 }}" height="{{ height + 8 }}"/>'
        )
    if isinstance(source, Template) and piece.shape:
        hint = f"in {shown(source.path)}, draw the background past the cut, as with {{{{ draw.outline(-bleed) }}}}"
    return bare[0].warning("empty-bleed", message, hint)
