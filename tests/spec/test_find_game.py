"""What a GAME argument names."""

import pytest

from cardgen import bundled
from cardgen.diagnostics import CardgenError
from cardgen.spec.find_game import Source, locate
from tests.support.games import read, write_game

GAME = "decks: {d: {cards: [A]}}"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["mine", "mine/", "mine/game.yaml", "mine/../mine"])
def test_a_folder_or_its_file(tmp_path, name):
    write_game(tmp_path / "mine", {"game.yaml": GAME})
    assert locate(name) == Source(tmp_path / "mine/game.yaml")


def test_a_bundled_name():
    assert locate("RayRacers") == Source(bundled.DECKS / "rayracers/game.yaml")


def test_a_path_wins_over_a_bundled_name_with_a_note(tmp_path):
    write_game(tmp_path / "line", {"game.yaml": GAME})
    result = read("line")
    assert (result.game.folder, result.notes) == (
        tmp_path / "line",
        ("using ./line and not the bundled game of that name",),
    )
    assert locate("./line").note is None


def test_a_folder_of_output_does_not_hide_a_bundled_game(tmp_path):
    write_game(tmp_path / "line", {"tricks.pdf": ""})
    source = locate("line")
    assert (source.path.parent, "holds no game.yaml" in source.note) == (bundled.DECKS / "line", True)


def test_a_bare_table_is_a_game_of_one_deck(tmp_path):
    write_game(tmp_path, {"My Deck.v2.csv": "name\nA\n"})
    game = read("My Deck.v2.csv").game
    assert (game.slug, [deck.name for deck in game.decks], game.decks[0].cards[0].span.file) == (
        "My Deck.v2",
        ["cards"],
        "My Deck.v2.csv",
    )


def test_a_game_file_under_another_name_is_a_game(tmp_path):
    write_game(tmp_path, {"expansion.yaml": GAME})
    assert read("expansion.yaml").game.decks[0].name == "d"


@pytest.mark.parametrize(
    ("name", "files", "words"),
    [
        ("rayracer", [], 'did you mean "rayracers"?'),
        ("dek.csv", ["deck.csv"], 'did you mean "deck.csv"?'),
        (".", [], "cardgen new"),
        (".", ["deck.xlsx"], "deck.xlsx"),
        (".", ["game.yml"], "rename game.yml"),
        ("old.xls", ["old.xls"], "XLSX"),
        ("x" * 5000, [], "no game"),
        ("a\0b", [], "no game"),
    ],
    ids=range(8),
)
def test_no_such_game(tmp_path, name, files, words):
    write_game(tmp_path, dict.fromkeys(files, ""))
    with pytest.raises(CardgenError) as raised:
        locate(name)
    assert words in str(raised.value)
