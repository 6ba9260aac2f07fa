"""The grid. A cell is a number, and a set of cells is an integer with those bits set, which keeps bots quick."""

from dataclasses import dataclass
from functools import cached_property

NORTH, EAST, SOUTH, WEST = range(4)
HEADINGS = ("north", "east", "south", "west")
"""Clockwise, so a right turn adds one. `heading & 1` is the axis: 0 along a column and 1 along a row."""


@dataclass(frozen=True)
class Arena:
    """Cells are numbered row by row, with a ring of border cells around the grid. Cell 0 is never on it."""

    columns: int
    rows: int

    @cached_property
    def steps(self) -> tuple[int, int, int, int]:
        """What one move adds to a cell's number, by heading."""
        stride = self.columns + 2
        return -stride, 1, stride, -1

    @cached_property
    def floor(self) -> int:
        """Every cell of the grid."""
        return sum(((1 << self.columns) - 1) << self.cell(0, row) for row in range(self.rows))

    def cell(self, column: int, row: int) -> int:
        return (row + 1) * self.steps[SOUTH] + column + 1

    def place(self, cell: int) -> tuple[int, int]:
        """A cell's column and row."""
        row, column = divmod(cell, self.steps[SOUTH])
        return column - 1, row - 1

    def span(self, edge: int) -> int:
        """How many cells lie along an edge."""
        return self.rows if edge & 1 else self.columns

    def border(self, edge: int, at: int) -> int:
        """The border cell beyond a column or row, where a start arrow is printed."""
        return self.cell(*((at, -1), (self.columns, at), (at, self.rows), (-1, at))[edge])


def opposite(heading: int) -> int:
    return heading ^ 2
