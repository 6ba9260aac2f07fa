"""`cardgen new`."""

import errno
import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from cardgen import bundled
from cardgen.pipeline.validate import validate_game
from cardgen.render.fingerprint import fingerprint
from tests.support.cli import run
from tests.support.games import codes, read, write_game

SVG = '<svg xmlns="http://www.w3.org/2000/svg">{}</svg>'
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="4"/></svg>'
TABLE = "Name,Cost,Rules,Art\nEmber,2,Deal *2* damage.,art/ember.svg\nFrost,1,Freeze.,\n"


def fingerprints(game, root=None):
    validation = validate_game(game, root)
    assert codes(validation) == []
    faces = [
        face
        for deck in validation.rendered.decks
        for design in deck.designs
        for face in (design.front, design.back)
        if face
    ]
    return [fingerprint(face) for face in faces + [board.face for board in validation.rendered.boards]]


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_starter_passes_strict_and_builds(tmp_path):
    folder = tmp_path / "a" / "My game"
    made = run("new", folder)
    assert made.code == 0
    assert f"cardgen build '{folder}'" in made.out.replace('"', "'")
    assert "element" in run("validate", folder, "--strict").out
    assert run("validate", folder, "--strict").code == 0
    assert run("build", folder, "-o", tmp_path / "out").code == 0
    assert {"cards.pdf", "rules.pdf"} <= {path.name for path in (tmp_path / "out" / "My game").iterdir()}


@pytest.mark.parametrize(
    "name", ["a #b", "[x]", "null", "Père & 'fils'", "1.0", "-n", "\\1" if Path("\\").name else "1"]
)
def test_the_starter_takes_its_folders_name(tmp_path, name):
    assert run("new", tmp_path / name).code == 0
    result = read(tmp_path / name)
    assert (result.game.name, codes(result)) == (name, [])


def test_the_starter_takes_other_cards(tmp_path):
    run("new", tmp_path)
    write_game(tmp_path, {"cards.csv": "name,count,points,left,right,picture,text\nMine,2,,Leaf,leaf,,\n"})
    assert run("validate", tmp_path).code == 0


def test_editors_find_a_schema_that_accepts_the_game(tmp_path):
    assert run("new", tmp_path).code == 0
    text = (tmp_path / "game.yaml").read_text("utf-8")
    name = text.splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    jsonschema.validate(yaml.safe_load(text), json.loads((tmp_path / name).read_bytes()))


@pytest.mark.parametrize("name", ["rayracers", "line"])
def test_a_bundled_game_is_copied_with_its_templates(tmp_path, name):
    assert run("new", tmp_path / "copy", "--from", name).code == 0
    text = (tmp_path / "copy" / "game.yaml").read_text("utf-8")
    original = (bundled.games()[name] / "game.yaml").read_text("utf-8")
    assert "builtin:" not in text
    assert all(line in text for line in original.splitlines() if "builtin:" not in line and "$schema" not in line)
    assert not [
        path for path in validate_game(tmp_path / "copy").files if path.is_relative_to(bundled.TEMPLATES / name)
    ]
    assert fingerprints(tmp_path / "copy") == fingerprints(name)


def test_a_table_gets_a_game_and_its_default_face_to_edit(tmp_path):
    write_game(tmp_path, {"my deck.csv": TABLE, "art/ember.svg": PICTURE, "taxes.txt": "private"})
    assert run("new", tmp_path / "copy", "--from", tmp_path / "my deck.csv").code == 0
    assert {"game.yaml", "front.svg", "my deck.csv", "art/ember.svg"} <= tree(tmp_path / "copy").keys()
    assert "taxes.txt" not in tree(tmp_path / "copy")
    assert fingerprints(tmp_path / "copy") == fingerprints(tmp_path / "my deck.csv")
    front = tmp_path / "copy" / "front.svg"
    front.write_text(front.read_text("utf-8").replace("card.rules", "card.name"), "utf-8")
    assert fingerprints(tmp_path / "copy") != fingerprints(tmp_path / "my deck.csv")


def test_a_game_can_be_made_around_a_table(tmp_path, monkeypatch):
    monkeypatch.chdir(write_game(tmp_path, {"deck.csv": TABLE, "art/ember.svg": PICTURE}))
    before = tree(tmp_path)
    assert run("new", ".", "--from", "deck.csv").code == 0
    assert before.items() <= tree(tmp_path).items()
    assert fingerprints(".") == fingerprints("deck.csv")
    made = tree(tmp_path)
    assert run("new", ".", "--from", "deck.csv").code == 2
    assert tree(tmp_path) == made


