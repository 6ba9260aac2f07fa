"""Lays the print guide's blocks out one under another, on as many pages as they take."""

import re
from collections.abc import Callable, Sequence

from cardgen.export.page_parts import draw_footer
from cardgen.pdf.drawing import ACCENT, DISPLAY_FAMILY, GRAY, INK, WHITE, PageDrawer, TextStyle
from cardgen.sheets.geometry import centered, segment
from cardgen.units import Rect, Size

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
