"""XLSX and ODS cells read as their designer sees them."""

import datetime

import pytest

from cardgen.spec.workbooks.number_format import UnknownFormat, show_number, show_text
from tests.support.games import codes
from tests.support.tables import column, counts, ods, ods_cell, ods_row, raw_xlsx, read_table, xlsx, xlsx_row

HEADER = xlsx_row("name", "count")


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (3.0, "General", "3"),
        (0.1 + 0.2, "General", "0.3"),
        (0.00001, "General", "0.00001"),
        (123456789012, "General", "123456789012"),
        (2.5, "0", "3"),
        (1.005, "0.00", "1.01"),
        (-0.004, "0.00", "0.00"),
        (7, "000", "007"),
        (0.5, "#.0#", ".5"),
        (0.256, "0.0%", "25.6%"),
        (-1234567.891, "#,##0.00", "-1,234,567.89"),
        (1500, '0.0,"k"', "1.5k"),
        (2, "+0;-0;0", "+2"),
        (-2, "[Red]0;[Blue](0)", "(2)"),
        (0, "0;;", ""),
        (3, 'General" gold"', "3 gold"),
        (3, "#,##0.00\\ [$€-407]", "3.00 €"),
        (0, '_($* #,##0_);_($* (#,##0);_($* "-"??_);_(@_)', "$-"),
        (999, '[>=1000]0,"k";0', "999"),
        (5551234, "000-0000", "555-1234"),
        (99990, "0.00E+00", "1.00E+05"),
        (2.5, "# ?/?", "2 1/2"),
        (0.25, "?/8", "2/8"),
        (45123.5625, "dd.mm.yy hh:mm", "16.07.23 13:30"),
        (45123.5625, "[$-409]ddd, mmmm d, yyyy h:mm AM/PM;@", "Sun, July 16, 2023 1:30 PM"),
        (1.0625, "[h]:mm", "25:30"),
        (90.5 / 86400, "mm:ss.0", "01:30.5"),
        (1, "yyyy-mm-dd", "1900-01-01"),
    ],
)
def test_number_formats(value, code, shown):
    assert show_number(float(value), code) == shown


@pytest.mark.parametrize(("value", "code"), [(1, "[$-407]mmmm"), (-1, "yyyy"), (1e9, "yyyy"), (1, "[DBNum1]0")])
def test_a_format_that_cannot_be_shown_says_so(value, code):
    with pytest.raises(UnknownFormat):
        show_number(float(value), code)


def test_a_text_format():
    assert show_text("3", '0;0;0;"Level "@') == "Level 3"


@pytest.mark.parametrize("name", ["a.xlsx", "saved-as.csv"])
def test_xlsx_values(tmp_path, name):
    def change(book):
        book.active["A2"].number_format = "0%"
        book.active["A3"].number_format = "mm-dd-yy"

    values = [0.25, datetime.date(2024, 2, 1), 3.0, True, "010", datetime.time(1, 30), " 火\n🔥 "]
    reading = read_table(tmp_path, name, xlsx([["text"], *([value] for value in values)], change))
    assert (column(reading, "text"), codes(reading)) == (
        ["25%", "2024-02-01", "3", "TRUE", "010", "1:30:00", "火\n🔥"],
        [],
    )


def test_dates_from_1904(tmp_path):
    def change(book):
        book.epoch = datetime.datetime(1904, 1, 1)

    content = xlsx([["text"], [datetime.date(2024, 2, 1)]], change)
    assert column(read_table(tmp_path, "a.xlsx", content), "text") == ["2024-02-01"]


def test_shared_strings_join_their_runs_and_drop_their_readings(tmp_path):
    strings = "<si><r><t>火</t></r><r><rPr/><t>_x000D_\n球</t></r><rPh><t>ヒ</t></rPh></si>"
    content = raw_xlsx(HEADER + '<row><c t="s"><v>0</v></c></row>', strings)
    assert counts(read_table(tmp_path, "a.xlsx", content)) == [("火\n球", 1)]


def formula_row(cell):
    return f'<row><c t="str"><f>"A"</f><v>A</v></c>{cell}</row>'


