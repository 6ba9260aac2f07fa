"""Growing polygons and filling overlaps, judged by distances and areas."""

import math
import random

import pytest

from cardgen.model.outline import Outline, signed_area
from cardgen.model.polygons import filled


def distance_to(ring, point):
    ends = [complex(*corner) - complex(*point) for corner in ring]
    return min(
        abs(a + (b - a) * min(max((-a / (b - a)).real, 0), 1)) for a, b in zip(ends, ends[1:] + ends[:1], strict=True)
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("distance", [3, 0.2, -1.5, -6])
def test_a_grown_outline_holds_just_the_points_within_the_distance(seed, distance):
    chance = random.Random(seed)
    spokes = [(chance.uniform(4, 20), (index + chance.random()) * math.tau / 14) for index in range(14)]
    # Whole millimeters make edges that touch and overlap exactly.
    ring = tuple(dict.fromkeys((round(far * math.cos(at)), round(far * math.sin(at))) for far, at in spokes))
    outline = Outline.custom(ring)
    grown = outline.grown(distance)
    for point in ((chance.uniform(-24, 24), chance.uniform(-24, 24)) for _ in range(300)):
        outside = distance_to(ring, point) * (-1 if outline.contains(*point) else 1)
        assert abs(outside - distance) < 0.03 or grown.contains(*point) == (outside < distance)


def test_growing_can_enclose_a_hole_and_shrinking_can_split():
    claw = ((0, 0), (14, 0), (14, 5), (5, 5), (5, 25), (25, 25), (25, 5), (16, 5), (16, 0), (30, 0), (30, 30), (0, 30))
    assert sorted(signed_area(ring) > 0 for ring in Outline.custom(claw).grown(2).rings) == [False, True]
    bow = ((0, 0), (20, 9), (40, 0), (40, 20), (20, 11), (0, 20))
    assert [signed_area(ring) > 0 for ring in Outline.custom(bow).grown(-2).rings] == [True, True]


def test_overlaps_count_once_and_opposite_rings_cancel():
    square, beside = [(0, 0), (10, 0), (10, 10), (0, 10)], [(5, 0), (15, 0), (15, 10), (5, 10)]
    cases = [square, square], [square, beside], [square, beside[::-1]], [square, square[::-1]], [square[:2]]
    assert [sum(map(signed_area, filled(rings))) for rings in cases] == [100, 150, 50, 0, 0]
