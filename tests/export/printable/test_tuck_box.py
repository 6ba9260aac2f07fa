import math
from collections import Counter

import pytest

from cardgen.sheets.tuck_box import BoxSize, box_net
from cardgen.units import Rect
from tests.support.geometry import box_of, inside
from tests.support.sheets import BACK_BLEED, Built, fronts, numbered_game
from tests.support.tiny_game import GAME, svg, tiny_game

VARIANTS = '    variants: [{name: sea, color: "#1565c0"}, {name: leaf, color: green}, {name: odd, color: "?"}]\n'


def above_key(page):
    return [line for line in page.strokes if line.start[1] < page.size.height - 15]


def test_the_printed_net_has_a_closed_cut_and_folds_of_the_right_size(tmp_path):
    built = Built(numbered_game(tmp_path, 3, count=20, more="    thickness: 0.5mm\n"), "--to", "box")
    assert built.files == ["cards-box"]
    (page,) = built["cards-box"].pages
    folds = [line for line in above_key(page) if line.dashed]
    cuts = [line for line in above_key(page) if line.color == (0, 0, 0) and not line.dashed]
    assert {round(math.dist(line.start, line.end), 1) for line in folds} == {65, 90.4, 31.5}
    ends = Counter((round(x, 1), round(y, 1)) for line in cuts for x, y in (line.start, line.end))
    assert {count % 2 for count in ends.values()} == {0}
    assert all(inside(box_of(line), Rect(0, 0, *page.size).grown(-5), slack=0.01) for line in cuts)
    assert (page.text.count("GLUE"), "60 cards" in page.text, "Trial" in page.text) == (4, True, True)
    assert [number for number, _ in fronts(page)] == [1, 2, 3]


def test_each_variant_has_a_box_in_its_color_or_its_backs(tmp_path):
    back = svg(f'<rect width="99" height="99" fill="rgb{BACK_BLEED}"/>')
    game = numbered_game(tmp_path, size="40 x 40 mm", more=VARIANTS, files={"back.svg": back})
    pdf = Built(game, "--to", "box")["cards-box"]
    walls = [
        fill.color for page in pdf.pages for fill in page.fills if fill.box[2:] == pytest.approx((6, 41.5), abs=0.01)
    ]
    assert list(dict.fromkeys(walls)) == [(0x15, 0x65, 0xC0), (0, 128, 0), BACK_BLEED]
    assert all(f"Trial · {name}" in pdf.text for name in ("Sea", "Leaf", "Odd")) and "Cards" not in pdf.text
    assert Built(game, "--to", "box", "--only", "cards/leaf")["cards-box"].data == pdf.data


def test_a_box_too_large_for_a_sheet_comes_in_parts_with_a_tab_for_each_join(tmp_path):
    pages = Built(numbered_game(tmp_path, 1, count=500), "--to", "box")["cards-box"].pages
    assert [page.text.count("GLUE") for page in pages] == [3, 2]
    assert "inside the right side" in pages[0].text
    assert "inside the left side" in pages[1].text


def test_a_very_long_stack_is_shared_among_boxes(tmp_path):
    built = Built(numbered_game(tmp_path, 1, count=1001), "--to", "box")
    assert "501 cards · box 1 of 2" in built["cards-box"].text
    assert "500 cards · box 2 of 2" in built["cards-box"].text
    assert "they share 2" in built.said


def test_low_ink_leaves_the_walls_white(tmp_path):
    game = numbered_game(tmp_path, 1, count=60, more=VARIANTS)
    full, light = (Built(game, "--to", "box", *flag)["cards-box"].pages[0] for flag in ([], ["--low-ink"]))
    assert [(0x15, 0x65, 0xC0) in {fill.color for fill in page.fills} for page in (full, light)] == [True, False]


@pytest.mark.parametrize("options", [(), ("--low-ink",)])
def test_no_pictured_card_is_outlined_like_a_cut(tmp_path, options):
    more = "    variants: [{name: sun, color: yellow}]\n"
    (page,) = Built(numbered_game(tmp_path, more=more), "--to", "box", *options)["cards-box"].pages
    dark = [line for line in above_key(page) if max(line.color) < 100 and not line.dashed]
    (net,) = box_net(BoxSize(65, 90.4, 6))
    assert len({(line.start, line.end) for line in dark}) == len(net.cuts)


def test_a_template_draws_the_front_of_each_box_and_a_deck_can_have_none(tmp_path):
    spec = GAME.replace("back: back.svg}", "box: none}").replace(
        "front: token.svg", "front: token.svg\n    box: box.svg"
    )
    front = svg(
        '<rect x="-2" y="-2" width="34" height="34" fill="#c90101"/>{{ text("All " ~ variant.name, 2, 5, 26, 5) }}'
        '{{ face("tokens/" ~ variant.id ~ "/gem", 5, 10, 18) }}'
    )
    built = Built(tiny_game(tmp_path / "tiny", {"game.yaml": spec, "box.svg": front}), "--to", "pdf,box")
    assert [name for name in built.files if "box" in name] == ["tokens-box"]
    assert "main-box" not in built["print-guide"].text
    assert all(words in built["tokens-box"].text for words in ("All gold", "All Old Silver", "Gem Old Silver"))
