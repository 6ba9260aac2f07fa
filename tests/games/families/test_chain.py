"""`rules: chain`: its games against a referee and known figures, its settings, and its playtest."""

import json
from itertools import cycle
from statistics import fmean

import pytest

from cardgen.pipeline.validate import validate_game
from tests.support.chain import DOMINOES, chain_rules, referee, write_chain
from tests.support.cli import run
from tests.support.tiny_game import edit

EFFECTS = cycle(["", "skip", "reverse", "again", "draw 2"])
WILD = [card | {"effect": next(EFFECTS), "count": 2 - card["pips"] % 2} for card in DOMINOES]


def test_random_block_dominoes_match_the_known_figures(tmp_path):
    rules = chain_rules(tmp_path, "points: pips")
    outcomes = [rules.play(seed, ["random"] * 2) for seed in range(3000)]
    assert fmean(outcome.length for outcome in outcomes) == pytest.approx(10.4, abs=0.15)
    assert fmean(outcome.ending == "blocked" for outcome in outcomes) == pytest.approx(0.70, abs=0.025)


@pytest.mark.parametrize("stuck", ["pass", "draw", "draw-one"])
@pytest.mark.parametrize(("ends", "turns"), [(2, True), (1, True), (2, False)])
def test_a_referee_accepts_every_game(tmp_path, stuck, ends, turns):
    settings = f"players: {{min: 1}}, hand: 5, ends: {ends}, stuck: {stuck}, points: pips, effects: effect"
    rules = chain_rules(tmp_path, settings, WILD, "sides: [left, right]" if turns else "sides: [right], meets: [left]")
    for seed in range(60):
        outcome = rules.play(seed, ["smart" if seed < 2 else "random"] * (1 + seed % 4), record=True, scene=True)
        assert referee(outcome.record, WILD, 5, ends, stuck, turns) == outcome.ending
        assert outcome.length == len(outcome.record["moves"]) == len(outcome.scene.cards)
        for drawn, played, stuck_cards in zip(*outcome.events, strict=True):
            assert sorted(drawn) == sorted([*played, *stuck_cards])


def test_the_referee_refuses_a_card_at_the_wrong_end(tmp_path):
    record = chain_rules(tmp_path, "points: pips").play(1, ["random"] * 2, record=True).record
    referee(record, DOMINOES)
    record["moves"][1]["end"] = {"left": "right", "right": "left"}[record["moves"][1]["end"]]
    with pytest.raises(AssertionError):
        referee(record, DOMINOES)


def test_neighbors_in_the_scene_match(tmp_path):
    rules = chain_rules(tmp_path)
    for seed in range(20):
        laid = sorted(rules.play(seed, ["random"] * 4, scene=True).scene.cards, key=lambda card: (card.y, card.x))
        pips = "".join(card.card[1:][:: -1 if card.turn else 1] for card in laid)
        assert pips[1:-1:2] == pips[2::2]


@pytest.mark.parametrize(
    ("settings", "code", "words"),
    [
        ("hand: 8", "short-deck", "takes 32 cards"),
        ("players: 5", "short-deck", "takes 35 cards"),
        ("players: {max: 21}, hand: 1", "over-limit", "limit of 20"),
        ("players: 0", "bad-value", "1 or more"),
        ("hand: 0", "bad-value", "1 or more"),
        ("ends: 3", "bad-value", "2 or 1"),
        ("stuck: drw", "bad-value", '"draw"'),
        ("points: pip", "missing-column", '"pips"'),
        ("connector: pip", "bad-value", '"pips"'),
        ("hnad: 5", "unknown-key", '"hand"'),
    ],
)
def test_a_setting_that_does_not_suit_is_one_error_at_its_line(tmp_path, settings, code, words):
    (found,) = validate_game(write_chain(tmp_path, settings)).diagnostics
    assert (found.code, found.line) == (code, 2) and words in str(found)


