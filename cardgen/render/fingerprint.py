"""A face's fingerprint: a short text that is equal for faces that look the same, in any run and any version.

It hashes what is drawn: each shape in order, with its paint, its place and its clips, and each run of text. It does not
depend on how the art is written: on ids, groups, `use`, the order of attributes, the spelling of numbers and colors, or
where the art is split into layers. Records of printed cards hold fingerprints, so what goes into one must not change.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from cardgen.render.face import Art, Face, GroupLayer, Layer, TextLayer
from cardgen.svg.matrix import IDENTITY, Matrix, translation
from cardgen.svg.tree import Nodes, SvgNode, definition_holders, walk
from cardgen.svg.values import parse_transform

PREFIX = "2:"
"""Tells these fingerprints from those of `fingerprint_v1`."""

_HASHED_HREF = "{x}href"
"""The name under which an `href` is hashed."""
_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")
_LINK = re.compile(r"url\(#([^)]*)\)")
_RGBA = re.compile(r"rgba\((\d+),(\d+),(\d+),([\d.]+)\)")
_OPACITY_OF = {
    "fill": "fill-opacity",
    "stroke": "stroke-opacity",
    "stop-color": "stop-opacity",
    "flood-color": "flood-opacity",
}
_INHERITED = {
    "clip-rule": "nonzero",
    "color": "#000000",
    "color-interpolation-filters": "linearRGB",
    "fill": "#000000",
    "fill-opacity": "1",
    "fill-rule": "nonzero",
    "image-rendering": "auto",
    "marker-end": "none",
    "marker-mid": "none",
    "marker-start": "none",
    "paint-order": "normal",
    "shape-rendering": "auto",
    "stroke": "none",
    "stroke-dasharray": "none",
    "stroke-dashoffset": "0",
    "stroke-linecap": "butt",
    "stroke-linejoin": "miter",
    "stroke-miterlimit": "4",
    "stroke-opacity": "1",
    "stroke-width": "1",
    "visibility": "visible",
}
"""The properties that an element takes from those around it, with their defaults."""
_NOT_DRAWN = ("defs", "clipPath")
_OFF_TIES = 1.000000123
"""Keeps round numbers away from the ties at which the slightest error would round them the other way."""

_Pairs = tuple[tuple[str, str], ...]


class _Place(NamedTuple):
    """Where a shape is drawn: its transform, and the digest and transform of each clip path around it."""

    matrix: Matrix = IDENTITY
    clips: tuple[tuple[str, Matrix], ...] = ()

    def describe(self, outer: Matrix) -> str:
        clips = "".join([f"{clip} {_rounded(outer @ matrix)}|" for clip, matrix in self.clips])
        return f"@{clips}{_rounded(outer @ self.matrix)}\n"


def fingerprint(face: Face) -> str:
    parts, place = [face.trim_text.encode()], b""
    # A place is stated only where it changes, so that one layer and the same shapes in several hash alike.
    for there, drawn in _drawn(face.layers):
        parts.append(drawn if there == place else there + drawn)
        place = there
    return PREFIX + hashlib.sha256(b"".join(parts)).hexdigest()[:24]


def _drawn(layers: Sequence[Layer]) -> list[tuple[bytes, bytes]]:
    """The place of each thing that is drawn, and what it is."""
    drawn: list[tuple[bytes, bytes]] = []
    for layer in layers:
        drawn += _text(layer) if isinstance(layer, TextLayer) else _art(layer.art, layer.matrix)
        if isinstance(layer, GroupLayer):
            drawn += [*_drawn(layer.layers), (b"", b"end of group")]
    return drawn


def _text(layer: TextLayer) -> Iterator[tuple[bytes, bytes]]:
    """Text that is not visible is in the art, as shapes."""
    place = _rounded(layer.matrix).encode()
    for run in layer.runs if layer.visible else ():
        width, glyphs, text = 0.0, 0, ""
        for word in run.words:
            width, glyphs, text = width + word.width, glyphs + word.checksum, text + word.text
        start = f"{run.size:.3f} {run.x + 0.0:.3f} {run.y + 0.0:.3f}"
        look = f"{run.font.fake_bold} {run.font.slant} {run.paint.color}{' underlined' * run.underlined}"
        yield place, f"{start} {width:.2f} {glyphs} {look} {text}\n".encode(errors="replace")


@lru_cache(maxsize=1024)
def _art(art: Art, matrix: Matrix) -> list[tuple[bytes, bytes]]:
    places = groupby(_shapes(art), lambda shapes: shapes[0].describe(matrix))
    return [(place.encode(), b"".join([digests for _, digests in shapes])) for place, shapes in places]


@lru_cache(maxsize=256)
def _shapes(art: Art) -> list[tuple[_Place, bytes]]:
    """The art's shapes, with those in a row that share a place joined."""
    try:
        shapes = _ArtReader(art.nodes).shapes(SvgNode("g", {}, art.nodes), ())
    except RecursionError:  # Hundreds of definitions, each of which uses the one before.
        shapes = [(_Place(), _digest(art.body))]
    return [(place, "".join(map(itemgetter(1), run)).encode()) for place, run in groupby(shapes, itemgetter(0))]


class _NodeEffect(NamedTuple):
    """What one node does by itself. `drawn` describes it, and is empty if it only groups, moves or clips."""

    matrix: Matrix | None
    clip: str
    inherited: _Pairs
    drawn: str
    viewport: str
    uses: str


