"""A drawing that reuses the last one must be the drawing that a fresh start gives."""

import io

import pytest
from PIL import Image

from cardgen.pipeline.validate import validate_game
from cardgen.render.cache import FaceCache
from cardgen.render.face_svg import face_svg
from cardgen.render.images.raster import Raster
from tests.support.tiny_game import GAME, edit, svg, tiny_game

EVERYTHING = (
    "{{ text([card.name, card.rules, number, total, deck.count, deck.safe, game.name] | join(' '), 5, 5, 50, 30, 9) }}"
    "{{ text((values | list + deck.columns | list) | join(' ') ~ values.a, 5, 40, 50, 20, 9) }}"
    '{{ image("art.png", 5, 62, 5, 5) }}{{ icon("star", 20, 62, 8) }}'
)


def png(color):
    file = io.BytesIO()
    Image.new("RGB", (64, 64), color).save(file, "PNG")
    return file.getvalue()


@pytest.fixture
def game(tmp_path):
    files = {
        "game.yaml": GAME.replace("boards:", "  plain: {cards: cards.csv}\nvalues: {a: one, b: two}\nboards:"),
        "card.svg": svg(EVERYTHING),
        "art.png": png("red"),
    }
    return tiny_game(tmp_path.resolve(), files)


def looks(validation):
    return [face_svg(face) for face in validation.rendered.faces()], validation.diagnostics, validation.proved


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("cards.csv", "Slice", "Dice"),
        ("cards.csv", "Slice", "far too long " * 300),
        ("cards.csv", "Pear,3", "Pear,4"),
        ("cards.csv", "Melon,1,Slice\nPear,3", "Melon,4,Slice\nPear,0"),
        ("cards.csv", "Apple,2,Crunch\nMelon,1,Slice", "Melon,1,Slice\nApple,2,Crunch"),
        ("cards.csv", "rules\nApple,2,Crunch", "rules,cost\nApple,2,Crunch,4"),
        ("game.yaml", "name: Tiny", "name: Small"),
        ("game.yaml", "a: one", "a: uno"),
        ("game.yaml", "a: one, b: two", "b: two, a: one"),
        ("game.yaml", "Old Silver", "Tin"),
        ("game.yaml", "30 x 30", "32 x 32"),
        ("game.yaml", "front: card.svg", "safe: 2mm, front: card.svg"),
        ("game.yaml", "front: card.svg", "front: back.svg"),
        ("card.svg", "50, 30, 9", "50, 30, 8"),
    ],
    ids=lambda value: value[:20],
)
def test_any_edit_gives_what_a_fresh_start_gives(game, name, old, new):
    cache = FaceCache()
    before = looks(validate_game(game, cache=cache))
    edit(game / name, old, new)
    cache.forget({game / name})
    assert before != looks(validate_game(game, cache=cache)) == looks(validate_game(game))


def test_only_the_edited_card_is_drawn_again(game):
    cache = FaceCache()
    before = validate_game(game, cache=cache).rendered.deck("main").designs
    edit(game / "cards.csv", "Slice", "Dice")
    cache.forget({game / "cards.csv"})
    after = validate_game(game, cache=cache).rendered.deck("main").designs
    assert [old.front is new.front for old, new in zip(before, after, strict=True)] == [True, False, True]


def test_a_picture_is_decoded_again_only_when_it_changes(game, monkeypatch):
    cache, opened, really_open = FaceCache(), [], Raster.open
    monkeypatch.setattr(Raster, "open", lambda data, *more: opened.append(data) or really_open(data, *more))
    validate_game(game, cache=cache)
    cache.forget({game / "card.svg"})
    assert game / "art.png" in validate_game(game, cache=cache).files
    (game / "art.png").write_bytes(png("blue"))
    cache.forget({game / "art.png"})
    validate_game(game, cache=cache)
    assert opened == [png("red"), png("blue")]


def test_a_renamed_picture_is_read_from_its_new_place(game):
    cache = FaceCache()
    before = looks(validate_game(game, cache=cache))
    (game / "art.png").rename(game / "moved.png")
    edit(game / "card.svg", "art.png", "moved.png")
    cache.forget({game / "art.png", game / "card.svg"})
    assert looks(validate_game(game, cache=cache)) == looks(validate_game(game)) == before
