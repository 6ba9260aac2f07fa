"""The tree that a drawing is resolved into, and the passes that read it."""

import pytest

from cardgen.diagnostics import Fault
from cardgen.render.face import GroupLayer, TextLayer, arts_in
from cardgen.render.face_svg import face_svg
from cardgen.spec.outline_file import read_outline_file
from cardgen.svg.parse import parse_svg
from cardgen.svg.resolve import InheritedStyle, ResolvedSvg, Slot
from cardgen.svg.tree import walk, write
from cardgen.units import Size
from tests.support.faces import Drawn, flat_picture, near, svg

CLIP = '<clipPath id="c"><rect width="30" height="90"/></clipPath>'
TRIANGLE = '<path d="M0 0H9V9Z"/>'


def resolved(body):
    return ResolvedSvg(parse_svg(svg(body)), InheritedStyle(Size(60, 90), 1))


def test_styles_and_units_are_resolved_and_what_is_not_drawn_is_left_out():
    tree = resolved(f'<style>rect {{fill: red}}</style>{CLIP}<a><rect width="1cm"/><circle display="none"/></a>')
    assert write(tree.nodes) == '<g><g><rect width="10" fill="#ff0000"/></g></g>'
    assert [(node.tag, node.get("id")) for node in walk(tree.definition("c"))] == [("clipPath", "c"), ("rect", "")]


def test_a_slot_knows_what_is_in_force_around_it():
    tree = resolved('<g fill="blue" font-size="4" transform="translate(5 6)"><text font-size="2em">a</text></g>')
    (style,) = (node.style for node in walk(tree.nodes) if isinstance(node, Slot))
    assert (style.properties["fill"], style.font_size, style.matrix.apply(0, 0)) == ("#0000ff", 8, (5, 6))


def test_a_definition_is_only_checked_if_something_uses_it(tmp_path):
    gradient = '<linearGradient id="g"><stop stop-color="reed"/></linearGradient>'
    assert Drawn(tmp_path, gradient + '<rect width="9" height="9"/>').codes == []
    assert Drawn(tmp_path, gradient + '<rect width="9" height="9" fill="url(#g)"/>').codes == ["bad-color"]


def test_text_under_a_clip_is_a_text_layer_in_a_group_layer(tmp_path):
    drawn = Drawn(tmp_path, f'{CLIP}<g clip-path="url(#c)"><text x="9" y="20" font-size="5">Ab</text></g>')
    (group,) = drawn.face.layers
    assert isinstance(group, GroupLayer) and [type(layer) for layer in group.layers] == [TextLayer]
    assert drawn.page.text == "Ab" and all(art.body.isprintable() for art in arts_in([group]))


def test_a_value_that_looks_like_the_start_of_an_id_stays_a_value(tmp_path):
    body = '<filter id="f"><feFlood result="a id=" flood-color="red"/></filter><rect width="9" filter="url(#f)"/>'
    assert parse_svg(face_svg(Drawn(tmp_path, body).face)).root.find(".//feFlood").get("result") == "a id="


@pytest.mark.parametrize("picture", ['<image href="p.png" width="60"/>', "{{ image('p.png', 0, 0, 60, 60) }}"])
def test_text_can_be_painted_with_a_pattern_that_holds_a_picture(tmp_path, picture):
    pattern = f'<pattern id="p" width="60" height="60" patternUnits="userSpaceOnUse">{picture}</pattern>'
    text = '<text x="9" y="40" font-size="30" font-weight="900" fill="url(#p)">I</text>'
    page = Drawn(tmp_path, pattern + text, files={"p.png": flat_picture("red")}).page
    assert near(page.color(*page.word("I").center), (255, 0, 0))


@pytest.mark.parametrize(("pictures", "codes"), [(3, []), (7, ["over-limit"])])
def test_pictures_within_pictures_count_their_levels_together(tmp_path, pictures, codes):
    def nested(body):
        return svg("<g>" * 90 + body + "</g>" * 90)

    links = [f'<image href="{number}.svg" width="60" height="90"/>' for number in range(pictures)]
    files = {f"{number}.svg": nested(body) for number, body in enumerate([*links[1:], TRIANGLE])}
    drawn = Drawn(tmp_path, nested(links[0]), files=files)
    assert drawn.codes == codes and "<svg" in face_svg(drawn.face)


def test_an_outline_is_the_shape_that_shows():
    hidden = '<style>.guide {display: none}</style><circle class="guide" r="9"/><defs><rect width="9"/></defs>'
    turned = svg(f'{hidden}<text>Flag</text><g transform="scale(2 1)">{TRIANGLE}</g>')
    assert read_outline_file(turned.encode("utf-16"), "a.svg", 30).outline.size == (30, 15)


@pytest.mark.parametrize(
    ("body", "words"),
    [('<defs><text id="a"/></defs>\n<use href="#a"/>', "<use>"), ("\n<path></g>", "not well-formed")],
)
def test_an_outline_that_cannot_be_read_is_an_error_at_its_line(body, words):
    with pytest.raises(Fault) as fault:
        read_outline_file(svg(body).encode(), "a.svg", 30)
    found = fault.value.diagnostic
    assert (found.code, found.file, found.line, words in found.message) == ("bad-outline", "a.svg", 2, True)
