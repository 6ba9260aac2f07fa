"""Builds the deck in workload/ with cardgen and with protograf, and prints the tables of docs/speed.md.

Run it on a quiet Linux machine that has DejaVu Sans, which protograf's deck is set in.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

WORKLOAD = Path(__file__).parent / "workload"
PROTOGRAF = "protograf==0.5.2"
CARDGEN = (sys.executable, "-m", "cardgen")
SHEETS = ("build", ".", "--bleed", "3mm", "--margin", "1mm")
MEGABYTE = 1_000_000


class Work(NamedTuple):
    name: str
    rows: int
    copies: int = 1
    png: bool = False
    photograph: bool = False
    compared: bool = True


class Cost(NamedTuple):
    """`cpu` counts child processes too. `memory` is the peak of the largest process."""

    cpu: float
    wall: float
    memory: float
    size: float = 0

    def __str__(self) -> str:
        return f"{self.cpu:.2f} | {self.wall:.2f} | {self.memory / MEGABYTE:.0f} | {self.size / MEGABYTE:.2f}"


WORKS = (
    Work("200 cards", 200),
    Work("2,000 cards", 2_000),
    Work("40 designs x 50 copies", 40, copies=50),
    Work("200 PNGs", 200, png=True),
    Work("20,000 cards", 20_000, compared=False),
    Work("200 cards, one 3 MB photograph", 200, photograph=True, compared=False),
)
COMMANDS = (("--help",), ("validate", "rayracers"), ("validate", "line"), ("build", "rayracers", "line"))


def measure(command: Sequence[str], folder: Path, **variables: str) -> Cost:
    started = time.perf_counter()
    environment = os.environ | variables | {"XDG_CONFIG_HOME": str(folder)}
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed")
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss * 1024)


def prepare(work: Work, folder: Path) -> None:
    """A fresh copy, so that nothing is left of an earlier run."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(WORKLOAD, folder)
    subprocess.run(
        [sys.executable, "make_cards.py", str(work.rows), "cards.csv", str(work.copies)], cwd=folder, check=True
    )
    if work.photograph:
        write_photograph(folder / "photograph.jpg")
        picture = '{{ image("photograph.jpg", x=6, y=62, width=51, height=20, fit="cover") }}</svg>'
        (folder / "card.svg").write_text((folder / "card.svg").read_text().replace("</svg>", picture))


def write_photograph(path: Path) -> None:
    from PIL import Image

    grain = Image.frombytes("RGB", (750, 500), random.Random(1).randbytes(750 * 500 * 3))
    grain.resize((3000, 2000), Image.Resampling.BICUBIC).save(path, quality=87)


def with_cardgen(work: Work, folder: Path) -> Cost:
    prepare(work, folder)
    cost = measure([*CARDGEN, *(("build", ".", "--to", "png") if work.png else SHEETS)], folder)
    return cost._replace(size=total_size(folder / "output", "*.png" if work.png else "cards.pdf"))


def with_protograf(work: Work, folder: Path, python: Path) -> Cost:
    prepare(work, folder)
    cost = measure([str(python), "protograf_deck.py"], folder, CSV="cards.csv", **({"PNG": "1"} if work.png else {}))
    return cost._replace(size=total_size(folder, "*.png" if work.png else "out.pdf"))


def total_size(folder: Path, pattern: str) -> int:
    return sum(file.stat().st_size for file in folder.rglob(pattern))


def install_protograf(environment: Path) -> Path:
    python = environment.absolute() / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", PROTOGRAF], check=True)
    return python


def median(costs: list[Cost]) -> Cost:
    return sorted(costs)[len(costs) // 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7, help="runs of cardgen, of which the median counts")
    parser.add_argument("--alone", action="store_true", help="leave protograf out")
    parser.add_argument("--environment", type=Path, help="keep protograf's environment in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "workload"
        peer = None if options.alone else install_protograf(options.environment or Path(scratch) / "protograf")
        print("| Work | Tool | CPU s | Wall s | Peak MB | Output MB | Times less CPU |\n|---|---|---|---|---|---|---|")
        for work in WORKS:
            # A shared machine's speed drifts, so cardgen's runs stand on both sides of protograf's.
            before = [with_cardgen(work, folder) for _ in range(options.runs // 2)]
            theirs = with_protograf(work, folder, peer) if peer and work.compared else None
            ours = median(before + [with_cardgen(work, folder) for _ in range(options.runs - len(before))])
            print(
                f"| {work.name} | cardgen | {ours} | {f'{theirs.cpu / ours.cpu:.1f}' if theirs else ''} |", flush=True
            )
            if theirs:
                print(f"| | protograf | {theirs} | |", flush=True)
        print("\n| Command | CPU s | Wall s |\n|---|---|---|")
        for command in COMMANDS:
            costs = [measure([*CARDGEN, *command], Path(tempfile.mkdtemp(dir=scratch))) for _ in range(options.runs)]
            print(f"| `cardgen {' '.join(command)}` | {median(costs).cpu:.2f} | {median(costs).wall:.2f} |")


if __name__ == "__main__":
    main()
