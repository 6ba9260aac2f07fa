"""Edits as the page posts them: what is written, what is refused, and undo."""

import base64
import io
import json
import os
import shutil
from contextlib import contextmanager

import pytest
from PIL import Image

from cardgen import bundled
from cardgen.cli.preview import listen
from cardgen.diagnostics import CardgenError
from cardgen.pipeline.options import make_options
from cardgen.preview.edit_history import Edit, EditHistory
from cardgen.preview.reload import snapshots
from cardgen.preview.server import serving
from cardgen.spec.editing.source_text import FileChange
from cardgen.spec.find_game import locate
from tests.support.games import write_game
from tests.support.preview import Client, Preview
from tests.support.tiny_game import CARDS, GAME, tiny_game, written

JSON = {"Content-Type": "application/json"}
RENAME = {"cells": [[0, "name", "Quince"]]}


class Editing(Client):
    def table(self, deck="main"):
        return self.get(f"/table?deck={deck}").json

    def body(self, edit, deck="main"):
        return json.dumps({"deck": deck, "version": self.table(deck)["version"], "label": "it"} | edit)

    def post(self, path, body="{}"):
        """The problem's message, or None."""
        return json.loads(self.get(f"/edit/{path}", JSON, "POST", body).body).get("problem", {}).get("message")

    def edit(self, edit, deck="main"):
        return self.post("table", self.body(edit, deck))


@contextmanager
def editing(game, root=None):
    source = locate(game)
    with listen(0) as listener, serving(listener, "secret", EditHistory(source.path, root, read_only=False)) as state:
        state.publish(next(snapshots(source, root, make_options(()))))
        yield Editing(f"http://127.0.0.1:{listener.getsockname()[1]}/secret/")


def picture(name="My Art.PNG", color="red", folder="art", data=None):
    file = io.BytesIO()
    Image.new("RGB", (4, 4), color).save(file, "PNG")
    data = base64.b64encode(data or file.getvalue()).decode()
    return {"picture": {"name": name, "data": data, "folder": folder, "row": 0, "column": "art"}}


def test_undo_and_redo_go_through_every_edit_of_every_file(tmp_path):
    with editing(tiny_game(tmp_path)) as page:
        states = [written(tmp_path)]
        edits = [(RENAME, "main"), ({"copy": [1]}, "tokens"), (picture(), "main"), (picture(color="blue"), "main")]
        for edit in (*edits, ({"delete": [1]}, "main"), ({"add": {"after": 0, "rows": [{"name": "Fig"}]}}, "main")):
            assert page.edit(*edit) is None
            states.append(written(tmp_path))
        table = "name,count,rules,art\nQuince,2,Crunch,art/My-Art-2.png\nFig,,,\nPear,3,Bite,\n"
        assert states[-1]["cards.csv"].decode() == table
        assert states[-1]["game.yaml"].decode() == GAME.replace("{name: Gem}", "{name: Gem}, {name: Gem}")
        for verb, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
            for state in expected:
                assert (page.post(verb), written(tmp_path)) == (None, state)
            assert page.post(verb) == f"there is nothing to {verb}"


def test_a_file_that_changed_since_the_page_read_it_is_not_overwritten(tmp_path):
    with editing(tiny_game(tmp_path)) as page:
        page.edit({"cells": [[1, "count", "5"]]})
        body = page.body(RENAME)
        (tmp_path / "cards.csv").write_text(theirs := CARDS.replace("Apple", "Kiwi,1,Peel\nApple"))
        assert "cards.csv has changed" in page.post("table", body)
        assert "cards.csv has changed" in page.post("undo")
        assert (tmp_path / "cards.csv").read_text() == theirs


