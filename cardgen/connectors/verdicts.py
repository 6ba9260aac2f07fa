"""What the `connectors` check, its claims and the rules engines return."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from cardgen.diagnostics import Diagnostic


@dataclass(frozen=True, slots=True)
class CheckResult:
    """What a check found. `proved` is a few short lines for people, and claims only what holds."""

    diagnostics: tuple[Diagnostic, ...] = ()
    proved: tuple[str, ...] = ()


class Join(NamedTuple):
    """One kind on one side of a card, and the (deck, card id) of each card that it can join."""

    side: str
    kind: str
    partners: tuple[tuple[str, str], ...]
    order: str = ""
    """Whether the partners are played `before` or `after` this card, if the rules say."""


class LaidCard(NamedTuple):
    """A card of a witness, by id, turned clockwise by `turn` steps. In a grid, `cell` is its column and row."""

    card: str
    turn: int
    cell: tuple[int, int] | None = None


class Finding(NamedTuple):
    """Whether a claim holds, and why. `hint` says what to do if it does not, and `witness` shows that it does."""

    verdict: Literal["holds", "fails", "undecided"]
    reason: str
    hint: str = ""
    witness: tuple[LaidCard, ...] = ()
