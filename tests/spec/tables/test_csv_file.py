"""CSV, TSV and .txt: separators and quotes."""

import pytest

from tests.support.games import codes
from tests.support.tables import cards, column, read_table

CLEAN = 'name,count,text\nCafé,2,"Deal 3, then ""draw"""\nÑu,,"two\nlines"\n'
FIELDS = [
    {"name": "Café", "count": "2", "text": 'Deal 3, then "draw"'},
    {"name": "Ñu", "count": "", "text": "two\nlines"},
]


def separated(sign):
    return CLEAN.replace(", ", "\0").replace(",", sign).replace("\0", ", ")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        *(separated(sign) for sign in (";", "\t", "|", ", ")),
        "sep=;\n" + separated(";"),
        '"sep=:"\r\n' + separated(":"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip() + "\x1a",
        f"```csv\n{CLEAN}```\n",
        "My deck, version 2\n\n" + separated(";"),
        "My deck,,\n,,\n" + CLEAN + ",,\n , ,\n\n",
        CLEAN.replace("name,count,text", " NAME , Count,Text " + "," * 100),
        CLEAN.replace("Ñu", "name,count,text\nÑu"),
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.TSV", "a.txt"])
def test_an_ordinary_file_reads_like_a_clean_one(tmp_path, name, content):
    result = read_table(tmp_path, name, content)
    assert [card.fields for card in cards(result)] == FIELDS
    assert codes(result) == []


def test_a_cell_keeps_its_line_and_column_below_a_cell_of_two_lines(tmp_path):
    result = read_table(tmp_path, "a.csv", 'Deck\n\nname,text,count\nA,"x\ny",1\n\nB,z,two\n')
    (problem,) = result.diagnostics
    assert (problem.code, problem.line, problem.column, problem.card) == ("bad-count", 7, 3, "b")
    assert problem.file == str(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("name;text\nA;1,5\nB;2,5\n", ["1,5", "2,5"]),
        ("name;text\nA;a, b, c\nB;d, e, f\n", ["a, b, c", "d, e, f"]),
        ("name,text\nA,a;b;c\nB,d;e;f\n", ["a;b;c", "d;e;f"]),
        ("text\nWho, me?\nYes, you\n", ["Who, me?", "Yes, you"]),
        ('text\n"Who, me?"\nYes\n', ["Who, me?", "Yes"]),
        ('name\ttext\nA\t"Run!" she said\nB\t12" tall\n', ['"Run!" she said', '12" tall']),
        ('text,name\n"a, b" ,A\nc,B\n', ["a, b", "c"]),
        ('name,text\n,"Run!" she said\nB,c\n', ['"Run!" she said', "c"]),
        ("name,text\nA,no\nB,010\nC,1:30\nD,=1+1\nE,🔥 火の玉\n", ["no", "010", "1:30", "=1+1", "🔥 火の玉"]),
        ('name,text\nA,"Draw 1, then\nheal 2, or pass"\n', ["Draw 1, then\nheal 2, or pass"]),
    ],
)
def test_cells_stay_as_typed(tmp_path, content, texts):
    result = read_table(tmp_path, "a.csv", content)
    assert (column(result, "text"), codes(result)) == (texts, [])


@pytest.mark.parametrize(
    "lines",
    [["Apple", "Hello, world", '"Go" now'], ["Yes, sir", "No, madam"], ["Why?", "Name, rank and number", "How?"]],
)
def test_a_plain_list_has_a_card_a_line(tmp_path, lines):
    result = read_table(tmp_path, "a.txt", "\n".join(lines))
    assert (column(result, "name"), codes(result)) == (lines, [])
    assert "no header" in result.notes[0]


@pytest.mark.parametrize("rest", ["B,1,fine\n", 'B,1,"fine"\n', ""])
def test_an_unclosed_quote_is_named_where_it_opens(tmp_path, rest):
    (problem,) = read_table(tmp_path, "a.csv", f'name,count,text\nZ,1,ok\nA,1,"oops\n{rest}').diagnostics
    assert (problem.code, problem.line, problem.column) == ("bad-table", 3, 3)


def test_an_unclosed_quote_in_the_header(tmp_path):
    assert codes(read_table(tmp_path, "a.csv", 'name,"text\nA,b\n')) == ["bad-table"]


def test_sentences_under_an_unknown_header_are_not_split(tmp_path):
    result = read_table(tmp_path, "a.csv", "Fråga\nVem, jag?\nJa, du\n")
    assert (column(result, "fråga"), codes(result)) == (["Vem, jag?", "Ja, du"], ["unclear-header"])


def test_ditto_marks_do_not_swallow_a_row_silently(tmp_path):
    (problem,) = read_table(tmp_path, "a.csv", 'name,count,text\nA,1,hit\nB,1,"\nC,2,"\n').diagnostics
    assert (problem.code, problem.line) == ("unclear-row", 3)


@pytest.mark.parametrize(
    ("content", "code"),
    [("", "empty-table"), (",,\n\n", "empty-table"), ("name,count\n", "empty-table"), (b"a\0b" * 9, "bad-encoding")],
)
def test_a_file_with_no_cards_is_an_error(tmp_path, content, code):
    assert codes(read_table(tmp_path, "a.csv", content)) == [code]
