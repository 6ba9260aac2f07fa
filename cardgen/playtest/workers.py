"""Work shared among processes, and handed back in order."""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, islice
from multiprocessing import resource_tracker
from typing import Any, Protocol, TypeVar

from cardgen.diagnostics import CardgenError

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


class _Pipe(Protocol):
    def send(self, obj: Any) -> None: ...

    def recv(self) -> Any: ...


@contextmanager
def in_order(
    work: Callable[[_Task], _Result], tasks: Callable[[], Iterable[_Task]], jobs: int
) -> Iterator[Iterator[_Result]]:
    """Gives the result of each task. The processes end with the block. Raises CardgenError if one is lost.

    They take the tasks in turn, and each waits while its pipe is full, so results never pile up.
    """
    if jobs == 1:
        yield map(work, tasks())
        return
    # Spawning works alike on every system, and is safe beside the threads of the renderer's libraries.
    context = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        pipes = []
        with _starting(jobs):
            for _ in range(jobs):
                ours, theirs = context.Pipe()
                stack.enter_context(ours)
                with theirs:
                    process = context.Process(target=_serve, args=(theirs,), daemon=True)
                    process.start()
                stack.callback(process.join)
                stack.callback(process.kill)
                pipes.append(ours)
        yield _gathered(pipes, work, tasks)


@contextmanager
def _starting(jobs: int) -> Iterator[None]:
    """A new process inherits Ctrl-C held back, so it cannot print a traceback before it has begun to ignore it."""
    with ExitStack() as stack:
        try:
            if sys.platform != "win32":
                # The first process would start the tracker, and starting it lets the signal through again.
                resource_tracker.ensure_running()
                before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
            yield
        except OSError as problem:
            raise CardgenError(f"cannot start {jobs} processes: {problem.strerror}", "lower --jobs") from None


def _gathered(
    pipes: Sequence[_Pipe], work: Callable[[_Task], _Result], tasks: Callable[[], Iterable[_Task]]
) -> Iterator[_Result]:
    try:
        for turn, pipe in enumerate(pipes):
            pipe.send((work, tasks, turn, len(pipes)))
        for _, pipe in zip(tasks(), cycle(pipes)):
            result = pipe.recv()
            if isinstance(result, Exception):
                raise result
            yield result
    except (EOFError, OSError):
        message = "a process that was playing games stopped before it had finished"
        raise CardgenError(message, "the system may be short of memory: try --jobs 1") from None


def _serve(pipe: _Pipe) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # If the parent is killed, its end of the pipe closes, and that ends this process too.
    with suppress(EOFError, OSError):
        work, tasks, turn, jobs = pipe.recv()
        try:
            for task in islice(tasks(), turn, None, jobs):
                pipe.send(work(task))
        except Exception as problem:
            pipe.send(problem)
