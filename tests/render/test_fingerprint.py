"""A fingerprint follows what is drawn, and not how the art is written."""

import pytest

from cardgen.render.face import Art, ArtLayer, Face
from cardgen.render.fingerprint import fingerprint
from cardgen.svg.matrix import IDENTITY, translation
from cardgen.units import Rect, Size
from tests.support.faces import nodes_of

BAR = '<rect width="9" height="2"/>'
DOT = '<circle r="3"/>'
CLIP = '<clipPath id="c"><rect width="5" height="5"/></clipPath>'
FADE = '<defs><linearGradient id="g"><stop stop-color="#ff0000"/></linearGradient></defs><circle r="3" fill="url(#g)"/>'
PAGE = '<svg x="0" y="0" width="{0}" height="90" viewBox="0 0 {0} 90" overflow="visible">{1}</svg>'


def of(*layers):
    """Each layer is SVG, or SVG and a matrix."""
    placed = [(layer, IDENTITY) if isinstance(layer, str) else layer for layer in layers]
    arts = tuple(ArtLayer(Art(nodes_of(markup), Rect(0, 0, 60, 90)), matrix) for markup, matrix in placed)
    return fingerprint(Face(Size(60, 90), 0, arts))


def group(attributes, body):
    return f"<g {attributes}>{body}</g>"


def clipped(body):
    return CLIP + group('clip-path="url(#c)"', body)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ([BAR + DOT], [BAR, DOT]),
        ([clipped(BAR + DOT)], [clipped(BAR), clipped(DOT)]),
        ([BAR], ['<g><rect height="2.0" width="9" fill="#000000" stroke="none" id="bar"/></g>']),
        ([group('transform="matrix(1 0 0 1 0.125 4)"', DOT)], [(DOT, translation(0.125, 4))]),
        ([group('fill="#ff0000"', DOT)], ['<circle r="3" fill="#ff0000"/>']),
        (['<circle r="3" fill="rgba(255,0,0,0.500)"/>'], ['<circle r="3" fill="#ff0000" fill-opacity="0.5"/>']),
        (['<path d="M0,0 L.5-1z"/>'], ['<path d="M 0 0 L 0.5 -1 z"/>']),
        ([FADE], [FADE.replace('"g"', '"fade"').replace("#g", "#fade")]),
        (['<defs><circle id="d" r="3"/></defs><use xlink:href="#d" x="2"/>'], [(DOT, translation(2, 0))]),
        ([PAGE.format(60, '<rect width="50%"/>' + DOT)], [PAGE.format(60, '<rect width="50%"/>'), DOT]),
    ],
    ids=["layers", "clip", "attributes", "transform", "inherited", "rgba", "numbers", "ids", "use", "page"],
)
def test_the_same_drawing_written_another_way(one, other):
    assert of(*one) == of(*other)


def test_drawings_that_differ_in_any_way():
    half = '<rect width="50%"/>'
    drawings = [
        *("", BAR, DOT, BAR + DOT, DOT + BAR, DOT + DOT, BAR.replace("9", "9.01")),
        *((DOT, translation(0.05, 0)), group('transform="matrix(1.002 0 0 1 0 0)"', DOT)),
        *(group(f'{name}="{value}"', DOT) for name, value in [("fill", "#000001"), ("stroke", "#000000")]),
        *(group('opacity="0.5"', BAR) + DOT, group('opacity="0.5"', BAR + DOT), group('opacity="0.6"', BAR + DOT)),
        *(clipped(BAR) + DOT, clipped(BAR + DOT), clipped(BAR + DOT).replace('"5"', '"6"')),
        *(FADE, FADE.replace("ff0000", "ff0001"), FADE.replace('id="g"', 'id="g" x2="50%"')),
        *(PAGE.format(60, half), PAGE.format(70, half)),
        *('<image xlink:href="1e1"/>', '<image xlink:href="10"/>'),
    ]
    assert len(set(map(of, drawings))) == len(drawings)


def test_a_very_long_chain_of_uses():
    uses = "".join(f'<use id="u{n + 1}" xlink:href="#u{n}"/>' for n in range(2000))
    dot, bar = (f'<defs><g id="u0">{shape}</g>{uses}</defs><use xlink:href="#u2000"/>' for shape in (DOT, BAR))
    assert of(dot) != of(bar)
