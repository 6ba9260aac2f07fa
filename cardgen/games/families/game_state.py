"""What a game in progress has in every family: the hands, the stock, the turn, the record and each card's events."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from random import Random
from typing import Self

from cardgen.connectors.tiles import Cell, TileSet
from cardgen.rules.bots import BOT_NAMES, DEFAULT_GAMES, SearchablePosition
from cardgen.rules.position import GameRecord, MoveT, Outcome, SeatView, ShownCard, ShownZone
from cardgen.rules.simulator import Profile

_EVENTS = ("drawn", "played", "stuck")


def family_profile(
    tiles: TileSet, players: range, length_unit: str, endings: dict[str, str], *, discards: bool = False
) -> Profile:
    """The Profile that goes with a DealtPosition's outcome."""
    events = ("drawn", "played", "discarded", "stuck") if discards else _EVENTS
    return Profile(tiles.deck.name, BOT_NAMES, players, length_unit, endings, (), events, games=DEFAULT_GAMES)


class DealtPosition(SearchablePosition[MoveT]):
    """A game of hidden hands and one stock, in which one seat moves at a time. Cards are ids.

    A family adds its table. It moves cards by `draw` and `lay`, sets `seat` for each turn, and ends with `finish`.
    """

    def __init__(self, tiles: TileSet, profile: Profile, seed: int, players: int, set_aside: str | None = None) -> None:
        """Shuffle every copy of every card, but for one of `set_aside`."""
        self.tiles, self.profile = tiles, profile
        self.stock = [card for card, copies in tiles.copies.items() for _ in range(copies - (card == set_aside))]
        """The top card is the last."""
        Random(seed).shuffle(self.stock)
        self.hands: list[list[str]] = [[] for _ in range(players)]
        self.seat = 0
        """Whose turn it is."""
        self.ending: str | None = None
        self.winners: tuple[int, ...] = ()
        self._shuffled = self.stock[::-1]
        self._dealt: GameRecord = {}
        # Games that are played ahead keep none of this.
        self._history: list[tuple[str, int | None, str]] | None = []
        """Each event, with its seat and its card."""
        self._choices: list[tuple[int, MoveT]] = []

    def deal(self, hand: int) -> None:
        """Deal each seat its hand. The record has the hands and the stock as they are after this."""
        for seat in range(len(self.hands)):
            for _ in range(hand):
                self.draw(seat)
        self._dealt = {"hands": [cards.copy() for cards in self.hands], "stock": self.stock[::-1]}

    def draw(self, seat: int | None) -> str | None:
        """Take the top card of the stock, if there is one, into a seat's hand, or with None for the table."""
        if not self.stock:
            return None
        card = self.stock.pop()
        if seat is not None:
            self.hands[seat].append(card)
        if self._history is not None:
            self._history.append(("drawn", seat, card))
        return card

    def lay(self, seat: int, card: str, event: str = "played") -> None:
        """Take the earliest copy of a card out of a hand. It is `played`, `discarded` or `stuck`."""
        self.hands[seat].remove(card)
        if self._history is not None:
            self._history.append((event, seat, card))

    def note_choice(self, seat: int, move: MoveT) -> None:
        """Put a move in the record. Those that follow from the rules are left out."""
        if self._history is not None:
            self._choices.append((seat, move))

    def next_seat(self, can_move: Callable[[int], bool]) -> bool:
        """Give the turn to the next seat that can move, which may be the same again. False if there is none."""
        for _ in self.hands:
            self.seat = (self.seat + 1) % len(self.hands)
            if can_move(self.seat):
                return True
        return False

    def turn_in_words(self, turn: int) -> str:
        return f", turned {turn * 360 // self.tiles.side_count}°" if turn else ""

    def finish(self, ending: str, winners: Sequence[int]) -> None:
        """End the game, with a key of the profile's `endings`."""
        self.ending, self.winners = ending, tuple(winners)

    @abstractmethod
    def record_move(self, move: MoveT) -> GameRecord:
        """A choice as the record has it, but for its `seat`."""

    def scores(self) -> tuple[int, ...]:
        """By seat, as they stand; none in a game without points."""
        return ()

    def cells(self) -> Sequence[Cell]:
        """Those of the board that have a tile."""
        return ()

    def to_move(self) -> Sequence[int]:
        return () if self.ending else (self.seat,)

    def worth(self, seat: int) -> float:
        return 1 / len(self.winners) if seat in self.winners else 0

    def copy(self) -> Self:
        """A family copies what its own moves change in place."""
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__)
        other.hands, other.stock, other._history = [cards.copy() for cards in self.hands], self.stock.copy(), None
        return other

    def redeal(self, seat: int, rng: Random) -> Self:
        other = self.copy()
        hidden = [other.stock, *(cards for owner, cards in enumerate(other.hands) if owner != seat)]
        # Sorting forgets where each card was.
        pool = sorted(card for cards in hidden for card in cards)
        rng.shuffle(pool)
        for cards in hidden:
            cards[:] = [pool.pop() for _ in cards]
        return other

    def view(self, seat: int | None) -> SeatView:
        deck, over = self.tiles.deck.name, self.ending is not None
        hands = (
            ShownZone("hand", owner, tuple(ShownCard(deck, card if over or owner == seat else None) for card in cards))
            for owner, cards in enumerate(self.hands)
        )
        stock = ShownZone("stock", None, (ShownCard(deck, None),) * len(self.stock))
        # Points that are held in hand would give the hands away.
        return SeatView((*hands, stock), self.scores() if over or not self.profile.penalty_scores else ())

    def outcome(self) -> Outcome:
        assert self.ending and self._history is not None
        events: dict[str, list[list[str]]] = {event: [[] for _ in self.hands] for event in self.profile.events}
        events["stuck"] = [cards.copy() for cards in self.hands]
        for event, seat, card in self._history:
            if seat is not None:
                events[event][seat].append(card)
        takers = [seat for event, seat, _ in self._history if event == "drawn"]
        takers += [None] * (len(self._shuffled) - len(takers))
        deal = list(zip(takers, self._shuffled, strict=False))
        laid = sum(map(len, events["played"]))
        return Outcome(self.winners, laid, self.ending, self.scores(), (), tuple(events.values()), self.cells(), deal)

    def dealt_record(self, rules: str) -> GameRecord:
        """The part of the record that all families have."""
        moves = [{"seat": seat, **self.record_move(move)} for seat, move in self._choices]
        record = {"format": 1, "rules": rules, **self._dealt, "moves": moves, "winners": list(self.winners)}
        return record | ({"scores": list(scores)} if (scores := self.scores()) else {})
