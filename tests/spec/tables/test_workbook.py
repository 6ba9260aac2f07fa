"""XLSX and ODS cells read as their designer sees them."""

import datetime
import io

import pytest
from openpyxl.drawing.image import Image as Picture

from cardgen.render.default_face.template import default_face
from tests.support.faces import flat_picture
from tests.support.games import codes
from tests.support.tables import column, counts, ods, ods_cell, ods_row, raw_xlsx, read_table, xlsx, xlsx_row

HEADER = xlsx_row("name", "count")


@pytest.mark.parametrize("name", ["a.xlsx", "saved-as.csv"])
def test_xlsx_values(tmp_path, name):
    def change(book):
        book.active["A2"].number_format = "0%"
        book.active["A3"].number_format = "mm-dd-yy"

    values = [0.25, datetime.date(2024, 2, 1), 3.0, True, "010", datetime.time(1, 30), " 火\n🔥 "]
    result = read_table(tmp_path, name, xlsx([["text"], *([value] for value in values)], change))
    assert (column(result, "text"), codes(result)) == (
        ["25%", "2024-02-01", "3", "TRUE", "010", "1:30:00", "火\n🔥"],
        [],
    )


def test_a_number_in_an_unknown_format_is_read_plainly_with_a_warning(tmp_path):
    def change(book):
        book.active["A2"].number_format = "[DBNum1]0"

    result = read_table(tmp_path, "a.xlsx", xlsx([["text"], [12]], change))
    assert (column(result, "text"), codes(result)) == (["12"], ["unclear-cell"])
    assert 'cell A2 cannot be shown in its format "[DBNum1]0"' in result.diagnostics[0].message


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
    result = read_table(tmp_path, "a.xlsx", raw_xlsx(HEADER + formula_row(cell) + xlsx_row("B")))
    assert (counts(result)[0], codes(result)) == (("A", count), [])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlsx", xlsx([["name", "count"], ["A", "=1+2"], ["B", "=1+3"]])),
        ("a.xlsx", raw_xlsx(HEADER + xlsx_row("A").replace("</row>", "<c><f>1+2</f><v>0</v></c></row>"))),
        ("a.xlsx", raw_xlsx(HEADER + xlsx_row("A").replace("</row>", '<c t="str"><f>2*2</f></c></row>'))),
        ("a.ods", ods(S=ods_row("name", "count") + ods_row("A", ods_cell("", 'table:formula="of:=1+2"')))),
    ],
    ids=["no value", "a zero in its place", "no text", "ods"],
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
    result = read_table(tmp_path, name, content)
    assert (column(result, "ratio"), codes(result)) == (["#DIV/0!"], ["unclear-cell"])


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
    result = read_table(tmp_path, name, content)
    assert counts(result) == [("Spells", 1)]
    assert 'not "Blank" (empty), "Old" (hidden) or "Items"' in result.notes[0]
    assert counts(read_table(tmp_path, name, content, "sheet: items")) == [("Items", 1)]
    assert counts(read_table(tmp_path, name, content, "sheet: Old")) == [("Old", 1)]
    assert read_table(tmp_path, name, content, "sheet: Item").diagnostics[0].hint == 'did you mean "Items"?'


def test_merged_cells_and_hidden_rows(tmp_path):
    def change(book):
        for cells in ("B1:E1", "B2:B3", "C2:D2", "E4:E5"):
            book.active.merge_cells(cells)
        book.active.row_dimensions[5].hidden = True

    rows = [["My deck"], ["name", "Stats"], [None, "atk", "def", "suit"], ["A", 1, 2, "red"], ["B", 3, 4], ["C", 5, 6]]
    result = read_table(tmp_path, "a.xlsx", xlsx([[None, *row] for row in rows], change))
    assert (column(result, "name"), column(result, "suit")) == (list("ABC"), ["red", "red", ""])
    (found,) = result.diagnostics
    assert (found.code, found.line, "1 hidden or filtered row" in found.message) == ("assumed-card", 5, True)


