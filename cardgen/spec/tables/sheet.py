"""Lines of cells, from text or a workbook, to records under headers."""

from collections.abc import Sequence

from cardgen.diagnostics import Fault, Span, counted, error, quoted, warning
from cardgen.model.cells import column_key
from cardgen.spec.report import Report
from cardgen.spec.tables.header import Expected, check_header, find_header
from cardgen.spec.tables.shapes import Line, Record, Records, check_size
from cardgen.spec.tables.vocabulary import MEANINGS


def sheet_records(lines: Sequence[Line], file: str, expected: Expected, report: Report) -> Records:
    if not lines:
        raise Fault(
            error("empty-table", "the table is empty", "write a header row, then a row for each card", Span(file))
        )
    if expected.header:
        header, body = _given_header(lines, file, expected, report)
    else:
        place = find_header(lines, expected)
        header, body = lines[place], lines[place + 1 :]
        if place:
            title = quoted(next(filter(None, lines[0].cells)))
            skipped = f"{counted(place, 'row')} above it, from {title}"
            report.note(f"took this row for the header, and skipped {skipped}", Span(file, header.number))
        check_header(header, body, expected, file, report)
    span = Span(file, header.number)
    positions = _positions(header, file, report)
    check_size(len(body), len(positions), len(body) * len(positions), span)
    body = _without_repeats(header, body, file, report)
    if not expected.header:
        _check_strays(header, body, file, report)
    cells = {key: (0, position + 1) for key, position in positions.items()}
    blanks = [""] * len(header.cells)
    rows = []
    for number, texts in body:
        padded = texts + blanks[len(texts) :]
        fields = {key: padded[position] for key, position in positions.items()}
        if any(fields.values()):
            rows.append(Record(fields, Span(file, number), cells))
    return Records({key: header.cells[position] for key, position in positions.items()}, rows, span)


def _given_header(lines: Sequence[Line], file: str, expected: Expected, report: Report) -> tuple[Line, Sequence[Line]]:
    header = Line(lines[0].number, list(expected.header))
    if all(column_key(given) == column_key(cell) for given, cell in zip(header.cells, lines[0].cells, strict=False)):
        message = "this row looks like a header, but `header` says that the file has none, so it is a card"
        hint = "remove the row, or remove `header` from game.yaml"
        report.add(warning("unclear-header", message, hint, Span(file, header.number)))
    return header, lines


def _positions(header: Line, file: str, report: Report) -> dict[str, int]:
    """Each named column's place, by key. A repeated header gets a number."""
    keys = [column_key(cell) for cell in header.cells]
    positions: dict[str, int] = {}
    taken = set(keys)
    for position, key in enumerate(keys):
        if key in positions:
            spare = spare_key(key, taken)
            taken.add(spare)
            at = Span(file, header.number, position + 1)
            message = f"columns {positions[key] + 1} and {position + 1} are both {quoted(header.cells[position])}"
            if key not in MEANINGS["count"]:
                report.add(warning("repeated-column", f"{message}, so the later is read as {spare}", "rename one", at))
            positions[spare] = position
        elif key:
            positions[key] = position
    return positions


def spare_key(key: str, taken: set[str]) -> str:
    return next(spare for number in range(2, len(taken) + 3) if (spare := f"{key}_{number}") not in taken)


def _without_repeats(header: Line, body: Sequence[Line], file: str, report: Report) -> Sequence[Line]:
    """Long sheets and joined files repeat their header."""
    repeats = {line.number for line in body if line.cells == header.cells} if len(header.cells) > 1 else set()
    if repeats:
        report.note(f"skipped {counted(len(repeats), 'repeat')} of the header", Span(file, min(repeats)))
    return [line for line in body if line.number not in repeats]


def _check_strays(header: Line, body: Sequence[Line], file: str, report: Report) -> None:
    """Warn of text under no header, once for each column and once for all that is past the last."""
    width = len(header.cells)
    for column in (*(place for place, cell in enumerate(header.cells) if not cell), width):
        end = None if column == width else column + 1
        if strays := [line for line in body if any(line.cells[column:end])]:
            position, text = next((at, cell) for at, cell in enumerate(strays[0].cells[column:], column + 1) if cell)
            more = f", like {counted(len(strays) - 1, 'more row')}" if len(strays) > 1 else ""
            message = f"{quoted(text)} is in column {position}, which has no header, so it is left out{more}"
            hint = "give the column a header; or, if a comma split a cell of a CSV file, put that cell in quotes"
            report.add(warning("stray-cell", message, hint, Span(file, strays[0].number, position)))
