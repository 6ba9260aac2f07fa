#!/usr/bin/env python3
"""Time claims and odds, and count the errors of the claim `drawn`. It needs the test extra.

python benchmarks/proofs.py
"""

import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from cardgen.pipeline.validate import validate_game
from tests.support.painted_tiles import STYLES, painted_set
from tests.support.tile_sets import PATHS, all_squares, cut_puzzle, dominoes, write_tiles

SETS = 25
CLAIMS = {
    "double-six ring": (*dominoes(6), "ring"),
    "double-five ring and line": (*dominoes(5), "ring, line"),
    "35 path tiles, from one": ([(1, "1-2, 3-4, 5-6, 7-8")], PATHS, "complete"),
    "24 squares in 6 x 4": (*all_squares("rgb"), "{fill: 6 x 4, border: r}"),
    "24 squares in 8 x 3": (*all_squares("rgb"), "{fill: 8 x 3, border: r}"),
    "a cut 10 x 10 puzzle": (*cut_puzzle(10, 10, 9, Random(1)), "{fill: 10 x 10, border: k0}"),
}


def timed(title: str, *arguments: object) -> None:
    start = time.perf_counter()
    said = subprocess.run(
        [sys.executable, "-m", "cardgen", *map(str, arguments)], capture_output=True, text=True
    ).stdout
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    answers = ", ".join(re.findall(r"(?:holds|fails|undecided)(?=: \w)|(?<=together: ).*", said))
    print(f"{title}: {answers}; {seconds:.2f} s; the largest run so far took {peak:.0f} MB")


def odds(folder: Path) -> None:
    chance = Random(1)
    rows = (f"c{n},{','.join(chance.choice('xy') for _ in range(5))}\n" for n in range(500))
    (folder / "deck.csv").write_text("name,a,b,c,d,e\n" + "".join(rows))
    for hand, least in ((7, 2), (20, 5)):
        wants = [f"--want={least} of {column} = x" for column in "abcde"]
        timed(f"odds, 500 cards, a hand of {hand}", "odds", folder / "deck.csv", "--hand", hand, *wants)


def drawn_errors(folder: Path, style: str) -> None:
    planted = missed = accused = 0
    # The tests use the first seeds, and the thresholds were set on the first ten.
    for seed in range(100, 100 + 2 * SETS):
        game = painted_set(folder, seed, style, slips=4 * (seed % 2))
        (claim,) = validate_game(game.folder).claims
        named = set(re.findall(r'"(t\d+)" has', claim.finding.reason))
        planted += len(game.slips)
        missed += len(game.slips - named)
        accused += len(named - game.slips) + ("look alike" in claim.finding.reason)
    print(f"drawn, {style}: {missed} of {planted} slips missed; {accused} of {48 * SETS - planted} good tiles named")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        odds(Path(scratch))
        for title, (rows, connector, claims) in CLAIMS.items():
            game = write_tiles(Path(scratch, "game"), rows, f"{connector}, prove: [{claims}]", "size: 40mm")
            timed(title, "prove", game, "-o", scratch)
        for name in STYLES:
            drawn_errors(Path(scratch, "painted"), name)
