"""Packs pieces on paper: the best pattern for one shape on a page, and several decks on the fewest sheets.

A sheet is rows of blocks, and a block is a grid of one shape. So straight cuts separate the rows, and then the blocks.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple

from cardgen.model.outline import Outline
from cardgen.sheets.cut_marks import MARK_ROOM
from cardgen.sheets.duplex import Axis
from cardgen.sheets.geometry import centered
from cardgen.sheets.printer import SLACK, Printer
from cardgen.sheets.registration import Registration
from cardgen.units import Point, Rect, Size

_FOLD_GAP = 4.0
"""From the fold to the nearest trim, where there is room: a crease is too round to be part of a card."""
_AROUND = {
    False: ((0, -1), (-1, 0), (0, 1), (1, 0)),
    True: ((0, -2), (0, 2), (-2, 0), (2, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)),
}
"""The rows and columns from a slot to those around it, by whether the grid is staggered."""


@dataclass(frozen=True, slots=True)
class _SlotGrid:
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

    def trim(self, slot: int, left: float, top: float) -> Rect:
        """The box of a slot's piece, when the grid starts at `left` and `top`."""
        row, column = self.cell(slot)
        return Rect(left + column * self.step.width, top + row * self.step.height, *self.card)

    def neighbors(self, filled: int) -> list[list[Point]]:
        """For each of the first `filled` slots, how far right and down the filled ones around it lie."""
        cells = dict.fromkeys(map(self.cell, range(filled)))
        return [
            [
                (right * self.step.width, down * self.step.height)
                for down, right in _AROUND[self.staggered]
                if (row + down, column + right) in cells
            ]
            for row, column in cells
        ]

    def shortened(self, filled: int) -> "_SlotGrid":
        """With only the rows that `filled` pieces need, and the columns."""
        columns = min(self.columns, 2 * filled - 1 if self.staggered else filled)
        return replace(self, columns=columns, rows=self.cell(filled - 1)[0] + 1)

    def narrowed(self, filled: int) -> "_SlotGrid":
        """With only the columns that `filled` pieces need, and then the rows."""
        places = 2 * filled - 1 if self.staggered else filled
        return replace(self, columns=math.ceil(places / self.rows)).shortened(filled)


class Paper(NamedTuple):
    """A page, and how it is folded if it is. Fronts go left of a vertical fold and above a horizontal one.

    With registration marks, they keep to a `band` that runs between the marks.
    """

    page: Size
    fold: Axis | None = None
    band: Axis | None = None

    def room(self, card: Size, printer: Printer) -> Size:
        """The largest box that may run around the trims of its fronts."""
        if self.band:
            band = Registration.of(self.page, printer).band(self.band, printer.bleed)
            width, height = self.page.grown(-printer.margin - printer.bleed)
            return Size(min(band.width, width), min(band.height, height))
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


class PieceSet(NamedTuple):
    """Pieces of one outline, by their `numbers` among all that are printed."""

    outline: Outline
    numbers: Sequence[int]
    has_backs: bool

    def papers(self, pages: Sequence[Size], printer: Printer) -> list[Paper]:
        """Each of the pages, with each fold if its backs are folded, or with each band between a cutter's marks."""
        if printer.marks == "silhouette":
            return [Paper(page, band=band) for page in pages for band in Axis]
        folded = self.has_backs and printer.backs == "fold"
        return [Paper(page, fold) for page in pages for fold in (Axis if folded else [None])]


class SlotBlock(NamedTuple):
    """The first `filled` slots of a grid, whose pieces are turned clockwise by `turn`."""

    outline: Outline
    grid: _SlotGrid
    filled: int
    turn: int = 0


BlockRows = tuple[tuple[SlotBlock, ...], ...]


class FilledSheet(NamedTuple):
    """A sheet's blocks, and the numbers of the pieces in them in the same order."""

    paper: Paper
    rows: BlockRows
    numbers: Sequence[int]


def own_sheets(pieces: PieceSet, printer: Printer) -> list[FilledSheet] | None:
    """One set on sheets of its own, or None if a piece does not fit."""
    best = _best_grid(pieces.outline, len(pieces.numbers), pieces.papers(printer.pages, printer), printer)
    if best is None:
        return None
    paper, grid = best
    shares = (pieces.numbers[first : first + len(grid)] for first in range(0, len(pieces.numbers), len(grid)))
    return [FilledSheet(paper, ((SlotBlock(pieces.outline, grid, len(share)),),), share) for share in shares]


