"""Draws generated SVG with cardgen and with Chromium, and lists the seeds whose pictures differ.

python -m tests.differential --cases 900
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from PIL import Image

from tests.differential.compare import HEIGHT, WIDTH, compare
from tests.differential.drawings import Drawing
from tests.support.browser import start_browser


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first case")
    parser.add_argument("--write", type=Path, help="a folder for each differing SVG, and its pictures with ours first")
    options = parser.parse_args()
    drawings = {seed: Drawing(seed) for seed in range(options.first, options.first + options.cases)}
    seeds = {verdict: defaultdict(list) for verdict in ("same", "silent", "warned", "alarm")}
    with start_browser() as browser, tempfile.TemporaryDirectory() as scratch:
        results = compare([drawing.svg for drawing in drawings.values()], browser, Path(scratch))
        for (seed, drawing), result in zip(drawings.items(), results, strict=True):
            seeds[result.verdict][drawing.kind].append(seed)
            if options.write and result.verdict != "same":
                write(options.write / f"{seed}.svg", drawing.svg, result)
    for verdict, kinds in seeds.items():
        print(f"{verdict}: {sum(map(len, kinds.values()))}")
        for kind, found in sorted(kinds.items()) if verdict != "same" else ():
            print(f"  {kind}:", *found)
    return bool(seeds["silent"])


def write(path, svg, result):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(svg, encoding="utf-8")
    both = Image.new("RGB", (2 * WIDTH + 4, HEIGHT))
    both.paste(result.ours or "gray", (0, 0, WIDTH, HEIGHT))
    both.paste(result.theirs, (WIDTH + 4, 0))
    both.save(path.with_suffix(".png"))


if __name__ == "__main__":
    sys.exit(main())
