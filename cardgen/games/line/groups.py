"""Groups of tricks that never link with each other."""

from collections.abc import Iterator, Sequence

from cardgen.diagnostics import Diagnostic, counted, listed, quoted, warning
from cardgen.games.line.components import Components
from cardgen.games.line.pieces import Kinds, Trick
from cardgen.games.line.witnesses import Witnesses


def check_groups(box: Components, witnesses: Witnesses) -> Iterator[Diagnostic]:
    """A warning for each group but the largest."""
    groups = sorted(_groups(box, witnesses), key=len, reverse=True)
    for group in groups[1:]:
        names = listed([quoted(trick.name) for trick in group], most=4)
        others = counted(len(box.tricks) - len(group), "other trick")
        message = f"{names} can never link with the {others}"
        hint = "give one of them a start or end color that links with a trick outside the group"
        yield warning("split-deck", message, hint, **box.place(group[0], "start"))


def _groups(box: Components, witnesses: Witnesses) -> list[list[Trick]]:
    """A trick that links with nothing is in no group: it has an error of its own."""
    leaders: dict[Trick, Trick] = {}

    def leader(trick: Trick) -> Trick:
        while leaders.setdefault(trick, trick) is not trick:
            leaders[trick] = leaders[leaders[trick]]
            trick = leaders[trick]
        return trick

    for color in range(len(box.settings.skateboards.names)):
        ending, starting = (_by_environment(witnesses.bearers(side, color)) for side in ("end", "start"))
        merged: set[int] = set()
        for before in ending:
            for after in starting:
                alone = len(before) == 1 and before == after and before[0].count == 1
                if not alone and witnesses.course_for(before[0], after[0]):
                    for batch in (before, after):
                        for trick in batch[:1] if id(batch) in merged else batch:
                            leaders[leader(trick)] = leader(before[0])
                        merged.add(id(batch))
    groups: dict[Trick, list[Trick]] = {}
    for trick in box.tricks:
        if trick in leaders:
            groups.setdefault(leader(trick), []).append(trick)
    return list(groups.values())


def _by_environment(tricks: Sequence[Trick]) -> list[list[Trick]]:
    batches: dict[Kinds, list[Trick]] = {}
    for trick in tricks:
        batches.setdefault(trick.environment, []).append(trick)
    return list(batches.values())
