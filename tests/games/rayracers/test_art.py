"""The bundled templates, checked by their pixels."""

from itertools import combinations

import numpy as np
import pytest
from PIL import ImageColor

from cardgen.games.rayracers.read import EMBLEMS
from cardgen.pdf.rasterize import pictures
from cardgen.render.face import TextLayer
from cardgen.render.render_game import render_game
from cardgen.render.rendered import Bleeds
from tests.support.rayracers import cards_csv, load_game, write_rayracers

DPI = 254
PER_MM = 10
BLEED = 3.2
SIDES = ("bottom", "left", "top", "right")
"""In the order that a quarter turn counterclockwise brings them to the bottom."""
SMALL_SQUARE = {"40 x 40 mm": "small-square", "cell: 42mm": "cell: 66mm", "456 x 456": "720 x 720"}


class Rendered:
    """A game's cards as pixels, with bleed."""

    def __init__(self, loaded, low_ink=False):
        self.game, self.engine = loaded
        result = render_game(self.game, self.engine, bleeds=Bleeds(BLEED, BLEED, BLEED), low_ink=low_ink)
        assert result.diagnostics == ()
        self.rendered, self.deck, self.low_ink = result.rendered, self.game.deck("racer"), low_ink
        self.designs = self.rendered.deck("racer").designs
        self.fronts = pixels([design.front for design in self.designs])
        self.facts = [self.engine.card_facts(self.deck, design.card, design.variant) for design in self.designs]

    def across(self, front, side, inward=0.0):
        """The row of pixels that runs along a side, `inward` mm from the trim."""
        return np.rot90(front, SIDES.index(side))[-1 - round((BLEED + inward) * PER_MM)]

    def has_ray(self, row):
        """Whether the middle of a row is plainly not the ground."""
        middle, reach = len(row) // 2, round(self.deck.size.width * PER_MM / 20)
        ground = 255 if self.low_ink else 0
        return np.abs(row[middle - reach : middle + reach] - ground).max(axis=1).mean() > 40 + 110 * (not self.low_ink)


def pixels(faces, dpi=DPI, bleed=BLEED):
    return [np.asarray(image.convert("RGB"), dtype=np.int16) for image in pictures(faces, dpi, bleed)]


def ink(images):
    return np.mean([1 - image.mean() / 255 for image in images])


@pytest.fixture(scope="module")
def full():
    return Rendered(load_game())


@pytest.fixture(scope="module")
def low():
    return Rendered(load_game(), low_ink=True)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    cards = cards_csv(forward=9, left=4, right_shift=4, breakthru=1)
    return Rendered(load_game(write_rayracers(tmp_path_factory.mktemp("large"), SMALL_SQUARE, cards)))


@pytest.fixture(params=["full", "low", "large"])
def edition(request):
    return request.getfixturevalue(request.param)


def test_rays_reach_just_the_sides_that_were_validated_and_run_through_the_bleed(edition):
    for front, facts in zip(edition.fronts, edition.facts, strict=True):
        expected = set(SIDES) if facts["move"] == "breakthru" else {facts["entry"], facts["exit"]}
        for inward in (0.3, 0.2 - BLEED):
            assert {side for side in SIDES if edition.has_ray(edition.across(front, side, inward))} == expected, facts


def test_every_exit_meets_every_entry_of_its_color(edition):
    for variant in edition.deck.variants:
        ends = []
        for design, front, facts in zip(edition.designs, edition.fronts, edition.facts, strict=True):
            for side in ("entry", "exit") if design.variant is variant else ():
                row = edition.across(front, facts[side], 0.1)
                middle, reach = len(row) // 2, round(edition.deck.size.width * PER_MM / 8)
                ends.append(row[middle - reach : middle + reach][:: 1 if side == "entry" else -1])
                rim = row[middle + round(reach * 0.38)]
                assert np.abs(rim - ImageColor.getrgb(facts["color"])).max() < 40
        assert max(np.abs(first - second).mean() for first, second in combinations(ends, 2)) < 8


