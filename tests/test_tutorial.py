"""The tutorial's commands and files, run straight from the document."""

import os

from tests.support.cli import run
from tests.support.tutorial import Edit, steps


def test_the_tutorial_does_what_it_says(tmp_path, monkeypatch, config_home):
    monkeypatch.chdir(tmp_path)
    ran = []
    for step in steps():
        if isinstance(step, Edit):
            step.apply()
            continue
        program, *arguments = step.words
        ran.append(arguments[0])
        if program == "cd":
            monkeypatch.chdir(arguments[0])
        elif arguments[0] != "preview":
            result = run(*arguments)
            assert (program, result.code) == ("cardgen", int("error[" in "".join(step.output))), result
            assert "warning[" not in result.out
            assert set(step.output) <= set(result.out.replace(os.sep, "/").splitlines()), result.out
    assert {"new", "preview", "validate", "build"} <= set(ran)
