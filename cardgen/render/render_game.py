"""The entry point of rendering: gathers the template variables of each card and board, and has its sides drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cardgen import limits
from cardgen.connectors.matching import kind_key
from cardgen.connectors.tiles import TileSet
from cardgen.diagnostics import Diagnostic, Problem, error
from cardgen.model.game import Board, Deck, Game, Page, Pictures, Template
from cardgen.model.outline import Outline
from cardgen.model.quoted_cells import fill_quotes
from cardgen.model.table import Card, parse_list
from cardgen.progress import Progress, no_progress
from cardgen.render.cache import FaceCache
from cardgen.render.face import ArtCount, Face
from cardgen.render.find_card import find_design
from cardgen.render.picture_side import PictureSide, placeholder_face
from cardgen.render.problems import ProblemLocator, nothing_drawn
from cardgen.render.rendered import (
    Bleeds,
    Design,
    RenderedBoard,
    RenderedCard,
    RenderedDeck,
    RenderedGame,
    Revisions,
    design_stem,
)
from cardgen.render.resources import Resources
from cardgen.render.side import SideRenderer
from cardgen.render.template.draw import Draw
from cardgen.render.template.variables import SideKinds, Variables, plain_variables, row_variables
from cardgen.units import Size

if TYPE_CHECKING:
    from cardgen.render.default_face.template import DefaultFaceRenderer
    from cardgen.rules.engine import Engine, Facts

_DEFAULT_BLEEDS = Bleeds()
_BOX_BLEED = 1.5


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
    revisions: Revisions | None = None,
) -> RenderResult:
    """Draw every card, board, page and box front. With no `revisions`, each is in its first.

    What cannot be drawn is left out, but in a `draft` such a card gets a plain face with its name. The preview passes a
    `cache`, to draw again only what changed.
    """
    resources = cache.resources(game) if cache else Resources(game)
    renderer = _GameRenderer(
        _RenderSettings(game, bleeds, low_ink, revisions or {}), resources, engine, draft, progress, cache
    )
    decks = tuple(renderer.deck(deck) for deck in game.decks)
    cards = RenderedGame(game, decks, (), resources.typesetter)
    rendered = replace(
        cards,
        boards=tuple(drawn for board in game.boards if (drawn := renderer.board(board, cards))),
        pages=tuple(drawn for page in game.pages if (drawn := renderer.board(page, cards))),
        box_fronts=dict(front for drawn in decks for front in renderer.box_fronts(drawn, cards)),
        shows_revisions="revision" in resources.runner.names_read,
    )
    # A template that several decks or boards share has each of its faults once.
    once = {found if found.card else replace(found, deck=None): found for found in renderer.diagnostics}
    return RenderResult(rendered, tuple(once.values()), frozenset(resources.files.seen))


def side_variables(
    resources: Resources, game: Game, engine: Engine | None, deck: Deck, side: str, bleeds: Bleeds
) -> Callable[[Card, int, Card | None], dict[str, Any]]:
    """Gives the variables of a deck's "front" or "back" for a card, its number and its variant."""
    renderer = _DeckRenderer(resources, _RenderSettings(game, bleeds, low_ink=False, revisions={}), deck)
    facts = _DeckFacts(game, engine, deck)
    own = {**renderer.on_back, "bleed": bleeds.back} if side == "back" else {"bleed": bleeds.front}
    return lambda card, number, variant: renderer.variables(card, number, variant, facts.of(card, variant) or {}) | own


class _RenderSettings(NamedTuple):
    """The game to draw, and the options that change how it looks."""

    game: Game
    bleeds: Bleeds
    low_ink: bool
    revisions: Revisions

    def variables(self, size: Size) -> dict[str, Any]:
        """The variables that every template has."""
        game = Variables("game", {"name": self.game.name, "lang": self.game.language})
        values = plain_variables("values", self.game.values.plain() or {})
        return {"game": game, "values": values, "low_ink": self.low_ink, "width": size.width, "height": size.height}


