"""The cards, read back as pixels and compared with the tables."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import ImageColor

from cardgen.games.line.engine import LineEngine
from cardgen.games.line.read import PATTERNS, TERRAINS
from cardgen.pdf.rasterize import pictures
from cardgen.render.face import TextLayer
from cardgen.render.render_game import render_game
from cardgen.render.rendered import Bleeds
from cardgen.units import MM_PER_POINT
from tests.support.games import read
from tests.support.line import kinds, obstacles, tricks, write_line, write_prototype

PIXELS = 5  # to the millimeter
BLEED = 4
INKS = {"red": "#e5322d", "green": "#1fa84f", "blue": "#1760d0", "yellow": "#f5b800", "purple": "#8a3fc7"}


class Rendered:
    def __init__(self, game, low_ink=False):
        game = read(game).game
        result = render_game(game, LineEngine(game), bleeds=Bleeds(BLEED, BLEED, BLEED), low_ink=low_ink)
        assert not result.diagnostics
        self.designs = {drawn.deck.name: drawn.designs for drawn in result.rendered.decks}
        faces = list(
            {face: 0 for deck in self.designs.values() for design in deck for face in (design.front, design.back)}
        )
        self.pixels = dict(zip(faces, map(np.asarray, pictures(faces, PIXELS * 25.4, BLEED)), strict=True))

    def fronts(self, *decks):
        return [(design.card, self.pixels[design.front]) for deck in decks for design in self.designs[deck]]


@pytest.fixture(scope="module")
def full():
    return Rendered("line")


@pytest.fixture(scope="module")
def low():
    return Rendered("line", low_ink=True)


@pytest.fixture(scope="module")
def prototype(tmp_path_factory):
    return Rendered(write_prototype(tmp_path_factory.mktemp("line"), [("size: poker", "size: small-square")]))


def color_extent(pixels, side, depth, color):
    """From where to where along a side a color lies, `depth` mm inside the cut (negative: in the bleed)."""
    turned = {
        "left": pixels,
        "right": pixels[:, ::-1],
        "top": pixels.swapaxes(0, 1),
        "bottom": pixels[::-1].swapaxes(0, 1),
    }
    first = round((BLEED + depth) * PIXELS)
    strip = turned[side][:, first : first + 3].astype(int)
    found = np.flatnonzero((abs(strip - ImageColor.getrgb(INKS[color])).max(axis=2) < 12).any(axis=1))
    return (found[0], found[-1]) if len(found) > PIXELS else None


@pytest.mark.parametrize("edition", ["full", "low", "prototype"])
@pytest.mark.parametrize(
    "columns", [{"left": "start", "right": "end"}, {"top": "environment", "bottom": "environment"}]
)
def test_each_card_shows_just_its_connectors_where_its_neighbors_have_theirs(request, edition, columns):
    indexes = {}
    for card, pixels in request.getfixturevalue(edition).fronts("tricks", "obstacles"):
        for side, column in columns.items():
            for depth in (-BLEED + 0.2, -0.3, 1):
                drawn = {color: found for color in INKS if (found := color_extent(pixels, side, depth, color))}
                assert drawn.keys() == kinds(card.fields.get(column, "")), (card.name, side, depth)
                for color, found in drawn.items():
                    indexes.setdefault(color, []).append(found)
    assert len(indexes) == (4 if edition == "prototype" else 3)
    for found in indexes.values():
        assert np.ptp(found, axis=0).max() <= 2
    for (_, end), (start, _) in combinations(sorted(found[0] for found in indexes.values()), 2):
        assert end < start


def test_low_ink_halves_the_ink_of_every_face(full, low):
    for deck, designs in full.designs.items():
        for full_ink, low_ink in zip(designs, low.designs[deck], strict=True):
            for faces in ((full_ink.front, low_ink.front), (full_ink.back, low_ink.back)):
                before, after = (
                    255 - edition.pixels[face].mean() for edition, face in zip((full, low), faces, strict=True)
                )
                assert after <= before / 2, full_ink.card.name


def test_backs_are_alike_in_a_deck_and_plain_for_three_millimeters_each_side_of_the_cut(full, low):
    for edition in (full, low):
        for designs in edition.designs.values():
            (back,) = {design.back for design in designs}
            pixels, edge = edition.pixels[back].copy(), (BLEED + 3) * PIXELS
            pixels[edge:-edge, edge:-edge] = pixels[2, 2]
            assert (pixels[1:-1, 1:-1] == pixels[2, 2]).all()


@pytest.mark.parametrize("size", ["poker", "mini", "tarot", "small-square", "88 x 63 mm", "32 x 45 mm"])
def test_the_player_aid_fits_any_card(tmp_path, size):
    game = read(write_line(tmp_path, edits=[("size: poker", f"size: {size}")])).game
    result = render_game(replace(game, decks=(game.deck("identity"),)), LineEngine(game))
    assert not result.diagnostics
    layers = [layer for layer in result.rendered.decks[0].designs[0].back.layers if isinstance(layer, TextLayer)]
    assert "3,6,9" in "".join(run.text for layer in layers for run in layer.runs).replace(" ", "")


def test_no_two_cards_have_the_same_picture(full):
    middles = [
        (card.name, pixels[100:330:4, 90:265:4].astype(int)) for card, pixels in full.fronts("tricks", "obstacles")
    ]
    for (name, one), (other_name, other) in combinations(middles, 2):
        assert (abs(one - other).max(axis=2) > 40).mean() > 0.1, (name, other_name)


def test_no_text_is_under_seven_points(full, prototype):
    faces = [*full.pixels, *prototype.pixels]
    layers = [layer for face in faces for layer in face.layers if isinstance(layer, TextLayer)]
    sizes = [run.size * layer.matrix.scale / MM_PER_POINT for layer in layers for run in layer.runs]
    assert min(sizes) >= 6.99


def test_every_pattern_and_terrain_differs_from_the_others_without_color(tmp_path):
    game = write_line(
        tmp_path,
        tricks(*((f"T{n}", 9, 1, f"c{n}", f"c{n}", f"e{n}") for n in range(8))),
        obstacles(*((f"O{n}", 2, f"e{n}") for n in range(8))),
    )
    spec = (game / "game.yaml").read_text().split("settings:")[0] + "settings:\n  skateboards:\n"
    spec += "".join(f"    c{n}: {{color: red, pattern: {name}}}\n" for n, name in enumerate(PATTERNS))
    spec += "  environments:\n" + "".join(
        f"    e{n}: {{color: red, terrain: {terrain}}}\n" for n, terrain in enumerate(TERRAINS)
    )
    (game / "game.yaml").write_text(spec)
    boards, signs, cut = [], [], BLEED * PIXELS
    for _, pixels in Rendered(game).fronts("tricks"):
        top, _ = color_extent(pixels, "left", -1, "red")
        left, _ = color_extent(pixels, "top", -1, "red")
        boards.append(pixels[top : top + 3 * PIXELS, cut : cut + 4 * PIXELS, 1] > 150)
        signs.append(pixels[cut + 3 * PIXELS : cut + 7 * PIXELS, left : left + 5 * PIXELS, 1] > 150)
    for shapes in (boards, signs):
        assert min((one != other).mean() for one, other in combinations(shapes, 2)) > 0.04


def test_the_kind_column_and_then_the_name_choose_the_picture(tmp_path):
    rows = [("Zap", ""), ("Zap", "grind"), ("Zap Grind", ""), ("Zap Grind", "grind"), ("Zap Grind", "manual")]
    deck = "name,count,points,start,end,environment,kind\n" + "".join(f"{n},11,1,red,red,red,{k}\n" for n, k in rows)
    game = read(write_line(tmp_path, deck)).game
    faces = [design.front for design in render_game(game, LineEngine(game)).rendered.deck("tricks").designs]
    assert [faces.index(face) for face in faces] == [0, 1, 2, 2, 4]
