"""A text or a picture, laid out in the coordinates of the place where it was asked for."""

from typing import NamedTuple

from cardgen.render.face import Stamp
from cardgen.render.problem import Problem
from cardgen.render.type.lines import Run
from cardgen.units import Rect


class Figure(NamedTuple):
    """`text` is what was set. It lies within `frame` if it has one, and else runs freely from `anchor`."""

    runs: tuple[Run, ...] = ()
    stamps: tuple[Stamp, ...] = ()
    problems: tuple[Problem, ...] = ()
    text: str = ""
    frame: Rect | None = None
    anchor: tuple[float, float] | None = None
    shapes: str = ""
    """The runs as SVG, when they follow a path. The runs are then only there to be searched."""
