"""Follows the cards of a game in Python from move to move: checks that none is lost, and notes who gets which."""

from collections import Counter
from collections.abc import Iterable

from cardgen.diagnostics import quoted
from cardgen.games.python.table import RulesCard, RulesTable, cards_in_use, shown_card, zones_of


class CardHistory:
    """Which seat got which card in one game. The rules do not say, so it is read from how the zones change."""

    def __init__(self, deck: str, players: int) -> None:
        self._deck = deck
        self._owned: dict[int | None, Counter[RulesCard]] = {seat: Counter() for seat in (None, *range(players))}
        self._gains: list[tuple[int, RulesCard]] = []

    def update(self, table: RulesTable, seat: int | None = None, named: Iterable[RulesCard] = ()) -> None:
        """Note what has changed, after the setup or a seat's move that names some cards. Raises ValueError."""
        owned: dict[int | None, Counter[RulesCard]] = {owner: Counter() for owner in self._owned}
        for zone in zones_of(table):
            if not isinstance(zone.cards, list) or not all(isinstance(it, RulesCard) for it in zone.cards):
                raise ValueError(f"table.{zone.name} must be a list of cards, and of nothing else")
            owned[zone.seat].update(zone.cards)
        there, due = sum(owned.values(), Counter[RulesCard]()), Counter(cards_in_use(table))
        for card in due - there:
            raise ValueError(f"the card {quoted(card.name)} is lost: it is in no zone")
        for card in there - due:
            raise ValueError(f"the card {quoted(card.name)} is in one place more than it has copies")
        for owner in range(table.players):
            self._gains += [(owner, card) for card in (owned[owner] - self._owned[owner]).elements()]
        if seat is not None:
            # A card that was used where it lay, or went from one shared zone to another, counts for its user too.
            self._gains += [(seat, card) for card in named if not (owned[seat][card] or self._owned[seat][card])]
        self._owned = owned

    def events(self, table: RulesTable) -> tuple[list[list[str]], ...]:
        """For each seat, the ids that it got, those of them that did not end in its hand, and those that did."""
        got = [self._ids(card for owner, card in self._gains if owner == seat) for seat in range(table.players)]
        stuck = [self._ids(hand) for hand in table.hands]
        return (
            got,
            [list((Counter(ids) - Counter(held)).elements()) for ids, held in zip(got, stuck, strict=True)],
            stuck,
        )

    def deal(self, table: RulesTable) -> list[tuple[int | None, str]]:
        """Each copy with the seat that got it first, in that order, and then those that nobody got."""
        left = Counter(self._ids(cards_in_use(table)))
        deal: list[tuple[int | None, str]] = []
        for seat, gained in self._gains:
            deck, card, _ = shown_card(gained)
            if deck == self._deck and card and left[card]:
                left[card] -= 1
                deal.append((seat, card))
        return deal + [(None, card) for card in left.elements()]

    def _ids(self, cards: Iterable[RulesCard]) -> list[str]:
        return [it.card for it in map(shown_card, cards) if it.deck == self._deck and it.card]
