"""What stands out from the noise: unequal seats, and cards that are nearly dead, dominant or a burden.

With 60 cards, three would pass a plain 95% test by luck. So the risk is split among all the tests of a kind, and a
finding must also be large enough to matter.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter
from statistics import median
from typing import Literal

from cardgen.playtest.intervals import RISK, Estimate, Interval
from cardgen.playtest.simulate import Skill
from cardgen.playtest.statistics import CardResults, Results, SeatResults

Verdict = Literal["dominant", "weak", "rarely_picked", "rarely_played"]

DEAD_SHARE = 0.10
"""A card is nearly dead if it is used less than this, or less than a third as much as a typical card."""
LARGE_EFFECT = 0.20
"""The part of a fair chance to win that a card must add or take: 5 points among four players, and 10 between two."""
LEAST_SKILL = 0.05
"""How much more of the games than `random` must `smart` win, to have more than hardly beaten it."""


@dataclass(frozen=True, slots=True)
class Callout:
    """A card that stands out, with the estimate that shows it."""

    card: CardResults
    verdict: Verdict
    figure: Estimate
    typical: float = 0.0
    """The same figure for the middle card of the deck."""


def callouts(results: Results) -> list[Callout]:
    """The cards that stand out, by verdict, and within each the most striking first."""
    found = [
        *_dominant_or_weak(results),
        *_rarely_used(results, "picked", "rarely_picked"),
        *_rarely_used(results, "played", "rarely_played"),
    ]
    order = ("dominant", "rarely_picked", "rarely_played", "weak")
    return sorted(
        found,
        key=lambda callout: (
            order.index(callout.verdict),
            callout.figure.value * (-1 if callout.verdict == "dominant" else 1),
        ),
    )


def uneven_seats(results: Results) -> list[SeatResults]:
    """The seats whose share of the wins is clearly not the fair one."""
    players = results.plan.competitors
    if players == 1:
        return []
    # Two seats' shares mirror each other, and make one test.
    risk = RISK / players if players > 2 else RISK
    bounds = [(seat, _trusted_interval(seat.share, risk)) for seat in results.seats]
    return [seat for seat, interval in bounds if interval and not interval.low <= 1 / players <= interval.high]


def doubts(results: Results) -> list[Skill]:
    """Why the verdicts are weak evidence: `smart` hardly beats `random`, or it loses to one of the author's bots."""

    def is_poor(skill: Skill) -> bool:
        if skill.bot == "random":
            gain = skill.gain.interval()
            return not gain or gain.low <= 0 or skill.gain.value < LEAST_SKILL
        # Only one end of the interval is asked about.
        gain = skill.gain.interval(2 * RISK)
        return gain is not None and gain.high < 0

    return [skill for skill in results.skills if is_poor(skill)]


def hidden_seat_gap(results: Results) -> float:
    """How far from a fair share some seat may yet be: the farthest end of any seat's interval."""
    fair, bounds = 1 / results.plan.competitors, (_trusted_interval(seat.share, RISK) for seat in results.seats)
    return max((abs(end - fair) for interval in bounds for end in interval or ()), default=1)


def weakest_card(results: Results) -> CardResults | None:
    """The card with the least effect on winning, whether or not that is more than noise."""
    judged = [(card.effect.value, card) for card in results.cards if card.effect and card.effect.trusted]
    return min(judged, key=itemgetter(0))[1] if len(judged) > 1 else None


def affects_winning(card: CardResults, results: Results) -> bool:
    """Whether its effect on winning is more than noise, however small."""
    return _effect_exceeds(0, card, results)


def _rarely_used(results: Results, event: str, verdict: Verdict) -> Iterator[Callout]:
    uses = [(card, use) for card in results.cards if (use := card.shares.get(event))]
    typical = median(use.value for _, use in uses) if uses else 0
    for card, use in uses:
        interval = _trusted_interval(use, RISK / len(results.cards))
        if interval and interval.high < max(DEAD_SHARE, typical / 3):
            yield Callout(card, verdict, use, typical)


def _dominant_or_weak(results: Results) -> Iterator[Callout]:
    large = LARGE_EFFECT / results.plan.competitors
    for card in results.cards:
        # A small effect is now and then measured as a large one, so its widened interval must clear half the swing.
        if card.effect and abs(card.effect.value) >= large and _effect_exceeds(large / 2, card, results):
            yield Callout(card, "dominant" if card.effect.value > 0 else "weak", card.effect)


def _effect_exceeds(size: float, card: CardResults, results: Results) -> bool:
    interval = _trusted_interval(card.effect, RISK / len(results.cards))
    return interval is not None and (interval.low > size or interval.high < -size)


def _trusted_interval(estimate: Estimate | None, risk: float) -> Interval | None:
    return estimate.interval(risk) if estimate and estimate.trusted else None
