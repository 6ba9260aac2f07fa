"""Copies of cards that hold state, and rules that speak, on the manual's duel."""

from itertools import combinations
from random import Random

import pytest

from cardgen.rules.match import Match
from tests.support.maps import rules_of
from tests.support.python_rules import broken_at, write_manual_game
from tests.support.tiny_game import edit

FIELDS = """    for seat in (0, 1):
        for card in [card for card in table.piles[seat] if card.cost == 1][:3]:
            table.put(card, table.piles[seat], table.field[seat], wounds=0, ready=False)
"""


def duel(folder, *changes):
    """Each seat begins with three units that are alike."""
    first = ("    for seat in (0, 1):\n", FIELDS + "    for seat in (0, 1):\n")
    return rules_of(write_manual_game(folder, "Skirmish", first, *changes)).start(1, 2)


def attacks(position):
    actions = ((position.describe(0, move), move) for move in position.moves(0))
    return {action.label: move for action, move in actions if action.label.startswith("Send")}


def test_copies_with_the_same_state_are_one_move_and_a_move_names_that_very_copy(tmp_path):
    position = duel(tmp_path)
    assert [*attacks(position)] == ["Send Cub (ready) at Player 2's Piglet", "Send Cub (ready) at the rival"]
    position.play(0, attacks(position)["Send Cub (ready) at Player 2's Piglet"])
    assert len(attacks(position)) == 3
    move = attacks(position)["Send Cub (ready) at Player 2's Piglet (wounds 1)"]
    states = {card.handle: (card.card, card.state) for card in position.scene().cards}
    assert [states[pick] for pick in position.describe(0, move).picks] == [
        ("cub", ("ready",)),
        ("piglet", ("wounds 1",)),
    ]
    position.play(0, move)
    assert position.news(1) == ["Cub defeats Piglet."]
    assert [card.state for card in position.scene().cards if card.card == "piglet"] == [()] * 3


def test_a_move_made_on_a_copy_leaves_the_real_cards_alone(tmp_path):
    position = duel(tmp_path)
    before, move = position.scene(), attacks(position)["Send Cub (ready) at Player 2's Piglet"]
    for ahead in (position.copy(), position.redeal(0, Random(1)).copy()):
        ahead.play(0, move)
        assert ("wounds 1",) in [card.state for card in ahead.scene().cards]
    assert position.scene() == before


def test_hidden_state_is_kept_from_the_rival_and_its_bot(tmp_path):
    position = duel(tmp_path, ('zones("field")', 'zones("field", seen="owner")'), ("wounds=0", "wounds=7"))

    def field(game, viewer):
        return next(zone.cards for zone in game.view(viewer).zones if (zone.name, zone.seat) == ("field", 1))

    assert {card.state for card in field(position, 1)} == {("wounds 7",)}
    assert {(card.card, card.state) for card in field(position, 0)} == {(None, ())}
    assert {card.state for card in field(position.redeal(0, Random(1)), 1)} == {()}
    actions = [position.describe(0, move) for move in attacks(position).values()]
    assert len(actions) == 4 and "piglet" not in str(actions).lower()
    assert {action.picks[1] for action in actions[:3]} == {card.handle for card in field(position, 0)}


def test_a_game_with_state_is_recorded_and_comes_back_from_its_moves(tmp_path):
    rules = rules_of(write_manual_game(tmp_path, "Skirmish"))
    match = Match(rules, 3, 2)
    while match.position.to_move():
        match.bot_move("random")
    again = Match(rules, 3, 2)
    again.follow(match.codes)
    record = match.position.record()
    assert again.position.record() == record
    sent = [made["move"][1] for made in record["moves"] if made["move"][0] == "Send"]
    assert sent and all(unit["zone"] == "field" and unit["state"]["ready"] for unit in sent)


