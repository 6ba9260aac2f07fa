"""Validates a game at the start, and again after each save."""

import gc
import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cardgen.diagnostics import CardgenError, unexpected
from cardgen.export.options import Options
from cardgen.export.printable.exporter import bleeds
from cardgen.pipeline.validate import Validation, validate_game
from cardgen.preview.snapshot import Snapshot, next_snapshot
from cardgen.preview.watch import Watch
from cardgen.render.cache import FaceCache
from cardgen.spec.find_game import Source

_LONGEST_SAVE = 1.0
_IDLE_SECONDS = 1.0
_SAVES_PER_COLLECTION = 10


def snapshots(source: Source, root: Path | None, options: Options, trust: bool = False) -> Iterator[Snapshot]:
    """Gives a snapshot at once, and another after each save, without end."""
    reloader = _Reloader(source, root, options, trust)
    while True:
        yield reloader.snapshot()
        reloader.wait()


class _Reloader:
    """Validates one game again and again, and keeps its faces and the list of files to watch in between."""

    def __init__(self, source: Source, root: Path | None, options: Options, trust: bool = False) -> None:
        self._source, self._root, self._options, self._trust = source, root, options, trust
        self._here, self._watch, self._cache = Path.cwd(), Watch([source.path]), FaceCache()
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
        # A check that stops early has not asked for all the files that could fix it.
        self._needed = validation.files if validation.ok else self._needed | validation.files
        self._watch.follow({self._source.path, *self._needed, *self._cache.files})
        return validation


def _failure(problem: BaseException, folder: Path) -> CardgenError:
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a folder that is closed to us)
        return CardgenError(f"the folder {folder} is gone", "put it back, and the preview goes on")
    return as_cardgen_error(problem)


def as_cardgen_error(problem: BaseException) -> CardgenError:
    """An error to show for any exception. It is a new one, which does not keep the first one's frames alive."""
    if isinstance(problem, CardgenError):
        return CardgenError(problem.message, problem.hint)
    return unexpected(problem, "save again to retry")
