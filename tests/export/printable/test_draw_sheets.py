"""Card sheets, read back from the PDF."""

from collections import Counter

import numpy as np
import pytest
from PIL import Image

from cardgen.model.card_and_paper_sizes import PAPERS
from cardgen.units import MM_PER_POINT, Rect
from tests.support.cli import run
from tests.support.geometry import box_of, inside, overlap, turned_over, unmarked_cuts
from tests.support.rulebooks import png
from tests.support.sheets import BACK_BLEED, FRONT_BLEED, Built, backs, fronts, numbered_game

WHITE = (255, 255, 255)


def marks(page):
    return [box_of(line) for line in page.strokes if line.color == (0, 0, 0) and not line.dashed]


def assert_behind(front_page, back_page, flip, offset=(0, 0)):
    found = dict(backs(back_page))
    assert found
    assert list(found) == [number for number, _ in fronts(front_page)]
    for number, trim in fronts(front_page):
        (x, y, width, height), turn = turned_over(trim, front_page.size, flip)
        assert found[number] == pytest.approx((x + offset[0], y + offset[1], width, height), abs=0.01)
        assert_reads(back_page.word(f"B{number}"), found[number], turn)


def assert_reads(word, trim, turn):
    """The word is at its card's top left, so a mirrored card would show it elsewhere."""
    x, y = word.center
    assert word.turn == turn
    assert (x < trim.x + trim.width / 2, y < trim.y + trim.height / 2) == (not turn, not turn)


@pytest.mark.parametrize("flip", ["long", "short"])
@pytest.mark.parametrize(
    ("paper", "bleed", "landscape"), [("a4", "1.5mm", False), ("a4", "0", False), ("letter", "1mm", True)]
)
def test_backs_lie_behind_fronts_on_full_and_part_sheets(tmp_path, flip, paper, bleed, landscape):
    pdf = Built(numbered_game(tmp_path, 13), "--flip", flip, "--paper", paper, "--bleed", bleed)["cards"]
    assert len(pdf.pages) == 4
    assert (pdf.pages[0].size.width > pdf.pages[0].size.height) == landscape
    assert_behind(*pdf.pages[:2], flip)
    assert_behind(*pdf.pages[2:], flip)
    assert [trim for _, trim in fronts(pdf.pages[2])] == [trim for _, trim in fronts(pdf.pages[0])][
        : 5 if landscape else 4
    ]
    assert pdf.preferences["/Duplex"] == f"/DuplexFlip{flip.title()}Edge"
    assert pdf.preferences["/PrintScaling"] == "/None"


def test_cards_with_and_without_backs_stay_in_step(tmp_path):
    table = "name,reverse\n" + "".join(f"{n},{'b.png' if n in (2, 19) else ''}\n" for n in range(1, 20))
    files = {"cards.csv": table, "b.png": png((750, 1050), (0, 0, 255))}
    pages = Built(numbered_game(tmp_path, back=False, more="    back: {picture: reverse}\n", files=files))[
        "cards"
    ].pages
    assert [len(fronts(page)) for page in pages] == [9, 0, 9, 0, 1, 0]
    for front, back in zip(pages[::2], pages[1::2], strict=True):
        for number, trim in fronts(front):
            (x, y, _, _), _ = turned_over(trim, front.size, "long")
            assert back.color(x + 30, y + 40, dpi=20) == ((0, 0, 255) if number in (2, 19) else WHITE)


@pytest.mark.parametrize(("cards", "sheets", "back"), [(9, 1, True), (9, 1, False), (10, 2, True), (18, 2, False)])
def test_there_is_no_stray_page(tmp_path, cards, sheets, back):
    pdf = Built(numbered_game(tmp_path, cards, back=back))["cards"]
    assert len(pdf.pages) == sheets * (1 + back)
    assert [number for page in pdf.pages for number, _ in fronts(page)] == list(range(1, cards + 1))
    assert pdf.preferences.get("/Duplex", "/Simplex") == ("/DuplexFlipLongEdge" if back else "/Simplex")


@pytest.mark.parametrize(
    ("paper", "page", "most"),
    [
        ("a3", (420, 297), 18),
        ("legal", (355.6, 215.9), 10),
        ("tabloid", (279.4, 431.8), 16),
        ("150 x 220 mm", (150, 220), 4),
    ],
)
def test_poker_is_180_by_252_points_on_any_paper(tmp_path, paper, page, most):
    pages = Built(numbered_game(tmp_path, 19, back=False), "--paper", paper)["cards"].pages
    assert len(fronts(pages[0])) == most
    for each in pages:
        assert each.size == pytest.approx(page, abs=0.01)
        for _, trim in fronts(each):
            assert (trim.width / MM_PER_POINT, trim.height / MM_PER_POINT) == pytest.approx((180, 252), abs=0.02)


def test_nine_cards_with_3_mm_of_bleed_fit_a4_with_a_thin_margin(tmp_path):
    (page,) = Built(numbered_game(tmp_path, size="tcg", back=False), "--bleed", "3mm", "--margin", "1mm")["cards"].pages
    assert not unmarked_cuts([trim for _, trim in fronts(page)], marks(page))


