"""Finds which row of a sheet is its header, below any title, and lists the words that headers use."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from cardgen.diagnostics import Span, quoted, warning
from cardgen.model.table import column_key
from cardgen.spec.collector import DiagnosticCollector
from cardgen.spec.tables.row_types import RawRow, TableOptions

MEANINGS: Mapping[str, tuple[str, ...]] = {
    "name": ("name", "card_name", "title"),
    "count": ("count", "qty", "quantity", "copies"),
    "id": ("id",),
}
"""The column keys that have a meaning. Of several name columns, the earliest here is the name."""

_LIKE_COUNT = (
    "counts quantities qnty qte qté qtd qtde quant cuont conut coutn "
    "quantiy quanity cnt card_count cardcount card_qty num_copies "
    "number_of_copies no_of_copies of_copies number_of_cards of_cards how_many cantidad copias cópias quantidade "
    "quantité quantite exemplaires quantità quantita copie anzahl menge aantal antal antall ilość počet "
    "количество кол_во 枚数 数量 수량"
)
_MAYBE_COUNT = (
    "amount amounts amt total card cards deck pcs pieces times frequency freq multiplicity multiples duplicates dupes "
    "repeat repeats repetitions instances occurrences copy print prints count quantitiy quantitty quatity qantity "
    "coppies copys coun cout counnt stück stückzahl stk unidades ejemplares nb nbre liczba sztuk kpl määrä adet "
    "darab ks kusů кількість 個数 部数 张数 張數 數量 매수"
)
_NUMBERINGS = "number num no nr n nombre"
_SMALL_WORDS = "of in per to the each set"
_MOST_COPIES = 200

_COMMON = (
    "card cards text description rules effect type cost value points word words prompt prompts question questions "
    "answer answers term definition front back art image picture color colour suit rank category kind "
    "nombre nom nome naam namn navn nazwa titel titre titulo título titolo texto texte testo tekst carta carte karte "
    "palabra mot wort pregunta frage название имя 名前 カード名 名称 이름"
)
HEADER_WORDS = frozenset((*_COMMON.split(), *_LIKE_COUNT.split()))
"""Words that give no column a meaning, but show that a row is the header."""

SAMPLE = 60
"""How many lines are looked at to find the header and the separator."""

NUMBER = re.compile(r"[-+−$€£]?\d[\d.,\s]{0,30}[%€]?")
_SURE = 2
_LONGEST_HEADER = 40
_LONGEST_PREAMBLE = 12


class HeaderHints:
    """The words that would show a row to be the header. `header` has the names that game.yaml gives, if any."""

    def __init__(self, options: TableOptions) -> None:
        self.header = [item.text().strip() for item in options.header.items()] if options.header else []
        named = (column_key(node.text()) for node in options.columns.values())
        self._sure = frozenset((*named, *(key for keys in MEANINGS.values() for key in keys)))

    def is_sure(self, cell: str) -> bool:
        """Whether a cell is a header with a meaning."""
        return column_key(cell) in self._sure

    def score(self, cells: Iterable[str]) -> int:
        """2 for each header with a meaning, and 1 for each that is merely common."""
        keys = {column_key(cell) for cell in cells if cell}
        return _SURE * len(keys & self._sure) + len((keys - self._sure) & HEADER_WORDS)


class _Candidate(NamedTuple):
    """A row that could be the header: its number, how many cells it fills, and how its words score."""

    number: int
    filled: int
    score: int
    has_number: bool


def find_header(lines: Sequence[RawRow], hints: HeaderHints) -> int:
    """The header's index among the rows. What stands above it is a title.

    It is the first row that is about as wide as the table, unless a later one looks more like a header.
    """
    candidates = [
        _Candidate(line.number, sum(map(bool, line.cells)), hints.score(line.cells), _has_number(line))
        for line in lines[:SAMPLE]
    ]
    usual = sorted(candidate.filled for candidate in candidates)[len(candidates) * 3 // 4]
    place = next(place for place, candidate in enumerate(candidates) if candidate.filled * 2 > usual)
    # A header is narrow when most of its columns have no name.
    narrow = max(range(place + 1), key=lambda above: (candidates[above].score, above))
    if candidates[narrow].score >= _SURE + (not candidates[place].has_number):
        place = narrow
    for later in range(place + 1, min(place + _LONGEST_PREAMBLE, len(candidates) - 1)):
        if _is_better_header(candidates, later, place):
            place = later
    return place


def check_header(
    header: RawRow, body: Sequence[RawRow], hints: HeaderHints, file: str, collector: DiagnosticCollector
) -> None:
    """Warn if the header could as well be the first card."""
    if hints.score(header.cells) >= (_SURE if _has_number(header) else 1):
        return
    below = {place for line in body[:SAMPLE] if line.cells != header.cells for place in enumerate(line.cells)}
    alone = len(header.cells) == 1
    for column, cell in enumerate(header.cells):
        if cell and (alone or NUMBER.fullmatch(cell) or len(cell) > _LONGEST_HEADER or (column, cell) in below):
            message = f"this row is taken for the header, but {quoted(cell)} could belong to a card"
            hint = (
                "if it is a card, add a header row, or write {file: FILE, header: [name, ...]} in game.yaml; "
                'if it is the header, call a column "name", or write {file: FILE, columns: {name: HEADER}}'
            )
            collector.add(warning("unclear-header", message, hint, Span(file, header.number, column + 1)))
            return


def is_like_count(key: str) -> bool:
    """Whether a header probably means the number of copies. It is never taken for that, only asked about."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", key))
    known = "_".join(words) in _LIKE_COUNT.split() or words[:1] == ["count"] or words == ["deck", "count"]
    return known or not {"qty", "quantity", "copies"}.isdisjoint(words)


def may_be_count(key: str, cells: Iterable[int | None]) -> bool:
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


def _is_better_header(candidates: Sequence[_Candidate], later: int, place: int) -> bool:
    """Whether the row at `later` is more like a header than the one at `place`.

    A card may be called Title or Count, so a known word alone is never enough.
    """
    before, candidate, after = candidates[later - 1 : later + 2]
    gain = candidate.score - candidates[place].score
    widest = max(other.filled for other in candidates[:later])
    apart = candidate.number - before.number > after.number - candidate.number
    below = candidates[later + 1 :]
    heads_numbers = sum(other.has_number for other in below) * 2 > len(below)
    if gain < 0 or candidate.filled < widest or (candidate.has_number and gain < 2 * _SURE):
        return False
    if candidate.filled > widest:
        if gain == 0 and all(other.filled < candidate.filled for other in below):
            return False
        return candidate.score >= _SURE or (
            (apart or heads_numbers) and candidate.filled >= after.filled and not candidates[place].score
        )
    if apart and candidate.filled > 1:
        return gain >= _SURE or (heads_numbers and (gain > 0 or not candidates[place].score))
    return later == place + 1 and gain >= _SURE and (heads_numbers or not candidates[place].score)


def _has_number(line: RawRow) -> bool:
    return any(NUMBER.fullmatch(cell) for cell in line.cells)
