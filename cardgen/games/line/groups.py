"""Groups of tricks that never link with each other."""

from collections.abc import Iterator, Sequence
from itertools import product

from cardgen.connectors.groups import Groups
from cardgen.diagnostics import Diagnostic, counted, listed, quoted, warning
from cardgen.games.line.components import Components
from cardgen.games.line.pieces import Kinds, Trick
from cardgen.games.line.witnesses import Witnesses


def check_groups(box: Components, witnesses: Witnesses) -> Iterator[Diagnostic]:
    """A warning for each group but the largest."""
    groups = _groups(box, witnesses)
    for group in groups[1:]:
        names = listed([quoted(trick.name) for trick in group], most=4)
        others = counted(len(box.tricks) - len(group), "other trick")
        message = f"{names} can never link with the {others}"
        hint = "give one of them a start or end color that links with a trick outside the group"
        yield warning("split-deck", message, hint, **box.place(group[0], "start"))


def _groups(box: Components, witnesses: Witnesses) -> list[list[Trick]]:
    """A trick that links with nothing is in no group: it has an error of its own."""
    groups: Groups[Trick] = Groups()
    for color in range(len(box.settings.skateboards.names)):
        ending, starting = (_by_environment(witnesses.bearers(side, color)) for side in ("end", "start"))
        linking: dict[int, list[Trick]] = {}
        for before, after in product(ending, starting):
            alone = len(before) == 1 and before == after and before[0].count == 1
            if not alone and witnesses.course_for(before[0], after[0]):
                groups.join(before[0], after[0])
                linking |= {id(before): before, id(after): after}
        for batch in linking.values():
            groups.join(*batch)
    return [sorted(group, key=lambda trick: box.rows[trick].span.line or 0) for group in groups.all()]


def _by_environment(tricks: Sequence[Trick]) -> list[list[Trick]]:
    batches: dict[Kinds, list[Trick]] = {}
    for trick in tricks:
        batches.setdefault(trick.environment, []).append(trick)
    return list(batches.values())
