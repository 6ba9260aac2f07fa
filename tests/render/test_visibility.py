import pytest
from PIL import Image

from cardgen.render.render_game import render_game
from tests.support.faces import Drawn, flat_picture, picture_bytes, svg
from tests.support.games import read, write_game

TEXT = "{{ text('Hello World', 10, 10, 40, 10, 12) }}"
ICON = "{{ icon('star', 10, 10, 10) }}"
PICTURE = "{{ image('solid.png', 10, 10, 10, 10) }}"
FILES = {
    "solid.png": flat_picture("red", (500, 500)),
    "frame.png": picture_bytes(Image.new("RGBA", (400, 400), (0, 0, 0, 128))),
}


def clipped(shapes, call, tag="clipPath", own=""):
    return f'<{tag} id="c" {own}>{shapes}</{tag}><g {"mask" if tag == "mask" else "clip-path"}="url(#c)">{call}</g>'


def stars(count):
    return "{% for n in range(" + str(count) + ") %}{{ icon('star', 1 + n * 12, 20, 10) }}{% endfor %}"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (stars(8), 'the icon "star" lies beyond the edge'),
        (f'<g transform="translate(0 100)">{PICTURE}</g>', 'the picture "solid.png" lies beyond the edge'),
        ("{{ text('{star}{star}{star}', 55, 10, 40, 10, markup=true) }}", "runs over the edge"),
        (clipped('<rect width="20" height="90"/>', TEXT), "is cut by a clip path"),
        (clipped('<path d="M0 0H40L0 40Z"/>', TEXT), "is cut by a clip path"),
        (clipped('<circle cx="45" cy="45" r="9"/>', PICTURE), "is hidden by a clip path"),
        (clipped('<rect width="60" height="30"/>', ICON, own='transform="translate(0 50)"'), "hidden by a clip path"),
        (clipped("", ICON), "is hidden by a clip path"),
        (clipped('<rect width="60" height="90"/>', TEXT, "mask"), "is hidden by a mask"),
        (clipped('<rect width="20" height="90" fill="white"/>', TEXT, "mask"), "is cut by a mask"),
        (svg(f'<svg width="20" height="90">{TEXT}</svg>'), "is cut by the edge of an inner <svg>"),
        (f'<g transform="translate(9 9) scale(0)">{TEXT}</g>', "is too small to see"),
        (f'<g transform="scale(0)">{PICTURE}</g>', "is too small to see"),
        ("{{ icon('star', 10, 10, 0.05) }}", "is too small to see"),
        (TEXT + '<rect width="100%" height="100%" rx="3" fill="white"/>', 'World" is covered by a shape'),
        (TEXT + '<circle cx="30" cy="12" r="5"/>', "is partly covered by a shape"),
        (clipped('<rect width="60" height="90"/>', ICON + '<rect width="30" height="30"/>'), "is covered by a shape"),
        (TEXT + "{{ image('solid.png', 0, 0, 60, 60) }}", 'is covered by the picture "solid.png"'),
    ],
)
def test_what_is_cut_or_hidden_is_a_warning_at_its_call(tmp_path, body, said):
    found = Drawn(tmp_path, body, files=FILES).only
    assert (found.code, found.line, found.file.endswith("card.svg")) == ("hidden-content", 1, True)
    assert said in found.message


@pytest.mark.parametrize("body", ["{{ icon('star', 50, 80, 20) }}", PICTURE + "{{ image('solid.png', 5, 5, 30, 30) }}"])
def test_what_may_be_meant_is_only_a_question(tmp_path, body):
    assert Drawn(tmp_path, body, files=FILES).codes == ["obscured-art"]


@pytest.mark.parametrize(
    "body",
    [
        stars(5),
        "{{ image('solid.png', -4, -4, 68, 68, 'cover') }}",
        "{% for x in range(8) %}{% for y in range(11) %}{{ icon('star', x*10-9, y*10-9, 8) }}{% endfor %}{% endfor %}",
        clipped('<circle cx="15" cy="15" r="5"/>', ICON + "{{ image('frame.png', 0, 0, 30, 30) }}"),
        clipped('<rect width="25" height="90"/><rect x="25" width="35" height="90"/>', TEXT),
        clipped('<rect width="1" height="1"/>', TEXT, own='clipPathUnits="objectBoundingBox"'),
        clipped('<path d="M0 0H60V90H0Z M5 5H55V85H5Z"/>', TEXT),
        clipped('<g fill="white"><rect width="60" height="90"/></g>', TEXT, "mask"),
        clipped('<rect width="60" height="90"/>', TEXT, "mask", 'fill="white"'),
        svg(f'<svg width="20" height="90" overflow="visible">{TEXT}</svg>'),
        '<rect width="60" height="90" fill="pink"/>' + TEXT,
        TEXT + '<rect width="60" height="90" fill="none" stroke="red"/><rect width="60" height="90" opacity=".5"/>',
        TEXT + '<g fill-opacity=".3"><rect width="60" height="90"/></g><rect width="60" height="90" fill="#0008"/>',
        TEXT + '<g style="mix-blend-mode:multiply"><rect width="60" height="90" fill="pink"/></g>',
        TEXT + '<rect x="40" y="10" width="10" height="10"/><rect y="12.5" width="60" height=".4"/>',
        TEXT + clipped('<rect y="50" width="60" height="9"/>', '<rect width="60" height="90"/>'),
        TEXT + "{{ image('frame.png', 0, 0, 60, 60) }}",
        ICON + '<circle cx="19" cy="19" r="3"/>',
        f'<g display="none">{stars(8)}</g><g visibility="hidden">{stars(8)}</g><!-- {TEXT} -->',
        f'<defs><g id="a">{ICON}</g><symbol id="unused">{TEXT}</symbol></defs><use href="#a" y="30"/>',
    ],
)
def test_what_shows_or_is_left_out_on_purpose_is_clean(tmp_path, body):
    assert Drawn(tmp_path, body, files=FILES).codes == []