def test_a_users_game_brings_what_it_may_come_to_need(tmp_path):
    files = {
        "game.yaml": "decks: {main: {cards: cards.csv, front: f.svg}}",
        "cards.csv": "name,count,art\nA,1,\nB,0,shelved.svg\n",
        "f.svg": SVG.format(
            '{% if low_ink %}{% include "pale.jinja" %}{% endif %}{{ image("art/a.svg", 1, 1, 9, 9) }}'
        ),
        **dict.fromkeys(["pale.jinja", "art/LICENSE", "notes.txt", "output/game/main.pdf", ".git/HEAD"], "x"),
        **dict.fromkeys(["shelved.svg", "art/a.svg", "icons/later.svg"], PICTURE),
    }
    made = run("new", tmp_path / "copy", "--from", write_game(tmp_path / "game", files))
    assert files.keys() - tree(tmp_path / "copy").keys() == {"notes.txt", "output/game/main.pdf", ".git/HEAD"}
    assert "does not use them: notes.txt\n" in made.out


def test_builtin_names_are_rewritten_however_they_are_written(tmp_path):
    game = """\
        # builtin:rayracers/back stays in this comment
        decks:
          é: {cards: [a], front: templates/f.svg, back: &b "builtin:rayracers/back", size: 40 x 40 mm, variants: &v [{name: r, color: red}]}
          two: {cards: [a], front: templates/f.svg, back: *b, size: 40 x 40 mm, variants: *v}
    """  # noqa: E501
    folder = write_game(tmp_path / "game", {"game.yaml": game, "templates/f.svg": SVG.format("")})
    assert run("new", tmp_path / "copy", "--from", folder).code == 0
    text = (tmp_path / "copy" / "game.yaml").read_text("utf-8")
    assert "# builtin:rayracers/back stays" in text
    assert '&b "templates-2/rayracers/back.svg"' in text
    assert all(deck.back.path.is_relative_to(tmp_path / "copy") for deck in read(tmp_path / "copy").game.decks)


def test_files_outside_the_game_are_shared_only_with_a_sibling(tmp_path):
    files = {"game/game.yaml": "decks: {main: {cards: [a], front: ../f.svg}}", "f.svg": SVG.format("")}
    write_game(tmp_path, files)
    far = run("new", tmp_path / "far" / "copy", "--from", tmp_path / "game", "--root", tmp_path)
    assert (far.code, (tmp_path / "far").exists()) == (2, False)
    near = run("new", tmp_path / "copy", "--from", tmp_path / "game", "--root", tmp_path)
    assert "needs --root too" in near.out
    assert fingerprints(tmp_path / "copy", tmp_path) == fingerprints(tmp_path / "game", tmp_path)


def test_a_link_out_of_the_game_is_not_followed(tmp_path):
    write_game(tmp_path, {"game/game.yaml": "decks: {main: {cards: [a]}}", "game/icons/a.svg": PICTURE, "diary": "x"})
    try:
        (tmp_path / "game" / "icons" / "b.svg").symlink_to(tmp_path / "diary")
    except OSError:
        pytest.skip("this account cannot make links")
    assert run("new", tmp_path / "copy", "--from", tmp_path / "game").code == 0
    assert tree(tmp_path / "copy" / "icons").keys() == {"a.svg"}


@pytest.mark.parametrize("name", ["there/game.yaml", "there/notes.txt", "there"])
def test_it_never_overwrites(tmp_path, name):
    before = tree(write_game(tmp_path, {name: "mine"}))
    refused = run("new", tmp_path / "there")
    assert (refused.code, tree(tmp_path)) == (2, before)
    assert "never overwrites" in refused.err


def test_an_empty_folder_will_do(tmp_path):
    write_game(tmp_path, {".git/HEAD": "x"})
    assert run("new", tmp_path).code == 0
    assert fingerprints(tmp_path)


def test_an_unreadable_or_absent_original_makes_nothing(tmp_path):
    broken = write_game(tmp_path / "broken", {"game.yaml": "decks: {main: {cards: gone.csv}}"})
    refused = run("new", tmp_path / "copy", "--from", broken)
    assert (refused.code, "missing-file" in refused.out) == (1, True)
    assert run("new", tmp_path / "copy", "--from", "rayracer").code == 2
    assert not (tmp_path / "copy").exists()


def test_an_unfinished_game_is_copied_with_a_note(tmp_path):
    folder = write_game(tmp_path / "game", {"game.yaml": "decks: {main: {cards: [a], total: 2}}"})
    made = run("new", tmp_path / "copy", "--from", folder)
    assert (made.code, "the new game has 1 error" in made.out) == (0, True)


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("step", ["write_bytes", "rename"])
@pytest.mark.parametrize(("failure", "code"), [(OSError(errno.ENOSPC, "full"), 2), (KeyboardInterrupt(), 130)])
def test_a_failure_leaves_nothing_half_made(tmp_path, monkeypatch, exists, step, failure, code):
    folder, real = tmp_path / "a" / "game", getattr(Path, step)
    original = write_game(tmp_path / "original", {"game.yaml": "decks: {main: {cards: [a]}}"})
    if exists:
        folder.mkdir(parents=True)

    def failing(path, argument):
        if path.name == "game.yaml" or path.name.startswith(".cardgen"):
            raise failure
        return real(path, argument)

    before = tree(tmp_path)
    monkeypatch.setattr(Path, step, failing)
    assert (run("new", folder, "--from", original).code, tree(tmp_path)) == (code, before)
