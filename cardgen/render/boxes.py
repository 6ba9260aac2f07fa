"""A template's `text()` as a figure: wrapped, shrunk and aligned in its box."""

from collections.abc import Callable
from functools import lru_cache

from cardgen import limits
from cardgen.diagnostics import error, quoted
from cardgen.render import wording
from cardgen.render.figure import Figure
from cardgen.render.problem import Problem
from cardgen.render.svg.attributes import bad_color, checked_paint
from cardgen.render.svg.setting import Setting
from cardgen.render.svg.values import css_color
from cardgen.render.template.marks import PictureMark, TextMark
from cardgen.render.type.lines import Block, Typesetter
from cardgen.render.type.markup import parse_markup
from cardgen.render.type.style import Piece, Style
from cardgen.render.type.symbols import with_symbol_icons
from cardgen.units import MM_PER_POINT, Size

_SHRINK_POINTS = 0.25
_MOST_SIZES = 200
_SHARES = {"top": 0, "middle": 0.5, "bottom": 1}


def boxed_text(
    mark: TextMark, setting: Setting, unit: float, typesetter: Typesetter, icon: Callable[[PictureMark], Figure]
) -> Figure:
    """`unit` is the template's unit in mm."""
    text, box = mark.text, mark.box
    if not text.strip() or setting.hidden:
        return Figure()
    problems = [wording.too_long(text)] if len(text) > limits.TEXT_CHARACTERS else []
    pieces = _pieces(mark, _style(mark, setting, typesetter, problems), problems)
    pieces = list(with_symbol_icons(pieces, typesetter.shaper.fonts))
    point = MM_PER_POINT / unit
    sizes = _sizes(mark.size, mark.min_size, point)
    block = typesetter.fit(pieces, sizes, box.width, box.height, mark.line_height)
    if absent := block.missing:
        problems.append(wording.missing_glyphs(text, absent))
    if not block.fits(box.width, box.height):
        room = f"its {Size(box.width * unit, box.height * unit)} box"
        block, lost = _cut(mark, pieces, block, typesetter)
        if not mark.cut:
            problems.append(wording.overflow(text, room, mark.min_size))
        elif lost:
            problems.append(wording.left_out(text, lost))
    top = box.y + (box.height - block.height) * _SHARES[mark.valign]
    runs, inline = block.place(box.x, top, box.width, mark.align)
    icons = [
        icon(PictureMark(it.name, it.box, "contain", True, css_color(it.paint.color or (0, 0, 0)))) for it in inline
    ]
    problems += [problem._replace(text=text) for figure in icons for problem in figure.problems]
    return Figure(tuple(runs), tuple(it for figure in icons for it in figure.stamps), tuple(problems), text, box)


def _style(mark: TextMark, setting: Setting, typesetter: Typesetter, problems: list[Problem]) -> Style:
    style = setting.style(typesetter.shaper.fonts, problems, mark.font)
    paint = style.paint
    try:
        if mark.fill:
            paint = setting.paint(checked_paint("fill", mark.fill))
        elif setting.inherited.get("fill") == "none" and "stroke" not in setting.inherited:
            paint = setting.paint("#000000")  # Drawing programs put fill="none" on the whole page.
    except ValueError:
        problems.append(bad_color(mark.fill))
    spacing = mark.letter_spacing / mark.size
    return Style(style.family, mark.weight or style.weight, mark.italic or style.italic, paint, spacing=spacing)


def _pieces(mark: TextMark, style: Style, problems: list[Problem]) -> list[Piece]:
    text = mark.text.strip()[: limits.TEXT_CHARACTERS]
    try:
        return (parse_markup(text, style) if mark.markup else None) or [Piece(text, style)]
    except ValueError as fault:
        hint = "close it, or put a backslash before a mark that should print as it is"
        problems.append(Problem(error("bad-markup", f"{quoted(text, 40)} {fault}", hint, None), mark.text))
        return [Piece(text, style)]


@lru_cache(maxsize=256)
def _sizes(largest: float, smallest: float, point: float) -> tuple[float, ...]:
    steps = min(round((largest - smallest) / _SHRINK_POINTS) or 1, _MOST_SIZES)
    return tuple((largest - (largest - smallest) * step / steps) * point for step in range(steps + 1))


def _cut(mark: TextMark, pieces: list[Piece], block: Block, typesetter: Typesetter) -> tuple[Block, str]:
    broken = typesetter.block(pieces, block.size, mark.box.width, mark.line_height)
    return typesetter.cut(broken, mark.box.width, mark.box.height)
