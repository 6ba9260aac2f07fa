"""Finds which row of a sheet is its header, below any title, and lists the words that headers use.

A row's score says how much its words are like a header's: 2 for each that cardgen gives a meaning (`name`, `qty`, or
one that game.yaml names), and 1 for each that is merely common (`cost`). Words alone cannot decide, since a card may be
called Title, and a header may be in any language. So `find_header` also weighs the row's width, the blank rows around
it, and whether it stands over numbers.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cardgen.diagnostics import DiagnosticCollector, Span, quoted, warning
from cardgen.model.table import column_key, looks_like_number
from cardgen.spec.tables.row_types import RawRow, TableOptions

MEANINGS: Mapping[str, tuple[str, ...]] = {
    "name": ("name", "card_name", "title"),
    "count": ("count", "qty", "quantity", "copies"),
    "id": ("id",),
}
"""The column keys that have a meaning. Of several name columns, the earliest here is the name."""

COUNT_SYNONYMS = (
    "counts quantities qnty qte qté qtd qtde quant cuont conut coutn "
    "quantiy quanity cnt card_count cardcount card_qty num_copies "
    "number_of_copies no_of_copies of_copies number_of_cards of_cards how_many cantidad copias cópias quantidade "
    "quantité quantite exemplaires quantità quantita copie anzahl menge aantal antal antall ilość počet "
    "количество кол_во 枚数 数量 수량"
)
"""Headers that probably mean the number of copies. They are asked about, and never taken for it."""

_COMMON = (
    "card cards text description rules effect type cost value points word words prompt prompts question questions "
    "answer answers term definition front back art image picture color colour suit rank category kind "
    "nombre nom nome naam namn navn nazwa titel titre titulo título titolo texto texte testo tekst carta carte karte "
    "palabra mot wort pregunta frage название имя 名前 カード名 名称 이름"
)
_HEADER_WORDS = frozenset((*_COMMON.split(), *COUNT_SYNONYMS.split()))
"""Words that give no column a meaning, but show that a row is the header."""

SAMPLE = 60
"""How many lines are looked at to find the header and the separator."""

_KNOWN_WORD = 2
"""The score of one word with a meaning."""
_LONGEST_HEADER = 40
_LONGEST_PREAMBLE = 12


class HeaderHints:
    """The words that would show a row to be the header. `header` has the names that game.yaml gives, if any."""

    def __init__(self, options: TableOptions) -> None:
        self.header = [item.text().strip() for item in options.header.items()] if options.header else []
        named = (column_key(node.text()) for node in options.columns.values())
        self._known = frozenset((*named, *(key for keys in MEANINGS.values() for key in keys)))

    def is_known(self, cell: str) -> bool:
        """Whether a cell is a header with a meaning."""
        return column_key(cell) in self._known

    def score(self, cells: Iterable[str]) -> int:
        """How much a row's words are like a header's."""
        keys = {column_key(cell) for cell in cells if cell}
        return _KNOWN_WORD * len(keys & self._known) + len((keys - self._known) & _HEADER_WORDS)


class _Candidate(NamedTuple):
    """A row that could be the header: its number, how many cells it fills, and how its words score."""

    number: int
    filled: int
    score: int
    has_number: bool


def find_header(lines: Sequence[RawRow], hints: HeaderHints) -> int:
    """The header's index among the rows. What stands above it is a title."""
    candidates = [
        _Candidate(line.number, sum(map(bool, line.cells)), hints.score(line.cells), _has_number(line))
        for line in lines[:SAMPLE]
    ]
    # Start at the first row that is more than half as wide as the table. A title is narrower.
    usual = sorted(candidate.filled for candidate in candidates)[len(candidates) * 3 // 4]
    place = next(place for place, candidate in enumerate(candidates) if candidate.filled * 2 > usual)
    # So is a header whose columns mostly have no name. It needs a known word, and more if the wide row has no number.
    narrow = max(range(place + 1), key=lambda above: (candidates[above].score, above))
    if candidates[narrow].score >= _KNOWN_WORD + (not candidates[place].has_number):
        place = narrow
    # A title can be wide too, like `Author, Us`, so each of the next few rows may take over.
    for later in range(place + 1, min(place + _LONGEST_PREAMBLE, len(candidates) - 1)):
        if _is_better_header(candidates, later, place):
            place = later
    return place


def _is_better_header(candidates: Sequence[_Candidate], later: int, place: int) -> bool:
    """Whether the row at `later` is more like a header than the one at `place`, which is the best so far."""
    best, below = candidates[place], candidates[later + 1 :]
    before, row, after = candidates[later - 1 : later + 2]
    gain = row.score - best.score
    widest_above = max(other.filled for other in candidates[:later])
    after_gap = row.number - before.number > after.number - row.number
    over_numbers = sum(other.has_number for other in below) * 2 > len(below)

    # A header is no narrower than its title and has no worse words. One with a number needs two more known words.
    if gain < 0 or row.filled < widest_above or (row.has_number and gain < 2 * _KNOWN_WORD):
        return False
    # The table widens here. If no later row is as wide, this is only a card with a stray remark.
    if row.filled > widest_above:
        if gain == 0 and all(other.filled < row.filled for other in below):
            return False
        starts_table = (after_gap or over_numbers) and row.filled >= after.filled
        return row.score >= _KNOWN_WORD or (starts_table and not best.score)
    # It is as wide as the rows above, but a blank row sets it off from them.
    if after_gap and row.filled > 1:
        return gain >= _KNOWN_WORD or (over_numbers and (gain > 0 or not best.score))
    # The layout says nothing. Only the very next row can win, by a known word and one more sign.
    return later == place + 1 and gain >= _KNOWN_WORD and (over_numbers or not best.score)


def check_header(
    header: RawRow, body: Sequence[RawRow], hints: HeaderHints, file: str, collector: DiagnosticCollector
) -> None:
    """Warn if the header could as well be the first card."""
    if hints.score(header.cells) >= (_KNOWN_WORD if _has_number(header) else 1):
        return
    below = {place for line in body[:SAMPLE] if line.cells != header.cells for place in enumerate(line.cells)}
    alone = len(header.cells) == 1
    for column, cell in enumerate(header.cells):
        if cell and (alone or looks_like_number(cell) or len(cell) > _LONGEST_HEADER or (column, cell) in below):
            message = f"this row is taken for the header, but {quoted(cell)} could belong to a card"
            hint = (
                "if it is a card, add a header row, or write {file: FILE, header: [name, ...]} in game.yaml; "
                'if it is the header, call a column "name", or write {file: FILE, columns: {name: HEADER}}'
            )
            collector.add(warning("unclear-header", message, hint, Span(file, header.number, column + 1)))
            return


def _has_number(line: RawRow) -> bool:
    return any(looks_like_number(cell) for cell in line.cells)
