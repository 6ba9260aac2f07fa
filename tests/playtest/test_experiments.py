"""Verdicts on small games in Python, whose truth is known."""

from pathlib import Path

import pytest

from cardgen.pipeline.validate import validate_game
from cardgen.playtest.experiments import measure
from cardgen.playtest.json_report import playtest_json
from cardgen.playtest.simulate import Plan
from cardgen.processes import Pool, open_pool
from tests.support.games import write_game

GAMES = Path(__file__).with_name("games")
CARDS = """
    rules: rules.py
    settings: {players: 2}
    decks:
      cards:
        cards:
          - {name: Gem, points: 9, count: 4}
          - {name: Tin, points: 3, count: 4}
          - {name: Lead, points: 3, count: 4}
          - {name: Dud, points: 0, count: 4}
"""
RESULT = """
    def result(table):
        if table.kept[1]:
            return [seat for seat in (0, 1) if table.scores[seat] == max(table.scores)]
"""
SHOP = """
    def setup(table):
        table.zone("row")
        table.zones("kept")
        table.draw(table.row, 16)
        table.scores[:] = [table.random.randint(0, 3) for _ in table.scores]

    def offers(table):
        return {MOVE: card for at, card in enumerate(table.row)}

    def moves(table, seat):
        return list(offers(table))

    def play(table, seat, move):
        table.scores[seat] += table.put(offers(table)[move], table.row, table.kept[seat]).points

    def bot_greedy(table, seat, moves):
        cards = offers(table)
        return max(moves, key=lambda move: (cards[move].points, cards[move].name))
"""


def played(folder, games=200, bot="random", pool=None, write=None):
    validation = validate_game(folder, trust=True, draw=False)
    plan = Plan(games, (bot, bot), 1)
    return playtest_json(
        measure(validation.game, [validation.rules.simulator()], plan, pool or Pool(), write=write), None
    )


def by_id(results):
    return {card["id"]: card for card in results["cards"]}


def own_game(folder, rules, cards=CARDS):
    return write_game(folder, {"game.yaml": cards, "rules.py": rules + RESULT})


def test_a_blank_that_only_the_leader_can_afford_is_not_dominant():
    cards = by_id(played(GAMES / "market-innocent"))
    assert [(card["measured_by"], card["verdicts"]) for card in cards.values()] == [("ban", [])] * 2
    assert cards["blank-statue"]["win_effect"]["value"] < 0 < cards["cottage"]["win_effect"]["value"]


def test_a_second_deck_is_judged():
    results = played(GAMES / "two-decks")
    kraken = by_id(results)["kraken"]
    assert (kraken["deck"], kraken["measured_by"], kraken["verdicts"]) == ("tide", "draw", ["dominant"])
    assert results["strongest"] == "kraken"


def test_a_card_gets_no_credit_for_lying_in_the_better_of_two_decks_that_are_handed_out_by_chance(tmp_path):
    game = """
        rules: rules.py
        settings: {players: 2}
        decks:
          strong: {cards: [{name: Lion, points: 9, count: 9}, {name: Bear, points: 9, count: 9}]}
          weak: {cards: [{name: Wren, points: 0, count: 9}, {name: Vole, points: 0, count: 9}]}
    """
    rules = """
        def setup(table):
            table.zone("weak", seen="none", deck="weak")
            for hand, pile in zip(table.hands, table.random.sample([table.stock, table.weak], 2)):
                table.draw(hand, 4, pile)

        def moves(table, seat):
            return ["Show"]

        def play(table, seat, move):
            table.scores[:] = [sum(card.points for card in hand) for hand in table.hands]

        def result(table):
            return [table.scores.index(36)] if any(table.scores) else None
    """
    results = played(write_game(tmp_path, {"game.yaml": game, "rules.py": rules}), 400)
    assert [abs(card["win_effect"]["value"]) < 0.06 for card in results["cards"]] == [True] * 4


def test_a_card_that_is_only_cleared_away_is_not_played():
    cards = by_id(played(GAMES / "played-discard", 40))
    assert cards["uncastable"]["shares"]["played"]["value"] == 0 and "rarely_played" in cards["uncastable"]["verdicts"]
    assert cards["imp"]["times_by_move"] == {"play": cards["imp"]["times"]["played"]} == {"play": 40 * 20}


