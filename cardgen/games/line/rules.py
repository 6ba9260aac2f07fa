"""Line's engine, as the pipeline sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from cardgen.connectors.verdict import Join, Verdict
from cardgen.diagnostics import Span
from cardgen.games.line.components import read_components
from cardgen.games.line.example import replay
from cardgen.games.line.facts import card_facts, check_trick_kinds, game_facts
from cardgen.games.line.names import find_line
from cardgen.games.line.pieces import TRICKS, Obstacle, Trick, deck_of, places
from cardgen.games.line.playable import check_playable
from cardgen.games.line.scorecard import check_line, scorecard
from cardgen.games.line.simulator import LineSimulator
from cardgen.games.line.witnesses import SIDES, Witnesses, colors, facing
from cardgen.model.game import Board, Deck, Game
from cardgen.model.table import Card
from cardgen.rules.engine import Example, Facts, Score
from cardgen.rules.simulation import Simulator


class Line:
    def __init__(self, game: Game) -> None:
        self._box = read_components(game)

    def check(self) -> Verdict:
        verdict = check_playable(self._box)
        return replace(verdict, diagnostics=(*verdict.diagnostics, *check_trick_kinds(self._box)))

    def card_facts(self, deck: Deck, card: Card, variant: Card | None) -> Facts | None:
        return card_facts(self._box, deck, card, variant)

    def board_facts(self, board: Board) -> Facts | None:
        return game_facts(self._box)

    def joins(self, deck: Deck, card: Card) -> tuple[Join, ...]:
        piece = self._box.designs.get((deck.name, card.id))
        if piece is None or not piece.count:
            return ()
        return (*(self._color_joins(piece) if isinstance(piece, Trick) else ()), *self._environment_joins(piece))

    def example(self, lines: Sequence[str], at: Span) -> Example:
        return replay(self._box, lines, at)

    def simulator(self) -> Simulator:
        return LineSimulator(self._box)

    def score(self, cards: Sequence[str], easy: bool) -> Score:
        line = find_line(self._box, cards)
        check_line(self._box, line, None)
        return scorecard(self._box, line, easy)

    @cached_property
    def _witnesses(self) -> Witnesses:
        return Witnesses(self._box.tricks, self._box.obstacles)

    def _color_joins(self, trick: Trick) -> Iterator[Join]:
        for side in SIDES:
            for color in places(colors(trick, side)):
                others = self._witnesses.bearers(facing(side), color)
                partners = tuple((TRICKS, other.id) for other in others if self._witnesses.pair(trick, side, other))
                yield Join(side, self._box.settings.skateboards.names[color], partners)

    def _environment_joins(self, piece: Trick | Obstacle) -> Iterator[Join]:
        others = self._box.obstacles if isinstance(piece, Trick) else self._box.tricks
        for place in places(piece.environment):
            partners = tuple((deck_of(other), other.id) for other in others if other.environment >> place & 1)
            yield Join("environment", self._box.settings.environments.names[place], partners)
