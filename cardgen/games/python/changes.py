"""Follows the zones of a game in Python from move to move: checks that no card is lost, and writes their history."""

from collections.abc import Sequence
from itertools import compress, count
from operator import is_not, ne

from cardgen.diagnostics import quoted
from cardgen.games.python.cards import RulesCard
from cardgen.games.python.luck import PileDraw
from cardgen.games.python.table import RulesTable, ZoneName, zone_lists
from cardgen.rules.position import CardEvent

Change = tuple[ZoneName, Sequence[RulesCard], Sequence[RulesCard]]
"""A zone, the cards that left it, and those that came. A card that only moved within it may be in both."""
_Gains = dict[int | None, dict[RulesCard, int]]
"""By seat, with None for the shared zones: how many more copies of a card it has after a move."""


class ZoneWatcher:
    """The rules do not say which card went where, so it is read from the zones. Only those that changed are counted."""

    def __init__(self, table: RulesTable) -> None:
        self.history: list[CardEvent] = []
        self.draws: list[PileDraw] = []
        self.opening: list[tuple[ZoneName, list[RulesCard]]] = []
        """Each zone as the setup left it."""
        self.changes: list[Change] = []
        """Those of the last move."""
        self._table, self._decks = table, 0
        self._lists: list[list[RulesCard]] = []

    def update(self, seat: int = 0, named: Sequence[RulesCard] = (), word: str = "") -> None:
        """Note what has changed, after the setup or a seat's move that names some cards. Raises ValueError."""
        table, before = self._table, self._lists.copy()
        self.changes = self._compare(zone_lists(table), table._layout)
        gains: _Gains = {seat: {}}
        for zone, gone, came in self.changes:
            gained = gains.setdefault(zone.seat, {})
            try:
                for card in came:
                    gained[card._card] = gained.get(card._card, 0) + 1
            except AttributeError:
                raise ValueError(f"table.{zone.name} must be a list of cards, and of nothing else") from None
            for card in gone:
                gained[card._card] = gained.get(card._card, 0) - 1
        self._check_total(gains)
        self.opening = self.opening or [*zip(table._layout, self._lists, strict=True)]
        for card in named:
            if what := self._judge(card, seat, gains[seat], before, card is named[0]):
                self.history.append(CardEvent(what, seat, card._shown.deck, card.id, word))  # type: ignore[arg-type]
        for owner, gained in gains.items():
            for card, copies in gained.items() if owner is not None else ():
                if copies > 0:
                    self.history += [CardEvent("dealt", owner or 0, card._shown.deck, card.id)] * copies
        for zone, gone, came in self.changes:
            if zone.is_pile and gone and not came:
                self._note_draw(zone, before[table._layout.index(zone)], gone, seat, word, gains)

    def _note_draw(
        self, zone: ZoneName, pile: list[RulesCard], cards: Sequence[RulesCard], seat: int, word: str, gains: _Gains
    ) -> None:
        takers = []
        for card in cards:
            taker = next((owner for owner in gains if owner is not None and gains[owner].get(card._card, 0) > 0), None)
            takers.append(taker)
            if taker is not None:
                gains[taker][card._card] -= 1
        shared = (self._lists[at] for at, each in enumerate(self._table._layout) if each[1:] == (None, "all"))
        turned_up = takers == [None] and [*cards] in shared
        self.draws.append(PileDraw(zone, word, pile, cards, takers, seat, self._table.seat, turned_up))

    def _compare(self, lists: list[list[RulesCard]], layout: Sequence[ZoneName]) -> list[Change]:
        known, changes = self._lists, list[Change]()
        if len(known) != len(lists) or len(lists) != len(layout):
            if len(lists) != len(layout):
                raise ValueError("table.hands, and each zone that table.zones adds, must keep a list for each seat")
            known += [[] for _ in lists[len(known) :]]
        for index in compress(count(), map(ne, known, lists)):
            old, new = known[index], lists[index]
            if not isinstance(new, list):
                raise ValueError(f"table.{layout[index].name} must be a list of cards, and of nothing else")
            known[index], surplus = new[:], len(old) - len(new)
            start = next(compress(count(), map(is_not, old, new)), len(new) if surplus > 0 else len(old))
            if surplus > 0 and old[start + surplus :] == new[start:]:
                changes.append((layout[index], old[start : start + surplus], ()))
            else:
                changes.append((layout[index], old[start:], new[start:]))
        return changes

    def _check_total(self, gains: _Gains) -> None:
        table, total = self._table, dict[RulesCard, int]()
        for deck in table._in_use[self._decks :]:
            self._decks += 1
            for card in table._pieces.decks[deck]:
                total[card] = total.get(card, 0) - 1
        for gained in gains.values():
            for card in compress(gained, gained.values()):
                total[card] = total.get(card, 0) + gained[card]
        if any(total.values()):
            card = min(compress(total, total.values()), key=total.__getitem__)
            problem = "is lost: it is in no zone" if total[card] < 0 else "is in one place more than it has copies"
            raise ValueError(f"the card {quoted(card.name)} {problem}")

    def _judge(
        self, named: RulesCard, seat: int, gained: dict[RulesCard, int], before: list[list[RulesCard]], first: bool
    ) -> str:
        """What a move did with a card that it named. `gained` is left with the copies that came by chance."""
        card, hand = named._card, before[1 + seat]
        got, in_hand = gained.get(card, 0), named in hand
        outflow = sum(
            [gone.count(named) - came.count(named) for zone, gone, came in self.changes if _is_open(zone, seat)]
        )
        if in_hand and got <= 0:
            if self._names_a_twin(named, seat, before):
                return ""
            # It went to another's zone or a shared one, so an equal count means that a second copy was drawn.
            gained[card] = got + (outflow < 0)
            return "used"
        if got <= 0 and not first:
            return ""
        if got <= 0 or outflow <= 0:
            zones = zip(self._table._layout, before, strict=False)
            holders = {zone.seat for zone, cards in zones if named in cards and (zone.seen == "all" or cards is hand)}
            if got <= 0:
                return "taken" if None in holders and seat not in holders else ""
            # A row that was filled up with the same card has not changed, but then neither has the hand.
            if holders and (None not in holders or (in_hand and hand != self._lists[1 + seat])):
                return "used" if in_hand else ""
        gained[card] = got - 1
        return "taken"

    def _names_a_twin(self, card: RulesCard, seat: int, before: list[list[RulesCard]]) -> bool:
        """Whether a card of the hand stayed there, and the move meant its like on the table, as an attack does."""
        if self._lists[1 + seat].count(card) < before[1 + seat].count(card):
            return False
        if any(zone.is_pile and card in gone for zone, gone, _ in self.changes):
            return False
        zones = zip(self._table._layout, before, strict=False)
        return any(zone.seen == "all" and card in cards for zone, cards in zones)


def _is_open(zone: ZoneName, seat: int) -> bool:
    """Whether the seat can see a zone that is not its own."""
    return zone.seen == "all" and zone.seat != seat
