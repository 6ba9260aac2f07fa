"""The bots: `random`, and `smart` with its estimate of what a move is worth."""

from collections.abc import Sequence
from random import Random
from typing import Protocol

from cardgen.games.line.cards import ROUNDS, SLOTS, LineSlot, Obstacle, Trick, environment_of, group_copies, indexes
from cardgen.games.line.rules import GameState, chains, fits, links, suits

_Swap = tuple[int, Trick]
_OpenChains = dict[int, tuple[int, int]]
"""By color, the points and links of each chain that reaches the last card of a line."""

# Found by playing variants of the bot against each other.
_DRAFT_CONTINUES = 0.3
"""The chance that a chain which no card in hand continues is continued by the next draft."""
_CHAIN_GROWS = 0.8
"""The chance that a chain which gains a card gains another."""
_DEAD_END = 0.4
"""What a card that takes a chain on but ends it is worth, beside one that passes it through."""
_IN_HAND = 0.15
"""What a card in hand is worth, for each point and each color that it passes through, in each round left."""

_LATER_PICK_COST = 0.05
"""The share of a move's worth that is lost for each player who will pick earlier in the next draft."""


class Bot(Protocol):
    """Chooses among one player's legal moves. The state that it is shown holds nothing that is hidden."""

    def pick(self, state: GameState, seat: int, free: Sequence[int]) -> int:
        """A free slot of the column."""

    def replace(self, state: GameState, seat: int, swaps: Sequence[_Swap]) -> _Swap | None:
        """A slot of its line and the trick to put there, if it wants to."""

    def play(self, state: GameState, seat: int, plays: Sequence[Trick]) -> Trick:
        """The trick to lay at the newest obstacle."""


class RandomBot:
    """Makes any legal move, each as likely as any other. Not replacing counts as one move."""

    def __init__(self, rng: Random) -> None:
        self._choose = rng.choice

    def pick(self, state: GameState, seat: int, free: Sequence[int]) -> int:
        return self._choose(free)

    def replace(self, state: GameState, seat: int, swaps: Sequence[_Swap]) -> _Swap | None:
        return self._choose([None, *swaps])

    def play(self, state: GameState, seat: int, plays: Sequence[Trick]) -> Trick:
        return self._choose(plays)


class Evaluator:
    """Estimates the points that a hand or a play will bring, given the card lists."""

    def __init__(self, tricks: Sequence[Trick], obstacles: Sequence[Obstacle], colors: int) -> None:
        self._points = sum(trick.points * trick.count for trick in tricks) / sum(trick.count for trick in tricks)
        total = sum(obstacle.count for obstacle in obstacles)
        suited = {
            trick.environment: sum(obstacle.count for obstacle in obstacles if suits(trick, obstacle)) / total
            for (trick,) in group_copies(tricks, environment_of, 1)
        }
        self._break_chance = {
            trick: [1 - suited[trick.environment] * _continues(trick, color) for color in range(colors)]
            for trick in tricks
        }
        self._worth = {
            trick: _IN_HAND * suited[trick.environment] * (1 + trick.points) * (trick.start & trick.end).bit_count()
            for trick in tricks
        }
        # A chain of P points and n links that gains k cards of a points gains k(P + an) + ak². These are the means
        # of k and k² for a chain that gains at least one, by the number of slots that are left.
        self._growth = [
            (sum(_CHAIN_GROWS**k for k in range(left)), sum((2 * k + 1) * _CHAIN_GROWS**k for k in range(left)))
            for left in range(SLOTS + 1)
        ]

    def hand_worth(self, hand: Sequence[Trick], left: int) -> float:
        """The worth of a hand apart from the chains that are open, with `left` slots to fill."""
        worth = self._worth
        return sum([worth[trick] for trick in hand]) * left

    def play_worth(
        self, last: LineSlot, open_chains: _OpenChains, trick: Trick, hand: Sequence[Trick], left: int
    ) -> float:
        """What playing a trick scores now, and what its end colors promise with `hand` still to come."""
        value, points = 0.0, trick.points
        grown: _OpenChains = {}
        if last is not None:
            for color in indexes(links(last, trick)):
                total, length = open_chains.get(color) or (last.points, 0)
                value += total + points * (length + 1)
                grown[color] = total + points, length + 1
        mean, square = self._growth[left]
        for color in indexes(trick.end):
            total, length = grown.get(color) or (points, 0)
            lost = 1 - _DRAFT_CONTINUES
            for card in hand:
                lost *= self._break_chance[card][color]
            value += (1 - lost) * (mean * (total + self._points * length) + self._points * square)
        return value + self.hand_worth(hand, left)


