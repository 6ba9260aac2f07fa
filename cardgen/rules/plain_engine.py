"""The Engine of the families and of rules in Python: what was wrong with them, and the rules to play."""

from collections.abc import Sequence
from typing import Any

from cardgen.connectors.verdicts import CheckResult, Join
from cardgen.diagnostics import CardgenError, Diagnostic, Fault, Span, error
from cardgen.model.game import Board, Deck
from cardgen.model.table import Card
from cardgen.rules.protocols import Example, Facts
from cardgen.rules.runner import Rules


class PlainEngine:
    """Implements Engine for rules that only play. What cards show and join is left to the game's connectors."""

    def __init__(
        self, rules: Rules[Any] | None, found: Sequence[Diagnostic], refusal: CardgenError | None = None
    ) -> None:
        self._rules, self._found = rules, tuple(found)
        self.refusal = refusal
        """Why there are no rules to play, if it is not for an error in the game."""

    def check(self) -> CheckResult:
        return CheckResult(self._found)

    def card_facts(self, deck: Deck, card: Card, variant: Card | None) -> Facts | None:
        return {}

    def board_facts(self, board: Board) -> Facts | None:
        return {}

    def joins(self, deck: Deck, card: Card) -> tuple[Join, ...]:
        return ()

    def example(self, lines: Sequence[str], at: Span) -> Example:
        raise Fault(error("bad-diagram", "these rules have no play blocks", "show the cards in a cards block", at))

    def simulator(self) -> Rules[Any]:
        if self._rules is None:
            message, hint = "this game has errors, so it cannot be played", "run cardgen validate to see them"
            raise self.refusal or CardgenError(message, hint)
        return self._rules
