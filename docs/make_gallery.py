"""Draws the gallery's pictures from real builds: python docs/make_gallery.py"""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import pypdfium2
from PIL import Image

import cardgen

IMAGES = Path(__file__).parent / "images"
GROUND, GAP = "#d9dbe1", 14
TRICKS = ("kick-flip", "nollie", "melon", "feeble-grind", "board-slide")
OBSTACLES = ("parking-lot", "manual-pad", "half-pipe", "rail", "ledge")
RACERS = ("blue-forward", "green-left-turn", "yellow-right-turn-reverse", "red-breakthru", "blue-back", "red-back")
# Rows of RayRacers cards, each with the quarter turns clockwise at which it lies.
RACE = (
    "blue-forward 1, blue-forward 1, blue-right-turn 1, green-back 0, red-right-turn 0, red-forward 1, "
    "red-left-turn-reverse 1, yellow-forward 2",
    "green-forward 1, green-right-turn 1, blue-left-turn 2, blue-forward 1, blue-breakthru 1, blue-forward-reverse 1, "
    "blue-right-turn 1, yellow-left-turn 2",
)


def joined(pictures: Sequence[Image.Image], across: bool = True, gap: int = 0) -> Image.Image:
    """Side by side at one height, or one under another at one width."""
    if not across:
        turned = [picture.transpose(Image.Transpose.TRANSPOSE) for picture in pictures]
        return joined(turned, gap=gap).transpose(Image.Transpose.TRANSPOSE)
    height = pictures[0].height
    scaled = [it.resize((round(it.width * height / it.height), height), Image.Resampling.LANCZOS) for it in pictures]
    whole, x = Image.new("RGB", (sum(it.width + gap for it in scaled) + gap, height + 2 * gap), GROUND), gap
    for picture in scaled:
        whole.paste(picture, (x, gap))
        x += picture.width + gap
    return whole


def page(file: Path, number: int = 1) -> Image.Image:
    with pypdfium2.PdfDocument(file) as pdf:
        return pdf[number - 1].render(scale=2).to_pil()


def card(out: Path, deck: str, name: str, turns: int = 0) -> Image.Image:
    game = "rayracers" if deck == "racer" else "line"
    file = name.replace("-back", "-forward-back") if name.endswith("-back") else f"{name}-front"
    return Image.open(out / game / "png" / deck / f"{file}.png").rotate(-90 * turns)


def cards(out: Path) -> Image.Image:
    rows = [[cell.split() for cell in row.split(", ")] for row in RACE]
    race = [joined([card(out, "racer", name, int(turns)) for name, turns in row], gap=3) for row in rows]
    return joined([joined([card(out, "tricks", name) for name in TRICKS], gap=5), joined(race, False)], False, 3 * GAP)


def save(name: str, picture: Image.Image, width: int = 1300) -> None:
    small = picture.resize((width, round(picture.height * width / picture.width)), Image.Resampling.LANCZOS)
    small.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE).save(
        IMAGES / f"{name}.png", optimize=True
    )


def main(scratch: Path) -> None:
    full, thrifty = scratch / "full", scratch / "thrifty"
    for game in ("rayracers", "line"):
        cardgen.build(game, full, to=["pdf", "png", "box"])
        cardgen.build(game, thrifty, to=["pdf", "png"], low_ink=True, backs="fold")
    rays, line = full / "rayracers", full / "line"
    save("cards", cards(full))
    save("low-ink", cards(thrifty))
    rows = [
        [card(full, deck, name) for name in names] for deck, names in (("tricks", TRICKS), ("obstacles", OBSTACLES))
    ]
    save("line", joined([joined(row, gap=5) for row in rows], False), 1000)
    save("rayracers", joined([card(full, "racer", name) for name in RACERS], gap=GAP))
    pages = {
        "sheets": [page(rays / "racer.pdf", 3), page(rays / "racer.pdf", 4), page(line / "tricks.pdf", 5)],
        "board": [Image.open(rays / "png/arena.png"), page(rays / "arena.pdf"), page(rays / "arena.pdf", 2)],
        "rulebooks": [page(rays / "rules.pdf"), page(line / "rules.pdf"), page(line / "rules.pdf", 3)],
        "guide": [page(rays / "print-guide.pdf"), page(rays / "print-guide.pdf", 2), page(thrifty / "line/tricks.pdf")],
        "boxes": [page(rays / "racer-box.pdf"), page(line / "tricks-box.pdf")],
    }
    for name, row in pages.items():
        save(
            name,
            joined([picture.resize((picture.width * 1600 // picture.height, 1600)) for picture in row], gap=3 * GAP),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
