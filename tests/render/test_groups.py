"""Art and text under a clip, a mask or an opacity, which are drawn apart from the effect so that cards share them."""

from dataclasses import replace

import pytest
from PIL import ImageChops, ImageStat

from cardgen.render.face import GroupLayer, arts_in
from cardgen.render.face_svg import face_svg
from cardgen.render.fingerprint import fingerprint
from tests.support.faces import Drawn, flat_picture, near, printed, svg

DEFINITIONS = (
    '<clipPath id="c"><rect x="20%" y="8" width="30" height="40" rx="9"/></clipPath>'
    '<clipPath id="box" clipPathUnits="objectBoundingBox"><circle cx=".5" cy=".5" r=".5"/></clipPath>'
    '<mask id="m"><circle cx="25" cy="25" r="18" fill="#aaa"/></mask>'
)
CONTENT = (
    '<rect x="5" y="5" width="30" height="30"/><circle cx="30" cy="30" r="12" fill="blue"/>'
    '{{ image("p.png", 20, 30, 20, 20) }}{{ text(card.name, 12, 16, 40, 12, size=20, fill="black") }}'
)
EFFECTS = ['clip-path="url(#c)"', 'mask="url(#m)"', 'opacity="0.5"', 'opacity=".7" clip-path="url(#c)" mask="url(#m)"']
FILES = {"p.png": flat_picture("lime")}


def grouped(effect):
    inner = (
        f'<g {effect} transform="rotate(9) translate(6 3)" stroke="black">{CONTENT}<g opacity=".6">{CONTENT}</g></g>'
    )
    return svg(f'{DEFINITIONS}<g transform="scale(2)" fill="red">{inner}</g>', 'viewBox="-4 -6 120 180"')


def difference(a, b):
    return ImageStat.Stat(ImageChops.difference(a.reduce(6), b.reduce(6)).convert("L")).extrema[0][1]


@pytest.mark.parametrize("effect", [*EFFECTS, 'clip-path="url(#box)"'])
def test_it_looks_as_when_the_group_is_one_piece_of_art(tmp_path, effect):
    apart = Drawn(tmp_path, grouped(effect), files=FILES)
    assert any(isinstance(layer, GroupLayer) for layer in apart.face.layers) == (effect in EFFECTS)
    whole = replace(apart.face, layers=apart.face.with_whole_groups()) if effect in EFFECTS else apart.face
    assert not any(isinstance(layer, GroupLayer) for layer in whole.layers)
    files = {"a.svg": face_svg(apart.face, searchable=False).encode()}
    again = Drawn(tmp_path / "svg", "{{ image('a.svg', 0, 0, 60, 90) }}", files=files)
    expected = printed([whole]).pages[0].image(300)
    assert len(expected.getcolors(99999)) > 20
    assert [difference(drawn.pdf.pages[0].image(300), expected) < 70 for drawn in (apart, again)] == [True, True]


def test_an_opacity_fades_the_group_as_a_whole(tmp_path):
    page = Drawn(tmp_path, f'<g opacity="0.5" fill="red">{CONTENT}</g>', files=FILES).page
    assert near(page.color(30, 28), (127, 127, 255))


@pytest.mark.parametrize("effect", EFFECTS)
def test_cards_share_all_of_their_art_and_keep_their_text(tmp_path, effect):
    def drawn(cards):
        rows = [{"name": f"Card{n}"} for n in range(cards)]
        return Drawn(tmp_path, f"{DEFINITIONS}<g {effect}>{CONTENT}</g>", rows, FILES)

    one, five = drawn(1), drawn(5)
    assert {art for design in five.designs for art in arts_in(design.front.layers)} == set(arts_in(one.face.layers))
    assert [page.text for page in five.pdf.pages] == [f"Card{n}" for n in range(5)]
    assert five.pdf.data.count(b"/Subtype/Image") == 1
    assert len({fingerprint(design.front) for design in five.designs}) == 5
