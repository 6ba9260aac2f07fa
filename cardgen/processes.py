"""Counts the usable cores, and runs tasks in a pool of processes.

multiprocessing is imported only when a pool starts, since a build needs no more than the count.
"""

import gc
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from cardgen.diagnostics import CardgenError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

_TASKS_AHEAD = 4
"""For each process: enough to keep it busy, and so few that results never pile up."""
_MOST_WINDOWS_JOBS = 61
"""ProcessPoolExecutor refuses more."""


def usable_cores() -> int:
    """How many cores this process may run on."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    """Processes that can be given one piece of work after another. `open_pool` makes one, and `Pool()` has none."""

    def __init__(self, executor: "Executor | None" = None, jobs: int = 1, folder: str = "") -> None:
        self._executor, self.jobs = executor, jobs
        self._files = (Path(folder, str(number)) for number in count())

    def map(self, work: Callable[[_Task], _Result], tasks: Iterable[_Task]) -> Iterator[_Result]:
        """Gives `work(task)` for each task, in order. The executor's own would submit all at once, and take memory."""
        if self._executor is None:
            yield from map(work, tasks)
            return
        work_file, pending = next(self._files), deque["Future[Path]"]()
        with _explain_failed_file():
            work_file.write_bytes(pickle.dumps(work))
        for task in tasks:
            # Submitting is what starts the processes.
            with _explain_failed_start(self.jobs), _defer_ctrl_c():
                pending.append(self._executor.submit(_Worker.run, work_file, task, next(self._files)))
            if len(pending) == _TASKS_AHEAD * self.jobs:
                yield _read_result(pending.popleft())
        while pending:
            yield _read_result(pending.popleft())
        work_file.unlink(missing_ok=True)


@contextmanager
def map_in_processes(
    work: Callable[[_Task], _Result], tasks: Iterable[_Task], jobs: int
) -> Iterator[Iterator[_Result]]:
    """`Pool.map`, in a pool of its own."""
    with open_pool(jobs) as pool:
        yield pool.map(work, tasks)


@contextmanager
def open_pool(jobs: int) -> Iterator[Pool]:
    """The processes end with the block, even in the middle of a task. One job needs no process.

    Raises CardgenError if a process cannot start, or is lost.
    """
    if jobs == 1:
        yield Pool()
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    jobs = min(jobs, _MOST_WINDOWS_JOBS) if sys.platform == "win32" else jobs
    # Spawning works alike on every system, and is safe beside the threads of the renderer's libraries.
    context = get_context("spawn")
    with ExitStack() as stack:
        with _explain_failed_start(jobs):
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="cardgen-"))
            stop_reader, stop_writer = map(stack.enter_context, context.Pipe(duplex=False))
            pool = stack.enter_context(ProcessPoolExecutor(jobs, context, _Worker.start, (stop_reader, folder)))
        stack.callback(stop_writer.close)
        try:
            yield Pool(pool, jobs, folder)
        except BrokenExecutor:
            message = "a process that was playing games stopped before it had finished"
            raise CardgenError(message, "the system may be short of memory: try --jobs 1") from None


def _read_result(future: "Future[Path]") -> Any:
    with _explain_failed_file():
        file = future.result()
        result = pickle.loads(file.read_bytes())
        file.unlink()
    return result


@contextmanager
def _explain_failed_file() -> Iterator[None]:
    try:
        yield
    except OSError as problem:
        raise CardgenError(f"cannot use the temporary folder: {problem.strerror}", "try --jobs 1") from None


@contextmanager
def _explain_failed_start(jobs: int) -> Iterator[None]:
    try:
        yield
    except OSError as problem:
        raise CardgenError(f"cannot start {jobs} processes: {problem.strerror}", "lower --jobs") from None


@contextmanager
def _defer_ctrl_c() -> Iterator[None]:
    """A process that starts meanwhile inherits this, so it prints no traceback before it begins to ignore Ctrl-C."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


class _Worker:
    """What runs in each process of the pool."""

    @staticmethod
    def start(stop_reader: Any, folder: str) -> None:
        from multiprocessing.connection import wait

        def exit_when_stopped() -> None:
            """The pool can neither stop a task nor notice a killed parent. Either way, the pipe closes."""
            wait([stop_reader])
            shutil.rmtree(folder, ignore_errors=True)
            os._exit(1)

        # Bots copy many small lists, each of which counts toward a collection.
        gc.set_threshold(50_000)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        threading.Thread(target=exit_when_stopped, daemon=True).start()

    @staticmethod
    @lru_cache(maxsize=1)
    def _work(file: Path) -> Any:
        """It is read once, so that whatever it caches lasts from task to task."""
        return pickle.loads(file.read_bytes())

    @classmethod
    def run(cls, work_file: Path, task: object, file: Path) -> Path:
        """Writes the result to a file. If a process died halfway through sending a long one, the pool would hang."""
        file.write_bytes(pickle.dumps(cls._work(work_file)(task)))
        return file
