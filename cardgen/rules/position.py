"""The step-by-step interface of all rules: a game in progress, its moves, what each seat sees, and its outcome."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from cardgen.diagnostics import listed
from cardgen.model.scene import PlacedCard, Scene

MoveT = TypeVar("MoveT")

GameRecord = dict[str, Any]
"""One game in its rules' record format, ready for JSON."""


class IllegalMove(Exception):
    """A move that the rules do not allow."""


class ShownCard(NamedTuple):
    """A card as a seat sees it, named by ids. `card` is None if the seat sees only its back."""

    deck: str
    card: str | None
    variant: str | None = None
    state: tuple[str, ...] = ()
    """What this copy holds, in a word or two each: "wounds 2", "tapped"."""
    handle: str = ""
    """What a move's `picks` call it. Copies that no move can tell apart have the same one."""


class ShownCounter(NamedTuple):
    """A named value, such as mana or the round. With no `seat`, it is the table's."""

    name: str
    value: str
    seat: int | None = None


class Spot(NamedTuple):
    """A place in the scene that is no card, such as a region or a cell. Its center and its `size` across are in mm."""

    x: float
    y: float
    size: float


@dataclass(frozen=True, slots=True)
class ShownZone:
    """Cards that lie together outside the scene: a hand, a pile or an offer. `seat` is whose they are."""

    name: str
    seat: int | None
    cards: tuple[ShownCard, ...]


@dataclass(frozen=True, slots=True)
class SeatView:
    """What one seat can see beside the scene. `scores` is by seat, and empty if there are none to see."""

    zones: tuple[ShownZone, ...]
    scores: tuple[int, ...] = ()
    step: str = ""
    """What is being done now, for a person, in a game whose turns are not all alike."""
    standings: tuple[str, ...] = ()
    """By seat, a few words on why it is out, or how its score comes about."""
    prompt: str = ""
    """What the seat that is to move is asked, if the rules say."""
    counters: tuple[ShownCounter, ...] = ()
    score_name: str = ""
    """What `scores` count, if not points. It follows any number unchanged: "1 life", "12 life"."""
    goal: str = ""
    """How to win, from rules that know it only once a game is set up. It comes before the Profile's."""


@dataclass(frozen=True, slots=True)
class Action:
    """A move, as it is put to a person."""

    key: str
    """Tells it from the seat's other moves. It is made of ids and places, so it outlasts a change to other cards."""
    label: str
    card: ShownCard | None = None
    """The card to pick up, if the move has one."""
    place: PlacedCard | None = None
    """Where that card comes to lie in the scene, if it does."""
    public_label: str | None = None
    """What the other seats are told, if `label` would give a hidden card away."""
    picks: tuple[str, ...] = ()
    """The `handle` of each card that the move names, in the order that a person clicks them. Each lies in a zone of
    the seat's view or in the scene. The first is that of `card`. With none, any copy of `card` in the view will do."""
    spot: Spot | None = None
    """The place that is clicked after those, if the move names one and lays no card there."""


class CardEvent(NamedTuple):
    """One step in the history of a card, which is named by ids."""

    what: Literal["dealt", "taken", "used"]
    """`dealt`: it came to the seat by chance, or by another's move. `taken`: the seat's own move named it and got it,
    or used it where it lay in a shared zone. `used`: the seat's move named it while it was in that seat's hand."""
    seat: int
    deck: str
    card: str
    move: str = ""
    """The first word of the move that named it, in lower case, or "play" if the move has no word."""


class FreeTurn(NamedTuple):
    """A turn in which a seat was free to take each of the `offered` cards or not. `taken` are those that it took."""

    seat: int
    offered: tuple[str, ...]
    taken: tuple[str, ...]


UNNAMED_ENDING = "finished"
"""The ending of a game whose rules give none."""


