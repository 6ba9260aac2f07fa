"""Finds the rows that are no cards. Totals and filled-down formulas are dropped, and doubtful rows are asked about."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from cardgen.diagnostics import Diagnostic, DiagnosticCollector, Span, counted, quoted, warning
from cardgen.model.table import ERROR_VALUES, guess_number, looks_like_number, parse_whole
from cardgen.spec.tables.row_types import Record, Records, SheetLayout, assumed_card

_TOTAL_LABEL = re.compile(
    r"(?:grand |deck |card |sub-?)?(?:totale?s?|sum|totaal|totalt|suma|summa|summe|somme|gesamt|итого|合計|合计)"
    r"(?: (?:cards|count|copies|qty))?\s*[:=]?",
    re.IGNORECASE,
)
_CARD_NAMES = ("sum", "somme")
"""Labels that are as often a card's name."""
_FILLER = ("", "0", "FALSE")
_BRACKETED = re.compile(r"\(.*\)|\[.*\]|<.*>")
_UNIT_LABELS = ("unit", "units", "text", "string", "str", "-", "–", "—")
_NAME_WITH_TOTAL = re.compile(r"\btotal$|\btotal ?\(", re.IGNORECASE)
_MOST_NAMELESS = 1 / 4
_MOST_POSSIBLE_TOTALS = 20


def without_totals(records: Records, collector: DiagnosticCollector) -> Records:
    """The records without those that add up the rows above, and without nameless filler at the end."""
    rows = _without_filler(records.rows, collector)
    kept: list[Record] = []
    start = 0
    has_foot = _total_label(rows[-1]) is not None
    for place, row in enumerate(rows):
        label = _total_label(row) if kept else None
        if label is None and (place < len(rows) - 1 or not _is_only_numbers(row, kept)):
            kept.append(row)
            continue
        last = place == len(rows) - 1
        if _adds_up(row, kept[start:]) or (last and _adds_up(row, kept)):
            apart = (row.span.line or 0) > (rows[place - 1].span.line or 0) + 1
            _report_skipped(row, label, last or has_foot, apart, collector)
        else:
            _report_kept(row, label, last, collector)
            kept.append(row)
        start = len(kept)
    name = rows[-1].fields.get("name", "").lower()
    if not has_foot and _TOTAL_LABEL.fullmatch(name) and name not in _CARD_NAMES and _adds_up(rows[-1], kept[:-1]):
        hint = "if it is a total, clear its other words; if it is a card, move it up"
        message = "this row adds up those above it, but has other words than a total, so it is read as a card"
        collector.add(warning("assumed-card", message, hint, rows[-1].span))
    return records._replace(rows=kept)


def check_rows(records: Records, layout: SheetLayout, collector: DiagnosticCollector) -> None:
    """Warn once of each kind of row that may be no card. Rows with a count of 0 are not printed, and not checked."""
    rows = [row for row in records.rows if parse_whole(row.fields.get("count", "")) != 0]
    if not rows:
        return
    if rows[0] is records.rows[0] and _holds_units(rows[0], rows[1:]):
        collector.add(assumed_card("this row looks like the columns' units", rows[0].span))
        rows = rows[1:]
    collector.add(*filter(None, (_nameless_warning(rows), _possible_total(rows))))
    collector.add(*filter(None, (_merged_warning(rows, layout.merged), _hidden_warning(rows, layout.hidden_rows))))


def check_error_values(records: Records, collector: DiagnosticCollector) -> None:
    """Warn of a formula's error that a spreadsheet exported as text. A workbook's own are reported as it is read."""
    rows = (row for row in records.rows if row.fields.get("count") not in ERROR_VALUES)  # That is a bad count.
    found = ((row, key) for row in rows for key, text in row.fields.items() if text in ERROR_VALUES)
    for row, key in islice(found, 1):
        message = f"this cell holds the spreadsheet error {row.fields[key]}, which is read as text"
        at = Span(row.span.file, row.span.line, row.cells[key][1])
        collector.add(warning("error-value", message, "fix the formula, and export the table again", at))


def _without_filler(rows: list[Record], collector: DiagnosticCollector) -> list[Record]:
    end = len(rows)
    while end and rows[end - 1].fields.get("name") == "" and all(t in _FILLER for t in rows[end - 1].fields.values()):
        end -= 1
    if end in (0, len(rows)) or not all(row.fields["name"] for row in rows[:end]):
        return rows
    collector.note(f"skipped {counted(len(rows) - end, 'row')} with no name and only 0 or FALSE", rows[end].span)
    return rows[:end]


def _total_label(row: Record) -> str | None:
    """The word Total, if a row has only that and numbers."""
    label = None
    for text in row.fields.values():
        if text and not looks_like_number(text):
            if label or not _TOTAL_LABEL.fullmatch(text):
                return None
            label = text
    return label


def _is_only_numbers(row: Record, above: Sequence[Record]) -> bool:
    """Whether a row has only numbers, below several that all have words."""
    return len(above) > 2 and not row.fields.get("name") and not _texts(row) and all(map(_texts, above))


def _texts(row: Record) -> list[str]:
    """The cells that are neither blank nor numbers."""
    return [text for text in row.fields.values() if text and not looks_like_number(text)]


