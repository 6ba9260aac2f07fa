"""Decides whether a set can be laid as one line, one ring or a filled grid.

Counting the sides settles most claims that fail, and unlike a search it says why. A chain is then tried by pairing its
ends, and what is still open goes to a SAT solver.
"""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from typing import NamedTuple

from disjoint_set import DisjointSet

from cardgen import limits
from cardgen.connectors.matching import connected_groups
from cardgen.connectors.tiles import Cell, GameTile, Kinds, TileSet
from cardgen.connectors.verdicts import Finding, LaidCard
from cardgen.diagnostics import counted, listed
from cardgen.model.game import Claim

_Touch = tuple[int, int, int]
"""A place, one of its sides, and the place that this side touches. Places count from 0."""

_Rim = tuple[int, ...]
"""The sides of a cell that face out of the grid."""

_ATTEMPTS = 20
_JOINTS_COMPARED = 50
# The solver returns after this many steps, so that Ctrl-C is heard.
_STEPS_AT_A_TIME = 1_000_000


class OutOfSteps(Exception):
    """A search has used up its budget."""


def prove_chain(tiles: TileSet, closed: bool) -> Finding:
    """Whether the cards make a ring, if `closed`, or else a line. Raises OutOfSteps."""
    counts, name, total = _SideCounts(tiles), "ring" if closed else "line", sum(tiles.copies.values())
    leftovers = list(counts.leftovers())
    if (left := sum(leftover.number for leftover in leftovers)) > (0 if closed else 2):
        allowed = "a ring allows none" if closed else "a line allows two"
        reason = f"{counts.describe(leftovers)}, so at least {counted(left, 'end')} would be left over, and {allowed}"
        return Finding("fails", reason, "add, remove or change cards until these ends pair up")
    if len(groups := counts.groups()) > 1:
        return Finding("fails", counts.describe_split(groups), "add a card with a kind from each group")
    laid = _join_ends(counts, closed) or _solve_chain(counts, closed)
    if laid is None:
        reason = f"a complete search found no order in which all {counted(total, 'card')} make a {name}"
        return Finding("fails", reason, "give the cards that join the fewest others more kinds, or add cards between")
    return Finding("holds", f"all {counted(total, 'card')} make one {name}", witness=laid)


def is_chain(tiles: TileSet, laid: tuple[LaidCard, ...], closed: bool) -> bool:
    """Whether these are as many cards as the set has, each of which fits the next."""
    lying = [tiles.tiles[card.card].turned(card.turn) for card in laid]
    joints = zip(lying, lying[1:] + lying[: 1 if closed else 0], strict=False)
    return len(laid) == sum(tiles.copies.values()) and all(tiles.fits(a.sides[1], b.sides[0]) for a, b in joints)


def prove_fill(tiles: TileSet, claim: Claim) -> Finding:
    """Whether the tiles fill the claim's grid. Raises OutOfSteps."""
    rims, total = _rims(tiles, claim), sum(tiles.copies.values())
    grid = f"{claim.columns} x {claim.rows}"
    goal = f"{grid} with a border of {claim.border}" if claim.border else grid
    if total < len(rims):
        reason = f"{grid} has {counted(len(rims), 'cell')}, and the set has only {counted(total, 'tile')}"
        return Finding("fails", reason, f"add {counted(len(rims) - total, 'tile')}, or claim a smaller grid")
    supply = _Supply(tiles)
    choices = {rim: [tile for tile in supply.pile_of if _suits(tile, rim, claim)] for rim in set(rims.values())}
    if claim.border and (reason := _short_border(supply, rims, choices, claim.border)):
        return Finding("fails", reason, f"add tiles with more sides of {claim.border}")
    counts = _SideCounts(tiles)
    if failure := _too_few_join(counts, len(rims)) or (total == len(rims) and _left_over(counts, rims, claim)):
        return failure
    places = {cell: place for place, cell in enumerate(rims)}
    beside = ((cell, side, other) for cell in rims for side, other in enumerate(tiles.neighbors(cell)))
    touches = [(places[cell], side, places[other]) for cell, side, other in beside if other in places]
    found = _solve(counts, supply, [choices[rim] for rim in rims.values()], touches)
    if found is None:
        reason = f"a complete search found no way for the {counted(total, 'tile')} to fill {goal}"
        return Finding("fails", reason, "add copies or missing tiles, or claim another grid")
    laid = tuple(LaidCard(card, turn, cell) for (card, turn), cell in zip(supply.deal(found), rims, strict=True))
    used = f"all {counted(total, 'tile')}" if total == len(rims) else f"{len(rims):,} of the {total:,} tiles"
    return Finding("holds", f"{used} fill {goal}", witness=laid)


