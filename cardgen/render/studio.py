"""Draws a whole game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cardgen.diagnostics import Diagnostic, Span, error, quoted
from cardgen.files import shown
from cardgen.model.game import Board, Deck, Game, Pictures, Template
from cardgen.model.table import Card
from cardgen.render.blame import Blame
from cardgen.render.default.side import DefaultSide
from cardgen.render.easel import Easel
from cardgen.render.face import Face
from cardgen.render.finished import finished_face, stand_in
from cardgen.render.kit import Bleeds, Design, DrawnBoard, DrawnDeck, Kit
from cardgen.render.problem import Problem
from cardgen.render.template.records import Record, plain_record, row_record
from cardgen.render.workshop import Workshop
from cardgen.rules.engine import Engine, Facts
from cardgen.units import Size

Progress = Callable[[str, int, int], None]
_STANDARD = Bleeds()


@dataclass(frozen=True, slots=True)
class Drawing:
    """`files` are those that drawing read, or looked for."""

    kit: Kit
    diagnostics: tuple[Diagnostic, ...]
    files: frozenset[Path]


def draw_game(
    game: Game,
    engine: Engine | None,
    *,
    bleeds: Bleeds = _STANDARD,
    low_ink: bool = False,
    draft: bool = False,
    progress: Progress | None = None,
) -> Drawing:
    """What cannot be drawn is left out of the kit; in a `draft` it gets a plain face with its name."""
    studio = _Studio(game, engine, bleeds, low_ink, draft, progress)
    decks = tuple(studio.deck(deck) for deck in game.decks)
    boards = tuple(drawn for board in game.boards if (drawn := studio.board(board)))
    workshop = studio.workshop
    kit = Kit(game, decks, boards, workshop.typesetter)
    return Drawing(kit, tuple(dict.fromkeys(workshop.diagnostics)), frozenset(workshop.files.seen))


class _Studio:
    def __init__(
        self, game: Game, engine: Engine | None, bleeds: Bleeds, low_ink: bool, draft: bool, progress: Progress | None
    ) -> None:
        self.workshop = Workshop(game)
        self._game, self._engine, self._bleeds, self._draft, self._progress = game, engine, bleeds, draft, progress
        values = plain_record("values", game.values.plain() or {})
        self._shared = {"game": Record("game", {"name": game.name}), "values": values, "low_ink": low_ink}

    def deck(self, deck: Deck) -> DrawnDeck:
        blame = Blame(deck)
        front = (
            _Side(self.workshop, deck, deck.front, self._bleeds.front)
            if deck.front
            else DefaultSide(self.workshop, self._game, deck, self._bleeds.front)
        )
        back = deck.back and _Side(self.workshop, deck, deck.back, self._bleeds.back)
        cards, variants = deck.in_play, deck.variants or (None,)
        columns = Record("deck.columns", deck.table.headers)
        about = Record("deck", {"name": deck.name, "safe": deck.safe, "count": deck.count, "columns": columns})
        common = {**self._variables(deck.size), "deck": about, "total": len(cards)}
        designs = []
        for turn, variant in enumerate(variants):
            common["variant"] = variant and row_record("variant", variant)
            for number, card in enumerate(cards, 1):
                facts = self._engine.card_facts(deck, card, variant) if self._engine else {}
                variables = {**common, "card": row_record("card", card), "number": number, "facts": _facts(facts)}
                face, problems = (None, []) if facts is None else front.draw(card, variables)
                blame.add(problems, card, variant, lenient=deck.front is None)
                reverse, problems = back.draw(card, variables) if back and facts is not None else (None, [])
                blame.add(problems, card, variant)
                if face is None and self._draft:
                    face = stand_in(self.workshop, card.name, deck.size, self._bleeds.front)
                if face:
                    designs.append(Design(card, variant, face, reverse))
                if self._progress:
                    self._progress(f"Drawing {deck.name}", turn * len(cards) + number, len(variants) * len(cards))
        self.workshop.diagnostics += blame.diagnostics()
        return DrawnDeck(deck, tuple(designs))

    def board(self, board: Board) -> DrawnBoard | None:
        facts = self._engine.board_facts(board) if self._engine else {}
        grid, face = None, None
        if board.grid:
            x, y = board.grid.origin(board.size)
            cells = {"columns": board.grid.columns, "rows": board.grid.rows, "cell": board.grid.cell}
            grid = Record("board.grid", {**cells, "x": x, "y": y})
        if facts is not None:
            variables = {**self._variables(board.size), "bleed": self._bleeds.board, "facts": _facts(facts)}
            variables["board"] = Record("board", {"name": board.name, "grid": grid})
            easel = Easel(self.workshop, board.front.path, board.size, self._bleeds.board, None)
            face, problems = easel.draw(variables)
            problems = problems if face or problems else [_nothing_drawn(board.front.path)]
            self.workshop.diagnostics += [replace(problem.diagnostic, deck=board.name) for problem in problems]
        return DrawnBoard(board, face) if face else None

    def _variables(self, size: Size) -> dict[str, Any]:
        return {**self._shared, "width": size.width, "height": size.height}


class _Side:
    def __init__(self, workshop: Workshop, deck: Deck, source: Template | Pictures, bleed: float) -> None:
        self._workshop, self._deck, self._source, self._bleed = workshop, deck, source, bleed
        self._is_back = source is deck.back and source is not deck.front
        self._finished: dict[str, tuple[Face, list[Problem]]] = {}
        if isinstance(source, Template):
            self._easel = Easel(workshop, source.path, deck.size, bleed, deck.safe)

    def draw(self, card: Card, variables: Mapping[str, Any]) -> tuple[Face | None, list[Problem]]:
        """A back may be left out for some cards, by a blank cell or a template that gives nothing."""
        if isinstance(self._source, Pictures):
            return self._picture(card, self._source)
        if self._easel.given_up:
            return None, []
        face, problems = self._easel.draw({**variables, "bleed": self._bleed})
        return face, problems if face or problems or self._is_back else [_nothing_drawn(self._source.path)]

    def _picture(self, card: Card, source: Pictures) -> tuple[Face | None, list[Problem]]:
        name = card.fields.get(source.column, "").strip()
        if not name and (self._is_back or source.column not in card.fields):
            return None, []
        if not name:
            message = f"{quoted(card.name)} names no picture in the column {quoted(source.column)}"
            return None, [Problem(error("missing-file", message, "fill the cell in", card.at(source.column)))]
        if name not in self._finished:
            self._finished[name] = finished_face(self._workshop, name, self._deck.size, source.bleed, self._bleed)
        return self._finished[name]


def _facts(facts: Facts | None) -> Record:
    return Record("facts", facts or {})


def _nothing_drawn(template: Path) -> Problem:
    return Problem(error("bad-svg", "the template gives no SVG", "write an <svg> element in it", Span(shown(template))))
