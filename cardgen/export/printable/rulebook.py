"""Writes `rules.pdf`: chooses the page, its scale and which blocks span its columns, and draws the pages."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from cardgen.diagnostics import counted
from cardgen.export.job import Job, Written
from cardgen.export.printable.page_parts import BANNER_HEIGHT, draw_banner, draw_footer, how_to_print, open_pdf, title
from cardgen.export.printable.paginate import Band, PlacedStrip, Strip, height_of, paginate
from cardgen.export.printable.rulebook_typesetter import BlockTypesetter
from cardgen.pdf.drawing import PageDrawer
from cardgen.render.text import bidi
from cardgen.rulebook.blocks import Block, Break, Heading, Paragraph, plain_text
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
_GUTTER = 7.0
_NARROWEST_COLUMN = 78.0
_TOO_SHORT_TO_SPLIT = 22.0
_TALLEST_INTRO = 36.0


class _ColumnGrid(NamedTuple):
    """The columns that fit a page's text, which is `width` mm wide."""

    width: float

    @property
    def columns(self) -> int:
        return max(1, int((self.width + _GUTTER) / (_NARROWEST_COLUMN + _GUTTER)))

    @property
    def column_width(self) -> float:
        return (self.width + _GUTTER) / self.columns - _GUTTER


class _LaidOutPages(NamedTuple):
    """The strips of each page, and the area that they were laid out in."""

    area: Rect
    pages: list[list[PlacedStrip]]


def write_rulebook(job: Job, rulebook: Path) -> Written:
    """Write `rules.pdf`. In a draft, a figure that has an error leaves a labeled gap."""
    blocks = read_rulebook(RulebookContext(job.rendered, job.engine, rulebook))
    page, target, area = _page(job.options.printer)
    footer = title(job, job.rendered.game.translate("rules"))
    with open_pdf(job, _NAME, footer) as doc:
        drawer = PageDrawer(doc)
        area, pages = _shrink_to_save_a_sheet(partial(_lay_out, drawer, job, blocks), area)
        step = _ColumnGrid(area.width).column_width + _GUTTER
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
    bands = [Band([banner], 1), *_make_bands(blocks, typesetter, _ColumnGrid(area.width))]
    return _LaidOutPages(area, paginate(bands, height, bidi.is_right_to_left(job.rendered.game.language)))


def _make_bands(blocks: Sequence[Block], typesetter: BlockTypesetter, grid: _ColumnGrid) -> Iterator[Band]:
    """Typeset the blocks, in bands that are either in columns or as wide as the page."""
    pages = (list(own) for is_break, own in groupby(blocks, lambda block: isinstance(block, Break)) if not is_break)
    for number, page in enumerate(pages):
        is_wide = _choose_wide(page, typesetter, grid)
        for index, (wide, group) in enumerate(groupby(zip(page, is_wide, strict=True), lambda each: each[1])):
            strips = typesetter.strips([block for block, _ in group], grid.width if wide else grid.column_width)
            yield Band(strips, 1 if wide else grid.columns, new_page=number > 0 and index == 0)


def _choose_wide(blocks: Sequence[Block], typesetter: BlockTypesetter, grid: _ColumnGrid) -> list[bool]:
    """For each block, whether it takes the page's whole width.

    Headings and the few lines that introduce a wide block are wide with it. So is text too short to split.
    """
    is_wide = [grid.columns == 1 or typesetter.is_wide(block, grid.column_width) for block in blocks]

    def short(start: int, end: int, most: float) -> bool:
        textual = all(isinstance(block, Heading | Paragraph) for block in blocks[start:end])
        return textual and height_of(typesetter.strips(blocks[start:end], grid.column_width)) <= most

    for start, end in _narrow_runs(is_wide):
        stop = end
        if end < len(blocks) and not isinstance(blocks[end], Heading):
            heading = next((at for at in reversed(range(start, end)) if isinstance(blocks[at], Heading)), end)
            stop = heading if short(heading, end, _TALLEST_INTRO) else end
            stop -= stop == end and isinstance(last := blocks[end - 1], Paragraph) and last.introduces
        while start < stop < len(blocks) and isinstance(blocks[stop - 1], Heading):
            stop -= 1
        if short(start, stop, _TOO_SHORT_TO_SPLIT):
            stop = start
        is_wide[stop:end] = [True] * (end - stop)
    return is_wide


def _narrow_runs(is_wide: Sequence[bool]) -> list[tuple[int, int]]:
    """Where each run of narrow blocks starts and ends."""
    groups = (list(own) for wide, own in groupby(range(len(is_wide)), is_wide.__getitem__) if not wide)
    return [(own[0], own[-1] + 1) for own in groups]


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
    reduced, enlarged = (
        min(target.width / area.width, target.height / area.height) for area in (_SMALLEST_AREA, _A4_AREA)
    )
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