def test_an_edit_needs_the_secret_and_the_page_s_own_origin(tmp_path):
    with editing(tiny_game(tmp_path)) as page:
        before, body = written(tmp_path), page.body(RENAME)
        assert page.request("/wrong/edit/table", JSON, "POST", body).status == 403
        for headers in ({"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}, {"Host": "example.com"}):
            assert page.get("/edit/table", JSON | headers, "POST", body).status == 403
        assert page.get("/edit/table", {"Content-Type": "text/plain"}, "POST", body).status == 400
        assert page.get("/edit/table", JSON | {"Content-Length": "999999999"}, "POST").status == 413
        assert page.get("/edit/undo").status == 404
        assert written(tmp_path) == before


def test_read_only_changes_nothing(tmp_path):
    with Preview(tiny_game(tmp_path), "--read-only") as preview:
        page = Editing(preview.address)
        assert page.edit(RENAME) == page.get("/history").json["problem"]["message"] == "this preview is read-only"
    assert (tmp_path / "cards.csv").read_text() == CARDS


def test_a_bundled_game_offers_a_copy():
    with pytest.raises(CardgenError, match="cardgen new my-line --from line"):
        EditHistory(bundled.games()["line"] / "game.yaml", None, read_only=False).save(lambda _: Edit("", []))


def test_only_real_pictures_are_taken_and_only_into_the_game_s_folder(tmp_path):
    game = tiny_game(tmp_path / "game")
    (game / "away").symlink_to(tmp_path)
    with editing(game) as page:
        before = written(tmp_path)
        assert "is not a picture" in page.edit(picture("rules.py"))
        assert "is damaged" in page.edit(picture(data=b"print()"))
        assert "not well-formed" in page.edit(picture("a.svg", data=b"<svg><g></svg>"))
        for folder in ("..", "away", os.fspath(tmp_path)):
            assert "outside the game's folder" in page.edit(picture(folder=folder))
        assert "hidden files" in page.edit(picture(folder=".git"))
        assert written(tmp_path) == before


def test_a_table_that_links_out_of_the_folder_is_read_but_not_written(tmp_path):
    game = tiny_game(tmp_path / "game")
    shutil.move(game / "cards.csv", tmp_path)
    (game / "cards.csv").symlink_to(tmp_path / "cards.csv")
    with editing(game, root=tmp_path) as page:
        assert "outside the game's folder" in page.edit(RENAME)
    assert (tmp_path / "cards.csv").read_text() == CARDS


@pytest.mark.parametrize(("name", "before"), [("rules.py", b"old"), ("new.py", None), ("art.png", b"old")])
def test_no_edit_writes_python_or_replaces_a_picture(tmp_path, name, before):
    write_game(tmp_path, {"rules.py": "old", "art.png": "old"})
    edit = Edit("", [FileChange(tmp_path / name, before, b"new")])
    with pytest.raises(CardgenError, match="does not write files like"):
        EditHistory(tmp_path / "game.yaml", None, read_only=False).save(lambda _: edit)


def test_a_table_comes_with_its_kinds_and_with_problems_at_their_cells(tmp_path):
    connector = "connectors: {stem: {kinds: [long], sides: [main.stem]}}"
    files = {"game.yaml": GAME + connector, "cards.csv": "name,qty,rules,stem\nApple,2,a,long\nFig,many,b,long\n"}
    with editing(tiny_game(tmp_path, files)) as page:
        table = page.table()
    assert table["columns"][3] == {"key": "stem", "header": "stem", "kinds": ["long"]}
    assert [(found["code"], found["row"], found["column"]) for found in table["problems"]] == [
        ("bad-count", 1, "count")
    ]


def test_a_new_card_is_in_the_deck_that_it_was_added_to(tmp_path):
    game = GAME.replace("cards: cards.csv", "cards: {file: cards.csv, where: rules = Slice}")
    with editing(tiny_game(tmp_path, {"game.yaml": game})) as page:
        page.edit({"add": {"after": 0, "rows": [{"name": "Fig"}]}})
        assert page.table()["rows"] == [["Melon", "1", "Slice"], ["Fig", "", "Slice"]]
