"""What a race starts from: the grid, one color's cards, and the seats."""

from dataclasses import dataclass

from cardgen.games.rayracers.arena import Arena, opposite
from cardgen.games.rayracers.pieces import Piece

DECK = "racer"
BOARD = "arena"


@dataclass(frozen=True, slots=True)
class Seat:
    """A color, by its variant's id, with the columns or rows of its arrows on its edge."""

    color: str
    edge: int
    arrows: tuple[int, ...]

    @property
    def heading(self) -> int:
        return opposite(self.edge)

    def first_cells(self, arena: Arena) -> list[int]:
        """The cells that its arrows point at."""
        return [arena.border(self.edge, at) + arena.steps[self.heading] for at in self.arrows]


@dataclass(frozen=True, slots=True)
class Setup:
    """Every color has the same `pieces`, a Breakthru among them. Seats fill in order."""

    arena: Arena
    pieces: tuple[Piece, ...]
    seats: tuple[Seat, ...]
    players: range

    @property
    def seated(self) -> tuple[Seat, ...]:
        """The seats that are taken at a full table."""
        return self.seats[: self.players[-1]]

    def tables(self, seat: int) -> range:
        """The player counts at which a seat is taken."""
        return range(max(self.players.start, seat + 1), self.players.stop)
