"""Which cards carry each kind of one connector, and so which can join, directly or through others."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from cardgen.model.game import Connector, Deck, Game, Side
from cardgen.model.table import Card, parse_list

CardKey = tuple[str, str]
"""A deck's name and a card's id."""

Pool = tuple[int, str]
"""All the uses of one kind in one group of columns. Pools meet as wholes, which keeps checks linear."""

_Member = TypeVar("_Member")


class Use(NamedTuple):
    """One word in one side of a card in play."""

    deck: Deck
    card: Card
    side: Side
    word: str
    kind: str

    @property
    def card_key(self) -> CardKey:
        return self.deck.name, self.card.id


def kind_key(word: str) -> str:
    """The form in which kinds are compared, so that they match whatever their case and spacing."""
    return " ".join(unicodedata.normalize("NFC", word).casefold().split())


def connected_groups(links: Iterable[Sequence[_Member]], members: Iterable[_Member] = ()) -> list[list[_Member]]:
    """The groups that the links connect, largest first, and otherwise in the order of `members` and then of `links`."""
    from disjoint_set import DisjointSet

    sets = DisjointSet.from_iterable(members)
    for link in links:
        for member in link:
            sets.union(member, link[0])
    groups: dict[_Member, list[_Member]] = {}
    for member, root in sets:
        groups.setdefault(root, []).append(member)
    return sorted(groups.values(), key=len, reverse=True)


class Matching:
    """An index of one connector's uses, which tells the cards that each use can join."""

    def __init__(self, game: Game, connector: Connector) -> None:
        self.connector = connector
        self.names = {kind_key(kind.name): kind.name for kind in connector.kinds}
        self._joining_kinds: dict[str, dict[str, None]] = {}
        for pair in connector.pairs:
            first, second = map(kind_key, pair)
            self._joining_kinds.setdefault(first, {})[second] = None
            self._joining_kinds.setdefault(second, {})[first] = None
        self._columns = [dict.fromkeys(group) for group in _column_groups(connector)]
        self.uses = list(self._find_uses(game))
        self.pools: dict[Pool, dict[CardKey, None]] = {}
        for use in self.uses:
            for pool in self.pools_of(use.side, use.kind):
                self.pools.setdefault(pool, {})[use.card_key] = None
        self._sample_partners: dict[Pool, set[CardKey]] = {}

    def _find_uses(self, game: Game) -> Iterator[Use]:
        sides = dict.fromkeys((*self.connector.sides, *self.connector.meets))
        cells: dict[str, dict[str, str]] = {}
        for deck in game.decks:
            ours = [side for side in sides if side.deck == deck.name]
            for card in deck.in_play if ours else ():
                for side in ours:
                    text = card.fields[side.column]
                    if text not in cells:
                        cells[text] = {kind_key(word): word for word in parse_list(text)}
                    yield from (Use(deck, card, side, word, kind) for kind, word in cells[text].items())

    def joining_kinds(self, kind: str) -> tuple[str, ...]:
        """The kinds that this one joins."""
        return tuple(self._joining_kinds.get(kind, (kind,)))

    def pools_of(self, side: Side, kind: str) -> list[Pool]:
        """The pools that a kind on a side belongs to: two if the column is in both `sides` and `meets`."""
        return [(group, kind) for group, columns in enumerate(self._columns) if side in columns and kind in self.names]

    def facing(self, pool: Pool) -> list[Pool]:
        """The pools that this one joins, whether or not any card is in them."""
        group, kind = pool
        return [(self._facing_group(group), other_kind) for other_kind in self.joining_kinds(kind)]

    def _facing_group(self, group: int) -> int:
        return (group + len(self._columns) // 2) % len(self._columns)

    def facing_sides(self, side: Side) -> list[Side]:
        """The columns that this one meets."""
        groups = (self._facing_group(group) for group, columns in enumerate(self._columns) if side in columns)
        return list(dict.fromkeys(other for group in groups for other in self._columns[group]))

    def can_join(self, use: Use) -> bool:
        """Whether `partners` would find any card, without listing them all."""
        for pool in self.pools_of(use.side, use.kind):
            if pool not in self._sample_partners:
                # Two cards are enough: at most one of them is the card that asks.
                found = (card_key for other in self.facing(pool) for card_key in islice(self.pools.get(other, ()), 2))
                self._sample_partners[pool] = set(found)
            samples = self._sample_partners[pool]
            if len(samples) > 1 or (samples and (use.card_key not in samples or _has_second_copy(use))):
                return True
        return False

    def partners(self, use: Use) -> set[CardKey]:
        """Every card that a use can join."""
        pools = (other for pool in self.pools_of(use.side, use.kind) for other in self.facing(pool))
        card_keys = {card_key for pool in pools for card_key in self.pools.get(pool, ())}
        return card_keys if _has_second_copy(use) else card_keys - {use.card_key}


def _column_groups(connector: Connector) -> list[tuple[Side, ...]]:
    """The columns in groups, of which each meets the one halfway round the list. A lone group meets itself."""
    if connector.meets:
        return [connector.sides, connector.meets]
    return [connector.sides] if connector.turns else [(side,) for side in connector.sides]


def _has_second_copy(use: Use) -> bool:
    """Whether a second physical card has this design, in this variant or another."""
    return use.card.count > 1 or len(use.deck.variants) > 1
