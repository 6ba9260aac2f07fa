"""Styled text before it is shaped: its font, weight, slant and paint."""

from typing import NamedTuple

from cardgen.model.text_style import Features
from cardgen.render.text.fonts import DEFAULT_FAMILY
from cardgen.svg.values import RGB, hex_color


class Paint(NamedTuple):
    """SVG attributes that paint letters, and their color if they amount to one opaque fill."""

    attributes: tuple[tuple[str, str], ...]
    color: RGB | None
    fill: str = ""
    """As SVG writes it, if there is no `color`."""
    stroke_width: float = 0

    @staticmethod
    def solid(color: RGB) -> "Paint":
        return Paint((("fill", hex_color(color)), ("stroke", "none")), color)


BLACK = Paint.solid((0, 0, 0))


class Style(NamedTuple):
    """How a piece of text looks. `scale` multiplies the size of the whole text, and `spacing` is in em."""

    family: str = DEFAULT_FAMILY
    weight: int = 400
    italic: bool = False
    paint: Paint = BLACK
    scale: float = 1.0
    spacing: float = 0.0
    underline: bool = False
    features: Features = ()
    language: str = ""


class StyledText(NamedTuple):
    """Text, or with `icon` the name of an icon that stands in the line."""

    text: str
    style: Style = Style()
    icon: bool = False
