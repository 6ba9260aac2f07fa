"""Searches for witnesses: races that prove that a seat can lay a given card, with every racer and the shuffle helping.

A helpful shuffle can bring any card that is not on the board yet, so the search leaves hands out and asks the track
what all of a racer's unplayed cards could do. That covers every real race, so running out of positions is a proof. It
also covers a few unreal ones, such as a crash by a racer who must hold a Reverse, so only the engine's replay makes a
witness.

The distances that guide the search are for the very best case, so "never" is a proof, and any other is only a guide.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from heapq import heappop, heappush
from itertools import count, islice, takewhile
from math import inf
from typing import NamedTuple

from cardgen.games.rayracers.cards import BREAKTHRU, FORWARD, LEFT, RIGHT, RacerCard, Seat, Setup
from cardgen.games.rayracers.rules import ACTS, COVER, DISCARD, HAND, PLAY, GameState, Move, Track
from cardgen.rules.position import IllegalMove

CROSS = "cross"
"""The use of a Breakthru, as PLAY and COVER are the uses of other cards."""

_Script = Sequence[Mapping[int, Move]]
"""Each act's plays and covers, by seat. A racer who is left out discards, or crashes if it is a round's first act."""

MOST_POSITIONS = 20_000
"""The positions that one goal may look at, for each player count."""
_USUAL_CELLS = 400
"""On a larger grid each position takes longer, so the budget shrinks to match."""
_FIRST_PASS = 400
"""Each player count is searched for this many positions before any is searched for more."""

_HAND_MOVES = (FORWARD, LEFT, RIGHT)

_PLENTY = 4
"""With this many cards of a move, they are not counted."""
_LOOP = 4
"""The shortest way to face one's own Forward: that card and three turns to one side."""

_Cells = list[int]
"""A set of cells for each heading."""

_MOST_LINES = 20_000
"""Past this many for one seat, nothing is proved."""


class Goal(NamedTuple):
    """What is to be proved: that a seat can lay a card like `piece`, in one of its uses, without crashing."""

    seat: int
    piece: RacerCard
    use: str

    def met_by(self, move: Move | None) -> bool:
        if move is None:
            return False
        if self.use == CROSS:
            return bool(move.crossed)
        return move.action == self.use and move.piece.kind == self.piece.kind


@dataclass(frozen=True, slots=True)
class Witness:
    """A race that serves as proof: the moves, from the setup on, that meet a goal."""

    goal: Goal
    players: int
    script: _Script

    def holds(self, setup: Setup) -> bool:
        """Whether the engine allows every move, and the last act meets the goal."""
        state = GameState(setup, self.players)
        moves: Mapping[int, Move | None] = {}
        try:
            for done in range(len(self.script)):
                scripted = _ScriptedGame(state, self.script[done:])
                if not state.acts_left:
                    state.draw(scripted.deal)
                moves = state.act(scripted.choose)
        except IllegalMove:
            return False
        return self.goal.met_by(moves.get(self.goal.seat)) and self.goal.seat in state.racing


class NoWitness(Enum):
    """Why a search found no witness."""

    IMPOSSIBLE = "every legal sequence was ruled out"
    UNDECIDED = "the search gave up"


class UnplayedCards(NamedTuple):
    """How many of each kind of one racer's cards are not on the board yet.

    `plain` and `reversing` count Forwards, left turns and right turns, without and with the Reverse icon.
    """

    plain: tuple[int, ...]
    reversing: tuple[int, ...]
    breakthrus: int

    @property
    def cards(self) -> int:
        """How many can be held in the hand, which is all but the Breakthrus."""
        return sum(self.plain) + sum(self.reversing)

    @property
    def reverses(self) -> int:
        return sum(self.reversing)

    def count(self, move: str) -> int:
        return self.plain[_HAND_MOVES.index(move)] + self.reversing[_HAND_MOVES.index(move)]

    def has(self, move: str, reverse: bool) -> bool:
        return (self.reversing if reverse else self.plain)[_HAND_MOVES.index(move)] > 0

    def after(self, move: Move) -> "UnplayedCards":
        plain, reversing = list(self.plain), list(self.reversing)
        (reversing if move.piece.reverse else plain)[_HAND_MOVES.index(move.piece.move)] -= 1
        return UnplayedCards(tuple(plain), tuple(reversing), self.breakthrus - len(move.crossed))


