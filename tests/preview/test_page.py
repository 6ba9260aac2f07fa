"""The page, in Chromium."""

import shutil

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from cardgen import bundled
from tests.support.browser import resize
from tests.support.games import write_game
from tests.support.page import Page
from tests.support.preview import Preview
from tests.support.tiny_game import svg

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
    page.wait(lambda: page.run("return [...cards.querySelectorAll('img')].map((it) => it.alt)"), ["Back of Coin"])


def test_overlays_and_zoom_are_true_to_size(page):
    assert page.texts(".guide") == []
    assert page.box(f"{APPLE} .face")["width"] == pytest.approx(63.5 / 25.4 * 96 * 0.75, abs=0.1)
    for name in ("cut", "bleed", "safe"):
        page.click(f"header [name={name}]")
    page.browser.find_element("id", "zoom").send_keys(Keys.END)
    page.expect("#percent", ["250%"])
    frame, image, cut, safe = (page.box(f"{APPLE} {part}") for part in (".face", "img", ".cut", ".safe"))
    millimeter = cut["width"] / 63.5
    assert (cut["width"], cut["height"] / millimeter) == pytest.approx((600, 88.9), abs=0.1)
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
    # Read in the same instant, before any answer can have come.
    back = "document.getElementById('came-from').click(); return [joins.textContent, connectors.textContent]"
    assert page.run(back) == ["", "Finding what it joins…"]
    page.expect("#detail-name", ["Apple"])
    page.click(".partner:last-child")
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
    page.run("document.querySelector('#sheets figure:nth-child(2)').scrollIntoView({block: 'center'})")
    page.expect_color("#sheets figure:nth-child(2) .face", BLUE)


def test_it_fits_a_phone(page):
    resize(page.browser, 320, 700)
    for view in ("sheets", "boards", "cards"):
        page.click(f"[name=view][value={view}]")
        page.wait(lambda: page.texts("main .face"))
        assert page.run("return document.documentElement.scrollWidth") <= 320
    assert page.texts("#panel") == []
    page.click("#status")
    assert page.texts(".proved")


def test_a_reload_keeps_the_place(page):
    page.click("#status")
    page.press("/", "card")
    page.wait(lambda: "search=card" in page.browser.current_url)
    page.run("scrollTo(0, 1500)")
    page.browser.refresh()
    page.wait(lambda: page.run("return [scrollY, document.getElementById('search').value]"), [1500, "card"])
    assert page.texts("#panel") == []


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


def test_sheets_and_boards_have_guides_and_grow_with_the_zoom(page):
    page.run("location.hash = 'view=sheets&zoom=100&cut=on&bleed=on&safe=on'")
    page.wait(lambda: page.box("#sheets path.safe"))
    sheet, cut, bleed, safe = (page.box(f"#sheets {css}") for css in (".face", "path.cut", "path.bleed", "path.safe"))
    millimeter = sheet["width"] / 210
    assert sheet["width"] == pytest.approx(794, abs=1)
    assert [(box["x"] - cut["x"]) / millimeter for box in (bleed, safe)] == pytest.approx([-1.5, 3], abs=0.1)
    page.run("location.hash = 'view=sheets&zoom=250'")
    page.wait(lambda: round(page.box("#sheets .face")["width"]), 1984)
    page.run("location.hash = 'view=boards&zoom=250&safe=on'")
    page.wait(lambda: page.texts("#boards .guide.safe"))
    face, safe = page.box("#boards .face"), page.box("#boards .safe")
    assert (safe["x"] - face["x"]) / face["width"] == pytest.approx(0.03, abs=0.002)
    assert page.box("#boards")["bottom"] <= 900 < face["bottom"]


def test_a_name_breaks_only_between_words(page):
    page.run("location.hash = 'zoom=25'")
    page.expect("#percent", ["25%"])
    name = "document.querySelector('[data-design=\"tokens/gold/coin\"] .name')"
    page.run(f"{name}.textContent = 'Breakthru'")
    assert page.run(f"return [{name}.scrollWidth <= {name}.clientWidth, {name}.clientHeight < 20]") == [True, True]


def test_back_closes_a_card_and_closing_leaves_no_entry(page):
    for close in (page.browser.back, lambda: page.press(Keys.ESCAPE)):
        page.click(f"{APPLE} button")
        page.wait(lambda: "card=" in page.browser.current_url)
        close()
        page.wait(lambda: (page.texts("#detail-name"), page.browser.current_url), ([], page.preview.address))
    page.browser.back()
    assert page.browser.current_url == "about:blank"


def test_a_chip_moves_the_focus_to_a_list_that_says_before_or_after(browser):
    with Preview("line") as preview:
        page = Page(browser, preview, address="#card=tricks/nollie")
        page.click(".chip:nth-child(3)")
        assert page.run("return document.activeElement.matches('#joins section:nth-child(3)')")
        said = " ".join(page.texts("#joins small"))
        assert said.index("to play before this card") < said.index("to play after this card")


def test_the_place_outlasts_a_click_a_zoom_and_an_error_above(live):
    card = '[data-design="main/card-60"]'
    live.run(f"document.querySelector('{card}').scrollIntoView()")
    top = live.box(card)["top"]
    ActionChains(live.browser).move_to_element(
        live.browser.find_element("css selector", "header .cut")
    ).click().perform()
    live.wait(lambda: "cut=on" in live.browser.current_url)
    assert live.box(card)["top"] == pytest.approx(top, abs=2)
    live.save("cards.csv", "Slice", "Slice " * 99)
    live.expect("#status", ["1 error"])
    assert live.box(card)["top"] == pytest.approx(top, abs=2)
    live.press(Keys.TAB * 3, Keys.PAGE_DOWN)
    live.wait(lambda: live.texts("#percent") != ["75%"])
    assert 0 < live.box(card)["top"] < 450


