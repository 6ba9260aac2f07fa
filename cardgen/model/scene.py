"""Real cards laid out on a table: a rulebook's diagram, or a finished game."""

from dataclasses import dataclass

from cardgen.units import Rect


@dataclass(frozen=True, slots=True)
class PlacedCard:
    """A card in a scene, named by ids. Its center is in mm, and it is turned clockwise by `turn` degrees."""

    deck: str
    card: str
    x: float
    y: float
    variant: str | None = None
    turn: float = 0
    face_up: bool = True


@dataclass(frozen=True, slots=True)
class Label:
    """A few words that are centered on a point, or start at it. `size` is their height in the scene's mm."""

    text: str
    x: float
    y: float
    size: float = 8
    centered: bool = True


@dataclass(frozen=True, slots=True)
class Scene:
    """The part of the table within `view`. A board lies at (0, 0), under the cards; later cards lie on top."""

    view: Rect
    cards: tuple[PlacedCard, ...]
    board: str | None = None
    labels: tuple[Label, ...] = ()
