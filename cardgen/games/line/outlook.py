"""What a line may yet be worth, judged from the card lists, which every player knows."""

from collections.abc import Sequence

from cardgen.games.line.pieces import SLOTS, Obstacle, Slot, Trick, places
from cardgen.games.line.placement import links, suits
from cardgen.games.line.scoring import chains
from cardgen.games.line.witnesses import copies, environment_of

Runs = dict[int, tuple[int, int]]
"""By color, the points and links of each chain that reaches the last card of a line."""

# Found by playing variants of the bot against each other.
_DRAFT_SAVES = 0.3
"""The chance that a chain which no card in hand continues is continued by the next draft."""
_GOES_ON = 0.8
"""The chance that a chain which gains a card gains another."""
_DEAD_END = 0.4
"""What a card that takes a chain on but ends it is worth, beside one that passes it through."""
_HELD = 0.15
"""What a card in hand is worth, for each point and each color that it passes through, in each round left."""


def standing(line: Sequence[Slot]) -> tuple[int, Runs]:
    """A line's score so far, and its open chains."""
    score, runs, last = 0, {}, len(line) - 1
    for color, first, length, points in chains(line):
        score += points * length
        if first + length == last:
            runs[color] = points, length
    return score, runs


class Outlook:
    def __init__(self, tricks: Sequence[Trick], obstacles: Sequence[Obstacle], colors: int) -> None:
        self._points = sum(trick.points * trick.count for trick in tricks) / sum(trick.count for trick in tricks)
        total = sum(obstacle.count for obstacle in obstacles)
        suited = {
            trick.environment: sum(obstacle.count for obstacle in obstacles if suits(trick, obstacle)) / total
            for (trick,) in copies(tricks, environment_of, 1)
        }
        self._lets_down = {
            trick: [1 - suited[trick.environment] * _carries(trick, color) for color in range(colors)]
            for trick in tricks
        }
        self._worth = {
            trick: _HELD * suited[trick.environment] * (1 + trick.points) * (trick.start & trick.end).bit_count()
            for trick in tricks
        }
        # A chain of P points and n links that gains k cards of a points gains k(P + an) + ak². These are the means
        # of k and k² for a chain that gains at least one, by the number of slots that are left.
        self._growth = [
            (sum(_GOES_ON**k for k in range(left)), sum((2 * k + 1) * _GOES_ON**k for k in range(left)))
            for left in range(SLOTS + 1)
        ]

    def held(self, hand: Sequence[Trick], left: int) -> float:
        """The worth of a hand apart from the chains that are open, with `left` slots to fill."""
        worth = self._worth
        return sum([worth[trick] for trick in hand]) * left

    def after(self, last: Slot, runs: Runs, trick: Trick, hand: Sequence[Trick], left: int) -> float:
        """What playing a trick scores now, and what its end colors promise with `hand` still to come."""
        value, points = 0.0, trick.points
        grown: Runs = {}
        if last is not None:
            for color in places(links(last, trick)):
                total, length = runs.get(color) or (last.points, 0)
                value += total + points * (length + 1)
                grown[color] = total + points, length + 1
        mean, square = self._growth[left]
        for color in places(trick.end):
            total, length = grown.get(color) or (points, 0)
            lost = 1 - _DRAFT_SAVES
            for card in hand:
                lost *= self._lets_down[card][color]
            value += (1 - lost) * (mean * (total + self._points * length) + self._points * square)
        return value + self.held(hand, left)


def _carries(trick: Trick, color: int) -> float:
    if not trick.start >> color & 1:
        return 0
    return 1 if trick.end >> color & 1 else _DEAD_END
