"""Finds which card a move of rules in Python would take, so that an experiment can bar a seat from it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence

from cardgen.games.python.cards import RulesCard
from cardgen.games.python.display import parts_of
from cardgen.games.python.table import RulesTable
from cardgen.rules.position import CardEvent

_Way = tuple[Hashable, int, object]
"""The shape of a move, the place in it of a part that points to a card, and where that card lies."""


class TakeReader:
    """The rules do not say what a move does, so some games are watched for the moves that get the card they point to.

    A move points to a card by holding it, its name or id, or its place in an open zone that the seats share.
    """

    def __init__(self, cards: Iterable[RulesCard]) -> None:
        self._names = {name: card for card in cards for name in (card.name, card.id)}
        self._votes: Counter[_Way] = Counter()

    def watch(self, pointed: Iterable[tuple[_Way, RulesCard]], seat: int, events: Sequence[CardEvent]) -> None:
        """Learn from a move that was made: what it `pointed` to before, and what then happened."""
        for way, card in pointed:
            whats = ("taken",) if isinstance(way[2], bool) else ("taken", "dealt")
            got = any(event.what in whats and event[1:4] == (seat, *card._shown[:2]) for event in events)
            self._votes[way] += 1 if got else -1

    def takes(self, table: RulesTable, seat: int, move: object) -> list[RulesCard]:
        """A kind of move that was never seen is thought to take a card that it holds, if the hand has none."""
        return [card for way, card in self.pointed(table, seat, move) if self._votes.get(way, way[2] is False) > 0]

    def pointed(self, table: RulesTable, seat: int, move: object) -> Iterator[tuple[_Way, RulesCard]]:
        parts = parts_of(move)
        verb = parts[0].partition(" ")[0] if parts and type(parts[0]) is str and parts[0] not in self._names else ""
        shape = verb, len(parts)
        for place, part in enumerate(parts):
            if isinstance(part, RulesCard):
                yield (shape, place, part in table.hands[seat]), part
            elif type(part) is str:
                if card := self._names.get(part) or self._names.get(part.partition(" ")[2]):
                    yield (shape, place, None), card
            elif type(part) is int:
                for name, owner, seen in table._layout:
                    if owner is None and seen == "all" and 0 <= part < len(cards := vars(table)[name]):
                        yield (shape, place, name), cards[part]
