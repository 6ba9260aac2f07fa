"""The tutorial's commands and files, run straight from the document."""

import os
import re
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.support.cli import COMMAND, run
from tests.support.page import Page
from tests.support.preview import Preview
from tests.support.tutorial import DOCUMENT, Command, Edit, clicks, new_game, press, steps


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


def test_a_table_becomes_a_printed_game_in_the_browser_and_only_what_was_edited_changes(browser, tmp_path):
    folder = new_game(tmp_path)
    wanted = {file.name: file.read_text("utf-8") for file in folder.iterdir()}
    with Preview(folder) as preview:
        page = Page(browser, preview, folder)
        assert list(clicks(page)) == ["layout", "dead-end"]
        press(page, "Playtest")
        page.click("#playtest input")
        page.press("20\t\trandom")
        press(page, "Playtest")
        page.wait(lambda: page.box("#playtest iframe"))
        press(page, "Print sheets")
        press(page, "Build the PDFs")
        page.expect("a[download$='.pdf']", ["cards.pdf", "print-guide.pdf"])
    wanted["game.yaml"] = wanted["game.yaml"].replace("front.svg", "cards-full-art.svg")
    for step in [step for step in steps() if isinstance(step, Edit) and step.append][:2]:
        wanted[step.name] += step.text
    (folder / "cards-full-art.svg").unlink()
    assert {file.name: file.read_text("utf-8") for file in folder.iterdir()} == wanted
