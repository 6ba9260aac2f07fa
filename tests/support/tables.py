"""Tables for tests: workbooks written by hand, and a table read from one file."""

import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl

from tests.support.games import read, write_game

_ODS_SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text", "style")
)
SHEET = "xl/worksheets/sheet1.xml"


def read_table(folder, name, content, options=None):
    """The ReadResult of one file: as a bare table, or through a game.yaml if there are options such as `sheet: B`."""
    write_game(folder, {name: content.encode() if isinstance(content, str) else content})
    if options is None:
        return read(folder / name)
    return read(write_game(folder, {"game.yaml": f"decks: {{d: {{cards: {{file: {name}, {options}}}}}}}"}))


def cards(result):
    return result.game.decks[0].cards


def counts(result):
    return [(card.name, card.count) for card in cards(result)]


def column(result, key):
    return [card.fields[key] for card in cards(result)]


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def xlsx(rows=(), change=None):
    """A workbook of these rows, after `change(book)`."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if change:
        change(book)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def raw_xlsx(rows, strings="", prolog=""):
    """A workbook from the XML of its rows and shared strings."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    parts = unzipped(xlsx())
    parts[SHEET] = f"{prolog}<worksheet {main}><sheetData>{rows}</sheetData></worksheet>"
    parts["xl/strings.xml"] = f"<sst {main}>{strings}</sst>"
    link = b'<Relationship Id="s" Type="a/sharedStrings" Target="strings.xml"/></Relationships>'
    links = "xl/_rels/workbook.xml.rels"
    parts[links] = parts[links].replace(b"</Relationships>", link)
    return zipped(parts)


def xlsx_row(*texts):
    return "<row>" + "".join(f'<c t="inlineStr"><is><t>{escape(text)}</t></is></c>' for text in texts) + "</row>"


def ods_cell(text, attributes=""):
    paragraphs = "".join(f"<text:p>{escape(line)}</text:p>" for line in text.split("\n")) if text else ""
    return f"<table:table-cell {attributes}>{paragraphs}</table:table-cell>"


def ods_row(*cells, attributes=""):
    """Each cell is text, or XML from ods_cell."""
    markup = (cell if cell.startswith("<table:") else ods_cell(cell) for cell in cells)
    return f"<table:table-row {attributes}>{''.join(markup)}</table:table-row>"


def ods(hidden=(), styles="", **sheets):
    """A spreadsheet from each sheet's ods_row XML."""
    tables = "".join(
        f'<table:table table:name="{name}" table:style-name="{"off" if name in hidden else "on"}">{rows}</table:table>'
        for name, rows in sheets.items()
    )
    style = '<style:style style:name="off"><style:table-properties table:display="false"/></style:style>'
    content = (
        f"<office:document-content {_ODS_SPACES}><office:automatic-styles>{style}{styles}</office:automatic-styles>"
        f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})