def test_rules_speak_and_otherwise_the_zones_and_scores_do(tmp_path):
    position = duel(tmp_path, ("    card.ready = False", "    card.ready = False; table.say('Psst', to=1)"))
    view = position.view(0)
    assert (view.score_name, view.counters, view.scores) == ("life", (("mana", "1", None),), (8, 8))
    assert view.prompt.startswith("Spend your 1 mana") and "life" in view.goal and not position.view(1).prompt
    position.play(0, attacks(position)["Send Cub (ready) at the rival"])
    assert position.news(0) == ["Player 1's Cub is no longer ready.", "Player 2 loses 1 life."]
    assert position.news(1) == ["Psst"]
    position.play(0, "End turn")
    assert position.news(0) == ["Player 2's Piglet is now ready (× 3).", "1 card goes to Player 2's hand."]
    assert position.news(1)[1] in ("Piglet goes to Player 2's hand.", "Tusker goes to Player 2's hand.")
    silent = duel(tmp_path / "silent", ("table.explain(", "dict("))
    assert {counter.name for counter in silent.view(0).counters} == {"turns", "mana"}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("unit.ready = True", "unit.raedy = True", 'holds ready and wounds, and no "raedy"'),
        ("unit.ready = True", "unit.ready = []", "cannot be []"),
        ("target.wounds += card.attack", "target.wounds += card.wonds", 'did you mean "wounds"'),
        ("table.mana -= card.cost", "card.ready = False", "table.put(card, source, to, ready=...)"),
        ("table.mana -= card.cost", "table.put(card, table.discards, table.stock)", "is not in the zone"),
        ("table.mana -= card.cost", "table.put(table.stock, card, table.stock)", "give the card first"),
        ("table.mana -= card.cost", "table.put(card, table.hands[seat], table.stock, name='x')", "cannot be called"),
        ("table.mana -= card.cost", "table.put(card, table.hands[seat], table.field)", "goes to one zone"),
        ("table.mana -= card.cost", "table.say('Paid', card)", "takes one string"),
        ('counters=["mana"]', 'counters="mana"', "must be a list"),
        ('counters=["mana"]', 'counters=["mnaa"]', 'no counter "mnaa"'),
        ("{table.mana} mana", "{table.mnaa} mana", "AttributeError"),
    ],
)
def test_a_mistake_is_an_error_at_its_line(tmp_path, old, new, words):
    message, line = broken_at(write_manual_game(tmp_path, "Skirmish", (old, new)))
    assert words in message and new in line


def test_a_column_that_is_all_blank_serves_as_numbers_and_as_text(tmp_path):
    game = write_manual_game(tmp_path, "Skirmish")
    edit(game / "game.yaml", "{name: Cub,", '{name: Cub, shell: "",')
    shell = rules_of(game).table(1, 2).stock[0].shell
    assert (3 - shell, shell + 2, sum([shell, shell]), shell + shell - 1, 2 * shell, -shell) == (3, 2, 0, -1, 0, 0)
    assert (shell < 1, shell >= 0, max(shell, 1), shell in {0}, [*range(shell)], int(shell)) == (1, 1, 1, 1, [], 0)
    assert (shell, shell.split(), "a" + shell + shell + "b", f"{shell}", bool(shell)) == ("", [], "ab", "", False)


def test_small_zones_lie_side_by_side_and_no_card_on_another(tmp_path):
    pits = '    table.zones("pits")\n    table.zones("dens")\n    table.zone("discards")\n'
    pits += "    for zone in (*table.pits, *table.dens, table.discards):\n        table.draw(zone)\n"
    scene = duel(tmp_path, ('    table.zone("discards")\n', pits), ("[:3]", "[:1]")).scene()
    assert len(scene.labels) == len(scene.cards) == 7 and len({card.y for card in scene.cards}) <= 3
    assert all(abs(one.x - other.x) > 63 or abs(one.y - other.y) > 88 for one, other in combinations(scene.cards, 2))


def test_a_game_with_no_ending_ends_with_who_won_and_no_more(tmp_path):
    match = Match(rules_of(write_manual_game(tmp_path, "Skirmish")), 1, 2)
    while match.position.to_move():
        match.bot_move("random")
    assert (match.result()[1], match.position.record()["ending"]) == ("", "finished")
