"""Puts a rulebook's pages on paper."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from cardgen.diagnostics import counted
from cardgen.export.document import Document
from cardgen.export.home.captions import title
from cardgen.export.home.furniture import BANNER_HEIGHT, draw_banner, draw_footer
from cardgen.export.home.pen import Pen
from cardgen.export.home.settings import how_to_print, printer_of
from cardgen.export.job import Job, Written
from cardgen.export.rulebook.bands import GUTTER, Measure, banded
from cardgen.export.rulebook.columns import Band, Placed, paginate
from cardgen.export.rulebook.compositor import Compositor
from cardgen.export.rulebook.parts import Heading, Paragraph, Part, plain
from cardgen.export.rulebook.slugs import Slug
from cardgen.sheets.printer import Printer
from cardgen.units import Rect, Size

_NAME = "rules.pdf"
_MARGIN = 15.0
_SMALLEST_AREA = Size(110, 150)
_A4_AREA = Size(180, 267)
_LEAST_ENLARGED = 1.15
_FOOT = 9.0
_TALLEST_PICTURE = 0.6
_SHORT_BOOK, _SPILL, _REDUCTIONS = 12, 0.35, (0.96, 0.92)
_LONGEST_TITLE = 60
_LONGEST_TAGLINE = 110


class _Layout(NamedTuple):
    area: Rect
    pages: list[list[Placed]]


def write_pages(job: Job, parts: Sequence[Part]) -> Written:
    page, target, area = _page(printer_of(job.options))
    footer = title(job, "rules")
    with Document(job.create(_NAME), job.press, title=footer, typesetter=job.kit.typesetter) as doc:
        pen = Pen(doc)
        area, pages = _copyfitted(partial(_lay_out, pen, job, parts), area)
        step = Measure(area.width).column + GUTTER
        for number, placed in enumerate(pages, 1):
            doc.page(page)
            with pen.mapped(area, target):
                for slug, column, y in placed:
                    slug.draw(column * step, y)
                draw_footer(pen, area, footer, number)
    return Written(_NAME, counted(doc.pages, "page"), doc.pages, how_to_print(page))


def _lay_out(pen: Pen, job: Job, parts: Sequence[Part], area: Rect) -> _Layout:
    name, tagline, parts = _opening(job, parts)
    height, tall = area.height - _FOOT, BANNER_HEIGHT * min(1, area.width / _A4_AREA.width) ** 0.5
    banner = Slug(tall, lambda x, y: draw_banner(pen, Rect(x, y, area.width, tall), job, "RULES", name, tagline))
    compositor = Compositor(pen, height * _TALLEST_PICTURE, job.options.low_ink)
    return _Layout(area, paginate([Band([banner], 1), *banded(parts, compositor, Measure(area.width))], height))


def _copyfitted(lay_out: Callable[[Rect], _Layout], area: Rect) -> _Layout:
    """Where a few lines spill onto a sheet of their own, a short book is set a little smaller to save the sheet."""
    natural = lay_out(area)
    filled = min(max(each.y + each.slug.height for each in page) for page in natural.pages) / area.height
    if not 1 < len(natural.pages) <= _SHORT_BOOK or filled > _SPILL:
        return natural
    tighter = (lay_out(Rect(0, 0, area.width / scale, area.height / scale)) for scale in _REDUCTIONS)
    return next((layout for layout in tighter if len(layout.pages) < len(natural.pages)), natural)


def _page(printer: Printer) -> tuple[Size, Rect, Rect]:
    """The page, where its text lies, and the area that the text is set in.

    On very small paper it is reduced. On large paper it is enlarged, so that pages end where the author meant them to.
    """
    page = printer.pages[0]
    margin = min(max(printer.margin, min(_MARGIN, page.width / 14)), page.width / 2 - 1)
    target = Rect(0, 0, *page).grown(-margin)
    reduced, enlarged = (min(target.width / it.width, target.height / it.height) for it in (_SMALLEST_AREA, _A4_AREA))
    scale = enlarged if enlarged > _LEAST_ENLARGED else min(1, reduced)
    return page, target, Rect(0, 0, target.width / scale, target.height / scale)


def _opening(job: Job, parts: Sequence[Part]) -> tuple[str, str, Sequence[Part]]:
    """The title, the line under it, and the rest. Only what surely fits is taken into the banner."""
    name, tagline = job.kit.game.name, ""
    if parts and isinstance(first := parts[0], Heading) and first.level == 1 and _fits(first, _LONGEST_TITLE):
        name, parts = plain(first.words), parts[1:]
        italic = parts and isinstance(parts[0], Paragraph) and all(phrase.italic for phrase in parts[0].words)
        if italic and isinstance(second := parts[0], Paragraph) and _fits(second, _LONGEST_TAGLINE):
            tagline, parts = plain(second.words), parts[1:]
    return name, tagline, parts


def _fits(part: Heading | Paragraph, letters: int) -> bool:
    text = plain(part.words)
    return 0 < len(text) <= letters and "\n" not in text and not any(phrase.icon for phrase in part.words)
