"""Measures how much choices matter: how much more a `smart` bot wins among `random` ones than a `random` bot does."""

from functools import partial
from typing import Any, NamedTuple

from cardgen.playtest.intervals import MIN_CASES, Estimate, difference, share
from cardgen.playtest.runner import Plan
from cardgen.processes import map_in_processes
from cardgen.progress import Progress
from cardgen.rules.runner import Rules

_MOST_GAMES = 200
_STEP = "Playing smart against random"


class Skill(NamedTuple):
    """Each bot's share of the same deals, from the same seats, when every other seat is `random`."""

    games: int
    smart: Estimate
    random: Estimate

    @property
    def gain(self) -> Estimate:
        return difference(self.smart, self.random)


def measure_skill(rules: Rules[Any], plan: Plan, jobs: int, progress: Progress) -> Skill | None:
    """Plays the plan's first deals again. None for too few games, or for rules without both bots."""
    if plan.games < MIN_CASES or not {"smart", "random"} <= set(rules.profile.bots):
        return None
    games, wins = min(plan.games, _MOST_GAMES), []
    progress(_STEP, 0, games)
    with map_in_processes(partial(_wins, rules, plan), range(games), min(jobs, games)) as played:
        for both in played:
            wins.append(both)
            progress(_STEP, len(wins), games)
    smart, random = (share(column, [1] * games) for column in zip(*wins, strict=True))
    return Skill(games, smart, random) if smart and random else None


def _wins(rules: Rules[Any], plan: Plan, game: int) -> list[float]:
    """What each bot wins of one deal. The seats take turns, and a shared win is split."""
    seat, wins = game % plan.competitors, []
    for bot in ("smart", "random"):
        with plan.name_game_in_faults(game):
            bots = [bot if it == seat or plan.team else "random" for it in range(plan.players)]
            winners = rules.play(plan.seed_of(game), bots).winners
        wins.append(1 / len(winners) if seat in winners else 0)
    return wins
