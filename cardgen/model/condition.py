"""Conditions on a table's rows, like `type = spell and cost <= 2`."""

import operator
import re
import unicodedata
from typing import NamedTuple

from cardgen import limits
from cardgen.diagnostics import quoted, suggest
from cardgen.model.table import Card, Table, column_key, parse_list, parse_number

_QUOTED = r""""[^"]*"|'[^']*'|“[^”]*”"""
_COMPARISON = re.compile(
    rf"""\s*(?P<column>{_QUOTED}|[^=<>!]+?)\s*(?P<sign>[<>!=]=|[=<>]|(?<=\s)has(?=\s))\s*"""
    rf"""(?P<value>{_QUOTED}|[^=<>"“\s][^=<>]*?)(?:\s+and\s+(?=\S)|\s*$)""",
    re.IGNORECASE,
)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class CellTest(NamedTuple):
    """One `COLUMN OP VALUE`, with the column by its key."""

    column: str
    sign: str
    value: str

    @property
    def needs_number(self) -> bool:
        return self.sign in _ORDERS

    def cell(self, card: Card) -> str:
        """Every card has a name, an id and a count, whether or not its table has those columns."""
        return str(getattr(card, self.column)) if self.column in ("name", "id", "count") else card.fields[self.column]

    def holds(self, card: Card) -> bool:
        cell, wanted = self.cell(card), comparable(self.value)
        if self.sign == "has":
            return wanted in map(comparable, parse_list(cell))
        found = comparable(cell)
        if self.needs_number:
            return isinstance(found, float) and _ORDERS[self.sign](found, wanted)
        return (found == wanted) != (self.sign == "!=")


class Condition(NamedTuple):
    """Comparisons that must all hold."""

    comparisons: tuple[CellTest, ...]

    def holds(self, card: Card) -> bool:
        return all(comparison.holds(card) for comparison in self.comparisons)


class BadCondition(ValueError):
    """A condition cannot be read. Its arguments are the problem and the hint."""


def parse_condition(text: str, table: Table) -> Condition:
    """Read a condition on this table's rows. Raises BadCondition."""
    comparisons: list[CellTest] = []
    text, place = " ".join(text.split()), 0
    if len(text) > limits.CONDITION_CHARACTERS:
        raise BadCondition(f"it is longer than the limit of {limits.CONDITION_CHARACTERS:,} characters", "shorten it")
    while place < len(text) or not comparisons:
        match = _COMPARISON.match(text, place)
        if match is None:
            hint = "write COLUMN OP VALUE, joined by `and`, like cost <= 2; OP is =, !=, <, <=, >, >= or has"
            raise BadCondition(
                f"cannot read {quoted(text[place:])}", f"{hint}; quote a value that holds `and` or a sign"
            )
        comparisons.append(_comparison(match, table))
        place = match.end()
    return Condition(tuple(comparisons))


def comparable(text: str) -> float | str:
    """The form in which cells are compared: a number, or else text in one case and spacing."""
    plain = " ".join(unicodedata.normalize("NFC", text).casefold().split())
    number = parse_number(plain)
    return plain if number is None else number


def _comparison(match: re.Match[str], table: Table) -> CellTest:
    header, value = (text[1:-1] if re.fullmatch(_QUOTED, text) else text for text in match.group("column", "value"))
    known = dict.fromkeys([*(table.rows[0].fields if table.rows else table.headers), "name", "id", "count"])
    if column_key(header) not in known:
        raise BadCondition(f"there is no column {quoted(header)}", suggest(column_key(header), known))
    comparison = CellTest(column_key(header), match["sign"].lower().replace("==", "="), value)
    if comparison.needs_number and not isinstance(comparable(value), float):
        raise BadCondition(f"{comparison.sign} needs a number, and not {quoted(value)}", "write one like 2 or 1.5")
    return comparison
