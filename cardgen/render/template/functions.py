"""The functions `text`, `icon`, `image` and `face` that templates call, and the filters for cells.

A function draws nothing itself: it records the call, and leaves a numbered slot in the SVG for slots.py to fill.
"""

import operator
import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from types import NoneType
from typing import Any, NamedTuple, TypeVar

from jinja2 import Undefined
from jinja2.filters import do_float, do_int
from markupsafe import Markup

from cardgen import limits
from cardgen.diagnostics import Span, quoted, suggest
from cardgen.model.edition import LANGUAGE, LANGUAGE_HINT
from cardgen.model.table import exact_number, looks_like_number, parse_flag
from cardgen.model.text_style import FEATURES_HINT, WEIGHTS, Features, parse_features
from cardgen.render.face import Face
from cardgen.render.rendered import Design
from cardgen.render.template.budget import BudgetExceeded
from cardgen.render.template.source_map import current_line
from cardgen.render.template.variables import LARGEST_NUMBER, as_number, as_plain_text, as_text, as_xml_text
from cardgen.render.text.line_breaking import MIN_POINTS, Align
from cardgen.render.text.markup import Emphasis
from cardgen.svg.allowlist import MARKUP, SLOT
from cardgen.units import Rect

_Choice = TypeVar("_Choice", bound=str)
_Call = TypeVar("_Call", "TextCall", "ImageCall")

_SLOT_START = f"<{SLOT}\t"
"""With a tab, so that it differs from what a cell might say about it."""
_MARKUP_START = f'<tspan\t{MARKUP}="'
_PLAIN_TYPES = frozenset((str, int, float, bool, NoneType))
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_ALIGNS: dict[str, Align] = {"left": "left", "center": "center", "right": "right", "justify": "start"}


class BadArgument(ValueError):
    """A template passed a value that cannot be used.

    `value` is kept if it is text, to find the cell that it is from.
    """

    def __init__(self, message: str, hint: str, value: object = "") -> None:
        super().__init__(message)
        self.hint = hint
        self.value = value if isinstance(value, str) else ""


class TextCall(NamedTuple):
    """The arguments of a `text()` call. Sizes are in points. A blank `font` or `fill`, or `weight` 0, is inherited."""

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
    justify: bool = False
    hyphenate: bool = False
    language: str = ""
    features: Features = ()
    paragraph_spacing: float = 0
    lists: bool = False
    emphasis: tuple[Emphasis, ...] = ()
    """The bold and italic words of workbook cells in it, as positions in its trimmed text."""

    @property
    def look(self) -> tuple[object, ...]:
        """All that says how its text is set: every field but `text`, `box` and `emphasis`."""
        return self[2:-1]

    def with_text(self, text: str, emphasis: tuple[Emphasis, ...]) -> "TextCall":
        """As `_replace`, which is too slow for every text of every card."""
        return TextCall._make((text, *self[1:-1], emphasis))


class ImageCall(NamedTuple):
    """The arguments of an `image()`, `icon()` or `face()` call."""

    name: str
    box: Rect
    fit: str
    icon: bool = False
    fill: str = ""
    face: Face | None = None


DrawCall = TextCall | ImageCall


