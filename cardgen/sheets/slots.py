"""The patterns in which pieces of one shape lie on paper, and the best of them for a page."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cardgen.model.outline import Outline
from cardgen.sheets.duplex import Axis
from cardgen.sheets.geometry import Point, centered
from cardgen.sheets.marks import MARK_ROOM
from cardgen.sheets.printer import SLACK, Printer
from cardgen.units import Rect, Size

_FOLD_GAP = 4.0
"""From the fold to the nearest trim, where there is room: a crease is too round to be part of a card."""
_AROUND = {
    False: ((0, -1), (-1, 0), (0, 1), (1, 0)),
    True: ((0, -2), (0, 2), (-2, 0), (2, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)),
}
"""The rows and columns from a slot to those around it, by whether the grid is staggered."""


@dataclass(frozen=True, slots=True)
class SlotGrid:
    """Places for pieces whose box is `card`, numbered row by row. Columns and rows are `step` apart.

    A `staggered` grid uses every second place, like one color of a chessboard. It is `straight` if each of its cuts
    can run right through it.
    """

    card: Size
    step: Size
    columns: int
    rows: int
    staggered: bool = False
    straight: bool = False

    def __len__(self) -> int:
        places = self.columns * self.rows
        return (places + 1) // 2 if self.staggered else places

    @property
    def size(self) -> Size:
        """Of the box around all its trims."""
        return Size(
            (self.columns - 1) * self.step.width + self.card.width,
            (self.rows - 1) * self.step.height + self.card.height,
        )

    def cell(self, slot: int) -> tuple[int, int]:
        """A slot's row and column."""
        row, column = divmod(slot, self.columns)
        if not self.staggered:
            return row, column
        in_even_row = (self.columns + 1) // 2
        return (2 * row, 2 * column) if column < in_even_row else (2 * row + 1, 2 * (column - in_even_row) + 1)

    def trim(self, slot: int, corner: Point) -> Rect:
        """The box of a slot's piece, when the grid's top left is at `corner`."""
        row, column = self.cell(slot)
        return Rect(corner.x + column * self.step.width, corner.y + row * self.step.height, *self.card)

    def neighbors(self, filled: int) -> list[list[Point]]:
        """For each of the first `filled` slots, how far right and down the filled ones around it lie."""
        cells = dict.fromkeys(map(self.cell, range(filled)))
        return [
            [
                Point(right * self.step.width, down * self.step.height)
                for down, right in _AROUND[self.staggered]
                if (row + down, column + right) in cells
            ]
            for row, column in cells
        ]

    def shortened(self, filled: int) -> "SlotGrid":
        """With only the rows that `filled` pieces need, and the columns."""
        columns = min(self.columns, 2 * filled - 1 if self.staggered else filled)
        return replace(self, columns=columns, rows=self.cell(filled - 1)[0] + 1)

    def narrowed(self, filled: int) -> "SlotGrid":
        """With only the columns that `filled` pieces need, and then the rows."""
        places = 2 * filled - 1 if self.staggered else filled
        return replace(self, columns=math.ceil(places / self.rows)).shortened(filled)


class Paper(NamedTuple):
    """A page, and how it is folded if it is. Fronts go left of a vertical fold and above a horizontal one."""

    page: Size
    fold: Axis | None = None

    def room(self, card: Size, printer: Printer) -> Size:
        """The largest box that may run around the trims of its fronts."""
        if not self.fold and printer.margin == printer.bleed == 0 and math.dist(card, self.page) < SLACK:
            return card  # Stock that is already the card's size has no cut to mark.
        width, height = self.page.grown(-printer.margin - edge_room(printer))
        half = [side / 2 - printer.margin - 2 * edge_room(printer) for side in self.page]
        return Size(
            half[0] if self.fold is Axis.VERTICAL else width, half[1] if self.fold is Axis.HORIZONTAL else height
        )

    def place(self, size: Size, printer: Printer) -> Rect:
        """Where fronts that fill `size` lie: in the middle, or else close to the fold."""
        box = centered(size, Rect(0, 0, *self.page))
        if not self.fold:
            return box
        across, edge = int(self.fold is Axis.HORIZONTAL), edge_room(printer)
        middle, length = self.page[across] / 2, size[across]
        start = middle - min(max(_FOLD_GAP, edge), middle - printer.margin - edge - length) - length
        return box._replace(y=start) if across else box._replace(x=start)


def edge_room(printer: Printer) -> float:
    """The least room around a grid's trims, for their bleed and their marks."""
    return max(printer.bleed, MARK_ROOM)


def papers(pages: Sequence[Size], folded: bool) -> list[Paper]:
    """Each of the pages, with each fold if they are `folded`."""
    return [Paper(page, fold) for page in pages for fold in (Axis if folded else [None])]


def best_grid(
    outline: Outline, count: int, options: Sequence[Paper], printer: Printer
) -> tuple[Paper, SlotGrid] | None:
    """The paper and the grid that put `count` pieces on the fewest sheets, and of those the easiest to cut."""
    ranked = []
    for paper in options:
        for ease, grid in enumerate(grids(outline, paper.room(outline.size, printer), printer.bleed)):
            if grid:
                # A card keeps its slot however many there are. Other shapes nest only to save a sheet.
                most = len(grid) if outline.kind == "rectangle" else 0
                # A crooked fold does least harm to the cards that are nearest to it.
                depth = {None: 0, Axis.VERTICAL: grid.columns, Axis.HORIZONTAL: grid.rows}[paper.fold]
                ranked.append(((math.ceil(count / len(grid)), ease, -most, depth), (paper, grid)))
    return min(ranked, key=lambda each: each[0])[1] if ranked else None


def grids(outline: Outline, room: Size, bleed: float, turned: bool = False) -> Iterator[SlotGrid]:
    """The largest grid of each pattern that fits `room`, from the easiest to cut. Some may be empty."""
    card = outline.size.turned() if turned else outline.size
    for step, staggered, straight in _patterns(outline, bleed):
        step = step.turned() if turned else step
        columns, rows = (
            max(0, math.floor((length - side + SLACK) / apart) + 1)
            for length, side, apart in zip(room, card, step, strict=True)
        )
        yield SlotGrid(card, step, columns, rows, staggered, straight)


def _patterns(outline: Outline, bleed: float) -> Iterator[tuple[Size, bool, bool]]:
    """Each pattern's step, whether it is staggered, and whether its cuts are straight."""
    plain = outline.size.grown(bleed), False, outline.kind == "rectangle"
    if outline.is_hexagon:
        flats, corners = sorted(outline.grown(bleed).size)
        # Corner to corner, with a triangle of waste on each side, all edges lie on lines that cross the sheet.
        in_line, honeycomb = Size(flats, corners / 2), Size(flats / 2, corners * 0.75)
        yield in_line if outline.kind == "hex" else in_line.turned(), True, True
        yield plain
        yield honeycomb if outline.kind == "hex" else honeycomb.turned(), True, False
        return
    yield plain
    if outline.kind == "circle":
        across = outline.size.width + 2 * bleed
        nested = Size(across / 2, across * math.sqrt(3) / 2)
        yield nested, True, False
        yield nested.turned(), True, False
