"""The page, in Chromium."""

import io
import os
import time

import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys

from tests.support.browser import PATIENCE, installed, resize, start_browser
from tests.support.games import write_game
from tests.support.kits import edit, svg
from tests.support.preview import Preview

HOSTILE = "<img src=x onerror=alert(1)>"
FILLERS = "".join(f"Card {number},1,gray,Plain,\n" for number in range(1, 120))
FILES = {
    "game.yaml": """
        name: <b>Orchard</b>
        decks:
          main: {cards: cards.csv, front: card.svg, back: back.svg}
          tokens: {cards: [Coin, Gem], size: 30 x 30 mm, front: token.svg, back: token.svg, variants: [gold, teal]}
        boards: {mat: {size: 100 x 100 mm, front: back.svg}}
        connectors: {stem: {kinds: [long], sides: [main.stem]}}
    """,
    "cards.csv": "name,count,color,rules,stem\n"
    f"Apple,2,red,Crème brûlée,long\nMelon,1,lime,Slice,long\n{HOSTILE},3,gray,<script>,\n{FILLERS}",
    "card.svg": svg(
        '<rect x="-5" y="-5" width="80" height="99" fill="{{ card.color }}"/>{{ text(card.rules, 5, 5, 50, 9, 9) }}'
    ),
    "back.svg": svg('<rect x="-5" y="-5" width="110" height="110" fill="blue"/>'),
    "token.svg": svg('<circle cx="15" cy="15" r="{{ number * 5 }}" fill="{{ variant.name }}"/>'),
}
RED, LIME, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
APPLE, MELON = ('[data-design="main/apple"]', '[data-design="main/melon"]')


class Page:
    def __init__(self, browser, preview, folder=None):
        self.browser, self.preview, self.folder = browser, preview, folder
        browser.get("about:blank")
        browser.get_log("browser")
        resize(browser, 1280, 900)
        browser.get(preview.address)
        self.wait(lambda: self.run("return document.documentElement.dataset.version"))

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def wait(self, look, wanted=True):
        deadline = time.monotonic() + PATIENCE
        while (bool(seen := look()) if wanted is True else (seen := look())) != wanted:
            assert time.monotonic() < deadline, f"{seen!r} never became {wanted!r}"
            time.sleep(0.05)

    def texts(self, selector):
        """Of the elements that are on show."""
        script = "return [...document.querySelectorAll(arguments[0])].filter((it) => it.checkVisibility())"
        return self.run(script + ".map((it) => it.textContent)", selector)

    def expect(self, selector, texts):
        self.wait(lambda: self.texts(selector), texts)

    def box(self, selector):
        return self.run("return document.querySelector(arguments[0])?.getBoundingClientRect().toJSON()", selector)

    def expect_color(self, selector, color):
        """On the screen, in the middle of an element."""

        def look():
            if box := self.box(selector):
                shot = Image.open(io.BytesIO(self.browser.get_screenshot_as_png())).convert("RGB")
                return shot.getpixel((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))
            return None

        self.wait(look, color)

    def click(self, selector):
        self.wait(lambda: self.box(selector))
        self.browser.find_element("css selector", selector).click()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def save(self, name, old, new):
        """At one stroke, so that no test depends on how quickly it writes."""
        fresh = self.folder / "fresh"
        fresh.write_bytes((self.folder / name).read_bytes())
        edit(fresh, old, new)
        fresh.replace(self.folder / name)

    def fetched(self):
        return self.run("return performance.getEntriesByType('resource').map((it) => it.name)")


@pytest.fixture(scope="module")
def browser():
    if not installed():
        reason = "the preview's page is tested in Chromium: install chromium and chromedriver"
        (pytest.fail if os.environ.get("CARDGEN_REQUIRE_BROWSER") else pytest.skip)(reason)
    with start_browser() as browser:
        yield browser


