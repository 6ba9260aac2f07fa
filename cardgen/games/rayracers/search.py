"""The search for a race in which a seat lays a given card, with every racer and the shuffle helping.

A helpful shuffle can bring any card that is not on the board yet, so the search leaves hands out and asks the track
what a racer's whole stock could do. That covers every real race, so running out of positions is a proof. It also covers
a few unreal ones, such as a crash by a racer who must hold a Reverse, so only the engine's replay makes a witness.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from heapq import heappop, heappush
from itertools import count

from cardgen.games.rayracers.meeting import may_cross
from cardgen.games.rayracers.pieces import BREAKTHRU, Piece
from cardgen.games.rayracers.race import ACTS, HAND
from cardgen.games.rayracers.reach import crossing_distance
from cardgen.games.rayracers.setup import Setup
from cardgen.games.rayracers.stock import Stock, stock_of
from cardgen.games.rayracers.track import COVER, PLAY, Move, Track
from cardgen.games.rayracers.witness import CROSS, Goal, Witness

BUDGET = 20_000
"""The positions that one goal may look at, for each player count."""
_USUAL_CELLS = 400
"""On a larger grid each position takes longer, so the budget shrinks to match."""
_FIRST_LOOK = 400
"""A player count gets this many before the next has its turn."""


class NoWitness(Enum):
    IMPOSSIBLE = "every legal sequence was ruled out"
    UNDECIDED = "the search gave up"


def find_witness(setup: Setup, goal: Goal, budget: int = BUDGET) -> Witness | NoWitness:
    searches = [_Search(setup, players, goal) for players in setup.tables(goal.seat)]
    for search in searches:
        if witness := search.run(min(_FIRST_LOOK, budget)):
            return witness
    searches = [search for search in searches if not search.exhausted]
    if goal.use == CROSS:
        searches = [search for search in searches if goal.seat in may_cross(setup, search.players)]
    cells = setup.arena.columns * setup.arena.rows
    for search in searches:
        if witness := search.run(budget * _USUAL_CELLS // max(cells, _USUAL_CELLS)):
            return witness
    return NoWitness.IMPOSSIBLE if all(search.exhausted for search in searches) else NoWitness.UNDECIDED


@dataclass(frozen=True, slots=True)
class _Position:
    """The table between two acts. `stocks` has the seats still racing, and `held` their hands' sizes at the draw."""

    track: Track
    stocks: Mapping[int, Stock]
    held: Mapping[int, int]
    script: tuple[Mapping[int, Move], ...]

    @property
    def acts_done(self) -> int:
        return len(self.script) % ACTS

    def after(self, choices: Mapping[int, Move | None]) -> "_Position":
        """None stands for a discard, or in a round's first act for a crash."""
        track = self.track.copy()
        moves = {seat: move for seat, move in choices.items() if move}
        out = track.settle(moves)
        if not self.acts_done:
            out += [seat for seat in choices if seat not in moves]
        stocks = {
            seat: stock.after(moves[seat]) if seat in moves else stock
            for seat, stock in self.stocks.items()
            if seat not in out
        }
        held = _hands(stocks) if self.acts_done == ACTS - 1 else self.held
        return _Position(track, stocks, held, (*self.script, moves))

    def key(self) -> tuple[object, ...]:
        racers = ((seat, stock, self.held[seat], self.track.heads[seat]) for seat, stock in self.stocks.items())
        return self.track.free, self.track.crossable, self.acts_done, *racers


def _hands(stocks: Mapping[int, Stock]) -> dict[int, int]:
    return {seat: min(HAND, stock.cards) for seat, stock in stocks.items()}


