"""Builds the deck in workload/ with cardgen, Typst and protograf, and prints the tables of docs/speed.md.

Run it on a quiet Linux machine that has DejaVu Sans, which protograf's deck is set in.
"""

import argparse
import compileall
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

WORKLOAD = Path(__file__).parent / "workload"
PROTOGRAF = "protograf==0.5.2"
CARDGEN = (sys.executable, "-m", "cardgen")
SHEETS = ("build", ".", "--bleed", "3mm", "--margin", "1mm")
MEGABYTE = 1_000_000
CLIP = '<clipPath id="round"><rect x="6" y="65" width="51" height="18" rx="3"/></clipPath>'
PHOTOGRAPH = '{{ image(card.name[-4:] ~ ".jpg", x=6, y=65, width=51, height=18, fit="cover") }}'
TYPST_PHOTOGRAPH = (
    '  at(6, 65, block(radius: 3mm, clip: true, image(c.name.slice(-4) + ".jpg", width: 51mm, height: 18mm)))\n'
)


class Work(NamedTuple):
    name: str
    rows: int
    copies: int = 1
    png: bool = False
    illustrated: bool = False
    protograf: bool = True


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
    Work("20,000 cards", 20_000, protograf=False),
    Work("100 illustrated cards", 100, illustrated=True, protograf=False),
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
    if work.illustrated:
        link_photographs(folder, work.rows, (3000, 2000))
        add_art(folder / "card.svg", "</svg>", f'{CLIP}<g clip-path="url(#round)">{PHOTOGRAPH}</g>')
        add_art(folder / "deck.typ", "  at(6, 42,", TYPST_PHOTOGRAPH)


def add_art(file: Path, before: str, art: str) -> None:
    file.write_text(file.read_text().replace(before, art + before))


def link_photographs(folder: Path, count: int, size: tuple[int, int]) -> None:
    """`0001.jpg` and so on, all different. They are made once, and kept beside the folder."""
    from PIL import Image

    for number in range(1, count + 1):
        if not (kept := folder.parent / f"{size[0]}-{number}.jpg").exists():
            small = size[0] // 5, size[1] // 5
            grain = Image.frombytes("RGB", small, random.Random(number).randbytes(small[0] * small[1] * 3))
            grain.resize(size, Image.Resampling.BICUBIC).save(kept, quality=85)
        (folder / f"{number:04}.jpg").hardlink_to(kept)


def with_cardgen(work: Work, folder: Path) -> Cost:
    prepare(work, folder)
    cost = measure([*CARDGEN, *(("build", ".", "--to", "png") if work.png else SHEETS)], folder)
    return cost._replace(size=total_size(folder / "output", "*.png" if work.png else "cards.pdf"))


def with_typst(work: Work, folder: Path) -> Cost:
    prepare(work, folder)
    (folder / "fonts").mkdir()
    shutil.copy(next(Path(str(files("fontpkg_fira_sans"))).rglob("FiraSans-Regular.ttf")), folder / "fonts")
    return measure([sys.executable, "typst_deck.py", "fonts"], folder)._replace(size=total_size(folder, "typst.pdf"))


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


def compare(work: Work, folder: Path, runs: int, protograf: Path | None) -> None:
    """A shared machine's speed drifts, so runs take turns with Typst's, and protograf's stands in their middle."""
    ours, typst, slow = [], [], None
    for run in range(runs):
        ours.append(with_cardgen(work, folder))
        typst += [] if work.png else [with_typst(work, folder)]
        if run == runs // 2 and protograf and work.protograf:
            slow = with_protograf(work, folder, protograf)
    print(f"| {work.name} | cardgen | {median(ours)} | |", flush=True)
    if typst:
        ratio = statistics.median(a.cpu / b.cpu for a, b in zip(ours, typst, strict=True))
        print(f"| | Typst | {median(typst)} | {ratio:.2f} |", flush=True)
    if slow:
        print(f"| | protograf | {slow} | {median(ours).cpu / slow.cpu:.3f} |", flush=True)


def compile_cardgen() -> None:
    """As pip does when it installs. A checkout might otherwise be compiled again in each run."""
    compileall.compile_dir(str(files("cardgen")), quiet=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7, help="runs of cardgen and of Typst, of which the median counts")
    parser.add_argument("--no-protograf", action="store_true", help="leave protograf out")
    parser.add_argument("--environment", type=Path, help="keep protograf's environment in this folder")
    options = parser.parse_args()
    compile_cardgen()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "workload"
        peer = None if options.no_protograf else install_protograf(options.environment or Path(scratch) / "protograf")
        print("| Work | Tool | CPU s | Wall s | Peak MB | Output MB | cardgen's CPU over its |\n" + "|---" * 7 + "|")
        for work in WORKS:
            compare(work, folder, options.runs, peer)
        print("\n| Command | CPU s | Wall s |\n|---|---|---|")
        for command in COMMANDS:
            costs = [measure([*CARDGEN, *command], Path(tempfile.mkdtemp(dir=scratch))) for _ in range(options.runs)]
            print(f"| `cardgen {' '.join(command)}` | {median(costs).cpu:.2f} | {median(costs).wall:.2f} |")


if __name__ == "__main__":
    main()