@pytest.fixture(scope="module")
def orchard(browser, tmp_path_factory):
    with Preview(write_game(tmp_path_factory.mktemp("orchard"), FILES)) as preview:
        yield preview


@pytest.fixture
def page(browser, orchard):
    """Of a game that no test changes. Nothing may reach the console: no script error, and no breach of the policy."""
    yield Page(browser, orchard)
    assert browser.get_log("browser") == []


@pytest.fixture
def live(browser, tmp_path):
    with Preview(write_game(tmp_path, FILES)) as preview:
        yield Page(browser, preview, tmp_path)
        assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


def test_every_card_is_there_and_only_those_near_the_window_are_fetched(page):
    assert page.texts(".tile .name")[:4] == ["Back of all 125", "Apple", "Melon", HOSTILE]
    assert page.texts(".tile:not(.shared) .count")[:3] == ["×2", "×1", "×3"]
    assert len(page.texts(".tile:not(.shared)")) == 122 + 4
    assert page.texts("h1") == ["<b>Orchard</b>"]
    assert "drew 129 cards (126 designs) and 1 board" in page.texts(".proved li")
    for selector, color in ((APPLE, RED), (MELON, LIME), (".shared", BLUE)):
        page.expect_color(f"{selector} .face", color)
    assert all(address.startswith(page.preview.address) for address in page.fetched())
    last = "return document.querySelector('[data-design=\"tokens/teal/gem\"] img').naturalWidth"
    assert page.run(last) == 0
    page.run("scrollTo(0, 1e6)")
    page.wait(lambda: page.run(last))


def test_search_variants_and_sides(page):
    page.press("/", "BRULEE app")
    page.expect(".tile:not(.shared) .name", ["Apple"])
    page.press("x")
    page.expect(".empty", ["No card has “BRULEE appx” in any cell."])
    page.press(Keys.BACKSPACE * 11, "coin")
    page.expect("#cards h2 span", ["tokens · gold", "tokens · teal"])
    page.click("#variant [value=teal]")
    page.expect("#cards h2 span", ["tokens · teal"])
    assert len(page.texts(".tile .face")) == 2
    page.click("[name=sides][value=back]")
    page.wait(lambda: page.run("return [...document.images].map((it) => it.alt)"), ["Back of Coin"])


def test_overlays_and_zoom_are_true_to_size(page):
    assert page.texts(".guide") == []
    assert page.box(f"{APPLE} .face")["width"] == pytest.approx(63.5 / 25.4 * 96 * 0.75, abs=0.1)
    for name in ("cut", "bleed", "safe"):
        page.click(f"header [name={name}]")
    page.browser.find_element("id", "zoom").send_keys(Keys.END)
    page.expect("#percent", ["250%"])
    frame, image, cut, safe = (page.box(f"{APPLE} {part}") for part in (".face", "img", ".cut", ".safe"))
    millimeter = cut["width"] / 63.5
    assert (frame["width"], cut["height"] / millimeter) == pytest.approx((600, 88.9), abs=0.1)
    for axis in "xy":
        insets = [(box[axis] - cut[axis]) / millimeter for box in (frame, image, safe)]
        assert insets == pytest.approx([-1.5, -1.5, 3], abs=0.02)


def test_a_card_opens_with_its_cells_and_joins_by_mouse_or_keyboard(page):
    page.click(f"{APPLE} button")
    page.expect("#cells dd", ["Apple", "2", "red", "Crème brûlée", "long"])
    page.expect("#joins h2 span", ["stem: long"])
    page.expect(".partner", ["Apple", "Melon"])
    page.expect_color("#detail-faces .face", RED)
    page.click(".partner:last-child")
    page.expect(".partner", ["Apple"])
    page.press(Keys.ARROW_LEFT)
    page.expect("#detail-name", ["Apple"])
    page.press(Keys.ARROW_RIGHT, Keys.ESCAPE)
    page.wait(lambda: page.run("return document.activeElement.closest('.tile')?.dataset.design"), "main/melon")
    page.press(Keys.TAB, Keys.ENTER)
    page.expect("#detail-name", [HOSTILE])


