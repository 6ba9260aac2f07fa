"""Pictures, rows of real cards, and positions of play."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from cardgen.export.home.pen import GRAY, INK, PALE, RULE, Type
from cardgen.export.home.showcase import draw_card
from cardgen.export.rulebook.parts import Cards, Exhibit, Gap, Illustration, Play
from cardgen.export.rulebook.prose import CAPTION, Prose
from cardgen.export.rulebook.slugs import Slug, kept, shifted, spaced
from cardgen.render.hanging import LEAST_DPI, view_of
from cardgen.render.raster import Raster
from cardgen.sheets.plane import Point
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


def is_wide(part: Illustration | Cards | Play, column: float) -> bool:
    """Whether it would be too small to read in a column."""
    if isinstance(part, Illustration):
        view = view_of(part.picture)
        panorama = view.width > 2.5 * view.height and _sharp_width(part) > 1.5 * column
        return part.width > column if part.width else panorama
    if part.spread != "auto":
        return part.spread == "wide"
    if isinstance(part, Cards):
        return min(_row_scale(row, column) for row in part.rows) < _COLUMN_CARDS
    return column / part.scene.view.width < (_COLUMN_BOARD if part.board else _COLUMN_CARDS)


class Figures:
    """No picture is taller than `tallest` mm."""

    def __init__(self, prose: Prose, tallest: float) -> None:
        self._prose, self._pen, self._tallest = prose, prose.pen, tallest

    def illustration(self, part: Illustration, width: float) -> list[Slug]:
        view = view_of(part.picture)
        across = min(width, part.width or _sharp_width(part), self._tallest * view.width / view.height)
        size = Size(across, across * view.height / view.width)
        slug = _centered(partial(self._prose.picture, part.picture), size, width)
        return self._captioned(slug._replace(smaller=None) if part.width else slug, part.caption, width, CAPTION)

    def gap(self, part: Gap, width: float) -> list[Slug]:
        def draw(x: float, y: float) -> None:
            self._pen.box(box := Rect(x, y, width, 18), PALE, GRAY, radius=1.5)
            self._pen.text(f"Missing: {part.label[:200]}", box.grown(-2), CAPTION, "center")

        return [Slug(18, draw)]

    def cards(self, part: Cards, width: float) -> list[Slug]:
        rows = [line for row in part.rows for line in _wrapped(row, width)]
        tallest = max(exhibit.face.size.height for row in rows for exhibit in row)
        scale = min(_LARGEST_CARDS, self._tallest / 2 / tallest, *(_row_scale(row, width) for row in rows))
        return [slug for row in rows for slug in spaced(self._card_row(row, scale, width), _CARD_GAP)]

    def play(self, part: Play, width: float) -> list[Slug]:
        """The engine's notes stand beside the picture if there is room, and else under it."""
        view, notes = part.scene.view, "\n".join(part.notes)
        scale = min(_LARGEST_BOARD if part.board else _LARGEST_PLAY, width / view.width, self._tallest / view.height)
        size, draw = Size(view.width * scale, view.height * scale), partial(self._draw_scene, part)
        beside = width - size.width - _NOTES_GAP
        if (
            notes
            and beside >= _ROOMY_CAPTION
            and (block := self._prose.block(notes, beside, _NOTE)).height < size.height
        ):
            left = (beside - block.width) / 2

            def draw_both(x: float, y: float) -> None:
                draw(Rect(x + left, y, *size))
                top = y + (size.height - block.height) / 2
                self._prose.put(block, block.width, "start", x + left + size.width + _NOTES_GAP, top)

            return [Slug(size.height, draw_both)]
        return self._captioned(_centered(draw, size, width), notes, width, _NOTE)

    def _captioned(self, slug: Slug, caption: str, width: float, type: Type) -> list[Slug]:
        if not caption:
            return [slug]
        used = self._prose.block(caption, width, type).width + 0.01
        lines = [shifted(line, (width - used) / 2) for line in self._prose.lines(caption, used, type)]
        return kept([slug, *spaced(lines, _CAPTION_GAP)], 12, 2)

    def _card_row(self, row: Sequence[Exhibit], scale: float, width: float) -> list[Slug]:
        """Cards stand on one line, with their captions under them."""
        sizes = [(exhibit.face.size.width * scale, exhibit.face.size.height * scale) for exhibit in row]
        spare = width - sum(across for across, _ in sizes) - _CARD_GAP * (len(row) - 1)
        wish = max(
            (_ROOMY_CAPTION - across for (across, _), it in zip(sizes, row, strict=True) if it.caption), default=0
        )
        extra = max(0, min(wish, spare / len(row)))
        tallest = max(height for _, height in sizes)
        left, cards, captions = (spare - extra * len(row)) / 2, [], []
        for exhibit, (across, height) in zip(row, sizes, strict=True):
            cards.append(Rect(left + extra / 2, tallest - height, across, height))
            lines = self._prose.lines(exhibit.caption, across + extra, CAPTION, "center") if exhibit.caption else []
            captions.append([shifted(line, left) for line in lines])
            left += across + extra + _CARD_GAP

        def draw(x: float, y: float) -> None:
            for exhibit, box in zip(row, cards, strict=True):
                draw_card(self._pen, exhibit.face, box._replace(x=x + box.x, y=y + box.y), GRAY)

        levels = ([lines[at] for lines in captions if at < len(lines)] for at in range(max(map(len, captions))))
        under = [Slug(level[0].height, partial(_draw_all, level)) for level in levels]
        return kept([Slug(tallest, draw), *spaced(under, _CAPTION_GAP)], 12, 2)

    def _draw_scene(self, part: Play, box: Rect) -> None:
        pen, scene = self._pen, part.scene
        scale = box.width / scene.view.width
        left, top = box.x - scene.view.x * scale, box.y - scene.view.y * scale
        with pen.clipped(box, 2) if part.board else pen.clipped(box.grown(0.5)):
            if part.board:
                pen.doc.place(part.board, Rect(left, top, *(side * scale for side in part.board.size)))
            for laid, face in zip(scene.cards, part.faces, strict=True):
                middle = Point(left + laid.x * scale, top + laid.y * scale)
                width, height = (side * scale for side in face.size)
                with pen.turned(middle, laid.turn):
                    draw_card(pen, face, Rect(middle.x - width / 2, middle.y - height / 2, width, height), GRAY)
        for label in scene.labels:
            points = max(7, 0.8 * label.size * scale / MM_PER_POINT)
            x, y = left + label.x * scale, top + label.y * scale + 0.35 * points * MM_PER_POINT
            pen.doc.label(label.text, x, y, points, "center", 600, INK)
        if part.board:
            pen.box(box, edge=RULE, radius=2)


