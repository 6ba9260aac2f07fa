"""Tiles that draw themselves."""

import numpy as np
import pytest

from cardgen.pdf.rasterize import pictures
from cardgen.pipeline.validate import validate_game
from tests.support.exports import difference
from tests.support.faces import printed
from tests.support.tile_sets import PATHS, SQUARE, write_tiles


def fronts(folder, rows, connector, deck="size: 40mm"):
    validation = validate_game(write_tiles(folder, rows, connector, deck))
    assert validation.diagnostics == ()
    return [design.front for design in validation.rendered.decks[0].designs]


def test_paths_meet_exactly_however_tiles_are_turned(tmp_path):
    faces = fronts(tmp_path, [(1, "1-2, 3-8, 4-6, 5-7"), (1, "1-5, 2-4, 3-7, 6-8")], PATHS)
    edges = [np.asarray(it.rotate(90 * turn).convert("L"))[0] for it in pictures(faces, 254) for turn in range(4)]
    assert all(difference(edges[0], other[::-1]) < 2 for other in edges)
    assert edges[0][[100, 133, 200, 267]].tolist() == pytest.approx([233, 198, 233, 198], abs=3)


@pytest.mark.parametrize("size", ["22mm", "40mm", "poker"])
def test_kinds_differ_without_color(tmp_path, size):
    kinds = "kinds: [{name: alpha, color: blue}, {name: beta, color: blue}, {name: '1', color: blue}]"
    rows = [(2, *[kind] * 4) for kind in ("alpha", "beta", "1")]
    a, b, c = (
        it.crop((0, 0, it.width, it.height // 3))
        for it in pictures(
            fronts(tmp_path, [*rows, (1, "alpha", "beta", "1", "")], f"{kinds}, {SQUARE}", f"size: {size}")[:3], 100
        )
    )
    assert min(difference(a, b), difference(b, c), difference(a, c)) > 0.5


def test_other_columns_and_odd_names_are_printed_as_text(tmp_path):
    (face,) = fronts(tmp_path, [(2, *["{{x}}<"] * 4, "Mill")], f"kinds: ['{{{{x}}}}<'], {SQUARE}", "size: 50mm")
    assert {"{{x}}<", "Mill"} <= set(printed([face]).text.split())


def test_regions_are_not_printed_as_text(tmp_path):
    rows = [(2, "town", "town", "town", "town", "a + b, c + d")]
    (face,) = fronts(tmp_path, rows, f"kinds: [town], {SQUARE}, regions: e", "size: 60mm")
    text = " ".join(run.text for layer in face.layers for run in getattr(layer, "runs", ()))
    assert "t0" in text and "+" not in text
