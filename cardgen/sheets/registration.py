"""The registration marks by which a Silhouette cutter finds a sheet, and the room that they leave for pieces.

A square lies at the top left, and an L at the top right and at the bottom left. The cutter cuts only between them, and
its sensor needs blank paper in each corner, as far as an L reaches.
"""

import math
from typing import NamedTuple

from cardgen.sheets.duplex import Axis
from cardgen.sheets.printer import Printer
from cardgen.units import Rect, Size

_ARM, _THICKNESS = 20.0, 0.5
_SQUARE = 5.0
_LEAST_INSET = 10
"""Silhouette Studio takes no smaller inset, and no thinner line."""
_CLEARANCE = 2.0


class Registration(NamedTuple):
    """The marks on a page. Their corners are `inset` from its edges."""

    page: Size
    inset: int

    @staticmethod
    def of(page: Size, printer: Printer) -> "Registration":
        return Registration(page, max(_LEAST_INSET, math.ceil(printer.margin + _THICKNESS / 2)))

    def __str__(self) -> str:
        return f"length {_ARM:g} mm, thickness {_THICKNESS:g} mm, inset {self.inset} mm"

    @property
    def frame(self) -> Rect:
        return Rect(0, 0, *self.page).grown(-self.inset)

    @property
    def square(self) -> Rect:
        return Rect(self.inset, self.inset, _SQUARE, _SQUARE)

    @property
    def arms(self) -> list[Rect]:
        """Of the two Ls, centered on the frame's edges."""
        x, y, right, bottom = self.frame.x, self.frame.y, self.frame.right, self.frame.bottom
        lines = (right - _ARM, y, _ARM, 0), (right, y, 0, _ARM), (x, bottom - _ARM, 0, _ARM), (x, bottom, _ARM, 0)
        return [Rect(*line).grown(_THICKNESS / 2) for line in lines]

    def band(self, along: Axis, bleed: float = 0) -> Rect:
        """A strip through the frame's middle. What lies in it keeps clear of the corners, and so does its `bleed`."""
        x, y, width, height = self.frame
        corner = _ARM + _CLEARANCE + bleed
        if along is Axis.VERTICAL:
            return Rect(x + corner, y, width - 2 * corner, height)
        return Rect(x, y + corner, width, height - 2 * corner)
