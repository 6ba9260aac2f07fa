"""The color of a deck's box, and colors that go with it."""

from cardgen.export.home.pen import INK, WHITE
from cardgen.export.press import Press
from cardgen.render.kit import Design
from cardgen.render.svg.values import parse_color
from cardgen.render.type.style import RGB

_SLATE: RGB = (55, 71, 92)
_SAMPLE_DPI = 24
_PALEST = 225


def box_color(design: Design, press: Press) -> RGB:
    """The variant's `color`, or else the color that covers most of the card's back or front."""
    from cardgen.export.pixels import picture

    fields = design.variant.fields if design.variant else {}
    named = parse_color(fields.get("color") or fields.get("colour") or "")
    if named and named[1]:
        return named[0]
    image = picture(design.back or design.front, dpi=_SAMPLE_DPI, press=press).quantize(6).convert("RGB")
    colors = [(count, color) for count, color in image.getcolors() or () if isinstance(color, tuple)]
    _, (red, green, blue) = max((each for each in colors if min(each[1]) < _PALEST), default=(0, _SLATE))
    return red, green, blue


def mixed(color: RGB, other: RGB, share: float) -> RGB:
    """`color` with `share` of `other` in it."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(color, other, strict=True))
    return red, green, blue


def legible_on(ground: RGB) -> RGB:
    red, green, blue = ground
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else WHITE
