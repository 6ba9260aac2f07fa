"""How soon a racer could cross a line, at the very best.

It lets lines run through each other and racers wait as they like, so "never" here is a proof, and any other answer
is only a guide.
"""

from collections.abc import Iterator, Mapping
from itertools import count

from cardgen.games.rayracers.pieces import FORWARD, LEFT, RIGHT
from cardgen.games.rayracers.stock import Stock
from cardgen.games.rayracers.track import Track

_PLENTY = 4
"""With this many cards of a move, they are not counted."""
_LOOP = 4
"""The shortest way to face one's own Forward: that card and three turns to one side."""

_Cells = list[int]
"""A set of cells for each heading."""


def crossing_distance(track: Track, stocks: Mapping[int, Stock], seat: int) -> tuple[int, int] | None:
    """The cards that the slower of `seat` and a helper must lay before it can cross, and the helper's share."""
    own, arena = stocks[seat], track.arena
    if not own.breakthrus or not own.cards:
        return None
    # Anyone's leading card may yet be covered with a Forward.
    loose = track.free | sum(1 << heads[0].cell for heads in track.heads if heads[0].coverable)
    lines = {other: _entries(track, other, stock, loose, other != seat) for other, stock in stocks.items()}
    helpers = [lines[other] for other, stock in stocks.items() if other != seat and stock.count(FORWARD)]
    beyond = [_moved(loose | track.crossable[way & 1], -step) for way, step in enumerate(arena.steps)]
    inside = [_moved(arena.floor, step) for step in arena.steps]
    faced, forwards = [0, 0], [track.crossable]
    loops = _can_loop(track, own)
    for cards in count():
        entered = next(lines[seat], None)
        for way, cells in enumerate(entered or ()):
            faced[way & 1] |= cells & beyond[way] & inside[way]
        for share, (upright, level) in enumerate(forwards):
            if faced[0] & upright or faced[1] & level:
                return cards, share
        if loops and cards > _LOOP - 1:
            return cards, len(forwards)
        laid = [layer for line in helpers if (layer := next(line, None))]
        if not (entered or laid or loops):
            break
        upright, level = forwards[-1]
        for north, east, south, west in laid:
            upright, level = upright | (east | west) & loose, level | (north | south) & loose
        forwards.append((upright, level))
    return None


def _can_loop(track: Track, stock: Stock) -> bool:
    """A closed loop turns four times to one side, and the crossing is at most one of those."""
    narrow, wide = sorted((track.arena.columns, track.arena.rows))
    turns = max(stock.count(LEFT), stock.count(RIGHT))
    return narrow > 1 and wide > 2 and stock.count(FORWARD) > 0 and turns >= _LOOP - 1 and stock.cards > _LOOP


def _entries(track: Track, seat: int, stock: Stock, loose: int, crosses: bool) -> Iterator[_Cells]:
    """For each card in turn, the new cells where the racer's line could take it.

    A racer who `crosses` may spend Breakthrus on the way, as if they were Forwards.
    """
    steps, bridges = track.arena.steps, stock.breakthrus * crosses
    supply = tuple(
        min(cards, _PLENTY) for cards in (stock.count(LEFT), stock.count(FORWARD) + bridges, stock.count(RIGHT))
    )
    front: dict[tuple[int, tuple[int, ...]], int] = {}
    covered = 0
    for cell, heading, exit, coverable in track.heads[seat]:
        front[exit, supply] = front.get((exit, supply), 0) | 1 << cell + steps[exit]
        if coverable and stock.reverses:
            covered = 1 << cell
            front[heading, supply] = front.get((heading, supply), 0) | covered
    seen = dict(front)
    for _ in range(stock.cards + bridges):
        entered = [0, 0, 0, 0]
        onward: dict[tuple[int, tuple[int, ...]], int] = {}
        for (way, left), cells in front.items():
            entered[way] |= cells
            cells &= loose | track.crossable[way & 1] if crosses else track.free | covered
            for move, cards in enumerate(left if cells else ()):
                if cards:
                    rest = left if cards == _PLENTY else (*left[:move], cards - 1, *left[move + 1 :])
                    state = (way + move - 1) % 4, rest
                    if fresh := _moved(cells, steps[state[0]]) & ~seen.get(state, 0):
                        seen[state] = seen.get(state, 0) | fresh
                        onward[state] = onward.get(state, 0) | fresh
        yield entered
        if not (front := onward):
            return


def _moved(cells: int, step: int) -> int:
    return cells << step if step > 0 else cells >> -step
