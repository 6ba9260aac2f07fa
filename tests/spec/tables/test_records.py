"""Rows as records: a sheet's under its header, and those of YAML and JSON lists."""

import pytest

from tests.support.games import codes
from tests.support.tables import cards, column, counts, read_table

YAML = "- {name: A, Qty: 2}\n- B\n"
JSON = '[{"name": "A", "Qty": 2.0},\n\t{"name": "B", "Qty": null}]'


def table(tmp_path, content, options=None):
    return read_table(tmp_path, "a.csv", content, options)


def test_short_rows_are_blank_and_long_rows_are_named(tmp_path):
    result = table(tmp_path, "name,text,cost\nA\nB,Deal 3, then draw,2\nC,x,1\n")
    assert column(result, "cost") == ["", "then draw", "1"]
    assert [(problem.code, problem.line, problem.column) for problem in result.diagnostics] == [("bad-table", 3, 4)]


@pytest.mark.parametrize(("firsts", "found"), [("01", []), ("12", []), ("31", ["stray-cell"])])
def test_an_unnamed_column_that_numbers_the_rows_is_no_stray(tmp_path, firsts, found):
    result = table(tmp_path, ",name,cost\n{},A,1\n{},B,2\n".format(*firsts))
    assert (column(result, "name"), codes(result)) == (["A", "B"], found)


def test_a_repeated_header_keeps_both_columns(tmp_path):
    result = table(tmp_path, "name,Cost,cost\nA,1,2\n")
    assert (cards(result)[0].fields, codes(result)) == (
        {"name": "A", "cost": "1", "cost_2": "2"},
        ["repeated-column"],
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.yaml", YAML),
        ("a.yml", f"---\ncards:\n{YAML}...\n"),
        ("a.yaml", f"game: Mine\ntags: [x, y]\ndecks:\n{YAML}"),
        ("a.yaml", YAML.encode("utf-16")),
        ("a.yaml", "- &a {name: A, qty: 2}\n- {<<: *a, name: B, qty: 1}\n"),
        ("a.json", JSON),
        ("a.json", f'\ufeff{{"version": 1, "cards": {JSON}}}'),
        ("a.json", '[["name", "count"], ["A", 2], ["B"]]'),
    ],
)
def test_the_shapes_of_a_list_of_rows(tmp_path, name, content):
    result = read_table(tmp_path, name, content)
    assert (counts(result), codes(result)) == ([("A", 2), ("B", 1)], [])


def test_yaml_cells_are_text(tmp_path):
    typed = ["no", "010", "1:30", "1.50", "2024-01-02", "0x1F", "🔥 火", "C#"]
    content = "".join(f"- v: {text}\n" for text in [*typed, "[a, b]", "{atk: 1}", "|\n    x\n    y"])
    assert column(read_table(tmp_path, "a.yaml", content), "v") == [*typed, "a, b", "atk: 1", "x\ny"]


def test_json_cells_are_text(tmp_path):
    content = r'[{"v": 1.50}, {"v": true}, {"v": "\ud83d\udd25\n]"}, {"v": ["a", 1]}, {"v": 12345678901234567890123}]'
    assert column(read_table(tmp_path, "a.json", content), "v") == [
        "1.50",
        "true",
        "🔥\n]",
        "a, 1",
        "12345678901234567890123",
    ]


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [("a.yaml", "- name: A\n  count: x\n", (2, 10)), ("a.json", '[{"name": "A",\n "count": "x"}]', (2, 11))],
)
def test_a_cell_keeps_its_place(tmp_path, name, content, place):
    (problem,) = read_table(tmp_path, name, content).diagnostics
    assert (problem.line, problem.column) == place


def test_sheet_chooses_between_lists(tmp_path):
    content = "spells: [{name: A}]\nitems: [{name: B}]\n"
    (problem,) = read_table(tmp_path, "a.yaml", content).diagnostics
    assert (problem.code, "sheet: spells" in problem.hint) == ("bad-table", True)
    assert counts(read_table(tmp_path, "a.yaml", content, "sheet: items")) == [("B", 1)]


@pytest.mark.parametrize(
    ("name", "content", "code", "line"),
    [
        ("a.yaml", "A: {cost: 1}\n", "bad-table", 1),
        ("a.yaml", "- A\n- [x]\n", "bad-table", 2),
        ("a.yaml", "# nothing\n", "empty-table", 1),
        ("a.yaml", "- name: A\n  cost: 1\n  name: B\n", "repeated-key", 3),
        ("a.yaml", "- Name: A\n  name: B\n", "repeated-key", 2),
        ("a.yaml", "- {name: A, count: 2}\n- {name: B, count: 2}\n- {name: C, cout: 2}\n", "unclear-column", 3),
        ("a.json", '[{"a": 1,\n"a": 2}]', "repeated-key", 2),
        ("a.json", '[{"a": 1}\n{"a": 2}]', "bad-table", 2),
        ("a.json", '{"a": 1}\n{"a": 2}', "bad-table", 2),
        ("a.json", r'["\ud83d"]', "bad-table", 1),
        ("a.json", "[]", "empty-table", 1),
    ],
)
def test_faults(tmp_path, name, content, code, line):
    assert [(problem.code, problem.line) for problem in read_table(tmp_path, name, content).diagnostics] == [
        (code, line)
    ]


def test_rows_may_have_different_keys(tmp_path):
    result = read_table(
        tmp_path, "a.yaml", "- {name: A, cost: 1}\n- {name: B, cost: 1}\n- {name: C, cost2: 1, art: x}\n"
    )
    assert (cards(result)[0].fields, codes(result)) == ({"name": "A", "cost": "1", "cost2": "", "art": ""}, [])
