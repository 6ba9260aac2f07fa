"""Excel's dates and times, which are numbers of days."""

from collections.abc import Sequence
from datetime import datetime, timedelta

# Not from `calendar`, whose names follow the locale of whoever builds.
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_LAST_DAY = 2_950_000


def is_date(tokens: Sequence[str]) -> bool:
    return any(_unit(token) for token in tokens)


def _unit(token: str) -> str:
    letters = set(token.strip("[]"))
    return letters.pop() if len(letters) == 1 and letters <= set("ymdhs") else ""


def show_date(days: float, tokens: Sequence[str], locale: str, from_1904: bool) -> str | None:
    """None if the number is no date, or if the format needs another language or calendar."""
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
        unit = _unit(token)
        if token.startswith("[") and unit in _SECONDS:
            parts.append(str(seconds // _SECONDS[unit]).zfill(len(token) - 2))
        elif token in ("am/pm", "a/p"):
            parts.append(token.upper().split("/")[moment.hour >= 12])
        elif token.startswith("[") or token in ("e", "g", "b") or (unit in ("m", "d") and token[2:] and not english):
            return None
        elif unit:
            parts.append(_field(moment, token, _is_minutes(tokens, place), "am/pm" in tokens or "a/p" in tokens))
        else:
            parts.append(next(decimals, "0") if token == "0" else token.removeprefix('"'))
    return "".join(parts)


def _is_minutes(tokens: Sequence[str], place: int) -> bool:
    """`m` is the month, except after hours or before seconds."""
    before = next(filter(None, map(_unit, reversed(tokens[:place]))), "")
    after = next(filter(None, map(_unit, tokens[place + 1 :])), "")
    return before == "h" or after == "s"


def _field(moment: datetime, token: str, minutes: bool, twelve_hours: bool) -> str:
    unit, length = token[0], len(token)
    if unit == "y":
        return str(moment.year)[0 if length > 2 else 2 :]
    if length > 2 and unit in "md":
        name = _MONTHS.split()[moment.month - 1] if unit == "m" else _DAYS.split()[moment.weekday()]
        return name[:3] if length == 3 else name[0] if token == "mmmmm" else name
    hour = (moment.hour % 12 or 12) if twelve_hours else moment.hour
    numbers = {"d": moment.day, "h": hour, "m": moment.minute if minutes else moment.month, "s": moment.second}
    return str(numbers[unit]).zfill(min(length, 2))