@pytest.mark.parametrize("bleed", ["0", "1.5mm"])
def test_every_cut_is_marked_and_no_mark_enters_a_trim(tmp_path, bleed):
    for page in Built(numbered_game(tmp_path, 13), "--bleed", bleed, "--backs", "none")["cards"].pages:
        trims = [trim for _, trim in fronts(page)]
        assert not unmarked_cuts(trims, marks(page))
        for line in page.strokes:
            assert inside(box_of(line), Rect(0, 0, *PAPERS["a4"]).grown(-5), slack=0.01)
            assert not any(overlap(box_of(line).grown(line.width / 2), trim) for trim in trims)


def test_marks_stand_in_the_gutters_and_show_on_dark_art(tmp_path):
    page = Built(numbered_game(tmp_path))["cards"].pages[0]
    middle = dict(fronts(page))[5]
    for x, y in (middle.x, middle.y), (middle.right, middle.bottom):
        assert any(inside(mark, Rect(x, y - 3, 0, 6), slack=0.01) for mark in marks(page))
        assert any(inside(mark, Rect(x - 3, y, 6, 0), slack=0.01) for mark in marks(page))
    across = [page.color(middle.x + step / 20, middle.y - 1, dpi=400)[0] for step in range(-10, 11)]
    assert (across[0], max(across) > 200, across[10] < 100) == (FRONT_BLEED[0], True, True)


def test_each_card_is_clipped_to_its_bleed(tmp_path):
    page = Built(numbered_game(tmp_path, 4))["cards"].pages[0]
    for number, trim in fronts(page):
        edges = (trim.x + 0.5, trim.y + 40), (trim.right - 0.5, trim.y + 40), (trim.x + 30, trim.bottom - 0.5)
        assert {page.color(*point) for point in edges} == {(201, number, 1)}
    assert [page.color(trim.right + past, trim.y + 40) for past in (1, 2)] == [FRONT_BLEED, WHITE]


def test_with_no_bleed_cards_touch_and_share_cuts(tmp_path):
    page = Built(numbered_game(tmp_path), "--bleed", "0")["cards"].pages[0]
    trims = dict(fronts(page))
    assert (trims[2].x, trims[4].y) == pytest.approx((trims[1].right, trims[1].bottom), abs=0.01)
    assert len(marks(page)) == 16
    assert [page.color(trims[2].x + past, 50) for past in (-0.5, 0.5)] == [(201, 1, 1), (201, 2, 1)]


@pytest.mark.parametrize("bleed", ["0", "1.5mm"])
def test_backs_run_3_mm_past_the_grid_and_have_no_marks(tmp_path, bleed):
    page = Built(numbered_game(tmp_path, 4), "--bleed", bleed)["cards"].pages[1]
    trim = dict(backs(page))[4]
    for past, color in (2.7, BACK_BLEED), (3.3, WHITE):
        around = (trim.x - past, trim.y + 40), (trim.right + past, trim.y + 40), (trim.x + 30, trim.bottom + past)
        assert {page.color(*point, dpi=200) for point in around} == {color}
    assert not page.strokes


@pytest.mark.parametrize(("flip", "paper"), [("long", "a4"), ("short", "a4"), ("long", "letter")])
def test_an_offset_moves_backs_exactly_and_fronts_not_at_all(tmp_path, flip, paper):
    game, options = numbered_game(tmp_path, 8), ("--flip", flip, "--paper", paper)
    plain = Built(game, *options)["cards"].pages[0]
    built = Built(game, *options, "--back-offset", "1.5mm,-0.5mm")
    front, back = built["cards"].pages
    assert (front.fills, front.strokes) == (plain.fills, plain.strokes)
    assert_behind(front, back, flip, (1.5, -0.5))
    assert "backs-in-margin" not in built.said
    assert ("calibrate --landscape" in built.said) == (paper == "letter")


@pytest.mark.parametrize("mode", ["duplex", "separate"])
def test_an_offset_into_the_margin_is_a_warning(tmp_path, mode):
    said = Built(numbered_game(tmp_path), "--backs", mode, "--back-offset", "-3mm,0").said
    assert "warning[backs-in-margin]" in said
    assert "1.3 mm into the 5 mm margin" in said


def test_separate_backs_match_page_for_page_and_have_marks(tmp_path):
    built = Built(numbered_game(tmp_path, 11), "--backs", "separate")
    assert len(built["cards"].pages) == 2
    for front, back in zip(built["cards"].pages, built["cards-backs"].pages, strict=True):
        assert not backs(front)
        assert_behind(front, back, "long")
        assert not unmarked_cuts([trim for _, trim in backs(back)], marks(back))


