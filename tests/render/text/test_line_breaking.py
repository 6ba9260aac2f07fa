"""Line breaks, hyphens, justified lines and lists."""

import sys
from itertools import pairwise

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from cardgen.render.text.fonts import FontSet
from cardgen.render.text.line_breaking import ParagraphStyle, Typesetter
from cardgen.render.text.shaping import hyphenator, split_words
from cardgen.render.text.style import StyledText
from tests.support.faces import Drawn
from tests.support.geometry import seeded

LONG = "Draw two cards and then put one of them under the deck, or else discard both and pass the turn."
GERMAN = "Die Kartenreihenfolge im Nachziehstapel bleibt unverändert"

TYPESETTER = Typesetter(FontSet())


def boxed(folder, rules, more="", width=40):
    return Drawn(folder, f"{{{{ text(card.rules, 5, 5, {width}, 70, size=10, {more}) }}}}", [{"rules": rules}])


def right_edges(drawn):
    edges = {}
    for word in drawn.page.words:
        edges[round((word.center[1] - 5) // 4.233)] = word.box.x + word.box.width
    return list(edges.values())


@pytest.mark.parametrize(
    "whole",
    ["+1/+1", "-1/-1", "X/X", "and/or", "1–3", "-X", "Quoi ?", "Vite !", "coût :", "« oui »", "50 %", "3 €", "§ 4"],
)
def test_what_stays_whole(whole):
    assert [word.strip() for word in split_words(f"one {whole} two")] == ["one", whole, "two"]


def test_long_words_still_break_at_a_slash():
    assert split_words("attack/defense") == ["attack/", "defense"]


def test_a_bonus_goes_to_the_next_line_whole(tmp_path):
    assert boxed(tmp_path, "Other units get +1/+1 until dawn.", width=32).lines == [
        "Other units get",
        "+1/+1 until dawn.",
    ]


def test_a_text_that_fits_only_by_unicodes_breaks_still_fits(tmp_path):
    assert boxed(tmp_path, "ab/cd/ef/gh/ij/kl/mn/op", "min_size=10", width=20).codes == []


def test_justified_lines_reach_the_edge_but_for_the_last(tmp_path):
    drawn = boxed(tmp_path, LONG, "align='justify'")
    *full, last = right_edges(drawn)
    assert full == pytest.approx([45] * len(full), abs=0.4)
    assert (len(full) > 2, last < 43, drawn.page.text) == (True, True, LONG)


def test_flowed_text_is_justified(tmp_path):
    template = (
        '<defs><rect id="r" x="5" y="5" width="40" height="70"/></defs>'
        '<text style="font-size:3.528px;line-height:1.2;text-align:justify;shape-inside:url(#r)">'
        "{{ card.rules }}</text>"
    )
    *full, _ = right_edges(Drawn(tmp_path, template, [{"rules": LONG}]))
    assert full == pytest.approx([45] * max(3, len(full)), abs=0.4)


def test_hyphens_follow_the_language(tmp_path):
    assert boxed(tmp_path, GERMAN, "hyphenate=true, lang='de'", 26).lines[:2] == ["Die Kartenrei-", "henfolge im"]
    assert "-" not in "".join(boxed(tmp_path, GERMAN, "lang='de'", 26).lines)


def test_a_language_with_no_dictionary(tmp_path):
    assert boxed(tmp_path, LONG, "hyphenate=true, lang='xx'").codes == ["no-hyphenation"]
    assert boxed(tmp_path, LONG, "hyphenate=true, lang='ja'").codes == []


def test_without_the_extra_the_error_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyphen", None)
    hyphenator.cache_clear()
    found = boxed(tmp_path, LONG, "hyphenate=true").only
    assert (found.code, 'pip install "cardgen[hyphenation]"' in found.hint) == ("missing-extra", True)
    assert boxed(tmp_path, LONG).codes == []


@pytest.mark.parametrize("marker", ["-", "•", "12."])
def test_a_list_hangs(tmp_path, marker):
    def hang(more):
        starts = [word.box.x for word in boxed(tmp_path, marker + " Buy" * 8, more, 30).page.words[1:]]
        return starts[0] - min(starts)

    assert hang("lists=true") < 0.05
    assert hang("lists=false") > 1.5


def test_space_goes_between_paragraphs_and_not_between_items(tmp_path):
    def steps(more):
        baselines = sorted({round(run.y, 3) for run in boxed(tmp_path, "A\n- b\n- c\nD", more).runs})
        return [round((below - above) / 0.3528) for above, below in pairwise(baselines)]

    assert steps("paragraph_spacing=6, lists=true") == [18, 12, 18]
    assert steps("paragraph_spacing=6") == [18, 18, 18]
    assert steps("") == [12, 12, 12]


@seeded(150)
@given(
    st.lists(st.text("aWil.,-é1/ \nЖ", max_size=9), max_size=30).map(" ".join),
    st.floats(5, 60),
    st.floats(3, 60),
    st.sampled_from(["left", "center", "right"]),
)
def test_wrapped_text_stays_in_its_box_and_keeps_its_letters(text, width, height, align):
    block = TYPESETTER.fit([StyledText(text)], [4, 3.5, 3, 2.5, 2], width, height, ParagraphStyle())
    runs, _ = block.place(0, 0, width, align)
    assert "".join("".join(run.text for run in runs).split()) == "".join(text.split())
    assert block.fits(width, height) or block.size == 2
    assume(runs and block.fits(width, height))
    for run in runs:
        assert -1e-4 <= run.x <= run.x + sum(word.width for word in run.words) * run.size <= width + 1e-4
        assert 0 < run.y <= height
