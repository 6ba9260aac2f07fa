"""The forms that a table takes while it is read, first rows of cells and then records, and its size limits."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cardgen import limits
from cardgen.diagnostics import Diagnostic, Fault, Span, error, warning
from cardgen.model.node import Node


@dataclass(frozen=True, slots=True)
class TableOptions:
    """What game.yaml says about how to read a table's file."""

    sheet: Node | None = None
    columns: Mapping[str, Node] = field(default_factory=dict)
    """The header that each column key is to be found under."""
    header: Node | None = None
    encoding: Node | None = None
    where: Node | None = None
    url: Node | None = None
    languages: tuple[str, ...] = ()
    """The game's."""


class TableFile(NamedTuple):
    """A table's file as game.yaml names it, whether or not it is there."""

    path: Path
    at: Span
    options: TableOptions


class RawRow(NamedTuple):
    """A row of a sheet, with its number from 1. After `trim_rows` it is not blank, and its cells are trimmed."""

    number: int
    cells: list[str]
    width: int = 0
    """In a CSV file, how many cells it has, blank ones at its end included."""


@dataclass(frozen=True, slots=True)
class SheetLayout:
    """What a workbook says of a sheet besides its text. Rows count from 1, and columns from 0."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: dict[int, set[int]] = field(default_factory=dict)
    """By column, the rows that took their text from a merged cell above."""

    def hide_columns(self, first: int, number: int) -> None:
        self.hidden_columns.update(range(max(first, 0), min(first + number, limits.TABLE_COLUMNS)))


class Record(NamedTuple):
    """A row with the text of every column, by column key. `cells` is as in Card."""

    fields: dict[str, str]
    span: Span
    cells: dict[str, tuple[int, int]]


class Records(NamedTuple):
    """A table's records, with each column's header by key. `span` is the header row."""

    headers: dict[str, str]
    rows: list[Record]
    span: Span


class TableBudget:
    """Limits the total size of a game's tables, since a game could name one big file a thousand times."""

    def __init__(self) -> None:
        self.exhausted = False
        self._spent = (0, 0, 0)

    def spend(self, at: Span, *, size: int = 0, rows: int = 0, cells: int = 0) -> None:
        """Add to the totals. Raises Fault once one passes its limit."""
        self._spent = size, rows, cells = self._spent[0] + size, self._spent[1] + rows, self._spent[2] + cells
        for spent, limit, words in (
            (size, limits.GAME_TABLE_BYTES, f"{limits.GAME_TABLE_BYTES // limits.MEGABYTE} MB"),
            (rows, limits.GAME_TABLE_ROWS, f"{limits.GAME_TABLE_ROWS:,} rows"),
            (cells, limits.TABLE_CELLS, f"{limits.TABLE_CELLS:,} cells"),
        ):
            if spent > limit:
                self.exhausted = True
                message = f"together, the game's tables pass the limit of {words}"
                raise Fault(error("over-limit", message, "split the game", at))


def assumed_card(doubt: str, at: Span) -> Diagnostic:
    """The question about a row that is read as a card. `doubt` starts the sentence."""
    hint = "if it is no card, remove it or give it a count of 0; if it is one, fill in its other cells"
    return warning("assumed-card", f"{doubt}, but it is read as a card", hint, at)


def trim_rows(lines: Iterable[RawRow], file: str) -> list[RawRow]:
    """The lines that are not blank, trimmed. They are taken one at a time, to refuse a sheet before it fills memory."""
    kept: list[RawRow] = []
    total = 0
    for number, cells, width in lines:
        if any(cells) and (cells := _trim_cells(cells)):
            total += len(cells)
            if len(kept) > limits.CARDS or len(cells) > limits.TABLE_COLUMNS or total > limits.TABLE_CELLS:
                check_size(len(kept), len(cells), total, Span(file, number))
            kept.append(RawRow(number, cells, width))
    return kept


def check_size(rows: int, columns: int, cells: int, at: Span) -> None:
    """Raise Fault if one table has too many rows, columns or cells."""
    for number, limit, noun in (
        (rows, limits.CARDS, "rows"),
        (columns, limits.TABLE_COLUMNS, "columns"),
        (cells, limits.TABLE_CELLS, "cells"),
    ):
        if number > limit:
            hint = "remove stray cells far from the table, or split it"
            raise Fault(error("over-limit", f"the table passes the limit of {limit:,} {noun}", hint, at))


def _trim_cells(cells: Iterable[str]) -> list[str]:
    """The cells with no outer spaces, and without the blank ones at the end."""
    kept = list(map(str.strip, cells))
    while kept and not kept[-1]:
        kept.pop()
    return kept
