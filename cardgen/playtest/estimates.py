"""Figures with their uncertainty.

Cards and seats in one game are not independent, but games are. So each figure is a ratio of two sums over games, and
its noise is measured by how far each batch of whole games pulls it from its value.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import fsum, sqrt
from typing import NamedTuple

from cardgen.playtest.student import critical

RISK = 0.05
ENOUGH = 30
"""With fewer games or cases than this, noise cannot be measured well enough to judge by."""


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    pulls: tuple[float, ...]
    """How far each batch moves the value."""
    cases: float
    """How many times it could be observed."""
    is_share: bool = False
    least_error: float = 0.0
    """A few cases may agree by luck. The standard error is not believed to be under this."""

    @property
    def trusted(self) -> bool:
        return min(len(self.pulls), self.cases) >= ENOUGH

    @property
    def error(self) -> float:
        batches = len(self.pulls)
        return max(self.least_error, sqrt(fsum(pull * pull for pull in self.pulls) * batches / max(batches - 1, 1)))

    def interval(self, risk: float = RISK) -> Interval | None:
        """Where the value of endless games lies, but for `risk`. Only a share has one from a handful of games."""
        if self.is_share:
            return self._wilson(risk)
        if not self.trusted:
            return None
        margin = critical(risk, len(self.pulls) - 1) * self.error
        return Interval(self.value - margin, self.value + margin)

    def _wilson(self, risk: float) -> Interval:
        """Wilson's interval, on as many independent cases as would be this noisy."""
        share, spread = self.value, self.value * (1 - self.value)
        cases = self.cases
        if len(self.pulls) < ENOUGH:
            # So few games cannot show how far one game's cases go together, so each counts as one case at most.
            cases = min(cases, len(self.pulls))
        elif spread and self.error:
            cases = min(cases, spread / self.error**2)
        width = critical(risk, max(len(self.pulls), ENOUGH) - 1) ** 2 / cases
        center, margin = share + width / 2, sqrt(width * (spread + width / 4))
        return Interval(max(0.0, (center - margin) / (1 + width)), min(1.0, (center + margin) / (1 + width)))


def ratio(tops: Sequence[float], bottoms: Sequence[float]) -> Estimate | None:
    """One sum over another, each given batch by batch. None if there was nothing to observe."""
    cases = fsum(bottoms)
    if not cases:
        return None
    value = fsum(tops) / cases
    pulls = tuple((top - value * bottom) / cases for top, bottom in zip(tops, bottoms, strict=True))
    return Estimate(value, pulls, cases)


def share(times: Sequence[float], chances: Sequence[float]) -> Estimate | None:
    estimate = ratio(times, chances)
    return estimate and replace(estimate, is_share=True)


def difference(new: Estimate, old: Estimate) -> Estimate:
    """For figures from the same seeds. Luck that both had cancels, batch by batch."""
    pulls = tuple(ours - theirs for ours, theirs in zip(new.pulls, old.pulls, strict=True))
    return Estimate(new.value - old.value, pulls, min(new.cases, old.cases))
