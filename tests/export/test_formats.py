"""What holds for several formats at once: file names, shared work, failures and repeatable bytes."""

import errno
import os
from xml.etree import ElementTree

import pytest

from cardgen.export import png
from cardgen.pdf import svg_converter
from cardgen.pipeline.output_folder import names_cardgen
from cardgen.render.side import SideRenderer
from tests.support.cli import run, spawn
from tests.support.exports import FACES, GROUND, face, opened, record_batches, red_box
from tests.support.sheets import Built, numbered_game
from tests.support.tiny_game import edit, tiny_game, written

EVERY_FORMAT = "png,svg,gamecrafter,makeplayingcards,press,tts"


def test_each_design_has_one_file_a_side_whatever_its_count(tmp_path):
    tiny = Built(tiny_game(tmp_path / "tiny"), "--to", "png,svg")
    stems = [f"main/{card}-{side}" for card in ("apple", "melon", "pear") for side in ("front", "back")]
    stems += [f"tokens/{variant}-{card}-front" for variant in ("gold", "old-silver") for card in ("coin", "gem")]
    assert set(written(tiny.folder)) == {f"{kind}/{stem}.{kind}" for kind in ("png", "svg") for stem in [*stems, "mat"]}
    assert all(names_cardgen(tiny.folder / name) for name in written(tiny.folder))


def test_dpi_and_bleed_are_taken_exactly(tmp_path):
    built = Built(numbered_game(tmp_path, 1, files=FACES), "--to", "png,svg", "--dpi", "254", "--bleed", "3mm")
    image = opened(built.folder / "png/cards/1-front.png")
    assert image.size == (695, 949)
    assert image.info["dpi"] == pytest.approx((254, 254), abs=0.01)
    assert red_box(image) == pytest.approx((50, 50, 110, 110), abs=1)
    assert image.getpixel((0, 0)) == image.getpixel((694, 948)) == GROUND
    root = ElementTree.parse(built.folder / "svg/cards/1-front.svg").getroot()
    assert [root.get(name) for name in ("width", "height", "viewBox")] == ["69.5mm", "94.9mm", "-3 -3 69.5 94.9"]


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

    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(png, "write_png", full)
        assert run("build", game, "-o", tmp_path / "output", "--to", "svg,png").code == 2
    assert written(tmp_path / "output/trial") == before
    after = written(Built(game, *options).folder)
    assert len(after) == len(before)
    assert ("png/cards/3-front.png" in after, "png/cards/4-front.png" in after) == (False, True)


def test_all_the_formats_of_a_run_share_one_drawing(tmp_path, monkeypatch):
    drawn, draw = [], SideRenderer.draw
    monkeypatch.setattr(
        SideRenderer, "draw", lambda renderer, variables: drawn.append(renderer) or draw(renderer, variables)
    )
    Built(numbered_game(tmp_path, 2, files=FACES), "--to", f"pdf,{EVERY_FORMAT}", "--dpi", "30")
    assert len(drawn) == 4


def test_the_bytes_are_the_same_in_another_process_that_converts_the_art_in_one_batch(tmp_path, monkeypatch):
    # Each card has a gradient of its own, which is a PDF object that the batches number alike.
    more = '<linearGradient id="g"><stop/><stop offset="1" stop-color="rgb({{ number * 70 }},0,0)"/></linearGradient>'
    more += '<rect y="20" width="60" height="30" fill="url(#g)"/>'
    game = numbered_game(tmp_path, 3, files=FACES | {"front.svg": face(more=more)})
    options = ("--to", EVERY_FORMAT, "--base-url", "https://example.com/")
    assert spawn("build", game, "-o", tmp_path / "other", *options, env={"PYTHONHASHSEED": "7"}).code == 0
    monkeypatch.setattr(svg_converter, "_BATCH_ARTS", 2)
    batches = record_batches(monkeypatch)
    assert written(Built(game, *options).folder) == written(tmp_path / "other/trial")
    assert batches[:2] == [2, 2]
