"""`rules: chain`: dominoes, journeys and shedding games. Seats join cards to the ends of one row."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from cardgen.connectors.placing import CHAIN_ACROSS, chain_place, chain_view
from cardgen.connectors.tiles import Kinds, TileSet
from cardgen.games.families.game_state import DealtPosition, family_profile
from cardgen.games.families.settings import FamilySettings, bad_cell, read_points
from cardgen.model.game import Game
from cardgen.model.scene import PlacedCard, Scene
from cardgen.model.table import Card
from cardgen.rules.bots import SearchableSimulator
from cardgen.rules.engine import LoadedRules
from cardgen.rules.position import Action, GameRecord, ShownCard
from cardgen.rules.read import collect_fault
from cardgen.rules.search import Features

_LEFT, _RIGHT = 0, 1
_END_NAMES = ("left", "right")
_ENDINGS = {"out": "A player laid their last card", "blocked": "Nobody could play"}
_GOAL = "Join cards to the row, and be the first to have none. If nobody can play, the fewest points in hand win."
_EFFECT = re.compile(r"|skip|reverse|again|draw ?([1-9][0-9]{0,5})")


class ChainMove(NamedTuple):
    """A card, the end that it joins, and its turn. With no card, the seat passes or draws."""

    card: str | None = None
    end: int = _RIGHT
    turn: int = 0


_STUCK = (ChainMove(),)


def load_chain(game: Game) -> LoadedRules:
    settings = FamilySettings(game, ("ends", "stuck", "points", "effects"), hand=7)
    tiles = settings.tiles(lambda connector: connector.side_count == 2, "two `sides`, or one that `meets` another")
    return settings.loaded(ChainSimulator(settings, tiles) if tiles else None)


class ChainSimulator(SearchableSimulator["ChainPosition"]):
    """The settings of a chain, and which cards join each end."""

    def __init__(self, settings: FamilySettings, tiles: TileSet) -> None:
        self.tiles, self.hand = tiles, settings.hand
        self.ends = (_LEFT, _RIGHT) if settings.choice("ends", ("2", "1")) == "2" else (_RIGHT,)
        self.stuck = settings.choice("stuck", ("pass", "draw", "draw-one"))
        points, effects = settings.column("points", tiles), settings.column("effects", tiles)
        settings.check_deal(tiles)
        self.points: dict[str, int] = {}
        self.effects: dict[str, tuple[str, int]] = {}
        for card in tiles.cards.values():
            with collect_fault(settings.found):
                self.points[card.id] = read_points(card, points, 0, tiles.deck.name) if points else 1
            with collect_fault(settings.found):
                self.effects[card.id] = _read_effect(card, effects, tiles) if effects else ("", 0)
        self.profile = replace(
            family_profile(tiles, settings.players, "cards", _ENDINGS), penalty_scores=True, goal=_GOAL
        )
        self._joins: dict[tuple[int, Kinds], _Joins] = {}

    def start(self, seed: int, players: int) -> "ChainPosition":
        return ChainPosition(self, seed, players)

    def joins(self, end: int, side: Kinds) -> "_Joins":
        if (end, side) not in self._joins:
            self._joins[end, side] = _Joins(self.tiles, end, side)
        return self._joins[end, side]


class _Joins(dict[str, tuple[ChainMove, ...]]):
    """By card, the moves that join it to an end that shows `side`. Each is worked out when it is first asked for."""

    def __init__(self, tiles: TileSet, end: int, side: Kinds) -> None:
        self._tiles, self._end, self._side = tiles, end, side

    def __missing__(self, card: str) -> tuple[ChainMove, ...]:
        tiles, end = self._tiles, self._end
        ways = tiles.turns(tiles.tiles[card]).items()
        self[card] = tuple(
            ChainMove(card, end, turn) for turn, tile in ways if tiles.fits(self._side, tile.sides[1 - end])
        )
        return self[card]


class ChainPosition(DealtPosition[ChainMove]):
    """A chain in progress."""

    lead_weight = 0.1
    """Whoever goes out has all of the lead, so it tells little that the win does not."""

    def __init__(self, simulator: ChainSimulator, seed: int, players: int) -> None:
        super().__init__(simulator.tiles, simulator.profile, seed, players)
        self._simulator = simulator
        self._laid: list[ChainMove] = []
        self._open: dict[int, _Joins] = {}
        self._direction = 1
        self.deal(simulator.hand)

    def copy(self) -> Self:
        other = super().copy()
        other._laid, other._open = self._laid.copy(), self._open.copy()
        return other

    def moves(self, seat: int) -> Sequence[ChainMove]:
        cards = dict.fromkeys(self.hands[seat])
        if not self._laid:
            return [ChainMove(card) for card in cards]
        return [move for joins in self._open.values() for card in cards for move in joins[card]] or _STUCK

    def play(self, seat: int, move: ChainMove) -> None:
        self.clear_news()
        if move.card is None:
            self.tell(seat, "has no card that fits")
            self._draw_or_pass(seat)
        else:
            self._join(seat, move.card, move)
        if not (self.ending or self._can_draw() or any(map(self._fits, self.hands))):
            scores = self.scores()
            self.finish("blocked", [seat for seat, score in enumerate(scores) if score == min(scores)])

    def _draw_or_pass(self, seat: int) -> None:
        while self._can_draw() and (card := self.draw(seat)) and self._simulator.stuck == "draw":
            if self._fits([card]):
                return
        self._next_seat()

    def _join(self, seat: int, card: str, move: ChainMove) -> None:
        simulator, sides = self._simulator, self.tiles.tiles[card].sides
        self.lay(seat, card)
        self.note_choice(seat, move)
        for end in (move.end,) if self._laid else simulator.ends:
            self._open[end] = simulator.joins(end, sides[end ^ move.turn])
        self._laid.append(move)
        if not self.hands[seat]:
            self.finish("out", [seat])
            return
        effect, cards = simulator.effects[card]
        if effect == "reverse":
            self._direction *= -1
            self.tell(seat, "reverses the order of play")
        if effect == "again":
            self.tell(seat, "plays again")
        else:
            self._next_seat()
        if effect in ("skip", "draw"):
            for _ in range(min(cards, len(self.stock))):
                self.draw(self.seat)
            self.tell(self.seat, "misses a turn")
            self._next_seat()

    def _next_seat(self) -> None:
        self.seat = (self.seat + self._direction) % len(self.hands)

    def _can_draw(self) -> bool:
        return self._simulator.stuck != "pass" and bool(self.stock)

    def _fits(self, cards: Sequence[str]) -> bool:
        return any(any(map(joins.__getitem__, cards)) for joins in self._open.values())

    def scores(self) -> tuple[int, ...]:
        return tuple([sum(map(self._simulator.points.__getitem__, cards)) for cards in self.hands])

    def features(self, seat: int) -> Features:
        hand, sides = self.hands[seat], self.tiles.tiles
        fitting = sum([bool(joins[card]) for joins in self._open.values() for card in hand])
        kinds = {side for card in hand for side in sides[card].sides}
        return {**super().features(seat), "own cards that fit": fitting, "own kinds": len(kinds)}

    def describe(self, seat: int, move: ChainMove) -> Action:
        if move.card is None:
            return Action("draw", "Draw") if self._can_draw() else Action("pass", "Pass")
        name, end = self.tiles.cards[move.card].name, _END_NAMES[move.end]
        label = f"Play {name} at the {end} end{', turned' * move.turn}" if self._laid else f"Begin with {name}"
        place = self._place(move, len(self._laid) if move.end == _RIGHT else -1)
        return Action(f"{move.card}:{end}:{move.turn}", label, ShownCard(self.tiles.deck.name, move.card), place)

    def scene(self) -> Scene:
        """The chain, in rows that read like lines of text. Until it is over, each open end has room for a card."""
        laid = list(enumerate(self._laid))
        row = [(order, move) for order, move in laid[::-1] if move.end == _LEFT]
        row += [(order, move) for order, move in laid if move.end == _RIGHT]
        view = chain_view(
            self.tiles, len(row) if self.ending else max(CHAIN_ACROSS, len(row) + len(self._simulator.ends))
        )
        # Cards shift as the row grows, so their handles say which copy is which.
        cards = (replace(self._place(move, index), handle=f"laid {order}") for index, (order, move) in enumerate(row))
        return Scene(view, tuple(cards))

    def _place(self, move: ChainMove, index: int) -> PlacedCard:
        room_on_left = _LEFT in self._simulator.ends and not self.ending
        return chain_place(self.tiles, move.card or "", move.turn, index + room_on_left)

    def record_move(self, move: ChainMove) -> GameRecord:
        return {"card": move.card, "end": _END_NAMES[move.end], "turn": move.turn}

    def record(self) -> GameRecord:
        return self.dealt_record("chain")


def _read_effect(card: Card, column: str, tiles: TileSet) -> tuple[str, int]:
    """The effect's word, and how many cards it makes the next seat draw."""
    if not (match := _EFFECT.fullmatch(" ".join(card.fields[column].lower().split()))):
        hint = "write skip, reverse, again or a draw like `draw 2`, or leave it blank"
        raise bad_cell(card, column, hint, tiles.deck.name)
    return ("draw", int(match[1])) if match[1] else (match[0], 0)
