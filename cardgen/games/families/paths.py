"""`rules: paths`: each seat lays a tile in front of its pawn, and the pawns follow the lines. The last one in wins."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from random import Random
from typing import NamedTuple, Self

from cardgen.connectors.placing import TilePlacer
from cardgen.connectors.tiles import Cell, GameTile, TileSet
from cardgen.connectors.verdicts import LaidCard
from cardgen.diagnostics import counted, error, quoted, suggest
from cardgen.games.families.game_state import DealtPosition, family_profile
from cardgen.games.families.settings import FamilySettings
from cardgen.model.game import Board, Game, Grid
from cardgen.model.node import Node
from cardgen.model.scene import Pawn, PlacedCard, Scene
from cardgen.rules.bots import SearchableSimulator
from cardgen.rules.engine import LoadedRules
from cardgen.rules.position import Action, GameRecord, SeatView, ShownCard, Spot

_ENDINGS = {"one_left": "One pawn was left", "none_left": "The last pawns went out", "no_tiles": "The tiles ran out"}
_GOAL = "Keep your pawn on the board longest. Each tile lies in front of your pawn, and pawns follow the lines."

Port = tuple[Cell, int]
"""Where a pawn stands: the cell that it faces, and its port of that cell."""


class PathMove(NamedTuple):
    """A tile and its turn, or before the first tile, the port to start at."""

    card: str = ""
    turn: int = 0
    start: Port | None = None


def load_paths(game: Game) -> LoadedRules:
    settings = FamilySettings(game, ("board", "pawns"), hand=3)
    tiles = settings.tiles(lambda connector: connector.paths is not None, "a `tile`, `ports` and `paths`")
    board = tiles and settings.board(tiles, needed=True)
    return settings.loaded(
        PathsSimulator(settings, tiles, board, board.grid) if tiles and board and board.grid else None
    )


class PathsSimulator(SearchableSimulator["PathsPosition"]):
    """The settings of a path game, and the ports on its board's rim."""

    def __init__(self, settings: FamilySettings, tiles: TileSet, board: Board, grid: Grid) -> None:
        self.tiles, self.hand, self.grid, self.placer = tiles, settings.hand, grid, TilePlacer(tiles, board)
        seats, ports = settings.players[-1], tiles.connector.ports
        self.rim = [
            (cell, side * ports + place + 1)
            for cell in product(range(grid.columns), range(grid.rows))
            for side, beside in enumerate(tiles.neighbors(cell))
            if not grid.holds(beside)
            for place in range(ports)
        ]
        if len(self.rim) < seats:
            message = f"the board's rim has {counted(len(self.rim), 'port')}, for {seats} pawns"
            hint = "make the grid larger, or lower `players`"
            settings.found.append(error("bad-value", message, hint, settings.at("board")))
        self.pawns = settings.get("pawns", lambda node: _read_pawns(node, settings.game, seats), list[ShownCard]())
        settings.check_deal(tiles)
        self.ways = {card: tiles.turns(tile) for card, tile in tiles.tiles.items()}
        self.profile = replace(family_profile(tiles, settings.players, "tiles", _ENDINGS), board=board.name, goal=_GOAL)

    def move_steps(self, players: int) -> int:
        return 25

    def start(self, seed: int, players: int) -> "PathsPosition":
        return PathsPosition(self, seed, players)


