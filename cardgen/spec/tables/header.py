"""Which line of a sheet is its header."""

import re
from collections.abc import Iterable, Sequence

from cardgen.diagnostics import Span, quoted, warning
from cardgen.model.cells import column_key
from cardgen.spec.report import Report
from cardgen.spec.tables.shapes import Choices, Line
from cardgen.spec.tables.vocabulary import HEADER_WORDS, MEANINGS

SAMPLE = 60
"""How many lines are looked at to find the header and the separator."""

NUMBER = re.compile(r"[-+−$€£]?\d[\d.,\s]*[%€]?")
_LONGEST_HEADER = 40


class Expected:
    """The words that would show a line to be the header."""

    def __init__(self, choices: Choices) -> None:
        self.header = [item.text().strip() for item in choices.header.items()] if choices.header else []
        named = (column_key(node.text()) for node in choices.columns.values())
        self._sure = frozenset((*named, *(key for keys in MEANINGS.values() for key in keys)))

    def hits(self, cells: Iterable[str]) -> int:
        """2 for each header with a meaning, and 1 for each that is merely common."""
        keys = {column_key(cell) for cell in cells if cell}
        return 2 * len(keys & self._sure) + len((keys - self._sure) & HEADER_WORDS)


def find_header(lines: Sequence[Line], expected: Expected) -> int:
    """The header's place among the lines. What stands above it is a title."""
    sample = lines[:SAMPLE]
    filled = [sum(map(bool, line.cells)) for line in sample]
    hits = [expected.hits(line.cells) for line in sample]
    usual = sorted(filled)[len(filled) * 3 // 4]
    wide = next(place for place, cells in enumerate(filled) if cells * 2 > usual)
    best = max(range(len(sample)), key=lambda place: (hits[place], -place))
    if hits[best] <= hits[wide] and (hits[wide] or best >= wide or not hits[best]):
        return wide if hits[wide] else _unknown_header(sample, filled, wide)
    if best < wide:
        return best if filled[best] > 1 or _has_number(sample[wide]) else wide
    # A card may be called "Title" or "Count", so a known word lower down needs more to show for itself.
    set_apart = sample[best].number > sample[best - 1].number + 1 or filled[best] > max(filled[:best])
    if not _has_number(sample[best]) and (hits[best] >= hits[wide] + 3 or (set_apart and filled[best] >= usual > 1)):
        return best
    if usual == 1 and best == 1 and not hits[0] and hits[1] > 1:
        return best
    return best if hits[best] >= hits[wide] + 4 else wide


def _unknown_header(sample: Sequence[Line], filled: Sequence[int], wide: int) -> int:
    """With no known word to go by, a shorter line gives way to a full line of words right below it."""
    for place in range(wide + 1, min(wide + 4, len(sample) - 1)):
        if filled[place] == max(filled) > max(filled[:place]) and not _has_number(sample[place]):
            apart = sample[place].number > sample[place - 1].number + 1
            if apart or _has_number(sample[place + 1]):
                return place
    return wide


def _has_number(line: Line) -> bool:
    return any(NUMBER.fullmatch(cell) for cell in line.cells)


def check_header(header: Line, body: Sequence[Line], expected: Expected, file: str, report: Report) -> None:
    """Warn if the header could as well be the first card."""
    if expected.hits(header.cells) > (1 if _has_number(header) else 0):
        return
    below = {
        (column, cell) for line in body[:SAMPLE] if line.cells != header.cells for column, cell in enumerate(line.cells)
    }
    for column, cell in enumerate(header.cells):
        if cell and (
            NUMBER.fullmatch(cell) or len(cell) > _LONGEST_HEADER or (column, cell) in below or len(header.cells) == 1
        ):
            message = f"this row is taken for the header, but {quoted(cell)} could be a card's"
            hint = (
                "if it is a card, add a header row, or write header: [name, ...] beside the table's file in game.yaml; "
                "if not, call a column name, or say which it is with columns: {name: HEADER}"
            )
            report.add(warning("unclear-header", message, hint, Span(file, header.number, column + 1)))
            return
