"""Chooses a workbook's format and its sheet."""

from collections.abc import Iterator

from cardgen.diagnostics import Fault, Span, error, listed, quoted, suggest
from cardgen.model.node import Node
from cardgen.spec.report import Report
from cardgen.spec.tables.budget import Budget
from cardgen.spec.tables.shapes import Line
from cardgen.spec.workbooks.archive import Archive
from cardgen.spec.workbooks.ods import ods_tabs
from cardgen.spec.workbooks.page import Page, Tab
from cardgen.spec.workbooks.xlsx import xlsx_tabs


def read_workbook(data: bytes, file: str, sheet: Node | None, budget: Budget, report: Report) -> list[Line]:
    """The lines of the named sheet, or else of the first that is neither hidden nor empty. Raises Fault."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        message = "the workbook has a password, or is in Excel's old XLS format"
        raise Fault(error("bad-table", message, "save it as XLSX with no password", Span(file)))
    archive = Archive(data, file, budget)
    tabs = ods_tabs(archive) if "content.xml" in archive else xlsx_tabs(archive)
    page = _first(tabs, file, report) if sheet is None else _named(tabs, sheet, file)
    page.tell(report)
    return page.lines


def _named(tabs: Iterator[Tab], sheet: Node, file: str) -> Page:
    names = []
    for tab in tabs:
        if tab.name.strip().casefold() == sheet.text().strip().casefold():
            return tab.read()
        names.append(tab.name)
    raise sheet.bad(f"names {quoted(sheet.text())}, but {file} has no such sheet", suggest(sheet.text(), names))


def _first(tabs: Iterator[Tab], file: str, report: Report) -> Page:
    name, page, others = "", None, []
    for tab in tabs:
        if tab.hidden or page is not None:
            others.append(quoted(tab.name) + (" (hidden)" if tab.hidden else ""))
        elif (candidate := tab.read()).is_blank:
            others.append(f"{quoted(tab.name)} (empty)")
        else:
            name, page = tab.name, candidate
    how = "choose another with {file: FILE, sheet: NAME} in game.yaml"
    if page is None:
        message = f"no visible sheet holds a table; the workbook has {listed(others) or 'none'}"
        raise Fault(error("empty-table", message, f"fill one in, or {how}", Span(file)))
    if others:
        report.note(f"read the sheet {quoted(name)}, and not {listed(others, 'or', most=30)}; {how}", Span(file))
    return page
