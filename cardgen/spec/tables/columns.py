"""Gives a table's columns their meanings (name, count, id), and so turns records into cards."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from cardgen import limits
from cardgen.diagnostics import (
    Diagnostic,
    DiagnosticCollector,
    Fault,
    Reported,
    Span,
    error,
    listed,
    quoted,
    suggest,
    warning,
)
from cardgen.model.node import Node
from cardgen.model.table import Card, Table, column_key, parse_whole
from cardgen.spec.file_names import distinct_ids, id_from_name, safe_id
from cardgen.spec.tables.header import COUNT_SYNONYMS, MEANINGS
from cardgen.spec.tables.records import spare_key
from cardgen.spec.tables.row_types import Record, Records

_MAYBE_COUNT = (
    "amount amounts amt total card cards deck pcs pieces times frequency freq multiplicity multiples duplicates dupes "
    "repeat repeats repetitions instances occurrences copy print prints count quantitiy quantitty quatity qantity "
    "coppies copys coun cout counnt stück stückzahl stk unidades ejemplares nb nbre liczba sztuk kpl määrä adet "
    "darab ks kusů кількість 個数 部数 张数 張數 數量 매수"
)
_NUMBERINGS = "number num no nr n nombre"
_SMALL_WORDS = "of in per to the each set"
_MOST_COPIES = 200


def name_columns(records: Records, columns: Mapping[str, Node], collector: DiagnosticCollector) -> Records:
    """The records with the name, count, id and each renamed column under its standard key as well as its own.

    `headers` lists such a column under the new key alone. Raises Reported if `columns` names one that is absent.
    """
    sources = _chosen_columns(records, columns, collector)
    free = {key: column_key(header) for key, header in records.headers.items() if key not in sources.values()}
    for meaning, words in MEANINGS.items():
        found = [key for word in words for key, typed in free.items() if typed == word]
        if found and meaning not in columns:
            sources[meaning] = found[0]
            if meaning == "count" and len(found) > 1:
                _report_two_counts(records, found, collector)
    if "count" not in sources and "count" not in columns:
        _check_like_count(records, free, collector)
    if all(key == source for key, source in sources.items()):
        return records
    return _rename_columns(records, sources)


def make_table(
    records: Records, collector: DiagnosticCollector | None = None, hidden: frozenset[str] = frozenset()
) -> Table:
    """The records as cards with distinct ids. A row whose count is wrong goes to `collector`, and counts as one."""
    names = [row.fields.get("name") or str(number) for number, row in enumerate(records.rows, 1)]
    typed = [safe_id(text) if (text := row.fields.get("id")) else "" for row in records.rows]
    wanted = [
        word or id_from_name(name) or str(number)
        for number, (word, name) in enumerate(zip(typed, names, strict=True), 1)
    ]
    ids = distinct_ids(wanted, first=(place for place, word in enumerate(typed) if word))
    cards = []
    for row, name, word in zip(records.rows, names, ids, strict=True):
        count = _parse_count(row.fields.get("count") or "1")
        usable = count if count is not None and count <= limits.CARDS else None
        cards.append(Card(word, name, 1 if usable is None else usable, row.fields, row.span, row.cells, hidden))
        if usable is None and collector:
            collector.add(_count_error(cards[-1]))
    if collector:
        _check_ids(cards, typed, collector)
    return Table(tuple(cards), records.headers, records.span)


def find_column(header: str, table: Table, at: Span) -> str:
    """The key of the column that game.yaml names. Raises Fault if the table has none."""
    # A row's fields have both keys of a renamed column, and the table's headers have only one.
    key, known = column_key(header), table.rows[0].fields
    if key not in known:
        raise Fault(_missing_column(header, table.span.file, suggest(key, known), at))
    return key


def _chosen_columns(records: Records, columns: Mapping[str, Node], collector: DiagnosticCollector) -> dict[str, str]:
    sources = {key: column_key(node.text()) for key, node in columns.items()}
    missing = [
        _missing_column(node.text(), records.span.file, suggest(node.text(), records.headers.values()), node.span)
        for key, node in columns.items()
        if sources[key] not in records.headers
    ]
    if missing:
        collector.add(*missing)
        raise Reported
    return sources


def _missing_column(header: str, file: str, hint: str, at: Span) -> Diagnostic:
    return error("missing-column", f"the table in {file} has no column {quoted(header)}", hint, at)


def _header_span(records: Records, key: str) -> Span:
    line, column = records.rows[0].cells.get(key, (0, None))
    return Span(records.span.file, line or records.span.line, column)


def _report_two_counts(records: Records, found: list[str], collector: DiagnosticCollector) -> None:
    headers = [records.headers[key] for key in found]
    message = f"{listed([quoted(header) for header in headers])} could each be the number of copies"
    hint = f"rename one, or choose in game.yaml: {{file: FILE, columns: {{count: {headers[0]}}}}}"
    collector.add(error("two-counts", message, hint, _header_span(records, found[1])))


def _check_like_count(records: Records, free: Mapping[str, str], collector: DiagnosticCollector) -> None:
    for key in sorted(free, key=_is_like_count, reverse=True):
        sure = _is_like_count(key)
        numbers = (parse_whole(row.fields[key].strip("xX×")) for row in records.rows if row.fields[key])
        if any(number not in (None, 1) for number in numbers) if sure else _may_be_count(key, numbers):
            header = quoted(records.headers[key])
            message = f"{header} looks like the number of copies, but is not read as it: each card counts once"
            hint = f'call the column "count", or write {{file: FILE, columns: {{count: {header}}}}} in game.yaml'
            hint += "" if sure else "; if it means something else, add a count column, which may be blank"
            code = "unclear-column" if sure else "assumed-count"
            collector.add(warning(code, message, hint, _header_span(records, key)))
            return


def _is_like_count(key: str) -> bool:
    """Whether a header probably means the number of copies. It is never taken for that, only asked about."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", key))
    known = "_".join(words) in COUNT_SYNONYMS.split() or words[:1] == ["count"] or words == ["deck", "count"]
    return known or not {"qty", "quantity", "copies"}.isdisjoint(words)


