"""Searches for a way to put a tile in each of some places, with a SAT solver and a budget of steps."""

from collections.abc import Mapping, Sequence
from itertools import count

from cardgen import limits
from cardgen.connectors.counting import OutOfSteps, SideCounts, SideType
from cardgen.connectors.tiles import GameTile, TileSet

Touch = tuple[int, int, int]
"""A place, one of its sides, and the place that this side touches. Places count from 0."""

# The solver returns after this many steps, so that Ctrl-C is heard.
_STEPS_AT_A_TIME = 1_000_000


class Supply:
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


def search(
    counts: SideCounts, supply: Supply, choices: Sequence[Sequence[GameTile]], touches: Sequence[Touch]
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
        shows: dict[tuple[int, int], dict[SideType, int]] = {}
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


def _by_side(tiles: TileSet, variables: Mapping[GameTile, int], side: int) -> dict[SideType, list[int]]:
    grouped: dict[SideType, list[int]] = {}
    for tile, variable in variables.items():
        grouped.setdefault(SideType(tile.sides[side], None if tiles.connector.turns else side), []).append(variable)
    return grouped
