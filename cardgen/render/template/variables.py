"""The values that templates see, those that they pass back to our functions, and how each prints as text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any, TypeVar

from jinja2 import Undefined
from markupsafe import Markup

from cardgen.connectors.matching import kind_key
from cardgen.model.node import Plain
from cardgen.model.table import Card, column_key, parse_list

T = TypeVar("T")

LARGEST_NUMBER = 1_000_000
"""The largest length or size that a template may pass to a function."""

_ADDRESS = re.compile(r" at 0x[0-9a-f]+(?:>|&gt;)", re.IGNORECASE)
"""A memory address, as in Python's text for a function. It would differ from run to run."""
_LINE_BREAK = "\u2028"
"""What a cell's line break becomes in the SVG, where an ordinary one would be white space."""
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class Variables(Mapping[str, Any]):
    """Named values. A name wins over a method, so that a column may be called `items` or `values`."""

    __slots__ = ("fields", "label", "row")

    def __init__(self, label: str, fields: Mapping[str, Any], row: Card | None = None) -> None:
        self.label = label
        self.fields = fields
        self.row = row
        """The table row that they come from, if any."""

    def __getitem__(self, name: str) -> Any:
        if name in self.fields or not isinstance(name, str):
            return self.fields[name]
        return self.fields[column_key(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __repr__(self) -> str:
        return f"<{self.label}>"


class SideKinds(str):
    """The kinds on one side of a card, joined by commas.

    It is text, so that one kind compares, prints and looks a value up as a cell does. Loops and `in` see whole kinds.
    """

    __slots__ = ()

    def __iter__(self) -> Iterator[str]:
        return iter(parse_list(self))

    def __reversed__(self) -> Iterator[str]:
        return reversed(parse_list(self))

    def __contains__(self, kind: object) -> bool:
        return kind_key(str(kind)) in map(kind_key, self)


def length(value: Sized) -> int:
    """The `length` filter, which counts a side's kinds and not its letters."""
    return len(parse_list(value) if isinstance(value, SideKinds) else value)


def row_variables(label: str, row: Card) -> Variables:
    """A card's or variant's row, for a template. An id prints as it was typed, though its file's name may differ."""
    own = {"id": row.fields.get("id") or row.id, "name": row.name, "count": row.count}
    return Variables(label, {**row.fields, **own}, row)


def plain_variables(label: str, value: Plain) -> Any:
    """The `values` of game.yaml, or a part of them, with mappings as Variables and lists as tuples."""
    if isinstance(value, dict):
        return Variables(label, {name: plain_variables(f"{label}.{name}", item) for name, item in value.items()})
    return tuple(plain_variables(label, item) for item in value) if isinstance(value, list) else value


def as_number(value: Any) -> float | None:
    """A function's argument as a number, or None if it is none. Text counts too, since every cell is text."""
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None


def as_text(value: Any) -> str:
    """A value as it prints. Raises TypeError for one that has no text."""
    if callable(value) and not isinstance(value, Undefined):
        raise TypeError(f'"{getattr(value, "__name__", "this")}" is a function, and has no text to print')
    if isinstance(value, Iterator):
        raise TypeError("a filter's items must be joined to be printed, as with | join(', ')")
    if isinstance(value, list | tuple) and all(type(item) is str for item in value):
        return ", ".join(value)
    return "" if value is None else without_address(str(as_shown(value)), (value,))


def as_shown(value: Any) -> Any:
    """A computed number as a spreadsheet shows it: 10 / 2 is 5, and 0.1 + 0.2 is 0.3. Any other value is unchanged."""
    if type(value) is not float:
        return value
    return int(short) if (short := round(value, 10)).is_integer() else short


def as_plain_text(value: Any) -> str:
    """As `as_text`, and with the escapes taken out of what a macro wrote."""
    if type(value) is str:
        return value
    return str(value.unescape()) if isinstance(value, Markup) else as_text(value)


def as_xml_text(text: str) -> str:
    """The text without the characters that XML forbids, and with line breaks that SVG keeps. It is not yet escaped."""
    return text if text.isprintable() else _NOT_XML.sub("", re.sub("\r\n?|[\n\v\f]", _LINE_BREAK, text))


def without_address(result: T, sources: Iterable[Any]) -> T:
    """Return `result`. Raises TypeError if it is a text with a memory address that none of its `sources` had."""
    if isinstance(result, str) and ("0x" in result or "0X" in result) and _ADDRESS.search(result):
        sources = list(sources)
        if not all(isinstance(source, str | int | float) for source in sources) and not _has_address(sources):
            raise TypeError("this prints a function or a set of functions, which has no text")
    return result


def _has_address(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        return any(map(_has_address, value.items() if isinstance(value, dict) else value))
    return isinstance(value, str) and _ADDRESS.search(value) is not None