class _GameRenderer:
    """Draws one game's decks and boards, and gathers their diagnostics."""

    def __init__(
        self,
        settings: _RenderSettings,
        resources: Resources,
        engine: Engine | None,
        draft: bool,
        progress: Progress,
        cache: FaceCache | None,
    ) -> None:
        self.diagnostics = list(resources.diagnostics)
        self._settings, self._engine, self._draft, self._progress = settings, engine, draft, progress
        self._resources, self._cache = resources, cache
        self._faces: dict[object, Face] = {}
        self._art = ArtCount()

    def deck(self, typed: Deck) -> RenderedDeck:
        """Draw a deck. Its designs have the cards as they print, and the deck keeps its cells as they are typed."""
        deck, faulty_quotes = fill_quotes(typed)
        self.diagnostics += faulty_quotes
        renderer, cache = _DeckRenderer(self._resources, self._settings, deck), self._cache
        render = cache.cached(deck.name, renderer.cache_key(), renderer.render) if cache else renderer.render
        wanted = list(product(deck.variants or (None,), enumerate(deck.in_play, 1)))
        facts = _DeckFacts(self._settings.game, self._engine, deck)
        locator = ProblemLocator(deck, self._settings.game.language, facts.has_unknown_kind)
        designs = []
        for done, (variant, (number, card)) in enumerate(wanted, 1):
            front, front_problems, back, back_problems = render(card, number, variant, facts.of(card, variant))
            locator.add(front_problems, card, variant)
            locator.add(back_problems, card, variant)
            if front is None and self._draft:
                front = placeholder_face(self._resources, card.name, deck.size, self._settings.bleeds.front)
                front = replace(front, shape=deck.shape)
            if front:
                errors = _error_codes([*front_problems, *back_problems])
                designs.append(Design(card, variant, self._share(front), back and self._share(back), errors))
            if self._art.characters > limits.GAME_ART_CHARACTERS:
                message = f"the game's art passes the limit of {limits.GAME_ART_CHARACTERS:,} characters of SVG"
                hint = "move what the cards share into a file of its own, and draw that with image()"
                self.diagnostics.append(replace(error("over-limit", message, hint, deck.table.span), deck=deck.name))
                break
            self._progress(f"Drawing {deck.name}", done, len(wanted))
        self.diagnostics += locator.diagnostics()
        return RenderedDeck(typed, tuple(designs))

    def board(self, board: Board, cards: RenderedGame) -> RenderedBoard | None:
        """Draw a board or a page."""
        facts = self._engine.board_facts(board) if self._engine and not isinstance(board, Page) else {}
        if facts is None:
            return None
        own = {
            board.kind: _board_variables(board),
            "facts": Variables("facts", facts),
            "draw": Draw(board.outline, board.grid),
            "revision": self._settings.revisions.get((board.name, ""), 1),
        }
        face, errors = self._draw_with_cards(board, board.front, self._settings.bleeds.board, own, cards)
        return RenderedBoard(board, face, errors) if face else None

    def box_fronts(self, drawn: RenderedDeck, cards: RenderedGame) -> Iterator[tuple[tuple[str, str], Face]]:
        """Draw the front of each variant's box, if it has a template. It is as large as the deck's pieces."""
        deck = drawn.deck
        if not isinstance(deck.box, Template):
            return
        newest = max((self._settings.revisions.get((deck.name, each.stem), 1) for each in drawn.designs), default=1)
        shared = {"deck": _deck_variables(deck), "draw": Draw(Outline.rectangle(deck.size)), "revision": newest}
        for variant in fill_quotes(deck)[0].variants or (None,):
            own = {**shared, "variant": variant and row_variables("variant", variant)}
            if face := self._draw_with_cards(deck, deck.box, _BOX_BLEED, own, cards)[0]:
                yield (deck.name, variant.id if variant else ""), face

    def _draw_with_cards(
        self, piece: Deck | Board, template: Template, bleed: float, own: Mapping[str, Any], cards: RenderedGame
    ) -> tuple[Face | None, frozenset[str]]:
        """A rectangle of the piece's size, from a template that may show the game's `cards`, and its errors' codes."""
        decks = {drawn.deck.name: _deck_variables(drawn.deck, drawn.designs) for drawn in cards.decks}
        about_game = {
            "decks": Variables("decks", decks),
            "settings": plain_variables("settings", cards.game.settings.plain() or {}),
            "face": partial(find_design, cards),
        }
        side = SideRenderer(self._resources, template.path, Outline.rectangle(piece.size), bleed, None)
        face, problems = side.draw({**self._settings.variables(piece.size), **about_game, **own, "bleed": bleed})
        problems = problems if face or problems else [nothing_drawn(template.path)]
        self.diagnostics += [replace(problem.diagnostic, deck=piece.name) for problem in problems]
        return face, _error_codes(problems)

    def _share(self, face: Face) -> Face:
        """The one object for all faces that look like this. Its art counts toward the game's limit."""
        self._art.add(face.layers)
        return self._faces.setdefault((face.size, face.bleed, face.layers, face.shape), face)


