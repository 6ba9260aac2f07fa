"""Named styles, features and underline, in `text()`, in SVG's own text and on the default face."""

from pathlib import Path

import fontpkg_fira_sans
import pytest
from fontTools.ttLib import TTFont
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from PIL import Image

from cardgen import limits
from cardgen.pipeline.validate import validate_game
from cardgen.render.face import TextLayer
from tests.support.cli import run
from tests.support.faces import Drawn, near, svg
from tests.support.games import codes, read, write_game
from tests.support.pdf import Pdf
from tests.support.tables import ods, ods_row, xlsx

STYLES = """styles:
  keyword: {weight: bold, fill: "#f00", words: [Flying, First strike]}
  flavor: {italic: true, size: 50%}
  line: {underline: true, size: 20pt}
  caps: {features: smcp, font: Fira Sans}"""
CALL = "{{ text(card.rules, 5, 5, 50, 60, size=10, markup=true) }}"
PLAIN = '<text x="5" y="9" font-size="3.528">{{ card.rules | markup }}</text>'
FLOWED = (
    '<defs><rect id="r" x="5" y="5" width="50" height="60"/></defs>'
    '<text style="font-size:3.528px;shape-inside:url(#r)">{{ card.rules | markup }}</text>'
)
every_way = pytest.mark.parametrize("template", [CALL, PLAIN, FLOWED], ids=["call", "plain", "flowed"])


def styled(folder, rules, template=CALL, top=STYLES):
    return Drawn(folder, template, [{"name": "Apple", "rules": rules}], top=top)


def runs_of(face):
    return [it for layer in face.layers if isinstance(layer, TextLayer) for it in layer.runs]


def words_in(runs, look):
    return "|".join(it.text.strip() for it in runs if look in it.font.name)


@every_way
def test_words_style_themselves_where_they_stand_whole(tmp_path, template):
    drawn = styled(tmp_path, "Flying, Flyings, First strike", template)
    assert words_in(drawn.runs, "Bold").replace("|", " ") == "Flying First strike"
    assert drawn.page.text == "Flying, Flyings, First strike"
    assert (255, 0, 0) in {color for _, color in drawn.page.image(300).getcolors(99999)}


@every_way
def test_tags_nest_with_stars_and_icons(tmp_path, template):
    drawn = styled(tmp_path, "A <Flavor>b **c** {star}</flavor> d", template)
    sizes = {it.text.strip(): round(it.size / drawn.runs[0].size, 2) for it in drawn.runs if it.text.strip()}
    assert (sizes, drawn.codes) == ({"A": 1, "b": 0.5, "c": 0.5, "d": 1}, [])
    assert words_in(drawn.runs, "BoldItalic") == "c"


@every_way
def test_only_declared_names_are_tags(tmp_path, template):
    assert styled(tmp_path, r"<3 <q>x \<line>", template).page.text == "<3 <q>x <line>"


@every_way
@pytest.mark.parametrize("rules", ["a <flavor>b", "a</flavor> b"])
def test_an_unclosed_tag_is_reported_at_its_cell(tmp_path, template, rules):
    found = styled(tmp_path, rules, template).only
    assert (found.code, found.line, found.column, "flavor" in found.message) == ("bad-markup", 2, 2, True)


def test_styles_shrink_with_their_text(tmp_path):
    drawn = styled(tmp_path, "<line>Big</line> " + "word " * 170)
    assert drawn.codes == []
    assert drawn.runs[-1].size < 3.5
    assert drawn.runs[0].size == pytest.approx(2 * drawn.runs[-1].size)


def widest_dark_row(image):
    gray = image.convert("L").point(lambda value: 255 * (value < 128))
    rows = (gray.crop((0, y, gray.width, y + 1)).tobytes() for y in range(gray.height))
    return max(len(stretch) for row in rows for stretch in row.split(b"\0")) * 60 / gray.width


