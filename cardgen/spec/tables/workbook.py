"""What the XLSX and ODS readers share: the ZIP archive, the choice of a sheet, and its rows, emphasis and problems.

XML is read a piece at a time, within the size limits.
"""

import io
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from xml.parsers import expat

from cardgen import limits
from cardgen.diagnostics import Diagnostic, DiagnosticCollector, Fault, Span, error, listed, quoted, suggest, warning
from cardgen.model.node import Node
from cardgen.model.table import Card
from cardgen.model.text_style import CellPart
from cardgen.spec.tables.row_types import RawRow, SheetLayout, TableBudget, check_size
from cardgen.units import column_letters

_CHUNK = 64 * 1024
_DEPTH = 100
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


class Archive:
    """The ZIP archive of an XLSX or ODS file. Its methods raise Fault if it is damaged or passes a limit."""

    def __init__(self, data: bytes, file: str, budget: TableBudget) -> None:
        self.file = file
        self._budget = budget
        self._unpacked = 0
        self._tags = 0
        if data.count(b"PK\x01\x02") > limits.WORKBOOK_PARTS:
            raise self._over_limit(f"{limits.WORKBOOK_PARTS:,} parts")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS:
            raise self.damaged() from None
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in self._zip.infolist()}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def damaged(self) -> Fault:
        hint = "open it in a spreadsheet program, and save it as XLSX or ODS with no password"
        return Fault(error("bad-table", "the file is damaged, or is no XLSX or ODS workbook", hint, Span(self.file)))

    def elements(self, name: str, wanted: Collection[str]) -> Iterator[tuple[Element, Sequence[Element]]]:
        """Each whole element of a wanted name, and its ancestors. Everything else is dropped as it goes by."""
        self._check_size(name)
        try:
            yield from self._parse(name, wanted)
        except (ParseError, expat.ExpatError, LookupError, ValueError):
            raise self.damaged() from None

    def _check_size(self, name: str) -> None:
        """Refuse a part that passes a limit. Unpacking and counting is a hundred times faster than parsing it."""
        part = self._parts.get(name.lower())
        if part is None or part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.damaged()
        self._unpacked += part.file_size
        if self._unpacked > limits.WORKBOOK_UNPACKED_BYTES:
            raise self._over_limit(f"{limits.WORKBOOK_UNPACKED_BYTES // limits.MEGABYTE} MB, unpacked")
        self._budget.spend(Span(self.file), size=part.file_size)
        self._tags += sum(chunk.count(b"<") for chunk in self._chunks(name))
        if self._tags > limits.WORKBOOK_TAGS:
            raise self._over_limit(f"{limits.WORKBOOK_TAGS:,} XML tags")

    def _chunks(self, name: str) -> Iterator[bytes]:
        try:
            with self._zip.open(self._parts[name.lower()]) as part:
                while chunk := part.read(_CHUNK):
                    yield chunk
        except _ZIP_ERRORS:
            raise self.damaged() from None

    def _parse(self, name: str, wanted: Collection[str]) -> Iterator[tuple[Element, Sequence[Element]]]:
        parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
        prolog = expat.ParserCreate()
        prolog.StartDoctypeDeclHandler = self._refuse_doctype
        ancestors: list[Element] = []
        wanted_depth = row_bytes = 0
        for chunk in self._chunks(name):
            if not ancestors:
                prolog.Parse(chunk)
            if (row_bytes := row_bytes + len(chunk)) > limits.TABLE_ROW_BYTES:
                raise self._over_limit(f"{limits.TABLE_ROW_BYTES // limits.MEGABYTE} MB for one row")
            parser.feed(chunk)
            for event, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
                if event == "start":
                    ancestors.append(element)
                    if len(ancestors) > _DEPTH:
                        raise self.damaged()
                    if not wanted_depth and local_name(element) in wanted:
                        wanted_depth = len(ancestors)
                    continue
                ancestors.pop()
                if len(ancestors) < wanted_depth:
                    wanted_depth = 0
                    yield element, ancestors
                if not wanted_depth and ancestors:
                    row_bytes = 0
                    del ancestors[-1][:]
        parser.close()

    def _refuse_doctype(self, *_: object) -> None:
        """Refuse a DOCTYPE: no workbook has one, and its entities could name other files or multiply."""
        raise self.damaged()

    def _over_limit(self, limit: str) -> Fault:
        hint = "copy the table alone into a new workbook, or save it as CSV"
        return Fault(error("over-limit", f"the workbook passes the limit of {limit}", hint, Span(self.file)))


