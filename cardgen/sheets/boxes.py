"""Tuck boxes for a deck: their size, and their parts packed on sheets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardgen.diagnostics import CardgenError
from cardgen.sheets.mends import mends
from cardgen.sheets.net import Box, Part, tuck_box
from cardgen.sheets.plane import centered, moved, union
from cardgen.sheets.printer import SLACK, Printer
from cardgen.units import Rect, Size

EASE = 1.5
"""Room for the cards to slide, and for the tabs that are glued inside."""
BOX_BLEED = 1.5
_THINNEST = 6.0
"""Card stock cannot be folded twice within less."""
_LONGEST_STACK = 200.0
"""A longer box would sag under its cards."""
_KEY_HEIGHT = 10.0
_GAP = 2.0
_LOOSE_FACES = (
    (),
    ("right",),
    ("right", "lid", "base"),
    ("front", "right", "back"),
    ("front", "right", "back", "lid", "base"),
)
"""Ways to part a net, the least gluing first."""


class PlacedPart(NamedTuple):
    """Part number `part` of box number `box`, both from 0, turned clockwise so that its bounds lie on `at`."""

    box: int
    part: int
    at: Rect
    turn: int


@dataclass(frozen=True, slots=True)
class BoxPlan:
    """Each stack of cards is shared among `per_stack` boxes of one size, which is 1 unless the stack is very long."""

    box: Box
    parts: tuple[Part, ...]
    per_stack: int
    page: Size
    sheets: tuple[tuple[PlacedPart, ...], ...]
    key: Rect
    """Room on each sheet for its label and the key to its lines."""


def box_for(card: Size, count: int, thickness: float) -> Box:
    """The lid is hinged on its longer side, so a stack that is deeper than it is wide lies along the front."""
    width, depth = card.width + EASE, max(count * thickness + EASE, _THINNEST)
    return Box(round(max(width, depth), 4), round(card.height + EASE, 4), round(min(width, depth), 4))


def plan_boxes(
    card: Size, count: int, thickness: float, stacks: int, printer: Printer, name: str = "the deck"
) -> BoxPlan:
    """Boxes for `stacks` stacks of `count` cards. Raises CardgenError if even one card's box cannot fit the paper."""

    def parts_for(cards: int, printer: Printer = printer) -> tuple[Part, ...] | None:
        return _fitting_parts(
            box_for(card, cards, thickness), _area(printer.pages[0], printer), _area(printer.pages[1], printer)
        )

    most = min(count, max(1, math.floor(_LONGEST_STACK / thickness)))
    while (parts := parts_for(most)) is None and most > 1:
        most = most * 4 // 5
    if parts is None:
        raise CardgenError(
            f"a box for the {card} cards of {name} is too large for {printer.paper_name} paper, even in parts",
            mends(printer, lambda other: parts_for(1, other) is not None),
        )
    per_stack = math.ceil(count / most)
    each = math.ceil(count / per_stack)
    parts = parts_for(each) or parts
    packings = [(page, _packed(parts, stacks * per_stack, _area(page, printer))) for page in printer.pages]
    page, sheets = min(((page, sheets) for page, sheets in packings if sheets), key=lambda packing: _cost(packing[1]))
    printable = printer.printable(page)
    key = Rect(printable.x, printable.bottom - _KEY_HEIGHT, printable.width, _KEY_HEIGHT)
    return BoxPlan(box_for(card, each, thickness), parts, per_stack, page, sheets, key)


def _area(page: Size, printer: Printer) -> Rect:
    printable = printer.printable(page)
    return printable._replace(height=printable.height - _KEY_HEIGHT).grown(-BOX_BLEED)


def _fitting_parts(box: Box, *areas: Rect) -> tuple[Part, ...] | None:
    nets = (tuck_box(box, loose) for loose in _LOOSE_FACES)
    return next((parts for parts in nets if any(_packed(parts, 1, area) for area in areas)), None)


def _cost(sheets: Sequence[Sequence[PlacedPart]]) -> tuple[int, int]:
    return len(sheets), sum(placed.turn for sheet in sheets for placed in sheet)


def _packed(parts: Sequence[Part], boxes: int, area: Rect) -> tuple[tuple[PlacedPart, ...], ...]:
    """Parts in order, on shelves from the top down. There are no sheets if a part does not fit."""
    sizes = [Size(part.bounds.width, part.bounds.height) for part in parts]
    turns = [next((turn for turn in (0, 90) if _fits(size.turned() if turn else size, area)), None) for size in sizes]
    gap = 2 * BOX_BLEED + _GAP
    sheets: list[list[PlacedPart]] = [[]]
    x = y = shelf = 0.0
    for box in range(boxes):
        for part, (size, turn) in enumerate(zip(sizes, turns, strict=True)):
            if turn is None:
                return ()
            width, height = size.turned() if turn else size
            if x + width > area.width + SLACK:
                x, y, shelf = 0, y + shelf, 0
            if y + height > area.height + SLACK:
                sheets.append([])
                x = y = shelf = 0
            sheets[-1].append(PlacedPart(box, part, Rect(x, y, width, height), turn))
            x, shelf = x + width + gap, max(shelf, height + gap)
    return tuple(_centered(sheet, area) for sheet in sheets)


def _fits(size: Size, area: Rect) -> bool:
    return size.width <= area.width + SLACK and size.height <= area.height + SLACK


def _centered(sheet: Sequence[PlacedPart], area: Rect) -> tuple[PlacedPart, ...]:
    used = union(placed.at for placed in sheet)
    target = centered(Size(used.width, used.height), area)
    return tuple(placed._replace(at=moved(placed.at, target.x, target.y)) for placed in sheet)
