"""Typesets a rulebook's pictures, rows of real cards, and positions of play."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from cardgen.export.page_parts import draw_card
from cardgen.export.rulebook.strips import CAPTION, ProseTypesetter, Strip, keep_together, shifted, with_gap
from cardgen.pdf.drawing import GRAY, INK, PALE, RULE, TextStyle
from cardgen.render.images.fit import LEAST_DPI, view_of
from cardgen.render.images.raster import Raster
from cardgen.rulebook.blocks import CardFigure, CardsBlock, Gap, Illustration, PlayBlock
from cardgen.units import MM_PER_INCH, MM_PER_POINT, Rect, Size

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
_NOTE = CAPTION._replace(size=9, weight=400, color=INK, leading=1.35)


def is_wide(block: Illustration | CardsBlock | PlayBlock, column: float) -> bool:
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


class FigureTypesetter:
    """Typesets figures as strips. No picture is taller than `tallest` mm."""

    def __init__(self, prose: ProseTypesetter, tallest: float) -> None:
        self._prose, self._drawer, self._tallest = prose, prose.drawer, tallest

    def illustration(self, block: Illustration, width: float) -> list[Strip]:
        view = view_of(block.picture)
        across = min(width, block.width or _sharp_width(block), self._tallest * view.width / view.height)
        size = Size(across, across * view.height / view.width)
        strip = _centered(partial(self._prose.picture, block.picture), size, width)
        return self._add_caption(strip._replace(smaller=None) if block.width else strip, block.caption, width, CAPTION)

    def gap(self, block: Gap, width: float) -> list[Strip]:
        """A labeled box in the place of a figure that has an error."""

        def draw(x: float, y: float) -> None:
            self._drawer.box(box := Rect(x, y, width, 18), PALE, GRAY, radius=1.5)
            self._drawer.text(f"Missing: {block.label[:200]}", box.grown(-2), CAPTION, "center")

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
            (_ROOMY_CAPTION - across for (across, _), it in zip(sizes, row, strict=True) if it.caption), default=0
        )
        extra = max(0, min(wanted, spare / len(row)))
        tallest = max(height for _, height in sizes)
        left, cards, captions = (spare - extra * len(row)) / 2, [], []
        for figure, (across, height) in zip(row, sizes, strict=True):
            cards.append(Rect(left + extra / 2, tallest - height, across, height))
            lines = self._prose.lines(figure.caption, across + extra, CAPTION, "center") if figure.caption else []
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
