"""Files that Inkscape saved, against its own pictures of them."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter

from cardgen.pdf.rasterize import picture
from cardgen.render.render_game import render_game
from cardgen.render.template.runner import restore_jinja
from tests.support.faces import printed
from tests.support.games import codes, read, write_game

SAVED = Path(__file__).parent / "inkscape"
RULES = "Draw two cards, then discard one. If it was red, each other player loses a point and you gain it."
FLAVOR = "It has stood for a thousand years, and creaked for most of them."
SIZES = {"layers": "tcg", "flowroot": "poker", "shapes": "tcg"}


def drawn(folder, name, rules=RULES, size=None, change=("", "")):
    files = {
        "game.yaml": f"name: Ink\ndecks:\n  a: {{cards: cards.csv, size: {size or SIZES[name]}, front: art/card.svg}}",
        "cards.csv": f'name,cost,rules,Flavor Text\nIron Gate,2,"{rules}","{FLAVOR}"\n',
        "art/card.svg": (SAVED / f"{name}.svg").read_text(encoding="utf-8").replace(*change),
        "art/my art.png": (SAVED / "my art.png").read_bytes(),
    }
    return render_game(read(write_game(folder, files)).game, None)


@pytest.mark.parametrize("name", SIZES)
def test_a_card_looks_as_it_does_in_inkscape(tmp_path, name):
    result = drawn(tmp_path, name)
    assert codes(result) == []
    face = result.rendered.decks[0].designs[0].front
    with Image.open(SAVED / f"{name}-by-inkscape.png") as theirs:
        both = [image.convert("RGB").resize(theirs.size) for image in (picture(face, 150), theirs)]
    ours, wanted = (np.asarray(image.filter(ImageFilter.GaussianBlur(2)), int) for image in both)
    assert (np.abs(ours - wanted).max(axis=2) > 40).mean() < 0.003
    assert RULES in printed([face]).text


@pytest.mark.parametrize("name", SIZES)
def test_flowed_text_shrinks_and_then_names_its_cell(tmp_path, name):
    assert codes(drawn(tmp_path, name, " ".join([RULES] * 3))) == []
    (found,) = drawn(tmp_path, name, " ".join([RULES] * 20)).diagnostics
    assert (found.code, found.line, found.column) == ("text-overflow", 2, 3)


def test_a_font_that_the_game_does_not_carry(tmp_path):
    assert set(codes(drawn(tmp_path, "flowroot", change=("Fira Sans", "Gill Sans")))) == {"unknown-font"}


def test_a_page_of_other_proportions(tmp_path):
    assert codes(drawn(tmp_path, "layers", size="square")) == ["wrong-proportions"]


@pytest.mark.parametrize(
    ("saved", "restored"),
    [
        (
            '<tspan>{{ card.</tspan><tspan\nx="1">name }}</tspan>',
            '<tspan>{{ card.name }}</tspan><tspan\nx="1"></tspan>',
        ),
        ("<tspan>{</tspan><tspan>{ a }}</tspan>", "<tspan></tspan><tspan>{{ a }}</tspan>"),
        ("{% if a &gt; 1 %}", "{% if a > 1 %}"),
        ('href="art/%7B%7B%20card.art%20%7D%7D"', 'href="art/{{ card.art }}"'),
        ('{{ "&amp; <tspan>" }}', '{{ "&amp; <tspan>" }}'),
    ],
)
def test_jinja_is_restored(saved, restored):
    assert restore_jinja(saved) == restored
