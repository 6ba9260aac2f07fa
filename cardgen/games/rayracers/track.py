"""The cards on the board: what may be laid where, and what laying them does."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import NamedTuple

from cardgen.games.rayracers.arena import Arena
from cardgen.games.rayracers.pieces import FORWARD, TURNS, Piece
from cardgen.games.rayracers.setup import Seat

PLAY, COVER, DISCARD = "play", "cover", "discard"


class Head(NamedTuple):
    """The end of a line: its leading card, or a start arrow. The ray comes in on `heading` and leaves on `exit`."""

    cell: int
    heading: int
    exit: int
    coverable: bool


class Move(NamedTuple):
    """One racer's act. `crossed` are the cells before `cell` that take the `breakthrus`, in order of travel."""

    action: str
    piece: Piece
    cell: int = 0
    heading: int = 0
    crossed: tuple[int, ...] = ()
    breakthrus: tuple[Piece, ...] = ()


def landing(free: int, crossable: int, cell: int, step: int, breakthrus: int) -> int:
    """Where the card after the one on `cell` goes, or 0 if there is nowhere."""
    cell += step
    while breakthrus and crossable >> cell & 1:
        cell += step
        breakthrus -= 1
    return cell if free >> cell & 1 else 0


class Track:
    """All of it is in plain view of the table."""

    def __init__(self, arena: Arena, seats: Sequence[Seat]) -> None:
        self.arena = arena
        self.free = arena.floor
        self.crossable = (0, 0)
        """By the axis of travel, the Forward cards that a Breakthru may go on."""
        self.heads = [
            tuple(Head(arena.border(seat.edge, at), seat.heading, seat.heading, False) for at in seat.arrows)
            for seat in seats
        ]
        """By seat, where the line may go on from: any of its arrows at first, and then its leading card."""

    def copy(self) -> "Track":
        twin = copy(self)
        twin.heads = self.heads.copy()
        return twin

    def lays(self, seat: int, hand: Sequence[Piece], pile: Sequence[Piece]) -> list[Move]:
        """Every play and cover that a racer with this hand and Breakthru pile can make."""
        moves = []
        for cell, heading, exit, coverable in self.heads[seat]:
            step = self.arena.steps[exit]
            if target := landing(self.free, self.crossable[exit & 1], cell, step, len(pile)):
                crossed = tuple(range(cell + step, target, step))
                spent = tuple(pile[: len(crossed)])
                moves += [Move(PLAY, piece, target, exit, crossed, spent) for piece in hand]
            if coverable:
                moves += [Move(COVER, piece, cell, heading) for piece in hand if piece.reverse]
        return moves

    def settle(self, moves: Mapping[int, Move]) -> list[int]:
        """Lay one act's plays and covers, by seat, all at once. Returns the seats that collided."""
        taken = clashes = forwards_north = forwards_east = 0
        claims = {}
        for seat, (action, piece, cell, heading, crossed, _) in moves.items():
            self.heads[seat] = (Head(cell, heading, (heading + TURNS[piece.move]) % 4, action == PLAY),)
            claim = 1 << cell
            if piece.move == FORWARD:
                if heading & 1:
                    forwards_east |= claim
                else:
                    forwards_north |= claim
            for bridged in crossed:
                claim |= 1 << bridged
                self._bury(bridged)
            clashes |= taken & claim
            taken |= claim
            claims[seat] = claim
        self.free &= ~taken
        self.crossable = (
            self.crossable[0] & ~taken | forwards_east & ~clashes,
            self.crossable[1] & ~taken | forwards_north & ~clashes,
        )
        return [seat for seat, claim in claims.items() if claim & clashes]

    def _bury(self, cell: int) -> None:
        """A leading card under a Breakthru can no longer be covered."""
        for seat, (head, *_) in enumerate(self.heads):
            if head.cell == cell:
                self.heads[seat] = (head._replace(coverable=False),)
