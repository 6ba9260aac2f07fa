"""What fits where."""

import math
from itertools import product

import pytest

from cardgen.connectors.check import check_connectors
from cardgen.connectors.tiles import GameTile, paths_text
from cardgen.model.game import Grid
from cardgen.units import Size
from tests.support.games import codes, read
from tests.support.tile_sets import HEX, PATHS, SQUARE, tile_set, write_tiles

SHAPES = {"square": ("square", ""), "hex": ("hex", "shape: hex, size: 50mm"), "flat-hex": ("hex", "")}


def test_a_turn_moves_sides_and_ports_clockwise(tmp_path):
    connector = f"kinds: [R, g], {SQUARE}, ports: 2, paths: e"
    tile = tile_set(tmp_path, [(1, "r", "G", "", "g, r", "1-2, 3-8, 4-5, 6-7")], connector).tiles["t0"]
    assert tile.sides == (("R",), ("g",), (), ("R", "g"))
    assert tile.turned(1).sides == (("R", "g"), ("R",), ("g",), ())
    assert paths_text(tile.turned(1)) == "1-8, 2-5, 3-4, 6-7"
    assert tile.turned(0) == tile.turned(4) == tile.turned(1).turned(3) == tile


@pytest.mark.parametrize(
    ("sides", "connector", "turns"),
    [
        ("rrrr", SQUARE, [0]),
        ("rgrg", SQUARE, [0, 1]),
        ("rrgg", SQUARE, [0, 1, 2, 3]),
        ("rrgg", f"{SQUARE}, turns: false", [0]),
        ("rrgrrg", HEX, [0, 1, 2]),
        ("rg", "sides: [a, b]", [0, 1]),
        ("rg", "sides: [b], meets: [a]", [0]),
    ],
)
def test_turns_that_give_the_same_sides_are_one(tmp_path, sides, connector, turns):
    tiles = tile_set(tmp_path, [(1, *sides)], f"kinds: [r, g], {connector}")
    assert list(tiles.turns(tiles.tiles["t0"])) == turns
    assert tiles.tiles["t0"] == GameTile(tuple((kind,) for kind in sides))


def test_sides_fit_by_a_shared_kind_or_a_pair_and_a_blank_fits_only_a_blank(tmp_path):
    tiles = tile_set(tmp_path, [(1, "r", "r")], "kinds: [r, plug, socket], sides: [a, b], pairs: [[plug, socket]]")
    sides = [(), ("r",), ("plug",), ("r", "socket")]
    fitting = [(a, b) for a, b in product(range(4), repeat=2) if tiles.fits(sides[a], sides[b])]
    assert fitting == [(0, 0), (1, 1), (1, 3), (2, 3), (3, 1), (3, 2), (3, 3)]


@pytest.mark.parametrize("shape", SHAPES)
def test_ports_that_touch_lie_at_one_point_of_the_printed_grid(tmp_path, shape):
    tile, deck = SHAPES[shape]
    tiles, grid = tile_set(tmp_path, [(1, "")], f"tile: {tile}, ports: 2, paths: a", deck), Grid(4, 4, 50, shape)

    def point(cell, port):
        corners = grid.outline(Size(300, 300), *cell).polygon
        side, place = divmod(port - 1, 2)
        start, end = corners[side], corners[(side + 1) % len(corners)]
        return [a + (b - a) * (place + 1) / 3 for a, b in zip(start, end, strict=True)]

    for cell, port in product(product(range(-2, 2), repeat=2), range(1, 2 * tiles.side_count + 1)):
        other = tiles.across(cell, port)
        assert other[0] != cell
        assert math.dist(point(cell, port), point(*other)) < 1e-6


def test_a_path_is_followed_to_an_empty_cell_or_round_its_loop(tmp_path):
    tiles = tile_set(tmp_path, [(1, "1-6, 2-5, 3-8, 4-7"), (1, "1-2, 3-4, 5-6, 7-8")], PATHS)
    straight, back = tiles.tiles.values()
    assert tiles.follow({(0, 0): straight, (1, 0): straight}, (0, 0), 8) == ((2, 0), 8)
    assert tiles.follow({(0, 0): straight, (1, 0): back}, (0, 0), 8) == ((-1, 0), 4)
    assert tiles.follow({(0, 0): back, (1, 0): back}, (0, 0), 3) == ((0, 0), 3)


@pytest.mark.parametrize(
    ("cell", "problem"),
    [
        ("1-4, 2-7, 3-5, 6-4", "uses port 4 twice"),
        ("1-1, 2-7, 3-5, 6-8", "uses port 1 twice"),
        ("1-4, 2-7, 3-5", "has no path at port 6 or 8"),
        ("1-4, 2-7, 3-5, 6-9", "has a path to port 9, but its ports are 1 to 8"),
        ("0-4", "has a path to port 0, but its ports are 1 to 8"),
        ("1 to 4, x", 'has the path "1 to 4", which is not two ports with a dash between them'),
    ],
)
def test_a_cell_that_does_not_use_each_port_once_has_one_error(tmp_path, cell, problem):
    rows = [(1, "4–1,2 - 7, 3-5, 6-8"), (1, cell), (0, "shelved")]
    (found,) = check_connectors(read(write_tiles(tmp_path, rows, PATHS)).game).diagnostics
    assert (found.code, found.line, found.column, found.message) == ("bad-path", 3, 3, f'"t1" {problem}')


@pytest.mark.parametrize(("turns", "dead"), [("true", []), ("false", ["dead-connector"] * 2)])
def test_a_tile_that_is_never_turned_needs_a_partner_on_the_opposite_side(tmp_path, turns, dead):
    game = read(write_tiles(tmp_path, [(2, *"grrr")], f"kinds: [r, g], {SQUARE}, turns: {turns}")).game
    assert codes(check_connectors(game)) == dead
