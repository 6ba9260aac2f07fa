"""A deck's odds: how many cards have each value or kind, and the exact chance that a hand meets some wants."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb, prod
from typing import NamedTuple

from cardgen import limits
from cardgen.connectors.matching import Matching
from cardgen.diagnostics import CardgenError
from cardgen.model.condition import Condition, comparable
from cardgen.model.game import Deck, Game
from cardgen.model.table import Card, are_flags, parse_flag, parse_list

Counts = dict[str, int]
"""Cards by value, as it was first typed: numbers in order, and then the commonest first."""

_MOST_VALUES = 16
_LONGEST_VALUE = 30


class Want(NamedTuple):
    """From `least` to `most` cards that meet a condition. `text` is the condition as it was typed."""

    least: int
    condition: Condition
    text: str
    most: int | None = None


def column_counts(deck: Deck) -> dict[str, Counts]:
    """For each column that has few values, by its header. A list like `red, blue` counts for each of its values."""
    columns = {}
    for key, header in deck.table.headers.items():
        values = [(value, card.count) for card in deck.in_play for value in _values(card.fields[key])]
        counts = _count(values, are_flags({card.fields[key] for card in deck.in_play}))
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
    return {comparable(word): word for word in parse_list(cell) or [cell]}.values()


def _count(values: Iterable[tuple[str, int]], of_flags: bool) -> Counts:
    counts: Counter[float | str] = Counter()
    typed: dict[float | str, str] = {}
    for value, copies in values:
        key = str(parse_flag(value)) if of_flags else comparable(value)
        counts[key] += copies
        typed[key] = typed.get(key) or value.strip()
    order = sorted(counts, key=lambda key: (0, key) if isinstance(key, float) else (1 + (not key), -counts[key]))
    return {typed[key]: counts[key] for key in order}


def hand_chance(cards: Sequence[Card], hand: int, wants: Sequence[Want]) -> Fraction:
    """The chance that a hand meets every want. A card counts toward each want that it meets.

    Raises CardgenError past the limit on the work.
    """
    if any(want.least > hand for want in wants):
        return Fraction(0)
    terms = [_terms(want, hand) for want in wants]
    # Cards that meet the same wants are alike. Each such group has a bit set for every want that it meets.
    groups: Counter[int] = Counter()
    for card in cards:
        groups[sum(1 << index for index, want in enumerate(wants) if want.condition.holds(card))] += card.count
    most_drawn = min(hand, sum(max(1, *own) - 1 for own in terms)) + 1
    if prod(sum(bound or 1 for bound in own) for own in terms) * len(groups) * most_drawn > limits.ODDS_STEPS:
        message = f"the exact chance would take more than the limit of {limits.ODDS_STEPS:,} steps"
        raise CardgenError(message, "ask for fewer wants, or fewer cards of each")
    # Inclusion and exclusion: counting hands that fall short needs no count above a want's own number.
    hands = sum(
        prod(own[bound] for own, bound in zip(terms, bounds, strict=True))
        * _hands_short_of({index: bound for index, bound in enumerate(bounds) if bound}, groups, hand)
        for bounds in product(*terms)
    )
    return Fraction(hands, comb(groups.total(), hand))


def _terms(want: Want, hand: int) -> dict[int, int]:
    """The hands that meet a want, as a sum: the sign of those with fewer cards than each bound. 0 is no bound."""
    above = want.most + 1 if want.most is not None and want.most < hand else 0
    return {above: 1, want.least: -1} if want.least else {above: 1}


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
