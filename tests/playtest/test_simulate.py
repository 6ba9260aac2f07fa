import pickle
from itertools import permutations

import pytest

from cardgen.playtest.simulate import Plan, Simulation, play_all
from cardgen.playtest.totals import luck
from cardgen.processes import Pool
from tests.support.playtest import ToyRace


@pytest.mark.parametrize("games", [1, 7, 100, 101, 12_345])
def test_each_game_is_in_one_small_chunk_and_no_batch_is_empty(games):
    plan = Plan(games, ("smart",) * 2, 1, learners=4)
    chunks = list(plan.chunks())
    assert [game for chunk in chunks for game in chunk.games] == list(range(games))
    assert {chunk.batch for chunk in chunks} == set(range(plan.batches))
    assert all(plan.learner_of(game) == chunk.batch % 4 for chunk in chunks for game in chunk.games)
    assert max(len(chunk.games) for chunk in chunks) <= 50


def test_near_seeds_share_no_games():
    assert len({Plan(50, (), seed).seed_of(game) for seed in (-1, 0, 1, 2, 11) for game in range(50)}) == 250


def test_the_sums_do_not_grow_with_the_games():
    def size(games):
        return len(
            pickle.dumps(
                play_all(
                    Simulation([ToyRace()], {f"c{n}": 1 for n in range(6)}, Plan(games, ("smart",) * 2, 1)), Pool()
                )
            )
        )

    assert size(8000) < 1.15 * size(2000)


DECK = {"a": 2, "b": 1, "c": 1}


def test_luck_is_the_copies_drawn_less_the_chances():
    assert luck(["b", "a"], DECK) == pytest.approx({"a": 1 - 2 / 4 - 2 / 3, "b": 1 - 1 / 4, "c": -1 / 4 - 1 / 3})


def test_it_averages_nothing_even_if_a_card_ends_the_game():
    games = [order[: order.index("b") + 1] for order in permutations("aabc")]
    for card in DECK:
        assert sum(luck(drawn, DECK)[card] for drawn in games) == pytest.approx(0)


def test_draws_after_a_reshuffle_are_left_out():
    assert luck("abacaaab", DECK) == luck("abac", DECK)
