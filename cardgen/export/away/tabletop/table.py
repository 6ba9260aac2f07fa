"""How large the pieces are on the virtual table, and where they lie."""

import math
from collections.abc import Sequence

from cardgen.export.away.tabletop.objects import CARD_LENGTH, Spot
from cardgen.units import Size

_LARGEST_BOARD = 28.0
_GAP = 1.0


def units_per_mm(cards: Sequence[Size], boards: Sequence[Size]) -> float:
    """One scale for all pieces: the largest card is of the game's usual size, unless a board would not fit then."""
    return min([CARD_LENGTH / max(size) for size in cards] + [_LARGEST_BOARD / max(size) for size in boards])


def spots(boards: Sequence[Size], stacks: Sequence[Size], per_mm: float) -> list[Spot]:
    """For the boards, in a row, and then for the stacks, in a block beside them. The whole is centered."""
    places, left = [], 0.0
    for size in boards:
        places.append(Spot(left + size.width * per_mm / 2, 0))
        left += size.width * per_mm + _GAP
    if stacks:
        across, down = (max(sides) * per_mm + _GAP for sides in zip(*stacks, strict=True))
        rows = min(len(stacks), int(_LARGEST_BOARD / down)) if boards else math.ceil(len(stacks) / 8)
        columns = math.ceil(len(stacks) / rows)
        for index in range(len(stacks)):
            row, column = divmod(index, columns)
            places.append(Spot(left + (column + 0.5) * across - _GAP / 2, ((rows - 1) / 2 - row) * down))
        left += columns * across
    return [Spot(x - (left - _GAP) / 2, z) for x, z in places]
