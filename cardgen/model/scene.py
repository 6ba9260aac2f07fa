"""Real cards laid out on a table: a rulebook's diagram, or a finished game."""

from dataclasses import dataclass

from cardgen.units import Rect

_SEAT_COLORS = ("#c62828", "#1565c0", "#7b1fa2", "#b85c00", "#00796b", "#c2187b", "#4e342e", "#37474f")


def seat_color(seat: int) -> str:
    """The color of a seat's pieces. White can be read on it, since a piece also shows its seat's number."""
    return _SEAT_COLORS[seat % len(_SEAT_COLORS)]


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
    state: tuple[str, ...] = ()
    """What this copy holds, in a word or two each: "wounds 2", "tapped"."""
    handle: str = ""
    """What a move's `picks` call it. Copies that no move can tell apart have the same one."""


@dataclass(frozen=True, slots=True)
class Pawn:
    """A seat's follower or marker, which stands on the cards. Its center and its `size` across are in mm."""

    seat: int
    x: float
    y: float
    size: float
    name: str = ""
    """Its kind, in a game that has several."""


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
    pieces: tuple[Pawn, ...] = ()
