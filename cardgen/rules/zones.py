"""The one model of a game in progress under the families and rules in Python: cards in zones, and who sees them."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, islice
from random import Random
from typing import Any, ClassVar, NamedTuple, Self

from cardgen.rules.position import CardEvent, MoveT, ShownCard, ShownZone
from cardgen.rules.search import SearchablePosition


class Zone(NamedTuple):
    """One list of cards. `seat` is whose it is. The cards are of whatever type the position uses."""

    name: str
    seat: int | None
    seen: str
    """`all`, `none`, `owner`, or `contents`: all know which cards the seat has, but nobody sees where they lie."""
    cards: list[Any]

    def is_seen_by(self, seat: int | None) -> bool:
        return self.seen == "all" or (self.seen == "owner" and seat == self.seat)


class ZonedPosition(SearchablePosition[MoveT]):
    """A position whose cards all lie in zones. From those follow what a seat sees, and how the rest is dealt again."""

    history: list[CardEvent] | None
    """What has happened to the cards so far. A copy has None: it keeps no history, and is not checked."""
    card_order: ClassVar[Any] = None
    """A key to sort cards by, if they cannot be compared."""

    @abstractmethod
    def zones(self) -> list[Zone]:
        """Every zone, always in the same order. The lists are the position's own."""

    @abstractmethod
    def shown(self, card: Any) -> ShownCard:
        """A card of the zones, by its ids."""

    def has_several_decks(self) -> bool:
        return False

    def redeal(self, seat: int, rng: Random) -> Self:
        other = self.copy()
        other.deal_again([zone for zone in other.zones() if not zone.is_seen_by(seat)], rng)
        return other

    def deal_again(self, hidden: Sequence[Zone], rng: Random) -> None:
        """Shuffle the cards of these zones among them. Where seats' contents are known, each keeps its own."""
        by_owner = any(zone.seen == "contents" for zone in hidden)
        pools: dict[int | None, list[list[Any]]] = {}
        for zone in hidden:
            pools.setdefault(zone.seat if by_owner else None, []).append(zone.cards)
        for lists in pools.values():
            self._shuffle_among(lists, rng.random)

    def _shuffle_among(self, lists: list[list[Any]], chance: Callable[[], float]) -> None:
        # The first sort forgets where each card was. The second is by chance, and faster than `shuffle`.
        pool = sorted(chain(*lists), key=type(self).card_order)
        pool.sort(key=partial(next, iter(chance, None)))
        if not self.has_several_decks():
            dealt = iter(pool)
            for cards in lists:
                cards[:] = islice(dealt, len(cards))
            return
        # A card's back shows its deck, so each place keeps that.
        decks: dict[str, list[Any]] = {}
        for card in pool:
            decks.setdefault(self.shown(card).deck, []).append(card)
        for cards in lists:
            cards[:] = [decks[self.shown(card).deck].pop() for card in cards]

    def shown_zone(self, zone: Zone, seat: int | None) -> ShownZone:
        """A zone as a seat sees it: its cards, or only their backs."""
        cards = (self.seen_as(card, zone, seat) for card in zone.cards)
        return ShownZone("hand" if zone.name == "hands" else zone.name, zone.seat, tuple(cards))

    def seen_as(self, card: Any, zone: Zone, seat: int | None) -> ShownCard:
        return self.shown(card) if zone.is_seen_by(seat) else ShownCard(self.shown(card).deck, None)
