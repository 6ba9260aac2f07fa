"""Draws a whole game."""

from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from cardgen import limits
from cardgen.diagnostics import Diagnostic, error
from cardgen.model.game import Board, Deck, Game
from cardgen.progress import Progress, unwatched
from cardgen.render.blame import Blame
from cardgen.render.easel import Easel
from cardgen.render.face import ArtCount, Face
from cardgen.render.finished import stand_in
from cardgen.render.kit import Bleeds, Design, DrawnBoard, DrawnDeck, Kit
from cardgen.render.painter import Commission, Painter, Task, nothing_drawn
from cardgen.render.sketchbook import Sketchbook
from cardgen.render.template.records import Record
from cardgen.rules.engine import Engine

_STANDARD = Bleeds()


@dataclass(frozen=True, slots=True)
class DrawnGame:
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
    progress: Progress = unwatched,
    sketchbook: Sketchbook | None = None,
) -> DrawnGame:
    """What cannot be drawn is left out of the kit; in a `draft` it gets a plain face with its name."""
    studio = _Studio(Commission(game, bleeds, low_ink), engine, draft, progress, sketchbook or Sketchbook())
    decks = tuple(studio.deck(deck) for deck in game.decks)
    boards = tuple(drawn for board in game.boards if (drawn := studio.board(board)))
    workshop = studio.workshop
    kit = Kit(game, decks, boards, workshop.typesetter)
    # A template that several decks or boards share has each of its faults once.
    once = {found if found.card else replace(found, deck=None): found for found in studio.diagnostics}
    return DrawnGame(kit, tuple(once.values()), frozenset(workshop.files.seen))


class _Studio:
    def __init__(
        self,
        commission: Commission,
        engine: Engine | None,
        draft: bool,
        progress: Progress,
        sketchbook: Sketchbook,
    ) -> None:
        self.workshop, self._sketchbook = sketchbook.workshop(commission.game), sketchbook
        self.diagnostics = list(self.workshop.diagnostics)
        self._commission, self._engine, self._draft, self._progress = commission, engine, draft, progress
        self._faces: dict[object, Face] = {}
        self._art = ArtCount()

    def deck(self, deck: Deck) -> DrawnDeck:
        painter, blame, variants = Painter(self.workshop, self._commission, deck), Blame(deck), deck.variants or (None,)
        tasks = [
            Task(turn, place, self._engine.card_facts(deck, card, variant) if self._engine else {})
            for turn, variant in enumerate(variants)
            for place, card in enumerate(painter.cards)
        ]
        designs = []
        with closing(self._sketchbook.paint(painter, tasks)) as results:
            for done, (task, painted) in enumerate(zip(tasks, results, strict=True), 1):
                card, variant, front = painter.cards[task.card], variants[task.variant], painted.front
                blame.add(painted.front_problems, card, variant, lenient=deck.front is None)
                blame.add(painted.back_problems, card, variant)
                if front is None and self._draft:
                    front = stand_in(self.workshop, card.name, deck.size, self._commission.bleeds.front)
                if front:
                    designs.append(Design(card, variant, self._one(front), painted.back and self._one(painted.back)))
                if self._art.characters > limits.GAME_ART_CHARACTERS:
                    message = f"the game's art passes the limit of {limits.GAME_ART_CHARACTERS:,} characters of SVG"
                    hint = "move what the cards share into a file of its own, and draw that with image()"
                    self.diagnostics.append(
                        replace(error("over-limit", message, hint, deck.table.span), deck=deck.name)
                    )
                    break
                self._progress(f"Drawing {deck.name}", done, len(tasks))
        self.diagnostics += blame.diagnostics()
        return DrawnDeck(deck, tuple(designs))

    def board(self, board: Board) -> DrawnBoard | None:
        facts = self._engine.board_facts(board) if self._engine else {}
        if facts is None:
            return None
        bleed = self._commission.bleeds.board
        own = {"board": _board_record(board), "bleed": bleed, "facts": Record("facts", facts)}
        easel = Easel(self.workshop, board.front.path, board.size, bleed, None)
        face, problems = easel.draw({**self._commission.variables(board.size), **own})
        problems = problems if face or problems else [nothing_drawn(board.front.path)]
        self.diagnostics += [replace(problem.diagnostic, deck=board.name) for problem in problems]
        return DrawnBoard(board, face) if face else None

    def _one(self, face: Face) -> Face:
        """The one object for all faces that look like this."""
        self._art.add(face.layers)
        return self._faces.setdefault((face.size, face.bleed, face.layers), face)


def _board_record(board: Board) -> Record:
    grid = None
    if board.grid:
        x, y = board.grid.origin(board.size)
        cells = {"columns": board.grid.columns, "rows": board.grid.rows, "cell": board.grid.cell}
        grid = Record("board.grid", {**cells, "x": x, "y": y})
    return Record("board", {"name": board.name, "grid": grid})
