"""Line's cards as the rules see them, and the numbers that the rulebook fixes."""

from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

TRICKS, OBSTACLES, IDENTITY = "tricks", "obstacles", "identity"

SLOTS = 9
OPENING_DRAFTS = 2
ROUNDS = OPENING_DRAFTS + SLOTS
REPLACING_AT = (3, 6, 9)
"""The obstacles, counted from 1, at which a player may replace a card."""
IDENTITY_COPIES = 3

Kinds: TypeAlias = int
"""A set of skateboard colors or of environments, a bit for each: a playtest intersects millions of them."""


@cache
def places(kinds: Kinds) -> tuple[int, ...]:
    """Where each of the kinds stands in the settings, from 0."""
    return tuple(place for place in range(kinds.bit_length()) if kinds >> place & 1)


@dataclass(frozen=True, slots=True, eq=False)
class Trick:
    """One design, of which there are `count` physical cards."""

    id: str
    name: str
    points: int
    start: Kinds
    end: Kinds
    environment: Kinds
    count: int = 1


@dataclass(frozen=True, slots=True, eq=False)
class Obstacle:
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


Slot: TypeAlias = Trick | None
"""A place in a line as others see it: a face-down card is None."""


def deck_of(piece: Trick | Obstacle) -> str:
    return TRICKS if isinstance(piece, Trick) else OBSTACLES


def tricks_needed(players: int) -> int:
    return ROUNDS * (players + 1)
