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

from cardgen.export.formats import Options
from cardgen.preview import reload
from cardgen.preview.images import PictureChanged
from cardgen.preview.json_views import game_json, joins_json
from cardgen.preview.reload import FileWatcher
from cardgen.preview.server import PreviewState
from cardgen.render.face import Face
from cardgen.render.resources import Resources
from cardgen.spec.find_game import locate
from tests.support.browser import PATIENCE
from tests.support.games import write_game
from tests.support.tiny_game import edit, svg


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


class WatchedGame:
    """A game that is being followed, one snapshot at a time."""

    def __init__(self, folder, files=None, entry=""):
        self.folder = write_game(folder.resolve(), FILES | (files or {}))
        # Files that were only just written are read twice, in case they changed meanwhile.
        for path in self.folder.rglob("*"):
            os.utime(path, (1e9, 1e9))
        self._snapshots = reload.snapshots(locate(self.folder / entry), None, Options())
        self.next()

    def next(self):
        self.snapshot = next(self._snapshots)
        self.json = game_json(self.snapshot)
        return self

    def save(self, files):
        write_game(self.folder, files)
        return self.next()

    @property
    def sides(self):
        return [card["sides"][0] for deck in self.json["decks"] for card in deck["cards"]]

    @property
    def fronts(self):
        return [side.get("front") for side in self.sides]

    @property
    def stale(self):
        return [side.get("stale") for side in self.sides]

    @property
    def codes(self):
        return [problem.get("code") for problem in self.json["problems"]]


@pytest.fixture(autouse=True)
def never_hang(monkeypatch):
    """A save that goes unnoticed fails its test."""
    wait = FileWatcher.wait
    monkeypatch.setattr(
        FileWatcher,
        "wait",
        lambda self, seconds: wait(self, min(seconds, PATIENCE)) or seconds < PATIENCE or pytest.fail(),
    )


@pytest.fixture
def game(tmp_path):
    game = WatchedGame(tmp_path / "game")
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
        tmp_path, {"fonts/deep/a.ttf": bungee, **changed("game.yaml", "values:", "fonts: fonts\n        values:")}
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
        (changed("game.yaml", "front: card", "frnt: card"), "unknown-key", [True, True]),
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


def test_a_piece_that_is_removed_goes(game):
    assert game.save(changed("game.yaml", "boards:", "# boards:")).json["boards"] == []


def test_an_unfinished_card_follows_its_edits_until_its_picture_comes(tmp_path):
    game = WatchedGame(tmp_path, changed("cards.csv", "melon.png", "art/melon.png"))
    before = game.fronts
    edit(game.folder / "cards.csv", "Slice", "Dice")
    assert (game.next().fronts[1] != before[1], game.stale, game.codes) == (True, [False, False], ["missing-file"])
    assert game.save({"art/melon.png": png("green")}).codes == []


def test_a_game_that_is_broken_at_the_start(tmp_path):
    game = WatchedGame(tmp_path, {"game.yaml": "decks: ["})
    assert (game.codes, game.sides) == (["bad-yaml"], [])
    assert all(game.save({"game.yaml": FILES["game.yaml"]}).fronts) and len(game.fronts) == 2


def test_a_bare_table_that_is_deleted_and_saved_again(tmp_path):
    game = WatchedGame(tmp_path, entry="cards.csv")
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
    game = WatchedGame(tmp_path / "game")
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
    game = WatchedGame(tmp_path)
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