@pytest.mark.parametrize("cell", [{"pips": "many"}, {"effect": "draw"}, {"effect": "draw 0"}])
def test_a_bad_cell_is_an_error_at_its_row(tmp_path, cell):
    game = write_chain(tmp_path, "points: pips, effects: effect", [DOMINOES[0] | cell, *DOMINOES[1:]])
    (found,) = validate_game(game).diagnostics
    assert (found.code, found.line, found.card) == ("bad-value", 2, "d00") and found.file.endswith("bones.csv")


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("connectors:", "# ", "missing-key"),
        ("{pips:", "{other: {kinds: [0, 1, 2, 3, 4, 5, 6], sides: [left, right]}, pips:", "missing-key"),
        ("[left, right]", "[left]", "bad-value"),
        ("[left, right]", "[left, rihgt]", "missing-column"),
    ],
)
def test_an_unsuitable_connector_is_one_error(tmp_path, old, new, code):
    edit(write_chain(tmp_path) / "game.yaml", old, new)
    found = validate_game(tmp_path).diagnostics
    assert [problem.code for problem in found if problem.severity == "error" and problem.code != "dead-connector"] == [
        code
    ]


def test_a_playtest_reports_records_and_compares(tmp_path):
    game, record = write_chain(tmp_path / "bones", "points: pips"), tmp_path / "games.jsonl"
    flags = ["--bots", "random", "--jobs", 1, "--json", "-o", tmp_path / "out"]
    found = run("playtest", game, "--record", record, "--against", game, *flags).json
    endings = [referee(json.loads(line), DOMINOES) for line in record.read_text().splitlines()]
    assert (found["games"], found["players"], found["endings"]["out"]["times"]) == (500, 4, endings.count("out"))
    assert found["against"]["differences"] == []
    assert "The longest game" in (tmp_path / "out/bones/playtest.html").read_text(encoding="utf-8")


def test_a_solo_game_is_played(tmp_path):
    game = write_chain(tmp_path / "bones", "players: 1, stuck: draw")
    done = run("playtest", game, "--games", 40, "--bots", "random", "--jobs", 1, "-o", tmp_path / "out")
    assert done.code == 0 and "solo" in done.out + done.err


def test_the_report_answers_the_designers_questions(tmp_path):
    old = write_chain(tmp_path / "old", "players: 2, points: pips")
    cards = [*DOMINOES[:-1], DOMINOES[-1] | {"pips": 900}, DOMINOES[1] | {"name": "extra"}]
    flags = [write_chain(tmp_path / "new", "players: 2, points: pips", cards), "--against", old]
    flags += ["--games", 100, "--seed", 2, "--bots", "random", "--jobs", 1, "-o", tmp_path]
    said, found = run("playtest", *flags).out, run("playtest", *flags, "--json").json
    *_, changed, added = found["cards"]
    lines = [" ".join(line.split()) for line in said.splitlines() if "weak evidence" not in line]
    assert lines[3].startswith(f"Added: extra played {added['shares']['played']['value']:.1%}, effect on winning")
    assert lines[4].startswith(f"Changed: d66 played {changed['shares']['played']['value']:.1%} (was ")
    gap = max(abs(seat["win_share"][end] - 0.5) for seat in found["seats"] for end in ("low", "high"))
    assert f"up to {100 * gap:.1f} percentage points from a fair 50.0%" in said
    weakest = min(found["cards"], key=lambda card: card["win_effect"]["value"])["id"]
    assert found["weakest"] == weakest and f"The weakest card is {weakest}. Players who draw it" in said
    assert 0.2 < found["forced_turns"]["share"]["value"] < 0.8 and "Turns with no choice" in said
    assert found["skill"]["smart"]["value"] > found["skill"]["random"]["value"] + 0.05 and "a smart bot wins" in said


def test_a_rulebook_cannot_have_a_play_block(tmp_path):
    write_chain(tmp_path)
    game = tmp_path / "game.yaml"
    game.write_text(game.read_text("utf-8") + "rulebook: rules.md\n", "utf-8")
    (tmp_path / "rules.md").write_text("# Bones\n\n```play\nline: 1-1\n```\n", "utf-8")
    [problem] = validate_game(tmp_path).diagnostics
    assert (problem.code, problem.message) == ("bad-diagram", "these rules have no play blocks")
