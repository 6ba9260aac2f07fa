"""A deck's sheet plan, drawn into PDF files."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardgen.diagnostics import counted, quoted
from cardgen.export.document import Document
from cardgen.export.home.captions import draw_number, draw_scale, draw_title, title
from cardgen.export.home.pen import FOLD, GRAY, Pen, Type
from cardgen.export.home.settings import how_to_print, printer_of
from cardgen.export.job import Job, Written
from cardgen.render.kit import Design, DrawnDeck
from cardgen.sheets.cards import Layout, Page, SheetPlan, plan_sheets
from cardgen.sheets.printer import Printer
from cardgen.units import Rect

SIDES = {"front": "front", "back": "back", "fold": "front and back, to fold"}


@dataclass(frozen=True, slots=True)
class Batch:
    """Cards that go into one file, `<deck><ending>.pdf`, and into a second if their backs are separate."""

    drawn: DrawnDeck
    ending: str
    copies: Sequence[Design]
    plan: SheetPlan
    take_out: tuple[str, ...] = ()

    @property
    def stem(self) -> str:
        return self.drawn.deck.name + self.ending

    @property
    def files(self) -> tuple[str, ...]:
        return (f"{self.stem}.pdf", f"{self.stem}-backs.pdf") if self.plan.back_pages else (f"{self.stem}.pdf",)


def plan_batch(drawn: DrawnDeck, printer: Printer, ending: str = "", take_out: tuple[str, ...] = ()) -> Batch:
    deck, copies = drawn.deck, drawn.copies()
    has_backs = any(design.back for design in drawn.designs)
    plan = plan_sheets(deck.size, len(copies), has_backs, printer, quoted(deck.name))
    return Batch(drawn, ending, copies, plan, take_out)


def plan_batches(job: Job) -> list[Batch]:
    """Each deck, or the part of it that was chosen, followed by its changed cards."""
    printer, batches = printer_of(job.options), []
    for drawn in job.kit.decks:
        batches.append(plan_batch(drawn, printer, "-only" if drawn.partial else ""))
        if changes := job.changes.get(drawn.deck.name):
            batches.append(plan_batch(changes.reprint, printer, "-changed", changes.take_out))
    return [batch for batch in batches if batch.copies]


def write_batch(job: Job, batch: Batch) -> list[Written]:
    plan, page = batch.plan, batch.plan.slots.page
    flip = plan.printer.flip if plan.printer.backs == "duplex" else None
    then = "fold and glue" if plan.printer.backs == "fold" else ""
    for name, pages in zip(batch.files, (plan.pages, plan.back_pages), strict=False):
        what = title(job, name.removesuffix(".pdf"))
        with Document(job.create(name), job.press, title=what, typesetter=job.kit.typesetter, duplex=flip) as doc:
            draw_pages(job, Pen(doc), batch, pages, name)
    fronts, *backs = batch.files
    behind = how_to_print(page, then=f"page for page behind {fronts}")
    return [
        Written(fronts, counted(plan.cards, "card"), plan.sheets, how_to_print(page, flip, then)),
        *(Written(name, counted(plan.cards, "back"), plan.sheets, behind) for name in backs),
    ]


def draw_cards(pen: Pen, page: Page, copies: Sequence[Design]) -> None:
    for at in page.layout.placements:
        design = copies[page.first + at.slot]
        if face := design.front if at.side == "front" else design.back:
            pen.doc.place(face, at.trim, at.turn, at.clip)


def draw_pages(job: Job, pen: Pen, batch: Batch, pages: Sequence[Page], name: str) -> None:
    plan, canvas = batch.plan, pen.doc.canvas
    what = title(job, batch.drawn.deck.name + batch.ending.replace("-", " · "))
    forms: dict[Layout, str] = {}
    for done, page in enumerate(pages):
        job.progress(f"Writing {name}", done, len(pages))
        layout = page.layout
        pen.doc.page(plan.slots.page)
        draw_cards(pen, page, batch.copies)
        if layout not in forms:
            forms[layout] = f"layout{len(forms)}"
            canvas.beginForm(forms[layout], 0, 0, *plan.slots.page)
            _draw_layout(pen, layout, what, _which(plan.sheets, plan, layout))
            canvas.endForm()
        canvas.doForm(forms[layout])
        draw_number(pen, layout.label, _which(page.sheet, plan, layout))
        if batch.take_out and page.sheet == plan.sheets and layout.side != "back" and plan.spare:
            _draw_take_out(pen, plan.spare, batch.take_out)


def _which(sheet: int, plan: SheetPlan, layout: Layout) -> str:
    return f"sheet {sheet} of {plan.sheets} · {SIDES[layout.side]}"


def _draw_layout(pen: Pen, layout: Layout, what: str, longest_number: str) -> None:
    pen.marks(layout.marks)
    if layout.fold:
        pen.marks([layout.fold], FOLD)
    draw_title(pen, layout.label, what, longest_number)
    draw_scale(pen, layout.scale)


def _draw_take_out(pen: Pen, box: Rect, lines: Sequence[str]) -> None:
    pen.text("Take out of the deck:", box._replace(height=5), Type(9, 700, smallest=7))
    below = box._replace(y=box.y + 5.5, height=box.height - 5.5)
    pen.text("\n".join(lines[:200]), below, Type(9, color=GRAY, smallest=7), down=0)
