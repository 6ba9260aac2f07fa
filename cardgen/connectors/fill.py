"""Decides whether some of a set's tiles fill a grid."""

from collections import Counter

from cardgen.connectors.counting import SideCounts, card_names
from cardgen.connectors.results import Finding, LaidCard
from cardgen.connectors.sat import Supply, search
from cardgen.connectors.tiles import Cell, GameTile, TileSet
from cardgen.diagnostics import counted
from cardgen.model.game import Claim

_Rim = tuple[int, ...]
"""The sides of a cell that face out of the grid."""


def prove_fill(tiles: TileSet, claim: Claim) -> Finding:
    """Whether the tiles fill the claim's grid. Raises OutOfSteps."""
    rims, total = _rims(tiles, claim), sum(tiles.copies.values())
    grid = f"{claim.columns} x {claim.rows}"
    goal = f"{grid} with a border of {claim.border}" if claim.border else grid
    if total < len(rims):
        reason = f"{grid} has {counted(len(rims), 'cell')}, and the set has only {counted(total, 'tile')}"
        return Finding("fails", reason, f"add {counted(len(rims) - total, 'tile')}, or claim a smaller grid")
    supply = Supply(tiles)
    choices = {rim: [tile for tile in supply.pile_of if _suits(tile, rim, claim)] for rim in set(rims.values())}
    if claim.border and (reason := _short_border(supply, rims, choices, claim.border)):
        return Finding("fails", reason, f"add tiles with more sides of {claim.border}")
    counts = SideCounts(tiles)
    if failure := _too_few_join(counts, len(rims)) or (total == len(rims) and _left_over(counts, rims, claim)):
        return failure
    places = {cell: place for place, cell in enumerate(rims)}
    beside = ((cell, side, other) for cell in rims for side, other in enumerate(tiles.neighbors(cell)))
    touches = [(places[cell], side, places[other]) for cell, side, other in beside if other in places]
    found = search(counts, supply, [choices[rim] for rim in rims.values()], touches)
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


def _rims(tiles: TileSet, claim: Claim) -> dict[Cell, _Rim]:
    cells = dict.fromkeys((column, row) for row in range(claim.rows) for column in range(claim.columns))
    return {cell: tuple(n for n, other in enumerate(tiles.neighbors(cell)) if other not in cells) for cell in cells}


def _suits(tile: GameTile, rim: _Rim, claim: Claim) -> bool:
    return claim.border is None or all(claim.border in tile.sides[side] for side in rim)


def _short_border(supply: Supply, rims: dict[Cell, _Rim], choices: dict[_Rim, list[GameTile]], border: str) -> str:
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


def _too_few_join(counts: SideCounts, cells: int) -> Finding | None:
    largest = counts.groups()[0]
    if (most := sum(counts.tiles.copies[card] for card in largest)) >= cells:
        return None
    group = f"the largest, of {card_names(counts.tiles, largest)}, has {counted(most, 'tile')} for {cells:,} cells"
    return Finding("fails", f"the tiles fall into groups that never join, and {group}", "add tiles that join them")


def _left_over(counts: SideCounts, rims: dict[Cell, _Rim], claim: Claim) -> Finding | None:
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
