"""The statistics, tried on toy games whose truth is known."""

from dataclasses import replace
from functools import cache

import pytest

from cardgen.playtest.comparison import compare
from cardgen.playtest.findings import affects_winning, callouts, uneven_seats
from tests.support.playtest import ToyDraft, ToyRace, toy_results

RUNS = 100
MOST_MISSES = 11
"""Five are due in 100 runs, and this is three standard errors more."""


@cache
def runs(toy):
    return [toy_results(toy, 100, seed) for seed in range(RUNS)]


def coverage(estimates, truth):
    intervals = [estimate.interval() for estimate in estimates]
    return sum(low <= truth <= high for low, high in intervals) / len(intervals)


def verdicts(results):
    return {(callout.card.card.id, callout.verdict) for callout in callouts(results)}


def test_intervals_hold_the_truth_about_19_times_in_20():
    races = runs(ToyRace())
    assert 1 - MOST_MISSES / RUNS <= coverage([run.seats[0].share for run in races], 0.5) < 1
    assert 1 - MOST_MISSES / RUNS <= coverage([run.length for run in races], 5) < 1
    assert 1 - MOST_MISSES / RUNS <= coverage([run.rates["rain"].share for run in races], 0.3) < 1


def test_a_survivor_plays_more_of_every_card_and_no_card_gets_the_credit():
    assert 0.92 <= coverage([card.effect for run in runs(ToyRace()) for card in run.cards], 0) <= 0.98


def test_a_card_that_the_best_seat_likes_gets_no_credit_for_the_seat():
    results = toy_results(ToyDraft(edge=0.3), 3000)
    assert results.seats[0].share.value == pytest.approx(0.8, abs=0.03)
    assert uneven_seats(results) == list(results.seats)
    assert results.cards[1].effect.value == pytest.approx(0, abs=0.03) and not verdicts(results)


@pytest.mark.parametrize("toy", [ToyRace(), ToyDraft(cards=4)])
def test_false_alarms_are_rare(toy):
    assert sum(bool(uneven_seats(run)) for run in runs(toy)) <= MOST_MISSES
    assert sum(any(affects_winning(card, run) for card in run.cards) for run in runs(toy)) <= MOST_MISSES
    assert sum(bool(callouts(run)) for run in runs(toy)) <= 3
    pairs = zip(runs(toy)[::2], runs(toy)[1::2], strict=True)
    assert sum(bool(compare(new, old).significant) for new, old in pairs) <= 5


def test_the_effect_of_a_draw_has_its_true_size():
    # One draw of a player's matters: "c0" in place of another card adds 0.6 x 1/2 to the chance of a win. Its variance
    # is 5/36. The winner's three later draws do nothing, and each has variance (1 - p)p while "c0" is in the deck.
    idle = (4 / 6 * 1 / 5) + (3 / 6 * 1 / 4) + (2 / 6 * 1 / 3)
    winner_lacks = 1 - 2 * (1 / 6) * (0.5 + 0.3 * 5 / 6)
    truth = 0.3 * (5 / 36) / (5 / 36 + idle * winner_lacks / (5 / 6) / 2)
    results = toy_results(ToyRace(power=0.6), 8000)
    assert results.cards[0].effect.value == pytest.approx(truth, abs=0.015)
    assert verdicts(results) == {("c0", "dominant")}


@pytest.mark.parametrize(
    ("effects", "dominant"),
    [
        ((0.38, 0.23, 0.11, 0.06, 0.04, 0), 2),
        ((0.38, 0.23, 0.11, 0.02, 0.01, 0), 3),
        ((0.5, 0.5, 0.5, 0.5, 0, 0), 4),
    ],
)
def test_a_middling_card_of_a_draft_is_not_dominant(effects, dominant):
    results = toy_results(ToyRace(), 100, 0)
    known = replace(results.cards[0].effect, residuals=(0.0,) * 100, least_error=0.005)
    cards = [
        replace(card, measured_by="ban", effect=replace(known, value=effect))
        for card, effect in zip(results.cards[:6], effects, strict=True)
    ]
    assert verdicts(replace(results, cards=cards)) == {(card.card.id, "dominant") for card in cards[:dominant]}


def test_dominant_and_dead_cards_are_called_out():
    assert verdicts(toy_results(ToyDraft(power=0.8, use=0.2), 3000, players=4)) == {
        ("c0", "dominant"),
        ("c2", "rarely_played"),
    }


def test_a_real_effect_that_is_too_small_to_matter_is_not():
    results = toy_results(ToyDraft(power=0.12), 6000)
    assert affects_winning(results.cards[0], results) and not verdicts(results)


def test_a_few_games_prove_nothing():
    results = toy_results(ToyDraft(edge=0.5, use=0), 20)
    assert results.seats[0].wins == 20
    assert not uneven_seats(results) and not callouts(results)
    assert not compare(results, toy_results(ToyDraft(), 20)).significant


def test_pairing_finds_a_change_that_other_seeds_would_hide():
    new = toy_results(ToyRace(edge=0.03), 1000)
    found = [found.key for found in compare(new, toy_results(ToyRace(), 1000)).significant]
    assert "seats.0.win_share" in found
    assert not compare(new, toy_results(ToyRace(), 1000, seed=2)).significant


@pytest.mark.parametrize(("typical", "called"), [(0.01, set()), (0.9, {("c0", "rarely_played")})])
def test_a_chosen_card_is_nearly_dead_only_if_others_are_played(typical, called):
    results = toy_results(ToyRace(), 100, 0)
    known = replace(results.cards[0].effect, residuals=(0.0,) * 100, least_error=0.001)
    cards = [
        replace(card, measured_by="ban", effect=None, shares={"played": replace(known, value=typical if at else 0.005)})
        for at, card in enumerate(results.cards)
    ]
    assert verdicts(replace(results, cards=cards)) == called