class _ArtReader:
    """Reads one piece of art as a flat list of shapes: the place of each, and a digest of all else about it."""

    def __init__(self, nodes: Nodes) -> None:
        everything = walk(nodes)
        self._by_id = {node.get("id"): node for node in reversed(everything) if "id" in node.attributes}
        self._holders = definition_holders(everything)
        self._definitions: dict[str, str] = {}

    def shapes(self, node: SvgNode, inherited: _Pairs) -> list[tuple[_Place, str]]:
        shapes: list[tuple[_Place, str]] = []
        self._add(node, _Place(), inherited, "", shapes)
        return shapes

    def _add(
        self, node: SvgNode, place: _Place, inherited: _Pairs, viewport: str, shapes: list[tuple[_Place, str]]
    ) -> None:
        effect = _effect_of(node.tag, tuple(node.attributes.items()), inherited)
        if effect.matrix:
            place = _Place(place.matrix @ effect.matrix, place.clips)
        if effect.clip:
            place = _Place(place.matrix, (*place.clips, (self._resolved(effect.clip), place.matrix)))
        viewport = effect.viewport or viewport
        if effect.drawn:
            drawn = self._resolved(effect.drawn) if "url(" in effect.drawn else effect.drawn
            shapes.append((place, _digest(drawn + viewport) + "%" if "%" in drawn else _digest(drawn)))
        children = (self._by_id[effect.uses],) if effect.uses in self._by_id else node.children
        for child in children:
            if child.tag not in _NOT_DRAWN:
                self._add(child, place, effect.inherited, viewport, shapes)
        if effect.drawn and children:
            shapes.append((place, "end"))

    def _resolved(self, text: str) -> str:
        """With a digest of what each link leads to, in the place of the link."""
        return _LINK.sub(lambda link: self._definition(link[1]), text)

    def _definition(self, name: str) -> str:
        if name not in self._definitions and name in self._by_id:
            node, self._definitions[name] = self._by_id[name], "itself"
            inherited = tuple(self._holders[node].attributes.items()) if node in self._holders else ()
            whole = "".join([place.describe(IDENTITY) + shape for place, shape in self.shapes(node, inherited)])
            # A percent sign passes on that it depends on the viewport where it is used.
            self._definitions[name] = _digest(whole) + "%" * ("%" in whole)
        return self._definitions.get(name, "nothing")


@lru_cache(maxsize=4096)
def _effect_of(tag: str, attributes: _Pairs, inherited: _Pairs) -> _NodeEffect:
    own, viewport, uses = dict(attributes), "", ""
    own.pop("id", None)
    matrix = parse_transform(own.pop("transform")) if "transform" in own else None
    clip = own.pop("clip-path", "").removeprefix("none")
    if handed_down := own.keys() & _INHERITED.keys():
        inherited = tuple((dict(inherited) | {name: own.pop(name) for name in sorted(handed_down)}).items())
    if tag == "use":
        tag, uses = "g", own.pop("href", "")[1:]
        if not clip and own.keys() <= {"x", "y"} and all(map(_NUMBER.fullmatch, own.values())):
            matrix = (matrix or IDENTITY) @ translation(float(own.pop("x", 0)), float(own.pop("y", 0)))
    elif tag == "svg":
        viewport = own.get("viewBox") or f"0 0 {own.get('width')} {own.get('height')}"
        if own.get("overflow") == "visible" and viewport.split() == [*map(own.get, ("x", "y", "width", "height"))]:
            tag, own = "g", {}  # It only says what 100% is.
    drawn = f"{tag} {_written(own)} {_paint(inherited)}" if own or tag != "g" else ""
    return _NodeEffect(matrix, clip, inherited, drawn, viewport, uses)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _paint(inherited: _Pairs) -> str:
    """The inherited properties that make a difference, in one spelling."""
    paint = dict(inherited)
    color = paint.get("color", "#000000")
    paint |= {name: color for name in ("fill", "stroke") if paint.get(name) == "currentColor"}
    return _written({name: value for name, value in paint.items() if value != _INHERITED.get(name)})


def _written(attributes: Mapping[str, str]) -> str:
    plain = dict(attributes)
    for name in plain.keys() & _OPACITY_OF.keys():
        if rgba := _RGBA.fullmatch(plain[name]):
            opacity = float(rgba[4]) * float(plain.get(_OPACITY_OF[name], 1))
            plain |= {name: "#" + bytes(map(int, rgba.groups()[:3])).hex(), _OPACITY_OF[name]: f"{opacity:.4f}"}
    plain = {name: value if name == "href" else _value(value) for name, value in plain.items()}
    if link := plain.pop("href", ""):
        plain[_HASHED_HREF] = f"url({link})" if link.startswith("#") else link
    return " ".join([f"{name}={value}" for name, value in sorted(plain.items())])


def _value(text: str) -> str:
    """A value with its numbers, and what parts them, in one spelling."""
    if "#" in text:
        return text
    parts = _NUMBER.split(text)
    parts[::2] = [part.strip(", \t\n") for part in parts[::2]]
    parts[1::2] = [repr(float(part) + 0.0) for part in parts[1::2]]
    return " ".join(parts)


@lru_cache(maxsize=4096)
def _rounded(matrix: Matrix) -> str:
    """To what can be seen: four digits of scale, and a hundredth of a millimeter."""
    scale = " ".join([f"{round(value, 6) * _OFF_TIES + 0.0:.4g}" for value in matrix[:4]])
    return f"{scale} {round(matrix.e * 100 + 0.123)} {round(matrix.f * 100 + 0.123)}"
