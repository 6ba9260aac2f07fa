"""OpenDocument spreadsheets, which keep each cell's text as it is shown."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from xml.etree.ElementTree import Element

from cardgen.diagnostics import Span
from cardgen.model.cells import parse_whole
from cardgen.spec.tables.shapes import check_size
from cardgen.spec.workbooks.archive import Archive, local
from cardgen.spec.workbooks.page import NO_RESULT, Page, Tab, Trouble, shows_error

_TABLE, _TEXT, _OFFICE, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "text", "office", "style")
)
_VALUES = ("string-value", "value", "boolean-value", "date-value", "time-value")
_MOST_SPACES = 100


def ods_tabs(archive: Archive) -> Iterator[Tab]:
    hidden_styles: set[str | None] = set()
    for table, rows in groupby(_rows(archive, hidden_styles), key=lambda found: found[0]):
        read = partial(_page, (row for _, row in rows), archive.file)
        yield Tab(table.get(_TABLE + "name", ""), table.get(_TABLE + "style-name") in hidden_styles, read)


def _rows(archive: Archive, hidden_styles: set[str | None]) -> Iterator[tuple[Element, Element]]:
    """Each row with its table. The styles come first in the file, and those that hide a table are collected."""
    for element, ancestors in archive.elements("content.xml", ("table-properties", "table-row")):
        if element.get(_TABLE + "display") == "false" and ancestors:
            hidden_styles.add(ancestors[-1].get(_STYLE + "name"))
        elif element.tag == _TABLE + "table-row" and len(ancestors) > 3 and local(ancestors[2]) == "spreadsheet":
            yield ancestors[3], element


def _page(rows: Iterable[Element], file: str) -> Page:
    page = Page(file)
    merges = []
    number = 1
    for row in rows:
        texts: dict[int, str] = {}
        column = 0
        for cell in row:
            repeats = _times(cell, _TABLE + "number-columns-repeated")
            text, trouble = _cell(cell) if cell.tag == _TABLE + "table-cell" else ("", None)
            if text or trouble:
                check_size(0, column + repeats, 0, Span(file, number))
            if trouble:
                page.trouble(trouble, number, column)
            if text:
                texts.update(dict.fromkeys(range(column, column + repeats), text))
                if (height := _times(cell, _TABLE + "number-rows-spanned")) > 1:
                    merges.append((column, number, number + height - 1))
            column += repeats
        repeats = _times(row, _TABLE + "number-rows-repeated")
        if texts:
            check_size(repeats, 0, 0, Span(file, number))
            for copy in range(repeats):
                page.add(number + copy, texts, row.get(_TABLE + "visibility", "visible") != "visible")
        number += repeats
    for merge in merges:
        page.merge_down(*merge)
    return page


def _times(element: Element, attribute: str) -> int:
    text = element.get(attribute)
    return 1 if text is None else parse_whole(text) or 1


def _cell(cell: Element) -> tuple[str, Trouble | None]:
    paragraphs = ["".join(_words(child)) for child in cell if child.tag in (_TEXT + "p", _TEXT + "h")]
    if not paragraphs:
        value = next((cell.attrib[_OFFICE + name] for name in _VALUES if _OFFICE + name in cell.attrib), None)
        if value is None:
            return "", NO_RESULT if _TABLE + "formula" in cell.attrib else None
        is_number = _OFFICE + "value" in cell.attrib
        return (value.removesuffix(".0") if is_number else value).strip(), None
    text = "\n".join(paragraphs).strip()
    computed = _TABLE + "formula" in cell.attrib and not cell.get(_OFFICE + "string-value")
    return text, shows_error(text) if computed and text.startswith(("#", "Err:")) else None


def _words(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag == _TEXT + "s":
            yield " " * min(_times(child, _TEXT + "c"), _MOST_SPACES)
        elif child.tag in (_TEXT + "tab", _TEXT + "line-break"):
            yield "\t" if child.tag == _TEXT + "tab" else "\n"
        elif child.tag not in (_OFFICE + "annotation", _TEXT + "ruby-text"):
            yield from _words(child)
        yield child.tail or ""
