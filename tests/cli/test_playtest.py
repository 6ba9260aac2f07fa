import json
import os
import re
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

import pytest

from tests.support.cli import COMMAND, run, spawn
from tests.support.playtest import plain_copy
from tests.support.tiny_game import edit, tiny_game, written

QUICK = ("--games", 60, "--bots", "random", "--jobs", 1)


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plain_copy("line", tmp_path / "skate")
    plain_copy("rayracers", tmp_path / "race")


def records(name="games.jsonl"):
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").splitlines()]


def keys(value):
    if isinstance(value, dict):
        return {key for key in value if not key.isdigit()}.union(*map(keys, value.values()))
    return set().union(*map(keys, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize("game", ["skate", "race"])
def test_the_seed_alone_decides_every_byte(game):
    flags = ("playtest", game, "--games", 31, "--bots", "smart,random,random", "--json")
    alone = run(*flags, "--jobs", 1, "-o", "a", "--record", "a/games.jsonl")
    shared = spawn(*flags, "--jobs", 3, "-o", "b", "--record", "b/games.jsonl", env={"PYTHONHASHSEED": "7"})
    assert alone.code == shared.code == 0 and alone.out == shared.out
    assert written(Path("a")) == written(Path("b")) and set(written(Path("a"))) == {
        "games.jsonl",
        f"{game}/playtest.html",
    }
    assert run(*flags, "--jobs", 1, "--seed", 2).json["cards"] != alone.json["cards"]


def test_lines_results_are_those_of_its_record():
    results = run("playtest", "skate", *QUICK, "--players", 3, "--json", "--record", "games.jsonl").json
    games = records()
    assert (results["format"], results["games"], len(games), results["bots"]) == (1, 60, 60, ["random"] * 3)
    for place, seat in enumerate(results["seats"]):
        scores = [game["scores"] for game in games]
        wins = sum((row[place] == max(row)) / row.count(max(row)) for row in scores)
        expected = (wins, wins / 60, sum(row[place] for row in scores) / 60)
        assert (seat["wins"], seat["win_share"]["value"], seat["score"]["value"]) == pytest.approx(expected, abs=1e-6)
    rounds = [round_ for game in games for round_ in game["rounds"]]
    offered = Counter(card for round_ in rounds for card in round_["column"])
    picked = Counter(round_["column"][slot] for round_ in rounds for _, slot in round_["picks"])
    for card in results["cards"]:
        assert card["shares"]["picked"]["value"] == pytest.approx(picked[card["id"]] / offered[card["id"]], abs=1e-6)
        assert sum(card["shares"][fate]["value"] for fate in ("played", "face_down", "stuck")) == pytest.approx(
            1, abs=1e-5
        )


def test_rayracers_results_are_those_of_its_record():
    results = run("playtest", "race", *QUICK, "--json", "--record", "games.jsonl").json
    games = records()
    winners = Counter(game["winner"] for game in games)
    assert results["rates"]["draws"]["times"] == winners[None] > 0
    for seat in results["seats"]:
        assert seat["win_share"]["value"] == pytest.approx(winners[seat["name"]] / (60 - winners[None]), abs=1e-6)
    assert results["length"]["games"] == Counter(str(len(game["rounds"])) for game in games)
    cells = Counter()
    for game in games:
        moves = [move for round_ in game["rounds"] for act in round_["acts"] for move in act.values()]
        cells.update({tuple(move["cell"]) for move in moves if "cell" in move})
    board = results["board"]["cells"]
    assert {(x, y): games for y, row in enumerate(board) for x, games in enumerate(row) if games} == cells


def test_the_summary_is_short_and_has_the_same_results():
    summary = run("playtest", "race", *QUICK).out
    for seat in run("playtest", "race", *QUICK, "--json").json["seats"]:
        assert "{value:.1%}  ({low:.1%} to {high:.1%})".format(**seat["win_share"]) in summary
    assert len(summary.splitlines()) < 36 and str(Path("output/race/playtest.html")) in summary
    assert run("playtest", "race", *QUICK, "-q").out == ""


@pytest.mark.parametrize("game", ["skate", "race"])
def test_one_game_is_too_few_to_judge(game):
    result = run("playtest", game, "--games", 1, "--against", game)
    assert result.code == 0 and result.out.count("Too few games") == 3


@pytest.mark.parametrize("game", ["skate", "race"])
def test_a_game_against_itself_has_no_differences(game):
    results = run("playtest", game, *QUICK, "--against", game, "--json").json
    other = results["against"]
    assert other["differences"] == other["added"] == other["removed"] == other["changed"] == []
    assert other["compared"] > 30 and other["cards"] == results["cards"]


def test_a_real_change_is_found_and_the_docs_name_every_field(tmp_path):
    tricks = plain_copy("line", tmp_path / "next") / "tricks.csv"
    edit(tricks, "Melon,1,2", "Melon,1,90")
    edit(tricks, "Air Walk,", "Moon Walk,")
    flags = ("playtest", "next", "--games", 100, "--players", 2, "--jobs", 1, "--against", "skate")
    results = run(*flags, "--json").json
    other = results["against"]
    assert (other["added"], other["removed"], other["changed"]) == (["moon-walk"], ["air-walk"], ["melon"])
    score = next(found for found in other["differences"] if found["figure"] == "seats.0.score")
    assert score["change"]["low"] > 0 and score["against"] == other["seats"][0]["score"]["value"]
    summary = run(*flags).out
    assert all(words in summary for words in ("Added: Moon Walk", "Removed: Air Walk", "by more than noise"))
    pages = (Path(__file__).parents[2] / f"docs/{name}.md" for name in ("playtesting", "rayracers", "line"))
    docs = "".join(page.read_text(encoding="utf-8") for page in pages)
    quoted = set(re.findall(r"[\w-]+", " ".join(re.findall(r"`[^`\n]+`", docs))))
    assert keys([results, run("playtest", "race", *QUICK, "--json").json]) <= quoted


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("tiny", "has no rules"),
        ("skate --against tiny", "has no rules"),
        ("skate --against race", "different rules"),
        ("skate --against nowhere", "nowhere"),
        ("skate --against pair", "is for 2 players, not 4"),
        ("skate --bots smrt", 'did you mean "smart"?'),
        ("skate --bots smart,", "empty name"),
        ("skate --bots smart,random --players 3", "2 bots for 3 players"),
        ("skate --bots smart,smart,smart,smart,smart", "2 to 4 players, not 5"),
        ("race --players 1", "2 to 4 players, not 1"),
        ("race --players 0", "2 to 4 players, not 0"),
        ("race --players 99999999999999999999", "2 to 4 players"),
        ("race --games 0", "--games cannot be"),
        ("race --games 1,5", "--games cannot be"),
        ("race --games many", "--games cannot be"),
        ("race --jobs -1", "--jobs cannot be"),
        ("race --seed x", "--seed"),
        ("race --record race", "it is a folder"),
        ("race --record -", "name a file"),
        ("race --record race/game.yaml/games.jsonl", "a file stands where a folder is needed"),
        ("race --record race/cards.csv", "the game is read from it"),
        ("race --record output/race/playtest.html", "the report goes there"),
        ("race -o race/game.yaml", "a file stands where a folder is needed"),
        ("race -o mine", "not a file that cardgen wrote"),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_game(arguments, words, tmp_path, monkeypatch):
    tiny_game(tmp_path / "tiny")
    edit(plain_copy("line", tmp_path / "pair") / "game.yaml", "max: 4", "max: 2")
    Path("mine/race").mkdir(parents=True)
    Path("mine/race/playtest.html").write_text("My notes")
    before = written(tmp_path)
    monkeypatch.delattr("cardgen.pipeline.playtest.measure")
    result = run("playtest", *arguments.split())
    assert result.code == 2 and words in result.err
    assert written(tmp_path) == before and not Path("output").exists()


def test_names_and_numbers_are_read_as_people_type_them():
    results = run("playtest", "race", "--games", "0,003", "--bots", "Random, SMART", "--jobs", 1, "--json").json
    assert (results["games"], results["players"], results["bots"]) == (3, 2, ["random", "smart"])


@pytest.mark.parametrize("arguments", [("skate",), ("line", "--against", "skate")])
def test_it_validates_first(arguments):
    edit(Path("skate/tricks.csv"), "Melon,1,2", "Melon,1,two")
    result = run("playtest", *arguments, "--json", "--record", "games.jsonl")
    assert result.code == 1 and result.json["diagnostics"][0]["card"] == "melon"
    assert not Path("output").exists() and not Path("games.jsonl").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_record_is_written_through_a_link():
    Path("games.jsonl").write_text("earlier")
    Path("link").symlink_to("games.jsonl")
    assert run("playtest", "race", *QUICK, "--record", "link").code == 0
    assert Path("link").is_symlink() and len(records()) == 60


def test_no_process_imports_python_from_the_games_folder():
    for module in ("random", "pickle", "json", "socket", "multiprocessing", "concurrent", "queue", "signal"):
        Path(f"race/{module}.py").write_text("open('imported', 'w')")
    assert spawn("playtest", "--games", 4, "--jobs", 2, cwd="race").code == 0
    assert not Path("race/imported").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_stops_every_process_and_keeps_the_old_record():
    Path("games.jsonl").write_text("earlier")
    command = [
        *COMMAND,
        "playtest",
        "race",
        "--games",
        "1,000,000",
        "--bots",
        "random",
        "--jobs",
        "2",
        "--record",
        "games.jsonl",
    ]
    options = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as process:
        while process.poll() is None and not any(part.stat().st_size for part in Path().glob(".games.jsonl.*")):
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)
        # The pipe closes only when the last process that holds it has ended.
        assert process.communicate(timeout=60)[1].strip() == "error: interrupted" and process.returncode == 130
    assert Path("games.jsonl").read_text() == "earlier"
    assert {path.name for path in Path().iterdir()} == {"games.jsonl", "race", "skate"}
