"""Rows at the foot of a sheet that are not cards: its totals, and formulas or tick boxes filled down too far."""

import re
from collections.abc import Sequence

from cardgen.diagnostics import counted, quoted, warning
from cardgen.spec.report import Report
from cardgen.spec.tables.header import NUMBER
from cardgen.spec.tables.shapes import Record, Records

_LABEL = re.compile(
    r"(?:grand |deck |card |sub-?)?(?:totale?s?|sum|totaal|totalt|suma|summa|summe|somme|gesamt|итого|合計|合计)"
    r"(?: (?:cards|count|copies|qty))?\s*[:=]?",
    re.IGNORECASE,
)
_FILLER = ("", "0", "FALSE")


def without_totals(records: Records, report: Report) -> Records:
    rows = _without_filler(records.rows, report)
    kept: list[Record] = []
    start = 0
    for place, row in enumerate(rows):
        label = _label(row) if kept else None
        if label is None and (place < len(rows) - 1 or not _is_bare(row, kept)):
            kept.append(row)
            continue
        if not _is_total(row, label, kept, start, place == len(rows) - 1, report):
            kept.append(row)
        start = len(kept)
    return records._replace(rows=kept)


def _without_filler(rows: list[Record], report: Report) -> list[Record]:
    end = len(rows)
    while end and rows[end - 1].fields.get("name") == "" and all(t in _FILLER for t in rows[end - 1].fields.values()):
        end -= 1
    if end in (0, len(rows)) or not all(row.fields["name"] for row in rows[:end]):
        return rows
    report.note(f"skipped {counted(len(rows) - end, 'row')} with no name and only 0 or FALSE", rows[end].span)
    return rows[:end]


def _label(row: Record) -> str | None:
    """The word Total, if a row has only that and numbers."""
    label = None
    for text in row.fields.values():
        if text and not NUMBER.fullmatch(text):
            if label or not _LABEL.fullmatch(text):
                return None
            label = text
    return label


def _is_bare(row: Record, above: Sequence[Record]) -> bool:
    """Whether a row has only numbers, below several that all have words."""
    return len(above) > 2 and not row.fields.get("name") and not _has_words(row) and all(map(_has_words, above))


def _has_words(row: Record) -> bool:
    return any(text and not NUMBER.fullmatch(text) for text in row.fields.values())


def _is_total(row: Record, label: str | None, above: list[Record], start: int, last: bool, report: Report) -> bool:
    """`start` is where the rows since the latest such label begin."""
    adds_up = _adds_up(row, above[start:]) or (last and _adds_up(row, above))
    if label and adds_up:
        report.note(f"skipped {quoted(label)}, which adds up the rows above it", row.span)
    elif adds_up:
        message = "this row has no name and adds up the rows above it, so it is skipped"
        report.add(warning("unclear-row", message, "write Total in it, or give it a name if it is a card", row.span))
    elif label and last and any(map(NUMBER.fullmatch, row.fields.values())):
        message = f"{quoted(label)} does not add up the rows above it, so it is read as a card"
        report.add(warning("unclear-row", message, "remove the row, or move it up if it is a card", row.span))
    return adds_up


def _adds_up(row: Record, above: Sequence[Record]) -> bool:
    """Whether its count is the sum of those above; or, if it has none, whether any of its numbers is a sum."""
    if len(above) < 2:
        return False
    if row.fields.get("count"):
        counts = [other.fields["count"] for other in above]
        return _number(row.fields["count"]) in {sum(_number(text or blank) for text in counts) for blank in "01"}
    return any(
        (total := _number(text)) and abs(total - sum(_number(other.fields[key]) for other in above)) < 0.006
        for key, text in row.fields.items()
    )


def _number(text: str) -> float:
    if not NUMBER.fullmatch(text):
        return 0
    digits = re.sub(r"[,.](?=\d{3}\b)|[^-\d.,]", "", text.replace("−", "-")).replace(",", ".")
    return float(digits) if digits.count(".") < 2 else 0
