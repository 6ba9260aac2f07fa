"""Saves of every kind, good and broken, and the editions that they give."""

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

from cardgen.export.options import Options
from cardgen.preview import following
from cardgen.preview.as_json import game_json, joins_json
from cardgen.preview.faces import Outdated
from cardgen.preview.stand import Stand
from cardgen.preview.watch import Watch
from cardgen.render.face import Face
from cardgen.render.workshop import Workshop
from cardgen.spec.locate import locate
from tests.support.browser import PATIENCE
from tests.support.games import write_game
from tests.support.kits import edit, svg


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


class Desk:
    """A game that is being followed, one edition at a time."""

    def __init__(self, folder, files=None, game=""):
        self.folder = write_game(folder.resolve(), FILES | (files or {}))
        # Files that were only just written are read twice, in case they changed meanwhile.
        for path in self.folder.rglob("*"):
            os.utime(path, (1e9, 1e9))
        self._editions = following.follow(locate(self.folder / game), None, Options())
        self.next()

    def next(self):
        self.edition = next(self._editions)
        self.json = game_json(self.edition)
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
    wait = Watch.wait
    monkeypatch.setattr(
        Watch, "wait", lambda self, seconds: wait(self, min(seconds, PATIENCE)) or seconds < PATIENCE or pytest.fail()
    )


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path / "game")
    assert desk.codes == []
    return desk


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
def test_a_save_gives_new_addresses_to_just_the_cards_that_changed(desk, files, redrawn):
    before = desk.fronts
    desk.save(files)
    assert [old != new for old, new in zip(before, desk.fronts, strict=True)] == redrawn
    assert (desk.codes, desk.stale) == ([], [False, False])


def test_fonts_that_are_saved_or_added(tmp_path):
    bungee, chakra = (
        min((it.ROOT / "files").glob("*.ttf")).read_bytes() for it in (fontpkg_bungee, fontpkg_chakra_petch)
    )
    desk = Desk(
        tmp_path, {"fonts/deep/a.ttf": bungee, **changed("game.yaml", "values:", "fonts: fonts\n        values:")}
    )
    assert [it.code for it in desk.save({"fonts/deep/a.ttf": b"half"}).edition.report.diagnostics] == ["bad-font"]
    assert desk.save({"fonts/deep/a.ttf": bungee}).edition.report.ok
    assert len(desk.save({"fonts/deep/b.ttf": chakra}).edition.game.fonts) == 2


def test_a_save_by_renaming_that_keeps_size_and_date(desk):
    before, table = desk.fronts, desk.folder / "cards.csv"
    fresh = Path(shutil.copy(table, desk.folder / "cards.csv~"))
    edit(fresh, "Slice", "Slick")
    os.utime(fresh, (1e9, 1e9))
    fresh.replace(table)
    assert desk.next().fronts[1] != before[1]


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
def test_after_a_broken_save_the_last_good_cards_stay(desk, files, code, stale):
    before = desk.fronts
    for _ in range(2):
        desk.save(files)
        assert (desk.fronts, desk.stale, desk.codes[0]) == (before, stale, code)
        assert [board["name"] for board in desk.json["boards"]] == ["mat"]
        assert joins_json(desk.edition, "main", "apple")[0]["partners"] == (("main", "melon"),)
    desk.save({name: FILES[name] for name in files})
    assert (desk.fronts, desk.stale, desk.codes) == (before, [False, False], [])


def test_a_broken_board_leaves_the_cards_live(desk):
    (mat,) = desk.json["boards"]
    desk.save({"mat.svg": "<svg"})
    assert (desk.json["boards"], desk.stale) == ([mat | {"stale": True}], [False, False])


