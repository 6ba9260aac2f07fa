"""The Play view: what the server tells a seat, and whole games in Chromium."""

import json
import re
import shutil
from urllib.parse import parse_qs, urlsplit

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

from cardgen import bundled
from cardgen.rules.match import CODE_LENGTH, Match
from tests.support.chain import write_chain
from tests.support.cli import run
from tests.support.maps import rules_of
from tests.support.page import Page
from tests.support.preview import COMMAND, Preview
from tests.support.python_rules import write_manual_game
from tests.support.tiny_game import edit

EXAMPLES = bundled.examples()
PLAY = "#view=play&seed=3"


def moves_of(page):
    """From the address, which is written a moment after the page changes."""

    def in_address():
        return parse_qs(urlsplit(page.browser.current_url).fragment).get("moves", [""])[0]

    page.wait(lambda: in_address() == page.run("return import('./settings.js').then((it) => it.settings.moves)"))
    return in_address()


def take_a_turn(page):
    before = page.texts("#told")
    while page.click_on_in_play():
        page.wait(lambda: not page.box("#match[aria-busy=true]"))
        if page.texts("#told") != before:
            return


@pytest.mark.parametrize("name", ["rayracers", "line", "grand-tour", "brookside", "thin-ice", "bunting"])
def test_a_whole_game_is_played_by_clicking(browser, name):
    game = EXAMPLES.get(name, name)
    with Preview(game, "--trust") as preview:
        page = Page(browser, preview, address=PLAY)
        while page.click_on_in_play():
            pass
        match = Match(rules_of(game), 3, 2)
        match.follow(moves_of(page))
        who, why = match.result()
        assert " ".join(page.texts("#prompt > *")).lower().startswith(f"{who} {why}.".lower())
        assert len(page.texts("#stage .laid[data-opens]")) == sum(at.face_up for at in match.position.scene().cards)
        assert browser.get_log("browser") == []


def test_the_keyboard_turns_and_plays_and_undo_and_a_reload_bring_the_position_back(browser):
    with Preview(EXAMPLES["thin-ice"]) as preview:
        page = Page(browser, preview, address=PLAY)
        take_a_turn(page)
        started = moves_of(page)
        page.press(Keys.ENTER)
        page.click("#goal")
        page.press("r")
        (label,) = page.texts("#confirm")
        assert "turned" in label
        ActionChains(browser).double_click(browser.find_element("id", "confirm")).perform()
        page.wait(lambda: len(page.texts("#stage .laid[data-opens^=ice]")), 2)
        page.wait(lambda: not page.box("#match[aria-busy=true]"))
        assert page.texts("#told .recent")[0].startswith(f"Player 1 (you): {label}Player 1 follows the line")
        assert page.texts(".fresh")
        played, told = moves_of(page), page.texts("#told")
        browser.refresh()
        page.expect("#told", told)
        page.click("#undo")
        page.wait(lambda: moves_of(page), started)
        page.click("#deal")
        page.wait(lambda: moves_of(page), "")
        assert len(played) == 4 * CODE_LENGTH and "seed=3&" not in browser.current_url + "&"
        page.expect("#undo", ["Undo deal"])
        page.click("#undo")
        page.wait(lambda: moves_of(page), started)


def test_forward_opens_a_card_again_and_leaves_the_game_alone(browser):
    with Preview(EXAMPLES["grand-tour"]) as preview:
        page = Page(browser, preview, address=PLAY + "&players=2")
        take_a_turn(page)
        page.click("#stage .laid[data-opens]")
        page.wait(lambda: "card=" in browser.current_url)
        browser.back()
        page.expect("#detail-name", [])
        take_a_turn(page)
        moves = moves_of(page)
        browser.forward()
        page.wait(lambda: page.texts("#detail-name"))
        assert moves_of(page) == moves


def test_a_finger_plays_on_a_phone_with_all_in_view(browser):
    def tap(selector):
        page.wait(lambda: page.box(selector))
        touch = ActionBuilder(browser, mouse=PointerInput("touch", "finger"))
        touch.pointer_action.move_to(browser.find_element("css selector", selector)).pointer_down().pointer_up()
        touch.perform()

    with Preview(EXAMPLES["thin-ice"]) as preview:
        page = Page(browser, preview, address=PLAY, size=(390, 720))
        page.wait(lambda: page.box(".target") and page.box("#told")["bottom"] <= 720)
        tap(".target")
        page.wait(lambda: page.box("#confirm"))
        assert page.box(".target:not(.staged)")["width"] >= 40 and not page.texts("#told li")
        tap("#confirm")
        page.wait(lambda: len(page.texts("#told li")), 2)
        boxes = [page.box(part) for part in ("#prompt", "#stage .scene", "#own .playable", "#told")]
        assert all(box["top"] >= 0 and box["bottom"] <= 720 and box["right"] <= 390 for box in boxes)
        assert page.run("return document.documentElement.scrollWidth") <= 390


