"""Draws a deck's default face."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cardgen import bundled
from cardgen.diagnostics import listed, quoted
from cardgen.files import shown
from cardgen.model.game import Deck, Game
from cardgen.model.table import Card
from cardgen.render.default.flow import Passage
from cardgen.render.default.source import default_face
from cardgen.render.easel import Easel
from cardgen.render.face import Face
from cardgen.render.problem import Problem
from cardgen.render.workshop import Workshop

_MORE_ROOM = "shorten the text, or choose a larger card or your own layout: cardgen new DIR --from TABLE"


class DefaultSide:
    def __init__(self, workshop: Workshop, game: Game, deck: Deck, bleed: float) -> None:
        face, path = default_face(game, deck, workshop.files), bundled.TEMPLATES / "default" / f"{deck.name}.svg"
        self.source = face.source
        workshop.runner.supply(path, face.source)
        self._easel = Easel(workshop, path, deck.size, bleed, deck.safe)
        self._deck, self._bleed, self._passages, self._file = deck, bleed, face.flow.passages, shown(path)

    def draw(self, card: Card, variables: Mapping[str, Any]) -> tuple[Face | None, list[Problem]]:
        face, problems = self._easel.draw({**variables, "bleed": self._bleed})
        return face, [self._at_its_cell(self._at_the_table(problem), card) for problem in problems]

    def _at_the_table(self, problem: Problem) -> Problem:
        """The template is in no file that the user could open."""
        found = problem.diagnostic
        return problem._replace(diagnostic=found.at(self._deck.table.span)) if found.file == self._file else problem

    def _at_its_cell(self, problem: Problem, card: Card) -> Problem:
        """The body holds many cells. A cut in it is laid at the cell that it runs through, and names those after it."""
        if not problem.lost:
            return problem
        found, letters = replace(problem.diagnostic, hint=_MORE_ROOM), _letters(problem.text)
        present = [it for it in self._passages if card.fields.get(it.column.key, "").strip()]
        if not present or not all(_letters(card.fields[it.column.key]) in letters for it in present):
            return problem._replace(diagnostic=found)
        cut, *gone = _last(present, card, len(_letters(problem.lost)))
        if gone:
            headers = listed([quoted(it.column.header) for it in gone], most=30)
            found = replace(found, message=f"{found.message}, with all of {headers}")
        return problem._replace(diagnostic=found, text=card.fields[cut.column.key])


def _last(passages: list[Passage], card: Card, letters: int) -> list[Passage]:
    """As many of the last passages as it takes to hold this many letters."""
    for first in reversed(range(len(passages))):
        letters -= len(_letters(passages[first].label + card.fields[passages[first].column.key]))
        if letters <= 0:
            break
    return passages[first:]


def _letters(text: str) -> str:
    """What neither escaping nor line breaking changes."""
    return "".join(filter(str.isalnum, text))
