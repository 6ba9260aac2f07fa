"""How good a line's future looks: the `smart` bot's judgment of a position."""

from collections.abc import Sequence

from cardgen.games.rayracers.arena import SOUTH, Arena
from cardgen.games.rayracers.pieces import BREAKTHRU, TURNS, Piece
from cardgen.games.rayracers.race import HAND
from cardgen.games.rayracers.track import landing

_SIGHT = 5
"""How many cells ahead room is counted."""
_CRAMPED = 5
"""The number of cells of room that is worth half of all the room in the world."""


class Outlook:
    """Judges positions for a racer whose next hand comes from `cards`."""

    def __init__(self, arena: Arena, cards: Sequence[Piece]) -> None:
        self._steps = arena.steps
        turns = [TURNS[piece.move] for piece in cards if piece.move != BREAKTHRU]
        reverses = [TURNS[piece.move] for piece in cards if piece.reverse]
        total = len(turns) or 1
        self._shares = [(turn, turns.count(turn) / total, reverses.count(turn) / total) for turn in (-1, 0, 1)]

    def judge(
        self, free: int, crossable: tuple[int, int], cell: int, heading: int, exit: int, coverable: bool, pile: int
    ) -> tuple[float, int]:
        """From 0 (crashes next round) to 1 (open road), for a line that ends a round so; and its next cell, or 0."""
        steps = self._steps
        target = landing(free, crossable[exit & 1], cell, steps[exit], pile)
        useful = 0.0
        onward = 0
        if target:
            pile -= (target - cell) // steps[exit] - 1
            for turn, share, _ in self._shares:
                way = (exit + turn) % 4
                if beyond := landing(free, crossable[way & 1], target, steps[way], pile):
                    useful += share
                    onward |= 1 << beyond
            free ^= 1 << target
        elif coverable:
            for turn, _, share in self._shares:
                way = (heading + turn) % 4
                if beyond := landing(free, crossable[way & 1], cell, steps[way], pile):
                    useful += share
                    onward |= 1 << beyond
        if not onward:
            return 0.0, target
        if pile:
            free |= crossable[0] | crossable[1]
        room = spread(onward, free, steps[SOUTH], _SIGHT).bit_count()
        return (1 - (1 - useful) ** HAND) * room / (room + _CRAMPED), target


def spread(cells: int, free: int, stride: int, moves: int) -> int:
    """The free cells within so many moves of `cells`."""
    for _ in range(moves):
        cells |= (cells << 1 | cells >> 1 | cells << stride | cells >> stride) & free
    return cells
