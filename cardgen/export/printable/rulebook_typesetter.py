"""Typesets a rulebook's text, tables, score sheets, pictures and diagrams as strips of a given width."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

from cardgen.export.printable.page_parts import draw_card
from cardgen.export.printable.paginate import (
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
from cardgen.render.face import Face
from cardgen.render.images.fit import ASPECTS, LEAST_DPI, fit_image, view_of
from cardgen.render.images.loader import Picture
from cardgen.render.images.raster import Raster
from cardgen.render.text import bidi
from cardgen.render.text.line_breaking import Align, TextBlock
from cardgen.render.text.markup import Marks, MarkupReader
from cardgen.render.text.style import Paint, Style, StyledText
from cardgen.rulebook.blocks import (
    Block,
    Break,
    CardFigure,
    CardsBlock,
    CodeBlock,
    Gap,
    Heading,
    Illustration,
    ListBlock,
    Paragraph,
    Phrase,
    PlayBlock,
    Quote,
    TableBlock,
    Words,
    plain_text,
)
from cardgen.sheets.geometry import segment
from cardgen.svg.values import RGB, css_color, parse_color
from cardgen.units import MM_PER_INCH, MM_PER_POINT, Rect, Size

_BODY = TextStyle(10, leading=1.36)
_CAPTION = TextStyle(8.5, 500, GRAY, leading=1.22)
_CODE_FAMILY = "Chakra Petch"
_BOLD = 600
_HEADINGS = (
    (TextStyle(18, family=DISPLAY_FAMILY, leading=1.15), 9.0),
    (TextStyle(12.5, family=DISPLAY_FAMILY, leading=1.15), 7.0),
    (TextStyle(11, 700, ACCENT, leading=1.2), 4.2),
    (TextStyle(10, 700, INK), 3.5),
    (TextStyle(9, 700, GRAY, spacing=0.04), 3.5),
)
"""By level: the style, and the room above."""
_CODE = TextStyle(8.5, 500, family=_CODE_FAMILY, leading=1.35)
_CREAM: RGB = (255, 244, 232)
_TEXT_GAP, _ITEM_GAP, _FIGURE_GAP, _HEADING_GAP = 2.2, 1.3, 3.6, 1.6
_LINE = _BODY.size * _BODY.leading * MM_PER_POINT
_SHORT = 3 * _LINE + 0.01
_PANEL_SIDE, _PANEL_TOP = 3.5, 2.2
_INTRO_LINES = 5
_KEPT_PANEL = 50.0
_NARROWEST = 30.0
_PALEST_INK = 190
_TEXTUAL = (Paragraph, ListBlock)

# Tables.
_CELL = TextStyle(9, leading=1.28)
_SIDE, _TOP = 1.8, 1.3
_WRITING_WIDTH, _WRITING_HEIGHT = 18.0, 8.5
_LABEL_SHARE = 0.24
_SLICE_LINES = 20
_KEPT_ROWS = 14
_MOST_WRAPPING = 1.7
_SMALLEST_FONT = 5.0

# Cards are shown at these shares of their true size.
_LARGEST_CARDS = 0.62
_COLUMN_CARDS = 0.36
_SMALLEST_CARDS = 0.25
_LARGEST_PLAY = 0.58
_LARGEST_BOARD = 0.45
_COLUMN_BOARD = 0.26

_REDUCED = 0.78
_NOTES_GAP = 6.0
_CARD_GAP = 3.0
_CAPTION_GAP = 2.0
_CAPTIONED_WIDTH = 16.0
_ROOMY_CAPTION = 45.0
_TALLEST_DRAWING = 70.0
_NOTE = _CAPTION._replace(size=9, weight=400, color=INK, leading=1.35)


class BlockTypesetter:
    """Typesets headings, paragraphs, lists and quotes, and hands on tables and figures.

    No picture is taller than `tallest` mm.
    """

    def __init__(self, drawer: PageDrawer, tallest: float, low_ink: bool) -> None:
        self._prose = _ProseTypesetter(drawer)
        self._drawer, self._low_ink = drawer, low_ink
        self._figures = _FigureTypesetter(self._prose, tallest)

    def is_wide(self, block: Block, column: float) -> bool:
        """Whether a block needs the page's whole width, where a column is `column` mm wide."""
        match block:
            case Heading():
                return block.level == 1
            case TableBlock():
                return _TableTypesetter(self._prose, block, self._low_ink).is_wide(column)
            case Illustration() | CardsBlock() | PlayBlock():
                return _figure_is_wide(block, column)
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
        return style if covered else style._replace(family=_BODY.family, weight=800)

    def _typeset(self, block: Block, width: float, depth: int) -> list[Strip]:
        match block:
            case Heading():
                return self._heading(block, width)
            case Paragraph():
                lines = self._prose.lines(block.words, width, _BODY)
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
        self._drawer.box(Rect(x + self._prose.left(0, min(12, width), width), y, min(12, width), 0.8), ACCENT)

    def _list(self, block: ListBlock, width: float, depth: int) -> list[Strip]:
        digits = 0 if block.start is None else len(str(block.start + len(block.items) - 1))
        indent = 4.8 + 1.8 * digits
        # Past a point, deeper lists stop moving in, so that their text keeps room.
        inner = max(width - indent, min(width, _NARROWEST))
        left = self._prose.left(width - inner - indent, indent, width)
        strips: list[Strip] = []
        for index, item in enumerate(block.items):
            own = [
                shifted(strip, self._prose.left(width - inner, inner, width))
                for strip in self.strips(item, inner, depth + 1)
            ] or [blank(_LINE)]
            number = None if block.start is None else block.start + index
            own[0] = with_background(own[0], partial(self._draw_marker, number, left, indent, depth))
            strips += with_gap(keep_together(own, len(own), 0) if height_of(own) <= _SHORT else own, _ITEM_GAP)
        return strips

    def _draw_marker(self, number: int | None, left: float, indent: float, depth: int, x: float, y: float) -> None:
        drawer = self._drawer
        if number is None:
            dot = Rect(x + left + self._prose.left(1, 1.4, indent), y + _LINE / 2 - 0.6, 1.4, 1.4)
            drawer.box(dot, None if depth % 2 else ACCENT, ACCENT, radius=0.7)
        else:
            style = _BODY._replace(weight=700, color=ACCENT)
            self._prose.put(
                self._prose.block(f"{number}.", 100, style),
                indent - 1.8,
                "end",
                x + left + self._prose.left(0, indent - 1.8, indent),
                y,
            )

    def _panel(self, inside: list[Strip], side: float, width: float, background: RGB, bar: RGB) -> list[Strip]:
        """Put strips on a colored panel. Each paints its own share, so that it can go on in the next column."""

        def paint(height: float, x: float, y: float) -> None:
            # Shares overlap a little, or viewers would show a seam between them.
            box = Rect(x, y - 0.15, width, height + 0.15)
            if not self._low_ink:
                self._drawer.box(box, background)
            self._drawer.box(box._replace(x=x + self._prose.left(0, 0.8, width), width=0.8), bar)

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


