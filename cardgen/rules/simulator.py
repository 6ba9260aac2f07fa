"""The base class of all playable rules: it starts games, seats bots, and has the one loop that plays them."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Self, TypeVar

from cardgen.progress import Progress, no_progress
from cardgen.rules.position import Outcome, Position

PositionT = TypeVar("PositionT", bound=Position[Any])

Chooser = Callable[[Sequence[Any]], Any]
"""A bot in one seat of one game. Given its legal moves, it gives the one to make."""


@dataclass(frozen=True, slots=True)
class Rate:
    """A share that a game measures, such as slots that end face down. `key` is its name in the JSON."""

    key: str
    label: str


@dataclass(frozen=True, slots=True)
class Profile:
    """Describes a game to the playtest: its bots and player counts, and what the fields of its Outcomes mean."""

    deck: str
    """The deck whose cards the events name."""
    bots: tuple[str, ...]
    players: range
    length_unit: str
    """What `Outcome.length` counts, in the plural."""
    endings: Mapping[str, str]
    """A label for each `Outcome.ending`. With none, the endings that occur are their own labels."""
    rates: tuple[Rate, ...]
    events: tuple[str, ...]
    """In order, those of `offered`, `picked`, `drawn`, `played`, `face_down`, `discarded` and `stuck` (in hand at
    the end) that happen in this game. Every game has `played` and `stuck`, and either `drawn`, or `offered` and
    `picked`."""
    board: str | None = None
    """The board whose cells `Outcome.cells` names."""
    games: int = 2000
    """How many games a playtest plays, unless it is told."""
    penalty_scores: bool = False
    """Whether scores count against a seat, so that there is no winning score to report."""
    goal: str = ""
    """How the game is won, for a person who has not read its rules."""
    team: bool = False
    """Whether all seats win or lose together. An Outcome then has one seat, which stands for them all."""
    chosen: bool = False
    """Whether a seat may have chosen the cards that count as `drawn`, so that they are not only luck."""


class Favorite(NamedTuple):
    """A card that `smart` chooses, the first word of that move, and how often a seat makes it in a game."""

    deck: str
    card: str
    move: str
    times: float


class Simulator(ABC, Generic[PositionT]):
    """Plays one game's rules with its cards and settings. It can be pickled, so that other processes play too."""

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

    def taught(
        self,
        players: int,
        seed: int,
        effort: float = 1,
        jobs: int = 1,
        progress: Progress = no_progress,
        earlier: "Simulator[PositionT] | None" = None,
    ) -> Self:
        """These rules, with a `smart` that has learned them. The seed decides what it learns, whatever `jobs` is.

        With `earlier`, a taught version of the same game, it goes on from what that one knows, so that a small `effort`
        will do. Rules with bots of their own have nothing to learn. Raises Fault.
        """
        return self

    def favorites(self, players: int, games: int = 60) -> tuple[list[Favorite], list[Favorite]]:
        """What `smart` takes in the first third of a game, and what in the last, with the commonest first.

        Where no card is ever taken, it is those that it uses from its hand.
        """
        histories = [self.play(seed, ["smart"] * players).history for seed in range(games)]
        what = "taken" if any(event.what == "taken" for history in histories for event in history) else "used"
        early, late = Counter[tuple[str, str, str]](), Counter[tuple[str, str, str]]()
        for history in histories:
            chosen = [(event.deck, event.card, event.move) for event in history if event.what == what]
            third = (len(chosen) + 2) // 3
            early.update(chosen[:third])
            late.update(chosen[len(chosen) - third :])
        first, last = (
            [Favorite(*key, times / games / players) for key, times in part.most_common()] for part in (early, late)
        )
        return first, last

    def play(
        self,
        seed: int,
        bots: Sequence[str],
        record: bool = False,
        scene: bool = False,
        barred: Mapping[int, Collection[tuple[str, str]]] | None = None,
    ) -> Outcome:
        """One game with a bot in each seat, and if asked its record and final scene. The seed and bots decide it.

        `barred` has, by seat, the cards that it may not take unless it has no other move, each as a deck and an id.
        """
        position = self.start(seed, len(bots))
        seated = self.bots(position, bots, seed)
        turns = forced = 0
        while seats := position.to_move():
            seat = seats[0]
            moves = position.moves(seat)
            turns += 1
            forced += len(moves) == 1
            if barred and (cards := barred.get(seat)):
                moves = [move for move in moves if not position.takes(seat, move, cards)] or moves
            position.play(seat, seated[seat](moves))
        outcome = position.outcome()
        outcome.turns, outcome.forced_turns = turns, forced
        outcome.record = position.record() if record else None
        outcome.scene = position.scene() if scene else None
        return outcome
