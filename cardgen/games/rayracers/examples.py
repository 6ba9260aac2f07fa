"""Replays a rulebook's `play` block by the rules. docs/rayracers.md gives its syntax, which looks like this:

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

from cardgen.diagnostics import Fault, Span, counted, error, listed, quoted, suggest
from cardgen.games.rayracers.cards import BREAKTHRU, HEADINGS, RacerCard, Setup
from cardgen.games.rayracers.rules import COVER, PLAY, Move, Track
from cardgen.games.rayracers.scene import SceneLayout
from cardgen.model.scene import PlacedCard
from cardgen.rules.engine import Example

_RULEBOOK_SEATS = ("blue", "green", "yellow", "red")
_RUN = re.compile(r"(?P<color>[^:]+?)(?: at (?P<arrow>[0-9]{1,9}))? ?:(?P<cards>.+)")
_VIEW = re.compile(r"view ([0-9]{1,9}), ?([0-9]{1,9}) to ([0-9]{1,9}), ?([0-9]{1,9})")
_SYNTAX = 'write a line like "blue at 4: forward, cover left-turn-reverse", or "view 2,0 to 6,3"'


def replay_example(
    setup: Setup, layout: SceneLayout, names: Mapping[str, str], lines: Sequence[str], at: Span
) -> Example:
    """Replay a block whose first line is at `at`. Raises Fault if it breaks the rules and cannot be adapted.

    `names` has each color's name by its id.
    """
    words = [" ".join(line.casefold().split()) for line in lines]
    if [line for line in words if line] == ["deck"]:
        return Example(layout.deck(setup), (f"Each color has these {counted(len(setup.pieces), 'card')}.",))
    adapt = "adapt" in words
    table = _ExampleTable(setup, layout, names, adapt)
    for number, line in enumerate(words):
        try:
            table.read_line(line)
        except _ExampleError as problem:
            message, hint = problem.args
            if adapt and hint != _SYNTAX:
                return table.example("This edition's cards and board cannot show all of this example.")
            place = replace(at, line=at.line and at.line + number)
            raise Fault(error("bad-race-example", message, hint, place)) from None
    if not table.cards:
        raise Fault(error("bad-race-example", "this example lays no card", _SYNTAX, at))
    return table.example()


class _ExampleError(Exception):
    """What is wrong with a line of an example, and the fix."""


class _ExampleTable:
    """The cards that an example has laid out so far, and its notes."""

    def __init__(self, setup: Setup, layout: SceneLayout, names: Mapping[str, str], adapt: bool) -> None:
        self.cards: list[PlacedCard] = []
        self._setup, self._layout, self._adapt = setup, layout, adapt
        self._lookup = _NameLookup(setup, adapt)
        self._names = [names[seat.color].capitalize() for seat in setup.seats]
        self._track = Track(setup.arena, setup.seats)
        self._unplayed = [list(setup.pieces) for _ in setup.seats]
        self._notes: list[str] = []
        self._laid_at: list[tuple[int, int]] = []
        self._view: tuple[tuple[int, int], tuple[int, int]] | None = None
        self._started: set[int] = set()
        self._crashed: set[int] = set()

    def read_line(self, line: str) -> None:
        if view := _VIEW.fullmatch(line):
            west, north, east, south = map(int, view.groups())
            if west <= east < self._setup.arena.columns and north <= south < self._setup.arena.rows:
                self._view = (west, north), (east, south)
            elif not self._adapt:
                raise _ExampleError(
                    "this view is not on the grid", "name its top-left cell, then its bottom-right, from 0"
                )
        elif line not in ("", "adapt"):
            runs = [self._read_run(part.strip()) for part in line.split("&")]
            seats = [seat for seat, _ in runs]
            if len(set(seats)) < len(seats):
                raise _ExampleError("a color cannot lay two cards in one act", "put a comma between its cards")
            for words in zip_longest(*(cards for _, cards in runs)):
                self._act({seat: self._move(seat, word) for seat, word in zip(seats, words, strict=True) if word})

    def example(self, *last_notes: str) -> Example:
        notes = self._notes.copy()
        for seat in sorted(self._started - self._crashed):
            hand, pile = self._hand_and_pile(seat)
            actions = {move.action for move in self._track.placements(seat, hand, pile)}
            if PLAY not in actions:
                way_out = "only a Reverse can save it" if actions else "it will crash as the next round begins"
                notes.append(f"{self._names[seat]} is blocked: {way_out}.")
        columns, rows = zip(*self._laid_at or [(0, 0)], strict=True)
        view = None if self._lookup.moved or last_notes else self._view
        corners = view or ((min(columns), min(rows)), (max(columns), max(rows)))
        return Example(self._layout.table(self.cards, corners), (*notes, *last_notes))

    def _read_run(self, text: str) -> tuple[int, list[str]]:
        """Read one color's part of a line: its seat and its cards. Naming an arrow takes the others away."""
        run = _RUN.fullmatch(text)
        if run is None:
            raise _ExampleError(f"cannot read {quoted(text)}", _SYNTAX)
        seat = self._lookup.seat(run["color"])
        if seat not in self._started:
            self._track.heads[seat] = (self._track.heads[seat][self._lookup.arrow(seat, run["arrow"])],)
            self._started.add(seat)
        elif run["arrow"]:
            raise _ExampleError(f"{run['color']} has already started", f'remove "at {run["arrow"]}"')
        return seat, [word.strip() for word in run["cards"].split(",")]

    def _move(self, seat: int, word: str) -> Move:
        action, word = (COVER, word.removeprefix("cover ")) if word.startswith("cover ") else (PLAY, word)
        name, card, (hand, pile) = self._names[seat], self._lookup.card(word).id, self._hand_and_pile(seat)
        held = [piece for piece in hand if piece.id == card][:1]
        if not held:
            copies = sum(piece.id == card for piece in self._setup.pieces)
            raise _ExampleError(f"{name} has only {counted(copies, 'copy', 'copies')} of {card}", "lay another card")
        if seat in self._crashed:
            raise _ExampleError(f"{name} has crashed", "end its line at the collision")
        for move in self._track.placements(seat, held, pile):
            if move.action == action:
                return move
        if action == COVER:
            hint = "a cover is a Reverse card, on a leading card that is not a cover and has not been crossed"
            raise _ExampleError(f"{name} cannot cover with {card}", hint)
        raise _ExampleError(f"{name} cannot lay {card}: its way is blocked", "turn its line earlier")

    def _hand_and_pile(self, seat: int) -> tuple[list[RacerCard], list[RacerCard]]:
        unplayed = self._unplayed[seat]
        return [card for card in unplayed if card.move != BREAKTHRU], [
            card for card in unplayed if card.move == BREAKTHRU
        ]

    def _act(self, moves: Mapping[int, Move]) -> None:
        collided = self._track.lay(moves)
        for seat, move in moves.items():
            for piece, cell in zip((*move.breakthrus, move.piece), (*move.crossed, move.cell), strict=True):
                self._unplayed[seat].remove(piece)
                self._laid_at.append(self._setup.arena.coordinates(cell))
                color = self._setup.seats[seat].color
                laid = self._layout.lay_card(color, piece.id, self._laid_at[-1], move.heading)
                hides = self._laid_at[-1] in self._laid_at[:-1] and piece is move.piece
                self.cards.append(self._layout.tilt(laid, move.heading, seat in collided) if hides else laid)
            if move.crossed:
                crossed = counted(len(move.crossed), "Breakthru")
                self._notes.append(f"{self._names[seat]} crosses with {crossed}, and lays a card beyond.")
            if move.action == COVER:
                way = HEADINGS[self._track.heads[seat][0].exit]
                self._notes.append(f"{self._names[seat]} covers its leading card, and now heads {way}.")
        if collided:
            self._crashed.update(collided)
            self._notes.append(f"{listed([self._names[seat] for seat in collided])} collide, and are out.")


