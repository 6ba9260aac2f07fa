"""A map that grows a tile at a time: where the next one fits, and the regions that the tiles' sides make."""

from typing import NamedTuple, Self

from cardgen.connectors.tiles import Cell, GameTile, Hole, TileSet
from cardgen.connectors.verdicts import LaidCard
from cardgen.model.game import Grid


class Region(NamedTuple):
    """Sides that belong together on their tiles, or touch. It is closed once none faces an empty cell."""

    kind: str
    sides: tuple[tuple[Cell, int], ...]
    """Each with its cell. The first is the one that was asked about."""
    closed: bool

    @property
    def cells(self) -> list[Cell]:
        return list(dict.fromkeys([cell for cell, _ in self.sides]))


class TileMap:
    """The tiles that are laid, in the cells of a board's grid or with no bounds. Cards are ids."""

    def __init__(self, tiles: TileSet, grid: Grid | None) -> None:
        self.tiles, self.grid = tiles, grid
        self.middle = (grid.columns // 2, grid.rows // 2) if grid else (0, 0)
        self.laid: tuple[LaidCard, ...] = ()
        self.filled: dict[Cell, GameTile] = {}
        self.holes: dict[Cell, Hole] = {}
        """The empty cells beside the tiles."""

    def copy(self) -> Self:
        other = type(self)(self.tiles, self.grid)
        other.laid, other.filled, other.holes = self.laid, self.filled.copy(), self.holes.copy()
        return other

    def holds(self, cell: Cell) -> bool:
        """Whether there is such a cell. Beyond a board's edge there are none."""
        return self.grid is None or self.grid.holds(cell)

    def places(self, card: str) -> list[tuple[Cell, int]]:
        """Each cell and turn in which a tile fits. The first tile lies unturned in the middle."""
        if not self.laid:
            return [(self.middle, 0)]
        fitting = self.tiles.fitting
        return [(cell, turn) for cell, hole in self.holes.items() for turn in fitting(card, hole)]

    def lay(self, card: str, cell: Cell, turn: int) -> None:
        tiles = self.tiles
        tile = self.filled[cell] = tiles.turns(tiles.tiles[card])[turn]
        self.laid += (LaidCard(card, turn, cell),)
        self.holes.pop(cell, None)
        for side, beside in enumerate(tiles.neighbors(cell)):
            if beside not in self.filled and self.holds(beside):
                hole = list(self.holes.get(beside) or [None] * tiles.side_count)
                hole[tiles.opposite(side)] = tile.sides[side]
                self.holes[beside] = tuple(hole)

    def regions(self, cells: list[Cell]) -> list[Region]:
        """The regions that the tiles in these cells are part of, each once. A blank side is in none."""
        found, seen = [], set[tuple[Cell, int]]()
        for cell in cells:
            for side, kinds in enumerate(self.filled[cell].sides):
                if kinds and (cell, side) not in seen:
                    found.append(self.region(cell, side))
                    seen.update(found[-1].sides)
        return found

    def region(self, cell: Cell, side: int) -> Region:
        """The region of a side that is not blank."""
        tiles, filled, closed = self.tiles, self.filled, True
        sides, waiting = {(cell, side): None}, [(cell, side)]
        for here, entered in waiting:
            neighbors = tiles.neighbors(here)
            for own in filled[here].group_of(entered):
                sides[here, own] = None
                across = neighbors[own], tiles.opposite(own)
                if across[0] in self.holes:
                    closed = False
                elif across[0] in filled and across not in sides:
                    waiting.append(across)
        return Region(filled[cell].sides[side][0], tuple(sides), closed)
