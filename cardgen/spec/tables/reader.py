"""The three ways to give a table in game.yaml, and the choice of a reader for a file."""

from collections.abc import Collection
from pathlib import Path

from cardgen import limits
from cardgen.diagnostics import Fault, Span, error, nearest, quoted
from cardgen.files import GameFiles, shown
from cardgen.model.cells import column_key, parse_flag
from cardgen.model.node import Node
from cardgen.model.table import Table
from cardgen.spec import keys
from cardgen.spec.assets import find_file
from cardgen.spec.encoding import decode
from cardgen.spec.keys import Section
from cardgen.spec.locate import TABLE_FORMATS, TABLE_SUFFIXES, WORKBOOK_SUFFIXES, YAML_SUFFIXES
from cardgen.spec.report import Report, Reported
from cardgen.spec.tables.budget import Budget
from cardgen.spec.tables.cards import make_table
from cardgen.spec.tables.columns import name_columns
from cardgen.spec.tables.delimited import read_delimited
from cardgen.spec.tables.header import Expected
from cardgen.spec.tables.listed import as_lines, find_rows, listed_records
from cardgen.spec.tables.shapes import Choices, Line, Records
from cardgen.spec.tables.sheet import sheet_records
from cardgen.spec.tables.totals import without_totals

_TREE_SUFFIXES = (*YAML_SUFFIXES, ".json")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def column_keys(table: Table) -> Collection[str]:
    """Every key that the table's rows have, both of a column with two."""
    return table.rows[0].fields.keys()


class TableReader:
    """Reads one game's tables. Its methods raise Fault or Reported, and their tables have at least one row."""

    def __init__(self, files: GameFiles, report: Report) -> None:
        self.budget = Budget()
        self._files = files
        self._report = report

    def read(self, node: Node) -> Table:
        if isinstance(node.value, tuple):
            return self._list(node, Choices())
        if isinstance(node.value, str):
            if node.value and not Path(node.value).suffix:
                hint = f"add the file's ending, like .csv, or write a list in brackets: [{quoted(node.value)[1:-1]}]"
                raise node.bad("must be a table's file or a list of rows", hint)
            return self.read_file(find_file(node, self._files), node.span, Choices())
        if not any(nearest(key, keys.TABLE) == "file" for key in node.value):
            raise node.bad("must be a list of rows, or name a file", "put a dash before each row, or add file: NAME")
        section = Section(node, keys.TABLE, self._report)
        path = section.need("file", lambda name: find_file(name, self._files), "cards.csv")
        choices = Choices(
            section.get("sheet", _sheet), section.get("columns", _columns) or {}, section.get("header", _header)
        )
        if path is None or section.failed:
            raise Reported
        return self.read_file(path, section.spans["file"], choices)

    def read_file(self, path: Path, at: Span, choices: Choices) -> Table:
        suffix, file = path.suffix.lower(), shown(path)
        if suffix not in TABLE_SUFFIXES:
            message = f"{quoted(path.name)} is not a kind of table that cardgen reads"
            raise Fault(error("bad-table", message, f"save it as {TABLE_FORMATS}", at))
        data = self._files.read(path, at, _byte_limit(suffix))
        # A workbook is often saved under a CSV's name.
        if suffix in WORKBOOK_SUFFIXES or data.startswith(_WORKBOOK_STARTS):
            from cardgen.spec.workbooks.reader import read_workbook

            return self._sheet(read_workbook(data, file, choices.sheet, self.budget, self._report), file, choices)
        self.budget.spend(at, size=len(data))
        text = decode(data, file, self._report)
        if suffix in _TREE_SUFFIXES:
            return self.read_tree(self._tree(text, file, suffix), choices)
        if choices.sheet is not None:
            self._report.add(choices.sheet.bad(f"is given, but {path.name} has no sheets", "remove it").diagnostic)
        return self._sheet(read_delimited(text, file, Expected(choices), self._report), file, choices)

    def read_tree(self, top: Node, choices: Choices) -> Table:
        """The table in a YAML or JSON file that is already parsed."""
        return self._list(find_rows(top, choices.sheet, self._report), choices)

    def _tree(self, text: str, file: str, suffix: str) -> Node:
        from cardgen.spec.json_nodes import parse_json
        from cardgen.spec.yaml_nodes import parse_yaml

        return (parse_json if suffix == ".json" and text.strip() else parse_yaml)(text, file, self._report)

    def _list(self, rows: Node, choices: Choices) -> Table:
        if lines := as_lines(rows):
            return self._sheet(lines, rows.span.file, choices)
        if choices.header is not None:
            problem = f"is given, but the rows in {rows.span.file} name their own columns"
            self._report.add(choices.header.bad(problem, "remove it, or rename them with columns").diagnostic)
        return make_table(self._named(listed_records(rows, self._report), choices), self._report)

    def _sheet(self, lines: list[Line], file: str, choices: Choices) -> Table:
        records = self._named(sheet_records(lines, file, Expected(choices), self._report), choices)
        return make_table(without_totals(records, self._report), self._report)

    def _named(self, records: Records, choices: Choices) -> Records:
        if not records.rows:
            hint = "add a row for each card; if this row is one, name its columns with header: [name, ...]"
            raise Fault(error("empty-table", "the table has no rows", hint, records.span))
        cells = len(records.rows) * (len(records.headers) + len(choices.columns))
        self.budget.spend(records.span, rows=len(records.rows), cells=cells)
        return name_columns(records, choices.columns, self._report)


def _byte_limit(suffix: str) -> int:
    if suffix in WORKBOOK_SUFFIXES:
        return limits.BINARY_FILE_BYTES
    return limits.YAML_FILE_BYTES if suffix in _TREE_SUFFIXES else limits.TEXT_FILE_BYTES


def _sheet(node: Node) -> Node:
    if not node.text():
        raise node.bad("is blank", "write the sheet's name, or remove the key")
    return node


def _columns(node: Node) -> dict[str, Node]:
    for key, header in node.entries().items():
        if not header.text().strip() or not key.strip():
            raise header.bad("names no column", "write it like name: HEADER, with the header that the file has")
    return {column_key(key): header for key, header in node.entries().items()}


def _header(node: Node) -> Node:
    names = [item.text().strip() for item in node.items()]
    if not any(names) or (isinstance(node.value, str) and (node.value.isdigit() or parse_flag(node.value) is not None)):
        hint = "list the columns of a file with no header row, like [name, count]; a header row is found by itself"
        raise node.bad("must be a list of column names", hint)
    return node
