"""Where laid cards lie on the printed board, for pictures."""

from dataclasses import dataclass

from cardgen.games.rayracers.setup import BOARD, DECK
from cardgen.model.game import Grid
from cardgen.model.scene import Laid, Scene
from cardgen.units import Rect, Size


@dataclass(frozen=True, slots=True)
class Layout:
    board: Size
    grid: Grid
    card: float
    """The side of a card."""

    def laid(self, color: str, card: str, place: tuple[int, int], heading: int) -> Laid:
        """A card is drawn with its ray entering northward, so its heading is also how far it is turned."""
        left, top = self.grid.origin(self.board)
        x, y = left + (place[0] + 0.5) * self.grid.cell, top + (place[1] + 0.5) * self.grid.cell
        return Laid(DECK, card, x, y, color, 90 * heading)

    def scene(self, cards: list[Laid], corners: tuple[tuple[int, int], tuple[int, int]] | None = None) -> Scene:
        """The whole board, or the cells between two corners and the border beside them."""
        grid, board = self.grid, self.board
        (west, north), (east, south) = corners or ((0, 0), (grid.columns - 1, grid.rows - 1))
        x, y = grid.origin(board)
        left = x + west * grid.cell if west > 0 else 0
        top = y + north * grid.cell if north > 0 else 0
        right = x + (east + 1) * grid.cell if east + 1 < grid.columns else board.width
        bottom = y + (south + 1) * grid.cell if south + 1 < grid.rows else board.height
        return Scene(Rect(left, top, right - left, bottom - top), tuple(cards), BOARD)
