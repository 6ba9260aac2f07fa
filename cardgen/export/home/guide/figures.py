"""The guide's figures: small copies of the real sheets, boards and boxes."""

from cardgen.export.home.card_sheets import Batch, draw_cards
from cardgen.export.home.guide.flow import SMALL
from cardgen.export.home.pen import ACCENT, GRAY, INK, PALE, RULE, WHITE, Pen, Type
from cardgen.render.kit import DrawnBoard
from cardgen.sheets.cards import Layout
from cardgen.sheets.net import Box, tuck_box
from cardgen.sheets.plane import Segment, centered, fitted, moved, segment, union
from cardgen.sheets.tiles import TilePlan
from cardgen.units import Rect, Size

_CAPTION = 5.0
_CAPTIONS = {"front": "Front: cut on the colored lines", "back": "Back", "fold": "Fold, glue, then cut"}


def draw_sheet(pen: Pen, batch: Batch, box: Rect) -> None:
    """The first sheet, with its cuts drawn right across it."""
    plan = batch.plan
    page, paper = plan.pages[0], Rect(0, 0, *plan.slots.page)
    target = fitted(plan.slots.page, box._replace(height=box.height - _CAPTION))._replace(y=box.y)
    with pen.mapped(paper, target) as scale:
        draw_cards(pen, page, batch.copies)
        cuts = _cuts(page.layout, 2 / scale)
        pen.lines(cuts, ACCENT, 0.2 / scale)
        if page.layout.fold:
            pen.lines([page.layout.fold], INK, 0.3 / scale, (1.2 / scale, 0.8 / scale))
    pen.box(target, edge=GRAY, width=0.2)
    pen.text(_CAPTIONS[page.layout.side], Rect(box.x, target.bottom, box.width, _CAPTION), SMALL, "center", down=1)


def _cuts(layout: Layout, past: float) -> list[Segment]:
    trims = [at.trim for at in layout.placements if at.side == "front"]
    reach = union(trims).grown(past)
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
    pen.marks(
        [segment(part.x, whole.y, part.x, whole.bottom) for part in parts[1 : plan.columns]]
        + [segment(whole.x, part.y, whole.right, part.y) for part in parts[plan.columns :: plan.columns]]
    )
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
