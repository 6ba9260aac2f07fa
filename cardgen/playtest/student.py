"""Student's t distribution, which the standard library lacks. SciPy would be 35 MB for this one function."""

from functools import cache
from math import cos, pi, sin, sqrt, tan


@cache
def critical(risk: float, freedom: int) -> float:
    """The number of standard errors that chance alone exceeds, either way, with probability `risk`."""
    low, high = 0.0, pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < 1 - risk else (low, angle)
    return sqrt(freedom) * tan(high)


def _within(angle: float, freedom: int) -> float:
    """The chance that |t| is under sqrt(freedom) x tan(angle), by the finite series for whole degrees of freedom."""
    odd = freedom % 2
    term, total = cos(angle) if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return 2 / pi * (angle + sin(angle) * total) if odd else sin(angle) * total
