"""What a match tells a seat: what each move did, and why the game ended as it did."""

import re
import shutil

import pytest

from cardgen import bundled
from cardgen.diagnostics import CardgenError
from cardgen.rules.match import Match, move_code
from tests.support.maps import rules_of


def finished(name, seed, players=2):
    match = Match(rules_of(bundled.examples().get(name, name)), seed, players)
    while match.position.to_move():
        match.bot_move("random")
    return match


def news(match, seat=None):
    return " ".join(sentence for told in match.told(seat) for sentence in told.news)


def test_a_chain_tells_its_effects_and_names_only_ones_own_draws():
    matches = [finished("grand-tour", seed, 3) for seed in range(4)]
    said = " ".join(news(match, 0) for match in matches)
    assert all(words in said for words in ("misses a turn", "reverses the order", "has no card that fits"))
    assert re.search(r"Player 1 draws [A-Z]", said) and re.search(r"Player 2 draws \d", said)
    assert not re.search(r"Player [23] draws \D", said)


def test_a_chains_end_says_that_its_points_are_left_in_hand():
    match = finished("grand-tour", 3)
    (winner,), scores = match.position.outcome().winners, match.position.scores()
    assert match.result()[0].endswith("points left in hand")
    assert match.verdict(1 - winner).startswith(f"You lose: you have {scores[1 - winner]} points left in hand, and ")


def test_a_card_of_a_chain_keeps_its_handle_as_the_row_shifts():
    whole = finished("grand-tour", 3)
    match, before = Match(whole.simulator, 3, 2), set()
    for made in whole.made:
        match.follow(move_code(made.seat, made.action))
        now = {(card.handle, card.card): card.x for card in match.position.scene().cards}
        (new,) = now.keys() - before or [None]
        assert before <= now.keys() and (new and new[1]) == (made.action.card and made.action.card.card)
        before = set(now)


@pytest.mark.parametrize("name", ["brookside", "line"])
def test_the_points_that_are_told_add_up_to_the_score(name):
    match = finished(name, 2)
    totals = [0, 0]
    for told in match.told(None):
        said = " ".join(told.news)
        totals[told.seat] += sum(map(int, re.findall(r"(\d+) points?\b", said))) * (-1 if " loses " in said else 1)
    assert tuple(totals) == match.position.outcome().scores and any(totals)


@pytest.mark.parametrize("name", ["thin-ice", "rayracers"])
def test_whoever_goes_out_is_named_once_and_no_place_by_coordinates(name):
    match = finished(name, 1, 4)
    out = [match.names[seat] for seat in range(4) if seat not in match.position.outcome().winners]
    named = re.findall(r"(Player \d|\w+) (?:follows the line off the board, and )?is out", news(match))
    assert sorted(map(str.lower, named)) == sorted(map(str.lower, out))
    assert not any("column" in told.label for told in match.told(None))


def test_a_collision_shows_both_cards():
    games = (finished("rayracers", seed, 4) for seed in range(200))
    match = next(match for match in games if "met another" in news(match))
    assert any(card.turn % 90 for card in match.position.scene().cards)


def test_a_pick_in_line_stays_the_same_trick_when_the_column_is_sorted_anew(tmp_path):
    match = Match(rules_of("line"), 21, 3)
    first = match.actions(0)[0]
    game = shutil.copytree(bundled.games()["line"], tmp_path / "line")
    table, name = game / "tricks.csv", re.match("Pick (.*),", first.label)[1]
    table.write_text(re.sub(rf"(?m)^({name},\d+),\d+", r"\1,9", table.read_text()))
    edited = Match(rules_of(game), 21, 3)
    assert edited.actions(0)[0].card.card != first.card.card
    edited.follow(move_code(0, first))
    assert edited.made[0].action.card.card == first.card.card
    with pytest.raises(CardgenError, match="move 2 "):
        edited.follow(move_code(1, first))
