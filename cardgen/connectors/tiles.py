"""What fits where: a connector's tiles, their turns, the cells beside a cell, and the paths that cross them.

A two-sided card in a chain is a tile too. Its sides are its left and its right, and one turn swaps them.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardgen.connectors.matching import kind_key
from cardgen.diagnostics import listed, quoted
from cardgen.model.game import Connector, Game
from cardgen.model.table import column_key, parse_list

Cell = tuple[int, int]
"""A column and a row."""

Kinds = tuple[str, ...]
"""The declared names of the kinds on one side, sorted. A blank side has none."""

Hole = tuple[Kinds | None, ...]
"""What faces each side of an empty cell: the side of a tile, or nothing."""

_PATH = re.compile(r"([0-9]{1,9})\s*[-–—]\s*([0-9]{1,9})")
_SQUARE_STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))
# The step across each side: from an even row and an odd one, or for flat-hex an even column and an odd one.
_STEPS = {
    "square": (_SQUARE_STEPS, _SQUARE_STEPS),
    "hex": (
        ((0, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (-1, -1)),
        ((1, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (0, -1)),
    ),
    "flat-hex": (
        ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1)),
        ((0, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)),
    ),
}


class GameTile(NamedTuple):
    """A tile as it lies: the kinds on its sides, clockwise, and where the path from each port leads."""

    sides: tuple[Kinds, ...]
    exits: tuple[int, ...] = ()
    """Ports count from 1: the path from port p leads to `exits[p - 1]`."""
    groups: tuple[tuple[int, ...], ...] = ()
    """For each side, the sides that belong with it. Empty if those are simply the sides of its kind."""

    def turned(self, steps: int) -> "GameTile":
        """The tile turned clockwise, so that side i lies where side i + steps was."""
        steps %= len(self.sides)
        ports = len(self.exits)
        shift = steps * ports // len(self.sides)
        exits = tuple((self.exits[port - shift] + shift - 1) % ports + 1 for port in range(ports))
        groups = self.groups[-steps:] + self.groups[:-steps]
        moved = tuple(tuple(sorted((side + steps) % len(groups) for side in group)) for group in groups)
        return GameTile(self.sides[-steps:] + self.sides[:-steps], exits, moved)

    def group_of(self, side: int) -> Sequence[int]:
        """The sides that are in one region with this one on this tile, and it too."""
        sides = self.sides
        return self.groups[side] if self.groups else [own for own, kinds in enumerate(sides) if kinds == sides[side]]

    @property
    def paths(self) -> tuple[tuple[int, int], ...]:
        """The two ports of each path, the lower first."""
        return tuple((port, other) for port, other in enumerate(self.exits, 1) if port < other)


class TileSet:
    """The cards in play of a connector that `has_tiles`, by id, and the rules by which they fit."""

    def __init__(self, game: Game, connector: Connector) -> None:
        deck = game.deck(connector.columns[0].deck)
        assert deck is not None and connector.has_tiles
        self.connector, self.deck = connector, deck
        self.side_count = connector.side_count
        self.cards = {card.id: card for card in deck.in_play}
        self.copies = {card.id: card.count * max(1, len(deck.variants)) for card in deck.in_play}
        """How many of each are printed, in all variants together."""
        self._names = {kind_key(kind.name): kind.name for kind in connector.kinds}
        self._partners: dict[str, set[str]] = {}
        for first, second in connector.pairs:
            self._partners.setdefault(first, set()).add(second)
            self._partners.setdefault(second, set()).add(first)
        # Bots ask for these at every move that they try.
        self._across: dict[tuple[Cell, int], tuple[Cell, int]] = {}
        self._fitting: dict[tuple[str, Hole], list[int]] = {}
        self._neighbors: dict[Cell, Sequence[Cell]] = {}
        self._turns: dict[GameTile, dict[int, GameTile]] = {}
        self.tiles = {card.id: self.read(card.fields) for card in deck.in_play}
        """Each card unturned."""

    def read(self, fields: Mapping[str, str]) -> GameTile:
        """A row's tile. Unknown kinds, and bad paths or regions, which `check_connectors` reports, are left out."""
        connector = self.connector
        cells = [fields[side.column] for side in (*connector.meets, *connector.sides)] or [""] * self.side_count
        keys = ({kind_key(word) for word in parse_list(cell)} for cell in cells)
        sides = tuple(tuple(sorted(self._names[key] for key in side if key in self._names)) for side in keys)
        try:
            exits = parse_paths(fields[connector.paths.column], connector) if connector.paths else ()
            return GameTile(sides, exits, parse_groups(fields, connector))
        except ValueError:
            return GameTile(sides)

    def names(self, cards: Sequence[str]) -> str:
        """The first few of these cards' names, for a message."""
        return listed([quoted(self.cards[card].name) for card in cards], most=3)

    def turns(self, tile: GameTile) -> Mapping[int, GameTile]:
        """The distinct ways in which a tile may lie, each under the least turn that gives it."""
        if tile not in self._turns:
            least: dict[GameTile, int] = {}
            for turn in range(self.side_count if self.connector.turns else 1):
                least.setdefault(tile.turned(turn), turn)
            self._turns[tile] = {turn: turned for turned, turn in least.items()}
        return self._turns[tile]

    def card_with_several_kinds(self) -> str | None:
        """The id of a card with more than one kind on a side, if there is one."""
        return next((card for card, tile in self.tiles.items() if any(len(side) > 1 for side in tile.sides)), None)

    def canonical(self, tile: GameTile) -> GameTile:
        """One and the same value for all tiles that can be turned into each other."""
        return min(self.turns(tile).values())

    def partners(self, kind: str) -> Kinds:
        """The kinds that this one joins."""
        return tuple(sorted(self._partners.get(kind, (kind,))))

    def fits(self, side: Kinds, other: Kinds) -> bool:
        """Whether two sides may touch: they join, or both are blank."""
        return any(partner in other for kind in side for partner in self.partners(kind)) or not (side or other)

    def fitting(self, card: str, hole: Hole) -> Sequence[int]:
        """The distinct turns in which a tile fits a hole."""
        if (turns := self._fitting.get((card, hole))) is None:
            turns = self._fitting[card, hole] = [
                turn
                for turn, tile in self.turns(self.tiles[card]).items()
                if all(other is None or self.fits(side, other) for side, other in zip(tile.sides, hole, strict=True))
            ]
        return turns

    def opposite(self, side: int) -> int:
        """The side of the next tile that this side touches."""
        return (side + self.side_count // 2) % self.side_count

    def neighbors(self, cell: Cell) -> Sequence[Cell]:
        """The cell across each side, in the order of the sides. For a connector with `tile`."""
        if cell not in self._neighbors:
            column, row = cell
            shape = self.connector.tile or "square"
            steps = _STEPS[shape][(column if shape == "flat-hex" else row) % 2]
            self._neighbors[cell] = [(column + right, row + down) for right, down in steps]
        return self._neighbors[cell]

    def fits_at(self, laid: Mapping[Cell, GameTile], cell: Cell, tile: GameTile) -> bool:
        """Whether a tile in this cell would fit every tile that it touches."""
        return all(
            self.fits(tile.sides[side], laid[beside].sides[self.opposite(side)])
            for side, beside in enumerate(self.neighbors(cell))
            if beside in laid
        )

    def across(self, cell: Cell, port: int) -> tuple[Cell, int]:
        """The next cell's port that touches this port."""
        if (cell, port) not in self._across:
            ports = self.connector.ports
            side, place = divmod(port - 1, ports)
            self._across[cell, port] = self.neighbors(cell)[side], self.opposite(side) * ports + ports - place
        return self._across[cell, port]

    def follow(self, laid: Mapping[Cell, GameTile], cell: Cell, port: int) -> tuple[Cell, int]:
        """The empty cell, and its port, that a pawn faces at the end of the path that enters `cell` by `port`.

        On a closed loop, it comes back to where it began.
        """
        start = cell, port
        while cell in laid:
            cell, port = self.across(cell, laid[cell].exits[port - 1])
            if (cell, port) == start:
                break
        return cell, port


def parse_paths(text: str, connector: Connector) -> tuple[int, ...]:
    """A cell like `1-4, 2-3` as a tile's `exits`. Raises ValueError, with words that follow a card's name."""
    exits = [0] * (connector.ports * connector.side_count)
    for word in parse_list(text):
        if not (match := _PATH.fullmatch(word)):
            raise ValueError(f"has the path {quoted(word)}, which is not two ports with a dash between them")
        first, second = int(match[1]), int(match[2])
        for port, other in ((first, second), (second, first)):
            if not 1 <= port <= len(exits):
                raise ValueError(f"has a path to port {port}, but its ports are 1 to {len(exits)}")
            if exits[port - 1]:
                raise ValueError(f"uses port {port} twice")
            exits[port - 1] = other
    if unused := [str(port) for port, other in enumerate(exits, 1) if not other]:
        raise ValueError(f"has no path at port {listed(unused, 'or')}")
    return tuple(exits)


def parse_groups(fields: Mapping[str, str], connector: Connector) -> tuple[tuple[int, ...], ...]:
    """A row's cell like `top + right, bottom` as its tile's `groups`. Raises ValueError, as `parse_paths` does."""
    if connector.regions is None:
        return ()
    columns = [side.column for side in connector.sides]
    kinds = [frozenset(map(kind_key, parse_list(fields[column]))) for column in columns]
    named: dict[int, int] = {}
    for number, group in enumerate(parse_list(fields[connector.regions.column])):
        words = [word.strip() for word in group.split("+")]
        for word in words:
            if column_key(word) not in columns:
                raise ValueError(f"has {quoted(word)} among its regions, which is none of {listed(columns, 'or')}")
            if (side := columns.index(column_key(word))) in named:
                raise ValueError(f"has {quoted(word)} twice among its regions")
            if kinds[side] != kinds[columns.index(column_key(words[0]))]:
                raise ValueError(f"has {quoted(group)} as one region, but those sides are of different kinds")
            named[side] = number
    keys = [(kind, named.get(side)) for side, kind in enumerate(kinds)]
    if len(set(keys)) == len(set(kinds)):
        return ()
    return tuple(tuple(side for side, other in enumerate(keys) if other == key) for key in keys)


def paths_text(tile: GameTile) -> str:
    """A tile's paths as a table's cell."""
    return ", ".join(f"{port}-{other}" for port, other in tile.paths)
