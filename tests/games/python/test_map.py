"""The map of rules in Python, on the manual's game with followers."""

import json
from random import Random

import pytest

from tests.support.maps import SIDES, rules_of, write_tiles
from tests.support.python_rules import broken_at, write_manual_game
from tests.support.tiny_game import edit


def lay(table, name, cell, turn):
    card = next(card for card in table.stock if card.name == name)
    table.map.lay(card, table.stock, (cell, turn))


def test_regions_join_close_and_count_their_pieces(tmp_path):
    table = rules_of(write_manual_game(tmp_path, "Hamlets")).table(1, 3)
    tiles = table.add_map()
    lay(table, "Two gates", (0, 0), 0)
    north, field, south = tiles.regions((0, 0))
    assert (north.kind, field.kind, north.points, field.points) == ("town", "field", 2, 1) and north != south
    tiles.add_piece(0, north)
    tiles.add_piece(2, south)
    tiles.add_piece(2, (0, 0), "monk")
    lay(table, "Corner", (0, -1), 1)
    assert not tiles.regions((0, 0))[0].closed
    lay(table, "Gate", (1, -1), 3)
    town = next(region for region in tiles.regions((1, -1)) if region.kind == "town")
    assert town.closed and town == tiles.regions((0, 0))[0] and len(town.cells) == 3
    assert [tile.name for tile in town.tiles] == ["Gate", "Corner", "Two gates"]
    tiles.add_piece(1, town)
    assert tiles.leaders(town) == [0, 1] and tiles.leaders((0, 0)) == [2] and tiles.leaders((5, 5)) == []
    tiles.add_piece(1, town)
    assert tiles.leaders(town) == [1] and len(tiles.remove_pieces(town)) == 3 and len(tiles.pieces()) == 2
    assert [bool(tiles.tile(cell)) for cell in tiles.neighbors((0, 0))] == [True, False, False, False]
    assert sum(bool(tiles.tile(cell)) for cell in tiles.neighbors((0, 0), corners=True)) == 2


def test_two_towns_stay_two_when_their_tile_is_turned(tmp_path):
    table = rules_of(write_manual_game(tmp_path, "Hamlets")).table(1, 2)
    table.add_map()
    lay(table, "Gate", (0, 0), 0)
    lay(table, "Two gates", (0, 1), 1)
    assert [region.side for region in table.map.regions((0, 1)) if region.kind == "town"] == [1, 3]


@pytest.mark.parametrize("shape", SIDES)
def test_a_board_bounds_the_map_and_its_edge_closes_regions(tmp_path, shape):
    game = write_tiles(tmp_path, "", {name: ["sea"] * SIDES[shape] for name in "abcdef"}, shape)
    edit(game / "game.yaml", "rules: tiles", "rules: rules.py")
    (game / "rules.py").write_text(
        "def setup(table): table.add_map(board='mat')\n"
        "def moves(table, seat): return [(table.stock[-1], place) for place in table.map.places(table.stock[-1])]\n"
        "def play(table, seat, move): table.map.lay(move[0], table.stock, move[1])\n"
        "def result(table): return [0] if any(region.closed for region in table.map.regions()) else None\n"
    )
    outcome = rules_of(game).play(1, ["random"] * 2, scene=True)
    assert outcome.length == len({(card.x, card.y) for card in outcome.scene.cards}) == 4 * 3
    assert outcome.scene.board == "mat"


def test_play_is_given_the_places_the_spots_and_the_pieces(tmp_path):
    position, rng, followers = rules_of(write_manual_game(tmp_path, "Hamlets")).start(2, 2), Random(1), 0
    while seats := position.to_move():
        moves, before = position.moves(seats[0]), position.scene()
        assert len({position.describe(seats[0], move).key for move in moves}) == len(moves)
        action = position.describe(seats[0], move := rng.choice(moves))
        assert position.scene() == before
        position.play(seats[0], move)
        scene = position.scene()
        if action.place:
            assert action.place.x in [card.x for card in scene.cards] and " of " in action.label
        if len(scene.pieces) > len(before.pieces):
            followers += 1
            assert (scene.pieces[-1].x, scene.pieces[-1].y, scene.pieces[-1].seat) == (*action.spot[:2], seats[0])
    moves = json.loads(json.dumps(position.record()))["moves"]
    assert followers and set(moves[0]["move"][2]) == {"column", "row", "turn"}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("table.add_map()", "table.add_map('sea')", "name land"),
        ("table.add_map()", "table.add_map(board='mat')", 'no board "mat"'),
        ("table.hands[seat], move[2])", "table.hands[seat], ((9, 9), 0))", "cannot be laid"),
        ("table.hands[seat], move[2])", "table.hands[seat])", "cannot be laid"),
        ("table.map.places(tile)", "table.map.places(tile.name)", "is no tile"),
        ("table.map.regions(table.laid)", "table.map.regions(table.map[-1])", "is no cell"),
        ('table.zone("discards")', "table.put(table.map[0], table.map, table.stock)", "stays on the map"),
        ("add_piece(seat, move[1])", "add_piece(move[1], seat)", "belongs to a seat"),
    ],
)
def test_a_mistake_is_an_error_at_its_line(tmp_path, old, new, words):
    message, line = broken_at(write_manual_game(tmp_path, "Hamlets", (old, new)))
    assert words in message and new in line
