"""Lays out sheets of cards: a file's pages, where each front and back lies for duplex or folding, and the marks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from cardgen import limits
from cardgen.diagnostics import CardgenError
from cardgen.model.outline import Outline
from cardgen.sheets.cut_marks import CAPTION_HEIGHT, MARK_LENGTH, CaptionArea, crop_marks, find_captions, hexagon_marks
from cardgen.sheets.duplex import Axis
from cardgen.sheets.geometry import (
    Segment,
    between,
    intersection,
    moved,
    nearer_part,
    overhang,
    segment,
    turned_outline,
    union,
)
from cardgen.sheets.packing import (
    BlockRows,
    FilledSheet,
    Paper,
    PieceSet,
    SlotBlock,
    edge_room,
    own_sheets,
    shared_sheets,
)
from cardgen.sheets.printer import Printer, fit_hint
from cardgen.sheets.registration import Registration
from cardgen.units import Point, Rect, Size

BACK_REACH = 3.0
"""How far a back runs past the outermost cuts: as far as a home printer's second side drifts."""
_BACK_OVERLAP = 0.1
"""Backs overlap this far in the gutters, or a viewer that smooths edges would print a pale hairline between them."""
_SMALLEST_NOTE = 20.0

_Side = Literal["front", "back"]


class DeckToPrint(NamedTuple):
    """So many pieces of one outline. A message calls them `name`, like `the cards of maps`."""

    outline: Outline
    copies: int
    has_backs: bool = True
    name: str = "the cards"


class Placement(NamedTuple):
    """One side of the piece in `slot`, whose `outline` is turned clockwise to lie in the box `trim`.

    Its art shows as far as `reach` past the outline, but only in `clip`, and in the polygon `cell` if there is one.
    """

    slot: int
    side: _Side
    trim: Rect
    turn: int
    clip: Rect
    outline: Outline
    reach: float
    cell: tuple[Point, ...] = ()

    @property
    def cut(self) -> Outline:
        """Its outline as it lies on the page."""
        return turned_outline(self.outline, self.turn).moved(self.trim.x, self.trim.y)


class LaidBlock(NamedTuple):
    """A block on one side of a sheet, which keeps to `area`. `around` leads from each piece to its neighbors."""

    block: SlotBlock
    area: Rect
    placements: tuple[Placement, ...]
    around: Sequence[Sequence[Point]]


@dataclass(frozen=True, slots=True, eq=False)
class PageLayout:
    """All that is on a page but the art. Pages that are laid out alike share one."""

    side: _Side | Literal["fold"]
    placements: tuple[Placement, ...]
    marks: tuple[Segment, ...]
    label: CaptionArea | None
    scale: CaptionArea | None
    fold: Segment | None = None
    blocks: Sequence[LaidBlock] = ()
    """The blocks that are cut out from this side."""
    dividers: tuple[Segment, ...] = ()
    """The cuts that separate the blocks of a shared sheet."""
    spare: Rect | None = None
    """Room for a note among the empty slots, clear of the marks."""
    registration: Registration | None = None
    """A cutter's marks, which take the place of all others."""

    @property
    def outlined(self) -> tuple[Placement, ...]:
        """The pieces that get a cut line, because a ruler laid from mark to mark cannot cut them out."""
        if self.registration:
            return ()
        return _placements([laid for laid in self.blocks if laid.block.outline.corner or not laid.block.grid.straight])


class SheetPage(NamedTuple):
    """One page of a file. `sheet` counts from 1.

    A placement shows the piece `numbers[slot]`, counted from 0 through all the decks in their order.
    """

    sheet: int
    numbers: Sequence[int]
    layout: PageLayout


class SheetPlan(NamedTuple):
    """All the pages of a file, which take `sheets` of paper.

    `printer.backs` is "none" if no piece has a back. Separate backs are in `back_pages`.
    """

    printer: Printer
    page: Size
    sheets: int
    pages: tuple[SheetPage, ...]
    back_pages: tuple[SheetPage, ...]

    @property
    def layouts(self) -> list[PageLayout]:
        """Each distinct layout, in the order of the pages."""
        return list(dict.fromkeys(page.layout for page in self.pages + self.back_pages))

    @property
    def back_overhang(self) -> float:
        """How far the back offset pushes a piece into the margin."""
        printable, layouts = self.printer.printable(self.page), self.layouts if self.printer.moves_backs else []
        return max((overhang(at.trim, printable) for layout in layouts for at in layout.placements), default=0.0)


