"""Runs of text as SVG shapes, which look the same on a machine without the fonts."""

import base64
import io
from collections.abc import Iterator, Sequence

import uharfbuzz as hb

from cardgen.render.matrix import Matrix, number
from cardgen.render.type.font import FAKE_BOLD_EM, Font
from cardgen.render.type.lines import Run
from cardgen.render.type.style import hex_color
from cardgen.units import Rect

_COLOR_GLYPH_PIXELS = 256


def placed_glyphs(run: Run) -> Iterator[tuple[int, float, float]]:
    """Each glyph and its origin, in em from the run's own origin, y upward."""
    pen = 0.0
    for word in run.words:
        for glyph in word.glyphs:
            yield glyph.id, pen + glyph.x, glyph.y
        pen += word.width


def ink_box(runs: Sequence[Run]) -> Rect | None:
    """The rectangle around the letters themselves; None if there are only spaces."""
    xs: list[float] = []
    ys: list[float] = []
    for run in runs:
        for glyph, x, y in placed_glyphs(run):
            left, top, right, bottom = run.font.ink(glyph)
            if left != right:
                xs += (run.x + (x + left) * run.size, run.x + (x + right) * run.size)
                ys += (run.y - (y + top) * run.size, run.y - (y + bottom) * run.size)
    return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)) if xs else None


def outlined(run: Run) -> str:
    """One path in the text's own coordinates, so that a gradient or a stroke spans it as it would the text."""
    font = run.font
    if font.in_color:
        return "".join(_color_glyph(run, *placed) for placed in placed_glyphs(run))
    commands = [
        f"M{run.x + x * run.size:.3f} {run.y - y * run.size:.3f}{path}"
        for glyph, x, y in placed_glyphs(run)
        if (path := font.path(glyph, run.size))
    ]
    paint = run.paint.attributes
    if font.fake_bold and run.paint.color:
        color = hex_color(run.paint.color)
        paint = (
            f' fill="{color}" stroke="{color}" stroke-width="{number(FAKE_BOLD_EM * run.size)}" stroke-dasharray="none"'
        )
    return f'<path{paint} fill-rule="nonzero" d="{"".join(commands)}"/>' if commands else ""


def _color_glyph(run: Run, glyph: int, x: float, y: float) -> str:
    left, top, right, bottom = run.font.ink(glyph)
    if left == right or top == bottom:
        return ""
    png = run.font.shaper.get_glyph_color_png(glyph).data or _paint(run.font, glyph, max(right - left, top - bottom))
    corner = run.x + (x + left) * run.size, run.y - (y + top) * run.size
    place = Matrix((right - left) * run.size, 0, 0, (top - bottom) * run.size, *corner)
    source = "data:image/png;base64," + base64.b64encode(png).decode()
    return f'<image transform="matrix({place})" width="1" height="1" preserveAspectRatio="none" xlink:href="{source}"/>'


def _paint(font: Font, glyph: int, extent_em: float) -> bytes:
    from PIL import Image

    painter = hb.RasterPaint()
    painter.scale_factor = (font.units * extent_em / _COLOR_GLYPH_PIXELS,) * 2
    painter.set_glyph_extents(font.shaper.get_glyph_extents(glyph))
    painter.paint_glyph(font.shaper, glyph)
    painted = painter.render()
    size = (painted.extents.width, painted.extents.height)
    png = io.BytesIO()
    Image.frombytes("RGBA", size, painted.buffer, "raw", "BGRa", painted.extents.stride, -1).save(png, "PNG")
    return png.getvalue()
