"""Counts a set's sides, to find those that must be left over and the tiles that can never meet.

These arguments settle most claims that fail, and unlike a search they say why.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from cardgen import limits
from cardgen.connectors.tiles import Kinds, TileSet
from cardgen.connectors.union_find import Groups
from cardgen.diagnostics import counted, listed, quoted


class OutOfSteps(Exception):
    """A search has used up its budget."""


class SideType(NamedTuple):
    """Sides that fit the same others. `place` is the side's number, or None if tiles may be turned."""

    kinds: Kinds
    place: int | None


class Leftover(NamedTuple):
    """At least `number` sides of these types touch no other, however all of the tiles are laid.

    `partners` are all the types that they fit. With None, they pair off among themselves and are odd in number.
    """

    number: int
    types: list[SideType]
    partners: list[SideType] | None


class SideCounts:
    """How many sides of each type a set has, in all its copies, and which types fit. Raises OutOfSteps."""

    def __init__(self, tiles: TileSet) -> None:
        self.tiles = tiles
        self.types = {
            card: [SideType(kinds, None if tiles.connector.turns else place) for place, kinds in enumerate(tile.sides)]
            for card, tile in tiles.tiles.items()
        }
        """Each card's sides."""
        self.counts: Counter[SideType] = Counter()
        for card, types in self.types.items():
            for side in types:
                self.counts[side] += tiles.copies[card]
        self.fitting = self._find_fitting()
        self.families: Groups[SideType] = Groups(self.counts)
        """Types that fit each other, directly or through other types."""
        for side, others in self.fitting.items():
            self.families.join(side, *others)

    def _find_fitting(self) -> dict[SideType, dict[SideType, None]]:
        with_kind: dict[tuple[str, int | None], list[SideType]] = {}
        for side in self.counts:
            for kind in side.kinds or ("",):
                with_kind.setdefault((kind, side.place), []).append(side)
        fitting, steps = {}, 0
        for side in self.counts:
            place = None if side.place is None else self.tiles.opposite(side.place)
            partners = [partner for kind in side.kinds or ("",) for partner in self.tiles.partners(kind)]
            others = [other for partner in partners for other in with_kind.get((partner, place), ())]
            steps += len(partners) + len(others)
            if steps > limits.PROOF_SIZE:
                raise OutOfSteps
            fitting[side] = dict.fromkeys(others)
        return fitting

    def leftovers(self) -> Iterator[Leftover]:
        """For each family whose sides cannot all be paired, the count that shows it."""
        # Where a family has two halves that fit only each other, (side, True) is with its own half alone.
        halves: Groups[tuple[SideType, bool]] = Groups()
        for side, others in self.fitting.items():
            for half in (True, False):
                halves.join((side, half), *((other, not half) for other in others))
        for family in self.families.all():
            if halves.root((family[0], True)) == halves.root((family[0], False)):
                found = [Leftover(self.total(family) % 2, family, None)]
            else:
                first = [side for side in family if halves.root((side, True)) == halves.root((family[0], True))]
                second = [side for side in family if halves.root((side, False)) == halves.root((family[0], True))]
                found = [self._surplus(first, second), self._surplus(second, first)]
            found += [self._surplus([side], list(self.fitting[side])) for side in family]
            if (most := max(found, key=lambda leftover: leftover.number)).number > 0:
                yield most

    def _surplus(self, types: list[SideType], partners: list[SideType]) -> Leftover:
        return Leftover(self.total(types) - self.total(partners), types, partners)

    def total(self, types: list[SideType]) -> int:
        return sum(self.counts[side] for side in types)

    def groups(self) -> list[list[str]]:
        """The cards in groups that never touch each other, the one with the most copies first."""
        joined = Groups(self.types)
        first_cards: dict[SideType, str] = {}
        for card, types in self.types.items():
            for side in types:
                if self.fitting[side]:
                    joined.join(card, first_cards.setdefault(self.families.root(side), card))
        return sorted(joined.all(), key=lambda cards: -sum(self.tiles.copies[card] for card in cards))

    def describe_split(self, groups: list[list[str]]) -> str:
        """In words, that the smallest of the groups never touches the largest."""
        small, large = (card_names(self.tiles, cards) for cards in (groups[-1], groups[0]))
        return f"{small} can never be joined to {large}, even through other cards"

    def describe(self, leftovers: list[Leftover]) -> str:
        """In words, why these sides are left over."""
        odd = [self._names(leftover.types) for leftover in leftovers if leftover.partners is None]
        verb = "appears" if len(odd) == 1 else "appear"
        parts = [f"{counted(len(odd), 'kind')} ({listed(odd)}) {verb} an odd number of times"] if odd else []
        for _, types, partners in leftovers:
            if partners is not None:
                fitting = (
                    f"only {self.total(partners):,} can fit ({self._names(partners)})" if partners else "none fits"
                )
                parts.append(f"{self._names(types)} is on {counted(self.total(types), 'side')} but {fitting}")
        return listed(parts, most=4)

    def _names(self, types: list[SideType]) -> str:
        columns = self.tiles.connector.columns
        places = ("" if side.place is None else f" on {columns[side.place].column}" for side in types)
        names = [("/".join(side.kinds) or "blank") + place for side, place in zip(types, places, strict=True)]
        return listed(names, "or", most=3)


def card_names(tiles: TileSet, cards: list[str]) -> str:
    """The first few of these cards' names, for a message."""
    return listed([quoted(tiles.cards[card].name) for card in cards], most=3)
