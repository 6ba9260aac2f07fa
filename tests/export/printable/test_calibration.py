"""A printer that drifts is simulated: what its sheet says to type must bring real backs behind their fronts."""

import pytest

from cardgen.units import Rect
from tests.support.cli import run
from tests.support.geometry import box_of, inside, overlap, turned_over
from tests.support.pdf import Pdf
from tests.support.sheets import Built, backs, fronts, numbered_game


def calibration(folder, *options):
    result = run("calibrate", "-o", folder, *options)
    assert result.code == 0
    return Pdf(folder / "calibration.pdf"), result


def read_offsets(pdf, flip, drift):
    """The number beside the step that lies on each of the front's lines, when the back has moved by `drift`."""
    front, back = pdf.pages
    lines = [turned_over(box_of(line), front.size, flip)[0] for line in front.strokes]
    steps = [box_of(line) for line in back.strokes]
    numbers = [word for word in back.words if word.text.lstrip("+-").replace(".", "", 1).isdigit()]
    readings = []
    for line in sorted(lines, key=lambda line: line.width):
        printed = {step: step._replace(x=step.x + drift[0], y=step.y + drift[1]) for step in steps}
        (step,) = (step for step, at in printed.items() if overlap(at, line.grown(0.2)))
        along = line.width == 0
        middle = step.x + step.width / 2, step.y + step.height / 2
        beside = [word for word in numbers if inside(word.box, step.grown(10))]
        readings.append(min(beside, key=lambda word: abs(word.center[along] - middle[along])).text)
    return readings


@pytest.mark.parametrize("flip", ["long", "short"])
@pytest.mark.parametrize(("drift", "paper"), [((1.5, -2.5), "a4"), ((-3, 0.5), "letter")])
def test_the_offset_read_from_the_sheet_undoes_the_drift(tmp_path, flip, drift, paper):
    # Poker cards on Letter take landscape pages.
    options = "--flip", flip, "--paper", paper
    pdf, _ = calibration(tmp_path / "sheet", *options, *["--landscape"] * (paper == "letter"))
    right, down = read_offsets(pdf, flip, drift)
    front, back = Built(numbered_game(tmp_path, 2), *options, "--back-offset", f"{right}mm,{down}mm")["cards"].pages
    assert (front.size, len(fronts(front))) == (pdf.pages[0].size, 2)
    for (_, trim), (_, printed) in zip(fronts(front), backs(back), strict=True):
        behind, _ = turned_over(trim, front.size, flip)
        assert (printed.x + drift[0], printed.y + drift[1]) == pytest.approx(behind[:2], abs=0.01)


@pytest.mark.parametrize("paper", ["a4", "148 x 210 mm"])
def test_it_is_one_duplex_sheet_that_says_how_to_save_the_offset(tmp_path, paper):
    pdf, result = calibration(tmp_path, "--flip", "short", "--paper", paper)
    assert pdf.preferences["/Duplex"] == "/DuplexFlipShortEdge"
    assert read_offsets(pdf, "short", (0, 0)) == ["0", "0"]
    assert "cardgen defaults --flip short --back-offset" in pdf.pages[1].text
    assert "cardgen defaults" in result.out + result.err
    assert all(inside(word.box, Rect(0, 0, *page.size).grown(-7)) for page in pdf.pages for word in page.words)


def test_the_wrong_flip_misses_both_scales(tmp_path):
    front, back = calibration(tmp_path)[0].pages
    lines = [turned_over(box_of(line), front.size, "short")[0] for line in front.strokes]
    parallel = [
        (line, box_of(step)) for line in lines for step in back.strokes if bool(line.width) == bool(box_of(step).width)
    ]
    assert parallel
    assert not any(overlap(line.grown(10), step) for line, step in parallel)


def test_it_takes_the_saved_paper_but_never_the_saved_offset(tmp_path, config_home):
    run("defaults", "--paper", "letter", "--back-offset", "2mm,2mm")
    pdf, _ = calibration(tmp_path / "sheet")
    assert pdf.pages[0].size == pytest.approx((215.9, 279.4), abs=0.01)
    assert read_offsets(pdf, "long", (0, 0)) == ["0", "0"]


def test_paper_too_small_for_the_scales_is_refused(tmp_path):
    result = run("calibrate", "-o", tmp_path, "--paper", "4 x 6 in")
    assert (result.code, "--paper a4" in result.out + result.err) == (2, True)
