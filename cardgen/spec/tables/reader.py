"""Reads a table as game.yaml gives it: a list of rows, a file's name, or a file with options such as `where`."""

import codecs
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cardgen import limits
from cardgen.diagnostics import (
    DiagnosticCollector,
    Fault,
    Reported,
    Span,
    counted,
    error,
    listed,
    nearest,
    quoted,
    warning,
)
from cardgen.files import GameFiles, shown
from cardgen.model.condition import BadCondition, Condition, parse_condition
from cardgen.model.node import Node
from cardgen.model.table import Card, Table, column_key, parse_flag
from cardgen.spec import keys
from cardgen.spec.find_files import locate_file
from cardgen.spec.find_game import TABLE_FORMATS, TABLE_SUFFIXES, WORKBOOK_SUFFIXES, YAML_SUFFIXES
from cardgen.spec.keys import Section
from cardgen.spec.overrides import Override, override_cells
from cardgen.spec.tables.columns import make_table, name_columns
from cardgen.spec.tables.csv_file import read_delimited
from cardgen.spec.tables.header import HeaderHints
from cardgen.spec.tables.non_card_rows import check_error_values, check_rows, without_totals
from cardgen.spec.tables.records import as_sheet, find_rows, list_records, sheet_records
from cardgen.spec.tables.row_types import RawRow, Records, SheetLayout, TableBudget, TableFile, TableOptions
from cardgen.spec.tables.translated_columns import with_first_language, with_translations
from cardgen.spec.text_file import read_text, without_fence

_TREE_SUFFIXES = (*YAML_SUFFIXES, ".json")
# Python has these among its text codecs, but no table is saved in them. Some are very slow, or give half characters.
_NOT_FOR_FILES = ("charmap", "idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7")
_OLD_EXCEL_START = b"\xd0\xcf\x11\xe0"
_WORKBOOK_STARTS = (b"PK\x03\x04", _OLD_EXCEL_START)


