"""The built-in icons."""

from cardgen import bundled
from cardgen.pdf.rasterize import pictures
from cardgen.pipeline.validate import validate_game
from tests.support.games import codes, write_game

NAMES = sorted(file.stem for file in bundled.ICONS.glob("*.svg"))


def test_each_is_distinct_takes_its_fill_and_fills_its_square(tmp_path):
    files = {
        "game.yaml": f"decks: {{main: {{cards: [{', '.join(NAMES)}], size: 10 x 10 mm, front: f.svg}}}}",
        "f.svg": '<svg xmlns="http://www.w3.org/2000/svg">{{ icon(card.name, 0, 0, 10, fill="#0000ff") }}</svg>',
    }
    validation = validate_game(write_game(tmp_path, files))
    assert codes(validation) == []
    images = [
        it.convert("RGB") for it in pictures([design.front for design in validation.rendered.decks[0].designs], 100)
    ]
    assert len({image.tobytes() for image in images}) == len(NAMES) >= 30
    for name, image in zip(NAMES, images, strict=True):
        red, _, blue = image.split()
        left, top, right, bottom = red.point(lambda level: level < 128).getbbox()
        assert blue.getextrema()[0] > 250, name
        assert max(right - left, bottom - top) > image.width * 0.78, name


def test_icons_and_the_starter_are_no_builtin_faces():
    assert {name.partition("/")[0] for name in bundled.templates()} == set(bundled.games())