@pytest.mark.parametrize(("size", "vertical"), [("poker", False), ("88.9 x 63.5 mm", True)])
def test_a_fold_brings_each_back_behind_its_front(tmp_path, size, vertical):
    pages = Built(numbered_game(tmp_path, 5, size=size), "--backs", "fold")["cards"].pages
    assert [len(fronts(page)) for page in pages] == [4, 1]
    for page in pages:
        (fold,) = {box_of(line) for line in page.strokes if line.dashed}
        assert (fold.x if vertical else fold.y) == pytest.approx(page.size[not vertical] / 2, abs=0.01)
        for (number, front), (other, back) in zip(fronts(page), backs(page), strict=True):
            place = (2 * fold.x - front.right, front.y) if vertical else (front.x, 2 * fold.y - front.bottom)
            assert (other, *back[:2]) == pytest.approx((number, *place), abs=0.01)
            assert_reads(page.word(f"B{number}"), back, 0 if vertical else 180)
        assert not unmarked_cuts([trim for _, trim in fronts(page)], marks(page))


def test_asking_for_backs_that_a_deck_lacks_earns_a_note(tmp_path):
    built = Built(numbered_game(tmp_path, back=False), "--backs", "separate")
    assert (built.files, "its cards have no backs" in built.said) == (["cards", "print-guide"], True)


def test_sheets_say_what_they_are_and_carry_a_true_scale(tmp_path):
    pages = Built(numbered_game(tmp_path, 10, name="Salt & Iron <3"))["cards"].pages
    for page, which in zip(pages, ["1 of 2 · front", "1 of 2 · back", "2 of 2 · front", "2 of 2 · back"], strict=True):
        assert "Salt & Iron <3 · cards" in page.text
        assert f"sheet {which}" in page.text
        assert "DRAFT" not in page.text
    bars = [fill.box.width for fill in pages[0].fills if fill.box.height < 2]
    assert (max(bars), "100 mm" in pages[0].text) == (pytest.approx(100, abs=0.01), True)
    assert "DRAFT" in Built(numbered_game(tmp_path), "--draft")["cards"].pages[0].text


def test_a_long_name_gives_way_to_the_sheet_number(tmp_path):
    page = Built(numbered_game(tmp_path, name="Very long " * 19 + "name"))["cards"].pages[0]
    assert "sheet 1 of 1" in page.text
    assert page.word("sheet").box.x > max(word.box.right for word in page.words if "long" in word.text)


def test_a_note_says_when_no_bleed_would_save_sheets(tmp_path):
    assert "--bleed 0 would put cards.pdf on 1 sheet, not 2" in Built(numbered_game(tmp_path), "--paper", "letter").said
    assert "--bleed 0" not in Built(numbered_game(tmp_path, 8), "--paper", "letter").said


def test_a_note_says_when_a_thinner_margin_would_save_sheets(tmp_path):
    game = numbered_game(tmp_path, 1, size="40 x 40 mm", count=35)
    assert "--margin 4mm would put cards.pdf on 1 sheet, not 2" in Built(game, "--bleed", "0").said
    assert "--margin" not in Built(game).said


def test_a_letter_of_the_games_name_that_no_font_has_is_named(tmp_path):
    said = Built(numbered_game(tmp_path, 1, name="Dragon 龍")).said
    assert "no font" in said and "U+9F8D" in said
    assert "no font" not in Built(numbered_game(tmp_path, 1, name="Дракон")).said


def test_a_card_larger_than_the_paper_is_refused_with_the_fix(tmp_path):
    game = numbered_game(tmp_path, 1, size="250 x 300 mm")
    result = run("build", game, "-o", tmp_path / "output")
    assert (result.code, "--paper a3" in result.out + result.err) == (2, True)
    assert not list(tmp_path.rglob("*.pdf"))
    assert len(Built(game, "--paper", "a3")["cards"].pages) == 2


def test_part_of_a_deck_never_touches_the_whole_decks_files(tmp_path):
    game = numbered_game(tmp_path, 10, count=2)
    whole = Built(game, "--backs", "separate")
    before = {stem: whole[stem].data for stem in whole.files}
    part = Built(game, "--backs", "separate", "--only", "cards/7")
    assert {stem: part[stem].data for stem in before} == before
    assert [number for number, _ in fronts(part["cards-only"].pages[0])] == [7, 7]
    assert [number for number, _ in backs(part["cards-only-backs"].pages[0])] == [7, 7]


def test_one_edited_card_is_one_sheet_that_names_the_card_to_take_out(tmp_path):
    game = numbered_game(tmp_path, 12)
    Built(game)
    table = game / "cards.csv"
    table.write_text(table.read_text().replace("\n11,1", "\n99,1"))
    built = Built(game, "--changed")
    front, back = built["cards-changed"].pages
    assert [number for number, _ in fronts(front)] == [99]
    assert_behind(front, back, "long")
    assert "Take out of the deck: 1 x 11" in front.text
    assert "Take out of cards: 1 x 11" in built["print-guide"].text
    assert "F99" in built["cards"].text


def test_copies_and_marks_are_stored_once(tmp_path):
    pdf = Built(numbered_game(tmp_path, 1, count=900, back=False))["cards"]
    uses = Counter(form.idnum for page in pdf.reader.pages for form in page["/Resources"]["/XObject"].values())
    assert Counter(uses.values()) == {100: 2}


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
