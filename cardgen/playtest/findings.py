"""What stands out from the noise: unequal seats, and cards that are dominant, weak or hardly used.

With 60 cards, three would pass a plain 95% test by luck. So the risk is split among all the tests of a kind, and a
finding must also be large enough to matter.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import hypot, inf
from statistics import median, median_low
from typing import Literal

from cardgen.playtest.intervals import RISK, Estimate, Interval
from cardgen.playtest.simulate import Skill
from cardgen.playtest.statistics import CardResults, Results, SeatResults

Verdict = Literal["dominant", "weak", "rarely_picked", "rarely_played"]

DEAD_SHARE = 0.10
"""A card is hardly used if it is taken or played less often than this, or played a third as often as a typical card."""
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
    found = [*_dominant_or_weak(results), *_never_worth_taking(results), *_rarely_played(results)]
    order = ("dominant", "weak", "rarely_picked", "rarely_played")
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


def large_effect(results: Results) -> float:
    """The effect from which a card is dominant or weak."""
    return LARGE_EFFECT / results.plan.competitors


def strongest_card(results: Results) -> CardResults | None:
    """The card with the greatest effect on winning, whether or not that is more than noise.

    A seat can lose no more than every game, so all the cards that it cannot do without come out alike. Of dominant
    cards that the games cannot tell apart, it is the cheapest.
    """
    leaders = _leaders(results)
    return min(leaders, key=lambda card: inf if card.cost is None else card.cost) if leaders else None


def weakest_card(results: Results) -> CardResults | None:
    """The card with the least effect on winning, whether or not that is more than noise."""
    return ranked[-1][0] if (ranked := _ranked(results)) else None


def affects_winning(card: CardResults, results: Results) -> bool:
    """Whether its effect on winning is more than noise, however small."""
    return _exceeds(0, card.effect, results)


def is_rarely_taken(card: CardResults) -> bool:
    return card.taken is not None and card.taken.value < DEAD_SHARE


def is_fallback(card: CardResults, results: Results) -> bool:
    """Whether it is a chosen card that is missed little more than the middle one.

    Where a seat must take one of a few cards, a ban on any fair one costs games, since a worse one takes its place.
    """
    chosen = [other.effect for other in results.cards if other.measured_by == "ban"]
    if card.measured_by != "ban" or not card.effect or None in chosen:
        return False
    typical = median_low(effect.value for effect in chosen if effect)
    return 0 < card.effect.value < 2 * typical and card not in _leaders(results)


def needs_trials(results: Results) -> set[tuple[str, bool]]:
    """The experiments in which more games might change a verdict, or which card is the strongest."""
    large, leaders = large_effect(results), _leaders(results)
    doubts = {(card.key, False) for card in leaders if len(leaders) > 1}
    for card in results.cards:
        for must_take, estimate in ((False, card.effect), (True, card.loss_if_forced)):
            interval = estimate and estimate.interval()
            if not interval or (max(map(abs, interval)) >= large and not _is_large(estimate, results)):
                doubts.add((card.key, must_take))
    return doubts


def _ranked(results: Results) -> list[tuple[CardResults, Estimate]]:
    """The judged cards, from the greatest effect down. Empty unless they differ."""
    judged = [(card, card.effect) for card in results.cards if card.effect and card.effect.trusted]
    judged.sort(key=lambda pair: (-pair[1].value, pair[0].loss_if_forced.value if pair[0].loss_if_forced else 0))
    return judged if judged and judged[0][1].value > judged[-1][1].value else []


def _leaders(results: Results) -> list[CardResults]:
    """The card with the greatest effect, and the dominant ones that are within noise of it."""
    ranked = _ranked(results)
    return [card for card, _ in ranked[:1]] + [
        card
        for card, effect in ranked[1:]
        if effect.value > 0
        and _is_large(effect, results)
        and ranked[0][1].value - effect.value <= 2 * hypot(effect.error, ranked[0][1].error)
    ]


def _dominant_or_weak(results: Results) -> Iterator[Callout]:
    for card in results.cards:
        if card.effect and _is_large(card.effect, results) and not is_fallback(card, results):
            yield Callout(card, "dominant" if card.effect.value > 0 else "weak", card.effect)


def _never_worth_taking(results: Results) -> Iterator[Callout]:
    """Among equal cards a bot may favor any, so leaving one alone proves nothing until taking it is seen to lose."""
    for card in results.cards:
        loss, effect = card.loss_if_forced, card.effect
        harmful = loss and loss.value > 0 and _is_large(loss, results)
        if harmful and card.taken and effect and effect.value < min(2 * effect.error, large_effect(results) / 5):
            yield Callout(card, "rarely_picked", card.taken)


def _rarely_played(results: Results) -> Iterator[Callout]:
    """A card may do its work without being played, as money and points do."""
    uses = [(card, use) for card in results.cards if (use := card.shares.get("played"))]
    if not any(use.value for _, use in uses):
        return
    typical = median(use.value for _, use in uses)
    # In a deck-builder whose cards act by themselves, a move seldom names any of them.
    chosen = any(card.measured_by == "ban" for card, _ in uses)
    for card, use in uses:
        interval = _trusted_interval(use, RISK / len(results.cards))
        helps = card.effect and card.effect.value > 0 and affects_winning(card, results)
        works_unplayed = helps or (card.measured_by == "ban" and not use.value) or (chosen and typical < DEAD_SHARE)
        if interval and interval.high < max(DEAD_SHARE, typical / 3) and not works_unplayed:
            yield Callout(card, "rarely_played", use, typical)


def _is_large(effect: Estimate | None, results: Results) -> bool:
    # A small effect is now and then measured as a large one, so its widened interval must clear half the swing.
    large = large_effect(results)
    return effect is not None and abs(effect.value) >= large and _exceeds(large / 2, effect, results)


def _exceeds(size: float, effect: Estimate | None, results: Results) -> bool:
    interval = _trusted_interval(effect, RISK / len(results.cards))
    return interval is not None and (interval.low > size or interval.high < -size)


def _trusted_interval(estimate: Estimate | None, risk: float) -> Interval | None:
    """Only the games' noise is widened to `risk`. Four learners say so little of their own that nothing would pass."""
    if not (estimate and estimate.trusted):
        return None
    widened, plain = replace(estimate, learning=0).interval(risk), estimate.interval()
    return widened and plain and Interval(min(widened.low, plain.low), max(widened.high, plain.high))