class _NameLookup:
    """Finds the color, arrow or card that a word names, or with `adapt` the nearest one that the game has."""

    def __init__(self, setup: Setup, adapt: bool) -> None:
        self.moved = False
        """Whether a line starts elsewhere than was written."""
        self._seats, self._adapt = setup.seats, adapt
        self._cards = {piece.id.casefold(): piece for piece in setup.pieces if piece.move != BREAKTHRU}

    def seat(self, word: str) -> int:
        colors = [seat.color.casefold() for seat in self._seats]
        if word in colors:
            return colors.index(word)
        if self._adapt and word in _RULEBOOK_SEATS[: len(colors)]:
            return _RULEBOOK_SEATS.index(word)
        raise _ExampleError(f"there is no color {quoted(word)}", suggest(word, colors))

    def arrow(self, seat: int, word: str | None) -> int:
        """The arrow's index among the seat's arrows."""
        color, arrows = self._seats[seat].color, self._seats[seat].arrows
        if word is None or not (self._adapt or int(word) in arrows):
            hint = f'write "{color} at N:", where N is {listed([str(at) for at in arrows], "or")}'
            raise _ExampleError(f"{color} must start at one of its arrows", hint)
        self.moved |= int(word) not in arrows
        return arrows.index(min(arrows, key=lambda at: abs(at - int(word))))

    def card(self, word: str) -> RacerCard:
        if word in self._cards:
            return self._cards[word]
        alike = [piece for piece in self._cards.values() if piece.move in word and piece.reverse >= ("reverse" in word)]
        if self._adapt and alike:
            return min(alike, key=lambda piece: piece.reverse)
        hint = f"{suggest(word, self._cards)} (Breakthrus are laid as they are needed)"
        raise _ExampleError(f"there is no card {quoted(word)} to lay", hint)