@pytest.mark.parametrize(
    ("cell", "count"),
    [("<c><f>1+2</f><v>3</v></c>", 3), ('<c t="str"><f>""</f><v/></c>', 1), ("<c><f>0</f><v>0</v></c>", 0)],
)
def test_a_formula_gives_its_saved_result(tmp_path, cell, count):
    reading = read_table(tmp_path, "a.xlsx", raw_xlsx(HEADER + formula_row(cell) + xlsx_row("B")))
    assert (counts(reading)[0], codes(reading)) == (("A", count), [])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlsx", xlsx([["name", "count"], ["A", "=1+2"], ["B", "=1+3"]])),
        ("a.xlsx", raw_xlsx(HEADER + xlsx_row("A").replace("</row>", "<c><f>1+2</f><v>0</v></c></row>"))),
        ("a.ods", ods(S=ods_row("name", "count") + ods_row("A", ods_cell("", 'table:formula="of:=1+2"')))),
    ],
    ids=["no value", "a zero in its place", "ods"],
)
def test_a_formula_with_no_result_is_an_error(tmp_path, name, content):
    (problem,) = read_table(tmp_path, name, content).diagnostics
    assert (problem.code, problem.line, problem.column, "cell B2" in problem.message) == ("bad-cell", 2, 2, True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlsx", xlsx([["name", "ratio"], ["A", "#DIV/0!"]])),
        ("a.ods", ods(S=ods_row("name", "ratio") + ods_row("A", ods_cell("#DIV/0!", 'table:formula="of:=1/0"')))),
    ],
    ids=["xlsx", "ods"],
)
def test_an_error_cell_is_not_blank(tmp_path, name, content):
    reading = read_table(tmp_path, name, content)
    assert (column(reading, "ratio"), codes(reading)) == (["#DIV/0!"], ["unclear-cell"])


def several_sheets(book):
    book.active.title = "Blank"
    for title in ("Old", "Spells", "Items"):
        sheet = book.create_sheet(title)
        sheet.append(["name"])
        sheet.append([title])
    book["Old"].sheet_state = "hidden"


SHEETS = {title: ods_row("name") + ods_row(title) for title in ("Old", "Spells", "Items")}


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.xlsx", xlsx(change=several_sheets)), ("a.ods", ods(["Old"], Blank=ods_row(""), **SHEETS))],
    ids=["xlsx", "ods"],
)
def test_sheets(tmp_path, name, content):
    reading = read_table(tmp_path, name, content)
    assert counts(reading) == [("Spells", 1)]
    assert 'not "Blank" (empty), "Old" (hidden) or "Items"' in reading.notes[0]
    assert counts(read_table(tmp_path, name, content, "sheet: items")) == [("Items", 1)]
    assert counts(read_table(tmp_path, name, content, "sheet: Old")) == [("Old", 1)]
    assert read_table(tmp_path, name, content, "sheet: Item").diagnostics[0].hint == 'did you mean "Items"?'


def test_merged_cells_and_hidden_rows(tmp_path):
    def change(book):
        for cells in ("B1:E1", "B2:B3", "C2:D2", "E4:E5"):
            book.active.merge_cells(cells)
        book.active.row_dimensions[5].hidden = True

    rows = [["My deck"], ["name", "Stats"], [None, "atk", "def", "suit"], ["A", 1, 2, "red"], ["B", 3, 4], ["C", 5, 6]]
    reading = read_table(tmp_path, "a.xlsx", xlsx([[None, *row] for row in rows], change))
    assert (column(reading, "name"), column(reading, "suit"), codes(reading)) == (list("ABC"), ["red", "red", ""], [])
    assert "1 hidden or filtered row" in reading.notes[0]


def test_ods_repeats_spaces_comments_and_merges(tmp_path):
    rich = (
        "<table:table-cell><office:annotation><text:p>remark</text:p></office:annotation>"
        '<text:p>a<text:s text:c="2"/><text:span>b</text:span><text:line-break/>c</text:p></table:table-cell>'
    )
    padding = ods_cell("", 'table:number-columns-repeated="16000"')
    rows = (
        ods_row("name", "x", "y", padding)
        + ods_row("", attributes='table:number-rows-repeated="3"')
        + ods_row(
            rich,
            ods_cell("25%", 'office:value="0.25" table:number-rows-spanned="2"'),
            ods_cell("", 'office:value="3.0"'),
        )
        + ods_row("B", "<table:covered-table-cell/>", "z")
        + ods_row(ods_cell("C", 'table:number-columns-repeated="3"'), attributes='table:number-rows-repeated="2"')
        + ods_row(padding, attributes='table:number-rows-repeated="1048000"')
    )
    found = read_table(tmp_path, "a.ods", ods(S=rows)).game.decks[0].cards
    assert [(card.span.line, *card.fields.values()) for card in found] == [
        (5, "a  b\nc", "25%", "3"),
        (6, "B", "25%", "z"),
        (7, "C", "C", "C"),
        (8, "C", "C", "C"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"name,count\nA,1\n",
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
        xlsx([["name"], ["A"]])[:-40],
        raw_xlsx("<row><c>"),
        raw_xlsx('<row><c t="s"><v>9</v></c></row>'),
        raw_xlsx(xlsx_row("name") + xlsx_row("e").replace(">e<", ">&e;<"), prolog='<!DOCTYPE w [<!ENTITY e "x">]>'),
    ],
    ids=["empty", "text", "old or locked", "cut short", "broken XML", "no such string", "entity"],
)
def test_a_damaged_workbook(tmp_path, content):
    assert codes(read_table(tmp_path, "a.xlsx", content)) == ["bad-table"]


def test_an_empty_workbook(tmp_path):
    assert codes(read_table(tmp_path, "a.xlsx", xlsx())) == ["empty-table"]
