"""Reads the decks, boards and pages in game.yaml, with their sizes, shapes, faces, variants and grids."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeVar

from cardgen import limits
from cardgen.diagnostics import DiagnosticCollector, Fault, counted, error, listed, nearest, quoted, warning
from cardgen.files import GameFiles, shown
from cardgen.model.card_and_paper_sizes import BOARD_SIZES, CARD_SIZES
from cardgen.model.game import Board, CellShape, Deck, Grid, Page, Pictures, Template
from cardgen.model.node import Node
from cardgen.model.outline import Outline, OutlineKind
from cardgen.model.table import Card, Table
from cardgen.spec import keys
from cardgen.spec.file_names import variant_ids
from cardgen.spec.find_files import find_file, find_template
from cardgen.spec.keys import Section
from cardgen.spec.tables.columns import find_column
from cardgen.spec.tables.reader import TableReader
from cardgen.units import Size, parse_length, parse_size

DEFAULT_SIZE = CARD_SIZES["poker"]
_LEAST_SAFE_MM = 0.1
_COUNTER_MM = 16
_PIECES = ("card", "tile", "token")
_TURNS = {"left": -90, "right": 90}
_CELL_SHAPES: tuple[CellShape, ...] = ("square", "hex", "flat-hex")
_SHAPES: tuple[OutlineKind, ...] = ("rectangle", "circle", "hex", "flat-hex")
_OTHER_NAMES = {"square": "rectangle", "round": "circle", "disc": "circle", "hexagon": "hex"}
_SAME_LENGTH_MM = 0.1
_UNSEEN_STRETCH = 0.02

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
        outline = _read_outline(section, DEFAULT_SIZE, self._files, self._collector)
        size = outline.size
        if self._collector.errors > errors:
            self.damaged.add(name)
        front = section.get("front", lambda face: self._read_face(face, table))
        back = section.get("back", lambda face: self._read_face(face, table))
        total = section.get("total", Node.whole)
        piece = section.get("piece", lambda word: _read_word(word, _PIECES)) or "card"
        safe = section.get("safe", lambda length: _read_safe(length, outline, piece))
        thickness = section.get("thickness", _read_positive_length)
        box = section.get("box", self._read_box)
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
            box=box,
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
        size = section.need("size", lambda text: _read_size(text, BOARD_SIZES), "400 x 400 mm")
        grid = section.get("grid", lambda cells: self._read_grid(cells, size))
        front = section.need("front", lambda face: find_template(face, self._files), "board.svg")
        count = section.get("count", _read_board_count) or 1
        if grid is None and "grid" in section.entries:
            self.damaged.add(name)
        if size is None or front is None:
            return None
        return Board(name=name, size=size, span=section.span, keys=section.spans, front=front, grid=grid, count=count)

    def page(self, name: str, node: Node) -> Page | None:
        """Read a page. Raises Fault, or returns None, if too little of it can be read."""
        section = Section(node, keys.PAGE, self._collector)
        size = section.need("size", lambda text: _read_size(text, BOARD_SIZES), "a4")
        front = section.need("front", lambda face: find_template(face, self._files), "page.svg")
        count = section.get("count", _read_board_count) or 1
        if size is None or front is None:
            return None
        return Page(name=name, size=size, span=section.span, keys=section.spans, front=front, count=count)

    def _read_box(self, node: Node) -> Template | Literal["none"]:
        if (word := node.text().strip().lower()) in ("no", "false", "yes", "true"):
            raise node.invalid("write none for no box, or name the template of its front, like box.svg")
        return "none" if word == "none" else find_template(node, self._files)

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
        bleed = section.get("bleed", _read_length) or 0.0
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
    length = _read_length(node)
    if length == 0:
        raise node.bad("cannot be zero", "write a length above zero, with its unit")
    return length


def _read_word(node: Node, words: Sequence[W]) -> W:
    typed = node.text().strip().lower()
    for word in words:
        if word == typed:
            return word
    raise node.invalid(f"write {listed(words, 'or')}")


def _read_safe(node: Node, outline: Outline, piece: str) -> float:
    safe = _read_length(node)
    if min(outline.grown(-safe).size) < 1e-6:
        hint = "write the margin inside each edge, like 3mm"
        raise node.bad(f"leaves no room on a {piece} of {outline.size}", hint)
    return safe


def _default_safe(outline: Outline, usual: float) -> float:
    """The usual margin, or less if that would leave a small or thin piece little room."""
    safe = min(usual, min(outline.size) / (8 if max(outline.size) < _COUNTER_MM else 4))
    while safe > _LEAST_SAFE_MM and outline.rings and not outline.grown(-1.5 * safe).rings:
        safe /= 2
    return safe


def _read_board_count(node: Node) -> int:
    count = node.whole(least=1)
    if count > limits.BOARD_SHEETS:
        message = f"{count:,} copies are past the limit of {limits.BOARD_SHEETS:,} sheets"
        raise Fault(error("over-limit", message, "lower the count", node.span))
    return count


def _read_grid_side(node: Node) -> int:
    cells = node.whole(least=1)
    if cells > limits.GRID_SIDE_CELLS:
        message = f"{cells:,} {node.label} are past the limit of {limits.GRID_SIDE_CELLS} cells a side"
        raise Fault(error("over-limit", message, "use fewer cells", node.span))
    return cells


def _read_outline(section: Section, default: Size, files: GameFiles, collector: DiagnosticCollector) -> Outline:
    """A deck's outline. What is wrong goes to the collector, and a rectangle stands in."""
    shape = section.get("shape", lambda node: _read_shape(node, files))
    if shape is None or shape == "rectangle":
        size = section.get("size", _read_size) or default
        return Outline.rectangle(size, section.get("corner", lambda node: _read_corner(node, size)) or 0.0)
    section.get("corner", _refuse_corner)
    if isinstance(shape, Path):
        outline = section.need("size", lambda node: _read_drawn(node, shape, files, collector), "30 x 36 mm")
    else:
        outline = section.need("size", lambda node: _read_regular(node, shape), "25mm")
    return outline or Outline.rectangle(default)


