"""What a game in progress has in every family: the hands, the stock, the turn, the record and each card's events."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from itertools import chain, groupby, repeat
from random import Random
from typing import Self, cast

from cardgen.connectors.tiles import Cell, TileSet
from cardgen.diagnostics import counted, listed
from cardgen.rules.bots import BOT_NAMES, DEFAULT_GAMES
from cardgen.rules.position import CardEvent, GameRecord, MoveT, Outcome, SeatView, ShownCard
from cardgen.rules.search import Features
from cardgen.rules.simulator import Profile
from cardgen.rules.zones import Zone, ZonedPosition

_EVENTS = ("drawn", "played", "stuck")
_EVENT_OF_MOVE = {"": "drawn", "play": "played", "discard": "discarded"}


def family_profile(
    tiles: TileSet, players: range, length_unit: str, endings: dict[str, str], *, discards: bool = False
) -> Profile:
    """The Profile that goes with a DealtPosition's outcome."""
    events = ("drawn", "played", "discarded", "stuck") if discards else _EVENTS
    return Profile(tiles.deck.name, BOT_NAMES, players, length_unit, endings, (), events, games=DEFAULT_GAMES)


class DealtPosition(ZonedPosition[MoveT]):
    """A game of hidden hands and one stock, in which one seat moves at a time. Cards are ids.

    A family adds its table. It moves cards by `draw` and `lay`, sets `seat` for each turn, and ends with `finish`.
    Its `play` begins with `clear_news`, and says with `tell` what the move does.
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
        self.history = []
        self._shuffled = self.stock[::-1]
        # Games that are played ahead add to none of these.
        self._dealt: GameRecord = {}
        self._takers: list[int | None] = []
        self._returned: list[tuple[int, str]] = []
        self._choices: list[tuple[int, MoveT]] = []
        self._news: list[tuple[int, str, str]] = []
        """A seat, what it did in the last move, and the card if that was to draw."""

    def deal(self, hand: int) -> None:
        """Deal each seat its hand. The record has the hands and the stock as they are after this."""
        for seat in range(len(self.hands)):
            for _ in range(hand):
                self.draw(seat)
        self._dealt = {"hands": [cards.copy() for cards in self.hands], "stock": self.stock[::-1]}
        self.clear_news()

    def draw(self, seat: int | None) -> str | None:
        """Take the top card of the stock, if there is one, into a seat's hand, or with None for the table."""
        if not self.stock:
            return None
        card = self.stock.pop()
        if seat is not None:
            self.hands[seat].append(card)
        if self.history is not None:
            self._takers.append(seat)
            if seat is not None:
                self.history.append(CardEvent("dealt", seat, self.tiles.deck.name, card))
                self.tell(seat, "draws", card)
        return card

    def lay(self, seat: int, card: str, move: str = "play") -> None:
        """Take the earliest copy of a card out of a hand, to `play` or to `discard` it."""
        self.hands[seat].remove(card)
        self.age += 1
        if self.history is not None:
            self.history.append(CardEvent("used", seat, self.tiles.deck.name, card, move))

    def return_hand(self, seat: int) -> None:
        """Put a hand under the stock. Its cards count as stuck."""
        self.stock[:0] = self.hands[seat][::-1]
        if self.history is not None:
            self._returned += [(seat, card) for card in self.hands[seat]]
        self.hands[seat].clear()

    def note_choice(self, seat: int, move: MoveT) -> None:
        """Put a move in the record. Those that follow from the rules are left out."""
        if self.history is not None:
            self._choices.append((seat, move))

    def clear_news(self) -> None:
        self._news = []

    def tell(self, seat: int, did: str, hidden_card: str = "") -> None:
        """Add to the news of the move. `did` follows the seat's name."""
        if self.history is not None:
            self._news.append((seat, did, hidden_card))

    def news(self, seat: int | None) -> Sequence[str]:
        sentences = []
        for (owner, did), group in groupby(self._news, lambda news: news[:2]):
            names = [self.tiles.cards[card].name for _, _, card in group if card]
            cards = f" {listed(names) if owner == seat else counted(len(names), 'card')}" if names else ""
            sentences.append(f"Player {owner + 1} {did}{cards}.")
        return sentences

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

    def standing(self) -> tuple[Sequence[int], Sequence[int]]:
        scores = self.scores() or (0,) * len(self.hands)
        return self.winners, [-score for score in scores] if self.profile.penalty_scores else scores

    def features(self, seat: int) -> Features:
        _, points = self.standing()
        rivals = [other for other in range(len(self.hands)) if other != seat] or [seat]
        return {
            "to move": self.seat == seat,
            "own points": points[seat],
            # Points that are held in hand are hidden.
            "rival points": 0 if self.profile.penalty_scores else max([points[rival] for rival in rivals]),
            "own hand": len(self.hands[seat]),
            "rival hand": min([len(self.hands[rival]) for rival in rivals]),
            "stock": len(self.stock),
        }

    def move_kind(self, seat: int, move: MoveT) -> Hashable:
        """In every family, a move begins with its card."""
        return cast(tuple[str], move)[0]

    def move_features(self, kind: Hashable) -> Features:
        return {kind: 1}

    def copy(self) -> Self:
        """A family copies what its own moves change in place."""
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__)
        other.hands, other.stock, other.history = [cards.copy() for cards in self.hands], self.stock.copy(), None
        return other

    def zones(self) -> list[Zone]:
        """Hands are laid open at the end."""
        seen = "all" if self.ending else "owner"
        hands = (Zone("hands", seat, seen, cards) for seat, cards in enumerate(self.hands))
        return [*hands, Zone("stock", None, "none", self.stock)]

    def shown(self, card: str) -> ShownCard:
        return ShownCard(self.tiles.deck.name, card)

    def view(self, seat: int | None) -> SeatView:
        zones = tuple(self.shown_zone(zone, seat) for zone in self.zones())
        # Points that are held in hand would give the hands away.
        return SeatView(zones, self.scores() if self.ending or not self.profile.penalty_scores else ())

    def outcome(self) -> Outcome:
        assert self.ending and self.history is not None
        events: dict[str, list[list[str]]] = {event: [[] for _ in self.hands] for event in self.profile.events}
        events["stuck"] = [cards.copy() for cards in self.hands]
        for event in self.history:
            events[_EVENT_OF_MOVE[event.move]][event.seat].append(event.card)
        for seat, card in self._returned:
            events["stuck"][seat].append(card)
        deal = list(zip(chain(self._takers, repeat(None)), self._shuffled, strict=False))
        laid, by_event = sum(map(len, events["played"])), tuple(events.values())
        return Outcome(
            self.winners, laid, self.ending, self.scores(), (), by_event, self.cells(), deal, history=self.history
        )

    def dealt_record(self, rules: str) -> GameRecord:
        """The part of the record that all families have."""
        moves = [{"seat": seat, **self.record_move(move)} for seat, move in self._choices]
        record = {"format": 1, "rules": rules, **self._dealt, "moves": moves, "winners": list(self.winners)}
        return record | ({"scores": list(scores)} if (scores := self.scores()) else {})
