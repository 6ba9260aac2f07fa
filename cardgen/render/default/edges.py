"""Columns named for a card's edges, as tiles and dominoes have. They print there, to be laid side by side."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardgen.render.default.accents import chosen_accent
from cardgen.render.default.columns import Column
from cardgen.render.type.lines import MIN_POINTS
from cardgen.units import MM_PER_POINT, Rect, Size

_TURNS = {"top": 0, "north": 0, "right": 90, "east": 90, "bottom": 180, "south": 180, "left": 270, "west": 270}
_LEAST_ROOM_MM = 29
TAB_SHARE = 0.5
"""How much of the card's shorter side a tab takes."""


class Edges(NamedTuple):
    """Columns by how far their edge is turned clockwise from the top. A kind has one color on any edge."""

    columns: Mapping[int, Column]
    colors: Mapping[str, str]

    def within(self, room: Rect, depth: float) -> Rect:
        """What their tabs leave of `room`."""
        top, right, bottom, left = (depth * (turn in self.columns) for turn in (0, 90, 180, 270))
        return Rect(room.x + left, room.y + top, room.width - left - right, room.height - top - bottom)


def find_edges(columns: Sequence[Column], size: Size, safe: float) -> Edges | None:
    """Two opposite edges at least: a lone "top" or "right" more likely means something else."""
    longest = (min(size) * TAB_SHARE - 2) / (MIN_POINTS * MM_PER_POINT)
    found = {_TURNS[column.key]: column for column in reversed(columns) if column.key in _TURNS}
    opposite = any((turn + 180) % 360 in found for turn in found)
    if not opposite or min(size) - 2 * safe < _LEAST_ROOM_MM or any(it.widest > longest for it in found.values()):
        return None
    accent = chosen_accent("card", [Column("", "", tuple(cell for it in found.values() for cell in it.values))])
    return Edges(dict(sorted(found.items())), accent.colors if accent else {})