def _may_be_count(key: str, cells: Iterable[int | None]) -> bool:
    """Whether a column could be the number of copies, though its header has other meanings, as Amount has.

    `cells` has a number, or None for other text, for each cell that is not blank.
    """
    words = set(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", key).replace("#", " no ")))
    words -= set(_SMALL_WORDS.split())
    counting = words.difference(_NUMBERINGS.split())
    if not words or counting == {"card"} or not counting.issubset(_MAYBE_COUNT.split()):
        return False
    numbers = [-1 if number is None else number for number in cells]
    if not numbers or min(numbers) < 0 or not 1 < max(numbers) <= _MOST_COPIES:
        return False
    # A column called Number that mostly rises numbers the cards, or ranks them.
    return bool(counting) or sum(a < b for a, b in pairwise(numbers)) * 2 < len(numbers) - 1


def _rename_columns(records: Records, sources: dict[str, str]) -> Records:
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


def _parse_count(text: str) -> int | None:
    # Japanese and Chinese keyboards type wide digits.
    wide = not text.isascii() and text.isdecimal()
    return parse_whole(unicodedata.normalize("NFKC", text) if wide else text)


def _count_error(card: Card) -> Diagnostic:
    text, at = card.fields["count"], card.at("count")
    subject = f"{quoted(card.name)} has a count of {quoted(text)}"
    if re.fullmatch(r"\d+|\d{1,3}([,. ]\d{3}){2,}|\d(\.\d+)?[eE]\+?(0?[6-9]|[1-9]\d+)", text, re.ASCII):
        message = f"{subject}, past the limit of {limits.CARDS:,} cards"
        return error("over-limit", message, "write how many copies to print", at, card=card.id)
    hint = "write a whole number in digits: blank is 1, and 0 leaves the card out"
    if thousands := re.fullmatch(r"(\d{1,3})[,.](\d{3})", text):
        hint = f"write {thousands[1]}{thousands[2]} or {thousands[1]}, whichever is meant"
    elif text.startswith("="):
        hint = "this file holds the formula and not its result: write the number, or keep the table as XLSX or ODS"
    return error("bad-count", f"{subject}, which is not a number of copies", hint, at, card=card.id)


def _check_ids(cards: Sequence[Card], typed: Sequence[str], collector: DiagnosticCollector) -> None:
    if repeats := [card for card, word in zip(cards, typed, strict=True) if word and card.id != word]:
        card = repeats[0]
        message = f"the id {quoted(card.fields['id'])} would name the same files as one above, so they use {card.id}"
        more = f"; {len(repeats) - 1:,} more below it repeat too" if repeats[1:] else ""
        collector.add(warning("repeated-id", message + more, "give each row its own id", card.at("id"), card=card.id))
