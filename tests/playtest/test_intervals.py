from random import Random

import pytest

from cardgen.playtest.intervals import critical_t, difference, ratio, share


@pytest.mark.parametrize(
    ("risk", "freedom", "tabled"),
    [(0.05, 1, 12.706), (0.05, 2, 4.303), (0.05, 29, 2.045), (0.01, 10, 3.169), (0.001, 30, 3.646), (0.05, 99, 1.984)],
)
def test_critical_values_are_those_of_the_tables(risk, freedom, tabled):
    assert critical_t(risk, freedom) == pytest.approx(tabled, abs=0.001)


def test_a_mean_has_the_textbook_interval():
    # The variance of 1 to 30 is 77.5.
    margin = 2.0452 * (77.5 / 30) ** 0.5
    assert ratio(range(1, 31), [1] * 30).interval() == pytest.approx((15.5 - margin, 15.5 + margin), abs=0.001)


def test_a_share_has_wilsons_interval():
    assert share([1] * 20 + [0] * 80, [1] * 100).interval() == pytest.approx((0.133, 0.289), abs=0.002)


@pytest.mark.parametrize("times", [0, 1])
def test_what_never_or_always_happened_is_still_uncertain(times):
    low, high = share([times] * 100, [1] * 100).interval()
    assert 0 <= low <= times <= high <= 1 and high - low == pytest.approx(0.038, abs=0.001)


@pytest.mark.parametrize("games", [10, 100])
def test_cases_that_go_together_count_as_one(games):
    wet = [game % 5 == 0 for game in range(games)]
    together = share([50 * rain for rain in wet], [50] * games)
    assert together.interval() == pytest.approx(share(wet, [1] * games).interval())


def test_nothing_observed_is_no_figure_and_a_few_games_are_no_interval():
    assert ratio([0, 0], [0, 0]) is None and share([0], [0]) is None
    assert ratio([3, 4], [1, 1]).interval() is None
    assert share([1], [1]).interval().low < 0.25


def test_pairing_cancels_shared_luck():
    luck = [game * 37 % 101 for game in range(40)]
    old, new = ratio(luck, [1] * 40), ratio([value + 1 for value in luck], [1] * 40)
    assert old.error > 4
    assert difference(new, old).interval() == pytest.approx((1, 1))


def test_bots_that_learned_differently_are_noise_in_a_difference():
    def version(rng, mean=0):
        quirks = [rng.gauss(mean, 1) for _ in range(4)]
        return [rng.gauss(quirks[batch % 4], 1) for batch in range(100)]

    def found(pairs, learners):
        intervals = [difference(*(ratio(sums, [1] * 100, learners) for sums in pair)).interval() for pair in pairs]
        return sum(not low <= 0 <= high for low, high in intervals)

    rng = Random(1)
    alike = [(version(rng), version(rng)) for _ in range(200)]
    assert found(alike, 4) <= 16 and found(alike, 1) > 80
    assert found([(version(rng, 4), version(rng)) for _ in range(20)], 4) >= 18