def plan_sheets(decks: Sequence[DeckToPrint], printer: Printer, pack: bool = False) -> SheetPlan:
    """Lay out one deck, or with `pack` any number. Raises CardgenError if a piece does not fit the paper."""
    printer = printer if any(deck.has_backs for deck in decks) else replace(printer, backs="none")
    sheets = fill_sheets(decks, printer, pack)
    layouts: dict[tuple[Paper, BlockRows], tuple[PageLayout, ...]] = {}
    pages: list[SheetPage] = []
    for number, (paper, rows, numbers) in enumerate(sheets, 1):
        if (paper, rows) not in layouts:
            layouts[paper, rows] = tuple(_page_layouts(paper, rows, printer))
        pages += (SheetPage(number, numbers, layout) for layout in layouts[paper, rows])
    fronts, backs = (pages[::2], pages[1::2]) if printer.backs == "separate" else (pages, [])
    return SheetPlan(printer, sheets[0].paper.page, len(sheets), tuple(fronts), tuple(backs))


def fill_sheets(decks: Sequence[DeckToPrint], printer: Printer, pack: bool = False) -> list[FilledSheet]:
    """Only which pieces go on which sheet, which is enough to count them. Raises CardgenError as `plan_sheets` does."""
    sets, first = [], 0
    for deck in decks:
        if deck.has_backs and printer.backs == "fold" and printer.marks == "silhouette":
            message = "--marks silhouette cannot work with --backs fold: folding would put the marks on both sides"
            raise CardgenError(f"{message}, and the cutter must see all three", "pass --backs duplex, separate or none")
        _refuse_too_large(deck, printer)
        sets.append(PieceSet(deck.outline, range(first, first + deck.copies), deck.has_backs))
        first += deck.copies
    return shared_sheets(sets, printer) if pack else own_sheets(sets[0], printer) or []


def _refuse_too_large(deck: DeckToPrint, printer: Printer) -> None:
    def fits(other: Printer) -> bool:
        return own_sheets(PieceSet(deck.outline, [0], deck.has_backs), other) is not None

    if not fits(printer):
        folded = printer.backs == "fold" and deck.has_backs
        where = f"half a sheet of {printer.paper_name}" if folded else f"{printer.paper_name} paper"
        raise CardgenError(
            f"{deck.name} are {deck.outline.size}, too large for {where} with a {printer.margin:g} mm margin, "
            f"{printer.bleed:g} mm of bleed and {printer.marks} marks",
            fit_hint(printer, fits) + "; cards are never scaled to fit",
        )


def _page_layouts(paper: Paper, rows: BlockRows, printer: Printer) -> Iterator[PageLayout]:
    """The pages of a sheet: its front, and its back if that is printed."""
    # An offset may move backs from beyond the paper's edge onto it, so the outermost blocks have no bounds there.
    page, half = paper.page, Rect(0, 0, *paper.page).grown(2 * limits.BACK_OFFSET_MM)
    if paper.fold is Axis.VERTICAL:
        half = half._replace(width=half.width / 2)
    elif paper.fold:
        half = half._replace(height=half.height / 2)
    box, fronts = _fronts(paper, rows, printer, half)
    inked, printable, reach = box.grown(edge_room(printer)), printer.printable(page), max(printer.bleed, BACK_REACH)
    spare = _spare(fronts[0], box) if len(fronts) == 1 else None
    if axis := paper.fold:
        label, scale, rest = find_captions(union([inked, axis.behind(box, page).grown(reach)]), printable)
        if axis is Axis.VERTICAL:
            fold = segment(half.right, rest.y, half.right, rest.bottom)
        else:
            fold = segment(rest.x, half.bottom, rest.right, half.bottom)
        layout = _marked("fold", fronts, intersection(rest, half), printer.bleed)
        backs = _placements([_behind(laid, page, axis, (0, 0), printer.bleed) for laid in fronts])
        yield replace(layout, placements=layout.placements + backs, label=label, scale=scale, fold=fold, spare=spare)
        return
    if paper.band:
        # The pieces leave room at the sides of their band, which the other band crosses.
        registration, across = Registration.of(page, printer), next(axis for axis in Axis if axis is not paper.band)
        label, scale, _ = find_captions(inked, registration.band(across))
        yield PageLayout("front", _placements(fronts), (), label, scale, None, fronts, (), spare, registration)
    else:
        label, scale, rest = find_captions(inked, printable)
        yield replace(_marked("front", fronts, rest, printer.bleed), label=label, scale=scale, spare=spare)
    if printer.backs in ("duplex", "separate"):
        axis = Axis.of_flip(page, printer.flip)
        behind = [_behind(laid, page, axis, printer.back_offset, printer.bleed) for laid in fronts]
        label, scale, rest = find_captions(moved(box, *printer.back_offset).grown(reach), printable)
        if printer.backs == "duplex":
            # It is cut from the front, and a mark on this side could drift onto a card.
            yield PageLayout("back", _placements(behind), (), label, None)
        else:
            yield replace(_marked("back", behind, rest, printer.bleed), label=label, scale=scale)


