"""The tutorial's commands and files, run straight from the document."""

import os
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.support.cli import COMMAND, run
from tests.support.tutorial import Edit, steps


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
        elif arguments[0] == "preview":
            check_preview(arguments)
        else:
            result = run(*arguments)
            assert (program, result.code) == ("cardgen", int("error[" in "".join(step.output))), result
            assert "warning[" not in result.out
            assert set(step.output) <= set(result.out.replace(os.sep, "/").splitlines()), result.out
    assert {"new", "preview", "validate", "build"} <= set(ran)
