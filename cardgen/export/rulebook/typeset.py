"""Typesets each block of a rulebook as strips of a given width."""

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
from cardgen.export.rulebook.tables import TableTypesetter
from cardgen.pdf.drawing import ACCENT, DISPLAY_FAMILY, GRAY, INK, PALE, RULE, PageDrawer, TextStyle
from cardgen.render.text.style import RGB, Style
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
    plain_text,
)
from cardgen.sheets.geometry import segment
from cardgen.units import MM_PER_POINT, Rect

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
                return TableTypesetter(self._prose, block, self._low_ink).is_wide(column)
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
                return TableTypesetter(self._prose, block, self._low_ink).strips(width)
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
