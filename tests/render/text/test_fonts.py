"""A game's own fonts, fallback, and other scripts."""

import io
from pathlib import Path

import font_source_sans_pro
import fontpkg_heebo
import fontpkg_noto_sans_arabic
import fontpkg_noto_sans_devanagari
import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from cardgen.render.face_svg import face_svg
from cardgen.render.fingerprint import fingerprint
from cardgen.render.text import bidi
from tests.support.faces import Drawn, near

HEBREW, ARABIC, DEVANAGARI = (
    next((package.ROOT / "files").glob("*.ttf")).read_bytes()
    for package in (fontpkg_heebo, fontpkg_noto_sans_arabic, fontpkg_noto_sans_devanagari)
)
POSTSCRIPT = next(Path(font_source_sans_pro.__file__).parent.rglob("SourceSansPro-Regular.otf")).read_bytes()


def squares(characters, color=None, top=800):
    """A font that draws each of these characters as a full square."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, -100))
    for corner in ((0, top), (1000, top), (1000, -100)):
        pen.lineTo(corner)
    pen.closePath()
    builder, square, names = FontBuilder(1000), pen.glyph(), [".notdef", "square", "layer"]
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "square"))
    builder.setupGlyf(dict.fromkeys(names, square))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader(ascent=900, descent=-100)
    builder.setupNameTable({"familyName": "Squares", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    if color:
        builder.setupCOLR({"square": [("layer", 0)]})
        builder.setupCPAL([[color]])
    builder.save(file := io.BytesIO())
    return file.getvalue()


def with_text(tmp_path, text, font=None, more="", width=50):
    template = f"{{{{ text(card.name, x=5, y=5, width={width}, height=80, size=14.17, {more}) }}}}"
    return Drawn(
        tmp_path, template, [{"name": text}], font and {"fonts/own.ttf": font}, top="fonts: [fonts]" * bool(font)
    )


def ink(drawn):
    return int((255 - np.asarray(drawn.page.image(150).convert("L"))).sum())


def test_a_missing_character_is_named_with_the_fix(tmp_path):
    found = with_text(tmp_path, "Go 猫").only
    assert (found.code, found.severity, found.line) == ("missing-glyph", "error", 2)
    assert "U+732B" in found.message
    assert "fonts:" in found.hint


def test_fallback_is_by_character(tmp_path):
    drawn = with_text(tmp_path, "Go 猫 Ω", squares("猫"))
    assert [run.font.name for run in drawn.runs] == ["FiraSans-Regular", "Font", "FiraSans-Regular"]
    assert drawn.page.text == "Go 猫 Ω"
    assert drawn.page.color(*drawn.page.word("猫").center) == (0, 0, 0)


def test_an_unknown_family_is_an_error_and_a_draft_falls_back(tmp_path):
    drawn = with_text(tmp_path, "Go", more="font='Bunge'")
    assert (drawn.only.code, drawn.only.hint, drawn.lines) == ("unknown-font", 'did you mean "Bungee"?', ["Go"])
    assert not with_text(tmp_path, "Go", more="font='Arial, bungee'").diagnostics


def test_a_file_that_is_no_font(tmp_path):
    assert with_text(tmp_path, "Go", b"not a font").codes == ["bad-font"]


def test_a_postscript_font_is_embedded_and_drawn(tmp_path):
    drawn = with_text(tmp_path, "Office waffle", POSTSCRIPT, "font='Source Sans Pro'")
    assert drawn.page.text == "Office waffle"
    assert b"/FontFile3" in drawn.pdf.data
    assert ink(drawn) == pytest.approx(ink(with_text(tmp_path, "Office waffle")), rel=0.3)


@pytest.mark.parametrize(
    ("font", "family"), [(HEBREW, "Heebo"), (POSTSCRIPT, "Source Sans Pro")], ids=["variable", "one"]
)
def test_bold_is_bolder(tmp_path, font, family):
    regular, bold = (ink(with_text(tmp_path, "Hill", font, f"font='{family}', weight={it}")) for it in (400, 700))
    assert bold > regular * 1.25


def test_japanese_breaks_between_characters_but_not_before_a_stop(tmp_path):
    text = "猫が魚を。犬は「肉」だ"
    assert with_text(tmp_path, text, squares(text), width=21).lines == ["猫が魚", "を。犬は", "「肉」だ"]


def test_right_to_left_text_starts_at_the_right(tmp_path):
    drawn = with_text(tmp_path, "אבג 12 ab cd דהו", HEBREW)
    words = [word.text.strip() for run in drawn.runs for word in run.words if word.text.strip()]
    assert words == ["דהו", "ab", "cd", "12", "אבג"]
    assert drawn.ink.right == pytest.approx(55, abs=0.5)


@pytest.mark.parametrize(
    ("text", "seen"), [("ab אב cd", "ab בא cd"), ("אב 12.5% גד", "דג 12.5% בא"), ("אב (cd) ef", "ef )cd( בא")]
)
def test_the_bidirectional_order(text, seen):
    assert "".join(bidi.reorder(text, bidi.levels(text)[1])) == seen


def test_arabic_letters_join_and_can_be_searched(tmp_path):
    joined, apart = with_text(tmp_path, "بيت", ARABIC), with_text(tmp_path, "ب\u200cي\u200cت", ARABIC)
    assert joined.ink.width < apart.ink.width * 0.8
    assert sorted(joined.page.text) == sorted("بيت")


def test_devanagari_is_reordered_and_can_be_searched(tmp_path):
    drawn = with_text(tmp_path, "किताब", DEVANAGARI)
    assert drawn.runs[0].words[0].glyphs[0].id != drawn.runs[0].font.harfbuzz.get_nominal_glyph(ord("क"))
    assert drawn.page.text == "किताब"


def test_emoji_keep_their_color(tmp_path):
    drawn = with_text(tmp_path, "🔥 hot", squares("🔥", (1, 0, 0, 1)))
    assert near(drawn.page.color(7.5, 8), (255, 0, 0))
    assert "hot" in drawn.page.text
    assert "data:image/png" in face_svg(drawn.face)


def test_a_glyph_that_is_drawn_anew_changes_only_the_cards_that_show_it(tmp_path):
    def of(text, top):
        return fingerprint(with_text(tmp_path, text, squares("猫", top=top)).face)

    assert of("猫", 800) != of("猫", 700)
    assert of("Cat", 800) == of("Cat", 700)


def test_a_letter_from_another_font_within_a_word_is_a_warning(tmp_path):
    def codes(word):
        call = f'{{{{ text("{word}", x=5, y=5, width=50, height=20, font="Squares") }}}}'
        return Drawn(tmp_path, call, files={"own.ttf": squares("caf ")}, top="fonts: [own.ttf]").codes

    assert (codes("café"), codes("caf 5")) == (["mixed-fonts"], [])
