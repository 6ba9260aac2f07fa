"""Sets the text of a `text()` call in its box: wrapped, shrunk until it fits, and aligned."""

from functools import partial

from cardgen import limits
from cardgen.diagnostics import Problem
from cardgen.render.face import SlotContent
from cardgen.render.problems import left_out, missing_glyphs, overflow, too_long
from cardgen.render.template.functions import TextCall
from cardgen.render.text.checks import can_hyphenate, missing_features, read_markup
from cardgen.render.text.css_style import text_paint, text_style
from cardgen.render.text.line_breaking import InlineIcon, ParagraphStyle, Typesetter
from cardgen.render.text.markup import MarkupReader, with_symbol_icons
from cardgen.render.text.style import Style, StyledText
from cardgen.svg.attributes import bad_color, checked_paint
from cardgen.svg.resolve import InheritedStyle
from cardgen.units import MM_PER_POINT, Size

_SHRINK_POINTS = 0.25
_MOST_SIZES = 200
_VALIGN_SHARES = {"top": 0, "middle": 0.5, "bottom": 1}


class TextBox:
    """Sets card after card's text in one slot, for calls that are all like `call`. `unit` is the template's, in mm."""

    def __init__(self, call: TextCall, inherited: InheritedStyle, unit: float, typesetter: Typesetter) -> None:
        self._inherited, self._unit, self._typesetter = inherited, unit, typesetter
        self._problems: list[Problem] = []
        self._style = _style(call, inherited, typesetter, self._problems)
        hyphenate = call.hyphenate and can_hyphenate(self._style.language, self._problems)
        spacing = call.paragraph_spacing / call.size
        self._paragraphs = ParagraphStyle(call.line_height, spacing, call.justify, hyphenate, call.lists)
        self._sizes = _sizes(call.size, call.min_size, MM_PER_POINT / unit)

    def set(self, call: TextCall) -> tuple[SlotContent, list[InlineIcon]]:
        """The text, and the icons that are still to be drawn in its lines."""
        text, box, typesetter = call.text, call.box, self._typesetter
        if not (typed := text.strip()[: limits.TEXT_CHARACTERS]) or self._inherited.hidden:
            return SlotContent(), []
        problems = [too_long(text), *self._problems] if len(text) > limits.TEXT_CHARACTERS else [*self._problems]
        pieces = [StyledText(typed, self._style)]
        if call.markup:
            reader = MarkupReader(typesetter.styles, partial(text_paint, self._inherited), 1 / call.size)
            pieces = read_markup(reader, typed, self._style, call.emphasis, problems)
        pieces = list(with_symbol_icons(pieces, typesetter.fonts))
        problems += missing_features([piece.style for piece in pieces], typesetter.shaper)
        block = typesetter.fit(pieces, self._sizes, box.width, box.height, self._paragraphs)
        if absent := block.missing:
            problems.append(missing_glyphs(text, absent))
        if not block.fits(box.width, box.height):
            room = f"its {Size(box.width * self._unit, box.height * self._unit)} box"
            broken = typesetter.block(pieces, block.size, box.width, self._paragraphs)
            block, lost = typesetter.cut(broken, box.width, box.height)
            if not call.cut:
                problems.append(overflow(text, room, call.min_size))
            elif lost:
                problems.append(left_out(text, lost))
        top = box.y + (box.height - block.height) * _VALIGN_SHARES[call.valign]
        runs, icons = block.place(box.x, top, box.width, call.align)
        return SlotContent(tuple(runs), (), tuple(problems), text, box), icons


def _style(call: TextCall, inherited: InheritedStyle, typesetter: Typesetter, problems: list[Problem]) -> Style:
    style = text_style(inherited, typesetter, problems, call.font)
    paint = style.paint
    try:
        if call.fill:
            paint = text_paint(inherited, checked_paint("fill", call.fill))
        elif inherited.properties.get("fill") == "none" and "stroke" not in inherited.properties:
            paint = text_paint(inherited, "#000000")  # Drawing programs put fill="none" on the whole page.
    except ValueError:
        problems.append(bad_color(call.fill))
    return Style(
        style.family,
        call.weight or style.weight,
        call.italic or style.italic,
        paint,
        spacing=call.letter_spacing / call.size,
        underline=style.underline,
        features=style.features + call.features,
        language=call.language or style.language,
    )


def _sizes(largest: float, smallest: float, point: float) -> tuple[float, ...]:
    """The font sizes to try, from the largest down, in the template's units."""
    steps = min(round((largest - smallest) / _SHRINK_POINTS) or 1, _MOST_SIZES)
    return tuple((largest - (largest - smallest) * step / steps) * point for step in range(steps + 1))
