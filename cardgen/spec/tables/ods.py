"""Reads the sheets of an OpenDocument spreadsheet, which keeps each cell's text as it is shown."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from xml.etree.ElementTree import Element

from cardgen.diagnostics import Span
from cardgen.model.table import parse_whole
from cardgen.spec.tables.archive import Archive, local_name
from cardgen.spec.tables.row_types import check_size
from cardgen.spec.tables.workbook import NO_RESULT, CellProblem, SheetRef, SheetRows, error_value

_TABLE, _TEXT, _OFFICE, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "text", "office", "style")
)
_VALUES = ("string-value", "value", "boolean-value", "date-value", "time-value")
_LINES = (_TABLE + "table-column", _TABLE + "table-row")
_MOST_SPACES = 100


def ods_sheets(archive: Archive) -> Iterator[SheetRef]:
    """The sheets, in their order. Raises Fault."""
    hidden_styles: set[str | None] = set()
    for table, rows in groupby(_rows(archive, hidden_styles), key=lambda found: found[0]):
        read = partial(_read_sheet, (row for _, row in rows), archive.file)
        yield SheetRef(table.get(_TABLE + "name", ""), table.get(_TABLE + "style-name") in hidden_styles, read)


def _rows(archive: Archive, hidden_styles: set[str | None]) -> Iterator[tuple[Element, Element]]:
    """Each column and row, with its table. The styles that hide a table come first in the file, and are collected."""
    for element, ancestors in archive.elements("content.xml", ("table-properties", "table-column", "table-row")):
        if element.get(_TABLE + "display") == "false" and ancestors:
            hidden_styles.add(ancestors[-1].get(_STYLE + "name"))
        elif element.tag in _LINES and len(ancestors) > 3 and local_name(ancestors[2]) == "spreadsheet":
            yield ancestors[3], element


def _read_sheet(rows: Iterable[Element], file: str) -> SheetRows:
    sheet = SheetRows(file)
    merges = []
    number, columns = 1, 0
    for row in rows:
        hidden = row.get(_TABLE + "visibility", "visible") != "visible"
        if row.tag == _TABLE + "table-column":
            repeats = _repeat_count(row, _TABLE + "number-columns-repeated")
            sheet.layout.hide_columns(columns, repeats if hidden else 0)
            columns += repeats
            continue
        texts: dict[int, str] = {}
        column = 0
        for cell in row:
            repeats = _repeat_count(cell, _TABLE + "number-columns-repeated")
            text, problem = _cell_text(cell) if cell.tag == _TABLE + "table-cell" else ("", None)
            if text or problem:
                check_size(0, column + repeats, 0, Span(file, number))
            if problem:
                sheet.add_problem(problem, number, column)
            if text:
                texts.update(dict.fromkeys(range(column, column + repeats), text))
                if (height := _repeat_count(cell, _TABLE + "number-rows-spanned")) > 1:
                    merges.append((column, number, number + height - 1))
            column += repeats
        repeats = _repeat_count(row, _TABLE + "number-rows-repeated")
        if texts:
            check_size(repeats, 0, 0, Span(file, number))
            for copy in range(repeats):
                sheet.add(number + copy, texts, hidden)
        number += repeats
    for merge in merges:
        sheet.merge_down(*merge)
    return sheet


def _repeat_count(element: Element, attribute: str) -> int:
    text = element.get(attribute)
    return 1 if text is None else parse_whole(text) or 1


def _cell_text(cell: Element) -> tuple[str, CellProblem | None]:
    paragraphs = ["".join(_text_parts(child)) for child in cell if child.tag in (_TEXT + "p", _TEXT + "h")]
    if not paragraphs:
        value = next((cell.attrib[_OFFICE + name] for name in _VALUES if _OFFICE + name in cell.attrib), None)
        if value is None:
            return "", NO_RESULT if _TABLE + "formula" in cell.attrib else None
        is_number = _OFFICE + "value" in cell.attrib
        return (value.removesuffix(".0") if is_number else value).strip(), None
    text = "\n".join(paragraphs).strip()
    computed = _TABLE + "formula" in cell.attrib and not cell.get(_OFFICE + "string-value")
    return text, error_value(text) if computed and text.startswith(("#", "Err:")) else None


def _text_parts(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag == _TEXT + "s":
            yield " " * min(_repeat_count(child, _TEXT + "c"), _MOST_SPACES)
        elif child.tag in (_TEXT + "tab", _TEXT + "line-break"):
            yield "\t" if child.tag == _TEXT + "tab" else "\n"
        elif child.tag not in (_OFFICE + "annotation", _TEXT + "ruby-text"):
            yield from _text_parts(child)
        yield child.tail or ""
