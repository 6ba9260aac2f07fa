"""Runs a playtest: from validated games to results, a record and a report."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from math import sqrt
from pathlib import Path
from typing import Any, NamedTuple

from cardgen.diagnostics import CardgenError, listed, quoted
from cardgen.files import shown
from cardgen.games.registry import NAMES
from cardgen.model.game import Game
from cardgen.pipeline.atomic_write import replacing, writing_to
from cardgen.pipeline.output_folder import open_output_folder, save_file
from cardgen.pipeline.validate import Validation
from cardgen.playtest.aims import AimResult, check_aims, judge_aim
from cardgen.playtest.comparison import Comparison, compare
from cardgen.playtest.experiments import measure
from cardgen.playtest.intervals import MIN_CASES
from cardgen.playtest.report.page import PlayedVersion, report_page
from cardgen.playtest.simulate import LEARNERS, Plan, assign_bots, check_players, learns, measure_skills, teach
from cardgen.playtest.statistics import Results
from cardgen.processes import Pool, open_pool, usable_cores
from cardgen.progress import Progress, no_progress
from cardgen.render.rendered import RenderedGame
from cardgen.rules.simulator import Simulator

_REPORT = "playtest.html"
_Write = Callable[[bytes], object]


@dataclass(frozen=True, slots=True, kw_only=True)
class PlaytestRequest:
    """The options of `cardgen playtest`."""

    games: int | None = None
    players: int | None = None
    bots: Sequence[str] = ()
    seed: int = 1
    effort: float = 1
    jobs: int | None = None
    record: Path | None = None
    output: Path = Path("output")
    changes: Sequence[str] = ()
    """What `--set` has changed in the game, in words."""


class PlaytestResult(NamedTuple):
    """What a playtest found, and where its report is."""

    results: Results
    comparison: Comparison | None
    report: Path
    aims: Sequence[AimResult]


class _PlayableGame(NamedTuple):
    """The parts of a validation that a playtest needs, all present."""

    game: Game
    rendered: RenderedGame
    simulator: Simulator[Any]


def require_rules(validation: Validation) -> None:
    """Raises CardgenError for a game with no rules to play. One that cannot be read has its own errors."""
    if validation.rules and validation.rules.refusal:
        raise validation.rules.refusal
    if validation.game and validation.game.rules is None:
        hint = f"set `rules` in game.yaml to {listed([*NAMES, 'a .py file'], 'or')}, or use the preview's Proofs tab"
        raise CardgenError(f"{quoted(validation.name)} has no rules, so it cannot be played", hint)


def playtest(
    validation: Validation, against: Validation | None, request: PlaytestRequest, progress: Progress = no_progress
) -> PlaytestResult:
    """Plays a game, and perhaps another version of it, and writes the report and the record.

    Both must have been drawn, without errors. Any CardgenError that can be foreseen is raised before a game is played.
    Raises Fault if rules in Python break.
    """
    new, old = _playable(validation), _playable(against) if against else None
    plan = _plan(new, old, request)
    check_aims(new.game.aims, new.simulator.profile, plan)
    _check_destinations(new.game, request, validation.files | (against.files if against else frozenset()), progress)
    other_progress = partial(_about_the_other, progress)
    with _open_record(request.record) as write:
        with open_pool(request.jobs or usable_cores()) as pool:
            # In a comparison, each of four learners has half of the effort.
            effort, simulators = request.effort / sqrt(plan.learners), [new.simulator]
            others = [old.simulator] if old else []
            if "smart" in plan.bots or plan.games >= MIN_CASES:
                simulators = teach(new.simulator, plan, effort, pool, progress)
                others = teach(old.simulator, plan, effort, pool, other_progress) if old else []
            plan = replace(plan, games=request.games or min(simulator.profile.games for simulator in simulators))
            results, simulators = _measure_for_aims(new, simulators, plan, effort, pool, progress, write)
            results = replace(results, skills=measure_skills(simulators[0], plan, pool, progress))
            comparison = old and compare(results, measure(old.game, others, plan, pool, other_progress))
        progress("Writing the report", 0, 1)
        aims = [judge_aim(aim, results) for aim in new.game.aims]
        version = PlayedVersion(results, new.rendered, simulators, aims, request.changes)
        page = report_page(version, comparison, old.rendered if old else None)
        return PlaytestResult(
            results, comparison, save_file(request.output, new.game.slug, _REPORT, page.encode(errors="replace")), aims
        )


def _playable(validation: Validation) -> _PlayableGame:
    if not (validation.ok and validation.game and validation.rendered and validation.rules):
        raise CardgenError(f"{quoted(validation.name)} cannot be played", "run cardgen validate to see why")
    return _PlayableGame(validation.game, validation.rendered, validation.rules.simulator())


def _plan(new: _PlayableGame, old: _PlayableGame | None, request: PlaytestRequest) -> Plan:
    if old and len({(type(version.simulator), version.simulator.profile.team) for version in (new, old)}) > 1:
        message = (
            f"{quoted(new.game.name)} and {quoted(old.game.name)} have different rules, so they cannot be compared"
        )
        raise CardgenError(message, "--against takes another version of the same game")
    bots = assign_bots(request.bots, request.players, new.game.name, new.simulator.profile)
    if old:
        check_players(len(bots), shown(old.game.folder), old.simulator.profile)
    profile = new.simulator.profile
    if old and (missing := set(bots) - set(old.simulator.profile.bots)):
        raise CardgenError(f"{shown(old.game.folder)} has no bot {quoted(min(missing))}", "add it to its rules too")
    learners = LEARNERS if old and learns(new.simulator, bots) else 1
    return Plan(request.games or profile.games, bots, request.seed, profile.team, learners)


def _measure_for_aims(
    version: _PlayableGame,
    simulators: list[Simulator[Any]],
    plan: Plan,
    effort: float,
    pool: Pool,
    progress: Progress,
    write: _Write | None,
) -> tuple[Results, list[Simulator[Any]]]:
    """The results, and the bots that played. One learner's quirks may miss an aim, so then several play again."""
    game = version.game
    if game.aims and plan.learners == 1 and learns(version.simulator, plan.bots):
        results = measure(game, simulators, plan, pool, progress)
        if any(judge_aim(aim, results).verdict == "missed" for aim in game.aims):
            plan = replace(plan, learners=LEARNERS)
            simulators = teach(version.simulator, plan, effort, pool, progress, simulators)
        elif not write:
            return results, simulators
    return measure(game, simulators, plan, pool, progress, write), simulators


def _about_the_other(progress: Progress, step: str, done: int, total: int) -> None:
    progress(f"{step}, in the other version", done, total)


def _check_destinations(game: Game, request: PlaytestRequest, sources: frozenset[Path], progress: Progress) -> None:
    """Raises CardgenError if the report cannot be written, or if the record would replace a file that is needed."""
    if request.record == Path("-"):
        raise CardgenError("the record cannot go to stdout, where the figures go", "name a file, like games.jsonl")
    with open_output_folder(request.output, game.slug, progress) as output:
        output.plan_single(_REPORT, b"a trial")
    taken = {os.path.realpath(path): "the game is read from it" for path in sources}
    taken[os.path.realpath(output.folder / _REPORT)] = "the report goes there"
    if request.record and (why := taken.get(os.path.realpath(request.record))):
        raise CardgenError(f"cannot record to {shown(request.record)}: {why}", "name another file, like games.jsonl")


@contextmanager
def _open_record(path: Path | None) -> Iterator[_Write | None]:
    if path is None:
        yield None
        return
    # A link to a file is written through, where a rename would take the link's place.
    with writing_to(path):
        target = path.resolve() if path.is_file() else path
    with replacing(target) as part, part.open("wb") as file:
        yield file.write
