from tests.support.cli import run
from tests.support.tiny_game import GAME, tiny_game


def test_json_has_the_published_shape(tmp_path):
    listing = run("list", tiny_game(tmp_path), "--json").json
    main, tokens = listing.pop("decks")
    assert listing == {"format": 1, "name": "Tiny", "boards": [{"name": "mat", "size_mm": [100, 100]}]}
    fields = {"name": "Apple", "count": "2", "rules": "Crunch"}
    assert main.pop("cards")[0] == {"id": "apple", "name": "Apple", "count": 2, "fields": fields}
    assert main == {"name": "main", "size_mm": [63.5, 88.9], "variants": []}
    assert (tokens["variants"], [card["count"] for card in tokens["cards"]]) == (["gold", "Old Silver"], [2, 1])


def test_text_shows_each_card_with_its_id(tmp_path):
    lines = [line.split() for line in run("list", tiny_game(tmp_path)).out.splitlines()]
    assert " ".join(lines[0]) == "Tiny: 12 cards and 1 board"
    assert ["melon", "1", "Melon", "Slice"] in lines


def test_without_a_game_it_names_the_bundled_ones():
    assert [line.split()[0] for line in run("list").out.splitlines()] == ["line", "rayracers"]
    assert run("list", "--json").json == {
        "format": 1,
        "games": ["line", "rayracers"],
        "examples": [
            "brookside",
            "bunting",
            "grand-tour",
            "higher-still",
            "last-light",
            "pots-and-spades",
            "puffin-rocks",
            "thin-ice",
        ],
    }


def test_it_does_not_judge_a_game_that_it_can_read(tmp_path):
    game = tiny_game(tmp_path, {"game.yaml": GAME.replace("cards: cards.csv", "cards: cards.csv, total: 99")})
    result = run("list", game, "--json")
    assert (result.code, result.json["name"]) == (0, "Tiny")
    assert "1 error" in result.err


def test_a_deck_that_cannot_be_read_is_not_left_out_in_silence(tmp_path):
    (tiny_game(tmp_path) / "cards.csv").unlink()
    assert run("list", tmp_path).code == 1
    assert [found["code"] for found in run("list", tmp_path, "--json").json["diagnostics"]] == ["missing-file"]


def test_a_path_wins_over_a_bundled_name_with_a_note(tmp_path, monkeypatch):
    tiny_game(tmp_path / "line")
    monkeypatch.chdir(tmp_path)
    result = run("list", "line", "--json")
    assert result.json["name"] == "Tiny" and "note: using ./line" in result.err
