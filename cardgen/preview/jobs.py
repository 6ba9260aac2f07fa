"""The preview's long jobs, a playtest and a build, which run in the background.

Each writes into a temporary folder, and what it wrote is then kept in memory until the next job of its kind.
"""

import pickle
import tempfile
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cardgen import limits
from cardgen.diagnostics import CardgenError, Fault
from cardgen.model.table import parse_whole
from cardgen.pipeline.options import BuildRequest, make_options
from cardgen.pipeline.validate import Validation
from cardgen.preview.images import PictureChanged, read_unchanged
from cardgen.preview.json_views import Json, problem_json
from cardgen.preview.reload import as_cardgen_error
from cardgen.preview.snapshot import Snapshot
from cardgen.processes import usable_cores
from cardgen.progress import Progress
from cardgen.render.face import arts_of
from cardgen.render.rendered import Design


class _Made(NamedTuple):
    """What a job made: its files by name, and what the page says of them."""

    files: Mapping[str, bytes]
    about: Json


class _JobStopped(Exception):
    """Ends a job from within its report of progress."""


class BackgroundJob:
    """Runs one kind of job, one at a time."""

    def __init__(self, work: Callable[[Snapshot, Mapping[str, str], Path, Progress], _Made]) -> None:
        self.status: Json = {}
        """The latest run's `progress` or its outcome, with the `version` of the game. It is replaced, never changed."""
        self.files: Mapping[str, bytes] = {}
        self._work, self._runs = work, 0
        self._lock, self._stopping = threading.Lock(), threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, snapshot: Snapshot, form: Mapping[str, str]) -> None:
        """Does nothing while a run is under way."""
        with self._lock:
            if "progress" not in self.status:
                self._runs += 1
                self._stopping.clear()
                self.files, self.status = {}, {"progress": ("Starting", 0, 1)}
                self._thread = threading.Thread(target=self._run, args=(snapshot, form), daemon=True)
                self._thread.start()

    def stop(self) -> None:
        """Waits until the run has ended its processes and removed its folder."""
        with self._lock:
            self._stopping.set()
            if self._thread:
                self._thread.join()

    def _report(self, step: str, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise _JobStopped
        self.status = {"progress": (step, done, total)}

    def _run(self, snapshot: Snapshot, form: Mapping[str, str]) -> None:
        try:
            with tempfile.TemporaryDirectory(prefix="cardgen-") as folder:
                self.files, outcome = self._work(snapshot, form, Path(folder), self._report)
        except _JobStopped:
            outcome = {}
        except Fault as fault:
            outcome = {"problems": [problem_json(snapshot, fault.diagnostic)]}
        # A panic in a library written in Rust is no Exception.
        except BaseException as problem:
            failure = as_cardgen_error(problem)
            outcome = {"problems": [{"message": failure.message, "hint": failure.hint}]}
        self.status = outcome | {"version": snapshot.version, "run": self._runs}


def run_playtest(snapshot: Snapshot, form: Mapping[str, str], folder: Path, progress: Progress) -> _Made:
    """Plays the game and, if the form says `compare` and there was a save since, the first that could be played."""
    from cardgen.pipeline.playtest import PlaytestRequest, playtest, require_rules

    now, first = snapshot.latest, snapshot.first_playable
    require_rules(now)
    if not (now.ok and now.game):
        raise CardgenError("the game has errors, so it cannot be played", "fix those that the panel lists")
    before = (
        _with_own_simulator(_without_lost_art(first)) if form.get("compare") and first and first is not now else None
    )
    games, players = (_whole(form, key, limits.PLAYTEST_GAMES) for key in ("games", "players"))
    bots = form.get("bots", "").replace(",", " ").split()
    # With one job the games would be played in this process, and slow the page down.
    request = PlaytestRequest(games=games, players=players, bots=bots, jobs=max(2, usable_cores() - 1), output=folder)
    report = playtest(_with_own_simulator(now), before, request, progress).report
    return _Made({report.name: report.read_bytes()}, {"report": report.name, "compared": before is not None})


def run_build(snapshot: Snapshot, form: Mapping[str, str], folder: Path, progress: Progress) -> _Made:
    """Builds the PDFs of the snapshot's language, with the saved defaults unless the form has a `paper`."""
    from cardgen.pipeline.build import build_games

    if (game := snapshot.latest.game) is None:
        raise CardgenError("the game cannot be read, so nothing was built", "fix the errors that the panel lists")
    paper = make_options(paper=form["paper"]).paper if form.get("paper") else snapshot.options.paper
    options = replace(snapshot.options, paper=paper, low_ink=bool(form.get("low_ink")))
    request = BuildRequest(options=options, output=folder, root=game.root, language=snapshot.language or None)
    (build,) = build_games([game.source], request, progress)
    # The panel has the game's own warnings.
    new = (
        found for found in build.diagnostics if found.severity == "error" or found not in snapshot.report.diagnostics
    )
    files = {output.path.name: output.path.read_bytes() for output in build.outputs}
    listed = [[output.path.name, output.contents, output.sheets, output.how] for output in build.outputs]
    return _Made(files, {"outputs": listed, "problems": [problem_json(snapshot, found) for found in new]})


def _without_lost_art(validation: Validation) -> Validation:
    """An earlier version, without the faces whose pictures have since been changed or deleted."""
    assert validation.rendered

    def is_whole(design: Design) -> bool:
        try:
            return all(read_unchanged(raster) for art in arts_of([design.front]) for raster, _ in art.rasters)
        except PictureChanged:
            return False

    decks = tuple(replace(deck, designs=tuple(filter(is_whole, deck.designs))) for deck in validation.rendered.decks)
    return replace(validation, rendered=replace(validation.rendered, decks=decks))


def _with_own_simulator(validation: Validation) -> Validation:
    """Play may be using the validation's own on another thread. This one is made as a process of the pool makes it."""
    assert validation.rules
    simulator = pickle.loads(pickle.dumps(validation.rules.simulator()))
    return replace(validation, rules=validation.rules._replace(make_simulator=lambda: simulator))


def _whole(form: Mapping[str, str], key: str, most: int) -> int | None:
    if not (text := form.get(key, "").strip()):
        return None
    if not (number := parse_whole(text)) or number > most:
        raise CardgenError(f"the number of {key} must be from 1 to {most:,}", "write it in digits, or leave it blank")
    return number
