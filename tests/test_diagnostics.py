"""The hint for an unknown word."""

import pytest

from cardgen.diagnostics import suggest

WORDS = ["front", "sheet", "size", "file", "pdf", "color", "cost"]


@pytest.mark.parametrize(
    ("word", "meant"), [("szie", "size"), ("FRNT", "front"), ("pfd", "pdf"), ("filename", "file"), ("colour", "color")]
)
def test_a_slip_gets_the_nearest_spelling(word, meant):
    assert suggest(word, WORDS) == f'did you mean "{meant}"?'


@pytest.mark.parametrize("word", ["count", "where", "fields"])
def test_another_word_gets_all_the_choices(word):
    assert suggest(word, WORDS) == "use front, sheet, size, file, pdf, color or cost"
