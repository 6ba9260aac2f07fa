"""Which cards carry each kind of one connector, and so which cards each can join."""

import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from cardgen.model.cells import parse_list
from cardgen.model.game import Connector, Deck, Game, Side
from cardgen.model.table import Card

Design = tuple[str, str]
"""A deck's name and a card's id."""

Pool = tuple[bool, str]
"""All the uses of one kind in `meets` (True) or in `sides` (False). Pools meet as wholes, which keeps checks linear."""


class Use(NamedTuple):
    """One word in one side of a card in play."""

    deck: Deck
    card: Card
    side: Side
    word: str
    kind: str

    @property
    def design(self) -> Design:
        return self.deck.name, self.card.id


def kind_key(word: str) -> str:
    """Kinds match whatever their case and spacing."""
    return " ".join(unicodedata.normalize("NFC", word).casefold().split())


class Matching:
    def __init__(self, game: Game, connector: Connector) -> None:
        self.connector = connector
        self.names = {kind_key(kind.name): kind.name for kind in connector.kinds}
        self._mates: dict[str, dict[str, None]] = {}
        for pair in connector.pairs:
            first, second = map(kind_key, pair)
            self._mates.setdefault(first, {})[second] = None
            self._mates.setdefault(second, {})[first] = None
        self._columns = {False: frozenset(connector.sides), True: frozenset(connector.meets)}
        self.uses = list(self._find_uses(game))
        self.pools: dict[Pool, dict[Design, None]] = {}
        for use in self.uses:
            for pool in self.pools_of(use.side, use.kind):
                self.pools.setdefault(pool, {})[use.design] = None
        self._witnesses: dict[Pool, set[Design]] = {}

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

    def mates(self, kind: str) -> tuple[str, ...]:
        """The kinds that this one joins."""
        return tuple(self._mates.get(kind, (kind,)))

    def pools_of(self, side: Side, kind: str) -> list[Pool]:
        return [(meets, kind) for meets, columns in self._columns.items() if side in columns and kind in self.names]

    def facing(self, pool: Pool) -> list[Pool]:
        """The pools that this one joins, whether or not any card is in them."""
        meets, kind = pool
        return [(bool(self.connector.meets) and not meets, mate) for mate in self.mates(kind)]

    def facing_sides(self, side: Side) -> list[Side]:
        sides, meets = self.connector.sides, self.connector.meets
        return list(dict.fromkeys((*((meets or sides) if side in sides else ()), *(sides if side in meets else ()))))

    def can_join(self, use: Use) -> bool:
        for pool in self.pools_of(use.side, use.kind):
            if pool not in self._witnesses:
                # Two cards are enough: at most one of them is the card that asks.
                found = (design for other in self.facing(pool) for design in islice(self.pools.get(other, ()), 2))
                self._witnesses[pool] = set(found)
            witnesses = self._witnesses[pool]
            if len(witnesses) > 1 or (witnesses and (use.design not in witnesses or _has_twin(use))):
                return True
        return False

    def partners(self, use: Use) -> set[Design]:
        pools = (other for pool in self.pools_of(use.side, use.kind) for other in self.facing(pool))
        designs = {design for pool in pools for design in self.pools.get(pool, ())}
        return designs if _has_twin(use) else designs - {use.design}


def _has_twin(use: Use) -> bool:
    """Whether a second physical card has this design, in this variant or another."""
    return use.card.count > 1 or len(use.deck.variants) > 1