def unplayed_cards(pieces: Sequence[RacerCard]) -> UnplayedCards:
    """Count a deck before any card is laid."""
    kinds = Counter(piece.kind for piece in pieces)
    plain, reversing = (tuple(kinds[move, reverse] for move in _HAND_MOVES) for reverse in (False, True))
    return UnplayedCards(plain, reversing, kinds[BREAKTHRU, False])


def uses_of(piece: RacerCard) -> tuple[str, ...]:
    """The ways in which a card can be laid."""
    return (CROSS,) if piece.move == BREAKTHRU else (PLAY, COVER) if piece.reverse else (PLAY,)


def find_witness(setup: Setup, goal: Goal, budget: int = MOST_POSITIONS) -> Witness | NoWitness:
    """Search for a race that meets the goal, at any player count that has the goal's seat."""
    searches = [_Search(setup, players, goal) for players in setup.player_counts(goal.seat)]
    for search in searches:
        if witness := search.run(min(_FIRST_PASS, budget)):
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
class _SearchState:
    """The game between two acts. `racers` has the cards of each seat still racing; `hand_sizes` are as at the draw."""

    track: Track
    racers: Mapping[int, UnplayedCards]
    hand_sizes: Mapping[int, int]
    script: tuple[Mapping[int, Move], ...]

    @property
    def acts_done(self) -> int:
        return len(self.script) % ACTS

    def after(self, choices: Mapping[int, Move | None]) -> "_SearchState":
        """The position after an act. A choice of None is a discard, or in a round's first act a crash."""
        track = self.track.copy()
        moves = {seat: move for seat, move in choices.items() if move}
        out = track.lay(moves)
        if not self.acts_done:
            out += [seat for seat in choices if seat not in moves]
        racers = {
            seat: unplayed.after(moves[seat]) if seat in moves else unplayed
            for seat, unplayed in self.racers.items()
            if seat not in out
        }
        hand_sizes = _hand_sizes(racers) if self.acts_done == ACTS - 1 else self.hand_sizes
        return _SearchState(track, racers, hand_sizes, (*self.script, moves))

    def key(self) -> tuple[object, ...]:
        racers = (
            (seat, unplayed, self.hand_sizes[seat], self.track.heads[seat]) for seat, unplayed in self.racers.items()
        )
        return self.track.free, self.track.crossable, self.acts_done, *racers


def _hand_sizes(racers: Mapping[int, UnplayedCards]) -> dict[int, int]:
    return {seat: min(HAND, unplayed.cards) for seat, unplayed in racers.items()}


