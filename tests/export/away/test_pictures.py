"""--to png and --to svg."""

import errno
import os
from xml.etree import ElementTree

import numpy as np
import pytest

from cardgen.export import pixels
from cardgen.export.away.png_stream import PngStream
from cardgen.export.press import Press
from cardgen.pipeline.checking import check_game
from cardgen.pipeline.ownership import signed
from cardgen.render.easel import Easel
from cardgen.render.face import Art, Face, Stamp
from cardgen.render.matrix import IDENTITY
from cardgen.units import CARD_SIZES, Rect
from tests.support.cli import run, spawn
from tests.support.exports import CORNER, FACES, GROUND, difference, face, opened, red_box
from tests.support.games import write_game
from tests.support.kits import edit, tiny_game, written
from tests.support.pdf import Pdf
from tests.support.rulebooks import png
from tests.support.sheets import Built, numbered_game

EVERY_FORMAT = "png,svg,gamecrafter,makeplayingcards,press,tts"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return Built(tiny_game(tmp_path_factory.mktemp("pictures") / "tiny"), "--to", "png,svg")


def test_each_design_has_one_file_a_side_whatever_its_count(tiny):
    stems = [f"main/{card}-{side}" for card in ("apple", "melon", "pear") for side in ("front", "back")]
    stems += [f"tokens/{variant}-{card}-front" for variant in ("gold", "old-silver") for card in ("coin", "gem")]
    assert set(written(tiny.folder)) == {f"{kind}/{stem}.{kind}" for kind in ("png", "svg") for stem in [*stems, "mat"]}
    assert all(signed(tiny.folder / name) for name in written(tiny.folder))


def test_a_png_has_its_exact_size_and_records_its_resolution(tiny):
    for name, size in (("main/apple-front", (750, 1050)), ("mat", (1181, 1181))):
        image = opened(tiny.folder / f"png/{name}.png")
        assert (image.size, image.mode) == (size, "RGB")
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)


def test_dpi_and_bleed_are_taken_exactly(tmp_path):
    built = Built(numbered_game(tmp_path, 1, files=FACES), "--to", "png,svg", "--dpi", "254", "--bleed", "3mm")
    image = opened(built.folder / "png/cards/1-front.png")
    assert image.size == (695, 949)
    assert image.info["dpi"] == pytest.approx((254, 254), abs=0.01)
    assert red_box(image) == pytest.approx((50, 50, 110, 110), abs=1)
    assert image.getpixel((0, 0)) == image.getpixel((694, 948)) == GROUND
    root = ElementTree.parse(built.folder / "svg/cards/1-front.svg").getroot()
    assert [root.get(name) for name in ("width", "height", "viewBox")] == ["69.5mm", "94.9mm", "-3 -3 69.5 94.9"]


def test_art_that_ends_at_the_trim_leaves_no_pale_row(tmp_path):
    game = numbered_game(tmp_path, 1, size="tcg", back=False, files={"front.svg": face(reach=0)})
    image = np.asarray(opened(Built(game, "--to", "png").folder / "png/cards/1-front.png"))
    assert image.shape == (1039, 744, 3)
    assert all((edge == GROUND).all() for edge in (image[0], image[-1], image[:, 0], image[:, -1]))


def test_the_png_agrees_with_the_pdf(tmp_path):
    built = Built(numbered_game(tmp_path, 2, files=FACES), "--to", "png,press", "--bleed", "0")
    page = Pdf(built.folder / "press/cards.pdf").pages[2].image(300).crop((0, 0, 750, 1050))
    same, other = (difference(page, opened(built.folder / f"png/cards/{card}-front.png")) for card in (2, 1))
    assert same < 0.05
    assert same < other


def test_a_picture_drawn_in_strips_has_no_seams(tiny, monkeypatch):
    front = check_game(tiny.folder.parent.parent / "tiny").kit.decks[0].designs[0].front
    monkeypatch.setattr(pixels, "_STRIP_PIXELS", 750 * 37)
    assert difference(pixels.picture(front), opened(tiny.folder / "png/main/apple-front.png")) < 0.001


def test_faces_drawn_together_look_as_each_does_alone(tmp_path):
    designs = check_game(numbered_game(tmp_path, 12, files=FACES)).kit.decks[0].designs
    faces, press = [design.front for design in designs], Press()
    faces[3:3] = [Face(faces[0].size, 0, ()), designs[0].back]
    shots = [pixels.Shot.of(face, 300) for face in faces]
    shots += [pixels.Shot.of(faces[0], 300, turn=turn) for turn in (90, 270, 180)]
    together = [image.tobytes() for image in pixels.images(shots, press)]
    assert together == [image.tobytes() for shot in shots for image in pixels.images([shot], press)]
    assert len(set(together)) == len(shots)


def test_a_back_that_all_cards_share_is_packed_once(tmp_path, monkeypatch):
    finished, finish = [], PngStream.finish
    monkeypatch.setattr(PngStream, "finish", lambda stream: finished.append(finish(stream)))
    files = written(Built(numbered_game(tmp_path, 5, files=FACES), "--to", "png", "--dpi", "50").folder)
    assert (len(files), len(set(files.values())), len(finished)) == (10, 6, 6)