def is_filled(tiles: TileSet, laid: tuple[LaidCard, ...], claim: Claim) -> bool:
    """Whether these cards lie one in each of the grid's cells, and fit each other and the border."""
    lying = {card.cell: tiles.tiles[card.card].turned(card.turn) for card in laid if card.cell}
    rims = _rims(tiles, claim)
    return (len(laid), set(lying)) == (len(rims), set(rims)) and all(
        tiles.fits_at(lying, cell, tile) and _suits(tile, rims[cell], claim) for cell, tile in lying.items()
    )


class _SideType(NamedTuple):
    """Sides that fit the same others. `place` is the side's number, or None if tiles may be turned."""

    kinds: Kinds
    place: int | None


class _Leftover(NamedTuple):
    """At least `number` sides of these types touch no other, however all of the tiles are laid.

    `partners` are all the types that they fit. With None, they pair off among themselves and are odd in number.
    """

    number: int
    types: list[_SideType]
    partners: list[_SideType] | None


class _SideCounts:
    """How many sides of each type a set has, in all its copies, and which types fit. Raises OutOfSteps."""

    def __init__(self, tiles: TileSet) -> None:
        self.tiles = tiles
        self.types = {
            card: [_SideType(kinds, None if tiles.connector.turns else place) for place, kinds in enumerate(tile.sides)]
            for card, tile in tiles.tiles.items()
        }
        """Each card's sides."""
        self.counts: Counter[_SideType] = Counter()
        for card, types in self.types.items():
            for side in types:
                self.counts[side] += tiles.copies[card]
        self.fitting = self._find_fitting()
        self.families = connected_groups(([side, *others] for side, others in self.fitting.items()), self.counts)
        """Types that fit each other, directly or through other types."""
        self.family_of = {side: number for number, family in enumerate(self.families) for side in family}

    def _find_fitting(self) -> dict[_SideType, dict[_SideType, None]]:
        with_kind: dict[tuple[str, int | None], list[_SideType]] = {}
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

    def leftovers(self) -> Iterator[_Leftover]:
        """For each family whose sides cannot all be paired, the count that shows it."""
        # Where a family has two halves that fit only each other, (side, True) is with its own half alone.
        halves: DisjointSet[tuple[_SideType, bool]] = DisjointSet()
        for side, others in self.fitting.items():
            for other, half in product(others, (True, False)):
                halves.union((side, half), (other, not half))
        for family in self.families:
            if halves.connected((family[0], True), (family[0], False)):
                found = [_Leftover(self.total(family) % 2, family, None)]
            else:
                first = [side for side in family if halves.connected((side, True), (family[0], True))]
                second = [side for side in family if halves.connected((side, False), (family[0], True))]
                found = [self._surplus(first, second), self._surplus(second, first)]
            found += [self._surplus([side], list(self.fitting[side])) for side in family]
            if (most := max(found, key=lambda leftover: leftover.number)).number > 0:
                yield most

    def _surplus(self, types: list[_SideType], partners: list[_SideType]) -> _Leftover:
        return _Leftover(self.total(types) - self.total(partners), types, partners)

    def total(self, types: list[_SideType]) -> int:
        return sum(self.counts[side] for side in types)

    def groups(self) -> list[list[str]]:
        """The cards in groups that never touch each other, the one with the most copies first."""
        by_family: dict[int, list[str]] = {}
        for card, types in self.types.items():
            for side in types:
                if self.fitting[side]:
                    by_family.setdefault(self.family_of[side], []).append(card)
        groups = connected_groups(by_family.values(), self.types)
        return sorted(groups, key=lambda cards: -sum(self.tiles.copies[card] for card in cards))

    def describe_split(self, groups: list[list[str]]) -> str:
        """In words, that the smallest of the groups never touches the largest."""
        small, large = (self.tiles.names(cards) for cards in (groups[-1], groups[0]))
        return f"{small} can never be joined to {large}, even through other cards"

    def describe(self, leftovers: list[_Leftover]) -> str:
        """In words, why these sides are left over."""
        odd = [self._names(leftover.types) for leftover in leftovers if leftover.partners is None]
        verb = "appears" if len(odd) == 1 else "appear"
        parts = [f"{counted(len(odd), 'kind')} ({listed(odd)}) {verb} an odd number of times"] if odd else []
        for _, types, partners in leftovers:
            if partners is None:
                continue
            if (ends := self._describe_ends(types, partners)) is not None:
                parts.append(ends)
            else:
                fitting = (
                    f"only {self.total(partners):,} can fit ({self._names(partners)})" if partners else "none fits"
                )
                parts.append(f"{self._names(types)} is on {counted(self.total(types), 'side')} but {fitting}")
        return "; ".join(parts[:4]) + f"; and {len(parts) - 4:,} more" * (len(parts) > 4)

    def _describe_ends(self, types: list[_SideType], partners: list[_SideType]) -> str | None:
        """Plainer words for a chain that runs one way: "9 cards start at Port, but only 8 end there"."""
        if self.tiles.connector.tile or types[0].place is None or len({side.kinds for side in types + partners}) > 1:
            return None
        kind, have, fit = "/".join(types[0].kinds), self.total(types), self.total(partners)
        if not kind or any(self.tiles.partners(own) != (own,) for own in types[0].kinds):
            return None
        verb, other = ("end", "start") if types[0].place else ("start", "end")
        fitting = f"{f'only {fit:,}' if fit else 'none'} {other}{'s' * (fit < 2)} there"
        return f"{counted(have, 'card')} {verb}{'s' * (have == 1)} at {kind}, but {fitting}"

    def _names(self, types: list[_SideType]) -> str:
        columns = self.tiles.connector.columns
        places = ("" if side.place is None else f" on {columns[side.place].column}" for side in types)
        names = [("/".join(side.kinds) or "blank") + place for side, place in zip(types, places, strict=True)]
        return listed(names, "or", most=3)


