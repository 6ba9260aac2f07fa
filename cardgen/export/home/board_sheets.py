"""A board's tiles, drawn into a PDF file."""

from cardgen.diagnostics import counted, quoted
from cardgen.export.document import Document
from cardgen.export.home.captions import draw_label, draw_scale, title
from cardgen.export.home.pen import ACCENT, GRAY, PALE, RULE, WHITE, Pen, Type
from cardgen.export.home.settings import how_to_print, printer_of
from cardgen.export.job import Job, Written
from cardgen.render.kit import DrawnBoard
from cardgen.sheets.plane import Point, between
from cardgen.sheets.tiles import ART_ON_FLAP, Join, Tile, TilePlan, plan_tiles
from cardgen.units import Rect

_ARROW = 2.6


def plan_board(job: Job, drawn: DrawnBoard) -> TilePlan:
    return plan_tiles(drawn.board.size, drawn.board.grid, printer_of(job.options), quoted(drawn.board.name))


def write_board(job: Job, drawn: DrawnBoard, plan: TilePlan) -> Written:
    name, what, count = f"{drawn.board.name}.pdf", title(job, drawn.board.name), len(plan.tiles)
    with Document(job.create(name), job.press, title=what, typesetter=job.kit.typesetter) as doc:
        for number in range(1, count + 1):
            job.progress(f"Writing {name}", number - 1, count)
            draw_tile(job, Pen(doc), drawn, plan, number)
    if count == 1:
        return Written(name, "a board", count, how_to_print(plan.page))
    return Written(name, f"a board in {counted(count, 'tile')}", count, how_to_print(plan.page, then="cut and glue"))


def draw_tile(job: Job, pen: Pen, drawn: DrawnBoard, plan: TilePlan, number: int) -> None:
    """One page. `number` counts from 1."""
    tile, count = plan.tiles[number - 1], len(plan.tiles)
    pen.doc.page(plan.page)
    pen.doc.place(drawn.face, tile.board, clip=tile.clip)
    for flap in tile.flaps:
        _draw_flap(pen, tile, flap)
    for lap in tile.laps:
        _draw_lap(pen, lap)
    pen.marks(tile.marks)
    which = f"tile {tile.name} · " * (count > 1) + f"sheet {number} of {count}"
    draw_label(pen, tile.label, title(job, drawn.board.name), which)
    draw_scale(pen, tile.scale)


def _draw_flap(pen: Pen, tile: Tile, flap: Join) -> None:
    """All of this lies under the next tile, once that is laid against the arrows' tips."""
    with pen.upright(flap.box, 270 if flap.beside else 0) as box:
        bare = between(box.x, box.y + ART_ON_FLAP, box.right, box.bottom)
        pen.box(bare, PALE, RULE, 0.15)
        _draw_arrows(pen, box, box.y + 0.4, bare.y + 0.2)
        words = f"**GLUE**   This is {tile.name}. Lay tile **{flap.other}** on this flap, up to the arrows' tips."
        pen.text(words, bare.grown(-1), Type(8.5, smallest=5, leading=1.1, markup=True), "center")


def _draw_lap(pen: Pen, lap: Join) -> None:
    with pen.upright(lap.box, 270 if lap.beside else 0) as box:
        _draw_arrows(pen, box, box.bottom, box.y + 0.4)
        words = between(box.x + 3 * _ARROW, box.y, box.x + box.width / 2 - _ARROW, box.bottom)
        if words.width > 30:
            pen.text(f"Cut exactly: this edge lies on {lap.other}", words, Type(7, color=GRAY, smallest=5, leading=1.1))


def _draw_arrows(pen: Pen, box: Rect, tip: float, foot: float) -> None:
    """They stand at the same places along both sides of a seam."""
    for x in box.x + 2 * _ARROW, box.x + box.width / 2, box.right - 2 * _ARROW:
        if box.x + _ARROW < x < box.right - _ARROW:
            pen.polygon((Point(x, tip), Point(x + _ARROW / 2, foot), Point(x - _ARROW / 2, foot)), ACCENT, WHITE, 0.3)