class _Search:
    """A best-first search at one player count. Racers choose in turn, the goal's seat first, and then all move."""

    def __init__(self, setup: Setup, players: int, goal: Goal) -> None:
        self._setup, self.players, self._goal = setup, players, goal
        self._pieces = {piece.kind: piece for piece in setup.pieces}
        self._full = unplayed_cards(setup.pieces)
        racers = dict.fromkeys(sorted(range(players), key=lambda seat: seat != goal.seat), self._full)
        start = _SearchState(Track(setup.arena, setup.seats[:players]), racers, _hand_sizes(racers), ())
        self._open: list[tuple[tuple[int, ...], _SearchState, dict[int, Move | None]]] = []
        self._seen: set[tuple[object, ...]] = set()
        self._order = count()
        self._tried = 0
        self._replay_failed = False
        self._enqueue(start, {}, start)

    @property
    def exhausted(self) -> bool:
        """Whether it has proved that there is no witness."""
        return not self._open and not self._replay_failed

    def run(self, budget: int) -> Witness | None:
        """Go on until there is a witness, or `budget` positions have been tried in all."""
        while self._open and self._tried < budget:
            _, position, chosen = heappop(self._open)
            seat = list(position.racers)[len(chosen)]
            for option in self._options(position, seat):
                if witness := self._try_choices(position, {**chosen, seat: option}):
                    return witness
        return None

    def _try_choices(self, position: _SearchState, chosen: dict[int, Move | None]) -> Witness | None:
        self._tried += 1
        after = position.after(chosen)
        if self._goal.seat not in after.racers:
            return None
        if len(chosen) < len(position.racers):
            self._enqueue(position, chosen, after)
        elif self._goal.met_by(chosen[self._goal.seat]):
            witness = Witness(self._goal, self.players, after.script)
            if witness.holds(self._setup):
                return witness
            self._replay_failed = True
        elif len(after.racers) > 1 and (key := after.key()) not in self._seen:
            self._seen.add(key)
            self._enqueue(after, {}, after)
        return None

    def _enqueue(self, position: _SearchState, chosen: dict[int, Move | None], after: _SearchState) -> None:
        distance = (-1, 0) if self._goal.met_by(chosen.get(self._goal.seat)) else self._distance(after)
        if distance is not None:
            rank = (*distance, -len(position.script), -len(chosen), next(self._order))
            heappush(self._open, (rank, position, chosen))

    def _distance(self, position: _SearchState) -> tuple[int, int] | None:
        """An estimate of how far off the goal is, or None if it is out of reach for good."""
        seat, piece, use = self._goal
        if use == CROSS:
            return _crossing_distance(position.track, position.racers, seat)
        unplayed = position.racers[seat]
        cards_first = int(use == COVER and not position.track.heads[seat][0].coverable)
        return (cards_first, 0) if unplayed.has(*piece.kind) and unplayed.cards > cards_first else None

    def _options(self, position: _SearchState, seat: int) -> Iterator[Move | None]:
        unplayed, track = position.racers[seat], position.track
        if position.acts_done:
            yield None
        hand = [piece for kind, piece in self._pieces.items() if piece.move != BREAKTHRU and unplayed.has(*kind)]
        pile = [self._pieces[BREAKTHRU, False]] * unplayed.breakthrus
        if position.acts_done < position.hand_sizes[seat]:
            yield from (move for move in track.placements(seat, hand, pile) if self._worth_trying(move, seat, unplayed))
        if not position.acts_done and self._may_crash(track, seat, unplayed, hand, pile):
            yield None

    def _worth_trying(self, move: Move, seat: int, unplayed: UnplayedCards) -> bool:
        """Whether to try a move. A Reverse does all that the plain card does, so the plain one is spent first."""
        wasteful = move.action == PLAY and move.piece.reverse and unplayed.has(move.piece.move, False)
        return not wasteful or (seat == self._goal.seat and self._goal.use == PLAY and self._goal.met_by(move))

    def _may_crash(
        self, track: Track, seat: int, unplayed: UnplayedCards, hand: list[RacerCard], pile: list[RacerCard]
    ) -> bool:
        """Whether some draw leaves no play. A short hand has drawn every Breakthru; else only the setup's is sure."""
        if unplayed.cards >= HAND:
            pile = pile[: unplayed.breakthrus == self._full.breakthrus]
        # The plain cards that were spent first could have been kept, and their Reverses spent instead.
        kept = (plain + reversing for plain, reversing in zip(unplayed.plain, unplayed.reversing, strict=True))
        must_hold_reverse = sum(map(min, self._full.plain, kept)) < min(HAND, unplayed.cards)
        return not any(move.action == PLAY or must_hold_reverse for move in track.placements(seat, hand, pile))


@dataclass(frozen=True, slots=True)
class _ScriptedGame:
    """Deals and chooses so that the rest of a script comes about."""

    state: GameState
    script: _Script

    def deal(self, seat: int, deck: Sequence[RacerCard]) -> int:
        player, moves = self.state.players[seat], self._moves(seat, ACTS)
        wanted = Counter(move.piece.kind for move in moves) - Counter(piece.kind for piece in player.hand)
        wanted[BREAKTHRU, False] = sum(len(move.crossed) for move in moves) - len(player.pile)
        indexes = {piece.kind: index for index, piece in enumerate(deck)}
        # Breakthrus come first, since the draw stops when the hand is full.
        for kind in sorted(indexes, key=lambda kind: kind[0] != BREAKTHRU):
            if wanted[kind] > 0:
                return indexes[kind]
        return indexes[max(indexes, key=lambda kind: self._discard_rank(seat, kind, deck))]

    def choose(self, seat: int, legal: Sequence[Move]) -> Move:
        planned = self.script[0].get(seat)
        if planned is None:
            spare = Counter(piece.kind for piece in self.state.players[seat].hand)
            spare -= Counter(move.piece.kind for move in self._moves(seat, self.state.acts_left))
            fitting = [move for move in legal if move.action == DISCARD and move.piece.kind in spare]
        else:
            fitting = [move for move in legal if _move_key(move) == _move_key(planned)]
        if not fitting:
            raise IllegalMove(f"seat {seat} cannot follow the script")
        return fitting[0]

    def _moves(self, seat: int, acts: int) -> list[Move]:
        return [act[seat] for act in self.script[:acts] if seat in act]

    def _discard_rank(self, seat: int, kind: tuple[str, bool], deck: Sequence[RacerCard]) -> tuple[bool, float, bool]:
        """Rank a kind as a card to draw only to discard it. The best is the one that is needed last.

        A spare Breakthru or Reverse could force a play, so those rank lower.
        """
        later = [number for number, act in enumerate(self.script) if seat in act and act[seat].piece.kind == kind]
        later = [number for number in later if number >= ACTS]
        copies = sum(piece.kind == kind for piece in deck)
        move, reverse = kind
        return move != BREAKTHRU, later[copies - 1] if copies <= len(later) else inf, not reverse


