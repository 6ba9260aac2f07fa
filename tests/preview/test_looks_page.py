"""Choosing a ready layout, and setting a deck's total, in Chromium."""

import pytest
from selenium.webdriver import Keys

from tests.support.games import write_game
from tests.support.page import Page
from tests.support.preview import Preview

GAME = "decks:\n  main:\n    cards: cards.csv  # ours\n    front: main-quiz.svg\n    total: 3\n"
OWN = '<svg xmlns="http://www.w3.org/2000/svg">{{ text(card.name, 8, 8, 30, 6) }}</svg>'
FILES = {
    "game.yaml": GAME,
    "cards.csv": "name,count,cost,rules\nFig,2,1,Eat it.\nPear,1,2,Wait.\n",
    "main-quiz.svg": OWN,
}
ALL_DRAWN = "return [...document.querySelectorAll('.looks img')].filter((image) => image.naturalWidth).length"


@pytest.fixture(scope="module")
def preview(browser, tmp_path_factory):
    folder = write_game(tmp_path_factory.mktemp("orchard"), FILES)
    with Preview(folder) as preview:
        preview.folder = folder
        yield preview


def test_a_look_is_chosen_from_pictures_overwrites_nothing_and_is_undone(browser, preview):
    folder = preview.folder
    page = Page(browser, preview, folder, "#view=layout")
    page.wait(lambda: page.box('[data-box="0/1"]'))
    page.click(".offer-looks")
    page.wait(lambda: page.run(ALL_DRAWN), 6)
    page.click(".looks [value=quiz]")
    page.wait((folder / "game.yaml").read_text, GAME.replace("main-quiz", "main-quiz-2"))
    assert (folder / "main-quiz.svg").read_text() == OWN
    page.wait(lambda: len(page.texts("[data-box]")) > 5)
    chosen = (folder / "main-quiz-2.svg").read_text()
    page.run("[...document.querySelectorAll('.layout-list button')].find((box) => /name$/.test(box.innerText)).click()")
    page.run("document.querySelector('.layout-canvas').focus()")
    page.press(Keys.ARROW_RIGHT)
    page.wait((folder / "main-quiz-2.svg").read_text, chosen.replace("card.name, x=12.5", "card.name, x=13"))
    page.click("header [data-history=undo]")
    page.wait((folder / "main-quiz-2.svg").read_text, chosen)
    page.click("header [data-history=undo]")
    page.wait((folder / "game.yaml").read_text, GAME)
    page.wait((folder / "main-quiz-2.svg").exists, False)


def test_the_total_is_set_after_a_card_is_deleted(browser, preview):
    page = Page(browser, preview, preview.folder, "#view=table")
    page.wait(lambda: "Fig" in page.texts("[role=gridcell]"))
    page.click("#table-delete")
    page.expect(".set-total", ["Set the total to match"])
    page.click(".set-total")
    page.wait((preview.folder / "game.yaml").read_text, GAME.replace("total: 3", "total: 1"))
    page.expect("#table-problems .problem", [])
