"""Puts a rulebook's pages on paper."""

from collections.abc import Sequence

from cardgen.diagnostics import counted
from cardgen.export.document import Document
from cardgen.export.home.captions import title
from cardgen.export.home.furniture import BANNER_HEIGHT, draw_banner, draw_footer
from cardgen.export.home.pen import Pen
from cardgen.export.home.settings import how_to_print, printer_of
from cardgen.export.job import Job, Written
from cardgen.export.rulebook.bands import GUTTER, Measure, banded
from cardgen.export.rulebook.columns import Band, paginate
from cardgen.export.rulebook.compositor import Compositor
from cardgen.export.rulebook.parts import Heading, Paragraph, Part, plain
from cardgen.export.rulebook.slugs import Slug
from cardgen.sheets.printer import Printer
from cardgen.units import Rect, Size

_NAME = "rules.pdf"
_MARGIN = 15.0
_SMALLEST_AREA = Size(110, 150)
_A4_MEASURE = 180.0
_FOOT = 9.0
_LONGEST_TITLE = 60
_LONGEST_TAGLINE = 110


def write_pages(job: Job, parts: Sequence[Part]) -> Written:
    printer, footer = printer_of(job.options), title(job, "rules")
    page, target, area = _page(printer)
    measure, height = Measure(area.width), area.height - _FOOT
    with Document(job.create(_NAME), job.press, title=footer, typesetter=job.kit.typesetter) as doc:
        pen = Pen(doc)
        name, tagline, parts = _opening(job, parts)
        tall = BANNER_HEIGHT * min(1.15, (area.width / _A4_MEASURE) ** 0.5)
        banner = Slug(tall, lambda x, y: draw_banner(pen, Rect(x, y, area.width, tall), job, "RULES", name, tagline))
        bands = [Band([banner], 1), *banded(parts, Compositor(pen, height * 0.6, job.options.low_ink), measure)]
        for number, placed in enumerate(paginate(bands, height), 1):
            doc.page(page)
            with pen.mapped(area, target):
                for slug, column, y in placed:
                    slug.draw(column * (measure.column + GUTTER), y)
                draw_footer(pen, area, footer, number)
    return Written(_NAME, counted(doc.pages, "page"), doc.pages, how_to_print(page))


def _page(printer: Printer) -> tuple[Size, Rect, Rect]:
    """The page, where its text lies, and the area that the text is set in: on very small paper it is reduced."""
    page = printer.pages[0]
    margin = min(max(printer.margin, min(_MARGIN, page.width / 14)), page.width / 2 - 1)
    target = Rect(0, 0, *page).grown(-margin)
    scale = min(1, target.width / _SMALLEST_AREA.width, target.height / _SMALLEST_AREA.height)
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
