import pytest

from cardgen.diagnostics import CardgenError, Fault
from tests.support.line import TRICKS, engine, kinds, rows_of, write_line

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


@pytest.mark.parametrize("typed", ["kick-flip", "KICK FLIP", " Kick-Flip ", "kickflip"])
def test_a_trick_is_found_by_name_or_id_in_any_case(score, typed):
    assert score([typed, "nollie"]).total == 6


@pytest.mark.parametrize(("typed", "meant"), [("Mellon", "Melon"), ("feeble", "Feeble Grind")])
def test_an_unknown_name_suggests_the_nearest(score, typed, meant):
    with pytest.raises(CardgenError, match=f'did you mean "{meant}"'):
        score([typed])


def test_a_name_that_two_tricks_share_asks_for_an_id(tmp_path):
    line = engine(write_line(tmp_path, TRICKS + "Melon,1,5,red,red,red\n"))
    with pytest.raises(CardgenError, match="melon or melon-2"):
        line.score(["Melon"], True)
    assert line.score(["melon-2"], True).total == 5


@pytest.mark.parametrize(
    ("cards", "words"), [(["Air Walk", "Dark Slide"], "share no color"), (["-"] * 10, "room for 9")]
)
def test_cards_that_cannot_be_a_line_are_an_error(score, cards, words):
    with pytest.raises(Fault) as raised:
        score(cards)
    assert raised.value.diagnostic.code == "broken-line"
    assert words in raised.value.diagnostic.message


def test_more_copies_than_the_deck_has_are_noted(score):
    assert score(["Air Walk", "Air Walk"]).lines[-1] == "note: the deck has 1 copy of Air Walk, not 2"
