"""--to png."""

import errno
import os

import numpy as np
import pytest

from cardgen.export import png
from cardgen.pdf import rasterize
from tests.support.cli import run
from tests.support.exports import FACES, GROUND, difference, face, opened
from tests.support.games import write_game
from tests.support.pdf import Pdf
from tests.support.sheets import Built, numbered_game
from tests.support.tiny_game import tiny_game, written


def test_a_png_has_its_exact_size_and_records_its_resolution(tmp_path):
    tiny = Built(tiny_game(tmp_path / "tiny"), "--to", "png")
    for name, size in (("main/apple-front", (750, 1050)), ("mat", (1181, 1181))):
        image = opened(tiny.folder / f"png/{name}.png")
        assert (image.size, image.mode) == (size, "RGB")
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)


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


def test_a_png_written_in_strips_has_no_seams(tmp_path, monkeypatch):
    game = numbered_game(tmp_path, 2, files=FACES)
    whole = Built(game, "--to", "png").folder
    monkeypatch.setattr(rasterize, "_STRIP_PIXELS", 750 * 37)
    in_strips = Built(game, "--to", "png", output=tmp_path / "strips").folder
    for name in ("png/cards/1-front.png", "png/cards/1-back.png", "png/cards/2-front.png", "png/cards/2-back.png"):
        assert difference(opened(in_strips / name), opened(whole / name)) < 0.001


def test_a_back_that_all_cards_share_is_compressed_once(tmp_path, monkeypatch):
    calls, write = [], png.write_png
    monkeypatch.setattr(png, "write_png", lambda *given, **named: calls.append(write(*given, **named)))
    files = written(Built(numbered_game(tmp_path, 5, files=FACES), "--to", "png", "--dpi", "50").folder)
    assert (len(files), len(set(files.values())), len(calls)) == (10, 6, 6)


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


def test_a_failure_to_write_the_last_picture_fails_the_build(tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(png, "write_png", full)
    assert run("build", numbered_game(tmp_path, 1, back=False), "-o", tmp_path / "out", "--to", "png").code == 2
    assert written(tmp_path / "out") == {}
