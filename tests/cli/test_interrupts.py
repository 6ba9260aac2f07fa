"""Real builds that meet a signal, a full disk, or each other."""

import os
import subprocess
import sys

import pytest

from tests.support.cli import COMMAND, run, spawn
from tests.support.faces import svg
from tests.support.games import write_game
from tests.support.tiny_game import edit, tiny_game, written

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.fixture
def game(tmp_path, monkeypatch):
    """A game that has been edited since its last build."""
    monkeypatch.chdir(tmp_path)
    run("build", tiny_game(tmp_path / "tiny"))
    edit(tmp_path / "tiny/cards.csv", "Melon,1", "Melon,2")
    return tmp_path / "tiny"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "output/tiny"


@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_signal_between_two_files_leaves_all_as_it_was(game, out, name, code):
    before, everything = written(out), set(out.rglob("*"))
    script = f"""
import signal, sys
from cardgen.cli.main import main
from cardgen.export.job import Job
signal.signal(signal.SIGINT, signal.default_int_handler)
create = Job.create
Job.create = lambda job, name: signal.raise_signal(signal.{name}) if name == "tokens.pdf" else create(job, name)
sys.exit(main(["build", "tiny"]))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == code and "Traceback" not in done.stderr
    assert written(out) == before
    assert (set(out.rglob("*")) == everything) == (name == "SIGINT")
    assert run("build", game).code == 0
    assert set(out.rglob("*")) == everything and written(out) != before


def test_a_disk_that_takes_no_more_leaves_all_as_it_was(game, out):
    import resource

    before, everything = written(out), set(out.rglob("*"))
    result = spawn(
        "build",
        game,
        env={"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert result.code == 2 and "cannot write to" in result.err
    assert written(out) == before and set(out.rglob("*")) == everything


def test_two_builds_at_once_leave_the_whole_of_one(game, out, tmp_path):
    choices = [["--paper", "letter", "--backs", "separate"], ["--paper", "a3"]]
    builds = [subprocess.Popen([*COMMAND, "build", game, "-q", *flags]) for flags in choices]
    assert [build.wait() for build in builds] == [0, 0]
    for number, flags in enumerate(choices):
        run("build", game, "-o", f"alone{number}", *flags)
    assert written(out) in [written(tmp_path / f"alone{number}/tiny") for number in range(2)]


@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_signal_to_the_build_alone_ends_its_workers_at_once(tmp_path, name, code):
    slow = '<filter id="f"><feMorphology radius="500"/></filter><rect width="60" height="90" filter="url(#f)"/>'
    write_game(tmp_path, {"game.yaml": "decks: {d: {cards: [A], front: a.svg}}", "a.svg": svg(slow, "")})
    script = f"""
import atexit, os, signal, subprocess, sys
from cardgen import limits
from cardgen.__main__ import launch
limits.CONVERSION_SECONDS = 120
signal.signal(signal.SIGINT, signal.default_int_handler)
communicate = subprocess.Popen.communicate
def interrupted(worker, job):
    atexit.register(lambda: print(worker.returncode))
    os.kill(os.getpid(), signal.{name})
    return communicate(worker, job)
subprocess.Popen.communicate = interrupted
sys.exit(launch())
"""
    done = subprocess.run([sys.executable, "-c", script, "build"], cwd=tmp_path, capture_output=True, timeout=100)
    assert done.returncode == code and b"Traceback" not in done.stderr
    assert set(done.stdout.split()) == {b"-9"} and not (tmp_path / "output").exists()
