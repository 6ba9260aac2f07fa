import pytest
from PIL import Image

from tests.support.faces import Drawn, flat_picture, picture_bytes, svg

BLACK = "{{ text('Hello World', 10, 10, 40, 10, 12) }}"
WHITE = "{{ text('Hello World', 10, 10, 40, 10, 12, fill='white') }}"
NIGHT = "{{ image('night.png', 0, 0, 60, 60) }}"
SKY = Image.new("RGB", (600, 600), "#101820")
SKY.paste("#e8f0ff", (0, 0, 600, 300))
FILES = {
    "night.png": flat_picture("#181828", (600, 600)),
    "sky.png": picture_bytes(SKY),
    "glass.png": picture_bytes(Image.new("RGBA", (600, 600), (0, 0, 0, 10))),
    "dark.svg": b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9v9H0z" fill="#123"/></svg>',
}


def panel(fill, more="", width=50):
    return f'<rect x="5" y="5" width="{width}" height="20" fill="{fill}" {more}/>'


def gradient(first, last):
    stops = f'<stop stop-color="{first}"/><stop offset="1" stop-color="{last}"/>'
    return f'<linearGradient id="g">{stops}</linearGradient>' + panel("url(#g)")


def clipped(width, body):
    return f'<clipPath id="c"><rect width="{width}" height="90"/></clipPath><g clip-path="url(#c)">{body}</g>'


@pytest.mark.parametrize(
    ("body", "colors"),
    [
        (WHITE, "#ffffff on #ffffff"),
        (panel("#223") + BLACK, "#000000 on #222233"),
        (panel("navy", 'opacity="0.2"') + WHITE, "#ffffff on #cccce6"),
        (panel("navy", width=15) + WHITE, "#ffffff on #ffffff"),
        (panel("#223") + '<text x="10" y="15" font-size="4">Hello</text>', "#000000 on #222233"),
        (panel("#223") + "{{ text('Hello *big* World', 10, 10, 40, 10, markup=true) }}", "#000000 on #222233"),
        (gradient("#123", "#312") + BLACK, "#000000 on"),
        (NIGHT + BLACK, "#000000 on #181828"),
        ("{{ image('sky.png', 0, 0, 60, 60) }}" + WHITE, "#ffffff on #e8f0ff"),
        ("{{ image('dark.svg', 0, 0, 60, 60) }}" + BLACK, "#000000 on #112233"),
        (clipped(59, NIGHT + BLACK), "#000000 on #181828"),
        (clipped(8, panel("navy")) + WHITE, "#ffffff on #ffffff"),
        (f'<g transform="translate(60 90) rotate(180)">{panel("#223")}{BLACK}</g>', "#000000 on #222233"),
        (
            "{{ icon('heart', 10, 10, 20) }}{{ text('3', 10, 10, 20, 20, align='center', valign='middle') }}",
            "#000000 on",
        ),
    ],
)
def test_text_that_is_lost_in_its_background_is_a_question(tmp_path, body, colors):
    found = Drawn(tmp_path, body, files=FILES).only
    assert found.code == "low-contrast"
    assert colors in found.message


@pytest.mark.parametrize(
    "body",
    [
        panel("#c0392b") + WHITE,
        panel("#c0392b") + BLACK,
        NIGHT + WHITE,
        "{{ text('Ice', 10, 10, 40, 20, 30, fill='#9cc8e2') }}",
        NIGHT + panel("white", 'fill-opacity="0.7"') + BLACK,
        NIGHT + f'<g stroke="white" stroke-width="0.4" paint-order="stroke">{BLACK}</g>',
        f'<g transform="translate(0.3 0.3)">{BLACK}</g>{WHITE}',
        f'<g stroke="black" stroke-width="0.6">{BLACK}</g>{WHITE}',
        f'<filter id="f"><feDropShadow dx="0.3" dy="0.3" stdDeviation="0.3"/></filter><g filter="url(#f)">{WHITE}</g>',
        f'<g opacity="0.2">{WHITE}</g>',
        "{{ image('sky.png', 0, 0, 60, 60) }}" + BLACK,
        "{{ image('glass.png', 0, 0, 60, 60) }}" + BLACK,
        gradient("black", "white") + WHITE,
        '<path d="M5 12H55" stroke="navy" stroke-width="10"/>' + WHITE,
        '<path d="M2 2h56v30H2zM5 5v20h50V5z"/>' + BLACK,
        '<defs><rect id="p" width="55" height="30"/></defs><use href="#p"/>' + WHITE,
        clipped(8, panel("navy")) + BLACK,
        svg(f'<svg width="8" height="90">{panel("navy")}</svg>{BLACK}'),
        "{{ text('♥', 10, 10, 30, 30, 60) }}{{ text('3', 15, 20, 8, 8, fill='white', align='center') }}",
    ],
)
def test_text_that_can_be_read_passes(tmp_path, body):
    assert not {"low-contrast", "overlapping-text"} & set(Drawn(tmp_path, body, files=FILES).codes)


def test_a_tint_from_a_cell_is_reported_once_with_its_cell_and_line(tmp_path):
    rows = [{"name": name, "tint": tint} for name, tint in [("Sea", "navy"), ("Sand", "#fec"), ("Snow", "#eef")]]
    body = panel("{{ card.tint }}") + "\n{{ text(card.name, 10, 10, 40, 10, fill='white') }}"
    found = Drawn(tmp_path, body, rows).only
    assert (found.file.endswith("card.svg"), found.line) == (True, 2)
    assert '#ffffff on #ffeecc (on "Sand", column "name", ' in found.message
    assert found.message.endswith("cards.csv:3, and 1 other card)")
