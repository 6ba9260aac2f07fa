"""Room at the edges of a sheet for its label and its scale check."""

from typing import NamedTuple

from cardgen.sheets.marks import MARK_LENGTH
from cardgen.sheets.plane import between, center
from cardgen.sheets.printer import SLACK
from cardgen.units import Rect

STRIP_HEIGHT = 3.0


class Strip(NamedTuple):
    """Room for one line of small text, which reads upward if `turn` is 270."""

    box: Rect
    turn: int

    @property
    def length(self) -> float:
        return self.box.height if self.turn else self.box.width


class Captions(NamedTuple):
    """`rest` is what they leave of the printable area for the marks."""

    label: Strip | None
    scale: Strip | None
    rest: Rect


def find_captions(inked: Rect, printable: Rect) -> Captions:
    """Strips clear of `inked`: above and below it by choice, else beside it. They keep as far from the paper's edge
    as the marks allow, since some printers lose more than the margin."""
    left, top, right, bottom = printable.x, printable.y, printable.right, printable.bottom
    row = Rect(max(left, inked.x), 0, min(right, inked.right) - max(left, inked.x), STRIP_HEIGHT)
    column = Rect(0, max(top, inked.y), STRIP_HEIGHT, min(bottom, inked.bottom) - max(top, inked.y))
    if row.width < printable.width / 2:
        row = row._replace(x=left, width=printable.width)
    reach = MARK_LENGTH + 1
    sides = [
        (inked.y - top, Strip(row._replace(y=max(top, inked.y - reach - STRIP_HEIGHT)), 0)),
        (bottom - inked.bottom, Strip(row._replace(y=min(bottom - STRIP_HEIGHT, inked.bottom + reach)), 0)),
        (inked.x - left, Strip(column._replace(x=max(left, inked.x - reach - STRIP_HEIGHT)), 270)),
        (right - inked.right, Strip(column._replace(x=min(right - STRIP_HEIGHT, inked.right + reach)), 270)),
    ]
    strips = [strip for room, strip in sides if room >= STRIP_HEIGHT - SLACK]
    # Two that cross could meet in a corner.
    strips = [strip for strip in strips if strip.turn == strips[0].turn]
    rest = printable
    for strip in strips:
        rest = _without(rest, strip, inked)
    label, scale, *_ = *strips, None, None
    return Captions(label, scale, rest)


def _without(area: Rect, strip: Strip, inked: Rect) -> Rect:
    box, middle = strip.box, center(inked)
    left, top, right, bottom = area.x, area.y, area.right, area.bottom
    if strip.turn:
        left, right = (box.right, right) if box.x < middle.x else (left, box.x)
    else:
        top, bottom = (box.bottom, bottom) if box.y < middle.y else (top, box.y)
    return between(left, top, right, bottom)
