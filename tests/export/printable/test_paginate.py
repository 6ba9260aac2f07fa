from hypothesis import given
from hypothesis import strategies as st

from cardgen.export.printable.paginate import Band, blank, paginate
from tests.support.geometry import seeded

HEIGHT = 200


def lines(count):
    return [blank(5) for _ in range(count)]


def heading():
    return blank(8, keep=True)._replace(gap=7, starts_section=True)


def places(pages):
    return {each.strip.draw: (number, each.column) for number, page in enumerate(pages) for each in page}


strips = st.builds(
    lambda height, gap, keep: blank(height, keep)._replace(gap=gap),
    st.integers(1, 40),
    st.integers(0, 9),
    st.booleans(),
)


@seeded(150)
@given(st.lists(st.builds(Band, st.lists(strips, max_size=30), st.integers(1, 3), st.booleans()), max_size=5))
def test_every_strip_is_placed_once_in_order_and_clear_of_the_last(bands):
    pages = paginate(bands, HEIGHT)
    assert [each.strip for page in pages for each in page] == [strip for band in bands for strip in band.strips]
    for page in pages:
        bottoms = {}
        for strip, column, y in page:
            assert bottoms.get(column, 0) <= y <= HEIGHT - strip.height
            bottoms[column] = y + strip.height


def test_a_heading_stays_with_what_follows_wherever_it_falls():
    for before in range(1, 90):
        title, text = heading(), lines(6)
        where = places(paginate([Band([*lines(before), title, *text], 2)], HEIGHT))
        assert where[title.draw] == where[text[0].draw]
        where = places(paginate([Band([*lines(before), title], 1), Band(text, 2)], HEIGHT))
        assert where[title.draw] == where[text[0].draw]


def test_columns_end_evenly_or_at_a_nearby_heading():
    (page,) = paginate([Band(lines(20), 2)], HEIGHT)
    assert [each.column for each in page] == [0] * 10 + [1] * 10
    (page,) = paginate([Band([*lines(8), heading(), *lines(12)], 2)], HEIGHT)
    assert [each.column for each in page] == [0] * 8 + [1] * 13


def test_a_picture_is_reduced_only_to_save_it_from_the_next_page():
    picture = blank(100)._replace(smaller=blank(80))
    assert [paginate([Band([*lines(count), picture], 1)], HEIGHT)[-1][-1][::2] for count in (20, 24, 25)] == [
        (picture, 100),
        (picture.reduced(), 120),
        (picture, 0),
    ]