def _move_key(move: Move) -> tuple[object, ...]:
    return move.action, move.piece.kind, move.cell, move.heading


def _crossing_distance(track: Track, racers: Mapping[int, UnplayedCards], seat: int) -> tuple[int, int] | None:
    """The cards that the slower of `seat` and a helper must lay before it can cross, and the helper's share.

    None if it never can. Lines may run through each other here, and racers may wait as they like.
    """
    own, arena = racers[seat], track.arena
    if not own.breakthrus or not own.cards:
        return None
    # Anyone's leading card may yet be covered with a Forward.
    open_cells = track.free | sum(1 << heads[0].cell for heads in track.heads if heads[0].coverable)
    lines = {
        other: _reachable_cells(track, other, unplayed, open_cells, other != seat) for other, unplayed in racers.items()
    }
    helpers = [lines[other] for other, unplayed in racers.items() if other != seat and unplayed.count(FORWARD)]
    beyond = [_shift(open_cells | track.crossable[way & 1], -step) for way, step in enumerate(arena.steps)]
    inside = [_shift(arena.all_cells, step) for step in arena.steps]
    faced, forwards = [0, 0], [track.crossable]
    loops = _can_loop(track, own)
    for cards in count():
        entered = next(lines[seat], None)
        for way, cells in enumerate(entered or ()):
            faced[way & 1] |= cells & beyond[way] & inside[way]
        for share, (north_south, east_west) in enumerate(forwards):
            if faced[0] & north_south or faced[1] & east_west:
                return cards, share
        if loops and cards > _LOOP - 1:
            return cards, len(forwards)
        laid = [layer for line in helpers if (layer := next(line, None))]
        if not (entered or laid or loops):
            break
        north_south, east_west = forwards[-1]
        for north, east, south, west in laid:
            north_south, east_west = north_south | (east | west) & open_cells, east_west | (north | south) & open_cells
        forwards.append((north_south, east_west))
    return None


def _can_loop(track: Track, unplayed: UnplayedCards) -> bool:
    """Whether a line might cross itself. A loop turns four times to one side, and the crossing is at most one."""
    narrow, wide = sorted((track.arena.columns, track.arena.rows))
    turns = max(unplayed.count(LEFT), unplayed.count(RIGHT))
    return narrow > 1 and wide > 2 and unplayed.count(FORWARD) > 0 and turns >= _LOOP - 1 and unplayed.cards > _LOOP


def _reachable_cells(
    track: Track, seat: int, unplayed: UnplayedCards, open_cells: int, crosses: bool
) -> Iterator[_Cells]:
    """For each card in turn, the new cells where the racer's line could take it.

    A racer who `crosses` may spend Breakthrus on the way, as if they were Forwards.
    """
    steps, breakthrus = track.arena.steps, unplayed.breakthrus * crosses
    supply = tuple(
        min(cards, _PLENTY)
        for cards in (unplayed.count(LEFT), unplayed.count(FORWARD) + breakthrus, unplayed.count(RIGHT))
    )
    front: dict[tuple[int, tuple[int, ...]], int] = {}
    covered = 0
    for cell, heading, exit, coverable in track.heads[seat]:
        front[exit, supply] = front.get((exit, supply), 0) | 1 << cell + steps[exit]
        if coverable and unplayed.reverses:
            covered = 1 << cell
            front[heading, supply] = front.get((heading, supply), 0) | covered
    seen = dict(front)
    for _ in range(unplayed.cards + breakthrus):
        entered = [0, 0, 0, 0]
        onward: dict[tuple[int, tuple[int, ...]], int] = {}
        for (way, left), cells in front.items():
            entered[way] |= cells
            cells &= open_cells | track.crossable[way & 1] if crosses else track.free | covered
            for move, cards in enumerate(left if cells else ()):
                if cards:
                    rest = left if cards == _PLENTY else (*left[:move], cards - 1, *left[move + 1 :])
                    state = (way + move - 1) % 4, rest
                    if fresh := _shift(cells, steps[state[0]]) & ~seen.get(state, 0):
                        seen[state] = seen.get(state, 0) | fresh
                        onward[state] = onward.get(state, 0) | fresh
        yield entered
        if not (front := onward):
            return


