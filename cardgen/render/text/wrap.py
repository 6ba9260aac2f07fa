"""Wraps shaped text into lines, shrinks it to fit a box, and places it."""

import math
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from cardgen.render.text import bidi
from cardgen.render.text.breaks import ICON_PLACE
from cardgen.render.text.fonts import Font, FontSet, Word
from cardgen.render.text.lines import ParagraphStyle, TextLine, break_paragraphs
from cardgen.render.text.markup import NamedStyles
from cardgen.render.text.shaping import ICON_ADVANCE_EM, ICON_EM, BreakUnit, ShapedParagraph, ShapedPart, Shaper
from cardgen.render.text.style import Paint, StyledText
from cardgen.units import Rect

Align = Literal["left", "center", "right", "start", "end"]
MIN_POINTS = 6.0
"""How far text shrinks, unless it is told otherwise."""
_SLACK = 1e-6
_ICON_DROP_EM = 0.16
_PLAIN = ParagraphStyle()
_SHARES = {"left": (0, 0), "center": (0.5, 0.5), "right": (1, 1), "start": (0, 1), "end": (1, 0)}
"""How much of the spare width lies left of a line that reads from the left, and of one that reads from the right."""
_WIDTH: Callable[[TextLine | Word], float] = attrgetter("width")
_LEVEL: Callable[[ShapedPart], int] = attrgetter("level")
_HEIGHT: Callable[[TextLine], float] = attrgetter("height")


class Run(NamedTuple):
    """Words side by side in one font, from (x, y) on their baseline."""

    font: Font
    size: float
    paint: Paint
    x: float
    y: float
    words: tuple[Word, ...]
    underlined: bool = False

    @property
    def width(self) -> float:
        return sum(map(_WIDTH, self.words)) * self.size

    @property
    def underline(self) -> Rect:
        """Where its underline lies, if it is `underlined`."""
        drop, thickness = self.font.underline
        return Rect(self.x, self.y + drop * self.size, self.width, thickness * self.size)

    @property
    def text(self) -> str:
        return "".join([word.text for word in self.words])


class InlineIcon(NamedTuple):
    """An icon in a line of text, and the box that is kept free for it."""

    name: str
    box: Rect
    paint: Paint


class TextBlock(NamedTuple):
    """Lines at one size. `size` is in the units of the box that they go into."""

    lines: list[TextLine]
    size: float

    @property
    def height(self) -> float:
        return sum(map(_HEIGHT, self.lines)) * self.size

    @property
    def width(self) -> float:
        return max(map(_WIDTH, self.lines), default=0) * self.size

    @property
    def missing(self) -> str:
        """The characters that no font has, once each."""
        return "".join(dict.fromkeys("".join([unit.missing for line in self.lines for unit in line.units])))

    def fits(self, width: float, height: float) -> bool:
        return self.width <= width + _SLACK and self.height <= height + _SLACK

    def split(self, height: float) -> tuple["TextBlock", "TextBlock"]:
        """The lines that fit in `height`, and the rest."""
        count, used = 0, 0.0
        for line in self.lines:
            used += line.height * self.size
            count += used <= height + _SLACK
        return TextBlock(self.lines[:count], self.size), TextBlock(self.lines[count:], self.size)

    def place(self, x: float, y: float, width: float, align: Align = "start") -> tuple[list[Run], list[InlineIcon]]:
        """Set the lines down from the top-left corner (x, y)."""
        runs: list[Run] = []
        icons: list[InlineIcon] = []
        for line in self.lines:
            left = x + (width - line.width * self.size) * _SHARES[align][line.right_to_left]
            left += 0 if line.right_to_left else line.indent * self.size
            set_parts(_visual_parts(line), left, y + line.baseline * self.size, self.size, runs, icons)
            y += line.height * self.size
        return runs, icons


