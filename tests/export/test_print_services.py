import csv
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support.cli import run
from tests.support.exports import BACK, FACES, GROUND, face, opened, red_box
from tests.support.games import write_game
from tests.support.sheets import Built, numbered_game
from tests.support.tiny_game import edit, written

SIZES = {
    "gamecrafter": {
        "poker": (825, 1125),
        "tcg": (825, 1125),
        "mini": (600, 825),
        "square": (1125, 1125),
        "small-square": (825, 825),
        "bridge": (750, 1125),
        "tarot": (900, 1500),
    },
    "makeplayingcards": {
        "poker": (822, 1122),
        "tcg": (816, 1110),
        "mini": (597, 822),
        "small-square": (822, 822),
        "bridge": (747, 1122),
        "tarot": (897, 1497),
    },
}
TRIM_WIDTHS = {"poker": 750, "tcg": 744, "mini": 525, "square": 1050, "small-square": 750, "bridge": 675, "tarot": 825}
MM = 300 / 25.4


def counts(folder):
    with (folder / "counts.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("service", SIZES)
def test_every_size_is_exact_unstretched_and_has_art_to_its_edge(tmp_path, service):
    decks = "".join(f"  {size}: {{cards: [a], size: {size}, front: front.svg}}\n" for size in SIZES[service])
    to_the_bleed = face().replace("-10", "{{ -bleed }}").replace("+ 20", "+ 2 * bleed")
    game = write_game(tmp_path / "sizes", {"game.yaml": f"name: Sizes\ndecks:\n{decks}", "front.svg": to_the_bleed})
    built = Built(game, "--to", service)
    assert "warning" not in built.said
    for size, pixels in SIZES[service].items():
        image = opened(built.folder / service / size / "a-front.png")
        assert (image.size, image.mode) == (pixels, "RGB")
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
        left, _, right, _ = red_box(image)
        bleed = (pixels[0] - TRIM_WIDTHS[size]) / 2
        assert (left, right) == pytest.approx((bleed + 2 * MM, bleed + 8 * MM), abs=1)
        rows = np.asarray(image)
        assert all((edge == GROUND).all() for edge in (rows[0], rows[-1], rows[:, 0], rows[:, -1]))


def test_a_landscape_card_has_both_its_tops_on_one_edge(tmp_path):
    folder = Built(numbered_game(tmp_path, 1, size="3.5 x 2.5 in", files=FACES), "--to", "gamecrafter").folder
    front, back = (opened(folder / f"gamecrafter/cards/1-{side}.png") for side in ("front", "back"))
    assert front.size == back.size == (825, 1125)
    assert back.getpixel((400, 500)) == BACK
    near = 37.5 + 2 * MM
    # The top left is at the top right of the front. Seen from the back, that long edge is the left one.
    assert (red_box(front)[2], red_box(front)[1]) == pytest.approx((825 - near, near), abs=1)
    assert (red_box(back)[0], red_box(back)[3]) == pytest.approx((near, 1125 - near), abs=1)


def test_counts_name_each_design_and_a_part_of_a_deck_has_its_own_folder(tmp_path):
    files = {
        "cards.csv": "name,count\nb,3\nshelved,0\na,1\n",
        "back.svg": f'{{% if card.name == "b" %}}{face()}{{% endif %}}',
    }
    game = numbered_game(tmp_path, files=FACES | files, more="    variants: [red, blue]\n")
    built = Built(game, "--to", "makeplayingcards")
    assert "2 cards with no back" in built.said
    Built(game, "--to", "makeplayingcards", "--only", "cards/blue")
    red, blue = ([[f"{v}-b-front.png", f"{v}-b-back.png", "3"], [f"{v}-a-front.png", "", "1"]] for v in ("red", "blue"))
    assert counts(built.folder / "makeplayingcards/cards") == [["front", "back", "count"], *red, *blue]
    assert counts(built.folder / "makeplayingcards/cards-only")[1:] == blue


def test_a_low_dpi_for_another_format_does_not_blur_an_upload(tmp_path):
    stripes = Image.new("RGB", (900, 1200))
    stripes.paste(GROUND, (0, 0, 450, 1200))
    game = numbered_game(tmp_path, 1, back=False, files={"front.svg": face(more='{{ image("a.png", 0, 0, 63, 84) }}')})
    stripes.save(game / "a.png")
    plain = written(Built(game, "--to", "gamecrafter").folder)
    assert written(Built(game, "--to", "gamecrafter", "--dpi", "20").folder) == plain


@pytest.mark.parametrize("service", SIZES)
def test_a_size_that_is_not_offered_is_refused_with_those_that_are(tmp_path, service):
    result = run("build", numbered_game(tmp_path, 1, size="64 x 89 mm"), "--to", service, "-o", tmp_path / "out")
    assert result.code == 2
    assert all(f"{size} (" in result.err for size in SIZES[service])
    assert "64 x 89 mm" in result.err
    assert written(tmp_path / "out") == {}


def test_the_recipe_for_ordering_rayracers(tmp_path):
    game = tmp_path / "big-racers"
    assert run("new", game, "--from", "rayracers").code == 0
    manual = (Path(__file__).parents[2] / "docs/exporting.md").read_text(encoding="utf-8")
    recipe = re.findall(r"^\| `([^`]+)` \| `([^`]+)` \|$", manual.partition("### Ordering RayRacers")[2], re.MULTILINE)
    assert len(recipe) == 3
    for old, new in recipe:
        edit(game / "game.yaml", old, new)
    assert run("validate", game, "--strict").code == 0
    built = Built(game, "--to", "gamecrafter", "--only", "racer")
    assert "warning" not in built.said
    rows = counts(built.folder / "gamecrafter/racer")[1:]
    assert sum(int(count) for _, _, count in rows) == 160
    assert {opened(built.folder / "gamecrafter/racer" / name).size for row in rows for name in row[:2]} == {(825, 825)}
    assert len(Built(game, "--only", "arena")["arena"].pages) > 6
