"""Line's cards as the rules see them, and the numbers that the rulebook fixes.

Throughout the engine a `piece` is a Trick or an Obstacle, and a `Card` is the table row that it was read from.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias, TypeVar

TRICKS, OBSTACLES, IDENTITY = "tricks", "obstacles", "identity"

SLOTS = 9
OPENING_DRAFTS = 2
ROUNDS = OPENING_DRAFTS + SLOTS
REPLACING_AT = (3, 6, 9)
"""The obstacles, counted from 1, at which a player may replace a card."""
IDENTITY_COPIES = 3

Kinds: TypeAlias = int
"""A set of skateboard colors or of environments, a bit for each: a playtest intersects millions of them."""

TrickSide = Literal["start", "end"]
SIDES: tuple[TrickSide, TrickSide] = ("start", "end")


@dataclass(frozen=True, slots=True, eq=False)
class Trick:
    """One trick design, of which there are `count` physical cards."""

    id: str
    name: str
    points: int
    start: Kinds
    end: Kinds
    environment: Kinds
    count: int = 1


@dataclass(frozen=True, slots=True, eq=False)
class Obstacle:
    """One obstacle design, of which there are `count` physical cards."""

    id: str
    name: str
    environment: Kinds
    count: int = 1


@dataclass(frozen=True, slots=True)
class Skater:
    """One player's identity cards."""

    card: str
    variant: str | None
    name: str
    count: int


LineSlot: TypeAlias = Trick | None
"""A place in a line as others see it: a face-down card is None."""

_Piece = TypeVar("_Piece", Trick, Obstacle)


@cache
def indexes(kinds: Kinds) -> tuple[int, ...]:
    """The index of each of the kinds in its list in the settings."""
    return tuple(index for index in range(kinds.bit_length()) if kinds >> index & 1)


def colors(trick: Trick, side: TrickSide) -> Kinds:
    """The skateboard colors on one side of a trick."""
    return trick.start if side == "start" else trick.end


def facing(side: TrickSide) -> TrickSide:
    """The side of a neighbor that touches this side."""
    return "end" if side == "start" else "start"


def environment_of(piece: Trick | Obstacle) -> Kinds:
    return piece.environment


def deck_of(piece: Trick | Obstacle) -> str:
    return TRICKS if isinstance(piece, Trick) else OBSTACLES


def group_copies(pieces: Iterable[_Piece], alike: Callable[[_Piece], Hashable], most: int) -> list[list[_Piece]]:
    """Physical cards in groups for which `alike` gives one value, with at most `most` cards in each."""
    groups: dict[Hashable, list[_Piece]] = {}
    for piece in pieces:
        group = groups.setdefault(alike(piece), [])
        group += [piece] * min(piece.count, most - len(group))
    return list(groups.values())


def tricks_needed(players: int) -> int:
    """How many tricks a whole game deals."""
    return ROUNDS * (players + 1)