def _shift(cells: int, step: int) -> int:
    return cells << step if step > 0 else cells >> -step


class _Line(NamedTuple):
    """A line's cells, its Forwards by the axis that they lie on, and the cell and heading of its next card."""

    cells: int
    forwards: tuple[int, int]
    next: int
    heading: int
    left: tuple[int, ...]
    """Its unlaid left turns, Forwards and right turns."""
    breakthrus: int


def may_cross(setup: Setup, players: int) -> set[int]:
    """The seats that might ever lay a Breakthru at this player count. The others provably cannot.

    It lists every line that a small deck can make. Timing and bystanders can only hinder, so they are left out, which
    keeps this far smaller than the search. A game's first crossing is made by lines with none in them, and only a seat
    that can cross may use that to help another.
    """
    unplayed, seats = unplayed_cards(setup.pieces), setup.seats[:players]
    listed = (_all_lines(setup, seat, unplayed, 0) for seat in seats)
    plain = list(takewhile(lambda lines: len(lines) < _MOST_LINES, listed))
    helping, crossers = plain.copy(), set[int]()
    while len(plain) == players and all(len(lines) < _MOST_LINES for lines in helping):
        fresh = {
            seat
            for seat in set(range(players)) - crossers
            if _any_line_crosses(setup, plain[seat], [*helping[:seat], *helping[seat + 1 :]], unplayed.breakthrus > 1)
        }
        if not fresh:
            return crossers
        crossers |= fresh
        for seat in fresh:
            helping[seat] = _all_lines(setup, seats[seat], unplayed, unplayed.breakthrus)
    return set(range(players))


def _any_line_crosses(setup: Setup, own: list[_Line], others: list[list[_Line]], chains: bool) -> bool:
    """Whether one of a seat's `own` lines can face a Forward at right angles, its own or one of the `others`'.

    With `chains`, the cell beyond a crossing may be taken, since a second Breakthru might cross that too.
    """
    grid, steps = setup.arena.all_cells, setup.arena.steps
    offers: dict[tuple[int, int], set[int]] = {}
    for lines in others:
        for line in lines:
            if line.left[1]:
                offers.setdefault((line.next, line.heading & 1), set()).add(line.cells)
    for cells, forwards, target, heading, left, _ in own:
        beyond, across = 1 << target + steps[heading], ~heading & 1
        if not (cells and any(left) and beyond & grid and (chains or not beyond & cells)):
            continue
        taken = cells if chains else cells | beyond
        if forwards[across] >> target & 1:
            return True
        if not cells >> target & 1 and any(not other & taken for other in offers.get((target, across), ())):
            return True
    return False


def _all_lines(setup: Setup, seat: Seat, unplayed: UnplayedCards, breakthrus: int) -> list[_Line]:
    """Every line that faces a cell of the grid. Up to `breakthrus` cells are passed over as if a Forward lay there."""
    grid, steps = setup.arena.all_cells, setup.arena.steps
    supply = unplayed.count(LEFT), unplayed.count(FORWARD), unplayed.count(RIGHT)
    growing = [_Line(0, (0, 0), cell, seat.heading, supply, breakthrus) for cell in seat.first_cells(setup.arena)]

    def grown() -> Iterator[_Line]:
        while growing:
            cells, forwards, cell, heading, left, breakthrus = line = growing.pop()
            if not grid >> cell & 1:
                continue
            yield line
            if cells and breakthrus:
                growing.append(_Line(cells, forwards, cell + steps[heading], heading, left, breakthrus - 1))
            for move, cards in enumerate(() if cells >> cell & 1 else left):
                if cards:
                    way, rest = (heading + move - 1) % 4, (*left[:move], cards - 1, *left[move + 1 :])
                    laid = (way == heading) << cell
                    after = (forwards[0], forwards[1] | laid) if way & 1 else (forwards[0] | laid, forwards[1])
                    growing.append(_Line(cells | 1 << cell, after, cell + steps[way], way, rest, breakthrus))

    return list(islice(grown(), _MOST_LINES))
