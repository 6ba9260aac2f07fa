"""A few seeds of each kind of drawing. `python -m tests.differential` runs many."""

from tests.differential.compare import compare, differing_cells
from tests.differential.drawings import Drawing


def test_generated_svg_is_drawn_as_chromium_draws_it(browser, tmp_path):
    results = list(compare([Drawing(seed).svg for seed in range(60, 90)], browser, tmp_path))
    assert [seed for seed, result in enumerate(results, 60) if result.verdict in ("silent", "alarm")] == []
    assert sum(result.verdict == "same" for result in results) >= 28
    assert differing_cells(results[0].ours, results[1].theirs) > 100
