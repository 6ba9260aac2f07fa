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
    """A row of a sheet. Past `bounded`, it is not blank and its cells have no outer spaces."""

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
    """The lines that are not blank, trimmed. They are taken one at a time, to refuse a sheet before it fills memory."""
    kept: list[Line] = []
    total = 0
    for number, cells in lines:
        if any(cells) and (cells := _trimmed(cells)):
            total += len(cells)
            if len(kept) > limits.CARDS or len(cells) > limits.TABLE_COLUMNS or total > limits.TABLE_CELLS:
                check_size(len(kept), len(cells), total, Span(file, number))
            kept.append(Line(number, cells))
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


def _trimmed(cells: Iterable[str]) -> list[str]:
    """The cells with no outer spaces, and without the blank ones at the end."""
    kept = list(map(str.strip, cells))
    while kept and not kept[-1]:
        kept.pop()
    return kept
