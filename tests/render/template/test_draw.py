"""`draw.grid`, `draw.ray` and `draw.along`."""

from itertools import permutations
from xml.etree import ElementTree

import pytest
from markupsafe import Markup
from svgelements import Matrix, Path, Point

from cardgen.model.outline import Outline
from cardgen.render.template.draw import Draw

MIDDLES = {"top": (20, 0), "right": (40, 20), "bottom": (20, 40), "left": (0, 20)}
OUTSIDE = {"top": (20, -3), "right": (43, 20), "bottom": (20, 43), "left": (-3, 20)}
draw = Draw()


def outline(markup):
    assert isinstance(markup, Markup)
    return Path(ElementTree.fromstring(markup).get("d"))


def test_a_grid_has_a_line_around_and_between_its_cells():
    lines = [tuple(Path(line).bbox()) for line in outline(draw.grid(2, 1, 10, x=5, y="7")).as_subpaths()]
    assert lines == [(5, 7, 5, 17), (15, 7, 15, 17), (25, 7, 25, 17), (5, 7, 25, 7), (5, 17, 25, 17)]


@pytest.mark.parametrize(("entry", "exit"), list(permutations(MIDDLES, 2)))
def test_a_ray_runs_past_the_middles_of_its_sides(entry, exit):
    ray = outline(draw.ray(entry, exit, 40, overrun=3))
    assert (tuple(ray.first_point), tuple(ray.current_point)) == (OUTSIDE[entry], OUTSIDE[exit])


@pytest.mark.parametrize("radius", [None, 8])
@pytest.mark.parametrize(("entry", "exit"), list(permutations(MIDDLES, 2)))
def test_along_follows_the_ray_and_points_its_way(entry, exit, radius):
    ray = outline(draw.ray(entry, exit, 40, radius))
    for at in (0, 0.1, 0.45, 0.6, 0.95):
        placed = Matrix(str(draw.along(entry, exit, 40, at, radius)))
        assert abs(Point(0, 0) * placed - ray.point(at, error=1e-4)) < 0.02
        assert abs(Point(0, -0.5) * placed - ray.point(at + 0.5 / ray.length(error=1e-4), error=1e-4)) < 0.05


def test_a_radius_of_zero_is_a_sharp_corner():
    assert outline(draw.ray("bottom", "left", 40, radius=0)).bbox() == (0, 20, 20, 40)
    assert draw.along("bottom", "left", 40, 0.75, radius=0) == "translate(10 20) rotate(270)"


@pytest.mark.parametrize(
    ("shape", "arguments", "message"),
    [
        (draw.grid, (0, 1, 1), "columns must be a whole number"),
        (draw.grid, (1, 5000, 1), "rows must be a whole number from 1 to 1,000"),
        (draw.grid, (1.5, 1, 1), "columns must be a whole number"),
        (draw.grid, (1, 1, "wide"), "cell must be a number"),
        (draw.grid, (1, 1, float("nan")), "cell must be a number"),
        (draw.grid, (1, 1, 10**400), "cell must be a number"),
        (draw.ray, ("up", "top", 40), "entry must be"),
        (draw.ray, ("top", [], 40), "exit must be"),
        (draw.ray, ("top", "top", 40), "different sides"),
        (draw.ray, ("top", "left", 0), "size must be more than 0"),
        (draw.ray, ("top", "left", 40, 21), "radius must be between"),
        (draw.along, ("top", "left", 40, None), "at must be a number"),
    ],
)
def test_a_bad_argument_is_named(shape, arguments, message):
    with pytest.raises(ValueError, match=message):
        shape(*arguments)


def test_points_on_a_circle_an_edge_and_a_hex_grid():
    draw = Draw(Outline.regular("hex", 40))
    assert str(draw.point(90, 10, 0, 0)) == "10 0"
    assert (draw.edge(1).x, draw.edge(1).angle, draw.edge(4, inset=2).x) == (40, 90, 2)
    assert draw.polygon(4, 1, 0, 0).count("L") == 3
    assert draw.grid(2, 1, 10, shape="hex").count("M") == 11
