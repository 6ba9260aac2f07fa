"""Scores a line of tricks, by chains or by easy scoring."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from cardgen.diagnostics import counted
from cardgen.games.line.cards import Kinds, LineSlot, indexes
from cardgen.games.line.read import GameData
from cardgen.games.line.rules import links
from cardgen.rules.protocols import Score


class Chain(NamedTuple):
    """An unbroken run of links in one color, from the card in slot `first` on. `points` is its cards' sum."""

    color: int
    first: int
    links: int
    points: int

    @property
    def score(self) -> int:
        return self.points * self.links


def scorecard(data: GameData, line: Sequence[LineSlot], easy: bool) -> Score:
    """A line's score, with each chain's part in it for the JSON and in words."""
    described: list[dict[str, object]] = []
    lines = []
    for chain in sorted(chains(line), key=lambda chain: (chain.first, chain.links, chain.color)):
        color = data.settings.skateboards.names[chain.color]
        tricks = [trick for trick in line[chain.first : chain.first + chain.links + 1] if trick]
        score = chain.links if easy else chain.score
        ids = [trick.id for trick in tricks]
        described.append({"color": color, "cards": ids, "points": chain.points, "links": chain.links, "score": score})
        product = f"{counted(chain.points, 'point')} x {counted(chain.links, 'link')} = {score}"
        names = ", ".join(trick.name for trick in tricks)
        lines.append(f"{color}: {counted(score, 'skateboard') if easy else product} ({names})")
    if easy:
        lines.append(f"face-up cards: {counted(face_value(line), 'point')}")
    elif not lines:
        lines.append("no two cards link, so there is no chain")
    return Score(_easy_score(line) if easy else chain_score(line), tuple(described), tuple(lines))


def chain_score(line: Sequence[LineSlot]) -> int:
    """A line's score under the full rules."""
    return sum([chain.score for chain in chains(line)])


def chains(line: Sequence[LineSlot]) -> list[Chain]:
    """A line's chains, in the order in which they end, from left to right."""
    found = []
    began: dict[int, int] = {}
    running = 0
    for slot, linked in enumerate([*_links_between(line), 0]):
        if linked != running:
            for color in indexes(running & ~linked):
                first = began[color]
                found.append(Chain(color, first, slot - first, face_value(line[first : slot + 1])))
            for color in indexes(linked & ~running):
                began[color] = slot
            running = linked
    return found


def face_value(line: Sequence[LineSlot]) -> int:
    """The points on the face-up cards."""
    return sum([trick.points for trick in line if trick])


def _easy_score(line: Sequence[LineSlot]) -> int:
    return face_value(line) + sum(linked.bit_count() for linked in _links_between(line))


def _links_between(line: Sequence[LineSlot]) -> list[Kinds]:
    """The completed skateboards between each card and the next."""
    return [links(before, after) if before and after else 0 for before, after in pairwise(line)]
