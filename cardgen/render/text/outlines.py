"""Runs of text as SVG shapes, which look the same on a machine without the fonts."""

import base64
from collections.abc import Iterator, Sequence

from cardgen.render.matrix import Matrix, number
from cardgen.render.text.fonts import FAKE_BOLD_EM
from cardgen.render.text.line_breaking import Run
from cardgen.render.text.style import hex_color
from cardgen.units import Rect


def placed_glyphs(run: Run) -> Iterator[tuple[int, float, float]]:
    """Each glyph and its origin, in em from the run's own origin, y upward."""
    pen = 0.0
    for word in run.words:
        for glyph in word.glyphs:
            yield glyph.id, pen + glyph.x, glyph.y
        pen += word.width


def glyph_boxes(runs: Sequence[Run]) -> Iterator[Rect]:
    """The rectangle around each letter's ink."""
    for run in runs:
        size = run.size
        for glyph, x, y in placed_glyphs(run):
            left, top, right, bottom = run.font.ink(glyph)
            if left != right:
                yield Rect(
                    run.x + (x + left) * size, run.y - (y + top) * size, (right - left) * size, (top - bottom) * size
                )


def ink_box(runs: Sequence[Run]) -> Rect | None:
    """The rectangle around the letters themselves; None if there are only spaces."""
    corners = [corner for box in glyph_boxes(runs) for corner in ((box.x, box.y), (box.right, box.bottom))]
    return Rect.around(corners) if corners else None


def outlined(run: Run) -> str:
    """A run as one SVG path, and its underline as another.

    It is in the text's own coordinates, so that a gradient or stroke spans it as it would text.
    """
    if not run.underlined:
        return _letters(run)
    x, y, width, height = (number(value) for value in run.underline)
    return f'<path{run.paint.attributes} d="M{x} {y}h{width}v{height}H{x}z"/>{_letters(run)}'


def _letters(run: Run) -> str:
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
    png = run.font.color_png(glyph, max(right - left, top - bottom))
    corner = run.x + (x + left) * run.size, run.y - (y + top) * run.size
    place = Matrix((right - left) * run.size, 0, 0, (top - bottom) * run.size, *corner)
    source = "data:image/png;base64," + base64.b64encode(png).decode()
    return f'<image transform="matrix({place})" width="1" height="1" preserveAspectRatio="none" xlink:href="{source}"/>'
