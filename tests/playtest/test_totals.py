from itertools import permutations

import pytest

from cardgen.playtest.simulate import luck

DECK = {"a": 2, "b": 1, "c": 1}


def test_luck_is_the_copies_drawn_less_the_chances():
    assert luck(["b", "a"], DECK) == pytest.approx({"a": 1 - 2 / 4 - 2 / 3, "b": 1 - 1 / 4, "c": -1 / 4 - 1 / 3})


def test_it_averages_nothing_even_if_a_card_ends_the_game():
    games = [order[: order.index("b") + 1] for order in permutations("aabc")]
    for card in DECK:
        assert sum(luck(drawn, DECK)[card] for drawn in games) == pytest.approx(0)


def test_draws_after_a_reshuffle_are_left_out():
    assert luck("abacaaab", DECK) == luck("abac", DECK)
