"""Records to rows with a name, a count and an id."""

import re
import unicodedata
from collections.abc import Sequence

from cardgen import limits
from cardgen.diagnostics import Diagnostic, error, quoted, warning
from cardgen.model.cells import parse_whole
from cardgen.model.table import Card, Table
from cardgen.spec.names import distinct, id_from_name, safe_id
from cardgen.spec.report import Report
from cardgen.spec.tables.shapes import Records


def make_table(records: Records, report: Report) -> Table:
    """A row whose count is wrong is reported, and counts as one card."""
    names = [row.fields.get("name") or str(number) for number, row in enumerate(records.rows, 1)]
    typed = [safe_id(text) if (text := row.fields.get("id")) else "" for row in records.rows]
    wanted = [
        word or id_from_name(name) or str(number)
        for number, (word, name) in enumerate(zip(typed, names, strict=True), 1)
    ]
    ids = distinct(wanted, first=(place for place, word in enumerate(typed) if word))
    cards = []
    for row, name, word in zip(records.rows, names, ids, strict=True):
        count = _count(row.fields.get("count") or "1")
        usable = count if count is not None and count <= limits.CARDS else None
        cards.append(Card(word, name, 1 if usable is None else usable, row.fields, row.span, row.cells))
        if usable is None:
            report.add(_count_error(cards[-1]))
    _check_ids(cards, typed, report)
    return Table(tuple(cards), records.headers, records.span)


def _count(text: str) -> int | None:
    # Japanese and Chinese keyboards type wide digits.
    wide = not text.isascii() and text.isdecimal()
    return parse_whole(unicodedata.normalize("NFKC", text) if wide else text)


def _count_error(card: Card) -> Diagnostic:
    text, at = card.fields["count"], card.at("count")
    subject = f"{quoted(card.name)} has a count of {quoted(text)}"
    if re.fullmatch(r"\d+|\d{1,3}([,. ]\d{3}){2,}|\d(\.\d+)?[eE]\+?(0?[6-9]|[1-9]\d+)", text, re.ASCII):
        message = f"{subject}, past the limit of {limits.CARDS:,} cards"
        return error("over-limit", message, "write how many copies to print", at, card=card.id)
    hint = "write a whole number in digits: blank is 1, and 0 shelves the card"
    if thousands := re.fullmatch(r"(\d{1,3})[,.](\d{3})", text):
        hint = f"write {thousands[1]}{thousands[2]} or {thousands[1]}, whichever is meant"
    elif text.startswith("="):
        hint = "this file holds the formula and not its result: write the number, or keep the table as XLSX or ODS"
    return error("bad-count", f"{subject}, which is not a number of copies", hint, at, card=card.id)


def _check_ids(cards: Sequence[Card], typed: Sequence[str], report: Report) -> None:
    if repeats := [card for card, word in zip(cards, typed, strict=True) if word and card.id != word]:
        card = repeats[0]
        message = f"the id {quoted(card.fields['id'])} would name the same files as one above, so they use {card.id}"
        more = f"; {len(repeats) - 1:,} more below it repeat too" if repeats[1:] else ""
        report.add(warning("repeated-id", message + more, "give each row its own id", card.at("id"), card=card.id))
