"""Draws the two sides of one deck's cards."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from cardgen.diagnostics import Span, error, quoted
from cardgen.files import shown
from cardgen.model.game import Deck, Game, Pictures, Template
from cardgen.model.table import Card
from cardgen.render.easel import Easel
from cardgen.render.face import Face
from cardgen.render.finished import finished_face
from cardgen.render.kit import Bleeds
from cardgen.render.problem import Problem
from cardgen.render.template.records import Record, plain_record, row_record
from cardgen.render.workshop import Workshop
from cardgen.rules.engine import Facts
from cardgen.units import Size


@dataclass(frozen=True, slots=True)
class Commission:
    """What a game is to be drawn for."""

    game: Game
    bleeds: Bleeds
    low_ink: bool

    def variables(self, size: Size) -> dict[str, Any]:
        """Those that every template has."""
        game, values = Record("game", {"name": self.game.name}), plain_record("values", self.game.values.plain() or {})
        return {"game": game, "values": values, "low_ink": self.low_ink, "width": size.width, "height": size.height}


class Task(NamedTuple):
    """A design, by its places among the deck's variants and its cards in play. With no `facts`, it is not drawn."""

    variant: int
    card: int
    facts: Facts | None


class Painted(NamedTuple):
    front: Face | None
    front_problems: list[Problem]
    back: Face | None
    back_problems: list[Problem]


class Painter:
    def __init__(self, workshop: Workshop, commission: Commission, deck: Deck) -> None:
        self.workshop, self.commission, self.deck = workshop, commission, deck
        self.cards = deck.in_play
        bleeds = commission.bleeds
        self.default_source: str | None = None
        """The default face's template, if the deck has that face. All of its rows have a say in it."""
        if deck.front:
            self._draw_front = _Side(workshop, deck, deck.front, bleeds.front, optional=False).draw
        else:
            from cardgen.render.default.side import DefaultSide

            default = DefaultSide(workshop, commission.game, deck, bleeds.front)
            self._draw_front, self.default_source = default.draw, default.source
        self._back = deck.back and _Side(workshop, deck, deck.back, bleeds.back, optional=True)
        self._variants = [variant and row_record("variant", variant) for variant in deck.variants or (None,)]
        columns = Record("deck.columns", deck.table.headers)
        about = Record("deck", {"name": deck.name, "safe": deck.safe, "count": deck.count, "columns": columns})
        self._common = {**commission.variables(deck.size), "deck": about, "total": len(self.cards)}

    def paint(self, task: Task) -> Painted:
        if task.facts is None:
            return Painted(None, [], None, [])
        card = self.cards[task.card]
        own = {"card": row_record("card", card), "number": task.card + 1, "facts": Record("facts", task.facts)}
        variables = {**self._common, **own, "variant": self._variants[task.variant]}
        front = self._draw_front(card, variables)
        return Painted(*front, *(self._back.draw(card, variables) if self._back else (None, [])))


class _Side:
    """An `optional` side may be left out for some cards, by a blank cell or a template that gives nothing."""

    def __init__(
        self, workshop: Workshop, deck: Deck, source: Template | Pictures, bleed: float, optional: bool
    ) -> None:
        self._workshop, self._deck, self._source, self._bleed, self._optional = workshop, deck, source, bleed, optional
        self._finished: dict[str, tuple[Face, list[Problem]]] = {}
        if isinstance(source, Template):
            self._easel = Easel(workshop, source.path, deck.size, bleed, deck.safe)

    def draw(self, card: Card, variables: Mapping[str, Any]) -> tuple[Face | None, list[Problem]]:
        if isinstance(self._source, Pictures):
            return self._picture(card, self._source)
        if self._source.path in self._workshop.runaways:
            return None, []
        face, problems = self._easel.draw({**variables, "bleed": self._bleed})
        return face, problems if face or problems or self._optional else [nothing_drawn(self._source.path)]

    def _picture(self, card: Card, source: Pictures) -> tuple[Face | None, list[Problem]]:
        name = card.fields.get(source.column, "").strip()
        if not name and (self._optional or source.column not in card.fields):
            return None, []
        if not name:
            message = f"{quoted(card.name)} names no picture in the column {quoted(source.column)}"
            return None, [Problem(error("missing-file", message, "fill the cell in", card.at(source.column)))]
        if name not in self._finished:
            self._finished[name] = finished_face(self._workshop, name, self._deck.size, source.bleed, self._bleed)
        return self._finished[name]


def nothing_drawn(template: Path) -> Problem:
    return Problem(error("bad-svg", "the template gives no SVG", "write an <svg> element in it", Span(shown(template))))
