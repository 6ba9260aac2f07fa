"""Turns the problems of many faces into diagnostics: each at the cell that caused it, or once at its template."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from cardgen.diagnostics import Diagnostic, counted, quoted
from cardgen.model.game import Deck
from cardgen.model.table import Card
from cardgen.render.problem import Problem

_LEAST_SHARE, _LEAST_LETTERS = 5, 3
# These would be the same for any text in their place, when all the cards have them.
_OF_THE_PLACE = frozenset(("unsafe-text",))


@dataclass(slots=True)
class _Tally:
    first: Problem
    cards: dict[str, Card] = field(default_factory=dict)


class Blame:
    """For one deck."""

    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._at_cells: dict[Diagnostic, None] = {}
        self._at_templates: dict[object, _Tally] = {}

    def add(self, problems: Iterable[Problem], card: Card, variant: Card | None, lenient: bool = False) -> None:
        """If `lenient`, errors count as warnings."""
        for problem in problems:
            found = replace(problem.diagnostic, deck=self._deck.name)
            found = replace(found, severity="warning") if lenient else found
            cell = None if found.code in _OF_THE_PLACE else _cell(problem, card, variant)
            if cell is None:
                key = (found.code, found.file, found.line) if found.code in _OF_THE_PLACE else found
                tally = self._at_templates.setdefault(key, _Tally(problem._replace(diagnostic=found)))
                tally.cards[card.id] = card
                continue
            row, column = cell
            header = self._deck.table.headers.get(column, column) if row is card else column
            message = f"{quoted(row.name)}, column {quoted(header)}: {found.message}"
            found = replace(found, message=message, card=card.id if row is card else None)
            self._at_cells[found.at(row.at(column))] = None

    def diagnostics(self) -> list[Diagnostic]:
        """Those of the templates come first: they are root causes."""
        return [*map(self._summed, self._at_templates.values()), *self._at_cells]

    def _summed(self, tally: _Tally) -> Diagnostic:
        found = tally.first.diagnostic
        first, *others = tally.cards.values()
        if len(tally.cards) == len(self._deck.in_play) and not tally.first.text:
            return found
        more = f" and {counted(len(others), 'other card')}" if others else ""
        return replace(found, message=f"{found.message} (on {quoted(first.name)}{more})", card=first.id)


def _cell(problem: Problem, card: Card, variant: Card | None) -> tuple[Card, str] | None:
    """The longest cell within the text at fault that holds the faulty character, or else is a good part of it."""
    best, longest = None, 0.0
    whole = _letters(problem.text)
    for row in (card, variant) if variant else (card,):
        for column, cell in row.fields.items() if whole else ():
            own = _letters(cell)
            good_part = own == whole or len(own) >= max(len(whole) / _LEAST_SHARE, _LEAST_LETTERS)
            guilty = _letters(problem.character) in own if problem.character else good_part
            length = len(own) + (0.5 if cell is problem.text else 0)
            if guilty and own and own in whole and length > longest:
                best, longest = (row, column), length
    return best


def _letters(text: str) -> str:
    """What is left of a cell when a template has changed its case or spacing, or escaped its marks."""
    return "".join(unicodedata.normalize("NFC", text).replace("\\", "").split()).casefold()