class _ProseTypesetter:
    """Typesets and draws a rulebook's running text, with its emphasis and icons."""

    def __init__(self, drawer: PageDrawer) -> None:
        self.drawer = drawer
        self.from_right = bidi.is_right_to_left(drawer.doc.typesetter.language)
        self._icons: dict[str, Picture] = {}

    def left(self, start: float, width: float, within: float) -> float:
        """The left edge of something `width` wide, which lies `start` from the side where lines of `within` begin."""
        return within - start - width if self.from_right else start

    def block(self, words: Words | str, width: float, style: TextStyle) -> TextBlock:
        """Wrap words to `width`, without drawing them."""
        phrases = (Phrase(words),) if isinstance(words, str) else words
        # A keyword may run over the end of a line in the file.
        alike = groupby(phrases, lambda phrase: phrase._replace(text=""))
        joined = (
            phrase
            for look, group in alike
            for phrase in (group if look.icon else [look._replace(text="".join(part.text for part in group))])
        )
        styled = [piece for phrase in joined for piece in self._styled(phrase, style)]
        return self.drawer.doc.typesetter.block(styled, style.size * MM_PER_POINT, width, style.paragraphs)

    def put(self, block: TextBlock, width: float, align: Align, x: float, y: float) -> None:
        """Draw what `block` wrapped, from its top-left corner."""
        runs, icons = block.place(x, y, width, align)
        self.drawer.doc.write(runs)
        for icon in icons:
            self.picture(self._icons[icon.name], icon.box, icon.paint.color)

    def lines(self, words: Words | str, width: float, style: TextStyle, align: Align = "start") -> list[Strip]:
        """A strip for each line. No line is left alone at the foot or the top of a column."""
        block = self.block(words, width, style)
        singles = (TextBlock([line], block.size) for line in block.lines)
        return keep_together(
            [Strip(single.height, partial(self.put, single, width, align)) for single in singles], 2, 2
        )

    def picture(self, picture: Picture, box: Rect, color: RGB | None = None) -> None:
        size = Size(box.width, box.height)
        fitted = fit_image(picture, "", Rect(0, 0, *size), ASPECTS["contain"], 1, css_color(color or (0, 0, 0)))
        self.drawer.doc.place(Face(size, 0, fitted.arts), box)

    def _styled(self, phrase: Phrase, style: TextStyle) -> list[StyledText]:
        typesetter = self.drawer.doc.typesetter
        weight = max(style.weight, _BOLD if phrase.bold else 500 if phrase.code else 0)
        paint = Paint.solid(ACCENT if phrase.link else style.color)
        own = Style(_CODE_FAMILY if phrase.code else style.family, weight, phrase.italic, paint, spacing=style.spacing)
        own = own if style is _CODE else own._replace(language=typesetter.language)
        reader = MarkupReader(typesetter.styles, partial(_ink, paint), 1 / style.size)
        marks = Marks(tuple(filter(None, map(typesetter.styles.by_tag, phrase.tags))))
        if phrase.icon:
            self._icons[phrase.icon.digest] = phrase.icon
            return [StyledText(phrase.icon.digest, reader.styled(own, marks), icon=True)]
        if own.family != _BODY.family or style.weight >= _BOLD:  # Code and headings have no keywords.
            return [StyledText(phrase.text, reader.styled(own, marks))]
        return [piece for piece in reader.with_keywords(phrase.text, own, marks) if piece.text] or [StyledText("", own)]


