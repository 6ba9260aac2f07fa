"""RayRacers' entry point: its checks and simulator, and the facts and joins of its cards."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from cardgen.connectors.verdicts import CheckResult, Join
from cardgen.diagnostics import Fault, Span, error
from cardgen.games.rayracers.cards import BOARD, BREAKTHRU, DECK, FORWARD, HEADINGS, TURNS
from cardgen.games.rayracers.examples import replay_example
from cardgen.games.rayracers.read import is_square, read_game_data
from cardgen.games.rayracers.scene import SceneLayout
from cardgen.games.rayracers.search import Goal, Witness, find_witness, uses_of
from cardgen.games.rayracers.simulator import RayRacersSimulator
from cardgen.games.rayracers.validate import USE_WORDS, check_game
from cardgen.model.game import Board, Deck, Game
from cardgen.model.table import Card
from cardgen.rules.engine import Example, Facts, LoadedRules

_SIDES = ("top", "right", "bottom", "left")
"""By heading, for a card that lies upright: its ray enters at the bottom, heading north."""


class RayRacersEngine:
    """Implements Engine for `rules: rayracers`."""

    def __init__(self, game: Game) -> None:
        self._data = read_game_data(game)
        deck, board = self._data.deck, self._data.board
        self._layout = SceneLayout(board.size, board.grid, deck.size.width) if deck and board and board.grid else None

    def loaded(self) -> LoadedRules:
        return LoadedRules(self.check(), self.simulator, self)

    def check(self) -> CheckResult:
        return check_game(self._data)

    def card_facts(self, deck: Deck, card: Card, variant: Card | None) -> Facts | None:
        if deck.name != DECK:
            # With no racer deck, this one is likely it under another name, and its template wants facts.
            return {} if self._data.deck else None
        piece = self._data.cards.designs.get(card.id)
        player_color = self._data.player_colors.get(variant.id) if variant else None
        if piece is None or player_color is None or card.id in self._data.cards.misread or not is_square(deck.size):
            return None
        ray = {"move": piece.move, "reverse": piece.reverse, "entry": "bottom", "exit": _SIDES[TURNS[piece.move]]}
        return ray | asdict(player_color)

    def board_facts(self, board: Board) -> Facts | None:
        if board.name != BOARD:
            return {} if self._data.board else None
        if board.grid is None:
            return None
        data = self._data
        seats = (
            {"name": data.colors[seat.color].name, "edge": HEADINGS[seat.edge], "at": seat.arrows}
            | asdict(data.player_colors[seat.color])
            for seat in data.settings.seats
        )
        return {"seats": tuple(seats)}

    def joins(self, deck: Deck, card: Card) -> tuple[Join, ...]:
        designs = self._data.cards.designs
        if deck.name != DECK or card.id not in designs:
            return ()
        piece = designs[card.id]
        crossable = any(other.move == FORWARD for other in designs.values())
        # With no Forward to lie on, a Breakthru joins nothing.
        laid = [other for other in designs.values() if crossable or other.move != BREAKTHRU]
        partners = [other for other in laid if piece in laid and (other is not piece or card.count > 1)]
        sides = [("entry", "ray", partners), ("exit", "ray", partners)]
        if piece.move == BREAKTHRU:
            sides.append(("underside", "crossing", [other for other in laid if other.move == FORWARD]))
        if piece.reverse:
            sides.append(("underside", "cover", [other for other in partners if other.move != BREAKTHRU]))
        order = {"entry": "before", "exit": "after"}
        return tuple(
            Join(side, kind, tuple((DECK, other.id) for other in others), order.get(side, ""))
            for side, kind, others in sides
        )

    def witnesses(self, deck: Deck, card: Card) -> Iterator[Example]:
        setup, layout, piece = self._data.setup, self._layout, self._data.cards.designs.get(card.id)
        if not (setup and layout and piece and deck.name == DECK):
            return
        for use in uses_of(piece):
            if isinstance(witness := find_witness(setup, Goal(0, piece, use)), Witness):
                yield Example(layout.witness(setup, witness), (f"it can {USE_WORDS[use]}",))

    def example(self, lines: Sequence[str], at: Span) -> Example:
        if not (self._data.setup and self._layout):
            message = "this example cannot be replayed while the game has errors"
            raise Fault(error("bad-race-example", message, "fix those first", at))
        names = {color.id: color.name for color in self._data.colors.values()}
        return replay_example(self._data.setup, self._layout, names, lines, at)

    def simulator(self) -> RayRacersSimulator | None:
        if not (self._data.setup and self._layout and self._data.deck):
            return None
        names = {card.id: card.name for card in self._data.deck.cards}
        return RayRacersSimulator(self._data.setup, self._layout, names)
