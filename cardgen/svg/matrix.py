"""Affine transforms, as SVG and PDF write them."""

import math
from functools import lru_cache
from typing import NamedTuple

from cardgen.units import Rect


class Matrix(NamedTuple):
    """The six numbers of SVG's `matrix(a b c d e f)`. `str` gives them as SVG and PDF write them."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def __matmul__(self, inner: "Matrix") -> "Matrix":
        """Apply `inner` first, then this."""
        a, b, c, d, e, f = self
        g, h, i, j, k, m = inner
        return Matrix(a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * k + c * m + e, b * k + d * m + f)

    def apply(self, x: float, y: float) -> tuple[float, float]:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def inverse(self) -> "Matrix":
        """The transform that undoes this one. Raises ZeroDivisionError if there is none."""
        a, b, c, d, e, f = self
        return Matrix(*(value / (a * d - b * c) for value in (d, -b, -c, a, c * f - d * e, b * e - a * f)))

    def bounds(self, box: Rect) -> Rect:
        """The upright rectangle around `box` once it is transformed."""
        a, b, c, d, e, f = self
        x, y, width, height = box
        xs, ys = (a * width, c * height), (b * width, d * height)
        left = a * x + c * y + e + min(xs[0], 0) + min(xs[1], 0)
        top = b * x + d * y + f + min(ys[0], 0) + min(ys[1], 0)
        return Rect(left, top, abs(xs[0]) + abs(xs[1]), abs(ys[0]) + abs(ys[1]))

    @property
    def exact(self) -> str:
        """As `str`, with places enough for one that shrinks a drawing which another enlarges again."""
        return " ".join([number(value, 12) for value in self])

    @property
    def scale(self) -> float:
        """How many times longer lengths become, on average."""
        return math.sqrt(abs(self.a * self.d - self.b * self.c))

    def __str__(self) -> str:
        return _format(self)


@lru_cache(maxsize=4096)
def _format(matrix: Matrix) -> str:
    return " ".join([number(value, 6) for value in matrix])


IDENTITY = Matrix()


def translation(x: float, y: float) -> Matrix:
    return Matrix(1, 0, 0, 1, x, y)


def scaling(x: float, y: float) -> Matrix:
    return Matrix(x, 0, 0, y, 0, 0)


def rotation(degrees: float) -> Matrix:
    """Clockwise on the page, where y grows downward."""
    cos, sin = round(math.cos(math.radians(degrees)), 12), round(math.sin(math.radians(degrees)), 12)
    return Matrix(cos, sin, -sin, cos, 0, 0)


def number(value: float, places: int = 3) -> str:
    """A short decimal with no exponent, which PDF forbids."""
    text = f"{value:.{places}f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text
