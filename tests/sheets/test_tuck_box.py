"""Nets are folded in three dimensions, by their hinges alone, and must come out as closed boxes."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardgen.diagnostics import CardgenError
from cardgen.model.card_and_paper_sizes import CARD_SIZES, PAPERS
from cardgen.sheets.printer import Printer
from cardgen.sheets.tuck_box import BoxSize, box_net, plan_boxes
from cardgen.units import Size
from tests.support.geometry import inside, overlap, seeded, sizes

POKER = CARD_SIZES["poker"]


def folded(parts):
    """Each panel's corners in space, once every hinge is bent a right angle away from the printed side."""
    panels = {panel.name: panel for part in parts for panel in part.panels}

    def bend(panel, points):
        if panel.parent is None:
            return points
        start, end = (np.array([*point, 0]) for point in panel.hinge)
        axis = (end - start) / np.linalg.norm(end - start)
        outward = np.array([*np.mean(panel.outline, axis=0), 0]) - start
        axis *= np.sign(np.cross(axis, outward)[2])
        arms = points - start
        return bend(panels[panel.parent], start + np.outer(arms @ axis, axis) + np.cross(axis, arms))

    return panels, {name: bend(p, np.array([[*point, 0.0] for point in p.outline])) for name, p in panels.items()}


def extent(points):
    return np.round([points.min(axis=0), points.max(axis=0)], 5)


def within(inner, outer):
    return (extent(inner)[0] >= extent(outer)[0]).all() and (extent(inner)[1] <= extent(outer)[1]).all()


def assert_closes(parts, box):
    panels, space = folded(parts)
    faces = {name: space[name] for name, panel in panels.items() if panel.kind == "face"}
    low, high = extent(np.concatenate(list(space.values())))
    assert sorted(high - low) == pytest.approx(sorted(box), abs=1e-4)
    walls = set()
    for axis, plane in product(range(3), (low, high)):
        wall = np.array([low, high])
        wall[:, axis] = plane[axis]
        walls.add(tuple(wall.flat))
    assert {tuple(extent(points).flat) for points in faces.values()} == walls

    held = {frozenset((p.parent, p.name)) for part in parts for p in part.panels[1:] if p.kind == "face"}
    for name, panel in panels.items():
        if panel.kind != "face":
            (under,) = (face for face in faces if within(space[name], faces[face]))
            assert panel.onto == (under if panel.kind == "tab" else None)
            held.add(frozenset((panel.parent, under)))
    assert len(held) == 12, "each edge of the box is a fold, or has a tab or a flap behind it"


def assert_cuts_out(part):
    for a, b in combinations(part.panels, 2):
        assert not overlap(a.bounds, b.bounds)
    assert sorted(cut.start for cut in part.cuts) == sorted(cut.end for cut in part.cuts), "the outline is closed"
    assert len(part.folds) == len(part.panels) - 1


@pytest.mark.parametrize(
    "loose", [c for n in range(6) for c in combinations(["front", "right", "back", "lid", "base"], n)]
)
def test_the_net_closes_however_it_is_split(loose):
    box = BoxSize(65, 90.4, 7.3)
    parts = box_net(box, loose)
    assert len(parts) == len(loose) + 1
    assert_closes(parts, box)
    for part in parts:
        assert_cuts_out(part)


@seeded(60)
@given(
    sizes(10, 150),
    st.integers(1, 1500),
    st.sampled_from([0.1, 0.32, 2]),
    st.integers(1, 4),
    st.sampled_from(list(PAPERS)),
)
def test_any_deck_gets_boxes_that_hold_it_and_fit_the_paper(card, count, thickness, stacks, paper):
    printer = Printer(paper=PAPERS[paper])
    plan = plan_boxes(card, count, thickness, stacks, printer)
    assert_closes(plan.parts, plan.box)
    stack = -(-count // plan.per_stack) * thickness
    assert plan.box.height - card.height == pytest.approx(1.5)
    for needed, room in zip(sorted([card.width, stack]), sorted([plan.box.width, plan.box.depth]), strict=True):
        assert 1 <= room - needed <= 6
    placed = [(at.box, at.part) for sheet in plan.sheets for at in sheet]
    assert placed == list(product(range(stacks * plan.per_stack), range(len(plan.parts))))
    for sheet in plan.sheets:
        assert all(inside(at.at.grown(1.5), printer.printable(plan.page)) for at in sheet)
        assert not any(overlap(a, b) for a, b in combinations([plan.key, *(at.at.grown(1.5) for at in sheet)], 2))


@pytest.mark.parametrize(
    ("count", "box", "parts", "boxes"),
    [
        (12, (65, 90.4, 6), 1, 1),
        (54, (65, 90.4, 18.78), 1, 1),
        (500, (161.5, 90.4, 65), 2, 1),
        (2000, (161.5, 90.4, 65), 2, 4),
    ],
)
def test_poker_decks_from_thin_to_huge(count, box, parts, boxes):
    plan = plan_boxes(POKER, count, 0.32, 1, Printer())
    assert (plan.box, len(plan.parts), plan.per_stack) == (pytest.approx(box), parts, boxes)


def test_small_boxes_share_a_sheet():
    assert len(plan_boxes(Size(40, 40), 40, 0.32, 4, Printer()).sheets) == 1


def test_a_card_that_fills_the_sheet_leaves_no_room_for_a_box():
    with pytest.raises(CardgenError, match="even in parts") as raised:
        plan_boxes(Size(195, 280), 10, 0.32, 1, Printer())
    assert "--paper" in raised.value.hint
