"""Typesets each block of a rulebook, tables and score sheets included, as strips of a given width."""

import math
from collections.abc import Sequence
from functools import partial

from cardgen.export.rulebook import figures
from cardgen.export.rulebook.strips import (
    BODY,
    CODE_FAMILY,
    ProseTypesetter,
    Strip,
    blank,
    height_of,
    keep_together,
    keep_with_next,
    shifted,
    with_background,
    with_gap,
)
from cardgen.pdf.drawing import ACCENT, DISPLAY_FAMILY, GRAY, INK, PALE, RULE, WHITE, PageDrawer, TextStyle
from cardgen.render.text.line_breaking import TextBlock
from cardgen.render.text.style import Style
from cardgen.rulebook.blocks import (
    Block,
    Break,
    CardsBlock,
    CodeBlock,
    Gap,
    Heading,
    Illustration,
    ListBlock,
    Paragraph,
    PlayBlock,
    Quote,
    TableBlock,
    Words,
    plain_text,
)
from cardgen.sheets.geometry import segment
from cardgen.svg.values import RGB
from cardgen.units import MM_PER_POINT, Rect

_CELL = TextStyle(9, leading=1.28)
_SIDE, _TOP = 1.8, 1.3
_WRITING_WIDTH, _WRITING_HEIGHT = 18.0, 8.5
_LABEL_SHARE = 0.24
_SLICE_LINES = 20
_KEPT_ROWS = 14
_MOST_WRAPPING = 1.7
_SMALLEST_FONT = 5.0


class _TableTypesetter:
    """Chooses the column widths of one table, and typesets its rows as strips."""

    def __init__(self, prose: ProseTypesetter, table: TableBlock, low_ink: bool) -> None:
        self._prose, self._table, self._low_ink = prose, table, low_ink
        body = table.rows[1:]
        self._written_in = [any(not row[column] for row in body) for column in range(len(table.aligns))]
        # A stray empty cell in a table of facts does not make a score sheet of it.
        self._is_score_sheet = 3 * sum(not cell for row in body for cell in row) >= max(
            1, len(body) * len(table.aligns)
        )

    def is_wide(self, width: float) -> bool:
        """Whether the table needs more than a column of this width."""
        least, most = self._width_ranges(_CELL)
        return (self._is_score_sheet and len(most) > 2) or sum(least) > width or sum(most) > width * _MOST_WRAPPING

    def strips(self, width: float) -> list[Strip]:
        size = max(_SMALLEST_FONT, _CELL.size * min(1, width / sum(self._width_ranges(_CELL)[0])))
        style = _CELL._replace(size=size)
        widths = self._widths(width, style)
        head, *body = self._table.rows
        head_style = style._replace(weight=600, color=INK if self._low_ink else WHITE)
        header = self._row(head, widths, head_style, 0) if any(head) else []
        rows = [strip for index, row in enumerate(body, 1) for strip in self._row(row, widths, style, index)]
        repeated = header[0] if len(header) == 1 else None
        strips = header + [strip._replace(header=repeated) for strip in rows]
        return keep_together(strips, len(strips) if len(rows) <= _KEPT_ROWS else 3, 2)

    def _width_ranges(self, style: TextStyle) -> tuple[list[float], list[float]]:
        """How wide each column must be for its longest word, and for its longest cell."""
        least, most = [], []
        for column, written_in in enumerate(self._written_in):
            cells = enumerate(row[column] for row in self._table.rows)
            blocks = [
                self._prose.block(cell, math.inf, style if at else style._replace(weight=600)) for at, cell in cells
            ]
            words = (atom.last_width * it.size for it in blocks for line in it.lines for atom in line.units)
            least.append(min(40, max(words, default=1)) + 2 * _SIDE + 0.01)
            room = _WRITING_WIDTH if written_in else 0
            most.append(max(least[-1], room, *(block.width + 2 * _SIDE + 0.01 for block in blocks)))
        return least, most

    def _widths(self, width: float, style: TextStyle) -> list[float]:
        least, most = self._width_ranges(style)
        if sum(least) >= width:
            return [each * width / sum(least) for each in least]
        if sum(most) > width:
            share = (width - sum(least)) / (sum(most) - sum(least))
            return [low + (high - low) * share for low, high in zip(least, most, strict=True)]
        if self._is_score_sheet:
            # Sheets that stand under one another then have their columns in line.
            roomy = [
                high if blank else max(high, width * _LABEL_SHARE)
                for high, blank in zip(most, self._written_in, strict=True)
            ]
            most = roomy if sum(roomy) <= width else most
        weights = [float(it) for it in self._written_in] if self._is_score_sheet else most
        return [high + (width - sum(most)) * weight / sum(weights) for high, weight in zip(most, weights, strict=True)]

    def _row(self, cells: Sequence[Words], widths: Sequence[float], style: TextStyle, index: int) -> list[Strip]:
        """Typeset one row. One of very many lines comes in slices, so that it can go on in the next column."""
        sized = zip(cells, widths, strict=True)
        blocks = [self._prose.block(cell, max(width - 2 * _SIDE, width / 2), style) for cell, width in sized]
        starts = range(0, max(1, *(len(block.lines) for block in blocks)), _SLICE_LINES)
        strips = []
        for start in starts:
            own = [TextBlock(block.lines[start : start + _SLICE_LINES], block.size) for block in blocks]
            height = max(block.height for block in own) + 2 * _TOP
            height = max(height, _WRITING_HEIGHT) if self._is_score_sheet or not any(cells) else height
            strips.append(Strip(height, partial(self._draw, own, widths, height, index, start == starts[-1])))
        return strips

    def _draw(
        self,
        blocks: Sequence[TextBlock],
        widths: Sequence[float],
        height: float,
        index: int,
        ends: bool,
        x: float,
        y: float,
    ) -> None:
        drawer, row = self._prose.drawer, Rect(x, y, sum(widths), height)
        if not self._low_ink and (index == 0 or (index % 2 == 0 and not self._is_score_sheet)):
            drawer.box(row._replace(y=y + 0.1, height=height - 0.1), PALE if index else INK)
        for block, width, align in zip(blocks, widths, self._table.aligns, strict=True):
            if self._is_score_sheet and (index or self._low_ink):
                drawer.box(Rect(x, y, width, height), edge=GRAY, width=0.18)
            top = (height - block.height) / 2 if self._is_score_sheet else _TOP
            room = max(width - 2 * _SIDE, width / 2)
            self._prose.put(block, room, align, x + (width - room) / 2, y + top)
            x += width
        if ends and not self._is_score_sheet:
            drawer.lines([segment(row.x, row.bottom, row.right, row.bottom)], RULE if index else INK)