class _Supply:
    """A set's tiles as a search sees them: only the sides count, and copies and twins are one pile."""

    def __init__(self, tiles: TileSet) -> None:
        self._tiles = tiles
        self.piles: dict[GameTile, list[str]] = {}
        """A card's id for each copy."""
        for card, tile in tiles.tiles.items():
            self.piles.setdefault(tiles.canonical(GameTile(tile.sides)), []).extend([card] * tiles.copies[card])
        self.pile_of = {turned: pile for pile in self.piles for turned in tiles.turns(pile).values()}
        """Every way in which a tile can lie, and the pile that it comes from."""

    def deal(self, laid: Sequence[GameTile]) -> list[tuple[str, int]]:
        """A card and its turn for each of these tiles."""
        piles = {pile: iter(cards) for pile, cards in self.piles.items()}
        dealt = []
        for tile in laid:
            card = next(piles[self.pile_of[tile]])
            turns = self._tiles.turns(self._tiles.tiles[card])
            dealt.append((card, next(turn for turn, turned in turns.items() if turned.sides == tile.sides)))
        return dealt


def _rims(tiles: TileSet, claim: Claim) -> dict[Cell, _Rim]:
    cells = dict.fromkeys((column, row) for row in range(claim.rows) for column in range(claim.columns))
    return {cell: tuple(n for n, other in enumerate(tiles.neighbors(cell)) if other not in cells) for cell in cells}


def _suits(tile: GameTile, rim: _Rim, claim: Claim) -> bool:
    return claim.border is None or all(claim.border in tile.sides[side] for side in rim)


