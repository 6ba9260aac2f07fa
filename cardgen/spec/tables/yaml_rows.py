"""Turns a list of rows, in game.yaml or in a YAML or JSON file, into records."""

from collections import Counter

from cardgen.diagnostics import Fault, error, listed, quoted, suggest, warning
from cardgen.model.node import Node
from cardgen.model.table import column_key
from cardgen.spec.collector import DiagnosticCollector
from cardgen.spec.keys import is_typo, repeated_key
from cardgen.spec.tables.row_types import RawRow, Record, Records, check_size, trim_rows

_KEYS_COMPARED = 30
_ROWS_HINT = "write a list with a dash before each row, like - {name: Fireball, count: 2}"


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
            written.append((row, _cells(row, headers, collector)))
    check_size(len(written), len(headers), len(written) * len(headers), rows.span)
    _check_spelling([cells for _, cells in written], collector)
    records = []
    for row, cells in written:
        fields = dict.fromkeys(headers, "") | {key: _cell_text(cell) for key, cell in cells.items()}
        places = {key: (cell.span.line or 0, cell.span.column or 1) for key, cell in cells.items()}
        records.append(Record(fields, row.span, places))
    return Records(headers, records, rows.key or rows.span)


def _cells(row: Node, headers: dict[str, str], collector: DiagnosticCollector) -> dict[str, Node]:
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
