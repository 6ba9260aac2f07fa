"""Turns the rows of a text table, a workbook, or a YAML or JSON list into records under their headers."""

from collections import Counter
from collections.abc import Sequence

from cardgen.diagnostics import DiagnosticCollector, Fault, Span, counted, error, listed, quoted, suggest, warning
from cardgen.model.node import Node
from cardgen.model.table import column_key, looks_like_number
from cardgen.spec.keys import is_typo, repeated_key
from cardgen.spec.tables.csv_file import is_plain_text
from cardgen.spec.tables.header import MEANINGS, HeaderHints, check_header, find_header
from cardgen.spec.tables.row_types import RawRow, Record, Records, assumed_card, check_size, trim_rows

_KEYS_COMPARED = 30
_ROWS_HINT = "write a list with a dash before each row, like - {name: Fireball, count: 2}"


def sheet_records(lines: Sequence[RawRow], file: str, hints: HeaderHints, collector: DiagnosticCollector) -> Records:
    """The rows below the header, by column key. Raises Fault if the sheet is empty or too big."""
    if not lines:
        hint = "write a header row, then a row for each card"
        raise Fault(error("empty-table", "the table is empty", hint, Span(file)))
    header, body = (_given_header if hints.header else _found_header)(lines, file, hints, collector)
    span = Span(file, header.number)
    check_size(len(body), len(header.cells), len(body) * len(header.cells), span)
    positions = _column_positions(header, file, collector)
    cells = {key: (0, position + 1) for key, position in positions.items()}
    blanks = [""] * len(header.cells)
    rows = []
    for number, texts, _ in body:
        padded = texts + blanks[len(texts) :]
        fields = {key: padded[position] for key, position in positions.items()}
        if any(fields.values()):
            rows.append(Record(fields, Span(file, number), cells))
    return Records({key: header.cells[position] for key, position in positions.items()}, rows, span)


def find_rows(top: Node, sheet: Node | None, collector: DiagnosticCollector) -> Node:
    """The list of rows in a file: the file itself, or one of its keys, which `sheet` may choose."""
    if not top.value:
        raise Fault(error("empty-table", "the table is empty", _ROWS_HINT, top.span))
    lists: dict[str, Node] = {}
    if isinstance(top.value, dict):
        lists = {key: node for key, node in top.value.items() if isinstance(node.value, tuple)}
    if sheet is not None:
        if sheet.text() not in lists:
            raise sheet.bad(f"names no list of rows in {top.span.file}", suggest(sheet.text(), lists))
        return lists[sheet.text()]
    if isinstance(top.value, tuple):
        return top
    of_rows = {key: node for key, node in lists.items() if any(isinstance(row.value, dict) for row in node.items())}
    choices = of_rows or lists
    if not choices:
        raise Fault(error("bad-table", "the file holds no list of rows", _ROWS_HINT, top.span))
    key = next(iter(choices))
    if len(choices) > 1:
        message = f"the file holds several lists: {listed([quoted(name) for name in choices])}"
        hint = f"choose one in game.yaml, like {{file: FILE, sheet: {key}}}, or make them one list of rows"
        raise Fault(error("bad-table", message, hint, top.span))
    if others := [quoted(name) for name in top.entries() if name != key]:
        collector.note(f"read the rows under {quoted(key)}, and not {listed(others, 'or')}", choices[key].span)
    return choices[key]


def as_sheet(rows: Node) -> list[RawRow] | None:
    """A list of lists as the sheet that it is, or None for any other list."""
    if not rows.items() or not all(isinstance(row.value, tuple) for row in rows.items()):
        return None
    lines = (RawRow(row.span.line or 1, list(map(_cell_text, row.items()))) for row in rows.items())
    return trim_rows(lines, rows.span.file)


