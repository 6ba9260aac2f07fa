"""`rules: tiles`: landscapes and edge-matching. Seats add tiles to one map, and score its sides or its regions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from cardgen.connectors.placing import TilePlacer
from cardgen.connectors.tiles import Cell, GameTile, Kinds, TileSet
from cardgen.connectors.verdicts import LaidCard
from cardgen.diagnostics import error, listed, quoted, suggest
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

_Hole = tuple[Kinds | None, ...]
"""What faces each side of an empty cell: the side of a tile, or nothing."""


class TileMove(NamedTuple):
    """A tile, its cell and its turn. With no cell, the tile is discarded."""

    card: str
    cell: Cell | None = None
    turn: int = 0


def load_tiles(game: Game) -> LoadedRules:
    settings = FamilySettings(game, ("start", "board", "score"), hand=1)
    tiles = settings.tiles(lambda connector: bool(connector.tile and connector.sides), "a `tile` and its `sides`")
    return settings.loaded(TilesSimulator(settings, tiles) if tiles else None)


class TilesSimulator(SearchableSimulator["TilesPosition"]):
    """The settings of a tile game, and how each tile fits each hole."""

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
        worth = listed([f"{kind} {points}" for kind, points in self.points.items()], most=8)
        scored = "tile of a region that you close" if self.by_regions else "side that you join"
        goal = f"Lay tiles so that the sides that touch fit, and score the most. Each {scored} scores: {worth}."
        profile = family_profile(tiles, settings.players, "tiles", _ENDINGS, discards=True)
        self.profile = replace(profile, board=board.name if board else None, goal=goal)
        self._fitting: dict[tuple[str, _Hole], dict[int, int]] = {}

    def _read_start(self, node: Node) -> str | None:
        cards = self.tiles.cards
        found = [
            card.id for card in cards.values() if node.text().casefold() in (card.id.casefold(), card.name.casefold())
        ]
        if not found:
            raise node.bad(f"names {quoted(node.text())}, which is no tile in play", suggest(node.text(), cards))
        return node.text() if node.text() in found else found[0]

    def start(self, seed: int, players: int) -> "TilesPosition":
        return TilesPosition(self, seed, players)

    def fitting(self, card: str, hole: _Hole) -> dict[int, int]:
        """The turns in which a tile fits a hole, each with what the sides that it joins are worth."""
        if (card, hole) not in self._fitting:
            found = self._fitting[card, hole] = {}
            for turn, tile in self.tiles.turns(self.tiles.tiles[card]).items():
                touching = [(side, other) for side, other in zip(tile.sides, hole, strict=True) if other is not None]
                if all(self.tiles.fits(*sides) for sides in touching):
                    found[turn] = sum(self._worth(*sides) for sides in touching)
        return self._fitting[card, hole]

    def _worth(self, side: Kinds, other: Kinds) -> int:
        """A side that joins by several kinds scores the best of them."""
        return max((self.points[kind] for kind in side if self.tiles.fits((kind,), other)), default=0)


class TilesPosition(DealtPosition[TileMove]):
    """A map in progress. `smart` takes the move that scores most."""

    lookahead = 0

    def __init__(self, simulator: TilesSimulator, seed: int, players: int) -> None:
        super().__init__(simulator.tiles, simulator.profile, seed, players, set_aside=simulator.first)
        self._simulator = simulator
        self._first = simulator.first or self.draw(None) or ""
        self._map: dict[Cell, GameTile] = {}
        self._laid: tuple[LaidCard, ...] = ()
        self._holes: dict[Cell, _Hole] = {}
        self._scores = [0] * players
        self._has_discards = False
        self._put(self._first, (simulator.grid.columns // 2, simulator.grid.rows // 2) if simulator.grid else (0, 0), 0)
        self.deal(simulator.hand)

    def copy(self) -> Self:
        other = super().copy()
        other._map, other._holes, other._scores = self._map.copy(), self._holes.copy(), self._scores.copy()
        return other

    def moves(self, seat: int) -> Sequence[TileMove]:
        hand, fitting = self.hands[seat], self._simulator.fitting
        return [
            TileMove(card, cell, turn)
            for card in dict.fromkeys(hand)
            for cell, hole in self._holes.items()
            for turn in fitting(card, hole)
        ] or [TileMove(hand[0])]

    def play(self, seat: int, move: TileMove) -> None:
        card, cell, turn = move
        if cell is None:
            self.lay(seat, card, "discarded")
            self._has_discards = True
        else:
            self.lay(seat, card)
            self.note_choice(seat, move)
            sides = self._simulator.fitting(card, self._holes.pop(cell))[turn]
            self._put(card, cell, turn)
            self._scores[seat] += self._closed_regions(cell) if self._simulator.by_regions else sides
        self.draw(seat)
        if not self.next_seat(lambda seat: bool(self.hands[seat])):
            best = max(self._scores)
            winners = [seat for seat, score in enumerate(self._scores) if score == best]
            self.finish("some_discarded" if self._has_discards else "all_laid", winners)

    def _put(self, card: str, cell: Cell, turn: int) -> None:
        tiles, grid = self.tiles, self._simulator.grid
        tile = self._map[cell] = tiles.turns(tiles.tiles[card])[turn]
        self._laid += (LaidCard(card, turn, cell),)
        for side, beside in enumerate(tiles.neighbors(cell)):
            if beside not in self._map and (grid is None or grid.holds(beside)):
                hole = list(self._holes.get(beside) or [None] * tiles.side_count)
                hole[tiles.opposite(side)] = tile.sides[side]
                self._holes[beside] = tuple(hole)

    def _closed_regions(self, cell: Cell) -> int:
        """What the regions that the tile in this cell has just closed are worth."""
        points, counted = 0, set[tuple[Cell, Kinds]]()
        for kinds in self._map[cell].sides:
            if kinds and (cell, kinds) not in counted and (region := self._region_if_closed(cell, kinds)):
                counted |= region
                points += self._simulator.points[kinds[0]] * len({cell for cell, _ in region})
        return points

    def _region_if_closed(self, cell: Cell, kinds: Kinds) -> set[tuple[Cell, Kinds]] | None:
        waiting = [(cell, kinds)]
        region = set(waiting)
        for cell, kinds in waiting:
            for side, beside in enumerate(self.tiles.neighbors(cell)):
                if self._map[cell].sides[side] != kinds:
                    continue
                if beside in self._holes:
                    return None
                tile = self._map.get(beside)
                if tile and (part := (beside, tile.sides[self.tiles.opposite(side)])) not in region:
                    region.add(part)
                    waiting.append(part)
        return region

    def scores(self) -> tuple[int, ...]:
        return tuple(self._scores)

    def cells(self) -> Sequence[Cell]:
        return list(self._map) if self._simulator.grid else ()

    def worth(self, seat: int) -> float:
        return self._scores[seat]

    def describe(self, seat: int, move: TileMove) -> Action:
        card, cell, turn = move
        name, shown = self.tiles.cards[card].name, ShownCard(self.tiles.deck.name, card)
        if cell is None:
            return Action("discard", f"Discard {name}, as nothing fits", shown)
        label = f"Lay {name} at column {cell[0]}, row {cell[1]}{self.turn_in_words(turn)}"
        return Action(
            f"{card}:{cell[0]}:{cell[1]}:{turn}", label, shown, self._simulator.placer.place(card, cell, turn)
        )

    def scene(self) -> Scene:
        return self._simulator.placer.scene(self._laid, () if self.ending else self._holes)

    def record_move(self, move: TileMove) -> GameRecord:
        column, row = move.cell or (None, None)
        return {"card": move.card, "column": column, "row": row, "turn": move.turn}

    def record(self) -> GameRecord:
        return self.dealt_record("tiles") | {"start": self._first}
