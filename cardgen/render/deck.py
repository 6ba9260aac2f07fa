"""Draws the two sides of one deck's cards."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from cardgen.diagnostics import Problem
from cardgen.model.game import Deck, Game, Pictures, Template
from cardgen.model.outline import Outline
from cardgen.model.table import Card
from cardgen.render.face import Face
from cardgen.render.picture_side import PictureSide
from cardgen.render.problems import nothing_drawn
from cardgen.render.resources import Resources
from cardgen.render.result import Bleeds
from cardgen.render.side import SideRenderer
from cardgen.render.template.draw import Draw
from cardgen.render.template.variables import Variables, plain_variables, row_variables
from cardgen.units import Size

if TYPE_CHECKING:
    from cardgen.render.default_face.template import DefaultFaceRenderer
    from cardgen.rules.protocols import Facts


class RenderSettings(NamedTuple):
    """The game to draw, and the options that change how it looks."""

    game: Game
    bleeds: Bleeds
    low_ink: bool

    def variables(self, size: Size) -> dict[str, Any]:
        """The variables that every template has."""
        game = Variables("game", {"name": self.game.name, "lang": self.game.language})
        values = plain_variables("values", self.game.values.plain() or {})
        return {"game": game, "values": values, "low_ink": self.low_ink, "width": size.width, "height": size.height}


class RenderedCard(NamedTuple):
    """Both faces of one card, and what was wrong with each."""

    front: Face | None
    front_problems: list[Problem]
    back: Face | None
    back_problems: list[Problem]


class DeckRenderer:
    """Draws a deck's cards one at a time. Each side comes from a template, from pictures or from the default face."""

    def __init__(self, resources: Resources, settings: RenderSettings, deck: Deck) -> None:
        self._resources, self.settings, self.deck = resources, settings, deck
        self.default_source: str | None = None
        """The default face's template, if the deck has that face. It depends on all of the deck's rows."""
        self._front: SideRenderer | PictureSide | DefaultFaceRenderer
        if deck.front:
            self._front = self._side(deck.front, deck.outline, settings.bleeds.front, optional=False)
        else:
            from cardgen.render.default_face import template

            self._front = template.DefaultFaceRenderer(resources, settings.game, deck, settings.bleeds.front)
            self.default_source = self._front.source
        self._back = deck.back and self._side(deck.back, deck.outline.mirrored(), settings.bleeds.back, optional=True)
        self._back_shape = deck.shape and deck.shape.mirrored()
        # One object for each variant, so that a template that reads nothing else is run once for it.
        self._variants = {id(variant): row_variables("variant", variant) for variant in deck.variants}
        columns = Variables("deck.columns", deck.table.headers)
        about = Variables("deck", {"name": deck.name, "safe": deck.safe, "count": deck.count, "columns": columns})
        self._common = {**settings.variables(deck.size), "deck": about, "total": len(deck.in_play)}
        self._common["draw"] = Draw(deck.outline)
        self._on_back = {"draw": Draw(self._back_shape)} if self._back_shape else {}

    def render(self, card: Card, number: int, variant: Card | None, facts: Facts | None) -> RenderedCard:
        """Draw the deck's design `number`, counted from 1, in one of its variants. With no `facts`, draw nothing."""
        if facts is None:
            return RenderedCard(None, [], None, [])
        own = {"card": row_variables("card", card), "number": number, "facts": Variables("facts", facts)}
        variables = {**self._common, **own, "variant": variant and self._variants[id(variant)]}
        front = self._draw(self._front, card, variables, optional=False)
        back = self._draw(self._back, card, variables | self._on_back, optional=True) if self._back else (None, [])
        return RenderedCard(*_shaped(*front, self.deck.shape), *_shaped(*back, self._back_shape))

    def _side(
        self, source: Template | Pictures, outline: Outline, bleed: float, optional: bool
    ) -> SideRenderer | PictureSide:
        if isinstance(source, Pictures):
            return PictureSide(self._resources, source, self.deck.size, bleed, optional)
        return SideRenderer(self._resources, source.path, outline, bleed, self.deck.safe)

    def _draw(
        self,
        side: SideRenderer | PictureSide | DefaultFaceRenderer,
        card: Card,
        variables: Mapping[str, Any],
        optional: bool,
    ) -> tuple[Face | None, list[Problem]]:
        """Draw one side. The template of an `optional` side may give nothing for some cards."""
        if not isinstance(side, SideRenderer):
            return side.draw(card, variables)
        if side.template in self._resources.over_limit_templates:
            return None, []
        face, problems = side.draw({**variables, "bleed": side.bleed})
        return face, problems if face or problems or optional else [nothing_drawn(side.template)]


def _shaped(face: Face | None, problems: list[Problem], shape: Outline | None) -> tuple[Face | None, list[Problem]]:
    return replace(face, shape=shape) if face and shape else face, problems
