"""The values that templates see, and those that they pass back to our functions."""

from collections.abc import Iterator, Mapping, Sized
from typing import Any

from cardgen.connectors.matching import kind_key
from cardgen.model.node import Plain
from cardgen.model.table import Card, column_key, parse_list

LARGEST_NUMBER = 1_000_000
"""The largest length or size that a template may pass to a function."""


class Variables(Mapping[str, Any]):
    """Named values. A name wins over a method, so that a column may be called `items` or `values`."""

    __slots__ = ("fields", "label", "row")

    def __init__(self, label: str, fields: Mapping[str, Any], row: Card | None = None) -> None:
        self.label = label
        self.fields = fields
        self.row = row
        """The row that they are from, if they are."""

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