def test_a_discard_shows_as_one(tmp_path):
    rules = """
    def setup(table):
        table.zones("kept")
        for hand in table.hands:
            table.draw(hand, 2)
    def moves(table, seat):
        return [("Play" if card.points else "Discard it", card) for card in table.hands[seat]]
    def play(table, seat, move):
        table.put(move[1], table.hands[seat], table.kept[seat])
"""
    cards = by_id(played(own_game(tmp_path, rules), 30))
    assert [[*card["times_by_move"]] for card in cards.values()] == [["play"]] * 3 + [["discard"]]


def test_attacking_with_a_card_does_not_play_its_twin_in_hand(tmp_path):
    rules = """
    def setup(table):
        table.zones("field")
        table.zones("kept")
        for zone in (*table.hands, *table.field):
            table.draw(zone, 4)
    def moves(table, seat):
        return [("Attack", card) for card in table.field[seat]]
    def play(table, seat, move):
        table.put(move[1], table.field[seat], table.kept[seat])
"""
    assert [card["times"]["played"] for card in played(own_game(tmp_path, rules), 20)["cards"]] == [0] * 4


@pytest.mark.parametrize("move", ['("Buy", card)', '("Buy", card.name)', 'f"Buy {card.id}"', '("Buy", at)'])
def test_a_chosen_card_is_judged_however_the_move_names_it(tmp_path, move):
    lines = []
    results = played(own_game(tmp_path, SHOP.replace("MOVE", move)), 150, "greedy", write=lines.append)
    gem = by_id(results)["gem"]
    assert (gem["measured_by"], gem["win_effect"]["value"], gem["verdicts"]) == ("ban", 0.5, ["dominant"])
    assert by_id(results)["dud"]["verdicts"] == ["rarely_picked"] and results["strongest"] == "gem"
    # The experiments are in no other figure.
    assert b"".join(lines).count(b"\n") == sum(seat["wins"] for seat in results["seats"]) == 150
    assert gem["times"]["drawn"] == 300 and by_id(results)["tin"]["times"]["drawn"] == 0


def test_a_card_that_the_bots_merely_pass_over_is_not_called_out(tmp_path):
    game = own_game(tmp_path, SHOP.replace("MOVE", "card"), CARDS.replace("points: 9", "points: 3"))
    cards = by_id(played(game, 150, "greedy"))
    assert cards["lead"]["taken"]["value"] == cards["lead"]["loss_if_forced"]["value"] == 0
    assert {card: found["verdicts"] for card, found in cards.items() if found["verdicts"]} == {"dud": ["rarely_picked"]}


def test_a_prize_for_the_leader_gets_no_credit(tmp_path):
    rules = """
    def setup(table):
        table.zones("kept")
        table.scores[:] = table.random.sample(range(9), 2)
    def moves(table, seat):
        return ["Go"]
    def play(table, seat, move):
        name = "Dud" if table.scores[seat] == max(table.scores) else "Gem"
        table.put(next(card for card in table.stock if card.name == name), table.stock, table.kept[seat])
"""
    assert not any(card["win_effect"] or card["verdicts"] for card in played(own_game(tmp_path, rules))["cards"])


def test_a_card_that_the_better_seat_always_starts_with_gets_no_credit(tmp_path):
    rules = """
    def setup(table):
        table.zones("kept")
        table.scores[0] = 5
        table.put(next(card for card in table.stock if card.name == "Dud"), table.stock, table.hands[0])
    def moves(table, seat):
        return ["Draw"]
    def play(table, seat, move):
        table.draw(table.kept[seat])
        table.scores[seat] += table.kept[seat][0].points
"""
    cards = by_id(played(own_game(tmp_path, rules), 300))
    assert cards["dud"]["win_effect"]["value"] < 0 and cards["gem"]["verdicts"] == ["dominant"]


def test_one_pool_plays_game_after_game_as_one_process_does():
    with open_pool(2) as pool:
        for name in ("market-innocent", "two-decks"):
            assert played(GAMES / name, 30, pool=pool) == played(GAMES / name, 30)
