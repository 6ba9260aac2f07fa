"""Strips: the slices of a column, such as a line of text or a row of a table, that a page may break between."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from cardgen.pdf.drawing import ACCENT, GRAY, PageDrawer, TextStyle
from cardgen.render.face import Face
from cardgen.render.images.fit import ASPECTS, fit_image
from cardgen.render.images.loader import Picture
from cardgen.render.text.line_breaking import Align, TextBlock
from cardgen.render.text.style import Paint, Style, StyledText
from cardgen.rulebook.blocks import Phrase, Words
from cardgen.units import MM_PER_POINT, Rect, Size

_Draw = Callable[[float, float], None]
"""Draws from a top-left corner."""

BODY = TextStyle(10, leading=1.36)
CAPTION = TextStyle(8.5, 500, GRAY, leading=1.22)
CODE_FAMILY = "Chakra Petch"
_BOLD = 600


class Strip(NamedTuple):
    """A slice of a column that is never split: its height, and how to draw it.

    `gap` lies above it, except at the top of a column. With `keep`, it stays with the next one. `header` is drawn above
    it if it starts a column. `smaller` replaces it if that saves going to the next column.
    """

    height: float
    draw: _Draw
    gap: float = 0.0
    keep: bool = False
    header: "Strip | None" = None
    smaller: "Strip | None" = None
    starts_section: bool = False

    def reduced(self) -> "Strip":
        return self._replace(height=self.smaller.height, draw=self.smaller.draw) if self.smaller else self


class ProseTypesetter:
    """Typesets and draws a rulebook's running text, with its emphasis and icons."""

    def __init__(self, drawer: PageDrawer) -> None:
        self.drawer = drawer
        self._icons: dict[str, Picture] = {}

    def block(self, words: Words | str, width: float, style: TextStyle) -> TextBlock:
        """Wrap words to `width`, without drawing them."""
        phrases = (Phrase(words),) if isinstance(words, str) else words
        styled = [self._styled(phrase, style) for phrase in phrases]
        return self.drawer.doc.typesetter.block(styled, style.size * MM_PER_POINT, width, style.paragraphs)

    def put(self, block: TextBlock, width: float, align: Align, x: float, y: float) -> None:
        """Draw what `block` wrapped, from its top-left corner."""
        runs, icons = block.place(x, y, width, align)
        self.drawer.doc.write(runs)
        for icon in icons:
            self.picture(self._icons[icon.name], icon.box)

    def lines(self, words: Words | str, width: float, style: TextStyle, align: Align = "start") -> list[Strip]:
        """A strip for each line. No line is left alone at the foot or the top of a column."""
        block = self.block(words, width, style)
        singles = (TextBlock([line], block.size) for line in block.lines)
        return keep_together(
            [Strip(single.height, partial(self.put, single, width, align)) for single in singles], 2, 2
        )

    def picture(self, picture: Picture, box: Rect) -> None:
        size = Size(box.width, box.height)
        self.drawer.doc.place(Face(size, 0, fit_image(picture, "", Rect(0, 0, *size), ASPECTS["contain"], 1).arts), box)

    def _styled(self, phrase: Phrase, style: TextStyle) -> StyledText:
        weight = max(style.weight, _BOLD if phrase.bold else 500 if phrase.code else 0)
        paint = Paint.solid(ACCENT if phrase.link else style.color)
        own = Style(CODE_FAMILY if phrase.code else style.family, weight, phrase.italic, paint, spacing=style.spacing)
        if phrase.icon is None:
            return StyledText(phrase.text, own)
        self._icons[phrase.icon.digest] = phrase.icon
        return StyledText(phrase.icon.digest, own, icon=True)


def blank(height: float, keep: bool = False) -> Strip:
    """A strip that only takes room."""
    return Strip(height, lambda x, y: None, keep=keep)


def height_of(strips: Sequence[Strip]) -> float:
    """The height of strips in one column, with the gaps between them."""
    return sum(strip.gap + strip.height for strip in strips) - (strips[0].gap if strips else 0)


def with_gap(strips: Sequence[Strip], gap: float) -> list[Strip]:
    """The strips, with `gap` above the first."""
    return [strip._replace(gap=gap) if index == 0 else strip for index, strip in enumerate(strips)]


def keep_together(strips: Sequence[Strip], first: int, last: int) -> list[Strip]:
    """The strips, with no break allowed among the `first` of them, nor among the `last`."""
    count = len(strips)
    keeps = (index < count - 1 and (index < first - 1 or index >= count - last) for index in range(count))
    return [strip._replace(keep=strip.keep or keep) for strip, keep in zip(strips, keeps, strict=True)]


def keep_with_next(strips: Sequence[Strip]) -> list[Strip]:
    """The strips, with no break allowed after the last."""
    return [*strips[:-1], *(strip._replace(keep=True) for strip in strips[-1:])]


def with_background(strip: Strip, background: _Draw) -> Strip:
    """The strip, with something drawn behind it."""

    def draw(x: float, y: float) -> None:
        background(x, y)
        strip.draw(x, y)

    return strip._replace(draw=draw, smaller=None)


def shifted(strip: Strip, right: float, down: float = 0) -> Strip:
    """The strip, moved right and down. It grows taller by `down`."""
    header = strip.header and shifted(strip.header, right)
    return Strip(strip.height + down, lambda x, y: strip.draw(x + right, y + down), strip.gap, strip.keep, header)
