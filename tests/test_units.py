"""Lengths and sizes whose point or comma could be read two ways."""

import pytest

from cardgen import limits
from cardgen.units import parse_length, parse_size


@pytest.mark.parametrize(
    ("text", "hint"),
    [("1,200 x 800 mm", "1200 or 1.2,"), ("80cm x 1.000mm", "1000 or 1,"), ("3.175 x 9 mm", "3175 or 3.1750,")],
)
def test_a_size_that_may_have_thousands_is_refused(text, hint):
    with pytest.raises(ValueError, match=hint):
        parse_size(text, {})


@pytest.mark.parametrize(
    ("text", "size"),
    [("2,125 x 3,375 in", (53.975, 85.725)), ("63.500 x 88,9 mm", (63.5, 88.9)), ("3.1750 x 9 mm", (3.175, 9))],
)
def test_a_size_with_one_sensible_reading_has_decimals(text, size):
    assert parse_size(text, {}) == size


def test_thousands_are_in_question_up_to_the_limit_on_a_side():
    assert parse_size(f"{limits.SIDE_MM + 1:,} x 9 mm", {}).width == (limits.SIDE_MM + 1) / 1000
    with pytest.raises(ValueError, match="two ways"):
        parse_size(f"{limits.SIDE_MM:,} x 9 mm", {})


def test_a_length_is_refused_only_if_thousands_are_plausible():
    assert parse_length("3.175mm") == parse_length("3,175mm", plausible=3000) == 3.175
    with pytest.raises(ValueError, match="two ways"):
        parse_length("3,175mm", plausible=4000)


@pytest.mark.parametrize("text", ["5/8 in", "5/8in", '5/8"', "⅝ in", "5/8 inch", "0.625”"])
def test_a_length_may_be_a_fraction_of_an_inch(text):
    assert parse_length(text) == 15.875


@pytest.mark.parametrize("text", ["2 1/2 x 3 1/2 in", "2-1/2in x 3-1/2in", '2½" × 3 ½"'])
def test_a_size_may_have_fractions(text):
    assert parse_size(text, {}) == (63.5, 88.9)


@pytest.mark.parametrize("text", ["5/0 in", "5/8", "21/2 in", "1.5/8 in"])
def test_an_unclear_fraction_is_refused(text):
    with pytest.raises(ValueError, match="like"):
        parse_length(text)
