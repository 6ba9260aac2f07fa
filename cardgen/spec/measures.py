"""Lengths and sizes in game.yaml."""

from collections.abc import Mapping

from cardgen import limits
from cardgen.diagnostics import Fault, error, nearest, quoted
from cardgen.model.node import Node
from cardgen.units import CARD_SIZES, Size, parse_length, parse_size


def read_length(node: Node) -> float:
    try:
        length = parse_length(node.text())
    except ValueError as mend:
        raise node.bad(f"cannot be {quoted(node.text())}", str(mend)) from None
    _check_side(length, node)
    return length


def read_positive_length(node: Node) -> float:
    length = read_length(node)
    if length == 0:
        raise node.bad("cannot be zero", "write a length above zero, with its unit")
    return length


def read_size(node: Node, named: Mapping[str, Size] = CARD_SIZES) -> Size:
    if not isinstance(node.value, str):
        raise node.bad("must be one piece of text", "write it like 63 x 88 mm")
    try:
        size = parse_size(node.value, named)
    except ValueError as mend:
        match = nearest(node.value, named)
        raise node.bad(f"cannot be {quoted(node.value)}", f'did you mean "{match}"?' if match else str(mend)) from None
    _check_side(max(size), node)
    return size


def _check_side(length: float, node: Node) -> None:
    if length > limits.SIDE_MM:
        message = f"{quoted(node.text())} is past the limit of {limits.SIDE_MM:,} mm a side"
        raise Fault(error("over-limit", message, "check the number and its unit", node.span))
