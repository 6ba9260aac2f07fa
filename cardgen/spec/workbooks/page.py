"""One sheet of a workbook as it is gathered, with what its cells gave cause to say."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from cardgen.diagnostics import Diagnostic, Span, counted, error, quoted, warning
from cardgen.spec.report import Report
from cardgen.spec.tables.shapes import Line, check_size


class Trouble(NamedTuple):
    """What is the matter with a cell. `text` continues a sentence that starts with the cell."""

    is_error: bool
    text: str
    hint: str


NO_RESULT = Trouble(True, "has a formula with no saved result", "open the file in a spreadsheet program and save it")


def shows_error(text: str) -> Trouble:
    # Only a warning: sheets often have a #DIV/0! in a column of sums that no card prints.
    return Trouble(False, f"shows the error {quoted(text)}, which is read as its text", "mend the formula")


class Page:
    def __init__(self, file: str) -> None:
        self.lines: list[Line] = []
        self._file = file
        self._cells = 0
        self._hidden: list[int] = []
        self._troubles: dict[tuple[int, bool], tuple[Trouble, list[int]]] = {}

    def add(self, number: int, texts: dict[int, str], hidden: bool) -> None:
        """A row's cells that are not blank, by column from 0."""
        if texts:
            width = max(texts) + 1
            self._spend(width, width, number)
            self.lines.append(Line(number, [texts.get(column, "") for column in range(width)]))
            self._hidden += [number] if hidden else []

    def _spend(self, width: int, cells: int, number: int) -> None:
        self._cells += cells
        check_size(len(self.lines), width, self._cells, Span(self._file, number))

    def trouble(self, trouble: Trouble, number: int, column: int) -> None:
        self._troubles.setdefault((column, trouble.is_error), (trouble, []))[1].append(number)

    def merge_down(self, column: int, first: int, last: int) -> None:
        """A cell merged over several rows is seen in each of them."""
        start = bisect_left(self.lines, first, key=lambda line: line.number)
        top = self.lines[start] if start < len(self.lines) else None
        if top is None or top.number != first or not any(top.cells[column : column + 1]):
            return
        for place in range(start + 1, len(self.lines)):
            number, cells = self.lines[place]
            if number > last or any(cells[column : column + 1]):
                return
            self._spend(column + 1, max(0, column + 1 - len(cells)), number)
            cells += [""] * (column + 1 - len(cells))
            cells[column] = top.cells[column]

    @property
    def is_blank(self) -> bool:
        return not self.lines and not self._troubles

    def tell(self, report: Report) -> None:
        report.add(*(self._diagnostic(column, *found) for (column, _), found in self._troubles.items()))
        if self._hidden:
            text = f"read {counted(len(self._hidden), 'hidden or filtered row')} too; a count of 0 shelves a card"
            report.note(text, Span(self._file, self._hidden[0]))

    def _diagnostic(self, column: int, trouble: Trouble, rows: list[int]) -> Diagnostic:
        more = f", like {len(rows) - 1:,} more below it" if len(rows) > 1 else ""
        message = f"cell {column_letters(column)}{rows[0]} {trouble.text}{more}"
        at = Span(self._file, rows[0], column + 1)
        if trouble.is_error:
            return error("bad-cell", message, trouble.hint, at)
        return warning("unclear-cell", message, trouble.hint, at)


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


@dataclass(frozen=True, slots=True)
class Tab:
    """A sheet that has not been read yet. It can be read only until the workbook's next one is asked for."""

    name: str
    hidden: bool
    read: Callable[[], Page]
