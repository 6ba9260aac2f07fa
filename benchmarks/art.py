"""Measures builds with heavy art, for the second table of docs/speed.md: python benchmarks/art.py [PROFILE.icc]

With a CMYK profile, it also converts the illustrated deck for a press.
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from build import (
    CARDGEN,
    CLIP,
    MEGABYTE,
    PHOTOGRAPH,
    SHEETS,
    Cost,
    Work,
    add_art,
    compile_cardgen,
    link_photographs,
    measure,
    median,
    prepare,
    total_size,
)
from PIL import Image

TWELVE_MEGAPIXELS = 4000, 3000
TITLE = "{{ text(card.name, x=9, y=70, width=40, height=8) }}"


def build(folder: Path, *options: str) -> Cost:
    """The median of three builds, each into a new folder."""
    outputs = (tempfile.mkdtemp(dir=folder) for _ in range(3))
    return median([measure([*CARDGEN, *SHEETS, "-o", output, *options], folder) for output in outputs])


def deck(folder: Path, cards: int, art: str) -> Path:
    prepare(Work("", cards), folder)
    add_art(folder / "card.svg", "</svg>", art)
    return folder


def used(cost: Cost) -> str:
    return f"{cost.cpu:.1f} s of CPU, {cost.wall:.1f} s in all, {cost.memory / MEGABYTE:.0f} MB"


def shared_art(folder: Path) -> Iterator[tuple[str, str]]:
    dice = random.Random(1)
    paths = "".join(f'<path d="M{dice.uniform(6, 55):.2f} {dice.uniform(65, 69):.2f}l1 0l0 1z"/>' for _ in range(5000))
    photograph = PHOTOGRAPH.replace("card.name[-4:]", '"0001"')
    for name, art, cards in (
        ("One photograph", photograph, 40),
        ("One photograph", photograph, 200),
        ("5,000 paths", paths, 200),
    ):
        costs = []
        for group in "", 'clip-path="url(#round)"':
            link_photographs(deck(folder, cards, f"{CLIP}<g {group}>{art}{TITLE}</g>"), 1, (3000, 2000))
            costs.append(build(folder))
        yield (
            f"{name} and a text in a clip, {cards} cards",
            f"{used(costs[1])}: {costs[1].cpu / costs[0].cpu:.2f} times the CPU with no clip",
        )


def icons(folder: Path) -> Iterator[tuple[str, str]]:
    costs = []
    for count in 120, 1200:
        deck(folder, count, "{{ icon(card.name[-4:], x=25, y=65, size=12) }}")
        for number in range(1, count + 1):
            shape = f'<path d="M1 1H23L{number / 100} 23z"/>'
            (folder / f"icons/{number:04}.svg").write_text(
                f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">{shape}</svg>'
            )
        costs.append(build(folder))
    yield "1,200 cards with an icon each, against 120", f"{costs[1].cpu / costs[0].cpu:.1f} times the CPU"


def png_art(folder: Path) -> Iterator[tuple[str, str]]:
    link_photographs(
        deck(folder, 40, '{{ image(card.name[-4:] ~ ".png", 6, 65, 51, 18, fit="cover") }}'), 40, (1000, 700)
    )
    for file in folder.glob("*.jpg"):
        Image.open(file).save(file.with_suffix(".png"))
    files = total_size(folder, "*.png")
    measure([*CARDGEN, *SHEETS], folder)
    ratio, guide = total_size(folder, "cards.pdf") / files, total_size(folder, "print-guide.pdf") / MEGABYTE
    yield (
        f"40 cards with {files / MEGABYTE:.0f} MB of PNG art",
        f"a PDF of {ratio:.2f} times that, and a guide of {guide:.1f} MB",
    )


def photographs(folder: Path) -> Iterator[tuple[str, str]]:
    link_photographs(deck(folder, 500, PHOTOGRAPH), 500, TWELVE_MEGAPIXELS)
    cost = measure([*CARDGEN, *SHEETS], folder)
    yield "500 photographs of 12 megapixels", f"{used(cost)}: {cost.cpu / 500:.3f} s of CPU each"
    link_photographs(deck(folder, 100, PHOTOGRAPH), 100, TWELVE_MEGAPIXELS)
    measure([*CARDGEN, *SHEETS], folder)
    add_art(folder / "cards.csv", " 0050,", "er")
    yield "100 of them, built again after one cell changed", used(measure([*CARDGEN, *SHEETS], folder))


def press(folder: Path, profile: Path) -> Iterator[tuple[str, str]]:
    prepare(Work("", 100, illustrated=True), folder)
    cost = measure([*CARDGEN, "build", ".", "--to", "press", "--profile", str(profile), "--ink-limit", "240"], folder)
    yield "The 100 illustrated cards in CMYK", used(cost)


def main() -> None:
    compile_cardgen()
    print("| Work | Result |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "workload"
        parts = [part(folder) for part in (shared_art, icons, png_art, photographs)]
        for part in *parts, *(press(folder, Path(name).absolute()) for name in sys.argv[1:]):
            for work, result in part:
                print(f"| {work} | {result} |", flush=True)


if __name__ == "__main__":
    main()
