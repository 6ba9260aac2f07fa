import pytest

import cardgen
from cardgen.model.quoted_cells import with_quotes_filled
from tests.support.games import write_game
from tests.support.pdf import Pdf
from tests.support.sheets import Built
from tests.support.tiny_game import svg

FRONTS = {
    "plain": svg("{{ text(card.text, 5, 5, 50, 70) }}"),
    "markup": svg("{{ text(card.text, 5, 5, 50, 70, markup=true) }}"),
    "element": svg('<text x="5" y="20" font-size="2">{{ card.text | markup }}</text>'),
    "default": None,
}


def game_of(folder, table, front="markup", more=""):
    spec = f"decks: {{cards: {{cards: cards.csv{', front: front.svg' * (front != 'default')}}}}}\n{more}"
    return write_game(folder / "game", {"game.yaml": spec, "cards.csv": table, "front.svg": FRONTS[front] or ""})


@pytest.mark.parametrize("front", FRONTS)
def test_a_quote_prints_its_cell_and_an_escaped_one_its_braces(tmp_path, front):
    table = "Name,Hit Points,Bonus,Text\nImp,7,{card.hit_points}0,{card.name} deals {card.Bonus} \\{card.bonus}.\n"
    assert "Imp deals 70 {card.bonus}." in " ".join(Built(game_of(tmp_path, table, front))["cards"].text.split())


def test_a_translation_quotes_translated_cells(tmp_path):
    table = "name,name de,cost,text,text de\nImp,Wicht,2,{card.name} costs {card.cost},{card.name} kostet {card.cost}\n"
    game = game_of(tmp_path, table, more="languages: [en, de]")
    assert "Wicht kostet 2" in Pdf(cardgen.build(game, tmp_path / "out", lang="de").folder / "cards.pdf").text


def test_rules_read_the_filled_cell_and_the_game_keeps_the_typed_one(tmp_path):
    game = cardgen.load(game_of(tmp_path, "name,cost,text\nImp,2,{card.cost}\n"))
    texts = [each.decks[0].cards[0].fields["text"] for each in (game, with_quotes_filled(game))]
    assert texts == ["{card.cost}", "2"]


@pytest.mark.parametrize(
    ("damage", "text", "code", "words"),
    [
        ("2", "Deal {card.damge}", "unknown-column", 'did you mean "damage"'),
        ("2", "{card.text}", "circular-quote", "text quotes text"),
        ("{card.text}", "Deal {card.damage}", "circular-quote", "damage quotes text quotes damage"),
        ("2", "Deal {damage}", "unknown-icon", "write {card.damage}"),
        ("x " * 2000, "{card.damage}" * 100, "over-limit", "quotes pass the limit"),
    ],
    ids=["unknown", "itself", "circle", "icon", "limit"],
)
def test_a_faulty_quote_is_an_error_at_its_cell(tmp_path, damage, text, code, words):
    found = cardgen.validate(game_of(tmp_path, f"name,damage,text\nOrc,1,Hit\nImp,{damage},{text}\n")).diagnostics[0]
    assert (found.code, found.line, found.column) == (code, 3, 3) and words in found.message + found.hint