def _short_border(supply: _Supply, rims: dict[Cell, _Rim], choices: dict[_Rim, list[GameTile]], border: str) -> str:
    """Why there are too few tiles for the outer cells, if there are."""
    piles = {rim: {supply.pile_of[tile] for tile in tiles} for rim, tiles in choices.items()}
    cells = Counter(rims.values())
    for rim in sorted(cells, key=len, reverse=True):
        needy = [other for other in cells if piles[other] <= piles[rim]]
        need, have = sum(cells[other] for other in needy), sum(len(supply.piles[pile]) for pile in piles[rim])
        if need > have:
            outer = counted(min(map(len, needy)), "outer side")
            fitting = f"only {counted(have, 'tile')}" if have else "no tile"
            return f"{border} must be on {outer} or more in {counted(need, 'cell')}, and {fitting} can lie there"
    return ""


def _too_few_join(counts: _SideCounts, cells: int) -> Finding | None:
    largest = counts.groups()[0]
    if (most := sum(counts.tiles.copies[card] for card in largest)) >= cells:
        return None
    group = f"the largest, of {counts.tiles.names(largest)}, has {counted(most, 'tile')} for {cells:,} cells"
    return Finding("fails", f"the tiles fall into groups that never join, and {group}", "add tiles that join them")


def _left_over(counts: _SideCounts, rims: dict[Cell, _Rim], claim: Claim) -> Finding | None:
    """Where every tile is needed, the sides that cannot be paired must all lie on the rim."""
    leftovers, room, limit = list(counts.leftovers()), sum(map(len, rims.values())), "the rim has room for"
    if sum(leftover.number for leftover in leftovers) <= room and claim.border:
        leftovers = [found for found in leftovers if not any(claim.border in side.kinds for side in found.types)]
        room, limit = 0, f"a border of {claim.border} has room for"
    if (left := sum(leftover.number for leftover in leftovers)) <= room:
        return None
    over = f"{counted(left, 'side')} would be left over, and {limit} {room or 'none'}"
    reason = f"every tile is needed, but {counts.describe(leftovers)}, so at least {over}"
    return Finding("fails", reason, "add tiles, or change some until these sides pair up")


