"""Lays a game out on VirtualTabletop's table, at the largest scale that leaves room to play it. Places are in pixels.

Boards stand at the right, at the table's full height. Left of them is the hand, and above that are the rows of holders
and the free room.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cardgen.diagnostics import CardgenError
from cardgen.sheets.geometry import between
from cardgen.units import Rect, Size

RIM = 4
"""Around the pieces in a holder."""
GAP = 12
CAPTION = 22
"""The height of a label above a holder, and of a button below it."""
_TABLE = Rect(0, 0, 1600, 1000).grown(-GAP)
_LEAST_CELL = 76
"""The width that a holder takes with its label and button."""
_CONTROLS = Size(2 * _LEAST_CELL, 120)
_LARGEST_SCALE, _SMALLEST_SCALE = 6.0, 0.05
_TALLEST_HAND = 220
_LEAST_IN_HAND = 3
"""Pieces that fit side by side."""


class TableNeeds(NamedTuple):
    """What must fit, in mm: boards, `rows` of holders by their pieces' size, a hand, and a `free` area for play."""

    boards: Sequence[Size]
    rows: Sequence[Sequence[Size]]
    held: Size
    free: float


class TableLayout(NamedTuple):
    """Pixels to a millimeter, and the places of all that was needed. `controls` is for what serves the whole game."""

    scale: float
    boards: list[Rect]
    rows: list[list[Rect]]
    controls: Rect
    hand: Rect
    free: Rect


def lay_out(needs: TableNeeds) -> TableLayout:
    """Raises CardgenError if no scale is small enough."""
    scale = _LARGEST_SCALE
    while scale > _SMALLEST_SCALE:
        if layout := _at_scale(round(scale, 3), needs):
            return layout
        scale *= 0.99
    message = f"{len(needs.boards) + len(needs.rows):,} stacks and boards do not fit on VirtualTabletop's table"
    raise CardgenError(message, "choose fewer with --only")


def caption(holder: Rect, y: float) -> Rect:
    """The place of a holder's label or button."""
    width = max(holder.width, _LEAST_CELL - RIM)
    return Rect(holder.x + (holder.width - width) / 2, y, width, CAPTION)


def _at_scale(scale: float, needs: TableNeeds) -> TableLayout | None:
    def scaled(size: Size) -> Size:
        return Size(size.width * scale, size.height * scale)

    boards = [at._replace(x=_TABLE.right + GAP - at.right) for at in _columns([*map(scaled, needs.boards)], _TABLE)]
    right, held = min((at.x - GAP for at in boards), default=_TABLE.right), scaled(needs.held).grown(RIM)
    hand = between(_TABLE.x, _TABLE.bottom - held.height, right, _TABLE.bottom)
    above = between(hand.x, _TABLE.y, right, hand.y - CAPTION)
    rows = [[scaled(size).grown(RIM) for size in row] for row in needs.rows]
    cells = [max(_LEAST_CELL, *(size.width + RIM for size in row)) for row in rows]
    sizes = [Size(cell * len(row), row[0].height + 2 * CAPTION) for cell, row in zip(cells, rows, strict=True)]
    *places, controls = _columns([*sizes, _CONTROLS], above)
    free = between(max(at.right for at in (*places, controls)) + GAP, above.y, right, above.bottom - GAP)
    if (
        any(at.bottom > _TABLE.bottom for at in boards)
        or any(at.bottom > above.bottom for at in (*places, controls))
        or held.height > _TALLEST_HAND
        or hand.width < _LEAST_IN_HAND * held.width
        or free.width * free.height < needs.free * scale**2
    ):
        return None
    holders = [
        [Rect(at.x + (index + 0.5) * cell - size.width / 2, at.y + CAPTION, *size) for index, size in enumerate(row)]
        for at, cell, row in zip(places, cells, rows, strict=True)
    ]
    return TableLayout(scale, boards, holders, controls, hand, free)


def _columns(sizes: Sequence[Size], area: Rect) -> list[Rect]:
    """Boxes in columns from the top left. They may run past `area`."""
    places: list[Rect] = []
    x, y, right = area.x, area.y, area.x
    for size in sizes:
        if places and y + size.height > area.bottom:
            x, y = right + GAP, area.y
        places.append(place := Rect(x, y, *size))
        y, right = place.bottom + GAP, max(right, place.right)
    return places
