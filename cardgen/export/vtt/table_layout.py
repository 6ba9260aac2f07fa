"""Lays a game out on VirtualTabletop's table, with one scale for all of its pieces. Lengths there are pixels."""

from collections.abc import Sequence
from typing import NamedTuple

from cardgen.diagnostics import CardgenError
from cardgen.units import Rect, Size

TABLE = Size(1600, 1000)
RIM = 4
"""Around the pieces in a holder."""
LABEL, BUTTON = 20, 28
"""The heights of what stands above a stack and below it."""
LEAST_WIDTH = 100
"""Of a label or a button."""
_GAP = 16
_LARGEST_SCALE, _SMALLEST_SCALE = 1.8, 0.05
"""At the largest, a poker card is as tall as the site's own."""


class TableLayout(NamedTuple):
    """Pixels to a millimeter, and the places of the boards, of the stacks' holders and of the hand."""

    scale: float
    boards: list[Rect]
    stacks: list[Rect]
    hand: Rect


def lay_out(boards: Sequence[Size], stacks: Sequence[Size]) -> TableLayout:
    """Fill columns from the left, above the hand, at the largest scale that fits. Raises CardgenError if none does."""
    scale = _LARGEST_SCALE
    while scale > _SMALLEST_SCALE:
        if layout := _at_scale(round(scale, 3), boards, stacks):
            return layout
        scale *= 0.98
    message = f"{len(boards) + len(stacks):,} stacks and boards do not fit on VirtualTabletop's table"
    raise CardgenError(message, "choose fewer with --only")


def _at_scale(scale: float, boards: Sequence[Size], stacks: Sequence[Size]) -> TableLayout | None:
    holders = [Size(it.width * scale, it.height * scale).grown(RIM) for it in stacks]
    height = max((it.height for it in holders), default=0)
    hand = Rect(_GAP, TABLE.height - _GAP - height, TABLE.width - 2 * _GAP, height)
    sizes = [Size(it.width * scale, it.height * scale) for it in boards]
    sizes += [Size(max(it.width, LEAST_WIDTH), LABEL + it.height + BUTTON) for it in holders]
    places: list[Rect] = []
    x = y = right = 0.0
    for size in sizes:
        if y + size.height + _GAP > hand.y - LABEL:
            x, y = right, 0
        places.append(place := Rect(x + _GAP, y + _GAP, *size))
        y, right = place.bottom, max(right, place.right)
        if place.bottom > hand.y - LABEL or right > TABLE.width - _GAP:
            return None
    own = zip(places[len(boards) :], holders, strict=True)
    stack_places = [Rect(at.x + (at.width - size.width) / 2, at.y + LABEL, *size) for at, size in own]
    return TableLayout(scale, places[: len(boards)], stack_places, hand)
