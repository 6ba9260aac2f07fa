"""Draws sheets of cards and of board tiles into PDF files. `sheets` says where everything goes."""

from collections.abc import Sequence
from contextlib import nullcontext

from cardgen.diagnostics import counted
from cardgen.export.job import Job, Written
from cardgen.export.pieces import piece_counts
from cardgen.export.printable.batches import CardBatch
from cardgen.export.printable.draw_cut_marks import (
    draw_cutting_guides,
    draw_label,
    draw_marks,
    draw_number,
    draw_scale,
    draw_title,
)
from cardgen.export.printable.page_parts import how_to_print, open_pdf, title
from cardgen.model.game import Board
from cardgen.pdf.drawing import ACCENT, FOLD_DASH, GRAY, PALE, RULE, WHITE, PageDrawer, TextStyle
from cardgen.render.rendered import Design, RenderedBoard
from cardgen.sheets.board_tiles import ART_ON_FLAP, Seam, Tile, TilePlan
from cardgen.sheets.card_sheets import PageLayout, SheetPage, SheetPlan
from cardgen.sheets.geometry import between
from cardgen.units import Rect

SIDE_NAMES = {"front": "front", "back": "back", "fold": "front and back, to fold"}
_ARROW = 2.6


def write_batch(job: Job, batch: CardBatch) -> list[Written]:
    """Write a batch's file, and that of its backs if they are separate."""
    plan = batch.plan
    flip = plan.printer.flip if plan.printer.backs == "duplex" else None
    then = "fold and glue" if plan.printer.backs == "fold" else ""
    for name, pages in zip(batch.files, (plan.pages, plan.back_pages), strict=False):
        what = title(job, name.removesuffix(".pdf"))
        with open_pdf(job, name, what, flip) as doc:
            draw_pages(job, PageDrawer(doc), batch, pages, name)
    fronts, *backs = batch.files
    behind = how_to_print(plan.page, then=f"page for page behind {fronts}")
    with_backs = sum(drawn.count for drawn in batch.decks if any(design.back for design in drawn.designs))
    return [
        Written(fronts, piece_counts(batch.decks), plan.sheets, how_to_print(plan.page, flip, then)),
        *(Written(name, counted(with_backs, "back"), plan.sheets, behind) for name in backs),
    ]


def draw_pages(job: Job, drawer: PageDrawer, batch: CardBatch, pages: Sequence[SheetPage], name: str) -> None:
    """Add these pages of a batch, with their marks and labels. `name` is for the progress bar."""
    plan, canvas = batch.plan, drawer.doc.canvas
    forms: dict[tuple[PageLayout, str], str] = {}
    for done, page in enumerate(pages):
        job.progress(f"Writing {name}", done, len(pages))
        layout, decks = page.layout, dict.fromkeys(batch.deck_of(number).name for number in page.numbers)
        what = title(job, ", ".join(decks) + batch.ending.replace("-", " · "))
        drawer.doc.page(plan.page)
        draw_cards(drawer, page, batch.copies)
        if (layout, what) not in forms:
            forms[layout, what] = f"layout{len(forms)}"
            canvas.beginForm(forms[layout, what], 0, 0, *plan.page)
            draw_cutting_guides(drawer, layout, plan.printer.bleed)
            if layout.fold:
                draw_marks(drawer, [layout.fold], FOLD_DASH)
            draw_title(drawer, layout.label, what, _page_number(plan.sheets, plan, layout))
            draw_scale(drawer, layout.scale)
            canvas.endForm()
        canvas.doForm(forms[layout, what])
        draw_number(drawer, layout.label, _page_number(page.sheet, plan, layout))
        if (batch.take_out or batch.added) and page.sheet == plan.sheets and layout.spare:
            _draw_take_out(drawer, layout.spare, batch)


def draw_cards(drawer: PageDrawer, page: SheetPage, copies: Sequence[Design]) -> None:
    """Draw only the pieces of one page."""
    for at in page.layout.placements:
        design = copies[page.numbers[at.slot]]
        if face := design.front if at.side == "front" else design.back:
            with drawer.clipped_to_polygon(at.cell) if at.cell else nullcontext():
                once = at.side == "front" and design.card.count == 1
                drawer.doc.place(face, at.trim, at.turn, at.clip, at.reach, once)


def board_contents(board: Board) -> str:
    return f"a {board.kind}" if board.count == 1 else counted(board.count, board.kind)


def write_board(job: Job, drawn: RenderedBoard, plan: TilePlan) -> Written:
    """Write `<board>.pdf`, with a page for each tile of each copy."""
    board, tiles = drawn.board, len(plan.tiles)
    name, sheets = f"{board.name}.pdf", tiles * board.count
    with open_pdf(job, name, title(job, board.name)) as doc:
        for number in range(1, sheets + 1):
            job.progress(f"Writing {name}", number - 1, sheets)
            draw_tile(job, PageDrawer(doc), drawn, plan, number)
    if tiles == 1:
        share = plan.tiles[0].board.width / board.size.width
        shrunk = f", shrunk to {min(share, 0.99):.0%}" if share < 0.9999 else ""
        return Written(name, board_contents(board) + shrunk, sheets, how_to_print(plan.page))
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
    draw_marks(drawer, tile.marks)
    which = f"copy {copy + 1} · " * (copies > 1) + f"tile {tile.name} · " * (count > 1)
    which += f"sheet {number} of {count * copies}"
    draw_label(drawer, tile.label, title(job, drawn.board.name), which)
    draw_scale(drawer, tile.scale)


def _page_number(sheet: int, plan: SheetPlan, layout: PageLayout) -> str:
    return f"sheet {sheet} of {plan.sheets} · {SIDE_NAMES[layout.side]}"


def _draw_take_out(drawer: PageDrawer, box: Rect, batch: CardBatch) -> None:
    heading = "Take out:" if batch.packed else "Take out of the deck:"
    lines = [*batch.take_out, *(f"Add {line}" if batch.take_out else line for line in batch.added)]
    drawer.text(heading if batch.take_out else "Add:", box._replace(height=5), TextStyle(9, 700, smallest=7))
    below = box._replace(y=box.y + 5.5, height=box.height - 5.5)
    drawer.text("\n".join(lines[:200]), below, TextStyle(9, color=GRAY, smallest=7), down=0)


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
            drawer.polygon(((x, tip), (x + _ARROW / 2, foot), (x - _ARROW / 2, foot)), ACCENT, WHITE, 0.3)