def _join_ends(counts: _SideCounts, closed: bool) -> tuple[LaidCard, ...] | None:
    """Pair all the ends, and then merge the loops that this makes.

    Where each side has one kind, and each kind one partner, the first attempt finds a chain whenever the counts allow
    one: it is an Euler tour. With other sets it usually does, at sizes that no search could manage.
    """
    cards = [card for card, copies in counts.tiles.copies.items() for _ in range(copies)]
    rng = random.Random(0)
    for _ in range(max(1, min(_ATTEMPTS, limits.CARDS // len(cards)))):
        joints = _Joints(counts, cards, closed)
        if joints.pair(rng) and joints.merge():
            return joints.read()
    return None


class _Joints:
    """Every end of every card, and the end that it is joined to. Card n has the ends 2n, its left, and 2n + 1.

    A line is a ring with one more card, whose ends fit anything.
    """

    def __init__(self, counts: _SideCounts, cards: list[str], closed: bool) -> None:
        self._counts, self._cards, self._closed = counts, cards, closed
        self._types = [side for card in cards for side in counts.types[card]]
        self._mates = [0] * (len(self._types) + (0 if closed else 2))

    def _fit(self, end: int, other: int) -> bool:
        return max(end, other) >= len(self._types) or self._types[other] in self._counts.fitting[self._types[end]]

    def _join(self, end: int, other: int) -> None:
        self._mates[end], self._mates[other] = other, end

    def pair(self, rng: random.Random) -> bool:
        """Join every end to one that it fits, if that can be done in a few steps for each."""
        fitting = self._counts.fitting
        ends: dict[_SideType, list[int]] = {}
        for end in rng.sample(range(len(self._types)), len(self._types)):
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
            place = rng.randrange(len(loose))
            end = loose[place]
            fits = partners[self._types[end]]
            if fits and (other := rng.choice(ends[rng.choice(fits)])) != end:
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
        loops = DisjointSet.from_iterable(range(len(self._mates) // 2))
        for end, mate in enumerate(self._mates):
            loops.union(end // 2, mate // 2)
        seen: dict[int, dict[_SideType, int]] = {}
        for end, side in enumerate(self._types):
            # One end of each type is enough, since two ends of one type can always swap partners.
            family = seen.setdefault(self._counts.family_of[side], {})
            for other in (*family.values(), *range(len(self._types), len(self._mates))):
                if not loops.connected(end // 2, other // 2) and self._swap(end, other):
                    loops.union(other // 2, end // 2)
            family.setdefault(side, end)
            if len(family) > _JOINTS_COMPARED:
                del family[next(iter(family))]
        return len(list(loops.itersets())) == 1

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


def _solve_chain(counts: _SideCounts, closed: bool) -> tuple[LaidCard, ...] | None:
    supply, total = _Supply(counts.tiles), sum(counts.tiles.copies.values())
    joints = [(place, (place + 1) % total) for place in range(total if closed else total - 1)]
    touches = [touch for left, right in joints for touch in ((left, 1, right), (right, 0, left))]
    choices = [list(supply.pile_of)] * total
    if closed:
        # A ring may be read from any of its cards, in either direction, so one card is fixed.
        choices[0] = choices[0][:1]
    found = _solve(counts, supply, choices, touches)
    return None if found is None else tuple(LaidCard(card, turn) for card, turn in supply.deal(found))


def _solve(
    counts: _SideCounts, supply: _Supply, choices: Sequence[Sequence[GameTile]], touches: Sequence[_Touch]
) -> list[GameTile] | None:
    """One of each place's choices, such that all that touch fit, or None if there is no way. Raises OutOfSteps.

    `touches` lists each joint from both of its places.
    """
    fits = sum(map(len, counts.fitting.values()))
    if sum(map(len, choices)) * counts.tiles.side_count + len(touches) * fits > limits.PROOF_SIZE:
        raise OutOfSteps
    from pysat.solvers import Gluecard4

    numbers = count(1)
    lies = [{tile: next(numbers) for tile in tiles} for tiles in choices]
    with Gluecard4() as solver:
        by_pile: dict[GameTile, list[int]] = {pile: [] for pile in supply.piles}
        for place in lies:
            solver.add_clause(list(place.values()))
            solver.add_atmost(list(place.values()), 1)
            for tile, variable in place.items():
                by_pile[supply.pile_of[tile]].append(variable)
        spare = sum(map(len, supply.piles.values())) - len(choices)
        for pile, variables in by_pile.items():
            solver.add_atmost(variables, len(supply.piles[pile]))
            # This follows from the rest, but only by counting, at which a solver is slow.
            if len(supply.piles[pile]) > spare:
                solver.add_clause(variables)
        shows: dict[tuple[int, int], dict[_SideType, int]] = {}
        for number, side, _ in touches:
            shows[number, side] = {}
            for side_type, variables in _by_side(counts.tiles, lies[number], side).items():
                shown = shows[number, side][side_type] = next(numbers)
                solver.append_formula([[-shown, *variables], *([-variable, shown] for variable in variables)])
            solver.add_atmost(list(shows[number, side].values()), 1)
        for number, side, other in touches:
            facing = shows[other, counts.tiles.opposite(side)]
            for side_type, shown in shows[number, side].items():
                solver.add_clause([-shown, *(facing[fit] for fit in counts.fitting[side_type] if fit in facing)])
        for _ in range(0, limits.PROOF_STEPS, _STEPS_AT_A_TIME):
            solver.prop_budget(min(_STEPS_AT_A_TIME, limits.PROOF_STEPS))
            found = solver.solve_limited(expect_interrupt=True)
            if found is not None:
                true = set(solver.get_model() or ())
                return [tile for place in lies for tile in place if place[tile] in true] if found else None
    raise OutOfSteps


def _by_side(tiles: TileSet, variables: Mapping[GameTile, int], side: int) -> dict[_SideType, list[int]]:
    grouped: dict[_SideType, list[int]] = {}
    for tile, variable in variables.items():
        grouped.setdefault(_SideType(tile.sides[side], None if tiles.connector.turns else side), []).append(variable)
    return grouped