def shared_sheets(sets: Sequence[PieceSet], printer: Printer) -> list[FilledSheet]:
    """Sets on the fewest sheets that could be found, all with one page orientation. Each must fit on its own."""
    folding = printer.backs == "fold"
    merged: dict[tuple[Outline, bool], list[PieceSet]] = {}
    # Pieces without backs go last, so that they use up folded sheets before they start whole ones.
    for pieces in sorted(sets, key=lambda pieces: not pieces.has_backs):
        merged.setdefault((pieces.outline, folding and not pieces.has_backs), []).append(pieces)
    kinds = [alike[0]._replace(numbers=[n for pieces in alike for n in pieces.numbers]) for alike in merged.values()]
    kinds.sort(
        key=lambda pieces: (folding and not pieces.has_backs, -pieces.outline.size.height, -pieces.outline.size.width)
    )
    tries = [own_sheets(kinds[0], printer)] if len(kinds) == 1 else []
    tries += [_Packer(page, effort, printer).pack(kinds) for effort in _Effort for page in printer.pages]
    return min((sheets for sheets in tries if sheets), key=len)


def _best_grid(
    outline: Outline, count: int, options: Sequence[Paper], printer: Printer
) -> tuple[Paper, _SlotGrid] | None:
    """The paper and the grid that put `count` pieces on the fewest sheets, and of those the easiest to cut."""
    ranked = []
    for paper in options:
        for ease, grid in enumerate(_grids(outline, paper.room(outline.size, printer), printer.bleed)):
            if grid:
                # A card keeps its slot however many there are. Other shapes nest only to save a sheet.
                most = len(grid) if outline.kind == "rectangle" else 0
                # A crooked fold does least harm to the cards that are nearest to it.
                depth = {None: 0, Axis.VERTICAL: grid.columns, Axis.HORIZONTAL: grid.rows}[paper.fold]
                ranked.append(((math.ceil(count / len(grid)), ease, -most, depth), (paper, grid)))
    return min(ranked, key=lambda each: each[0])[1] if ranked else None


def _grids(outline: Outline, room: Size, bleed: float, turned: bool = False) -> Iterator[_SlotGrid]:
    """The largest grid of each pattern that fits `room`, from the easiest to cut. Some may be empty."""
    card = outline.size.turned() if turned else outline.size
    for step, staggered, straight in _patterns(outline, bleed):
        step = step.turned() if turned else step
        columns, rows = (
            max(0, math.floor((length - side + SLACK) / apart) + 1)
            for length, side, apart in zip(room, card, step, strict=True)
        )
        yield _SlotGrid(card, step, columns, rows, staggered, straight)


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


class _Effort(IntEnum):
    """How much tidiness is given up. Each step is taken only if it saves a sheet."""

    TIDY = 0
    """Each shape has the grid that it would have alone, and starts where another ended."""
    TIGHT = 1
    """Any gap on any sheet is used, with the pattern that holds most."""
    TURNED = 2
    """Pieces may also lie on their sides."""


@dataclass(slots=True)
class _Queue:
    """The pieces of a set that have no place yet. It is `followed` unless it is the last set."""

    pieces: PieceSet
    followed: bool
    pattern: _SlotGrid | None = None
    """If given, a grid in the only pattern that may be used."""
    placed: int = 0

    @property
    def left(self) -> int:
        return len(self.pieces.numbers) - self.placed

    def take(self, count: int) -> Sequence[int]:
        self.placed += count
        return self.pieces.numbers[self.placed - count : self.placed]


@dataclass(slots=True)
class _OpenSheet:
    """A sheet that is being filled. Blocks are `gap` apart, and `room` is for the box around all of them."""

    paper: Paper
    room: Size
    gap: float
    rows: list[list[tuple[SlotBlock, Sequence[int]]]] = field(default_factory=list)
    spaces: list[Size] = field(default_factory=list)
    """The free room at the end of each row, and last that below the rows."""
    whole_grid: _SlotGrid | None = None
    """The first block's grid with its empty slots, which it keeps if it stays alone."""

    def __post_init__(self) -> None:
        self.spaces.append(self.room)

    def add(self, row: int, block: SlotBlock, numbers: Sequence[int]) -> None:
        space = self.spaces[row]
        if row == len(self.rows):
            self.whole_grid = self.whole_grid or block.grid
            block = block._replace(grid=block.grid.shortened(block.filled))
            self.rows.append([])
            self.spaces.append(space._replace(height=space.height - block.grid.size.height - self.gap))
            space = space._replace(height=block.grid.size.height)
        else:
            block = block._replace(grid=block.grid.narrowed(block.filled))
        self.rows[row].append((block, numbers))
        self.spaces[row] = space._replace(width=space.width - block.grid.size.width - self.gap)

    def filled(self) -> FilledSheet:
        rows = tuple(tuple(block for block, _ in row) for row in self.rows)
        if len(rows) == len(rows[0]) == 1 and self.whole_grid:
            rows = ((rows[0][0]._replace(grid=self.whole_grid),),)
        return FilledSheet(self.paper, rows, [n for row in self.rows for _, numbers in row for n in numbers])


