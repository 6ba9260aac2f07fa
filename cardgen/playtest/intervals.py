"""Estimates with confidence intervals.

Cards and seats in one game are not independent, but games are. So each estimate is a ratio of two sums over games, and
its noise is measured by how far each batch of whole games departs from that ratio. Where the batches went in turn to
several learners, bots that each learned the game anew, how far those disagree is noise too, and more games do not
lessen it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import cos, fsum, pi, sin, sqrt, tan
from typing import NamedTuple

RISK = 0.05
"""The chance that an interval misses the true value."""
MIN_CASES = 30
"""With fewer games or cases than this, noise cannot be measured well enough to judge by."""


class Interval(NamedTuple):
    """The two ends of a confidence interval."""

    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Estimate:
    """A measured value, with what is needed to say how noisy it is."""

    value: float
    residuals: tuple[float, ...]
    """How far each batch moves the value."""
    cases: float
    """How many times it could be observed."""
    is_share: bool = False
    least_error: float = 0.0
    """A few cases may agree by luck. The standard error is not believed to be under this."""
    learning: float = 0.0
    """The variance that the learners add to that of the games."""
    learning_freedom: int = 0
    """The degrees of freedom with which that was measured."""

    @property
    def trusted(self) -> bool:
        """Whether there are enough batches and cases to measure its noise."""
        return min(len(self.residuals), self.cases) >= MIN_CASES

    @property
    def error(self) -> float:
        """The standard error."""
        batches = len(self.residuals)
        games = fsum(residual * residual for residual in self.residuals) * batches / max(batches - 1, 1)
        return max(self.least_error, sqrt(games + self.learning))

    @property
    def depends_on_learning(self) -> bool:
        """Whether most of its noise is the learners'."""
        return 2 * self.learning > self.error**2

    @property
    def freedom(self) -> int:
        """The degrees of freedom of the standard error, by Welch and Satterthwaite's formula."""
        freedom = max(len(self.residuals), MIN_CASES) - 1
        if not self.learning:
            return freedom
        part = self.learning / self.error**2
        return round(1 / (part**2 / self.learning_freedom + (1 - part) ** 2 / freedom))

    def interval(self, risk: float = RISK) -> Interval | None:
        """The range that holds the long-run value, with a chance of `risk` that it misses.

        With too few games only a share has one.
        """
        if self.is_share:
            return self._wilson(risk)
        if not self.trusted:
            return None
        margin = critical_t(risk, self.freedom) * self.error
        return Interval(self.value - margin, self.value + margin)

    def _wilson(self, risk: float) -> Interval:
        """Wilson's interval, on as many independent cases as would be this noisy."""
        share, spread = self.value, self.value * (1 - self.value)
        cases = self.cases
        if len(self.residuals) < MIN_CASES:
            # So few games cannot show how far one game's cases go together, so each counts as one case at most.
            cases = min(cases, len(self.residuals))
        elif spread and self.error:
            cases = min(cases, spread / self.error**2)
        width = critical_t(risk, self.freedom) ** 2 / cases
        center, margin = share + width / 2, sqrt(width * (spread + width / 4))
        return Interval(max(0.0, (center - margin) / (1 + width)), min(1.0, (center + margin) / (1 + width)))


def ratio(numerators: Sequence[float], denominators: Sequence[float], learners: int = 1) -> Estimate | None:
    """One sum over another, each given batch by batch. None if there was nothing to observe."""
    cases = fsum(denominators)
    if not cases:
        return None
    value = fsum(numerators) / cases
    residuals = tuple((above - value * below) / cases for above, below in zip(numerators, denominators, strict=True))
    estimate = Estimate(value, residuals, cases)
    if learners == 1 or not estimate.trusted:
        return estimate
    between = fsum(fsum(residuals[first::learners]) ** 2 for first in range(learners)) * learners / (learners - 1)
    return replace(estimate, learning=max(0.0, between - estimate.error**2), learning_freedom=learners - 1)


def share(times: Sequence[float], chances: Sequence[float], learners: int = 1) -> Estimate | None:
    """A ratio that lies between 0 and 1: how often something happened, out of its chances."""
    estimate = ratio(times, chances, learners)
    return estimate and replace(estimate, is_share=True)


def difference(new: Estimate, old: Estimate) -> Estimate:
    """`new` less `old`, for estimates from the same seeds. Luck that both had cancels, batch by batch."""
    return Estimate(
        new.value - old.value,
        tuple(ours - theirs for ours, theirs in zip(new.residuals, old.residuals, strict=True)),
        min(new.cases, old.cases),
        learning=new.learning + old.learning,
        learning_freedom=new.learning_freedom + old.learning_freedom,
    )


@cache
def critical_t(risk: float, freedom: int) -> float:
    """The number of standard errors that chance alone exceeds, either way, with probability `risk`."""
    low, high = 0.0, pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _chance_within(angle, freedom) < 1 - risk else (low, angle)
    return sqrt(freedom) * tan(high)


def _chance_within(angle: float, freedom: int) -> float:
    """The chance that |t| is under sqrt(freedom) x tan(angle), by the finite series for whole degrees of freedom."""
    odd = freedom % 2
    term, total = cos(angle) if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return 2 / pi * (angle + sin(angle) * total) if odd else sin(angle) * total
