"""Breaks shaped text into lines, shrinks it to fit a box, and places the lines as runs. See `Typesetter`."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from cardgen.render.text import bidi
from cardgen.render.text.fonts import Font, FontSet, Word
from cardgen.render.text.markup import NamedStyles
from cardgen.render.text.shaping import (
    HANGUL,
    ICON_ADVANCE_EM,
    ICON_EM,
    ICON_PLACE,
    BreakUnit,
    ShapedParagraph,
    ShapedPart,
    Shaper,
)
from cardgen.render.text.style import Paint, StyledText
from cardgen.units import Rect

Align = Literal["left", "center", "right", "start", "end"]
MIN_POINTS = 6.0
"""How far text shrinks, unless it is told otherwise."""

_SLACK = 1e-6
_ICON_DROP_EM = 0.16
_SHARES = {"left": (0, 0), "center": (0.5, 0.5), "right": (1, 1), "start": (0, 1), "end": (1, 0)}
"""How much of the spare width lies left of a line that reads from the left, and of one that reads from the right."""
_LIST_MARK = re.compile(r"(?:[-–•*]|\d{1,3}[.)]) +")
_THOUSANDS = re.compile(r"\d \n\d{3}(?!\d)")
"""A cut, written as a newline, within a number like 10 000."""
_SQUEEZE = 0.2
"""The share of a space that a justified line may give up."""
_RAGGED_GAP_EM = 2.5
"""A ragged line that ends nearer than this to the edge needs no hyphen."""
_JUSTIFIED_GAP_EM = 0.12
"""Nor does a justified one, whose spaces would each grow by less than this."""
_MOST_HYPHENS_IN_A_ROW = 2


class ParagraphStyle(NamedTuple):
    """How paragraphs are set. `leading` is the line height, and `spacing` the room between them, both in em."""

    leading: float = 1.2
    spacing: float = 0
    justify: bool = False
    hyphenate: bool = False
    lists: bool = False


class _TextLine(NamedTuple):
    """One wrapped line. Its measures are in em of the text's size, and its `width` has its `indent` in it."""

    units: list[BreakUnit]
    width: float
    height: float
    baseline: float
    right_to_left: bool
    indent: float = 0


_PLAIN = ParagraphStyle()
_WIDTH: Callable[[_TextLine | Word], float] = attrgetter("width")
_LEVEL: Callable[[ShapedPart], int] = attrgetter("level")
_HEIGHT: Callable[[_TextLine], float] = attrgetter("height")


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

    lines: list[_TextLine]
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
        """Place the lines from the top-left corner (x, y)."""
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
                part for unit in units for part in (self.shaper.letters(unit) if unit.last_width > room else [unit])
            ]
        return self.wrap(paragraphs, size, width, style)

    def fit(
        self, pieces: Sequence[StyledText], sizes: Sequence[float], width: float, height: float, style: ParagraphStyle
    ) -> TextBlock:
        """Text at the first of the descending `sizes` at which it fits with its words whole, or else at the last."""
        paragraphs, room = self.shaper.paragraphs(pieces), (width + _SLACK) / sizes[0]
        for units, _, _ in paragraphs:
            for at in reversed(range(len(units))):
                if units[at].last_width > room and HANGUL.search(units[at].text):
                    units[at : at + 1] = self.shaper.syllables(units[at])
        block = self._fit(paragraphs, sizes, width, height, style)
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
        # Only a number, which is never broken, or one large letter can be wider than its line.
        wide = (at for at, line in enumerate(kept.lines) if line.width * block.size > width + _SLACK)
        last = next((at for at in wide if len(_text_of(kept.lines[at].units)) > 1), None)
        if last is not None:
            kept, rest = TextBlock(block.lines[: last + 1], block.size), TextBlock(block.lines[last + 1 :], block.size)
        lost = [unit for line in rest.lines for unit in line.units]
        if kept.lines and (lost or last is not None):
            line = kept.lines[-1]
            style = (line.units or lost)[0].inside[0].style
            dots = self.shaper.paragraphs([StyledText("…", style)])[0].units[0]
            units = list(line.units)
            used = line.indent + sum(unit.width for unit in units) + dots.width
            while units and (used * block.size > width or _THOUSANDS.search(f"{units[-1].text}\n{lost[0].text}")):
                lost.insert(0, units.pop())
                used -= lost[0].width
            kept.lines[-1] = line._replace(units=[*units, dots], width=used)
        return kept, _text_of(lost)

    def wrap(self, paragraphs: list[ShapedParagraph], size: float, width: float, style: ParagraphStyle) -> TextBlock:
        """Break paragraphs into lines."""
        return TextBlock(_break_paragraphs(paragraphs, (width + _SLACK / 2) / size, style, self.shaper), size)