class Typesetter:
    """Wraps text in a game's fonts. It also holds the game's named styles and its language, for those who set text."""

    def __init__(self, fonts: FontSet, styles: NamedStyles | None = None, language: str = "") -> None:
        self.shaper, self.fonts, self.styles, self.language = Shaper(fonts), fonts, styles or NamedStyles(), language

    def block(
        self, pieces: Sequence[StyledText], size: float, width: float = math.inf, style: ParagraphStyle = _PLAIN
    ) -> TextBlock:
        """Text at one size in as many lines as it takes. A word wider than `width` is broken."""
        paragraphs, room = self.shaper.paragraphs(pieces), (width + _SLACK) / size
        for units, _, _ in paragraphs:
            units[:] = [
                it for unit in units for it in (self.shaper.letters(unit) if unit.last_width > room else [unit])
            ]
        return self.wrap(paragraphs, size, width, style)

    def fit(
        self, pieces: Sequence[StyledText], sizes: Sequence[float], width: float, height: float, style: ParagraphStyle
    ) -> TextBlock:
        """Text at the first of the falling `sizes` at which it fits with its words whole, or else at the last."""
        block = self._fit(self.shaper.paragraphs(pieces), sizes, width, height, style)
        if block.fits(width, height):
            return block
        # A poor break is better than a text that does not print.
        return self._fit(self.shaper.paragraphs(pieces, careful=False), sizes, width, height, style)

    def _fit(
        self,
        paragraphs: list[ShapedParagraph],
        sizes: Sequence[float],
        width: float,
        height: float,
        style: ParagraphStyle,
    ) -> TextBlock:
        best = self.wrap(paragraphs, sizes[0], width, style)
        if best.fits(width, height):
            return best
        too_large, enough = 0, len(sizes) - 1
        best = self.wrap(paragraphs, sizes[enough], width, style)
        while enough - too_large > 1 and best.fits(width, height):
            middle = (too_large + enough) // 2
            block = self.wrap(paragraphs, sizes[middle], width, style)
            if block.fits(width, height):
                best, enough = block, middle
            else:
                too_large = middle
        return best

    def cut(self, block: TextBlock, width: float, height: float) -> tuple[TextBlock, str]:
        """As much of a block as fits, ended by an ellipsis, and the text that is left out."""
        kept, rest = block.split(height)
        lost = [unit for line in rest.lines for unit in line.units]
        if kept.lines and lost:
            line = kept.lines[-1]
            style = (line.units or lost)[0].inside[0].style
            dots = self.shaper.paragraphs([StyledText("…", style)])[0].units[0]
            units = list(line.units)
            used = line.indent + sum(unit.width for unit in units) + dots.width
            while units and used * block.size > width:
                lost.insert(0, units.pop())
                used -= lost[0].width
            kept.lines[-1] = line._replace(units=[*units, dots], width=used)
        return kept, _text_of(lost)

    def wrap(self, paragraphs: list[ShapedParagraph], size: float, width: float, style: ParagraphStyle) -> TextBlock:
        """Break paragraphs into lines."""
        return TextBlock(break_paragraphs(paragraphs, (width + _SLACK / 2) / size, style, self.shaper), size)


def set_parts(
    parts: Sequence[ShapedPart], x: float, y: float, size: float, runs: list[Run], icons: list[InlineIcon]
) -> None:
    """Add parts, which are in left-to-right order, to `runs` and `icons` along one baseline."""
    index = 0
    while index < len(parts):
        content, style, _, width = parts[index]
        index += 1
        em = size * style.scale
        if isinstance(content, str):
            box = Rect(x + (ICON_ADVANCE_EM - ICON_EM) / 2 * em, y - (ICON_EM - _ICON_DROP_EM) * em, em, em)
            icons.append(InlineIcon(content, box, style.paint))
        else:
            words = [content]
            for word, other, _, more in parts[index:]:
                if isinstance(word, str) or word.font is not content.font or (other is not style and other != style):
                    break
                words.append(word)
                width += more
            index += len(words) - 1
            runs.append(Run(content.font, em, style.paint, x, y, tuple(words), style.underline))
        x += width * size


def _visual_parts(line: TextLine) -> list[ShapedPart]:
    if not line.units:
        return []
    parts = [part for unit in line.units[:-1] for part in unit.inside]
    parts += line.units[-1].last
    return bidi.reorder(parts, list(map(_LEVEL, parts))) if any(map(_LEVEL, parts)) else parts


def _text_of(units: Sequence[BreakUnit]) -> str:
    return "".join(unit.text for unit in units).replace(ICON_PLACE, "")
