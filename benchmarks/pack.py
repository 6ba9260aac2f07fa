#!/usr/bin/env python3
"""Time `cardgen build --pack` on tokens of three shapes: python benchmarks/pack.py"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SHAPES = {"circle, size: 20mm": 0.5, "hex, size: 25mm": 0.3, "rectangle, size: 15mm": 0.2}
"""With each one's share of the tokens."""
DESIGNS = 10


def seconds(tokens: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        lines = ["decks:"]
        for number, (shape, share) in enumerate(SHAPES.items()):
            rows = ", ".join(f"{{name: T{n}, count: {round(tokens * share / DESIGNS)}}}" for n in range(DESIGNS))
            lines.append(f"  d{number}: {{cards: [{rows}], piece: token, shape: {shape}}}")
        Path(folder, "game.yaml").write_text("\n".join(lines))
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "cardgen", "build", folder, "-o", folder, "--pack", "-q"], check=True)
        return time.perf_counter() - start


if __name__ == "__main__":
    for count in (2_000, 20_000):
        print(f"{count:,} tokens: {statistics.median(seconds(count) for _ in range(5)):.2f} s")