def list_records(rows: Node, collector: DiagnosticCollector) -> Records:
    """A record for each row, with a column for every key that any row has. Plain text is a row's name."""
    headers: dict[str, str] = {}
    written = []
    for row in rows.items():
        if isinstance(row.value, tuple):
            collector.add(
                error("bad-table", "this row is a list, and not a name or keys and values", _ROWS_HINT, row.span)
            )
        elif row.value:
            written.append((row, _cells_by_key(row, headers, collector)))
    check_size(len(written), len(headers), len(written) * len(headers), rows.span)
    _check_spelling([cells for _, cells in written], collector)
    records = []
    for row, cells in written:
        fields = dict.fromkeys(headers, "") | {key: _cell_text(cell) for key, cell in cells.items()}
        places = {key: (cell.span.line or 0, cell.span.column or 1) for key, cell in cells.items()}
        records.append(Record(fields, row.span, places))
    return Records(headers, records, rows.key or rows.span)


def spare_key(key: str, taken: set[str]) -> str:
    """The key with the lowest number after it that is not taken: `cost_2`."""
    return next(spare for number in range(2, len(taken) + 3) if (spare := f"{key}_{number}") not in taken)


def _given_header(
    lines: Sequence[RawRow], file: str, hints: HeaderHints, collector: DiagnosticCollector
) -> tuple[RawRow, Sequence[RawRow]]:
    header = RawRow(lines[0].number, hints.header)
    at = Span(file, header.number)
    if all(column_key(given) == column_key(cell) for given, cell in zip(header.cells, lines[0].cells, strict=False)):
        message = "this row looks like a header, but `header` says that the file has none, so it is a card"
        collector.add(warning("unclear-header", message, "remove the row, or remove `header` from game.yaml", at))
    if wider := next((line for line in lines if len(line.cells) > len(header.cells)), None):
        text = f"read only the {counted(len(header.cells), 'column')} that `header` names"
        collector.note(text, Span(file, wider.number))
    _check_headings(RawRow(-1, header.cells), lines, file, collector)
    return header, lines


def _found_header(
    lines: Sequence[RawRow], file: str, hints: HeaderHints, collector: DiagnosticCollector
) -> tuple[RawRow, Sequence[RawRow]]:
    place = find_header(lines, hints)
    header, body = lines[place], lines[place + 1 :]
    at = Span(file, header.number)
    if is_plain_text(file) and all(len(line.cells) == 1 for line in lines):
        if not hints.score(header.cells):
            collector.note("found no header, so every line is a card's name", Span(file))
            return RawRow(lines[0].number, ["name"]), lines
        if not hints.is_known(header.cells[0]):
            message = f"{quoted(header.cells[0])} is taken for the header, and not for a card"
            hint = 'if it is the header, write "name" in its place; if it is a card, add the line "name" above it'
            collector.add(warning("skipped-row", message, hint, at))
    if place and body and _is_like_card(above := lines[place - 1], header, body[0]):
        message = f"{quoted(next(filter(None, above.cells)))} looks like a card, but rows above the header are skipped"
        hint = "move the header to the top; or, if this is a title, leave a blank row below it"
        collector.add(warning("skipped-row", message, hint, Span(file, above.number)))
    elif place:
        title = quoted(next(filter(None, lines[0].cells)))
        collector.note(f"took this row for the header, and skipped {counted(place, 'row')} above it, from {title}", at)
    check_header(header, body, hints, file, collector)
    body = _without_repeats(header, body, file, collector)
    _check_stray_cells(header, body, file, collector)
    _check_headings(header, body, file, collector)
    return header, body


def _is_like_card(above: RawRow, header: RawRow, card: RawRow) -> bool:
    """Whether the row just above the header has numbers where a card has, as when a sort has moved the header."""
    own, usual = ([place for place, cell in enumerate(row.cells) if looks_like_number(cell)] for row in (above, card))
    return above.number + 1 == header.number and bool(own) and own == usual


def _column_positions(header: RawRow, file: str, collector: DiagnosticCollector) -> dict[str, int]:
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
                collector.add(
                    warning("repeated-column", f"{message}, so the later is read as {spare}", "rename one", at)
                )
            positions[spare] = position
        elif key:
            positions[key] = position
    return positions


def _without_repeats(
    header: RawRow, body: Sequence[RawRow], file: str, collector: DiagnosticCollector
) -> Sequence[RawRow]:
    """The rows without repeats of the header, which long sheets and joined files have."""
    words = list(map(str.lower, header.cells))
    repeats = {
        line.number
        for line in body
        if line.cells[-1].lower() == words[-1] and list(map(str.lower, line.cells)) == words
    }
    if not repeats or len(header.cells) == 1:
        return body
    collector.note(f"skipped {counted(len(repeats), 'repeat')} of the header", Span(file, min(repeats)))
    return [line for line in body if line.number not in repeats]


