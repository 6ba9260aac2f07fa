"""A proof that a small deck's lines can never cross, by listing every line that it can make.

Timing and bystanders can only hinder, so they are left out. That is what keeps this far smaller than the search.
"""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from cardgen.games.rayracers.pieces import FORWARD, LEFT, RIGHT
from cardgen.games.rayracers.setup import Seat, Setup
from cardgen.games.rayracers.stock import Stock, stock_of

_MOST_LINES = 20_000
"""Past this many for one seat, nothing is proved."""


class _Line(NamedTuple):
    """A line's cells, its Forwards by the axis that they lie on, and the cell and heading of its next card."""

    cells: int
    forwards: tuple[int, int]
    next: int
    heading: int
    left: tuple[int, ...]
    """Its unlaid left turns, Forwards and right turns."""
    bridges: int


def may_cross(setup: Setup, players: int) -> set[int]:
    """The seats that might ever lay a Breakthru at this table. The others provably cannot.

    A game's first crossing is made by lines with none in them. Only a seat that can cross may use that to help another.
    """
    stock, seats = stock_of(setup.pieces), setup.seats[:players]
    listed = (_lines(setup, seat, stock, 0) for seat in seats)
    plain = list(takewhile(lambda lines: len(lines) < _MOST_LINES, listed))
    helping, crossers = plain.copy(), set[int]()
    while len(plain) == players and all(len(lines) < _MOST_LINES for lines in helping):
        fresh = {
            seat
            for seat in set(range(players)) - crossers
            if _meets(setup, plain[seat], [*helping[:seat], *helping[seat + 1 :]], stock.breakthrus > 1)
        }
        if not fresh:
            return crossers
        crossers |= fresh
        for seat in fresh:
            helping[seat] = _lines(setup, seats[seat], stock, stock.breakthrus)
    return set(range(players))


def _meets(setup: Setup, own: list[_Line], others: list[list[_Line]], chains: bool) -> bool:
    """With `chains`, the cell beyond a crossing may be taken, since a second Breakthru might cross that too."""
    floor, steps = setup.arena.floor, setup.arena.steps
    offers: dict[tuple[int, int], set[int]] = {}
    for lines in others:
        for line in lines:
            if line.left[1]:
                offers.setdefault((line.next, line.heading & 1), set()).add(line.cells)
    for cells, forwards, target, heading, left, _ in own:
        beyond, across = 1 << target + steps[heading], ~heading & 1
        if not (cells and any(left) and beyond & floor and (chains or not beyond & cells)):
            continue
        taken = cells if chains else cells | beyond
        if forwards[across] >> target & 1:
            return True
        if not cells >> target & 1 and any(not other & taken for other in offers.get((target, across), ())):
            return True
    return False


def _lines(setup: Setup, seat: Seat, stock: Stock, bridges: int) -> list[_Line]:
    """Every line that faces a cell of the grid. Up to `bridges` cells are passed over as if a Forward lay there."""
    floor, steps = setup.arena.floor, setup.arena.steps
    supply = stock.count(LEFT), stock.count(FORWARD), stock.count(RIGHT)
    growing = [_Line(0, (0, 0), cell, seat.heading, supply, bridges) for cell in seat.first_cells(setup.arena)]

    def grown() -> Iterator[_Line]:
        while growing:
            cells, forwards, cell, heading, left, bridges = line = growing.pop()
            if not floor >> cell & 1:
                continue
            yield line
            if cells and bridges:
                growing.append(_Line(cells, forwards, cell + steps[heading], heading, left, bridges - 1))
            for move, cards in enumerate(() if cells >> cell & 1 else left):
                if cards:
                    way, rest = (heading + move - 1) % 4, (*left[:move], cards - 1, *left[move + 1 :])
                    laid = (way == heading) << cell
                    after = (forwards[0], forwards[1] | laid) if way & 1 else (forwards[0] | laid, forwards[1])
                    growing.append(_Line(cells | 1 << cell, after, cell + steps[way], way, rest, bridges))

    return list(islice(grown(), _MOST_LINES))
