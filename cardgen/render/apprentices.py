"""Shares a large deck out among processes. What comes back is what this process would have drawn itself."""

import gc
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator, Sequence
from contextlib import ExitStack
from itertools import pairwise
from typing import IO, Any

from cardgen.cores import usable_cores
from cardgen.render.painter import Painted, Painter, Task
from cardgen.render.type.font import Font, Word
from cardgen.render.type.fontbook import FontBook
from cardgen.render.workshop import Workshop

WORTH_SHARING_SECONDS = 1.5
"""Less work than this for each process would not repay its start."""
_TRIAL_TASKS = 60
_MOST_PROCESSES = 4
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def paint_all(painter: Painter, tasks: Sequence[Task]) -> Generator[Painted, None, None]:
    """Each task's result, in order."""
    # The first cards pay for compiling the templates, and say little about the rest.
    yield from map(painter.paint, tasks[: _TRIAL_TASKS // 2])
    started = time.thread_time()
    yield from map(painter.paint, tasks[_TRIAL_TASKS // 2 : _TRIAL_TASKS])
    rest = tasks[_TRIAL_TASKS:]
    seconds = (time.thread_time() - started) / (_TRIAL_TASKS // 2) * len(rest)
    processes = max(1, min(usable_cores(), _MOST_PROCESSES, int(seconds / WORTH_SHARING_SECONDS)))
    own, *shares = (
        rest[len(rest) * a // processes : len(rest) * b // processes] for a, b in pairwise(range(processes + 1))
    )
    with ExitStack() as stack:
        apprentices = [_started(painter, share, stack) for share in shares]
        yield from map(painter.paint, own)
        for share, apprentice in zip(shares, apprentices, strict=True):
            yield from _collected(painter, apprentice) or map(painter.paint, share)


def serve() -> None:
    """An apprentice's whole life."""
    gc.set_threshold(50_000, 20, 100)
    commission, deck, tasks = pickle.load(sys.stdin.buffer)
    painter = Painter(Workshop(commission.game), commission, deck)
    results = [painter.paint(task) for task in tasks]
    if painter.workshop.runaways:
        sys.exit(1)
    pickler = pickle.Pickler(sys.stdout.buffer)
    pickler.dispatch_table = {
        Font: lambda font: (FontBook.font, font.request),
        Word: lambda word: (Font.shape, (word.font, word.text, word.right_to_left, word.spacing)),
    }
    pickler.dump((results, painter.workshop.files.seen))


def _started(
    painter: Painter, share: Sequence[Task], stack: ExitStack
) -> tuple[subprocess.Popen[bytes], IO[bytes]] | None:
    try:
        given, answer = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(2))  # noqa: SIM115
        pickle.dump((painter.commission, painter.deck, share), given)
        given.seek(0)
        command = [sys.executable, "-P", "-c", _START, *sys.path]
        process = stack.enter_context(subprocess.Popen(command, stdin=given, stdout=answer, stderr=subprocess.DEVNULL))
    except OSError:
        return None
    stack.callback(process.kill)
    return process, answer


def _collected(painter: Painter, apprentice: tuple[subprocess.Popen[bytes], IO[bytes]] | None) -> list[Painted] | None:
    """None if its share is still to be drawn: it failed, or a template ran away, which changes all later cards."""
    if apprentice is None or painter.workshop.runaways or apprentice[0].wait():
        return None
    apprentice[1].seek(0)
    results, seen = _Unpickler(apprentice[1], painter.workshop.typesetter.shaper.fonts).load()
    painter.workshop.files.seen.update(seen)
    return list(results)


class _Unpickler(pickle.Unpickler):
    """Fonts and words are taken from this process's own, so that equal ones stay identical."""

    def __init__(self, file: IO[bytes], fonts: FontBook) -> None:
        super().__init__(file)
        self._fonts = fonts

    def find_class(self, module: str, name: str) -> Any:
        return self._fonts.font if name == FontBook.font.__qualname__ else super().find_class(module, name)