@dataclass(slots=True)
class Outcome:
    """One finished game. Seats count from 0, and cards are named by `Profile.key`."""

    winners: tuple[int, ...]
    """Several for a shared win, none for a draw."""
    length: int
    ending: str
    scores: tuple[int, ...]
    """By seat; empty in a game without points."""
    rates: tuple[tuple[int, int], ...]
    """For each of `Profile.rates`: how often it happened, out of how many chances."""
    events: tuple[Sequence[Sequence[str]], ...]
    """For each of `Profile.events`, for each seat: the card, once for each time. `offered` belongs to the table, so
    it has a single list. With no `shared_deal` or `luck`, `drawn` is in draw order from the seat's own full deck,
    with any card that the setup hands out first: a card's effect on winning is worked out from that order."""
    cells: Sequence[tuple[int, int]] = ()
    """(column, row) of each card laid on the board."""
    shared_deal: Sequence[tuple[int | None, str]] = ()
    """Where all draw from one deck: each of its cards in the order that they left it, with the seat that drew it."""
    luck: Sequence[Mapping[str, float]] = ()
    """Where cards come from many piles: by seat, how many more copies of each the shuffles gave it than is usual."""
    got_by_chance: Sequence[str] = ()
    """Where cards are both dealt and chosen: those that were dealt, less any that every seat starts with."""
    plays: Sequence[tuple[str, str]] = ()
    """In order, each card that a move named in its seat's hand, with the move's first word."""
    copies_played: Sequence[str] = ()
    """The cards of `plays`, each no more often than its seat got a copy."""
    turns: int = 0
    """How often a seat had to move. `Simulator.play` fills in this and the rest."""
    forced_turns: int = 0
    """Those of the turns that had only one legal move."""
    choices: Sequence[FreeTurn] = ()
    record: GameRecord | None = None
    scene: Scene | None = None
    history: Sequence[CardEvent] = ()
    """Under the families and rules in Python: in order, what happened to the cards of every deck."""

    @property
    def winning_score(self) -> int:
        """The best score among the winners. Only a game with scores and a winner has one."""
        return max(self.scores[seat] for seat in self.winners)

    def who_wins(self, names: Sequence[str]) -> str:
        """The result in a few words, given a name for each seat."""
        winners = [names[seat] for seat in self.winners]
        return f"{listed(winners)} {'wins' if len(winners) == 1 else 'share the win'}" if winners else "nobody wins"


class Position(ABC, Generic[MoveT]):
    """A game in progress. Its seed has decided every shuffle, so the moves alone decide the rest. Seats count from 0.

    A turn with no choice, such as a pass, is a turn with one move.
    """

    __slots__ = ()

    @abstractmethod
    def to_move(self) -> Sequence[int]:
        """The seats that may move now, and none once the game is over. Several choose in secret, in any order."""

    @abstractmethod
    def moves(self, seat: int) -> Sequence[MoveT]:
        """The distinct legal moves of a seat that is to move: at least one."""

    @abstractmethod
    def play(self, seat: int, move: MoveT) -> None:
        """Make one of `moves(seat)`, and go on to where a seat must move again."""

    def takes(self, seat: int, moves: Sequence[MoveT]) -> Sequence[Sequence[str]]:
        """For each of the seat's moves, the cards that it chooses, by `Profile.key`. Empty where all are dealt."""
        return ()

    @abstractmethod
    def describe(self, seat: int, move: MoveT) -> Action:
        """One of `moves(seat)`, before it is made."""

    @abstractmethod
    def view(self, seat: int | None) -> SeatView:
        """What a seat can see, or with None an onlooker."""

    def news(self, seat: int | None) -> Sequence[str]:
        """What the last move did, or before the first the setup, in sentences that a seat or an onlooker may know.

        Rules in Python that say nothing get these from how their zones and scores changed.
        """
        return ()

    @abstractmethod
    def scene(self) -> Scene:
        """The table, which everyone can see."""

    @abstractmethod
    def outcome(self) -> Outcome:
        """How the game went, once it is over."""

    @abstractmethod
    def record(self) -> GameRecord:
        """The game in its rules' record format, once it is over."""
