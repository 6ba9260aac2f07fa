"""Lines of cells, from text or a workbook, to records under headers."""

from collections.abc import Sequence

from cardgen.diagnostics import Fault, Span, counted, error, quoted, warning
from cardgen.model.cells import column_key
from cardgen.spec.report import Report
from cardgen.spec.tables.delimited import is_plain_text
from cardgen.spec.tables.header import Expected, check_header, find_header
from cardgen.spec.tables.shapes import Line, Record, Records, check_size
from cardgen.spec.tables.vocabulary import MEANINGS


def sheet_records(lines: Sequence[Line], file: str, expected: Expected, report: Report) -> Records:
    if not lines:
        hint = "write a header row, then a row for each card"
        raise Fault(error("empty-table", "the table is empty", hint, Span(file)))
    header, body = (_given_header if expected.header else _found_header)(lines, file, expected, report)
    span = Span(file, header.number)
    check_size(len(body), len(header.cells), len(body) * len(header.cells), span)
    positions = _positions(header, file, report)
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
    header = Line(lines[0].number, expected.header)
    at = Span(file, header.number)
    if all(column_key(given) == column_key(cell) for given, cell in zip(header.cells, lines[0].cells, strict=False)):
        message = "this row looks like a header, but `header` says that the file has none, so it is a card"
        report.add(warning("unclear-header", message, "remove the row, or remove `header` from game.yaml", at))
    if wider := next((line for line in lines if len(line.cells) > len(header.cells)), None):
        text = f"read only the {counted(len(header.cells), 'column')} that `header` names"
        report.note(text, Span(file, wider.number))
    _note_headings(Line(-1, header.cells), lines, file, report)
    return header, lines


def _found_header(lines: Sequence[Line], file: str, expected: Expected, report: Report) -> tuple[Line, Sequence[Line]]:
    place = find_header(lines, expected)
    header, body = lines[place], lines[place + 1 :]
    at = Span(file, header.number)
    if is_plain_text(file) and all(len(line.cells) == 1 for line in lines):
        if not expected.hits(header.cells):
            report.note("found no header, so every line is a card's name", Span(file))
            return Line(lines[0].number, ["name"]), lines
        if column_key(header.cells[0]) not in MEANINGS["name"]:
            report.note(f"took {quoted(header.cells[0])} for the header, and not for a card", at)
    if place:
        title = quoted(next(filter(None, lines[0].cells)))
        report.note(f"took this row for the header, and skipped {counted(place, 'row')} above it, from {title}", at)
    check_header(header, body, expected, file, report)
    body = _without_repeats(header, body, file, report)
    _check_strays(header, body, file, report)
    _note_headings(header, body, file, report)
    return header, body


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
    repeats = [line.number for line in body if line.cells == header.cells]
    if not repeats or len(header.cells) == 1:
        return body
    report.note(f"skipped {counted(len(repeats), 'repeat')} of the header", Span(file, repeats[0]))
    return [line for line in body if line.cells != header.cells]


def _check_strays(header: Line, body: Sequence[Line], file: str, report: Report) -> None:
    """Warn of text under no header, once for each column."""
    named = {column for column, cell in enumerate(header.cells) if cell}
    first_unnamed = min(set(range(len(named) + 1)) - named)
    strays: dict[int, list[Line]] = {}
    for line in body:
        for column in range(first_unnamed, len(line.cells)):
            if line.cells[column] and column not in named:
                strays.setdefault(column, []).append(line)
    for column, (line, *more) in sorted(strays.items()):
        if column == 0 and _numbers_rows([it.cells[0] for it in body]):
            report.note("left out the first column, which has no header and numbers the rows", Span(file, line.number))
            continue
        message = f"{quoted(line.cells[column])} is left out, as column {column + 1} has no header"
        hint = "give the column a header; or, if a comma split a cell of a CSV file, put that cell in quotes"
        also = f", and so {'is' if len(more) == 1 else 'are'} {len(more):,} more below it" if more else ""
        report.add(warning("stray-cell", message + also, hint, Span(file, line.number, column + 1)))


def _numbers_rows(cells: list[str]) -> bool:
    return any(cells == [str(number) for number in range(first, first + len(cells))] for first in (0, 1))


def _note_headings(header: Line, body: Sequence[Line], file: str, report: Report) -> None:
    """A section's heading or a footnote cannot be told from a card with only a name, so say that it is one."""
    lone = [place for place, line in enumerate(body) if len(line.cells) == 1]
    if len(header.cells) == 1 or len(lone) * 2 >= len(body):
        return
    for place in lone:
        number, (text,) = body[place]
        if number > (body[place - 1] if place else header).number + 1 or text[0] in "#-=/*" or text.isupper():
            how = "if it is a heading or a remark, remove it or give it a count of 0"
            report.note(f"read {quoted(text)} as a card, though its other cells are blank; {how}", Span(file, number))
            return
