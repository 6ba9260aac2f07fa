"""Turns a template's values into text, and refuses those whose text would be an address in memory."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from jinja2 import Undefined
from markupsafe import Markup

T = TypeVar("T")

_ADDRESS = re.compile(r" at 0x[0-9a-f]+(?:>|&gt;)", re.IGNORECASE)
_LINE_BREAK = "\u2028"
"""What a cell's line break becomes in the SVG, where an ordinary one would be white space."""
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def as_text(value: Any) -> str:
    """A value as it prints. Raises TypeError for one that has no text."""
    if callable(value) and not isinstance(value, Undefined):
        raise TypeError(f'"{getattr(value, "__name__", "this")}" is a function, and has no text to print')
    if isinstance(value, Iterator):
        raise TypeError("a filter's items must be joined to be printed, as with | join(', ')")
    return "" if value is None else without_address(str(value), (value,))


def as_plain_text(value: Any) -> str:
    """As `as_text`, and with the escapes taken out of what a macro wrote."""
    if type(value) is str:
        return value
    return str(value.unescape()) if isinstance(value, Markup) else as_text(value)


def as_xml_text(text: str) -> str:
    """The text without the characters that XML forbids, and with line breaks that SVG keeps. It is not yet escaped."""
    return text if text.isprintable() else _NOT_XML.sub("", re.sub("\r\n?|[\n\v\f]", _LINE_BREAK, text))


def without_address(result: T, sources: Iterable[Any]) -> T:
    """What was made from `sources`. Raises TypeError if it is a text with an address that none of their texts had."""
    if isinstance(result, str) and ("0x" in result or "0X" in result) and _ADDRESS.search(result):
        sources = list(sources)
        if not all(isinstance(it, str | int | float) for it in sources) and not _has_address(sources):
            raise TypeError("this prints a function or a set of functions, which has no text")
    return result


def _has_address(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        return any(map(_has_address, value.items() if isinstance(value, dict) else value))
    return isinstance(value, str) and _ADDRESS.search(value) is not None
