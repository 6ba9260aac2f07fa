"""A table on its way in: first lines of cells, then records under headers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cardgen import limits
from cardgen.diagnostics import Fault, Span, error
from cardgen.model.node import Node


@dataclass(frozen=True, slots=True)
class Choices:
    """What game.yaml says about how to read a table's file."""

    sheet: Node | None = None
    columns: Mapping[str, Node] = field(default_factory=dict)
    """The header that each column key is to be found under."""
    header: Node | None = None


class Line(NamedTuple):
    """A row of a sheet that is not blank. Its cells have no outer spaces."""

    number: int
    cells: list[str]


class Record(NamedTuple):
    """A row with the text of every column, by column key. `cells` is as in Card."""

    fields: dict[str, str]
    span: Span
    cells: dict[str, tuple[int, int]]


class Records(NamedTuple):
    headers: dict[str, str]
    rows: list[Record]
    span: Span


def bounded(lines: Iterable[Line], file: str) -> list[Line]:
    """The lines, taken one at a time so that a sheet past a limit is refused before it fills the memory."""
    kept: list[Line] = []
    cells = 0
    for line in lines:
        kept.append(line)
        cells += len(line.cells)
        if len(kept) > limits.CARDS or len(line.cells) > limits.TABLE_COLUMNS or cells > limits.TABLE_CELLS:
            check_size(len(kept) - 1, len(line.cells), cells, Span(file, line.number))
    return kept


def check_size(rows: int, columns: int, cells: int, at: Span) -> None:
    for number, limit, noun in (
        (rows, limits.CARDS, "rows"),
        (columns, limits.TABLE_COLUMNS, "columns"),
        (cells, limits.TABLE_CELLS, "cells"),
    ):
        if number > limit:
            hint = "remove stray cells far from the table, or split it"
            raise Fault(error("over-limit", f"the table passes the limit of {limit:,} {noun}", hint, at))


def trimmed(cells: Iterable[str]) -> list[str]:
    """The cells with no outer spaces, and without the blank ones at the end."""
    kept = [cell.strip() for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return kept
