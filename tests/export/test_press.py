import re

import pytest
import svgelements

from tests.support.exports import FACES, GROUND, face
from tests.support.pdf import Pdf
from tests.support.sheets import Built, numbered_game


def press_pdf(game, *options, name="cards"):
    return Pdf(Built(game, "--to", "press", *options).folder / f"press/{name}.pdf")


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    return press_pdf(
        numbered_game(tmp_path_factory.mktemp("press"), files={"cards.csv": "name,count\n7,2\n8,0\n9,1\n"})
    )


def test_every_copy_has_its_front_and_then_its_back(pdf):
    assert [page.text for page in pdf.pages] == ["F7", "B7", "F7", "B7", "F9", "B9"]


def test_a_poker_page_has_the_boxes_that_shops_expect(pdf):
    for page in pdf.reader.pages:
        assert list(page["/MediaBox"]) == list(page["/BleedBox"]) == [0, 0, 198, 270]
        assert list(page["/TrimBox"]) == [9, 9, 189, 261]


def test_its_fonts_are_embedded_and_it_claims_no_conformance(pdf):
    objects = [pdf.reader.get_object(number) for number in pdf.reader.xref[0] if number]
    kinds = [(each.get("/Type"), each) for each in objects if isinstance(each, dict)]
    descriptors = [each for kind, each in kinds if kind == "/FontDescriptor"]
    assert len(descriptors) == sum(each.get("/Subtype") == "/Type0" for _, each in kinds) > 0
    assert all("/FontFile2" in each for each in descriptors)
    assert not any(each.get("/Subtype") in ("/Type1", "/TrueType") for _, each in kinds)
    assert b"PDFX" not in pdf.data


def test_another_bleed_is_filled_with_art_and_a_landscape_card_stays_so(tmp_path):
    pdf = press_pdf(numbered_game(tmp_path, 1, size="88 x 63 mm", back=False, files=FACES), "--bleed", "5mm")
    (page,) = pdf.pages
    assert page.size == pytest.approx((98, 73), abs=0.001)
    assert [side * 25.4 / 72 for side in pdf.reader.pages[0].trimbox] == pytest.approx([5, 5, 93, 68], abs=0.001)
    assert page.color(0.2, 0.2) == page.color(97.7, 72.7) == GROUND


def test_a_card_with_no_back_keeps_the_others_in_step(tmp_path):
    back = f'{{% if card.name != "1" %}}{face()}{{% endif %}}'
    game = numbered_game(tmp_path, 2, files={"back.svg": back})
    pages = press_pdf(game).pages
    assert [page.text for page in pages] == ["F1", "", "F2", ""]
    assert [page.color(30, 40) for page in pages[1::2]] == [(255, 255, 255), GROUND]
    assert len(press_pdf(game, "--only", "cards/2", name="cards-only").pages) == 2


def test_the_order_of_pages_follows_the_shop(tmp_path):
    game = numbered_game(tmp_path, 2)
    assert press_pdf(game, "--press-pages", "separate").text.split() == ["F1", "F2"]
    assert Pdf(backs := tmp_path / "output/trial/press/cards-backs.pdf").text.split() == ["B1", "B2"]
    assert press_pdf(game, "--press-pages", "back-front").text.split() == ["B1", "F1", "B2", "F2"]
    assert not backs.exists()


def test_boards_and_shaped_pieces_go_with_their_outlines(tmp_path):
    more = "  coins: {cards: [A], shape: circle, size: 20mm}\nboards: {map: {size: 400x300mm, count: 2, front: m.svg}}"
    built = Built(
        numbered_game(tmp_path, 1, more=more, files={"m.svg": face(reach=0)}), "--to", "press", "--bleed", "3mm"
    )
    pages = Pdf(built.folder / "press/map.pdf").pages
    assert [page.size for page in pages] == [pytest.approx((406, 306), abs=0.01)] * 2
    assert 'the board "map" draws nothing in the bleed' in built.said and "order a die cut for coins" in built.said
    lines = built.folder / "press/dielines"
    assert sorted(file.name for file in lines.iterdir()) == ["coins.dxf", "coins.svg", "map.dxf", "map.svg"]
    for name, box in {"coins": (3, 3, 23, 23), "map": (3, 3, 403, 303)}.items():
        (path,) = re.findall(r' d="([^"]+)"', (lines / f"{name}.svg").read_text())
        assert svgelements.Path(path).bbox() == pytest.approx(box, abs=0.01)