def _error_codes(problems: list[Problem]) -> frozenset[str]:
    return frozenset(problem.diagnostic.code for problem in problems if problem.diagnostic.severity == "error")


def _deck_variables(deck: Deck, designs: Sequence[Design] | None = None) -> Variables:
    """What a template knows of a deck. With its `designs`, that includes the row of each."""
    about = {"name": deck.name, "safe": deck.safe, "count": deck.count}
    about["columns"] = Variables("deck.columns", deck.table.headers)
    if designs is not None:
        about["cards"] = tuple({each.card.id: row_variables("card", each.card) for each in designs}.values())
    return Variables("deck", about)


def _board_variables(board: Board) -> Variables:
    grid = None
    if board.grid:
        x, y = board.grid.origin(board.size)
        cells = {"columns": board.grid.columns, "rows": board.grid.rows, "cell": board.grid.cell}
        grid = Variables("board.grid", {**cells, "shape": board.grid.shape, "x": x, "y": y})
    return Variables(board.kind, {"name": board.name, "grid": grid})


class _DeckRenderer:
    """Draws a deck's cards one at a time. Each side comes from a template, from pictures or from the default face."""

    def __init__(self, resources: Resources, settings: _RenderSettings, deck: Deck) -> None:
        self._resources, self._settings, self._deck = resources, settings, deck
        self._default_source: str | None = None
        """The default face's template, if the deck has that face. It depends on all of the deck's rows."""
        self._front: SideRenderer | PictureSide | DefaultFaceRenderer
        if deck.front:
            self._front = self._side(deck.front, deck.outline, settings.bleeds.front, optional=False)
        else:
            from cardgen.render.default_face import template

            self._front = template.DefaultFaceRenderer(resources, settings.game, deck, settings.bleeds.front)
            self._default_source = self._front.source
        self._back = deck.back and self._side(deck.back, deck.outline.mirrored(), settings.bleeds.back, optional=True)
        self._back_shape = deck.shape and deck.shape.mirrored()
        # One object for each variant, so that a template that reads nothing else is run once for it.
        self._variants = {id(variant): row_variables("variant", variant) for variant in deck.variants}
        self._common = {**settings.variables(deck.size), "deck": _deck_variables(deck), "total": len(deck.in_play)}
        self._common["draw"] = Draw(deck.outline)
        self.on_back = {"draw": Draw(self._back_shape)} if self._back_shape else {}

    def cache_key(self) -> object:
        """Everything that a card's faces depend on, except its own row and the files."""
        (game, bleeds, low_ink, revisions), deck = self._settings, self._deck
        bare = replace(deck, table=replace(deck.table, rows=()))
        # Equal mappings may differ in their order, which a template's loop would show.
        sides = [side.column for connector in game.connectors for side in (*connector.sides, *connector.meets)]
        shared = repr((game.name, game.values.plain(), deck.table.headers, sides))
        return bare, deck.count, len(deck.in_play), shared, self._default_source, bleeds, low_ink, revisions

    def render(self, card: Card, number: int, variant: Card | None, facts: Facts | None) -> RenderedCard:
        """Draw the deck's design `number`, counted from 1, in one of its variants. With no `facts`, draw nothing."""
        if facts is None:
            return RenderedCard(None, [], None, [])
        variables = self.variables(card, number, variant, facts)
        front = self._draw(self._front, card, variables, optional=False)
        back = self._draw(self._back, card, variables | self.on_back, optional=True) if self._back else (None, [])
        return RenderedCard(*_shaped(*front, self._deck.shape), *_shaped(*back, self._back_shape))

    def variables(self, card: Card, number: int, variant: Card | None, facts: Facts) -> dict[str, Any]:
        own = {"card": row_variables("card", card), "number": number, "facts": Variables("facts", facts)}
        own["revision"] = self._settings.revisions.get((self._deck.name, design_stem(card, variant)), 1)
        return {**self._common, **own, "variant": variant and self._variants[id(variant)]}

    def _side(
        self, source: Template | Pictures, outline: Outline, bleed: float, optional: bool
    ) -> SideRenderer | PictureSide:
        if isinstance(source, Pictures):
            return PictureSide(self._resources, source, self._deck.size, bleed, optional)
        return SideRenderer(self._resources, source.path, outline, bleed, self._deck.safe)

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


