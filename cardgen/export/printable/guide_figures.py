"""Draws the print guide's figures: a ruler, a sheet with its cuts, a board's map and an unfolded box."""

import math
from itertools import pairwise
from typing import TYPE_CHECKING

from cardgen.export.printable.batches import CardBatch
from cardgen.export.printable.draw_cut_marks import draw_cutting_guides, draw_registration
from cardgen.export.printable.draw_sheets import draw_cards
from cardgen.pdf.drawing import ACCENT, GRAY, INK, PALE, RULE, WHITE, PageDrawer, TextStyle
from cardgen.render.rendered import RenderedBoard
from cardgen.sheets.board_tiles import TilePlan
from cardgen.sheets.card_sheets import LaidBlock, SheetPage
from cardgen.sheets.cut_marks import MARK_LENGTH
from cardgen.sheets.geometry import Segment, centered, fitted, intersection, moved, segment, union
from cardgen.units import MM_PER_INCH, Rect, Size

if TYPE_CHECKING:
    from cardgen.sheets.tuck_box import BoxSize

SMALL = TextStyle(8.5, color=GRAY)
RULER_MM = 100
RULER_INCHES = 4


_CAPTION = 5.0
_CLOSE_UP = 30.0
_CLOSE_UP_DETAIL = 0.4
"""It shows only corners, which are not worth storing whole pictures at full size for."""


def draw_ruler(drawer: PageDrawer, box: Rect) -> None:
    ticks = [segment(box.x, box.y, box.x + RULER_MM, box.y), segment(box.x, box.bottom, box.right, box.bottom)]
    for mm in range(RULER_MM + 1):
        ticks.append(segment(box.x + mm, box.y, box.x + mm, box.y + (1.6 if mm % 5 else 2.6 if mm % 10 else 4)))
    for eighth in range(RULER_INCHES * 8 + 1):
        x, length = box.x + eighth * MM_PER_INCH / 8, 1.6 if eighth % 4 else 2.6 if eighth % 8 else 4
        ticks.append(segment(x, box.bottom, x, box.bottom - length))
    drawer.lines(ticks, INK, 0.15)
    scales = (
        (range(0, RULER_MM + 1, 10), 1.0, "mm", box.y + 4.3),
        (range(RULER_INCHES + 1), MM_PER_INCH, "in", box.bottom - 8),
    )
    for numbers, step, unit, y in scales:
        for number in numbers:
            words = f"{number} {unit}" if number == numbers[-1] else str(number)
            drawer.text(words, Rect(box.x + number * step - 6, y, 12, 3.7), SMALL._replace(size=7), "center")


def draw_sheet(drawer: PageDrawer, batch: CardBatch, page: SheetPage, box: Rect) -> None:
    """Draw a sheet with all its cuts, and a close view of the marks or the line at one piece's edge."""
    plan, across, bleed = batch.plan, min(_CLOSE_UP, box.height * 0.45), batch.plan.printer.bleed
    room = Rect(box.x, box.y, box.width - across / 2, box.height - _CAPTION - 3)
    paper = fitted(plan.page, room)._replace(x=box.x, y=box.y)
    with drawer.mapped(Rect(0, 0, *plan.page), paper) as scale:
        _draw_cuts(drawer, batch, page, scale)
    drawer.box(paper, edge=GRAY, width=0.2)
    close_up = Rect(box.right - across, paper.bottom + 3 - across, across, across)
    first = page.layout.blocks[-1].placements[0]
    card = first.trim.grown(bleed)
    # Cards that touch have marks only at the sheet's edge.
    middle = card.right, card.bottom if bleed else card.y
    if first.outline.kind != "rectangle":
        middle = max(first.cut.polygon, key=lambda point: point[0] + 0.9 * point[1])
    view = Rect(*middle, 0, 0).grown(5 + bleed)
    drawer.box(close_up.grown(0.8), WHITE, radius=across / 2 + 0.8)
    with drawer.clipped(close_up, across / 2), drawer.mapped(view, close_up, _CLOSE_UP_DETAIL) as scale:
        _draw_cuts(drawer, batch, page, scale)
        draw_cutting_guides(drawer, page.layout, bleed)
    drawer.box(close_up, edge=INK, width=0.4, radius=across / 2)
    caption = "Cut on the orange lines" + ", through the marks" * (not page.layout.outlined)
    caption = "The machine cuts on the orange lines" if page.layout.registration else caption
    drawer.text(caption, Rect(box.x, close_up.bottom, box.width, _CAPTION), SMALL, "center", down=1)


