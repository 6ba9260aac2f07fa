"""The games in examples/."""

import math
import shutil
from pathlib import Path

import pytest

from cardgen.export.pixels import pictures
from cardgen.pipeline.checking import check_game
from tests.support.cli import run
from tests.support.games import codes
from tests.support.kits import edit
from tests.support.pdf import Pdf

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.parametrize(("name", "deck", "word"), [("brookside", "tiles", "Mill"), ("last-light", "night", "Peril")])
def test_each_passes_strict_and_builds_on_two_sheets(tmp_path, config_home, name, deck, word):
    assert run("validate", EXAMPLES / name, "--strict").code == 0
    assert run("build", EXAMPLES / name, "-o", tmp_path).code == 0
    assert len(Pdf(tmp_path / name / f"{deck}.pdf").pages) == 4
    (rules,) = Pdf(tmp_path / name / "rules.pdf").pages
    assert word in rules.text


def test_brookside_draws_the_sides_that_are_checked():
    designs = check_game(EXAMPLES / "brookside").kit.decks[0].designs
    colors = {"meadow": (207, 227, 154), "wood": (60, 125, 72), "lane": (246, 231, 191), "brook": (109, 187, 227)}
    for design, image in zip(designs, pictures([it.front for it in designs], 30), strict=True):
        middle, end = image.width // 2, image.width - 2
        for side, at in {
            "top": (middle, 1),
            "right": (end, middle),
            "bottom": (middle, end),
            "left": (1, middle),
        }.items():
            pixel = image.getpixel(at)[:3]
            drawn = min(colors, key=lambda kind, pixel=pixel: math.dist(colors[kind], pixel))
            assert drawn == design.card.fields[side], (design.card.name, side)


def test_a_tile_that_nothing_joins_is_refused(tmp_path):
    game = shutil.copytree(EXAMPLES / "brookside", tmp_path / "game")
    edit(game / "game.yaml", "lane, brook]", "lane, brook, cliff]")
    edit(game / "tiles.csv", "Fork,1,brook", "Fork,1,cliff")
    assert codes(check_game(game, draw=False)) == ["dead-connector"]
