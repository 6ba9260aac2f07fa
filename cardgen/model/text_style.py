"""How text looks, as game.yaml, templates and workbooks say it: named styles, font features and emphasis."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from cardgen.diagnostics import Span

WEIGHTS = {
    "thin": 100,
    "extralight": 200,
    "light": 300,
    "normal": 400,
    "regular": 400,
    "medium": 500,
    "semibold": 600,
    "bold": 700,
    "extrabold": 800,
    "black": 900,
}
FEATURES_HINT = 'write OpenType tags of four letters, like "lnum smcp"; "-liga" turns one off, and "salt=2" picks one'
_FEATURE = re.compile(r"([-+]?)([a-z][a-z0-9]{3})(?:=([0-9]{1,3}))?")

Features = tuple[tuple[str, int], ...]
"""OpenType features and their values, where 0 is off. A later one overrides an earlier one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class NamedStyle:
    """One of the `styles` of game.yaml. What it leaves blank or None stays as in the text around it."""

    name: str
    span: Span = field(compare=False)
    font: str = ""
    weight: int = 0
    italic: bool | None = None
    fill: str = ""
    share: float = 1.0
    """Its size, as a share of the size around it. It does not count if there are `points`."""
    points: float = 0
    underline: bool | None = None
    features: Features = ()
    words: tuple[str, ...] = ()
    """They get this style wherever they stand whole."""


class CellPart(NamedTuple):
    """A stretch of a workbook's cell, and whether it is bold or italic there."""

    text: str
    bold: bool = False
    italic: bool = False


def parse_features(text: str) -> Features | None:
    """Features like `lnum smcp -liga`, or None if the text is something else."""
    found = [_FEATURE.fullmatch(word) for word in text.lower().replace(",", " ").split()]
    features = tuple((match[2], 0 if match[1] == "-" else int(match[3] or 1)) for match in found if match)
    return features if len(features) == len(found) else None
