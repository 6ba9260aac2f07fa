"""The three ways to give a table in game.yaml, and the choice of a reader for a file."""

from collections.abc import Collection
from pathlib import Path

from cardgen.diagnostics import Fault, Span, error, nearest, quoted
from cardgen.files import GameFiles, shown
from cardgen.model.cells import column_key
from cardgen.model.node import Node
from cardgen.model.table import Table
from cardgen.spec import keys
from cardgen.spec.assets import file_name, find_file
from cardgen.spec.encoding import decode
from cardgen.spec.keys import Section
from cardgen.spec.locate import TABLE_FORMATS, TABLE_SUFFIXES, YAML_SUFFIXES
from cardgen.spec.report import Report
from cardgen.spec.tables.cards import make_table
from cardgen.spec.tables.columns import name_columns
from cardgen.spec.tables.delimited import read_delimited
from cardgen.spec.tables.header import Expected
from cardgen.spec.tables.listed import as_lines, find_rows, listed_records
from cardgen.spec.tables.shapes import Choices, Records
from cardgen.spec.tables.sheet import sheet_records


def column_keys(table: Table) -> Collection[str]:
    """Every key that the table's rows have, both of a column with two."""
    return table.rows[0].fields.keys()


class TableReader:
    """Reads one game's tables. Its methods raise Fault, and a table that they return has at least one row."""

    def __init__(self, files: GameFiles, report: Report) -> None:
        self._files = files
        self._report = report
        self.exhausted = False

    def read(self, node: Node) -> Table:
        if isinstance(node.value, tuple):
            return self._table(self._listed(node, Choices()), Choices())
        if isinstance(node.value, str):
            if node.value and not Path(node.value).suffix:
                raise node.bad("must be a table's file or a list of rows", f"write [{node.value}] for a list")
            return self._file(find_file(node, self._files), node.span, Choices())
        if not any(nearest(key, keys.TABLE) == "file" for key in node.value):
            raise node.bad("must be a list of rows, or name a file", "put a dash before each row, or add file: NAME")
        section = Section(node, keys.TABLE, self._report)
        entries = section.entries
        choices = Choices(
            sheet=entries.get("sheet"),
            columns={column_key(key): value for key, value in entries["columns"].entries().items()}
            if "columns" in entries
            else {},
            header=tuple(item.text().strip() for item in entries["header"].items()) if "header" in entries else (),
        )
        file = entries["file"]
        return self._file(self._files.find(file_name(file), file.span), file.span, choices)

    def read_bare(self, path: Path) -> Table:
        return self._file(path, Span(shown(path)), Choices())

    def _file(self, path: Path, at: Span, choices: Choices) -> Table:
        suffix, file = path.suffix.lower(), shown(path)
        if suffix not in TABLE_SUFFIXES:
            raise Fault(
                error("bad-table", f"cannot read {quoted(path.name)} as a table", f"save it as {TABLE_FORMATS}", at)
            )
        text = decode(self._files.read(path, at), file, self._report)
        if suffix in YAML_SUFFIXES:
            from cardgen.spec.yaml_nodes import parse_yaml

            rows = find_rows(parse_yaml(text, file, self._report), choices.sheet, self._report)
            return self._table(self._listed(rows, choices), choices)
        expected = Expected(choices)
        return self._table(
            sheet_records(read_delimited(text, file, suffix, expected), file, expected, self._report), choices
        )

    def _listed(self, rows: Node, choices: Choices) -> Records:
        if lines := as_lines(rows):
            return sheet_records(lines, rows.span.file, Expected(choices), self._report)
        return listed_records(rows, self._report)

    def _table(self, records: Records, choices: Choices) -> Table:
        if not records.rows:
            raise Fault(error("empty-table", "the table has no rows", "add a row below the header", records.span))
        return make_table(name_columns(records, choices.columns, self._report), self._report)
