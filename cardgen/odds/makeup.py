"""The make-up of a deck: how many cards have each value of a column, and each kind of a connector."""

import re
from collections import Counter
from collections.abc import Iterable

from cardgen.connectors.matching import Matching
from cardgen.model.condition import comparable
from cardgen.model.game import Deck, Game
from cardgen.model.table import parse_list

Counts = dict[str, int]
"""Cards by value, as it was first typed: numbers in order, and then the commonest first."""

_MOST_VALUES = 16
_LONGEST_VALUE = 30


def column_counts(deck: Deck) -> dict[str, Counts]:
    """For each column that has few values, by its header. A list like `red, blue` counts for each of its values."""
    columns = {}
    for key, header in deck.table.headers.items():
        counts = _count((value, card.count) for card in deck.in_play for value in _values(card.fields[key]))
        few = len(counts) <= _MOST_VALUES and max(map(len, counts), default=0) <= _LONGEST_VALUE
        if key not in ("name", "id", "count") and few and any(counts):
            columns[header] = counts
    return columns


def kind_counts(game: Game, deck: Deck) -> dict[str, Counts]:
    """For each connector on the deck, how many sides of its cards have each kind. A kind that none has counts 0."""
    connectors = {}
    for connector in game.connectors:
        matching = Matching(game, connector)
        counts = Counter(dict.fromkeys(matching.names.values(), 0))
        for use in matching.uses:
            if use.deck is deck:
                counts[matching.names.get(use.kind, use.word)] += use.card.count
        if counts.total():
            connectors[connector.name] = dict(counts)
    return connectors


def _values(cell: str) -> Iterable[str]:
    return [cell] if re.fullmatch("[-+0-9.,]*", cell) else {comparable(it): it for it in parse_list(cell)}.values()


def _count(values: Iterable[tuple[str, int]]) -> Counts:
    counts: Counter[float | str] = Counter()
    typed: dict[float | str, str] = {}
    for value, copies in values:
        counts[key := comparable(value)] += copies
        typed.setdefault(key, value.strip())
    order = sorted(counts, key=lambda key: (0, key) if isinstance(key, float) else (1 + (not key), -counts[key]))
    return {typed[key]: counts[key] for key in order}
