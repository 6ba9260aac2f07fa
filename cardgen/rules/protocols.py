"""What an engine gives the pipeline, and what a game that was played gives the playtest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from cardgen.connectors.verdicts import CheckResult, Join
from cardgen.diagnostics import Span, listed
from cardgen.model.game import Board, Deck
from cardgen.model.scene import Scene
from cardgen.model.table import Card

if TYPE_CHECKING:
    from cardgen.rules.runner import Rules

GameRecord = dict[str, Any]
"""One game in its rules' record format, ready for JSON."""

Facts = Mapping[str, object]
"""What templates see as `facts`: text, numbers, and tuples and dicts of them. Its keys are public."""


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


@dataclass(slots=True)
class Outcome:
    """One finished game. Seats count from 0."""

    winners: tuple[int, ...]
    """Several for a shared win, none for a draw."""
    length: int
    ending: str
    scores: tuple[int, ...]
    """By seat; empty in a game without points."""
    rates: tuple[tuple[int, int], ...]
    """For each of `Profile.rates`: how often it happened, out of how many chances."""
    events: tuple[Sequence[Sequence[str]], ...]
    """For each of `Profile.events`, for each seat: the id of the card, once for each time. `offered` belongs to
    the table, so it has a single list. With no `shared_deal`, `drawn` is in draw order from the seat's own full deck,
    with any card that the setup hands out first: a card's effect on winning is worked out from that order."""
    cells: Sequence[tuple[int, int]] = ()
    """(column, row) of each card laid on the board."""
    shared_deal: Sequence[tuple[int | None, str]] = ()
    """Where all draw from one deck: each of its cards in the order that they left it, with the seat that drew it."""
    turns: int = 0
    """How often a seat had to move. The runner fills in this and the rest."""
    forced_turns: int = 0
    """Those of the turns that had only one legal move."""
    record: GameRecord | None = None
    scene: Scene | None = None

    @property
    def winning_score(self) -> int:
        """The best score among the winners. Only a game with scores and a winner has one."""
        return max(self.scores[seat] for seat in self.winners)

    def who_wins(self, names: Sequence[str]) -> str:
        """The result in a few words, given a name for each seat."""
        winners = [names[seat] for seat in self.winners]
        return f"{listed(winners)} {'wins' if len(winners) == 1 else 'share the win'}" if winners else "nobody wins"


@dataclass(frozen=True, slots=True)
class Example:
    """A position for a rulebook, replayed by the engine, and what the engine says of it, a sentence a line."""

    scene: Scene
    notes: tuple[str, ...] = ()


class Engine(Protocol):
    """One game's rules, bound to its cards and settings. It is made from any Game, however faulty."""

    def check(self) -> CheckResult:
        """Every problem, root causes first, and what was proved. The pipeline moves errors before warnings."""

    def card_facts(self, deck: Deck, card: Card, variant: Card | None) -> Facts | None:
        """The `facts` of a card's templates. None if it is too faulty to draw; `check` or the reader has said why."""

    def board_facts(self, board: Board) -> Facts | None:
        """The `facts` of a board's template. None if it is too faulty to draw."""

    def joins(self, deck: Deck, card: Card) -> tuple[Join, ...]:
        """The cards that each of this card's connectors can join."""

    def example(self, lines: Sequence[str], at: Span) -> Example:
        """Replay a rulebook's `play` block, whose first line is at `at`. Raises Fault if it breaks the rules."""

    def simulator(self) -> "Rules[Any]":
        """What plays this game, step by step or with bots. Only for a game that `check` found no error in."""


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
