"""Draws what is printed around the pieces: cut marks, a label and a scale bar. `sheets.cut_marks` places them."""

from collections.abc import Sequence
from contextlib import nullcontext

from cardgen.pdf.drawing import BLACK, GRAY, INK, RULE, WHITE, PageDrawer, TextStyle
from cardgen.sheets.card_sheets import PageLayout
from cardgen.sheets.cut_marks import CaptionArea
from cardgen.sheets.geometry import Segment, between
from cardgen.sheets.registration import Registration
from cardgen.units import Rect

_CUT_LINE = 0.16
_CUT_HALO = 0.3
_DIVIDER_WIDTH = 0.3
_DIVIDER_DOTS = (0.3, 0.6)
_MARK_WIDTH = 0.18
_HALO_WIDTH = 0.7
_SMALL = TextStyle(7, color=GRAY, leading=1.1)
_NUMBER = TextStyle(7, 600, leading=1.1)
_BARS_MM = (100, 50, 20)
_WORDS_WIDTH = 40.0


def draw_marks(drawer: PageDrawer, marks: Sequence[Segment], dash: Sequence[float] = ()) -> None:
    """Draw crop or fold marks: black on a white halo, so that they show on any art."""
    if marks:
        drawer.lines(marks, WHITE, _HALO_WIDTH, dash)
        drawer.lines(marks, BLACK, _MARK_WIDTH, dash)


def draw_cutting_guides(drawer: PageDrawer, layout: PageLayout, bleed: float) -> None:
    """Draw a page's crop marks, its cut lines and the dotted lines between its blocks, or else a cutter's marks."""
    if layout.registration:
        draw_registration(drawer, layout.registration)
    draw_marks(drawer, layout.marks)
    # The lines lie outside the trim, so that none is left on the piece. Pieces that touch must share theirs.
    outside = bleed >= _CUT_LINE + _CUT_HALO
    for color, width in (WHITE, _CUT_LINE + _CUT_HALO), (BLACK, _CUT_LINE):
        for at in layout.outlined:
            # A rounded rectangle's line keeps to its corners: its sides have crop marks.
            with (
                drawer.upright(at.trim, at.turn) as box,
                drawer.clipped(box.grown(-_CUT_LINE / 2)) if at.outline.corner else nullcontext(),
            ):
                drawer.trace(at.outline.grown(width / 2 * outside), box.x, box.y, color, width)
    if layout.dividers:
        drawer.lines(layout.dividers, WHITE, 2 * _DIVIDER_WIDTH)
        drawer.lines(layout.dividers, BLACK, _DIVIDER_WIDTH, _DIVIDER_DOTS)


def draw_registration(drawer: PageDrawer, marks: Registration) -> None:
    drawer.box(marks.square, BLACK)
    for arm in marks.arms:
        drawer.box(arm, BLACK)


def draw_label(drawer: PageDrawer, area: CaptionArea | None, what: str, which: str) -> None:
    """Draw a page's label, if there is room for one: `what` at its left end, and `which` at its right."""
    draw_title(drawer, area, what, which)
    draw_number(drawer, area, which)


def draw_title(drawer: PageDrawer, area: CaptionArea | None, what: str, which: str) -> None:
    """Draw the label's left end. It is cut short to leave room for `which`."""
    room = area.length - drawer.measure(which, area.length, _NUMBER).width - 5 if area else 0
    if area and room > 10:
        with drawer.upright(area.box, area.turn) as box:
            drawer.text(what, box._replace(width=room), _SMALL)


def draw_number(drawer: PageDrawer, area: CaptionArea | None, which: str) -> None:
    """Draw the label's right end, which tells the page from the others in its file."""
    if area:
        with drawer.upright(area.box, area.turn) as box:
            drawer.text(which, box, _NUMBER, "right")


def draw_scale(drawer: PageDrawer, area: CaptionArea | None) -> None:
    """Draw a bar in blocks of 10 mm to check the printer's scale by, if there is room."""
    length = next((bar for bar in _BARS_MM if area and bar + _WORDS_WIDTH <= area.length), None)
    if area is None or length is None:
        return
    with drawer.upright(area.box, area.turn) as box:
        bar = Rect(box.x, box.y + 0.9, length, box.height - 1.8)
        drawer.box(bar, RULE)
        for start in range(0, length, 20):
            drawer.box(bar._replace(x=bar.x + start, width=10), INK)
        words = between(bar.right + 2, box.y, box.right, box.bottom)
        drawer.text(f"{length} mm when printed at 100%", words, _SMALL)
