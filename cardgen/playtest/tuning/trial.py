"""Judges one version's games by the aims, and says how near to them it is beside another."""

from collections.abc import Callable, Collection, Iterator, Sequence
from math import hypot, inf
from statistics import median
from typing import NamedTuple

from cardgen.model.game import Aim
from cardgen.playtest.aims import AimResult, Figure, figures_of
from cardgen.playtest.findings import DEAD_SHARE
from cardgen.playtest.intervals import RISK
from cardgen.playtest.simulate import LEARNERS
from cardgen.playtest.statistics import CardResults, Results
from cardgen.playtest.tuning.space import Version

HOPELESS = 0.3
"""More games are not spent on a figure whose interval, at this risk, lies outside its aim."""
SLIGHT_GAIN = 0.05
"""Coming this much nearer to an aim that is still missed is not worth a larger change."""


class Trial(NamedTuple):
    """What one version did in some games."""

    version: Version
    results: Results
    aims: Sequence[AimResult]

    @property
    def figures(self) -> list[Figure]:
        return [figure for found in self.aims for figure in found.figures]

    @property
    def met(self) -> bool:
        return all(found.verdict == "met" for found in self.aims)

    @property
    def miss(self) -> float:
        return self._total(lambda figure: max(0, figure.miss))

    @property
    def is_borderline(self) -> bool:
        """Whether a figure is so near the edge of its aim that eight times the games would hardly tell its side."""
        return any(abs(f.miss) * f.scale < 0.7 * f.estimate.error for f in self.figures if f.estimate)

    def is_as_near(self, miss: float) -> bool:
        """Whether it is about as near to the aims as a version with that `miss`."""
        return min(self.least_miss(HOPELESS), self.miss - SLIGHT_GAIN) <= miss if miss else not self.miss

    def least_miss(self, risk: float) -> float:
        return self._total(lambda figure: figure.least_miss(risk))

    def is_missed(self, risk: float) -> bool:
        """Whether any of its figures lies outside by more than noise."""
        return self.least_miss(risk / max(1, len(self.figures))) > 0

    def _total(self, miss: Callable[[Figure], float]) -> float:
        """An aim adds at most 1, so that meeting one counts for more than coming nearer to one that is out of reach."""
        misses = (sum(map(miss, found.figures)) for found in self.aims)
        return sum(each / (each + 0.5) for each in misses)

    def is_clearly_better(self, other: "Trial") -> bool:
        """Whether a figure that kept the other from the aims has moved their way by more than noise."""
        if self.met and other.is_missed(RISK):
            return True
        ours = {figure.label: figure for figure in self.figures}
        doubtful = [(old, ours.get(old.label)) for old in other.figures if not old.is_inside()]
        return (self.met or self.miss < other.miss) and any(
            new is None
            or (new.estimate and not old.estimate)
            or (old.miss - new.miss) * old.scale > 3 * hypot(*(f.estimate.error for f in (old, new) if f.estimate))
            for old, new in doubtful
        )


def judge(aim: Aim, results: Results, cards: Collection[str], uses: Sequence[Figure]) -> AimResult:
    """The aim `cards` is asked of these cards' effects, and of `uses`. It is `missed` once a figure lies outside."""
    figures = list(figures_of(aim, results))
    if aim.topic == "cards" and not aim.figure:
        figures = [*(figure for figure in figures if figure.card in cards), *uses]
    missed = any(figure.miss > 0 for figure in figures)
    # Two learners can show that an aim is missed, but not that it is met.
    inside = all(figure.is_inside() and not 1 < results.plan.learners < LEARNERS for figure in figures)
    return AimResult(aim, "met" if inside else "missed" if missed else "close", figures)


def use_figures(changed: Sequence[CardResults], results: Results) -> Iterator[Figure]:
    """A changed card must not be shelved or become nearly dead. One that was nearly so may lose half of its use.

    `changed` has those cards' results in the saved game.
    """
    cards = {card.key: card for card in results.cards}
    typical = median([use.value for card in results.cards if (use := card.shares.get("played"))] or [0])
    for old in changed:
        if (card := cards.get(old.key)) is None:
            yield Figure(f"{old.card.name}: played", "share", results.plan.never, DEAD_SHARE, inf, old.key)
            continue
        uses = [("played", old.shares.get("played"), card.shares.get("played"), max(DEAD_SHARE, typical / 3))]
        uses += [("taken", old.taken, card.taken, DEAD_SHARE)] * (old.measured_by == "ban")
        for verb, was, use, least in uses:
            if was and was.value >= DEAD_SHARE:
                low = least if was.value >= 1.2 * least else was.value / 2
                yield Figure(f"{card.card.name}: {verb}", "share", use, low, inf, card.key)
