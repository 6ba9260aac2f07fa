import json

import pytest

from tests.support.cli import run
from tests.support.tuning import EVEN, RULES, quickly, showdown, with_quirks

PLANTED = EVEN.replace("Cat,3,0", "Cat,3,45")


def playtest(folder, *flags):
    return quickly("playtest", folder, "--games", 300, *flags)


def test_each_aim_is_reported_and_only_strict_fails(tmp_path):
    aims = "aims: [seats, cards, cards except cat, Ant, bee, dog, length.mean=0..2, cards.cat.win_effect=..0.1]\n"
    folder = showdown(tmp_path / "game", PLANTED, more=aims)
    result = playtest(folder, "--json")
    assert result.code == 0
    assert [aim["verdict"] for aim in result.json["aims"]] == ["close", "missed", "met", "met", "missed"]
    assert [aim["met"] for aim in result.json["aims"]] == [True, False, True, True, False]
    assert "Cat: effect +" in (tmp_path / "output/game/playtest.html").read_text()
    strict = playtest(folder, "--strict", "-q")
    assert strict.code == 1 and 'game.yaml:7: error[aim-missed]: the aim "cards" is missed: Cat' in strict.out


@pytest.mark.parametrize(("edge", "code"), [(3, 0), (20, 1)])
def test_strict_allows_a_miss_that_noise_could_explain(tmp_path, edge, code):
    assert playtest(showdown(tmp_path / "game", edge=edge, more="aims: [seats]\n"), "--strict").code == code


@pytest.mark.parametrize(("edge", "quirks", "verdict"), [(0, 30, "close"), (25, 4, "missed")])
def test_an_aim_is_missed_only_if_other_learners_agree(tmp_path, monkeypatch, edge, quirks, verdict):
    folder, record = showdown(tmp_path / "game", edge=edge, more="aims: [seats]\n"), tmp_path / "games.jsonl"
    result = playtest(folder, *with_quirks(monkeypatch, quirks), "--strict", "--json", "--record", record, "--seed", 4)
    assert (result.json["learners"], result.json["aims"][0]["verdict"]) == (4, verdict)
    assert result.code == (verdict == "missed") and result.json["seats"][0]["uneven"] == (verdict == "missed")
    winners = [json.loads(line)["winners"] for line in record.read_text().splitlines()]
    assert (len(winners), winners.count([0])) == (300, result.json["seats"][0]["wins"])


def test_one_learner_will_do_while_no_aim_is_missed(tmp_path, monkeypatch):
    folder = showdown(tmp_path / "game", more="aims: [seats]\n")
    assert playtest(folder, *with_quirks(monkeypatch, 0), "--json").json["learners"] == 1


def test_an_ending_that_never_comes_has_a_share_of_nothing(tmp_path):
    folder = showdown(tmp_path / "game", more="aims: [endings.lead.share=0..5%]\n")
    assert playtest(folder, "--json").json["aims"][0]["verdict"] == "met"


@pytest.mark.parametrize(
    ("ending", "word", "code"),
    [
        ('"tie" if first == second else f"{first} leads"', "45 leads", 0),
        ('"tie" if first == second else f"{first} leads"', "45 laeds", 2),
        ('"tie" if first == second else f"{first} leads"', "edge", 2),
        ('["tie", "lead"][first != second]', "lead", 0),
    ],
)
def test_an_aim_may_name_an_ending_that_the_rules_compute(tmp_path, ending, word, code):
    rules = RULES.replace('"tie" if first == second else "lead"', ending)
    folder = showdown(tmp_path / "game", PLANTED, more=f"aims: [endings.{word}.share=0..99%]\n", rules=rules)
    assert playtest(folder).code == code


def test_an_aim_at_a_figure_that_the_game_lacks_does_not_pass(tmp_path):
    result = playtest(showdown(tmp_path / "game", more="aims: [cards.ant.taken=10%..50%]\n"), "--strict")
    assert result.code == 1 and "these games have no such figure" in result.out


def test_strict_needs_aims(tmp_path):
    result = playtest(showdown(tmp_path / "game"), "--strict")
    assert result.code == 2 and "has no aims" in result.err


def test_validate_finds_a_mistyped_aim(tmp_path):
    result = run("validate", showdown(tmp_path / "game", more="aims:\n  - seats\n  - crads\n"))
    assert result.code == 1 and "game.yaml:9: error[bad-value]" in result.out and '"cards"?' in result.out
