"""Boards are cut out and glued by what their pages show, and must come out whole."""

import numpy as np
import pytest
from PIL import Image

from tests.support.geometry import box_of
from tests.support.sheets import Built, numbered_game

PIXELS_PER_MM = 2
CELLS = """<svg xmlns="http://www.w3.org/2000/svg">
  <rect x="-9" y="-9" width="999" height="999" fill="rgb(0, 0, 99)"/>
  {% for x in range(0, width|int, 20) %}{% for y in range(0, height|int, 20) %}
  <rect x="{{ x }}" y="{{ y }}" width="20" height="20" fill="rgb({{ x * 3 % 200 }}, {{ y * 3 % 200 }}, 99)"/>
  {% endfor %}{% endfor %}
</svg>"""


def board_pdf(folder, board, *options):
    game = numbered_game(folder, 1, more=f"boards:\n  map: {{front: map.svg, {board}}}\n", files={"map.svg": CELLS})
    return Built(game, *options)["map"]


def cut_out(page):
    """The picture between a page's crop marks."""
    marks = [box_of(line) for line in page.strokes if line.color == (0, 0, 0)]
    left, right = sorted({round(mark.x, 2) for mark in marks if mark.width < 0.01})
    top, bottom = sorted({round(mark.y, 2) for mark in marks if mark.height < 0.01})
    image = page.image(25.4 * PIXELS_PER_MM)
    return image.crop([round(edge * PIXELS_PER_MM) for edge in (left, top, right, bottom)])


@pytest.mark.parametrize(
    ("size", "grid", "paper", "sheets"),
    [
        ((440, 440), ", grid: {columns: 10, rows: 10, cell: 42mm}", "a4", 6),
        ((500, 240), "", "letter", 3),
        ((600, 300), ", grid: {columns: 2, rows: 1, cell: 300mm}", "a4", 6),
        ((240, 160), "", "a4", 1),
    ],
)
def test_tiles_glue_together_into_the_board(tmp_path, size, grid, paper, sheets):
    pages = board_pdf(tmp_path, f"size: {size[0]} x {size[1]} mm{grid}", "--paper", paper).pages
    assert len(pages) == sheets
    board = Image.new("RGB", [side * PIXELS_PER_MM for side in size])
    x = y = 0
    for page in pages:
        piece, flap = cut_out(page), 10 * PIXELS_PER_MM
        board.paste(piece, (x, y))
        if x + piece.width < board.width - 2:
            x += piece.width - flap
        else:
            x, y = 0, y + piece.height - flap
    assert y + flap == pytest.approx(board.height, abs=2)
    ys, xs = np.mgrid[: board.height, : board.width] / PIXELS_PER_MM
    expected = np.stack([xs // 20 * 60 % 200, ys // 20 * 60 % 200, xs * 0 + 99], axis=-1)
    clear_of_edges = (abs(xs % 20 - 10) < 8.5) & (abs(ys % 20 - 10) < 8.5)
    wrong = (abs(np.asarray(board) - expected).max(axis=-1) > 2) & clear_of_edges
    assert not wrong.any()


def test_each_tile_is_labeled_and_its_flaps_name_their_neighbors(tmp_path):
    pdf = board_pdf(tmp_path, "size: 300 x 400 mm")
    flaps = {"A1": ["A2", "B1"], "A2": ["B2"], "B1": ["B2"], "B2": []}
    for number, (page, (name, under)) in enumerate(zip(pdf.pages, flaps.items(), strict=True), 1):
        assert f"tile {name} · sheet {number} of 4" in page.text
        assert page.text.count("GLUE") == len(under)
        assert all(f"Lay tile {other} on this flap" in page.text for other in under)
    assert all(f"this edge lies on {other}" in pdf.pages[3].text for other in ("A2", "B1"))
    assert pdf.preferences.get("/Duplex", "/Simplex") == "/Simplex"
