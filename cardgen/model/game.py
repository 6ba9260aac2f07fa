"""A game as its files describe it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

from cardgen.diagnostics import Span
from cardgen.model.node import Node
from cardgen.model.outline import Outline
from cardgen.model.table import Card, Table
from cardgen.model.text_style import NamedStyle
from cardgen.units import Size

CellShape = Literal["square", "hex", "flat-hex"]


@dataclass(frozen=True, slots=True)
class Template:
    """A face drawn by an existing SVG template: the user's file, or one of ours."""

    path: Path
    span: Span


@dataclass(frozen=True, slots=True)
class Pictures:
    """Finished faces, from the files that a column names. They already carry `bleed` mm of bleed."""

    column: str
    bleed: float
    span: Span
    turn: int = 0
    """Degrees clockwise, for each picture that lies across the card."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Piece:
    """What decks and boards share. `name` is safe as a file name, and no two pieces of a game share one."""

    name: str
    size: Size
    """Of its outline's bounding box."""
    span: Span
    keys: Mapping[str, Span] = field(default_factory=dict, repr=False)
    shape: Outline | None = None
    """Its outline, unless that is a plain rectangle."""

    @property
    def outline(self) -> Outline:
        """The line along which it is cut, seen from the front."""
        return self.shape or Outline.rectangle(self.size)

    def at(self, key: str) -> Span:
        """Where the value of one of its keys is written in game.yaml, or else where the piece is."""
        return self.keys.get(key, self.span)


@dataclass(frozen=True, slots=True, kw_only=True)
class Deck(Piece):
    """A table of cards of one size, with their faces.

    With no `front` the default face is drawn, and with no `back` there is none. `safe` and `thickness` are in mm.
    """

    table: Table
    variants: tuple[Card, ...] = ()
    front: Template | Pictures | None = None
    back: Template | Pictures | None = None
    total: int | None = None
    safe: float = 3.0
    thickness: float = 0.32
    piece: str = "card"
    """What one of them is called: card, tile or token."""
    box: Template | Literal["none"] | None = None
    """The front of its box, or that it has no box. By default, the front shows some of its cards."""

    @property
    def cards(self) -> tuple[Card, ...]:
        """Every row, shelved ones (count 0) included."""
        return self.table.rows

    @property
    def in_play(self) -> tuple[Card, ...]:
        return tuple(card for card in self.table.rows if card.count)

    @property
    def count(self) -> int:
        """Physical cards in one variant."""
        return sum(card.count for card in self.table.rows)


@dataclass(frozen=True, slots=True)
class Grid:
    """Cells, centered on their board and counted from 0 at the top left. `cell` is the width across the flats.

    In a `hex` grid odd rows lie half a cell to the right, and in a `flat-hex` grid odd columns lie half a cell lower.
    """

    columns: int
    rows: int
    cell: float
    shape: CellShape = "square"

    @property
    def cell_outline(self) -> Outline:
        """One cell, with its box at (0, 0)."""
        return Outline.regular("rectangle" if self.shape == "square" else self.shape, self.cell)

    @property
    def extent(self) -> Size:
        """The size of the box around all cells."""
        width, height = self.cell_outline.size
        if self.shape == "hex":
            return Size(width * (self.columns + (self.rows > 1) / 2), height * (0.75 * self.rows + 0.25))
        if self.shape == "flat-hex":
            return Size(width * (0.75 * self.columns + 0.25), height * (self.rows + (self.columns > 1) / 2))
        return Size(self.columns * width, self.rows * height)

    def holds(self, cell: tuple[int, int]) -> bool:
        return 0 <= cell[0] < self.columns and 0 <= cell[1] < self.rows

    def origin(self, board: Size) -> tuple[float, float]:
        """The top-left corner of that box on the board."""
        width, height = self.extent
        return (board.width - width) / 2, (board.height - height) / 2

    def center(self, board: Size, column: int, row: int) -> tuple[float, float]:
        """The middle of a cell on the board."""
        (left, top), (width, height) = self.origin(board), self.cell_outline.size
        across: float = column
        down: float = row
        if self.shape == "hex":
            across, down = column + row % 2 / 2, 0.75 * row
        elif self.shape == "flat-hex":
            across, down = 0.75 * column, row + column % 2 / 2
        return left + (across + 0.5) * width, top + (down + 0.5) * height

    def outline(self, board: Size, column: int, row: int) -> Outline:
        """A cell's outline on the board."""
        cell, (x, y) = self.cell_outline, self.center(board, column, row)
        return cell.moved(x - cell.box.width / 2, y - cell.box.height / 2)


@dataclass(frozen=True, slots=True, kw_only=True)
class Board(Piece):
    """A large piece, drawn by a template and printed `count` times."""

    front: Template
    grid: Grid | None = None
    count: int = 1
    kind: ClassVar[str] = "board"


