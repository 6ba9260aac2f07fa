"""A map that grows a tile at a time: where the next one fits, and the regions that the tiles' sides make."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from cardgen.connectors.tiles import Cell, GameTile, Hole, TileSet
from cardgen.connectors.verdicts import LaidCard
from cardgen.model.game import Grid

Side = tuple[Cell, int]


class Region(NamedTuple):
    """Sides that belong together on their tiles, or touch. It is closed once it has no `gaps`."""

    sides: frozenset[Side]
    cells: dict[Cell, None]
    gaps: frozenset[Side]
    """The sides of empty cells that it faces."""


class TileMap:
    """The tiles that are laid, in the cells of a board's grid or with no bounds. Cards are ids."""

    def __init__(self, tiles: TileSet, grid: Grid | None) -> None:
        self.tiles, self.grid = tiles, grid
        self.middle = (grid.columns // 2, grid.rows // 2) if grid else (0, 0)
        self.laid: tuple[LaidCard, ...] = ()
        self.filled: dict[Cell, GameTile] = {}
        self.holes: dict[Cell, Hole] = {}
        """The empty cells beside the tiles."""
        self._regions: dict[Side, Region] = {}
        self._joined = 0

    def copy(self) -> Self:
        """It shares the dicts, which are replaced and never changed."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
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
        self.filled, self.holes = self.filled.copy(), self.holes.copy()
        tile = self.filled[cell] = tiles.turns(tiles.tiles[card])[turn]
        self.laid += (LaidCard(card, turn, cell),)
        self.holes.pop(cell, None)
        for side, beside in enumerate(tiles.neighbors(cell)):
            if beside not in self.filled and self.holds(beside):
                hole = list(self.holes.get(beside) or [None] * tiles.side_count)
                hole[tiles.opposite(side)] = tile.sides[side]
                self.holes[beside] = tuple(hole)

    def regions(self, cells: Iterable[Cell]) -> list[tuple[Cell, int, str, Region]]:
        """The regions of the tiles in these cells, each with its first cell, side and kind. A blank side is in none."""
        found: dict[int, tuple[Cell, int, str, Region]] = {}
        for cell in cells:
            for side, kinds in enumerate(self.filled[cell].sides):
                if kinds:
                    found.setdefault(id(region := self.region(cell, side)), (cell, side, kinds[0], region))
        return [*found.values()]

    def region(self, cell: Cell, side: int) -> Region:
        """The region of a side that is not blank. Tiles are joined up only once somebody asks."""
        while self._joined < len(self.laid):
            self._join([*self.filled][self._joined])
            self._joined += 1
        return self._regions[cell, side]

    def _join(self, cell: Cell) -> None:
        tile, neighbors = self.filled[cell], self.tiles.neighbors(cell)
        regions = self._regions = self._regions.copy()
        for side, kinds in enumerate(tile.sides):
            if kinds and (cell, side) not in regions:
                group = tile.group_of(side)
                sides, cells = frozenset([(cell, own) for own in group]), {cell: None}
                gaps = frozenset(
                    [(neighbors[own], self.tiles.opposite(own)) for own in group if self.holds(neighbors[own])]
                )
                for across in sorted(gaps):
                    if across not in sides and (other := regions.get(across)):
                        sides, cells, gaps = sides | other.sides, cells | other.cells, gaps | other.gaps
                regions.update(dict.fromkeys(sides, Region(sides, cells, gaps - sides)))
