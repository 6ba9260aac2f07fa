"""Chooses a sheet of an XLSX or ODS workbook, and collects its rows and the problems in its cells."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

from cardgen.diagnostics import Diagnostic, Fault, Span, error, listed, quoted, suggest, warning
from cardgen.model.node import Node
from cardgen.spec.collector import DiagnosticCollector
from cardgen.spec.tables.row_types import RawRow, SheetLayout, check_size
from cardgen.units import column_letters


class CellProblem(NamedTuple):
    """What is the matter with a cell. `text` continues a sentence that starts with the cell."""

    is_error: bool
    text: str
    hint: str


NO_RESULT = CellProblem(
    True, "has a formula with no saved result", "open the file in a spreadsheet program and save it"
)


class SheetRows:
    """The rows of one sheet, as a format's reader adds them. Raises Fault once they pass a size limit."""

    def __init__(self, file: str) -> None:
        self.lines: list[RawRow] = []
        self.layout = SheetLayout()
        self._file = file
        self._cells = 0
        self._problems: dict[tuple[int, bool], tuple[CellProblem, list[int]]] = {}

    def add(self, number: int, texts: dict[int, str], hidden: bool) -> None:
        """Add a row, from its cells that are not blank, by column from 0."""
        if texts:
            width = max(texts) + 1
            self._count_cells(width, width, number)
            self.lines.append(RawRow(number, [texts.get(column, "") for column in range(width)]))
            if hidden:
                self.layout.hidden_rows.add(number)

    def _count_cells(self, width: int, cells: int, number: int) -> None:
        self._cells += cells
        check_size(len(self.lines), width, self._cells, Span(self._file, number))

    def add_problem(self, problem: CellProblem, number: int, column: int) -> None:
        self._problems.setdefault((column, problem.is_error), (problem, []))[1].append(number)

    def merge_down(self, column: int, first: int, last: int) -> None:
        """Copy a cell that is merged over several rows into each of them."""
        start = bisect_left(self.lines, first, key=lambda line: line.number)
        top = self.lines[start] if start < len(self.lines) else None
        if top is None or top.number != first or not any(top.cells[column : column + 1]):
            return
        for place in range(start + 1, len(self.lines)):
            number, cells = self.lines[place]
            if number > last or any(cells[column : column + 1]):
                return
            self._count_cells(column + 1, max(0, column + 1 - len(cells)), number)
            cells += [""] * (column + 1 - len(cells))
            cells[column] = top.cells[column]
            self.layout.merged.setdefault(column, set()).add(number)

    @property
    def is_blank(self) -> bool:
        return not self.lines and not self._problems

    def report(self, collector: DiagnosticCollector) -> None:
        """Report the cells' problems, once for each column."""
        collector.add(*(self._diagnostic(column, *found) for (column, _), found in self._problems.items()))

    def _diagnostic(self, column: int, problem: CellProblem, rows: list[int]) -> Diagnostic:
        more = f", like {len(rows) - 1:,} more below it" if len(rows) > 1 else ""
        message = f"cell {column_letters(column)}{rows[0]} {problem.text}{more}"
        at = Span(self._file, rows[0], column + 1)
        if problem.is_error:
            return error("bad-cell", message, problem.hint, at)
        return warning("unclear-cell", message, problem.hint, at)


class SheetRef(NamedTuple):
    """A sheet that has not been read yet. It can be read only until the workbook's next one is asked for."""

    name: str
    hidden: bool
    read: Callable[[], SheetRows]


def read_sheet(sheets: Iterator[SheetRef], name: Node | None, file: str, collector: DiagnosticCollector) -> SheetRows:
    """The rows of the named sheet, or else of the first that is neither hidden nor empty. Raises Fault."""
    rows = _first_sheet(sheets, file, collector) if name is None else _named_sheet(sheets, name, file)
    rows.report(collector)
    return rows


def error_value(text: str) -> CellProblem:
    """The problem of a cell that shows an error such as #REF!."""
    # Only a warning: sheets often have a #DIV/0! in a column of sums that no card prints.
    return CellProblem(False, f"shows the error {quoted(text)}, which is read as its text", "fix the formula")


def _named_sheet(sheets: Iterator[SheetRef], name: Node, file: str) -> SheetRows:
    names = []
    for sheet in sheets:
        if sheet.name.strip().casefold() == name.text().strip().casefold():
            return sheet.read()
        names.append(sheet.name)
    raise name.bad(f"names {quoted(name.text())}, but {file} has no such sheet", suggest(name.text(), names))


def _first_sheet(sheets: Iterator[SheetRef], file: str, collector: DiagnosticCollector) -> SheetRows:
    name, rows, others = "", None, []
    for sheet in sheets:
        if sheet.hidden or rows is not None:
            others.append(quoted(sheet.name) + (" (hidden)" if sheet.hidden else ""))
        elif (candidate := sheet.read()).is_blank:
            others.append(f"{quoted(sheet.name)} (empty)")
        else:
            name, rows = sheet.name, candidate
    how = "choose another with {file: FILE, sheet: NAME} in game.yaml"
    if rows is None:
        message = f"no visible sheet holds a table; the workbook has {listed(others) or 'none'}"
        raise Fault(error("empty-table", message, f"fill one in, or {how}", Span(file)))
    if others:
        collector.note(f"read the sheet {quoted(name)}, and not {listed(others, 'or', most=30)}; {how}", Span(file))
    return rows
