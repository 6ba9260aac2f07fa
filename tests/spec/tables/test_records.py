"""What any sheet's rows mean: the header, the columns, counts, and rows that are not cards."""

import pytest

from tests.support.games import codes
from tests.support.tables import cards, column, counts, read_table


def table(tmp_path, content, options=None):
    return read_table(tmp_path, "a.csv", content, options)


@pytest.mark.parametrize(
    "title",
    [
        "My deck\n",
        "Cards\n",
        "Title\n",
        "My deck,v2\n",
        "My deck,v2,2024\n",
        "My deck,draft,by us\n",
        "# exported\n# twice\n",
        "Title,My deck\nAuthor,Us\n",
        "Name,My deck\nVersion,2\n\n",
        "About,,Stats\n",
        "Total cards:,5\n\n",
    ],
)
def test_rows_above_the_header_are_skipped_with_a_note(tmp_path, title):
    result = table(tmp_path, title + "name,count,flavor\nA,2,x\nB,3,y\n")
    assert (counts(result), codes(result)) == ([("A", 2), ("B", 3)], [])
    assert "skipped" in result.notes[0]


@pytest.mark.parametrize("title", ["", "Mein Spiel\n", "Mein Spiel,Entwurf\n", "Mein Spiel,Entwurf,neu\n\n"])
def test_a_header_in_another_language_is_found(tmp_path, title):
    result = table(tmp_path, title + "Bezeichnung,Stärke,Große Wirkung\nFeuer,2,heiß\nEis,3,kalt\n")
    assert (column(result, "große_wirkung"), codes(result)) == (["heiß", "kalt"], [])
    assert counts(result) == [("1", 1), ("2", 1)]


@pytest.mark.parametrize(
    "content",
    [
        "name,role\nDracula,Vampire\nCount,Title\nIgor,Servant\n",
        "word,a,b,c\nDog,Bark,Pet,Cat\nBook,Title,Name,Text\nSun,Hot,Sky,Day\n",
        "Wer,Was\n\nDracula,Vampir\n\nDuke,Title\n\nIgor,Diener\n",
        "name,type\nTitle,Card,a stray remark\nB,x\nC,y\n",
        "word\nApple\nName\nPear\n",
    ],
)
def test_a_card_that_looks_like_a_header_is_a_card(tmp_path, content):
    assert len(cards(table(tmp_path, content))) == 3


@pytest.mark.parametrize("content", ["Moon landing,1969\nHastings,1066\n", "Orc,Beast\nElf,Beast\n", "Apple\nPear\n"])
def test_a_missing_header_is_asked_about_and_settled(tmp_path, content):
    assert codes(table(tmp_path, content)) == ["unclear-header"]
    result = table(tmp_path, content, "header: [name, more]")
    assert (column(result, "name"), codes(result)) == ([line.split(",")[0] for line in content.splitlines()], [])


def test_header_names_only_the_first_columns(tmp_path):
    result = table(tmp_path, "A,1969,x\nB,1066,y\n", "header: [name, Year]")
    assert ([card.fields for card in cards(result)][1], codes(result)) == ({"name": "B", "year": "1066"}, [])


def test_header_on_a_file_that_has_one(tmp_path):
    assert codes(table(tmp_path, "Name,Year\nA,1\n", "header: [name, year]")) == ["unclear-header"]


@pytest.mark.parametrize("options", ["header: 2", "header: false", "header: []", "sheet: A", "columns: [a]"])
def test_an_option_that_cannot_apply_is_an_error(tmp_path, options):
    assert codes(table(tmp_path, "name\nA\n", options)) == ["bad-value"]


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


def test_short_rows_are_blank_and_long_rows_are_named(tmp_path):
    result = table(tmp_path, "name,text,cost\nA\nB,Deal 3, then draw,2\nC,x,1\n")
    assert column(result, "cost") == ["", "then draw", "1"]
    assert [(problem.code, problem.line, problem.column) for problem in result.diagnostics] == [("stray-cell", 3, 4)]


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


def test_a_card_sorted_above_the_header_is_asked_about(tmp_path):
    result = table(tmp_path, "Elf,2\nname,count\nOrc,3\nTroll,1\n")
    assert [(found.code, found.line) for found in result.diagnostics] == [("skipped-row", 1)]


@pytest.mark.parametrize(("first", "expected"), [("Suit", ["skipped-row"]), ("Name", [])])
def test_a_word_list_that_starts_with_a_common_header_is_asked_about(tmp_path, first, expected):
    assert codes(read_table(tmp_path, "a.txt", f"{first}\nHat\nTie\n")) == expected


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