def _ink(around: Paint, fill: str) -> Paint:
    """A style's color. One that is meant for dark cards would vanish, so that text keeps the color `around` it."""
    (red, green, blue), _ = parse_color(fill) or (WHITE, 1)
    readable = around.color != WHITE and 0.3 * red + 0.6 * green + 0.1 * blue < _PALEST_INK
    return Paint.solid((red, green, blue)) if readable else around


class _TableTypesetter:
    """Chooses the column widths of one table, and typesets its rows as strips."""

    def __init__(self, prose: _ProseTypesetter, table: TableBlock, low_ink: bool) -> None:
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
            words = (atom.last_width * block.size for block in blocks for line in block.lines for atom in line.units)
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
                high if is_blank else max(high, width * _LABEL_SHARE)
                for high, is_blank in zip(most, self._written_in, strict=True)
            ]
            most = roomy if sum(roomy) <= width else most
        weights = [float(written_in) for written_in in self._written_in] if self._is_score_sheet else most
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
        cells = list(zip(blocks, widths, self._table.aligns, strict=True))
        for block, width, align in reversed(cells) if self._prose.from_right else cells:
            if self._is_score_sheet and (index or self._low_ink):
                drawer.box(Rect(x, y, width, height), edge=GRAY, width=0.18)
            top = (height - block.height) / 2 if self._is_score_sheet else _TOP
            room = max(width - 2 * _SIDE, width / 2)
            self._prose.put(block, room, align, x + (width - room) / 2, y + top)
            x += width
        if ends and not self._is_score_sheet:
            drawer.lines([segment(row.x, row.bottom, row.right, row.bottom)], RULE if index else INK)


