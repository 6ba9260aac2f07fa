"""Watches a game's files, and validates it at the start and again after each save."""

import gc
import math
import os
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

from cardgen.diagnostics import CardgenError, Fault, unexpected
from cardgen.export.formats import Options
from cardgen.export.printable.exporter import bleeds
from cardgen.pipeline.validate import Validation, validate_game
from cardgen.preview.snapshot import Snapshot, next_snapshot
from cardgen.render.cache import FaceCache
from cardgen.spec.find_game import Source

_Stamp = tuple[int, ...] | None

_PAUSE = 0.025
_PAUSE_PER_SCAN = 10
"""With thousands of pictures, the pause grows to this many times as long as a look at them takes."""
_MOST_FOLDERS = 200
_CLOCK_SLACK_NS = 2_000_000_000
_LONGEST_SAVE = 1.0
_IDLE_SECONDS = 1.0
_SAVES_PER_COLLECTION = 10
_TRIAL_MOVES = 500


def snapshots(source: Source, root: Path | None, options: Options, trust: bool = False) -> Iterator[Snapshot]:
    """Gives a snapshot at once, and another after each save, without end."""
    reloader = _Reloader(source, root, options, trust)
    while True:
        yield reloader.snapshot()
        reloader.wait()


def as_cardgen_error(problem: BaseException) -> CardgenError:
    """An error to show for any exception. It is a new one, which does not keep the first one's frames alive."""
    if isinstance(problem, CardgenError):
        return CardgenError(problem.message, problem.hint)
    return unexpected(problem, "save again to retry")


class _Reloader:
    """Validates one game again and again, and keeps its faces and the list of files to watch in between."""

    def __init__(self, source: Source, root: Path | None, options: Options, trust: bool) -> None:
        self._source, self._root, self._options, self._trust = source, root, options, trust
        self._here, self._watch, self._cache = Path.cwd(), FileWatcher([source.path]), FaceCache()
        self._snapshot: Snapshot | None = None
        self._needed: frozenset[Path] = frozenset()
        self._saves_since_collection = 0

    def snapshot(self) -> Snapshot:
        """Validates the game as it is now. An exception becomes the snapshot's `failure`."""
        before, folder = self._snapshot, self._source.path.parent
        try:
            validation = self._validate()
            # Errors in files that have changed since are likely those of a save that was still under way.
            if not validation.ok and self._watch.changed():
                self._settle()
                validation = self._validate()
            self._snapshot = next_snapshot(before, validation, None, folder, self._options)
        except (KeyboardInterrupt, SystemExit):
            raise
        # A panic in a library written in Rust is no Exception.
        except BaseException as problem:
            # It may have left the cache in any state, and the file that caused it must be watched.
            self._watch.follow({self._source.path, *self._needed, *self._cache.files})
            self._cache = FaceCache()
            nothing = Validation(name=self._source.path.name)
            self._snapshot = next_snapshot(before, nothing, _failure(problem, folder), folder, self._options)
        return self._snapshot

    def wait(self) -> None:
        """Waits until the next save is complete."""
        self._saves_since_collection += 1
        # The renderer's objects refer to each other. Collecting them takes a moment, so it waits for a pause.
        if not self._watch.wait(_IDLE_SECONDS) or self._saves_since_collection >= _SAVES_PER_COLLECTION:
            gc.collect()
            self._saves_since_collection = 0
        self._watch.wait(math.inf)
        self._settle()

    def _settle(self) -> None:
        self._cache.forget(self._watch.settle(_LONGEST_SAVE))

    def _validate(self) -> Validation:
        # If the current folder was deleted and made again, this process is still in the deleted one.
        with suppress(OSError):
            os.chdir(self._here)
        validation = validate_game(
            self._source,
            self._root,
            trust=self._trust,
            bleeds=bleeds(self._options),
            cache=self._cache,
            every_language=True,
        )
        validation = _with_trial_game(validation)
        # A check that stops early has not asked for all the files that could fix it.
        self._needed = validation.files if validation.ok else self._needed | validation.files
        self._watch.follow({self._source.path, *self._needed, *self._cache.files})
        return validation


