"""Other cards for a rulebook's example, so that editing the deck does not break the rulebook."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from cardgen.diagnostics import Span
from cardgen.games.line.components import Components
from cardgen.games.line.full_line import Unsettled, full_line
from cardgen.games.line.names import FACE_DOWN
from cardgen.games.line.pieces import SLOTS, Trick
from cardgen.games.line.witnesses import Witness, copies
from cardgen.model.cells import parse_whole


class Step(NamedTuple):
    """One line of a `play` block."""

    name: str
    words: Sequence[str]
    at: Span


def with_stand_ins(box: Components, steps: Sequence[Step]) -> list[Step]:
    """The same kind of example, as far as the deck allows. It is replayed like any other."""
    if any(step.name == "draft" for step in steps):
        return list(_draft(box, steps))
    length = max((len(step.words) for step in steps if step.name in ("course", "line")), default=0)
    for size in range(min(length, SLOTS), 0, -1):
        with suppress(Unsettled):
            if witness := full_line(box.tricks, box.obstacles, size):
                return list(_table(witness, steps, whole=size == length))
    return list(steps)


def _draft(box: Components, steps: Sequence[Step]) -> Iterator[Step]:
    players = box.settings.players[0]
    groups = copies(box.tricks, _points, players + 1)
    # One of each value first, to show how a column is sorted.
    dealt = [trick.id for trick in [group[0] for group in groups] + [trick for group in groups for trick in group[1:]]]
    words = {"draft": dealt[: players + 1], "picks": dealt[players:0:-1]}
    return (step._replace(words=words.get(step.name, step.words)) for step in steps)


def _points(trick: Trick) -> int:
    return trick.points


def _table(witness: Witness, steps: Sequence[Step], whole: bool) -> Iterator[Step]:
    """Only the first player's line is kept, since the witness has cards for one."""
    tricks, lines = [trick.id for trick in witness.tricks], 0
    for step in steps:
        lines += step.name == "line"
        if lines > 1:
            return
        if step.name == "course":
            yield step._replace(words=[obstacle.id for obstacle in witness.course[: len(step.words)]])
        elif step.name == "line":
            pairs = zip(step.words, tricks, strict=False)
            yield step._replace(words=[word if word == FACE_DOWN else trick for word, trick in pairs])
        elif step.name != "replace":
            yield step
        elif whole and step.words and 0 < (slot := parse_whole(step.words[0]) or 0) <= len(tricks):
            yield step._replace(words=[step.words[0], tricks[slot - 1]])