def test_boards_and_sheets(page):
    page.click("[name=view][value=boards]")
    page.expect_color("#boards .face", BLUE)
    page.click("[name=view][value=sheets]")
    page.expect("#sheets h2 span", ["main.pdf", "tokens.pdf", "mat.pdf"])
    assert page.texts("figcaption")[:2] == ["Sheet 1, front", "Sheet 1, back"]
    page.expect_color("#sheets figure:nth-child(2) .face", BLUE)


def test_it_fits_a_phone(page):
    resize(page.browser, 360, 700)
    for view in ("sheets", "boards", "cards"):
        page.click(f"[name=view][value={view}]")
        page.wait(lambda: page.texts("main .face"))
        assert page.run("return document.documentElement.scrollWidth") <= 360
    assert page.texts("#panel") == []
    page.click("#status")
    assert page.texts(".proved")


def test_a_reload_keeps_the_place(page):
    page.press("/", "card")
    page.wait(lambda: "search=card" in page.browser.current_url)
    page.run("scrollTo(0, 1500)")
    page.browser.refresh()
    page.wait(lambda: page.run("return [scrollY, document.getElementById('search').value]"), [1500, "card"])


def test_a_save_keeps_scroll_search_and_selection(live):
    live.press("/", "card")
    live.expect(APPLE, [])
    live.run("scrollTo(0, 1500)")
    live.run("document.querySelector('[data-design=\"main/card-30\"] button').click()")
    live.save("cards.csv", "Card 30,1,gray", "Card thirty,4,red")
    live.expect("#detail-name", ["Card thirty"])
    live.expect_color("#detail-faces .face", RED)
    live.press(Keys.ESCAPE)
    live.expect_color('[data-design="main/card-thirty"] .face', RED)
    assert (live.run("return scrollY"), live.texts(APPLE)) == (1500, [])

    live.save("cards.csv", "name,count", 'name,"count')
    live.expect("#status", ["1 error"])
    assert live.run("return scrollY") == 1500


def test_problems_show_on_their_cards_and_the_last_good_cards_stay(live):
    live.save("cards.csv", "Slice", "Slice " * 99)
    live.expect(f"{MELON} .where", ["error[text-overflow] cards.csv:3"])
    assert live.texts(f"{APPLE} .problem") == live.texts(".tag") == []

    live.save("card.svg", "card.color }}", "card.color }")
    live.expect("#panel .where", ["error[template-syntax] card.svg:1"])
    assert live.texts(f"{APPLE} .tag") == ["Last good version"]
    assert "Hint: " in live.texts("#panel .problem")[0]
    live.expect_color(f"{APPLE} .face", RED)

    live.save("card.svg", "{{ card.color }", "blue")
    live.expect_color(f"{APPLE} .face", BLUE)
    assert live.texts(".tag") == []


def test_a_table_that_is_short_for_a_moment_keeps_the_place(live):
    live.run("scrollTo(0, 4000)")
    live.save("cards.csv", FILLERS, "Plum,1,gray,,\n")
    live.expect('[data-design="main/plum"] .name', ["Plum"])
    live.save("cards.csv", "Plum,1,gray,,\n", FILLERS)
    live.expect('[data-design="main/plum"]', [])
    assert live.run("return scrollY") == 4000


def test_the_page_outlives_its_server(live):
    live.expect_color(f"{APPLE} .face", RED)
    live.preview.stop()
    live.expect("#status", ["Preview stopped"])
    live.expect_color(f"{APPLE} .face", RED)
    live.save("cards.csv", "Apple,2,red", "Apple,2,lime")
    with Preview(live.folder, port=live.preview.port):
        live.expect("#status", ["No problems"])
        live.expect_color(f"{APPLE} .face", LIME)
