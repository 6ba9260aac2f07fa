"""Excel workbooks, which keep each cell's value apart from the format that shows it."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property, partial
from xml.etree.ElementTree import Element

from cardgen.diagnostics import quoted
from cardgen.spec.workbooks.archive import Archive, local
from cardgen.spec.workbooks.number_format import BUILT_IN, UnknownFormat, general, show_number, show_text
from cardgen.spec.workbooks.page import NO_RESULT, Page, Tab, Trouble, shows_error

_CELL = re.compile(r"([A-Z]{1,3})(\d{1,9})")
_ESCAPE = re.compile(r"_x((?![dD][89a-fA-F])[0-9a-fA-F]{4})_")
_YES = ("1", "true")


def xlsx_tabs(archive: Archive) -> Iterator[Tab]:
    return iter(_Workbook(archive).tabs)


class _Workbook:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        main = next((part for kind, part in self._links("").values() if kind == "officeDocument"), "")
        links = self._links(main)
        self._parts = dict(links.values())
        self._from_1904 = self._uncomputed = False
        self.tabs = []
        for element, _ in archive.elements(main, ("workbookPr", "calcPr", "sheet")):
            self._from_1904 |= element.get("date1904") in _YES
            self._uncomputed |= element.get("fullCalcOnLoad") in _YES
            link = next((value for name, value in element.items() if name.endswith("}id")), "")
            kind, part = links.get(link, ("", ""))
            if kind == "worksheet":
                hidden = element.get("state", "visible") != "visible"
                self.tabs.append(Tab(element.get("name", ""), hidden, partial(self._page, part)))

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that this one points to, by id."""
        folder, name = posixpath.split(part)
        links = {}
        for link, _ in self._archive.elements(posixpath.join(folder, "_rels", f"{name}.rels"), ("Relationship",)):
            target = posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
            links[link.get("Id", "")] = link.get("Type", "").rpartition("/")[2], target
        return links

    @cached_property
    def _strings(self) -> list[str]:
        part = self._parts.get("sharedStrings", "")
        return [_text(item) for item, _ in self._archive.elements(part, ("si",))]

    @cached_property
    def _formats(self) -> dict[str, str]:
        """The number format of each cell style, by the style's number."""
        codes, styles = dict(BUILT_IN), []
        part = self._parts.get("styles", "")
        for element, ancestors in self._archive.elements(part, ("numFmt", "xf")) if part in self._archive else ():
            parent = local(ancestors[-1]) if ancestors else ""
            if parent == "numFmts":
                codes[element.get("numFmtId", "")] = element.get("formatCode", "")
            elif parent == "cellXfs":
                styles.append(element.get("numFmtId", "0"))
        return {str(style): codes.get(number, f"[built-in {number}]") for style, number in enumerate(styles)}

    def _page(self, part: str) -> Page:
        page = Page(self._archive.file)
        formulas: list[tuple[int, int, str]] = []
        number = 0
        try:
            for element, _ in self._archive.elements(part, ("row", "mergeCell")):
                if local(element) == "row":
                    number = int(element.get("r", number + 1))
                    page.add(number, self._row(element, number, page, formulas), element.get("hidden") in _YES)
                elif len(corners := _CELL.findall(element.get("ref", ""))) == 2:
                    page.merge_down(_column(corners[0][0]), int(corners[0][1]), int(corners[1][1]))
        except (ValueError, IndexError):
            raise self._archive.damaged() from None
        # Some libraries that write workbooks put 0 for every result, and ask for them all to be computed on opening.
        if self._uncomputed and all(value == "0" for _, _, value in formulas):
            for number, column, _ in formulas:
                page.trouble(NO_RESULT, number, column)
        return page

    def _row(self, row: Element, number: int, page: Page, formulas: list[tuple[int, int, str]]) -> dict[int, str]:
        space = row.tag.removesuffix("row")
        texts = {}
        column = -1
        for cell in row.iterfind(space + "c"):
            place = cell.get("r")
            column = _column(place.rstrip("0123456789")) if place else column + 1
            kind, value = cell.get("t", "n"), cell.findtext(space + "v", "")
            if cell.find(space + "f") is not None:
                if value:
                    formulas.append((number, column, value))
                elif kind not in ("str", "inlineStr"):
                    page.trouble(NO_RESULT, number, column)
            if kind == "inlineStr":
                value = "".join(map(_text, cell.iterfind(space + "is")))
            if value:
                text, trouble = self._shown(kind, value, self._formats.get(cell.get("s", "0"), "General"))
                if trouble:
                    page.trouble(trouble, number, column)
                if text := text.strip():
                    texts[column] = text
        return texts

    def _shown(self, kind: str, value: str, code: str) -> tuple[str, Trouble | None]:
        if kind in ("s", "str", "inlineStr"):
            text = self._strings[int(value)] if kind == "s" else _unescaped(value) if kind == "str" else value
            return show_text(text, code), None
        if kind == "b":
            return "TRUE" if value in _YES else "FALSE", None
        if kind == "e":
            return value, shows_error(value)
        if kind == "d":
            return value.removesuffix("Z").removesuffix("T00:00:00").replace("T", " "), None
        try:
            return show_number(float(value), code, self._from_1904), None
        except UnknownFormat:
            plain = general(float(value))
            problem = f"cannot be shown in its format {quoted(code)}, so it is read as {plain}"
            return plain, Trouble(False, problem, "choose a simpler format, or type the cell as text")


@cache
def _column(letters: str) -> int:
    """A column's place from 0."""
    if not _CELL.fullmatch(letters + "1"):
        raise ValueError(letters)
    return sum(26**power * (ord(letter) - ord("A") + 1) for power, letter in enumerate(reversed(letters))) - 1


def _text(item: Element) -> str:
    """A string with its runs joined, and without the readings that Japanese Excel keeps beside it."""
    runs = (run for child in item if local(child) in ("t", "r") for run in child.iter() if local(run) == "t")
    return _unescaped("".join(run.text or "" for run in runs))


def _unescaped(text: str) -> str:
    if "_x" in text:
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return text.replace("\r\n", "\n").replace("\r", "\n")
