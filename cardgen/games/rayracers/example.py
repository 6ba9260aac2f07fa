"""A rulebook's `play` block: cards laid one by one, as the track allows.

    blue at 4: forward, left-turn, cover right-turn-reverse
    blue: forward & red at 2: forward
    view 2,0 to 6,3
    adapt

Racers who are not named wait, so that a picture need show only what it is about.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from math import cos, radians, sin

from cardgen.diagnostics import Fault, Span, counted, error, listed, quoted
from cardgen.games.rayracers.arena import HEADINGS
from cardgen.games.rayracers.layout import Layout
from cardgen.games.rayracers.naming import Names, Refusal
from cardgen.games.rayracers.pieces import BREAKTHRU, Piece
from cardgen.games.rayracers.sampler import sampler
from cardgen.games.rayracers.setup import Setup
from cardgen.games.rayracers.track import COVER, PLAY, Move, Track
from cardgen.model.scene import Laid
from cardgen.rules.engine import Example

_RUN = re.compile(r"(?P<color>[^:]+?)(?: at (?P<arrow>[0-9]{1,9}))? ?:(?P<cards>.+)")
_VIEW = re.compile(r"view ([0-9]{1,9}), ?([0-9]{1,9}) to ([0-9]{1,9}), ?([0-9]{1,9})")
_SYNTAX = 'write a line like "blue at 4: forward, cover left-turn-reverse", or "view 2,0 to 6,3"'
_ASKEW = 9
"""Degrees."""
_SHORT = 0.35
"""How far a card stops short in a collision, as a share of its side."""


def replay_example(setup: Setup, layout: Layout, names: Mapping[str, str], lines: Sequence[str], at: Span) -> Example:
    """`names` has each color's name by its id."""
    words = [" ".join(line.casefold().split()) for line in lines]
    if [line for line in words if line] == ["deck"]:
        return Example(sampler(setup, layout.card))
    adapt = "adapt" in words
    table = _Table(setup, layout, names, adapt)
    for number, line in enumerate(words):
        try:
            table.follow(line)
        except Refusal as refusal:
            message, hint = refusal.args
            if adapt and hint != _SYNTAX:
                return table.example("This edition's cards and board cannot show all of this example.")
            place = replace(at, line=at.line and at.line + number)
            raise Fault(error("bad-race-example", message, hint, place)) from None
    if not table.cards:
        raise Fault(error("bad-race-example", "this example lays no card", _SYNTAX, at))
    return table.example()


class _Table:
    def __init__(self, setup: Setup, layout: Layout, names: Mapping[str, str], adapt: bool) -> None:
        self.cards: list[Laid] = []
        self._setup, self._layout, self._adapt = setup, layout, adapt
        self._words = Names(setup, adapt)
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
            if west <= east < self._setup.arena.columns and north <= south < self._setup.arena.rows:
                self._view = (west, north), (east, south)
            elif not self._adapt:
                raise Refusal("this view is not on the grid", "name its top-left cell, then its bottom-right, from 0")
        elif line not in ("", "adapt"):
            runs = [self._run(part.strip()) for part in line.split("&")]
            seats = [seat for seat, _ in runs]
            if len(set(seats)) < len(seats):
                raise Refusal("a color cannot lay two cards in one act", "put a comma between its cards")
            for words in zip_longest(*(cards for _, cards in runs)):
                self._act({seat: self._move(seat, word) for seat, word in zip(seats, words, strict=True) if word})

    def example(self, *last_notes: str) -> Example:
        notes = self._notes.copy()
        for seat in sorted(self._started - self._crashed):
            hand, pile = self._unlaid(seat)
            actions = {move.action for move in self._track.lays(seat, hand, pile)}
            if PLAY not in actions:
                way_out = "only a Reverse can save it" if actions else "it will crash as the next round begins"
                notes.append(f"{self._names[seat]} is blocked: {way_out}.")
        columns, rows = zip(*self._places or [(0, 0)], strict=True)
        view = None if self._words.moved or last_notes else self._view
        corners = view or ((min(columns), min(rows)), (max(columns), max(rows)))
        return Example(self._layout.scene(self.cards, corners), (*notes, *last_notes))

    def _run(self, text: str) -> tuple[int, list[str]]:
        """A seat and its cards. Naming an arrow takes the others away."""
        run = _RUN.fullmatch(text)
        if run is None:
            raise Refusal(f"cannot read {quoted(text)}", _SYNTAX)
        seat = self._words.seat(run["color"])
        if seat not in self._started:
            self._track.heads[seat] = (self._track.heads[seat][self._words.arrow(seat, run["arrow"])],)
            self._started.add(seat)
        elif run["arrow"]:
            raise Refusal(f"{run['color']} has already started", f'remove "at {run["arrow"]}"')
        return seat, [word.strip() for word in run["cards"].split(",")]

    def _move(self, seat: int, word: str) -> Move:
        action, word = (COVER, word.removeprefix("cover ")) if word.startswith("cover ") else (PLAY, word)
        name, card, (hand, pile) = self._names[seat], self._words.card(word).id, self._unlaid(seat)
        held = [piece for piece in hand if piece.id == card][:1]
        if not held:
            copies = sum(piece.id == card for piece in self._setup.pieces)
            raise Refusal(f"{name} has only {counted(copies, 'copy', 'copies')} of {card}", "lay another card")
        if seat in self._crashed:
            raise Refusal(f"{name} has crashed", "end its line at the collision")
        for move in self._track.lays(seat, held, pile):
            if move.action == action:
                return move
        if action == COVER:
            hint = "a cover is a Reverse card, on a leading card that is not a cover and has not been crossed"
            raise Refusal(f"{name} cannot cover with {card}", hint)
        raise Refusal(f"{name} cannot lay {card}: its way is blocked", "turn its line earlier")

    def _unlaid(self, seat: int) -> tuple[list[Piece], list[Piece]]:
        stock = self._stocks[seat]
        return [card for card in stock if card.move != BREAKTHRU], [card for card in stock if card.move == BREAKTHRU]

    def _askew(self, laid: Laid, heading: int, collided: bool) -> Laid:
        """A card on top of another is laid carelessly, so that both show."""
        short, angle = _SHORT * self._layout.card * collided, radians(90 * heading)
        return replace(laid, x=laid.x - short * sin(angle), y=laid.y + short * cos(angle), turn=laid.turn + _ASKEW)

    def _act(self, moves: Mapping[int, Move]) -> None:
        collided = self._track.settle(moves)
        for seat, move in moves.items():
            for piece, cell in zip((*move.breakthrus, move.piece), (*move.crossed, move.cell), strict=True):
                self._stocks[seat].remove(piece)
                self._places.append(self._setup.arena.place(cell))
                color = self._setup.seats[seat].color
                laid = self._layout.laid(color, piece.id, self._places[-1], move.heading)
                hides = self._places[-1] in self._places[:-1] and piece is move.piece
                self.cards.append(self._askew(laid, move.heading, seat in collided) if hides else laid)
            if move.crossed:
                crossed = counted(len(move.crossed), "Breakthru")
                self._notes.append(f"{self._names[seat]} crosses with {crossed}, and lays a card beyond.")
            if move.action == COVER:
                way = HEADINGS[self._track.heads[seat][0].exit]
                self._notes.append(f"{self._names[seat]} covers its leading card, and now heads {way}.")
        if collided:
            self._crashed.update(collided)
            self._notes.append(f"{listed([self._names[seat] for seat in collided])} collide, and are out.")
