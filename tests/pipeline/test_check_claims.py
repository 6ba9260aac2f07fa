"""`validate` and `build` hold a game to its claims."""

import cardgen
from cardgen import limits
from cardgen.pipeline.validate import validate_game
from tests.support.games import codes, write_game
from tests.support.tile_sets import PATHS, all_squares, dominoes, write_tiles


def test_a_claim_that_holds_is_among_what_was_proved(tmp_path):
    rows, connector = dominoes(2)
    report = cardgen.validate(write_tiles(tmp_path, rows, f"{connector}, prove: [ring]"))
    assert (codes(report), report.proved[-1]) == ([], "land: all 6 cards make one ring")


def test_a_claim_that_fails_stops_the_build_at_its_line(tmp_path):
    rows, connector = dominoes(1)
    built = cardgen.build(write_tiles(tmp_path, rows, f"{connector}, prove: [line, ring]"), output=tmp_path / "out")
    assert ([(found.code, found.line) for found in built.diagnostics], built.files) == ([("claim-fails", 3)], ())


def test_an_undecided_claim_is_a_warning(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PROOF_SIZE", 10)
    rows, connector = all_squares("rg")
    report = cardgen.validate(write_tiles(tmp_path, rows, f"{connector}, prove: [fill: 2 x 2]"))
    assert (codes(report), report.ok) == (["claim-undecided"], True)


def test_a_faulty_cell_holds_the_claims_back(tmp_path):
    assert codes(validate_game(write_tiles(tmp_path, [(1, "1-2")], f"{PATHS}, prove: [complete]"))) == ["bad-path"]


def test_templates_read_the_checked_paths(tmp_path):
    shown = "{{ text(facts.paths | map('join', '/') | join(' '), 5, 5, 50, 20) }}"
    write_game(tmp_path, {"f.svg": f'<svg xmlns="http://www.w3.org/2000/svg">{shown}</svg>'})
    validation = validate_game(write_tiles(tmp_path, [(1, "7-4, 6 - 1, 2-5, 3-8")], PATHS, "front: f.svg"))
    (layer,) = validation.rendered.decks[0].designs[0].front.layers
    assert "".join(run.text for run in layer.runs) == "1/6 2/5 3/8 4/7"
