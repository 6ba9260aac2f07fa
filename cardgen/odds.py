"""A deck's odds: how many cards have each value or kind, and the exact chance that a hand meets some wants."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb, prod
from typing import NamedTuple

from cardgen import limits
from cardgen.connectors.matching import Matching
from cardgen.diagnostics import CardgenError, listed, quoted
from cardgen.model.condition import BadCondition, Condition, comparable, parse_condition
from cardgen.model.game import Deck, Game
from cardgen.model.table import Card, are_flags, parse_flag, parse_list

Counts = dict[str, int]
"""Cards by value, as it was first typed: numbers in order, and then the commonest first."""

_MOST_VALUES = 16
_LONGEST_VALUE = 30
_COORDINATE = re.compile(r"(.+_)?d?[xy][0-9]?")
_NO_CATEGORY = re.compile(r"^#[0-9a-f]{3,8}$|^(rgb|hsl)a?\(|\.[a-z]{3,4}$|\w[.!?。]$|( \S+){4}", re.IGNORECASE)
"""A color's code, a file's name, or prose."""
_HOW_MANY = re.compile(
    r"\s*(?:(?:(?P<bound>at\s+least|at\s+most|exactly)\s+)?(?P<number>[0-9]{1,9})\s+of\s+|no\s+(?![\s=<>!]|has\s))",
    re.IGNORECASE,
)


class Want(NamedTuple):
    """From `least` to `most` cards that meet a condition. `text` is the condition as it was typed."""

    least: int
    condition: Condition
    text: str
    most: int | None = None

    @property
    def in_words(self) -> str:
        if self.most is None:
            return f"at least {self.least} of {self.text}"
        bound = "exactly" if self.least else "at most"
        return f"{bound} {self.most} of {self.text}" if self.most else f"no {self.text}"


class HandOdds(NamedTuple):
    """The chance of all wants together; each want with its number of cards and its own chance; and notes on them."""

    chance: Fraction
    each: list[tuple[Want, int, Fraction]]
    notes: list[str]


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


def charted_columns(game: Game, deck: Deck) -> dict[str, Counts]:
    """Those of `column_counts` that sort the cards into groups, as coordinates, file names and prose do not.

    Where a card may be turned, it means nothing which of its sides has a kind, so only `kind_counts` has those.
    """
    turning = (side for connector in game.connectors if connector.turns for side in connector.columns)
    skipped = {side.column for side in turning if side.deck == deck.name}
    skipped |= {key for card in deck.cards[:1] for columns in card.translations.values() for key in columns.values()}
    counts, charted = column_counts(deck), {}
    for key, header in deck.table.headers.items():
        if header in counts and key not in skipped and not _COORDINATE.fullmatch(key):
            values = counts[header]
            are_names = len(values) == len(deck.in_play) and all(isinstance(comparable(value), str) for value in values)
            if not are_names and not any(map(_NO_CATEGORY.search, values)):
                charted[header] = values
    return charted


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


def read_want(text: str, deck: Deck, label: str) -> Want:
    """Raises CardgenError, whose message calls the text by `label`."""
    start = _HOW_MANY.match(text)
    if start and not start["number"]:
        with suppress(BadCondition):  # The table may have a column such as "No of players".
            return Want(1, parse_condition(text, deck.table), text.strip())
    condition = text[start.end() if start else 0 :].strip()
    number = int(start["number"] or 0) if start else 1
    bound = (start["bound"] or "").lower() if start else ""
    if start and start["number"] and not number and not bound:
        message = f"{label} {quoted(text)}: does it mean none, or at least 0, which every hand has?"
        raise CardgenError(message, f'for none, write "no {condition}"; or else leave it out')
    most = number if bound.endswith(("most", "exactly")) or not (bound or number) else None
    try:
        return Want(0 if bound.endswith("most") else number, parse_condition(condition, deck.table), condition, most)
    except BadCondition as problem:
        raise CardgenError(f"{label} {quoted(text)}: {problem.args[0]}", problem.args[1]) from None


def hand_odds(deck: Deck, hand: int, wants: Sequence[Want]) -> HandOdds:
    """For a hand that is no larger than the deck. Raises CardgenError past the limit on the work."""
    cards, each, notes = deck.in_play, [], []
    chance = hand_chance(cards, hand, wants)
    for want in wants:
        matching = sum(card.count for card in cards if want.condition.holds(card))
        each.append((want, matching, hand_chance(cards, hand, [want])))
        absent = [f"{message}; {hint}" for message, hint in want.condition.absent_values(cards)]
        notes += absent or ([] if matching else [f"no card has {want.text}"])
    return HandOdds(chance, each, [*notes, *dict.fromkeys(_notes_on_numbers(deck, wants))])


def _notes_on_numbers(deck: Deck, wants: Sequence[Want]) -> Iterator[str]:
    for comparison in (test for want in wants for test in want.condition.comparisons if test.needs_number):
        cells = dict.fromkeys(map(comparison.cell, deck.in_play))
        if words := [quoted(cell) for cell in cells if cell and isinstance(comparable(cell), str)]:
            yield f"in {comparison.column}, what is no number fails {comparison.sign}: {listed(words, most=5)}"


def percent(chance: Fraction) -> str:
    """Only what is impossible or certain is shown as 0% or 100%."""
    if chance in (0, 1):
        return f"{int(chance):.0%}"
    return "under 0.01%" if chance < 0.0001 else "over 99.99%" if chance > 0.9999 else f"{float(chance):.2%}"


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
