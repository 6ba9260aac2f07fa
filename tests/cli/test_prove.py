"""`cardgen prove`."""

import pytest

from tests.support.cli import run
from tests.support.tile_sets import PATHS, SQUARE, all_squares, dominoes, write_tiles


def prove(tmp_path, rows, connector, *flags):
    return run("prove", write_tiles(tmp_path / "g", rows, connector, "size: 40mm"), "-o", tmp_path, *flags)


def test_twins_and_missing_tiles_need_no_claim_and_no_partner(tmp_path):
    rows = [(1, *"aaab"), (1, *"abaa"), (1, *"cccc")]
    result = prove(tmp_path, rows, f"kinds: [a, b, c], {SQUARE}", "--json")
    (found,) = result.json["connectors"]
    assert (result.code, found["twins"], found["claims"]) == (0, [["t0", "t1"]], [])
    assert (found["missing"][0], len(found["missing"]), found["missing_count"]) == (list("aaaa"), 22, 22)


def test_a_witness_is_listed_and_drawn(tmp_path):
    rows, connector = all_squares("rgb")
    result = prove(tmp_path, rows, connector + ", prove: [{fill: 6 x 4, border: r}]", "--json")
    (claim,) = result.json["connectors"][0]["claims"]
    assert (claim["verdict"], claim["witness"][0].keys()) == ("holds", {"card", "column", "row", "turn"})
    assert (tmp_path / "g/proofs.html").read_text().count("rotate(") == 24


@pytest.mark.parametrize(("highest", "code", "words"), [(6, 0, "ring holds"), (5, 1, "ring fails")])
def test_a_failing_claim_is_exit_code_1(tmp_path, highest, code, words):
    rows, connector = dominoes(highest)
    result = prove(tmp_path, rows, connector + ", prove: [ring]")
    assert (result.code, words in result.out) == (code, True)


def test_one_path_tile_grows_into_the_whole_set(tmp_path):
    rows = prove(tmp_path, [(1, "1-2, 3-4, 5-6, 7-8")], PATHS + ", prove: [complete]", "--missing").out
    with (tmp_path / "g/t.csv").open("a") as table:
        table.write(rows)
    assert len(rows.splitlines()) == 34
    assert run("validate", tmp_path / "g", "--strict").code == 0


def test_missing_rows_are_no_formulas(tmp_path):
    rows = prove(tmp_path, [(2, *"aaaa")], f"kinds: [a, =b], {SQUARE}", "--missing").out
    assert ", =b" in rows
    assert ",=" not in rows


def test_too_many_missing_tiles_are_counted(tmp_path):
    paths = ", ".join(f"{n}-{n + 1}" for n in range(1, 24, 2))
    assert "lacks 79,0" in prove(tmp_path, [(1, paths)], "tile: square, ports: 6, paths: a").out


def test_a_bad_cell_stops_it(tmp_path):
    result = prove(tmp_path, [(1, "1-2, 2-3")], PATHS)
    assert (result.code, "t.csv:2: error[bad-path]" in result.out) == (1, True)