class _FigureTypesetter:
    """Typesets figures as strips. No picture is taller than `tallest` mm."""

    def __init__(self, prose: _ProseTypesetter, tallest: float) -> None:
        self._prose, self._drawer, self._tallest = prose, prose.drawer, tallest

    def illustration(self, block: Illustration, width: float) -> list[Strip]:
        view = view_of(block.picture)
        across = min(width, block.width or _sharp_width(block), self._tallest * view.width / view.height)
        size = Size(across, across * view.height / view.width)
        strip = _centered(partial(self._prose.picture, block.picture), size, width)
        return self._add_caption(strip._replace(smaller=None) if block.width else strip, block.caption, width, _CAPTION)

    def gap(self, block: Gap, width: float) -> list[Strip]:
        """A labeled box in the place of a figure that has an error."""

        def draw(x: float, y: float) -> None:
            self._drawer.box(box := Rect(x, y, width, 18), PALE, GRAY, radius=1.5)
            self._drawer.text(f"Missing: {block.label[:200]}", box.grown(-2), _CAPTION, "center")

        return [Strip(18, draw)]

    def cards(self, block: CardsBlock, width: float) -> list[Strip]:
        rows = [line for row in block.rows for line in _wrap_row(row, width)]
        tallest = max(figure.face.size.height for row in rows for figure in row)
        scale = min(_LARGEST_CARDS, self._tallest / 2 / tallest, *(_row_scale(row, width) for row in rows))
        return [strip for row in rows for strip in with_gap(self._card_row(row, scale, width), _CARD_GAP)]

    def play(self, block: PlayBlock, width: float) -> list[Strip]:
        """A position of play, with the engine's notes beside it if there is room, and else under it."""
        view, notes = block.scene.view, "\n".join(block.notes)
        scale = min(_LARGEST_BOARD if block.board else _LARGEST_PLAY, width / view.width, self._tallest / view.height)
        size, draw = Size(view.width * scale, view.height * scale), partial(self._draw_scene, block)
        beside = width - size.width - _NOTES_GAP
        if (
            notes
            and beside >= _ROOMY_CAPTION
            and (text := self._prose.block(notes, beside, _NOTE)).height < size.height
        ):
            left = (beside - text.width) / 2

            def draw_both(x: float, y: float) -> None:
                draw(Rect(x + left, y, *size))
                top = y + (size.height - text.height) / 2
                self._prose.put(text, text.width, "start", x + left + size.width + _NOTES_GAP, top)

            return [Strip(size.height, draw_both)]
        return self._add_caption(_centered(draw, size, width), notes, width, _NOTE)

    def _add_caption(self, strip: Strip, caption: str, width: float, style: TextStyle) -> list[Strip]:
        if not caption:
            return [strip]
        used = self._prose.block(caption, width, style).width + 0.01
        lines = [shifted(line, (width - used) / 2) for line in self._prose.lines(caption, used, style)]
        return keep_together([strip, *with_gap(lines, _CAPTION_GAP)], 12, 2)

    def _card_row(self, row: Sequence[CardFigure], scale: float, width: float) -> list[Strip]:
        """Cards on one line, with their captions under them."""
        sizes = [(figure.face.size.width * scale, figure.face.size.height * scale) for figure in row]
        spare = width - sum(across for across, _ in sizes) - _CARD_GAP * (len(row) - 1)
        wanted = max(
            (_ROOMY_CAPTION - across for (across, _), figure in zip(sizes, row, strict=True) if figure.caption),
            default=0,
        )
        extra = max(0, min(wanted, spare / len(row)))
        tallest = max(height for _, height in sizes)
        left, cards, captions = (spare - extra * len(row)) / 2, [], []
        for figure, (across, height) in zip(row, sizes, strict=True):
            cards.append(Rect(left + extra / 2, tallest - height, across, height))
            lines = self._prose.lines(figure.caption, across + extra, _CAPTION, "center") if figure.caption else []
            captions.append([shifted(line, left) for line in lines])
            left += across + extra + _CARD_GAP

        def draw(x: float, y: float) -> None:
            for figure, box in zip(row, cards, strict=True):
                draw_card(self._drawer, figure.face, box._replace(x=x + box.x, y=y + box.y), GRAY)

        levels = ([lines[at] for lines in captions if at < len(lines)] for at in range(max(map(len, captions))))
        under = [Strip(level[0].height, partial(_draw_all, level)) for level in levels]
        return keep_together([Strip(tallest, draw), *with_gap(under, _CAPTION_GAP)], 12, 2)

    def _draw_scene(self, block: PlayBlock, box: Rect) -> None:
        drawer, scene = self._drawer, block.scene
        scale = box.width / scene.view.width
        left, top = box.x - scene.view.x * scale, box.y - scene.view.y * scale
        with drawer.clipped(box, 2) if block.board else drawer.clipped(box.grown(0.5)):
            if block.board:
                drawer.doc.place(block.board, Rect(left, top, *(side * scale for side in block.board.size)))
            for laid, face in zip(scene.cards, block.faces, strict=True):
                x, y = left + laid.x * scale, top + laid.y * scale
                width, height = (side * scale for side in face.size)
                with drawer.turned((x, y), laid.turn):
                    draw_card(drawer, face, Rect(x - width / 2, y - height / 2, width, height), GRAY)
        for label in scene.labels:
            points = max(7, 0.8 * label.size * scale / MM_PER_POINT)
            x, y = left + label.x * scale, top + label.y * scale + 0.35 * points * MM_PER_POINT
            drawer.centered_line(label.text, (x, y), TextStyle(points, 600))
        if block.board:
            drawer.box(box, edge=RULE, radius=2)


