"""A template's own SVG: shapes, styles, references and text objects."""

# ruff: noqa: E501

import pytest

from tests.support.faces import Drawn, flat_picture, near, printed, svg

RED, WHITE = (255, 0, 0), (255, 255, 255)
LEFT_HALF = '<rect width="30" height="90" fill="red"/>'
WORD = "{{ text('a', x=40, y=5, width=9, height=9) }}"
LEFT_HALVES = {
    "percent": '<rect width="50%" height="100%" fill="red"/>',
    "class": '<style>g > .a {fill: blue} #b {fill: red !important}</style><g><rect id="b" class="a" width="30" height="90" style="fill: lime"/></g>',
    "inherited past a text": f'<g fill="red" transform="scale(0.5 1)"><rect/><g transform="scale(2 1)">{WORD}</g><rect width="60" height="90"/></g>',
    "defined before a text": f'<defs><g id="é 1">{LEFT_HALF}</g></defs>{WORD}<use xlink:href="#é 1"/>',
    "gradient": '<linearGradient id="a"><stop stop-color="red"/></linearGradient><linearGradient id="b" href="#a"/><rect width="30" height="90" fill="url(\'#b\')"/>',
    "stop that inherits": '<linearGradient id="a" stop-color="red"><stop stop-color="inherit"/></linearGradient><rect width="30" height="90" fill="url(#a)"/>',
    "pattern": '<pattern id="p" width="60" height="90" patternUnits="userSpaceOnUse">' + LEFT_HALF + '</pattern><rect width="60" height="90" fill="url(#p)"/>',
    "clip": f'<clipPath id="c">{LEFT_HALF}</clipPath><rect width="60" height="90" fill="red" clip-path="url(#c)"/>',
    "mask": '<mask id="m"><rect width="30" height="90" fill="white"/></mask><rect width="60" height="90" fill="red" mask="url(#m)"/>',
    "filter": '<filter id="f" x="0" width="1"><feFlood flood-color="red"/></filter><rect width="30" height="90" filter="url(#f)"/>',
    "symbol": '<symbol id="s" viewBox="0 0 1 3"><rect width="1" height="3" fill="red"/></symbol><use href="#s" width="30" height="90"/>',
    "nested svg": '<svg width="30" height="90" viewBox="0 0 1 3"><rect width="9" height="3" fill="currentColor" color="hsl(0 100% 50%)"/></svg>',
    "blend": f'<rect width="30" height="90" fill="yellow"/>{WORD}<rect width="30" height="90" fill="magenta" style="mix-blend-mode:multiply"/>',
    "hidden": f'{LEFT_HALF}<g display="none"><rect width="60" height="90"/></g>',
    "switch": f"<switch><foreignObject/>{LEFT_HALF}<rect width='60' height='90'/></switch>",
    "switch past an extension": f"<switch><rect requiredExtensions='x' width='60' height='90'/>{LEFT_HALF}</switch>",
    "pattern inherits": '<g fill="red"><pattern id="p" width="60" height="90" patternUnits="userSpaceOnUse"><rect width="30" height="90"/></pattern></g><rect width="60" height="90" fill="url(#p)"/>',
    "marker inherits": '<defs fill="red"><marker id="m" overflow="visible"><rect width="30" height="90"/></marker></defs><path d="M0 0h1" marker-start="url(#m)"/>',
    "stop inherits": '<g color="red" fill="url(#g)"><linearGradient id="g"><stop stop-color="currentColor"/></linearGradient><rect width="30" height="90"/></g>',
    "clip inherits": '<g clip-rule="evenodd"><clipPath id="c"><path d="M0 0H60V90H0ZM30 0H60V90H30Z"/></clipPath></g><rect width="60" height="90" fill="red" clip-path="url(#c)"/>',
    "use does not inherit": '<defs fill="blue"><rect id="r" width="30" height="90"/></defs><use href="#r" fill="red"/>',
    "group in a clip": f'<g id="g" transform="translate(-9)">{LEFT_HALF}</g><clipPath id="c"><use href="#g" x="9"/></clipPath><rect width="60" height="90" fill="red" clip-path="url(#c)"/>',
    "clip by a use": '<defs><path id="p" d="M0 0H60V90H0ZM30 0H60V90H30Z"/></defs><clipPath id="c"><use href="#p" clip-rule="evenodd"/></clipPath><rect width="60" height="90" fill="red" clip-path="url(#c)"/>',
    "hidden in capitals": f'{LEFT_HALF}<rect width="60" height="90" style="DISPLAY: None"/>',
    "no markers on text": f'<marker id="m" overflow="visible"><circle r="99"/></marker>{LEFT_HALF}<g opacity=".9" marker-mid="url(#m)">{WORD}</g>',
    "sized symbol": '<symbol id="s" viewBox="0 0 1 3" width="30" height="90"><rect width="1" height="3" fill="red"/></symbol><use href="#s"/>',
    "used svg": '<defs><svg id="s" viewBox="0 0 1 3"><rect width="1" height="3" fill="red"/></svg></defs><use href="#s" width="30" height="90"/>',
    "em": '<rect width="3em" height="9em" font-size="10" fill="red"/>',
    "css transform": '<rect x="9" width="30" height="90" fill="red" style="transform:translateX(-9px)"/>',
    "wide gamut": '<rect width="30" height="90" style="fill:#f00;fill:color(display-p3 0.92 0.2 0.14)"/>',
}  # fmt: skip


