"""`rules: tiles`: landscapes and edge-matching. Seats add tiles to one map, and score its sides or its regions."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple, Self

from cardgen.connectors.placing import TilePlacer
from cardgen.connectors.tile_map import TileMap
from cardgen.connectors.tiles import Cell, Kinds, TileSet
from cardgen.diagnostics import counted, error, listed, quoted, suggest
from cardgen.games.families.game_state import DealtPosition, family_profile
from cardgen.games.families.settings import FamilySettings, read_points
from cardgen.model.game import Game
from cardgen.model.node import Node
from cardgen.model.scene import Scene
from cardgen.rules.bots import SearchableSimulator
from cardgen.rules.engine import LoadedRules
from cardgen.rules.position import Action, GameRecord, ShownCard
from cardgen.rules.read import collect_fault

_ENDINGS = {"all_laid": "Every tile was laid", "some_discarded": "Some tiles fitted nowhere"}


class TileMove(NamedTuple):
    """A tile, its cell and its turn. With no cell, the tile is discarded."""

    card: str
    cell: Cell | None = None
    turn: int = 0


def load_tiles(game: Game) -> LoadedRules:
    settings = FamilySettings(game, ("start", "board", "score", "points"), hand=1)
    tiles = settings.tiles(lambda connector: bool(connector.tile and connector.sides), "a `tile` and its `sides`")
    return settings.loaded(TilesSimulator(settings, tiles) if tiles else None)


class TilesSimulator(SearchableSimulator["TilesPosition"]):
    """The settings of a tile game, and what its kinds and its tiles are worth."""

    def __init__(self, settings: FamilySettings, tiles: TileSet) -> None:
        self.tiles, self.hand = tiles, settings.hand
        self.first = settings.get("start", self._read_start, None)
        board = settings.board(tiles)
        self.grid, self.placer = board.grid if board else None, TilePlacer(tiles, board)
        self.by_regions = settings.choice("score", ("sides", "regions")) == "regions"
        if self.by_regions and (card := tiles.card_with_several_kinds()):
            message = f"regions need one kind on a side, and {quoted(tiles.cards[card].name)} has a side with more"
            settings.found.append(error("bad-value", message, "use `score: sides`", settings.at("score")))
        settings.check_deal(tiles, set_aside=1)
        self.points: dict[str, int] = {}
        for kind in tiles.connector.kinds:
            with collect_fault(settings.found):
                self.points[kind.name] = read_points(kind, "points", 1)
        self.tile_points = dict.fromkeys(tiles.cards, 0)
        if column := settings.column("points", tiles):
            for tile in tiles.cards.values():
                with collect_fault(settings.found):
                    self.tile_points[tile.id] = read_points(tile, column, 0, tiles.deck.name)
        worth = listed([f"{kind} {points}" for kind, points in self.points.items()], most=8)
        scored = "tile of a region that you close" if self.by_regions else "side that you join"
        goal = f"Lay tiles so that the sides that touch fit, and score the most. Each {scored} scores: {worth}."
        goal += " A tile that you lay also scores its own points." if column else ""
        profile = family_profile(tiles, settings.players, "tiles", _ENDINGS, discards=True)
        self.profile = replace(profile, board=board.name if board else None, goal=goal)

    def _read_start(self, node: Node) -> str | None:
        cards = self.tiles.cards
        found = [
            card.id for card in cards.values() if node.text().casefold() in (card.id.casefold(), card.name.casefold())
        ]
        if not found:
            raise node.bad(f"names {quoted(node.text())}, which is no tile in play", suggest(node.text(), cards))
        return node.text() if node.text() in found else found[0]

    def move_steps(self, players: int) -> int:
        return 40

    def start(self, seed: int, players: int) -> "TilesPosition":
        return TilesPosition(self, seed, players)

    def side_points(self, side: Kinds, other: Kinds) -> tuple[int, str]:
        """What a side scores, and for what. One that joins by several kinds scores the best of them."""
        joins = ((self.points[kind], f"joining {kind}") for kind in side if self.tiles.fits((kind,), other))
        return max(joins, default=(0, ""))


class TilesPosition(DealtPosition[TileMove]):
    """A map in progress."""

    def __init__(self, simulator: TilesSimulator, seed: int, players: int) -> None:
        super().__init__(simulator.tiles, simulator.profile, seed, players, set_aside=simulator.first)
        self._simulator = simulator
        self._first = simulator.first or self.draw(None) or ""
        self._map = TileMap(simulator.tiles, simulator.grid)
        self._scores = [0] * players
        self._has_discards = False
        self._map.lay(self._first, self._map.middle, 0)
        self.deal(simulator.hand)

    def copy(self) -> Self:
        other = super().copy()
        other._map, other._scores = self._map.copy(), self._scores.copy()
        return other

    def moves(self, seat: int) -> Sequence[TileMove]:
        hand, places = self.hands[seat], self._map.places
        return [TileMove(card, *place) for card in dict.fromkeys(hand) for place in places(card)] or [TileMove(hand[0])]

    def quick_move(self, seat: int, rng: Random) -> TileMove:
        """A large map has hundreds of moves, so a few cells are tried before all are listed."""
        holes = [*self._map.holes.items()]
        for _ in holes:
            card, (cell, hole) = rng.choice(self.hands[seat]), rng.choice(holes)
            if turns := self.tiles.fitting(card, hole):
                return TileMove(card, cell, rng.choice(turns))
        return super().quick_move(seat, rng)

    def play(self, seat: int, move: TileMove) -> None:
        card, cell, turn = move
        self.clear_news()
        if cell is None:
            self.lay(seat, card, "discard")
            self._has_discards = True
        else:
            self.lay(seat, card)
            self.note_choice(seat, move)
            self._map.lay(card, cell, turn)
            gains = self._closed_regions(cell) if self._simulator.by_regions else self._joined_sides(cell)
            gains.append((self._simulator.tile_points[card], "the tile itself"))
            self._scores[seat] += sum([points for points, _ in gains])
            if self.history is not None:
                parts = [f"{counted(points, 'point')} for {what}" for points, what in gains if points]
                self.tell(seat, f"scores {listed(parts) or 'nothing'}")
        self.draw(seat)
        if not self.next_seat(lambda seat: bool(self.hands[seat])):
            best = max(self._scores)
            winners = [seat for seat, score in enumerate(self._scores) if score == best]
            self.finish("some_discarded" if self._has_discards else "all_laid", winners)

    def _joined_sides(self, cell: Cell) -> list[tuple[int, str]]:
        """The points for each side that the tile in this cell has just joined, and what they are for."""
        tiles, filled = self.tiles, self._map.filled
        return [
            self._simulator.side_points(filled[cell].sides[side], filled[beside].sides[tiles.opposite(side)])
            for side, beside in enumerate(tiles.neighbors(cell))
            if beside in filled
        ]

    def _closed_regions(self, cell: Cell) -> list[tuple[int, str]]:
        """The points for each region that the tile in this cell has just closed, and what they are for."""
        closed = ((kind, len(region.cells)) for _, _, kind, region in self._map.regions([cell]) if not region.gaps)
        points = self._simulator.points
        return [(points[kind] * size, f"closing {counted(size, 'tile')} of {kind}") for kind, size in closed]

    def scores(self) -> tuple[int, ...]:
        return tuple(self._scores)

    def cells(self) -> Sequence[Cell]:
        return list(self._map.filled) if self._simulator.grid else ()

    def describe(self, seat: int, move: TileMove) -> Action:
        card, cell, turn = move
        name, shown = self.tiles.cards[card].name, ShownCard(self.tiles.deck.name, card)
        if cell is None:
            return Action("discard", f"Discard {name}, as nothing fits", shown)
        around = self.tiles.neighbors(cell)
        beside = next(laid for laid in reversed(self._map.laid) if laid.cell in around)
        way = self._simulator.placer.direction(self.tiles.opposite(around.index(beside.cell)))
        where = f"{way} of {self.tiles.cards[beside.card].name}"
        label = f"Lay {name} {where}{self.turn_in_words(turn)}"
        return Action(
            f"{card}:{cell[0]}:{cell[1]}:{turn}", label, shown, self._simulator.placer.place(card, cell, turn)
        )

    def scene(self) -> Scene:
        return self._simulator.placer.scene(self._map.laid, () if self.ending else self._map.holes)

    def record_move(self, move: TileMove) -> GameRecord:
        column, row = move.cell or (None, None)
        return {"card": move.card, "column": column, "row": row, "turn": move.turn}

    def record(self) -> GameRecord:
        return self.dealt_record("tiles") | {"start": self._first}
