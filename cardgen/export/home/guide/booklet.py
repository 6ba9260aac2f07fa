"""The guide's sections, in order."""

from collections.abc import Sequence
from functools import partial

from cardgen.diagnostics import counted
from cardgen.export.document import Document
from cardgen.export.home.box import box_file, plan_deck_boxes
from cardgen.export.home.captions import title
from cardgen.export.home.card_sheets import Batch
from cardgen.export.home.guide.figures import draw_map, draw_net, draw_sheet
from cardgen.export.home.guide.files import draw_files
from cardgen.export.home.guide.flow import BODY, Flow
from cardgen.export.home.guide.opening import draw_opening
from cardgen.export.home.guide.steps import board_steps, box_steps, card_steps
from cardgen.export.home.pen import Pen
from cardgen.export.home.settings import printer_of
from cardgen.export.job import Job, Written
from cardgen.render.kit import DrawnBoard
from cardgen.sheets.plane import centered
from cardgen.sheets.printer import Printer, is_landscape
from cardgen.sheets.tiles import TilePlan
from cardgen.units import PAPERS, Rect, Size

_NAME = "print-guide.pdf"
_MARGIN = 14.0
_SMALLEST_AREA = Size(150, 200)
_WIDEST = 190.0
_MOST_TAKEN_OUT = 500


def write_guide(
    job: Job, written: Sequence[Written], batches: Sequence[Batch], boards: Sequence[tuple[DrawnBoard, TilePlan]]
) -> Written:
    """A guide to the files in `written`, and to the boxes if this build makes them."""
    printer, footer = printer_of(job.options), title(job, "print guide")
    boxes = plan_deck_boxes(job) if "box" in job.options.formats else []
    reprints = {name for batch in batches if batch.ending == "-changed" for name in batch.files}
    files = [file for file in written if file.name not in reprints] + [box_file(*each) for each in boxes]
    with Document(job.create(_NAME), job.press, title=footer, typesetter=job.kit.typesetter) as doc:
        pen = Pen(doc)
        flow = Flow(pen, *_page(printer), footer)
        draw_opening(flow, job)
        draw_files(flow, printer, files, [file for file in written if file.name in reprints])
        _changes(flow, job)
        if batches:
            # Decks without backs need only the cutting, which every other kind of sheet needs too.
            batch = min(batches, key=lambda batch: batch.plan.printer.backs == "none")
            size = Size(64, 46) if is_landscape(batch.plan.slots.page) else Size(64, 72)
            flow.steps("Make the cards", card_steps(batch.plan), partial(draw_sheet, pen, batch), size)
        for drawn, plan in boards:
            heading = "Make the board" + f": {drawn.board.name}" * (len(boards) > 1)
            size = Size(64, min(80, max(25, 64 * drawn.board.size.height / drawn.board.size.width)))
            flow.steps(heading, board_steps(plan), partial(draw_map, pen, drawn, plan), size)
        if plans := [plan for _, plan in boxes]:
            flow.steps("Make the boxes", box_steps(plans), partial(draw_net, pen, plans[0].box), Size(64, 54))
    return Written(_NAME, counted(doc.pages, "page"), None, "read this first")


def _page(printer: Printer) -> tuple[Size, Rect]:
    """The guide is set on the paper in use, unless that is too small to read from."""
    page = printer.pages[0]
    area = page.grown(-max(_MARGIN, printer.margin))
    if area.width < _SMALLEST_AREA.width or area.height < _SMALLEST_AREA.height:
        page = page if page.width >= PAPERS["a4"].width else PAPERS["a4"]
        area = page.grown(-_MARGIN)
    return page, centered(Size(min(area.width, _WIDEST), area.height), Rect(0, 0, *page))


def _changes(flow: Flow, job: Job) -> None:
    if not job.changes:
        return
    intro = "To bring an earlier copy's cards up to date, print only the files whose sheets are in brackets above."
    flow.paragraph(intro, 0, "Update your copy")
    for name, changes in job.changes.items():
        lines, plain = changes.take_out, BODY._replace(markup=False)
        flow.paragraph(f"Take out of {name}:{'' if lines else ' nothing'}", 2, type=plain._replace(weight=700))
        for line in lines[:_MOST_TAKEN_OUT]:
            flow.paragraph(line[:200], 0, type=plain)
        if len(lines) > _MOST_TAKEN_OUT:
            flow.paragraph(f"and {len(lines) - _MOST_TAKEN_OUT:,} more, which the build listed", 0, type=plain)
