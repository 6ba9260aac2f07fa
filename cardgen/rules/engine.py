"""What the pipeline asks of a game's rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from cardgen.connectors.verdict import Join, Verdict
from cardgen.diagnostics import Span
from cardgen.model.game import Board, Deck
from cardgen.model.scene import Scene
from cardgen.model.table import Card
from cardgen.rules.simulation import Simulator

Facts = Mapping[str, object]
"""What templates see as `facts`: text, numbers, and tuples and dicts of them. Its keys are public."""


@dataclass(frozen=True, slots=True)
class Example:
    """A position for a rulebook, replayed by the engine, and what the engine says of it, a sentence a line."""

    scene: Scene
    notes: tuple[str, ...] = ()


class Engine(Protocol):
    """One game's rules, bound to its cards and settings. It is made from any Game, however faulty."""

    def check(self) -> Verdict:
        """Every problem, root causes first, and what was proved."""

    def card_facts(self, deck: Deck, card: Card, variant: Card | None) -> Facts | None:
        """None for a card too faulty to draw; `check` or the reader has said why."""

    def board_facts(self, board: Board) -> Facts | None:
        """None for a board too faulty to draw."""

    def joins(self, deck: Deck, card: Card) -> tuple[Join, ...]:
        """The cards that each of this card's connectors can join."""

    def example(self, lines: Sequence[str], at: Span) -> Example:
        """Replay a rulebook's `play` block, whose first line is at `at`. Raises Fault if it breaks the rules."""

    def simulator(self) -> Simulator:
        """Only for a game that `check` found no error in."""


@dataclass(frozen=True, slots=True)
class Score:
    """`chains` goes into the JSON as it is; `lines` says the same to a person."""

    total: int
    chains: tuple[Mapping[str, object], ...]
    lines: tuple[str, ...]


@runtime_checkable
class Scorer(Protocol):
    """An engine whose game has points."""

    def score(self, cards: Sequence[str], easy: bool) -> Score:
        """Raises CardgenError for an unknown name, and Fault for cards that cannot lie together."""
