"""A deck's columns, and how much room their text takes."""

import math
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from cardgen.model.table import Card
from cardgen.render.default.vocabulary import words_of
from cardgen.units import MM_PER_POINT

LEADING = 1.2
_LINE_BREAK_EMS = 20
_FILLED = 0.9
"""How much of a line wrapped text fills."""


@dataclass(frozen=True)
class Column:
    """`cells` has one for each card, blank or not."""

    key: str
    header: str
    cells: tuple[str, ...]

    @staticmethod
    def of(key: str, header: str, rows: Sequence[Card]) -> "Column":
        return Column(key, " ".join(header.split()), tuple(row.fields.get(key, "").strip() for row in rows))

    @cached_property
    def values(self) -> tuple[str, ...]:
        """Each text once, in the table's order."""
        return tuple(filter(None, dict.fromkeys(self.cells)))

    @cached_property
    def filled(self) -> float:
        return 1 - self.cells.count("") / len(self.cells)

    @cached_property
    def widest(self) -> float:
        """In ems. A cell of several lines counts as long, since only running text has room for them."""
        return max((ems(value) + _LINE_BREAK_EMS * value.count("\n") for value in self.values), default=0)

    @property
    def is_mark(self) -> bool:
        """Whether its cells are as short as a playing card's rank."""
        return self.widest < 2.5

    def says(self, words: Collection[str]) -> bool:
        """Whether its header has one of these words."""
        return any(word in words for word in words_of(self.header))

    def says_only(self, words: Collection[str]) -> bool:
        return all(word in words for word in words_of(self.header))


def ems(text: str) -> float:
    """About how wide a text is, erring on the wide side. The layout needs no more, since every box shrinks its text."""
    if text.isascii():
        return len(text) * (0.62 if len(text) < 6 or text.isupper() else 0.53)
    return sum(1 if unicodedata.east_asian_width(letter) in "WF" else 0.57 for letter in text)


def text_height(widths: Sequence[float], points: float, room: float) -> float:
    """In mm, of paragraphs that are `widths` ems long when wrapped to `room` mm."""
    em = points * MM_PER_POINT
    return sum(math.ceil(width * em / (room * _FILLED)) or 1 for width in widths) * em * LEADING