class _Search:
    """Best first, at one player count. Racers choose one at a time, the goal's seat first, and then all move."""

    def __init__(self, setup: Setup, players: int, goal: Goal) -> None:
        self._setup, self.players, self._goal = setup, players, goal
        self._pieces = {piece.kind: piece for piece in setup.pieces}
        self._full = stock_of(setup.pieces)
        stocks = dict.fromkeys(sorted(range(players), key=lambda seat: seat != goal.seat), self._full)
        start = _Position(Track(setup.arena, setup.seats[:players]), stocks, _hands(stocks), ())
        self._open: list[tuple[tuple[int, ...], _Position, dict[int, Move | None]]] = []
        self._seen: set[tuple[object, ...]] = set()
        self._order = count()
        self._looked = 0
        self._refused = False
        self._keep(start, {}, start)

    @property
    def exhausted(self) -> bool:
        return not self._open and not self._refused

    def run(self, budget: int) -> Witness | None:
        while self._open and self._looked < budget:
            _, position, chosen = heappop(self._open)
            seat = list(position.stocks)[len(chosen)]
            for option in self._options(position, seat):
                if witness := self._look(position, {**chosen, seat: option}):
                    return witness
        return None

    def _look(self, position: _Position, chosen: dict[int, Move | None]) -> Witness | None:
        self._looked += 1
        after = position.after(chosen)
        if self._goal.seat not in after.stocks:
            return None
        if len(chosen) < len(position.stocks):
            self._keep(position, chosen, after)
        elif self._goal.met_by(chosen[self._goal.seat]):
            witness = Witness(self._goal, self.players, after.script)
            if witness.holds(self._setup):
                return witness
            self._refused = True
        elif len(after.stocks) > 1 and (key := after.key()) not in self._seen:
            self._seen.add(key)
            self._keep(after, {}, after)
        return None

    def _keep(self, position: _Position, chosen: dict[int, Move | None], after: _Position) -> None:
        distance = (-1, 0) if self._goal.met_by(chosen.get(self._goal.seat)) else self._distance(after)
        if distance is not None:
            rank = (*distance, -len(position.script), -len(chosen), next(self._order))
            heappush(self._open, (rank, position, chosen))

    def _distance(self, position: _Position) -> tuple[int, int] | None:
        """None if the goal is out of reach for good."""
        seat, piece, use = self._goal
        if use == CROSS:
            return crossing_distance(position.track, position.stocks, seat)
        stock = position.stocks[seat]
        cards_first = int(use == COVER and not position.track.heads[seat][0].coverable)
        return (cards_first, 0) if stock.has(*piece.kind) and stock.cards > cards_first else None

    def _options(self, position: _Position, seat: int) -> Iterator[Move | None]:
        stock, track = position.stocks[seat], position.track
        if position.acts_done:
            yield None
        hand = [piece for kind, piece in self._pieces.items() if piece.move != BREAKTHRU and stock.has(*kind)]
        pile = [self._pieces[BREAKTHRU, False]] * stock.breakthrus
        if position.acts_done < position.held[seat]:
            yield from (move for move in track.lays(seat, hand, pile) if self._worth_trying(move, seat, stock))
        if not position.acts_done and self._may_crash(track, seat, stock, hand, pile):
            yield None

    def _worth_trying(self, move: Move, seat: int, stock: Stock) -> bool:
        """A Reverse does all that the plain card of its move does, so the plain one is spent first."""
        wasteful = move.action == PLAY and move.piece.reverse and stock.has(move.piece.move, False)
        return not wasteful or (seat == self._goal.seat and self._goal.use == PLAY and self._goal.met_by(move))

    def _may_crash(self, track: Track, seat: int, stock: Stock, hand: list[Piece], pile: list[Piece]) -> bool:
        """Whether some draw leaves no play. A short hand has drawn every Breakthru; else only the setup's is sure."""
        if stock.cards >= HAND:
            pile = pile[: stock.breakthrus == self._full.breakthrus]
        # The plain cards that were spent first could have been kept, and their Reverses spent instead.
        kept = (plain + shifts for plain, shifts in zip(stock.plain, stock.shifts, strict=True))
        must_hold_reverse = sum(map(min, self._full.plain, kept)) < min(HAND, stock.cards)
        return not any(move.action == PLAY or must_hold_reverse for move in track.lays(seat, hand, pile))
