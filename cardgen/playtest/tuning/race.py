"""Races versions of a game against each other, and confirms the smallest that meets the aims on fresh seeds."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from math import fsum, inf
from random import Random
from statistics import fmean
from typing import Any

from cardgen.diagnostics import CardgenError, Fault, quoted
from cardgen.model.game import Aim, Game
from cardgen.playtest.experiments import measure
from cardgen.playtest.intervals import RISK
from cardgen.playtest.simulate import LEARNERS, Plan, learns, teach
from cardgen.playtest.tuning.space import SAVED, Space, Version, value_in
from cardgen.playtest.tuning.trial import HOPELESS, SLIGHT_GAIN, Trial, judge, use_figures
from cardgen.processes import Pool
from cardgen.progress import Progress
from cardgen.rules.simulator import Simulator
from cardgen.spec.overrides import Target

_FRESH_SEEDS = 1_000_000
_FULL_GAMES = 1000
"""At the last level of a race. A confirmation begins with twice as many."""
_LEAST_GAMES = 40
_GAMES_FOR_EFFORT = 8000
"""Before a version plays so many games, `smart` goes on learning it with an effort of 1."""
_FINALISTS = 2
_MOST_LEARNERS = 32
_RESERVE = 0.4
"""The part of the budget that races leave for confirming and for the charts."""
_MOST_CHARTS, _MOST_POINTS = 4, 9

Load = Callable[[Version, bool], tuple[Game, Simulator[Any]]]
"""Reads and checks a version, and if asked draws it. Raises Fault for its first error."""


@dataclass(slots=True)
class Tuning:
    """What a search has found so far. Its trials are all on fresh seeds."""

    before: Trial | None = None
    after: Trial | None = None
    best: Version = SAVED
    games: int = 0
    tried: int = 0
    untried: int = 0
    """Versions one step from the best that the budget left unsettled."""
    refused: dict[Version, str] = field(default_factory=dict)
    charts: dict[Target, dict[str, Trial]] = field(default_factory=dict)
    """For a changed target, a trial for each of its values."""


class _OutOfGames(Exception):
    """The budget is spent."""


@dataclass
class VersionSearch:
    """One run of `tune`. `plan` has the bots and the seed, and its games are the budget."""

    space: Space
    aims: Sequence[Aim]
    load: Load
    plan: Plan
    effort: float
    pool: Pool
    progress: Progress
    found: Tuning

    def __post_init__(self) -> None:
        self._rng, self._fresh = Random(self.plan.seed), self.plan.seed + _FRESH_SEEDS
        self._full = max(_LEAST_GAMES, min(_FULL_GAMES, self.plan.games // 30))
        self._levels = sorted({max(_LEAST_GAMES, self._full // part) for part in (16, 4, 1)})
        self._trials, self._confirmed = dict[Version, Trial](), dict[Version, Trial]()
        self._taught: dict[Version, list[Simulator[Any]]] = {}
        self._gains = defaultdict[object, list[float]](list)
        """For each change, how much nearer to the aims it has brought the versions that had it."""
        self._suspects: set[str] = set()
        """The cards that are not known to meet the aims. A race judges these, and those that a version changes."""
        self._game_cost = 1
        """With experiments it is 2, since they get at most as many games again."""

    def run(self, on_best: Callable[[Version], object]) -> None:
        """Fills in `found`, which is of use even after Ctrl-C. Raises CardgenError, or the saved rules' Fault."""
        found = self.found
        if not self._confirm(SAVED).met:
            with suppress(_OutOfGames):
                self._search(on_best)
            if found.best not in (*self._confirmed, *found.refused):
                with suppress(_OutOfGames):
                    self._try_to_confirm(found.best)
        # One of many versions is always the luckiest. It counts only if it is better in games that did not choose it.
        before = self._confirmed[SAVED]
        better = [trial for trial in self._confirmed.values() if trial.is_clearly_better(before)]
        after = min(better, key=lambda trial: (not trial.met, trial.miss), default=before)
        found.best, found.after = after.version, after
        with suppress(_OutOfGames):
            for target, _ in sorted(after.version, key=str)[:_MOST_CHARTS]:
                self._chart(target, after)

    def _search(self, on_best: Callable[[Version], object]) -> None:
        center = SAVED
        while True:
            best = self.found.best
            if hopeful := best in self._trials and best not in self._confirmed and not self._trials[best].miss:
                changed = dict(best).keys()
                around = chain(self.space.neighbors(best, self._rng), self._trials)
                smaller = (other for other in around if self.space.size(other)[:2] < self.space.size(best)[:2])
                others = [other for other in smaller if other in self._trials or dict(other).keys() <= changed]
            else:
                others = [*self.space.neighbors(center, self._rng)]
            others = [other for other in dict.fromkeys(others) if self._is_unsettled(other)]
            room = int(self._games_left() - _RESERVE * self.plan.games) // self._game_cost
            if others and room >= 2 * sum(self._levels):
                self._race(others, best if hopeful else center, room // 2)
            elif not hopeful:
                self.found.untried = len(others)
                return
            elif (trial := self._try_to_confirm(best)) and trial.met:
                self._compare_with_saved(trial)
                return
            center, self.found.best = self._nearest_and_best()
            if self.found.best not in (best, SAVED):
                on_best(self.found.best)

    def _compare_with_saved(self, trial: Trial) -> None:
        """Plays the saved game for longer, until it meets the aims too or is clearly worse."""
        before = self._confirmed[SAVED]
        while not (before.met or trial.is_clearly_better(before)) and self._longer(before):
            before = self._confirm(SAVED)

    def _finished(self) -> list[Trial]:
        """The versions that have played a full race. One that seemed to meet the aims, and did not, is out."""
        return [
            trial
            for version, trial in self._trials.items()
            if trial.results.plan.games == self._full and version not in (*self._confirmed, *self.found.refused)
        ]

    def _is_unsettled(self, version: Version) -> bool:
        """Whether it has not played yet, or might meet the aims, or come nearest, after more games."""
        if version in self._confirmed or version in self.found.refused:
            return False
        if (trial := self._trials.get(version)) is None:
            return True
        least = min((trial.miss for trial in self._finished()), default=inf)
        is_smaller = self.space.size(version) < self.space.size(self.found.best)
        could_lead = not trial.least_miss(RISK / 5) or trial.least_miss(HOPELESS) < least + SLIGHT_GAIN * is_smaller
        return could_lead and trial.results.plan.games < self._full

    def _nearest_and_best(self) -> tuple[Version, Version]:
        """The version that is nearest to the aims, and the smallest that is about as near and could be confirmed."""
        finished = sorted(self._finished(), key=lambda trial: self.space.size(trial.version))
        if not finished:
            return SAVED, SAVED
        nearest = min(finished, key=lambda trial: trial.miss)
        as_near = (trial for trial in finished if trial.is_as_near(nearest.miss))
        return nearest.version, min(as_near, key=lambda trial: (len(trial.version), trial.is_borderline)).version

    def _race(self, versions: list[Version], center: Version, games: int) -> None:
        """Successive halving: each level takes an equal part of `games`, so it plays fewer versions for longer."""
        self._rng.shuffle(versions)
        versions.sort(key=partial(self._promise, center), reverse=True)
        for level in self._levels:
            places = max(1, games // len(self._levels) // level)
            versions = versions[: min(places, _FINALISTS) if level == self._full > self._levels[0] else places]
            behind = [v for v in versions if v not in self._trials or self._trials[v].results.plan.games < level]
            played = self._play_briefly(behind, level, self.plan.seed)
            self._trials |= {trial.version: trial for trial in played}
            self.found.tried = len(self._trials)
            for trial in played if level == self._levels[0] else ():
                for change in trial.version - center:
                    self._gains[change].append(fmean(each.miss for each in played) - trial.miss)
            trials = [self._trials[v] for v in versions if v in self._trials and v not in self.found.refused]
            nearest = sorted(trials, key=lambda trial: (trial.miss, trial.is_borderline))
            if nearest and not self._finished() and nearest[0].miss < self._confirmed[SAVED].miss:
                self.found.best = nearest[0].version
            close = [trial.version for trial in nearest if trial.least_miss(RISK / 5) <= nearest[0].miss]
            # Half of the places go to the nearest, and half to the smallest that may be as near.
            versions = list(dict.fromkeys(chain(*zip(close, sorted(close, key=self.space.size), strict=True))))

    def _promise(self, center: Version, version: Version) -> tuple[int, float]:
        """Changes to a suspect card come first. Then come those that have helped, or have not been tried."""
        changes = version - center
        suspects = sum(self._key_of(target) in self._suspects for target, _ in changes)
        return min(1, suspects), fsum(fmean(self._gains.get(change) or [1]) for change in changes)

    def _play_briefly(self, versions: Sequence[Version], games: int, seed: int) -> list[Trial]:
        """Plays each version that passes the checks, with bots that go on from what they knew."""
        loaded, trials = {}, []
        for version in versions:
            try:
                loaded[version] = self.load(version, False)
            except Fault as fault:
                self.found.refused[version] = fault.diagnostic.message
        plan = replace(self.plan, games=games, seed=seed)
        known = {version: self._taught.get(version, self._taught[SAVED])[:LEARNERS] for version in loaded}
        lessons = [
            (simulator, earlier, self.effort * games / _GAMES_FOR_EFFORT / len(known[version]))
            for version, (_, simulator) in loaded.items()
            for earlier in known[version]
        ]
        taught = iter(list(self.pool.map(partial(_go_on_learning, plan), lessons)))
        for version, (game, _) in loaded.items():
            learners = list(islice(taught, len(known[version])))
            try:
                self._taught[version] = [_unless_fault(learner) for learner in learners]
                cards = self._suspects | {self._key_of(target) for target, _ in version}
                trials.append(self._play(version, game, plan, cards, "Searching"))
            except Fault as fault:
                self.found.refused[version] = fault.diagnostic.message
        return trials

    def _try_to_confirm(self, version: Version) -> Trial | None:
        try:
            return self._confirm(version)
        except Fault as fault:
            self.found.refused[version] = fault.diagnostic.message
            return None

    def _confirm(self, version: Version) -> Trial:
        """A whole playtest, with bots that learn anew. Its games and its learners grow until they settle the aims."""
        game, simulator = self.load(version, True)
        varies, self._profile = learns(simulator, self.plan.bots), simulator.profile
        trial = self._confirmed.get(version)
        taught = self._taught[version] if trial else []
        games = max(2 * self._full if version else self._levels[-1] // 2, _LEAST_GAMES)
        learners = (LEARNERS if version else 2) if varies else 1
        plan = self._longer(trial) if trial else replace(self.plan, games=games, seed=self._fresh, learners=learners)
        while plan:
            self._check_budget(plan)
            taught = teach(simulator, plan, self.effort, self.pool, self.progress, taught) if varies else [simulator]
            self._taught[version] = taught
            trial = self._play(version, game, plan, None, "Confirming" if version else "The saved game")
            self._confirmed[version] = trial
            if not version:
                self._check_figures(trial)
                self.found.before = trial
            # Where two learners flatly disagree, an interval says nothing.
            is_measured = all(figure.estimate.freedom > 1 for figure in trial.figures if figure.estimate)
            plan = None if trial.met or (is_measured and trial.is_missed(HOPELESS)) else self._longer(trial)
        assert trial
        self._suspects |= {figure.card for figure in trial.figures if figure.card and not figure.is_inside()}
        return trial

    def _check_figures(self, saved: Trial) -> None:
        """Raises CardgenError if the aims cannot be judged. A card that is varied may yet come into play."""
        if not saved.figures:
            hint = "for `cards`, --vary a card's cell; or give a range, like --aim seats.0.win_share=40%..60%"
            raise CardgenError("the aims leave nothing to judge in this search", hint)
        varied = {(target.deck, target.card.id) for target in self.space.values if target.card}
        for aim, _, figures in saved.aims:
            if aim.figure and not (figures[0].estimate or aim.cards & varied):
                message = f"the aim {quoted(aim.text)} is about a figure that this game does not have"
                raise CardgenError(message, "cardgen playtest --json shows those that it has")

    def _longer(self, trial: Trial) -> Plan | None:
        """Up to four times its games, with more learners. None if the budget cannot spare twice the games."""
        # A saved game that seems to meet its aims needs no search, and may have all the games.
        plan, part = trial.results.plan, 2 if self._trials else 4 if trial.miss else 1
        games = min(4 * plan.games, self._games_left() // part // self._game_cost)
        disagree = any(f.estimate and f.estimate.depends_on_learning for f in trial.figures if not f.is_inside())
        growth = 4 if disagree and plan.learners >= LEARNERS else 2
        learners = min(growth * plan.learners, _MOST_LEARNERS) if plan.learners > 1 else 1
        return replace(plan, games=games, learners=learners) if games >= 2 * plan.games else None

    def _play(self, version: Version, game: Game, plan: Plan, cards: Collection[str] | None, step: str) -> Trial:
        """Judges `cards`, or with None all that are varied."""
        self._check_budget(plan)
        asks = any(aim.topic == "cards" for aim in self.aims)

        def progress(_: str, done: int, total: int) -> None:
            self.progress(step, self.found.games + plan.games * done // total, self.plan.games)

        bots = [*map(copy, self._taught[version])]
        bots[0].profile = replace(bots[0].profile, experiments=min(1, bots[0].profile.experiments))
        results = measure(game, bots, plan, self.pool, progress, cards=cards if asks else ())
        if asks and any(card.measured_by == "ban" for card in results.cards):
            self._game_cost = 2
        self.found.games += plan.games * self._game_cost
        varied = set(map(self._key_of, self.space.values))
        judged = varied if cards is None else varied.intersection(cards)
        saved = self.found.before.results.cards if self.found.before else ()
        changed = {self._key_of(target) for target, _ in version}
        uses = [*use_figures([card for card in saved if card.key in changed], results)]
        aims = [judge(aim, results, judged, uses) for aim in self.aims]
        # Hundreds of versions may race, and their figures are all that is needed of them.
        return Trial(version, results if cards is None else replace(results, cards=()), aims)

    def _chart(self, target: Target, after: Trial) -> None:
        """Plays the answer with each value of one of its targets."""
        partners = sorted(dict(after.version), key=str)
        steps = self.space.steps(after.version, target, partners, self._rng)
        versions = sorted({value_in(v, target): v for v in steps}.values(), key=self.space.size)[: _MOST_POINTS - 1]
        known = [after, *(self._confirmed[version] for version in versions if version in self._confirmed)]
        new = [version for version in versions if version not in (*self._confirmed, *self.found.refused)]
        games = min(self._full // 3, self._games_left() // (self._game_cost * len(partners) * (len(new) or 1)))
        played = self._play_briefly(new, games, self._fresh) if games >= _LEAST_GAMES else []
        by_value = {value_in(trial.version, target): trial for trial in (*known, *played)}
        self.found.charts[target] = {text: by_value[text] for text in self.space.values[target] if text in by_value}

    def _check_budget(self, plan: Plan) -> None:
        if plan.games * self._game_cost > self._games_left():
            raise _OutOfGames

    def _games_left(self) -> int:
        return self.plan.games - self.found.games

    def _key_of(self, target: Target) -> str:
        return self._profile.key(target.deck, target.card.id) if target.card else ""


def _go_on_learning(plan: Plan, lesson: tuple[Simulator[Any], Simulator[Any], float]) -> Simulator[Any] | Fault:
    """A Fault is returned, so that the other versions' lessons go on."""
    simulator, earlier, effort = lesson
    try:
        return simulator.taught(plan.players, plan.seed, effort, earlier=earlier) if "smart" in plan.bots else simulator
    except Fault as fault:
        return fault


def _unless_fault(learner: Simulator[Any] | Fault) -> Simulator[Any]:
    if isinstance(learner, Fault):
        raise learner
    return learner