_HEADINGS = (
    (TextStyle(18, family=DISPLAY_FAMILY, leading=1.15), 9.0),
    (TextStyle(12.5, family=DISPLAY_FAMILY, leading=1.15), 7.0),
    (TextStyle(11, 700, ACCENT, leading=1.2), 4.2),
    (TextStyle(10, 700, INK), 3.5),
    (TextStyle(9, 700, GRAY, spacing=0.04), 3.5),
)
"""By level: the style, and the room above."""
_CODE = TextStyle(8.5, 500, family=CODE_FAMILY, leading=1.35)
_CREAM: RGB = (255, 244, 232)
_TEXT_GAP, _ITEM_GAP, _FIGURE_GAP, _HEADING_GAP = 2.2, 1.3, 3.6, 1.6
_LINE = BODY.size * BODY.leading * MM_PER_POINT
_SHORT = 3 * _LINE + 0.01
_PANEL_SIDE, _PANEL_TOP = 3.5, 2.2
_INTRO_LINES = 5
_KEPT_PANEL = 50.0
_NARROWEST = 30.0
_TEXTUAL = (Paragraph, ListBlock)


class BlockTypesetter:
    """Typesets headings, paragraphs, lists and quotes, and hands on tables and figures.

    No picture is taller than `tallest` mm.
    """

    def __init__(self, drawer: PageDrawer, tallest: float, low_ink: bool) -> None:
        self._prose = ProseTypesetter(drawer)
        self._drawer, self._low_ink = drawer, low_ink
        self._figures = figures.FigureTypesetter(self._prose, tallest)

    def is_wide(self, block: Block, column: float) -> bool:
        """Whether a block needs the page's whole width, where a column is `column` mm wide."""
        match block:
            case Heading():
                return block.level == 1
            case TableBlock():
                return _TableTypesetter(self._prose, block, self._low_ink).is_wide(column)
            case Illustration() | CardsBlock() | PlayBlock():
                return figures.is_wide(block, column)
        return False

    def strips(self, blocks: Sequence[Block], width: float, depth: int = 0) -> list[Strip]:
        """Typeset blocks, with the gaps between them. `depth` counts the lists that they are in."""
        strips: list[Strip] = []
        before = None
        for block in blocks:
            strips += with_gap(self._typeset(block, width, depth), _gap(before, block, depth))
            before = block
        return strips

    def _heading_style(self, text: str, style: TextStyle) -> TextStyle:
        """Fall back to the body font for a heading that the display font does not cover.

        That font has few alphabets, and a heading should not change its font in the middle of a word.
        """
        covered = self._drawer.doc.typesetter.shaper.font(Style(style.family)).covers(text)
        return style if covered else style._replace(family=BODY.family, weight=800)

    def _typeset(self, block: Block, width: float, depth: int) -> list[Strip]:
        match block:
            case Heading():
                return self._heading(block, width)
            case Paragraph():
                lines = self._prose.lines(block.words, width, BODY)
                return keep_with_next(keep_together(lines, 2, _INTRO_LINES)) if block.introduces else lines
            case ListBlock():
                return self._list(block, width, depth)
            case Quote():
                side = _PANEL_SIDE if width > _NARROWEST else 0
                return self._panel(self.strips(block.parts, width - 2 * side, depth), side, width, _CREAM, ACCENT)
            case CodeBlock():
                lines = self._prose.lines(block.text, width - 2 * _PANEL_SIDE, _CODE, "left")
                return self._panel(lines, _PANEL_SIDE, width, PALE, RULE)
            case TableBlock():
                return _TableTypesetter(self._prose, block, self._low_ink).strips(width)
            case Illustration():
                return self._figures.illustration(block, width)
            case CardsBlock():
                return self._figures.cards(block, width)
            case PlayBlock():
                return self._figures.play(block, width)
            case Gap():
                return self._figures.gap(block, width)
            case Break():
                return [Strip(0.2, lambda x, y: self._drawer.lines([segment(x, y, x + width, y)], RULE))]

    def _heading(self, heading: Heading, width: float) -> list[Strip]:
        style = self._heading_style(plain_text(heading.words), _HEADINGS[min(heading.level, len(_HEADINGS)) - 1][0])
        lines = self._prose.lines(heading.words, width, style)
        if heading.level <= 2:
            lines.append(Strip(1.2, partial(self._draw_underline, width), 0.7))
        return [line._replace(keep=True, starts_section=index == 0) for index, line in enumerate(lines)]

    def _draw_underline(self, width: float, x: float, y: float) -> None:
        self._drawer.lines([segment(x, y + 0.4, x + width, y + 0.4)], RULE, 0.25)
        self._drawer.box(Rect(x, y, min(12, width), 0.8), ACCENT)

    def _list(self, block: ListBlock, width: float, depth: int) -> list[Strip]:
        digits = 0 if block.start is None else len(str(block.start + len(block.items) - 1))
        indent = 4.8 + 1.8 * digits
        # Past a point, deeper lists stop moving in, so that their text keeps room.
        inner = max(width - indent, min(width, _NARROWEST))
        strips: list[Strip] = []
        for index, item in enumerate(block.items):
            own = [shifted(strip, width - inner) for strip in self.strips(item, inner, depth + 1)] or [blank(_LINE)]
            number = None if block.start is None else block.start + index
            own[0] = with_background(own[0], partial(self._draw_marker, number, width - inner - indent, indent, depth))
            strips += with_gap(keep_together(own, len(own), 0) if height_of(own) <= _SHORT else own, _ITEM_GAP)
        return strips

    def _draw_marker(self, number: int | None, left: float, indent: float, depth: int, x: float, y: float) -> None:
        drawer = self._drawer
        if number is None:
            dot = Rect(x + left + 1, y + _LINE / 2 - 0.6, 1.4, 1.4)
            drawer.box(dot, None if depth % 2 else ACCENT, ACCENT, radius=0.7)
        else:
            style = BODY._replace(weight=700, color=ACCENT)
            self._prose.put(self._prose.block(f"{number}.", 100, style), indent - 1.8, "right", x + left, y)

    def _panel(self, inside: list[Strip], side: float, width: float, background: RGB, bar: RGB) -> list[Strip]:
        """Put strips on a colored panel. Each paints its own share, so that it can go on in the next column."""

        def paint(height: float, x: float, y: float) -> None:
            # Shares overlap a little, or viewers would show a seam between them.
            box = Rect(x, y - 0.15, width, height + 0.15)
            if not self._low_ink:
                self._drawer.box(box, background)
            self._drawer.box(box._replace(width=0.8), bar)

        closed = [shifted(strip, side, strip.gap)._replace(gap=0) for strip in with_gap(inside, 0)]
        strips = [blank(_PANEL_TOP, keep=True), *keep_with_next(closed), blank(_PANEL_TOP)]
        strips = keep_together(strips, len(strips), 0) if height_of(strips) <= _KEPT_PANEL else strips
        return [with_background(strip, partial(paint, strip.height)) for strip in strips]


def _gap(before: Block | None, block: Block, depth: int) -> float:
    if isinstance(block, Heading):
        above = _HEADINGS[min(block.level, len(_HEADINGS)) - 1][1]
        return _TEXT_GAP if isinstance(before, Heading) else above
    if isinstance(before, Heading):
        return _HEADING_GAP if isinstance(block, _TEXTUAL) else _TEXT_GAP
    if isinstance(block, _TEXTUAL) and isinstance(before, _TEXTUAL):
        return _ITEM_GAP if depth or isinstance(block, ListBlock) else _TEXT_GAP
    return _FIGURE_GAP
