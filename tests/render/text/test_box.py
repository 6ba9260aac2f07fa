"""`text()`: wrapping, shrinking, alignment and markup."""

import pytest

from tests.support.faces import Drawn, svg

SENTENCE = "Draw two cards, then discard one of them."


def boxed(tmp_path, rules, more="", box="x=10, y=20, width=40, height=20", **options):
    rows = [{"name": "Apple", "rules": rules}]
    return Drawn(tmp_path, f"{{{{ text(card.rules, {box}, size=10, {more}) }}}}", rows, **options)


def test_text_wraps_at_its_size(tmp_path):
    drawn = boxed(tmp_path, SENTENCE)
    assert (drawn.lines, drawn.points, drawn.codes) == (["Draw two cards, then", "discard one of them."], 10, [])


@pytest.mark.parametrize("break_", ["\n", "\r\n"])
def test_a_typed_line_break_is_kept(tmp_path, break_):
    assert boxed(tmp_path, f"One{break_}Two").lines == ["One", "Two"]
    template = '<text x="5" y="9" font-size="3">{{ card.name }}</text>'
    for value in ("rules", "rules | e"):
        assert Drawn(tmp_path, template.replace("name", value), [{"rules": f"One{break_}Two"}]).lines == ["One", "Two"]


def test_long_text_shrinks_and_loses_nothing(tmp_path):
    drawn = boxed(tmp_path, text := " ".join([SENTENCE] * 4))
    assert 6 <= drawn.points < 10
    assert drawn.page.text == text


def test_text_that_cannot_fit_names_the_card_and_column(tmp_path):
    found = boxed(tmp_path, SENTENCE * 4, "min_size=9").only
    assert (found.code, found.line, found.column, found.card) == ("text-overflow", 2, 2, "apple")
    assert all(word in found.message for word in ('"Apple"', '"rules"', "40 x 20 mm", "9 pt"))


def test_a_word_is_not_broken_silently(tmp_path):
    assert boxed(tmp_path, "W" * 40).codes == ["text-overflow"]


def test_cut_text_says_what_is_left_out(tmp_path):
    drawn = boxed(tmp_path, " ".join(f"word{n}" for n in range(200)), "overflow='cut'")
    assert (drawn.only.code, drawn.only.severity) == ("text-cut", "warning")
    kept = " ".join(drawn.lines).split()
    assert kept[-1].endswith("…")
    assert f'"word{len([word for word in kept if word != "…"])} ' in drawn.only.message


@pytest.mark.parametrize(("align", "share"), [("left", 0), ("center", 0.5), ("right", 1)])
@pytest.mark.parametrize(("valign", "drop"), [("top", 0), ("middle", 0.5), ("bottom", 1)])
def test_alignment(tmp_path, align, share, valign, drop):
    ink = boxed(tmp_path, "HIH", f"align='{align}', valign='{valign}'").ink
    assert ink.x + ink.width * share == pytest.approx(10 + 40 * share, abs=0.5)
    assert ink.y + ink.height * drop == pytest.approx(20 + 20 * drop, abs=1)


def test_sizes_are_points_whatever_the_templates_units(tmp_path):
    fine = Drawn(
        tmp_path, svg("{{ text('HIH', x=100, y=200, width=400, height=200, size=10) }}", 'viewBox="0 0 600 900"')
    )
    assert fine.page.word("HIH").box == pytest.approx(boxed(tmp_path, "HIH").page.word("HIH").box, abs=0.01)


def test_markup(tmp_path):
    files = {"icons/Gold Coin.svg": svg('<rect width="9" height="9"/>', 'viewBox="0 0 9 9"')}
    drawn = boxed(tmp_path, r"**Pay** *2* {gold-coin} \* 2 * 3", "markup=true, fill='red'", files=files)
    assert [(run.text.strip(), run.font.name) for run in drawn.runs if run.text.strip()] == [
        ("Pay", "FiraSans-Bold"),
        ("2", "FiraSans-Italic"),
        ("* 2 * 3", "FiraSans-Regular"),
    ]
    assert drawn.page.color(drawn.runs[-1].x - 2, drawn.runs[-1].y - 1) == (255, 0, 0)


@pytest.mark.parametrize(
    ("rules", "code"),
    [("**Pay", "bad-markup"), ("a *b", "bad-markup"), ("{coin", "bad-markup"), ("{zzz}", "unknown-icon")],
)
def test_bad_markup_is_reported_at_its_cell(tmp_path, rules, code):
    found = boxed(tmp_path, rules, "markup=true").only
    assert (found.code, found.line, found.column) == (code, 2, 2)
    assert not boxed(tmp_path, rules).diagnostics


def test_only_the_letters_must_be_in_the_safe_zone(tmp_path):
    whole = "x=0, y=0, width=60, height=90"
    assert boxed(tmp_path, "Hi", "align='center', valign='middle'", whole).codes == []
    assert boxed(tmp_path, "Hi", "", whole).codes == ["unsafe-text"]
    assert boxed(tmp_path, "Hi", "", whole, deck="safe: 0mm").codes == []


def test_text_takes_its_groups_paint_and_place(tmp_path):
    template = '<g fill="#00f" transform="rotate(180 30 45)">{{ text("HIH", x=5, y=5, width=20, height=9) }}</g>'
    drawn = Drawn(tmp_path, template)
    assert drawn.runs[0].paint.color == (0, 0, 255)
    assert (drawn.page.words[0].turn, drawn.ink.right) == (180, pytest.approx(55, abs=0.5))


def test_later_art_covers_earlier_text(tmp_path):
    cover = '<rect width="60" height="90" fill="#0f0"/>'
    page = Drawn(tmp_path, "{{ text('WWW', x=5, y=5, width=50, height=30, size=40) }}" + cover).pdf.pages[0]
    assert [color for _, color in page.image(20).crop((1, 1, 45, 68)).getcolors()] == [(0, 255, 0)]


def test_the_templates_own_words_are_not_reported_at_a_cell(tmp_path):
    template = "\n{{ text('An Apple a day keeps all the doctors well away', x=5, y=5, width=9, height=4) }}"
    found = Drawn(tmp_path, template).only
    assert (found.code, found.line, found.file.endswith("card.svg")) == ("text-overflow", 2, True)


def test_a_missing_character_is_reported_at_the_cell_that_has_it(tmp_path):
    template = "{{ text(card.rules ~ card.sign, x=5, y=5, width=50, height=50) }}"
    assert Drawn(tmp_path, template, [{"rules": SENTENCE, "sign": "猫"}]).only.column == 2


def test_suits_that_no_font_has_are_drawn_as_icons(tmp_path):
    box = "x=5, y=5, width=50, height=20, fill='red'"
    signs = Drawn(tmp_path, f"{{{{ text('2♥\ufe0f or ♠', {box}) }}}}")
    icons = Drawn(tmp_path, f"{{{{ text('2{{heart}} or {{spade}}', {box}, markup=true) }}}}")
    assert signs.page.image(100).tobytes() == icons.page.image(100).tobytes()


@pytest.mark.parametrize(
    "cell",
    ["2*3 and 4*5", "atk*2 + def*2", "X*Y*Z", "2*x + 3*y", "X*2 or 2*X", "a 5* and a 4* hero", "(1+2)*3 or 3*(1+2)"],
)
def test_markup_keeps_the_stars_of_arithmetic_and_ratings(tmp_path, cell):
    drawn = Drawn(tmp_path, "{{ text(card.name, x=5, y=5, width=50, height=20, markup=true) }}", [{"name": cell}])
    assert (drawn.codes, drawn.lines) == ([], [cell])
