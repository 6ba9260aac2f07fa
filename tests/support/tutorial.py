"""The tutorial as steps to run.

A `console` block holds commands after `$ `, each followed by lines that it must print. Any other block is the file that
the paragraph before it names last, or more for that file if the paragraph says "end of". A `diff` block replaces its
`-` lines in that file with its `+` lines. What it does in the browser is `clicks`.
"""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

from tests.support.cli import run

DOCUMENT = Path(__file__).parents[2] / "docs" / "tutorial.md"


class Command(NamedTuple):
    words: list[str]
    output: list[str]


class Edit(NamedTuple):
    name: str
    text: str
    append: bool

    def apply(self):
        assert Path(self.name).exists() or not self.append
        with Path(self.name).open("a" if self.append else "w", encoding="utf-8") as file:
            file.write(self.text)


class Change(NamedTuple):
    name: str
    diff: str

    def apply(self):
        old, new = ("".join(line[1:] for line in self.diff.splitlines(True) if line[0] == sign) for sign in "-+")
        text = Path(self.name).read_text("utf-8")
        assert old in text
        Path(self.name).write_text(text.replace(old, new), "utf-8")


def steps(document=DOCUMENT):
    for before, language, block in re.findall(r"(?s)(.*?)```(\w+)\n(.*?)```", document.read_text("utf-8")):
        if language == "console":
            for command, *output in (part.splitlines() for part in re.split(r"(?m)^\$ ", block)[1:]):
                yield Command(shlex.split(command), output)
        else:
            said = " ".join(before.split())
            append, name = re.search(r"(end of )?`([\w.]+)`(?: with)?:$", said).groups()
            yield Change(name, block) if language == "diff" else Edit(name, block, bool(append))


def new_game(parent):
    """Makes the tutorial's game, and gives its folder."""
    table = next(steps())
    table._replace(name=parent / table.name).apply()
    assert run("new", parent / "grand-tour", "--from", parent / table.name).code == 0
    return parent / "grand-tour"


def clicks(page):
    """Edits the game on a `Page` as the tutorial says, and pauses with the name of each of its pictures."""
    from selenium.webdriver import Keys

    def add_card(name):
        (cells,) = re.findall(rf"(?m)^\| ({name} \|.*) \|$", DOCUMENT.read_text("utf-8"))
        rows = len(page.texts(".lines [aria-rowindex]"))
        page.click(f'.lines [aria-rowindex="{rows + 1}"] > [aria-colindex="2"]')
        press(page, "Add card")
        page.wait(lambda: page.box(".cell-editor"))
        for cell in cells.split(" | "):
            page.press(cell[0])
            page.browser.execute_cdp_cmd("Input.insertText", {"text": cell[1:]})
            page.press(Keys.ENTER if cells.endswith(cell) else Keys.TAB)
        page.wait(lambda: (page.folder / "tour.csv").read_text().endswith(cells.replace(" | ", ",") + "\n"))

    press(page, "Layout")
    page.wait(lambda: page.box("[data-box]"))
    press(page, "Choose a look…")
    press(page, "Full art")
    page.wait(lambda: "cards-full-art.svg" in "".join(page.texts("#layout")))
    page.run("[...document.querySelectorAll('.layout-list button')].find((box) => /Name$/.test(box.innerText)).click()")
    page.click("#layout option[value=Bungee]")
    page.wait(lambda: "Bungee" in (page.folder / "cards-full-art.svg").read_text("utf-8"))
    yield "layout"
    press(page, "Proofs")
    press(page, "Join the cards")
    page.wait(lambda: "ends" in page.texts("#proofs h2 span"))
    press(page, "Table")
    page.wait(lambda: "Balloon" in page.texts("[role=gridcell]"))
    add_card("Mail Boat")
    page.preview.game(lambda game: "Tuesdays only." in game["decks"][0]["cards"][-1]["cells"])
    press(page, "Add it as a new kind")
    page.expect("#table-problems .where b", ["error[dead-connector]"])
    yield "dead-end"
    add_card("Seaplane")
    page.expect("#status", ["No problems"])


def press(page, words):
    """Clicks the last control on show that has these words, which the tutorial must name."""
    assert f"**{words}**" in DOCUMENT.read_text("utf-8")
    script = """const control = [...document.querySelectorAll("button, label")].findLast(
      (control) => control.checkVisibility() && !control.disabled && control.innerText.trim() === arguments[0]);
    control?.click();
    return Boolean(control)"""
    page.wait(lambda: page.run(script, words))