def _with_trial_game(validation: Validation) -> Validation:
    """Rules in Python show most of their errors only when they run, so a game is played with them, at random."""
    game, rules = validation.game, validation.rules
    if not (validation.ok and game and game.rules and game.rules.text().lower().endswith(".py") and rules):
        return validation
    try:
        if simulator := rules.make_simulator():
            position, rng = simulator.start(1, simulator.profile.players[0]), Random(1)
            for _ in range(_TRIAL_MOVES):
                if not (seats := position.to_move()):
                    position.outcome()
                    break
                position.play(seats[0], rng.choice(position.moves(seats[0])))
    except Fault as fault:
        return replace(validation, diagnostics=(fault.diagnostic, *validation.diagnostics))
    return validation


class FileWatcher:
    """Polls a set of files and folders, and compares a stamp of each with the last one seen.

    Polling works alike for saves by renaming, for folders that are deleted and made again, and on network drives and
    in containers, where no events arrive.
    """

    def __init__(self, paths: Iterable[Path]) -> None:
        self._stamps = {path: _stamp_of(path) for path in paths}
        self._since = time.time_ns()
        self._pause = _PAUSE

    def follow(self, paths: Iterable[Path]) -> None:
        """Watch just these, which were read after the last `settle`."""
        known, self._stamps = self._stamps, {}
        for path in (inner for outer in paths for inner in _with_folders(outer)):
            self._stamps[path] = known[path] if path in known else self._first_stamp(path)

    def changed(self) -> bool:
        return self._read_stamps() != self._stamps

    def wait(self, seconds: float) -> bool:
        """Whether something changed within about that time."""
        deadline = time.monotonic() + seconds
        while not self.changed():
            if time.monotonic() > deadline:
                return False
            time.sleep(self._pause)
        return True

    def settle(self, seconds: float) -> set[Path]:
        """Wait until the writing stops, or at most that long, and return what has changed. It then counts as seen."""
        deadline, before = time.monotonic() + seconds, None
        while (now := self._read_stamps()) != before and time.monotonic() < deadline:
            before = now
            time.sleep(_PAUSE)
        changed = {path for path in now if now[path] != self._stamps[path]}
        self._stamps, self._since = now, time.time_ns()
        return changed

    def _read_stamps(self) -> dict[Path, _Stamp]:
        start = time.thread_time()
        stamps = {path: _stamp_of(path) for path in self._stamps}
        self._pause = max(_PAUSE, _PAUSE_PER_SCAN * (time.thread_time() - start))
        return stamps

    def _first_stamp(self, path: Path) -> _Stamp:
        """A file this young may have been saved just after it was read, so it gets a stamp that nothing matches."""
        with suppress(OSError, ValueError):
            if self._since - _CLOCK_SLACK_NS < path.stat().st_mtime_ns < time.time_ns() + _CLOCK_SLACK_NS:
                return ()
        return _stamp_of(path)


def _stamp_of(path: Path) -> _Stamp:
    """A value that differs after any save, also one that restores the old date. None if nothing is there."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    if stat.S_ISDIR(status.st_mode):
        return status.st_ino, status.st_mtime_ns
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _with_folders(path: Path) -> list[Path]:
    """The path and the folders under it, since a font may be added at any depth of a folder of fonts."""
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return [path]
    return [path, *(Path(folder) for folder, _, _ in islice(os.walk(path), _MOST_FOLDERS))]


def _failure(problem: BaseException, folder: Path) -> CardgenError:
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a folder that is closed to us)
        return CardgenError(f"the folder {folder} is gone", "put it back, and the preview goes on")
    return as_cardgen_error(problem)
