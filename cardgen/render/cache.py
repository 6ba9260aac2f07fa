"""Keeps the preview's faces between saves, so that a save redraws only the cards that it changed."""

from __future__ import annotations

from collections.abc import Callable, Set
from pathlib import Path
from typing import TYPE_CHECKING

from cardgen.model.game import Game
from cardgen.model.table import Card
from cardgen.render.images.raster import Raster
from cardgen.render.rendered import RenderedCard
from cardgen.render.resources import Resources

if TYPE_CHECKING:
    from cardgen.rules.engine import Facts

_RenderCard = Callable[[Card, int, Card | None, "Facts | None"], RenderedCard]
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

    def cached(self, deck: str, key: object, render: _RenderCard) -> _RenderCard:
        """`render`, but a card is drawn again only if its own arguments or its deck's `key` have changed."""
        old_key, old_cards = self._decks.get(deck, (None, {}))
        cards = old_cards if key == old_key else {}
        self._decks[deck] = key, cards

        def cached_render(card: Card, number: int, variant: Card | None, facts: Facts | None) -> RenderedCard:
            place, inputs = (number, variant.id if variant else None), (card, variant, facts)
            if place not in cards or cards[place][0] != inputs:
                cards[place] = inputs, render(card, number, variant, facts)
            return cards[place][1]

        return cached_render
