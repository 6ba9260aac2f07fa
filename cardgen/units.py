"""Points, sizes and rectangles, and lengths as people write them. Everything is millimeters until the PDF writer."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

MM_PER_INCH = 25.4
MM_PER_POINT = MM_PER_INCH / 72

Point = tuple[float, float]
"""An x and a y: a place, or a step from one place to another."""


class Size(NamedTuple):
    """A width and a height."""

    width: float
    height: float

    def turned(self) -> "Size":
        return Size(self.height, self.width)

    def grown(self, edge: float) -> "Size":
        """This size with `edge` added on all four sides."""
        return Size(self.width + 2 * edge, self.height + 2 * edge)

    def __str__(self) -> str:
        return f"{round(self.width, 2):g} x {round(self.height, 2):g} mm"


class Rect(NamedTuple):
    """A rectangle by its top-left corner; y grows downward."""

    x: float
    y: float
    width: float
    height: float

    @staticmethod
    def around(points: Iterable[Point]) -> "Rect":
        """The smallest upright rectangle that holds these points."""
        xs, ys = zip(*points, strict=True)
        return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def center(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def corners(self) -> tuple[Point, ...]:
        """Clockwise from the top left."""
        x, y, width, height = self
        return (x, y), (x + width, y), (x + width, y + height), (x, y + height)

    def meets(self, other: "Rect") -> bool:
        (x, y, width, height), (left, top, across, down) = self, other
        return x < left + across and left < x + width and y < top + down and top < y + height

    def grown(self, edge: float) -> "Rect":
        return Rect(self.x - edge, self.y - edge, self.width + 2 * edge, self.height + 2 * edge)


def inches(width: float, height: float) -> Size:
    return Size(round(width * MM_PER_INCH, 6), round(height * MM_PER_INCH, 6))


_UNITS = {"mm": 1.0, "cm": 10.0} | dict.fromkeys(("in", "inch", "inches", '"', "”", "″"), MM_PER_INCH)
_LONGEST_SIDE = 5_000
"""As in `limits`, which this module may not import."""
_NUMBER = r"((?:\d{1,4}[ -])?\d{1,3}/[1-9]\d{0,2}|(?:\d{1,4} ?)?[¼½¾⅛⅜⅝⅞]|\d{1,9}(?:[.,]\d*)?|[.,]\d+)"
_UNIT = f"({'|'.join(_UNITS)})"
_LENGTH = re.compile(rf"([-+]?){_NUMBER}\s*{_UNIT}?")
_SIZE = re.compile(rf"{_NUMBER}\s*{_UNIT}?\s*[x×]\s*{_NUMBER}\s*{_UNIT}")


def _millimeters(number: str, unit: str) -> float:
    """`number` is a decimal, or a fraction such as `5/8`, `2 1/2` or `2½`."""
    if "/" in number:
        *whole, above, below = map(int, re.split("[ /-]", number))
        if above >= below:
            raise ValueError("put a space between a whole number and its fraction, like 2 1/2 in")
        value = sum(whole) + above / below
    elif number[-1].isdecimal() or number[-1] in ".,":
        value = float(number.replace(",", "."))
    else:
        value = int(number[:-1] or 0) + unicodedata.numeric(number[-1])
    return round(value * _UNITS[unit], 6)


def _refuse_two_readings(number: str, unit: str, most: float) -> None:
    """Raise ValueError if a number's point or comma could mark thousands, and so give at most `most` mm."""
    match = re.fullmatch(r"([1-9]\d{0,2})[.,](\d{3})", number)
    if match and _millimeters(match[1] + match[2], unit) <= most:
        decimal = f"{match[1]}.{match[2]}0" if match[2][2] != "0" else f"{float(number.replace(',', '.')):g}"
        raise ValueError(f"{number} can be read two ways: write {match[1]}{match[2]} or {decimal}, whichever is meant")


def parse_length(text: str, *, signed: bool = False, plausible: float = 0) -> float:
    """Read `3mm`, `0.125in` or `1/8 in`. Only zero may leave out its unit. A ValueError's text is the hint.

    `1,200mm` is refused as unclear if a length of 1200 mm is `plausible`, which is the most that could be meant.
    """
    match = _LENGTH.fullmatch(text.strip().lower())
    if match is None or (match[3] is None and _millimeters(match[2], "mm") != 0):
        raise ValueError("write a number and its unit, like 3mm, 0.3cm or 0.125in")
    _refuse_two_readings(match[2], match[3] or "mm", plausible)
    length = _millimeters(match[2], match[3] or "mm")
    if match[1] != "-" or length == 0:
        return length
    if not signed:
        raise ValueError("write a length of zero or more, like 3mm")
    return -length


def parse_size(text: str, named: Mapping[str, Size]) -> Size:
    """Read one of `named`, or `63 x 88 mm`. A ValueError's text is the hint."""
    words = text.strip().lower()
    if words in named:
        return named[words]
    match = _SIZE.fullmatch(words)
    if match is None:
        example = "a size with its unit, like 63 x 88 mm"
        raise ValueError(f"write {', '.join(named)}, or {example}" if named else f"write {example}")
    sides = (match[1], match[2] or match[4]), (match[3], match[4])
    for number, unit in sides:
        _refuse_two_readings(number, unit, _LONGEST_SIDE)
    size = Size(*(_millimeters(*side) for side in sides))
    if min(size) < 1:
        raise ValueError("make both sides at least 1 mm")
    return size


def parse_offset(text: str) -> Point:
    """Read `1.5mm,-0.5mm`. A ValueError's text is the hint."""
    try:
        right, down = (parse_length(part, signed=True) for part in text.split(","))
    except ValueError:
        raise ValueError("write two lengths, right and down, like 1.5mm,-0.5mm") from None
    return right, down


def column_letters(index: int) -> str:
    """A spreadsheet's name for a column that is counted from 0: A to Z, and then AA."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
