"""Checks a game at the start, and again after each save."""

import gc
import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cardgen.diagnostics import CardgenError, unexpected
from cardgen.export.home.pdf import bleeds
from cardgen.export.options import Options
from cardgen.pipeline.checking import Checked, check_game
from cardgen.preview.edition import Edition, next_edition
from cardgen.preview.watch import Watch
from cardgen.render.sketchbook import Sketchbook
from cardgen.spec.locate import Source

_LONGEST_SAVE = 1.0
_LULL = 1.0
_SAVES_PER_SWEEP = 10


def follow(source: Source, root: Path | None, options: Options) -> Iterator[Edition]:
    """It never ends."""
    follower = _Follower(source, root, options)
    while True:
        yield follower.edition()
        follower.wait()


class _Follower:
    def __init__(self, source: Source, root: Path | None, options: Options) -> None:
        self._source, self._root, self._options = source, root, options
        self._here, self._watch, self._sketchbook = Path.cwd(), Watch([source.path]), Sketchbook()
        self._edition: Edition | None = None
        self._needed: frozenset[Path] = frozenset()
        self._unswept = 0

    def edition(self) -> Edition:
        before, folder = self._edition, self._source.path.parent
        try:
            checked = self._check()
            # Errors in files that have changed since are likely those of a save that was still under way.
            if not checked.ok and self._watch.changed():
                self._settle()
                checked = self._check()
            self._edition = next_edition(before, checked, None, folder, self._options)
        except (KeyboardInterrupt, SystemExit):
            raise
        # A panic in a library written in Rust is no Exception.
        except BaseException as problem:
            # It may have left the tools in any state, and the file that caused it must be watched.
            self._watch.follow({self._source.path, *self._needed, *self._sketchbook.files})
            self._sketchbook = Sketchbook()
            nothing = Checked(name=self._source.path.name)
            self._edition = next_edition(before, nothing, _failure(problem, folder), folder, self._options)
        return self._edition

    def wait(self) -> None:
        """Until the next save."""
        self._unswept += 1
        # The renderer's objects refer to each other. Sweeping them up takes a moment, so it waits for a lull.
        if not self._watch.wait(_LULL) or self._unswept >= _SAVES_PER_SWEEP:
            gc.collect()
            self._unswept = 0
        self._watch.wait(math.inf)
        self._settle()

    def _settle(self) -> None:
        self._sketchbook.forget(self._watch.settle(_LONGEST_SAVE))

    def _check(self) -> Checked:
        # If the current folder was deleted and made again, this process is still in the deleted one.
        with suppress(OSError):
            os.chdir(self._here)
        checked = check_game(self._source, self._root, bleeds=bleeds(self._options), sketchbook=self._sketchbook)
        # A check that stops early has not asked for all the files that could mend it.
        self._needed = checked.files if checked.ok else self._needed | checked.files
        self._watch.follow({self._source.path, *self._needed, *self._sketchbook.files})
        return checked


def _failure(problem: BaseException, folder: Path) -> CardgenError:
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a folder that is closed to us)
        return CardgenError(f"the folder {folder} is gone", "put it back, and the preview goes on")
    return explained(problem)


def explained(problem: BaseException) -> CardgenError:
    """A new exception, which does not keep the frames of the first alive."""
    if isinstance(problem, CardgenError):
        return CardgenError(problem.message, problem.hint)
    return unexpected(problem, "save again to retry")