@dataclass(frozen=True, slots=True, kw_only=True)
class Page(Board):
    """A player aid, score pad or sell sheet. It is drawn as a board is, but printed whole and never played on."""

    kind: ClassVar[str] = "page"


@dataclass(frozen=True, slots=True)
class Side:
    """A column of a deck that holds a connector's kinds."""

    deck: str
    column: str
    span: Span = field(compare=False)


@dataclass(frozen=True, slots=True)
class Claim:
    """Something that a connector's cards must be proved to do. Only `fill` has a grid, and perhaps a `border`."""

    name: str
    span: Span
    columns: int = 0
    rows: int = 0
    border: str | None = None


@dataclass(frozen=True, slots=True)
class Connector:
    """The kinds that the sides of cards may have, and which must join. With no `meets`, each side meets every side."""

    name: str
    kinds: tuple[Card, ...]
    sides: tuple[Side, ...]
    meets: tuple[Side, ...]
    pairs: tuple[tuple[str, str], ...]
    span: Span
    tile: CellShape | None = None
    """The grid that its tiles lie in. `sides` then run clockwise from the top, or for `hex` from the upper right."""
    turns: bool = True
    """Whether a card may be turned, which it never may with `meets`."""
    ports: int = 0
    """On each side."""
    paths: Side | None = None
    regions: Side | None = None
    """The column that says which of a tile's sides belong together."""
    claims: tuple[Claim, ...] = ()

    @property
    def columns(self) -> tuple[Side, ...]:
        """The columns that decide what fits. A two-sided card's left comes first."""
        return (*self.meets, *self.sides, *([self.paths] if self.paths else []))

    @property
    def has_tiles(self) -> bool:
        """Whether it says how its cards lie together: as tiles in a grid, or as two-sided cards in a chain."""
        return self.tile is not None or (len(self.columns) == 2 and self.columns[0].deck == self.columns[1].deck)

    @property
    def side_count(self) -> int:
        """The sides of one card, if it `has_tiles`."""
        return 2 if self.tile is None else 4 if self.tile == "square" else 6

    def suits(self, outline: Outline) -> bool:
        """Whether a piece of this outline has an edge for each side."""
        return outline.is_hexagon if self.side_count == 6 else outline.kind == "rectangle"


class Aim(NamedTuple):
    """What a playtest should find: `seats`, `cards`, or that the estimate `topic.key.figure` lies in a range."""

    text: str
    topic: str
    key: str = ""
    figure: str = ""
    low: float = 0
    high: float = 0
    cards: frozenset[tuple[str, str]] = frozenset()
    """Those that it names, by deck and id."""
    span: Span | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Game:
    """Everything that game.yaml and its tables say, with every file found."""

    name: str
    slug: str
    """The name of the game's folder or bare table, which its output folder takes."""
    source: Path
    """Its game.yaml, or the bare table."""
    root: Path | None = None
    span: Span
    decks: tuple[Deck, ...]
    boards: tuple[Board, ...] = ()
    pages: tuple[Page, ...] = ()
    rules: Node | None = None
    settings: Node
    values: Node
    connectors: tuple[Connector, ...] = ()
    connectors_damaged: bool = False
    """Whether a connector could not be read, and so is not among `connectors`. Its error is already reported."""
    rulebook: Path | None = None
    fonts: tuple[Path, ...] = ()
    """Font files; folders are already expanded."""
    icons: Path | None = None
    """The icon folder, if it exists."""
    styles: tuple[NamedStyle, ...] = ()
    languages: tuple[str, ...] = ()
    language: str = ""
    """That of this edition: the first of `languages`, unless model/edition.py made it. Blank if none is named."""
    translations: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By language, the translation of each phrase."""
    rulebooks: Mapping[str, Path] = field(default_factory=dict)
    """The translated rulebooks, by language."""
    ignore: frozenset[str] = frozenset()
    aims: tuple[Aim, ...] = ()
    damaged: frozenset[str] = frozenset()
    """Decks and boards whose size, grid, table or counts could not be read. Their errors are already reported, so
    later checks hold back what would follow from them. One that could not be read at all is named only here."""

    @property
    def folder(self) -> Path:
        return self.source.parent

    @property
    def pieces(self) -> tuple[Deck | Board, ...]:
        return (*self.decks, *self.boards, *self.pages)

    @property
    def is_translated(self) -> bool:
        """Whether this is the edition of another language than the first."""
        return self.language in self.languages[1:]

    def translation(self, phrase: str) -> str | None:
        """What `translations` has for a phrase in this edition's language: for this spelling, or else in any case."""
        known, folded = self.translations.get(self.language, {}), phrase.casefold()
        return known.get(phrase) or next((text for key, text in known.items() if key.casefold() == folded), None)

    def translate(self, phrase: str) -> str:
        return self.translation(phrase) or phrase

    def deck(self, name: str) -> Deck | None:
        return next((deck for deck in self.decks if deck.name == name), None)

    def board(self, name: str) -> Board | None:
        return next((board for board in self.boards if board.name == name), None)
