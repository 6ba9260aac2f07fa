"""`rules: tiles`: its games against a referee, and its settings."""

from random import Random

import pytest

from cardgen.pipeline.validate import validate_game
from tests.support.maps import SIDES, rules_of, tiles_referee, write_tiles
from tests.support.tiny_game import edit


def some_tiles(shape):
    rng = Random(1)
    return {f"t{n}": rng.choices(["sea", "land", ""], [3, 3, 1], k=SIDES[shape]) for n in range(9)}


@pytest.mark.parametrize("shape", SIDES)
@pytest.mark.parametrize("score", ["sides", "regions"])
@pytest.mark.parametrize(("more", "hand", "grid"), [("start: t3", 1, None), ("board: mat, hand: 2", 2, (4, 3))])
def test_a_referee_accepts_every_game(tmp_path, shape, score, more, hand, grid):
    tiles = some_tiles(shape)
    rules = rules_of(write_tiles(tmp_path, f"players: {{min: 1}}, score: {score}, {more}", tiles, shape))
    outcomes = [rules.play(n, ["random" if n % 3 else "smart"] * (1 + n % 4), True, True) for n in range(12)]
    for outcome in outcomes:
        discards = tiles_referee(outcome.record, tiles, shape, hand, score == "regions", grid)
        assert outcome.ending == ("some_discarded" if discards else "all_laid")
        assert outcome.length == 17 - discards == len(outcome.scene.cards) - 1
        assert len(outcome.cells) == outcome.length + 1 if grid else outcome.record["start"] == "t3"
    assert any(sum(outcome.scores) for outcome in outcomes)


def test_the_referee_refuses_a_wrong_score(tmp_path):
    tiles = some_tiles("square")
    record = rules_of(write_tiles(tmp_path, "", tiles)).play(1, ["random"] * 2, record=True).record
    with pytest.raises(AssertionError):
        tiles_referee(record, tiles, "square", 1, True, None)


@pytest.mark.parametrize(
    ("settings", "code", "words"),
    [
        ("hand: 5", "short-deck", "takes 21 cards"),
        ("start: t99", "bad-value", "no tile in play"),
        ("board: matt", "bad-value", '"mat"'),
        ("score: region", "bad-value", '"regions"'),
    ],
)
def test_a_setting_that_does_not_suit_is_one_error_at_its_line(tmp_path, settings, code, words):
    (found,) = validate_game(write_tiles(tmp_path, settings, some_tiles("square")), draw=False).diagnostics
    assert (found.code, found.line) == (code, 2) and words in str(found)


@pytest.mark.parametrize(
    ("file", "old", "new", "line", "words"),
    [
        ("game.yaml", "{shape: square", "{shape: hex", 2, "grid of square cells"),
        ("game.yaml", "points: 3", "points: lots", 5, "whole number"),
        ("tiles.csv", '"t0","2","sea"', '"t0","2","sea, land"', 2, "one kind on a side"),
    ],
)
def test_pieces_that_do_not_suit_are_one_error(tmp_path, file, old, new, line, words):
    edit(write_tiles(tmp_path, "board: mat, score: regions", some_tiles("square")) / file, old, new)
    (found,) = validate_game(tmp_path, draw=False).diagnostics
    assert found.line == line and words in str(found)


HAMLETS = """
decks:
  tiles:
    size: 45mm
    cards:
      - {name: Hamlets, top: town, right: field, bottom: town, left: field, apart: "APART", bonus: 9}
      - {name: Cap, top: town, right: field, bottom: field, left: field, apart: "", bonus: BONUS}
connectors:
  land:
    {kinds: [{name: town, points: 2}, {name: field}], sides: [top, right, bottom, left], tile: square, regions: apart}
rules: tiles
settings: {players: 1, start: Hamlets, score: regions, points: bonus}
"""


def write_hamlets(folder, apart, bonus=0):
    (folder / "game.yaml").write_text(HAMLETS.replace("APART", apart).replace("BONUS", str(bonus)))
    return folder


@pytest.mark.parametrize(
    ("apart", "bonus", "points"),
    [("", 0, 0), ("top + bottom", 0, 0), ("top, bottom", 0, 4), ("Top", 0, 4), ("top, bottom", 3, 7), ("", 3, 3)],
)
def test_two_towns_on_a_tile_are_two_and_a_tile_has_points(tmp_path, apart, bonus, points):
    position = rules_of(write_hamlets(tmp_path, apart, bonus)).start(1, 1)
    position.play(0, next(move for move in position.moves(0) if move.cell == (0, -1)))
    assert position.outcome().scores == (points,)


@pytest.mark.parametrize(
    ("apart", "words"), [("tpo", "none of top"), ("top, top + bottom", "twice"), ("top + left", "different kinds")]
)
def test_a_bad_cell_of_regions_is_one_error_at_its_row(tmp_path, apart, words):
    (found,) = validate_game(write_hamlets(tmp_path, apart), draw=False).diagnostics
    assert (found.code, found.line) == ("bad-value", 6) and words in found.message
