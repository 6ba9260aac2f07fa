import re
from math import comb
from pathlib import Path

import pytest

from tests.support.cli import run
from tests.support.games import write_game

CARDS = 'name,count,cost,Type,tags\nImp,3,2,Unit,"fire, small"\nOgre,1,10,unit,Fire\nBolt,6,X,Spell,\nOld,0,1,Relic,\n'


@pytest.fixture
def sheet(tmp_path):
    return write_game(tmp_path, {"cards.csv": CARDS}) / "cards.csv"


def test_the_makeup_of_a_bare_table_counts_copies_whatever_their_case(sheet):
    (deck,) = run("odds", sheet, "--json").json["decks"]
    assert {name: list(counts.items()) for name, counts in deck["columns"].items()} == {
        "cost": [("2", 3), ("10", 1), ("X", 6)],
        "Type": [("Spell", 6), ("Unit", 4)],
        "tags": [("fire", 4), ("small", 3), ("", 6)],
    }
    assert re.search(r"Spell +6 +60% +#{30}\n +Unit +4 +40% +#{20}\n", run("odds", sheet).out)


def test_a_connectors_kinds_are_counted_by_side(tmp_path):
    game = "decks: {d: {cards: [{name: A, count: 2, l: ROAD, r: road}, {name: B, l: sea, r: road}]}}\n"
    write_game(tmp_path, {"game.yaml": game + "connectors: {way: {kinds: [road, sea, air], sides: [l, r]}}"})
    assert run("odds", tmp_path, "--json").json["decks"][0]["connectors"] == {"way": {"road": 5, "sea": 1, "air": 0}}


def test_the_chance_is_of_one_variant_and_a_hand_of_seven():
    answer = run("odds", "rayracers", "--want", "name = forward", "--json").json
    assert (answer["cards"], answer["hand"], answer["wants"][0]["cards"]) == (40, 7, 12)
    assert answer["chance"] == pytest.approx(1 - comb(28, 7) / comb(40, 7))


def test_it_says_what_could_not_be_compared_and_what_no_card_meets(sheet):
    said = run("odds", sheet, "--hand", 2, "--want", "2 of cost < 5", "--want", "type = relic").out
    assert 'fails <: "X"' in said and "no card has type = relic" in said
    assert re.search(r"at least 2 of cost < 5 +3 cards +6\.67%", said) and said.endswith("together: 0%\n")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--want", "kost = 1"], 'did you mean "cost"'),
        (["--want", "cost = 1", "--hand", 11], "too few for a hand of 11"),
        (["--deck", "card"], 'did you mean "cards"'),
    ],
)
def test_a_question_that_cannot_be_answered(sheet, arguments, words):
    result = run("odds", sheet, *arguments)
    assert result.code == 2 and words in result.err


def test_several_decks_need_a_choice():
    assert "--deck tricks" in run("odds", "line", "--want", "points > 1").err


def test_the_manuals_example_is_what_it_prints():
    page = (Path(__file__).parents[2] / "docs/odds.md").read_text(encoding="utf-8")
    wants = ["--want", "2 of move = forward", "--want", "reverse = yes"]
    assert run("odds", "rayracers", "--hand", 5, *wants).out in page


LANDS = """name,count,type,colour,no,no cost
Field,8,land,green,1,
Bog,8,land,black,2,
Fen,4,land,"green, black",3,x
Bolt,20,spell,red,4,
Ox,20,unit,green,5,
"""


@pytest.mark.parametrize(
    ("want", "hands"),
    [
        ("colour has green or black", comb(60, 7) - comb(20, 7)),
        ("no type != unit or spell", comb(40, 7)),
        ("Exactly 2 of type = land", comb(20, 2) * comb(40, 5)),
        ("exactly 0 of type = land", comb(40, 7)),
        ("at most 1 of type = land", comb(40, 7) + 20 * comb(40, 6)),
        ("at most 9 of type = land", comb(60, 7)),
        ("at least 7 of type = land", comb(20, 7)),
        ("no = 3", comb(60, 7) - comb(56, 7)),
        ("no cost = yes", comb(60, 7) - comb(56, 7)),
        ("no no = 3", comb(56, 7)),
    ],
)
def test_how_many_are_wanted(tmp_path, want, hands):
    answer = run("odds", write_game(tmp_path, {"d.csv": LANDS}) / "d.csv", "--want", want, "--json").json
    assert answer["chance"] == pytest.approx(hands / comb(60, 7))


def test_zero_of_asks_what_was_meant(sheet):
    result = run("odds", sheet, "--want", "0 of type = unit")
    assert result.code == 2 and '"no type = unit"' in result.err


def test_a_mistyped_value_is_noted_though_cards_meet_the_want(sheet):
    assert 'no card has type = spel; did you mean "Spell"?' in run("odds", sheet, "--want", "type != spel").out


def test_a_chart_reads_lists_and_flags_as_conditions_do(tmp_path):
    table = write_game(tmp_path, {"d.csv": 'name,roll,rare\nA,"2,3",\nB,"2, 3",TRUE\nC,"1,2,3",no\n'}) / "d.csv"
    columns = run("odds", table, "--json").json["decks"][0]["columns"]
    assert columns == {"roll": {"1": 1, "2": 3, "3": 3}, "rare": {"no": 2, "TRUE": 1}}
    assert '"2,3" counts as a list' in run("odds", table).out
