"""Shows a number, a date or text in one of Excel's number formats, as a spreadsheet would."""

import math
import operator
import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

# Not from `calendar`, whose names follow the locale of whoever builds.
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_LAST_DAY = 2_950_000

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
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?")
_LONGEST_CODE = 255


class UnknownFormat(Exception):
    """The format is one that this module cannot show, or the value has no form in it."""


class _FormatSection(NamedTuple):
    """One of the parts of a format that semicolons separate.

    `tokens` are signs with a meaning, in lower case, and literal text with a `"` before it.
    """

    tokens: tuple[str, ...]
    condition: tuple[str, float] | None
    locale: str


def show_number(value: float, code: str, from_1904: bool = False) -> str:
    """A number or a date in the format `code`. Raises UnknownFormat."""
    if code in ("General", "@", ""):
        return show_general(value)
    if len(code) > _LONGEST_CODE or not math.isfinite(value):
        raise UnknownFormat
    section, signed = _choose_section(value, _parse_format(code))
    if _is_date(section.tokens):
        if (text := _show_date(value, section.tokens, section.locale, from_1904)) is None:
            raise UnknownFormat
        return text
    if any(token[0] == "[" or (token.isalpha() and token != "general") for token in section.tokens):
        raise UnknownFormat
    text = " ".join(_show_unsigned(abs(value), section.tokens).split())
    return f"-{text}" if signed and value < 0 and re.search("[1-9]", text.partition("/")[0]) else text


def show_iso_date(text: str, code: str) -> str:
    """A date, a time or both, written as in ISO 8601, in the format `code`. Raises UnknownFormat."""
    # Spreadsheets have no days before 1900, and show such a date as it is written.
    if code in ("General", "@", "") or (text[4:5] == "-" and text < "1899-12-30"):
        return text.removesuffix("Z").removesuffix("T00:00:00").replace("T", " ").strip()
    start = datetime(1899, 12, 30)
    try:
        moment = datetime.fromisoformat(text if text[4:5] == "-" else f"1899-12-30T{text.removeprefix('T')}")
    except ValueError:
        raise UnknownFormat from None
    days = (moment.replace(tzinfo=None) - start) / timedelta(days=1)
    return show_number(days - 1 if 2 <= days < 61 else days, code)  # Excel counts a 29 February 1900.


def show_text(text: str, code: str) -> str:
    """Text in the format `code`, where `@` stands for it. Most formats leave text as it is."""
    if "@" not in code or code == "@" or len(code) > _LONGEST_CODE or code.count("@") > 1:
        return text
    tokens = _parse_format(code)[-1].tokens
    return "".join(text if token == "@" else _literal(token) for token in tokens) if "@" in tokens else text


def show_general(value: float) -> str:
    """A number with no format, as a column of ordinary width shows it."""
    if value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    digits = 10 if abs(value) < 1e6 else 15
    return f"{Decimal(f'{value:.{digits}g}'):f}" if 1e-9 <= abs(value) < 1e15 else f"{value:.15G}"


@lru_cache(maxsize=256)
def _parse_format(code: str) -> tuple[_FormatSection, ...]:
    sections = [_FormatSection((), None, "")]
    for token in _TOKEN.findall(code):
        last = sections[-1]
        if token == ";":
            sections.append(_FormatSection((), None, ""))
        elif condition := _CONDITION.fullmatch(token):
            sections[-1] = last._replace(condition=(condition[1], float(condition[2])))
        elif token.startswith("[$"):
            currency, _, locale = token[2:-1].partition("-")
            sections[-1] = last._replace(tokens=(*last.tokens, f'"{currency}'), locale=locale or last.locale)
        elif not _COLOR.fullmatch(token):
            sections[-1] = last._replace(tokens=(*last.tokens, _normalize_token(token)))
    return tuple(sections)


def _normalize_token(token: str) -> str:
    if token[0] in '"\\':
        return '"' + (token[1:-1] if token[0] == '"' else token[1:])
    if token[0] in "_*":
        return '"'
    return token.lower() if token[0].lower() in "[0#?.,%/@123456789ymdhsegb" or len(token) > 1 else f'"{token}'


def _literal(token: str) -> str:
    return token.removeprefix('"')


def _choose_section(value: float, sections: Sequence[_FormatSection]) -> tuple[_FormatSection, bool]:
    """The section for a value, and whether a minus is still to be written."""
    sections = [section for section in sections[:3] if "@" not in section.tokens] or [
        _FormatSection(("general",), None, "")
    ]
    if any(section.condition for section in sections):
        for section in sections:
            if section.condition is None:
                return section, True
            sign, bound = section.condition
            if _COMPARISONS[sign](value, bound):
                return section, not (sign[0] == "<" and bound <= 0)
        raise UnknownFormat
    if value < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if value == 0 and len(sections) > 2 else 0], True


