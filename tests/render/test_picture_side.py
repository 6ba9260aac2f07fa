"""Decks of finished pictures, with no template."""

import pytest
from PIL import Image, ImageDraw

from cardgen.diagnostics import CardgenError
from cardgen.render.rendered import Bleeds
from tests.support.faces import Drawn, picture_bytes, printed

RED, BLUE = (255, 0, 0), (0, 0, 255)


def finished(tmp_path, image, own_bleed, rows=({"art": "art.png"},), more=""):
    deck = f"front: {{picture: art, bleed: {own_bleed}mm}}, {more}"
    return Drawn(tmp_path, "", rows, {"art.png": picture_bytes(image)}, deck, bleeds=Bleeds(3, 3))


def test_a_finished_pictures_bleed_is_taken_off_exactly(tmp_path):
    image = Image.new("RGB", (660, 960), "blue")
    image.paste("red", (30, 30, 630, 930))
    page = printed([finished(tmp_path, image, 3).face], bleed=3).pages[0]
    assert [page.color(x, 40, 300) for x in (2.8, 3.2, 62.8, 63.2)] == [BLUE, RED, RED, BLUE]


def test_with_no_bleed_a_finished_pictures_edge_is_extended(tmp_path):
    image = Image.new("RGB", (600, 900), "red")
    image.paste("blue", (10, 10, 590, 890))
    page = printed([finished(tmp_path, image, 0).face], bleed=3).pages[0]
    assert [page.color(x, x, 300) for x in (0.2, 3.8, 4.2)] == [RED, RED, BLUE]


def test_a_finished_picture_of_other_proportions(tmp_path):
    assert finished(tmp_path, Image.new("RGB", (900, 900)), 0).codes == ["cropped-picture"]


def test_a_blank_cell_is_no_back_but_a_missing_front(tmp_path):
    rows = [{"art": "art.png", "back": "art.png"}, {"art": "art.png", "back": ""}, {"art": "", "back": "art.png"}]
    drawn = finished(tmp_path, Image.new("RGB", (600, 900)), 0, rows, "back: {picture: back}")
    assert [design.back is None for design in drawn.designs] == [False, True]
    assert (drawn.only.code, drawn.only.line) == ("missing-file", 4)


def test_see_through_corners_leave_no_notch_in_the_bleed(tmp_path):
    image = Image.new("RGBA", (600, 900))
    ImageDraw.Draw(image).rounded_rectangle((0, 0, 599, 899), 35, "red")
    page = printed([finished(tmp_path, image, 0).face], bleed=3).pages[0]
    assert {page.color(x, y, 300) for x in (1, 4, 62, 65) for y in (1, 4, 92, 95)} == {RED}


@pytest.mark.parametrize(("turn", "top"), [("right", BLUE), ("left", RED)])
def test_a_sideways_picture_is_turned_on_request(tmp_path, turn, top):
    image = Image.new("RGB", (900, 600), "red")
    image.paste("blue", (0, 0, 450, 600))
    assert "turn: left" in finished(tmp_path, image, 0).only.hint
    files = {"art.png": picture_bytes(image)}
    assert (
        Drawn(tmp_path, "", [{"art": "art.png"}], files, f"front: {{picture: art, turn: {turn}}}").page.color(30, 9)
        == top
    )


def test_a_picture_that_is_saved_in_mid_build_stops_it(tmp_path):
    face = finished(tmp_path, Image.new("RGB", (600, 900)), 0).face
    Image.new("RGB", (900, 600)).save(tmp_path / "art.png")
    with pytest.raises(CardgenError, match=r"art\.png.* was changed"):
        printed([face])
