import re

import pytest

from tests.support.cli import run
from tests.support.games import write_game
from tests.support.tiny_game import GAME, edit, tiny_game

UNUSED_KIND = GAME + "connectors:\n  taste: {kinds: [Crunch, Slice, Bite, Sip], sides: [main.rules]}\n"


@pytest.mark.parametrize("game", ["rayracers", "line"])
def test_the_bundled_games_pass_strictly_and_it_says_what_it_proved(game):
    result = run("validate", game, "--strict")
    assert (result.code, result.err) == (0, "")
    heading, *proved = result.out.splitlines()
    assert heading.endswith(": no problems") and 2 <= len(proved) <= 8


def test_text_and_json_give_the_same_place(tmp_path, monkeypatch):
    monkeypatch.chdir(tiny_game(tmp_path, {"cards.csv": "name,count,rules\nApple,1,A\nMelon,two,B\n"}))
    assert re.match(r"cards\.csv:3: error\[[a-z-]+\]: .*two.*\n  hint: ", run("validate").out)
    result = run("validate", "--json")
    assert (result.code, result.json["format"]) == (1, 1)
    (found,) = result.json["diagnostics"]
    assert list(found) == ["code", "severity", "message", "hint", "file", "line", "column", "card", "deck"]
    assert (found["file"], found["line"], found["column"]) == ("cards.csv", 3, 2)


def test_a_warning_fails_only_under_strict_and_ignore_drops_it(tmp_path):
    game = tiny_game(tmp_path, {"game.yaml": UNUSED_KIND, "cards.csv": "name,count,rules\nA,2,Slice\n"})
    assert (run("validate", game).code, run("validate", game, "--strict").code) == (0, 1)
    assert run("validate", game, "--strict", "--json").code == 1
    edit(game / "game.yaml", "name: Tiny", "name: Tiny\nignore: [unused-kind]")
    assert run("validate", game, "--strict", "--json")[:1] == (0,)


def test_a_question_is_shown_and_passes_strict(tmp_path):
    game = tiny_game(tmp_path, {"cards.csv": "name,rules\nCafé,Sip\n".encode("cp1252")})
    result = run("validate", game, "--strict")
    assert result.code == 0 and "warning[assumed-encoding]" in result.out and "--strict" not in result.out
    assert "does not fail --strict" in run("explain", "assumed-encoding").out


def test_one_run_reports_every_stage_with_errors_first(tmp_path):
    game = tiny_game(tmp_path, {"game.yaml": UNUSED_KIND + "nmae: x\n"})
    edit(game / "token.svg", "card.name", "card.nmae")
    found = run("validate", game, "--json").json["diagnostics"]
    assert [each["code"] for each in found[:2]] == ["unknown-key", "dead-connector"]
    assert (found[1]["card"], found[1]["deck"]) == ("melon", "main")
    assert found[2]["file"].endswith("token.svg")
    assert {each["severity"] for each in found[3:]} == {"warning"}


def test_unknown_rules_bring_no_false_alarms_from_the_templates(tmp_path):
    game = tiny_game(tmp_path, {"game.yaml": GAME + "rules: lime\n"})
    edit(game / "card.svg", "card.rules", "facts.points")
    assert [found["code"] for found in run("validate", game, "--json").json["diagnostics"]] == ["unknown-rules"]


def test_every_game_is_checked_and_any_can_fail_the_run(tmp_path):
    good, bad = tiny_game(tmp_path / "good"), write_game(tmp_path / "bad", {"game.yaml": "decks: ["})
    result = run("validate", bad, good, good)
    assert result.code == 1 and result.out.count("Tiny: no problems") == 1


def test_a_fault_repeated_on_many_rows_is_summed_up_in_text_and_whole_in_json(tmp_path):
    game = tiny_game(tmp_path, {"cards.csv": "name,count,rules\n" + "".join(f"C{n},x{n},R\n" for n in range(15))})
    text = run("validate", game).out
    assert text.count("error[") == 11 and "5 more like this, on lines 12, 13, 14, 15 and 16" in text
    assert "15 errors" in text
    assert len(run("validate", game, "--json").json["diagnostics"]) == 15


@pytest.mark.parametrize("place", [0, 2])
def test_root_and_quiet_stand_before_or_after_the_command(tmp_path, place):
    game = tiny_game(tmp_path / "game", {"game.yaml": GAME.replace("cards.csv", "../cards.csv")})
    (game / "cards.csv").rename(tmp_path / "cards.csv")
    assert "error[outside-folder]" in run("validate", game, "-q").out
    arguments = ["validate", game]
    arguments[place:place] = ["--root", tmp_path, "-q"]
    assert run(*arguments) == (0, "", "")


def test_a_newer_format_exits_with_2(tmp_path):
    result = run("validate", tiny_game(tmp_path, {"game.yaml": GAME + "format: 2\n"}))
    assert result.code == 2 and "upgrade" in result.err


@pytest.mark.parametrize("command", [["validate"], ["list"], ["build", "--draft"], ["build", "--only", "main/\x1b[2J"]])
def test_a_strangers_text_cannot_steer_the_terminal(tmp_path, monkeypatch, command):
    files = {
        "game.yaml": GAME.replace("Tiny", r'"\e]0;Tiny\a\r"') + '"\\e[2J\\x9b": 1\n',
        "cards.csv": "name,rules\nA\x1b[31m\u202epple,\x07\x7f\n",
    }
    monkeypatch.chdir(tmp_path)
    result = run(*command, tiny_game(tmp_path / "game", files))
    assert r"\x1b" in result.out + result.err
    assert all(char.isprintable() for char in (result.out + result.err).replace("\n", ""))
