"""A playtest, from checked games to figures, a record and a report. And a score."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cardgen.cores import usable_cores
from cardgen.diagnostics import CardgenError, quoted
from cardgen.files import shown
from cardgen.games.registry import NAMES
from cardgen.model.game import Game
from cardgen.pipeline.checking import Checked
from cardgen.pipeline.disk import replacing, writing_to
from cardgen.pipeline.store import open_store, save
from cardgen.playtest.comparison import Comparison, compare
from cardgen.playtest.figures import Figures, cards_of, measure
from cardgen.playtest.plan import Plan, check_players, seat_bots
from cardgen.playtest.report.page import Version, report_page
from cardgen.playtest.runner import Match, play_all
from cardgen.progress import Progress, unwatched
from cardgen.render.kit import Kit
from cardgen.rules.engine import Scorer
from cardgen.rules.simulation import Simulator

REPORT = "playtest.html"
Write = Callable[[bytes], object]


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    games: int
    players: int | None = None
    bots: Sequence[str] = ()
    seed: int = 1
    jobs: int | None = None
    record: Path | None = None
    output: Path = Path("output")


class Playtest(NamedTuple):
    figures: Figures
    comparison: Comparison | None
    report: Path


class _Entrant(NamedTuple):
    game: Game
    kit: Kit
    simulator: Simulator


def require_rules(checked: Checked) -> None:
    """Raises CardgenError for a game that no engine plays. One that cannot be read has its own errors."""
    if checked.game and checked.game.rules is None:
        hint = (
            f"bots need a rules engine: set `rules` to {' or '.join(NAMES)} in game.yaml, if it is one of those games"
        )
        raise CardgenError(f"{quoted(checked.name)} has no rules, so it cannot be played", hint)


def playtest(checked: Checked, against: Checked | None, request: Request, progress: Progress = unwatched) -> Playtest:
    """For games that were drawn and have no errors. Whatever can be refused is, before a game is played."""
    new, old = _entrant(checked), _entrant(against) if against else None
    plan = _plan(new, old, request)
    _check_room(new.game, request, checked.files | (against.files if against else frozenset()), progress)
    with _recording(request.record) as write:
        figures = _played(new, plan, request, "Playing", progress, write)
        comparison = compare(figures, _played(old, plan, request, "Playing the other", progress)) if old else None
        progress("Writing the report", 0, 1)
        page = report_page(Version(figures, new.kit, new.simulator), comparison, old.kit if old else None)
        return Playtest(figures, comparison, save(request.output, new.game.slug, REPORT, page.encode(errors="replace")))


def scorer(checked: Checked) -> Scorer:
    """For a game with no errors. Raises CardgenError."""
    if isinstance(checked.engine, Scorer):
        return checked.engine
    why = "has no points" if checked.engine else "has no rules"
    raise CardgenError(f"{quoted(checked.name)} {why}, so there is nothing to score", "`score` is for `rules: line`")


def _entrant(checked: Checked) -> _Entrant:
    if not (checked.ok and checked.game and checked.kit and checked.engine):
        raise CardgenError(f"{quoted(checked.name)} cannot be played", "run cardgen validate to see why")
    return _Entrant(checked.game, checked.kit, checked.engine.simulator())


def _plan(new: _Entrant, old: _Entrant | None, request: Request) -> Plan:
    if old and type(old.simulator) is not type(new.simulator):
        message = (
            f"{quoted(new.game.name)} and {quoted(old.game.name)} have different rules, so they cannot be compared"
        )
        raise CardgenError(message, "--against takes another version of the same game")
    bots = seat_bots(request.bots, request.players, new.game.name, new.simulator.profile)
    if old:
        check_players(len(bots), shown(old.game.folder), old.simulator.profile)
    return Plan(request.games, bots, request.seed)


def _check_room(game: Game, request: Request, sources: frozenset[Path], progress: Progress) -> None:
    if request.record == Path("-"):
        raise CardgenError("the record cannot go to stdout, where the figures go", "name a file, like games.jsonl")
    with open_store(request.output, game.slug, progress) as store:
        store.plan_single(REPORT, b"a trial")
    taken = {os.path.realpath(path): "the game is read from it" for path in sources}
    taken[os.path.realpath(store.folder / REPORT)] = "the report goes there"
    if request.record and (why := taken.get(os.path.realpath(request.record))):
        raise CardgenError(f"cannot record to {shown(request.record)}: {why}", "name another file, like games.jsonl")


@contextmanager
def _recording(path: Path | None) -> Iterator[Write | None]:
    if path is None:
        yield None
        return
    # A link to a file is written through, where a rename would take the link's place.
    with writing_to(path):
        target = path.resolve() if path.is_file() else path
    with replacing(target) as part, part.open("wb") as file:
        yield file.write


def _played(
    entrant: _Entrant, plan: Plan, request: Request, step: str, progress: Progress, write: Write | None = None
) -> Figures:
    game, _, simulator = entrant
    deck = {card.id: card.count for card in cards_of(game, simulator.profile)}
    progress(step, 0, plan.games)
    match = Match(simulator, deck, plan, recorded=write is not None)
    batches = play_all(match, request.jobs or usable_cores(), lambda done: progress(step, done, plan.games), write)
    return measure(game, simulator, plan, batches)