class TemplateFunctions:
    """`text`, `icon`, `image`, `face` and the `markup` filter, as docs/templates.md and docs/text.md describe them.

    `record` keeps a call and returns its number. `emphasis` finds the bold and italic words of cells in a text.
    `find_design` finds a card that has been drawn, and so a card's own template has none.
    """

    def __init__(
        self,
        record: Callable[[DrawCall], int],
        emphasis: Callable[[str], tuple[Emphasis, ...]],
        find_design: Callable[[str, Span | None], Design | None] | None = None,
    ) -> None:
        self._record, self._emphasis, self._find_design = record, emphasis, find_design

    def text(self, value: Any, *args: Any, **kwargs: Any) -> Markup:
        words, blank = _words(value), _checked_once(text_call, "", *args, **kwargs)
        return self._slot(blank.with_text(words, self._emphasis(words.strip()) if blank.markup else ()))

    def markup(self, value: Any) -> Markup:
        """A `<tspan>` whose text is read as markup where it is set."""
        text = _words(value).strip()
        spans = self._emphasis(text)
        emphasis = " ".join(f"{start}-{end}{'b' * bold}{'i' * italic}" for start, end, bold, italic in spans)
        return Markup(f'{_MARKUP_START}{emphasis}">{{}}</tspan>').format(as_xml_text(text))

    def icon(self, name: Any, x: Any, y: Any, size: Any, *, fill: Any = "") -> Markup:
        return self._slot(_checked_once(_icon_call, name, x, y, size, fill))

    def image(self, file: Any, x: Any, y: Any, width: Any, height: Any, fit: Any = "contain") -> Markup:
        fit = _choice("fit", fit, ("contain", "cover", "stretch"))
        return self._slot(ImageCall(as_plain_text(file).strip(), _box(x, y, width, height), fit))

    def face(self, card: Any, x: Any, y: Any, width: Any, turn: Any = 0, side: Any = "front") -> Markup:
        if self._find_design is None:
            raise BadArgument("a card cannot draw itself, or another card", "use face() on a board, a page or a box")
        name, place, side = as_plain_text(card), current_line(), _choice("side", side, ("front", "back"))
        if "/" not in name:
            raise BadArgument(f"{quoted(name)} does not name a deck and a card", "write DECK/CARD or DECK/VARIANT/CARD")
        if (design := self._find_design(name, place.span() if place else None)) is None:
            return Markup()
        if (face := design.front if side == "front" else design.back) is None:
            raise BadArgument(f"{quoted(design.card.name)} has no back", "draw its front, or give its deck a `back`")
        box = _box(x, y, width, _positive("width", width) * face.size.height / face.size.width)
        slot = self._slot(ImageCall(name, box, "stretch", face=face))
        return Markup('<g transform="rotate({:f} {:f} {:f})">{}</g>').format(_number("turn", turn), *box.center, slot)

    def _slot(self, call: DrawCall) -> Markup:
        number = self._record(call)
        if number >= limits.TEMPLATE_CALLS:
            raise BudgetExceeded(f"draws more than the limit of {limits.TEMPLATE_CALLS:,} texts and pictures a card")
        return _slot_markup(number)


def cell_filters(not_a_number: Callable[[str], None]) -> dict[str, Callable[..., Any]]:
    """The filters `int`, `float` and `flag`.

    Jinja's own `int` and `float` take any other text for 0. That is reported, unless the template gives a default and
    the text shows no number. So is a cell's fraction that `int` would drop.
    """

    def checked(convert: Callable[..., Any]) -> Callable[..., Any]:
        def number(value: Any, *args: Any, **kwargs: Any) -> Any:
            if isinstance(value, str) and value.strip() and len(args) < 2 and "base" not in kwargs:
                read = exact_number(value.strip())
                unread = read is None and (looks_like_number(value) or not (args or kwargs))
                if unread or (convert is do_int and (type(read) is float or _THOUSANDS.fullmatch(value))):
                    not_a_number(value)
                value = read
            return convert(value, *args, **kwargs)

        return number

    return {"int": checked(do_int), "float": checked(do_float), "flag": lambda value: _flag("a flag", value)}


def _checked_once(check: Callable[..., _Call], /, *args: Any, **kwargs: Any) -> _Call:
    """Call `check`. Most calls have the same plain arguments on card after card, and their result is cached."""
    plain = _PLAIN_TYPES.issuperset(map(type, (*args, *kwargs.values())))
    call: _Call = (_cached_call if plain else operator.call)(check, *args, **kwargs)
    return call


_cached_call: Callable[..., Any] = lru_cache(maxsize=1024, typed=True)(operator.call)


