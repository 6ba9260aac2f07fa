"""What worked with release 1.0 still works, and what it stored still opens."""

import json
import shutil
from pathlib import Path

import pytest

import cardgen
from tests.support.cli import run
from tests.support.pdf import Pdf
from tests.support.tiny_game import edit, written

RELEASE = Path(__file__).parent / "1.0"
GAMES = sorted(folder.name for folder in (RELEASE / "games").iterdir())
ATTRIBUTES = {
    "Game": "name folder decks boards deck board",
    "Deck": "name size cards variants count",
    "Card": "id name count fields",
    "Board": "name size",
    "Diagnostic": "code severity message hint file line column card deck",
    "Report": "name ok diagnostics proved notes",
    "Build": "name ok diagnostics proved notes folder files outputs changes",
    "Output": "path contents sheets how",
    "CardgenError": "message hint",
    "GameError": "message hint diagnostics",
}


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A copy of what 1.0 wrote, as the current folder."""
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "stored"))


def test_the_librarys_values_keep_their_attributes(stored):
    game, built = cardgen.load("games/features"), cardgen.build("games/features", "elsewhere", only="tokens")
    Path("bad.csv").write_text("name,count\nApple,two\n")
    with pytest.raises(cardgen.GameError) as unreadable:
        cardgen.load("bad.csv")
    with pytest.raises(cardgen.CardgenError) as absent:
        cardgen.load("nowhere")
    values = [game, game.decks[0], game.decks[0].cards[0], game.boards[0], cardgen.validate(game), built]
    values += [built.outputs[0], unreadable.value, unreadable.value.diagnostics[0], absent.value]
    found = {type(value).__name__: value for value in values}
    promised = [(kind, name) for kind, names in ATTRIBUTES.items() for name in names.split()]
    assert [(kind, name) for kind, name in promised if not hasattr(found[kind], name)] == []


@pytest.mark.parametrize("game", GAMES)
def test_a_stored_game_passes_strict_and_has_nothing_to_reprint(stored, game):
    assert run("validate", f"games/{game}", "--strict").code == 0
    pieces = json.loads(Path(f"output/{game}/.cardgen/printed.json").read_bytes())["pieces"]
    built = cardgen.build(f"games/{game}", changed=True)
    assert [line.partition(" since")[0] for line in built.changes] == [f"{piece}: no change" for piece in pieces]
    assert built.ok and not list(built.folder.glob("*-changed.pdf"))


def test_an_edit_is_found_against_a_stored_record_and_the_rest_of_it_lives_on(stored):
    edit(Path("games/features/spells.csv"), "Then draw.", "Then rest.")
    take_out = ["spells: take out 2 x Spark (day)", "spells: take out 2 x Spark (night)"]
    assert [line for line in cardgen.build("games/features", changed=True).changes if "take out" in line] == take_out
    cardgen.build("games/features", only="spells/day/spark", printed=True)
    assert json.loads(Path("output/features/.cardgen/printed.json").read_bytes())["format"] == 3
    changes = cardgen.build("games/features", changed=True).changes
    assert [line for line in changes if "take out" in line] == take_out[1:]


def test_a_stored_manifest_still_tells_our_files_from_those_that_were_edited(stored):
    rules = Path("output/starter/rules.pdf")
    original = rules.read_bytes()
    rules.write_bytes(original + b"% my notes\n")
    assert "has been changed since cardgen wrote it" in run("build", "games/starter").err
    rules.write_bytes(original)
    assert run("build", "games/starter").code == 0
    assert list(written(rules.parent)) == ["cards.pdf", "print-guide.pdf", "rules.pdf"]


def test_saved_defaults_are_still_used(stored, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(Path("config").absolute()))
    result = run("build", "games/starter", "--only", "cards")
    assert "--paper letter --flip short --back-offset 1.5mm,-0.5mm" in result.out and "short edge" in result.out
    assert sorted(Pdf("output/starter/cards.pdf").pages[0].size) == pytest.approx([215.9, 279.4], abs=0.01)


def test_a_stored_record_counts_as_the_first_printing(stored):
    edit(Path("games/features/spells.csv"), "Then draw.", "Then rest.")
    built = cardgen.build("games/features", changed=True, stamp=True)
    reprinted, whole = (Pdf(built.folder / f"{name}.pdf").text for name in ("spells-changed", "spells"))
    assert (reprinted.count("rev 2"), whole.count("rev 2")) == (4, 4)
    assert "rev 1" in whole and "rev 1" not in reprinted