def test_arrows_point_from_entry_to_exit(full):
    for front, facts in zip(full.fronts, full.facts, strict=True):
        for side, widens_inward in ((facts["entry"], False), (facts["exit"], True)):
            rows = (full.across(front, side, inward / 2)[172:292] for inward in range(6, 26))
            spans = [np.ptp(white) if len(white := np.flatnonzero(row.min(axis=1) > 245)) else 0 for row in rows]
            # An arrow swells slowly from its tip to its barbs, and ends there at once.
            steps = np.diff(spans)
            assert (-steps.min() > steps.max()) == widens_inward, facts


def test_only_reverses_have_the_gear_shift(full):
    for front, facts in zip(full.fronts, full.facts, strict=True):
        center = front[182:282, 182:282]
        assert ((center.min(axis=2) > 245).mean() > 0.5) == facts["reverse"]


def test_colors_differ_in_shape_when_they_do_not_differ_in_ink(tmp_path):
    names = [f"c{number}" for number in range(len(EMBLEMS))]
    arrows = "".join(f"    {name}: {{edge: north, at: {at}}}\n" for at, name in enumerate(names))
    folder = write_rayracers(
        tmp_path,
        {"blue, green, yellow, red": ", ".join(f"{{name: {name}, color: red}}" for name in names)},
        cards_csv(forward=1),
    )
    text = (folder / "game.yaml").read_text()
    (folder / "game.yaml").write_text(text[: text.index("    blue:")] + arrows)
    fronts = Rendered(load_game(folder)).fronts
    assert len(fronts) == len(EMBLEMS)
    for first, second in combinations(fronts, 2):
        differs = np.abs(first - second).mean(axis=2) > 40
        assert differs[55:110, 55:110].mean() > 0.03, "the emblem"
        assert differs[190:270, 212:252].mean() > 0.08, "the ray's pattern"


def test_the_art_fills_the_bleed(full, large):
    for front in (*full.fronts, *large.fronts):
        assert max(front[y, x].max() for y in (0, -1) for x in (0, -1)) < 100


def test_a_color_has_one_back_with_a_plain_edge(edition):
    backs = {design.variant.id: design.back for design in edition.designs}
    assert all(design.back is backs[design.variant.id] for design in edition.designs)
    assert len(set(backs.values())) == len(edition.deck.variants)
    edge = round((BLEED + 3) * PER_MM)
    for back in pixels(list(backs.values())):
        rim = np.concatenate([np.rot90(back, turn)[1:edge, 1:-1].reshape(-1, 3) for turn in range(4)])
        assert (rim == rim[0]).all()


def test_no_text_is_under_7_points(edition):
    faces = [face for design in edition.designs for face in (design.front, design.back)] + [
        edition.rendered.boards[0].face
    ]
    for face in faces:
        texts = [layer for layer in face.layers if isinstance(layer, TextLayer)]
        sizes = [run.size * np.hypot(*layer.matrix[:2]) * 72 / 25.4 for layer in texts for run in layer.runs]
        assert min(sizes) > 6.99


def test_the_board_has_each_colors_ray_at_its_arrows_and_nowhere_else(edition):
    board, per_mm = edition.game.board("arena"), 2
    (image,) = pixels([edition.rendered.boards[0].face], dpi=25.4 * per_mm, bleed=0)
    border, cell = board.grid.origin(board.size)[0], board.grid.cell
    strips = {"north": image, "south": image[::-1], "west": image.swapaxes(0, 1), "east": image.swapaxes(0, 1)[::-1]}
    seats = edition.engine.board_facts(board)["seats"]
    assert [seat["edge"] for seat in seats] == ["north", "south", "east", "west"]
    for seat in seats:
        row = strips[seat["edge"]][2]
        colored = np.abs(row - ImageColor.getrgb(seat["color"])).max(axis=1) < 60
        places = (np.flatnonzero(colored) / per_mm - border) / cell
        assert sorted(set(places.astype(int))) == list(seat["at"])
        assert np.abs(places % 1 - 0.5).max() < 0.1


def test_low_ink_takes_at_most_a_quarter_of_the_ink(full, low):
    for faces in (
        lambda edition: [design.front for design in edition.designs],
        lambda edition: [edition.designs[0].back],
        lambda edition: [edition.rendered.boards[0].face],
    ):
        for full_ink, low_ink in zip(
            *(pixels(faces(edition), dpi=50, bleed=0) for edition in (full, low)), strict=True
        ):
            assert ink([low_ink]) <= ink([full_ink]) / 4
            assert np.median(low_ink) >= 240
