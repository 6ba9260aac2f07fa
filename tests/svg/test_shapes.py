import pytest

from cardgen.svg.shapes import control_box, shape_outlines
from cardgen.units import Rect


@pytest.mark.parametrize(
    ("data", "box"),
    [
        ("M1 2L5 9Z", (1, 2, 4, 7)),
        ("m10 10 5-5h5v20H2V3z l1 30", (2, 3, 18, 37)),
        ("M0 0q5-10 10 0c1 1 2 8 3 0", (0, -10, 13, 18)),
        ("M1e1.5.5-1E1", (0.5, -10, 9.5, 10.5)),
    ],
)
def test_the_control_box_holds_the_whole_path(data, box):
    assert control_box(data) == Rect(*box)
    for outline in shape_outlines("path", {"d": data}, float):
        assert all(Rect(*box).grown(1e-9).meets(Rect(x, y, 0, 0)) for x, y in outline)


@pytest.mark.parametrize("data", ["", "M0 0a5 5 0 0 1 10 0", "M0 0C1 1 2 2 3 0s1 1 2 2", "M0 0L1"])
def test_a_path_that_may_leave_its_points_has_no_control_box(data):
    assert control_box(data) is None
