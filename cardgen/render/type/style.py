"""Text as it is asked for: pieces, each in one style."""

from typing import NamedTuple

from cardgen.render.type.fontbook import DEFAULT_FAMILY

RGB = tuple[int, int, int]


class Paint(NamedTuple):
    """SVG attributes that paint letters, and their color if they amount to one opaque fill."""

    attributes: str
    color: RGB | None

    @staticmethod
    def solid(color: RGB) -> "Paint":
        return Paint(' fill="#{:02x}{:02x}{:02x}" stroke="none"'.format(*color), color)


BLACK = Paint.solid((0, 0, 0))


class Style(NamedTuple):
    """`scale` multiplies the size of the text that the piece is part of; `spacing` is in em."""

    family: str = DEFAULT_FAMILY
    weight: int = 400
    italic: bool = False
    paint: Paint = BLACK
    scale: float = 1.0
    spacing: float = 0.0


class Piece(NamedTuple):
    """Text, or with `icon` the name of an icon that stands in the line."""

    text: str
    style: Style = Style()
    icon: bool = False
