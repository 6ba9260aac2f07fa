"""Estimates whether and how soon a racer could lay a Breakthru, to guide the search and to cut it short.

The estimates are for the very best case, so "never" here is a proof, and any other answer is only a guide.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice, takewhile
from typing import NamedTuple

from cardgen.games.rayracers.cards import BREAKTHRU, FORWARD, LEFT, RIGHT, RacerCard, Seat, Setup
from cardgen.games.rayracers.rules import Move, Track

_HAND_MOVES = (FORWARD, LEFT, RIGHT)

_PLENTY = 4
"""With this many cards of a move, they are not counted."""
_LOOP = 4
"""The shortest way to face one's own Forward: that card and three turns to one side."""

_Cells = list[int]
"""A set of cells for each heading."""

_MOST_LINES = 20_000
"""Past this many for one seat, nothing is proved."""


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


class _Line(NamedTuple):
    """A line's cells, its Forwards by the axis that they lie on, and the cell and heading of its next card."""

    cells: int
    forwards: tuple[int, int]
    next: int
    heading: int
    left: tuple[int, ...]
    """Its unlaid left turns, Forwards and right turns."""
    breakthrus: int


def unplayed_cards(pieces: Sequence[RacerCard]) -> UnplayedCards:
    """Count a deck before any card is laid."""
    kinds = Counter(piece.kind for piece in pieces)
    plain, reversing = (tuple(kinds[move, reverse] for move in _HAND_MOVES) for reverse in (False, True))
    return UnplayedCards(plain, reversing, kinds[BREAKTHRU, False])


def crossing_distance(track: Track, racers: Mapping[int, UnplayedCards], seat: int) -> tuple[int, int] | None:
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
