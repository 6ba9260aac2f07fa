"""The banner and the footer that a game's print guide and rulebook share."""

from cardgen.export.home.pen import ACCENT, DISPLAY, GRAY, INK, RULE, WHITE, Pen, Type
from cardgen.export.home.showcase import draw_fan, samples
from cardgen.export.job import Job
from cardgen.render.face import Face
from cardgen.render.kit import Kit
from cardgen.sheets.plane import between, segment
from cardgen.units import Rect

BANNER_HEIGHT = 58.0
_GLOW = (255, 171, 64)
_FOOTER = Type(8, color=GRAY)
_HAND = 5


def draw_banner(pen: Pen, box: Rect, job: Job, kicker: str, name: str, line: str) -> None:
    """`kicker` stands above the name and `line` below it, beside a hand of the game's cards."""
    light = job.options.low_ink
    pen.box(box, None if light else INK, INK, 0.4, radius=3)
    words = box.grown(-7)._replace(width=box.width * 0.48)
    if hand := _hand(job.kit):
        draw_fan(pen, hand, between(words.right + 3, box.y + 4, box.right - 5, box.bottom - 4))
    kicker = f"DRAFT · {kicker}" if job.options.draft else kicker
    pen.text(kicker, words._replace(height=5), Type(9.5, 700, ACCENT if light else _GLOW, spacing=0.15))
    large = Type(38, color=INK if light else WHITE, family=DISPLAY, smallest=9, leading=1.1)
    pen.text(name, between(words.x, words.y + 6, words.right, words.bottom - 10), large)
    small = Type(10.5, color=GRAY if light else RULE, smallest=6)
    pen.text(line, between(words.x, words.bottom - 10, words.right, words.bottom), small, down=1)


def draw_footer(pen: Pen, area: Rect, words: str, number: int) -> None:
    foot = between(area.x, area.bottom - 4.5, area.right, area.bottom)
    pen.lines([segment(foot.x, foot.y, foot.right, foot.y)], RULE)
    pen.text(words, foot._replace(width=foot.width - 15), _FOOTER, down=1)
    pen.text(str(number), foot, _FOOTER._replace(weight=700), "right", down=1)


def _hand(kit: Kit) -> list[Face]:
    decks = kit.filled_decks[:_HAND]
    fronts = [design.front for drawn in decks for design in samples(drawn.designs, round(_HAND / len(decks)))]
    return fronts or [drawn.face for drawn in kit.boards[:1]]
