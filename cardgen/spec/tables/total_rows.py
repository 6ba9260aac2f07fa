"""Drops the rows at the foot of a sheet that are no cards: its totals, and formulas or tick boxes filled too far."""

import re
from collections.abc import Sequence

from cardgen.diagnostics import counted, quoted, warning
from cardgen.spec.collector import DiagnosticCollector
from cardgen.spec.tables.header import NUMBER
from cardgen.spec.tables.row_types import Record, Records

_TOTAL_LABEL = re.compile(
    r"(?:grand |deck |card |sub-?)?(?:totale?s?|sum|totaal|totalt|suma|summa|summe|somme|gesamt|итого|合計|合计)"
    r"(?: (?:cards|count|copies|qty))?\s*[:=]?",
    re.IGNORECASE,
)
_CARD_NAMES = ("sum", "somme")
"""Labels that are as often a card's name."""
_FILLER = ("", "0", "FALSE")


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
        if text and not NUMBER.fullmatch(text):
            if label or not _TOTAL_LABEL.fullmatch(text):
                return None
            label = text
    return label


def _is_only_numbers(row: Record, above: Sequence[Record]) -> bool:
    """Whether a row has only numbers, below several that all have words."""
    return len(above) > 2 and not row.fields.get("name") and not _has_words(row) and all(map(_has_words, above))


def _has_words(row: Record) -> bool:
    return any(text and not NUMBER.fullmatch(text) for text in row.fields.values())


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
    if label is None or not any(map(NUMBER.fullmatch, row.fields.values())):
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
        counts = [other.fields["count"] for other in above]
        return _parse_number(row.fields["count"]) in {
            sum(_parse_number(text or blank) for text in counts) for blank in "01"
        }
    return any(
        (total := _parse_number(text)) and abs(total - sum(_parse_number(other.fields[key]) for other in above)) < 0.006
        for key, text in row.fields.items()
    )


def _parse_number(text: str) -> float:
    if not NUMBER.fullmatch(text):
        return 0
    digits = re.sub(r"[,.](?=\d{3}\b)|[^-\d.,]", "", text.replace("−", "-")).replace(",", ".")
    return float(digits) if digits.count(".") < 2 else 0
