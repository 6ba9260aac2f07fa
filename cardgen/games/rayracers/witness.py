"""A script for a race, and its replay by the engine from the real setup, with a shuffle that suits it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from cardgen.games.rayracers.pieces import BREAKTHRU, Piece
from cardgen.games.rayracers.race import ACTS, IllegalMove, Race
from cardgen.games.rayracers.setup import Setup
from cardgen.games.rayracers.track import DISCARD, Move

CROSS = "cross"

Script = Sequence[Mapping[int, Move]]
"""Each act's plays and covers, by seat. A racer who is left out discards, or crashes if it is a round's first act."""


class Goal(NamedTuple):
    """That a seat lays a card like `piece` without crashing. `use` is PLAY or COVER, or CROSS for a Breakthru."""

    seat: int
    piece: Piece
    use: str

    def met_by(self, move: Move | None) -> bool:
        if move is None:
            return False
        if self.use == CROSS:
            return bool(move.crossed)
        return move.action == self.use and move.piece.kind == self.piece.kind


@dataclass(frozen=True, slots=True)
class Witness:
    goal: Goal
    players: int
    script: Script

    def holds(self, setup: Setup) -> bool:
        """Whether the engine allows every move, and the last act meets the goal."""
        race = Race(setup, self.players)
        moves: Mapping[int, Move | None] = {}
        try:
            for done in range(len(self.script)):
                director = _Director(race, self.script[done:])
                if not race.acts_left:
                    race.draw(director.deal)
                moves = race.act(director.choose)
        except IllegalMove:
            return False
        return self.goal.met_by(moves.get(self.goal.seat)) and self.goal.seat in race.racing


@dataclass(frozen=True, slots=True)
class _Director:
    """Deals and chooses so that the rest of a script comes about."""

    race: Race
    script: Script

    def deal(self, seat: int, deck: Sequence[Piece]) -> int:
        racer, moves = self.race.racers[seat], self._moves(seat, ACTS)
        wanted = Counter(move.piece.kind for move in moves) - Counter(piece.kind for piece in racer.hand)
        wanted[BREAKTHRU, False] = sum(len(move.crossed) for move in moves) - len(racer.pile)
        places = {piece.kind: place for place, piece in enumerate(deck)}
        # Breakthrus come first, since the draw stops when the hand is full.
        for kind in sorted(places, key=lambda kind: kind[0] != BREAKTHRU):
            if wanted[kind] > 0:
                return places[kind]
        return places[max(places, key=lambda kind: self._spareness(seat, kind, deck))]

    def choose(self, seat: int, legal: Sequence[Move]) -> Move:
        planned = self.script[0].get(seat)
        if planned is None:
            spare = Counter(piece.kind for piece in self.race.racers[seat].hand)
            spare -= Counter(move.piece.kind for move in self._moves(seat, self.race.acts_left))
            fitting = [move for move in legal if move.action == DISCARD and move.piece.kind in spare]
        else:
            fitting = [move for move in legal if _gist(move) == _gist(planned)]
        if not fitting:
            raise IllegalMove(f"seat {seat} cannot follow the script")
        return fitting[0]

    def _moves(self, seat: int, acts: int) -> list[Move]:
        return [act[seat] for act in self.script[:acts] if seat in act]

    def _spareness(self, seat: int, kind: tuple[str, bool], deck: Sequence[Piece]) -> tuple[bool, float, bool]:
        """The best card to discard is the one needed last. A spare Breakthru or Reverse could force a play."""
        later = [number for number, act in enumerate(self.script) if seat in act and act[seat].piece.kind == kind]
        later = [number for number in later if number >= ACTS]
        copies = sum(piece.kind == kind for piece in deck)
        move, reverse = kind
        return move != BREAKTHRU, later[copies - 1] if copies <= len(later) else inf, not reverse


def _gist(move: Move) -> tuple[object, ...]:
    return move.action, move.piece.kind, move.cell, move.heading
