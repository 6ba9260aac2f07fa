"""The base class of all playable rules: it starts games, seats bots, and has the one loop that plays them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import Any, Generic, NamedTuple, Self, TypeVar

from cardgen.progress import Progress, no_progress
from cardgen.rules.position import FreeTurn, Outcome, Position

PositionT = TypeVar("PositionT", bound=Position[Any])

Chooser = Callable[[Sequence[Any]], Any]
"""A bot in one seat of one game. Given its legal moves, it gives the one to make."""
COMPUTED = "…"
"""Stands for the part of a written ending that the rules compute."""


@dataclass(frozen=True, slots=True)
class Rate:
    """A share that a game measures, such as slots that end face down. `key` is its name in the JSON."""

    key: str
    label: str


@dataclass(frozen=True, slots=True)
class Profile:
    """Describes a game to the playtest: its bots and player counts, and what the fields of its Outcomes mean."""

    deck: str
    """The main deck, whose cards are named by their ids alone."""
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
    experiments: float = 1.5
    """How many games a playtest may spend on judging chosen cards, for each game that it reports on."""
    written_endings: tuple[str, ...] = ()
    """Where there are no `endings`, those that the rules' source has."""

    def key(self, deck: str, card: str) -> str:
        """Names a card among those of every deck."""
        return card if deck == self.deck else f"{deck}/{card}"


class Restriction(NamedTuple):
    """An experiment: a seat, or a team, may not take a card, or must take it, whenever it has the choice."""

    seat: int
    card: str
    must_take: bool = False

    def allows(self, taken: Sequence[str]) -> bool:
        return (self.card in taken) == self.must_take

    @classmethod
    def that_matter(cls, free: Outcome) -> list["Restriction"]:
        """Those under which a game would not have gone just as it did."""
        found = {(seat, card, card not in taken) for seat, offered, taken in free.choices for card in offered}
        return [*map(cls._make, sorted(found))]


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

    def play(
        self,
        seed: int,
        bots: Sequence[str],
        record: bool = False,
        scene: bool = False,
        restriction: Restriction | None = None,
    ) -> Outcome:
        """One game with a bot in each seat, and if asked its record and final scene. The seed and bots decide it."""
        position = self.start(seed, len(bots))
        seated = self.bots(position, bots, seed)
        turns = forced = 0
        choices = []
        while seats := position.to_move():
            seat = seats[0]
            moves = position.moves(seat)
            turns += 1
            forced += len(moves) == 1
            # A restricted bot first chooses freely, so that its game is the free one until the restriction bites.
            move, side = seated[seat](moves), 0 if self.profile.team else seat
            watched = len(moves) > 1 and (restriction is None or restriction.seat == side)
            if watched and any(takes := position.takes(seat, moves)):
                taken = takes[moves.index(move)]
                if restriction is None:
                    cards = dict.fromkeys(chain(*takes))
                    offered = tuple(card for card in cards if not all(card in each for each in takes))
                    choices.append(FreeTurn(side, offered, tuple(card for card in offered if card in taken)))
                elif not restriction.allows(taken):
                    allowed = [*compress(moves, map(restriction.allows, takes))] or [move]
                    move = seated[seat](allowed) if len(allowed) > 1 else allowed[0]
            position.play(seat, move)
        outcome = position.outcome()
        outcome.turns, outcome.forced_turns, outcome.choices = turns, forced, choices
        outcome.record = position.record() if record else None
        outcome.scene = position.scene() if scene else None
        return outcome
