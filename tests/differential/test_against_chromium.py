"""A few seeds of each kind of drawing. `python -m tests.differential` runs many."""

from tests.differential.cases import CASES, REFUSED
from tests.differential.compare import compare, differing_cells
from tests.differential.drawings import Drawing
from tests.support.faces import Drawn, svg


def test_generated_svg_is_drawn_as_chromium_draws_it(browser, tmp_path):
    results = list(compare([Drawing(seed).svg for seed in range(60, 90)], browser, tmp_path))
    assert [seed for seed, result in enumerate(results, 60) if result.verdict in ("silent", "alarm")] == []
    assert sum(result.verdict == "same" for result in results) >= 28
    assert differing_cells(results[0].ours, results[1].theirs) > 100


def test_each_known_case_is_drawn_as_chromium_draws_it(browser, tmp_path):
    results = compare([svg(body) for body in CASES.values()], browser, tmp_path)
    assert [name for name, result in zip(CASES, results, strict=True) if result.verdict != "same"] == []


def test_what_cannot_be_drawn_so_is_an_error(tmp_path):
    for body in REFUSED.values():
        assert {(found.code, found.severity) for found in Drawn(tmp_path, body).diagnostics} == {
            ("undrawable-svg", "error")
        }
