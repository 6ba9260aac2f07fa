from pathlib import Path

import pytest

from cardgen.diagnostics import CardgenError
from cardgen.export.formats import FORMATS, Options
from cardgen.model.card_and_paper_sizes import PAPERS
from cardgen.pipeline.options import BuildRequest, make_options, unused_notes
from cardgen.units import Size


def test_with_nothing_given_the_defaults_are_the_published_ones():
    assert make_options(paper=None) == Options(
        formats=("pdf",), paper=Size(210, 297), margin=5, bleed=None, backs="duplex", flip="long", dpi=300
    )


def test_options_are_read_as_people_type_them():
    options = make_options(
        ["PDF", "pdf, pdf"], paper=" Letter", bleed="0.125in", margin="0", flip="SHORT", back_offset="-1mm, .5mm"
    )
    assert options == Options(paper=PAPERS["letter"], bleed=3.175, margin=0, flip="short", back_offset=(-1, 0.5))


@pytest.mark.parametrize(
    ("option", "value", "hint"),
    [
        ("paper", "leter", 'did you mean "letter"'),
        ("paper", "200x300", "a size with its unit"),
        ("paper", "9000 x 9000 mm", "limit is 5,000 mm"),
        ("margin", "-1mm", "zero or more"),
        ("bleed", "3", "its unit"),
        ("bleed", float("nan"), "its unit"),
        ("bleed", "3in", "limit is 30 mm"),
        ("backs", "dupex", 'did you mean "duplex"'),
        ("flip", "", "use long or short"),
        ("back_offset", "1mm", "two lengths"),
        ("back_offset", "0,-5cm", "limit is 30 mm"),
        ("dpi", "0", "from 10 to 4800"),
        ("dpi", "300.5", "whole number"),
        ("base_url", "example.com/cards", "https://"),
    ],
)
def test_a_bad_option_is_named_with_its_fix(option, value, hint):
    with pytest.raises(CardgenError) as refusal:
        make_options(**{option: value})
    assert refusal.value.message.startswith(f"--{option.replace('_', '-')} cannot be")
    assert hint in refusal.value.hint


@pytest.mark.parametrize(
    ("given", "unused"),
    [
        ({"paper": "a3", "flip": "short", "dpi": None}, []),
        ({"base_url": "https://example.com/"}, ["--base-url"]),
        ({"backs": "fold", "flip": "short", "back_offset": "1mm,0"}, ["--flip", "--back-offset"]),
    ],
)
def test_a_flag_that_makes_no_difference_earns_a_note(given, unused):
    notes = unused_notes(BuildRequest(options=make_options(**given), output=Path()), given)
    assert [note.split()[0] for note in notes] == unused


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_on_offer_exists_and_reads_real_options(name):
    assert min(FORMATS[name].exporter().bleeds(Options())) >= 0
    assert set(FORMATS[name].reads) <= {*Options.__slots__, "changed"}
