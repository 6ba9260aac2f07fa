"""Finished games worth a look, played again from their seeds."""

from typing import NamedTuple

from cardgen.diagnostics import counted, listed
from cardgen.model.scene import Scene
from cardgen.playtest.figures import Figures
from cardgen.rules.simulation import Outcome, Simulator


class Sample(NamedTuple):
    """`number` counts from 1, like the lines of the record."""

    title: str
    number: int
    story: str
    scene: Scene


def samples(figures: Figures, simulator: Simulator) -> list[Sample]:
    spread = figures.winning_scores or figures.lengths
    low, high = (
        ("The lowest winning score", "The highest score")
        if figures.winning_scores
        else ("The shortest game", "The longest game")
    )
    titles: dict[int, str] = {}
    for mark, title in ((spread.quantile(0.5), "A typical game"), (spread.least, low), (spread.most, high)):
        titles.setdefault(figures.first_with[mark], title)
    found = []
    for game, title in titles.items():
        outcome = simulator.play(figures.plan.seed_of(game), figures.plan.bots, record=True)
        if outcome.record:
            found.append(Sample(title, game + 1, _story(figures, outcome), simulator.scene(outcome.record)))
    return found


def _story(figures: Figures, outcome: Outcome) -> str:
    winners = [figures.seats[seat].name for seat in outcome.winners]
    result = f"{listed(winners)} {'wins' if len(winners) == 1 else 'share the win'}" if winners else "nobody wins"
    result = result[0].upper() + result[1:]
    if outcome.scores:
        return f"{result} with {max(outcome.scores)} points."
    unit = figures.profile.length_unit
    lasted = counted(outcome.length, unit.removesuffix("s"), unit)
    return f"{result} after {lasted}. {figures.profile.endings[outcome.ending]}."
