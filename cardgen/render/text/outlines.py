"""Runs of text as SVG shapes, which look the same on a machine without the fonts."""

import base64
from collections.abc import Iterator, Sequence

from cardgen.render.text.fonts import FAKE_BOLD_EM
from cardgen.render.text.line_breaking import Run
from cardgen.svg.matrix import Matrix, number
from cardgen.svg.tree import Nodes, SvgNode
from cardgen.svg.values import hex_color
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


def outlined(runs: Sequence[Run]) -> Nodes:
    """Each run as one SVG path, and its underline as another.

    They are in the text's own coordinates, so that a gradient or stroke spans them as it would text.
    """
    return tuple([shape for run in runs for shape in _shapes(run)])


def _shapes(run: Run) -> Iterator[SvgNode]:
    font, paint = run.font, dict(run.paint.attributes)
    if run.underlined:
        x, y, width, height = run.underline
        yield SvgNode("path", paint | {"d": f"M{number(x)} {number(y)}h{number(width)}v{number(height)}H{number(x)}z"})
    if font.in_color:
        yield from filter(None, (_color_glyph(run, *placed) for placed in placed_glyphs(run)))
        return
    commands = [
        f"M{run.x + x * run.size:.3f} {run.y - y * run.size:.3f}{path}"
        for glyph, x, y in placed_glyphs(run)
        if (path := font.path(glyph, run.size))
    ]
    if font.fake_bold and run.paint.color:
        color, thickening = hex_color(run.paint.color), number(FAKE_BOLD_EM * run.size)
        paint = {"fill": color, "stroke": color, "stroke-width": thickening, "stroke-dasharray": "none"}
    if commands:
        yield SvgNode("path", paint | {"fill-rule": "nonzero", "d": "".join(commands)})


def _color_glyph(run: Run, glyph: int, x: float, y: float) -> SvgNode | None:
    left, top, right, bottom = run.font.ink(glyph)
    if left == right or top == bottom:
        return None
    png = run.font.color_png(glyph, max(right - left, top - bottom))
    corner = run.x + (x + left) * run.size, run.y - (y + top) * run.size
    place = Matrix((right - left) * run.size, 0, 0, (top - bottom) * run.size, *corner)
    source = "data:image/png;base64," + base64.b64encode(png).decode()
    square = {"width": "1", "height": "1", "preserveAspectRatio": "none"}
    return SvgNode("image", {"transform": f"matrix({place})", **square, "href": source})
