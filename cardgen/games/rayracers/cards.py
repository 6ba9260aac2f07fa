"""RayRacers' cards, grid and seats as the rules see them.

Throughout the engine a `piece` is a RacerCard, and a `Card` is the table row that it was read from.
"""

from dataclasses import dataclass
from functools import cached_property

DECK, BOARD = "racer", "arena"

FORWARD, LEFT, RIGHT, BREAKTHRU = MOVES = ("forward", "left", "right", "breakthru")

TURNS = {FORWARD: 0, LEFT: -1, RIGHT: 1, BREAKTHRU: 0}
"""Quarter turns clockwise, from the way that a ray enters a card to the way that it leaves."""

NORTH, EAST, SOUTH, WEST = range(4)
HEADINGS = ("north", "east", "south", "west")
"""Clockwise, so a right turn adds one. `heading & 1` is the axis: 0 along a column and 1 along a row."""


@dataclass(frozen=True, slots=True, eq=False)
class RacerCard:
    """One physical card. Two copies of a design share an `id`, and are not equal."""

    id: str
    move: str
    reverse: bool = False

    @property
    def kind(self) -> tuple[str, bool]:
        """Its move and Reverse icon, which are all that matters to the rules."""
        return self.move, self.reverse


@dataclass(frozen=True)
class Arena:
    """The grid, with its cells numbered so that a set of cells is an int, with a bit for each.

    The numbers run row by row, and include a ring of border cells around the grid. So cell 0 is never on the grid.
    """

    columns: int
    rows: int

    @cached_property
    def steps(self) -> tuple[int, int, int, int]:
        """What one move adds to a cell's number, by heading."""
        stride = self.columns + 2
        return -stride, 1, stride, -1

    @cached_property
    def all_cells(self) -> int:
        """The set of every cell of the grid."""
        return sum(((1 << self.columns) - 1) << self.cell(0, row) for row in range(self.rows))

    def cell(self, column: int, row: int) -> int:
        return (row + 1) * self.steps[SOUTH] + column + 1

    def coordinates(self, cell: int) -> tuple[int, int]:
        """A cell's column and row."""
        row, column = divmod(cell, self.steps[SOUTH])
        return column - 1, row - 1

    def edge_length(self, edge: int) -> int:
        """How many cells lie along an edge."""
        return self.rows if edge & 1 else self.columns

    def border(self, edge: int, at: int) -> int:
        """The border cell beyond a column or row, where a start arrow is printed."""
        return self.cell(*((at, -1), (self.columns, at), (at, self.rows), (-1, at))[edge])


@dataclass(frozen=True, slots=True)
class Seat:
    """A color, by its variant's id, with the columns or rows of its arrows on its edge."""

    color: str
    edge: int
    arrows: tuple[int, ...]

    @property
    def heading(self) -> int:
        """The way that its arrows point: away from its edge."""
        return self.edge ^ 2

    def first_cells(self, arena: Arena) -> list[int]:
        """The cells that its arrows point at."""
        return [arena.border(self.edge, at) + arena.steps[self.heading] for at in self.arrows]


@dataclass(frozen=True, slots=True)
class Setup:
    """All that a race starts from. Every color has the same `pieces`, a Breakthru among them. Seats fill in order."""

    arena: Arena
    pieces: tuple[RacerCard, ...]
    seats: tuple[Seat, ...]
    players: range

    @property
    def seated(self) -> tuple[Seat, ...]:
        """The seats that are taken with the most players."""
        return self.seats[: self.players[-1]]

    def player_counts(self, seat: int) -> range:
        """The player counts at which a seat is taken."""
        return range(max(self.players.start, seat + 1), self.players.stop)
