"""Draws the sheets of decks into PDF files. `sheets.cards` says where everything goes."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from cardgen.diagnostics import counted, listed
from cardgen.export.job import Job, Written
from cardgen.export.printable.batches import CardBatch, piece_counts
from cardgen.export.printable.captions import draw_number, draw_scale, draw_title, how_to_print, title
from cardgen.pdf.document import Document
from cardgen.pdf.drawing import BLACK, FOLD_DASH, GRAY, WHITE, PageDrawer, TextStyle
from cardgen.render.result import Design
from cardgen.sheets.cards import SheetPage, SheetPlan
from cardgen.sheets.pages import PageLayout, Placement
from cardgen.units import Rect

SIDE_NAMES = {"front": "front", "back": "back", "fold": "front and back, to fold"}

_CUT_LINE = 0.16
_CUT_HALO = 0.3
_DIVIDER_WIDTH = 0.3
_DIVIDER_DOTS = (0.3, 0.6)


def write_batch(job: Job, batch: CardBatch) -> list[Written]:
    """Write a batch's file, and that of its backs if they are separate."""
    plan = batch.plan
    flip = plan.printer.flip if plan.printer.backs == "duplex" else None
    then = "fold and glue" if plan.printer.backs == "fold" else ""
    for name, pages in zip(batch.files, (plan.pages, plan.back_pages), strict=False):
        what = title(job, name.removesuffix(".pdf"))
        with Document(
            job.create(name), job.converter, title=what, typesetter=job.rendered.typesetter, duplex=flip
        ) as doc:
            draw_pages(job, PageDrawer(doc), batch, pages, name)
    fronts, *backs = batch.files
    behind = how_to_print(plan.page, then=f"page for page behind {fronts}")
    with_backs = sum(drawn.count for drawn in batch.decks if any(design.back for design in drawn.designs))
    return [
        Written(fronts, listed(piece_counts(batch.decks)), plan.sheets, how_to_print(plan.page, flip, then)),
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
                drawer.marks([layout.fold], FOLD_DASH)
            draw_title(drawer, layout.label, what, _page_number(plan.sheets, plan, layout))
            draw_scale(drawer, layout.scale)
            canvas.endForm()
        canvas.doForm(forms[layout, what])
        draw_number(drawer, layout.label, _page_number(page.sheet, plan, layout))
        if batch.take_out and page.sheet == plan.sheets and layout.spare:
            _draw_take_out(drawer, layout.spare, batch)


def draw_cards(drawer: PageDrawer, page: SheetPage, copies: Sequence[Design]) -> None:
    """Draw only the pieces of one page."""
    for at in page.layout.placements:
        design = copies[page.numbers[at.slot]]
        if face := design.front if at.side == "front" else design.back:
            with drawer.clipped_to_polygon(at.cell) if at.cell else nullcontext():
                once = at.side == "front" and design.card.count == 1
                drawer.doc.place(face, at.trim, at.turn, at.clip, at.reach, once)


def draw_cutting_guides(drawer: PageDrawer, layout: PageLayout, bleed: float) -> None:
    """Draw a page's crop marks, its cut lines and the dotted lines between its blocks."""
    drawer.marks(layout.marks)
    # The lines lie outside the trim, so that none is left on the piece. Pieces that touch must share theirs.
    outside = bleed >= _CUT_LINE + _CUT_HALO
    for color, width in (WHITE, _CUT_LINE + _CUT_HALO), (BLACK, _CUT_LINE):
        for at in layout.outlined:
            with drawer.upright(at.trim, at.turn) as box, _corners_only(drawer, at, box):
                drawer.trace(at.outline.grown(width / 2 * outside), box.x, box.y, color, width)
    if layout.dividers:
        drawer.lines(layout.dividers, WHITE, 2 * _DIVIDER_WIDTH)
        drawer.lines(layout.dividers, BLACK, _DIVIDER_WIDTH, _DIVIDER_DOTS)


def _corners_only(drawer: PageDrawer, at: Placement, box: Rect) -> AbstractContextManager[None]:
    """Keep a rounded rectangle's line to its corners: its sides have crop marks."""
    return drawer.clipped(box.grown(-_CUT_LINE / 2)) if at.outline.corner else nullcontext()


def _page_number(sheet: int, plan: SheetPlan, layout: PageLayout) -> str:
    return f"sheet {sheet} of {plan.sheets} · {SIDE_NAMES[layout.side]}"


def _draw_take_out(drawer: PageDrawer, box: Rect, batch: CardBatch) -> None:
    heading = "Take out:" if batch.packed else "Take out of the deck:"
    drawer.text(heading, box._replace(height=5), TextStyle(9, 700, smallest=7))
    below = box._replace(y=box.y + 5.5, height=box.height - 5.5)
    drawer.text("\n".join(batch.take_out[:200]), below, TextStyle(9, color=GRAY, smallest=7), down=0)
