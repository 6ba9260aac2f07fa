"""Finding the cards that a user names."""

import pytest

from cardgen.diagnostics import CardgenError, Fault
from tests.support.line import TRICKS, engine, write_line


@pytest.fixture(scope="module")
def score():
    line = engine()
    return lambda cards, easy=False: line.score(cards, easy)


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