class _DeckFacts:
    """The facts of one deck's cards. Only a deck that a connector names has `sides`, `paths` or `regions`."""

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
        with_regions = (each for each in game.connectors if each.regions and each.regions.deck == deck.name)
        self._region_tiles = next((TileSet(game, connector) for connector in with_regions), None)
        self._damaged = game.connectors_damaged
        if self._damaged:
            # Any column may be a side of the connector that is missing, and a template that draws one is not at fault.
            self._names |= {column: {} for column in deck.table.headers if column not in self._names}

    def has_unknown_kind(self, card: Card) -> bool:
        fields = (card.original or card).fields
        sides = ((parse_list(fields[column]), names) for column, names in self._names.items() if names)
        return any(kind_key(word) not in names for words, names in sides for word in words)

    def of(self, card: Card, variant: Card | None) -> Facts | None:
        """None if the engine finds the card too faulty to draw. They are the same in every language."""
        card, variant = card.original or card, variant and (variant.original or variant)
        facts = self._engine.card_facts(self._deck, card, variant) if self._engine else {}
        if facts is None:
            return None
        if self._path_tiles or self._damaged:
            paths = self._path_tiles.read(card.fields).paths if self._path_tiles else ()
            facts = {"paths": [list(path) for path in paths], **facts}
        if self._region_tiles or self._damaged:
            facts = {"regions": _regions(self._region_tiles, card) if self._region_tiles else [], **facts}
        if not self._names:
            return facts
        sides = {column: _kinds(card.fields[column], names) for column, names in self._names.items()}
        return {"sides": Variables("facts.sides", sides), **facts}


def _regions(tiles: TileSet, card: Card) -> list[dict[str, object]]:
    """Each region of a tile, with its kind and its sides' columns. A blank side is in none."""
    tile, sides = tiles.read(card.fields), tiles.connector.sides
    groups = dict.fromkeys(tuple(tile.group_of(side)) for side, kinds in enumerate(tile.sides) if kinds)
    return [{"kind": tile.sides[group[0]][0], "sides": [sides[side].column for side in group]} for group in groups]


def _kinds(cell: str, names: dict[str, str]) -> SideKinds:
    """A cell's kinds, each once. An unknown word, which the check has reported, stays as typed."""
    return SideKinds(", ".join(dict.fromkeys(names.get(kind_key(word), word) for word in parse_list(cell))))