def test_a_card_that_is_drawn_as_written_is_shown_with_its_error(desk):
    before = desk.fronts
    desk.save(changed("cards.csv", "Slice", "Slice " * 99))
    (problem,) = desk.json["problems"]
    assert [problem[key] for key in ("code", "file", "line", "card")] == ["text-overflow", "cards.csv", 3, "melon"]
    assert (desk.fronts[1] != before[1], desk.stale) == (True, [False, False])


def test_a_piece_that_is_removed_goes(desk):
    assert desk.save(changed("game.yaml", "boards:", "# boards:")).json["boards"] == []


def test_an_unfinished_card_follows_its_edits_until_its_picture_comes(tmp_path):
    desk = Desk(tmp_path, changed("cards.csv", "melon.png", "art/melon.png"))
    before = desk.fronts
    edit(desk.folder / "cards.csv", "Slice", "Dice")
    assert (desk.next().fronts[1] != before[1], desk.stale, desk.codes) == (True, [False, False], ["missing-file"])
    assert desk.save({"art/melon.png": png("green")}).codes == []


def test_a_game_that_is_broken_at_the_start(tmp_path):
    desk = Desk(tmp_path, {"game.yaml": "decks: ["})
    assert (desk.codes, desk.sides) == (["bad-yaml"], [])
    assert all(desk.save({"game.yaml": FILES["game.yaml"]}).fronts) and len(desk.fronts) == 2


def test_a_bare_table_that_is_deleted_and_saved_again(tmp_path):
    desk = Desk(tmp_path, game="cards.csv")
    (desk.folder / "cards.csv").unlink()
    assert desk.next().stale == [True, True]
    assert desk.save({"cards.csv": "name\nPlum\n"}).stale == [False]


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
    desk = Desk(tmp_path / "game")
    before = desk.fronts
    shutil.rmtree(desk.folder)
    assert (desk.next().fronts, desk.stale) == (before, [True, True])
    assert "unexpected" not in desk.json["problems"][0]["message"]
    assert (desk.save(FILES).fronts, desk.stale, desk.codes) == (before, [False, False], [])


@pytest.mark.parametrize("step", ["following.check_game", "edition.fingerprint"])
def test_an_unexpected_exception_is_shown_and_outlived(desk, monkeypatch, step):
    with monkeypatch.context() as patch:
        patch.setattr(f"cardgen.preview.{step}", lambda *_, **__: 1 / 0)
        desk.save(changed("parts.jinja", "!", "?"))
    assert desk.json["problems"][0]["message"] == "unexpected ZeroDivisionError: division by zero"
    assert desk.stale == [True, True]
    assert desk.save(changed("parts.jinja", "!", ".")).stale == [False, False]


def test_a_save_during_the_first_check_is_noticed(tmp_path, monkeypatch):
    def check_then_save(*arguments, **options):
        checked = check(*arguments, **options)
        monkeypatch.setattr(following, "check_game", check)
        time.sleep(0.02)
        write_game(tmp_path, changed("parts.jinja", "!", "?"))
        return checked

    check = following.check_game
    monkeypatch.setattr(following, "check_game", check_then_save)
    desk = Desk(tmp_path)
    assert desk.fronts != desk.next().fronts


def test_a_face_is_never_drawn_with_a_picture_that_changed_since(desk):
    stand = Stand()
    stand.publish(desk.edition)
    assert b"data:image/png" in stand.face(desk.fronts[0], large=False)
    write_game(desk.folder, {"melon.png": png("blue")})
    with pytest.raises(Outdated):
        stand.face(desk.fronts[1], large=False)


def test_saves_leave_nothing_behind(desk):
    def alive(turns):
        for turn in turns:
            files = changed("cards.csv", "Slice", str(turn)), changed("parts.jinja", "!", str(turn)), {"mat.svg": "<"}
            stand.publish(desk.save(files[turn % 3]).edition)
            stand.sheet_list()
        gc.collect()
        return sum(type(thing) in (Face, Workshop) for thing in gc.get_objects())

    stand = Stand()
    assert alive(range(6)) >= alive(range(6, 18))
