"""Blocks set one under another, on as many pages as they take."""

import re
from collections.abc import Callable, Sequence

from cardgen.export.home.furniture import draw_footer
from cardgen.export.home.pen import ACCENT, DISPLAY, GRAY, INK, WHITE, Pen, Type
from cardgen.sheets.plane import centered, segment
from cardgen.units import Rect, Size

BODY = Type(10.5, leading=1.35, markup=True)
SMALL = Type(8.5, color=GRAY)
_FOOT = 8.0
_HEADING = 18.0
_STEP_INDENT = 8.0
_STEP_GAP = 2.8

Figure = Callable[[Rect], None]


class Flow:
    def __init__(self, pen: Pen, page: Size, area: Rect, footer: str) -> None:
        self.pen = pen
        self.width = area.width
        self._page, self._area, self._footer = page, area, footer
        self._y = area.bottom

    def take(self, height: float, gap: float = 0, heading: str = "") -> Rect:
        """Room for a block, `gap` below the last. A heading stays on its block's page."""
        self._y += gap
        if self._y + height + _HEADING * bool(heading) > self._area.bottom - _FOOT:
            self._turn_page()
        if heading:
            self._heading(heading)
        box = Rect(self._area.x, self._y, self.width, height)
        self._y = box.bottom
        return box

    def paragraph(self, text: str, gap: float = 3, heading: str = "", type: Type = BODY) -> None:
        block = self.pen.measure(_unbroken(text), self.width, type)
        box = self.take(block.height, gap, heading)
        self.pen.put(block, box.x, box.y, box.width)

    def steps(self, heading: str, steps: Sequence[str], figure: Figure, size: Size) -> None:
        """Numbered steps, with a figure of at most `size` to their right."""
        pen, width = self.pen, self.width - size.width - 8 - _STEP_INDENT
        blocks = [pen.measure(_unbroken(step), width, BODY) for step in steps]
        box = self.take(max(size.height, sum(block.height + _STEP_GAP for block in blocks) - _STEP_GAP), 0, heading)
        figure(Rect(box.right - size.width, box.y, *size))
        y = box.y
        for number, block in enumerate(blocks, 1):
            badge = centered(Size(5, 5), Rect(box.x, y, 5, block.height / len(block.lines)))
            pen.box(badge, ACCENT, radius=2.5)
            pen.text(str(number), badge, Type(8.5, 700, WHITE), "center")
            pen.put(block, box.x + _STEP_INDENT, y, width)
            y += block.height + _STEP_GAP

    def _heading(self, text: str) -> None:
        above = 0 if self._y == self._area.y else _HEADING - 10
        box, type = Rect(self._area.x, self._y + above, self.width, 7), Type(14, color=INK, family=DISPLAY, smallest=9)
        self.pen.text(text, box, type)
        start = box.x + self.pen.measure(text, box.width, type).width + 3
        if start < box.right:
            self.pen.lines([segment(start, box.y + 3.5, box.right, box.y + 3.5)], ACCENT, 0.5)
        self._y = box.bottom + 3

    def _turn_page(self) -> None:
        self.pen.doc.page(self._page)
        self._y = self._area.y
        draw_footer(self.pen, self._area, self._footer, self.pen.doc.pages)


def _unbroken(text: str) -> str:
    """A number keeps its unit on its line."""
    return re.sub(r"(?<=\d) (?=mm\b|g/)", "\N{NO-BREAK SPACE}", text)
