import pytest

import cardgen
from tests.support.cli import run
from tests.support.pdf import Pdf
from tests.support.sheets import Built, fronts, numbered_game
from tests.support.tiny_game import GAME, edit, svg, tiny_game

PAGE = "pages: {aid: {size: 120 x 120 mm, front: aid.svg}}\n"


def with_page(folder, body):
    return numbered_game(folder, 2, size="40 x 60 mm", more=PAGE, files={"aid.svg": svg(body)})


def test_a_face_is_cut_scaled_and_turned_and_its_text_stays_text(tmp_path):
    body = '{{ face("cards/2", 10, 10, 20) }}{{ face("cards/1", 60, 10, 40, turn=90, side="back") }}'
    (page,) = Built(with_page(tmp_path, body))["aid"].pages
    left, top = 45, 88.5
    assert [(number, tuple(trim)) for number, trim in fronts(page)] == [
        (2, pytest.approx((55, 98.5, 20, 30), abs=0.01))
    ]
    assert "F2" in page.text and "B1" in page.text
    assert page.color(left + 9, top + 25) == page.color(left + 80, top + 15) == (255, 255, 255)
    assert page.color(left + 53, top + 40) == (1, 1, 201)


def test_a_face_shows_under_a_filter_whatever_its_group_paints(tmp_path):
    body = """<filter id="f"><feDropShadow dx="1" dy="1"/></filter>
        <g filter="url(#f)" fill-opacity="0.2">{{ face("cards/2", 10, 10, 40) }}</g>"""
    (page,) = Built(with_page(tmp_path, body), "--dpi", 72)["aid"].pages
    assert page.color(45 + 30, 88.5 + 50) == pytest.approx((201, 2, 1), abs=2)
    assert page.color(45 + 60, 88.5 + 50) == (255, 255, 255)


def test_a_page_follows_its_cards_and_knows_the_decks(tmp_path):
    body = """{{ face("tokens/Old Silver/gem", 5, 5, 30) }}{{ face("main/Melon", 40, 5, 60) }}
        {{ text(decks.main.count ~ decks.main.cards[2].name ~ settings.hand, 5, 100, 100, 10) }}"""
    game = tiny_game(tmp_path / "tiny", {"game.yaml": GAME + PAGE + "settings: {hand: 5}", "aid.svg": svg(body)})
    assert all(words in Built(game)["aid"].text for words in ("Gem Old Silver", "Slice", "6Pear5"))
    edit(game / "cards.csv", "Slice", "Dice")
    built = Built(game, "--changed")
    assert "Dice" in Pdf(built.folder / "aid.pdf").text and "print aid.pdf" in built.said


@pytest.mark.parametrize(
    ("file", "call", "code", "words"),
    [
        ("aid.svg", '"main/mellon", 0, 0, 30', "unknown-card", "melon"),
        ("aid.svg", '"aid/melon", 0, 0, 30', "unknown-card", "no deck"),
        ("aid.svg", '"aid", 0, 0, 30', "template-error", "DECK/CARD"),
        ("aid.svg", '"tokens/gem", 0, 0, 30, side="back"', "template-error", "no back"),
        ("card.svg", '"main/melon", 0, 0, 30', "template-error", "cannot draw itself"),
    ],
)
def test_a_face_that_cannot_be_drawn_is_an_error_at_its_line(tmp_path, file, call, code, words):
    files = {"game.yaml": GAME + PAGE, "aid.svg": svg(""), file: svg("\n{{ face(" + call + ") }}")}
    game = tiny_game(tmp_path / "tiny", files)
    (found,) = cardgen.validate(game).diagnostics
    assert (found.code, found.line) == (code, 2) and found.file.endswith(file)
    assert words in found.message + found.hint
    assert run("build", game, "-o", tmp_path / "out").code == 1
