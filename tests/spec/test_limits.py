"""Input past a limit is refused by name, in a process with little memory and little time."""

import subprocess
import sys

import pytest

from cardgen import limits
from tests.support.games import codes, read, write_game
from tests.support.tables import SHEET, counts, ods, ods_cell, ods_row, raw_xlsx, read_table, unzipped, xlsx_row, zipped

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (500 << 20, 500 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from cardgen.spec.find_game import locate
from cardgen.spec.game_yaml import read_game
print(*read_game(locate(sys.argv[1])).diagnostics[-1:])
"""


def aliases_of_aliases():
    return "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20))


def aliases_in_depth():
    return "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [[*a{n}]]\n" for n in range(900))


def many_decks(number, cards):
    return "decks:\n" + "".join(f"  d{n}: {{cards: {cards}}}\n" for n in range(number))


CASES = {
    "a billion copies": ("a.csv", lambda: "name,count\nA,1000000000\n", "100,000 cards"),
    "a count of 5,000 digits": ("a.csv", lambda: "name,count\nA," + "9" * 5000, "100,000 cards"),
    "variants": ("game.yaml", lambda: "decks: {d: {cards: [{count: 60000}], variants: [a, b]}}", "100,000"),
    "rows": ("a.csv", lambda: "name\n" + "A\n" * 1_000_000, "100,000 rows"),
    "columns": ("a.csv", lambda: "a," * 5000 + "\nb,c", "1,000 columns"),
    "blank lines": ("a.csv", lambda: "\n" * 20_000_000, "2,000,000 lines"),
    "a long row": ("a.csv", lambda: "name,text\nA" + "," * 40_000_000, "2 MB"),
    "a long cell": ("a.csv", lambda: "name\n" + "x" * 200_000, "characters"),
    "a big file": ("a.yaml", lambda: "#" * (limits.YAML_FILE_BYTES + 1), "10 MB"),
    "errors": ("a.csv", lambda: "name,count\n" + "A,x\n" * 5000, "1,000 errors"),
    "decks": ("game.yaml", lambda: many_decks(1001, "[A]"), "1,000"),
    "YAML nesting": ("game.yaml", lambda: "[" * 1_000_000, "50 levels"),
    "YAML nesting by alias": ("game.yaml", aliases_in_depth, "50 levels"),
    "YAML aliases": ("game.yaml", aliases_of_aliases, "1,000,000 values"),
    "JSON nesting": ("a.json", lambda: "[" * 1_000_000, "50 levels"),
    "keys by rows": ("a.json", lambda: str([{f"k{n}": 1} for n in range(20_000)]).replace("'", '"'), "1,000 columns"),
    "XML tags": ("a.xlsx", lambda: raw_xlsx("<a/>" * 10_000_001), "XML tags"),
    "a workbook's row": ("a.xlsx", lambda: raw_xlsx(xlsx_row("x" * 3_000_000)), "2 MB"),
    "a far corner": ("a.xlsx", lambda: raw_xlsx('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'), "columns"),
    "repeated rows": (
        "a.ods",
        lambda: ods(S=ods_row("x", attributes='table:number-rows-repeated="999999999"')),
        "rows",
    ),
    "repeated cells": (
        "a.ods",
        lambda: ods(S=ods_row(ods_cell("x", 'table:number-columns-repeated="999999999"'))),
        "columns",
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize(("name", "make", "limit"), CASES.values(), ids=CASES)
def test_input_past_a_limit(tmp_path, name, make, limit):
    content = make()
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    done = subprocess.run([sys.executable, "-c", CAPPED, tmp_path / name], capture_output=True, text=True, check=True)
    assert "error[over-limit]" in done.stdout
    assert limit in done.stdout


def test_a_workbooks_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_UNPACKED_BYTES", limits.MEGABYTE)
    parts = unzipped(raw_xlsx(xlsx_row("name") + xlsx_row("A")))
    padding = b" " * limits.MEGABYTE
    assert codes(read_table(tmp_path, "a.xlsx", zipped(parts | {"xl/media/art.png": padding}))) == []
    assert codes(read_table(tmp_path, "a.xlsx", zipped(parts | {SHEET: parts[SHEET] + padding}))) == ["over-limit"]


def test_a_sparse_sheet_is_read(tmp_path):
    far = '<row r="1048576"><c r="A1048576"><v>7</v></c><c r="XFD1048576" s="0"/></row>'
    assert counts(read_table(tmp_path, "a.xlsx", raw_xlsx(xlsx_row("name") + far))) == [("7", 1)]


def test_one_file_named_many_times_is_refused_once(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "GAME_TABLE_ROWS", 10)
    write_game(tmp_path, {"game.yaml": many_decks(20, "a.csv"), "a.csv": "name\nA\nB\n"})
    assert codes(read(tmp_path)) == ["over-limit"]


def test_the_limit_on_connectors(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTORS", 1)
    text = "decks: {d: {cards: [{l: [x, x]}]}}\nconnectors: {c: {kinds: [x], sides: [l]}}"
    assert codes(read(write_game(tmp_path, {"game.yaml": text}))) == ["over-limit"]


def test_the_most_cards_are_read(tmp_path):
    assert codes(read_table(tmp_path, "a.csv", f"name,count\nA,{limits.CARDS}\n")) == []
