"""Typesets a rulebook's tables, and its score sheets: tables whose empty cells have room to write in."""

import math
from collections.abc import Sequence
from functools import partial

from cardgen.export.rulebook.strips import ProseTypesetter, Strip, keep_together
from cardgen.pdf.drawing import GRAY, INK, PALE, RULE, WHITE, TextStyle
from cardgen.render.text.wrap import TextBlock
from cardgen.rulebook.blocks import TableBlock, Words
from cardgen.sheets.geometry import segment
from cardgen.units import Rect

_CELL = TextStyle(9, leading=1.28)
_SIDE, _TOP = 1.8, 1.3
_WRITING_WIDTH, _WRITING_HEIGHT = 18.0, 8.5
_LABEL_SHARE = 0.24
_SLICE_LINES = 20
_KEPT_ROWS = 14
_MOST_WRAPPING = 1.7
_SMALLEST_FONT = 5.0


class TableTypesetter:
    """Chooses the column widths of one table, and typesets its rows as strips."""

    def __init__(self, prose: ProseTypesetter, table: TableBlock, low_ink: bool) -> None:
        self._prose, self._table, self._low_ink = prose, table, low_ink
        body = table.rows[1:]
        self._written_in = [any(not row[column] for row in body) for column in range(len(table.aligns))]
        # A stray empty cell in a table of facts does not make a score sheet of it.
        self._is_score_sheet = 3 * sum(not cell for row in body for cell in row) >= max(
            1, len(body) * len(table.aligns)
        )

    def is_wide(self, width: float) -> bool:
        """Whether the table needs more than a column of this width."""
        least, most = self._width_ranges(_CELL)
        return (self._is_score_sheet and len(most) > 2) or sum(least) > width or sum(most) > width * _MOST_WRAPPING

    def strips(self, width: float) -> list[Strip]:
        size = max(_SMALLEST_FONT, _CELL.size * min(1, width / sum(self._width_ranges(_CELL)[0])))
        style = _CELL._replace(size=size)
        widths = self._widths(width, style)
        head, *body = self._table.rows
        head_style = style._replace(weight=600, color=INK if self._low_ink else WHITE)
        header = self._row(head, widths, head_style, 0) if any(head) else []
        rows = [strip for index, row in enumerate(body, 1) for strip in self._row(row, widths, style, index)]
        repeated = header[0] if len(header) == 1 else None
        strips = header + [strip._replace(header=repeated) for strip in rows]
        return keep_together(strips, len(strips) if len(rows) <= _KEPT_ROWS else 3, 2)

    def _width_ranges(self, style: TextStyle) -> tuple[list[float], list[float]]:
        """How wide each column must be for its longest word, and for its longest cell."""
        least, most = [], []
        for column, written_in in enumerate(self._written_in):
            cells = enumerate(row[column] for row in self._table.rows)
            blocks = [
                self._prose.block(cell, math.inf, style if at else style._replace(weight=600)) for at, cell in cells
            ]
            words = (atom.last_width * it.size for it in blocks for line in it.lines for atom in line.units)
            least.append(min(40, max(words, default=1)) + 2 * _SIDE + 0.01)
            room = _WRITING_WIDTH if written_in else 0
            most.append(max(least[-1], room, *(block.width + 2 * _SIDE + 0.01 for block in blocks)))
        return least, most

    def _widths(self, width: float, style: TextStyle) -> list[float]:
        least, most = self._width_ranges(style)
        if sum(least) >= width:
            return [each * width / sum(least) for each in least]
        if sum(most) > width:
            share = (width - sum(least)) / (sum(most) - sum(least))
            return [low + (high - low) * share for low, high in zip(least, most, strict=True)]
        if self._is_score_sheet:
            # Sheets that stand under one another then have their columns in line.
            roomy = [
                high if blank else max(high, width * _LABEL_SHARE)
                for high, blank in zip(most, self._written_in, strict=True)
            ]
            most = roomy if sum(roomy) <= width else most
        weights = [float(it) for it in self._written_in] if self._is_score_sheet else most
        return [high + (width - sum(most)) * weight / sum(weights) for high, weight in zip(most, weights, strict=True)]

    def _row(self, cells: Sequence[Words], widths: Sequence[float], style: TextStyle, index: int) -> list[Strip]:
        """Typeset one row. One of very many lines comes in slices, so that it can go on in the next column."""
        sized = zip(cells, widths, strict=True)
        blocks = [self._prose.block(cell, max(width - 2 * _SIDE, width / 2), style) for cell, width in sized]
        starts = range(0, max(1, *(len(block.lines) for block in blocks)), _SLICE_LINES)
        strips = []
        for start in starts:
            own = [TextBlock(block.lines[start : start + _SLICE_LINES], block.size) for block in blocks]
            height = max(block.height for block in own) + 2 * _TOP
            height = max(height, _WRITING_HEIGHT) if self._is_score_sheet or not any(cells) else height
            strips.append(Strip(height, partial(self._draw, own, widths, height, index, start == starts[-1])))
        return strips

    def _draw(
        self,
        blocks: Sequence[TextBlock],
        widths: Sequence[float],
        height: float,
        index: int,
        ends: bool,
        x: float,
        y: float,
    ) -> None:
        drawer, row = self._prose.drawer, Rect(x, y, sum(widths), height)
        if not self._low_ink and (index == 0 or (index % 2 == 0 and not self._is_score_sheet)):
            drawer.box(row._replace(y=y + 0.1, height=height - 0.1), PALE if index else INK)
        for block, width, align in zip(blocks, widths, self._table.aligns, strict=True):
            if self._is_score_sheet and (index or self._low_ink):
                drawer.box(Rect(x, y, width, height), edge=GRAY, width=0.18)
            top = (height - block.height) / 2 if self._is_score_sheet else _TOP
            room = max(width - 2 * _SIDE, width / 2)
            self._prose.put(block, room, align, x + (width - room) / 2, y + top)
            x += width
        if ends and not self._is_score_sheet:
            drawer.lines([segment(row.x, row.bottom, row.right, row.bottom)], RULE if index else INK)
