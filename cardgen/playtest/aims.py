"""Judges results by the designer's aims. Each aim comes down to some figures, and the range that each must lie in."""

import re
from collections.abc import Iterator, Sequence
from math import inf, isfinite
from typing import Literal, NamedTuple

from cardgen.diagnostics import CardgenError, quoted, suggest
from cardgen.model.game import Aim
from cardgen.playtest import wording
from cardgen.playtest.comparison import Unit
from cardgen.playtest.findings import callouts, is_fallback, large_effect
from cardgen.playtest.intervals import RISK, Estimate
from cardgen.playtest.simulate import Plan
from cardgen.playtest.statistics import CardResults, Results
from cardgen.rules.simulator import COMPUTED, Profile

SEAT_GAP = 0.03
"""How far from a fair share of the wins a seat may be."""

Verdict = Literal["met", "close", "missed"]


class Figure(NamedTuple):
    """An estimate, and the range that an aim sets it. `card` is the key of the card that it is about."""

    label: str
    unit: Unit
    estimate: Estimate | None
    low: float
    high: float
    card: str = ""

    @property
    def scale(self) -> float:
        """The size of a miss that counts as 1, so that misses of different aims can be added."""
        ends = [abs(end) for end in (self.low, self.high) if isfinite(end)]
        return (self.high - self.low) / 2 if len(ends) == 2 else ends[0] / 2 or SEAT_GAP

    def excess(self, value: float) -> float:
        """How far a value lies outside the range. It is negative inside."""
        return max(self.low - value, value - self.high) / self.scale

    @property
    def miss(self) -> float:
        return self.excess(self.estimate.value) if self.estimate else 1

    def least_miss(self, risk: float) -> float:
        """That of the interval's nearest point, or 0."""
        ends = self.estimate.interval(risk) if self.estimate else None
        return max(0, self.low - ends.high, ends.low - self.high) / self.scale if ends else 0

    def is_inside(self) -> bool:
        """Whether its whole interval is."""
        ends = self.estimate.interval() if self.estimate else None
        return ends is not None and self.low <= ends.low and ends.high <= self.high

    def __str__(self) -> str:
        if not self.estimate:
            return f"{self.label}: these games have no such figure"
        interval = wording.format_interval(self.estimate, self.unit)
        return f"{self.label} {wording.format_estimate(self.estimate, self.unit)}" + f" ({interval})" * bool(interval)


class AimResult(NamedTuple):
    """An aim with its figures. It is `close` unless they lie inside it, or outside, by more than noise."""

    aim: Aim
    verdict: Verdict
    figures: Sequence[Figure]

    @property
    def summary(self) -> str:
        """The figure that is farthest from meeting it."""
        doubtful = [figure for figure in self.figures if not figure.is_inside()]
        return str(max(doubtful or self.figures, key=lambda figure: figure.miss, default="Nothing to judge"))


def judge_aim(aim: Aim, results: Results) -> AimResult:
    """What `playtest` reports. `cards` is missed just when the report calls a card dominant or weak."""
    figures = list(figures_of(aim, results))
    missed = [figure for figure in figures if figure.least_miss(RISK / len(figures))]
    missed += [figure for figure in figures if not figure.estimate and results.enough_games]
    if aim.topic == "cards" and not aim.figure:
        called = {found.card.key for found in callouts(results) if found.verdict in ("dominant", "weak")}
        missed = [figure for figure in figures if figure.card in called]
    return AimResult(aim, "missed" if missed else "met" if all(map(Figure.is_inside, figures)) else "close", figures)


def figures_of(aim: Aim, results: Results) -> Iterator[Figure]:
    if aim.figure:
        unit: Unit = "number" if aim.figure in ("mean", "score", "per_game") else "share"
        unit = "effect" if aim.figure in ("win_effect", "loss_if_forced") else unit
        # No share can be under 0 or over 1, so being near such an end is no risk.
        low = -inf if unit == "share" and aim.low <= 0 and aim.high < 1 else aim.low
        high = inf if unit == "share" and aim.high >= 1 and aim.low > 0 else aim.high
        card = next((found for found in results.cards if (found.deck, found.card.id) in aim.cards), None)
        estimate = _of_card(aim.figure, card) if card else _of_game(aim, results)
        yield Figure(aim.text.partition("=")[0].strip(), unit, estimate, low, high, card.key if card else "")
    elif aim.topic == "seats":
        fair = 1 / results.plan.competitors
        for seat in results.seats if fair < 1 else ():
            yield Figure(f"{seat.name} wins", "share", seat.share, fair - SEAT_GAP, fair + SEAT_GAP)
    else:
        large = large_effect(results)
        for found in results.cards:
            if found.effect and (found.deck, found.card.id) not in aim.cards and not is_fallback(found, results):
                yield Figure(f"{found.card.name}: effect", "effect", found.effect, -large, large, found.key)


def check_aims(aims: Sequence[Aim], profile: Profile, plan: Plan) -> None:
    """Raises CardgenError for an aim at a seat, an ending, a rate or an event that these games will not have."""
    for aim in aims:
        word, known = aim.key, [aim.key]
        if aim.topic == "seats" and aim.figure:
            known = [str(seat) for seat in range(plan.competitors)]
        elif aim.topic == "endings":
            known = [*profile.endings, *profile.written_endings]
            known += [word] * any(re.fullmatch(re.escape(each).replace(COMPUTED, ".*"), word) for each in known)
        elif aim.topic == "rates":
            known = [rate.key for rate in profile.rates]
        elif aim.figure.startswith("shares."):
            word, known = aim.figure.removeprefix("shares."), list(profile.events[1:])
        if word not in known:
            place = f"{aim.span.file}:{aim.span.line}: " if aim.span else ""
            message = f"{place}the aim {quoted(aim.text)} names {quoted(word)}, which this game does not have"
            raise CardgenError(message, suggest(word, known))


def _of_game(aim: Aim, results: Results) -> Estimate | None:
    if aim.topic == "seats":
        seat = results.seats[int(aim.key)]
        return seat.score if aim.figure == "score" else seat.share
    if aim.topic == "endings" and aim.key not in results.endings:
        return results.plan.never
    if aim.topic in ("endings", "rates"):
        return (results.endings if aim.topic == "endings" else results.rates)[aim.key].share
    return {"length": results.length, "forced_turns": results.forced_turns.share}.get(aim.topic)


def _of_card(figure: str, card: CardResults) -> Estimate | None:
    own = {"win_effect": card.effect, "per_game": card.per_game, "taken": card.taken}
    shares = {f"shares.{event}": estimate for event, estimate in card.shares.items()}
    return (own | shares | {"loss_if_forced": card.loss_if_forced}).get(figure)
