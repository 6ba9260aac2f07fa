"""RayRacers' rules, as the pipeline asks for them."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property

from cardgen.connectors.verdict import Join, Verdict
from cardgen.diagnostics import CardgenError, Fault, Span, error
from cardgen.games.rayracers.arena import HEADINGS
from cardgen.games.rayracers.box import is_square, open_box
from cardgen.games.rayracers.example import replay_example
from cardgen.games.rayracers.fairness import unfairness
from cardgen.games.rayracers.layout import Layout
from cardgen.games.rayracers.pieces import BREAKTHRU, FORWARD, TURNS
from cardgen.games.rayracers.playable import prove, without_forward
from cardgen.games.rayracers.setup import BOARD, DECK, Setup
from cardgen.games.rayracers.simulator import RaceSimulator
from cardgen.model.game import Board, Deck, Game
from cardgen.model.table import Card
from cardgen.rules.engine import Example, Facts

_SIDES = ("top", "right", "bottom", "left")
"""By heading, for a card that lies upright: its ray enters at the bottom, heading north."""


class RayRacers:
    def __init__(self, game: Game) -> None:
        self._box = open_box(game)

    def check(self) -> Verdict:
        box = self._box
        proof = prove(box, box.deck, self._setup) if box.deck and self._setup else Verdict()
        found = [*box.diagnostics, *without_forward(box), *proof.diagnostics, *unfairness(box)]
        if any(diagnostic.code == "no-safe-start" for diagnostic in found):
            found = [diagnostic for diagnostic in found if diagnostic.code != "shared-start"]
        return Verdict(tuple(sorted(found, key=lambda diagnostic: diagnostic.severity != "error")), proof.proved)

    def card_facts(self, deck: Deck, card: Card, variant: Card | None) -> Facts | None:
        if deck.name != DECK:
            # With no racer deck, this one is likely it under another name, and its template wants facts.
            return {} if self._box.deck else None
        piece = self._box.cards.designs.get(card.id)
        livery = self._box.liveries.get(variant.id) if variant else None
        if piece is None or livery is None or card.id in self._box.cards.misread or not is_square(deck.size):
            return None
        ray = {"move": piece.move, "reverse": piece.reverse, "entry": "bottom", "exit": _SIDES[TURNS[piece.move]]}
        return ray | asdict(livery)

    def board_facts(self, board: Board) -> Facts | None:
        if board.name != BOARD:
            return {} if self._box.board else None
        if board.grid is None:
            return None
        box = self._box
        seats = (
            {"name": box.colors[seat.color].name, "edge": HEADINGS[seat.edge], "at": seat.arrows}
            | asdict(box.liveries[seat.color])
            for seat in box.settings.seats
        )
        return {"seats": tuple(seats)}

    def joins(self, deck: Deck, card: Card) -> tuple[Join, ...]:
        designs = self._box.cards.designs
        if deck.name != DECK or card.id not in designs:
            return ()
        piece = designs[card.id]
        crossable = any(other.move == FORWARD for other in designs.values())
        # With no Forward to lie on, a Breakthru joins nothing.
        laid = [other for other in designs.values() if crossable or other.move != BREAKTHRU]
        mates = [other for other in laid if piece in laid and (other is not piece or card.count > 1)]
        sides = [("entry", "ray", mates), ("exit", "ray", mates)]
        if piece.move == BREAKTHRU:
            sides.append(("underside", "crossing", [other for other in laid if other.move == FORWARD]))
        if piece.reverse:
            sides.append(("underside", "cover", [other for other in mates if other.move != BREAKTHRU]))
        return tuple(Join(side, kind, tuple((DECK, other.id) for other in others)) for side, kind, others in sides)

    def example(self, lines: Sequence[str], at: Span) -> Example:
        if not (self._setup and self._layout):
            message = "this example cannot be replayed while the game has errors"
            raise Fault(error("bad-race-example", message, "mend those first", at))
        names = {color.id: color.name for color in self._box.colors.values()}
        return replay_example(self._setup, self._layout, names, lines, at)

    def simulator(self) -> RaceSimulator:
        if not (self._setup and self._layout):
            raise CardgenError("this game has errors, so it cannot be played", "run cardgen validate to see them")
        return RaceSimulator(self._setup, self._layout)

    @cached_property
    def _setup(self) -> Setup | None:
        return self._box.setup()

    @cached_property
    def _layout(self) -> Layout | None:
        deck, board = self._box.deck, self._box.board
        return Layout(board.size, board.grid, deck.size.width) if deck and board and board.grid else None
