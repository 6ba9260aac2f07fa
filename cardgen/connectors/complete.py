"""Finds the tiles that a set has twice, and those that it lacks."""

import math
from collections.abc import Iterator
from itertools import product

from cardgen.connectors.tiles import GameTile, Kinds, TileSet


def twins(tiles: TileSet) -> list[list[str]]:
    """The groups of designs that can be turned into each other, by id."""
    alike: dict[GameTile, list[str]] = {}
    for card, tile in tiles.tiles.items():
        alike.setdefault(tiles.canonical(tile), []).append(card)
    return [cards for cards in alike.values() if len(cards) > 1]


def card_with_several_kinds(tiles: TileSet) -> str | None:
    """A card with more than one kind on a side. In a set that has one, missing tiles have no meaning."""
    return next((card for card, tile in tiles.tiles.items() if any(len(side) > 1 for side in tile.sides)), None)


def count_possible(tiles: TileSet) -> int:
    """How many tiles the kinds and ports allow, counting each once whatever its turns.

    By Burnside's lemma, that is the mean over all turns of the tiles that the turn leaves unchanged.
    """
    sides, total = tiles.side_count, 0
    turns = range(sides if tiles.connector.turns else 1)
    for turn in turns:
        cycles = math.gcd(turn, sides)
        total += len(_choices(tiles)) ** cycles * _unchanged_paths(cycles * tiles.connector.ports, sides // cycles)
    return total // len(turns)


def count_missing(tiles: TileSet) -> int:
    """How many tiles `missing` would give."""
    return count_possible(tiles) - len(_present(tiles))


def missing(tiles: TileSet) -> Iterator[GameTile]:
    """Each tile that the kinds and ports allow and the set lacks, once, in the order of the kinds."""
    seen = _present(tiles)
    ports = tuple(range(1, tiles.connector.ports * tiles.side_count + 1))
    for sides in product(_choices(tiles), repeat=tiles.side_count):
        for exits in _pairings(ports):
            tile = GameTile(sides, tuple(exits[port] for port in ports))
            if (canonical := tiles.canonical(tile)) not in seen:
                seen.add(canonical)
                yield tile


def _choices(tiles: TileSet) -> list[Kinds]:
    return [(kind.name,) for kind in tiles.connector.kinds] or [()]


def _present(tiles: TileSet) -> set[GameTile]:
    allowed = set(_choices(tiles))
    return {tiles.canonical(tile) for tile in tiles.tiles.values() if allowed.issuperset(tile.sides)}


def _pairings(ports: tuple[int, ...]) -> Iterator[dict[int, int]]:
    if not ports:
        yield {}
    for place in range(1, len(ports)):
        for rest in _pairings(ports[1:place] + ports[place + 1 :]):
            yield {ports[0]: ports[place], ports[place]: ports[0], **rest}


def _unchanged_paths(cycles: int, length: int) -> int:
    """The ways to pair all ports that a turn leaves unchanged, if it moves them round `cycles` cycles of one length.

    A cycle is paired with another in `length` ways, or, if its length is even, each port with the one opposite.
    """
    before, ways = 0, 1
    for others in range(cycles):
        before, ways = ways, (length % 2 == 0) * ways + others * length * before
    return ways
