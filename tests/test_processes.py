import errno
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from itertools import count, repeat

import pytest

from cardgen.diagnostics import CardgenError
from cardgen.processes import map_in_processes

LONG_TASK = 120
PROMPTLY = 30
"""Seconds, on a busy machine."""

SLEEPERS = f"""
import sys, time
from cardgen.processes import map_in_processes
def tasks():
    yield from sys.argv[1:] and [0] * 20
    print(flush=True)
    yield from [{LONG_TASK}] * 20
try:
    with map_in_processes(time.sleep, tasks(), 2) as results:
        list(results)
except KeyboardInterrupt:
    sys.exit(130)
"""


@contextmanager
def sleepers(temporary, *arguments):
    """A program with two workers. Its pipes close only when the last of the three processes has ended."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    options = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    command, environment = [sys.executable, "-c", SLEEPERS, *arguments], os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(command, env=environment, **pipes, **options) as program:
        try:
            assert program.stdout.readline() == "\n"
            yield program
        finally:
            with suppress(OSError):
                os.killpg(program.pid, signal.SIGKILL)


@pytest.mark.parametrize("jobs", [1, 3])
def test_results_come_in_order(jobs):
    # Each task is quicker than the one before it.
    tasks = [range(size) for size in range(400_000, 0, -10_000)]
    with map_in_processes(sum, tasks, jobs) as results:
        assert list(results) == list(map(sum, tasks))


def test_only_a_few_tasks_are_taken_ahead_of_the_results():
    tasks = iter(range(1000))
    with map_in_processes(str, tasks, 2) as results:
        assert next(results) == "0"
        assert next(tasks) <= 10


def test_an_exception_in_a_process_is_raised_here():
    with pytest.raises(ValueError, match="two"), map_in_processes(int, ["1", "two"], 2) as results:
        list(results)


def test_a_lost_process_is_an_error_and_not_a_wait():
    with pytest.raises(CardgenError, match="stopped"), map_in_processes(os._exit, count(), 2) as results:
        list(results)


def test_so_is_one_that_is_lost_while_it_hands_over_a_large_result():
    before = set(multiprocessing.active_children())
    with pytest.raises(CardgenError, match="stopped"), map_in_processes(bytes, repeat(5_000_000), 2) as results:
        for number, _ in enumerate(results):
            for process in set(multiprocessing.active_children()) - before if number == 20 else ():
                process.kill()


def test_a_temporary_folder_that_is_gone_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(CardgenError, match="temporary folder"), map_in_processes(str, count(), 2) as results:
        next(tmp_path.iterdir()).rmdir()
        list(results)


def test_a_process_that_cannot_start_is_an_error(monkeypatch):
    def refuse(_):
        raise OSError(errno.EAGAIN, "no room")

    monkeypatch.setattr(multiprocessing.get_context("spawn").Process, "start", refuse)
    with pytest.raises(CardgenError, match="start 2 processes: no room"), map_in_processes(str, "a", 2) as results:
        list(results)


@pytest.mark.parametrize(
    ("work", "tasks"), [(time.sleep, [0, LONG_TASK, LONG_TASK]), (bytes, repeat(5_000_000))], ids=["working", "sending"]
)
def test_the_processes_end_with_the_block(work, tasks):
    before, start = set(multiprocessing.active_children()), time.monotonic()
    with map_in_processes(work, tasks, 2) as results:
        next(results)
        assert set(multiprocessing.active_children()) > before
    assert set(multiprocessing.active_children()) <= before
    assert time.monotonic() - start < PROMPTLY


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("arguments", [(), ("warm",)], ids=["as they start", "as they work"])
def test_ctrl_c_ends_the_processes_promptly_and_quietly(tmp_path, arguments):
    with sleepers(tmp_path, *arguments) as program:
        time.sleep(0.03)
        os.killpg(program.pid, signal.SIGINT)
        assert (program.communicate(timeout=PROMPTLY)[1], program.returncode) == ("", 130)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_no_process_outlives_a_killed_parent(tmp_path):
    with sleepers(tmp_path, "warm") as program:
        assert list(tmp_path.iterdir())
        program.kill()
        program.communicate(timeout=PROMPTLY)
    assert not list(tmp_path.iterdir())


def test_counting_cores_does_not_import_multiprocessing():
    script = "import sys, cardgen.processes as it; print(it.usable_cores() > 0, 'multiprocessing' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["True", "False"]
