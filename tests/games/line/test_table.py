"""The rules of a round, and each of our rulings."""

import pytest

from cardgen.games.line.pieces import Obstacle, Trick
from cardgen.games.line.table import IllegalMove, Table

RED, GREEN, BLUE = 1, 2, 4
FLAT, RAIL = Obstacle("flat", "Flat", RED), Obstacle("rail", "Rail", BLUE)


def trick(start=RED, end=RED, environment=RED, points=1):
    return Trick("trick", "Trick", points, start, end, environment)


def after(*played, at=FLAT, hand=()):
    """One player, who has played these tricks on the flat and now faces another obstacle."""
    table = Table(1)
    for card in played:
        table.reveal(FLAT)
        table.seats[0].hand.append(card)
        table.play(0, card)
    table.reveal(at)
    table.seats[0].hand += hand
    return table


def test_a_column_has_the_lowest_points_on_top_and_ties_as_dealt():
    dealt = [trick(points=points) for points in (3, 1, 2, 1)]
    table = Table(3)
    table.deal(dealt)
    assert table.column == [dealt[1], dealt[3], dealt[2], dealt[0]]


def test_the_first_order_is_by_number_and_the_next_by_the_slots_taken():
    table = Table(3)
    table.deal([trick() for _ in range(4)])
    assert table.order == [0, 1, 2]
    for player, slot in enumerate((3, 0, 2)):
        table.pick(player, slot)
    left_over = table.column[1]
    table.deal([trick() for _ in range(4)])
    assert table.order == [1, 2, 0]
    assert all(left_over not in seat.hand for seat in table.seats)


@pytest.mark.parametrize(("player", "slot"), [(0, 1), (1, 0), (1, 3), (1, -1)])
def test_a_pick_is_in_turn_and_of_a_free_slot(player, slot):
    table = Table(2)
    table.deal([trick() for _ in range(3)])
    table.pick(0, 0)
    with pytest.raises(IllegalMove):
        table.pick(player, slot)


def test_a_trick_needs_the_environment_and_a_link():
    hand = [trick(start=RED | GREEN), trick(start=GREEN), trick(environment=BLUE), trick(environment=RED | BLUE)]
    assert after(trick(), hand=hand).fitting(0) == [hand[0], hand[3]]


def test_in_the_first_slot_or_after_a_face_down_card_only_the_environment_counts():
    hand = [trick(start=GREEN), trick(environment=BLUE)]
    assert after(hand=hand).fitting(0) == hand[:1]
    assert after(trick(environment=BLUE), hand=hand).fitting(0) == hand[:1]


def test_a_card_goes_face_down_only_when_nothing_fits_and_the_player_picks_which():
    fit, misfits = trick(), [trick(environment=BLUE), trick(environment=GREEN)]
    with pytest.raises(IllegalMove):
        after(hand=[fit, *misfits]).play(0, misfits[0])
    table = after(hand=misfits)
    assert table.plays(0) == misfits
    assert table.play(0, misfits[1]) is False
    assert (table.seats[0].line, table.seats[0].hand) == ([None], misfits[:1])


def test_one_card_is_played_at_each_obstacle():
    table = after(hand=(hand := [trick(), trick()]))
    table.play(0, hand[0])
    with pytest.raises(IllegalMove):
        table.play(0, hand[1])


def test_skateboards_and_environments_are_separate_families():
    assert after(at=RAIL, hand=[trick(start=BLUE, end=BLUE, environment=RED)]).fitting(0) == []


def test_outer_rows_match_the_obstacle_and_not_the_row_between():
    table = Table(4)
    table.reveal(Obstacle("both", "Both", RED | BLUE))
    for player, environment in enumerate((RED, RED, BLUE, BLUE)):
        table.seats[player].hand.append(card := trick(environment=environment))
        assert table.play(player, card)


def test_replacing_is_only_at_obstacles_three_six_and_nine():
    offered = [n + 1 for n in range(9) if after(*(trick() for _ in range(n)), hand=[trick()]).replacements(0)]
    assert offered == [3, 6, 9]


def test_a_replacement_fits_its_obstacle_and_both_face_up_neighbors():
    table = after(*(trick() for _ in range(5)))
    assert table.slots_for(0, trick()) == [0, 1, 2, 3, 4]
    assert table.slots_for(0, trick(start=GREEN)) == [0]
    assert table.slots_for(0, trick(end=GREEN)) == [4]
    assert table.slots_for(0, trick(environment=BLUE)) == []


def test_a_replaced_card_returns_to_the_hand_and_may_be_played_at_once():
    fallen, new = trick(environment=BLUE), trick()
    table = after(trick(), fallen, at=RAIL, hand=[new, spare := trick()])
    table.replace(0, 1, new)
    assert table.seats[0].line[1] is new
    with pytest.raises(IllegalMove):
        table.replace(0, 0, spare)
    assert table.play(0, fallen) is True


def test_there_is_no_replacing_after_playing():
    table = after(trick(), trick(), hand=(hand := [trick(), trick()]))
    table.play(0, hand[0])
    with pytest.raises(IllegalMove):
        table.replace(0, 0, hand[1])