def test_each_way_to_paint_the_left_half(tmp_path):
    drawn = {name: Drawn(tmp_path, svg(body)) for name, body in LEFT_HALVES.items()}
    assert {name: deck.codes for name, deck in drawn.items() if deck.codes} == {}
    pages = dict(zip(drawn, printed([deck.face for deck in drawn.values()]).pages, strict=True))
    wrong = [name for name, page in pages.items() if not near(page.color(28, 45) + page.color(32, 45), RED + WHITE)]
    assert wrong == []


@pytest.mark.parametrize(
    ("attributes", "body"),
    [
        ("", '<rect x="-2" width="32" height="90" fill="red"/>'),
        ('width="6cm" height="9cm"', '<rect x="-2mm" width="3.2cm" height="90mm" fill="red"/>'),
        ('viewBox="100 100 600 900"', '<rect x="80" y="100" width="320" height="900" fill="red"/>'),
    ],
)
def test_the_page_is_the_trim_and_the_bleed_lies_beyond(tmp_path, attributes, body):
    page = printed([Drawn(tmp_path, svg(body, attributes)).face], bleed=1.5).pages[0]
    assert [page.color(x, 45) for x in (0.3, 31, 32)] == [RED, RED, WHITE]


@pytest.mark.parametrize(("anchor", "share"), [("start", 0), ("middle", 0.5), ("end", 1)])
def test_text_is_placed_at_its_anchor(tmp_path, anchor, share):
    ink = Drawn(
        tmp_path, f'<text x="50%" y="40" font-size="5" text-anchor="{anchor}">\n  HI<tspan>H</tspan>\n</text>'
    ).ink
    assert (ink.x + ink.width * share, ink.bottom) == pytest.approx((30, 40), abs=0.6)


def test_tspans_move_the_pen(tmp_path):
    template = (
        '<text x="9" y="20" font-size="4">a<tspan x="9" dy="1.5em">b</tspan><tspan x="20 30" y="40">cd</tspan></text>'
    )
    runs = Drawn(tmp_path, template).runs
    assert [(run.text, run.x, run.y) for run in runs] == [("a", 9, 20), ("b", 9, 26), ("c", 20, 40), ("d", 30, 40)]


def test_used_text_takes_the_style_of_its_use(tmp_path):
    template = '<defs><text id="t" x="9" y="20">a</text></defs><use href="#t" y="9" fill="red" font-size="5"/>'
    (run,) = Drawn(tmp_path, template).runs
    assert (run.paint.color, run.size) == (RED, 5)


