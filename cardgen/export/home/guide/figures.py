"""The guide's figures: small copies of the real sheets, boards and boxes."""

from cardgen.export.home.card_sheets import Batch, draw_cards
from cardgen.export.home.guide.flow import SMALL
from cardgen.export.home.pen import ACCENT, GRAY, INK, PALE, RULE, WHITE, Pen, Type
from cardgen.render.kit import DrawnBoard
from cardgen.sheets.cards import Layout
from cardgen.sheets.marks import MARK_LENGTH
from cardgen.sheets.net import Box, tuck_box
from cardgen.sheets.plane import Segment, centered, fitted, moved, segment, union
from cardgen.sheets.tiles import TilePlan
from cardgen.units import Rect, Size

_CAPTION = 5.0
_LENS = 30.0


def draw_sheet(pen: Pen, batch: Batch, box: Rect) -> None:
    """The first sheet with its cuts drawn right across it, and a close view of the marks at one card's corner."""
    plan, across = batch.plan, min(_LENS, box.height * 0.45)
    room = Rect(box.x, box.y, box.width - across / 2, box.height - _CAPTION - 3)
    paper = fitted(plan.slots.page, room)._replace(x=box.x, y=box.y)
    with pen.mapped(Rect(0, 0, *plan.slots.page), paper) as scale:
        _draw_cuts(pen, batch, scale)
    pen.box(paper, edge=GRAY, width=0.2)
    lens = Rect(box.right - across, paper.bottom + 3 - across, across, across)
    card = plan.slots.trim(0).grown(plan.slots.bleed)
    # Cards that touch have marks only at the sheet's edge.
    view = Rect(card.right, card.bottom if plan.slots.bleed else card.y, 0, 0).grown(5 + plan.slots.bleed)
    pen.box(lens.grown(0.8), WHITE, radius=across / 2 + 0.8)
    with pen.clipped(lens, across / 2), pen.mapped(view, lens) as scale:
        _draw_cuts(pen, batch, scale)
        pen.marks(plan.pages[0].layout.marks)
    pen.box(lens, edge=INK, width=0.4, radius=across / 2)
    caption = "Cut on the orange lines, through the marks"
    pen.text(caption, Rect(box.x, lens.bottom, box.width, _CAPTION), SMALL, "center", down=1)


def _draw_cuts(pen: Pen, batch: Batch, scale: float) -> None:
    page = batch.plan.pages[0]
    draw_cards(pen, page, batch.copies)
    pen.lines(_cuts(page.layout), ACCENT, 0.25 / scale)
    if page.layout.fold:
        pen.lines([page.layout.fold], INK, 0.3 / scale, (1.2 / scale, 0.8 / scale))


def _cuts(layout: Layout) -> list[Segment]:
    trims = [at.trim for at in layout.placements if at.side == "front"]
    reach = union(trims).grown(MARK_LENGTH + 3)
    xs = sorted({x for trim in trims for x in (trim.x, trim.right)})
    ys = sorted({y for trim in trims for y in (trim.y, trim.bottom)})
    return [segment(x, reach.y, x, reach.bottom) for x in xs] + [segment(reach.x, y, reach.right, y) for y in ys]


def draw_map(pen: Pen, drawn: DrawnBoard, plan: TilePlan, box: Rect) -> None:
    """The board, with its seams and each tile's name."""
    whole = fitted(drawn.board.size, box)._replace(y=box.y)
    scale = whole.width / drawn.board.size.width
    pen.doc.place(drawn.face, whole)
    pen.box(whole, edge=GRAY, width=0.2)
    parts = [moved(Rect(*(length * scale for length in tile.part)), whole.x, whole.y) for tile in plan.tiles]
    seams = [segment(part.x, whole.y, part.x, whole.bottom) for part in parts[1 : plan.columns]]
    seams += [segment(whole.x, part.y, whole.right, part.y) for part in parts[plan.columns :: plan.columns]]
    pen.lines(seams, WHITE, 0.8)
    pen.lines(seams, ACCENT, 0.35)
    for tile, part in zip(plan.tiles, parts, strict=True) if len(parts) > 1 else ():
        badge = centered(Size(min(9, part.width * 0.8), min(5.5, part.height * 0.8)), part)
        pen.box(badge, WHITE, ACCENT, badge.height / 18, radius=min(badge.width, badge.height) / 4)
        pen.text(tile.name, badge, Type(9, 700, smallest=1, leading=1), "center")


def draw_net(pen: Pen, size: Box, box: Rect) -> None:
    """A box in one piece, with the names that its tabs use."""
    (net,) = tuck_box(size)
    bounds = net.bounds
    with pen.mapped(bounds, fitted(Size(bounds.width, bounds.height), box)._replace(y=box.y)) as scale:
        for panel in net.panels:
            pen.polygon(panel.outline, {"face": PALE, "tab": RULE, "flap": WHITE}[panel.kind])
        pen.lines(net.cuts, INK, 0.25 / scale)
        pen.lines(net.folds, GRAY, 0.2 / scale, (0.9 / scale, 0.7 / scale))
        for panel in net.panels:
            if panel.kind == "face":
                with pen.upright(panel.bounds, 270 if panel.name in ("left", "right") else 0) as face:
                    pen.text(panel.name, face, Type(7.5 / scale, smallest=2 / scale, leading=1), "center")
