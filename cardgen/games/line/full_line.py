"""The search for nine tricks that lie face up along nine obstacles."""

from collections.abc import Sequence

from cardgen.games.line.pieces import SLOTS, Kinds, Obstacle, Trick
from cardgen.games.line.placement import links, suits
from cardgen.games.line.witnesses import Witness, copies, environment_of

# Real decks take a few hundred steps at most. The cap keeps a contrived one from stalling `validate`.
MOST_STEPS = 300_000


class Unsettled(Exception):
    """The search ran out of steps."""


def full_line(
    tricks: Sequence[Trick], obstacles: Sequence[Obstacle], length: int = SLOTS, steps: int = MOST_STEPS
) -> Witness | None:
    """None if there is no such line. Raises Unsettled if `steps` do not decide it."""
    search = _Search(tricks, obstacles, length, steps)
    if not search.has_room() or not search.extend():
        return None
    course = {slot: obstacle for obstacle, slot in search.seating(search.line).items()}
    witness = Witness(tuple(search.line), tuple(search.obstacles[course[slot]] for slot in range(length)))
    return witness if witness.holds() else None


class _Search:
    """Depth first, over groups of tricks with equal connectors."""

    def __init__(self, tricks: Sequence[Trick], obstacles: Sequence[Obstacle], length: int, steps: int) -> None:
        self._length = length
        self.obstacles = [obstacle for group in copies(obstacles, environment_of, SLOTS) for obstacle in group]
        self.line: list[Trick] = []
        samples = [group[0] for group in copies(tricks, environment_of, 1)]
        self._homes = {
            trick.environment: [place for place, obstacle in enumerate(self.obstacles) if suits(trick, obstacle)]
            for trick in samples
        }
        placeable = (trick for trick in tricks if self._homes[trick.environment])
        self._groups = copies(placeable, lambda trick: (trick.start, trick.end, trick.environment), SLOTS)
        self._reach = _reach(list({(trick.start, trick.end): trick for trick, *_ in self._groups}.values()))
        self._used: list[int] = []
        self._failed: set[tuple[Kinds, tuple[int, ...]]] = set()
        self._steps = steps

    def has_room(self) -> bool:
        """Whether enough tricks have an obstacle each, whatever their skateboards."""
        designs = dict.fromkeys(trick for group in self._groups for trick in group)
        return (
            len(self.seating([trick for group in copies(designs, environment_of, SLOTS) for trick in group]))
            >= self._length
        )

    def seating(self, tricks: Sequence[Trick]) -> dict[int, int]:
        """A largest matching, up to a full course: the trick's place for each obstacle's place."""
        seated: dict[int, int] = {}

        def seat(trick: int, tried: set[int]) -> bool:
            for home in self._homes[tricks[trick].environment]:
                if home not in tried:
                    tried.add(home)
                    if home not in seated or seat(seated[home], tried):
                        seated[home] = trick
                        return True
            return False

        for trick in range(len(tricks)):
            if len(seated) < self._length:
                seat(trick, set())
        return seated

    def extend(self) -> bool:
        line, used = self.line, self._used
        state = (line[-1].end if line else 0, tuple(sorted(used)))
        if state in self._failed:
            return False
        if len(self.seating(line)) == len(line):
            if len(line) == self._length:
                return True
            for index, group in enumerate(self._groups):
                self._steps -= 1
                if self._steps < 0:
                    raise Unsettled
                taken, sample = used.count(index), group[0]
                long_enough = len(line) + 1 + self._reach[sample.end] >= self._length
                if taken < len(group) and long_enough and (not line or links(line[-1], sample)):
                    line.append(group[taken])
                    used.append(index)
                    if self.extend():
                        return True
                    del line[-1], used[-1]
        self._failed.add(state)
        return False


def _reach(tricks: Sequence[Trick]) -> dict[Kinds, int]:
    """How many tricks could follow each set of end colors, if copies and obstacles never ran out."""
    last = {trick.end: trick for trick in tricks}
    onward = {end: {after.end for after in tricks if links(before, after)} for end, before in last.items()}
    reach = dict.fromkeys(last, 0)
    for _ in range(SLOTS):
        reach = {end: max((1 + reach[following] for following in onward[end]), default=0) for end in last}
    return reach
