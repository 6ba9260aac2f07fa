"""What release 1.1 stored still opens, and its games still print and play as they did."""

import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import cardgen
from tests.support.cli import run
from tests.support.pdf import Pdf
from tests.support.tiny_game import edit, written

RELEASE = Path(__file__).parent / "1.1"
GAMES = sorted(folder.name for folder in (RELEASE / "games").iterdir())


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    """A copy of what 1.1 wrote, as the current folder."""
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "stored"))


def taken_out(built):
    return [line for line in built.changes if "take out" in line]


@pytest.mark.parametrize("game", GAMES)
def test_a_stored_game_passes_strict(game):
    result = run("validate", f"games/{game}", "--strict", "--trust")
    assert result.code == 0, result.out


@pytest.mark.parametrize(("game", "lang"), [*((game, None) for game in GAMES), ("harbor", "de")])
def test_a_stored_game_has_nothing_to_reprint(game, lang):
    folder = Path("output", f"{game}-{lang}" if lang else game)
    pieces = json.loads((folder / ".cardgen/printed.json").read_bytes())["pieces"]
    built = cardgen.build(f"games/{game}", changed=True, lang=lang)
    assert [line.partition(" since")[0] for line in built.changes] == [f"{piece}: no change" for piece in pieces]
    assert built.ok and not list(folder.glob("*-changed.pdf"))


def test_an_edit_to_any_part_of_the_art_is_found_against_a_stored_record():
    edits = {
        "clips": ('rx="4"', 'rx="5"'),
        "masks": ('stop-color="#444"', 'stop-color="#555"'),
        "groups": ('opacity="0.8"', 'opacity="0.7"'),
        "effects": ('stdDeviation="0.6"', 'stdDeviation="0.9"'),
        "paints": ('fx="0.3"', 'fx="0.4"'),
        "clones": ("M0 -3L3 0", "M0 -2L3 0"),
        "styles": ("#fee", "#efe"),
        "pictures": ("xMaxYMin", "xMinYMin"),
    }
    for deck, (old, new) in edits.items():
        edit(Path(f"games/art/{deck}.svg"), old, new)
    expected = [f"{deck}: take out {copies}" for deck in edits for copies in ("2 x Ember", "1 x Tide")]
    assert taken_out(cardgen.build("games/art", changed=True)) == expected


def test_a_record_that_holds_fingerprints_of_both_versions_is_still_compared():
    shutil.copytree(RELEASE.parent / "1.0/games/features", "games/features")
    assert not taken_out(cardgen.build("games/features", only="spells", changed=True))
    edit(Path("games/features/spells.csv"), "Then draw.", "Then rest.")
    found = taken_out(cardgen.build("games/features", only="spells", changed=True))
    assert sorted(found) == ["spells: take out 2 x Spark (day)", "spells: take out 2 x Spark (night)"]


@pytest.mark.parametrize(
    ("game", "endings"),
    [
        ("harbor", {"out", "blocked"}),
        ("shapes", {"all_laid", "some_discarded"}),
        ("thin-ice", {"one_left", "none_left", "no_tiles"}),
        ("market", {"closing time"}),
    ],
)
def test_both_bots_still_play_each_kind_of_rules(game, endings):
    result = run("playtest", f"games/{game}", "--trust", "--games", 2, "--bots", "smart,random", "--jobs", 1, "--json")
    assert result.code == 0, result.out
    assert sum(result.json["endings"][ending]["times"] for ending in endings) == 2


def test_a_stored_manifest_still_tells_our_files_from_those_that_were_edited():
    folder = Path("exports/market")
    with (folder / "svg/events/fair-front.svg").open("a") as file:
        file.write("<!-- mine -->")
    build = partial(run, "build", "games/market", "-o", "exports", "--only", "events", "--to", "svg")
    assert "has been changed since cardgen wrote it" in build().err
    edit(Path("games/market/game.yaml"), "Fair, extra: 1}, {name: Rain", "Feast, extra: 1}, {name: Snow")
    assert build().code == 0
    assert list(written(folder / "svg/events")) == ["fair-front.svg", "feast-front.svg", "snow-front.svg"]
    assert written(folder / "packed") == written(RELEASE / folder / "packed") != {}


def test_saved_defaults_are_still_used(monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(Path("config").absolute()))
    result = run("build", "games/shapes", "--only", "crests")
    assert '--paper "200 x 280 mm" --flip short --back-offset 1mm,-2mm' in result.out
    assert sorted(Pdf("output/shapes/crests.pdf").pages[0].size) == pytest.approx([200, 280], abs=0.01)


@pytest.fixture
def newer_table(tmp_path, monkeypatch):
    """The stored table with one cell changed, at the game's `url`."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    table = Path(shutil.copy("games/harbor/cards.csv", tmp_path))
    edit(table, "Barge", "Lighter")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        edit(Path("games/harbor/game.yaml"), "127.0.0.1:47311", f"127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield table
        server.shutdown()


def test_a_pulled_table_is_replaced_only_if_it_was_not_edited(newer_table):
    table = Path("games/harbor/cards.csv")
    pulled = table.read_bytes()
    edit(table, "Pilot", "Captain")
    assert "error[local-edits]" in run("pull", "games/harbor").out and b"Captain" in table.read_bytes()
    table.write_bytes(pulled)
    assert run("pull", "games/harbor").code == 0 and table.read_bytes() == newer_table.read_bytes()
