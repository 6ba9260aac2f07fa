"""Catches a template that takes a cell's digits for a number, where Jinja would go on with a wrong answer."""

import re
from typing import Any

from jinja2 import nodes

_NUMERAL = re.compile(r"-?\d+(\.\d+)?")


class TextAsNumber(TypeError):
    pass


def check_arithmetic(operator: str, left: Any, right: Any) -> None:
    if operator == "*" and (_is_numeral(left) or _is_numeral(right)):
        raise TextAsNumber("this multiplies text, which would repeat it")
    if operator == "+" and _is_numeral(left) and _is_numeral(right):
        raise TextAsNumber("this adds text, so 1 + 2 would be 12 (to join text on purpose, use ~)")


def compared(value: Any) -> Any:
    if _is_numeral(value):
        raise TextAsNumber("this compares text with a number")
    return value


def is_with_numbers(comparison: nodes.Compare) -> bool:
    """Whether its right side is written as a number, or a list of them. Its left then goes through `compared`."""
    operator, other = comparison.ops[0].op, comparison.ops[0].expr
    listed = other.items if operator in ("in", "notin") and isinstance(other, nodes.List | nodes.Tuple) else [other]
    return bool(listed) and all(isinstance(it, nodes.Const) and type(it.value) in (int, float) for it in listed)


def _is_numeral(value: Any) -> bool:
    return isinstance(value, str) and _NUMERAL.fullmatch(value) is not None
