"""Decides whether all of a set's two-sided cards can be laid in one line, or one ring."""

import random

from cardgen import limits
from cardgen.connectors.counting import SideCounts, SideType
from cardgen.connectors.results import Finding, LaidCard
from cardgen.connectors.sat import Supply, search
from cardgen.connectors.tiles import TileSet
from cardgen.connectors.union_find import Groups
from cardgen.diagnostics import counted

_ATTEMPTS = 20
_JOINTS_COMPARED = 50


def prove_chain(tiles: TileSet, closed: bool) -> Finding:
    """Whether the cards make a ring, if `closed`, or else a line. Raises OutOfSteps."""
    counts, name, total = SideCounts(tiles), "ring" if closed else "line", sum(tiles.copies.values())
    leftovers = list(counts.leftovers())
    if (left := sum(leftover.number for leftover in leftovers)) > (0 if closed else 2):
        allowed = "a ring allows none" if closed else "a line allows two"
        reason = f"{counts.describe(leftovers)}, so at least {counted(left, 'end')} would be left over, and {allowed}"
        return Finding("fails", reason, "add, remove or change cards until these ends pair up")
    if len(groups := counts.groups()) > 1:
        return Finding("fails", counts.describe_split(groups), "add a card with a kind from each group")
    laid = _join_ends(counts, closed) or _search(counts, closed)
    if laid is None:
        reason = f"a complete search found no order in which all {counted(total, 'card')} make a {name}"
        return Finding("fails", reason, "give the cards that join the fewest others more kinds, or add cards between")
    return Finding("holds", f"all {counted(total, 'card')} make one {name}", witness=laid)


def is_chain(tiles: TileSet, laid: tuple[LaidCard, ...], closed: bool) -> bool:
    """Whether these are as many cards as the set has, each of which fits the next."""
    lying = [tiles.tiles[card.card].turned(card.turn) for card in laid]
    joints = zip(lying, lying[1:] + lying[: 1 if closed else 0], strict=False)
    return len(laid) == sum(tiles.copies.values()) and all(tiles.fits(a.sides[1], b.sides[0]) for a, b in joints)


def _search(counts: SideCounts, closed: bool) -> tuple[LaidCard, ...] | None:
    supply, total = Supply(counts.tiles), sum(counts.tiles.copies.values())
    joints = [(place, (place + 1) % total) for place in range(total if closed else total - 1)]
    touches = [touch for left, right in joints for touch in ((left, 1, right), (right, 0, left))]
    choices = [list(supply.pile_of)] * total
    if closed:
        # A ring may be read from any of its cards, in either direction, so one card is fixed.
        choices[0] = choices[0][:1]
    found = search(counts, supply, choices, touches)
    return None if found is None else tuple(LaidCard(card, turn) for card, turn in supply.deal(found))


def _join_ends(counts: SideCounts, closed: bool) -> tuple[LaidCard, ...] | None:
    """Pair all the ends, and then merge the loops that this makes.

    Where each side has one kind, and each kind one partner, the first attempt finds a chain whenever the counts allow
    one: it is an Euler tour. With other sets it usually does, at sizes that no search could manage.
    """
    cards = [card for card, copies in counts.tiles.copies.items() for _ in range(copies)]
    chance = random.Random(0)
    for _ in range(max(1, min(_ATTEMPTS, limits.CARDS // len(cards)))):
        joints = _Joints(counts, cards, closed)
        if joints.pair(chance) and joints.merge():
            return joints.read()
    return None


class _Joints:
    """Every end of every card, and the end that it is joined to. Card n has the ends 2n, its left, and 2n + 1.

    A line is a ring with one more card, whose ends fit anything.
    """

    def __init__(self, counts: SideCounts, cards: list[str], closed: bool) -> None:
        self._counts, self._cards, self._closed = counts, cards, closed
        self._types = [side for card in cards for side in counts.types[card]]
        self._mates = [0] * (len(self._types) + (0 if closed else 2))

    def _fit(self, end: int, other: int) -> bool:
        return max(end, other) >= len(self._types) or self._types[other] in self._counts.fitting[self._types[end]]

    def _join(self, end: int, other: int) -> None:
        self._mates[end], self._mates[other] = other, end

    def pair(self, chance: random.Random) -> bool:
        """Join every end to one that it fits, if that can be done in a few steps for each."""
        fitting = self._counts.fitting
        ends: dict[SideType, list[int]] = {}
        for end in chance.sample(range(len(self._types)), len(self._types)):
            ends.setdefault(self._types[end], []).append(end)
        free, partners = {side: list(found) for side, found in ends.items()}, {s: list(fitting[s]) for s in ends}
        for side in sorted(ends, key=lambda side: len(fitting[side])):
            for fit in sorted(fitting[side], key=lambda fit: len(fitting[fit])):
                while free[side] and len(free[fit]) > (fit == side):
                    self._join(free[side].pop(), free[fit].pop())
        loose = [end for found in free.values() for end in found]
        for end in loose:
            self._join(end, end)
        # A loose end takes a partner from another end, until one that is set loose meets one that is loose already.
        spare = len(self._mates) - len(self._types)
        for _ in range(10 * len(self._types)):
            if len(loose) <= spare:
                break
            place = chance.randrange(len(loose))
            end = loose[place]
            fits = partners[self._types[end]]
            if fits and (other := chance.choice(ends[chance.choice(fits)])) != end:
                freed = loose[place] = self._mates[other]
                self._join(freed, freed)
                self._join(end, other)
                if freed == other:
                    loose = [each for each in loose if each != other]
        if len(loose) > spare:
            return False
        if spare:
            first, second = len(self._types), len(self._types) + 1
            for end, other in zip((first, second), loose or (second, first), strict=True):
                self._join(end, other)
        return True

    def merge(self) -> bool:
        """Swap the partners of two joints in different loops, which makes one loop of both, until one is left."""
        loops = Groups(range(len(self._mates) // 2))
        for end, mate in enumerate(self._mates):
            loops.join(end // 2, mate // 2)
        seen: dict[SideType, dict[SideType, int]] = {}
        for end, side in enumerate(self._types):
            # One end of each type is enough, since two ends of one type can always swap partners.
            family = seen.setdefault(self._counts.families.root(side), {})
            for other in (*family.values(), *range(len(self._types), len(self._mates))):
                if loops.root(end // 2) != loops.root(other // 2) and self._swap(end, other):
                    loops.join(other // 2, end // 2)
            family.setdefault(side, end)
            if len(family) > _JOINTS_COMPARED:
                del family[next(iter(family))]
        return len(loops.all()) == 1

    def _swap(self, end: int, other: int) -> bool:
        mate = self._mates[end]
        for first, second in ((other, self._mates[other]), (self._mates[other], other)):
            if self._fit(end, first) and self._fit(mate, second):
                self._join(end, first)
                self._join(mate, second)
                return True
        return False

    def read(self) -> tuple[LaidCard, ...]:
        """The cards from left to right."""
        ends = [0 if self._closed else self._mates[-1]]
        while len(ends) < len(self._cards):
            ends.append(self._mates[ends[-1] ^ 1])
        if ends[0] % 2:
            ends = [end ^ 1 for end in reversed(ends)]
        tiles = self._counts.tiles
        laid = ((self._cards[end // 2], end % 2) for end in ends)
        return tuple(LaidCard(card, turn if turn in tiles.turns(tiles.tiles[card]) else 0) for card, turn in laid)
