"""Outlines and grids, against svgelements' reading of their paths and against plain distances."""

import math
import random

import pytest
from svgelements import Path

from cardgen.model.game import Grid
from cardgen.model.outline import Outline, signed_area
from cardgen.units import Rect, Size

ELL = Outline.custom(((0, 0), (10, 0), (10, 20), (30, 20), (30, 30), (0, 30)))
CONVEX = [*(Outline.regular(kind, 30) for kind in ("circle", "hex", "flat-hex")), Outline.rectangle(Size(30, 40), 5)]
AREAS = [math.pi * 225, 450 * math.sqrt(3), 450 * math.sqrt(3), 1200 - 100 + 25 * math.pi, 500]


@pytest.mark.parametrize(("outline", "area"), list(zip([*CONVEX, ELL], AREAS, strict=True)))
def test_the_path_and_the_polygon_fill_the_box_clockwise(outline, area):
    assert Path(outline.path).bbox() == pytest.approx((0, 0, *outline.size), abs=1e-3)
    assert Rect.around(outline.polygon) == pytest.approx(outline.box, abs=1e-5)
    assert signed_area(outline.polygon) == pytest.approx(area, rel=1e-3)
    assert signed_area(outline.mirrored().polygon) == pytest.approx(area, rel=1e-3)


@pytest.mark.parametrize("outline", CONVEX)
@pytest.mark.parametrize("distance", [0, 2, -3])
def test_formulas_agree_with_the_offset_polygon(outline, distance):
    exact, general = outline.grown(distance), Outline.custom(outline.polygon).grown(distance)
    chance = random.Random(1)
    points = [(chance.uniform(-3, 38), chance.uniform(-3, 43)) for _ in range(1000)]
    assert sum(exact.contains(*at) != general.contains(*at) for at in points) <= 2


def test_a_box_across_a_notch_is_not_held():
    notched = Outline.custom(((0, 0), (10, 0), (15, 20), (20, 0), (30, 0), (30, 30), (0, 30)))
    assert not notched.holds(Rect(2, 2, 26, 5))
    assert notched.touches(Rect(2, 2, 26, 5))
    assert notched.holds(Rect(2, 22, 26, 5))
    assert not notched.touches(Rect(14, 1, 2, 2))
    assert notched.touches(Rect(-5, -5, 50, 50))


def test_the_back_is_mirrored_and_shrinking_can_leave_nothing():
    assert (ELL.contains(5, 5), ELL.mirrored().contains(5, 5), ELL.mirrored().contains(25, 5)) == (True, False, True)
    assert ELL.grown(-8).polygon == ()
    assert not ELL.grown(-8).holds(Rect(5, 25, 0, 0))


@pytest.mark.parametrize(
    ("shape", "neighbors"), [("hex", [(2, 1), (2, 0), (2, 2)]), ("flat-hex", [(1, 2), (0, 2), (2, 2)])]
)
def test_hex_cells_meet_and_fill_their_extent(shape, neighbors):
    grid, board = Grid(4, 3, 20, shape), Size(200, 100)
    points = [at for column in range(4) for row in range(3) for at in grid.outline(board, column, row).polygon]
    assert Rect.around(points) == pytest.approx((*grid.origin(board), *grid.extent))
    for cell in neighbors:
        assert math.dist(grid.center(board, 1, 1), grid.center(board, *cell)) == pytest.approx(20)
