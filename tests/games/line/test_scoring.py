import pytest

from cardgen.diagnostics import Fault
from tests.support.line import TRICKS, engine, kinds, rows_of

EXAMPLE = ["Kick Flip", "Nollie", "Melon", "Feeble Grind", "Board Slide"]


@pytest.fixture(scope="module")
def score():
    line = engine()
    return lambda cards, easy=False: line.score(cards, easy)


def test_the_rulebooks_example(score):
    result = score(EXAMPLE)
    chains = [(chain["color"], chain["points"], chain["links"], chain["score"]) for chain in result.chains]
    assert chains == [("red", 2, 1, 2), ("blue", 2, 1, 2), ("green", 7, 4, 28), ("blue", 4, 1, 4)]
    assert result.chains[3]["cards"] == ["melon", "feeble-grind"]
    assert result.lines[3] == "blue: 4 points x 1 link = 4 (Melon, Feeble Grind)"
    assert (result.total, score(EXAMPLE, easy=True).total) == (36, 14)


def test_the_deck_keeps_what_the_rulebook_fixes():
    rows = {row["name"]: row for row in rows_of(TRICKS)}
    fixed = {"Air Walk": 3, "Melon": 2, "Feeble Grind": 2, "Kick Flip": 1, "Nollie": 1, "Board Slide": 1}
    fixed |= {"Nose Grab": 1, "No Comply": 1}
    assert {name: int(rows[name]["points"]) for name in fixed} == fixed
    assert {"Dark Slide", "Mute Air"} < rows.keys()
    assert len(rows) == 60
    assert all(len(kinds(row["environment"])) == 1 for row in rows.values())


def test_a_face_down_card_scores_nothing_and_breaks_chains(score):
    cards = ["Kick Flip", "Nollie", "-", "Feeble Grind", "Board Slide"]
    assert (score(cards).total, score(cards, easy=True).total) == (3 * 2 + 3, 5 + 4)


def test_a_card_in_no_chain_scores_only_in_easy_scoring(score):
    assert (score(["-", "Air Walk", "-"]).total, score(["-", "Air Walk", "-"], easy=True).total) == (0, 3)


def test_more_copies_than_the_deck_has_are_refused(score):
    with pytest.raises(Fault) as raised:
        score(["Air Walk", "-", "Air Walk"])
    found = raised.value.diagnostic
    assert (found.code, found.message) == ("broken-line", 'the deck has 1 copy of "Air Walk", not 2')
