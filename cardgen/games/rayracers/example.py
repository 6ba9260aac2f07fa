"""A rulebook's `play` block: cards laid one by one, as the track allows.

    blue at 4: forward, left-turn, cover right-turn-reverse
    blue: forward & red at 2: forward
    view 2,0 to 6,3

Racers who are not named wait, so that a picture need show only what it is about.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from cardgen.diagnostics import Fault, Span, counted, error, listed, quoted, suggest
from cardgen.games.rayracers.arena import HEADINGS
from cardgen.games.rayracers.layout import Layout
from cardgen.games.rayracers.pieces import BREAKTHRU, Piece
from cardgen.games.rayracers.setup import Setup
from cardgen.games.rayracers.track import COVER, PLAY, Move, Track
from cardgen.model.scene import Laid
from cardgen.rules.engine import Example

_RUN = re.compile(r"(?P<color>[^:]+?)(?: at (?P<arrow>[0-9]{1,9}))? ?:(?P<cards>.+)")
_VIEW = re.compile(r"view ([0-9]{1,9}), ?([0-9]{1,9}) to ([0-9]{1,9}), ?([0-9]{1,9})")
_SYNTAX = 'write a line like "blue at 4: forward, cover left-turn-reverse", or "view 2,0 to 6,3"'
_ASKEW = 9
"""Degrees. A cover, or a card in a collision, is turned a little, so that the one under it shows."""


class _Refusal(Exception):
    """What is wrong with a line, and the mend."""


def replay_example(setup: Setup, layout: Layout, names: Mapping[str, str], lines: Sequence[str], at: Span) -> Example:
    """`names` has each color's name by its id."""
    table = _Table(setup, layout, names)
    for number, line in enumerate(lines):
        try:
            table.follow(" ".join(line.casefold().split()))
        except _Refusal as refusal:
            message, hint = refusal.args
            raise Fault(
                error("bad-race-example", message, hint, replace(at, line=at.line and at.line + number))
            ) from None
    if not table.cards:
        raise Fault(error("bad-race-example", "this example lays no card", _SYNTAX, at))
    return table.example()


