"""Line's entry point: its checks and simulator, and the facts, joins and scores of its cards."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from cardgen.connectors.verdicts import CheckResult, Join
from cardgen.diagnostics import Fault, Span, error
from cardgen.games.line.cards import (
    IDENTITY,
    OBSTACLES,
    SIDES,
    TRICKS,
    Kinds,
    Obstacle,
    Trick,
    colors,
    deck_of,
    facing,
    indexes,
)
from cardgen.games.line.examples import replay_example
from cardgen.games.line.find_card import check_line, find_line, missing_copies
from cardgen.games.line.read import TRICK_KINDS, KindList, read_game_data, trick_kind
from cardgen.games.line.rules import scorecard
from cardgen.games.line.scene import SceneLayout
from cardgen.games.line.search import Witness, WitnessFinder
from cardgen.games.line.simulator import LineSimulator
from cardgen.games.line.validate import check_game
from cardgen.model.game import Board, Deck, Game
from cardgen.model.table import Card
from cardgen.rules.engine import Example, Facts, LoadedRules, Score


class LineEngine:
    """Implements Engine and Scorer for `rules: line`."""

    def __init__(self, game: Game) -> None:
        self._data = read_game_data(game)

    def loaded(self) -> LoadedRules:
        return LoadedRules(self.check(), self.simulator, self)

    def check(self) -> CheckResult:
        return check_game(self._data)

    def card_facts(self, deck: Deck, card: Card, variant: Card | None) -> Facts | None:
        data = self._data
        # Templates have no random numbers, and a picture that follows the name stays put when other rows move.
        facts = self._game_facts() | {"seed": zlib.crc32(card.name.encode(errors="replace"))}
        if deck.name == IDENTITY:
            return facts | {"player": data.player_number(card, variant)}
        if deck.name not in (TRICKS, OBSTACLES):
            return facts
        piece = data.designs.get((deck.name, card.id))
        if piece is None or piece in data.misread:
            return None
        facts["environment"] = _kind_facts(data.settings.environments, piece.environment)
        if isinstance(piece, Trick):
            facts["points"] = piece.points
            facts["start"] = _kind_facts(data.settings.skateboards, piece.start)
            facts["end"] = _kind_facts(data.settings.skateboards, piece.end)
            facts["kind"] = kind if (kind := trick_kind(card)) in TRICK_KINDS else ""
        return facts

    def board_facts(self, board: Board) -> Facts | None:
        return self._game_facts()

    def joins(self, deck: Deck, card: Card) -> tuple[Join, ...]:
        piece = self._data.designs.get((deck.name, card.id))
        if piece is None or not piece.count:
            return ()
        return (*(self._color_joins(piece) if isinstance(piece, Trick) else ()), *self._environment_joins(piece))

    def witnesses(self, deck: Deck, card: Card) -> Iterator[Example]:
        piece, settings = self._data.designs.get((deck.name, card.id)), self._data.settings
        if piece is None:
            return
        found: dict[tuple[str, str], Witness | None] = {}
        if isinstance(piece, Trick):
            for side in SIDES:
                for color in indexes(colors(piece, side)):
                    found[side, settings.skateboards.names[color]] = self._finder.for_color(piece, side, color)
        for index in indexes(piece.environment):
            found["environment", settings.environments.names[index]] = self._finder.for_environment(piece, index)
        for (column, kind), witness in found.items():
            if witness:
                line = [(trick.id, True) for trick in witness.tricks]
                scene = SceneLayout.of(self._data).table([obstacle.id for obstacle in witness.course], [line])
                yield Example(scene, (f"{column}: {kind}",))

    def example(self, lines: Sequence[str], at: Span) -> Example:
        return replay_example(self._data, lines, at)

    def simulator(self) -> LineSimulator:
        return LineSimulator(self._data)

    def score(self, cards: Sequence[str], easy: bool) -> Score:
        line = find_line(self._data, cards)
        check_line(self._data, line, None)
        if message := next(missing_copies(line), None):
            raise Fault(error("broken-line", message, "check the cards' names, or raise the trick's count", None))
        return scorecard(self._data, line, easy)

    @cached_property
    def _finder(self) -> WitnessFinder:
        return WitnessFinder(self._data.tricks, self._data.obstacles)

    def _game_facts(self) -> dict[str, object]:
        kind_lists = (self._data.settings.skateboards, self._data.settings.environments)
        return {each.key: _kind_facts(each, (1 << len(each.names)) - 1) for each in kind_lists}

    def _color_joins(self, trick: Trick) -> Iterator[Join]:
        for side in SIDES:
            for color in indexes(colors(trick, side)):
                others = self._finder.tricks_with(facing(side), color)
                partners = tuple((TRICKS, other.id) for other in others if self._finder.pair(trick, side, other))
                yield Join(
                    side,
                    self._data.settings.skateboards.names[color],
                    partners,
                    "before" if side == SIDES[0] else "after",
                )

    def _environment_joins(self, piece: Trick | Obstacle) -> Iterator[Join]:
        others = self._data.obstacles if isinstance(piece, Trick) else self._data.tricks
        for index in indexes(piece.environment):
            partners = tuple((deck_of(other), other.id) for other in others if other.environment >> index & 1)
            yield Join("environment", self._data.settings.environments.names[index], partners)


def _kind_facts(kind_list: KindList, kinds: Kinds) -> tuple[Mapping[str, object], ...]:
    return tuple({"name": kind_list.names[index], "place": index, **kind_list.looks[index]} for index in indexes(kinds))
