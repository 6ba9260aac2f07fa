"""`text`, `icon` and `image`: each notes what was asked for, and leaves a slot in the SVG."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from jinja2 import Undefined
from markupsafe import Markup

from cardgen import limits
from cardgen.diagnostics import quoted, suggest
from cardgen.render.svg.vocabulary import SLOT
from cardgen.render.template.filters import BadArgument, as_flag
from cardgen.render.template.meter import Exhausted
from cardgen.render.template.sandbox import as_text
from cardgen.render.type.lines import MIN_POINTS, Align
from cardgen.units import Rect

Word = TypeVar("Word", bound=str)

WEIGHTS = {
    "thin": 100,
    "extralight": 200,
    "light": 300,
    "normal": 400,
    "regular": 400,
    "medium": 500,
    "semibold": 600,
    "bold": 700,
    "extrabold": 800,
    "black": 900,
}
_ALIGNS: tuple[Align, ...] = ("left", "center", "right")
_LARGEST = 1e6


class TextMark(NamedTuple):
    """Sizes are in points. A blank `font` or `fill`, or a `weight` of 0, is inherited."""

    text: str
    box: Rect
    size: float
    min_size: float
    font: str = ""
    weight: int = 0
    italic: bool = False
    fill: str = ""
    align: Align = "start"
    valign: str = "top"
    line_height: float = 1.2
    markup: bool = False
    letter_spacing: float = 0
    cut: bool = False


class PictureMark(NamedTuple):
    name: str
    box: Rect
    fit: str
    icon: bool = False
    fill: str = ""


Mark = TextMark | PictureMark


class Marks:
    """`note` takes each mark and answers its slot's number."""

    def __init__(self, note: Callable[[Mark], int]) -> None:
        self._note = note

    def text(
        self,
        value: Any,
        x: Any,
        y: Any,
        width: Any,
        height: Any,
        size: Any = 9,
        *,
        min_size: Any = None,
        font: Any = "",
        weight: Any = None,
        italic: Any = False,
        fill: Any = "",
        align: Any = None,
        valign: Any = "top",
        line_height: Any = 1.2,
        markup: Any = False,
        letter_spacing: Any = 0,
        overflow: Any = "error",
    ) -> Markup:
        points = _positive("size", size)
        mark = TextMark(
            _plain(value),
            _box(x, y, width, height),
            points,
            min(points, MIN_POINTS if min_size is None else _positive("min_size", min_size)),
            _plain(font),
            _weight(weight),
            as_flag("italic", italic),
            _plain(fill).strip(),
            "start" if align is None else _choice("align", align, _ALIGNS),
            _choice("valign", valign, ("top", "middle", "bottom")),
            _positive("line_height", line_height),
            as_flag("markup", markup),
            _number("letter_spacing", letter_spacing),
            _choice("overflow", overflow, ("error", "cut")) == "cut",
        )
        return self._slot(mark)

    def icon(self, name: Any, x: Any, y: Any, size: Any, *, fill: Any = "") -> Markup:
        side = _positive("size", size)
        return self._slot(PictureMark(_plain(name).strip(), _box(x, y, side, side), "contain", True, _plain(fill)))

    def image(self, file: Any, x: Any, y: Any, width: Any, height: Any, fit: Any = "contain") -> Markup:
        fit = _choice("fit", fit, ("contain", "cover", "stretch"))
        return self._slot(PictureMark(_plain(file).strip(), _box(x, y, width, height), fit))

    def _slot(self, mark: Mark) -> Markup:
        number = self._note(mark)
        if number >= limits.TEMPLATE_MARKS:
            raise Exhausted(f"draws more than the limit of {limits.TEMPLATE_MARKS:,} texts and pictures a card")
        return _slot_markup(number)


@cache
def _slot_markup(number: int) -> Markup:
    return Markup(f'<{SLOT} n="{number}"/>')


def _plain(value: Any) -> str:
    if type(value) is str:
        return value
    return str(value.unescape()) if isinstance(value, Markup) else as_text(value)


def _box(x: Any, y: Any, width: Any, height: Any) -> Rect:
    return Rect(_number("x", x), _number("y", y), _positive("width", width), _positive("height", height))


def _number(name: str, value: Any) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not abs(number) <= _LARGEST:
        raise BadArgument(f"{name} cannot be {quoted(str(value))}", "give a number, with no unit", value)
    return number


def _positive(name: str, value: Any) -> float:
    number = _number(name, value)
    if number < 1 / _LARGEST and not isinstance(value, Undefined):
        raise BadArgument(f"{name} cannot be {number:g}", "give a number above 0", value)
    return number or 1.0


def _choice(name: str, value: Any, choices: Sequence[Word]) -> Word:
    word = str(value).strip().lower()
    if word not in choices:
        raise BadArgument(f"{name} cannot be {quoted(word)}", suggest(word, choices), value)
    return next(choice for choice in choices if choice == word)


def _weight(value: Any) -> int:
    if value is None or value == "":
        return 0
    if isinstance(value, str) and not value.strip().isdecimal():
        return WEIGHTS[_choice("weight", value.replace("-", ""), list(WEIGHTS))]
    return round(min(_positive("weight", value), 1000))
