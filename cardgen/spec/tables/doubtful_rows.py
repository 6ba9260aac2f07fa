"""Asks about rows that are read as cards, but may be none: units, sums, the rest of the card above, or hidden rows."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from cardgen.diagnostics import Diagnostic, Span, counted, quoted, warning
from cardgen.model.table import parse_whole
from cardgen.spec.collector import DiagnosticCollector
from cardgen.spec.tables.header import NUMBER
from cardgen.spec.tables.row_types import Record, Records, SheetLayout, assumed_card

_BRACKETED = re.compile(r"\(.*\)|\[.*\]|<.*>")
_UNIT_LABELS = ("unit", "units", "text", "string", "str", "-", "–", "—")
_TOTAL = re.compile(r"\btotal$|\btotal ?\(", re.IGNORECASE)
_ERROR_VALUES = frozenset(("#REF!", "#N/A", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"))
_MOST_NAMELESS = 1 / 4


def check_rows(records: Records, layout: SheetLayout, collector: DiagnosticCollector) -> None:
    """Warn once of each kind of doubt. A shelved row prints nothing, and so leaves none."""
    rows = [row for row in records.rows if parse_whole(row.fields.get("count", "")) != 0]
    if not rows:
        return
    if rows[0] is records.rows[0] and _holds_units(rows[0], rows[1:]):
        collector.add(assumed_card("this row looks like the columns' units", rows[0].span))
        rows = rows[1:]
    doubts = (_nameless(rows), _sum(rows), _merged(rows, layout.merged), _hidden(rows, layout.hidden_rows))
    collector.add(*filter(None, doubts))


def check_error_values(records: Records, collector: DiagnosticCollector) -> None:
    """Warn of a formula's error that a spreadsheet exported as text. A workbook's own are reported as it is read."""
    rows = (row for row in records.rows if row.fields.get("count") not in _ERROR_VALUES)  # That is a bad count.
    found = ((row, key) for row in rows for key, text in row.fields.items() if text in _ERROR_VALUES)
    for row, key in islice(found, 1):
        message = f"this cell holds the spreadsheet error {row.fields[key]}, which is read as text"
        at = Span(row.span.file, row.span.line, row.cells[key][1])
        collector.add(warning("error-value", message, "fix the formula, and export the table again", at))


def _sum(rows: Sequence[Record]) -> Diagnostic | None:
    """The question for a row that has fewer words than the cards above it, and whose count is the sum of theirs."""
    total, fewest_words = 0, len(rows[0].fields)
    for place, row in enumerate(rows if "count" in rows[0].fields else ()):
        count = parse_whole(row.fields["count"]) or 1
        words = [text for text in row.fields.values() if text and not NUMBER.fullmatch(text)]
        if place > 1 and count == total and len(words) == 1 and (fewest_words > 1 or _TOTAL.search(words[0])):
            return assumed_card(f"{quoted(words[0])} has the sum of the counts above it", row.span)
        total, fewest_words = total + count, min(fewest_words, len(words))
    return None


def _holds_units(row: Record, below: Sequence[Record]) -> bool:
    """Whether a row has words over a column of numbers, and either brackets or nothing that could name a card."""
    if any(map(NUMBER.fullmatch, row.fields.values())):
        return False
    units = [text for key, text in row.fields.items() if text and _are_numbers([it.fields[key] for it in below])]
    first = row.fields.get("name", next(iter(row.fields.values())))
    unnamed = not first or first.lower() in _UNIT_LABELS or _BRACKETED.fullmatch(first)
    return bool(units and (unnamed or all(map(_BRACKETED.fullmatch, units))))


def _are_numbers(cells: Sequence[str]) -> bool:
    return any(cells) and all(map(NUMBER.fullmatch, filter(None, cells)))


def _nameless(rows: Sequence[Record]) -> Diagnostic | None:
    if "name" not in rows[0].fields:
        return None
    nameless = [row for row in rows if not row.fields["name"]]
    bare = [row for row in nameless if not row.fields.get("count") and not row.fields.get("id")]
    if not bare or len(rows) < 3 or len(nameless) > max(1, len(rows) * _MOST_NAMELESS):
        return None
    more = f" and {len(bare) - 1:,} more have" if bare[1:] else " has"
    hint = "if it is a card, name it; if it goes on with the row above, move its text there; or else remove it"
    return warning("assumed-card", f"this row{more} no name, but each row is read as a card", hint, bare[0].span)


def _merged(rows: Sequence[Record], merged: Mapping[int, set[int]]) -> Diagnostic | None:
    """The warning for a name or a count that several rows share. With both, those rows are very likely one card."""
    names, counts = (merged.get(rows[0].cells.get(key, (0, 0))[1] - 1, set()) for key in ("name", "count"))
    for lines in (names & counts, names, counts):
        if row := next((row for row in rows if row.span.line in lines), None):
            key = "name" if row.span.line in names else "count"
            code = "unclear-row" if row.span.line in names & counts else "assumed-card"
            message = f"the {key} {quoted(row.fields[key])} is merged over several rows, and each is read as a card"
            hint = f"if they are one card, put all of it in one row; if not, unmerge the cell and give each a {key}"
            return warning(code, message, hint, Span(row.span.file, row.span.line, row.cells[key][1]))
    return None


def _hidden(rows: Sequence[Record], lines: set[int]) -> Diagnostic | None:
    hidden = [row for row in rows if row.span.line in lines]
    if not hidden:
        return None
    message = f"{counted(len(hidden), 'hidden or filtered row')} will be printed too"
    return warning("assumed-card", message, "show the rows again; to shelve one, give it a count of 0", hidden[0].span)