def test_an_underline_is_the_same_in_pdf_png_and_svg(tmp_path):
    drawn = styled(tmp_path, "<line>ill ill</line>")
    assert run("build", tmp_path, "--to", "png,svg", "-o", tmp_path / "out").code == 0
    (png,), (vector,) = (list((tmp_path / "out").rglob(f"*.{kind}")) for kind in ("png", "svg"))
    again = Drawn(tmp_path / "again", "{{ image('a.svg', 0, 0, 60, 90) }}", files={"a.svg": vector.read_bytes()})
    pictures = drawn.page.image(300), Image.open(png), again.pdf.pages[0].image(300)
    assert [widest_dark_row(it) for it in pictures] == pytest.approx([drawn.ink.width] * 3, abs=0.8)
    assert drawn.ink.width > 10


def test_svgs_own_underline_and_features(tmp_path):
    def own(style):
        return styled(tmp_path, "ill 1 ill", PLAIN.replace("<text", f'<text style="{style}"'))

    assert widest_dark_row(own("text-decoration:underline").page.image(300)) > 7
    assert widest_dark_row(own("").page.image(300)) < 2
    caps = styled(tmp_path, "<caps>ill 1 ill</caps>").ink.width
    assert own("font-variant:small-caps").ink.width == pytest.approx(caps, abs=0.01)
    assert own("font-feature-settings:'smcp'").ink.width == pytest.approx(caps, abs=0.01)
    assert abs(own("").ink.width - caps) > 0.5


def test_features_change_the_glyphs_and_stay_searchable(tmp_path):
    plain, old = (
        styled(tmp_path, "Cost 1", CALL.replace("size", f"features='{it}', size")) for it in ("", "onum smcp")
    )
    assert plain.page.image(200) != old.page.image(200)
    assert old.page.text == "Cost 1"


def test_a_feature_that_the_font_lacks(tmp_path):
    assert styled(tmp_path, "a", CALL.replace("size", "features='swsh', size")).codes == ["missing-feature"]
    assert styled(tmp_path, "a", CALL.replace("size", "features='lnum', font='Bungee', size")).codes == []


@pytest.mark.parametrize(
    "style",
    ["a b: {}", "a: {size: big}", "a: {weight: heavy}", "a: {italic: maybe}", "a: {fill: }", "a: {features: '!'}"],
)
def test_a_bad_style_is_an_error_at_its_line(tmp_path, style):
    game = write_game(tmp_path, {"game.yaml": f"decks: {{d: {{cards: [A]}}}}\nstyles:\n  {style}"})
    assert [(it.code, it.line) for it in read(game).diagnostics] == [("bad-value", 3)]


def test_too_many_words(tmp_path):
    words = ", ".join(f"w{n}" for n in range(limits.STYLE_WORDS))
    game = write_game(tmp_path, {"game.yaml": f"decks: {{d: {{cards: [A]}}}}\nstyles: {{a: {{words: [{words}]}}}}"})
    assert codes(read(game)) == ["over-limit"]


def test_the_default_face_applies_styles_and_nothing_else(tmp_path):
    table = "name,rules\nBat,Flying. <flavor>Squeak</flavor> *a* {b}"
    game = write_game(tmp_path / "g", {"game.yaml": f"decks: {{d: {{cards: d.csv}}}}\n{STYLES}", "d.csv": table})
    assert run("build", game, "-o", tmp_path).code == 0
    page = Pdf(tmp_path / "g/d.pdf").pages[0]
    assert "Flying. Squeak *a* {b}" in page.text
    assert any(near(color, (255, 0, 0)) for _, color in page.image(300).getcolors(999999))


def rich_workbook():
    def change(book):
        bold, italic = TextBlock(InlineFont(b=True), "Haste"), TextBlock(InlineFont(i=True), "now")
        book.active["B2"] = CellRichText(bold, " go ", italic)
        book.active["B3"].font = Font(bold=True)

    return xlsx([["name", "rules"], ["A", ""], ["B", "All of it"]], change)


def workbook_runs(folder, name, content, template):
    files = {"game.yaml": f"decks: {{d: {{cards: {name}, size: 60 x 90 mm, front: f.svg}}}}", name: content}
    validation = validate_game(write_game(folder, files | {"f.svg": svg(template)}))
    assert not validation.diagnostics
    assert validation.game.decks[0].cards[0].fields["rules"] == "Haste go now"
    return [runs_of(design.front) for design in validation.rendered.decks[0].designs]


