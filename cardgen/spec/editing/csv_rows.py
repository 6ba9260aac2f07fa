"""Finds the cells of a CSV, TSV or .txt table in its text, and writes new ones in the manner of the old."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cardgen.diagnostics import Span
from cardgen.model.table import parse_number
from cardgen.spec.editing.source_text import LINE_END, Splice


class ColumnPlace(NamedTuple):
    """A column's header as typed, and its place from 0 if its table is a sheet."""

    header: str
    position: int


class CsvRows:
    """Makes the splices that change rows, each of which is named by its span. With no `separator`, a line is a cell."""

    def __init__(self, text: str, separator: str) -> None:
        self._text, self._separator = text, separator
        self._lines = [0, *(end.end() for end in LINE_END.finditer(text)), len(text)]
        sign = re.escape(separator)
        in_quotes = rf' *+(?P<quoted>"(?:[^"]|"")*+") *(?=[{sign}\r\n]|\Z)|' if separator else ""
        self._cell = re.compile(rf"{in_quotes} *(?P<bare>(?: *+[^{sign} \r\n])*) *")

    def set(self, row: Span, cells: Mapping[ColumnPlace, str]) -> Iterator[Splice]:
        old = self._cells(row)
        texts = {column.position: text for column, text in cells.items()}
        for position in range(max(texts) + 1):
            if position >= len(old):
                gap = self._separator + self._padding(old[-1])
                yield Splice(old[-1].end(), old[-1].end(), gap + self._written(texts.get(position, ""), old))
            elif position in texts:
                cell = old[position]
                yield Splice(*cell.span(cell.lastgroup or 0), self._written(texts[position], [cell]))

    def add(self, after: Span, cells: Mapping[ColumnPlace, str]) -> Splice:
        old = self._cells(after)
        texts = {column.position: text for column, text in cells.items()}
        likes = [old[min(position, len(old) - 1)] for position in range(max(len(old), max(texts) + 1))]
        new = (self._padding(like) + self._written(texts.get(place, ""), old) for place, like in enumerate(likes))
        return Splice(old[-1].end(), old[-1].end(), "\n" + self._separator.join(new))

    def copy(self, row: Span, after: Span) -> Splice:
        cells, end = self._cells(row), self._cells(after)[-1].end()
        return Splice(end, end, "\n" + self._text[cells[0].start() : cells[-1].end()])

    def delete(self, rows: Sequence[Span]) -> Iterator[Splice]:
        for cells in map(self._cells, rows):
            ending = LINE_END.match(self._text, cells[-1].end())
            yield Splice(cells[0].start(), (ending or cells[-1]).end(), "")

    def width(self, rows: Sequence[Span]) -> int:
        """How many columns these rows fill, under a header or not."""
        return max(place for row in rows for place, cell in enumerate(self._cells(row), 1) if cell[0].strip(' "'))

    def row_number(self, row: Span) -> int:
        """A row's number in a spreadsheet, where a cell of several lines takes only one."""
        number, line = 1, 1
        while line < (row.line or 1):
            cells = self._cells(Span(row.file, line))
            number, line = number + 1, line + 1 + sum(len(LINE_END.findall(cell[0])) for cell in cells)
        return number

    def _cells(self, row: Span) -> list[re.Match[str]]:
        cells, place = [], self._lines[(row.line or 1) - 1]
        while cell := self._cell.match(self._text, place):
            cells.append(cell)
            if not (self._separator and self._text.startswith(self._separator, cell.end())):
                break
            place = cell.end() + 1
        return cells

    def _padding(self, cell: re.Match[str]) -> str:
        return " " if cell[0].startswith(" ") else ""

    def _written(self, text: str, likes: Sequence[re.Match[str]]) -> str:
        """A cell's text, in quotes if it needs them or if all of `likes` have them."""
        if not self._separator:
            return text
        # A spreadsheet would run a cell that starts like a formula. A space stops that, and cardgen trims it.
        if text.startswith(tuple("=+-@")) and parse_number(text) is None:
            return '" ' + text.replace('"', '""') + '"'
        # A spreadsheet in another region splits at the other separators.
        signs = '"\n\t' + ("" if self._separator == "\t" else self._separator + ",;|")
        needs_quotes = all(like.lastgroup == "quoted" for like in likes) or any(sign in text for sign in signs)
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text
