"""Gives each card's templates their `facts`: what the connectors checked, beside what the rules engine did."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardgen.connectors.matching import kind_key
from cardgen.connectors.tiles import TileSet
from cardgen.model.game import Deck, Game
from cardgen.model.table import Card, parse_list
from cardgen.render.template.variables import SideKinds, Variables

if TYPE_CHECKING:
    from cardgen.rules.protocols import Engine, Facts


class DeckFacts:
    """The facts of one deck's cards. Only a deck that a connector names has `sides` or `paths`."""

    def __init__(self, game: Game, engine: Engine | None, deck: Deck) -> None:
        self._engine, self._deck = engine, deck
        self._names: dict[str, dict[str, str]] = {}
        """For each column that is checked, the declared name of each kind, by its key."""
        for connector in game.connectors:
            names = {kind_key(kind.name): kind.name for kind in connector.kinds}
            for side in (*connector.sides, *connector.meets):
                if side.deck == deck.name:
                    self._names[side.column] = names | self._names.get(side.column, {})
        with_paths = (it for it in game.connectors if it.paths and it.paths.deck == deck.name)
        self._path_tiles = next((TileSet(game, connector) for connector in with_paths), None)
        self._damaged = game.connectors_damaged
        if self._damaged:
            # Any column may be a side of the connector that is missing, and a template that draws one is not at fault.
            self._names |= {column: {} for column in deck.table.headers if column not in self._names}

    def of(self, card: Card, variant: Card | None) -> Facts | None:
        """None if the engine finds the card too faulty to draw. They are the same in every language."""
        card, variant = card.original or card, variant and (variant.original or variant)
        facts = self._engine.card_facts(self._deck, card, variant) if self._engine else {}
        if facts is None:
            return None
        if self._path_tiles or self._damaged:
            paths = self._path_tiles.read(card.fields).paths if self._path_tiles else ()
            facts = {"paths": [list(path) for path in paths], **facts}
        if not self._names:
            return facts
        sides = {column: _kinds(card.fields[column], names) for column, names in self._names.items()}
        return {"sides": Variables("facts.sides", sides), **facts}


def _kinds(cell: str, names: dict[str, str]) -> SideKinds:
    """A cell's kinds, each once. An unknown word, which the check has reported, stays as typed."""
    return SideKinds(", ".join(dict.fromkeys(names.get(kind_key(word), word) for word in parse_list(cell))))
