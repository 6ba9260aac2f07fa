"""Wrapping, for any text in any box."""

from hypothesis import assume, given
from hypothesis import strategies as st

from cardgen.render.text.fonts import FontSet
from cardgen.render.text.line_breaking import ParagraphStyle, Typesetter
from cardgen.render.text.style import StyledText
from tests.support.geometry import seeded

TYPESETTER = Typesetter(FontSet())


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