@every_way
def test_a_workbooks_bold_words_are_kept_and_a_bold_cell_is_not(tmp_path, template):
    first, second = workbook_runs(tmp_path, "d.xlsx", rich_workbook(), template)
    assert (words_in(first, "Bold"), words_in(first, "Italic"), words_in(second, "Bold")) == ("Haste", "now", "")


def test_without_markup_a_workbooks_words_are_plain(tmp_path):
    first, _ = workbook_runs(tmp_path, "d.xlsx", rich_workbook(), CALL.replace("true", "false"))
    assert words_in(first, "Bold") == ""


def test_an_open_documents_bold_words(tmp_path):
    cell = (
        '<table:table-cell><text:p><text:span text:style-name="T">Haste</text:span> go now</text:p></table:table-cell>'
    )
    bold = '<style:text-properties xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0" fo:font-weight="bold"/>'  # noqa: E501
    content = ods(
        styles=f'<style:style style:name="T">{bold}</style:style>', S=ods_row("name", "rules") + ods_row("A", cell)
    )
    (runs,) = workbook_runs(tmp_path, "d.ods", content, CALL)
    assert words_in(runs, "Bold") == "Haste"


def test_a_family_on_this_machine_is_named_and_not_used(tmp_path, monkeypatch):
    font = TTFont(next(Path(fontpkg_fira_sans.__file__).parent.rglob("FiraSans-Regular.ttf")))
    for record in font["name"].names:
        record.string = record.toUnicode().replace("Fira", "Local")
    (tmp_path / "data/fonts").mkdir(parents=True)
    font.save(file := tmp_path / "data/fonts/local.ttf")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    drawn = styled(tmp_path / "game", "a", CALL.replace("size", "font='Local Sans', size"))
    assert (drawn.only.code, str(file) in drawn.only.hint) == ("unknown-font", True)
    assert drawn.runs[0].font.name.startswith("Fira")


@pytest.mark.parametrize(("text", "font"), [("火", "Noto Sans SC"), ("の", "Noto Sans JP"), ("🐉", "Emoji")])
def test_a_missing_character_names_a_free_font(tmp_path, text, font):
    assert font in styled(tmp_path, text).only.hint


@every_way
def test_html_for_bold_italic_and_breaks(tmp_path, template):
    rules = "<b>Search.</b> See <I>two</I> <em>more</em> <BR />\n<strong>Keep</strong> 1 &amp; 2&#33;<br>Done"
    drawn = styled(tmp_path, rules, template, top="")
    assert (drawn.codes, drawn.lines) == ([], ["Search. See two more", "Keep 1 & 2!", "Done"])
    assert (words_in(drawn.runs, "Bold"), words_in(drawn.runs, "Italic")) == ("Search.|Keep", "two|more")


def test_what_is_no_html_prints_as_typed(tmp_path):
    drawn = styled(tmp_path, r"\<b> \<br> \&lt; R&D; &notes;")
    assert (drawn.codes, drawn.lines) == ([], ["<b> <br> &lt; R&D; &notes;"])


@pytest.mark.parametrize("rules", ["<b>Open", '<span style="color:red">Red</span>', "<flavour>Misspelled</flavour>"])
def test_a_tag_that_cannot_be_obeyed_is_an_error(tmp_path, rules):
    assert styled(tmp_path, rules).codes == ["bad-markup"]


def test_a_keyword_is_found_however_it_is_typed(tmp_path):
    top = 'styles: {k: {weight: bold, words: [Gefahr, "Don\'t", "Re\\u00adroll"]}}'
    drawn = styled(tmp_path, "Ge\xadfahr, Don’t, Don&#39;t, Reroll, Gefahr\xadgut, Un\xadGefahr", top=top)
    assert words_in(drawn.runs, "Bold") == "Ge\xadfahr|Don’t|Don't|Reroll"
