#!/usr/bin/env python3
"""Time the preview's Play view in Chromium, through a whole game of each kind at a full table.

It needs the test extra.
"""

import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from cardgen import bundled
from tests.support.browser import start_browser
from tests.support.page import Page
from tests.support.preview import Preview

GAMES = ("rayracers", "line", "grand-tour", "brookside", "thin-ice", "bunting")

# From each click that makes a move: the seconds to the first frame after the next position, and after the bots' answer.
WATCH = """
window.times = [];
let clicked, move;
addEventListener("click", () => (clicked = performance.now()), true);
new MutationObserver(() => {
  if (!move) return void (match.ariaBusy === "true" && clicked && times.push((move = [])));
  const [row, start] = [move, clicked];
  const note = (index) => (row[index] = (performance.now() - start) / 1000);
  const seconds = (index) => requestAnimationFrame(() => setTimeout(note, 0, index));
  const isLast = match.ariaBusy === "false" || row.isShown;
  if (!row.isShown) seconds(0);
  if (isLast) seconds(1), (move = clicked = undefined);
  row.isShown = true;
}).observe(match, { attributeFilter: ["aria-busy"] });
"""


def main() -> None:
    print("| Game | The move shows: median | Slowest | The bots answer: median | Slowest |\n|---|---|---|---|---|")
    with start_browser() as browser:
        for name in GAMES:
            with Preview(bundled.examples().get(name, name), "--trust") as preview:
                page = Page(browser, preview, address="#view=play&seed=3&players=4")
                page.wait(lambda page=page: page.texts("#own .loose"))
                page.run(WATCH)
                while page.click_on_in_play():
                    pass
                columns = zip(*(row for row in page.run("return times") if len(row) == 2), strict=True)
                cells = (f"{statistics.median(it):.2f} s | {max(it):.2f} s" for it in columns)
                print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
