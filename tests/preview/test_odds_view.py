"""The Odds view's chances and charts."""

import pytest

from cardgen.preview.odds_view import odds_json
from tests.support.watched_game import WatchedGame

TABLE = """name,count,type,cost,x,art,ink,text,motto
Ash,2,land,0,1,a.png,#c62f3e,"Draw, then discard.",One
Elm,2,land,1,1,a.png,#c62f3e,"Draw, then discard.",Two
Imp,6,unit,2,2,b.png,#000,,Three
"""


@pytest.fixture
def game(tmp_path):
    return WatchedGame(tmp_path, {"game.yaml": "decks: {main: {cards: cards.csv}}", "cards.csv": TABLE})


def test_only_columns_that_group_the_cards_are_charted(game):
    (deck,) = odds_json(game.snapshot, {})["decks"]
    assert deck["charts"] == [
        ["type", "card", [("unit", 6), ("land", 4)]],
        ["cost", "card", [("0", 2), ("1", 2), ("2", 6)]],
    ]


def test_the_chance_of_a_hand_follows_the_table_and_is_withheld_while_a_count_is_unknown(game):
    query = {"deck": "main", "hand": "2", "wants": "2 of type = land\n\nno cost = 0"}
    hand = odds_json(game.snapshot, query)["hand"]
    # Of the 45 hands, 6 are two lands, 28 have no Ash, and 1 is both.
    assert hand["wants"] == [["at least 2 of type = land", "4 cards", "13.33%"], ["no cost = 0", "2 cards", "62.22%"]]
    assert hand["chance"] == "2.22%"
    reply = odds_json(game.edit("cards.csv", "Imp,6", "Imp,six").snapshot, query)
    assert reply == {"decks": [], "unread": ["main"], "hand": None}


@pytest.mark.parametrize(
    ("hand", "want", "said"),
    [("11", "cost = 1", "1 to 10 cards"), ("", "cost = 1", "1 to 10"), ("2", "cots = 1", "cots")],
)
def test_a_bad_hand_or_want_is_explained(game, hand, want, said):
    assert said in odds_json(game.snapshot, {"hand": hand, "wants": want})["problem"]["message"]