class _Table:
    def __init__(self, setup: Setup, layout: Layout, names: Mapping[str, str]) -> None:
        self.cards: list[Laid] = []
        self._setup, self._layout = setup, layout
        self._names = [names[seat.color].capitalize() for seat in setup.seats]
        self._track = Track(setup.arena, setup.seats)
        self._stocks = [list(setup.pieces) for _ in setup.seats]
        self._notes: list[str] = []
        self._places: list[tuple[int, int]] = []
        self._view: tuple[tuple[int, int], tuple[int, int]] | None = None
        self._started: set[int] = set()
        self._crashed: set[int] = set()

    def follow(self, line: str) -> None:
        if view := _VIEW.fullmatch(line):
            west, north, east, south = map(int, view.groups())
            if not (west <= east < self._setup.arena.columns and north <= south < self._setup.arena.rows):
                raise _Refusal("this view is not on the grid", "name its top-left cell, then its bottom-right, from 0")
            self._view = (west, north), (east, south)
        elif line:
            runs = [self._run(part.strip()) for part in line.split("&")]
            seats = [seat for seat, _ in runs]
            if len(set(seats)) < len(seats):
                raise _Refusal("a color cannot lay two cards in one act", "put a comma between its cards")
            for words in zip_longest(*(cards for _, cards in runs)):
                self._act({seat: self._move(seat, word) for seat, word in zip(seats, words, strict=True) if word})

    def example(self) -> Example:
        notes = self._notes.copy()
        for seat in sorted(self._started - self._crashed):
            hand, pile = self._unlaid(seat)
            actions = {move.action for move in self._track.lays(seat, hand, pile)}
            if PLAY not in actions:
                way_out = "only a Reverse can save it" if actions else "it will crash as the next round begins"
                notes.append(f"{self._names[seat]} is blocked: {way_out}.")
        columns, rows = zip(*self._places, strict=True)
        corners = self._view or ((min(columns), min(rows)), (max(columns), max(rows)))
        return Example(self._layout.scene(self.cards, corners), tuple(notes))

    def _run(self, text: str) -> tuple[int, list[str]]:
        """A seat and its cards. Naming an arrow takes the others away."""
        run = _RUN.fullmatch(text)
        if run is None:
            raise _Refusal(f"cannot read {quoted(text)}", _SYNTAX)
        colors = [seat.color.casefold() for seat in self._setup.seats]
        if run["color"] not in colors:
            raise _Refusal(f"there is no color {quoted(run['color'])}", suggest(run["color"], colors))
        seat = colors.index(run["color"])
        arrows = self._setup.seats[seat].arrows
        if seat in self._started and run["arrow"]:
            raise _Refusal(f"{run['color']} has already started", f'remove "at {run["arrow"]}"')
        if seat not in self._started:
            if run["arrow"] is None or int(run["arrow"]) not in arrows:
                hint = f'write "{run["color"]} at N:", where N is {listed([str(at) for at in arrows], "or")}'
                raise _Refusal(f"{run['color']} must start at one of its arrows", hint)
            self._track.heads[seat] = (self._track.heads[seat][arrows.index(int(run["arrow"]))],)
            self._started.add(seat)
        return seat, [word.strip() for word in run["cards"].split(",")]

    def _move(self, seat: int, word: str) -> Move:
        action, card = (COVER, word.removeprefix("cover ")) if word.startswith("cover ") else (PLAY, word)
        name, (hand, pile) = self._names[seat], self._unlaid(seat)
        copies = Counter(piece.id.casefold() for piece in self._setup.pieces if piece.move != BREAKTHRU)
        if card not in copies:
            hint = f"{suggest(card, copies)} (Breakthrus are laid as they are needed)"
            raise _Refusal(f"there is no card {quoted(card)} to lay", hint)
        held = [piece for piece in hand if piece.id.casefold() == card][:1]
        if not held:
            raise _Refusal(f"{name} has only {counted(copies[card], 'copy', 'copies')} of {card}", "lay another card")
        if seat in self._crashed:
            raise _Refusal(f"{name} has crashed", "end its line at the collision")
        for move in self._track.lays(seat, held, pile):
            if move.action == action:
                return move
        if action == COVER:
            hint = "a cover is a Reverse card, on a leading card that is not a cover and has not been crossed"
            raise _Refusal(f"{name} cannot cover with {card}", hint)
        raise _Refusal(f"{name} cannot lay {card}: its way is blocked", "turn its line earlier")

    def _unlaid(self, seat: int) -> tuple[list[Piece], list[Piece]]:
        stock = self._stocks[seat]
        return [card for card in stock if card.move != BREAKTHRU], [card for card in stock if card.move == BREAKTHRU]

    def _act(self, moves: Mapping[int, Move]) -> None:
        collided = self._track.settle(moves)
        for seat, move in moves.items():
            for piece, cell in zip((*move.breakthrus, move.piece), (*move.crossed, move.cell), strict=True):
                self._stocks[seat].remove(piece)
                self._places.append(self._setup.arena.place(cell))
                color = self._setup.seats[seat].color
                laid = self._layout.laid(color, piece.id, self._places[-1], move.heading)
                hides = self._places[-1] in self._places[:-1] and piece is move.piece
                self.cards.append(replace(laid, turn=laid.turn + _ASKEW) if hides else laid)
            if move.crossed:
                crossed = counted(len(move.crossed), "Breakthru")
                self._notes.append(f"{self._names[seat]} crosses with {crossed}, and lays a card beyond.")
            if move.action == COVER:
                way = HEADINGS[self._track.heads[seat][0].exit]
                self._notes.append(f"{self._names[seat]} covers its leading card, and now heads {way}.")
        if collided:
            self._crashed.update(collided)
            self._notes.append(f"{listed([self._names[seat] for seat in collided])} collide, and are out.")
