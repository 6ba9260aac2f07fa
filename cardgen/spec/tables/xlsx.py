"""Reads the sheets of an XLSX workbook, which keeps each cell's value apart from the format that shows it."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple
from xml.etree.ElementTree import Element

from cardgen.diagnostics import quoted
from cardgen.model.text_style import CellPart
from cardgen.spec.tables.number_format import (
    BUILT_IN,
    UnknownFormat,
    show_general,
    show_iso_date,
    show_number,
    show_text,
)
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

_CELL = re.compile(r"([A-Z]{1,3})(\d{1,9})")
# A character in UTF-16, which takes a pair for an emoji. Half a pair is no character, and stays as it is written.
_ESCAPE = re.compile(r"_x(?i:(d[89ab][0-9a-f]{2})__x(d[c-f][0-9a-f]{2})|(?!d[89a-f])([0-9a-f]{4}))_")
_PICTURE_FORMULA = re.compile(r'(?:_xlfn\.|IFERROR\(__xludf\.DUMMYFUNCTION\(")?(?:IMAGE|DISPIMG)\(', re.IGNORECASE)
_YES = ("1", "true")

_Emphasis = tuple[bool, bool]
"""Whether a font is bold, and whether it is italic."""
_String = str | list[tuple[str, _Emphasis | None]]
"""Plain text, or runs with their own fonts. A run with none has the cell's."""


class _CellStyle(NamedTuple):
    """A cell's number format and font."""

    code: str = "General"
    emphasis: _Emphasis = (False, False)


def xlsx_sheets(archive: Archive) -> Iterator[SheetRef]:
    """The worksheets, in their order. Raises Fault."""
    return iter(_Workbook(archive).sheets)


