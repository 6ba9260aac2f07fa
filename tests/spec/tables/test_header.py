"""Which row of a sheet is its header."""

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


def test_a_card_sorted_above_the_header_is_asked_about(tmp_path):
    result = table(tmp_path, "Elf,2\nname,count\nOrc,3\nTroll,1\n")
    assert [(found.code, found.line) for found in result.diagnostics] == [("skipped-row", 1)]


@pytest.mark.parametrize(("first", "expected"), [("Suit", ["skipped-row"]), ("Name", [])])
def test_a_word_list_that_starts_with_a_common_header_is_asked_about(tmp_path, first, expected):
    assert codes(read_table(tmp_path, "a.txt", f"{first}\nHat\nTie\n")) == expected
