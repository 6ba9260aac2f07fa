"""Draws a board's tiles into a PDF file. `sheets.board_tiles` says where everything goes."""

from cardgen.diagnostics import counted, quoted
from cardgen.export.job import Job, Written
from cardgen.export.printable.captions import draw_label, draw_scale, how_to_print, title
from cardgen.model.game import Board
from cardgen.pdf.document import Document
from cardgen.pdf.drawing import ACCENT, GRAY, PALE, RULE, WHITE, PageDrawer, TextStyle
from cardgen.render.result import RenderedBoard
from cardgen.sheets.board_tiles import ART_ON_FLAP, Seam, Tile, TilePlan, plan_tiles
from cardgen.sheets.geometry import Point, between
from cardgen.units import Rect

_ARROW = 2.6


def plan_board(job: Job, drawn: RenderedBoard) -> TilePlan:
    """Split a board into tiles for the job's paper."""
    board = drawn.board
    return plan_tiles(board.size, board.grid, job.options.printer, quoted(board.name), board.count)


def board_contents(board: Board) -> str:
    return "a board" if board.count == 1 else counted(board.count, "board")


def write_board(job: Job, drawn: RenderedBoard, plan: TilePlan) -> Written:
    """Write `<board>.pdf`, with a page for each tile of each copy."""
    board, tiles = drawn.board, len(plan.tiles)
    name, sheets = f"{board.name}.pdf", tiles * board.count
    with Document(
        job.create(name), job.converter, title=title(job, board.name), typesetter=job.rendered.typesetter
    ) as doc:
        for number in range(1, sheets + 1):
            job.progress(f"Writing {name}", number - 1, sheets)
            draw_tile(job, PageDrawer(doc), drawn, plan, number)
    if tiles == 1:
        return Written(name, board_contents(board), sheets, how_to_print(plan.page))
    contents = f"{board_contents(board)} in {counted(tiles, 'tile')}" + " each" * (board.count > 1)
    return Written(name, contents, sheets, how_to_print(plan.page, then="cut and glue"))


def draw_tile(job: Job, drawer: PageDrawer, drawn: RenderedBoard, plan: TilePlan, number: int) -> None:
    """Add the page of one tile. `number` counts from 1, on through the board's copies."""
    count, copies = len(plan.tiles), drawn.board.count
    copy, index = divmod(number - 1, count)
    tile = plan.tiles[index]
    drawer.doc.page(plan.page)
    drawer.doc.place(drawn.face, tile.board, clip=tile.clip)
    for flap in tile.flaps:
        _draw_flap(drawer, tile, flap)
    for edge in tile.cut_edges:
        _draw_cut_edge(drawer, edge)
    drawer.marks(tile.marks)
    which = f"copy {copy + 1} · " * (copies > 1) + f"tile {tile.name} · " * (count > 1)
    which += f"sheet {number} of {count * copies}"
    draw_label(drawer, tile.label, title(job, drawn.board.name), which)
    draw_scale(drawer, tile.scale)


def _draw_flap(drawer: PageDrawer, tile: Tile, flap: Seam) -> None:
    """Draw a glue flap. All of it is hidden once the next tile is laid against the arrows' tips."""
    with drawer.upright(flap.box, 270 if flap.beside else 0) as box:
        bare = between(box.x, box.y + ART_ON_FLAP, box.right, box.bottom)
        drawer.box(bare, PALE, RULE, 0.15)
        _draw_arrows(drawer, box, box.y + 0.4, bare.y + 0.2)
        words = f"**GLUE**   This is {tile.name}. Lay tile **{flap.other}** on this flap, up to the arrows' tips."
        drawer.text(words, bare.grown(-1), TextStyle(8.5, smallest=5, leading=1.1, markup=True), "center")


def _draw_cut_edge(drawer: PageDrawer, edge: Seam) -> None:
    """Draw arrows and a note in the waste beside an edge that will lie on another tile's flap."""
    with drawer.upright(edge.box, 270 if edge.beside else 0) as box:
        _draw_arrows(drawer, box, box.bottom, box.y + 0.4)
        words = between(box.x + 3 * _ARROW, box.y, box.x + box.width / 2 - _ARROW, box.bottom)
        if words.width > 30:
            drawer.text(
                f"Cut exactly: this edge lies on {edge.other}", words, TextStyle(7, color=GRAY, smallest=5, leading=1.1)
            )


def _draw_arrows(drawer: PageDrawer, box: Rect, tip: float, foot: float) -> None:
    """Draw the arrows that line up two tiles. They are at the same places along both sides of a seam."""
    for x in box.x + 2 * _ARROW, box.x + box.width / 2, box.right - 2 * _ARROW:
        if box.x + _ARROW < x < box.right - _ARROW:
            drawer.polygon(
                (Point(x, tip), Point(x + _ARROW / 2, foot), Point(x - _ARROW / 2, foot)), ACCENT, WHITE, 0.3
            )
