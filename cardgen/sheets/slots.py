"""The grid of card slots that a sheet holds. It never depends on how many cards there are."""

import math
from dataclasses import dataclass

from cardgen.sheets.duplex import Axis
from cardgen.sheets.marks import MARK_ROOM
from cardgen.sheets.plane import between, centered
from cardgen.sheets.printer import SLACK, Printer
from cardgen.units import Rect, Size

_FOLD_GAP = 4.0
"""From the fold to the nearest trim, where there is room: a crease is too round to be part of a card."""
_LAP = 0.1
"""Backs lap this far in their gutters, or a viewer that smooths edges would print a pale hairline between them."""


@dataclass(frozen=True, slots=True)
class Slots:
    """The fronts' slots, numbered row by row. `block` runs around their trims. With `fold`, they keep to one half."""

    page: Size
    card: Size
    bleed: float
    columns: int
    rows: int
    block: Rect
    fold: Axis | None = None

    def __len__(self) -> int:
        return self.columns * self.rows

    def trim(self, slot: int) -> Rect:
        row, column = divmod(slot, self.columns)
        pitch = self.card.grown(self.bleed)
        return Rect(self.block.x + column * pitch.width, self.block.y + row * pitch.height, *self.card)

    def carried(self, slot: int, filled: int, reach: float) -> Rect:
        """A slot's share of the sheet when `filled` are in use: its bleed beside a card, and `reach` elsewhere."""
        row, column = divmod(slot, self.columns)
        neighbors = column > 0, row > 0, column + 1 < self.columns and slot + 1 < filled, slot + self.columns < filled
        shared = min(self.bleed + min(_LAP, self.bleed), reach)
        left, top, right, bottom = (shared if neighbor else reach for neighbor in neighbors)
        trim = self.trim(slot)
        return between(trim.x - left, trim.y - top, trim.right + right, trim.bottom + bottom)


def best_slots(card: Size, printer: Printer) -> Slots | None:
    """The grid and page orientation that hold most cards, if any fits."""
    if printer.backs != "fold":
        return max((_whole_page(card, page, printer) for page in printer.pages), key=len) or None
    folds = [_half_page(card, page, printer, axis) for page in printer.pages for axis in Axis]
    # A crooked fold does least harm to the cards that are nearest to it.
    return max(folds, key=lambda s: (len(s), -(s.columns if s.fold is Axis.VERTICAL else s.rows))) or None


def _whole_page(card: Size, page: Size, printer: Printer) -> Slots:
    columns, rows = (_count(side, room, printer) for side, room in zip(card, page, strict=True))
    if printer.margin == printer.bleed == 0 and math.dist(card, page) < SLACK:
        columns = rows = 1  # Stock that is already the card's size has no cut to mark.
    block = centered(_block_size(card, columns, rows, printer.bleed), Rect(0, 0, *page))
    return Slots(page, card, printer.bleed, columns, rows, block)


def _half_page(card: Size, page: Size, printer: Printer, fold: Axis) -> Slots:
    """Fronts go left of a vertical fold and above a horizontal one."""
    bleed, edge = printer.bleed, max(printer.bleed, MARK_ROOM)
    across = 0 if fold is Axis.VERTICAL else 1
    counts = [_count(side, room, printer) for side, room in zip(card, page, strict=True)]
    room = page[across] / 2 - printer.margin - edge
    counts[across] = _fitting(card[across], room - edge, bleed)
    size = _block_size(card, counts[0], counts[1], bleed)
    start = page[across] / 2 - min(max(_FOLD_GAP, edge), room - size[across]) - size[across]
    block = centered(size, Rect(0, 0, *page))
    block = block._replace(x=start) if fold is Axis.VERTICAL else block._replace(y=start)
    return Slots(page, card, bleed, counts[0], counts[1], block, fold)


def _count(side: float, page: float, printer: Printer) -> int:
    return _fitting(side, page - 2 * (printer.margin + max(printer.bleed, MARK_ROOM)), printer.bleed)


def _fitting(side: float, room: float, bleed: float) -> int:
    """How many trims fit in `room` with a gutter between each two."""
    return max(0, math.floor((room + 2 * bleed + SLACK) / (side + 2 * bleed)))


def _block_size(card: Size, columns: int, rows: int, bleed: float) -> Size:
    pitch = card.grown(bleed)
    return Size(columns * pitch.width, rows * pitch.height).grown(-bleed)
