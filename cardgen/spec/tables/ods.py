"""Reads the sheets of an OpenDocument spreadsheet, which keeps each cell's text as it is shown."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from xml.etree.ElementTree import Element

from cardgen import limits
from cardgen.diagnostics import Span
from cardgen.model.table import parse_whole
from cardgen.model.text_style import CellPart
from cardgen.spec.tables.row_types import check_size
from cardgen.spec.tables.workbook import (
    NO_RESULT,
    Archive,
    CellProblem,
    SheetRef,
    SheetRows,
    cell_text,
    error_value,
    local_name,
)

_TABLE, _TEXT, _OFFICE, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "text", "office", "style")
)
_VALUES = ("string-value", "value", "boolean-value", "date-value", "time-value")
_LINES = (_TABLE + "table-column", _TABLE + "table-row")
_IMAGE = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}image"
_MOST_SPACES = 100
_FORMATTING = "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}"
_BOLD = ("bold", "600", "700", "800", "900")


class _Styles:
    """What the file's styles say, by their names. They come before its tables."""

    def __init__(self) -> None:
        self.hidden: set[str | None] = set()
        self._fonts: dict[str | None, Element] = {}

    def add(self, name: str | None, properties: Element) -> None:
        if properties.get(_TABLE + "display") == "false":
            self.hidden.add(name)
        elif name and local_name(properties) == "text-properties":
            self._fonts[name] = properties

    def applied(self, name: str | None, around: CellPart) -> CellPart:
        """The emphasis of text in this style, within text that has `around`'s."""
        if (font := self._fonts.get(name)) is None:
            return around
        weight, slant = font.get(_FORMATTING + "font-weight"), font.get(_FORMATTING + "font-style")
        return CellPart("", weight in _BOLD if weight else around.bold, slant != "normal" if slant else around.italic)


def ods_sheets(archive: Archive) -> Iterator[SheetRef]:
    """The sheets, in their order. Raises Fault."""
    styles = _Styles()
    for table, rows in groupby(_rows(archive, styles), key=lambda found: found[0]):
        read = partial(_read_sheet, (row for _, row in rows), styles, archive.file)
        yield SheetRef(table.get(_TABLE + "name", ""), table.get(_TABLE + "style-name") in styles.hidden, read)


def _rows(archive: Archive, styles: _Styles) -> Iterator[tuple[Element, Element]]:
    """Each column, row and picture on the page, with its table. The styles on the way are added to `styles`."""
    wanted = ("table-properties", "text-properties", "table-column", "table-row", "image")
    for element, ancestors in archive.elements("content.xml", wanted):
        if element.tag not in (*_LINES, _IMAGE) and ancestors:
            styles.add(ancestors[-1].get(_STYLE + "name"), element)
        elif len(ancestors) > 3 and local_name(ancestors[2]) == "spreadsheet":
            yield ancestors[3], element


def _read_sheet(rows: Iterable[Element], styles: _Styles, file: str) -> SheetRows:
    sheet = SheetRows(file)
    merges = []
    number, columns = 1, 0
    column_styles: dict[int, str | None] = {}
    for row in rows:
        if row.tag == _IMAGE:  # It is anchored to the page, and so has no cell of its own.
            sheet.pictures.add((1, 0))
            continue
        hidden = row.get(_TABLE + "visibility", "visible") != "visible"
        if row.tag == _TABLE + "table-column":
            repeats = _repeat_count(row, _TABLE + "number-columns-repeated")
            sheet.layout.hide_columns(columns, repeats if hidden else 0)
            last = min(columns + repeats, limits.TABLE_COLUMNS)
            column_styles |= dict.fromkeys(range(columns, last), row.get(_TABLE + "default-cell-style-name"))
            columns += repeats
            continue
        texts: dict[int, str] = {}
        column = 0
        for cell in row:
            repeats = _repeat_count(cell, _TABLE + "number-columns-repeated")
            style = cell.get(_TABLE + "style-name") or column_styles.get(column)
            text, problem = _cell_text(cell, style, styles) if cell.tag == _TABLE + "table-cell" else ("", None)
            if next(cell.iter(_IMAGE), None) is not None:
                sheet.pictures.add((number, min(column, limits.TABLE_COLUMNS)))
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


def _cell_text(cell: Element, style: str | None, styles: _Styles) -> tuple[str, CellProblem | None]:
    paragraphs = [child for child in cell if child.tag in (_TEXT + "p", _TEXT + "h")]
    if not paragraphs:
        value = next((cell.attrib[_OFFICE + name] for name in _VALUES if _OFFICE + name in cell.attrib), None)
        if value is None:
            return "", NO_RESULT if _TABLE + "formula" in cell.attrib else None
        is_number = _OFFICE + "value" in cell.attrib
        return (value.removesuffix(".0") if is_number else value).strip(), None
    font = styles.applied(style, CellPart(""))
    text = cell_text([part for line in paragraphs for part in (CellPart("\n"), *_text_parts(line, font, styles))])
    computed = _TABLE + "formula" in cell.attrib and not cell.get(_OFFICE + "string-value")
    return text, error_value(text) if computed and text.startswith(("#", "Err:")) else None


def _text_parts(element: Element, around: CellPart, styles: _Styles) -> Iterator[CellPart]:
    _, bold, italic = own = styles.applied(element.get(_TEXT + "style-name"), around)
    yield CellPart(element.text or "", bold, italic)
    for child in element:
        if child.tag == _TEXT + "s":
            yield CellPart(" " * min(_repeat_count(child, _TEXT + "c"), _MOST_SPACES))
        elif child.tag in (_TEXT + "tab", _TEXT + "line-break"):
            yield CellPart("\t" if child.tag == _TEXT + "tab" else "\n")
        elif child.tag not in (_OFFICE + "annotation", _TEXT + "ruby-text"):
            yield from _text_parts(child, own, styles)
        yield CellPart(child.tail or "", bold, italic)
