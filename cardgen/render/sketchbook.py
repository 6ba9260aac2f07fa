"""What one drawing of a game leaves for the next, so that a save redraws only the cards that it touched."""

from collections.abc import Generator, Sequence, Set
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from cardgen.model.game import Game
from cardgen.model.table import Card
from cardgen.render.apprentices import paint_all
from cardgen.render.painter import Painted, Painter, Task
from cardgen.render.raster import Raster
from cardgen.render.workshop import Workshop

_Sketches = dict[tuple[int, int], tuple[Card, Task, Painted]]


class Sketchbook:
    """It sees for itself what changed in a Game. Of the files that drawing read, it must be told: see `forget`."""

    def __init__(self) -> None:
        self._workshop: Workshop | None = None
        self._tools: object = None
        self._rasters: dict[Path, Raster] = {}
        self._decks: dict[str, tuple[object, _Sketches]] = {}

    @property
    def files(self) -> frozenset[Path]:
        """Those that what is kept here was made from."""
        return frozenset((*self._rasters, *(self._workshop.files.seen if self._workshop else ())))

    def forget(self, changed: Set[Path]) -> None:
        for path in changed:
            self._rasters.pop(path, None)
        if self._workshop and not self._workshop.files.seen.isdisjoint(changed):
            self._workshop = None

    def workshop(self, game: Game) -> Workshop:
        tools = game.folder, game.root, game.fonts, game.icons
        if self._workshop is None or self._workshop.runaways or tools != self._tools:
            self._workshop, self._tools, self._decks = Workshop(game, self._rasters), tools, {}
        self._decks = {name: kept for name, kept in self._decks.items() if game.deck(name)}
        return self._workshop

    def paint(self, painter: Painter, tasks: Sequence[Task]) -> Generator[Painted, None, None]:
        """Each task's result, in order."""
        terms, cards = _terms(painter), painter.cards
        old_terms, old = self._decks.pop(painter.deck.name, (None, {}))
        sketches: _Sketches = {}
        for task in tasks if terms == old_terms else ():
            if (kept := old.get(task[:2])) and kept[:2] == (cards[task.card], task):
                sketches[task[:2]] = kept
        self._decks[painter.deck.name] = terms, sketches
        with closing(paint_all(painter, [task for task in tasks if task[:2] not in sketches])) as fresh:
            for task in tasks:
                if task[:2] not in sketches:
                    sketches[task[:2]] = cards[task.card], task, next(fresh)
                yield sketches[task[:2]][2]


def _terms(painter: Painter) -> object:
    """All that a card's faces depend on, but for its own row and the files."""
    commission, deck = painter.commission, painter.deck
    bare = replace(deck, table=replace(deck.table, rows=()))
    # Equal mappings may differ in their order, which a template's loop would show.
    shared = repr((commission.game.name, commission.game.values.plain(), deck.table.headers))
    return bare, deck.count, len(painter.cards), shared, painter.default_source, commission.bleeds, commission.low_ink
