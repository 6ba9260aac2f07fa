"""Draws the calibration sheet. `sheets.calibration` says how it works, and where everything goes."""

import io
from collections.abc import Sequence

from cardgen.pdf.document import Document
from cardgen.pdf.drawing import ACCENT, BLACK, DISPLAY_FAMILY, GRAY, PageDrawer, TextStyle
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.sheets.calibration import Calibration, ScaleStep, plan_calibration
from cardgen.sheets.printer import Flip, is_landscape
from cardgen.units import Rect, Size

_LINE = 0.35


def calibration_pdf(page: Size, flip: Flip) -> bytes:
    """The two pages of the calibration sheet, as a PDF file."""
    plan, file = plan_calibration(page, flip), io.BytesIO()
    with Document(file, SvgConverter(), title="Calibration sheet", duplex=flip) as doc:
        drawer = PageDrawer(doc)
        doc.page(page)
        drawer.lines(plan.lines, BLACK, _LINE)
        _draw_words(drawer, plan, plan.front_words, "Calibration: front", _front_words(flip))
        doc.page(page)
        _draw_words(drawer, plan, plan.back_words, "Calibration: back", _back_words(flip, is_landscape(page)))
        _draw_scales(drawer, plan)
    return file.getvalue()


def _front_words(flip: Flip) -> list[str]:
    return [
        f"Print both pages on **one sheet of plain paper**: two-sided, **flip on the {flip} edge**, at **100%** "
        "(“Actual size”). Use the same tray and settings as for your cards. Then turn the sheet over.",
    ]


def _back_words(flip: Flip, landscape: bool) -> list[str]:
    other = "short" if flip == "long" else "long"
    command = "cardgen build --back-offset X,Y" if landscape else f"cardgen defaults --flip {flip} --back-offset X,Y"
    orientation = "These numbers are for " + (
        "landscape pages only." if landscape else "portrait pages. For landscape ones, run this again with --landscape."
    )
    return [
        "**1.** Hold the sheet against a window or a lamp, with this side toward you and these words upright. The "
        "front's two lines show through.",
        "**2.** On each scale, find the step that lies on the line, and write down its number with its sign. If the "
        "line runs between two steps, take the middle.",
        "**X** = ____________ mm        **Y** = ____________ mm",
        f"**3.** {'Pass them when a file has landscape pages' if landscape else 'Save them for every later build'}:\n"
        f"**{command}**\nFor example, an X of +1.5 and a Y of -0.5 are typed **1.5mm,-0.5mm**.",
        f"If a line misses its scale altogether, the sheet was flipped on the {other} edge: change that in the print "
        f"dialog, or run this again with --flip {other}.",
        orientation,
    ]


def _draw_words(drawer: PageDrawer, plan: Calibration, box: Rect, heading: str, paragraphs: Sequence[str]) -> None:
    top = box._replace(height=10 * plan.zoom)
    drawer.text(heading, top, TextStyle(18 * plan.zoom, family=DISPLAY_FAMILY), down=0)
    y = top.bottom + 2
    for paragraph in paragraphs:
        block = drawer.measure(paragraph, box.width, TextStyle(10.5 * plan.zoom, leading=1.35, markup=True))
        drawer.put(block, box.x, y, box.width)
        y += block.height + 4.5 * plan.zoom


def _draw_scales(drawer: PageDrawer, plan: Calibration) -> None:
    drawer.lines([step.line for step in (*plan.right, *plan.down)], BLACK, _LINE)
    for step in plan.right:
        (x, top), (_, bottom) = step.line
        _draw_number(drawer, step, Rect(x + 2.5, top - 1, 8, bottom - top + 2), plan.zoom)
    for step in plan.down:
        (left, y), (right, _) = step.line
        _draw_number(drawer, step, Rect(left - 1, y + 1.5, right - left + 2, 4), plan.zoom)
    name = TextStyle(11 * plan.zoom, color=ACCENT, family=DISPLAY_FAMILY)
    (x, y), _ = plan.right[0].line
    drawer.text("X in mm", Rect(x - 1, y - 9 * plan.zoom, 25, 7 * plan.zoom), name)
    (x, y), _ = plan.down[0].line
    drawer.text("Y in mm", Rect(x, y + 7, 25, 7 * plan.zoom), name)


def _draw_number(drawer: PageDrawer, step: ScaleStep, box: Rect, zoom: float) -> None:
    whole = step.offset.is_integer()
    style = TextStyle(7.5 * zoom, 700 if whole else 400, BLACK if whole else GRAY, leading=1)
    drawer.text(f"{step.offset:+g}" if step.offset else "0", box, style, "center")
