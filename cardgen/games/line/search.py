"""Searches for witnesses: positions that prove that a connector can join, or that a whole line can lie face up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardgen.games.line.cards import (
    SIDES,
    SLOTS,
    Kinds,
    Obstacle,
    Trick,
    TrickSide,
    colors,
    environment_of,
    facing,
    group_copies,
    indexes,
)
from cardgen.games.line.rules import lies_face_up, links, suits

# Real decks take a few hundred steps at most. The cap keeps a contrived one from stalling `validate`.
_MOST_STEPS = 300_000


@dataclass(frozen=True, slots=True)
class Witness:
    """A position that serves as proof: tricks from left to right, and the obstacle beside each."""

    tricks: tuple[Trick, ...]
    course: tuple[Obstacle, ...]

    def holds(self) -> bool:
        """Whether the engine replays it with every trick face up."""
        return lies_face_up(self.tricks, self.course)


class SearchGaveUp(Exception):
    """The search ran out of steps."""


class WitnessFinder:
    """Finds a witness for each connector.

    Only environments decide where two tricks can lie, so two cards of each set of environments stand for all the rest.
    """

    def __init__(self, tricks: Sequence[Trick], obstacles: Sequence[Obstacle]) -> None:
        self._tricks = [group[0] for group in group_copies(tricks, environment_of, 1)]
        self._obstacles = [obstacle for group in group_copies(obstacles, environment_of, 2) for obstacle in group]
        self._suited: dict[Kinds, list[Obstacle]] = {}
        self._by_color: dict[tuple[TrickSide, int], list[Trick]] = {}
        for trick in tricks:
            for side in SIDES:
                for color in indexes(colors(trick, side)):
                    self._by_color.setdefault((side, color), []).append(trick)
        self._samples = {
            key: [trick for group in group_copies(colored, environment_of, 2) for trick in dict.fromkeys(group)]
            for key, colored in self._by_color.items()
        }

    def obstacles_for(self, trick: Trick) -> list[Obstacle]:
        """Two physical obstacles that suit a trick, or as many as there are."""
        if trick.environment not in self._suited:
            self._suited[trick.environment] = [obstacle for obstacle in self._obstacles if suits(trick, obstacle)][:2]
        return self._suited[trick.environment]

    def tricks_with(self, side: TrickSide, color: int) -> Sequence[Trick]:
        """Every trick with a color on a side."""
        return self._by_color.get((side, color), ())

    def partners(self, trick: Trick, side: TrickSide, color: int) -> Iterator[Trick]:
        """Samples of the other physical tricks that have the color on the facing side."""
        samples = self._samples.get((facing(side), color), ())
        return (partner for partner in samples if partner is not trick or trick.count > 1)

    def course_for(self, before: Trick, after: Trick) -> tuple[Obstacle, Obstacle] | None:
        """Two different physical obstacles that suit two tricks."""
        pairs = ((first, second) for first in self.obstacles_for(before) for second in self.obstacles_for(after))
        return next(((first, second) for first, second in pairs if first is not second or first.count > 1), None)

    def pair(self, trick: Trick, side: TrickSide, partner: Trick) -> Witness | None:
        """A trick with a partner on one of its sides, if the engine lets both lie face up."""
        tricks = (partner, trick) if side == "start" else (trick, partner)
        course = self.course_for(*tricks)
        return witness if course and (witness := Witness(tricks, course)).holds() else None

    def for_color(self, trick: Trick, side: TrickSide, color: int) -> Witness | None:
        """A witness in which a color on one side of a trick links with another trick."""
        pairs = (self.pair(trick, side, partner) for partner in self.partners(trick, side, color))
        return next(filter(None, pairs), None)

    def for_environment(self, piece: Trick | Obstacle, environment: int) -> Witness | None:
        """A witness in which an environment of a trick or obstacle is on the card beside it."""
        if isinstance(piece, Trick):
            found = (Witness((piece,), (other,)) for other in self._obstacles if other.environment >> environment & 1)
        else:
            found = (Witness((other,), (piece,)) for other in self._tricks if other.environment >> environment & 1)
        return next(filter(Witness.holds, found), None)


def find_full_line(
    tricks: Sequence[Trick], obstacles: Sequence[Obstacle], length: int = SLOTS, steps: int = _MOST_STEPS
) -> Witness | None:
    """A line of `length` tricks that lie face up, or None if there is none.

    Raises SearchGaveUp if `steps` do not decide it.
    """
    search = _Search(tricks, obstacles, length, steps)
    if not search.has_room() or not search.extend():
        return None
    course = {slot: obstacle for obstacle, slot in search.match_obstacles(search.line).items()}
    witness = Witness(tuple(search.line), tuple(search.obstacles[course[slot]] for slot in range(length)))
    return witness if witness.holds() else None


class _Search:
    """A depth-first search for a line, over groups of tricks with equal connectors."""

    def __init__(self, tricks: Sequence[Trick], obstacles: Sequence[Obstacle], length: int, steps: int) -> None:
        self._length = length
        self.obstacles = [obstacle for group in group_copies(obstacles, environment_of, SLOTS) for obstacle in group]
        self.line: list[Trick] = []
        samples = [group[0] for group in group_copies(tricks, environment_of, 1)]
        self._suited = {
            trick.environment: [index for index, obstacle in enumerate(self.obstacles) if suits(trick, obstacle)]
            for trick in samples
        }
        placeable = (trick for trick in tricks if self._suited[trick.environment])
        self._groups = group_copies(placeable, lambda trick: (trick.start, trick.end, trick.environment), SLOTS)
        by_colors = {(trick.start, trick.end): trick for trick, *_ in self._groups}
        self._following = _most_following(list(by_colors.values()))
        self._used: list[int] = []
        self._failed: set[tuple[Kinds, tuple[int, ...]]] = set()
        self._steps = steps

    def has_room(self) -> bool:
        """Whether enough tricks have an obstacle each, whatever their skateboards."""
        designs = dict.fromkeys(trick for group in self._groups for trick in group)
        tricks = [trick for group in group_copies(designs, environment_of, SLOTS) for trick in group]
        return len(self.match_obstacles(tricks)) >= self._length

    def match_obstacles(self, tricks: Sequence[Trick]) -> dict[int, int]:
        """Give as many tricks as possible an obstacle each, up to a full course: trick indexes by obstacle index."""
        matched: dict[int, int] = {}

        def assign(trick: int, tried: set[int]) -> bool:
            for obstacle in self._suited[tricks[trick].environment]:
                if obstacle not in tried:
                    tried.add(obstacle)
                    if obstacle not in matched or assign(matched[obstacle], tried):
                        matched[obstacle] = trick
                        return True
            return False

        for trick in range(len(tricks)):
            if len(matched) < self._length:
                assign(trick, set())
        return matched

    def extend(self) -> bool:
        """Add tricks until `line` is long enough, and say whether that was possible."""
        line, used = self.line, self._used
        state = (line[-1].end if line else 0, tuple(sorted(used)))
        if state in self._failed:
            return False
        if len(self.match_obstacles(line)) == len(line):
            if len(line) == self._length:
                return True
            for index, group in enumerate(self._groups):
                self._steps -= 1
                if self._steps < 0:
                    raise SearchGaveUp
                taken, sample = used.count(index), group[0]
                long_enough = len(line) + 1 + self._following[sample.end] >= self._length
                if taken < len(group) and long_enough and (not line or links(line[-1], sample)):
                    line.append(group[taken])
                    used.append(index)
                    if self.extend():
                        return True
                    del line[-1], used[-1]
        self._failed.add(state)
        return False


def _most_following(tricks: Sequence[Trick]) -> dict[Kinds, int]:
    """How many tricks could follow each set of end colors, if copies and obstacles never ran out."""
    last = {trick.end: trick for trick in tricks}
    onward = {end: {after.end for after in tricks if links(before, after)} for end, before in last.items()}
    most = dict.fromkeys(last, 0)
    for _ in range(SLOTS):
        most = {end: max((1 + most[following] for following in onward[end]), default=0) for end in last}
    return most
