"""A game as its files describe it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cardgen.diagnostics import Span
from cardgen.model.node import Node
from cardgen.model.table import Card, Table
from cardgen.units import Size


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


@dataclass(frozen=True, slots=True, kw_only=True)
class Piece:
    """What decks and boards share. `name` is safe as a file name, and no two pieces of a game share one."""

    name: str
    size: Size
    span: Span
    keys: Mapping[str, Span] = field(default_factory=dict, repr=False)

    def at(self, key: str) -> Span:
        """Where the value of one of its keys is written in game.yaml, or else where the piece is."""
        return self.keys.get(key, self.span)


@dataclass(frozen=True, slots=True, kw_only=True)
class Deck(Piece):
    """With no `front` the default face is drawn; with no `back` there is none."""

    table: Table
    variants: tuple[Card, ...] = ()
    front: Template | Pictures | None = None
    back: Template | Pictures | None = None
    total: int | None = None
    safe: float = 3.0
    thickness: float = 0.32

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
    """Square cells, centered on their board."""

    columns: int
    rows: int
    cell: float

    def origin(self, board: Size) -> tuple[float, float]:
        """The grid's top-left corner on the board."""
        return (board.width - self.columns * self.cell) / 2, (board.height - self.rows * self.cell) / 2


@dataclass(frozen=True, slots=True, kw_only=True)
class Board(Piece):
    front: Template
    grid: Grid | None = None


@dataclass(frozen=True, slots=True)
class Side:
    """A column of a deck that holds a connector's kinds."""

    deck: str
    column: str
    span: Span = field(compare=False)


@dataclass(frozen=True, slots=True)
class Connector:
    """A family of kinds. With no `meets`, each side meets every side."""

    name: str
    kinds: tuple[Card, ...]
    sides: tuple[Side, ...]
    meets: tuple[Side, ...]
    pairs: tuple[tuple[str, str], ...]
    span: Span


@dataclass(frozen=True, slots=True, kw_only=True)
class Game:
    name: str
    slug: str
    """The name of the game's folder or bare table, which its output folder takes."""
    source: Path
    """Its game.yaml, or the bare table."""
    root: Path | None = None
    span: Span
    decks: tuple[Deck, ...]
    boards: tuple[Board, ...] = ()
    rules: Node | None = None
    settings: Node
    values: Node
    connectors: tuple[Connector, ...] = ()
    rulebook: Path | None = None
    fonts: tuple[Path, ...] = ()
    """Font files; folders are already expanded."""
    icons: Path | None = None
    """The icon folder, if it exists."""
    ignore: frozenset[str] = frozenset()
    damaged: frozenset[str] = frozenset()
    """Decks and boards whose size, grid, table or counts could not be read. Their errors are already reported, so
    later checks hold back what would follow from them. One that could not be read at all is named only here."""

    @property
    def folder(self) -> Path:
        return self.source.parent

    def deck(self, name: str) -> Deck | None:
        return next((deck for deck in self.decks if deck.name == name), None)

    def board(self, name: str) -> Board | None:
        return next((board for board in self.boards if board.name == name), None)
