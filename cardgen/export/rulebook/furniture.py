"""The rulebook's banner and footer."""

from cardgen.export.home.pen import ACCENT, DISPLAY, GRAY, INK, RULE, WHITE, Pen, Type
from cardgen.export.home.showcase import draw_fan, samples
from cardgen.export.job import Job
from cardgen.sheets.plane import between, segment
from cardgen.units import Rect

_GLOW = (255, 171, 64)
_SMALL = Type(8, color=GRAY)


def draw_banner(pen: Pen, box: Rect, job: Job, kicker: str, name: str, line: str) -> None:
    light = job.options.low_ink
    pen.box(box, None if light else INK, INK, 0.4, radius=3)
    decks = [drawn for drawn in job.kit.decks if drawn.designs]
    hand = [design.front for drawn in decks[:5] for design in samples(drawn.designs, max(1, 5 // len(decks)))]
    words = box.grown(-7)._replace(width=box.width * 0.48)
    if hand:
        draw_fan(pen, hand, between(words.right + 3, box.y + 4, box.right - 5, box.bottom - 4))
    kicker = f"DRAFT · {kicker}" if job.options.draft else kicker
    pen.text(kicker, words._replace(height=5), Type(9.5, 700, ACCENT if light else _GLOW, spacing=0.15))
    large = Type(38, color=INK if light else WHITE, family=DISPLAY, smallest=9, leading=1.1)
    pen.text(name, between(words.x, words.y + 6, words.right, words.bottom - 11), large)
    small = Type(10.5, color=GRAY if light else RULE, smallest=6)
    pen.text(line, between(words.x, words.bottom - 10, words.right, words.bottom), small, down=1)


def draw_footer(pen: Pen, area: Rect, words: str, number: int) -> None:
    foot = between(area.x, area.bottom - 4.5, area.right, area.bottom)
    pen.lines([segment(foot.x, foot.y, foot.right, foot.y)], RULE)
    pen.text(words, foot._replace(width=foot.width - 15), _SMALL, down=1)
    pen.text(str(number), foot, _SMALL._replace(weight=700), "right", down=1)
