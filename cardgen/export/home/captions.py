"""The label and the scale check at the edges of a sheet."""

from cardgen.export.home.pen import GRAY, INK, RULE, Pen, Type
from cardgen.export.job import Job
from cardgen.sheets.captions import Strip
from cardgen.sheets.plane import between
from cardgen.units import Rect

_SMALL = Type(7, color=GRAY, leading=1.1)
_NUMBER = Type(7, 600, leading=1.1)
_BARS_MM = (100, 50, 20)
_WORDS_WIDTH = 40.0


def title(job: Job, *words: str) -> str:
    """The game, then what a file holds of it."""
    line = " · ".join(["DRAFT"] * job.options.draft + [job.kit.game.name, *words])
    return " ".join(line.split())


def headline(name: str) -> str:
    """A deck's or a variant's name as a heading."""
    words = name.replace("_", " ")
    return words[:1].upper() + words[1:] if words.islower() else words


def draw_label(pen: Pen, strip: Strip | None, what: str, which: str) -> None:
    draw_title(pen, strip, what, which)
    draw_number(pen, strip, which)


def draw_title(pen: Pen, strip: Strip | None, what: str, which: str) -> None:
    """The label's left end. It is cut short to leave room for `which`."""
    room = strip.length - pen.measure(which, strip.length, _NUMBER).width - 5 if strip else 0
    if strip and room > 10:
        with pen.upright(strip.box, strip.turn) as box:
            pen.text(what, box._replace(width=room), _SMALL)


def draw_number(pen: Pen, strip: Strip | None, which: str) -> None:
    """The label's right end, which tells the page from the others in its file."""
    if strip:
        with pen.upright(strip.box, strip.turn) as box:
            pen.text(which, box, _NUMBER, "right")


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
