"""Tables, their rows, and how a cell reads as a number, a list or a flag. Variants and connector kinds are rows too."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from cardgen.diagnostics import Span
from cardgen.model.text_style import CellPart

ERROR_VALUES = frozenset(
    ("#REF!", "#N/A", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!", "#SPILL!", "#CALC!")
)
"""What a spreadsheet shows for a formula that failed."""

_NUMBER = re.compile(r"[-+−–]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]\d\d?)?")
_COMMA_NUMBER = re.compile(r"[-+−]?\d+,\d+")
_FORMATTED_NUMBER = re.compile(r"[-+−$€£]?\d[\d.,\s]{0,30}[%€]?")
_FORMATTING = re.compile(r"[,.](?=\d{3}\b)|[$€£%\s]")
_WHOLE = re.compile(r"\+?([0-9]{1,18})(?:[.,]0{1,2}|\.0{4,})?")
_FLAG_WORDS = dict.fromkeys(("yes", "true", "wahr", "vrai", "verdadero", "verdadeiro", "vero"), True)
_FLAG_WORDS |= dict.fromkeys(("no", "false", "falsch", "faux", "falso"), False)
"""A spreadsheet saves a tick box in its own language."""
_FLAGS = _FLAG_WORDS | {"1": True, "x": True, "y": True, "0": False, "": False, "n": False}


@dataclass(frozen=True, slots=True)
class Card:
    """A row of a table. `id` is unique in its table whatever the case, and is safe as a file name.

    `fields` has the text of every column of the table, by column key. `name` and `count` are among them if the
    table has such a column, under whatever header.
    """

    id: str
    name: str
    count: int
    fields: Mapping[str, str]
    span: Span
    cells: Mapping[str, tuple[int, int]] = field(default_factory=dict, repr=False)
    """Line and column by column key. A line of 0 is the row's own, so the rows of a sheet share one mapping."""
    hidden: frozenset[str] = field(default=frozenset(), repr=False)
    """The keys of the columns that its workbook hides."""
    emphasis: Mapping[str, tuple[CellPart, ...]] = field(default_factory=dict, repr=False)
    """By column key, each of a workbook's cells that has bold or italic words."""
    translations: Mapping[str, Mapping[str, str]] = field(default_factory=dict, repr=False)
    """By language and column key, the key of the column that translates it. A table's rows share one mapping."""
    original: "Card | None" = field(default=None, repr=False)
    """In another language's edition, the row as it is in the first language."""

    @property
    def names(self) -> tuple[str, str]:
        """Its name in this edition, and in the first language."""
        return self.name, (self.original or self).name

    def at(self, column: str) -> Span:
        """Where one of this row's cells is written."""
        line, position = self.cells.get(column, (0, None))
        return Span(self.span.file, line or self.span.line, position)


@dataclass(frozen=True, slots=True)
class Table:
    """Rows in their written order, shelved ones (count 0) included. `span` is the header."""

    rows: tuple[Card, ...]
    headers: Mapping[str, str]
    """Each column's header as typed, by column key, in order. A column found under two keys is listed once."""
    span: Span
    sheet: str | None = None
    """The name of its sheet, if it is in a workbook."""


def column_key(header: str) -> str:
    """The name by which templates and engines know a column: `Main Text` is `main_text`."""
    return "_".join(unicodedata.normalize("NFC", header).lower().split())


def parse_number(text: str) -> float | None:
    """A plain number, with a point for decimals. A comma separates the items of a list, so `2,5` is none."""
    return float(text.replace("−", "-").replace("–", "-")) if _NUMBER.fullmatch(text) else None


def exact_number(text: str) -> int | float | None:
    """As `parse_number`, but a whole number is an int, however it is written."""
    number = parse_number(text)
    if number is None or not number.is_integer():
        return number
    return int(text) if text.lstrip("+-").isdecimal() and len(text) < 100 else int(number)


def comma_hint(text: str) -> str | None:
    """For a cell like `2,5`, which may have been meant as one number, how to write each of its meanings."""
    if not _COMMA_NUMBER.fullmatch(text):
        return None
    number = text.replace(",", "" if len(text.partition(",")[2]) == 3 and text[0] != "0" else ".")
    return f"write {number} for a number, or {text.replace(',', ', ')} for a list"


def looks_like_number(text: str) -> bool:
    """Whether a cell shows a number in any format, like `$1,200` or `25%`."""
    return _FORMATTED_NUMBER.fullmatch(text) is not None


def guess_number(text: str) -> float:
    """The likely value of a number in any format, or else 0. It is only good enough to recognize a total."""
    plain = "".join(str(unicodedata.decimal(sign, sign)) for sign in _FORMATTING.sub("", text))
    return (looks_like_number(text) and parse_number(plain.replace(",", "."))) or 0


def parse_whole(text: str) -> int | None:
    """A whole number of zero or more, also as spreadsheets save it (`3.0`). `1,000` and `1.000` are ambiguous."""
    match = _WHOLE.fullmatch(text.strip())
    return int(match[1]) if match else None


def parse_list(text: str) -> tuple[str, ...]:
    """The items of a cell that commas, semicolons or line breaks separate, without blank ones."""
    return tuple(word for part in re.split("[,;\n]", text) if (word := part.strip()))


def parse_flag(text: str) -> bool | None:
    """Yes or no; None if the text is not a flag."""
    return _FLAGS.get(text.strip().lower())


def parse_flag_word(text: str) -> bool | None:
    """As `parse_flag`, for the words alone: `1`, `0`, `x` and a blank have other meanings too."""
    return _FLAG_WORDS.get(text.lower())


def are_flags(cells: Collection[str]) -> bool:
    """Whether a column holds only flags, and a word among them, or both Y and N, show that they are nothing else."""
    said = {cell.lower() for cell in cells}
    return None not in map(parse_flag, said) and (said >= {"y", "n"} or not said.isdisjoint(_FLAG_WORDS))
