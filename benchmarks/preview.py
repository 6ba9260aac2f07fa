#!/usr/bin/env python3
"""Time `cardgen preview` from a save, or a typed cell, to the cards on show in Chromium. It needs the test extra.

python benchmarks/preview.py [--cards 200] [--saves 5] [--table]
"""

import argparse
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from selenium.webdriver import ActionChains, Keys

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from benchmarks.build import link_photographs  # noqa: E402
from benchmarks.workload.make_cards import write_table  # noqa: E402
from tests.support.browser import PATIENCE, installed, start_browser  # noqa: E402
from tests.support.preview import Preview  # noqa: E402

PAUSE = 1.5
"""Seconds between saves."""

# Resolves to the time of the first painted frame in which a card in the window has a new picture and none is loading.
WATCH = """
const all = document.getElementById("cards").getElementsByTagName("img");
const count = [...all].filter((image) => image.getBoundingClientRect().top < innerHeight).length;
const inWindow = () => Array.from({ length: count }, (_, index) => all[index]);
const before = inWindow().map((image) => image.src).join();
window.shown = new Promise(function look(resolve) {
  const images = inWindow();
  const isLoaded = images.every((image) => image.complete && image.naturalWidth);
  if (isLoaded && images.map((image) => image.src).join() !== before) {
    requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
  } else setTimeout(look, 10, resolve);
});
"""


# Resolves to the seconds from the next Enter to the first painted frame with its text, and to that with its new card.
WATCH_TYPING = """
const painted = (since) =>
  new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now() - since))));
const image = document.querySelector("#table-card img");
const before = image.src;
window.shown = new Promise((resolve) => addEventListener("keydown", async ({ timeStamp }) => {
  const text = await painted(timeStamp);
  while (image.src === before || !image.complete) await new Promise((wake) => setTimeout(wake, 5));
  resolve([text / 1000, (await painted(timeStamp)) / 1000]);
}, { capture: true, once: true }));
"""
# Resolves to the seconds from the pointer's last move to the frame that shows it, and from its release to the new card.
WATCH_DRAG = """
const painted = (since) =>
  new Promise((done) => requestAnimationFrame(() => setTimeout(() => done((performance.now() - since) / 1000))));
const image = document.querySelector(".layout-card img");
let followed;
onpointermove = ({ timeStamp }) => (followed = painted(timeStamp));
window.shown = new Promise((resolve) => (onpointerup = ({ timeStamp }) => {
  const loaded = async () => resolve(await Promise.all([followed, painted(timeStamp)]));
  image.addEventListener("load", loaded, { once: true });
}));
"""
# Gives the seconds that each frame takes while the table is scrolled by a whole window at a time.
SCROLL = """
const [done, grid, times] = [arguments[0], document.getElementById("grid"), []];
(function step(last) {
  grid.scrollTop = (grid.scrollTop + grid.clientHeight) % (grid.scrollHeight - grid.clientHeight);
  requestAnimationFrame(() => setTimeout(() => {
    times.push((performance.now() - last) / 1000) < 60 ? step(performance.now()) : done(times);
  }));
})(performance.now());
"""


def read_text(game: Path, name: str) -> str:
    return (game / name).read_text(encoding="utf-8")


def edits(game: Path) -> Iterator[tuple[str, str, Callable[[int], str | bytes]]]:
    """What is saved, its file, and that file's content at each turn. The game is made ready for each in turn."""
    table, template, settings = (read_text(game, name) for name in ("cards.csv", "card.svg", "game.yaml"))
    icon = read_text(game, "icons/bolt.svg")
    yield "a cell", "cards.csv", lambda turn: table.replace("0001", f"no. {turn}", 1)
    yield "the template", "card.svg", lambda turn: template.replace('rx="3"', f'rx="{turn / 7}"')
    yield "an icon", "icons/bolt.svg", lambda turn: icon.replace("</svg>", f'<circle r="{turn}"/></svg>')
    (game / "game.yaml").write_text(settings + "values: {corner: 0}")
    (game / "card.svg").write_text(template.replace('rx="3"', 'rx="{{ values.corner }}"'))
    yield "game.yaml", "game.yaml", lambda turn: settings + f"values: {{corner: {turn / 7}}}"
    link_photographs(game, 1, (3000, 2000))
    photograph = (game / "0001.jpg").read_bytes()
    (game / "card.svg").write_text(template.replace("</svg>", '{{ image("0001.jpg", 6, 65, 27, 18) }}</svg>'))
    # Bytes after its end make it a new file, which is scaled and sent again.
    yield "a 3 MB photograph on every card", "0001.jpg", lambda turn: photograph + bytes(turn)
    (game / "game.yaml").write_text(settings.replace(", front: card.svg", ""))
    yield "a cell, on the default face", "cards.csv", lambda turn: table.replace("0001", f"#{turn}", 1)


