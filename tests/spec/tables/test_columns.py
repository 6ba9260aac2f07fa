"""Which columns are the name and the count."""

import pytest

from tests.support.games import codes
from tests.support.tables import cards, column, counts, read_table


def table(tmp_path, content, options=None):
    return read_table(tmp_path, "a.csv", content, options)


@pytest.mark.parametrize("name", ["name", "Title", " Card  Name ", "card_name"])
@pytest.mark.parametrize("count", ["count", "Qty", "QUANTITY", "Copies"])
def test_columns_are_found_by_name(tmp_path, name, count):
    result = table(tmp_path, f"id,{count},{name}\n7,3.0,A\n8,,B\n9,0,C\n10,２,D\n")
    assert counts(result) == [("A", 3), ("B", 1), ("C", 0), ("D", 2)]
    assert dict(result.game.decks[0].table.headers) == {"id": "id", "count": count, "name": name.strip()}
    assert cards(result)[0].at("count").column == 2


def test_fields_keep_the_order_of_the_columns(tmp_path):
    assert list(cards(table(tmp_path, "Name,Qty,Text\nA,1,x\n"))[0].fields) == ["name", "qty", "text", "count"]


def test_a_number_column_is_never_the_count(tmp_path):
    result = table(tmp_path, "#,id,number,player count,name\n5,6,7,4,A\n")
    assert (counts(result), codes(result)) == ([("A", 1)], [])


def test_name_wins_over_title(tmp_path):
    result = table(tmp_path, "title,name\nDuke,Ann\n")
    assert (counts(result), column(result, "title")) == ([("Ann", 1)], ["Duke"])


@pytest.mark.parametrize("headers", ["Qty,Copies", "count,Count"])
def test_two_counts_point_to_columns(tmp_path, headers):
    (problem,) = table(tmp_path, f"name,{headers}\nA,2,3\n").diagnostics
    assert (problem.code, "columns" in problem.hint) == ("two-counts", True)


@pytest.mark.parametrize(("chosen", "count"), [("Count", 2), ("copies", 3)])
def test_columns_settles_two_counts(tmp_path, chosen, count):
    result = table(tmp_path, "name,Count,Copies\nA,2,3\n", f"columns: {{count: {chosen}}}")
    assert (counts(result), codes(result)) == ([("A", count)], [])
    assert len(result.game.decks[0].table.headers) == 3


def test_columns_frees_a_count_that_is_not_one(tmp_path):
    result = table(tmp_path, "name,Count\nA,many\n", "columns: {pips: Count}")
    assert (counts(result), column(result, "pips"), codes(result)) == ([("A", 1)], ["many"], [])


@pytest.mark.parametrize("header", ["Cantidad", "Anzahl", "Qty.", "# of copies", "Count (deck)", "count\u200b", "枚数"])
def test_a_column_like_the_count_is_asked_about_and_settled(tmp_path, header):
    content = f"Nombre,{header}\nA,3\n"
    assert codes(table(tmp_path, content)) == ["unclear-column"]
    result = table(tmp_path, content, f'columns: {{name: nombre, count: "{header}"}}')
    assert (counts(result), column(result, "nombre"), codes(result)) == ([("A", 3)], ["A"], [])


def test_each_missing_column_is_named_with_the_nearest(tmp_path):
    result = table(tmp_path, "Nombre,Cantidad\nA,3\n", "columns: {name: Nombr, count: Cantida}")
    assert [(problem.code, problem.hint) for problem in result.diagnostics] == [
        ("missing-column", 'did you mean "Nombre"?'),
        ("missing-column", 'did you mean "Cantidad"?'),
    ]


@pytest.mark.parametrize("count", ["-1", "two", "1.5", "1.000", "3x", "=1+1", "#REF!", "²"])
def test_a_bad_count_damages_its_deck(tmp_path, count):
    result = table(tmp_path, f"name,count\nA,{count}\nB,2\n")
    assert (codes(result), result.game.damaged) == (["bad-count"], {"cards"})


@pytest.mark.parametrize(
    ("header", "cells", "asked"),
    [
        *((header, "2 3", True) for header in ("Amount", "Amt.", "# in deck", "No. of cards per deck", "Stück")),
        ("Number", "3 2", True),
        ("#", "4 4", True),
        ("Number", "2 3", False),
        ("Amount", "1 1", False),
        ("Amount", "500 2", False),
        ("Amount", "all 2", False),
        ("Gold amount", "3 2", False),
        ("Card number", "3 2", False),
    ],
)
def test_a_column_that_may_be_the_count_is_asked_about_unless_there_is_one(tmp_path, header, cells, asked):
    rows = "\nA,{}\nB,{}\n".format(*cells.split())
    assert codes(table(tmp_path, f"name,{header}{rows}")) == ["assumed-count"] * asked
    assert codes(table(tmp_path, f"name,{header},count{rows}")) == []
