"""Saves of every kind, good and broken, and the snapshots that they give."""

import gc
import io
import os
import shutil
import sys
import time
from pathlib import Path

import fontpkg_bungee
import fontpkg_chakra_petch
import pytest
from PIL import Image

from cardgen.preview import reload
from cardgen.preview.images import PictureChanged
from cardgen.preview.json_views import joins_json
from cardgen.preview.server import PreviewState
from cardgen.render.face import Face
from cardgen.render.resources import Resources
from tests.support.cli import run
from tests.support.games import write_game
from tests.support.tiny_game import edit, svg
from tests.support.watched_game import WatchedGame, watched_example


def png(color):
    file = io.BytesIO()
    Image.new("RGB", (64, 64), color).save(file, "PNG")
    return file.getvalue()


def icon(radius):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="{radius}"/></svg>'


FILES = {
    "game.yaml": """
        decks: {main: {cards: cards.csv, front: card.svg}}
        boards: {mat: {size: 100 x 100 mm, front: mat.svg}}
        connectors: {stem: {kinds: [long], sides: [stem]}}
        values: {motto: Fresh}
    """,
    "cards.csv": "name,rules,art,stem\nApple,Crunch,apple.png,long\nMelon,Slice,melon.png,long\n",
    "card.svg": '{% import "parts.jinja" as parts %}'
    + svg(
        "{{ text(card.rules ~ values.motto ~ parts.mark, 5, 5, 50, 10, 9) }}"
        '{{ image(card.art, 5, 20, 5, 5) }}{{ icon("star", 5, 40, 9) }}'
    ),
    "mat.svg": svg('<circle r="9"/>'),
    "parts.jinja": '{% set mark = "!" %}',
    "apple.png": png("red"),
    "melon.png": png("green"),
}


@pytest.fixture
def game(tmp_path):
    game = WatchedGame(tmp_path / "game", FILES)
    assert game.codes == []
    return game


def changed(name, old, new):
    assert old in FILES[name]
    return {name: FILES[name].replace(old, new)}


@pytest.mark.parametrize(
    ("files", "redrawn"),
    [
        (changed("cards.csv", "Slice", "Slick"), [False, True]),
        (changed("card.svg", "5, 5, 50", "6, 5, 50"), [True, True]),
        (changed("parts.jinja", "!", "?"), [True, True]),
        (changed("game.yaml", "Fresh", "Tasty"), [True, True]),
        ({"apple.png": png("pink")}, [True, False]),
        ({"icons/star.svg": icon(3)}, [True, True]),
        (changed("card.svg", "</svg>", "{# a note #}</svg>"), [False, False]),
    ],
    ids=["table", "template", "import", "game.yaml", "picture", "new icon", "comment"],
)
def test_a_save_gives_new_addresses_to_just_the_cards_that_changed(game, files, redrawn):
    before = game.fronts
    game.save(files)
    assert [old != new for old, new in zip(before, game.fronts, strict=True)] == redrawn
    assert (game.codes, game.stale) == ([], [False, False])


def test_fonts_that_are_saved_or_added(tmp_path):
    bungee, chakra = (
        min((font.ROOT / "files").glob("*.ttf")).read_bytes() for font in (fontpkg_bungee, fontpkg_chakra_petch)
    )
    game = WatchedGame(
        tmp_path,
        FILES | {"fonts/deep/a.ttf": bungee, **changed("game.yaml", "values:", "fonts: fonts\n        values:")},
    )
    assert game.save({"fonts/deep/a.ttf": b"half"}).codes == ["bad-font"]
    assert game.save({"fonts/deep/a.ttf": bungee}).snapshot.report.ok
    assert len(game.save({"fonts/deep/b.ttf": chakra}).snapshot.validation.game.fonts) == 2


def test_a_save_by_renaming_that_keeps_size_and_date(game):
    before, table = game.fronts, game.folder / "cards.csv"
    fresh = Path(shutil.copy(table, game.folder / "cards.csv~"))
    edit(fresh, "Slice", "Slick")
    os.utime(fresh, (1e9, 1e9))
    fresh.replace(table)
    assert game.next().fronts[1] != before[1]