class TableReader:
    """Reads one game's tables. Its methods raise Fault or Reported, and their tables have at least one row."""

    def __init__(self, files: GameFiles, collector: DiagnosticCollector) -> None:
        self.budget, self.filter = TableBudget(), RowFilter()
        self.languages: tuple[str, ...] = ()
        self.overrides: tuple[Override, ...] = ()
        self.named: list[TableFile] = []
        """Each file that `read` was asked for."""
        self._files = files
        self._collector = collector

    def read(self, node: Node) -> Table:
        """The table that a value in game.yaml holds or names."""
        if isinstance(node.value, tuple):
            return self._from_list(node, TableOptions(languages=self.languages))
        if isinstance(node.value, str):
            if node.value and not Path(node.value).suffix:
                hint = f"add the file's ending, like .csv, or write a list in brackets: [{quoted(node.value)[1:-1]}]"
                raise node.bad("must be a table's file or a list of rows", hint)
            return self._read_named(node, TableOptions(languages=self.languages))
        if not any(nearest(key, keys.TABLE) == "file" for key in node.value):
            raise node.bad("must be a list of rows, or name a file", "put a dash before each row, or add file: NAME")
        section = Section(node, keys.TABLE, self._collector)
        section.need("file", Node.text, "cards.csv")
        options = TableOptions(
            sheet=section.get("sheet", lambda text: _filled(text, "the sheet's name")),
            columns=section.get("columns", _columns_option) or {},
            header=section.get("header", _header_option),
            encoding=section.get("encoding", _encoding_option),
            where=section.get("where", lambda text: _filled(text, "a condition, like type = unit")),
            url=section.get("url", lambda text: _filled(text, "the table's address")),
            languages=self.languages,
        )
        if section.failed:
            raise Reported
        return self._read_named(section.entries["file"], options)

    def _read_named(self, name: Node, options: TableOptions) -> Table:
        path = locate_file(name, self._files)
        self.named.append(TableFile(path, name.span, options))
        try:
            self._files.find(name.text().strip(), name.span)
        except Fault as fault:
            hint = "fetch it from its url: cardgen pull" if options.url else fault.diagnostic.hint
            raise Fault(replace(fault.diagnostic, hint=hint)) from None
        return self.read_file(path, name.span, options, encoding_example(name.text()))

    def read_file(self, path: Path, at: Span, options: TableOptions, example: str) -> Table:
        """The table in a file of any format. `example` comes from `encoding_example`."""
        return self.read_bytes(self._files.read(path, at, byte_limit(path, at)), path, at, options, example)

    def read_bytes(self, data: bytes, path: Path, at: Span, options: TableOptions, example: str) -> Table:
        """The table that `path` would hold if it had this `data`."""
        suffix, file = path.suffix.lower(), shown(path)
        # A workbook is often saved under a CSV's name.
        if suffix in WORKBOOK_SUFFIXES or data.startswith(_WORKBOOK_STARTS):
            self._refuse(options.encoding, f"{path.name} is a workbook, which needs none")
            return self._from_workbook(data, file, options)
        self.budget.spend(at, size=len(data))
        encoding = options.encoding.text().strip() if options.encoding else None
        text = without_fence(read_text(data, file, self._collector, encoding, example))
        if suffix in _TREE_SUFFIXES:
            return self.read_tree(self._parse_tree(text, file, suffix), options)
        self._refuse(options.sheet, f"{path.name} has no sheets")
        return self._from_sheet(read_delimited(text, file, HeaderHints(options), self._collector), file, options)

    def read_tree(self, top: Node, options: TableOptions) -> Table:
        """The table in a YAML or JSON file that is already parsed."""
        return self._from_list(find_rows(top, options.sheet, self._collector), options)

    def _refuse(self, option: Node | None, reason: str, hint: str = "remove it") -> None:
        """Report an option, if it is given, that cannot apply to this table."""
        if option is not None:
            self._collector.add(option.bad(f"is given, but {reason}", hint).diagnostic)

    def _parse_tree(self, text: str, file: str, suffix: str) -> Node:
        from cardgen.spec.json_parser import parse_json
        from cardgen.spec.yaml_parser import parse_yaml

        return (parse_json if suffix == ".json" and text.strip() else parse_yaml)(text, file, self._collector)

    def _from_list(self, rows: Node, options: TableOptions) -> Table:
        if lines := as_sheet(rows):
            return self._from_sheet(lines, rows.span.file, options)
        reason = f"the rows in {rows.span.file} name their own columns"
        self._refuse(options.header, reason, "remove it, or rename them with columns")
        return self._table(self._name_columns(list_records(rows, self._collector), options), options)

    def _from_workbook(self, data: bytes, file: str, options: TableOptions) -> Table:
        from cardgen.spec.tables.ods import ods_sheets
        from cardgen.spec.tables.workbook import Archive, read_sheet, with_emphasis
        from cardgen.spec.tables.xlsx import xlsx_sheets

        if data.startswith(_OLD_EXCEL_START):
            message = "the workbook has a password, or is in Excel's old XLS format"
            raise Fault(error("bad-table", message, "save it as XLSX with no password", Span(file)))
        archive = Archive(data, file, self.budget)
        sheets = ods_sheets(archive) if "content.xml" in archive else xlsx_sheets(archive)
        sheet = read_sheet(sheets, options.sheet, file, self._collector)
        table = self._from_sheet(sheet.lines, file, options, sheet.layout, sheet.name)
        return replace(table, rows=tuple(map(with_emphasis, table.rows)), sheet=sheet.name)

    def _from_sheet(
        self,
        lines: list[RawRow],
        file: str,
        options: TableOptions,
        layout: SheetLayout | None = None,
        sheet: str | None = None,
    ) -> Table:
        records = self._name_columns(sheet_records(lines, file, HeaderHints(options), self._collector), options)
        if layout is None:
            check_error_values(records, self._collector)
        records, layout = without_totals(records, self._collector), layout or SheetLayout()
        check_rows(records, layout, self._collector)
        hidden = frozenset(
            key for key, (_, place) in records.rows[0].cells.items() if place - 1 in layout.hidden_columns
        )
        if headers := [quoted(header) for key, header in records.headers.items() if key in hidden]:
            text = f"hidden columns are read, but the default face leaves them out: {listed(headers)}"
            self._collector.note(text, records.span)
        return self._table(records, options, hidden, sheet)

    def _table(
        self, records: Records, options: TableOptions, hidden: frozenset[str] = frozenset(), sheet: str | None = None
    ) -> Table:
        records = override_cells(records, sheet, self.overrides)
        table = make_table(self.filter.kept(records, options, self._collector), self._collector, hidden)
        return with_translations(table, options.languages, self._collector)

    def _name_columns(self, records: Records, options: TableOptions) -> Records:
        if not records.rows:
            hint = "add a row for each card; if this row is one, name its columns with header: [name, ...]"
            raise Fault(error("empty-table", "the table has no rows", hint, records.span))
        cells = len(records.rows) * (len(records.headers) + len(options.columns))
        self.budget.spend(records.span, rows=len(records.rows), cells=cells)
        return name_columns(with_first_language(records, options.languages), options.columns, self._collector)