def test_a_reload_keeps_the_place_among_the_sheets(page):
    page.click("[name=view][value=sheets]")
    page.wait(lambda: page.texts("figcaption") and "sheets" in page.browser.current_url)
    # The key scrolls smoothly, and what is left of that would be added to the next place.
    page.run("sheets.addEventListener('scrollend', () => (window.scrollEnded = sheets.scrollTop > 500))")
    page.press(Keys.PAGE_DOWN)
    page.wait(lambda: page.run("return window.scrollEnded === true"))
    page.run("sheets.scrollTop = 3000")
    page.browser.refresh()
    page.wait(lambda: page.run("return sheets.scrollTop"), 3000)


def test_the_panel_stays_clear_of_the_toolbar_and_of_the_last_cards(live):
    resize(live.browser, 900, 700)
    live.run("scrollTo(0, 500)")
    live.wait(lambda: live.box("#panel h2")["top"] > live.box("header")["bottom"])
    resize(live.browser, 500, 700)
    live.click("#status")
    live.save("cards.csv", "Slice", "Slice " * 99)
    live.expect("#panel .where", ["error[text-overflow] cards.csv:3"])
    live.run("scrollTo(0, 1e6)")
    assert live.box('[data-design="tokens/teal/gem"]')["bottom"] < live.box("#panel")["top"]


def test_a_deck_that_is_renamed_beside_an_error_shows_once(live):
    live.save("cards.csv", "Slice", "Slice " * 99)
    live.save("game.yaml", "tokens:", "chips:")
    live.expect("#cards h2 span", ["main", "chips · gold", "chips · teal"])


def test_sheets_say_why_there_are_none(browser, tmp_path):
    with Preview(write_game(tmp_path, {"game.yaml": "decks: ["})) as preview:
        page = Page(browser, preview, address="#view=sheets")
        page.wait(lambda: "no sheets to show" in "".join(page.texts("#sheets .problem")))


def test_proofs_show_each_claim_with_its_witness_and_draw_missing_tiles_on_demand(browser):
    with Preview(bundled.examples()["brookside"]) as preview:
        page = Page(browser, preview, address="#view=proofs")
        page.expect(".verdict", ["holds", "holds"])
        assert len(page.texts("#proofs .laid")) == 49 and page.texts("#proofs .loose")
        assert page.texts(".missing figure") == []
        page.click("summary")
        page.wait(lambda: len(page.texts(".missing figure svg")), 51)
        page.click("[name=view][value=odds]")
        page.wait(lambda: sum(map(int, page.texts(".chart:last-child dd"))), 4 * 49)
        page.click("[name=wants]")
        page.press("name = Spring")
        page.expect(".chance", ["37.69%"])


def test_the_playtest_s_report_and_the_pdfs_are_marked_as_old_after_a_save(browser, tmp_path):
    with Preview(shutil.copytree(bundled.examples()["grand-tour"], tmp_path / "game")) as preview:
        page = Page(browser, preview, tmp_path / "game", "#view=playtest")
        page.click("#playtest input")
        page.press("4", Keys.TAB * 2, "random", Keys.ENTER)
        page.wait(lambda: page.box("#playtest iframe"))
        browser.switch_to.frame(0)
        page.expect("h1", ["Grand Tour"])
        browser.switch_to.default_content()
        page.click("[name=view][value=sheets]")
        page.click("#sheets .primary")
        page.wait(lambda: "cards.pdf" in page.texts("#sheets a[download]"))
        assert browser.get_log("browser") == []
        page.save("tour.csv", "Sleep well", "Sleep tight")
        page.wait(lambda: page.texts("#sheets .job .stale"))
        page.click("[name=view][value=playtest]")
        page.wait(lambda: page.texts("#playtest .stale"))


def test_the_menu_switches_between_languages(browser):
    with Preview(bundled.examples()["last-light"]) as preview:
        page = Page(browser, preview, size=(1280, 600))
        assert "Gale" in page.texts(".tile .name")
        page.run("scrollTo(0, 200)")
        Select(browser.find_element("id", "language")).select_by_value("de")
        page.wait(lambda: page.texts("h1"), ["Letztes Licht"])
        page.wait(lambda: "Sturm" in page.texts(".tile .name"), True)
        page.wait(lambda: page.run("return [scrollY, document.activeElement.id]"), [200, "language"])
        page.click("#search")
        page.press("versenken HERINGSKAHN")
        page.expect(".tile:not(.shared) .name", ["Heringskahn"])
        assert browser.get_log("browser") == []


def test_a_page_shows_with_the_boards_and_follows_its_card(browser, tmp_path):
    files = {
        "game.yaml": "decks: {main: {cards: cards.csv, front: card.svg}}\npages: {aid: {size: poker, front: aid.svg}}",
        "cards.csv": "name,color,rules\nApple,red,\n",
        "aid.svg": svg('{{ face("main/apple", 0, 0, width) }}'),
    }
    game = write_game(tmp_path, FILES | files)
    with Preview(game) as preview:
        page = Page(browser, preview, game)
        page.click("#boards-tab")
        page.expect_color("#boards img", (255, 0, 0))
        page.save("cards.csv", "red", "blue")
        page.expect_color("#boards img", (0, 0, 255))
        assert "aid" in [file["name"] for file in preview.get("/sheets").json]
