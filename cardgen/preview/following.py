"""Checks a game at the start, and again after each save."""

import gc
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cardgen.diagnostics import CardgenError
from cardgen.export.home.pdf import bleeds
from cardgen.export.options import Options
from cardgen.pipeline.checking import Checked, check_game
from cardgen.preview.edition import Edition, next_edition
from cardgen.preview.watch import Watch
from cardgen.render.sketchbook import Sketchbook
from cardgen.spec.locate import Source

_LONGEST_SAVE = 1.0
_IDLE = 1.0
_SAVES_PER_SWEEP = 10


def follow(source: Source, root: Path | None, options: Options) -> Iterator[Edition]:
    """It never ends."""
    here, watch, sketchbook = Path.cwd(), Watch([source.path]), Sketchbook()
    edition: Edition | None = None
    needed: frozenset[Path] = frozenset()
    unswept, skipped = 0, False
    while True:
        # If the current folder was deleted and made again, this process is still in the deleted one.
        with suppress(OSError):
            os.chdir(here)
        checked, failure = _check(source, root, options, sketchbook)
        sound = checked.ok and not failure
        # A check that stops early has not asked for all the files that could mend it.
        needed = checked.files if sound else needed
        watch.follow({source.path, *needed, *checked.files, *sketchbook.files})
        # An exception may have left the tools in any state.
        sketchbook = Sketchbook() if failure else sketchbook
        # Errors in files that have changed since are likely those of a save that was still under way.
        skipped = not sound and not skipped and watch.changed()
        if not skipped:
            edition = next_edition(edition, checked, failure, source.path.parent, options)
            yield edition
        del checked
        # The renderer's objects refer to each other. Sweeping them up takes a moment, so it waits for a lull.
        unswept += 1
        if not watch.wait(_IDLE) or unswept >= _SAVES_PER_SWEEP:
            gc.collect()
            unswept = 0
        watch.wait(float("inf"))
        sketchbook.forget(watch.settle(_LONGEST_SAVE))


def _check(
    source: Source, root: Path | None, options: Options, sketchbook: Sketchbook
) -> tuple[Checked, CardgenError | None]:
    try:
        return check_game(source, root, bleeds=bleeds(options), sketchbook=sketchbook), None
    except CardgenError as problem:
        failure = CardgenError(problem.message, problem.hint)
    except (KeyboardInterrupt, SystemExit):
        raise
    # A panic in a library written in Rust is no Exception.
    except BaseException as problem:
        failure = unexpected(problem)
        if not os.path.isdir(source.path.parent):  # noqa: PTH112 (Path.is_dir raises on a folder that is closed to us)
            failure = CardgenError(f"the folder {source.path.parent} is gone", "put it back, and the preview goes on")
    return Checked(name=source.path.name), failure


def unexpected(problem: BaseException) -> CardgenError:
    message = f"unexpected {type(problem).__name__}: {' '.join(str(problem).split())[:300]}"
    return CardgenError(message, "this may be a bug in cardgen; save again to retry")