class PathsPosition(DealtPosition[PathMove]):
    """A path game in progress."""

    def __init__(self, simulator: PathsSimulator, seed: int, players: int) -> None:
        super().__init__(simulator.tiles, simulator.profile, seed, players)
        self._simulator = simulator
        self._starts: tuple[Port, ...] = ()
        self._pawns: dict[int, Port] = {}
        """By seat, those that are still in."""
        self._map: dict[Cell, GameTile] = {}
        self._laid: tuple[LaidCard, ...] = ()
        self.deal(simulator.hand)

    def copy(self) -> Self:
        other = super().copy()
        other._map, other._pawns = self._map.copy(), self._pawns.copy()
        return other

    def moves(self, seat: int) -> Sequence[PathMove]:
        if seat >= len(self._starts):
            return [PathMove(start=port) for port in self._simulator.rim if port not in self._starts]
        every = [
            PathMove(card, turn) for card in dict.fromkeys(self.hands[seat]) for turn in self._simulator.ways[card]
        ]
        return [move for move in every if self._stays_in(seat, move)] or every

    def quick_move(self, seat: int, rng: Random) -> PathMove:
        """Most moves are safe, so one is tried before all are listed."""
        if seat < len(self._starts):
            hand = self.hands[seat]
            card = hand[int(rng.random() * len(hand))]
            move = PathMove(card, int(rng.random() * len(self._simulator.ways[card])))
            if self._stays_in(seat, move):
                return move
        return super().quick_move(seat, rng)

    def _stays_in(self, seat: int, move: PathMove) -> bool:
        cell, port = self._pawns[seat]
        self._map[cell] = self._simulator.ways[move.card][move.turn]
        reached, _ = self.tiles.follow(self._map, cell, port)
        del self._map[cell]
        return self._simulator.grid.holds(reached)

    def play(self, seat: int, move: PathMove) -> None:
        self.clear_news()
        went_out = []
        if move.start:
            self._starts += (move.start,)
            self._pawns[seat] = move.start
            if len(self._starts) < len(self.hands):
                self.seat += 1
                return
        else:
            went_out = self._lay_tile(seat, move)
        if not self._pawns:
            self.finish("none_left", went_out if len(self.hands) > 1 else ())
        elif len(self._pawns) == 1 < len(self.hands):
            self.finish("one_left", list(self._pawns))
        elif not self.next_seat(self._draw_up):
            self.finish("no_tiles", list(self._pawns))

    def _lay_tile(self, seat: int, move: PathMove) -> list[int]:
        """Lay the tile and move the pawns. Returns the seats that go out."""
        cell = self._pawns[seat][0]
        self.lay(seat, move.card)
        self.note_choice(seat, move)
        self._map[cell] = self._simulator.ways[move.card][move.turn]
        self._laid += (LaidCard(move.card, move.turn, cell),)
        went_out = []
        for owner in [owner for owner, pawn in self._pawns.items() if pawn[0] == cell]:
            self._pawns[owner] = self.tiles.follow(self._map, *self._pawns[owner])
            if self._simulator.grid.holds(self._pawns[owner][0]):
                self.tell(owner, "follows the line to its end")
            else:
                self.tell(owner, "follows the line off the board, and is out")
                del self._pawns[owner]
                went_out.append(owner)
                self.return_hand(owner)
        return went_out

    def _draw_up(self, seat: int) -> bool:
        """Begin a seat's turn, if it is still in. False if it then has no tile to lay."""
        while seat in self._pawns and len(self.hands[seat]) < self._simulator.hand and self.draw(seat):
            pass
        return bool(self.hands[seat])

    def cells(self) -> Sequence[Cell]:
        return list(self._map)

    def view(self, seat: int | None) -> SeatView:
        pawns = [f"Pawn: {pawn.card}" for pawn in self._simulator.pawns] or [""] * len(self.hands)
        standings = (
            pawns[owner] if owner in self._pawns else "Out: the line led off the board"
            for owner in range(len(self._starts))
        )
        step = "Put your pawn on the rim." if len(self._starts) < len(self.hands) else ""
        return replace(super().view(seat), step=step, standings=tuple(standings))

    def describe(self, seat: int, move: PathMove) -> Action:
        if move.start:
            (column, row), port = move.start
            placer = self._simulator.placer
            label = f"Start on the {placer.direction((port - 1) // self.tiles.connector.ports)} edge"
            pawn = self._simulator.pawns[seat] if self._simulator.pawns else None
            spot = None if pawn else Spot(*placer.port(*move.start), placer.grid.cell / 3)
            return Action(f"{column}:{row}:{port}", label, pawn, pawn and self._pawn_at(seat, move.start), spot=spot)
        label = f"Lay {self.tiles.cards[move.card].name}{self.turn_in_words(move.turn)}"
        place = self._simulator.placer.place(move.card, self._pawns[seat][0], move.turn)
        return Action(f"{move.card}:{move.turn}", label, ShownCard(self.tiles.deck.name, move.card), place)

    def scene(self) -> Scene:
        """The board, with the pawns that are still in. With no deck of pawns, each is a plain piece."""
        placer, pawns = self._simulator.placer, self._pawns.items()
        scene = placer.scene(self._laid)
        if self._simulator.pawns:
            return replace(scene, cards=(*scene.cards, *(self._pawn_at(*pawn) for pawn in pawns)))
        size = placer.grid.cell / 3
        return replace(scene, pieces=tuple(Pawn(seat, *placer.port(*port), size) for seat, port in pawns))

    def _pawn_at(self, seat: int, port: Port) -> PlacedCard:
        deck, card, variant, *_ = self._simulator.pawns[seat]
        return PlacedCard(deck, card or "", *self._simulator.placer.port(*port), variant)

    def record_move(self, move: PathMove) -> GameRecord:
        return {"card": move.card, "turn": move.turn}

    def record(self) -> GameRecord:
        starts = [{"column": column, "row": row, "port": port} for (column, row), port in self._starts]
        return self.dealt_record("paths") | {"starts": starts}


def _read_pawns(node: Node, game: Game, seats: int) -> list[ShownCard]:
    """The pieces of the deck that `pawns` names: one for each seat, in order."""
    if (name := node.text()) in game.damaged:
        return []
    if (deck := game.deck(name)) is None:
        known = [other.name for other in game.decks]
        raise node.bad(f"names {quoted(name)}, which is not among the decks", suggest(name, known))
    variants: list[str | None] = [variant.id for variant in deck.variants] or [None]
    pawns = [
        ShownCard(name, card.id, variant) for card in deck.in_play for _ in range(card.count) for variant in variants
    ]
    if len(pawns) < seats:
        hint = f"add pawns to {quoted(name)}, or lower `players`"
        raise node.bad(f"has {counted(len(pawns), 'pawn')} for {seats} players", hint)
    return pawns