def test_only_the_cards_that_lose_something_are_named(tmp_path):
    rows = [{"name": "Cheap", "cost": "5"}, {"name": "Dear", "cost": "8"}]
    assert Drawn(tmp_path, stars("card.cost | int"), rows).only.message.endswith('(on "Dear")')


def test_text_that_runs_off_a_board(tmp_path):
    files = {"game.yaml": "boards: {mat: {size: 20 x 90 mm, front: mat.svg}}", "mat.svg": svg(TEXT, "").encode()}
    (found,) = render_game(read(write_game(tmp_path, files)).game, None).diagnostics
    assert "runs over the edge" in found.message


@pytest.mark.parametrize("tag", ["rect", "circle", "use", "title", "defs", "linearGradient"])
def test_a_call_in_an_element_that_draws_no_children_is_an_error_at_its_line(tmp_path, tag):
    found = Drawn(tmp_path, f"<{tag}>\n{TEXT}</{tag}>").only
    assert (found.code, found.line, f"inside a <{tag}>" in found.message) == ("bad-svg", 2, True)


@pytest.mark.parametrize("value", ["'Gain ' ~ {}", "'Gain %s' % {}", "['Gain', {}] | join(' ')", "[{}]"])
def test_a_call_within_a_text_points_to_markup(tmp_path, value):
    found = Drawn(tmp_path, "{{ text(" + value.format("icon('star', 5, 5, 5)") + ", 5, 5, 50, 50) }}").only
    assert (found.code, "markup=true" in found.hint) == ("template-error", True)


@pytest.mark.parametrize(
    ("body", "file"),
    [
        ("{{ text('When this creature attacks, draw', 5, 5, 14, 3) }}{{ text(card.type, 5, 50, 50, 9) }}", "card.svg"),
        ("{% if card.type == 'creature' %}{{ text('This creature attacks', 5, 5, 9, 3) }}{% endif %}", "card.svg"),
        ('<text x="5" y="20" font-size="9">When this creature attacks</text>', "card.svg"),
        ("{{ text('When this ' ~ card.type | upper ~ ' attacks, draw', 5, 5, 14, 3) }}", "cards.csv"),
        ('<text x="5" y="20" font-size="9">When <tspan>this {{ card.type }}</tspan> attacks</text>', "cards.csv"),
    ],
)
def test_a_cell_is_blamed_only_if_the_text_was_made_from_it(tmp_path, body, file):
    found = Drawn(tmp_path, body, [{"name": "Orc", "type": "creature"}]).only
    assert (found.code, found.file.endswith(file)) == ("text-overflow", True)


OWN_TEXT = '<text x="10" y="15" font-size="5">Hello World</text>'


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (OWN_TEXT + '<circle cx="30" cy="13" r="5"/>', '"Hello World" is partly covered by a shape'),
        (OWN_TEXT + "{{ image('solid.png', 0, 0, 60, 60) }}", 'is covered by the picture "solid.png"'),
        (clipped('<rect width="20" height="90"/>', OWN_TEXT), "is cut by a clip path"),
        (
            '<image href="solid.png" x="5" y="5" width="9" height="9"/><rect width="20" height="20"/>',
            '"solid.png" is covered',
        ),
    ],
)
def test_an_svgs_own_text_or_picture_that_is_hidden_is_a_question(tmp_path, body, said):
    found = Drawn(tmp_path, body, files=FILES).only
    assert (found.code, found.line) == ("obscured-art", 1) and said in found.message


COST = "{{ text('12', 44, 10, 10, 10, 12, align='right') }}"
NAMES = [{"name": "Imp"}, {"name": "Archmage of the Far North"}]


@pytest.mark.parametrize(
    "name",
    [
        "{{ text(card.name, 5, 10, 50, 6, 12) }}",
        '<text x="5" y="14" font-size="4">{{ card.name }}</text>',
        '<g transform="translate(54 60) rotate(-90)">{{ text(card.name, 0, -5, 52, 6, 12) }}</g>',
    ],
)
def test_a_long_name_that_runs_into_the_cost_is_a_question(tmp_path, name):
    found = Drawn(tmp_path, f"{COST}\n{name}", NAMES).only
    assert (found.code, found.line, found.file.endswith("card.svg")) == ("overlapping-text", 2, True)
    assert 'runs into "12" (on "Archmage of the Far North", column "name", ' in found.message
    assert found.message.endswith("cards.csv:3)")


@pytest.mark.parametrize(
    "body",
    [
        TEXT + COST,
        TEXT + "{{ text('Jumpy gypsy', 10, 14.3, 40, 10, 12) }}",
        f'<g transform="translate(0.4 0.4)" fill="gray">{TEXT}</g>{TEXT}',
        "<g opacity='0.15'>{{ text('DRAFT', 5, 5, 50, 20, 40) }}</g>" + TEXT,
        TEXT + "<g fill-opacity='0.15'>{{ text('DRAFT', 5, 5, 50, 20, 40) }}</g>",
    ],
)
def test_boxes_shadows_and_watermarks_may_overlap(tmp_path, body):
    assert Drawn(tmp_path, body).codes == []
