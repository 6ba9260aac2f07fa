"""Excel's number formats (ECMA-376 part 1, 18.8.31), with a point for decimals and a comma for thousands."""

import math
import operator
import re
from collections.abc import Mapping, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from cardgen.spec.workbooks.dates import is_date, show_date

# Excel shows 14, 22 and the East Asian dates in the order of the computer's region, which the file does not record.
BUILT_IN: Mapping[str, str] = {
    **dict.fromkeys(map(str, (14, *range(27, 32), 36, *range(50, 59))), "yyyy-mm-dd"),
    "0": "General",
    "1": "0",
    "2": "0.00",
    "3": "#,##0",
    "4": "#,##0.00",
    "5": "$#,##0;($#,##0)",
    "6": "$#,##0;($#,##0)",
    "7": "$#,##0.00;($#,##0.00)",
    "8": "$#,##0.00;($#,##0.00)",
    "9": "0%",
    "10": "0.00%",
    "11": "0.00E+00",
    "12": "# ?/?",
    "13": "# ??/??",
    "15": "d-mmm-yy",
    "16": "d-mmm",
    "17": "mmm-yy",
    "18": "h:mm AM/PM",
    "19": "h:mm:ss AM/PM",
    "20": "h:mm",
    "21": "h:mm:ss",
    "22": "yyyy-mm-dd h:mm",
    "37": "#,##0;(#,##0)",
    "38": "#,##0;(#,##0)",
    "39": "#,##0.00;(#,##0.00)",
    "40": "#,##0.00;(#,##0.00)",
    "41": "#,##0;(#,##0);-",
    "42": "$#,##0;$(#,##0);$-",
    "43": "#,##0.00;(#,##0.00);-",
    "44": "$#,##0.00;$(#,##0.00);$-",
    "45": "mm:ss",
    "46": "[h]:mm:ss",
    "47": "mm:ss.0",
    "48": "##0.0E+0",
    "49": "@",
}

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[-+]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)\]")
_COLOR = re.compile(r"\[(black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]", re.IGNORECASE)
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}
_DIGITS = ("0", "#", "?")
_LONGEST_CODE = 255


class UnknownFormat(Exception):
    """The format is one that this module cannot show, or the value has no form in it."""


class _Section(NamedTuple):
    """`tokens` are signs with a meaning, in lower case, and literal text with a `"` before it."""

    tokens: tuple[str, ...]
    condition: tuple[str, float] | None
    locale: str


def general(value: float) -> str:
    """As a column of ordinary width shows a number with no format."""
    if value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    digits = 10 if abs(value) < 1e6 else 15
    return f"{Decimal(f'{value:.{digits}g}'):f}" if 1e-9 <= abs(value) < 1e15 else f"{value:.15G}"


def show_text(text: str, code: str) -> str:
    if "@" not in code or code == "@" or len(code) > _LONGEST_CODE or code.count("@") > 1:
        return text
    tokens = _sections(code)[-1].tokens
    return "".join(text if token == "@" else _literal(token) for token in tokens) if "@" in tokens else text


def show_number(value: float, code: str, from_1904: bool = False) -> str:
    if code in ("General", "@", ""):
        return general(value)
    if len(code) > _LONGEST_CODE or not math.isfinite(value):
        raise UnknownFormat
    section, signed = _choose(value, _sections(code))
    if is_date(section.tokens):
        if (text := show_date(value, section.tokens, section.locale, from_1904)) is None:
            raise UnknownFormat
        return text
    if any(token[0] == "[" or (token.isalpha() and token != "general") for token in section.tokens):
        raise UnknownFormat
    text = " ".join(_unsigned(abs(value), section.tokens).split())
    return f"-{text}" if signed and value < 0 and re.search("[1-9]", text.partition("/")[0]) else text


@lru_cache(maxsize=256)
def _sections(code: str) -> tuple[_Section, ...]:
    sections = [_Section((), None, "")]
    for token in _TOKEN.findall(code):
        last = sections[-1]
        if token == ";":
            sections.append(_Section((), None, ""))
        elif condition := _CONDITION.fullmatch(token):
            sections[-1] = last._replace(condition=(condition[1], float(condition[2])))
        elif token.startswith("[$"):
            currency, _, locale = token[2:-1].partition("-")
            sections[-1] = last._replace(tokens=(*last.tokens, f'"{currency}'), locale=locale or last.locale)
        elif not _COLOR.fullmatch(token):
            sections[-1] = last._replace(tokens=(*last.tokens, _normal(token)))
    return tuple(sections)