def test_a_picture_past_the_limit_is_refused_with_a_dpi_that_fits(tmp_path):
    game = write_game(
        tmp_path / "big",
        {
            "game.yaml": "name: Big\ndecks: {a: {cards: [x]}}\nboards: {map: {size: 2000 x 2000 mm, front: m.svg}}",
            "m.svg": face(),
        },
    )
    result = run("build", game, "--to", "png", "-o", tmp_path / "out")
    assert result.code == 2
    assert "png/map.png would be 23,622 x 23,622 pixels" in result.err
    assert "--dpi 155 or less" in result.err
    assert written(tmp_path / "out") == {}


def test_an_svg_needs_no_font_or_file_and_looks_like_the_png(tmp_path):
    more = '{{ image("art.png", x=10, y=30, width=40, height=20) }}{{ text(card.name, x=9, y=9, width=50, height=20) }}'
    files = {"front.svg": face(more=more), "art.png": png(), "cards.csv": "name,id\nSalt & Iron <3,salt"}
    built = Built(numbered_game(tmp_path, back=False, files=files), "--to", "svg,png")
    root = ElementTree.parse(built.folder / "svg/cards/salt-front.svg").getroot()
    links = [value for element in root.iter() for name, value in element.items() if name.endswith("href")]
    assert links
    assert all(link.startswith(("data:", "#")) for link in links)
    (text,) = root.iterfind(".//{*}text")
    assert (text.text, text.get("fill-opacity")) == ("Salt & Iron <3", "0")
    # The converter has no fonts, and can open no file.
    box, source = Rect(0, 0, *CARD_SIZES["poker"]), (built.folder / "svg/cards/salt-front.svg").read_text("utf-8")
    body = source[source.index("<clipPath") : source.rindex("</svg>")]
    drawn = pixels.picture(Face(CARD_SIZES["poker"], 0, (Stamp(Art(body, box), IDENTITY),)))
    assert drawn.getpixel((50, 50)) == CORNER
    assert difference(drawn, opened(built.folder / "png/cards/salt-front.png")) < 0.3


def test_hostile_names_give_safe_and_distinct_files(tmp_path):
    names = ["../x", "CON", "=1+1", "@SUM(A1)", "-2", "Melon", "MELON", "a/b\\c", "...", "nul.txt", "Ёж", "x" * 300]
    table = "name,id\n" + "".join(f"{name},{name}\n" for name in names)
    game = numbered_game(tmp_path, back=False, files={"cards.csv": table, "front.svg": face()})
    built = Built(game, "--to", "png,svg,gamecrafter", "--dpi", "20")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["output", "trial"]
    for kind in ("png", "svg", "gamecrafter"):
        files = [path.name for path in (built.folder / kind / "cards").glob("*-front.*")]
        assert len({name.casefold() for name in files}) == len(names)
        assert all(name[0].isalnum() and name.partition(".")[0].upper() not in ("CON", "NUL") for name in files)
    rows = [line.split(",") for line in (built.folder / "gamecrafter/cards/counts.csv").read_text("utf-8-sig").split()]
    assert sorted(front for front, _, _ in rows[1:]) == sorted(files)


def test_a_failed_export_leaves_the_last_one_whole_and_a_good_one_clears_it(tmp_path, monkeypatch):
    game = numbered_game(tmp_path, 3, files=FACES)
    options = ("--to", "svg,tts,png", "--dpi", "30")
    before = written(Built(game, *options).folder)
    edit(game / "cards.csv", "3,1", "4,1")

    def full(stream, strip):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(PngStream, "add", full)
        assert run("build", game, "-o", tmp_path / "output", "--to", "svg,png").code == 2
    assert written(tmp_path / "output/trial") == before
    after = written(Built(game, *options).folder)
    assert len(after) == len(before)
    assert ("png/cards/3-front.png" in after, "png/cards/4-front.png" in after) == (False, True)


def test_all_the_formats_of_a_run_share_one_drawing(tmp_path, monkeypatch):
    drawn, draw = [], Easel.draw
    monkeypatch.setattr(Easel, "draw", lambda easel, variables: drawn.append(easel) or draw(easel, variables))
    Built(numbered_game(tmp_path, 2, files=FACES), "--to", f"pdf,{EVERY_FORMAT}", "--dpi", "30")
    assert len(drawn) == 4


def test_the_bytes_are_the_same_in_another_process_on_one_core(tmp_path, monkeypatch):
    game = numbered_game(tmp_path, 3, files=FACES)
    options = ("--to", EVERY_FORMAT, "--base-url", "https://example.com/")
    assert spawn("build", game, "-o", tmp_path / "other", *options, env={"PYTHONHASHSEED": "7"}).code == 0
    monkeypatch.setattr("cardgen.export.press.usable_cores", lambda: 1)
    assert written(Built(game, *options).folder) == written(tmp_path / "other/trial")
