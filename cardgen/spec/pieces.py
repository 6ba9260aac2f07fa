"""Decks and boards."""

from dataclasses import replace

from cardgen import limits
from cardgen.diagnostics import Fault, Span, counted, error, quoted, suggest, warning
from cardgen.files import GameFiles
from cardgen.model.cells import column_key
from cardgen.model.game import Board, Deck, Grid, Pictures, Template
from cardgen.model.node import Node
from cardgen.model.table import Card, Table
from cardgen.spec import keys
from cardgen.spec.assets import find_template
from cardgen.spec.keys import Section
from cardgen.spec.measures import read_length, read_positive_length, read_size
from cardgen.spec.names import variant_ids
from cardgen.spec.report import Report
from cardgen.spec.tables.reader import TableReader, column_keys
from cardgen.units import CARD_SIZES, PAPERS, Size

DEFAULT_SIZE = CARD_SIZES["poker"]


class PieceReader:
    """Reads one game's decks and boards, and remembers which of them are damaged."""

    def __init__(self, files: GameFiles, tables: TableReader, report: Report) -> None:
        self.damaged: set[str] = set()
        self._files = files
        self._tables = tables
        self._report = report
        self._cards = 0

    def deck(self, name: str, node: Node) -> Deck | None:
        """Raises Fault, or returns None, if too little of it can be read."""
        if node.value and not isinstance(node.value, dict):
            raise node.bad("must hold the deck's keys", "put its file or its rows under cards:, like cards: cards.csv")
        section = Section(node, keys.DECK, self._report)
        errors = self._report.errors
        table = section.need("cards", self._tables.read, "cards.csv")
        variants = section.get("variants", self._variants) or ()
        size = section.get("size", read_size) or DEFAULT_SIZE
        if self._report.errors > errors:
            self.damaged.add(name)
        front = section.get("front", lambda face: self._face(face, table))
        back = section.get("back", lambda face: self._face(face, table))
        total = section.get("total", Node.whole)
        safe = section.get("safe", lambda length: _safe(length, size))
        thickness = section.get("thickness", read_positive_length)
        if table is None:
            return None
        ids = variant_ids([variant.id for variant in variants], (card.id for card in table.rows))
        deck = Deck(
            name=name,
            size=size,
            span=section.span,
            keys=section.spans,
            table=table,
            variants=tuple(replace(variant, id=word) for variant, word in zip(variants, ids, strict=True)),
            front=front,
            back=back,
            total=total,
        )
        deck = replace(deck, safe=min(deck.safe, min(size) / 4) if safe is None else safe)
        return self.admit(replace(deck, thickness=thickness or deck.thickness))

    def admit(self, deck: Deck) -> Deck:
        """Check a deck's number of cards. Raises Fault if it takes the game past the limit."""
        cards = self._cards + deck.count * max(1, len(deck.variants))
        if cards > limits.CARDS:
            message = f"with {quoted(deck.name)} the game has {cards:,} cards, past the limit of {limits.CARDS:,}"
            raise Fault(error("over-limit", message, "lower the counts, or split the game", deck.span, deck=deck.name))
        self._cards = cards
        if deck.name in self.damaged:
            return deck
        if deck.total is not None and deck.total != deck.count:
            message = f"{quoted(deck.name)} has {counted(deck.count, 'card')}, but its total is {deck.total:,}"
            change = f"{'add' if deck.total > deck.count else 'remove'} {counted(abs(deck.total - deck.count), 'card')}"
            hint = f"{change} in {deck.table.span.file}, or write total: {deck.count}"
            self._report.add(error("wrong-total", message, hint, deck.at("total"), deck=deck.name))
        elif deck.count == 0:
            message = f"every card of {quoted(deck.name)} has a count of 0, so none is printed"
            self._report.add(warning("empty-deck", message, "give a card a count", deck.table.span, deck=deck.name))
        return deck

    def board(self, name: str, node: Node) -> Board | None:
        """Raises Fault, or returns None, if too little of it can be read."""
        section = Section(node, keys.BOARD, self._report)
        size = section.need("size", lambda text: read_size(text, {**CARD_SIZES, **PAPERS}), "400 x 400 mm")
        grid = section.get("grid", lambda cells: self._grid(cells, size))
        front = section.need("front", lambda face: find_template(face, self._files), "board.svg")
        if grid is None and "grid" in section.entries:
            self.damaged.add(name)
        if size is None or front is None:
            return None
        return Board(name=name, size=size, span=section.span, keys=section.spans, front=front, grid=grid)

    def _variants(self, node: Node) -> tuple[Card, ...]:
        if node.value == ():
            return ()
        rows = self._tables.read(node).rows
        for row in rows:
            if row.count > 1:
                message = f"the variant {quoted(row.name)} has a count of {row.count}, but a variant is printed once"
                self._report.add(error("bad-count", message, "write a row for each copy of the deck", row.at("count")))
        if not any(row.count for row in rows):
            raise node.bad("all have a count of 0", "give one a count of 1, or remove the key")
        return tuple(row for row in rows if row.count)

    def _face(self, node: Node, table: Table | None) -> Template | Pictures | None:
        if not isinstance(node.value, dict):
            return find_template(node, self._files)
        section = Section(node, keys.PICTURES, self._report)
        header = section.need("picture", Node.text, "COLUMN")
        bleed = section.get("bleed", read_length) or 0.0
        if header is None or table is None:
            return None
        at = section.spans["picture"]
        return Pictures(find_column(header, table, at), bleed, at)

    def _grid(self, node: Node, board: Size | None) -> Grid | None:
        section = Section(node, keys.GRID, self._report)
        columns = section.need("columns", _grid_side, "10")
        rows = section.need("rows", _grid_side, "10")
        cell = section.need("cell", read_positive_length, "40mm")
        if columns is None or rows is None or cell is None:
            return None
        grid = Grid(columns, rows, cell)
        if board is not None and min(grid.origin(board)) < -0.005:
            problem = f"covers {Size(columns * cell, rows * cell)}, but the board is only {board}"
            raise node.bad(problem, "make the board larger, or the cells smaller or fewer")
        return grid


def find_column(header: str, table: Table, at: Span) -> str:
    """The key of the column that game.yaml names. Raises Fault if the table has none."""
    if column_key(header) not in column_keys(table):
        message = f"the table in {table.span.file} has no column {quoted(header)}"
        raise Fault(error("missing-column", message, suggest(column_key(header), column_keys(table)), at))
    return column_key(header)


def _safe(node: Node, size: Size) -> float:
    safe = read_length(node)
    if 2 * safe >= min(size):
        raise node.bad(f"leaves no room on a card of {size}", "write the margin inside each edge, like 3mm")
    return safe


def _grid_side(node: Node) -> int:
    cells = node.whole(least=1)
    if cells > limits.GRID_SIDE_CELLS:
        message = f"{cells:,} {node.label} are past the limit of {limits.GRID_SIDE_CELLS} cells a side"
        raise Fault(error("over-limit", message, "use fewer cells", node.span))
    return cells
