"""Which line of a sheet is its header."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cardgen.diagnostics import Span, quoted, warning
from cardgen.model.cells import column_key
from cardgen.spec.report import Report
from cardgen.spec.tables.shapes import Choices, Line
from cardgen.spec.tables.vocabulary import HEADER_WORDS, MEANINGS

SAMPLE = 60
"""How many lines are looked at to find the header and the separator."""

NUMBER = re.compile(r"[-+−$€£]?\d[\d.,\s]{0,30}[%€]?")
_SURE = 2
_LONGEST_HEADER = 40
_LONGEST_PREAMBLE = 12


class Expected:
    """The words that would show a line to be the header."""

    def __init__(self, choices: Choices) -> None:
        self.header = [item.text().strip() for item in choices.header.items()] if choices.header else []
        named = (column_key(node.text()) for node in choices.columns.values())
        self._sure = frozenset((*named, *(key for keys in MEANINGS.values() for key in keys)))

    def hits(self, cells: Iterable[str]) -> int:
        """2 for each header with a meaning, and 1 for each that is merely common."""
        keys = {column_key(cell) for cell in cells if cell}
        return _SURE * len(keys & self._sure) + len((keys - self._sure) & HEADER_WORDS)


class _Look(NamedTuple):
    number: int
    filled: int
    hits: int
    has_number: bool


def find_header(lines: Sequence[Line], expected: Expected) -> int:
    """The header's place among the lines: the first that is about as wide as the table, unless another has more to
    show for itself. What stands above it is a title."""
    looks = [
        _Look(line.number, sum(map(bool, line.cells)), expected.hits(line.cells), _has_number(line))
        for line in lines[:SAMPLE]
    ]
    usual = sorted(look.filled for look in looks)[len(looks) * 3 // 4]
    place = next(place for place, look in enumerate(looks) if look.filled * 2 > usual)
    # A header is narrow when most of its columns have no name.
    narrow = max(range(place + 1), key=lambda above: (looks[above].hits, above))
    if looks[narrow].hits >= _SURE + (not looks[place].has_number):
        place = narrow
    for later in range(place + 1, min(place + _LONGEST_PREAMBLE, len(looks) - 1)):
        if _outranks(looks, later, place):
            place = later
    return place


def _outranks(looks: Sequence[_Look], later: int, place: int) -> bool:
    """A card may be called Title or Count, so a known word alone never makes a lower line the header."""
    before, look, after = looks[later - 1 : later + 2]
    gain = look.hits - looks[place].hits
    widest = max(other.filled for other in looks[:later])
    apart = look.number - before.number > after.number - look.number
    below = looks[later + 1 :]
    heads_numbers = sum(other.has_number for other in below) * 2 > len(below)
    if gain < 0 or look.filled < widest or (look.has_number and gain < 2 * _SURE):
        return False
    if look.filled > widest:
        if gain == 0 and all(other.filled < look.filled for other in below):
            return False
        return look.hits >= _SURE or (
            (apart or heads_numbers) and look.filled >= after.filled and not looks[place].hits
        )
    if apart and look.filled > 1:
        return gain >= _SURE or (heads_numbers and (gain > 0 or not looks[place].hits))
    return later == place + 1 and gain >= _SURE and (heads_numbers or not looks[place].hits)


def _has_number(line: Line) -> bool:
    return any(NUMBER.fullmatch(cell) for cell in line.cells)


def check_header(header: Line, body: Sequence[Line], expected: Expected, file: str, report: Report) -> None:
    """Warn if the header could as well be the first card."""
    if expected.hits(header.cells) >= (_SURE if _has_number(header) else 1):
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
            report.add(warning("unclear-header", message, hint, Span(file, header.number, column + 1)))
            return
