"""Warnings about a game that can be played, but favors one side."""

from collections.abc import Iterator
from itertools import combinations

from cardgen.diagnostics import Diagnostic, counted, listed, quoted, warning
from cardgen.games.rayracers.arena import Arena
from cardgen.games.rayracers.box import Box
from cardgen.games.rayracers.pieces import LEFT, RIGHT
from cardgen.games.rayracers.setup import DECK, Seat


def unfairness(box: Box) -> Iterator[Diagnostic]:
    yield from _unequal_turns(box)
    if box.arena and box.settings.whole:
        seated = box.settings.seats[: box.settings.players[-1]]
        shared = list(_shared_starts(box, box.arena, seated))
        # Moving an arrow off a shared cell is the first mend for both.
        yield from shared or _unequal_seats(box, box.arena, seated)


def _unequal_turns(box: Box) -> Iterator[Diagnostic]:
    if not (box.deck and box.cards.whole) or box.cards.misread:
        return
    lefts, rights = (
        [card for card in box.deck.in_play if box.cards.designs[card.id].move == move] for move in (LEFT, RIGHT)
    )
    left, right = (sum(card.count for card in cards) for cards in (lefts, rights))
    if left != right:
        card = (lefts or rights)[0] if left < right else (rights or lefts)[0]
        message = f"the deck has {counted(left, 'left turn')} but {counted(right, 'right turn')}"
        hint = "make the counts equal, so that lines do not drift to one side"
        yield warning("unequal-turns", message, hint, card.at("count"), deck=DECK, card=card.id)


def _shared_starts(box: Box, arena: Arena, seats: tuple[Seat, ...]) -> Iterator[Diagnostic]:
    for first, second in combinations(seats, 2):
        if cells := sorted(set(first.first_cells(arena)) & set(second.first_cells(arena))):
            names = " and ".join(quoted(box.colors[seat.color].name) for seat in (first, second))
            places = listed([str(list(arena.place(cell))) for cell in cells])
            message = f"the arrows of {names} both point at {places}, where they would collide on their first card"
            hint = "move one of the arrows; a cell is [column, row], from 0"
            yield warning("shared-start", message, hint, box.settings.spans[second.color])


def _unequal_seats(box: Box, arena: Arena, seats: tuple[Seat, ...]) -> Iterator[Diagnostic]:
    """Seats are equal if turning or mirroring the board takes one's arrows to the other's."""

    def outlook(seat: Seat) -> tuple[int, tuple[int, ...]]:
        mirrored = tuple(sorted(arena.span(seat.edge) - 1 - at for at in seat.arrows))
        return arena.span(seat.edge), min(seat.arrows, mirrored)

    outlooks = [outlook(seat) for seat in seats]
    usual = max(seats, key=lambda seat: outlooks.count(outlook(seat)))
    model = quoted(box.colors[usual.color].name)
    for seat in seats:
        if outlook(seat) == outlook(usual):
            continue
        name, at = quoted(box.colors[seat.color].name), box.settings.spans[seat.color]
        if arena.span(seat.edge) != arena.span(usual.edge):
            message = f"{name} starts from an edge of {arena.span(seat.edge)} cells, and {model} from one of"
            hint = "make the grid square, or seat two players on opposite edges"
            yield warning("unequal-seats", f"{message} {arena.span(usual.edge)}", hint, at)
            return
        message = f"{name} has arrows at {list(seat.arrows)}, unlike those of {model} at {list(usual.arrows)}"
        yield warning("unequal-seats", message, "give every color the same places, or their mirror image", at)