def seconds_to_show(browser: Any, path: Path, content: str | bytes) -> float:
    time.sleep(PAUSE)
    browser.execute_script(WATCH)
    start = time.time()
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return browser.execute_async_script("window.shown.then(arguments[0])") / 1000 - start


def time_table(browser: Any, saves: int) -> dict[str, list[float]]:
    """Types in the Table tab. The cell is in the last row, since there Enter stays on the card."""
    browser.find_element("css selector", "#tabs [value=table]").click()
    browser.find_element("css selector", "[role=gridcell]").click()
    scrolled, typed = browser.execute_async_script(SCROLL), []
    ActionChains(browser).key_down(Keys.CONTROL).send_keys(Keys.ARROW_DOWN).key_up(Keys.CONTROL).perform()
    names = [header.text for header in browser.find_elements("css selector", "[role=columnheader]")]
    ActionChains(browser).send_keys(Keys.ARROW_RIGHT * names.index("name")).perform()
    for turn in range(saves):
        ActionChains(browser).send_keys(f"Typed {turn}").pause(PAUSE).perform()
        browser.execute_script(WATCH_TYPING)
        ActionChains(browser).send_keys(Keys.ENTER).perform()
        typed.append(browser.execute_async_script("window.shown.then(arguments[0])"))
    in_table, on_card = map(list, zip(*typed, strict=True))
    return {"a typed cell, on its card": on_card, "the same, in the table": in_table, "scrolling by a window": scrolled}


def time_layout(browser: Any, saves: int) -> dict[str, list[float]]:
    """Drags the topmost text down and up in the Layout tab."""
    browser.find_element("css selector", "#tabs [value=layout]").click()
    browser.find_element("css selector", ".layout-list button").click()
    dragged = []
    for turn in range(saves):
        time.sleep(PAUSE)
        browser.execute_script(WATCH_DRAG)
        box, step = browser.find_element("css selector", "polygon.selected"), (-9 if turn % 2 else 12)
        ActionChains(browser).click_and_hold(box).move_by_offset(0, step).move_by_offset(0, step).release().perform()
        dragged.append(browser.execute_async_script("window.shown.then(arguments[0])"))
    followed, redrawn = map(list, zip(*dragged, strict=True))
    return {"a box follows the pointer": followed, "from its release to the redrawn card": redrawn}


TABS = {"table": time_table, "layout": time_layout}


def print_row(what: str, times: list[float]) -> None:
    print(f"| {what} | {statistics.median(times):.2f} s | {max(times):.2f} s |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cards", type=int, default=200)
    parser.add_argument("--saves", type=int, default=5)
    for tab in TABS:
        parser.add_argument(f"--{tab}", dest="only", action="store_const", const=tab, help="time only this tab")
    given = parser.parse_args()
    if not installed():
        sys.exit("install chromium and chromedriver first")
    with tempfile.TemporaryDirectory() as scratch:
        game = shutil.copytree(HERE / "workload", Path(scratch, "game"))
        write_table(given.cards, str(game / "cards.csv"))
        with Preview(game) as preview, start_browser() as browser:
            preview.game()
            browser.get(preview.address)
            browser.implicitly_wait(PATIENCE)
            for tab, time_tab in TABS.items():
                if given.only in (None, tab):
                    print(f"\n| In the {tab.title()} tab, {given.cards:,} cards | Median | Slowest |\n|---|---|---|")
                    for what, times in time_tab(browser, given.saves).items():
                        print_row(what, times)
            if given.only:
                return
            browser.get("about:blank")
            browser.get(preview.address)
            print(f"\n| Saved, in {given.cards:,} cards | Median | Slowest |\n|---|---|---|")
            for what, name, content in edits(game):
                time.sleep(PAUSE + given.cards / 400)
                times = [seconds_to_show(browser, game / name, content(turn + 1)) for turn in range(given.saves)]
                print_row(what, times)


if __name__ == "__main__":
    main()