def _fronts(paper: Paper, rows: BlockRows, printer: Printer, whole: Rect) -> tuple[Rect, list[LaidBlock]]:
    """The box around all slots, and the blocks, which share out `whole` between them."""
    room, least = paper.room(rows[0][0].grid.card, printer), 2 * edge_room(printer)
    heights = [max(block.grid.size.height for block in row) for row in rows]
    # What room is left over goes to the captions first, and then to the marks between the blocks.
    tops, below = _spread(heights, room.height - 2 * CAPTION_HEIGHT, least)
    spreads = [_spread([block.grid.size.width for block in row], room.width, least) for row in rows]
    width = max(lefts[-1] - gap for lefts, gap in spreads)
    box = paper.place(Size(width, tops[-1] - below), printer)
    ys = [whole.y, *(box.y + top - below / 2 for top in tops[1:-1]), whole.bottom]
    blocks, first = [], 0
    for row, top, (upper, lower), (lefts, beside) in zip(rows, tops, pairwise(ys), spreads, strict=False):
        xs = [whole.x, *(box.x + left - beside / 2 for left in lefts[1:-1]), whole.right]
        for block, left, (start, end) in zip(row, lefts, pairwise(xs), strict=False):
            trims = (block.grid.trim(slot, box.x + left, box.y + top) for slot in range(block.filled))
            placements = tuple(
                Placement(slot, "front", trim, block.turn, trim.grown(printer.bleed), block.outline, printer.bleed)
                for slot, trim in enumerate(trims, first)
            )
            around = block.grid.neighbors(block.filled)
            blocks.append(LaidBlock(block, between(start, upper, end, lower), placements, around))
            first += block.filled
    return box, blocks


def _spread(lengths: Sequence[float], room: float, least: float) -> tuple[list[float], float]:
    """Where each of `lengths` starts, with where one more would, and the gap between them: `least` or more."""
    if len(lengths) == 1:
        return [0.0, lengths[0]], 0.0
    gap = min(max(least, (room - sum(lengths)) / (len(lengths) - 1)), least + 2 * MARK_LENGTH + 2)
    return [*accumulate((length + gap for length in lengths), initial=0.0)], gap


def _behind(front: LaidBlock, page: Size, axis: Axis, offset: Point, bleed: float) -> LaidBlock:
    """A block's backs. Their art runs on as far as BACK_REACH wherever no other piece is in the way."""

    def behind(box: Rect) -> Rect:
        return moved(axis.behind(box, page), *offset)

    area = intersection(behind(front.area), Rect(0, 0, *page))
    outline, reach, overlap = front.block.outline.mirrored(), max(bleed, BACK_REACH), min(_BACK_OVERLAP, bleed)
    around = [[axis.mirrored(step) for step in steps] for steps in front.around]
    backs = []
    for at, steps in zip(front.placements, around, strict=True):
        trim = behind(at.trim)
        cell = trim.grown(reach).corners
        for step in steps:
            cell = nearer_part(cell, trim.center, step, overlap)
        clip, turn = intersection(Rect.around(cell), area), (axis.turn - at.turn) % 360
        backs.append(Placement(at.slot, "back", trim, turn, clip, outline, reach, cell * front.block.grid.staggered))
    return LaidBlock(front.block, area, tuple(backs), around)


def _placements(blocks: Sequence[LaidBlock]) -> tuple[Placement, ...]:
    return tuple(at for laid in blocks for at in laid.placements)


def _marked(side: _Side | Literal["fold"], blocks: Sequence[LaidBlock], rest: Rect, bleed: float) -> PageLayout:
    """A page with these blocks, and all that guides the cutting of them, which keeps within `rest`."""
    marks: list[Segment] = []
    dividers = []
    for laid in blocks:
        outline, area = laid.block.outline, intersection(rest, laid.area)
        if outline.kind == "rectangle":
            marks += crop_marks([at.trim for at in laid.placements], area, bleed)
        elif outline.is_hexagon:
            for at, steps in zip(laid.placements, laid.around, strict=True):
                marks += hexagon_marks(at.cut, steps, area, bleed)
        if laid.area.right < rest.right:
            dividers.append(segment(area.right, area.y, area.right, area.bottom))
        if laid.area.bottom < rest.bottom:
            dividers.append(segment(area.x, area.bottom, area.right, area.bottom))
    return PageLayout(side, _placements(blocks), tuple(marks), None, None, None, blocks, tuple(dividers))


def _spare(laid: LaidBlock, box: Rect) -> Rect | None:
    """The empty part of a sheet's only grid, which lies in `box`: its empty rows, or else the end of its last row."""
    grid, last = laid.block.grid, laid.placements[-1].trim
    apart = Size(*(max(step, side) for step, side in zip(grid.step, grid.card, strict=True)))
    rooms = [between(box.x, last.y + apart.height, box.right, box.bottom)]
    rooms += [between(last.x + apart.width, last.y, box.right, box.bottom)] * (not grid.staggered)
    room = next((room.grown(-MARK_LENGTH - 1) for room in rooms if min(room.width, room.height) > 1), None)
    return room if room and min(room.width, room.height) >= _SMALLEST_NOTE else None
