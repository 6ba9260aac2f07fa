"""Which columns are the name, the count and the id, and those that `columns` renames."""

from collections.abc import Mapping

from cardgen.diagnostics import Span, error, listed, quoted, suggest, warning
from cardgen.model.cells import column_key, parse_whole
from cardgen.model.node import Node
from cardgen.spec.report import Report, Reported
from cardgen.spec.tables.shapes import Record, Records
from cardgen.spec.tables.sheet import spare_key
from cardgen.spec.tables.vocabulary import MEANINGS, is_like_count


def name_columns(records: Records, columns: Mapping[str, Node], report: Report) -> Records:
    """The records with each such column under its new key too. `headers` lists it under the new key alone."""
    sources = _chosen(records, columns, report)
    free = {key: column_key(header) for key, header in records.headers.items() if key not in sources.values()}
    for meaning, words in MEANINGS.items():
        found = [key for word in words for key, typed in free.items() if typed == word]
        if found and meaning not in columns:
            sources[meaning] = found[0]
            if meaning == "count" and len(found) > 1:
                _two_counts(records, found, report)
    if "count" not in sources and "count" not in columns:
        _check_like_count(records, free, report)
    if all(key == source for key, source in sources.items()):
        return records
    return _renamed(records, sources)


def _chosen(records: Records, columns: Mapping[str, Node], report: Report) -> dict[str, str]:
    sources = {key: column_key(node.text()) for key, node in columns.items()}
    missing = [
        error(
            "missing-column",
            f"the table in {records.span.file} has no column {quoted(node.text())}",
            suggest(node.text(), records.headers.values()),
            node.span,
        )
        for key, node in columns.items()
        if sources[key] not in records.headers
    ]
    if missing:
        report.add(*missing)
        raise Reported
    return sources


def _header_span(records: Records, key: str) -> Span:
    line, column = records.rows[0].cells.get(key, (0, None))
    return Span(records.span.file, line or records.span.line, column)


def _two_counts(records: Records, found: list[str], report: Report) -> None:
    headers = [records.headers[key] for key in found]
    message = f"{listed([quoted(header) for header in headers])} could each be the number of copies"
    hint = f"rename one, or choose in game.yaml: {{file: FILE, columns: {{count: {headers[0]}}}}}"
    report.add(error("two-counts", message, hint, _header_span(records, found[1])))


def _check_like_count(records: Records, free: Mapping[str, str], report: Report) -> None:
    for key in filter(is_like_count, free):
        if any(parse_whole(row.fields[key]) not in (None, 1) for row in records.rows):
            header = records.headers[key]
            message = f"{quoted(header)} looks like the number of copies, but is not read as it: each card counts once"
            hint = (
                f'call the column "count", or write {{file: FILE, columns: {{count: {quoted(header)}}}}} in game.yaml'
            )
            report.add(warning("unclear-column", message, hint, _header_span(records, key)))
            return


def _renamed(records: Records, sources: dict[str, str]) -> Records:
    for key in list(sources):
        if key in records.headers and key not in sources.values():
            sources[spare_key(key, {*records.headers, *sources})] = key
    new_keys = {source: key for key, source in reversed(sources.items())}
    # A column called Count that `columns` gives to another key must no longer pass for the count.
    kept = {key: key for key in records.headers if key not in MEANINGS or new_keys.get(key, key) == key}
    origins = kept | sources
    places: dict[int, dict[str, tuple[int, int]]] = {}
    rows = []
    for fields, span, cells in records.rows:
        if id(cells) not in places:
            places[id(cells)] = {key: cells[origin] for key, origin in origins.items() if origin in cells}
        rows.append(Record({key: fields[origin] for key, origin in origins.items()}, span, places[id(cells)]))
    return Records({new_keys.get(key, key): header for key, header in records.headers.items()}, rows, records.span)
