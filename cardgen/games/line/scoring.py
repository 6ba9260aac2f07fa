"""What a line is worth."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from cardgen.games.line.pieces import Kinds, Slot, places
from cardgen.games.line.placement import links


class Chain(NamedTuple):
    """An unbroken run of links in one color, from the card in slot `first` on. `points` is its cards' sum."""

    color: int
    first: int
    links: int
    points: int

    @property
    def score(self) -> int:
        return self.points * self.links


def joints(line: Sequence[Slot]) -> list[Kinds]:
    """The completed skateboards between each card and the next."""
    return [links(before, after) if before and after else 0 for before, after in pairwise(line)]


def chains(line: Sequence[Slot]) -> list[Chain]:
    """In the order in which they end, from left to right."""
    found = []
    began: dict[int, int] = {}
    running = 0
    for slot, joint in enumerate([*joints(line), 0]):
        if joint != running:
            for color in places(running & ~joint):
                first = began[color]
                found.append(Chain(color, first, slot - first, face_value(line[first : slot + 1])))
            for color in places(joint & ~running):
                began[color] = slot
            running = joint
    return found


def face_value(line: Sequence[Slot]) -> int:
    return sum([trick.points for trick in line if trick])


def chain_score(line: Sequence[Slot]) -> int:
    return sum([chain.score for chain in chains(line)])


def easy_score(line: Sequence[Slot]) -> int:
    return face_value(line) + sum(joint.bit_count() for joint in joints(line))
