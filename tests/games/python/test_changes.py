"""Each card's history under rules in Python: who got it and how, and which move named it in a hand."""

import pytest

from tests.support.games import write_game
from tests.support.maps import rules_of

GAME = """
rules: rules.py
settings: {players: 2}
decks: {fire: {cards: [{name: Imp, count: 9}]}, tide: {cards: [{name: Crab, count: 3}]}}
"""
RULES = """
def setup(t):
    t.zone("tide", deck="tide"); t.zone("row"); t.zone("discard"); t.zones("field")
    t.draw(t.row, 2); t.draw(t.hands[0]); t.draw(t.hands[0], 1, t.tide)
def moves(t, s): return [{move}]
def play(t, s, m): hand = t.hands[s]; {effect}
def result(t): return None
"""
IMP = "t.hands[0][0]"


@pytest.mark.parametrize(
    ("move", "effect", "events"),
    [
        (IMP, "t.put(m, hand, t.field[0])", ["used 0 imp play"]),
        (f"('Discard now', {IMP})", "t.put(m[1], hand, t.discard)", ["used 0 imp discard"]),
        (IMP, "t.put(m, hand, t.discard); t.draw(hand)", ["used 0 imp play", "dealt 0 imp"]),
        (IMP, "t.put(m, hand, t.field[0], wounds=0); t.draw(hand)", ["used 0 imp play", "dealt 0 imp"]),
        (f"('Give', {IMP})", "t.put(m[1], hand, t.hands[1])", ["used 0 imp give", "dealt 1 imp"]),
        ("('Buy', t.row[0])", "t.put(m[1], t.row, t.field[0])", ["taken 0 imp buy"]),
        ("('Buy', t.row[0])", "t.put(m[1], t.row, t.field[0]); t.draw(t.row)", ["taken 0 imp buy"]),
        ("('Buy', t.tide[0])", "t.put(m[1], t.tide, hand); t.draw(hand)", ["taken 0 crab buy", "dealt 0 imp"]),
        ("'End turn'", "t.discard += hand; hand.clear()", []),
    ],
)
def test_the_history_tells_chance_from_choice(tmp_path, move, effect, events):
    game = write_game(tmp_path, {"game.yaml": GAME, "rules.py": RULES.format(move=move, effect=effect)})
    position = rules_of(game).start(1, 2)
    assert position.history == [("dealt", 0, "fire", "imp", ""), ("dealt", 0, "tide", "crab", "")]
    position.play(0, position.moves(0)[0])
    assert [f"{what} {seat} {card} {word}".strip() for what, seat, _, card, word in position.history[2:]] == events


@pytest.mark.parametrize(("zone", "handle"), [("t.row", "row/"), ("hand", "hands/0")])
def test_a_card_that_lies_in_two_zones_is_picked_in_the_one_that_it_leaves(tmp_path, zone, handle):
    rules = RULES.format(move=IMP, effect=f"t.put(m, {zone}, t.discard)")
    position = rules_of(write_game(tmp_path, {"game.yaml": GAME, "rules.py": rules})).start(1, 2)
    assert position.describe(0, position.moves(0)[0]).picks[0].startswith(handle)


@pytest.mark.parametrize(("to", "told"), [("t.stock", "Play a card"), ("t.discard", None)])
def test_a_hidden_card_is_not_named_because_another_copy_lies_open(tmp_path, to, told):
    rules = RULES.format(move=f"('Play', {IMP})", effect=f"t.put(m[1], hand, {to})")
    position = rules_of(write_game(tmp_path, {"game.yaml": GAME, "rules.py": rules})).start(1, 2)
    assert position.describe(0, position.moves(0)[0]).public_label == told