def local_name(element: Element) -> str:
    """An element's name without its namespace, which differs between strict and ordinary XLSX."""
    return element.tag.rpartition("}")[2]


class EmphasizedText(str):
    """A cell's text while its table is read, with its `parts`. As text, it follows its cell wherever that is moved."""

    parts: tuple[CellPart, ...]


def cell_text(parts: Sequence[CellPart]) -> str:
    """A cell's trimmed text. What is bold or italic all through it is the sheet's look, and is not kept."""
    text = "".join(part.text for part in parts).strip()
    words = [part for part in parts if part.text.strip()]
    bold, italic = len({part.bold for part in words}) > 1, len({part.italic for part in words}) > 1
    if not (bold or italic):
        return text
    inner = list(parts[parts.index(words[0]) :])
    while not inner[-1].text.strip():
        inner.pop()
    inner[0] = inner[0]._replace(text=inner[0].text.lstrip())
    inner[-1] = inner[-1]._replace(text=inner[-1].text.rstrip())
    emphasized = EmphasizedText(text)
    emphasized.parts = tuple(CellPart(part.text, bold and part.bold, italic and part.italic) for part in inner)
    return emphasized


def with_emphasis(card: Card) -> Card:
    """The card with plain text in its fields, and their emphasis beside them."""
    emphasis = {key: text.parts for key, text in card.fields.items() if isinstance(text, EmphasizedText)}
    if not emphasis:
        return card
    fields = {key: str(text) for key, text in card.fields.items()}
    return replace(card, name=str(card.name), fields=fields, emphasis=emphasis)


class CellProblem(NamedTuple):
    """What is the matter with a cell. `text` continues a sentence that starts with the cell."""

    is_error: bool
    text: str
    hint: str


NO_RESULT = CellProblem(
    True, "has a formula with no saved result", "open the file in a spreadsheet program and save it"
)


def error_value(text: str) -> CellProblem:
    """The problem of a cell that shows an error such as #REF!."""
    # Only a warning: sheets often have a #DIV/0! in a column of sums that no card prints.
    return CellProblem(False, f"shows the error {quoted(text)}, which is read as its text", "fix the formula")


class SheetRows:
    """The rows of one sheet, as a format's reader adds them. Raises Fault once they pass a size limit."""

    def __init__(self, file: str) -> None:
        self.name = ""
        self.lines: list[RawRow] = []
        self.layout = SheetLayout()
        self.pictures: set[tuple[int, int]] = set()
        """The row, and the column from 0, of each cell in which a picture starts."""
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

    def add_problem(self, problem: CellProblem, number: int, column: int) -> None:
        self._problems.setdefault((column, problem.is_error), (problem, []))[1].append(number)

    def merge_down(self, column: int, first: int, last: int) -> None:
        """Copy a cell that is merged over several rows into each of them."""
        start = bisect_left(self.lines, first, key=lambda line: line.number)
        top = self.lines[start] if start < len(self.lines) else None
        if top is None or top.number != first or not any(top.cells[column : column + 1]):
            return
        for place in range(start + 1, len(self.lines)):
            number, cells, _ = self.lines[place]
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
        if cells := sorted(self.pictures):
            names = listed([f"{column_letters(column)}{number}" for number, column in cells])
            message = f"the sheet has a picture at {names}, and pictures in a workbook are not read"
            hint = "to print one, save it as a file in the game's folder, and type the file's name in its cell"
            collector.add(warning("sheet-picture", message, hint, Span(self._file, cells[0][0], cells[0][1] + 1)))

    def _count_cells(self, width: int, cells: int, number: int) -> None:
        self._cells += cells
        check_size(len(self.lines), width, self._cells, Span(self._file, number))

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


def _read_named(sheet: SheetRef) -> SheetRows:
    rows = sheet.read()
    rows.name = sheet.name
    return rows


def _named_sheet(sheets: Iterator[SheetRef], name: Node, file: str) -> SheetRows:
    names = []
    for sheet in sheets:
        if sheet.name.strip().casefold() == name.text().strip().casefold():
            return _read_named(sheet)
        names.append(sheet.name)
    raise name.bad(f"names {quoted(name.text())}, but {file} has no such sheet", suggest(name.text(), names))


def _first_sheet(sheets: Iterator[SheetRef], file: str, collector: DiagnosticCollector) -> SheetRows:
    name, rows, others = "", None, []
    for sheet in sheets:
        if sheet.hidden or rows is not None:
            others.append(quoted(sheet.name) + (" (hidden)" if sheet.hidden else ""))
        elif (candidate := _read_named(sheet)).is_blank:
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
