"""The map that rules in Python are given: a zone of tiles, with regions and pieces. The manual describes it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from cardgen.connectors.placing import TilePlacer
from cardgen.connectors.tile_map import TileMap
from cardgen.connectors.tiles import Cell
from cardgen.diagnostics import quoted
from cardgen.games.python.cards import CardCopy, RulesCard


class MapCell(NamedTuple):
    """A cell of the map, with a tile or without."""

    column: int
    row: int


class MapPlace(NamedTuple):
    """Where a tile fits. `turn` counts sides, clockwise."""

    cell: MapCell
    turn: int


class MapPiece(NamedTuple):
    """A seat's piece, in the region of one side of a tile. With no `side`, it is on the cell itself."""

    seat: int
    cell: MapCell
    side: int | None
    name: str


@dataclass(frozen=True, slots=True)
class MapRegion:
    """A town, a road or the like, as it was when it was asked for. `points` are those of its kind."""

    kind: str = field(compare=False)
    points: int = field(compare=False)
    closed: bool = field(compare=False)
    cells: tuple[MapCell, ...] = field(compare=False)
    tiles: tuple[RulesCard, ...] = field(compare=False)
    side: int = field(compare=False)
    """With the first of the cells, where a piece comes to stand."""
    _sides: frozenset[tuple[Cell, int]] = field(repr=False)


class RulesMap(list[RulesCard]):
    """The tiles that are laid, in that order, and the pieces on them."""

    def __init__(self, layout: TileMap, placer: TilePlacer, points: Mapping[str, int], players: int) -> None:
        self._layout, self._placer, self._points, self._players = layout, placer, points, players
        self._pieces: tuple[MapPiece, ...] = ()
        # Bots ask for the same at every move that they try. Copies share these, and `lay` replaces the first two.
        self._index: dict[Cell, int] = {}
        self._regions: dict[Cell | None, list[MapRegion]] = {}
        self._neighbors: dict[tuple[Cell, bool], list[MapCell]] = {}

    def copy(self) -> "RulesMap":
        other = list.__new__(RulesMap)
        other[:], other.__dict__ = self, vars(self) | {"_layout": self._layout.copy()}
        return other

    def places(self, card: RulesCard) -> list[MapPlace]:
        """Every cell and turn in which a tile fits. On an empty map, that is the middle."""
        if not isinstance(card, RulesCard) or card._shown.deck != self._layout.tiles.deck.name:
            raise ValueError(f"{card!r} is no tile of the deck {quoted(self._layout.tiles.deck.name)}")
        return [*map(_place, self._layout.places(card.id))]

    def lay(self, card: RulesCard, source: list[RulesCard], place: MapPlace | None = None) -> None:
        """Move a tile from a zone to one of its places. The first tile needs none."""
        places = self.places(card)
        place = place or (None if self else places[0])
        if place is None or place not in places:
            raise ValueError(f"{quoted(card.name)} cannot be laid at {place}: give one of table.map.places(card)")
        take_card(card, source)
        self._index, self._regions = self._index | {MapCell(*place[0]): len(self)}, {}
        self.append(card)
        self._layout.lay(card.id, *place)

    def cells(self) -> list[MapCell]:
        """The cells that have a tile."""
        return [*self._index]  # type: ignore[list-item]

    def tile(self, cell: Cell) -> RulesCard | None:
        """The tile in a cell, if it has one."""
        return self[self._index[cell]] if _cell(cell) in self._index else None

    def neighbors(self, cell: Cell, corners: bool = False) -> list[MapCell]:
        """The cells that touch this one, with a tile or without. With `corners`, a square has eight."""
        if (key := (_cell(cell), corners)) not in self._neighbors:
            tiles, (column, row) = self._layout.tiles, cell
            around = [*tiles.neighbors(cell)]
            if corners and tiles.side_count == 4:
                around += product((column - 1, column + 1), (row - 1, row + 1))
            self._neighbors[key] = [*map(_map_cell, filter(self._layout.holds, around))]
        return self._neighbors[key].copy()

    def regions(self, cell: Cell | None = None) -> list[MapRegion]:
        """The regions that the tile in a cell is part of, or all on the map."""
        if cell is not None and _cell(cell) not in self._index:
            return []
        if (found := self._regions.get(cell)) is None:
            found = []
            for first, side, kind, region in self._layout.regions(self._index if cell is None else [cell]):
                cells = tuple(map(_map_cell, {first: None} | region.cells))
                tiles = tuple(map(self.__getitem__, map(self._index.__getitem__, cells)))
                found.append(MapRegion(kind, self._points[kind], not region.gaps, cells, tiles, side, region.sides))
            # A tile that holds state is another object on each copy of the table.
            if CardCopy not in map(type, self):
                self._regions[cell] = found
        return found.copy()

    def add_piece(self, seat: int, where: MapRegion | Cell, name: str = "") -> None:
        """Put a piece of a seat's in a region, or on a cell."""
        if type(seat) is not int or not 0 <= seat < self._players:
            raise ValueError(f"a piece belongs to a seat, from 0 to {self._players - 1}, and not to {seat!r}")
        cell, side = (where.cells[0], where.side) if isinstance(where, MapRegion) else (_cell(where), None)
        if not self._layout.holds(cell):
            raise ValueError(f"the board has no cell {tuple(cell)}")
        self._pieces += (MapPiece(seat, MapCell(*cell), side, str(name)),)

    def pieces(self, where: MapRegion | Cell | None = None) -> list[MapPiece]:
        """The pieces in a region, or on a cell itself, or all of them."""
        if where is None:
            return [*self._pieces]
        sides = where._sides if isinstance(where, MapRegion) else {(_cell(where), None)}
        return [piece for piece in self._pieces if (piece.cell, piece.side) in sides]

    def remove_pieces(self, where: MapRegion | MapPiece | Cell) -> list[MapPiece]:
        """Take off the pieces in a region or on a cell, or one piece, and return them."""
        taken, left = [where] if isinstance(where, MapPiece) else self.pieces(where), [*self._pieces]
        for piece in taken:
            if piece not in left:
                raise ValueError("that piece is not on the map")
            left.remove(piece)
        self._pieces = tuple(left)
        return taken

    def leaders(self, where: MapRegion | Cell) -> list[int]:
        """The seats that have the most pieces in a region or on a cell. With no pieces there, none."""
        counts = Counter(piece.seat for piece in self.pieces(where))
        return sorted(seat for seat, count in counts.items() if count == max(counts.values()))


def take_card(card: RulesCard, source: list[RulesCard]) -> None:
    """Take a card out of a zone. If the top card is such a copy, it is that one."""
    if not isinstance(card, RulesCard) or not isinstance(source, list):
        raise TypeError("give the card first, and then the zone that it is in")
    if type(source) is RulesMap:
        raise ValueError("a tile stays on the map: give it any state before it is laid")
    if source and source[-1] is card:
        source.pop()
    elif card in source:
        source.remove(card)
    else:
        raise ValueError(f"{quoted(card.name)} is not in the zone that it should leave")


_map_cell = lru_cache(4096)(MapCell._make)


@lru_cache(4096)
def _place(place: tuple[Cell, int]) -> MapPlace:
    return MapPlace(_map_cell(place[0]), place[1])


def _cell(cell: Cell) -> Cell:
    if not (isinstance(cell, tuple) and len(cell) == 2 and type(cell[0]) is type(cell[1]) is int):
        raise TypeError(f"{cell!r} is no cell: give (column, row), or a place's or a piece's `cell`")
    return cell
