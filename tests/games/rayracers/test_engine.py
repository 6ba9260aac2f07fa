"""The facts, joins and simulator that the engine gives."""

import pytest

from cardgen.diagnostics import CardgenError
from tests.support.rayracers import cards_csv, load_game, write_rayracers


def test_facts(tmp_path):
    game, engine = load_game(write_rayracers(tmp_path, {"[blue,": "[{name: blue, color: '#ABC', emblem: square},"}))
    deck = game.deck("racer")
    assert engine.card_facts(deck, deck.cards[4], deck.variants[0]) == {
        "move": "left",
        "reverse": True,
        "entry": "bottom",
        "exit": "left",
        "color": "#aabbcc",
        "emblem": "square",
    }
    green = {"name": "green", "edge": "south", "at": (2, 5, 7), "color": "#19d66b", "emblem": "circle"}
    assert engine.board_facts(game.board("arena"))["seats"][1] == green


def test_joins(tmp_path):
    game, engine = load_game(write_rayracers(tmp_path, cards=cards_csv(forward=2, left_shift=1, right=0, breakthru=1)))
    deck = game.deck("racer")
    forward, shift, shelved, breakthru = (
        {(join.side, join.kind): [card for _, card in join.partners] for join in engine.joins(deck, card)}
        for card in deck.cards
    )
    assert forward["exit", "ray"] == [card.id for card in deck.in_play]
    assert shift["entry", "ray"] == ["forward", "breakthru"]
    assert shift["underside", "cover"] == breakthru["underside", "crossing"] == ["forward"]
    assert shelved == {}


def test_a_faulty_game_has_no_simulator(tmp_path):
    with pytest.raises(CardgenError, match="has errors"):
        load_game(write_rayracers(tmp_path, {"Breakthru,4": "Breakthru,0"}))[1].loaded().simulator()