def _check_stray_cells(header: RawRow, body: Sequence[RawRow], file: str, collector: DiagnosticCollector) -> None:
    """Warn of text under no header, once for each column."""
    named = {column for column, cell in enumerate(header.cells) if cell}
    first_unnamed = min(set(range(len(named) + 1)) - named)
    strays: dict[int, list[RawRow]] = {}
    for line in body:
        for column in range(first_unnamed, len(line.cells)):
            if line.cells[column] and column not in named:
                strays.setdefault(column, []).append(line)
    for column, (line, *more) in sorted(strays.items()):
        if column == 0 and _are_row_numbers([row.cells[0] for row in body]):
            collector.note(
                "left out the first column, which has no header and numbers the rows", Span(file, line.number)
            )
            continue
        message = f"{quoted(line.cells[column])} is left out, as column {column + 1} has no header"
        hint = "give the column a header; or, if a comma split a cell of a CSV file, put that cell in quotes"
        also = f", and so {'is' if len(more) == 1 else 'are'} {len(more):,} more below it" if more else ""
        at = Span(file, line.number, column + 1)
        # A spreadsheet exports rows of one length, so a longer row was split where it was typed.
        if column >= header.width > 0:
            collector.add(error("bad-table", message + also, hint, at))
        else:
            collector.add(warning("stray-cell", message + also, hint, at))


def _are_row_numbers(cells: list[str]) -> bool:
    return any(cells == [str(number) for number in range(first, first + len(cells))] for first in (0, 1))


def _check_headings(header: RawRow, body: Sequence[RawRow], file: str, collector: DiagnosticCollector) -> None:
    """Ask about a row that may be a heading or a footnote. It cannot be told from a card with only a name."""
    lone = [place for place, line in enumerate(body) if len(line.cells) == 1]
    if len(header.cells) == 1 or len(lone) * 2 >= len(body):
        return
    capitals = sum(line.cells[0].isupper() for line in body) * 2 > len(body)
    for place in lone:
        number, (text,), _ = body[place]
        apart = number > (body[place - 1] if place else header).number + 1
        if apart or text[0] in "#-=/*" or (text.isupper() and not capitals):
            collector.add(assumed_card(f"{quoted(text)} looks like a heading or a remark", Span(file, number)))
            return


def _cells_by_key(row: Node, headers: dict[str, str], collector: DiagnosticCollector) -> dict[str, Node]:
    cells: dict[str, Node] = {}
    for header, cell in ({"name": row} if isinstance(row.value, str) else row.entries()).items():
        key = column_key(header)
        if key in cells:
            collector.add(repeated_key(header, cells[key], cell.key or cell.span))
        elif key:
            cells[key] = cell
            headers.setdefault(key, header.strip())
    return cells


def _check_spelling(rows: list[dict[str, Node]], collector: DiagnosticCollector) -> None:
    """Warn of a key that looks mistyped. Any key makes a column, so it would silently leave a cell blank."""
    uses = Counter(key for cells in rows for key in cells)
    common = [key for key, times in uses.most_common(_KEYS_COMPARED) if times > 1]
    for cells in rows:
        for key, cell in cells.items():
            if uses[key] == 1 and not any(map(str.isdigit, key)):
                meant = next((other for other in common if other not in cells and is_typo(key, other)), None)
                if meant and uses[meant] * 2 >= len(rows):
                    message = f"only this row has {quoted(key)}, and it lacks {quoted(meant)}, which others have"
                    collector.add(warning("unclear-column", message, f'did you mean "{meant}"?', cell.key or cell.span))


def _cell_text(cell: Node) -> str:
    """A value as a cell's text. A list reads `a, b`, as in a spreadsheet, and a mapping `a: 1, b: 2`."""
    if isinstance(cell.value, str):
        return cell.value.replace("\r\n", "\n").strip()
    if isinstance(cell.value, tuple):
        return ", ".join(map(_cell_text, cell.value))
    return ", ".join(f"{key}: {_cell_text(value)}" for key, value in cell.value.items())
