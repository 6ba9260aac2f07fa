"""Reads the decks and boards in game.yaml, with their sizes, faces, variants and grids."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from cardgen import limits
from cardgen.diagnostics import Fault, counted, error, listed, quoted, warning
from cardgen.files import GameFiles
from cardgen.model.card_and_paper_sizes import CARD_SIZES, PAPERS
from cardgen.model.game import Board, CellShape, Deck, Grid, Pictures, Template
from cardgen.model.node import Node
from cardgen.model.outline import Outline
from cardgen.model.table import Card, Table
from cardgen.spec import keys
from cardgen.spec.collector import DiagnosticCollector
from cardgen.spec.file_keys import find_template
from cardgen.spec.file_names import variant_ids
from cardgen.spec.keys import Section
from cardgen.spec.shapes import read_length, read_outline, read_size
from cardgen.spec.tables.columns import find_column
from cardgen.spec.tables.reader import TableReader
from cardgen.units import Size

DEFAULT_SIZE = CARD_SIZES["poker"]
_LEAST_SAFE_MM = 0.1
_PIECES = ("card", "tile", "token")
_TURNS = {"left": -90, "right": 90}
_CELL_SHAPES: tuple[CellShape, ...] = ("square", "hex", "flat-hex")

W = TypeVar("W", bound=str)


class PieceReader:
    """Reads one game's decks and boards, and remembers which of them are damaged."""

    def __init__(self, files: GameFiles, tables: TableReader, collector: DiagnosticCollector) -> None:
        self.damaged: set[str] = set()
        self._files = files
        self._tables = tables
        self._collector = collector
        self._cards = 0

    def deck(self, name: str, node: Node) -> Deck | None:
        """Read a deck. Raises Fault, or returns None, if too little of it can be read."""
        if node.value and not isinstance(node.value, dict):
            raise node.bad("must hold the deck's keys", "put its file or its rows under cards:, like cards: cards.csv")
        section = Section(node, keys.DECK, self._collector)
        errors = self._collector.errors
        table = section.need("cards", self._tables.read, "cards.csv")
        variants = section.get("variants", self._read_variants) or ()
        outline = read_outline(section, DEFAULT_SIZE, self._files, self._collector)
        size = outline.size
        if self._collector.errors > errors:
            self.damaged.add(name)
        front = section.get("front", lambda face: self._read_face(face, table))
        back = section.get("back", lambda face: self._read_face(face, table))
        total = section.get("total", Node.whole)
        piece = section.get("piece", lambda word: _read_word(word, _PIECES)) or "card"
        safe = section.get("safe", lambda length: _read_safe(length, outline, piece))
        thickness = section.get("thickness", _read_positive_length)
        if table is None:
            return None
        ids = variant_ids([variant.id for variant in variants], (card.id for card in table.rows))
        deck = Deck(
            name=name,
            size=size,
            shape=None if outline.is_box else outline,
            piece=piece,
            span=section.span,
            keys=section.spans,
            table=table,
            variants=tuple(replace(variant, id=word) for variant, word in zip(variants, ids, strict=True)),
            front=front,
            back=back,
            total=total,
        )
        deck = replace(deck, safe=_default_safe(outline, deck.safe) if safe is None else safe)
        return self.check_count(replace(deck, thickness=thickness or deck.thickness))

    def check_count(self, deck: Deck) -> Deck:
        """Check a deck's number of cards, and return it. Raises Fault if it takes the game past the limit."""
        cards = self._cards + deck.count * max(1, len(deck.variants))
        if cards > limits.CARDS:
            message = f"with {quoted(deck.name)} the game has {cards:,} cards, past the limit of {limits.CARDS:,}"
            raise Fault(error("over-limit", message, "lower the counts, or split the game", deck.span, deck=deck.name))
        self._cards = cards
        if deck.name in self.damaged:
            return deck
        if deck.total is not None and deck.total != deck.count:
            message = f"{quoted(deck.name)} has {counted(deck.count, deck.piece)}, but its total is {deck.total:,}"
            difference = counted(abs(deck.total - deck.count), deck.piece)
            change = f"{'add' if deck.total > deck.count else 'remove'} {difference}"
            hint = f"{change} in {deck.table.span.file}, or write total: {deck.count}"
            self._collector.add(error("wrong-total", message, hint, deck.at("total"), deck=deck.name))
        elif deck.count == 0:
            message = f"every {deck.piece} of {quoted(deck.name)} has a count of 0, so none is printed"
            hint = f"give a {deck.piece} a count"
            self._collector.add(warning("empty-deck", message, hint, deck.table.span, deck=deck.name))
        return deck

    def board(self, name: str, node: Node) -> Board | None:
        """Read a board. Raises Fault, or returns None, if too little of it can be read."""
        section = Section(node, keys.BOARD, self._collector)
        size = section.need("size", lambda text: read_size(text, {**CARD_SIZES, **PAPERS}), "400 x 400 mm")
        grid = section.get("grid", lambda cells: self._read_grid(cells, size))
        front = section.need("front", lambda face: find_template(face, self._files), "board.svg")
        count = section.get("count", _read_board_count) or 1
        if grid is None and "grid" in section.entries:
            self.damaged.add(name)
        if size is None or front is None:
            return None
        return Board(name=name, size=size, span=section.span, keys=section.spans, front=front, grid=grid, count=count)

    def _read_variants(self, node: Node) -> tuple[Card, ...]:
        if node.value == ():
            return ()
        rows = self._tables.read(node).rows
        for row in rows:
            if row.count > 1:
                message = f"the variant {quoted(row.name)} has a count of {row.count}, but a variant is printed once"
                self._collector.add(
                    error("bad-count", message, "write a row for each copy of the deck", row.at("count"))
                )
        if not any(row.count for row in rows):
            raise node.bad("all have a count of 0", "give one a count of 1, or remove the key")
        return tuple(row for row in rows if row.count)

    def _read_face(self, node: Node, table: Table | None) -> Template | Pictures | None:
        if not isinstance(node.value, dict):
            return find_template(node, self._files)
        section = Section(node, keys.PICTURES, self._collector)
        header = section.need("picture", Node.text, "COLUMN")
        bleed = section.get("bleed", read_length) or 0.0
        turn = section.get("turn", lambda word: _TURNS[_read_word(word, list(_TURNS))]) or 0
        if header is None or table is None:
            return None
        at = section.spans["picture"]
        return Pictures(find_column(header, table, at), bleed, at, turn)

    def _read_grid(self, node: Node, board: Size | None) -> Grid | None:
        section = Section(node, keys.GRID, self._collector)
        columns = section.need("columns", _read_grid_side, "10")
        rows = section.need("rows", _read_grid_side, "10")
        cell = section.need("cell", _read_positive_length, "40mm")
        shape = section.get("shape", lambda word: _read_word(word, _CELL_SHAPES))
        if columns is None or rows is None or cell is None or section.failed:
            return None
        grid = Grid(columns, rows, cell, shape or "square")
        if board is not None and min(grid.origin(board)) < -0.005:
            problem = f"covers {grid.extent}, but the board is only {board}"
            raise node.bad(problem, "make the board larger, or the cells smaller or fewer")
        return grid


