"""The rules of a round, and each of our rulings."""

import pytest

from cardgen.diagnostics import Fault
from cardgen.games.line.cards import Obstacle, Trick
from cardgen.games.line.rules import GameState
from cardgen.rules.position import IllegalMove
from tests.support.line import TRICKS, engine, kinds, rows_of

RED, GREEN, BLUE = 1, 2, 4
FLAT, RAIL = Obstacle("flat", "Flat", RED), Obstacle("rail", "Rail", BLUE)


def trick(start=RED, end=RED, environment=RED, points=1):
    return Trick("trick", "Trick", points, start, end, environment)


def state_after(*played, at=FLAT, hand=()):
    """One player, who has played these tricks on the flat and now faces another obstacle."""
    state = GameState(1)
    for card in played:
        state.reveal(FLAT)
        state.players[0].hand.append(card)
        state.play(0, card)
    state.reveal(at)
    state.players[0].hand += hand
    return state


def test_a_column_has_the_lowest_points_on_top_and_ties_as_dealt():
    dealt = [trick(points=points) for points in (3, 1, 2, 1)]
    state = GameState(3)
    state.deal(dealt)
    assert state.column == [dealt[1], dealt[3], dealt[2], dealt[0]]


def test_the_first_order_is_by_number_and_the_next_by_the_slots_taken():
    state = GameState(3)
    state.deal([trick() for _ in range(4)])
    assert state.order == [0, 1, 2]
    for seat, slot in enumerate((3, 0, 2)):
        state.pick(seat, slot)
    left_over = state.column[1]
    state.deal([trick() for _ in range(4)])
    assert state.order == [1, 2, 0]
    assert all(left_over not in player.hand for player in state.players)


@pytest.mark.parametrize(("seat", "slot"), [(0, 1), (1, 0), (1, 3), (1, -1)])
def test_a_pick_is_in_turn_and_of_a_free_slot(seat, slot):
    state = GameState(2)
    state.deal([trick() for _ in range(3)])
    state.pick(0, 0)
    with pytest.raises(IllegalMove):
        state.pick(seat, slot)


def test_a_trick_needs_the_environment_and_a_link():
    hand = [trick(start=RED | GREEN), trick(start=GREEN), trick(environment=BLUE), trick(environment=RED | BLUE)]
    assert state_after(trick(), hand=hand).fitting(0) == [hand[0], hand[3]]


def test_in_the_first_slot_or_after_a_face_down_card_only_the_environment_counts():
    hand = [trick(start=GREEN), trick(environment=BLUE)]
    assert state_after(hand=hand).fitting(0) == hand[:1]
    assert state_after(trick(environment=BLUE), hand=hand).fitting(0) == hand[:1]


def test_a_card_goes_face_down_only_when_nothing_fits_and_the_player_picks_which():
    fit, misfits = trick(), [trick(environment=BLUE), trick(environment=GREEN)]
    with pytest.raises(IllegalMove):
        state_after(hand=[fit, *misfits]).play(0, misfits[0])
    state = state_after(hand=misfits)
    assert state.plays(0) == misfits
    assert state.play(0, misfits[1]) is False
    assert (state.players[0].line, state.players[0].hand) == ([None], misfits[:1])


def test_one_card_is_played_at_each_obstacle():
    state = state_after(hand=(hand := [trick(), trick()]))
    state.play(0, hand[0])
    with pytest.raises(IllegalMove):
        state.play(0, hand[1])


def test_skateboards_and_environments_do_not_match_each_other():
    assert state_after(at=RAIL, hand=[trick(start=BLUE, end=BLUE, environment=RED)]).fitting(0) == []


def test_outer_rows_match_the_obstacle_and_not_the_row_between():
    state = GameState(4)
    state.reveal(Obstacle("both", "Both", RED | BLUE))
    for seat, environment in enumerate((RED, RED, BLUE, BLUE)):
        state.players[seat].hand.append(card := trick(environment=environment))
        assert state.play(seat, card)


def test_replacing_is_only_at_obstacles_three_six_and_nine():
    offered = [n + 1 for n in range(9) if state_after(*(trick() for _ in range(n)), hand=[trick()]).replacements(0)]
    assert offered == [3, 6, 9]


def test_a_replacement_fits_its_obstacle_and_both_face_up_neighbors():
    state = state_after(*(trick() for _ in range(5)))
    assert state.slots_for(0, trick()) == [0, 1, 2, 3, 4]
    assert state.slots_for(0, trick(start=GREEN)) == [0]
    assert state.slots_for(0, trick(end=GREEN)) == [4]
    assert state.slots_for(0, trick(environment=BLUE)) == []


def test_a_replaced_card_returns_to_the_hand_and_may_be_played_at_once():
    face_down, new = trick(environment=BLUE), trick()
    state = state_after(trick(), face_down, at=RAIL, hand=[new, spare := trick()])
    state.replace(0, 1, new)
    assert state.players[0].line[1] is new
    with pytest.raises(IllegalMove):
        state.replace(0, 0, spare)
    assert state.play(0, face_down) is True


def test_there_is_no_replacing_after_playing():
    state = state_after(trick(), trick(), hand=(hand := [trick(), trick()]))
    state.play(0, hand[0])
    with pytest.raises(IllegalMove):
        state.replace(0, 0, hand[1])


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


def test_more_copies_than_the_deck_has_are_refused(score):
    with pytest.raises(Fault) as raised:
        score(["Air Walk", "-", "Air Walk"])
    found = raised.value.diagnostic
    assert (found.code, found.message) == ("broken-line", 'the deck has 1 copy of "Air Walk", not 2')
