"""Parses SVG's numbers, lengths, transforms and colors."""

import math
import re
from contextlib import suppress
from functools import lru_cache

from cardgen.svg.matrix import IDENTITY, Matrix, rotation, scaling, translation
from cardgen.units import MM_PER_INCH, Rect

RGB = tuple[int, int, int]

PX_PER_MM = 96 / MM_PER_INCH
_MM = {"mm": 1.0, "cm": 10.0, "in": MM_PER_INCH, "pt": MM_PER_INCH / 72, "pc": MM_PER_INCH / 6, "q": 0.25}
_LARGEST = 1e9
_DIGITS = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(_DIGITS, re.ASCII)
_LENGTH = re.compile(rf"\s*({_DIGITS})(px|mm|cm|in|pt|pc|q|r?em|ex|%)?\s*", re.ASCII | re.IGNORECASE)
_STEP = re.compile(r"(?<!\w)(\w++)\s*+\(([^()]*+)\)")
_NAMED_SIZES = {
    "xx-small": "9",
    "x-small": "10",
    "small": "13",
    "medium": "16",
    "large": "18",
    "x-large": "24",
    "xx-large": "32",
    "xxx-large": "48",
    "initial": "16",
    "smaller": "83.3%",
    "larger": "120%",
}
_HEX = re.compile(r"#([0-9a-fA-F]{6})")


def parse_numbers(text: str) -> list[float]:
    """A list of numbers. Raises ValueError if there is anything else in the text."""
    numbers = [float(found) for found in _NUMBER.findall(text)]
    if _NUMBER.sub("", text).replace(",", "").strip() or any(abs(number) > _LARGEST for number in numbers):
        raise ValueError(text)
    return numbers


def parse_measure(text: str, per_mm: float = PX_PER_MM, whole: float = 0, em: float = 16) -> float:
    """A length in user units, `per_mm` of which make a millimeter; `whole` is 100%. Raises ValueError."""
    match = _LENGTH.fullmatch(text)
    if match is None or abs(value := float(match[1])) > _LARGEST:
        raise ValueError(text)
    unit = (match[2] or "px").lower()
    if unit in _MM:
        return value * _MM[unit] * per_mm
    return value * {"px": 1, "em": em, "rem": 16, "ex": em / 2, "%": whole / 100}[unit]


def measure(text: str, whole: float = 1, em: float = 16) -> float:
    """A length or a share, which is 0 if it is neither."""
    with suppress(ValueError):
        return parse_measure(text, whole=whole, em=em)
    return 0


def font_size(text: str) -> str:
    """A size or its name, as a length. Raises ValueError."""
    size = _NAMED_SIZES.get(text, text)
    parse_measure(size)
    return size


def has_real_unit(text: str) -> bool:
    """Whether a length is in a unit of paper, such as mm or pt."""
    return text.strip().lower().endswith(tuple(_MM))


def parse_view_box(text: str) -> Rect:
    """The rectangle of a `viewBox`. Raises ValueError."""
    numbers = parse_numbers(text)
    if len(numbers) != 4 or min(numbers[2:]) < 1e-6:
        raise ValueError(text)
    return Rect(*numbers)


def parse_transform(text: str) -> Matrix:
    """The matrix of a `transform`. Raises ValueError."""
    matrix = IDENTITY
    if text.strip() == "none":
        return matrix
    if _STEP.sub("", text).replace(",", "").strip():
        raise ValueError(text)
    for name, arguments in _STEP.findall(text):
        matrix @= _step(name, parse_numbers(re.sub("px|deg", "", arguments)))
    if not all(abs(value) <= _LARGEST for value in matrix):
        raise ValueError(text)
    return matrix


def _step(name: str, numbers: list[float]) -> Matrix:
    match name, numbers:
        case "matrix", [_, _, _, _, _, _]:
            return Matrix(*numbers)
        case "translate", [x, *rest] if len(rest) < 2:
            return translation(x, rest[0] if rest else 0)
        case "translateX" | "translateY", [step]:
            return translation(step, 0) if name[-1] == "X" else translation(0, step)
        case "scaleX" | "scaleY", [factor]:
            return scaling(factor, 1) if name[-1] == "X" else scaling(1, factor)
        case "scale", [x, *rest] if len(rest) < 2:
            return scaling(x, rest[0] if rest else x)
        case "rotate", [angle]:
            return rotation(angle)
        case "rotate", [angle, x, y]:
            return translation(x, y) @ rotation(angle) @ translation(-x, -y)
        case "skewX", [angle]:
            return Matrix(c=math.tan(math.radians(angle)))
        case "skewY", [angle]:
            return Matrix(b=math.tan(math.radians(angle)))
    raise ValueError(name)


def fitted(view: Rect, box: Rect, aspect: str = "") -> Matrix:
    """The transform that fits `view` into `box`, by the `preserveAspectRatio` in `aspect`."""
    across, down = box.width / view.width, box.height / view.height
    if "none" not in aspect:
        across = down = max(across, down) if "slice" in aspect else min(across, down)
    share_x = 0 if "xMin" in aspect else 1 if "xMax" in aspect else 0.5
    share_y = 0 if "YMin" in aspect else 1 if "YMax" in aspect else 0.5
    x = box.x + (box.width - view.width * across) * share_x - view.x * across
    y = box.y + (box.height - view.height * down) * share_y - view.y * down
    return Matrix(across, 0, 0, down, x, y)


@lru_cache(maxsize=4096)
def parse_color(text: str) -> tuple[RGB, float] | None:
    """A CSS color and its opacity; None if the text is not one."""
    if match := _HEX.fullmatch(text):
        red, green, blue = bytes.fromhex(match[1])
        return (red, green, blue), 1.0
    if re.fullmatch("#[0-9a-fA-F]{3}", text):
        return parse_color("#" + "".join(digit * 2 for digit in text[1:]))
    from tinycss2 import color4

    try:
        color = color4.parse_color(text[:100])
        if color is None or isinstance(color, str):
            return None
        red, green, blue = (round(255 * min(max(level or 0, 0), 1)) for level in color.to("srgb").coordinates)
    except (NotImplementedError, ValueError, TypeError, IndexError, OverflowError):
        return None
    return (red, green, blue), float(color.alpha)


def hex_color(color: RGB) -> str:
    return "#{:02x}{:02x}{:02x}".format(*color)


def css_color(color: RGB, opacity: float = 1) -> str:
    return hex_color(color) if opacity >= 1 else "rgba({},{},{},{:.3f})".format(*color, opacity)
