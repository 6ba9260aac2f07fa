"""The Layout tab, in Chromium."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from tests.support.games import write_game
from tests.support.page import Page
from tests.support.preview import Preview

CARD = """<svg xmlns="http://www.w3.org/2000/svg">
  <rect x="{{ width - 50 }}" y="50" width="20" height="10" fill="red"/>
  {{ text(card.name, x=8, y=8, width=30, height=6) }}
  {% for x in [8, 20] %}{{ icon("star", x, 70, 8) }}{% endfor %}
</svg>
"""
FILES = {
    "game.yaml": "decks:\n  main: {cards: cards.csv, size: 60 x 90 mm, front: card.svg}\n  plain: {cards: [Coin]}\n",
    "cards.csv": "name,rules\nFig,Eat\nA name that is much too long for it,Wait\n",
    "card.svg": CARD,
}
RECTANGLE, TITLE = '[data-box="0/1"]', '[data-box="1/1"]'


@pytest.fixture(scope="module")
def preview(browser, tmp_path_factory):
    folder = write_game(tmp_path_factory.mktemp("orchard"), FILES)
    with Preview(folder) as preview:
        preview.folder = folder
        yield preview


@pytest.fixture
def page(browser, preview):
    (preview.folder / "card.svg").write_text(CARD)
    page = Page(browser, preview, preview.folder, "#view=layout")
    page.wait(lambda: page.box(TITLE))
    yield page
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


def drag(page, selector, across=0, down=0):
    """From the middle of an element, by so many mm."""
    box, per_mm = page.box(selector), page.box(".layout-card")["width"] / 63
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    actions = ActionChains(page.browser, duration=0)
    pointer = actions.w3c_actions.pointer_action
    pointer.move_to_location(x, y).pointer_down().move_to_location(x + across * per_mm, y + down * per_mm).pointer_up()
    actions.perform()


def expect_card(page, source):
    page.wait((page.folder / "card.svg").read_text, source)


def test_a_box_is_dragged_resized_and_nudged_with_snapping_and_undone(page):
    drag(page, RECTANGLE, 10.3, 0.3)
    expect_card(page, centered := CARD.replace("width - 50", "width - 40"))
    page.expect_color(RECTANGLE, (255, 0, 0))
    drag(page, '[data-grip="1,0"]', 16.7)
    expect_card(page, to_safe_zone := centered.replace('width="20"', 'width="37"'))
    page.press(Keys.ARROW_DOWN, Keys.ARROW_DOWN)
    expect_card(page, to_safe_zone.replace('y="50"', 'y="51"'))
    for _ in range(4):
        page.click("header [data-history=undo]")
    expect_card(page, CARD)


def test_the_panel_sets_arguments_and_a_loop_says_why_it_stays(page):
    drag(page, '[data-box="2/1"]', 5)
    assert "the loop on line 4. Edit card.svg, line 4" in page.texts(".layout-panel .stale")[0]
    drag(page, TITLE)
    page.expect(".worst-fits .name", ["A name that is much too long for it", "Fig"])
    Select(page.browser.find_element("css selector", "[data-field=value] select")).select_by_value("column:rules")
    page.browser.find_element("css selector", "[data-field=size] input").send_keys(Keys.BACKSPACE, "12", Keys.ENTER)
    expect_card(page, CARD.replace("card.name", "card.rules").replace("height=6", "height=6, size=12"))


def test_text_that_was_typed_while_the_file_changed_is_kept(page):
    page.click(".adders button")
    page.expect(".layout-list [aria-pressed=true] span", ["rules"])
    Select(page.browser.find_element("css selector", "[data-field=value] select")).select_by_value("fixed")
    page.expect(".layout-list [aria-pressed=true] span", ["Eat"])
    page.browser.find_element("css selector", "[data-field=value] textarea").send_keys(" it")
    page.save("card.svg", 'y="50"', 'y="20"')
    theirs = (page.folder / "card.svg").read_text()
    page.wait(lambda: page.box(RECTANGLE)["y"] < page.box('[data-box="3/1"]')["y"])
    page.press(Keys.TAB)
    page.wait(lambda: page.run("return document.querySelector('.notices textarea')?.value"), "Eat it")
    assert (page.folder / "card.svg").read_text() == theirs


def test_the_first_edit_of_the_default_face_offers_a_copy(page):
    page.click("#tabs [value=cards]")
    page.click('[data-design="plain/coin"] .opener')
    page.click("#edit-layout")
    page.expect(".layout-panel code", ["the default face"])
    page.click(".adders button:last-child")
    page.click(".offer button")
    page.click(".adders button:last-child")
    assert not (page.folder / "plain-front.svg").exists()
    page.click(".offer .chosen")
    page.expect_color("polygon.selected", (0xD9, 0xDC, 0xE3))
    assert "plain: {cards: [Coin], front: plain-front.svg}" in (page.folder / "game.yaml").read_text()
