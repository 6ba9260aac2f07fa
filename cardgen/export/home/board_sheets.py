"""A board's tiles, drawn into a PDF file."""

from cardgen.diagnostics import counted, quoted
from cardgen.export.document import Document
from cardgen.export.home.captions import draw_label, draw_scale, title
from cardgen.export.home.pen import BLACK, GRAY, PALE, RULE, WHITE, Pen, Type
from cardgen.export.home.settings import how_to_print, printer_of
from cardgen.export.job import Job, Written
from cardgen.render.kit import DrawnBoard
from cardgen.sheets.plane import Point, between
from cardgen.sheets.tiles import ART_ON_FLAP, Flap, Tile, TilePlan, plan_tiles

_ARROW = 2.6


def plan_board(job: Job, drawn: DrawnBoard) -> TilePlan:
    return plan_tiles(drawn.board.size, drawn.board.grid, printer_of(job.options), quoted(drawn.board.name))


def write_board(job: Job, drawn: DrawnBoard, plan: TilePlan) -> Written:
    name, what, count = f"{drawn.board.name}.pdf", title(job, drawn.board.name), len(plan.tiles)
    with Document(job.create(name), job.press, title=what, typesetter=job.kit.typesetter) as doc:
        pen = Pen(doc)
        for number, tile in enumerate(plan.tiles, 1):
            job.progress(f"Writing {name}", number - 1, count)
            doc.page(plan.page)
            doc.place(drawn.face, tile.board, clip=tile.clip)
            for flap in tile.flaps:
                _draw_flap(pen, tile, flap)
            pen.marks(tile.marks)
            draw_label(pen, tile.label, what, f"tile {tile.name} · " * (count > 1) + f"sheet {number} of {count}")
            draw_scale(pen, tile.scale)
    if count == 1:
        return Written(name, "a board", count, how_to_print(plan.page))
    return Written(name, f"a board in {counted(count, 'tile')}", count, how_to_print(plan.page, then="cut and glue"))


def _draw_flap(pen: Pen, tile: Tile, flap: Flap) -> None:
    """All of this lies under the next tile, once that is laid against the arrows' tips."""
    with pen.upright(flap.box, 270 if flap.beside else 0) as box:
        bare = between(box.x, box.y + ART_ON_FLAP, box.right, box.bottom)
        pen.box(bare, PALE, RULE, 0.15)
        for x in box.x + 2 * _ARROW, box.x + box.width / 2, box.right - 2 * _ARROW:
            arrow = Point(x, box.y + 0.3), Point(x + _ARROW / 2, bare.y + 0.3), Point(x - _ARROW / 2, bare.y + 0.3)
            pen.polygon(arrow, BLACK, WHITE, 0.4)
        words = f"**GLUE**   {tile.name}: lay tile **{flap.under}** on this flap, with its edge at the arrows' tips"
        pen.text(words, bare.grown(-1), Type(8, color=GRAY, smallest=5, leading=1.1, markup=True), "center")
