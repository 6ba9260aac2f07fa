import cardgen
from cardgen.games.python.table import deck_cards
from tests.support.games import write_game


def test_rules_read_a_cell_as_conditions_and_templates_do(tmp_path):
    table = 'name,cost,weight,rare,roll,say\nA,2.00,9.5,FALSE,"2,3",no\nB,−1,10,TRUE,4,maybe\nC,,,,5,\n'
    cards = deck_cards(cardgen.load(write_game(tmp_path, {"d.csv": table}) / "d.csv").decks[0])
    assert [repr(card.cost) for card in cards] == ["2", "-1", "0"]
    assert [card.weight for card in cards] == [9.5, 10, 0]
    assert [(card.rare, bool(card.rare)) for card in cards] == [("FALSE", False), ("TRUE", True), ("", False)]
    assert [card.roll for card in cards] == ["2,3", "4", "5"]
    assert [bool(card.say) for card in cards] == [True, True, False]
