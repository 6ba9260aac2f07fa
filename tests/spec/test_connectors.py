"""Reading a connector's tile, paths and claims."""

import pytest

from tests.support.games import read, write_game
from tests.support.tile_sets import HEX, PATHS, SQUARE, write_tiles

BOARDS = """boards:
  map: {size: a4, front: b.svg, grid: {columns: 3, rows: 2, cell: 40mm}}
  plain: {size: a4, front: b.svg}
"""
KINDS = "kinds: [r, g]"


def read_connector(folder, connector, deck=""):
    write_game(folder, {"b.svg": "<svg/>"})
    return read(write_tiles(folder, [(1, "r,g", *"rrrrr")], connector, deck, BOARDS))


@pytest.mark.parametrize("claims", ["[{fill: 3x2, border: R}]", "{fill: map, border: r}", "[{border: r, fill: 3 × 2}]"])
def test_a_grid_is_a_size_or_a_board(tmp_path, claims):
    (claim,) = read_connector(tmp_path, f"{KINDS}, {SQUARE}, prove: {claims}").game.connectors[0].claims
    assert (claim.name, claim.columns, claim.rows, claim.border) == ("fill", 3, 2, "r")


@pytest.mark.parametrize(
    ("connector", "code", "words"),
    [
        (f"{KINDS}, sides: [a, b, c], tile: square", "bad-value", "has 4 sides, but sides names 3"),
        (f"{KINDS}, sides: [a, b, c, d], tile: hex", "bad-value", "has 6 sides, but sides names 4"),
        (f"{KINDS}, sides: [a, b], tile: round", "bad-value", "use square or hex"),
        (f"{KINDS}, {SQUARE}, meets: e", "bad-value", "cannot go with meets"),
        (f"{KINDS}, sides: [a, b, c], turns: false", "bad-value", "needs a tile"),
        (f"{KINDS}, sides: a, meets: b, turns: true", "bad-value", "cannot be true with meets"),
        (f"{KINDS}, {SQUARE}, turns: often", "bad-value", "true or false"),
        ("ports: 2, paths: a", "missing-key", "add tile"),
        ("tile: square, paths: a", "missing-key", "add ports"),
        ("tile: square, ports: 2", "missing-key", "add paths"),
        (f"{KINDS}, {PATHS}", "missing-key", "add sides"),
        ("tile: square, ports: 0, paths: a", "bad-value", "1 or more"),
        ("tile: square, ports: 13, paths: a", "over-limit", "limit of 12"),
        ("tile: square, ports: 2, paths: lines", "missing-column", "lines"),
        (f"{KINDS}, {SQUARE}, prove: [ring]", "bad-value", "ring does not suit land"),
        (f"{KINDS}, sides: [a, b, c], prove: [distinct]", "bad-value", "distinct does not suit land"),
        (f"{KINDS}, sides: [a, b], prove: [fill: 2 x 2]", "bad-value", "fill does not suit land"),
        (f"{KINDS}, {SQUARE}, prove: [complete]", "bad-value", '"t0" has several on a'),
        (f"{PATHS}, prove: [distnct]", "bad-value", 'did you mean "distinct"'),
        (f"{PATHS}, prove: [distinct: true]", "bad-value", "takes none"),
        (f"{PATHS}, prove: [fill]", "bad-value", "must say what to fill"),
        (f"{PATHS}, prove: [fill: 0 x 2]", "bad-value", "COLUMNS x ROWS"),
        (f"{PATHS}, prove: [fill: maps]", "bad-value", 'did you mean "map"'),
        (f"{PATHS}, prove: [fill: plain]", "bad-value", "has no grid"),
        (f"{KINDS}, {HEX}, prove: [fill: map]", "bad-value", "a board of square cells"),
        (f"{PATHS}, prove: [fill: 201 x 2]", "over-limit", "limit of 200"),
        (f"{PATHS}, prove: [{'distinct, ' * 21}]", "over-limit", "limit of 20"),
        (f"{KINDS}, {SQUARE}, prove: [{{fill: 2 x 2, border: sea}}]", "unknown-kind", "use r or g"),
        (f"{KINDS}, {SQUARE}, prove: [fill: 2 x 2, border: r]", "missing-key", "fill"),
    ],
)
def test_a_mistake_is_one_error_at_its_line(tmp_path, connector, code, words):
    (found,) = read_connector(tmp_path, connector).diagnostics
    assert (found.code, found.line) == (code, 3)
    assert words in str(found)


def test_a_hexagon_is_no_square_tile(tmp_path):
    (found,) = read_connector(tmp_path, PATHS, "shape: hex, size: 50mm").diagnostics
    assert "has six sides" in found.message
