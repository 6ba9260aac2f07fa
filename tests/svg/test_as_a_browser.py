"""SVG that a PDF converter, left to itself, draws otherwise than a browser."""

import numpy as np
import pytest

from cardgen.render.face_svg import face_svg
from tests.support.cli import run
from tests.support.exports import opened
from tests.support.faces import Drawn, near, svg
from tests.support.games import write_game

RED, BLUE, WHITE, BLACK = (255, 0, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
STOPS = '<stop stop-color="red"/><stop offset="1" stop-color="blue"/>'


def png_of(folder, body):
    """How dark each pixel of a 60 x 90 mm card's PNG is, from 0 to 1, at ten pixels a mm."""
    game = "decks:\n  d: {cards: [A], size: 60 x 90 mm, front: f.svg}"
    write_game(folder / "g", {"game.yaml": game, "f.svg": svg(body)})
    assert run("build", folder / "g", "-o", folder, "--to", "png", "--dpi", 254).code == 0
    return 1 - np.asarray(opened(folder / "g/png/d/a-front.png").convert("L")) / 255


@pytest.mark.parametrize("unit", [0.01, 1, 12.5])
def test_defaults_that_are_percentages_follow_the_viewbox(tmp_path, unit):
    body = (
        f'<linearGradient id="g" gradientUnits="userSpaceOnUse">{STOPS}</linearGradient>'
        f'<symbol id="s"><circle cx="{30 * unit}" cy="{70 * unit}" r="{10 * unit}"/></symbol>'
        f'<rect width="{60 * unit}" height="{30 * unit}" fill="url(#g)"/><use href="#s"/>'
    )
    page = Drawn(tmp_path, svg(body, f'viewBox="0 0 {60 * unit} {90 * unit}"')).page
    assert near(page.color(30, 10), (128, 0, 128))
    assert page.color(30, 70) == BLACK


def test_a_linked_gradient_inherits_its_transform(tmp_path):
    body = (
        f'<linearGradient id="a" x2="1" gradientUnits="userSpaceOnUse" gradientTransform="scale(60)">{STOPS}'
        '</linearGradient><linearGradient id="b" href="#a"/><rect width="60" height="30" fill="url(#b)"/>'
    )
    assert near(Drawn(tmp_path, body).page.color(30, 10), (128, 0, 128))


@pytest.mark.parametrize(("spread", "at_31"), [("reflect", BLUE), ("repeat", RED)])
def test_a_gradients_repeats_are_written_out_so_that_viewers_agree(tmp_path, spread, at_31):
    body = f'<linearGradient id="g" x2="0.5" spreadMethod="{spread}">{STOPS}</linearGradient>'
    drawn = Drawn(tmp_path, body + '<rect width="60" height="30" fill="url(#g)"/>')
    assert near(drawn.page.color(31, 10), at_31, 20)
    assert b"/FunctionType 4" not in drawn.pdf.data


def test_a_patterns_bars_line_up_with_plain_ones_in_a_png(tmp_path):
    dark = png_of(
        tmp_path,
        '<pattern id="p" patternUnits="userSpaceOnUse" width="2.03" height="2"><rect width="1" height="2"/></pattern>'
        '<rect width="60" height="40" fill="url(#p)"/>'
        '{% for n in range(30) %}<rect x="{{ 2.03 * n }}" y="40" width="1" height="40"/>{% endfor %}',
    )
    assert np.abs(dark[210, 400:] - dark[600, 400:]).mean() < 0.1


def test_fine_hatching_is_as_light_in_a_png_as_on_paper(tmp_path):
    lines = "".join(f"M5 {5 + n / 5:.1f}l20 3" for n in range(60))
    dark = png_of(tmp_path, f'<path fill="none" stroke="black" stroke-width="0.03" d="{lines}"/>')
    assert dark[90:160, 70:230].mean() == pytest.approx(0.15, abs=0.03)


def test_flowed_text_is_measured_by_its_spans_size(tmp_path):
    body = (
        '<rect id="a" x="20" y="20" width="160" height="16" fill="none"/>'
        '<text style="shape-inside:url(#a)"><tspan><tspan style="font-size:12px">Harbor</tspan></tspan></text>'
    )
    assert Drawn(tmp_path, svg(body, 'viewBox="0 0 226.77 340.16"')).runs[0].size == 12


@pytest.mark.parametrize("icon", ["heart", "star"])
def test_an_inline_icon_is_filled_and_outlined_like_its_letters(tmp_path, icon):
    call = f'{{{{ text("{{{icon}}}", x=5, y=5, width=50, height=30, size=60, fill="blue", markup=true) }}}}'
    page = Drawn(tmp_path, f'<g stroke="red" stroke-width="1.5" paint-order="stroke">{call}</g>').page
    common = {color for count, color in page.image().getcolors(9999) if count > 200}
    assert common == {WHITE, RED, BLUE}


def test_a_suit_is_drawn_in_svgs_own_text(tmp_path):
    assert Drawn(tmp_path, '<text x="10" y="40" font-size="20">♠</text>').page.color(20, 32) == BLACK


def test_a_bad_value_is_a_warning_in_an_icon_and_an_error_in_a_template(tmp_path):
    disc = '<circle cx="30" cy="45" r="20" opacity="NaN"/>'
    drawn = Drawn(tmp_path, '{{ icon("disc", x=10, y=10, size=30) }}', files={"icons/disc.svg": svg(disc)})
    assert (drawn.only.code, drawn.only.severity) == ("ignored-value", "warning")
    assert drawn.pdf.pages[0].color(25, 25) == BLACK
    assert Drawn(tmp_path, disc).only.code == "bad-svg"


@pytest.mark.parametrize(("side", "said"), [(300, ""), (900, "inexact-svg")])
def test_a_filter_too_large_for_its_resolution_is_warned_of(tmp_path, side, said):
    body = '<filter id="f"><feOffset dx="2"/></filter><rect width="100%" height="100%" filter="url(#f)"/>'
    game = f"boards:\n  b: {{size: {side} x {side} mm, front: f.svg}}"
    write_game(tmp_path, {"game.yaml": game, "f.svg": svg(body, f'viewBox="0 0 {side} {side}"')})
    assert "".join(found["code"] for found in run("validate", tmp_path, "--json").json["diagnostics"]) == said


def test_exported_svg_has_no_rgba_colors(tmp_path):
    exported = face_svg(Drawn(tmp_path, '<rect width="9" height="9" fill="#ff000080"/>').face)
    assert "rgba" not in exported
    assert 'fill-opacity="0.5' in exported


def test_pages_blend_in_rgb(tmp_path):
    group = Drawn(tmp_path, '<rect width="9" height="9" style="mix-blend-mode:multiply"/>').pdf.reader.pages[0][
        "/Group"
    ]
    assert (group["/S"], group["/CS"]) == ("/Transparency", "/DeviceRGB")


HALVES = (
    '<linearGradient id="g" gradientUnits="userSpaceOnUse" x1="{}" x2="{}">'
    '<stop offset=".5" stop-color="red"/><stop offset=".5" stop-color="blue"/></linearGradient>'
)


@pytest.mark.parametrize("unit", [1, 10])
def test_a_texts_gradient_takes_its_percentages_from_the_viewbox(tmp_path, unit):
    def picture(start, end):
        text = f'<text x="{5 * unit}" y="{40 * unit}" font-size="{12 * unit}" fill="url(#g)">MMMM</text>'
        return Drawn(tmp_path, svg(HALVES.format(start, end) + text, f'viewBox="0 0 {60 * unit} {90 * unit}"')).page

    shares, numbers = (np.asarray(page.image(100)) for page in (picture("10%", "40%"), picture(6 * unit, 24 * unit)))
    assert np.array_equal(shares, numbers)
    assert {RED, BLUE} <= set(map(tuple, shares.reshape(-1, 3)))


@pytest.mark.parametrize(
    "call",
    [
        "{{ icon('a', x=10, y=10, size=40, fill='url(#g)') }}",
        """<g fill="url(#g)">{{ icon('a', x=10, y=10, size=40) }}</g>""",
        """<filter id="f"><feOffset/></filter><g filter="url(#f)">{{ icon('a', 10, 10, 40, fill='url(#g)') }}</g>""",
    ],
)
def test_an_icon_takes_a_gradient_where_it_has_no_color_of_its_own(tmp_path, call):
    icon = '<rect width="4" height="1"/><rect y="1" width="4" height="2" fill="currentColor"/>'
    icon += '<path d="M0 2h4v1H0z" fill="lime"/>'
    page = Drawn(
        tmp_path, HALVES.format("0%", "100%") + call, files={"icons/a.svg": svg(icon, 'viewBox="0 0 4 4"')}
    ).page
    seen = [page.color(*point) for point in ((29, 15), (31, 15), (29, 25), (29, 35), (29, 45))]
    assert all(map(near, seen, [RED, BLUE, RED, (0, 255, 0), WHITE]))


def test_an_icons_gradient_must_exist(tmp_path):
    assert Drawn(tmp_path, "{{ icon('star', x=10, y=10, size=40, fill='url(#g)') }}").codes == ["bad-color"]


def test_dashes_in_mm_are_mm_with_no_viewbox(tmp_path):
    line = '<path d="M0 9H60" stroke="red" stroke-width="4" stroke-dasharray="10mm 1cm"/>'
    page = Drawn(tmp_path, svg(line, "")).page
    assert [page.color(x, 9) for x in (9, 11, 21)] == [RED, WHITE, RED]


@pytest.mark.parametrize(
    ("nothing", "something"),
    [
        ('rotate="0 0"', 'rotate="0 5"'),
        ('word-spacing="0.0em"', 'word-spacing="0.1em"'),
        ('writing-mode="initial"', 'writing-mode="tb"'),
        ('style="rotate:0deg;scale:1;translate:0 0;background:#0000"', 'style="scale:0"'),
        ('style="transform-box:fill-box"', 'style="transform-box:fill-box;transform:scale(1.1)"'),
        ('transform="translate(1)" transform-origin="center"', 'transform="scale(1.1)" transform-origin="center"'),
        ('pathLength="1" stroke-dasharray="none"', 'pathLength="1" stroke-dasharray="2"'),
    ],
)
def test_an_unsupported_attribute_is_reported_only_if_it_does_something(tmp_path, nothing, something):
    text = '<text x="9" y="20" font-size="5" {}>A b</text>'
    code = "unsupported-svg" if something.startswith(("word-spacing", 'style="transform-box')) else "undrawable-svg"
    assert [Drawn(tmp_path, text.format(given)).codes for given in (nothing, something)] == [[], [code]]
