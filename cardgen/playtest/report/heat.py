"""The heat map: how often each cell of the board gets a card."""

from itertools import product
from typing import NamedTuple

from markupsafe import Markup

from cardgen.model.game import Board, Grid
from cardgen.model.scene import Scene
from cardgen.playtest.figures import Figures
from cardgen.playtest.report.pictures import Pictures
from cardgen.render.kit import Kit
from cardgen.render.matrix import number
from cardgen.units import Rect

_RAMP = ((43, 24, 92), (122, 36, 130), (200, 62, 110), (247, 132, 84), (252, 226, 150))
"""Ever lighter, so that it reads without color vision too."""
_MOST_LABELS_ACROSS = 20


class HeatMap(NamedTuple):
    """`least` and `most` are shares of the games, and the two ends of `ramp`."""

    picture: Markup
    least: float
    most: float
    ramp: str


def heat_map(figures: Figures, kit: Kit, pictures: Pictures) -> HeatMap | None:
    board = figures.game.board(figures.profile.board or "")
    if board is None or board.grid is None:
        return None
    places = product(range(board.grid.columns), range(board.grid.rows))
    shares = {place: figures.cells.get(place, 0) / figures.plan.games for place in places}
    least, most = min(shares.values()), max(shares.values())
    cells = "".join(
        _cell(board, board.grid, place, share, (share - least) / (most - least or 1))
        for place, share in shares.items()
        if share
    )
    picture = pictures.scene(
        kit, Scene(Rect(0, 0, *board.size), (), board.name), "Heat map of the board", _veil(board, board.grid) + cells
    )
    return HeatMap(picture, least, most, ", ".join(_color(step / 4) for step in range(5)))


def _veil(board: Board, grid: Grid) -> str:
    """Keeps the board's own art from showing between the cells."""
    x, y, width, height = map(number, (*grid.origin(board.size), grid.columns * grid.cell, grid.rows * grid.cell))
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#0d0b1a" fill-opacity=".9"/>'


def _cell(board: Board, grid: Grid, place: tuple[int, int], share: float, heat: float) -> str:
    left, top = grid.origin(board.size)
    x, y, half = left + (place[0] + 0.5) * grid.cell, top + (place[1] + 0.5) * grid.cell, 0.46 * grid.cell
    box = f'x="{number(x - half)}" y="{number(y - half)}" width="{number(2 * half)}" height="{number(2 * half)}"'
    square = f'<rect {box} fill="{_color(heat)}"/>'
    if max(grid.columns, grid.rows) > _MOST_LABELS_ACROSS:
        return square
    ink = "dark" if heat > 0.6 else "light"
    size = number(0.34 * grid.cell)
    return f'{square}<text class="{ink}" x="{number(x)}" y="{number(y)}" font-size="{size}">{100 * share:.0f}</text>'


def _color(heat: float) -> str:
    place = heat * (len(_RAMP) - 1)
    step = min(int(place), len(_RAMP) - 2)
    channels = (
        round(low + (high - low) * (place - step)) for low, high in zip(_RAMP[step], _RAMP[step + 1], strict=True)
    )
    return "#" + bytes(channels).hex()
