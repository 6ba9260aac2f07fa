"""Rules in Python: what they are given, what is checked, and that they never run unasked."""

import json
from random import Random
from statistics import fmean

import pytest

import cardgen
from cardgen import limits
from tests.support.chain import write_chain
from tests.support.cli import run
from tests.support.maps import rules_of
from tests.support.tiny_game import edit
from tests.test_tutorial import DOCUMENT

RULES = DOCUMENT.with_stem("python-rules").read_text(encoding="utf-8").split("```python\n")[1].split("```")[0]


def write(folder, old=None, new=None):
    game = write_chain(folder / "bones", "players: 2, hand: 7", rules="rules.py")
    (game / "rules.py").write_text(RULES, encoding="utf-8")
    if old:
        edit(game / "rules.py", old, new)
    return game


def playtest(game, *flags):
    return run("playtest", game, "--games", 3, "--jobs", 1, "--json", "-o", game.parent / "out", *flags)


def test_the_manuals_dominoes_match_the_known_figures(tmp_path):
    rules = rules_of(write(tmp_path))
    outcomes = [rules.play(seed, ["random"] * 2) for seed in range(1000)]
    assert fmean(outcome.length for outcome in outcomes) == pytest.approx(10.4, abs=0.3)
    assert fmean(outcome.ending == "blocked" for outcome in outcomes) == pytest.approx(0.70, abs=0.04)
    for drawn, played, stuck in zip(*outcomes[0].events, strict=True):
        assert len(drawn) == 7 and played and sorted(drawn) == sorted([*played, *stuck])


def test_the_file_runs_only_with_trust(tmp_path, config_home):
    ran = tmp_path / "ran"
    game = write(tmp_path, "def setup", f"open({str(ran)!r}, 'w').close()\ndef setup")
    refused = playtest(game)
    assert refused.code == 2 and "--trust" in refused.err
    assert any("--trust" in note for note in cardgen.validate(game).notes)
    assert not any("--trust" in note for note in cardgen.build(game, tmp_path / "out").notes)
    for command in (
        ["validate", game, "--strict"],
        ["prove", game, "-o", tmp_path],
        ["new", tmp_path / "copy", "--from", game],
    ):
        assert run(*command).code == 0
    assert (tmp_path / "copy/rules.py").exists() and not ran.exists()
    assert cardgen.validate(game, trust=True).ok and ran.exists()


def test_any_number_of_jobs_plays_the_same_games(tmp_path):
    game, records = write(tmp_path, "    table.ends = None", "    table.ends = print('dealing')"), []
    for jobs in (1, 2):
        found = playtest(game, "--trust", "--jobs", jobs, "--record", tmp_path / "games.jsonl").json
        records.append((found, (tmp_path / "games.jsonl").read_text()))
    first = json.loads(records[0][1].splitlines()[0])
    assert records[0] == records[1] and set(found["endings"]) <= {"out", "blocked"}
    assert first["moves"][0]["move"][0] in first["zones"]["hands"][0]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("def play(table, seat, move):", "def play(table, seat, move)", 14, "not valid Python"),
        ("def result", "def outcome", 1, 'no function "result"'),
        ("def setup", "import random\ndef setup", 1, "table.random"),
        ("card.right - end", "card.rihgt - end", 19, 'did you mean "right"'),
        ("    table.line.append(card)", "    card.left = 1", 17, "cannot be changed"),
        ("    table.line.append(card)", "    raise SystemExit(3)", 17, "SystemExit"),
        ("    table.line.append(card)", "    pass", 14, "is lost: it is in no zone, in game 1 of --seed 1"),
        ("    table.hands[seat].remove(card)", "    pass", 14, "one place more"),
        ("table.line.append(card)", "table.line.append(move)", 14, "must be a list of cards"),
        ("    table.line.append(card)", "    while True: pass", 17, "never ends"),
        ("    if all(table.hands) and any", "    if True or any", 22, "never ends"),
        ("        return None", "        return False", 22, "returned False"),
        ("table.line.append(card)", "table.line.append(card); table.seat = 2", 14, "table.seat is 2"),
        ("table.line.append(card)", "table.line.append(card); table.scores[0] = 0.5", 14, "whole number"),
        ("table.line.append(card)", "table.line.append(card); globals()['last'] = seat", 14, 'global "last"'),
        ('[(card, "at", card.left) for', '[[card, "at", card.left] for', 8, "tuple"),
        ('table.zone("line")', 'table.zone("line", seen="owner")', 2, "'all' or 'none'"),
        ('table.zone("line")', 'table.zone("line", deck="bones")', 2, "Not yet in a zone: none"),
    ],
)
def test_a_fault_is_an_error_at_the_authors_line(tmp_path, monkeypatch, old, new, line, words):
    monkeypatch.setattr(limits, "RULES_LOOPS", 1000)
    done = playtest(write(tmp_path, old, new), "--trust", "--bots", "random")
    (found,) = done.json["diagnostics"]
    assert (done.code, found["code"], found["line"]) == (1, "broken-rules", line) and found["file"].endswith("rules.py")
    assert words in found["message"] + found["hint"]


def test_a_fault_in_another_process_is_the_same_error(tmp_path):
    game = write(tmp_path, "card.right - end", "card.right // 0")
    assert playtest(game, "--trust", "--jobs", 2).json == playtest(game, "--trust").json


def test_a_card_that_stays_hidden_is_not_named_to_the_others(tmp_path):
    for seen, told in (("none", "a card at "), ("all", "")):
        position = rules_of(write(tmp_path / seen, '"line"', f'"line", seen="{seen}"')).start(1, 2)
        action = position.describe(0, position.moves(0)[0])
        assert (action.public_label or "")[:10] == told and action.label.startswith(action.card.card)


DRAW = """
def setup(table):
    table.zones("piles", seen="contents")
    for pile in table.piles:
        table.draw(pile, 5)
def moves(table, seat):
    return [1, 2]
def play(table, seat, move):
    table.draw(table.hands[seat], 1, table.piles[seat])
    table.scores[seat] += move + table.hands[seat][-1].pips
def result(table):
    if all(table.hands):
        return range(table.players) if sum(table.scores) > 16 else []
"""


def test_a_team_is_reported_as_one_and_plays_for_the_sum(tmp_path):
    game = write(tmp_path)
    (game / "rules.py").write_text(DRAW)
    flags = ["playtest", game, "--trust", "--games", 40, "--jobs", 1, "-o", tmp_path, "--record", tmp_path / "r"]
    assert "add `cooperative: true`" in run(*flags, "--bots", "random").out
    edit(game / "game.yaml", "hand: 7", "cooperative: true")
    found = run(*flags, "--json", "--effort", 5).json
    games = [json.loads(line) for line in (tmp_path / "r").read_text().splitlines()]
    (team,) = found["seats"]
    assert team["win_share"]["value"] == fmean(bool(record["winners"]) for record in games) < 1
    assert found["winning_score"]["min"] > 16 and {move["move"] for record in games for move in record["moves"]} == {2}


def test_smart_knows_what_is_in_a_seats_own_pile_but_not_its_order(tmp_path):
    (write(tmp_path) / "rules.py").write_text(DRAW)
    position = rules_of(tmp_path / "bones").start(1, 2)
    real, dealt = position._table.piles[1], position.redeal(0, Random(1))._table.piles[1]
    assert real != dealt and set(real) == set(dealt)
