import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardgen.diagnostics import CardgenError
from cardgen.model.card_and_paper_sizes import PAPERS
from cardgen.model.game import Grid
from cardgen.sheets.board_tiles import plan_tiles, tile_name
from cardgen.sheets.printer import Printer
from cardgen.units import Size
from tests.support.geometry import box_of, inside, lengths, overlap, printers, seeded, sizes, unmarked_cuts

ARENA = Size(456, 456), Grid(10, 10, 42)


@st.composite
def gridded(draw, smallest=10, largest=50):
    grid = Grid(draw(st.integers(1, 14)), draw(st.integers(1, 14)), draw(lengths(smallest, largest)))
    return Size(grid.columns * grid.cell, grid.rows * grid.cell).grown(draw(lengths(0, 40))), grid


boards = gridded() | gridded(50, 300) | st.tuples(sizes(20, 900), st.none())


@seeded(80)
@given(boards, printers())
def test_tiles_cover_the_board_once_and_fit_their_sheets(board, printer):
    size, grid = board
    plan = plan_tiles(size, grid, printer)
    printable, named = printer.printable(plan.page), {tile.name: tile for tile in plan.tiles}
    assert sum(tile.part.width * tile.part.height for tile in plan.tiles) == pytest.approx(math.prod(size))
    assert plan.tiles[0].part[:2] == (0, 0)
    assert (plan.tiles[-1].part.right, plan.tiles[-1].part.bottom) == pytest.approx(size)
    assert sum(len(tile.flaps) for tile in plan.tiles) == 2 * len(named) - plan.rows - plan.columns
    for tile in plan.tiles:
        shown = tile.part._replace(x=tile.part.x + tile.board.x, y=tile.part.y + tile.board.y)
        assert tile.board[2:] == size
        assert inside(shown, tile.clip)
        assert inside(tile.clip, printable)
        assert inside(tile.piece, printable)
        assert not printer.margin or not unmarked_cuts([tile.piece], [box_of(mark) for mark in tile.marks])
        assert tile.label or len(named) == 1
        assert not any(overlap(strip.box, tile.clip) for strip in (tile.label, tile.scale) if strip)
        assert not any(
            overlap(edge.box, box)
            for edge in tile.cut_edges
            for box in [tile.clip, *(s.box for s in (tile.label, tile.scale) if s)]
        )
        for flap in tile.flaps:
            on_board = flap.box._replace(x=flap.box.x - tile.board.x, y=flap.box.y - tile.board.y)
            assert inside(flap.box, tile.piece)
            assert on_board[:2] == pytest.approx(named[flap.other].part[:2])
            assert inside(on_board, named[flap.other].part), "a flap is hidden by the tile on it"


@seeded(60)
@given(gridded(), printers())
def test_seams_never_cross_a_cell(board, printer):
    size, grid = board
    for tile in plan_tiles(size, grid, printer).tiles:
        for seam, origin, cells in zip(tile.part[:2], grid.origin(size), (grid.columns, grid.rows), strict=True):
            line = (seam - origin) / grid.cell
            assert not 0 < line < cells or line == pytest.approx(round(line), abs=1e-6)


@pytest.mark.parametrize(
    ("board", "paper", "sheets"),
    [
        (ARENA, "a4", 6),
        (ARENA, "letter", 6),
        (ARENA, "a3", 4),
        ((Size(280, 190), None), "a4", 1),
        ((Size(210, 297), None), "a4", 2),
        ((Size(500, 500), None), "a4", 6),
        ((Size(600, 300), Grid(2, 1, 300)), "a4", 6),
    ],
)
def test_as_few_sheets_as_work(board, paper, sheets):
    assert len(plan_tiles(*board, Printer(paper=PAPERS[paper])).tiles) == sheets


def test_no_tile_is_a_sliver():
    assert [tile.part.width for tile in plan_tiles(*ARENA, Printer()).tiles[:3]] == [144, 168, 144]


def test_names_go_on_past_the_alphabet():
    assert [tile_name(*at) for at in [(0, 0), (1, 2), (25, 0), (26, 9)]] == ["A1", "B3", "Z1", "AA10"]


def test_a_margin_that_leaves_no_room_is_refused():
    with pytest.raises(CardgenError, match="no room for a tile of arena") as raised:
        plan_tiles(*ARENA, Printer(margin=95), "arena")
    assert "--margin 10mm" in raised.value.hint


def test_the_largest_board_is_tiled_on_real_paper_and_refused_on_scraps():
    assert len(plan_tiles(Size(5000, 5000), None, Printer()).tiles) < 600
    with pytest.raises(CardgenError, match="sheets of 50 x 50 mm paper, and the limit is 1,000"):
        plan_tiles(Size(5000, 5000), None, Printer(paper=Size(50, 50)))
