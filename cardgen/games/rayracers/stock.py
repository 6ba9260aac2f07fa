"""The cards that a racer has not laid yet, wherever they are: deck, hand, pile or discards."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cardgen.games.rayracers.pieces import BREAKTHRU, FORWARD, LEFT, RIGHT, Piece
from cardgen.games.rayracers.track import Move

_WAYS = (FORWARD, LEFT, RIGHT)


class Stock(NamedTuple):
    """`plain` and `shifts` count Forwards, left turns and right turns, without and with the Reverse icon."""

    plain: tuple[int, ...]
    shifts: tuple[int, ...]
    breakthrus: int

    @property
    def cards(self) -> int:
        """Those that can be held in the hand."""
        return sum(self.plain) + sum(self.shifts)

    @property
    def reverses(self) -> int:
        return sum(self.shifts)

    def count(self, move: str) -> int:
        return self.plain[_WAYS.index(move)] + self.shifts[_WAYS.index(move)]

    def has(self, move: str, reverse: bool) -> bool:
        return (self.shifts if reverse else self.plain)[_WAYS.index(move)] > 0

    def after(self, move: Move) -> "Stock":
        plain, shifts = list(self.plain), list(self.shifts)
        (shifts if move.piece.reverse else plain)[_WAYS.index(move.piece.move)] -= 1
        return Stock(tuple(plain), tuple(shifts), self.breakthrus - len(move.crossed))


def stock_of(pieces: Sequence[Piece]) -> Stock:
    kinds = Counter(piece.kind for piece in pieces)
    plain, shifts = (tuple(kinds[move, reverse] for move in _WAYS) for reverse in (False, True))
    return Stock(plain, shifts, kinds[BREAKTHRU, False])
