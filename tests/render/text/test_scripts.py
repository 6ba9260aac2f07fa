"""Direction, line breaks and the form of symbols, in scripts other than Latin."""

import pytest

from cardgen.render.problems import missing_glyphs
from cardgen.render.text import bidi
from tests.render.text.test_fonts import HEBREW, squares
from tests.support.faces import Drawn

THAI = "ผู้เล่นทุกคนต้องจั่วการ์ดสองใบจากกองกลางแล้วเลือกทิ้งหนึ่งใบ"
KOREAN = "보호막을 하나 얻습니다. 상대방이 공격할 때마다 보호막이 사라지고 카드를 2장(최대)씩 뽑습니다."
CALL = "{{ text(card.text, 5, 5, 50, 80, size=11, markup=true) }}"


def drawn(folder, text, font, language="en", template=CALL):
    top = f"languages: [{language}]\nfonts: [own.ttf]"
    return Drawn(folder, template, [{"name": "A", "text": text}], {"own.ttf": font}, top=top)


@pytest.mark.parametrize(
    ("language", "text", "seen"),
    [
        ("he", "Robin אב.", ".בא Robin"),
        ("ar-EG", "1 > 2", "2 > 1"),
        ("he", "Robin Hood!", "Robin Hood!"),
        ("he", "\u200e1 > 2", "\u200e1 > 2"),
        ("", "Robin אב.", "Robin בא."),
        ("en", "אב is father.", "בא is father."),
        ("en", "אב גד X.", ".X דג בא"),
        ("ks-Deva", "1 > 2", "1 > 2"),
    ],
)
def test_a_paragraph_runs_in_its_languages_direction(language, text, seen):
    assert "".join(bidi.reorder(text, bidi.levels(text, language)[1])) == seen


@pytest.mark.parametrize("text", ["Robin מושך קלף.", "+2", "Robin"])
def test_every_line_of_a_hebrew_edition_starts_at_the_right(tmp_path, text):
    last = drawn(tmp_path, text, HEBREW, "he").runs[-1]
    assert (last.x + last.width, last.text[-1]) == (pytest.approx(55), "+" if text == "+2" else "n")


def test_thai_wraps_between_its_words(tmp_path):
    card = drawn(tmp_path, THAI, squares(THAI), "th")
    assert (card.codes, card.points, "".join(card.lines)) == ([], 11, THAI)
    assert card.lines[:2] == ["ผู้เล่นทุกคนต้อง", "จั่วการ์ดสองใบ"]


def test_khmer_that_cannot_wrap_says_why(tmp_path):
    assert "zero-width space" in drawn(tmp_path, "កខគឃង" * 8, squares("កខគឃង"), "km").only.hint
    assert drawn(tmp_path, "កខគឃង\u200b" * 8, squares("កខគឃង"), "km").points == 11


def test_korean_breaks_at_spaces(tmp_path):
    card = drawn(tmp_path, KOREAN, squares(KOREAN), "ko")
    assert (" ".join(card.lines), card.points, len(card.lines) > 3) == (KOREAN, 11, True)


def test_a_korean_word_that_is_longer_than_the_line_breaks(tmp_path):
    card = drawn(tmp_path, "보호막" * 6, squares(KOREAN), "ko")
    assert (card.points, [len(line) for line in card.lines]) == (11, [12, 6])


@pytest.mark.parametrize(
    ("text", "in_color"),
    [
        ("♠", []),
        ("♠\ufe0e", []),
        ("♠\ufe0f", [True]),
        ("🎉", [True]),
        ("⚔", [True]),
        ("©", [False]),
        ("©\ufe0f", [True]),
    ],
)
def test_a_symbol_has_the_form_that_unicode_gives_it(tmp_path, text, in_color):
    card = drawn(tmp_path, text, squares("♠🎉⚔©", color=(1, 0, 0, 1)))
    assert (card.codes, [run.font.in_color for run in card.runs]) == ([], in_color)


def test_a_symbol_that_asks_to_be_text_is_never_an_emoji(tmp_path):
    assert drawn(tmp_path, "⚔\ufe0e", squares("⚔", color=(1, 0, 0, 1))).codes == ["missing-glyph"]


@pytest.mark.parametrize(
    ("text", "files"),
    [
        *((symbol, "NotoSansSymbols2.ttf") for symbol in "☆⚀♞⬢"),
        *((symbol, "NotoSansSymbols.ttf") for symbol in "❶①⚔"),
        ("⚔\ufe0f", "NotoColorEmoji.ttf"),
        ("⚡ก", "NotoColorEmoji.ttf, NotoSansThai.ttf"),
        ("火の", "NotoSansJP.ttf"),
        ("\ue000", "FILE.ttf"),
    ],
)
def test_the_hint_names_a_font_that_has_the_character(text, files):
    assert missing_glyphs(text, text.rstrip("\ufe0f")).diagnostic.hint.endswith(f"[{files}]")
