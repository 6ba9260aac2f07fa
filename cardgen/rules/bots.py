"""The `random` and `smart` bots for any rules whose hidden cards can be dealt again."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any, Self, TypeVar

from cardgen.rules.position import MoveT, Position
from cardgen.rules.simulator import Chooser, Simulator

BOT_NAMES = ("smart", "random")
DEFAULT_GAMES = 500
"""Fewer than the bundled games play, since `smart` plays each game ahead many times over."""


class SearchablePosition(Position[MoveT]):
    """A position that `smart` can play ahead from. Rules give it a heuristic through the last two methods."""

    __slots__ = ()

    budget: int = 400
    """About how many moves `smart` simulates for each move that it makes."""
    lookahead: int = 60
    """How many moves it plays after the one that it is trying, before it asks `worth`. With 0 it tries each once."""

    @abstractmethod
    def redeal(self, seat: int, rng: Random) -> Self:
        """A copy in which all that the seat cannot see is dealt again. How it really lies must make no difference."""

    @abstractmethod
    def copy(self) -> Self:
        """A copy to play ahead in. It need not be able to give an outcome or a record."""

    @abstractmethod
    def worth(self, seat: int) -> float:
        """How well the seat stands, whether or not the game is over. More is better."""

    def quick_move(self, seat: int, rng: Random) -> MoveT:
        """The move that a seat is taken to make, in a game that is played ahead."""
        moves = self.moves(seat)
        return moves[int(rng.random() * len(moves))]


SearchableT = TypeVar("SearchableT", bound=SearchablePosition[Any])


class SearchableSimulator(Simulator[SearchableT]):
    """A simulator whose games are played by the general bots."""

    def bots(self, position: SearchableT, names: Sequence[str], seed: int) -> Sequence[Chooser]:
        streams = [Random(f"{seed} bot {seat}") for seat in range(len(names))]
        return [
            partial(smart_move, position, seat, rng) if name == "smart" else rng.choice
            for seat, (name, rng) in enumerate(zip(names, streams, strict=True))
        ]


def smart_move(position: SearchablePosition[MoveT], seat: int, rng: Random, moves: Sequence[MoveT]) -> MoveT:
    """The move that does best when the game is played ahead, over many deals of the cards that the seat cannot see.

    All moves are tried on the same deals, so that luck cancels. The worse half is dropped, again and again, which
    leaves the budget to the close ones (successive halving).
    """
    # In a random order, so that a tie favors no move.
    left = rng.sample(range(len(moves)), len(moves))
    totals = dict.fromkeys(left, 0.0)
    stages, spent = (len(moves) - 1).bit_length(), 0
    for stage in range(1, stages + 1):
        while spent < position.budget * stage / stages:
            deal, first = position.redeal(seat, rng), not spent
            for tried, index in enumerate(left):
                if first and tried > 1 and spent > position.budget:
                    # There are too many moves to try them all.
                    left = left[:tried]
                    break
                ahead = deal.copy()
                spent += _play_ahead(ahead, seat, moves[index], rng)
                totals[index] += ahead.worth(seat)
            if not position.lookahead:
                spent = position.budget
        left = sorted(left, key=totals.__getitem__, reverse=True)[: (len(left) + 1) // 2]
    return moves[left[0]]


def _play_ahead(position: SearchablePosition[MoveT], seat: int, move: MoveT, rng: Random) -> int:
    """Make a move, and then quick ones up to the end or the lookahead. Returns how many were made."""
    position.play(seat, move)
    made = 1
    while made <= position.lookahead and (seats := position.to_move()):
        position.play(seats[0], position.quick_move(seats[0], rng))
        made += 1
    return made
