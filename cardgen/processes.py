"""Counts the usable cores, and runs tasks in a pool of processes.

multiprocessing is imported only when a pool starts, since a build needs no more than the count.
"""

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
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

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


@contextmanager
def map_in_processes(
    work: Callable[[_Task], _Result], tasks: Iterable[_Task], jobs: int
) -> Iterator[Iterator[_Result]]:
    """Gives `work(task)` for each task, in order. The processes end with the block, even in the middle of a task.

    Raises CardgenError if a process cannot start, or is lost.
    """
    if jobs == 1:
        yield map(work, tasks)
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
            pool = stack.enter_context(ProcessPoolExecutor(jobs, context, _Worker.start, (work, stop_reader, folder)))
        stack.callback(stop_writer.close)
        try:
            yield _results(pool, tasks, jobs, folder)
        except BrokenExecutor:
            message = "a process that was playing games stopped before it had finished"
            raise CardgenError(message, "the system may be short of memory: try --jobs 1") from None


def _results(pool: "Executor", tasks: Iterable[object], jobs: int, folder: str) -> Iterator[Any]:
    """Like `pool.map`, which would submit every task at once and so take memory for each."""
    pending: deque[Future[Path]] = deque()
    for number, task in enumerate(tasks):
        # Submitting is what starts the processes.
        with _explain_failed_start(jobs), _defer_ctrl_c():
            pending.append(pool.submit(_Worker.run, task, Path(folder, str(number))))
        if len(pending) == _TASKS_AHEAD * jobs:
            yield _read_result(pending.popleft())
    while pending:
        yield _read_result(pending.popleft())


def _read_result(future: "Future[Path]") -> Any:
    try:
        file = future.result()
        result = pickle.loads(file.read_bytes())
        file.unlink()
    except OSError as problem:
        raise CardgenError(f"cannot use the temporary folder: {problem.strerror}", "try --jobs 1") from None
    return result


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

    _work: ClassVar[Callable[[Any], Any]]
    """Sent once, so that whatever it caches lasts from task to task."""

    @classmethod
    def start(cls, work: Callable[[Any], Any], stop_reader: Any, folder: str) -> None:
        from multiprocessing.connection import wait

        def exit_when_stopped() -> None:
            """The pool can neither stop a task nor notice a killed parent. Either way, the pipe closes."""
            wait([stop_reader])
            shutil.rmtree(folder, ignore_errors=True)
            os._exit(1)

        signal.signal(signal.SIGINT, signal.SIG_IGN)
        cls._work = work
        threading.Thread(target=exit_when_stopped, daemon=True).start()

    @classmethod
    def run(cls, task: object, file: Path) -> Path:
        """Writes the result to a file. If a process died halfway through sending a long one, the pool would hang."""
        file.write_bytes(pickle.dumps(cls._work(task)))
        return file