def _report_skipped(row: Record, label: str | None, at_foot: bool, apart: bool, collector: DiagnosticCollector) -> None:
    """Say that a row which adds up those above it is skipped: with a warning, if it could be a card.

    `at_foot` is whether the table ends with a total, and `apart` whether a blank row sets this one off.
    """
    if label is None:
        message = "this row has no name and adds up the rows above it, so it is skipped"
        collector.add(warning("unclear-row", message, "write Total in it, or give it a name if it is a card", row.span))
        return
    card_name = label.lower() in _CARD_NAMES and not apart
    if card_name or (not at_foot and label.isalpha() and not label.lower().startswith("sub")):
        message = f"{quoted(label)} adds up the rows above it, so it is skipped, though it could be a card"
        hint = "if it is a card, move it to the top of the table; if not, call it Total at the foot, or Subtotal"
        collector.add(warning("unclear-row" if card_name and not at_foot else "skipped-row", message, hint, row.span))
    else:
        collector.note(f"skipped {quoted(label)}, which adds up the rows above it", row.span)


def _report_kept(row: Record, label: str | None, last: bool, collector: DiagnosticCollector) -> None:
    """Warn of a row that is called a total, and is none."""
    if label is None or not any(map(looks_like_number, row.fields.values())):
        return
    if last or label.lower() not in _CARD_NAMES:
        message = f"{quoted(label)} does not add up the rows above it, so it is read as a card"
        hint = "remove the row, or move it to the top of the table if it is a card"
        collector.add(warning("unclear-row" if last else "assumed-card", message, hint, row.span))


def _adds_up(row: Record, above: Sequence[Record]) -> bool:
    """Whether its count is the sum of those above; or, if it has none, whether any of its numbers is a sum."""
    if len(above) < 2:
        return False
    if row.fields.get("count"):
        # A blank count is one copy, but a spreadsheet's SUM takes it for none.
        return any(_has_sum_of_counts(row, above, blank) for blank in "10")
    return any(
        (total := guess_number(text)) and abs(total - sum(guess_number(other.fields[key]) for other in above)) < 0.006
        for key, text in row.fields.items()
    )


def _has_sum_of_counts(row: Record, above: Sequence[Record], blank: str = "1") -> bool:
    counts = Counter(other.fields["count"] or blank for other in above)
    return guess_number(row.fields["count"]) == sum(guess_number(text) * times for text, times in counts.items())


def _possible_total(rows: Sequence[Record]) -> Diagnostic | None:
    """The question for a row whose count adds up those above it, though it is not labeled as a total."""
    for place, name in islice(_lone_names(rows), _MOST_POSSIBLE_TOTALS):
        if place > 1 and _has_sum_of_counts(rows[place], rows[:place]):
            return assumed_card(f"{quoted(name)} has the sum of the counts above it", rows[place].span)
    return None


def _lone_names(rows: Sequence[Record]) -> Iterator[tuple[int, str]]:
    """The index and text of each row that has one cell of text, if the rows above have more or it says total."""
    fewest = len(rows[0].fields)
    for place, row in enumerate(rows if "count" in rows[0].fields else ()):
        texts = _texts(row)
        if len(texts) == 1 and (fewest > 1 or _NAME_WITH_TOTAL.search(texts[0])):
            yield place, texts[0]
        fewest = min(fewest, len(texts))


def _holds_units(row: Record, below: Sequence[Record]) -> bool:
    """Whether a row has words over a column of numbers, and either brackets or nothing that could name a card."""
    if any(map(looks_like_number, row.fields.values())):
        return False
    units = [text for key, text in row.fields.items() if text and _are_numbers([card.fields[key] for card in below])]
    first = row.fields.get("name", next(iter(row.fields.values())))
    unnamed = not first or first.lower() in _UNIT_LABELS or _BRACKETED.fullmatch(first)
    return bool(units and (unnamed or all(map(_BRACKETED.fullmatch, units))))


def _are_numbers(cells: Sequence[str]) -> bool:
    return any(cells) and all(map(looks_like_number, filter(None, cells)))


def _nameless_warning(rows: Sequence[Record]) -> Diagnostic | None:
    if "name" not in rows[0].fields:
        return None
    nameless = [row for row in rows if not row.fields["name"]]
    bare = [row for row in nameless if not row.fields.get("count") and not row.fields.get("id")]
    if not bare or len(rows) < 3 or len(nameless) > max(1, len(rows) * _MOST_NAMELESS):
        return None
    more = f" and {len(bare) - 1:,} more have" if bare[1:] else " has"
    hint = "if it is a card, name it; if it goes on with the row above, move its text there; or else remove it"
    return warning("assumed-card", f"this row{more} no name, but each row is read as a card", hint, bare[0].span)


def _merged_warning(rows: Sequence[Record], merged: Mapping[int, set[int]]) -> Diagnostic | None:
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


def _hidden_warning(rows: Sequence[Record], lines: set[int]) -> Diagnostic | None:
    hidden = [row for row in rows if row.span.line in lines]
    if not hidden:
        return None
    message = f"{counted(len(hidden), 'hidden or filtered row')} will be printed too"
    return warning("assumed-card", message, "show the rows again; a count of 0 leaves one out", hidden[0].span)
