"""A deck's odds: how many cards have each value or kind, and the exact chance that a hand meets some wants."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb, prod
from typing import NamedTuple

from cardgen import limits
from cardgen.connectors.matching import Matching
from cardgen.diagnostics import CardgenError
from cardgen.model.condition import Condition, comparable
from cardgen.model.game import Deck, Game
from cardgen.model.table import Card, parse_list

Counts = dict[str, int]
"""Cards by value, as it was first typed: numbers in order, and then the commonest first."""

_MOST_VALUES = 16
_LONGEST_VALUE = 30


class Want(NamedTuple):
    """At least `least` cards that meet a condition. `text` is the condition as it was typed."""

    least: int
    condition: Condition
    text: str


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
    return (
        [cell] if re.fullmatch("[-+0-9.,]*", cell) else {comparable(word): word for word in parse_list(cell)}.values()
    )


def _count(values: Iterable[tuple[str, int]]) -> Counts:
    counts: Counter[float | str] = Counter()
    typed: dict[float | str, str] = {}
    for value, copies in values:
        counts[key := comparable(value)] += copies
        typed.setdefault(key, value.strip())
    order = sorted(counts, key=lambda key: (0, key) if isinstance(key, float) else (1 + (not key), -counts[key]))
    return {typed[key]: counts[key] for key in order}


def hand_chance(cards: Sequence[Card], hand: int, wants: Sequence[Want]) -> Fraction:
    """The chance that a hand meets every want. A card counts toward each want that it meets.

    Raises CardgenError past the limit on the work.
    """
    if any(want.least > hand for want in wants):
        return Fraction(0)
    wants = [want for want in wants if want.least]
    # Cards that meet the same wants are alike. Each such group has a bit set for every want that it meets.
    groups: Counter[int] = Counter()
    for card in cards:
        groups[sum(1 << index for index, want in enumerate(wants) if want.condition.holds(card))] += card.count
    if prod(want.least + 1 for want in wants) * len(groups) * _most_drawn(wants, hand) > limits.ODDS_STEPS:
        message = f"the exact chance would take more than the limit of {limits.ODDS_STEPS:,} steps"
        raise CardgenError(message, "ask for fewer wants, or fewer cards of each")
    # Inclusion and exclusion: counting hands that fall short needs no count above a want's own number.
    hands = sum(
        (-1) ** size * _hands_short_of({index: wants[index].least for index in missed}, groups, hand)
        for size in range(len(wants) + 1)
        for missed in combinations(range(len(wants)), size)
    )
    return Fraction(hands, comb(groups.total(), hand))


def _most_drawn(wants: Sequence[Want], hand: int) -> int:
    """The most wanted cards that a hand can hold while it falls short of every want."""
    return min(hand, sum(want.least - 1 for want in wants)) + 1


def _hands_short_of(missed: Mapping[int, int], groups: Mapping[int, int], hand: int) -> int:
    """How many hands have fewer cards than `missed` asks of each of its wants, which it gives by their index."""
    # A state is how many more cards the hand, and each want, has room for. Each number is a field of one integer,
    # under a guard bit that a subtraction clears when the room runs out. Tuples would take five times as long.
    width = hand.bit_length() + 1
    guard = 1 << width - 1
    shifts = {index: width * place for place, index in enumerate(missed, 1)}
    guards = guard + sum(guard << shift for shift in shifts.values())
    ways = {guards + hand + sum(missed[index] - 1 << shift for index, shift in shifts.items()): 1}
    steps: Counter[int] = Counter()
    for group, copies in groups.items():
        steps[1 + sum(1 << shift for index, shift in shifts.items() if group >> index & 1)] += copies
    others = steps.pop(1, 0)
    for step, copies in steps.items():
        choices = [comb(copies, taken) for taken in range(min(copies + 1, max(missed.values())))]
        before, ways = ways, defaultdict(int)
        for state, count in before.items():
            for choice in choices:
                ways[state] += count * choice
                state -= step
                if state & guards != guards:
                    break
    fillings = cache(lambda room: comb(others, room))
    return sum(count * fillings(state & guard - 1) for state, count in ways.items())
