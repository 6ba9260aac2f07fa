"""Faces with known colors, and reading their exported pictures back."""

import numpy as np
from PIL import Image

from cardgen.pdf import svg_converter
from tests.support.tiny_game import svg

GROUND, CORNER, BACK = (20, 120, 220), (250, 0, 0), (0, 140, 60)


def face(color="20,120,220", reach=10, more=""):
    """A background that reaches `reach` mm past the trim, with a red square from 2 to 8 mm in from the top left."""
    size = f'width="{{{{ width + {2 * reach} }}}}" height="{{{{ height + {2 * reach} }}}}"'
    ground = f'<rect x="{-reach}" y="{-reach}" {size} fill="rgb({color})"/>'
    return svg(f'{ground}<rect x="2" y="2" width="6" height="6" fill="rgb{CORNER}"/>{more}')


NAMED = face(more="{{ text(card.name, x=10, y=10, width=width - 14, height=12, size=9) }}")
FACES = {"front.svg": NAMED, "back.svg": face("0,140,60")}


def opened(path):
    with Image.open(path) as image:
        image.load()
    return image


def difference(a, b):
    """The mean difference between two pictures, from 0 to 255."""
    return np.abs(np.asarray(a, dtype=int) - np.asarray(b, dtype=int)).mean()


def red_box(image):
    """Left, top, right and bottom of the red square, in pixels."""
    rows, columns = np.nonzero((np.asarray(image) == CORNER).all(axis=2))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def record_batches(monkeypatch):
    """A list that gets the size of each batch of art that a worker converts from now on."""
    sizes, convert = [], svg_converter._Workers.convert
    monkeypatch.setattr(
        svg_converter._Workers, "convert", lambda it, lists: sizes.append(sum(map(len, lists))) or convert(it, lists)
    )
    return sizes
