import re
from itertools import combinations

import pytest

from cardgen.units import Rect
from tests.support.geometry import box_of, inside, overlap
from tests.support.sheets import Built, backs, fronts, numbered_game
from tests.support.tiny_game import svg

BOARD = "boards:\n  map: {size: 300 x 400 mm, front: map.svg}\n"
MAP = {"map.svg": svg('<rect x="-9" y="-9" width="999" height="999"/>')}


def test_it_lists_each_file_with_the_sheets_that_it_really_has(tmp_path):
    built = Built(numbered_game(tmp_path, 20, more=BOARD, files=MAP), "--to", "pdf", "--to", "box")
    text = built["print-guide"].text
    assert "cards.pdf 20 cards 3 two-sided, flip on the long edge" in text
    assert "map.pdf a board in 4 tiles 4 one-sided" in text
    assert "cards-box.pdf 1 box 1 one-sided" in text
    assert [len(built[stem].pages) for stem in ("cards", "map", "cards-box")] == [6, 4, 1]
    assert "In all, 8 sheets" in text
    assert {"A1", "A2", "B1", "B2"} <= set(text.split())


def test_it_shows_real_cards_and_a_true_ruler(tmp_path):
    page = Built(numbered_game(tmp_path))["print-guide"].pages[0]
    assert len({number for number, _ in fronts(page)}) >= 3
    assert backs(page)
    lengths = [box_of(line).width for line in page.strokes]
    assert pytest.approx(100, abs=0.01) in lengths
    assert pytest.approx(101.6, abs=0.01) in lengths


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        (
            (),
            ["A4", "long edge", "3 mm strip", "odd pages", "opaque", "calibrate"],
            ["short edge", "landscape", "dashed", "flap", "moved"],
        ),
        (
            ("--paper", "letter", "--flip", "short"),
            ["Letter", "short edge, landscape", "--landscape"],
            ["A4", "long edge"],
        ),
        (("--backs", "fold"), ["Score the dashed line"], ["two-sided", "calibrate", "odd pages"]),
        (("--backs", "separate"), ["cards-backs.pdf 9 backs", "their own marks", "tray"], ["two-sided", "odd pages"]),
        (("--backs", "none", "--bleed", "0"), ["no backs", "one cut parts two"], ["two-sided", "strip"]),
        (("--back-offset", "-1mm,0.5mm", "--draft"), ["1 mm left and 0.5 mm down", "DRAFT"], []),
    ],
)
def test_it_speaks_only_of_the_options_used(tmp_path, options, said, unsaid):
    text = Built(numbered_game(tmp_path), *options)["print-guide"].text
    assert [words for words in said + unsaid if words in text] == said


@pytest.mark.parametrize("paper", ["letter", "4 x 6 in"])
def test_many_decks_with_long_names_stay_on_the_page_and_apart(tmp_path, paper):
    names = [f"deck-{number}-{'w' * 40}" for number in range(20)]
    more = "".join(f"  {name}: {{cards: [1], front: front.svg}}\n" for name in names)
    game = numbered_game(tmp_path, 1, more=more, name='"' + "An *extremely* {long} name " * 7 + 'end"')
    guide = Built(game, "--paper", paper)["print-guide"]
    assert all(f"{name}.pdf" in guide.text.replace(" ", "") for name in names)
    for page in guide.pages:
        words = [word for word in page.words if not re.fullmatch(r"([FB]\d)+", word.text)]
        assert all(inside(word.box, Rect(0, 0, *page.size).grown(-8)) for word in words)
        assert not [(a.text, b.text) for a, b in combinations(words, 2) if overlap(a.box, b.box, slack=0.2)]


def test_the_ruler_of_a_game_with_three_decks_is_on_the_first_page_of_letter(tmp_path):
    decks = "".join(f"  {name}: {{cards: [A]}}\n" for name in ("major_arcana", "minor_arcana"))
    guide = Built(numbered_game(tmp_path, more=decks), "--paper", "letter", "--to", "pdf,box")["print-guide"]
    assert "Check the scale first" in guide.pages[0].text
    assert "Major arcana" in guide.pages[0].text
