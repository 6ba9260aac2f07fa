"""Breaks a shaped paragraph into lines, which may hang, end in a hyphen, and be justified."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from cardgen.render.text.fonts import Word
from cardgen.render.text.shaping import BreakUnit, ShapedParagraph, Shaper

_LIST_MARK = re.compile(r"(?:[-–•*]|\d{1,3}[.)]) +")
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


class TextLine(NamedTuple):
    """One wrapped line. Its measures are in em of the text's size, and its `width` has its `indent` in it."""

    units: list[BreakUnit]
    width: float
    height: float
    baseline: float
    right_to_left: bool
    indent: float = 0


def break_paragraphs(
    paragraphs: list[ShapedParagraph], room: float, style: ParagraphStyle, shaper: Shaper
) -> list[TextLine]:
    """The lines of paragraphs that are `room` em wide."""
    lines: list[TextLine] = []
    after_item = False
    for units, right_to_left, first_style in paragraphs:
        font = shaper.font(first_style)
        baseline = (style.leading + font.ascent - font.descent) / 2
        is_item = style.lists and len(units) > 1 and _LIST_MARK.fullmatch(units[0].text) is not None
        hang = units[0].width if is_item else 0
        # The items of a list stay close together.
        above = style.spacing if lines and not (is_item and after_item) else 0
        indent, after_item = 0.0, is_item
        for row, used, is_last in _rows(units, room, hang, style, shaper):
            if style.justify and (not is_last or used > room):
                row, used = _justified(row, used, room, skipped=int(is_item and not indent))
            scale = max([unit.scale for unit in row]) if row else first_style.scale
            height = above + style.leading * scale
            lines.append(TextLine(row, used, height, above + baseline * scale, right_to_left, indent))
            above, indent = 0, hang
    return lines


def _rows(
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