@pytest.mark.parametrize(
    ("files", "code", "stale"),
    [
        ({"cards.csv": ""}, "empty-table", [True, True]),
        ({"cards.csv": 'name,rules,art,stem\nApple,"Cru'}, "bad-table", [True, True]),
        ({"card.svg": FILES["card.svg"][:90]}, "template-syntax", [True, True]),
        ({"card.svg": FILES["card.svg"][:-3]}, "bad-svg", [True, True]),
        (changed("card.svg", "card.rules", "card.rulez"), "unknown-column", [True, True]),
        (changed("card.svg", "card.art", '"logo.png"'), "missing-file", [True, True]),
        ({"game.yaml": "decks: {main: {ca"}, "bad-yaml", [True, True]),
        (changed("game.yaml", "front: card", "picture: card"), "unknown-key", [True, True]),
        (changed("game.yaml", "card.svg", "crad.svg"), "missing-file", [True, True]),
        (changed("game.yaml", "decks:", "format: 99\n        decks:"), None, [True, True]),
        ({"melon.png": png("blue")[:60]}, "bad-picture", [False, True]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_after_a_broken_save_the_last_good_cards_stay(game, files, code, stale):
    before = game.fronts
    for _ in range(2):
        game.save(files)
        assert (game.fronts, game.stale, game.codes[0]) == (before, stale, code)
        assert [board["name"] for board in game.json["boards"]] == ["mat"]
        assert joins_json(game.snapshot, "main", "apple")[0]["partners"] == (("main", "melon"),)
    game.save({name: FILES[name] for name in files})
    assert (game.fronts, game.stale, game.codes) == (before, [False, False], [])


def test_a_broken_board_leaves_the_cards_live(game):
    (mat,) = game.json["boards"]
    game.save({"mat.svg": "<svg"})
    assert (game.json["boards"], game.stale) == ([mat | {"stale": True}], [False, False])


def test_a_card_that_is_drawn_as_written_is_shown_with_its_error(game):
    before = game.fronts
    game.save(changed("cards.csv", "Slice", "Slice " * 99))
    (problem,) = game.json["problems"]
    assert [problem[key] for key in ("code", "file", "line", "card")] == ["text-overflow", "cards.csv", 3, "melon"]
    assert (game.fronts[1] != before[1], game.stale) == (True, [False, False])


def test_a_mistyped_connector_holds_back_only_its_own_card_and_is_one_error(tmp_path):
    assert run("new", tmp_path / "game").code == 0
    game = WatchedGame(tmp_path / "game")
    before = game.fronts
    game.edit("cards.csv", "Kettle,2,1,flame", "Brook,1,1,drop,drop,drop,New\nKettle,2,1,flam")
    assert (game.codes, game.stale_cards) == (["unknown-kind"], ["kettle"])
    assert game.fronts[1] not in (None, *before)


@pytest.mark.parametrize(
    ("files", "stale"),
    [
        (
            {
                "cards.csv": FILES["cards.csv"]
                .replace("name,", "name,count,")
                .replace("e,Cr", "e,x,Cr")
                .replace("n,Sl", "n,1,Sl")
            },
            [],
        ),
        (changed("game.yaml", "values:", "rulebook: lost.md\n        values:"), []),
        (changed("game.yaml", "[long]", "[long], prove: [rign]"), []),
        (changed("card.svg", '"star"', '"stra" if number == 2 else "star"'), ["melon"]),
    ],
    ids=["count", "rulebook", "claim", "template"],
)
def test_an_error_leaves_the_other_cards_live(game, files, stale):
    before = game.fronts
    game.save(files | changed("parts.jinja", "!", "?"))
    assert (game.snapshot.report.ok, game.stale_cards) == (False, stale)
    assert game.fronts[0] != before[0]


def test_an_error_in_one_language_leaves_the_others_live(tmp_path):
    game = watched_example("last-light", tmp_path)

    def stale():
        editions = (game.snapshot, game.snapshot.editions["de"])
        return [[stem for deck in edition.decks.values() for stem in deck.stale] for edition in editions]

    game.edit("rules.de.md", "\n## ", "\n![Bild](lost.png)\n\n## ")
    assert (game.codes[0], stale()) == ("missing-file", [[], []])
    game.edit("cards.csv", "Flacher Kiel.", "Flacher {ankr} Kiel.")
    assert "unknown-icon" in game.codes and stale() == [[], ["herring-skiff"]]


def test_an_error_within_python_rules_is_a_problem_at_its_line(tmp_path):
    game = watched_example("bunting", tmp_path, trust=True)
    assert game.codes == []
    game.edit("rules.py", "table.turns_left[seat] -= 1", "tabel.turns_left[seat] -= 1")
    line = (game.folder / "rules.py").read_text().partition("tabel")[0].count("\n") + 1
    (problem,) = game.json["problems"]
    assert (problem["file"], problem["line"], game.stale_cards) == ("rules.py", line, [])
    assert "tabel" in problem["message"]


def test_a_live_card_s_joins_follow_its_edits_while_another_deck_is_held_back(tmp_path):
    files = {"extra.csv": "name\nPip\n", **changed("game.yaml", "{main:", "{extra: {cards: extra.csv}, main:")}
    game = WatchedGame(tmp_path, FILES | files | {"game.yaml": files["game.yaml"].replace("[stem]", "[main.stem]")})
    game.save({"extra.csv": '"name', **changed("cards.csv", "melon.png,long", "melon.png,")})
    assert (game.stale_cards, joins_json(game.snapshot, "main", "apple")[0]["partners"]) == (["pip"], ())


def test_a_piece_that_is_removed_goes(game):
    assert game.save(changed("game.yaml", "boards:", "# boards:")).json["boards"] == []


def test_an_unfinished_card_follows_its_edits_until_its_picture_comes(tmp_path):
    game = WatchedGame(tmp_path, FILES | changed("cards.csv", "melon.png", "art/melon.png"))
    before = game.fronts
    edit(game.folder / "cards.csv", "Slice", "Dice")
    assert (game.next().fronts[1] != before[1], game.stale, game.codes) == (True, [False, False], ["missing-file"])
    assert game.save({"art/melon.png": png("green")}).codes == []


def test_a_game_that_is_broken_at_the_start(tmp_path):
    game = WatchedGame(tmp_path, FILES | {"game.yaml": "decks: ["})
    assert (game.codes, game.sides) == (["bad-yaml"], [])
    assert all(game.save({"game.yaml": FILES["game.yaml"]}).fronts) and len(game.fronts) == 2


def test_a_bare_table_that_is_deleted_and_saved_again(tmp_path):
    game = WatchedGame(tmp_path, FILES, entry="cards.csv")
    (game.folder / "cards.csv").unlink()
    assert game.next().stale == [True, True]
    assert game.save({"cards.csv": "name\nPlum\n"}).stale == [False]


@pytest.mark.parametrize(
    "inside",
    [
        False,
        pytest.param(
            True, marks=pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps the current folder")
        ),
    ],
)
def test_a_folder_that_is_deleted_and_put_back(tmp_path, monkeypatch, inside):
    (tmp_path / "game").mkdir()
    monkeypatch.chdir(tmp_path / "game" if inside else tmp_path)
    game = WatchedGame(tmp_path / "game", FILES)
    before = game.fronts
    shutil.rmtree(game.folder)
    assert (game.next().fronts, game.stale) == (before, [True, True])
    assert "unexpected" not in game.json["problems"][0]["message"]
    assert (game.save(FILES).fronts, game.stale, game.codes) == (before, [False, False], [])


@pytest.mark.parametrize("step", ["cardgen.preview.reload.validate_game", "cardgen.preview.snapshot.fingerprint"])
def test_an_unexpected_exception_is_shown_and_outlived(game, monkeypatch, step):
    with monkeypatch.context() as patch:
        patch.setattr(step, lambda *_, **__: 1 / 0)
        game.save(changed("parts.jinja", "!", "?"))
    assert game.json["problems"][0]["message"] == "unexpected ZeroDivisionError: division by zero"
    assert game.stale == [True, True]
    assert game.save(changed("parts.jinja", "!", ".")).stale == [False, False]


def test_a_save_during_the_first_check_is_noticed(tmp_path, monkeypatch):
    def check_then_save(*arguments, **options):
        validation = check(*arguments, **options)
        monkeypatch.setattr(reload, "validate_game", check)
        time.sleep(0.02)
        write_game(tmp_path, changed("parts.jinja", "!", "?"))
        return validation

    check = reload.validate_game
    monkeypatch.setattr(reload, "validate_game", check_then_save)
    game = WatchedGame(tmp_path, FILES)
    assert game.fronts != game.next().fronts


def test_a_face_is_never_drawn_with_a_picture_that_changed_since(game):
    state = PreviewState()
    state.publish(game.snapshot)
    assert b"data:image/png" in state.face(game.fronts[0], large=False)
    write_game(game.folder, {"melon.png": png("blue")})
    with pytest.raises(PictureChanged):
        state.face(game.fronts[1], large=False)


def test_saves_leave_nothing_behind(game):
    def alive(turns):
        for turn in turns:
            files = changed("cards.csv", "Slice", str(turn)), changed("parts.jinja", "!", str(turn)), {"mat.svg": "<"}
            state.publish(game.save(files[turn % 3]).snapshot)
            state.sheet_list()
        gc.collect()
        return sum(type(thing) in (Face, Resources) for thing in gc.get_objects())

    state = PreviewState()
    assert alive(range(6)) >= alive(range(6, 18)) > 0