def text_call(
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
    hyphenate: Any = False,
    lang: Any = "",
    features: Any = "",
    paragraph_spacing: Any = 0,
    lists: Any = False,
) -> TextCall:
    """Check the arguments of `text()`. Raises BadArgument."""
    points = _positive("size", size)
    side = "" if align is None else _choice("align", align, list(_ALIGNS))
    return TextCall(
        value,
        _box(x, y, width, height),
        points,
        min(points, MIN_POINTS if min_size is None else _positive("min_size", min_size)),
        as_plain_text(font),
        _weight(weight),
        _flag("italic", italic),
        as_plain_text(fill).strip(),
        _ALIGNS.get(side, "start"),
        _choice("valign", valign, ("top", "middle", "bottom")),
        _positive("line_height", line_height),
        _flag("markup", markup),
        _number("letter_spacing", letter_spacing),
        _choice("overflow", overflow, ("error", "cut")) == "cut",
        side == "justify",
        _flag("hyphenate", hyphenate),
        _language(lang),
        _features(features),
        _number("paragraph_spacing", paragraph_spacing),
        _flag("lists", lists),
    )


def _icon_call(name: Any, x: Any, y: Any, size: Any, fill: Any) -> ImageCall:
    side = _positive("size", size)
    return ImageCall(as_plain_text(name).strip(), _box(x, y, side, side), "contain", True, as_plain_text(fill))


@cache
def _slot_markup(number: int) -> Markup:
    return Markup(f'{_SLOT_START}n="{number}"/>')


def _words(value: Any) -> str:
    if _SLOT_START in (value if isinstance(value, str) else as_text(value).replace("\\t", "\t")):
        hint = 'to put an icon in a line of text, write its name in braces: text("Gain {star}", ..., markup=true)'
        raise BadArgument("text() prints words, and cannot hold a call of icon(), image() or text()", hint)
    if isinstance(value, Markup) and _MARKUP_START in value:
        raise BadArgument("the markup filter is for SVG's own text, once", "in text(), write markup=true in its place")
    return as_plain_text(value)


def _language(value: Any) -> str:
    code = as_plain_text(value).strip()
    if code and not LANGUAGE.fullmatch(code):
        raise BadArgument(f"lang cannot be {quoted(code)}", LANGUAGE_HINT, value)
    return code


def _features(value: Any) -> Features:
    text = " ".join(map(as_plain_text, value)) if isinstance(value, list | tuple) else as_plain_text(value)
    features = parse_features(text) if text else ()
    if features is None:
        raise BadArgument(f"features cannot be {quoted(text)}", FEATURES_HINT, value)
    return features


def _box(x: Any, y: Any, width: Any, height: Any) -> Rect:
    return Rect(_number("x", x), _number("y", y), _positive("width", width), _positive("height", height))


def _number(name: str, value: Any) -> float:
    number = as_number(value)
    if number is None or not abs(number) <= LARGEST_NUMBER:
        raise BadArgument(
            f"{name} cannot be {quoted(as_text(value) or str(value))}", "give a number, with no unit", value
        )
    return number


def _positive(name: str, value: Any) -> float:
    number = _number(name, value)
    if number < 1 / LARGEST_NUMBER and not isinstance(value, Undefined):
        raise BadArgument(f"{name} cannot be {number:g}", "give a number above 0", value)
    return number or 1.0


def _choice(name: str, value: Any, choices: Sequence[_Choice]) -> _Choice:
    word = (as_text(value) or str(value)).strip().lower()
    if word not in choices:
        raise BadArgument(f"{name} cannot be {quoted(word)}", suggest(word, choices), value)
    return next(choice for choice in choices if choice == word)


def _weight(value: Any) -> int:
    if value is None or value == "":
        return 0
    if isinstance(value, str) and not value.strip().isdecimal():
        return WEIGHTS[_choice("weight", value.replace("-", ""), list(WEIGHTS))]
    return round(min(_positive("weight", value), 1000))


def _flag(name: str, value: Any) -> bool:
    flag = parse_flag(value) if isinstance(value, str) else bool(value)
    if flag is None:
        raise BadArgument(f"{name} cannot be {quoted(value)}", "write yes or no, true or false, 1 or 0, or x", value)
    return flag