def draw_map(drawer: PageDrawer, drawn: RenderedBoard, plan: TilePlan, box: Rect) -> None:
    """Draw the board, with its seams and each tile's name."""
    whole = fitted(drawn.board.size, box)._replace(y=box.y)
    scale = whole.width / drawn.board.size.width
    drawer.doc.place(drawn.face, whole)
    drawer.box(whole, edge=GRAY, width=0.2)
    parts = [moved(Rect(*(length * scale for length in tile.part)), whole.x, whole.y) for tile in plan.tiles]
    seams = [segment(part.x, whole.y, part.x, whole.bottom) for part in parts[1 : plan.columns]]
    seams += [segment(whole.x, part.y, whole.right, part.y) for part in parts[plan.columns :: plan.columns]]
    drawer.lines(seams, WHITE, 0.8)
    drawer.lines(seams, ACCENT, 0.35)
    for tile, part in zip(plan.tiles, parts, strict=True) if len(parts) > 1 else ():
        badge = centered(Size(min(9, part.width * 0.8), min(5.5, part.height * 0.8)), part)
        drawer.box(badge, WHITE, ACCENT, badge.height / 18, radius=min(badge.width, badge.height) / 4)
        drawer.text(tile.name, badge, TextStyle(9, 700, smallest=1, leading=1), "center")


def draw_net(drawer: PageDrawer, size: "BoxSize", box: Rect) -> None:
    """Draw an unfolded box in one piece, with the names that its tabs use."""
    from cardgen.sheets.tuck_box import box_net

    (net,) = box_net(size)
    bounds = net.bounds
    with drawer.mapped(bounds, fitted(Size(bounds.width, bounds.height), box)._replace(y=box.y)) as scale:
        for panel in net.panels:
            drawer.polygon(panel.outline, {"face": PALE, "tab": RULE, "flap": WHITE}[panel.kind])
        drawer.lines(net.cuts, INK, 0.25 / scale)
        drawer.lines(net.folds, GRAY, 0.2 / scale, (0.9 / scale, 0.7 / scale))
        for panel in net.panels:
            if panel.kind == "face":
                with drawer.upright(panel.bounds, 270 if panel.name in ("left", "right") else 0) as face:
                    drawer.text(panel.name, face, TextStyle(7.5 / scale, smallest=2 / scale, leading=1), "center")


def _draw_cuts(drawer: PageDrawer, batch: CardBatch, page: SheetPage, scale: float) -> None:
    layout = page.layout
    draw_cards(drawer, page, batch.copies)
    for laid in layout.blocks:
        if laid.block.grid.straight and not layout.registration:
            around = union(at.trim for at in laid.placements).grown(MARK_LENGTH + 3)
            with drawer.clipped(intersection(around, laid.area)):
                drawer.lines(_straight_cuts(laid, around.width + around.height), ACCENT, 0.25 / scale)
    if layout.registration:
        draw_registration(drawer, layout.registration)
    for at in layout.placements if layout.registration else layout.outlined:
        with drawer.upright(at.trim, at.turn) as box:
            drawer.trace(at.outline, box.x, box.y, ACCENT, 0.25 / scale)
    drawer.lines(layout.dividers, ACCENT, 0.5 / scale)
    if layout.fold:
        drawer.lines([layout.fold], INK, 0.3 / scale, (1.2 / scale, 0.8 / scale))


def _straight_cuts(laid: LaidBlock, reach: float) -> list[Segment]:
    """Each line that an edge of a block's pieces lies on, for `reach` both ways."""
    cuts = {}
    for at in laid.placements:
        points = at.cut.polygon if at.outline.is_hexagon else at.trim.corners
        for (x, y), (to_x, to_y) in pairwise((*points, points[0])):
            degrees = round(math.degrees(math.atan2(to_y - y, to_x - x))) % 180
            right, down = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            line = segment(x - right * reach, y - down * reach, x + right * reach, y + down * reach)
            cuts[degrees, round(x * down - y * right, 2)] = line
    return list(cuts.values())
