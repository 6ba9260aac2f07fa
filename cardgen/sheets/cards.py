"""A deck's sheets as a plain value: the pages, where each card lies on them, and their marks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from cardgen.diagnostics import CardgenError
from cardgen.sheets.captions import Strip, find_captions
from cardgen.sheets.duplex import Axis
from cardgen.sheets.marks import MARK_LENGTH, MARK_ROOM, crop_marks
from cardgen.sheets.mends import mends
from cardgen.sheets.plane import Segment, intersection, moved, overhang, segment, union
from cardgen.sheets.printer import Printer
from cardgen.sheets.slots import Slots, best_slots
from cardgen.units import Rect, Size

BACK_REACH = 3.0
"""How far a back is carried past the outermost cuts: as far as a home printer's second side drifts."""
_SMALLEST_NOTE = 20.0

Side = Literal["front", "back"]


class Placement(NamedTuple):
    """One side of the card in `slot`, turned clockwise to lie on `trim`. Only what is in `clip` shows."""

    slot: int
    side: Side
    trim: Rect
    turn: int
    clip: Rect


@dataclass(frozen=True, slots=True, eq=False)
class Layout:
    """All that is on a page but the cards themselves. Pages that are laid out alike share one."""

    side: Side | Literal["fold"]
    placements: tuple[Placement, ...]
    marks: tuple[Segment, ...]
    label: Strip | None
    scale: Strip | None
    fold: Segment | None = None


class Page(NamedTuple):
    """`sheet` counts from 1. A placement shows card number `first + slot`, counted from 0."""

    sheet: int
    first: int
    layout: Layout


@dataclass(frozen=True, slots=True)
class SheetPlan:
    """`printer.backs` is "none" if the cards have no backs. Separate backs are in `back_pages`."""

    printer: Printer
    slots: Slots
    cards: int
    pages: tuple[Page, ...]
    back_pages: tuple[Page, ...]

    @property
    def sheets(self) -> int:
        """The sheets of paper in `pages`."""
        return math.ceil(self.cards / len(self.slots))

    @property
    def spare(self) -> Rect | None:
        """Room for a note among the last sheet's empty slots, clear of its marks."""
        slots = self.slots
        filled, last = self.cards % len(slots), slots.trim(len(slots) - 1)
        next_row = math.ceil(filled / slots.columns) * slots.columns
        room = union([slots.trim(next_row if next_row < len(slots) else filled), last]).grown(-MARK_LENGTH - 1)
        return room if filled and min(room.width, room.height) >= _SMALLEST_NOTE else None

    @property
    def back_overhang(self) -> float:
        """How far the back offset pushes a card into the margin. No page is fuller than the first."""
        printable = self.printer.printable(self.slots.page)
        pages = self.pages[:2] + self.back_pages[:1]
        return max((overhang(at.trim, printable) for page in pages for at in page.layout.placements), default=0.0)


def plan_sheets(card: Size, count: int, has_backs: bool, printer: Printer, name: str = "the deck") -> SheetPlan:
    """Raises CardgenError, which speaks of `name`, if not even one card fits."""
    printer = printer if has_backs else replace(printer, backs="none")
    slots = best_slots(card, printer)
    if slots is None:
        where = f"half a sheet of {printer.paper_name}" if printer.backs == "fold" else f"{printer.paper_name} paper"
        raise CardgenError(
            f"the cards of {name} are {card}, too large for {where} with a {printer.margin:g} mm margin, "
            f"{printer.bleed:g} mm of bleed and crop marks",
            mends(printer, lambda other: best_slots(card, other) is not None) + "; cards are never scaled to fit",
        )
    full = len(slots)
    layouts = {filled: tuple(_layouts(slots, filled, printer)) for filled in {min(count, full), count % full} - {0}}
    pages = tuple(
        Page(first // full + 1, first, layout)
        for first in range(0, count, full)
        for layout in layouts[min(full, count - first)]
    )
    if printer.backs == "separate":
        return SheetPlan(printer, slots, count, pages[::2], pages[1::2])
    return SheetPlan(printer, slots, count, pages, ())


def _layouts(slots: Slots, filled: int, printer: Printer) -> Iterator[Layout]:
    """The pages of a sheet that holds `filled` cards."""
    trims = [slots.trim(slot) for slot in range(filled)]
    fronts = tuple(Placement(slot, "front", trim, 0, trim.grown(slots.bleed)) for slot, trim in enumerate(trims))
    if slots.fold:
        yield _folded(slots, slots.fold, fronts, printer)
        return
    label, scale, rest = find_captions(slots.block.grown(max(slots.bleed, MARK_ROOM)), printer.printable(slots.page))
    yield Layout("front", fronts, crop_marks(trims, rest, slots.bleed), label, scale)
    if printer.backs != "none":
        yield _reverse(slots, filled, printer)


def _reverse(slots: Slots, filled: int, printer: Printer) -> Layout:
    axis, reach = Axis.of_flip(slots.page, printer.flip), max(slots.bleed, BACK_REACH)
    backs = _backs(slots, filled, axis, printer.back_offset, Rect(0, 0, *slots.page))
    inked = moved(slots.block, *printer.back_offset).grown(reach)
    label, scale, rest = find_captions(inked, printer.printable(slots.page))
    if printer.backs == "duplex":
        # It is cut from the front, and a mark on this side could drift onto a card.
        return Layout("back", backs, (), label, None)
    return Layout("back", backs, crop_marks([back.trim for back in backs], rest, slots.bleed), label, scale)


def _folded(slots: Slots, axis: Axis, fronts: tuple[Placement, ...], printer: Printer) -> Layout:
    page = slots.page
    half = Rect(0, 0, page.width / 2, page.height) if axis is Axis.VERTICAL else Rect(0, 0, page.width, page.height / 2)
    backs = _backs(slots, len(fronts), axis, (0, 0), axis.behind(half, page))
    inked = union(
        [
            slots.block.grown(max(slots.bleed, MARK_ROOM)),
            axis.behind(slots.block, page).grown(max(slots.bleed, BACK_REACH)),
        ]
    )
    label, scale, rest = find_captions(inked, printer.printable(page))
    marks = crop_marks([front.trim for front in fronts], intersection(rest, half), slots.bleed)
    if axis is Axis.VERTICAL:
        fold = segment(half.right, rest.y, half.right, rest.bottom)
    else:
        fold = segment(rest.x, half.bottom, rest.right, half.bottom)
    return Layout("fold", fronts + backs, marks, label, scale, fold)


def _backs(slots: Slots, filled: int, axis: Axis, offset: tuple[float, float], area: Rect) -> tuple[Placement, ...]:
    def behind(front: Rect) -> Rect:
        return moved(axis.behind(front, slots.page), *offset)

    reach = max(slots.bleed, BACK_REACH)
    clips = (intersection(behind(slots.carried(slot, filled, reach)), area) for slot in range(filled))
    return tuple(Placement(slot, "back", behind(slots.trim(slot)), axis.turn, clip) for slot, clip in enumerate(clips))
