"""`rules: paths`: its games against a referee, and its settings."""

from random import Random

import pytest

from cardgen import bundled
from cardgen.games.families.paths import PathMove
from cardgen.pipeline.validate import validate_game
from tests.support.maps import SIDES, paths_referee, rules_of, write_paths


def some_tiles(shape, count=14):
    shuffled = (Random(n).sample(range(1, 2 * SIDES[shape] + 1), 2 * SIDES[shape]) for n in range(count))
    return {f"t{n}": list(zip(ports[::2], ports[1::2], strict=True)) for n, ports in enumerate(shuffled)}


@pytest.mark.parametrize("shape", SIDES)
def test_a_referee_accepts_every_game(tmp_path, shape):
    tiles, endings = some_tiles(shape), set()
    rules = rules_of(write_paths(tmp_path, "players: {min: 1}, board: mat", tiles, shape, (4, 4)))
    for seed in range(80):
        outcome = rules.play(seed, ["smart" if seed < 8 else "random"] * (1 + seed % 4), record=True, scene=True)
        left = paths_referee(outcome.record, tiles, shape, (4, 4))
        assert len(outcome.scene.pieces) == left and (outcome.ending == "none_left") == (not left)
        assert outcome.length == len(outcome.scene.cards) == len(outcome.cells)
        endings.add(outcome.ending)
    assert endings == set(rules.profile.endings)


def test_the_referee_refuses_a_tile_that_is_turned_wrongly(tmp_path):
    tiles = some_tiles("square")
    record = rules_of(write_paths(tmp_path, "board: mat", tiles)).play(1, ["random"] * 2, record=True).record
    for move in record["moves"]:
        move["turn"] += 1
    with pytest.raises((AssertionError, IndexError)):
        paths_referee(record, tiles, "square", (4, 3))


def test_a_pawn_stands_on_its_port():
    position = rules_of(bundled.examples()["thin-ice"]).start(1, 2)
    for seat, port in enumerate([((0, 0), 1), ((5, 2), 4)]):
        position.play(seat, PathMove(start=port))
    red, gold = position.scene().cards
    assert (red.card, gold.card) == ("red", "gold")
    assert (red.x, red.y, gold.x, gold.y) == pytest.approx((10 + 29 / 3, 10, 184, 10 + 29 * (2 + 2 / 3)))


@pytest.mark.parametrize(
    ("settings", "line", "words"),
    [
        ("hand: 2", 1, "played on a board"),
        ("board: mat, hand: 4", 2, "takes 16 cards"),
        ("board: mat, pawns: pawns", 2, "not among the decks"),
        ("board: mat, hand: 1, players: 9", 2, "8 ports, for 9 pawns"),
    ],
)
def test_a_setting_that_does_not_suit_is_one_error_at_its_line(tmp_path, settings, line, words):
    game = write_paths(tmp_path, settings, some_tiles("square"), grid=(1, 1))
    (found,) = validate_game(game, draw=False).diagnostics
    assert found.line == line and words in str(found)
