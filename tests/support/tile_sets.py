"""Sets of tiles and dominoes for tests and benchmarks, written as a designer would write them."""

import csv
import io
from itertools import combinations_with_replacement, product

from cardgen.connectors.claims import prove_claim
from cardgen.connectors.tiles import TileSet
from tests.support.games import codes, read, write_game

SQUARE = "sides: [a, b, c, d], tile: square"
HEX = "sides: [a, b, c, d, e, f], tile: hex"
PATHS = "tile: square, ports: 2, paths: a"


def write_tiles(folder, rows, connector, deck="", more=""):
    """A game whose cards t0, t1... are `rows`, each a count and then the columns a, b... Its connector is line 3."""
    table = io.StringIO()
    header = ["name", "count", *"abcdefg"[: len(rows[0]) - 1]]
    csv.writer(table, lineterminator="\n").writerows([header, *([f"t{n}", *row] for n, row in enumerate(rows))])
    text = f"decks: {{tiles: {{cards: t.csv, {deck}}}}}\nconnectors:\n  land: {{{connector}}}\n{more}"
    return write_game(folder, {"game.yaml": text, "t.csv": table.getvalue()})


def tile_set(*args, **options):
    found = read(write_tiles(*args, **options))
    assert codes(found) == []
    return TileSet(found.game, found.game.connectors[0])


def findings(*args, **options):
    """What is found for each of the connector's claims."""
    tiles = tile_set(*args, **options)
    return [prove_claim(tiles, claim) for claim in tiles.connector.claims]


def dominoes(highest):
    """The rows and the connector of a double-`highest` set."""
    pips = list(range(highest + 1))
    return [(1, *ends) for ends in combinations_with_replacement(pips, 2)], f"kinds: {pips}, sides: [a, b]"


def all_squares(colors):
    """The rows and the connector of every square in these one-letter colors. With three, they are MacMahon's 24."""
    squares = {min(sides[n:] + sides[:n] for n in range(4)) for sides in product(colors, repeat=4)}
    return [(1, *sides) for sides in sorted(squares)], f"kinds: [{', '.join(colors)}], {SQUARE}"


def cut_puzzle(columns, rows, colors, chance):
    """The rows and the connector of a grid with random joints and a border of k0, cut apart and shuffled."""
    across = [[chance.randint(1, colors) * (0 < x < columns) for x in range(columns + 1)] for _ in range(rows)]
    down = [[chance.randint(1, colors) * (0 < y < rows) for _ in range(columns)] for y in range(rows + 1)]
    tiles = [(down[y][x], across[y][x + 1], down[y + 1][x], across[y][x]) for y in range(rows) for x in range(columns)]
    chance.shuffle(tiles)
    kinds = ", ".join(f"k{n}" for n in sorted({n for tile in tiles for n in tile}))
    return [(1, *(f"k{n}" for n in tile)) for tile in tiles], f"kinds: [{kinds}], {SQUARE}"
