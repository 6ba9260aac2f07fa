"""Writes `rules.pdf`: chooses the page and its scale, lays the rulebook out, and draws it with banner and footers."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cardgen.diagnostics import counted
from cardgen.export.job import Job, Written
from cardgen.export.page_parts import BANNER_HEIGHT, draw_banner, draw_footer
from cardgen.export.printable.captions import how_to_print, title
from cardgen.export.rulebook.columns import GUTTER, Band, ColumnGrid, PlacedStrip, make_bands, paginate
from cardgen.export.rulebook.strips import Strip
from cardgen.export.rulebook.typeset import BlockTypesetter
from cardgen.pdf.document import Document
from cardgen.pdf.drawing import PageDrawer
from cardgen.rulebook.blocks import Block, Heading, Paragraph, plain_text
from cardgen.rulebook.context import RulebookContext
from cardgen.rulebook.parse import read_rulebook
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


class _LaidOutPages(NamedTuple):
    """The strips of each page, and the area that they were laid out in."""

    area: Rect
    pages: list[list[PlacedStrip]]


def write_rulebook(job: Job, rulebook: Path) -> Written:
    """Write `rules.pdf`. In a draft, a figure that has an error leaves a labeled gap."""
    blocks = read_rulebook(RulebookContext(job.rendered, job.engine, rulebook))
    page, target, area = _page(job.options.printer)
    footer = title(job, job.rendered.game.translate("rules"))
    with Document(job.create(_NAME), job.converter, title=footer, typesetter=job.rendered.typesetter) as doc:
        drawer = PageDrawer(doc)
        area, pages = _shrink_to_save_a_sheet(partial(_lay_out, drawer, job, blocks), area)
        step = ColumnGrid(area.width).column_width + GUTTER
        for number, placed in enumerate(pages, 1):
            doc.page(page)
            with drawer.mapped(area, target):
                for strip, column, y in placed:
                    strip.draw(column * step, y)
                draw_footer(drawer, area, footer, number)
    return Written(_NAME, counted(doc.pages, "page"), doc.pages, how_to_print(page))


def _lay_out(drawer: PageDrawer, job: Job, blocks: Sequence[Block], area: Rect) -> _LaidOutPages:
    name, tagline, blocks = _take_title(job, blocks)
    height, tall = area.height - _FOOT, BANNER_HEIGHT * min(1, area.width / _A4_AREA.width) ** 0.5
    above = job.rendered.game.translate("rules").upper()
    banner = Strip(tall, lambda x, y: draw_banner(drawer, Rect(x, y, area.width, tall), job, above, name, tagline))
    typesetter = BlockTypesetter(drawer, height * _TALLEST_PICTURE, job.options.low_ink)
    return _LaidOutPages(
        area, paginate([Band([banner], 1), *make_bands(blocks, typesetter, ColumnGrid(area.width))], height)
    )


def _shrink_to_save_a_sheet(lay_out: Callable[[Rect], _LaidOutPages], area: Rect) -> _LaidOutPages:
    """Lay the book out, and a little smaller if it is short and a few lines spill onto a sheet of their own."""
    natural = lay_out(area)
    filled = min(max(each.y + each.strip.height for each in page) for page in natural.pages) / area.height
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


def _take_title(job: Job, blocks: Sequence[Block]) -> tuple[str, str, Sequence[Block]]:
    """The title, the line under it, and the rest. Only what surely fits is taken into the banner."""
    name, tagline = job.rendered.game.name, ""
    if blocks and isinstance(first := blocks[0], Heading) and first.level == 1 and _fits(first, _LONGEST_TITLE):
        name, blocks = plain_text(first.words), blocks[1:]
        italic = blocks and isinstance(blocks[0], Paragraph) and all(phrase.italic for phrase in blocks[0].words)
        if italic and isinstance(second := blocks[0], Paragraph) and _fits(second, _LONGEST_TAGLINE):
            tagline, blocks = plain_text(second.words), blocks[1:]
    return name, tagline, blocks


def _fits(block: Heading | Paragraph, letters: int) -> bool:
    text = plain_text(block.words)
    return 0 < len(text) <= letters and "\n" not in text and not any(phrase.icon for phrase in block.words)
