"""`--to box`: a tuck box for each deck, and for each of its variants."""

import math
from itertools import groupby

from cardgen.diagnostics import counted, quoted
from cardgen.export.document import Document
from cardgen.export.home.advice import notes_on_names
from cardgen.export.home.box_art import LINE_WIDTH, Look, draw_part
from cardgen.export.home.captions import draw_label, draw_scale, headline, title
from cardgen.export.home.colors import box_color
from cardgen.export.home.pen import BLACK, FOLD, GRAY, Pen, Type
from cardgen.export.home.settings import how_to_print, printer_of
from cardgen.export.home.showcase import samples
from cardgen.export.job import Exported, Job, Written
from cardgen.export.options import Options
from cardgen.render.kit import Bleeds, Design, DrawnDeck
from cardgen.sheets.boxes import BoxPlan, plan_boxes
from cardgen.sheets.captions import STRIP_HEIGHT, Strip
from cardgen.sheets.plane import segment
from cardgen.units import Rect

_KEY = (("cut", (), 8), ("score and fold", FOLD, 20))
_KEY_LINE = 8.0


def bleeds(options: Options) -> Bleeds:
    # Only trimmed cards are shown, so any bleed will do.
    return Bleeds(0, 0, 0)


def export(job: Job) -> Exported:
    boxes = plan_deck_boxes(job)
    designs = (design for drawn, _ in boxes for shown in _shown(drawn) for design in shown)
    job.press.prepare(face for design in designs for face in (design.front, design.back))
    for drawn, plan in boxes:
        _write(job, drawn, plan)
    notes = [
        f"the cards of {drawn.deck.name} make too long a stack for one box, so they share {plan.per_stack:,} boxes"
        for drawn, plan in boxes
        if plan.per_stack > 1
    ]
    if not boxes:
        notes.append("--to box writes nothing here: there is no deck to put in one")
    return Exported(tuple(box_file(*each) for each in boxes), notes=(*notes, *notes_on_names(job.kit)))


def plan_deck_boxes(job: Job) -> list[tuple[DrawnDeck, BoxPlan]]:
    """A box is for a whole deck, even if --only chose a part of it."""
    printer, chosen = printer_of(job.options), {drawn.deck.name for drawn in job.kit.decks}
    boxes = []
    for drawn in (job.whole or job.kit).decks:
        deck, stacks = drawn.deck, len(_shown(drawn))
        if stacks and deck.name in chosen:
            boxes.append((drawn, plan_boxes(deck.size, deck.count, deck.thickness, stacks, printer, quoted(deck.name))))
    return boxes


def box_file(drawn: DrawnDeck, plan: BoxPlan) -> Written:
    boxes = plan.sheets[-1][-1].box + 1
    contents = counted(boxes, "box", "boxes") + f" in {len(plan.parts)} parts" * (len(plan.parts) > 1)
    return Written(
        f"{drawn.deck.name}-box.pdf", contents, len(plan.sheets), how_to_print(plan.page, then="on card stock")
    )


def _write(job: Job, drawn: DrawnDeck, plan: BoxPlan) -> None:
    name, looks, typesetter = box_file(drawn, plan).name, _looks(job, drawn, plan), job.kit.typesetter
    what = title(job, drawn.deck.name, "box")
    with Document(job.create(name), job.press, title=what, typesetter=typesetter) as doc:
        pen = Pen(doc)
        for number, sheet in enumerate(plan.sheets, 1):
            job.progress(f"Writing {name}", number - 1, len(plan.sheets))
            doc.page(plan.page)
            for placed in sheet:
                part = plan.parts[placed.part]
                with pen.upright(placed.at, placed.turn) as at, pen.mapped(part.bounds, at):
                    draw_part(pen, part, plan.box, looks[placed.box])
            _draw_key(pen, plan.key)
            label = Strip(Rect(plan.key.x, plan.key.bottom - STRIP_HEIGHT, plan.key.width, STRIP_HEIGHT), 0)
            inside = " x ".join(f"{round(length, 1):g}" for length in plan.box)
            fit = f"{inside} mm inside, for cards {drawn.deck.thickness:g} mm thick"
            draw_label(pen, label, f"{what} · {fit}", f"sheet {number} of {len(plan.sheets)}")


def _shown(drawn: DrawnDeck) -> list[list[Design]]:
    """For each variant, the cards that its box shows."""
    return [samples(list(designs), 3) for _, designs in groupby(drawn.designs, key=lambda design: design.variant)]


def _looks(job: Job, drawn: DrawnDeck, plan: BoxPlan) -> list[Look]:
    deck, game, looks = drawn.deck, job.kit.game, []
    each = math.ceil(deck.count / plan.per_stack)
    for designs in _shown(drawn):
        variant, color = designs[0].variant, box_color(designs[0], job.press)
        name = headline(deck.name) + (f" · {headline(variant.name)}" if variant else "")
        for index in range(plan.per_stack):
            contents = counted(min(each, deck.count - index * each), "card")
            contents += f" · box {index + 1} of {plan.per_stack}" * (plan.per_stack > 1)
            looks.append(Look(game.name, name, contents, color, designs, job.options.low_ink))
    return looks


def _draw_key(pen: Pen, key: Rect) -> None:
    x, y = key.x, key.bottom - 2 * STRIP_HEIGHT - 1
    for words, dash, width in _KEY:
        if x + _KEY_LINE + width < key.right:
            pen.lines([segment(x, y + STRIP_HEIGHT / 2, x + _KEY_LINE, y + STRIP_HEIGHT / 2)], BLACK, LINE_WIDTH, dash)
            pen.text(words, Rect(x + _KEY_LINE + 1.5, y, width, STRIP_HEIGHT), Type(7, color=GRAY, leading=1.1))
        x += _KEY_LINE + width + 2
    draw_scale(pen, Strip(Rect(x, y, key.right - x, STRIP_HEIGHT), 0))