def test_a_phone_starts_with_the_goal_in_view_and_a_picked_tile_can_be_put_back(browser):
    with Preview(EXAMPLES["puffin-rocks"], "--trust") as preview:
        page = Page(browser, preview, address=PLAY + "&bot=random", size=(390, 720))
        page.wait(lambda: "Pick a tile" in "".join(page.texts("#prompt p")))
        assert "beacon" in page.texts("#goal")[0] and page.box("#goal")["bottom"] <= 720
        page.click("#own .playable")
        page.click("#put-back")
        assert not page.box(".target") and not page.box("#put-back")
        take_a_turn(page)
        assert page.box("#told")["bottom"] <= page.box("#goal")["top"]
        side = re.search(r"on the (\w+) side", page.run("return document.querySelector('.spot').ariaLabel"))[1]
        assert f"The {side} island is worth" in page.texts("#prompt p")[0]


def test_a_move_with_two_cards_is_made_by_clicking_each_where_it_lies(browser, tmp_path):
    units = (
        "    begin_turn(table, 0)",
        "    for seat in (0, 1):\n"
        "        table.put(table.hands[seat][0], table.hands[seat], table.field[seat], wounds=-5, ready=False)\n"
        "    begin_turn(table, 0)",
    )
    with Preview(write_manual_game(tmp_path, "Skirmish", units), "--trust") as preview:
        page = Page(browser, preview, address=PLAY)
        page.expect("#prompt .counters span", ["Mana 1"])
        assert page.texts(".seat h3 b")[:2] == ["8 life"] * 2 and "life" in page.texts("#goal")[0]
        for picked in (1, 0, 1):
            page.click("#stage .playable")
            assert len(page.texts("#stage [aria-pressed=true]")) == picked and not page.texts("#detail-name")
        page.click("#stage .playable[aria-pressed=false]")
        page.wait(lambda: page.texts("#told li"))
        wounds = re.search("Player 2's \\w+ now has (wounds -[24])", page.texts("#told p")[0])[1]
        assert page.texts("#stage .state") == ["wounds -5", wounds]


def test_a_follower_is_put_on_the_map_by_a_click_and_the_report_draws_it(browser, tmp_path):
    game = write_manual_game(tmp_path, "Hamlets")
    with Preview(game, "--trust") as preview:
        page = Page(browser, preview, address=PLAY + "&bot=random")
        while not page.box(".spot"):
            assert page.click_on_in_play()
            page.wait(lambda: not page.box("#match[aria-busy=true]"))
        page.click(".spot")
        page.wait(lambda: "1" in page.texts(".piece"))
    run("playtest", game, "--trust", "--games", 4, "--jobs", 1, "--players", 2, "--bots", "random", "-o", tmp_path)
    assert "<title>Player 1</title></circle>" in next(tmp_path.rglob("playtest.html")).read_text("utf-8")


def test_bots_can_be_watched_and_paused(browser):
    with Preview(EXAMPLES["brookside"]) as preview:
        page = Page(browser, preview, address=PLAY)
        page.click("#seat [value=none]")
        page.wait(lambda: len(page.texts("#told li")), 2)
        page.click("#pause")
        page.expect("#pause", ["Go on"])
        assert not page.texts("#own .loose")
        page.wait(lambda: "paused=on" in browser.current_url)
        browser.refresh()
        page.expect("#pause", ["Go on"])