def _normal(token: str) -> str:
    if token[0] in '"\\':
        return '"' + (token[1:-1] if token[0] == '"' else token[1:])
    if token[0] in "_*":
        return '"'
    return token.lower() if token[0].lower() in "[0#?.,%/@123456789ymdhsegb" or len(token) > 1 else f'"{token}'


def _literal(token: str) -> str:
    return token.removeprefix('"')


def _choose(value: float, sections: Sequence[_Section]) -> tuple[_Section, bool]:
    """The section for a value, and whether a minus is still to be written."""
    sections = [section for section in sections[:3] if "@" not in section.tokens] or [_Section(("general",), None, "")]
    if any(section.condition for section in sections):
        for section in sections:
            if section.condition is None:
                return section, True
            sign, bound = section.condition
            if _TESTS[sign](value, bound):
                return section, not (sign[0] == "<" and bound <= 0)
        raise UnknownFormat
    if value < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if value == 0 and len(sections) > 2 else 0], True


def _unsigned(value: float, tokens: Sequence[str]) -> str:
    if "general" in tokens or not any(token in _DIGITS for token in tokens):
        return "".join(general(value) if token == "general" else _literal(token) for token in tokens)
    number = Decimal(f"{value:.15g}").scaleb(2 * tokens.count("%"))
    if mark := next((token for token in tokens if token in ("e+", "e-")), None):
        return _scientific(number, tokens[: tokens.index(mark)], mark, tokens[tokens.index(mark) + 1 :])
    return _fraction(number, tokens) if "/" in tokens else _decimal(number, tokens)


def _decimal(number: Decimal, tokens: Sequence[str]) -> str:
    signs = "".join(token for token in tokens if token in (*_DIGITS, ",", "."))
    number = number.scaleb(-3 * (len(signs) - len(signs.rstrip(","))))
    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = ([token for token in part if token != ","] for part in (tokens[:point], tokens[point + 1 :]))
    places = sum(token in _DIGITS for token in after)
    rounded = number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, Context(prec=1200))
    whole, _, decimals = f"{rounded:f}".partition(".")
    text = _whole(whole.lstrip("0"), before, grouped=re.search("[0#?],+[0#?]", signs) is not None)
    digits = iter(decimals.rstrip("0"))
    tail = (next(digits, "0" if token == "0" else "") if token in _DIGITS else _literal(token) for token in after)
    return text + "." + "".join(tail) if "." in tokens else text


def _whole(digits: str, tokens: Sequence[str], grouped: bool = False) -> str:
    """Digits fill their places from the right, and the first place takes all that are left."""
    places = [place for place, token in enumerate(tokens) if token in _DIGITS]
    parts = ["" if token in _DIGITS else _literal(token) for token in tokens]
    if not places:
        return "".join(parts) + digits
    digits = digits.zfill(next((len(places) - n for n, place in enumerate(places) if tokens[place] == "0"), 0))
    for power, digit in enumerate(reversed(digits)):
        place = places[max(0, len(places) - 1 - power)]
        parts[place] = digit + ("," if grouped and power and power % 3 == 0 else "") + parts[place]
    return "".join(parts)


def _scientific(number: Decimal, mantissa: Sequence[str], mark: str, exponent: Sequence[str]) -> str:
    step = max(1, sum(token in _DIGITS for token in mantissa[: mantissa.index(".") if "." in mantissa else None]))
    power = number.adjusted() // step * step if number else 0
    if _decimal(number.scaleb(-power), mantissa).startswith("1" + "0" * step):
        power += step
    sign = "-" if power < 0 else "+" if mark == "e+" else ""
    return f"{_decimal(number.scaleb(-power), mantissa)}E{sign}{_whole(str(abs(power)), exponent)}"


def _fraction(number: Decimal, tokens: Sequence[str]) -> str:
    form = re.fullmatch(r"([0#?]+ +)?[0#?]+/([0#?]{1,9}|[1-9]\d{0,8})", "".join(map(_literal, tokens)).strip())
    if form is None:
        raise UnknownFormat
    if form[2][0] in _DIGITS:
        top, bottom = Fraction(number).limit_denominator(10 ** len(form[2]) - 1).as_integer_ratio()
    else:
        top, bottom = int(number * int(form[2]) + Decimal("0.5")), int(form[2])
    if not form[1]:
        return f"{top}/{bottom}"
    whole, top = divmod(top, bottom)
    return f"{whole or ''} {top}/{bottom}" if top else str(whole)
