"""The games in examples/."""

import math
import shutil
from pathlib import Path

import pytest

from cardgen.pdf.rasterize import pictures
from cardgen.pipeline.validate import validate_game
from cardgen.render.face_svg import face_svg
from cardgen.rules.match import Match
from tests.support.cli import run
from tests.support.games import codes
from tests.support.maps import rules_of
from tests.support.pdf import Pdf
from tests.support.tiny_game import edit

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.parametrize(("name", "deck", "word"), [("brookside", "tiles", "Mill"), ("last-light", "night", "Peril")])
def test_each_passes_strict_and_builds_on_two_sheets(tmp_path, config_home, name, deck, word):
    assert run("validate", EXAMPLES / name, "--strict").code == 0
    assert run("build", EXAMPLES / name, "-o", tmp_path).code == 0
    assert len(Pdf(tmp_path / name / f"{deck}.pdf").pages) == 4
    (rules,) = Pdf(tmp_path / name / "rules.pdf").pages
    assert word in rules.text


@pytest.mark.parametrize("name", ["brookside", "bunting", "grand-tour", "thin-ice"])
def test_each_is_copied_by_name_proved_and_played(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert name in run("list", "--json").json["examples"] and f"--from {name}" in run("playtest", name).err
    assert run("new", "mine", "--from", name).code == run("validate", "mine", "--strict", "--trust").code == 0
    assert {it["verdict"] for it in run("prove", "mine", "--json").json["connectors"][0]["claims"]} == {"holds"}
    assert run("playtest", "mine", "--trust", "--games", 2, "--jobs", 1).code == 0
    assert "A typical game" in Path("output/mine/playtest.html").read_text(encoding="utf-8")


def test_brookside_draws_the_sides_that_are_checked():
    designs = validate_game(EXAMPLES / "brookside").rendered.decks[0].designs
    colors = {"meadow": (207, 227, 154), "wood": (60, 125, 72), "lane": (246, 231, 191), "brook": (109, 187, 227)}
    for design, image in zip(designs, pictures([it.front for it in designs], 60), strict=True):
        middle, end = image.width // 2, image.width - 2
        for side, at in {
            "top": (middle, 1),
            "right": (end, middle),
            "bottom": (middle, end),
            "left": (1, middle),
        }.items():
            pixel = image.getpixel(at)[:3]
            drawn = min(colors, key=lambda kind, pixel=pixel: math.dist(colors[kind], pixel))
            assert drawn == design.card.fields[side], (design.card.name, side)


@pytest.mark.parametrize(
    ("source", "table", "old", "new"),
    [
        (EXAMPLES / "brookside", "tiles.csv", "brook,lane,brook,lane", "Brook,Lane,BROOK,Lane"),
        (EXAMPLES.parent / "templates" / "starter", "cards.csv", "leaf,flame,flame", 'Leaf,"Flame,",flame'),
    ],
)
def test_kinds_are_drawn_however_they_are_typed(tmp_path, source, table, old, new):
    game = shutil.copytree(source, tmp_path / "game")
    before = [face_svg(face) for face in validate_game(game).rendered.faces()]
    edit(game / table, old, new)
    assert [face_svg(face) for face in validate_game(game).rendered.faces()] == before


def test_a_tile_that_nothing_joins_is_refused(tmp_path):
    game = shutil.copytree(EXAMPLES / "brookside", tmp_path / "game")
    edit(game / "game.yaml", "    kinds:\n", "    kinds:\n      - {name: cliff, points: 1}\n")
    edit(game / "tiles.csv", "Fork,1,brook", "Fork,1,cliff")
    assert codes(validate_game(game, draw=False)) == ["dead-connector"]


def test_last_light_is_whole_in_german(tmp_path, config_home):
    assert run("build", EXAMPLES / "last-light", "--lang", "de", "-o", tmp_path).code == 0
    for name, words in (("night", "Heringskahn"), ("keepers", "Die Lotsin"), ("rules", "Morgengrauen")):
        assert words in Pdf(tmp_path / "last-light-de" / f"{name}.pdf").text


def random_games(game, count, players=2):
    rules = rules_of(game)
    for seed in range(count):
        match = Match(rules, seed, players)
        while match.position.to_move():
            match.bot_move("random")
        yield match


@pytest.mark.parametrize(("name", "players"), [("higher-still", 4), ("pots-and-spades", 2), ("puffin-rocks", 4)])
def test_each_game_of_columns_is_copied_passes_strict_and_explains_itself(tmp_path, name, players):
    game = tmp_path / "mine"
    assert run("new", game, "--from", name).code == run("validate", game, "--strict", "--trust").code == 0
    assert len((game / "rules.py").read_text(encoding="utf-8").splitlines()) <= 160
    view = rules_of(game).start(1, players).view(None)
    assert view.goal and view.counters
    (match,) = random_games(game, 1, players)
    assert match.result()[1] and "your" in match.verdict(0)


@pytest.mark.parametrize(
    ("name", "table", "row", "printed", "said"),
    [
        ("higher-still", "cards.csv", "Owl,30,,bird,1,,1,,,,7,moon,", "sinks 7", "A gust sinks"),
        ("pots-and-spades", "kitchen.csv", "Tea,30,1,,,,,,,,,,7,,drop,", "Gain 7 nerve", "The Kitchen gains 7 nerve"),
        ("puffin-rocks", "tiles.csv", "Lamp,30,island,sea,sea,sea,sea,sea,,,,7", "7 per tile", "scores 14 for the"),
    ],
)
def test_a_new_row_is_printed_and_played_from_the_same_cell(tmp_path, config_home, name, table, row, printed, said):
    game = shutil.copytree(EXAMPLES / name, tmp_path / name)
    (game / table).write_text((game / table).read_text(encoding="utf-8") + row + "\n", encoding="utf-8")
    assert run("build", game, "--only", f"{Path(table).stem}/{row.split(',')[0]}", "-o", tmp_path / "out").code == 0
    assert printed in " ".join(Pdf(next((tmp_path / "out").rglob(f"{Path(table).stem}*.pdf"))).text.split())
    lines = (line for match in random_games(game, 5) for told in match.told(None) for line in told.news)
    assert any(said in line for line in lines)


@pytest.mark.parametrize(("apart", "is_sea"), [('"NE,SW"', True), ("ne + sw", False), ("", False)])
def test_puffin_rocks_parts_the_islands_that_the_rules_score_apart(tmp_path, apart, is_sea):
    game = shutil.copytree(EXAMPLES / "puffin-rocks", tmp_path / "game")
    header = (game / "tiles.csv").read_text(encoding="utf-8").splitlines()[0]
    (game / "tiles.csv").write_text(f"{header}\nA,2,island,sea,sea,island,sea,sea,{apart},,,\n", encoding="utf-8")
    edit(game / "game.yaml", "rulebook: rules.md\n", "")
    edit(game / "game.yaml", "    prove: [drawn]\n", "")
    (image,) = pictures([validate_game(game).rendered.decks[0].designs[0].front], 60)
    _, green, blue = image.getpixel((image.width // 2, image.height // 2))[:3]
    assert (blue > green) == is_sea