class HeuristicBot:
    """Makes the move that the Evaluator rates best. It keeps nothing between moves, and draws no random numbers."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator

    def pick(self, state: GameState, seat: int, free: Sequence[int]) -> int:
        worths = self._pick_worths(state, seat, [state.column[slot] for slot in free])
        if len(state.course) < SLOTS:
            # Of the other free slots, all but one will be taken.
            taken = (len(free) - 2) / (len(free) - 1)
            ahead = [slot - above + above * taken for above, slot in enumerate(free)]
            worths = [worth * (1 - _LATER_PICK_COST) ** players for worth, players in zip(worths, ahead, strict=True)]
        return free[worths.index(max(worths))]

    def replace(self, state: GameState, seat: int, swaps: Sequence[_Swap]) -> _Swap | None:
        player = state.players[seat]
        score, open_chains = _score_so_far(player.line)
        best, choice = score + self._best_play(state, player.line, open_chains, player.hand)[0], None
        for slot, trick in swaps:
            worth = self._after_replacing(state, seat, slot, trick, _without(player.hand, trick))
            if worth > best:
                best, choice = worth, (slot, trick)
        return choice

    def play(self, state: GameState, seat: int, plays: Sequence[Trick]) -> Trick:
        player = state.players[seat]
        if len(plays) == 1:
            return plays[0]
        return self._best_play(state, player.line, _score_so_far(player.line)[1], player.hand)[1]

    def _pick_worths(self, state: GameState, seat: int, offered: Sequence[Trick]) -> list[float]:
        """What the rest of the game promises with each trick added to the hand."""
        player = state.players[seat]
        if not state.course:
            return [self._opening_worth(player.hand, trick) for trick in offered]
        score, open_chains = _score_so_far(player.line)
        worths = []
        for trick in offered:
            worth = self._best_play(state, player.line, open_chains, [*player.hand, trick])[0]
            for slot in state.slots_for(seat, trick) if player.may_replace else ():
                worth = max(worth, self._after_replacing(state, seat, slot, trick, player.hand) - score)
            worths.append(worth)
        return worths

    def _opening_worth(self, hand: Sequence[Trick], trick: Trick) -> float:
        """A pick's worth before any obstacle is seen: cards should pass colors through, and lead into each other."""
        play_worth = self._evaluator.play_worth
        return sum(
            [play_worth(None, {}, card, [trick], SLOTS) for card in hand], self._evaluator.hand_worth([trick], ROUNDS)
        )

    def _after_replacing(self, state: GameState, seat: int, slot: int, trick: Trick, rest: Sequence[Trick]) -> float:
        player = state.players[seat]
        line = [*player.line[:slot], trick, *player.line[slot + 1 :]]
        score, open_chains = _score_so_far(line)
        return score + self._best_play(state, line, open_chains, [*rest, player.laid[slot]])[0]

    def _best_play(
        self, state: GameState, line: Sequence[LineSlot], open_chains: _OpenChains, hand: list[Trick]
    ) -> tuple[float, Trick]:
        """The best play at the newest obstacle: its worth and its trick. If none fits, the least useful card."""
        obstacle, last, left = state.course[-1], line[-1] if line else None, SLOTS - len(state.course)
        best, choice = -1.0, None
        for trick in hand:
            if fits(trick, obstacle, last):
                worth = self._evaluator.play_worth(last, open_chains, trick, _without(hand, trick), left)
                if worth > best:
                    best, choice = worth, trick
        if choice is None:
            choice = min(hand, key=lambda trick: self._evaluator.hand_worth([trick], 1))
            best = self._evaluator.hand_worth(_without(hand, choice), left)
        return best, choice


def _score_so_far(line: Sequence[LineSlot]) -> tuple[int, _OpenChains]:
    """A line's score so far, and its open chains."""
    score, open_chains, last = 0, {}, len(line) - 1
    for color, first, length, points in chains(line):
        score += points * length
        if first + length == last:
            open_chains[color] = points, length
    return score, open_chains


def _continues(trick: Trick, color: int) -> float:
    """How well a trick continues a chain of one color, from 0 to 1."""
    if not trick.start >> color & 1:
        return 0
    return 1 if trick.end >> color & 1 else _DEAD_END


def _without(hand: list[Trick], trick: Trick) -> list[Trick]:
    rest = hand.copy()
    rest.remove(trick)
    return rest
