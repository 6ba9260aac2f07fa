"""Reads a piece's `shape`, `size` and `corner` into its outline."""

from collections.abc import Mapping
from pathlib import Path

from cardgen import limits
from cardgen.diagnostics import Fault, error, listed, nearest, quoted
from cardgen.files import GameFiles, shown
from cardgen.model.card_and_paper_sizes import CARD_SIZES
from cardgen.model.node import Node
from cardgen.model.outline import Outline, OutlineKind
from cardgen.spec.collector import DiagnosticCollector
from cardgen.spec.file_keys import find_file
from cardgen.spec.keys import Section
from cardgen.units import Size, parse_length, parse_size

_SHAPES: Mapping[str, OutlineKind] = {
    "rectangle": "rectangle",
    "circle": "circle",
    "hex": "hex",
    "flat-hex": "flat-hex",
}
_OTHER_NAMES = {"square": "rectangle", "round": "circle", "disc": "circle", "hexagon": "hex"}
_SAME_LENGTH_MM = 0.1
_UNSEEN_STRETCH = 0.02


def read_outline(section: Section, default: Size, files: GameFiles, collector: DiagnosticCollector) -> Outline:
    """A deck's outline. What is wrong goes to the collector, and a rectangle stands in."""
    shape = section.get("shape", lambda node: _read_shape(node, files))
    if shape is None or shape == "rectangle":
        size = section.get("size", read_size) or default
        return Outline.rectangle(size, section.get("corner", lambda node: _read_corner(node, size)) or 0.0)
    section.get("corner", _refuse_corner)
    if isinstance(shape, Path):
        outline = section.need("size", lambda node: _read_drawn(node, shape, files, collector), "30 x 36 mm")
    else:
        outline = section.need("size", lambda node: _read_regular(node, shape), "25mm")
    return outline or Outline.rectangle(default)


def read_length(node: Node) -> float:
    try:
        length = parse_length(node.text())
    except ValueError as hint:
        raise node.bad(f"cannot be {quoted(node.text())}", str(hint)) from None
    _check_side(length, node)
    return length


def read_size(node: Node, named: Mapping[str, Size] = CARD_SIZES) -> Size:
    """One of `named`, two lengths, or one length for a square."""
    if not isinstance(node.value, str):
        raise node.bad("must be one piece of text", "write it like 63 x 88 mm")
    if side := _one_length(node):
        return Size(side, side)
    try:
        size = parse_size(node.value, named)
    except ValueError as hint:
        match = nearest(node.value, named)
        raise node.bad(f"cannot be {quoted(node.value)}", f'did you mean "{match}"?' if match else str(hint)) from None
    _check_side(max(size), node)
    return size


def _one_length(node: Node) -> float | None:
    """The size, if it is written as one length."""
    try:
        length = parse_length(node.text())
    except ValueError:
        return None
    if length < 1:
        raise node.bad(f"cannot be {quoted(node.text())}", "make it at least 1 mm")
    _check_side(length, node)
    return length


def _check_side(length: float, node: Node) -> None:
    if length > limits.SIDE_MM:
        message = f"{quoted(node.text())} is past the limit of {limits.SIDE_MM:,} mm a side"
        raise Fault(error("over-limit", message, "check the number and its unit", node.span))


def _read_shape(node: Node, files: GameFiles) -> OutlineKind | Path:
    name = node.text().strip().lower()
    if name.endswith(".svg"):
        return find_file(node, files)
    if name not in _SHAPES:
        match = _OTHER_NAMES.get(name) or nearest(name, _SHAPES)
        hint = f'did you mean "{match}"?' if match else f"write {listed([*_SHAPES, 'the name of an SVG file'], 'or')}"
        raise node.bad(f"cannot be {quoted(node.text())}", hint)
    return _SHAPES[name]


def _read_regular(node: Node, kind: OutlineKind) -> Outline:
    """A circle or hexagon. Two lengths must be those of its box, since it is never stretched."""
    size = read_size(node)
    outline = Outline.regular(kind, min(size))
    if not _one_length(node) and any(abs(a - b) > _SAME_LENGTH_MM for a, b in zip(size, outline.size, strict=True)):
        what = "its diameter" if kind == "circle" else "its width across the flats"
        raise node.bad(f"cannot be {size} for a {kind}", f"write one length, {what}, like {min(size):g}mm")
    return outline


def _read_drawn(node: Node, path: Path, files: GameFiles, collector: DiagnosticCollector) -> Outline:
    """The outline in an SVG file, at the size that `node` gives."""
    from cardgen.spec.outline_file import read_outline_file

    size = read_size(node)
    outline, stretch = read_outline_file(files.read(path, None), shown(path), _one_length(node) or size)
    if abs(stretch - 1) > _UNSEEN_STRETCH:
        collector.note(f"{path.name} is stretched to fill {size}; one length as `size` keeps its shape", node.span)
    return outline


def _read_corner(node: Node, size: Size) -> float:
    corner = read_length(node)
    if 2 * corner > min(size):
        raise node.bad(f"is too large for {size}", f"write the corners' radius, at most {min(size) / 2:g}mm")
    return corner


def _refuse_corner(node: Node) -> None:
    raise node.bad("rounds only a rectangle", "remove it, or draw the rounded shape in an SVG file")