def _break_paragraphs(
    paragraphs: list[ShapedParagraph], room: float, style: ParagraphStyle, shaper: Shaper
) -> list[_TextLine]:
    """The lines of paragraphs that are `room` em wide."""
    lines: list[_TextLine] = []
    after_item = False
    for units, right_to_left, first_style in paragraphs:
        font = shaper.font(first_style)
        baseline = (style.leading + font.ascent - font.descent) / 2
        is_item = style.lists and len(units) > 1 and _LIST_MARK.fullmatch(units[0].text) is not None
        hang = units[0].width if is_item else 0
        # The items of a list stay close together.
        above = style.spacing if lines and not (is_item and after_item) else 0
        indent, after_item = 0.0, is_item
        for row, used, is_last in _break_paragraph(units, room, hang, style, shaper):
            if style.justify and (not is_last or used > room):
                row, used = _justified(row, used, room, skipped=int(is_item and not indent))
            scale = max([unit.scale for unit in row]) if row else first_style.scale
            height = above + style.leading * scale
            lines.append(_TextLine(row, used, height, above + baseline * scale, right_to_left, indent))
            above, indent = 0, hang
    return lines


def _break_paragraph(
    units: list[BreakUnit], room: float, hang: float, style: ParagraphStyle, shaper: Shaper
) -> Iterator[tuple[list[BreakUnit], float, bool]]:
    """Greedy breaking: each line's units and width, and whether it is the last. All but the first start `hang` in."""
    row: list[BreakUnit] = []
    pen = used = squeeze = 0.0
    hyphens, skipped, left, justify = 0, int(hang > 0), len(units), style.justify
    for unit in units:
        left -= 1
        while pen + unit.last_width > room + squeeze:
            halves = None
            is_alone = len(row) <= skipped
            gap = _JUSTIFIED_GAP_EM * (len(row) - 1) if style.justify else _RAGGED_GAP_EM
            # A paragraph's last word is not broken, if a line can hold it.
            wants_hyphen = left and hyphens < _MOST_HYPHENS_IN_A_ROW and room - used > gap
            if style.hyphenate and (is_alone or wants_hyphen or hang + unit.last_width > room):
                halves = shaper.hyphenated(unit, room + squeeze - pen)
            if halves:
                row.append(halves[0])
                used, unit = pen + halves[0].last_width, halves[1]
            elif not row:
                break
            yield row, used, False
            row, pen, squeeze, hyphens, skipped = [], hang, 0, hyphens + 1 if halves else 0, 0
        row.append(unit)
        used = pen + unit.last_width
        pen += unit.width
        if justify and len(row) > skipped and unit.text.endswith(" "):
            squeeze += (unit.width - unit.last_width) * _SQUEEZE
    yield row, used, True


def _justified(row: list[BreakUnit], used: float, room: float, skipped: int) -> tuple[list[BreakUnit], float]:
    """The line with its gaps changed so that it fills `room`, if it has any past its `skipped` first units."""
    gaps = {at for at in range(skipped, len(row) - 1) if _is_gap(row[at].text[-1], used < room)}
    if not gaps:
        return row, used
    more = (room - used) / len(gaps)
    return [_widened(unit, more) if at in gaps else unit for at, unit in enumerate(row)], room


def _is_gap(letter: str, widening: bool) -> bool:
    """Whether a line may change its width after this letter. Chinese and Japanese have no spaces to widen."""
    return letter == " " or (widening and unicodedata.east_asian_width(letter) in "WF")


def _widened(unit: BreakUnit, em: float) -> BreakUnit:
    *parts, end = unit.inside
    assert isinstance(end.content, Word)
    word = end.content.widened(em / end.style.scale, end.level == 1)
    return unit._replace(inside=(*parts, end._replace(content=word, width=end.width + em)), width=unit.width + em)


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


def _visual_parts(line: _TextLine) -> list[ShapedPart]:
    if not line.units:
        return []
    parts = [part for unit in line.units[:-1] for part in unit.inside]
    parts += line.units[-1].last
    return bidi.reorder(parts, list(map(_LEVEL, parts))) if any(map(_LEVEL, parts)) else parts


def _text_of(units: Sequence[BreakUnit]) -> str:
    return "".join(unit.text for unit in units).replace(ICON_PLACE, "")