def encoding_example(name: str, bare: bool = False) -> str:
    """How game.yaml would name the encoding of the table `name`. For a bare table it is a whole game.yaml."""
    table = f"{{file: {json.dumps(name, ensure_ascii=False)}, encoding: cp1252}}"
    return f"decks: {{cards: {{cards: {table}}}}} in a game.yaml beside it" if bare else f"{table} in game.yaml"


def byte_limit(path: Path, at: Span) -> int:
    """The most bytes that a table's file may have. Raises Fault if its name is not that of a table."""
    suffix = path.suffix.lower()
    if suffix not in TABLE_SUFFIXES:
        message = f"{quoted(path.name)} is not a kind of table that cardgen reads"
        raise Fault(error("bad-table", message, f"save it as {TABLE_FORMATS}", at))
    if suffix in WORKBOOK_SUFFIXES:
        return limits.BINARY_FILE_BYTES
    return limits.YAML_FILE_BYTES if suffix in _TREE_SUFFIXES else limits.TEXT_FILE_BYTES


class RowFilter:
    """Applies each `where` of one game."""

    def __init__(self) -> None:
        self._left_out: dict[tuple[Span, str], dict[int, Card]] = {}
        """For each table, by its header and sheet: the rows that nothing has taken yet, by their places in it."""

    def kept(self, records: Records, options: TableOptions, collector: DiagnosticCollector) -> Records:
        """The records that meet the table's condition, or all if it has none. Raises Fault if there are none."""
        source = records.span, options.sheet.text().strip().casefold() if options.sheet else ""
        if options.where is None:
            self._left_out[source] = {}
            return records
        # Faults in rows that are left out are not this deck's.
        whole = make_table(records)
        condition = _read_condition(options.where, whole)
        meets = [condition.holds(card) for card in whole.rows]
        if not any(meets):
            column = condition.comparisons[0]
            values = listed([quoted(value) for value in dict.fromkeys(map(column.cell, whole.rows))])
            message = f"no row of {records.span.file} meets {quoted(options.where.text())}"
            raise Fault(error("empty-table", message, f"its {column.column} has {values}", options.where.span))
        for message, hint in condition.absent_values(whole.rows):
            collector.add(warning("unknown-value", message, hint, options.where.span))
        before = self._left_out.get(source, dict(enumerate(whole.rows)))
        self._left_out[source] = {place: card for place, card in before.items() if card.count and not meets[place]}
        return records._replace(rows=[row for row, kept in zip(records.rows, meets, strict=True) if kept])

    def note_left_out(self, collector: DiagnosticCollector) -> None:
        """Name the rows that are in no deck, since a mistyped cell would else lose its card without a word."""
        for rows in self._left_out.values():
            if cards := list(rows.values()):
                names = listed([quoted(card.name) for card in cards], most=5)
                collector.note(f"no `where` keeps {counted(len(cards), 'row')}: {names}", cards[0].span)


def _read_condition(node: Node, table: Table) -> Condition:
    try:
        return parse_condition(node.text(), table)
    except BadCondition as bad:
        problem, hint = bad.args
        raise node.bad(f"is no condition on this table: {problem}", hint) from None


def _filled(node: Node, wanted: str) -> Node:
    if not node.text():
        raise node.bad("is blank", f"write {wanted}, or remove the key")
    return node


def _columns_option(node: Node) -> dict[str, Node]:
    for key, header in node.entries().items():
        if not header.text().strip() or not key.strip():
            raise header.bad("names no column", "write it like name: HEADER, with the header that the file has")
    return {column_key(key): header for key, header in node.entries().items()}


def _header_option(node: Node) -> Node:
    names = [item.text().strip() for item in node.items()]
    if not any(names) or (isinstance(node.value, str) and (node.value.isdigit() or parse_flag(node.value) is not None)):
        hint = "list the columns of a file with no header row, like [name, count]; a header row is found by itself"
        raise node.bad("must be a list of column names", hint)
    return node


def _encoding_option(node: Node) -> Node:
    name = node.text().strip()
    with suppress(LookupError, ValueError):
        "".encode(name)  # This refuses codecs that are not for text, such as zip.
        if codecs.lookup(name).name not in _NOT_FOR_FILES:
            return node
    hint = "write one such as cp1252 (Western), cp1250 (Central European), cp1251 (Cyrillic), mac_roman or shift_jis"
    raise node.bad(f"cannot be {quoted(name)}", hint)
