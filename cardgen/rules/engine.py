"""What the pipeline gets from a game's `rules`: their problems, a simulator, and perhaps an engine for its cards."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from cardgen.connectors.verdicts import CheckResult, Join
from cardgen.diagnostics import CardgenError, Span
from cardgen.model.game import Board, Deck
from cardgen.model.scene import Scene
from cardgen.model.table import Card

if TYPE_CHECKING:
    from cardgen.rules.simulator import Simulator

Facts = Mapping[str, object]
"""What templates see as `facts`: text, numbers, and tuples and dicts of them. Its keys are public."""


@dataclass(frozen=True, slots=True)
class Example:
    """A position for a rulebook or a proof, replayed by the engine, and what it says of it, a sentence a line."""

    scene: Scene
    notes: tuple[str, ...] = ()


class Engine(Protocol):
    """What rules that were written for one game know about its cards. It is made from any Game, however faulty.

    The families and rules in Python have none: what their cards show and join is left to the game's connectors.
    """

    def card_facts(self, deck: Deck, card: Card, variant: Card | None) -> Facts | None:
        """The `facts` of a card's templates. None if it is too faulty to draw, which has its own error."""

    def board_facts(self, board: Board) -> Facts | None:
        """The `facts` of a board's template. None if it is too faulty to draw."""

    def joins(self, deck: Deck, card: Card) -> tuple[Join, ...]:
        """The cards that each of this card's connectors can join."""

    def witnesses(self, deck: Deck, card: Card) -> Iterator[Example]:
        """For each of this card's connectors, a position that proves that it can join. The rules must have no error."""

    def example(self, lines: Sequence[str], at: Span) -> Example:
        """Replay a rulebook's `play` block, whose first line is at `at`. Raises Fault if it breaks the rules."""


class LoadedRules(NamedTuple):
    """A game's rules, read and checked against its cards and settings."""

    checked: CheckResult
    make_simulator: Callable[[], Simulator[Any] | None] = lambda: None
    """Called only when the game is played, since some bots take time to set up. It gives None after an error."""
    engine: Engine | None = None
    refusal: CardgenError | None = None
    """Why the rules cannot be played, if it is not for an error in the game."""
    defaults: Mapping[str, str] = MappingProxyType({})
    """The values that they take for settings that are left out."""

    def simulator(self) -> Simulator[Any]:
        """Raises CardgenError if there is none. Only for a game that has no errors."""
        if simulator := self.make_simulator():
            return simulator
        message, hint = "this game has errors, so it cannot be played", "run cardgen validate to see them"
        raise self.refusal or CardgenError(message, hint)


@dataclass(frozen=True, slots=True)
class Score:
    """What some cards score. `chains` goes into the JSON as it is; `lines` says the same to a person."""

    total: int
    chains: tuple[Mapping[str, object], ...]
    lines: tuple[str, ...]


@runtime_checkable
class Scorer(Protocol):
    """An engine whose game has points."""

    def score(self, cards: Sequence[str], easy: bool) -> Score:
        """Score cards that the user names.

        Raises CardgenError for an unknown name, and Fault for cards that cannot lie together.
        """