def test_a_game_goes_on_after_a_save_if_it_can(browser, tmp_path):
    game = shutil.copytree(EXAMPLES["grand-tour"], tmp_path / "tour")
    with Preview(game) as preview:
        page = Page(browser, preview, game, PLAY)
        page.wait(lambda: page.texts("#own .playable"))
        page.save("game.yaml", "hand: 6", "hand: 5")
        page.wait(lambda: "the same moves give other cards" in "".join(page.texts("#notice")))
        page.save("game.yaml", "hand: 5", "hand: 6")
        page.expect("#notice p", [])
        take_a_turn(page)
        take_a_turn(page)
        moves, faces = moves_of(page), "return [...stage.querySelectorAll('img')].map((it) => it.wanted)"
        before = page.run(faces)
        page.save("front.svg", 'r="7.5"', 'r="7"')
        page.wait(lambda: page.run(faces) != before)
        assert moves_of(page) == moves and not page.texts("#notice p")
        page.save("game.yaml", "hand: 6", "hand: 1")
        page.wait(lambda: "After that save, the game cannot go on: move" in "".join(page.texts("#notice")))
        assert moves_of(page) == moves and re.search("“(Begin with|Play) ", page.texts("#notice")[0])
        page.save("game.yaml", "hand: 1", "hand: 6")
        page.expect("#notice p", [])
        assert moves_of(page) == moves and len(page.texts("#told li")) == len(moves) // CODE_LENGTH


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("&moves=%3Cb%3E", "damaged"),
        ("x", "seed"),
        ("&moves=" + "a" * 90_000, "limit"),
    ],
    ids=["damaged", "seed", "overlong"],
)
def test_a_bad_address_gets_a_message_and_a_new_deal(browser, tmp_path, address, words):
    with Preview(write_chain(tmp_path)) as preview:
        page = Page(browser, preview, address=PLAY + address)
        page.wait(lambda: page.texts("#own .playable"))
        assert words in page.texts("#notice")[0] and "Here is a new deal" in page.texts("#notice")[0]


@pytest.mark.parametrize(("name", "cards", "words"), [("last-light", 8, "add `rules`"), ("bunting", 5, "--trust")])
def test_a_game_that_cannot_be_played_gets_sample_hands(browser, name, cards, words):
    with Preview(EXAMPLES[name]) as preview:
        page = Page(browser, preview, address=PLAY)
        page.wait(lambda: len(page.texts("#samples .loose")), cards)
        assert words in page.texts("#notice")[0]


def test_hidden_cards_never_reach_the_page(tmp_path):
    game = write_chain(tmp_path, "stuck: draw")
    with Preview(game) as preview:
        preview.game()
        match, moves = Match(rules_of(game), 3, 2), ""
        while match.position.to_move():
            reply = preview.get(f"/play?seed=3&moves={moves}&bots=1").json
            match.follow(reply["moves"][len(match.codes) :])
            hidden = match.position.stock + ([] if reply["result"] else match.position.hands[1])
            assert not [card for card in hidden if card in json.dumps(reply | {"moves": "", "undo": ""})]
            moves = reply["moves"] + "".join(action["code"] for action in reply["actions"][:1])


def test_a_choice_that_is_made_at_once_is_not_told_early():
    match = Match(rules_of("rayracers"), 3, 2)
    match.bot_move("random")
    assert [[told.number for told in match.told(seat)] for seat in (0, 1, None)] == [[0, 1], [0], [0]]
    match.bot_move("random")
    assert len(match.told(None)) == 3


def test_a_fault_in_python_rules_is_shown_at_its_line(tmp_path):
    game = shutil.copytree(EXAMPLES["bunting"], tmp_path / "game")
    edit(game / "rules.py", "table.turns_left[seat] -= 1", "table.turns_lfet[seat] -= 1")
    line = (game / "rules.py").read_text().partition("turns_lfet")[0].count("\n") + 1
    with Preview(game, "--trust") as preview:
        assert preview.game()["problems"][0]["line"] == line
        assert "errors" in preview.get("/play?seed=1").json["why"]


def test_the_page_is_answered_while_the_bots_learn_and_an_authors_bot_needs_no_wait(tmp_path):
    game = write_chain(tmp_path, "players: 2", rules="count.py")
    (game / "count.py").write_text(
        "def setup(table): table.left = 9\n"
        "def moves(table, seat): return [1, 2, 3]\n"
        "def play(table, seat, move): table.left -= move\n"
        "def result(table): return None if table.left > 0 else [1 - table.seat]\n"
        "def bot_greedy(table, seat, moves): return 3\n"
    )
    with Preview(game, "--trust", program=COMMAND) as preview:
        preview.game()
        reply = preview.get("/play?seed=3&seat=1&bot=greedy&bots=1").json
        assert reply["bot_names"] == ["smart", "random", "greedy", "smart ×4"]
        assert (reply["learning"], reply["told"][-1]["label"]) == (None, "3")
        reply = preview.get("/play?seed=3&seat=1&bots=1").json
        assert reply["learning"] < 100 and not reply["moves"]
        while reply["learning"] is not None:
            reply = preview.get("/play?seed=3&seat=1&bots=1").json
        assert reply["told"][-1]["label"] == "1"
