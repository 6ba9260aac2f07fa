"""Reads a game.yaml, or a bare table, into the model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from cardgen import limits
from cardgen.diagnostics import CardgenError, Diagnostic, Fault, Span, error
from cardgen.files import GameFiles, shown
from cardgen.model.cells import parse_whole
from cardgen.model.game import Deck, Game, Piece
from cardgen.model.node import Node
from cardgen.model.table import Table
from cardgen.spec import assets, keys
from cardgen.spec.connectors import read_connectors
from cardgen.spec.encoding import decode
from cardgen.spec.ignore import read_ignore
from cardgen.spec.keys import Section
from cardgen.spec.locate import GAME_FILE, YAML_SUFFIXES, Source
from cardgen.spec.names import check_piece_names
from cardgen.spec.pieces import DEFAULT_SIZE, PieceReader
from cardgen.spec.report import Report, Reported, TooManyErrors
from cardgen.spec.tables.reader import TableReader
from cardgen.spec.tables.shapes import Choices

FORMAT = 1
"""The newest `format` that this version reads."""

P = TypeVar("P", bound=Piece)


@dataclass(frozen=True, slots=True)
class Reading:
    """`game` is None if nothing of it could be read. `files` are all the paths asked for, found or not."""

    game: Game | None
    diagnostics: tuple[Diagnostic, ...]
    notes: tuple[str, ...]
    files: frozenset[Path]


def read_game(source: Source, root: Path | None = None) -> Reading:
    """Raises CardgenError for a newer format. Every other problem is a diagnostic."""
    report = Report(notes=[source.note] if source.note else [])
    reader = _GameReader(source.path, GameFiles(source.path.parent, root), report)
    game = None
    try:
        with report.attempt():
            game = reader.read()
    except TooManyErrors:
        message = f"stopped reading at the limit of {limits.READING_ERRORS:,} errors"
        report.diagnostics.append(error("over-limit", message, "mend these, and run again", Span(shown(source.path))))
    # A table that two decks share has its problems said once.
    diagnostics, notes = tuple(dict.fromkeys(report.diagnostics)), tuple(dict.fromkeys(report.notes))
    return Reading(game, diagnostics, notes, frozenset(reader.files.seen))


class _GameReader:
    def __init__(self, path: Path, files: GameFiles, report: Report) -> None:
        self.files = files
        self._path = path
        self._span = Span(shown(path))
        self._report = report
        self._tables = TableReader(files, report)
        self._pieces = PieceReader(files, self._tables, report)

    def read(self) -> Game:
        if self._path.suffix.lower() not in YAML_SUFFIXES:
            return self._bare(self._tables.read_file(self._path, self._span, Choices()))
        from cardgen.spec.yaml_nodes import parse_yaml

        data = self.files.read(self.files.find(self._path.name, self._span), None, limits.YAML_FILE_BYTES)
        top = parse_yaml(decode(data, self._span.file, self._report), self._span.file, self._report)
        if self._path.name == GAME_FILE or _has_pieces(top):
            return self._game(top)
        return self._bare(self._tables.read_tree(top, Choices()))

    def _bare(self, table: Table) -> Game:
        if self._report.errors:
            self._pieces.damaged.add("cards")
        deck = self._pieces.admit(Deck(name="cards", size=DEFAULT_SIZE, span=self._span, table=table))
        return Game(
            name=self._path.stem,
            slug=self._path.stem.strip(". ") or "cards",
            source=self._path,
            root=self.files.root,
            span=self._span,
            decks=(deck,),
            settings=Node({}, self._span, "settings"),
            values=Node({}, self._span, "values"),
            icons=assets.default_icons(self.files, Report()),
            damaged=frozenset(self._pieces.damaged),
        )

    def _game(self, top: Node) -> Game:
        if not isinstance(top.value, dict):
            message = f"{self._path.name} {'holds no keys' if top.value else 'is empty'}"
            raise Fault(error("missing-key", message, "start with decks: {main: {cards: cards.csv}}", top.span))
        _refuse_newer(top)
        files, report = self.files, self._report
        section = Section(top, keys.GAME, report)
        section.get("format", lambda number: number.whole(least=1))
        slug = files.folder.name or "game"
        deck_nodes, board_nodes = self._piece_nodes(section)
        misnamed = check_piece_names(_places(deck_nodes), _places(board_nodes), "rulebook" in section.entries)
        report.add(*misnamed.values())
        decks = self._each("deck", deck_nodes, self._pieces.deck, misnamed)
        boards = self._each("board", board_nodes, self._pieces.board, misnamed)
        game = Game(
            name=(section.get("name", Node.text) or "").strip() or slug,
            slug=slug,
            source=self._path,
            root=files.root,
            span=top.span,
            decks=tuple(filter(None, decks.values())),
            boards=tuple(filter(None, boards.values())),
            rules=section.get("rules", _text_node),
            settings=section.get("settings", _mapping_node) or Node({}, top.span, "settings"),
            values=section.get("values", _mapping_node) or Node({}, top.span, "values"),
            connectors=section.get("connectors", lambda node: read_connectors(node, decks, self._tables, report)) or (),
            rulebook=section.get("rulebook", lambda node: assets.find_file(node, files)),
            fonts=section.get("fonts", lambda node: assets.find_fonts(node, files, report)) or (),
            icons=section.get("icons", lambda node: assets.find_icons(node, files))
            or assets.default_icons(files, report),
            ignore=section.get("ignore", lambda node: read_ignore(node, report)) or frozenset(),
            damaged=frozenset(self._pieces.damaged),
        )
        if not decks and not boards:
            raise Reported
        return game

    def _piece_nodes(self, section: Section) -> tuple[Mapping[str, Node], Mapping[str, Node]]:
        boards = section.get("boards", _named)
        decks = section.get("decks", _named) if boards else section.need("decks", _named, "{main: {cards: cards.csv}}")
        if not decks and not boards and not section.failed & {"decks", "boards"}:
            self._report.add(section.entries["decks"].bad("names no deck", "add main: {cards: cards.csv}").diagnostic)
        return decks or {}, boards or {}

    def _each(
        self,
        kind: str,
        nodes: Mapping[str, Node],
        read: Callable[[str, Node], P | None],
        misnamed: Mapping[tuple[str, str], Diagnostic],
    ) -> dict[str, P | None]:
        pieces: dict[str, P | None] = dict.fromkeys(nodes)
        for name, node in nodes.items():
            if not self._tables.budget.exhausted:
                with self._report.attempt():
                    piece = read(name, node)
                    pieces[name] = None if (kind, name) in misnamed else piece
            if pieces[name] is None:
                self._pieces.damaged.add(name)
        return pieces


def _has_pieces(top: Node) -> bool:
    entries = top.entries() if isinstance(top.value, dict) else {}
    return any(isinstance(entries[key].value, dict) for key in ("decks", "boards") if key in entries)


def _refuse_newer(top: Node) -> None:
    node = top.entries().get("format")
    number = parse_whole(node.value) if node and isinstance(node.value, str) else None
    if number is not None and number > FORMAT:
        message = f"{top.span.file} has format {number}, and this cardgen reads up to format {FORMAT}"
        raise CardgenError(message, "upgrade cardgen")


def _named(node: Node) -> Mapping[str, Node]:
    """Decks or boards by name."""
    cards = node.value.get("cards") if isinstance(node.value, dict) else None
    if (node.value and not isinstance(node.value, dict)) or (cards and not isinstance(cards.value, dict)):
        raise node.bad("must give each one a name", "write it like main: {cards: cards.csv}, with no dash before it")
    if len(node.value) > limits.PIECES:
        message = f"there are more {node.label} than the limit of {limits.PIECES:,}"
        raise Fault(error("over-limit", message, "split the game", node.span))
    return node.entries() if node.value else {}


def _places(nodes: Mapping[str, Node]) -> dict[str, Span]:
    return {name: node.key or node.span for name, node in nodes.items()}


def _text_node(node: Node) -> Node | None:
    return node if node.text() else None


def _mapping_node(node: Node) -> Node:
    return Node(node.entries(), node.span, node.label, node.key)