@pytest.mark.parametrize("paint", ['stroke="red"', 'opacity=".9"', 'fill="url(#g)"', 'clip-path="url(#c)"'])
def test_text_drawn_as_shapes_can_still_be_searched(tmp_path, paint):
    definitions = f'<linearGradient id="g"><stop/></linearGradient><clipPath id="c">{LEFT_HALF}</clipPath>'
    page = Drawn(tmp_path, f'{definitions}<text x="9" y="40" font-size="30" font-weight="900" {paint}>I</text>').page
    assert max(page.color(*page.word("I").center)) < 60


def test_a_cell_that_runs_off_the_card_is_an_error(tmp_path):
    rows = [{"name": "Short"}, {"name": "A name that is far too long for one line of a card"}]
    found = Drawn(tmp_path, '<text x="5" y="20" font-size="5">{{ card.name }}</text>', rows).only
    assert (found.code, found.line) == ("text-overflow", 3)


def test_text_near_the_edge_is_one_warning_for_the_deck(tmp_path):
    rows = [{"name": "Apple"}, {"name": "Pear"}]
    found = Drawn(tmp_path, '\n<text x="1" y="20" font-size="5">{{ card.name }}</text>', rows).only
    assert (found.code, found.line, found.file.endswith("card.svg")) == ("unsafe-text", 2, True)


def test_an_unsupported_text_feature_is_a_warning(tmp_path):
    assert Drawn(tmp_path, '<text x="9" y="20" font-size="5" writing-mode="tb">a</text>').codes == ["undrawable-svg"]


@pytest.mark.parametrize("letter", ['<text y="40" font-size="30" font-weight="900">I</text>', "{{ text('I', x=0, y=10, width=20, height=40, size=85, weight=900) }}"])  # fmt: skip
def test_text_can_be_a_clip_path(tmp_path, letter):
    clip = f'<clipPath id="c"><g transform="translate(20)">{letter}</g></clipPath>'
    page = Drawn(tmp_path, clip + '<rect width="60" height="90" fill="red" clip-path="url(#c)"/>').page
    assert [page.color(x, 30) for x in (4.5, 24.5, 35)] == [WHITE, RED, WHITE]


def test_a_picture_in_a_pattern_keeps_its_pixels(tmp_path):
    """Figma fills a shape with a picture in this way."""
    pattern = '<pattern id="p" patternContentUnits="objectBoundingBox" width="1" height="1"><use href="#i" transform="scale(0.0025)"/></pattern>'
    body = f'<defs>{pattern}<image id="i" width="400" height="400" href="a.png"/></defs><rect width="60" height="60" fill="url(#p)"/>'
    drawn = Drawn(tmp_path, body, files={"a.png": flat_picture("red")})
    ((_, printed_mm),) = drawn.face.layers[0].art.rasters
    assert printed_mm >= 60
    assert near(drawn.page.color(30, 30), RED)


@pytest.mark.parametrize(
    ("style", "font"),
    [
        ("font-family:FiraSans-SemiBoldItalic", "FiraSans-SemiBoldItalic"),
        ("font-variation-settings:'wght' 700", "FiraSans-Bold"),
    ],
)
def test_a_weight_as_drawing_programs_write_it(tmp_path, style, font):
    drawn = Drawn(tmp_path, f'<text x="9" y="20" font-size="5" style="{style}">a</text>')
    assert (drawn.codes, drawn.runs[0].font.name) == ([], font)


def test_a_tspan_has_its_own_size_case_and_opacity(tmp_path):
    spans = '<tspan font-size="larger" style="text-transform:capitalize">it\'s McX</tspan><tspan opacity=".5">b</tspan>'
    first, second = Drawn(tmp_path, f'<text x="9" y="20" font-size="5">{spans}</text>').runs
    assert (first.text, first.size) == ("It's McX", 6)
    assert ("fill-opacity", "0.5") in second.paint.attributes


@pytest.mark.parametrize("name", ["dominant-baseline", "alignment-baseline"])
def test_text_can_be_centered_on_its_y(tmp_path, name):
    ink = Drawn(tmp_path, f'<text x="9" y="40" font-size="10" {name}="middle">x</text>').ink
    assert ink.y + ink.height / 2 == pytest.approx(40, abs=0.2)


