"""Small pictures of real cards, for the guide and the boxes."""

import math
from collections.abc import Sequence

from cardgen.export.home.pen import RULE, WHITE, Pen
from cardgen.render.face import Face
from cardgen.render.kit import Design
from cardgen.render.matrix import rotation, translation
from cardgen.render.type.style import RGB
from cardgen.sheets.plane import Point, around, center, corners, fitted
from cardgen.units import Rect, Size

_FAN_DEGREES = 12.0
_ROW_GAP = 2.0
_GOLDEN = 0.382


def samples(designs: Sequence[Design], most: int) -> list[Design]:
    """Designs from all through a deck, each variant's a different card."""
    count = min(most, len(designs))
    stride = len(designs) / max(count, 1)
    return [designs[math.floor(stride * (index + index * _GOLDEN % 1))] for index in range(count)]


def draw_card(pen: Pen, face: Face, at: Rect, edge: RGB = RULE) -> None:
    radius = min(at.width, at.height) / 20
    pen.box(at, WHITE, radius=radius)
    with pen.clipped(at, radius):
        pen.doc.place(face, at)
    pen.box(at, edge=edge, width=0.2, radius=radius)


def draw_row(pen: Pen, faces: Sequence[Face], box: Rect) -> None:
    """Cards of one size side by side, as large as fits."""
    share = (box.width + _ROW_GAP) / len(faces) - _ROW_GAP
    at = fitted(faces[0].size, box._replace(width=share))
    step = at.width + _ROW_GAP
    left = center(box).x - (step * len(faces) - _ROW_GAP) / 2
    for index, face in enumerate(faces):
        draw_card(pen, face, at._replace(x=left + index * step))


def draw_fan(pen: Pen, faces: Sequence[Face], box: Rect, edge: RGB = RULE) -> None:
    """Cards spread like a hand, as large as stays within `box`. They keep their sizes relative to each other."""
    tallest = max(max(face.size) for face in faces)
    pivot, held = Point(0, 1.3 * tallest), []
    reach: list[Point] = []
    for index, face in enumerate(faces):
        degrees = (index - (len(faces) - 1) / 2) * _FAN_DEGREES
        at = Rect(-face.size.width / 2, -face.size.height / 2, *face.size)
        turning = translation(*pivot) @ rotation(degrees) @ translation(-pivot.x, -pivot.y)
        reach += corners(turning.bounds(at))
        held.append((face, at, degrees))
    hand = around(reach)
    with pen.mapped(hand, fitted(Size(hand.width, hand.height), box)):
        for face, at, degrees in held:
            with pen.turned(pivot, degrees):
                draw_card(pen, face, at, edge)
