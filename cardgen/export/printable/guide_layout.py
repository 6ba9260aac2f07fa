"""Draws the print guide's blocks one under another, with the pictures beside its steps."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from cardgen.export.page_parts import draw_footer
from cardgen.export.printable.batches import CardBatch
from cardgen.export.printable.draw_sheets import draw_cards, draw_cutting_guides
from cardgen.pdf.drawing import ACCENT, DISPLAY_FAMILY, GRAY, INK, PALE, RULE, WHITE, PageDrawer, TextStyle
from cardgen.render.result import RenderedBoard
from cardgen.sheets.board_tiles import TilePlan
from cardgen.sheets.cards import SheetPage
from cardgen.sheets.cut_marks import MARK_LENGTH
from cardgen.sheets.geometry import Segment, centered, fitted, intersection, moved, segment, union
from cardgen.sheets.pages import LaidBlock
from cardgen.units import Rect, Size

if TYPE_CHECKING:
    from cardgen.sheets.tuck_box import BoxSize

BODY = TextStyle(10.5, leading=1.35, markup=True)
SMALL = TextStyle(8.5, color=GRAY)
_FOOT = 8.0
_HEADING = 18.0
_STEP_INDENT = 8.0
_STEP_GAP = 2.8


class GuideLayout:
    """Keeps track of how far down the page the guide has come, and starts new pages."""

    def __init__(self, drawer: PageDrawer, page: Size, area: Rect, footer: str) -> None:
        self.drawer = drawer
        self.width = area.width
        self._page, self._area, self._footer = page, area, footer
        self._y = area.bottom

    def take(self, height: float, gap: float = 0, heading: str = "") -> Rect:
        """Reserve room for a block, `gap` below the last. A heading stays on its block's page."""
        self._y += gap
        if self._y + height + _HEADING * bool(heading) > self._area.bottom - _FOOT:
            self._new_page()
        if heading:
            self._draw_heading(heading)
        box = Rect(self._area.x, self._y, self.width, height)
        self._y = box.bottom
        return box

    def paragraph(self, text: str, gap: float = 3, heading: str = "", style: TextStyle = BODY) -> None:
        block = self.drawer.measure(_keep_units(text), self.width, style)
        box = self.take(block.height, gap, heading)
        self.drawer.put(block, box.x, box.y, box.width)

    def steps(self, heading: str, steps: Sequence[str], draw_figure: Callable[[Rect], None], size: Size) -> None:
        """Draw numbered steps, with a figure of at most `size` to their right."""
        drawer, width = self.drawer, self.width - size.width - 8 - _STEP_INDENT
        blocks = [drawer.measure(_keep_units(step), width, BODY) for step in steps]
        box = self.take(max(size.height, sum(block.height + _STEP_GAP for block in blocks) - _STEP_GAP), 0, heading)
        draw_figure(Rect(box.right - size.width, box.y, *size))
        y = box.y
        for number, block in enumerate(blocks, 1):
            badge = centered(Size(5, 5), Rect(box.x, y, 5, block.height / len(block.lines)))
            drawer.box(badge, ACCENT, radius=2.5)
            drawer.text(str(number), badge, TextStyle(8.5, 700, WHITE), "center")
            drawer.put(block, box.x + _STEP_INDENT, y, width)
            y += block.height + _STEP_GAP

    def _draw_heading(self, text: str) -> None:
        above = 0 if self._y == self._area.y else _HEADING - 10
        box, style = (
            Rect(self._area.x, self._y + above, self.width, 7),
            TextStyle(14, color=INK, family=DISPLAY_FAMILY, smallest=9),
        )
        self.drawer.text(text, box, style)
        start = box.x + self.drawer.measure(text, box.width, style).width + 3
        if start < box.right:
            self.drawer.lines([segment(start, box.y + 3.5, box.right, box.y + 3.5)], ACCENT, 0.5)
        self._y = box.bottom + 3

    def _new_page(self) -> None:
        self.drawer.doc.page(self._page)
        self._y = self._area.y
        draw_footer(self.drawer, self._area, self._footer, self.drawer.doc.pages)


def _keep_units(text: str) -> str:
    """Join each number to its unit, so that no line breaks between them."""
    return re.sub(r"(?<=\d) (?=mm\b|g/)", "\N{NO-BREAK SPACE}", text)


_CAPTION = 5.0
_CLOSE_UP = 30.0
_CLOSE_UP_DETAIL = 0.4
"""It shows only corners, which are not worth storing whole pictures at full size for."""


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
        if laid.block.grid.straight:
            around = union(at.trim for at in laid.placements).grown(MARK_LENGTH + 3)
            with drawer.clipped(intersection(around, laid.area)):
                drawer.lines(_straight_cuts(laid, around.width + around.height), ACCENT, 0.25 / scale)
    for at in layout.outlined:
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
