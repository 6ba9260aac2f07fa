"""Where a connector's cards lie in a scene: tiles in their cells, and the cards of a chain in rows."""

from collections.abc import Iterable, Sequence

from cardgen.connectors.tiles import Cell, TileSet
from cardgen.connectors.verdicts import LaidCard
from cardgen.model.game import Board, Grid
from cardgen.model.scene import PlacedCard, Scene
from cardgen.units import Rect

CHAIN_ACROSS = 8
CHAIN_ROW_STEP = 1.15
"""In cards' heights."""
_DIRECTIONS = {
    "square": ("north", "east", "south", "west"),
    "hex": ("northeast", "east", "southeast", "southwest", "west", "northwest"),
    "flat-hex": ("north", "northeast", "southeast", "south", "southwest", "northwest"),
}


class TilePlacer:
    """Places tiles in the cells of a board's grid, or with no board side by side."""

    def __init__(self, tiles: TileSet, board: Board | None = None) -> None:
        self.tiles, self._board, size = tiles, board, tiles.deck.size
        across = min(size) if tiles.deck.outline.is_hexagon else max(size)
        self.grid = board.grid if board and board.grid else Grid(1, 1, across, tiles.connector.tile or "square")

    def center(self, cell: Cell) -> tuple[float, float]:
        return self.grid.center(self._board.size if self._board else self.grid.extent, *cell)

    def port(self, cell: Cell, port: int) -> tuple[float, float]:
        """Where a port lies on the edge of its cell."""
        ports, outline, (x, y) = self.tiles.connector.ports, self.grid.cell_outline, self.center(cell)
        side, place = divmod(port - 1, ports)
        (ax, ay, bx, by), at = outline.sides[side], (place + 1) / (ports + 1)
        return x - outline.center[0] + ax + at * (bx - ax), y - outline.center[1] + ay + at * (by - ay)

    def spot(self, cell: Cell, side: int | None) -> tuple[float, float]:
        """Where a piece stands: in the middle of a cell, or toward one of its sides."""
        x, y = self.center(cell)
        far_x, far_y = (x, y) if side is None else self.center(self.tiles.neighbors(cell)[side])
        return x + 0.3 * (far_x - x), y + 0.3 * (far_y - y)

    def direction(self, side: int) -> str:
        """Where a side of a cell faces, with north at the top."""
        return _DIRECTIONS[self.tiles.connector.tile or "square"][side]

    def place(self, card: str, cell: Cell, turn: int) -> PlacedCard:
        return PlacedCard(self.tiles.deck.name, card, *self.center(cell), turn=turn * 360 / self.tiles.side_count)

    def scene(self, laid: Sequence[LaidCard], room: Iterable[Cell] = ()) -> Scene:
        """The tiles on their board. With none, the view holds them and the cells of `room`."""
        cards = tuple(self.place(tile.card, tile.cell, tile.turn) for tile in laid if tile.cell)
        if self._board:
            return Scene(Rect(0, 0, *self._board.size), cards, self._board.name)
        centers = Rect.around([*((card.x, card.y) for card in cards), *map(self.center, room)])
        return Scene(centers.grown(max(self.grid.cell_outline.size) / 2), cards)


def chain_place(tiles: TileSet, card: str, turn: int, index: int) -> PlacedCard:
    """A card of a chain that is laid in rows, which read like lines of text."""
    (row, column), (width, height) = divmod(index, CHAIN_ACROSS), tiles.deck.size
    x, y = (column + 0.5) * width, (row * CHAIN_ROW_STEP + 0.5) * height
    return PlacedCard(tiles.deck.name, card, x, y, turn=180 * turn)


def chain_view(tiles: TileSet, places: int) -> Rect:
    """The box around so many places of such a chain."""
    width, height = tiles.deck.size
    return Rect(0, 0, width * min(places, CHAIN_ACROSS), height * ((places - 1) // CHAIN_ACROSS * CHAIN_ROW_STEP + 1))


def witness_scene(tiles: TileSet, laid: Sequence[LaidCard]) -> Scene:
    if tiles.connector.tile:
        return TilePlacer(tiles).scene(laid)
    cards = tuple(chain_place(tiles, card.card, card.turn, index) for index, card in enumerate(laid))
    return Scene(chain_view(tiles, len(laid)), cards)
