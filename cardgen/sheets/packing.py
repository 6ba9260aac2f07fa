"""Shares pieces out among sheets: one deck on sheets of its own, or several decks on the fewest.

A sheet is rows of blocks, and a block is a grid of one shape. So straight cuts part the rows, and then the blocks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from cardgen.model.outline import Outline
from cardgen.sheets.printer import SLACK, Printer
from cardgen.sheets.slots import Paper, SlotGrid, best_grid, edge_room, grids, papers
from cardgen.units import Size


class Lot(NamedTuple):
    """Pieces of one outline, by their `numbers` among all that are printed."""

    outline: Outline
    numbers: Sequence[int]
    has_backs: bool

    def papers(self, pages: Sequence[Size], printer: Printer) -> list[Paper]:
        return papers(pages, self.has_backs and printer.backs == "fold")


class SlotBlock(NamedTuple):
    """The first `filled` slots of a grid, whose pieces are turned clockwise by `turn`."""

    outline: Outline
    grid: SlotGrid
    filled: int
    turn: int = 0


BlockRows = tuple[tuple[SlotBlock, ...], ...]


class FilledSheet(NamedTuple):
    """A sheet's blocks, and the numbers of the pieces in them in the same order."""

    paper: Paper
    rows: BlockRows
    numbers: Sequence[int]


class _Effort(IntEnum):
    """How much tidiness is given up. Each step is taken only if it saves a sheet."""

    TIDY = 0
    """Each shape has the grid that it would have alone, and starts where another ended."""
    TIGHT = 1
    """Any gap on any sheet is used, with the pattern that holds most."""
    TURNED = 2
    """Pieces may also lie on their sides."""


def own_sheets(lot: Lot, printer: Printer) -> list[FilledSheet] | None:
    """One lot on sheets of its own, or None if a piece does not fit."""
    best = best_grid(lot.outline, len(lot.numbers), lot.papers(printer.pages, printer), printer)
    if best is None:
        return None
    paper, grid = best
    shares = (lot.numbers[first : first + len(grid)] for first in range(0, len(lot.numbers), len(grid)))
    return [FilledSheet(paper, ((SlotBlock(lot.outline, grid, len(share)),),), share) for share in shares]


def shared_sheets(lots: Sequence[Lot], printer: Printer) -> list[FilledSheet]:
    """Lots on the fewest sheets that could be found, all with one page orientation. Each must fit on its own."""
    folding = printer.backs == "fold"
    merged: dict[tuple[Outline, bool], list[Lot]] = {}
    # Pieces without backs go last, so that they use up folded sheets before they start whole ones.
    for lot in sorted(lots, key=lambda lot: not lot.has_backs):
        merged.setdefault((lot.outline, folding and not lot.has_backs), []).append(lot)
    kinds = [alike[0]._replace(numbers=[n for lot in alike for n in lot.numbers]) for alike in merged.values()]
    kinds.sort(key=lambda lot: (folding and not lot.has_backs, -lot.outline.size.height, -lot.outline.size.width))
    tries = [own_sheets(kinds[0], printer)] if len(kinds) == 1 else []
    tries += [_Packer(page, effort, printer).pack(kinds) for effort in _Effort for page in printer.pages]
    return min((sheets for sheets in tries if sheets), key=len)


@dataclass(slots=True)
class _OpenSheet:
    """A sheet that is being filled. Blocks are `gap` apart, and `room` is for the box around all of them."""

    paper: Paper
    room: Size
    gap: float
    rows: list[list[tuple[SlotBlock, Sequence[int]]]] = field(default_factory=list)
    spaces: list[Size] = field(default_factory=list)
    """The free room at the end of each row, and last that below the rows."""
    whole_grid: SlotGrid | None = None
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
    """Packs lots in their order: each into the first free room that takes it, and then onto new sheets."""

    def __init__(self, page: Size, effort: _Effort, printer: Printer) -> None:
        self._page, self._effort, self._printer = page, effort, printer
        self._turns = (0, 90) if effort is _Effort.TURNED else (0,)

    def pack(self, lots: Sequence[Lot]) -> list[FilledSheet] | None:
        """The sheets, or None if a piece does not fit this page."""
        sheets: list[_OpenSheet] = []
        unfinished: list[_OpenSheet] = []
        smallest = min(min(lot.outline.size) for lot in lots) - SLACK
        for lot in lots:
            queue = _Queue(lot, followed=lot is not lots[-1])
            if not (paper := self._paper_for(queue)):
                return None
            for sheet in unfinished:
                if not queue.left:
                    break
                self._fill(sheet, queue)
            known = len(sheets)
            while queue.left:
                room = paper.room(lot.outline.size, self._printer)
                sheets.append(_OpenSheet(paper, room, 2 * edge_room(self._printer)))
                self._fill(sheets[-1], queue)
            unfinished += sheets[known:][-1:] if self._effort is _Effort.TIDY else sheets[known:]
            unfinished = [sheet for sheet in unfinished if any(min(space) >= smallest for space in sheet.spaces)]
        return [sheet.filled() for sheet in sheets]

    def _paper_for(self, queue: "_Queue") -> Paper | None:
        """The paper for a lot's new sheets. For a tidy packing, this also fixes the lot's pattern."""
        lot, printer = queue.lot, self._printer
        options = lot.papers([self._page], printer)
        if self._effort is _Effort.TIDY:
            paper, queue.pattern = best_grid(lot.outline, queue.left, options, printer) or (None, None)
            return paper
        holds = {
            paper: max(len(grid) for grid, _ in self._grids(lot.outline, paper.room(lot.outline.size, printer)))
            for paper in options
        }
        return max(holds, key=holds.__getitem__) if any(holds.values()) else None

    def _grids(self, outline: Outline, space: Size) -> Iterator[tuple[SlotGrid, int]]:
        for turn in self._turns:
            yield from ((grid, turn) for grid in grids(outline, space, self._printer.bleed, bool(turn)))

    def _fill(self, sheet: _OpenSheet, queue: "_Queue") -> None:
        row, shortest = 0, min(queue.lot.outline.size) - SLACK
        while queue.left and row < len(sheet.spaces):
            space = sheet.spaces[row]
            if min(space) >= shortest and (block := self._block(queue, space, below=row == len(sheet.rows))):
                sheet.add(row, block, queue.take(block.filled))
            else:
                row += 1

    def _block(self, queue: "_Queue", space: Size, below: bool) -> SlotBlock | None:
        """The block that puts most of a lot into `space`, and leaves most of it free."""
        outline, left = queue.lot.outline, queue.left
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
            parted = grid.shortened(block.filled).size.height + 2 * (edge_room(self._printer) - self._printer.bleed)
            if block.filled > grid.columns and parted <= space.height + SLACK:
                return block._replace(filled=block.filled - block.filled % grid.columns)
        return block


@dataclass(slots=True)
class _Queue:
    """The pieces of a lot that have no place yet. It is `followed` unless it is the last lot."""

    lot: Lot
    followed: bool
    pattern: SlotGrid | None = None
    """If given, a grid in the only pattern that may be used."""
    placed: int = 0

    @property
    def left(self) -> int:
        return len(self.lot.numbers) - self.placed

    def take(self, count: int) -> Sequence[int]:
        self.placed += count
        return self.lot.numbers[self.placed - count : self.placed]
