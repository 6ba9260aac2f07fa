"""Generated printers, and plain checks on rectangles."""

from hypothesis import settings
from hypothesis import strategies as st

from cardgen.model.card_and_paper_sizes import PAPERS
from cardgen.sheets.printer import Printer
from cardgen.units import Rect, Size


def seeded(examples):
    return settings(derandomize=True, deadline=None, database=None, max_examples=examples)


def lengths(low, high):
    """Whole numbers are as likely as others, since exact fits are where layouts go wrong."""
    return st.integers(low, high).map(float) | st.integers(low * 100, high * 100).map(lambda value: value / 100)


def sizes(low, high):
    return st.builds(Size, lengths(low, high), lengths(low, high))


def printers(**fixed):
    free = {
        "paper": st.sampled_from(list(PAPERS.values())) | sizes(100, 450),
        "margin": lengths(0, 15),
        "bleed": st.just(0.0) | lengths(0, 6),
        "backs": st.sampled_from(["duplex", "fold", "separate", "none"]),
        "flip": st.sampled_from(["long", "short"]),
    }
    return st.builds(Printer, **free | {key: st.just(value) for key, value in fixed.items()})


def inside(inner, outer, slack=1e-3):
    outer = outer.grown(slack)
    return outer.x <= inner.x and outer.y <= inner.y and inner.right <= outer.right and inner.bottom <= outer.bottom


def overlap(a, b, slack=1e-3):
    """Rectangles that only touch do not overlap. One with no width or height is a line."""
    a = a.grown(-slack) if a.width and a.height else a
    b = b.grown(-slack) if b.width and b.height else b
    return a.x < b.right and b.x < a.right and a.y < b.bottom and b.y < a.bottom


def box_of(line):
    (x1, y1), (x2, y2) = line.start, line.end
    return Rect(min(x1, x2), min(y1, y2), abs(x2 - x1), abs(y2 - y1))


def turned_over(front, page, flip):
    """Where a front's back belongs, and its turn: the duplex table, row by row."""
    x, y, width, height = front
    return {
        ("portrait", "long"): (Rect(page.width - x - width, y, width, height), 0),
        ("portrait", "short"): (Rect(x, page.height - y - height, width, height), 180),
        ("landscape", "long"): (Rect(x, page.height - y - height, width, height), 180),
        ("landscape", "short"): (Rect(page.width - x - width, y, width, height), 0),
    }["landscape" if page.width > page.height else "portrait", flip]


def unmarked_cuts(trims, marks):
    """The edges of `trims` that do not have a mark in line with them beyond each of their ends."""
    assert trims
    missing = []
    for trim in trims:
        for x in trim.x, trim.right:
            inline = [mark for mark in marks if mark.width < 1e-3 and abs(mark.x - x) < 0.01]
            if not (any(m.bottom <= trim.y for m in inline) and any(m.y >= trim.bottom for m in inline)):
                missing.append(("x", x))
        for y in trim.y, trim.bottom:
            inline = [mark for mark in marks if mark.height < 1e-3 and abs(mark.y - y) < 0.01]
            if not (any(m.right <= trim.x for m in inline) and any(m.x >= trim.right for m in inline)):
                missing.append(("y", y))
    return missing
