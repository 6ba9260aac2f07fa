import pytest

from tests.support.cli import run
from tests.support.playtest import plain_copy
from tests.support.tiny_game import edit, tiny_game

EXAMPLE = ("Kick Flip", "nollie", "MELON", "feeble-grind", "Board Slide")


def test_the_rulebooks_example_shows_each_chain():
    result = run("score", "line", *EXAMPLE)
    assert result.code == 0 and result.out.splitlines()[-1] == "Total: 36"
    assert "green: 7 points x 4 links = 28" in result.out and len(result.out.splitlines()) == 5
    assert run("score", "line", *EXAMPLE, "--easy", "-q").out == "Total: 14\n"


def test_json_has_the_total_and_the_chains():
    score = run("score", "line", *EXAMPLE, "--json").json
    assert list(score) == ["format", "total", "chains"] and (score["format"], score["total"]) == (1, 36)
    assert sorted(chain["score"] for chain in score["chains"]) == [2, 2, 4, 28]
    assert {"color": "blue", "cards": ["melon", "feeble-grind"], "points": 4, "links": 1, "score": 4} in score["chains"]


@pytest.mark.parametrize(
    ("cards", "total"), [(("kick-flip", "nollie", "-", "feeble-grind", "board-slide"), 9), (("-", "-"), 0)]
)
def test_a_dash_is_a_face_down_card(cards, total):
    assert run("score", "line", *cards, "--json").json["total"] == total


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("line", "Kick Flip", "Nolie"), 'did you mean "Nollie"?'),
        (("line",), "no cards to score"),
        (("rayracers", "forward"), "has no points"),
        (("tiny", "apple"), "has no rules"),
    ],
)
def test_what_cannot_be_scored_says_why(arguments, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tiny_game(tmp_path / "tiny").parent)
    result = run("score", *arguments)
    assert result.code == 2 and words in result.err and not result.out


def test_neighbors_that_share_no_color_are_an_error():
    result = run("score", "line", "nollie", "kick-flip", "--json")
    assert result.code == 1 and [found["code"] for found in result.json["diagnostics"]] == ["broken-line"]


def test_a_faulty_game_is_not_scored(tmp_path):
    game = plain_copy("line", tmp_path / "line")
    edit(game / "tricks.csv", "Melon,1,2", "Melon,1,two")
    result = run("score", game, *EXAMPLE)
    assert result.code == 1 and "tricks.csv:" in result.out and "Total" not in result.out
