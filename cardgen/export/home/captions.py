"""The label and the scale check at the edges of a sheet."""

from cardgen.export.home.pen import GRAY, INK, RULE, Pen, Type
from cardgen.export.job import Job
from cardgen.sheets.captions import Strip
from cardgen.sheets.plane import between
from cardgen.units import Rect

_SMALL = Type(7, color=GRAY, leading=1.1)
_BARS_MM = (100, 50, 20)
_WORDS_WIDTH = 40.0


def title(job: Job, *words: str) -> str:
    """The game, then what a file holds of it."""
    line = " · ".join(["DRAFT"] * job.options.draft + [job.kit.game.name, *words])
    return " ".join(line.split())


def draw_label(pen: Pen, strip: Strip | None, what: str, which: str) -> None:
    """`what` gives way to `which` if there is not room for both."""
    if strip is None:
        return
    with pen.upright(strip.box, strip.turn) as box:
        bold = _SMALL._replace(weight=600, color=INK)
        pen.text(which, box, bold, "right")
        room = box.width - pen.measure(which, box.width, bold).width - 4
        if room > 10:
            pen.text(what, box._replace(width=room), _SMALL)


def draw_scale(pen: Pen, strip: Strip | None) -> None:
    """A bar in blocks of 10 mm."""
    length = next((bar for bar in _BARS_MM if strip and bar + _WORDS_WIDTH <= strip.length), None)
    if strip is None or length is None:
        return
    with pen.upright(strip.box, strip.turn) as box:
        bar = Rect(box.x, box.y + 0.9, length, box.height - 1.8)
        pen.box(bar, RULE)
        for start in range(0, length, 20):
            pen.box(bar._replace(x=bar.x + start, width=10), INK)
        words = between(bar.right + 2, box.y, box.right, box.bottom)
        pen.text(f"{length} mm when printed at 100%", words, _SMALL)
