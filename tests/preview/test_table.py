"""Editing in the page, in Chromium: the Table tab, the open card, and a dropped picture."""

import base64
import io

import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys

from tests.support.games import write_game
from tests.support.page import Page
from tests.support.preview import Preview
from tests.support.tiny_game import svg

TABLE = "Our deck;;;\r\n\r\nname;count;color;stem\r\nApple;2;red;long\r\nMelon;10;lime;long\r\nPlum;1;blue;long\r\n"
FILES = {
    "game.yaml": """
        decks: {main: {cards: cards.csv, front: card.svg}}
        connectors: {stem: {kinds: [long, short], sides: [main.stem]}}
    """,
    "cards.csv": TABLE.encode(),
    "card.svg": svg('<rect x="-5" y="-5" width="80" height="99" fill="{{ card.color }}"/>'),
}
PASTE = """const clipboardData = new DataTransfer();
clipboardData.setData("text/plain", arguments[0]);
document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));"""
DROP = """const dataTransfer = new DataTransfer();
dataTransfer.items.add(new File([Uint8Array.from(atob(arguments[1]), (sign) => sign.charCodeAt())], "pip.png"));
document.querySelector(arguments[0]).dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));"""


def cell(row, column):
    return f'.lines [aria-rowindex="{row + 2}"] > [aria-colindex="{column + 2}"]'


NAMES = '.lines [aria-colindex="2"]'


@pytest.fixture(scope="module")
def preview(browser, tmp_path_factory):
    folder = write_game(tmp_path_factory.mktemp("orchard"), FILES)
    with Preview(folder) as preview:
        preview.folder = folder
        yield preview


@pytest.fixture
def page(browser, preview):
    write_game(preview.folder, {"cards.csv": TABLE.encode()})
    preview.game(lambda game: [card["count"] for card in game["decks"][0]["cards"]] == [2, 10, 1])
    page = Page(browser, preview, preview.folder, "#view=table")
    page.expect(NAMES, ["Apple", "Melon", "Plum"])
    page.wait(lambda: page.texts("header [data-history]"))
    yield page
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


def expect_file(page, text):
    page.wait(lambda: (page.folder / "cards.csv").read_bytes().decode(), text)


def control(page, key):
    ActionChains(page.browser).key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()


def test_typed_cells_are_saved_drawn_checked_and_undone(page):
    page.click(cell(0, 1))
    page.press("3", Keys.TAB, "lime", Keys.ENTER, "oops", Keys.ESCAPE, Keys.ARROW_RIGHT * 2, Keys.ENTER)
    page.expect("[role=option]", ["long", "short"])
    page.press(Keys.ARROW_UP, Keys.ENTER)
    expect_file(page, TABLE.replace("2;red", "3;lime").replace("10;lime;long", "10;lime;short"))
    page.click(cell(0, 0))
    page.expect_color("#table-card", (0, 255, 0))
    ActionChains(page.browser).double_click(page.browser.find_element("css selector", cell(2, 1))).perform()
    page.press("x", Keys.ENTER)
    page.expect("[role=gridcell][aria-invalid=true]", ["1x"])
    for _ in range(4):
        control(page, "z")
    expect_file(page, TABLE)
    control(page, "y")
    page.expect(cell(0, 1), ["3"])


def test_a_sorted_and_filtered_table_edits_the_rows_that_it_shows(page):
    page.click('[role=columnheader][aria-colindex="3"] button')
    page.expect(NAMES, ["Plum", "Apple", "Melon"])
    page.click(cell(0, 1))
    page.click("#table-filter")
    page.press(">1")
    page.expect(NAMES, ["Apple", "Melon"])
    page.click(cell(1, 0))
    page.run(PASTE, 'Lime\t4\r\n"Big\n""Fig"""\t5\r\n')
    expect_file(page, TABLE.replace("Melon;10", "Lime;4") + '"Big\r\n""Fig""";5;;\r\n')


def test_cards_and_columns_are_added_copied_and_deleted(page):
    page.click(cell(0, 0))
    page.click("#table-copy")
    page.click("#table-add")
    page.press("Fig", Keys.ENTER, Keys.ARROW_UP)
    page.click("#table-delete")
    page.click("#table-column")
    page.press("Cost", Keys.ENTER)
    page.wait(lambda: page.box(cell(3, 4) + ":focus"))
    page.press("=1+1", Keys.ENTER)
    rows = 'Apple;2;red;long;\r\nApple copy;2;red;long;\r\nMelon;10;lime;long;\r\nFig;;;;" =1+1"\r\n'
    expect_file(page, "Our deck;;;\r\n\r\nname;count;color;stem;Cost\r\n" + rows)


def test_text_that_was_typed_during_a_save_elsewhere_is_kept_and_overwrites_nothing(page):
    page.click(cell(0, 0))
    page.press("Quince")
    (page.folder / "cards.csv").write_bytes((theirs := TABLE.replace("Apple", "Kiwi;1;red;long\r\nApple")).encode())
    page.expect(NAMES, ["Kiwi", "Apple", "Melon", "Plum"])
    page.press(Keys.ENTER)
    page.wait(lambda: page.run("return document.querySelector('.notices textarea')?.value"), "Quince")
    expect_file(page, theirs)


def test_an_open_card_is_renamed_and_takes_a_picture(page):
    page.click(cell(1, 0))
    page.click("#table-card")
    page.click("#cells dd[tabindex]")
    page.press(" Ball", Keys.TAB, Keys.BACKSPACE, Keys.ENTER)
    page.expect("#detail-name", ["Melon Ball"])
    Image.new("RGB", (4, 4)).save(file := io.BytesIO(), "PNG")
    page.run(DROP, "#detail-faces", base64.b64encode(file.getvalue()).decode())
    page.expect("#cells dd", ["Melon Ball", "1", "lime", "long", "art/pip.png"])
    assert (page.folder / "art" / "pip.png").read_bytes() == file.getvalue()
