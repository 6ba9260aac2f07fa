"""Keeps the preview's faces between saves, so that a save redraws only the cards that it changed."""

from __future__ import annotations

from collections.abc import Callable, Set
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cardgen.model.game import Game
from cardgen.model.table import Card
from cardgen.render.deck import DeckRenderer, RenderedCard
from cardgen.render.images.raster import Raster
from cardgen.render.resources import Resources

if TYPE_CHECKING:
    from cardgen.rules.protocols import Facts

_CachedCards = dict[tuple[int, str | None], tuple[object, RenderedCard]]
"""By number and variant: what each card was drawn from, and the result."""


class FaceCache:
    """The resources and cards of the last rendering of a game.

    It notices what changed in the Game itself. It must be told which files changed: see `forget`.
    """

    def __init__(self) -> None:
        self._resources: Resources | None = None
        self._resources_key: object = None
        self._rasters: dict[Path, Raster] = {}
        self._decks: dict[str, tuple[object, _CachedCards]] = {}
        self._editions: dict[str, FaceCache] = {}

    def edition(self, language: str) -> FaceCache:
        """The cache of a translation, which forgets whatever this one is told to."""
        return self._editions.setdefault(language, FaceCache())

    @property
    def files(self) -> frozenset[Path]:
        """The files that the cached things were made from."""
        own = frozenset((*self._rasters, *(self._resources.files.seen if self._resources else ())))
        return own.union(*(cache.files for cache in self._editions.values()))

    def forget(self, changed: Set[Path]) -> None:
        """Drop whatever was made from these files."""
        for cache in self._editions.values():
            cache.forget(changed)
        for path in changed:
            self._rasters.pop(path, None)
        if self._resources and not self._resources.files.seen.isdisjoint(changed):
            self._resources = None

    def resources(self, game: Game) -> Resources:
        """The last rendering's resources if they still hold, or else new ones."""
        places = [style.span for style in game.styles]
        key = game.folder, game.root, game.fonts, game.icons, game.styles, places, game.languages, game.translations
        if self._resources is None or self._resources.over_limit_templates or key != self._resources_key:
            self._resources, self._resources_key, self._decks = Resources(game, self._rasters), key, {}
        self._decks = {name: kept for name, kept in self._decks.items() if game.deck(name)}
        return self._resources

    def cached_render(self, renderer: DeckRenderer) -> Callable[[Card, int, Card | None, Facts | None], RenderedCard]:
        """`renderer.render`, but a card is drawn again only if something that it depends on has changed."""
        key = _cache_key(renderer)
        old_key, old_cards = self._decks.get(renderer.deck.name, (None, {}))
        cards = old_cards if key == old_key else {}
        self._decks[renderer.deck.name] = key, cards

        def render(card: Card, number: int, variant: Card | None, facts: Facts | None) -> RenderedCard:
            place, inputs = (number, variant.id if variant else None), (card, variant, facts)
            if place not in cards or cards[place][0] != inputs:
                cards[place] = inputs, renderer.render(card, number, variant, facts)
            return cards[place][1]

        return render


def _cache_key(renderer: DeckRenderer) -> object:
    """Everything that a card's faces depend on, except its own row and the files."""
    settings, deck = renderer.settings, renderer.deck
    bare = replace(deck, table=replace(deck.table, rows=()))
    # Equal mappings may differ in their order, which a template's loop would show.
    sides = [side.column for connector in settings.game.connectors for side in (*connector.sides, *connector.meets)]
    shared = repr((settings.game.name, settings.game.values.plain(), deck.table.headers, sides))
    return bare, deck.count, len(deck.in_play), shared, renderer.default_source, settings.bleeds, settings.low_ink
