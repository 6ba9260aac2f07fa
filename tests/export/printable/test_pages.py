import pytest

import cardgen
from tests.support.sheets import Built
from tests.support.tiny_game import GAME, svg, tiny_game, written

PAGES = """pages:
  sell: {size: a4, front: page.svg}
  wide: {size: 420 x 297 mm, front: page.svg}
  pad: {size: a5, front: page.svg, count: 3}
"""
PAGE = svg('<rect width="{{ width }}" height="{{ height }}" fill="#c90101"/>{{ text(page.name, 9, 9, 50, 9) }}')


@pytest.fixture
def game(tmp_path):
    return tiny_game(tmp_path / "tiny", {"game.yaml": GAME + PAGES, "page.svg": PAGE})


def test_each_page_is_whole_on_one_sheet_and_in_the_guide(game):
    built = Built(game)
    for name, sheets, size in ("sell", 1, (200, 282.86)), ("wide", 1, (282.83, 200)), ("pad", 3, (148, 210)):
        pages = built[name].pages
        (box,) = (fill.box for fill in pages[-1].fills if fill.color == (201, 1, 1))
        assert len(pages) == sheets and box[2:] == pytest.approx(size, abs=0.02)
        assert bool(pages[0].strokes) == (name == "pad") and f"{name}.pdf" in built["print-guide"].text
    assert "a page, shrunk to 95%" in built.said


def test_a_page_is_a_picture_but_no_piece_of_a_table_or_a_shop(game):
    files = written(Built(game, "--to", "svg,press,cut,tts", "--dpi", 72).folder)
    assert [name for name in files if "sell" in name] == ["svg/sell.svg"]
    assert b"sell" not in files["tts/tiny.json"]


def test_only_chooses_a_page(game):
    assert Built(game, "--only", "pad").files == ["pad"]


def test_a_page_cannot_have_the_name_of_another_file(tmp_path):
    game = tiny_game(tmp_path / "tiny", {"game.yaml": GAME + "pages: {mat: {size: a6, front: back.svg}}"})
    assert [found.code for found in cardgen.validate(game).diagnostics] == ["bad-name"]
