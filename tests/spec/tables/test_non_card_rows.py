"""Totals, filler and other rows that are not cards."""

import pytest

from tests.support.games import codes
from tests.support.tables import cards, column, counts, read_table


def table(tmp_path, content, options=None):
    return read_table(tmp_path, "a.csv", content, options)


BODY = "name,count,cost\nA,2,1\nB,3,2\nC,,4\n"


@pytest.mark.parametrize(
    ("foot", "expected"),
    [
        ("Total,6,7", []),
        ("TOTAL:,5,", []),
        ("\nSumme,,7", []),
        (",6,Total", []),
        (",,FALSE\n,,0", []),
        (",5,", ["unclear-row"]),
    ],
)
def test_a_totals_row_is_no_card(tmp_path, foot, expected):
    result = table(tmp_path, BODY + foot)
    assert (counts(result), codes(result)) == ([("A", 2), ("B", 3), ("C", 1)], expected)
    assert "skipped" in "".join([*result.notes, *map(str, result.diagnostics)])


def test_subtotals_are_no_cards(tmp_path):
    result = table(tmp_path, "name,count\nA,2\nB,3\nSubtotal,5\nC,1\nD,1\nSubtotal,2\nTotal,7\n")
    assert column(result, "name") == list("ABCD")


@pytest.mark.parametrize(
    ("foot", "expected"),
    [("Total,2,9", ["unclear-row"]), ("Total War,6,7", []), ("Sum,,", []), ("Sum,6,Add two", []), (",2,", [])],
)
def test_a_card_near_to_a_totals_row_is_kept(tmp_path, foot, expected):
    result = table(tmp_path, BODY + foot)
    assert (len(cards(result)), codes(result)) == (4, expected)


@pytest.mark.parametrize(
    ("rows", "names", "expected"),
    [
        ("A,2\nB,2\nSum,4\nC,1", "A B C", [("unclear-row", 4)]),
        ("A,2\nB,2\nSum,4", "A B", [("skipped-row", 4)]),
        ("A,2\nB,2\nTotal,4\nC,1", "A B C", [("skipped-row", 4)]),
        ("A,2\nB,2\nTotal,9\nC,1", "A B Total C", [("assumed-card", 4)]),
        ("A,2\nB,2\nTotal,4,cards", "A B Total", [("assumed-card", 4)]),
        ("A,2,x\nB,3,x\nC,,x\nAll,6", "A B C All", [("assumed-card", 5)]),
        ("A,2,x\nB,3,x\nC,,x\nAll,5", "A B C All", []),
        ("Sum,4\nA,2\nB,2", "Sum A B", []),
        ("A,2\nB,2\nSum,3\nC,1", "A B Sum C", []),
        ("A,2\nB,2\n\nSum,4", "A B", []),
        ("A,2\nB,2\nTotal,4\nC,1\nD,1\nTotal,2", "A B C D", []),
        ("A,2,x\nB,2,x\n\nSpells\nC,1,x", "A B Spells C", [("assumed-card", 5)]),
        ("A,2,x\n,,and more\nB,2,x", "A 2 B", [("assumed-card", 3)]),
        ("A,2,x\n,0,a remark\nB,2,x", "A 2 B", []),
        ("A,2,x\nName,Count,Text\nB,2,x", "A B", []),
    ],
)
def test_a_row_in_doubt_is_asked_about(tmp_path, rows, names, expected):
    result = table(tmp_path, "name,count,text\n" + rows)
    assert [card.name for card in cards(result)] == names.split()
    assert [(found.code, found.line) for found in result.diagnostics] == expected


@pytest.mark.parametrize(
    ("first", "asked"),
    [(",gold,kg", True), ("Unit,gold,kg", True), ("Item,(gold),[kg]", True), ("Hydra,X,any", False), ("A,1,kg", False)],
)
def test_a_row_of_units_is_asked_about(tmp_path, first, asked):
    result = table(tmp_path, f"name,cost,weight\n{first}\nAxe,3,2\nBow,4,1\n")
    assert [(found.line, "units" in found.message) for found in result.diagnostics] == [(2, True)] * asked