class _Workbook:
    """An XLSX file's list of sheets, with the strings and styles that they share."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        main = next((part for kind, part in self._links("").values() if kind == "officeDocument"), "")
        links = self._links(main)
        self._parts = dict(links.values())
        self._from_1904 = self._uncomputed = False
        self.sheets = []
        for element, _ in archive.elements(main, ("workbookPr", "calcPr", "sheet")):
            self._from_1904 |= element.get("date1904") in _YES
            self._uncomputed |= element.get("fullCalcOnLoad") in _YES
            link = next((value for name, value in element.items() if name.endswith("}id")), "")
            kind, part = links.get(link, ("", ""))
            if kind == "worksheet":
                hidden = element.get("state", "visible") != "visible"
                self.sheets.append(SheetRef(element.get("name", ""), hidden, partial(self._read_sheet, part)))

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that this one points to, by id."""
        folder = posixpath.dirname(part)
        links = {}
        for link, _ in self._archive.elements(_links_part(part), ("Relationship",)):
            target = posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
            links[link.get("Id", "")] = link.get("Type", "").rpartition("/")[2], target
        return links

    @cached_property
    def _strings(self) -> list[_String]:
        part = self._parts.get("sharedStrings", "")
        return [_read_string(item) for item, _ in self._archive.elements(part, ("si",))]

    @cached_property
    def _styles(self) -> dict[str, _CellStyle]:
        """Each cell style, by its number."""
        codes, styles = dict(BUILT_IN), []
        fonts: dict[str, _Emphasis] = {}
        part, wanted = self._parts.get("styles", ""), ("numFmt", "font", "xf")
        for element, ancestors in self._archive.elements(part, wanted) if part in self._archive else ():
            parent = local_name(ancestors[-1]) if ancestors else ""
            if parent == "numFmts":
                codes[element.get("numFmtId", "")] = element.get("formatCode", "")
            elif parent == "fonts":
                fonts[str(len(fonts))] = _emphasis(element)
            elif parent == "cellXfs":
                styles.append((element.get("numFmtId", "0"), element.get("fontId", "0")))
        return {
            str(style): _CellStyle(codes.get(number, f"[built-in {number}]"), fonts.get(font, (False, False)))
            for style, (number, font) in enumerate(styles)
        }

    def _read_sheet(self, part: str) -> SheetRows:
        sheet = SheetRows(self._archive.file)
        formulas: list[tuple[int, int, str]] = []
        number = 0
        try:
            for element, _ in self._archive.elements(part, ("col", "row", "mergeCell")):
                if local_name(element) == "row":
                    number = int(element.get("r", number + 1))
                    sheet.add(number, self._row_texts(element, number, sheet, formulas), element.get("hidden") in _YES)
                elif local_name(element) == "col":
                    if element.get("hidden") in _YES or element.get("width") == "0":
                        first = int(element.get("min", 0))
                        sheet.layout.hide_columns(first - 1, int(element.get("max", first)) - first + 1)
                elif len(corners := _CELL.findall(element.get("ref", ""))) == 2:
                    sheet.merge_down(_column_index(corners[0][0]), int(corners[0][1]), int(corners[1][1]))
            sheet.pictures.update(self._pasted_pictures(part))
        except (ValueError, IndexError):
            raise self._archive.damaged() from None
        # Some libraries that write workbooks put 0 for every result, and ask for them all to be computed on opening.
        if self._uncomputed and all(value == "0" for _, _, value in formulas):
            for number, column, _ in formulas:
                sheet.add_problem(NO_RESULT, number, column)
        return sheet

    def _pasted_pictures(self, part: str) -> Iterator[tuple[int, int]]:
        """The row and column under the top left corner of each picture that lies over a sheet."""
        links = self._links(part).values() if _links_part(part) in self._archive else ()
        for drawing in {name for kind, name in links if kind == "drawing" and name in self._archive}:
            for anchor, _ in self._archive.elements(drawing, ("oneCellAnchor", "twoCellAnchor", "absoluteAnchor")):
                if anchor.find(".//{*}blip") is not None:
                    yield int(anchor.findtext("{*}from/{*}row", "0")) + 1, int(anchor.findtext("{*}from/{*}col", "0"))

    def _row_texts(
        self, row: Element, number: int, sheet: SheetRows, formulas: list[tuple[int, int, str]]
    ) -> dict[int, str]:
        space = row.tag.removesuffix("row")
        texts = {}
        column = -1
        for cell in row.iterfind(space + "c"):
            place = cell.get("r")
            column = _column_index(place.rstrip("0123456789")) if place else column + 1
            kind, value = cell.get("t", "n"), cell.findtext(space + "v", "")
            formula = cell.findtext(space + "f")
            # Excel saves a picture that is placed in a cell as an error, with a link to its metadata.
            if (value == "#VALUE!" and cell.get("vm")) or (formula and _PICTURE_FORMULA.match(formula)):
                sheet.pictures.add((number, column))
                continue
            if formula is not None:
                if value:
                    formulas.append((number, column, value))
                # A result that is blank text is saved too, as an empty element.
                elif kind not in ("str", "inlineStr") or len(cell) == 1:
                    sheet.add_problem(NO_RESULT, number, column)
            inline = cell.find(space + "is") if kind == "inlineStr" else None
            if inline is None and (not value or kind == "inlineStr"):
                continue
            style = self._styles.get(cell.get("s", "0")) or _CellStyle()
            if inline is not None:
                text = _show_string(_read_string(inline), style)
            elif kind in ("s", "str"):
                text = _show_string(self._strings[int(value)] if kind == "s" else _unescape(value), style)
            else:
                text, problem = self._show_value(kind, value, style.code)
                text = text.strip()
                if problem:
                    sheet.add_problem(problem, number, column)
            if text:
                texts[column] = text
        return texts

    def _show_value(self, kind: str, value: str, code: str) -> tuple[str, CellProblem | None]:
        if kind == "b":
            return "TRUE" if value in _YES else "FALSE", None
        if kind == "e":
            return value, error_value(value)
        try:
            return show_iso_date(value, code) if kind == "d" else show_number(float(value), code, self._from_1904), None
        except UnknownFormat:
            plain = show_iso_date(value, "General") if kind == "d" else show_general(float(value))
            text = f"cannot be shown in its format {quoted(code)}, so it is read as {plain}"
            return plain, CellProblem(False, text, "choose a simpler format, or type the cell as text")


def _links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


@cache
def _column_index(letters: str) -> int:
    """A column's place from 0."""
    if not _CELL.fullmatch(letters + "1"):
        raise ValueError(letters)
    return sum(26**power * (ord(letter) - ord("A") + 1) for power, letter in enumerate(reversed(letters))) - 1


def _read_string(item: Element) -> _String:
    """A string, without the readings that Japanese Excel keeps beside it."""
    runs = []
    for run in item:
        if local_name(run) in ("t", "r"):
            font = next((_emphasis(child) for child in run if local_name(child) == "rPr"), None)
            runs.append(("".join(part.text or "" for part in run.iter() if local_name(part) == "t"), font))
    if len({font for _, font in runs}) < 2:
        return _unescape("".join(text for text, _ in runs))
    return [(_unescape(text), font) for text, font in runs]


def _emphasis(font: Element) -> _Emphasis:
    marks = {local_name(child) for child in font if child.get("val", "1") in _YES}
    return "b" in marks, "i" in marks


def _show_string(string: _String, style: _CellStyle) -> str:
    """A string as its cell shows it, trimmed."""
    if isinstance(string, str):
        return string and show_text(string, style.code).strip()
    text = cell_text([CellPart(words, *(font or style.emphasis)) for words, font in string])
    shown = show_text(text, style.code)
    return text if shown == text else shown.strip()


def _unescape(text: str) -> str:
    if "_x" in text:
        text = _ESCAPE.sub(lambda match: bytes.fromhex("".join(match.groups(""))).decode("utf-16-be"), text)
    return text.replace("\r\n", "\n").replace("\r", "\n")
