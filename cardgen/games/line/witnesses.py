"""For each connector, a position in which it joins another card."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from cardgen.games.line.pieces import Kinds, Obstacle, Trick, places
from cardgen.games.line.placement import suits
from cardgen.games.line.table import lies_face_up

Side = Literal["start", "end"]
SIDES: tuple[Side, Side] = ("start", "end")
_Piece = TypeVar("_Piece", Trick, Obstacle)


@dataclass(frozen=True, slots=True)
class Witness:
    """Tricks from left to right, and the obstacle beside each."""

    tricks: tuple[Trick, ...]
    course: tuple[Obstacle, ...]

    def holds(self) -> bool:
        return lies_face_up(self.tricks, self.course)


def colors(trick: Trick, side: Side) -> Kinds:
    return trick.start if side == "start" else trick.end


def facing(side: Side) -> Side:
    return "end" if side == "start" else "start"


def copies(pieces: Iterable[_Piece], alike: Callable[[_Piece], Hashable], most: int) -> list[list[_Piece]]:
    """Physical cards, grouped by what matters of them. A position needs at most `most` of a group."""
    groups: dict[Hashable, list[_Piece]] = {}
    for piece in pieces:
        group = groups.setdefault(alike(piece), [])
        group += [piece] * min(piece.count, most - len(group))
    return list(groups.values())


def environment_of(piece: Trick | Obstacle) -> Kinds:
    return piece.environment


class Witnesses:
    """Only environments decide where two tricks can lie, so two cards of each set of them stand for all the rest."""

    def __init__(self, tricks: Sequence[Trick], obstacles: Sequence[Obstacle]) -> None:
        self._tricks = [group[0] for group in copies(tricks, environment_of, 1)]
        self._obstacles = [obstacle for group in copies(obstacles, environment_of, 2) for obstacle in group]
        self._homes: dict[Kinds, list[Obstacle]] = {}
        self._bearers: dict[tuple[Side, int], list[Trick]] = {}
        for trick in tricks:
            for side in SIDES:
                for color in places(colors(trick, side)):
                    self._bearers.setdefault((side, color), []).append(trick)
        self._samples = {
            key: [trick for group in copies(bearers, environment_of, 2) for trick in dict.fromkeys(group)]
            for key, bearers in self._bearers.items()
        }

    def homes(self, trick: Trick) -> list[Obstacle]:
        """Physical obstacles that suit a trick: all of them if there are fewer than two."""
        if trick.environment not in self._homes:
            self._homes[trick.environment] = [obstacle for obstacle in self._obstacles if suits(trick, obstacle)][:2]
        return self._homes[trick.environment]

    def bearers(self, side: Side, color: int) -> Sequence[Trick]:
        """Every trick with a color on a side."""
        return self._bearers.get((side, color), ())

    def partners(self, trick: Trick, side: Side, color: int) -> Iterator[Trick]:
        """Samples of the other physical tricks that have the color on the facing side."""
        samples = self._samples.get((facing(side), color), ())
        return (partner for partner in samples if partner is not trick or trick.count > 1)

    def course_for(self, before: Trick, after: Trick) -> tuple[Obstacle, Obstacle] | None:
        """Two different physical obstacles that suit two tricks."""
        pairs = ((first, second) for first in self.homes(before) for second in self.homes(after))
        return next(((first, second) for first, second in pairs if first is not second or first.count > 1), None)

    def pair(self, trick: Trick, side: Side, partner: Trick) -> Witness | None:
        """A trick with a partner on one of its sides, if the engine lets both lie face up."""
        tricks = (partner, trick) if side == "start" else (trick, partner)
        course = self.course_for(*tricks)
        return witness if course and (witness := Witness(tricks, course)).holds() else None

    def for_color(self, trick: Trick, side: Side, color: int) -> Witness | None:
        pairs = (self.pair(trick, side, partner) for partner in self.partners(trick, side, color))
        return next(filter(None, pairs), None)

    def for_environment(self, piece: Trick | Obstacle, environment: int) -> Witness | None:
        if isinstance(piece, Trick):
            found = (Witness((piece,), (other,)) for other in self._obstacles if other.environment >> environment & 1)
        else:
            found = (Witness((other,), (piece,)) for other in self._tricks if other.environment >> environment & 1)
        return next(filter(Witness.holds, found), None)