def _show_unsigned(value: float, tokens: Sequence[str]) -> str:
    if "general" in tokens or not any(token in _DIGITS for token in tokens):
        return "".join(show_general(value) if token == "general" else _literal(token) for token in tokens)
    number = Decimal(f"{value:.15g}").scaleb(2 * tokens.count("%"))
    if marker := next((token for token in tokens if token in ("e+", "e-")), None):
        return _show_scientific(number, tokens[: tokens.index(marker)], marker, tokens[tokens.index(marker) + 1 :])
    return _show_fraction(number, tokens) if "/" in tokens else _show_decimal(number, tokens)


def _show_decimal(number: Decimal, tokens: Sequence[str]) -> str:
    signs = "".join(token for token in tokens if token in (*_DIGITS, ",", "."))
    number = number.scaleb(-3 * (len(signs) - len(signs.rstrip(","))))
    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = ([token for token in part if token != ","] for part in (tokens[:point], tokens[point + 1 :]))
    places = sum(token in _DIGITS for token in after)
    rounded = number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, Context(prec=1200))
    whole, _, decimals = f"{rounded:f}".partition(".")
    text = _show_whole(whole.lstrip("0"), before, grouped=re.search("[0#?],+[0#?]", signs) is not None)
    digits = iter(decimals.rstrip("0"))
    tail = (next(digits, "0" if token == "0" else "") if token in _DIGITS else _literal(token) for token in after)
    return text + "." + "".join(tail) if "." in tokens else text


def _show_whole(digits: str, tokens: Sequence[str], grouped: bool = False) -> str:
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


def _show_scientific(number: Decimal, mantissa: Sequence[str], marker: str, exponent: Sequence[str]) -> str:
    step = max(1, sum(token in _DIGITS for token in mantissa[: mantissa.index(".") if "." in mantissa else None]))
    power = number.adjusted() // step * step if number else 0
    if _show_decimal(number.scaleb(-power), mantissa).startswith("1" + "0" * step):
        power += step
    sign = "-" if power < 0 else "+" if marker == "e+" else ""
    return f"{_show_decimal(number.scaleb(-power), mantissa)}E{sign}{_show_whole(str(abs(power)), exponent)}"


def _show_fraction(number: Decimal, tokens: Sequence[str]) -> str:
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


def _is_date(tokens: Sequence[str]) -> bool:
    return any(_date_unit(token) for token in tokens)


def _date_unit(token: str) -> str:
    letters = set(token.strip("[]"))
    return letters.pop() if len(letters) == 1 and letters <= set("ymdhs") else ""


def _show_date(days: float, tokens: Sequence[str], locale: str, from_1904: bool) -> str | None:
    """A count of days as a date or a time. None if it is no date, or the format needs another language or calendar."""
    if not 0 <= days < _LAST_DAY:
        return None
    places = min(3, tokens.count("0"))
    ticks = round(days * 86400 * 10**places)
    seconds, decimals = ticks // 10**places, iter(str(ticks % 10**places).zfill(places))
    # Excel takes 1900 for a leap year, so its first two months are a day off.
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if days < 60 else 30)
    moment = start + timedelta(seconds=seconds)
    english = locale.lower().startswith(("en", "x-sys", "f800", "f400")) or locale[-2:] in ("", "09")
    parts = []
    for place, token in enumerate(tokens):
        unit = _date_unit(token)
        if token.startswith("[") and unit in _SECONDS:
            parts.append(str(seconds // _SECONDS[unit]).zfill(len(token) - 2))
        elif token in ("am/pm", "a/p"):
            parts.append(token.upper().split("/")[moment.hour >= 12])
        elif token.startswith("[") or token in ("e", "g", "b") or (unit in ("m", "d") and token[2:] and not english):
            return None
        elif unit:
            parts.append(_date_field(moment, token, _is_minutes(tokens, place), "am/pm" in tokens or "a/p" in tokens))
        else:
            parts.append(next(decimals, "0") if token == "0" else token.removeprefix('"'))
    return "".join(parts)


def _is_minutes(tokens: Sequence[str], place: int) -> bool:
    """`m` is the month, except after hours or before seconds."""
    before = next(filter(None, map(_date_unit, reversed(tokens[:place]))), "")
    after = next(filter(None, map(_date_unit, tokens[place + 1 :])), "")
    return before == "h" or after == "s"


def _date_field(moment: datetime, token: str, minutes: bool, twelve_hours: bool) -> str:
    unit, length = token[0], len(token)
    if unit == "y":
        return str(moment.year)[0 if length > 2 else 2 :]
    if length > 2 and unit in "md":
        name = _MONTHS.split()[moment.month - 1] if unit == "m" else _DAYS.split()[moment.weekday()]
        return name[:3] if length == 3 else name[0] if token == "mmmmm" else name
    hour = (moment.hour % 12 or 12) if twelve_hours else moment.hour
    numbers = {"d": moment.day, "h": hour, "m": moment.minute if minutes else moment.month, "s": moment.second}
    return str(numbers[unit]).zfill(min(length, 2))
