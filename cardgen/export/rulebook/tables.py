"""Tables, and score sheets: tables whose empty cells have room to write in."""

import math
from collections.abc import Sequence
from functools import partial

from cardgen.export.home.pen import GRAY, INK, PALE, RULE, WHITE, Type
from cardgen.export.rulebook.parts import Table, Words
from cardgen.export.rulebook.prose import Prose
from cardgen.export.rulebook.slugs import Slug, kept
from cardgen.render.type.lines import Block
from cardgen.sheets.plane import segment
from cardgen.units import Rect

_CELL = Type(9, leading=1.28)
_SIDE, _TOP = 1.8, 1.3
_WRITING_WIDTH, _WRITING_HEIGHT = 18.0, 8.5
_LABEL_SHARE = 0.24
_SLICE_LINES = 20
_KEPT_ROWS = 14
_MOST_WRAPPING = 1.7
_SMALLEST_TYPE = 5.0


class TableSetter:
    def __init__(self, prose: Prose, table: Table, low_ink: bool) -> None:
        self._prose, self._table, self._low_ink = prose, table, low_ink
        body = table.rows[1:]
        self._written_in = [any(not row[column] for row in body) for column in range(len(table.aligns))]
        # A stray empty cell in a table of facts does not make a score sheet of it.
        self._sheet = 3 * sum(not cell for row in body for cell in row) >= max(1, len(body) * len(table.aligns))

    def is_wide(self, width: float) -> bool:
        least, most = self._extents(_CELL)
        return (self._sheet and len(most) > 2) or sum(least) > width or sum(most) > width * _MOST_WRAPPING

    def slugs(self, width: float) -> list[Slug]:
        size = max(_SMALLEST_TYPE, _CELL.size * min(1, width / sum(self._extents(_CELL)[0])))
        type = _CELL._replace(size=size)
        widths = self._widths(width, type)
        head, *body = self._table.rows
        head_type = type._replace(weight=600, color=INK if self._low_ink else WHITE)
        header = self._row(head, widths, head_type, 0) if any(head) else []
        rows = [slug for index, row in enumerate(body, 1) for slug in self._row(row, widths, type, index)]
        repeated = header[0] if len(header) == 1 else None
        slugs = header + [slug._replace(header=repeated) for slug in rows]
        return kept(slugs, len(slugs) if len(rows) <= _KEPT_ROWS else 3, 2)

    def _extents(self, type: Type) -> tuple[list[float], list[float]]:
        """How wide each column must be for its longest word, and for its longest cell."""
        least, most = [], []
        for column, written_in in enumerate(self._written_in):
            cells = enumerate(row[column] for row in self._table.rows)
            blocks = [
                self._prose.block(cell, math.inf, type if at else type._replace(weight=600)) for at, cell in cells
            ]
            words = (atom.last_width * it.size for it in blocks for line in it.lines for atom in line.atoms)
            least.append(min(40, max(words, default=1)) + 2 * _SIDE + 0.01)
            room = _WRITING_WIDTH if written_in else 0
            most.append(max(least[-1], room, *(block.width + 2 * _SIDE + 0.01 for block in blocks)))
        return least, most

    def _widths(self, width: float, type: Type) -> list[float]:
        least, most = self._extents(type)
        if sum(least) >= width:
            return [each * width / sum(least) for each in least]
        if sum(most) > width:
            share = (width - sum(least)) / (sum(most) - sum(least))
            return [low + (high - low) * share for low, high in zip(least, most, strict=True)]
        if self._sheet:
            # Sheets that stand under one another then have their columns in line.
            roomy = [
                high if blank else max(high, width * _LABEL_SHARE)
                for high, blank in zip(most, self._written_in, strict=True)
            ]
            most = roomy if sum(roomy) <= width else most
        weights = [float(it) for it in self._written_in] if self._sheet else most
        return [high + (width - sum(most)) * weight / sum(weights) for high, weight in zip(most, weights, strict=True)]

    def _row(self, cells: Sequence[Words], widths: Sequence[float], type: Type, index: int) -> list[Slug]:
        """A row of very many lines comes in slices, so that it can go on in the next column."""
        sized = zip(cells, widths, strict=True)
        blocks = [self._prose.block(cell, max(width - 2 * _SIDE, width / 2), type) for cell, width in sized]
        starts = range(0, max(1, *(len(block.lines) for block in blocks)), _SLICE_LINES)
        slugs = []
        for start in starts:
            own = [Block(block.lines[start : start + _SLICE_LINES], block.size) for block in blocks]
            height = max(block.height for block in own) + 2 * _TOP
            height = max(height, _WRITING_HEIGHT) if self._sheet or not any(cells) else height
            slugs.append(Slug(height, partial(self._draw, own, widths, height, index, start == starts[-1])))
        return slugs

    def _draw(
        self,
        blocks: Sequence[Block],
        widths: Sequence[float],
        height: float,
        index: int,
        ends: bool,
        x: float,
        y: float,
    ) -> None:
        pen, row = self._prose.pen, Rect(x, y, sum(widths), height)
        if not self._low_ink and (index == 0 or (index % 2 == 0 and not self._sheet)):
            pen.box(row._replace(y=y + 0.1, height=height - 0.1), PALE if index else INK)
        for block, width, align in zip(blocks, widths, self._table.aligns, strict=True):
            if self._sheet and (index or self._low_ink):
                pen.box(Rect(x, y, width, height), edge=GRAY, width=0.18)
            top = (height - block.height) / 2 if self._sheet else _TOP
            room = max(width - 2 * _SIDE, width / 2)
            self._prose.put(block, room, align, x + (width - room) / 2, y + top)
            x += width
        if ends and not self._sheet:
            pen.lines([segment(row.x, row.bottom, row.right, row.bottom)], RULE if index else INK)
