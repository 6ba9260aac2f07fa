"""The bundled templates, judged by their pixels."""

from itertools import combinations

import numpy as np
import pytest
from PIL import ImageColor

from cardgen.export.pixels import pictures
from cardgen.games.rayracers.liveries import EMBLEMS
from cardgen.render.face import Lettering
from cardgen.render.kit import Bleeds
from cardgen.render.studio import draw_game
from tests.support.rayracers import edited, opened, table

DPI = 254
PER_MM = 10
BLEED = 3.2
SIDES = ("bottom", "left", "top", "right")
"""In the order that a quarter turn counterclockwise brings them to the bottom."""
SMALL_SQUARE = {"40 x 40 mm": "small-square", "cell: 42mm": "cell: 66mm", "456 x 456": "720 x 720"}


class Drawn:
    """A game's cards as pixels, with bleed."""

    def __init__(self, opening, low_ink=False):
        self.game, self.engine = opening
        drawing = draw_game(self.game, self.engine, bleeds=Bleeds(BLEED, BLEED, BLEED), low_ink=low_ink)
        assert drawing.diagnostics == ()
        self.kit, self.deck, self.low_ink = drawing.kit, self.game.deck("racer"), low_ink
        self.designs = self.kit.deck("racer").designs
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
    return Drawn(opened())


@pytest.fixture(scope="module")
def low():
    return Drawn(opened(), low_ink=True)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    cards = table(forward=9, left=4, right_shift=4, breakthru=1)
    return Drawn(opened(edited(tmp_path_factory.mktemp("large"), SMALL_SQUARE, cards)))


@pytest.fixture(params=["full", "low", "large"])
def drawn(request):
    return request.getfixturevalue(request.param)


def test_rays_reach_just_the_sides_that_were_validated_and_run_through_the_bleed(drawn):
    for front, facts in zip(drawn.fronts, drawn.facts, strict=True):
        expected = set(SIDES) if facts["move"] == "breakthru" else {facts["entry"], facts["exit"]}
        for inward in (0.3, 0.2 - BLEED):
            assert {side for side in SIDES if drawn.has_ray(drawn.across(front, side, inward))} == expected, facts


def test_every_exit_meets_every_entry_of_its_color(drawn):
    for variant in drawn.deck.variants:
        ends = []
        for design, front, facts in zip(drawn.designs, drawn.fronts, drawn.facts, strict=True):
            for side in ("entry", "exit") if design.variant is variant else ():
                row = drawn.across(front, facts[side], 0.1)
                middle, reach = len(row) // 2, round(drawn.deck.size.width * PER_MM / 8)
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
    folder = edited(
        tmp_path,
        {"blue, green, yellow, red": ", ".join(f"{{name: {name}, color: red}}" for name in names)},
        table(forward=1),
    )
    text = (folder / "game.yaml").read_text()
    (folder / "game.yaml").write_text(text[: text.index("    blue:")] + arrows)
    fronts = Drawn(opened(folder)).fronts
    assert len(fronts) == len(EMBLEMS)
    for first, second in combinations(fronts, 2):
        differs = np.abs(first - second).mean(axis=2) > 40
        assert differs[55:110, 55:110].mean() > 0.03, "the emblem"
        assert differs[190:270, 212:252].mean() > 0.08, "the ray's pattern"


def test_the_art_fills_the_bleed(full, large):
    for front in (*full.fronts, *large.fronts):
        assert max(front[y, x].max() for y in (0, -1) for x in (0, -1)) < 100


def test_a_color_has_one_back_with_a_plain_edge(drawn):
    backs = {design.variant.id: design.back for design in drawn.designs}
    assert all(design.back is backs[design.variant.id] for design in drawn.designs)
    assert len(set(backs.values())) == len(drawn.deck.variants)
    edge = round((BLEED + 3) * PER_MM)
    for back in pixels(list(backs.values())):
        rim = np.concatenate([np.rot90(back, turn)[1:edge, 1:-1].reshape(-1, 3) for turn in range(4)])
        assert (rim == rim[0]).all()


def test_no_text_is_under_7_points(drawn):
    faces = [face for design in drawn.designs for face in (design.front, design.back)] + [drawn.kit.boards[0].face]
    for face in faces:
        letterings = [layer for layer in face.layers if isinstance(layer, Lettering)]
        sizes = [run.size * np.hypot(*layer.matrix[:2]) * 72 / 25.4 for layer in letterings for run in layer.runs]
        assert min(sizes) > 6.99


def test_the_board_has_each_colors_ray_at_its_arrows_and_nowhere_else(drawn):
    board, per_mm = drawn.game.board("arena"), 2
    (image,) = pixels([drawn.kit.boards[0].face], dpi=25.4 * per_mm, bleed=0)
    border, cell = board.grid.origin(board.size)[0], board.grid.cell
    strips = {"north": image, "south": image[::-1], "west": image.swapaxes(0, 1), "east": image.swapaxes(0, 1)[::-1]}
    for seat in drawn.engine.board_facts(board)["seats"]:
        row = strips[seat["edge"]][2]
        colored = np.abs(row - ImageColor.getrgb(seat["color"])).max(axis=1) < 60
        places = (np.flatnonzero(colored) / per_mm - border) / cell
        assert sorted(set(places.astype(int))) == list(seat["at"])
        assert np.abs(places % 1 - 0.5).max() < 0.1


def test_low_ink_takes_at_most_a_quarter_of_the_ink(full, low):
    for faces in (
        lambda drawn: [design.front for design in drawn.designs],
        lambda drawn: [drawn.designs[0].back],
        lambda drawn: [drawn.kit.boards[0].face],
    ):
        for rich, lean in zip(*(pixels(faces(drawn), dpi=50, bleed=0) for drawn in (full, low)), strict=True):
            assert ink([lean]) <= ink([rich]) / 4
            assert np.median(lean) >= 240