@pytest.mark.parametrize(
    ("merged", "expected"), [("AB", ["unclear-row"]), ("A", ["assumed-card"]), ("B", ["assumed-card"]), ("C", [])]
)
def test_a_merged_name_or_count_is_asked_about(tmp_path, merged, expected):
    def change(book):
        for letter in merged:
            book.active.merge_cells(f"{letter}2:{letter}3")

    content = xlsx([["Title", "Qty", "text"], ["A", 3, "x"], ["B", 1, "y"]], change)
    assert codes(read_table(tmp_path, "a.xlsx", content)) == expected


NOTES = [["name", "Notes", "text"], ["Orc", "too strong", "Grr"]]
ODS_COLUMNS = '<table:table-column/><table:table-column table:visibility="collapse"/><table:table-column/>'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlsx", xlsx(NOTES, lambda book: book.active.column_dimensions.group("B", hidden=True))),
        ("a.ods", ods(S=ODS_COLUMNS + "".join(ods_row(*row) for row in NOTES))),
    ],
    ids=["xlsx", "ods"],
)
def test_a_hidden_column_is_read_but_left_off_the_default_face(tmp_path, name, content):
    result = read_table(tmp_path, name, content)
    assert (column(result, "notes"), codes(result), '"Notes"' in result.notes[0]) == (["too strong"], [], True)
    source = default_face(result.game, result.game.decks[0]).source
    assert ("card.text" in source, "card.notes" in source) == (True, False)


def test_an_escaped_emoji_is_one_character(tmp_path):
    content = raw_xlsx(HEADER + xlsx_row("_xD83D__xDD25_") + xlsx_row("_xD83D_ _x005F_x0041_"))
    assert column(read_table(tmp_path, "a.xlsx", content), "name") == ["🔥", "_xD83D_ _x0041_"]


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (datetime.date(2024, 2, 1), "d mmm yyyy", "1 Feb 2024"),
        (datetime.datetime(1900, 2, 1, 13, 5), "d/m h:mm", "1/2 13:05"),
        (datetime.time(1, 30), "h:mm", "1:30"),
        (datetime.date(1066, 10, 14), "General", "1066-10-14"),
    ],
)
def test_a_date_saved_as_text_follows_its_format(tmp_path, value, code, text):
    def change(book):
        book.iso_dates, book.active["A2"].number_format = True, code

    result = read_table(tmp_path, "a.xlsx", xlsx([["text"], [value]], change))
    assert (column(result, "text"), codes(result)) == ([text], [])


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


def test_pictures_over_a_sheet_are_reported_by_their_cells(tmp_path):
    def change(book):
        for cell in ("B3", "B2"):
            book.active.add_image(Picture(io.BytesIO(flat_picture("red", (4, 4)))), cell)

    (found,) = read_table(tmp_path, "a.xlsx", xlsx([["name", "art"], ["A"], ["B"]], change)).diagnostics
    assert (found.code, found.line, "at B2 and B3," in found.message) == ("sheet-picture", 2, True)


@pytest.mark.parametrize("cell", ['<c t="e" vm="1"><v>#VALUE!</v></c>', '<c><f>_xlfn.IMAGE("a")</f></c>'])
def test_a_picture_in_a_cell_is_reported_and_the_cell_is_blank(tmp_path, cell):
    result = read_table(tmp_path, "a.xlsx", raw_xlsx(xlsx_row("name", "art") + xlsx_row("A")[:-6] + cell + "</row>"))
    assert (codes(result), column(result, "art")) == (["sheet-picture"], [""])


def test_pictures_in_an_ods_sheet_are_reported(tmp_path):
    frame = '<frame xmlns="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"><image/></frame>'
    rows = ods_row("name", "art") + ods_row("A", f"<table:table-cell>{frame}</table:table-cell>")
    (found,) = read_table(tmp_path, "a.ods", ods(S=f"<table:shapes>{frame}</table:shapes>{rows}")).diagnostics
    assert (found.code, "at A1 and B2," in found.message) == ("sheet-picture", True)