def _centered(draw: Callable[[Rect], None], size: Size, width: float) -> Slug:
    def at(share: float) -> Slug:
        across, height = size.width * share, size.height * share
        return Slug(height, lambda x, y: draw(Rect(x + (width - across) / 2, y, across, height)))

    return at(1)._replace(smaller=at(_REDUCED))


def _draw_all(slugs: Sequence[Slug], x: float, y: float) -> None:
    for slug in slugs:
        slug.draw(x, y)


def _sharp_width(part: Illustration) -> float:
    """A picture of pixels is never enlarged until it blurs."""
    view = view_of(part.picture)
    if isinstance(part.picture, Raster):
        return view.width / LEAST_DPI * MM_PER_INCH
    return _TALLEST_DRAWING * view.width / view.height


def _row_scale(row: Sequence[Exhibit], width: float) -> float:
    return max(width - _CARD_GAP * (len(row) - 1), width / 2) / sum(exhibit.face.size.width for exhibit in row)


def _wrapped(row: Sequence[Exhibit], width: float) -> Iterator[Sequence[Exhibit]]:
    """A row too long to read goes on in further rows of about one length."""
    widest = max(exhibit.face.size.width for exhibit in row) * _SMALLEST_CARDS
    widest = max(widest, _CAPTIONED_WIDTH if any(exhibit.caption for exhibit in row) else 0)
    most = max(1, int((width + _CARD_GAP) / (widest + _CARD_GAP)))
    each = -(-len(row) // -(-len(row) // most))
    return (row[start : start + each] for start in range(0, len(row), each))
