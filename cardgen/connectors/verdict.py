"""What a playability check answers, whether an engine or `connectors` in game.yaml made it."""

from dataclasses import dataclass

from cardgen.diagnostics import Diagnostic


@dataclass(frozen=True, slots=True)
class Verdict:
    """`proved` is a few short lines for people, and claims only what holds."""

    diagnostics: tuple[Diagnostic, ...] = ()
    proved: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Join:
    """One kind on one side of a card, and the (deck, card id) of each card that it can join."""

    side: str
    kind: str
    partners: tuple[tuple[str, str], ...]