def _read_positive_length(node: Node) -> float:
    length = read_length(node)
    if length == 0:
        raise node.bad("cannot be zero", "write a length above zero, with its unit")
    return length


def _read_word(node: Node, words: Sequence[W]) -> W:
    typed = node.text().strip().lower()
    for word in words:
        if word == typed:
            return word
    raise node.bad(f"cannot be {quoted(node.text())}", f"write {listed(words, 'or')}")


def _read_safe(node: Node, outline: Outline, piece: str) -> float:
    safe = read_length(node)
    if min(outline.grown(-safe).size) < 1e-6:
        hint = "write the margin inside each edge, like 3mm"
        raise node.bad(f"leaves no room on a {piece} of {outline.size}", hint)
    return safe


def _default_safe(outline: Outline, usual: float) -> float:
    """The usual margin, or less if that would leave a small or thin piece little room."""
    safe = min(usual, min(outline.size) / 4)
    while safe > _LEAST_SAFE_MM and outline.rings and not outline.grown(-1.5 * safe).rings:
        safe /= 2
    return safe


def _read_board_count(node: Node) -> int:
    count = node.whole(least=1)
    if count > limits.BOARD_SHEETS:
        message = f"{count:,} copies of a board are past the limit of {limits.BOARD_SHEETS:,} sheets"
        raise Fault(error("over-limit", message, "lower the count", node.span))
    return count


def _read_grid_side(node: Node) -> int:
    cells = node.whole(least=1)
    if cells > limits.GRID_SIDE_CELLS:
        message = f"{cells:,} {node.label} are past the limit of {limits.GRID_SIDE_CELLS} cells a side"
        raise Fault(error("over-limit", message, "use fewer cells", node.span))
    return cells
