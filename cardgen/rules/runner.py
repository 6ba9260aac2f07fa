"""The base of all playable rules, with the one loop that plays a game between bots."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from cardgen.rules.position import Position
from cardgen.rules.protocols import Outcome, Profile

PositionT = TypeVar("PositionT", bound=Position[Any])

Chooser = Callable[[Sequence[Any]], Any]
"""A bot in one seat of one game. Given its legal moves, it gives the one to make."""


class Rules(ABC, Generic[PositionT]):
    """A game's rules, bound to its cards and settings. They can be pickled, so that other processes play too."""

    profile: Profile

    @abstractmethod
    def start(self, seed: int, players: int) -> PositionT:
        """A new game, shuffled by the seed alone."""

    @abstractmethod
    def bots(self, position: PositionT, names: Sequence[str], seed: int) -> Sequence[Chooser]:
        """One of `profile.bots` for each seat. They may join a game at any point."""

    def seats(self, players: int) -> tuple[str, ...]:
        """A name for each seat."""
        return tuple(f"Player {seat + 1}" for seat in range(players))

    def play(self, seed: int, bots: Sequence[str], record: bool = False, scene: bool = False) -> Outcome:
        """One game with a bot in each seat, and if asked its record and final scene. The seed and bots decide it."""
        position = self.start(seed, len(bots))
        seated = self.bots(position, bots, seed)
        turns = forced = 0
        while seats := position.to_move():
            seat = seats[0]
            moves = position.moves(seat)
            turns += 1
            forced += len(moves) == 1
            position.play(seat, seated[seat](moves))
        outcome = position.outcome()
        outcome.turns, outcome.forced_turns = turns, forced
        outcome.record = position.record() if record else None
        outcome.scene = position.scene() if scene else None
        return outcome
