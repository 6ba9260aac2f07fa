"""The tutorial's commands and files, run straight from the document."""

import os
import re
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.support.cli import COMMAND, run
from tests.support.tutorial import DOCUMENT, Command, steps


def check_preview(arguments):
    with subprocess.Popen([*COMMAND, *arguments, "--no-open", "--port", "0"], stdout=subprocess.PIPE, text=True) as it:
        try:
            address = urlsplit(it.stdout.readline().strip())
            it.stdout.readline()
            assert "no problems" in it.stdout.readline()
            with closing(HTTPConnection(address.netloc, timeout=60)) as connection:
                connection.request("GET", address.path or "/")
                assert b"<html" in connection.getresponse().read()
        finally:
            it.kill()


@pytest.mark.parametrize(
    ("page", "commands"),
    [
        ("tutorial", "new preview validate playtest build"),
        ("tiles", "prove build"),
        ("python-rules", "playtest"),
        ("pitching", "new build"),
    ],
)
def test_the_tutorial_does_what_it_says(tmp_path, monkeypatch, config_home, page, commands):
    (tmp_path / "isle").mkdir()
    monkeypatch.chdir(tmp_path / "isle")
    ran = []
    for step in steps(DOCUMENT.with_stem(page)):
        if not isinstance(step, Command):
            step.apply()
            continue
        program, *arguments = step.words
        ran.append(arguments[0])
        if program == "cd":
            monkeypatch.chdir(arguments[0])
        elif arguments[0] == "preview":
            check_preview(arguments)
        else:
            result = run(*arguments)
            fails = "--missing" in arguments or bool(re.search(r"error\[| fails: ", "".join(step.output)))
            assert (program, result.code) == ("cardgen", int(fails)), result
            assert "warning[" not in result.out
            assert set(step.output) <= set(result.out.replace(os.sep, "/").splitlines()), result.out
    assert set(commands.split()) <= set(ran)
