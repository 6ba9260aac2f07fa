"""Where a back must lie to end up behind its front, and which way up."""

from enum import Enum

from cardgen.sheets.printer import Flip, is_landscape
from cardgen.units import Point, Rect, Size


class Axis(Enum):
    """The line through a page's center about which it is turned over or folded."""

    VERTICAL = "vertical"
    HORIZONTAL = "horizontal"

    @staticmethod
    def of_flip(page: Size, flip: Flip) -> "Axis":
        return Axis.HORIZONTAL if is_landscape(page) == (flip == "long") else Axis.VERTICAL

    @property
    def turn(self) -> int:
        """The back's turn that makes a cut card read upright when it is turned over from left to right."""
        return 0 if self is Axis.VERTICAL else 180

    def behind(self, front: Rect, page: Size) -> Rect:
        """The rectangle that lies behind `front` once the page is turned over or folded."""
        if self is Axis.VERTICAL:
            return front._replace(x=page.width - front.right)
        return front._replace(y=page.height - front.bottom)

    def mirrored(self, step: Point) -> Point:
        """A step right and down on the front, as it runs on the back."""
        right, down = step
        return (-right, down) if self is Axis.VERTICAL else (right, -down)