class _Packer:
    """Packs sets in their order: each into the first free room that takes it, and then onto new sheets."""

    def __init__(self, page: Size, effort: _Effort, printer: Printer) -> None:
        self._page, self._effort, self._printer = page, effort, printer
        self._turns = (0, 90) if effort is _Effort.TURNED else (0,)

    def pack(self, sets: Sequence[PieceSet]) -> list[FilledSheet] | None:
        """The sheets, or None if a piece does not fit this page."""
        sheets: list[_OpenSheet] = []
        unfinished: list[_OpenSheet] = []
        smallest = min(min(pieces.outline.size) for pieces in sets) - SLACK
        for pieces in sets:
            queue = _Queue(pieces, followed=pieces is not sets[-1])
            if not (paper := self._paper_for(queue)):
                return None
            for sheet in unfinished:
                if not queue.left:
                    break
                self._fill(sheet, queue)
            known = len(sheets)
            while queue.left:
                room = paper.room(pieces.outline.size, self._printer)
                sheets.append(_OpenSheet(paper, room, 2 * edge_room(self._printer)))
                self._fill(sheets[-1], queue)
            unfinished += sheets[known:][-1:] if self._effort is _Effort.TIDY else sheets[known:]
            unfinished = [sheet for sheet in unfinished if any(min(space) >= smallest for space in sheet.spaces)]
        return [sheet.filled() for sheet in sheets]

    def _paper_for(self, queue: _Queue) -> Paper | None:
        """The paper for a set's new sheets. For a tidy packing, this also fixes the set's pattern."""
        pieces, printer = queue.pieces, self._printer
        options = pieces.papers([self._page], printer)
        if self._effort is _Effort.TIDY:
            paper, queue.pattern = _best_grid(pieces.outline, queue.left, options, printer) or (None, None)
            return paper
        holds = {
            paper: max(len(grid) for grid, _ in self._grids(pieces.outline, paper.room(pieces.outline.size, printer)))
            for paper in options
        }
        return max(holds, key=holds.__getitem__) if any(holds.values()) else None

    def _grids(self, outline: Outline, space: Size) -> Iterator[tuple[_SlotGrid, int]]:
        for turn in self._turns:
            yield from ((grid, turn) for grid in _grids(outline, space, self._printer.bleed, bool(turn)))

    def _fill(self, sheet: _OpenSheet, queue: _Queue) -> None:
        row, shortest = 0, min(queue.pieces.outline.size) - SLACK
        while queue.left and row < len(sheet.spaces):
            space = sheet.spaces[row]
            if min(space) >= shortest and (block := self._block(queue, space, below=row == len(sheet.rows))):
                sheet.add(row, block, queue.take(block.filled))
            else:
                row += 1

    def _block(self, queue: _Queue, space: Size, below: bool) -> SlotBlock | None:
        """The block that puts most of a set into `space`, and leaves most of it free."""
        outline, left = queue.pieces.outline, queue.left
        blocks = [
            SlotBlock(outline, grid, min(left, len(grid)), turn)
            for grid, turn in self._grids(outline, space)
            if grid and (not queue.pattern or grid.step == queue.pattern.step)
        ]

        def cost(block: SlotBlock) -> tuple[int, float]:
            grid, filled = block.grid, block.filled
            return -filled, round(grid.shortened(filled).size.height if below else grid.narrowed(filled).size.width, 3)

        block = min(blocks, key=cost, default=None)
        if block and below and queue.followed and self._effort and not block.grid.staggered:
            # A last row that is not full becomes a block of its own, so that other pieces can lie beside it.
            grid = block.grid
            split = grid.shortened(block.filled).size.height + 2 * (edge_room(self._printer) - self._printer.bleed)
            if block.filled > grid.columns and split <= space.height + SLACK:
                return block._replace(filled=block.filled - block.filled % grid.columns)
        return block
