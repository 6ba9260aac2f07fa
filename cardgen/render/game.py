"""Draws every deck and board of a game: the entry point of rendering."""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cardgen import limits
from cardgen.connectors.matching import kind_key
from cardgen.connectors.tiles import TileSet
from cardgen.diagnostics import Diagnostic, error
from cardgen.model.game import Board, Deck, Game
from cardgen.model.table import Card, parse_list
from cardgen.progress import Progress, no_progress
from cardgen.render.cache import FaceCache
from cardgen.render.deck import DeckRenderer, RenderSettings
from cardgen.render.face import ArtCount, Face
from cardgen.render.picture_side import placeholder_face
from cardgen.render.problems import ProblemLocator, nothing_drawn
from cardgen.render.resources import Resources
from cardgen.render.result import Bleeds, Design, RenderedBoard, RenderedDeck, RenderedGame
from cardgen.render.side import SideRenderer
from cardgen.render.template.draw import Draw
from cardgen.render.template.variables import SideKinds, Variables

if TYPE_CHECKING:
    from cardgen.rules.protocols import Engine, Facts


class _DeckFacts:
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
        with_paths = (
            connector for connector in game.connectors if connector.paths and connector.paths.deck == deck.name
        )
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


_DEFAULT_BLEEDS = Bleeds()


class RenderResult(NamedTuple):
    """A rendered game, its diagnostics, and the files that were read or looked for."""

    rendered: RenderedGame
    diagnostics: tuple[Diagnostic, ...]
    files: frozenset[Path]


def render_game(
    game: Game,
    engine: Engine | None,
    *,
    bleeds: Bleeds = _DEFAULT_BLEEDS,
    low_ink: bool = False,
    draft: bool = False,
    progress: Progress = no_progress,
    cache: FaceCache | None = None,
) -> RenderResult:
    """Draw every card and board.

    What cannot be drawn is left out, but in a `draft` such a card gets a plain face with its name. The preview passes a
    `cache`, to draw again only what changed.
    """
    resources = cache.resources(game) if cache else Resources(game)
    renderer = _GameRenderer(RenderSettings(game, bleeds, low_ink), resources, engine, draft, progress, cache)
    decks = tuple(renderer.deck(deck) for deck in game.decks)
    boards = tuple(drawn for board in game.boards if (drawn := renderer.board(board)))
    rendered = RenderedGame(game, decks, boards, resources.typesetter)
    # A template that several decks or boards share has each of its faults once.
    once = {found if found.card else replace(found, deck=None): found for found in renderer.diagnostics}
    return RenderResult(rendered, tuple(once.values()), frozenset(resources.files.seen))


class _GameRenderer:
    """Draws one game's decks and boards, and gathers their diagnostics."""

    def __init__(
        self,
        settings: RenderSettings,
        resources: Resources,
        engine: Engine | None,
        draft: bool,
        progress: Progress,
        cache: FaceCache | None,
    ) -> None:
        self.resources = resources
        self.diagnostics = list(self.resources.diagnostics)
        self._settings, self._engine, self._draft, self._progress = settings, engine, draft, progress
        self._cache = cache
        self._faces: dict[object, Face] = {}
        self._art = ArtCount()

    def deck(self, deck: Deck) -> RenderedDeck:
        renderer, locator = (
            DeckRenderer(self.resources, self._settings, deck),
            ProblemLocator(deck, self._settings.game.language),
        )
        render = self._cache.cached_render(renderer) if self._cache else renderer.render
        wanted = list(product(deck.variants or (None,), enumerate(deck.in_play, 1)))
        facts = _DeckFacts(self._settings.game, self._engine, deck)
        designs = []
        for done, (variant, (number, card)) in enumerate(wanted, 1):
            front, front_problems, back, back_problems = render(card, number, variant, facts.of(card, variant))
            locator.add(front_problems, card, variant, lenient=deck.front is None)
            locator.add(back_problems, card, variant)
            if front is None and self._draft:
                front = placeholder_face(self.resources, card.name, deck.size, self._settings.bleeds.front)
                front = replace(front, shape=deck.shape)
            if front:
                designs.append(Design(card, variant, self._share(front), back and self._share(back)))
            if self._art.characters > limits.GAME_ART_CHARACTERS:
                message = f"the game's art passes the limit of {limits.GAME_ART_CHARACTERS:,} characters of SVG"
                hint = "move what the cards share into a file of its own, and draw that with image()"
                self.diagnostics.append(replace(error("over-limit", message, hint, deck.table.span), deck=deck.name))
                break
            self._progress(f"Drawing {deck.name}", done, len(wanted))
        self.diagnostics += locator.diagnostics()
        return RenderedDeck(deck, tuple(designs))

    def board(self, board: Board) -> RenderedBoard | None:
        facts = self._engine.board_facts(board) if self._engine else {}
        if facts is None:
            return None
        bleed = self._settings.bleeds.board
        own = {"board": _board_variables(board), "bleed": bleed, "facts": Variables("facts", facts)}
        side = SideRenderer(self.resources, board.front.path, board.outline, bleed, None)
        face, problems = side.draw(
            {**self._settings.variables(board.size), **own, "draw": Draw(board.outline, board.grid)}
        )
        problems = problems if face or problems else [nothing_drawn(board.front.path)]
        self.diagnostics += [replace(problem.diagnostic, deck=board.name) for problem in problems]
        return RenderedBoard(board, face) if face else None

    def _share(self, face: Face) -> Face:
        """The one object for all faces that look like this. Its art counts toward the game's limit."""
        self._art.add(face.layers)
        return self._faces.setdefault((face.size, face.bleed, face.layers, face.shape), face)


def _board_variables(board: Board) -> Variables:
    grid = None
    if board.grid:
        x, y = board.grid.origin(board.size)
        cells = {"columns": board.grid.columns, "rows": board.grid.rows, "cell": board.grid.cell}
        grid = Variables("board.grid", {**cells, "shape": board.grid.shape, "x": x, "y": y})
    return Variables("board", {"name": board.name, "grid": grid})
