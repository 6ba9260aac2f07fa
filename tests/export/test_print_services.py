import csv
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import cardgen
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
def test_a_size_that_is_not_offered_is_refused_with_the_nearest(tmp_path, service):
    result = run("build", numbered_game(tmp_path, 1, size="64 x 89 mm"), "--to", service, "-o", tmp_path / "out")
    assert result.code == 2
    assert "game.yaml:6, write `size: poker`" in result.err
    assert "64 x 89 mm" in result.err
    assert written(tmp_path / "out") == {}


@pytest.mark.parametrize(("service", "column", "side"), [("gamecrafter", 1, 450), ("makeplayingcards", 2, 822)])
def test_the_recipe_for_ordering_rayracers(tmp_path, service, column, side):
    game = tmp_path / "my-racers"
    assert run("new", game, "--from", "rayracers").code == 0
    manual = (Path(__file__).parents[2] / "docs/exporting.md").read_text(encoding="utf-8")
    recipe = re.findall(r"(?m)^\| `(\w+: .+)` \| `(.+)` \| `(.+)` \|$", manual)
    assert len(recipe) == 3
    for row in recipe:
        edit(game / "game.yaml", row[0], row[column])
    assert run("validate", game, "--strict").code == 0
    built = Built(game, "--to", service)
    assert "warning" not in built.said
    rows = counts(built.folder / service / "racer")[1:]
    assert sum(int(count) for _, _, count in rows) == 160
    assert {opened(built.folder / service / "racer" / name).size for row in rows for name in row[:2]} == {(side, side)}
    assert ("Quad-Fold Game Board, 5475 x 5475" in built.said) == (service == "gamecrafter")


def one_piece(tmp_path, keys, section="decks"):
    spec = f"{section}: {{a: {{{'cards: [A], back: f.svg, ' * (section == 'decks')}front: f.svg, {keys}}}}}"
    return write_game(
        tmp_path / "g", {"game.yaml": spec, "f.svg": face(more='<rect x="20" y="20" width="9" height="9"/>')}
    )


@pytest.mark.parametrize(
    ("keys", "product", "pixels"),
    [
        ("shape: circle, size: 3.5in", "Circle Deck", (1125, 1125)),
        ("shape: circle, size: 19mm, piece: token", "Medium Circle Chit", (300, 300)),
        ("size: 1x1in", "Large Square Chit", (375, 375)),
        ("size: small-square", "Small Square Deck", (825, 825)),
        ("size: small-square, piece: tile", "Medium Square Tile", (825, 825)),
        ("size: poker, piece: tile", "Poker Deck", (825, 1125)),
        ("shape: hex, size: 3.25in", "Hex Deck", (1200, 1050)),
        ("shape: flat-hex, size: 3.25in, piece: tile", "Large Hex Tile", (1200, 1050)),
        ("shape: hex, size: 55mm", "Medium Hex Tile", (825, 750)),
        ("shape: flat-hex, size: 57mm", "Medium Hex Tile", (825, 750)),
        ("size: 5.5x3.5in", "Jumbo Deck", (1125, 1725)),
        ("size: 4x4in", "Small Square Mat", (1275, 1275)),
    ],
)
def test_each_piece_gets_its_product_in_the_middle_and_unstretched(tmp_path, keys, product, pixels):
    game = one_piece(tmp_path, keys)
    built, (width, height) = Built(game, "--to", "gamecrafter"), cardgen.load(game).decks[0].size
    picture = opened(built.folder / "gamecrafter/a/a-front.png")
    assert f"upload as {product}," in built.said and picture.size == pixels
    if (width > height) != (pixels[0] > pixels[1]):
        picture = picture.rotate(90, expand=True)
    left, top = (picture.width - width * 300 / 25.4) / 2, (picture.height - height * 300 / 25.4) / 2
    assert red_box(picture) == pytest.approx([at + mm * 300 / 25.4 for mm in (2, 8) for at in (left, top)], abs=1.5)


@pytest.mark.parametrize(
    "keys", ["shape: circle, size: 22mm", "shape: hex, size: 50mm", "size: 130x90mm", "size: 40x40mm"]
)
def test_the_line_that_a_refusal_gives_makes_the_piece_fit(tmp_path, keys):
    refusal = run("build", one_piece(tmp_path, keys), "--to", "gamecrafter", "-o", tmp_path / "out")
    name, size = re.search(r"the nearest is (.+?) \(.*game\.yaml:1, write `(.+)`", refusal.err).groups()
    assert name in Built(one_piece(tmp_path, re.sub("size.*", size, keys)), "--to", "gamecrafter").said


def test_a_board_is_taken_at_their_size_and_else_left_out_with_the_nearest(tmp_path):
    built = Built(one_piece(tmp_path, "size: 18x9in, count: 2", "boards"), "--to", "gamecrafter")
    assert opened(built.folder / "gamecrafter/a.png").size == (2775, 5475) and "2 boards" in built.said
    built = Built(one_piece(tmp_path, "size: 450x220mm", "boards"), "--to", "gamecrafter")
    assert "a is left out" in built.said and "write `size: 18 x 9 in`" in built.said
    assert not (built.folder / "gamecrafter/a.png").exists()


@pytest.mark.parametrize(("files", "backs"), [(FACES, ["back.png"]), ({}, ["1[back].png", "2[back].png"])])
def test_bulk_names_carry_sides_and_counts(tmp_path, files, backs):
    game = numbered_game(tmp_path, 2, count=3, files=files)
    plain = written(Built(game, "--to", "gamecrafter").folder / "gamecrafter/cards")
    built = Built(game, "--to", "gamecrafter,makeplayingcards", "--bulk-names")
    bulk = written(built.folder / "gamecrafter/cards")
    assert set(bulk) == {"1[face,3].png", "2[face,3].png", "counts.csv", *backs}
    assert (bulk["2[face,3].png"], bulk[backs[-1]]) == (plain["2-front.png"], plain["2-back.png"])
    assert counts(built.folder / "gamecrafter/cards")[2] == ["2[face,3].png", backs[-1], "3"]
    assert set(written(built.folder / "makeplayingcards/cards")) == set(plain)