def test_direction_puts_the_end_of_a_line_on_the_left(tmp_path):
    runs = Drawn(tmp_path, '<text x="50" y="40" font-size="5" direction="rtl">ab!</text>').runs
    assert "".join(run.text for run in runs).startswith("!")


@pytest.mark.parametrize(
    ("name", "value", "neutral"),
    [("text-shadow", "1px 1px red", "none"), ("rotate", "9deg", "none"), ("background", "red", "transparent"),
     ("transform-box", "fill-box", "view-box"),
     ("text-decoration", "line-through", "none")],
)  # fmt: skip
def test_a_style_that_is_ignored_is_reported_unless_it_changes_nothing(tmp_path, name, value, neutral):
    template = '<g transform="scale(1.1)" style="{}:{}"><text x="9" y="20" font-size="5">a</text></g>'
    code = "unsupported-svg" if name in ("background", "transform-box") else "undrawable-svg"
    assert Drawn(tmp_path, template.format(name, value)).codes == [code]
    assert Drawn(tmp_path, template.format(name, neutral)).codes == []


def test_a_font_size_that_is_no_size_is_an_error(tmp_path):
    assert "bad-svg" in Drawn(tmp_path, '<text x="9" y="20" font-size="4,5">a</text>').codes


@pytest.mark.parametrize("lines", ["a\nb", '<tspan>a&#10;</tspan><tspan x="9" y="25">b&#10;</tspan>'])
def test_a_kept_line_break_starts_one_new_line(tmp_path, lines):
    runs = Drawn(tmp_path, f'<text x="9" y="20" font-size="4" style="white-space:pre">{lines}</text>').runs
    assert [(run.text.strip(), run.y) for run in runs] == [("a", 20), ("b", 25)]


@pytest.mark.parametrize(("outer", "step"), [("1.25", 10), ("0", 5)])
def test_flowed_lines_are_no_closer_than_their_text_object_sets_them(tmp_path, outer, step):
    style = f"font-size:8px;line-height:{outer};white-space:pre;shape-inside:url(#r)"
    text = f'<text style="{style}"><tspan style="font-size:4px;line-height:1.25">a\nb</tspan></text>'
    first, second = Drawn(tmp_path, f'<rect id="r" x="9" y="9" width="40" height="40"/>{text}').runs
    assert second.y - first.y == pytest.approx(step)


def test_a_second_frame_is_a_warning(tmp_path):
    frames = "".join(f'<rect id="r{y}" x="9" y="{y}" width="40" height="9" fill="none"/>' for y in (9, 40))
    text = '<text style="font-size:4px;shape-inside:url(#r9) url(#r40)">a</text>'
    assert Drawn(tmp_path, frames + text).codes == ["unsupported-svg"]


def test_a_transform_of_the_whole_page_is_an_error(tmp_path):
    assert Drawn(tmp_path, svg(LEFT_HALF, 'viewBox="0 0 60 90" transform="rotate(180)"')).codes == ["undrawable-svg"]


def test_a_note_beside_the_page_is_said_not_to_print(tmp_path):
    assert "lies off the card" in Drawn(tmp_path, '<text x="70" y="20" font-size="5">To do</text>').only.message


def test_a_gradient_that_inherits_its_stop_color_is_a_warning(tmp_path):
    gradient = '<linearGradient id="a" stop-color="inherit"><stop stop-color="inherit"/></linearGradient>'
    assert Drawn(tmp_path, f'<g stop-color="red">{gradient}</g><rect width="9" height="9" fill="url(#a)"/>').codes == [
        "unsupported-svg"
    ]


def test_art_takes_nothing_from_the_thickened_text_before_it(tmp_path):
    text = "{{ text('a', x=5, y=5, width=9, height=9, font='Bungee', weight='bold', fill='blue') }}"
    line = '<path d="M0 5H6" stroke="red" stroke-width="1" transform="scale(10)"/><rect y="70" width="9" height="9"/>'
    page = Drawn(tmp_path, text + line).page
    assert [page.color(30, 46), page.color(30, 54), page.color(5, 75)] == [RED, RED, (0, 0, 0)]