def _figure_is_wide(block: Illustration | CardsBlock | PlayBlock, column: float) -> bool:
    """Whether a figure would be too small to read in a column of this width."""
    if isinstance(block, Illustration):
        view = view_of(block.picture)
        panorama = view.width > 2.5 * view.height and _sharp_width(block) > 1.5 * column
        return block.width > column if block.width else panorama
    if block.spread != "auto":
        return block.spread == "wide"
    if isinstance(block, CardsBlock):
        return min(_row_scale(row, column) for row in block.rows) < _COLUMN_CARDS
    return column / block.scene.view.width < (_COLUMN_BOARD if block.board else _COLUMN_CARDS)


def _centered(draw: Callable[[Rect], None], size: Size, width: float) -> Strip:
    def at(share: float) -> Strip:
        across, height = size.width * share, size.height * share
        return Strip(height, lambda x, y: draw(Rect(x + (width - across) / 2, y, across, height)))

    return at(1)._replace(smaller=at(_REDUCED))


def _draw_all(strips: Sequence[Strip], x: float, y: float) -> None:
    for strip in strips:
        strip.draw(x, y)


def _sharp_width(block: Illustration) -> float:
    """The most that a picture is enlarged to: for one of pixels, the width past which it would blur."""
    view = view_of(block.picture)
    if isinstance(block.picture, Raster):
        return view.width / LEAST_DPI * MM_PER_INCH
    return _TALLEST_DRAWING * view.width / view.height


def _row_scale(row: Sequence[CardFigure], width: float) -> float:
    return max(width - _CARD_GAP * (len(row) - 1), width / 2) / sum(figure.face.size.width for figure in row)


def _wrap_row(row: Sequence[CardFigure], width: float) -> Iterator[Sequence[CardFigure]]:
    """Split a row that is too long to read into rows of about one length."""
    widest = max(figure.face.size.width for figure in row) * _SMALLEST_CARDS
    widest = max(widest, _CAPTIONED_WIDTH if any(figure.caption for figure in row) else 0)
    most = max(1, int((width + _CARD_GAP) / (widest + _CARD_GAP)))
    each = -(-len(row) // -(-len(row) // most))
    return (row[start : start + each] for start in range(0, len(row), each))
