"""The versions of a game that `tune` may try: each target's values, and the steps from one version to another."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from random import Random

from cardgen import limits
from cardgen.diagnostics import CardgenError, quoted
from cardgen.model.game import Game
from cardgen.model.table import parse_number, parse_whole
from cardgen.spec.overrides import Override, Target, cell_target, read_assignment

Version = frozenset[Override]
"""The changes from the saved game."""
SAVED = Version()

_RANGE = re.compile(r"(-?\d{1,9}) *\.\. *(-?\d{1,9})")
_COUNT_CHANGE = 2
_FEW_VERSIONS = 64
_MOST_PAIRS = 2000


class Space:
    """What `--vary` allows. Raises CardgenError if that is wrong, or if it leaves nothing to try."""

    def __init__(self, game: Game, varied: Sequence[str], defaults: Mapping[str, str]) -> None:
        """`defaults` are the values that the rules take for settings that are left out."""
        given = _given_values(game, varied) if varied else _nearby_counts(game)
        given = {
            target if target.card or target.saved else replace(target, saved=defaults.get(target.key, "")): values
            for target, values in given.items()
        }
        self.values = {target: _with_saved(target, values) for target, values in given.items()}
        """In order, the saved one among them."""
        self._fixed_decks = {deck.name for deck in game.decks if deck.total is not None or not varied}
        if varied and all(len(values) == 1 for values in self.values.values()):
            raise CardgenError("there is no other version to try: --vary has only the saved values", "give it others")
        if next(self.neighbors(SAVED, Random(0)), None) is None:
            deck = game.decks[0] if game.decks else None
            example = f"{deck.name}/{deck.cards[0].id}.count=0..3" if deck else "settings.hand=3..6"
            reason = "a deck with a `total` must keep its size" if varied else "each deck keeps its size and its cards"
            raise CardgenError(f"there is no other version to try: {reason}", f"say what may change: --vary {example}")

    def size(self, version: Version) -> tuple[int, int, list[tuple[str, str]]]:
        """Orders versions by how many changes they have, and then by how large those are."""
        return len(version), sum(map(self._distance, version)), sorted((t.name, text) for t, text in version)

    def neighbors(self, version: Version, rng: Random) -> Iterator[Version]:
        """The versions one step away, or all of them if they are few."""
        if prod(map(len, self.values.values())) <= _FEW_VERSIONS:
            every = (
                self._changed(SAVED, dict(zip(self.values, texts, strict=True)))
                for texts in product(*self.values.values())
            )
            yield from (other for other in every if other != version and self._keeps_sizes(other))
        else:
            for target in self.values:
                yield from self.steps(version, target, list(self.values), rng)

    def steps(self, version: Version, target: Target, partners: Sequence[Target], rng: Random) -> Iterator[Version]:
        """A version for each other value of a target. Where a deck keeps its size, a partner makes up the count."""
        now = value_in(version, target)
        others = [other for other in partners if other != target and (other.deck, other.key) == (target.deck, "count")]
        others = rng.sample(others, min(len(others), _MOST_PAIRS // len(self.values) + 1))
        for text in (text for text in self.values[target] if text != now):
            if not self._is_fixed_count(target):
                yield self._changed(version, {target: text})
                continue
            for other in others:
                if (rest := str(int(value_in(version, other)) + int(now) - int(text))) in self.values[other]:
                    yield self._changed(version, {target: text, other: rest})

    def _is_fixed_count(self, target: Target) -> bool:
        return target.key == "count" and target.deck in self._fixed_decks

    def _keeps_sizes(self, version: Version) -> bool:
        counts = [(t.deck, int(text) - int(t.saved)) for t, text in version if self._is_fixed_count(t)]
        return not any(sum(change for deck, change in counts if deck == name) for name in self._fixed_decks)

    def _distance(self, change: Override) -> int:
        """In steps among the values. Among numbers, a blank cell stands for 0."""
        target, text = change
        numbers = [parse_number(value or "0") for value in self.values[target]]
        if None in numbers:
            return 1
        low, high = sorted(parse_number(value or "0") or 0 for value in (target.saved, text))
        return sum(low < (number or 0) <= high for number in numbers)

    @staticmethod
    def _changed(version: Version, texts: Mapping[Target, str]) -> Version:
        return frozenset(Override(t, text) for t, text in {**dict(version), **texts}.items() if text != t.saved)


def value_in(version: Version, target: Target) -> str:
    return dict(version).get(target, target.saved)


def _given_values(game: Game, varied: Sequence[str]) -> dict[Target, list[str]]:
    """A later `--vary` replaces an earlier one, so that one card can differ from `*`."""
    found: dict[Target, list[str]] = {}
    for typed in varied:
        targets, text = read_assignment(typed, game)
        values = [value.strip() for value in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])]
        if match := _RANGE.fullmatch(text):
            values = [str(number) for number in range(int(match[1]), int(match[2]) + 1)[: limits.TUNE_VALUES + 1]]
        if not values or (not match and ".." in text):
            raise CardgenError(
                f"{quoted(text)} gives no values", "write whole numbers LOW..HIGH, or a list like 0.5,1,2"
            )
        if len(values) > limits.TUNE_VALUES:
            raise CardgenError(
                f"{quoted(text)} passes the limit of {limits.TUNE_VALUES} values", "list a few, like 10,20"
            )
        if any(target.key == "count" and target.card for target in targets):
            if None in (counts := [parse_whole(value) for value in values]):
                raise CardgenError(f"{quoted(text)} are no numbers of copies", "write whole numbers, 0 or more")
            values = list(map(str, counts))
        found |= dict.fromkeys(targets, values)
    return found


def _nearby_counts(game: Game) -> dict[Target, list[str]]:
    return {
        cell_target(deck, card, "count"): [
            str(count) for count in range(max(1, card.count - _COUNT_CHANGE), card.count + _COUNT_CHANGE + 1)
        ]
        for deck in [deck for deck in game.decks if deck.piece != "token"] or game.decks
        for card in deck.in_play
    }


def _with_saved(target: Target, values: Sequence[str]) -> list[str]:
    """`2` is no change from `2.0`."""
    if not _are_numbers([*values, target.saved]):
        return list(dict.fromkeys([target.saved, *values]))
    by_number = {parse_number(text) or 0: text for text in (*values, target.saved)}
    return [by_number[number] for number in sorted(by_number)]


def _are_numbers(texts: Sequence[str]) -> bool:
    return None not in map(parse_number, texts)
