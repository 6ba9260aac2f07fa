"""Conditions on a table's rows, like `type = spell or unit and cost <= 2`."""

import operator
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from cardgen import limits
from cardgen.diagnostics import quoted, suggest
from cardgen.model.table import (
    Card,
    Table,
    column_key,
    comma_hint,
    looks_like_number,
    parse_flag,
    parse_flag_word,
    parse_list,
    parse_number,
)

_QUOTED = r""""[^"]*"|'[^']*'|“[^”]*”"""
_COMPARISON = re.compile(
    rf"""\s*(?P<column>{_QUOTED}|[^=<>!]+?)\s*(?P<sign>[<>!=]=|[=<>]|(?<=\s)has(?=\s))\s*"""
    rf"""(?P<value>(?={_QUOTED}|[^"“\s])(?>(?<=[\s=<>])(?:{_QUOTED})(?=\s|$)|[^=<>])+?)(?:\s+and\s+(?=\S)|\s*$)""",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(rf"({_QUOTED}|.+?)(?: or |$)", re.IGNORECASE)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class CellTest(NamedTuple):
    """One `COLUMN OP VALUE or VALUE`, with the column by its key. If `of_flags`, `yes` is also `TRUE`, `x` and `1`."""

    column: str
    sign: str
    values: tuple[str, ...]
    of_flags: bool = False

    @property
    def needs_number(self) -> bool:
        return self.sign in _ORDERS

    def cell(self, card: Card) -> str:
        """Every card has a name, an id and a count, whether or not its table has those columns."""
        return str(getattr(card, self.column)) if self.column in ("name", "id", "count") else card.fields[self.column]

    def holds(self, card: Card) -> bool:
        cell = self.cell(card)
        return any(self.matches(cell, value) for value in self.values) != (self.sign == "!=")

    def matches(self, cell: str, value: str) -> bool:
        """Whether a cell is, has or compares so with one value. `!=` counts as `=`."""
        if self.of_flags and parse_flag_word(value) is not None:
            return parse_flag(cell) == parse_flag(value)
        if self.sign == "has":
            return comparable(value) in map(comparable, parse_list(cell))
        found, wanted = comparable(cell), comparable(value)
        return isinstance(found, float) and _ORDERS[self.sign](found, wanted) if self.needs_number else found == wanted


class Condition(NamedTuple):
    """Comparisons that must all hold."""

    comparisons: tuple[CellTest, ...]

    def holds(self, card: Card) -> bool:
        return all(comparison.holds(card) for comparison in self.comparisons)

    def absent_values(self, cards: Sequence[Card]) -> Iterator[tuple[str, str]]:
        """For each value that none of the cards has, and so may be mistyped, a message and a hint."""
        for test in (test for test in self.comparisons if not test.needs_number):
            cells = dict.fromkeys(map(test.cell, cards))
            for value in filter(None, test.values):
                if not any(test.matches(cell, value) for cell in cells):
                    words, known = parse_list(value), dict.fromkeys(word for cell in cells for word in parse_list(cell))
                    hint = f"for any of them, write {' or '.join(words)}" if words[1:] else suggest(value, known)
                    yield f"no card has {test.column} {test.sign.replace('!', '')} {value}", hint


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
            hint = (
                "write COLUMN OP VALUE, joined by `and`, like cost <= 2 and type = unit or spell; "
                "OP is =, !=, <, <=, >, >= or has; quote a value that holds `and` or a sign"
            )
            raise BadCondition(f"cannot read {quoted(text[place:])}", hint)
        comparisons.append(_comparison(match, table))
        place = match.end()
    return Condition(tuple(comparisons))


def comparable(text: str) -> float | str:
    """The form in which cells are compared: a number, or else text in one case and spacing."""
    plain = " ".join(unicodedata.normalize("NFC", text).casefold().split())
    number = parse_number(plain)
    return re.sub(" ?, ?", ",", plain) if number is None else number


def _comparison(match: re.Match[str], table: Table) -> CellTest:
    header = _unquoted(match["column"])
    known = dict.fromkeys([*(table.rows[0].fields if table.rows else table.headers), "name", "id", "count"])
    if column_key(header) not in known:
        raise BadCondition(f"there is no column {quoted(header)}", suggest(column_key(header), known))
    test = CellTest(column_key(header), match["sign"].lower().replace("==", "="), (_unquoted(match["value"]),))
    cells = dict.fromkeys(test.cell(card) for card in table.rows)
    if test.needs_number:
        _check_numbers(test, [test.cell(card) for card in table.rows if card.count])
        return test
    whole = {comparable(word) for cell in cells for word in (cell, *parse_list(cell))}
    values = tuple(_alternatives(match["value"], whole))
    return test._replace(values=values, of_flags=None not in map(parse_flag, cells))


def _check_numbers(test: CellTest, cells: Sequence[str]) -> None:
    if not isinstance(comparable(test.values[0]), float):
        raise BadCondition(f"{test.sign} needs a number, and not {quoted(test.values[0])}", "write one like 2 or 1.5")
    for cell in cells:
        if looks_like_number(cell) and parse_number(cell) is None:
            hint = comma_hint(cell) or "write a plain number in the cell, and print its sign from the template"
            raise BadCondition(f"{test.sign} needs numbers, and {test.column} has {quoted(cell)}", hint)


def _alternatives(text: str, whole: Collection[float | str]) -> Iterator[str]:
    """The values that `or` joins. One that is among `whole`, like Trick or Treat, is not split."""
    parts = _ALTERNATIVE.findall(text)
    while parts:
        taken = next((n for n in range(len(parts), 1, -1) if comparable(" or ".join(parts[:n])) in whole), 1)
        yield _unquoted(" or ".join(parts[:taken]))
        del parts[:taken]


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(_QUOTED, text) else text