def _read_length(node: Node) -> float:
    try:
        length = parse_length(node.text())
    except ValueError as hint:
        raise node.invalid(str(hint)) from None
    _check_side(length, node)
    return length


def _read_size(node: Node, named: Mapping[str, Size] = CARD_SIZES) -> Size:
    """One of `named`, two lengths, or one length for a square."""
    if not isinstance(node.value, str):
        raise node.bad("must be one piece of text", "write it like 63 x 88 mm")
    if side := _one_length(node):
        return Size(side, side)
    try:
        size = parse_size(node.value, named)
    except ValueError as hint:
        match = nearest(node.value, named)
        raise node.invalid(f'did you mean "{match}"?' if match else str(hint)) from None
    _check_side(max(size), node)
    return size


def _one_length(node: Node) -> float | None:
    """The size, if it is written as one length."""
    try:
        length = parse_length(node.text())
    except ValueError:
        return None
    if length < 1:
        raise node.invalid("make it at least 1 mm")
    _check_side(length, node)
    return length


def _check_side(length: float, node: Node) -> None:
    if length > limits.SIDE_MM:
        message = f"{quoted(node.text())} is past the limit of {limits.SIDE_MM:,} mm a side"
        raise Fault(error("over-limit", message, "check the number and its unit", node.span))


def _read_shape(node: Node, files: GameFiles) -> OutlineKind | Path:
    name = node.text().strip().lower()
    if name.endswith(".svg"):
        return find_file(node, files)
    if shape := next((shape for shape in _SHAPES if shape == name), None):
        return shape
    match = _OTHER_NAMES.get(name) or nearest(name, _SHAPES)
    choices = listed([*_SHAPES, "the name of an SVG file"], "or")
    raise node.invalid(f'did you mean "{match}"?' if match else f"write {choices}")


def _read_regular(node: Node, kind: OutlineKind) -> Outline:
    """A circle or hexagon. Two lengths must be those of its box, since it is never stretched."""
    size = _read_size(node)
    outline = Outline.regular(kind, min(size))
    if not _one_length(node) and any(abs(a - b) > _SAME_LENGTH_MM for a, b in zip(size, outline.size, strict=True)):
        what = "its diameter" if kind == "circle" else "its width across the flats"
        raise node.bad(f"cannot be {size} for a {kind}", f"write one length, {what}, like {min(size):g}mm")
    return outline


def _read_drawn(node: Node, path: Path, files: GameFiles, collector: DiagnosticCollector) -> Outline:
    """The outline in an SVG file, at the size that `node` gives."""
    from cardgen.spec.outline_file import read_outline_file

    size = _read_size(node)
    outline, stretch = read_outline_file(files.read(path, None), shown(path), _one_length(node) or size)
    if abs(stretch - 1) > _UNSEEN_STRETCH:
        collector.note(f"{path.name} is stretched to fill {size}; one length as `size` keeps its shape", node.span)
    return outline


def _read_corner(node: Node, size: Size) -> float:
    corner = _read_length(node)
    if 2 * corner > min(size):
        raise node.bad(f"is too large for {size}", f"write the corners' radius, at most {min(size) / 2:g}mm")
    return corner


def _refuse_corner(node: Node) -> None:
    raise node.bad("rounds only a rectangle", "remove it, or draw the rounded shape in an SVG file")
