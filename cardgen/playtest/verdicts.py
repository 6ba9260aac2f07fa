"""What stands out from the noise: unequal seats, and cards that are nearly dead, dominant or a burden.

With 60 cards, three would pass a plain 95% test by luck. So the risk is split among all the tests of a kind, and a
finding must also be large enough to matter.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median
from typing import Literal

from cardgen.playtest.estimates import RISK, Estimate, Interval
from cardgen.playtest.figures import CardFigures, Figures, SeatFigures

Verdict = Literal["dominant", "weak", "rarely_picked", "rarely_played"]

DEAD_SHARE = 0.10
"""A card is nearly dead if it is used less than this, or less than a third as much as a typical card."""
SWING = 0.20
"""The part of a fair chance to win that a card must add or take: 5 points among four players, and 10 between two."""


@dataclass(frozen=True, slots=True)
class Callout:
    card: CardFigures
    verdict: Verdict
    figure: Estimate
    typical: float = 0.0
    """The same figure for the middle card of the deck."""


def callouts(figures: Figures) -> list[Callout]:
    """The most striking first, within each verdict."""
    found = [
        *_swinging(figures),
        *_unused(figures, "picked", "rarely_picked"),
        *_unused(figures, "played", "rarely_played"),
    ]
    order = ("dominant", "rarely_picked", "rarely_played", "weak")
    return sorted(
        found, key=lambda it: (order.index(it.verdict), it.figure.value * (-1 if it.verdict == "dominant" else 1))
    )


def uneven_seats(figures: Figures) -> list[SeatFigures]:
    """Those whose share of the wins is not the fair one."""
    players = figures.plan.players
    # Two seats' shares mirror each other, and make one test.
    risk = RISK / players if players > 2 else RISK
    bounds = [(seat, _sure(seat.share, risk)) for seat in figures.seats]
    return [seat for seat, sure in bounds if sure and not sure.low <= 1 / players <= sure.high]


def sways(card: CardFigures, figures: Figures) -> bool:
    """Whether its effect on winning is more than noise, however small."""
    return _beyond(0, card, figures)


def _unused(figures: Figures, event: str, verdict: Verdict) -> Iterator[Callout]:
    uses = [(card, use) for card in figures.cards if (use := card.shares.get(event))]
    typical = median(use.value for _, use in uses) if uses else 0
    for card, use in uses:
        sure = _sure(use, RISK / len(figures.cards))
        if sure and sure.high < max(DEAD_SHARE, typical / 3):
            yield Callout(card, verdict, use, typical)


def _swinging(figures: Figures) -> Iterator[Callout]:
    swing = SWING / figures.plan.players
    for card in figures.cards:
        # A small effect is now and then measured as a large one, so its widened interval must clear half the swing.
        if card.effect and abs(card.effect.value) >= swing and _beyond(swing / 2, card, figures):
            yield Callout(card, "dominant" if card.effect.value > 0 else "weak", card.effect)


def _beyond(size: float, card: CardFigures, figures: Figures) -> bool:
    sure = _sure(card.effect, RISK / len(figures.cards))
    return sure is not None and (sure.low > size or sure.high < -size)


def _sure(estimate: Estimate | None, risk: float) -> Interval | None:
    return estimate.interval(risk) if estimate and estimate.trusted else None
