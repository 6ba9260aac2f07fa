"""A piece's outline is the shape as its file draws it."""

import math

import pytest

from cardgen.diagnostics import Fault
from cardgen.model.outline import signed_area
from cardgen.spec import outline_file
from tests.support.faces import svg

SQUARE = '<rect width="100" height="100" {}/>'
CLIPPED = SQUARE.format('clip-path="url(#c)"')
CIRCLE = '<circle id="o" cx="50" cy="50" r="50"/>'


def outline(body, attributes='viewBox="0 0 100 100"'):
    return outline_file.read_outline_file(svg(body, attributes).encode(), "a.svg", 40).outline


@pytest.mark.parametrize(
    "body",
    [
        f'<clipPath id="c">{CIRCLE}</clipPath>{CLIPPED}',
        f'<defs>{CIRCLE}</defs><clipPath id="c"><use href="#o"/></clipPath>{CLIPPED}',
        f'<clipPath id="c" clipPathUnits="objectBoundingBox"><circle cx=".5" cy=".5" r=".5"/></clipPath>{CLIPPED}',
        f'<clipPath id="c" transform="scale(2 1)"><ellipse cx="25" cy="50" rx="25" ry="50"/></clipPath>{CLIPPED}',
        f'<clipPath id="c">{SQUARE.format("")}</clipPath><g clip-path="url(#c)" transform="scale(3)">{CIRCLE}</g>',
    ],
    ids=["circle", "use", "box units", "transform", "a frame that cuts nothing"],
)
def test_a_clipped_shape_is_what_shows(body):
    found = outline(body)
    assert (found.size, signed_area(found.polygon)) == ((40, 40), pytest.approx(math.pi * 400, rel=0.002))


@pytest.mark.parametrize(
    "body",
    [
        SQUARE.format('style="transform:scale(1,0.5)"'),
        "<style>g {transform: scaleY(0.5)}</style><g>" + SQUARE.format("") + "</g>",
        SQUARE.format('style="height:50px"'),
        '<rect width="100%" height="50%"/>',
        '<rect width="100" height="5em" font-size="10"/>',
        f'<svg width="100" height="50" viewBox="0 0 100 100" preserveAspectRatio="none">{SQUARE.format("")}</svg>',
        f'<svg width="100" height="50">{SQUARE.format("")}</svg>',
    ],
)
def test_styles_and_inner_viewports_shape_it(body):
    assert outline(body).size == (40, 20)


def test_a_stretched_page_shapes_it():
    page = 'viewBox="0 0 100 100" width="8cm" height="4cm" preserveAspectRatio="none"'
    assert outline(CIRCLE, page).size == (40, 20)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (f'<clipPath id="c"><circle r="50"/></clipPath>{CLIPPED}', "a clip cuts a part"),
        (f'<mask id="m">{CIRCLE}</mask>' + SQUARE.format('mask="url(#m)"'), "a mask"),
        (SQUARE.format('style="clip-path:circle(50%)"'), "not supported"),
        (SQUARE.format('style="rotate:45deg"'), "not supported"),
        (SQUARE.format('transform="spin(3)"'), "transform cannot be"),
        ('<path d="M0 0L9"/>', "cannot be read"),
        ('<path d="M0 0L1e999 0V9Z"/>', "cannot be read"),
        ('<circle r="0"/>', "no size"),
    ],
)
def test_what_cannot_be_followed_is_refused(body, words):
    with pytest.raises(Fault) as refused:
        outline(body)
    assert (refused.value.diagnostic.code, words in refused.value.diagnostic.message) == ("bad-outline", True)


def test_an_exception_of_ours_is_not_blamed_on_the_file(monkeypatch):
    monkeypatch.setattr(outline_file, "_along", None)
    with pytest.raises(TypeError):
        outline(CIRCLE)
