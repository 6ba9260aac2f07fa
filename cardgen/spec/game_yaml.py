"""Reads a game.yaml, or a bare table, into the model."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from cardgen import limits
from cardgen.diagnostics import (
    CardgenError,
    Diagnostic,
    DiagnosticCollector,
    Fault,
    Reported,
    Span,
    TooManyErrors,
    error,
    nearest,
    quoted,
)
from cardgen.files import GameFiles, shown
from cardgen.model.game import Deck, Game, Piece
from cardgen.model.node import Node
from cardgen.model.table import Table, parse_whole
from cardgen.spec import find_files, keys
from cardgen.spec.aims import read_aims
from cardgen.spec.connectors import read_connectors
from cardgen.spec.decks import DEFAULT_SIZE, PieceReader
from cardgen.spec.file_names import check_piece_names
from cardgen.spec.find_game import GAME_FILE, YAML_SUFFIXES, Source
from cardgen.spec.keys import Section
from cardgen.spec.languages import find_rulebooks, read_languages, read_translations
from cardgen.spec.overrides import override_settings
from cardgen.spec.styles import read_styles
from cardgen.spec.tables.reader import TableReader, encoding_example
from cardgen.spec.tables.row_types import TableFile, TableOptions
from cardgen.spec.text_file import read_text, without_fence

FORMAT = 1
"""The newest `format` that this version reads."""

P = TypeVar("P", bound=Piece)


class ReadResult(NamedTuple):
    """A game and what came up while it was read.

    `game` is None if nothing of it could be read. `files` are all the paths asked for, found or not.
    """

    game: Game | None
    diagnostics: tuple[Diagnostic, ...]
    notes: tuple[str, ...]
    files: frozenset[Path]
    tables: tuple[TableFile, ...]


def read_game(source: Source, root: Path | None = None) -> ReadResult:
    """Read a game.yaml or a bare table. Raises CardgenError for a newer format; other problems are diagnostics."""
    collector = DiagnosticCollector(notes=[source.note] if source.note else [])
    reader = _GameReader(source.path, GameFiles(source.path.parent, root), collector)
    reader.tables.overrides = source.overrides
    game = None
    try:
        with collector.attempt():
            game = reader.read()
    except TooManyErrors:
        message = f"stopped reading at the limit of {limits.READING_ERRORS:,} errors"
        collector.diagnostics.append(error("over-limit", message, "fix these, and run again", Span(shown(source.path))))
    # A table that two decks share has its problems reported once.
    diagnostics, notes = tuple(dict.fromkeys(collector.diagnostics)), tuple(dict.fromkeys(collector.notes))
    return ReadResult(game, diagnostics, notes, frozenset(reader.files.seen), tuple(reader.tables.named))


class _GameReader:
    """Reads one game's top-level keys, and hands each to its own reader."""

    def __init__(self, path: Path, files: GameFiles, collector: DiagnosticCollector) -> None:
        self.files = files
        self._path = path
        self._span = Span(shown(path))
        self._collector = collector
        self.tables = TableReader(files, collector)
        self._pieces = PieceReader(files, self.tables, collector)

    def read(self) -> Game:
        example = None if self._path.name == GAME_FILE else encoding_example(self._path.name, bare=True)
        if example and self._path.suffix.lower() not in YAML_SUFFIXES:
            return self._bare_table_game(self.tables.read_file(self._path, self._span, TableOptions(), example))
        from cardgen.spec.yaml_parser import parse_yaml

        data = self.files.read(self.files.find(self._path.name, self._span), None, limits.YAML_FILE_BYTES)
        text = without_fence(read_text(data, self._span.file, self._collector, example=example))
        top = parse_yaml(text, self._span.file, self._collector)
        if self._path.name == GAME_FILE or _has_pieces(top):
            return self._read_game(override_settings(top, self.tables.overrides))
        return self._bare_table_game(self.tables.read_tree(top, TableOptions()))

    def _bare_table_game(self, table: Table) -> Game:
        if self._collector.errors:
            self._pieces.damaged.add("cards")
        deck = self._pieces.check_count(Deck(name="cards", size=DEFAULT_SIZE, span=self._span, table=table))
        return Game(
            name=self._path.stem,
            slug=self._path.stem.strip(". ") or "cards",
            source=self._path,
            root=self.files.root,
            span=self._span,
            decks=(deck,),
            settings=Node({}, self._span, "settings"),
            values=Node({}, self._span, "values"),
            icons=find_files.default_icons(self.files, DiagnosticCollector()),
            damaged=frozenset(self._pieces.damaged),
        )

    def _read_game(self, top: Node) -> Game:
        if not isinstance(top.value, dict):
            message = f"{self._path.name} {'holds no keys' if top.value else 'is empty'}"
            raise Fault(error("missing-key", message, "start with decks: {main: {cards: cards.csv}}", top.span))
        _refuse_newer(top)
        files, collector = self.files, self._collector
        section = Section(top, keys.GAME, collector)
        section.get("format", lambda number: number.whole(least=1))
        slug = files.folder.name or "game"
        languages = self.tables.languages = section.get("languages", read_languages) or ()
        deck_nodes, board_nodes = self._piece_nodes(section)
        page_nodes = section.get("pages", _nodes_by_name) or {}
        names = _name_spans(deck_nodes), _name_spans(board_nodes), _name_spans(page_nodes)
        misnamed = check_piece_names(*names, "rulebook" in section.entries)
        collector.add(*misnamed.values())
        decks = self._read_pieces("deck", deck_nodes, self._pieces.deck, misnamed)
        boards = self._read_pieces("board", board_nodes, self._pieces.board, misnamed)
        pages = self._read_pieces("page", page_nodes, self._pieces.page, misnamed)
        connectors = section.get(
            "connectors", lambda node: read_connectors(node, decks, boards, self.tables, collector)
        )
        game = Game(
            name=(section.get("name", Node.text) or "").strip() or slug,
            slug=slug,
            source=self._path,
            root=files.root,
            span=top.span,
            decks=tuple(filter(None, decks.values())),
            boards=tuple(filter(None, boards.values())),
            pages=tuple(filter(None, pages.values())),
            rules=section.get("rules", _text_node),
            settings=section.get("settings", _mapping_node) or Node({}, top.span, "settings"),
            values=section.get("values", _mapping_node) or Node({}, top.span, "values"),
            connectors=connectors or (),
            connectors_damaged="connectors" in section.failed
            or (connectors is not None and len(connectors) < len(section.entries["connectors"].entries())),
            rulebook=section.get("rulebook", lambda node: find_files.find_file(node, files)),
            fonts=section.get("fonts", lambda node: find_files.find_fonts(node, files, collector)) or (),
            icons=section.get("icons", lambda node: find_files.find_icons(node, files))
            or find_files.default_icons(files, collector),
            styles=section.get("styles", lambda node: read_styles(node, collector)) or (),
            languages=languages,
            language=languages[0] if languages else "",
            ignore=section.get("ignore", lambda node: _read_ignore(node, collector)) or frozenset(),
            damaged=frozenset(self._pieces.damaged),
        )
        if not decks and not boards:
            raise Reported
        if not self._pieces.damaged:
            self.tables.filter.note_left_out(collector)
            game = replace(game, aims=section.get("aims", lambda node: read_aims(node, game.decks)) or ())
        return game if "languages" in section.failed else self._with_translations(game, section)

    def _with_translations(self, game: Game, section: Section) -> Game:
        translations = section.get("translations", lambda node: read_translations(node, game.languages))
        game = replace(game, translations=translations or {})
        if game.rulebook:
            with self._collector.attempt():
                game = replace(game, rulebooks=find_rulebooks(game.rulebook, game.languages, self.files))
        return game

    def _piece_nodes(self, section: Section) -> tuple[Mapping[str, Node], Mapping[str, Node]]:
        boards = section.get("boards", _nodes_by_name)
        decks = (
            section.get("decks", _nodes_by_name)
            if boards
            else section.need("decks", _nodes_by_name, "{main: {cards: cards.csv}}")
        )
        if not decks and not boards and not section.failed & {"decks", "boards"}:
            self._collector.add(
                section.entries["decks"].bad("names no deck", "add main: {cards: cards.csv}").diagnostic
            )
        return decks or {}, boards or {}

    def _read_pieces(
        self,
        kind: str,
        nodes: Mapping[str, Node],
        read: Callable[[str, Node], P | None],
        misnamed: Mapping[tuple[str, str], Diagnostic],
    ) -> dict[str, P | None]:
        pieces: dict[str, P | None] = dict.fromkeys(nodes)
        for name, node in nodes.items():
            if not self.tables.budget.exhausted:
                with self._collector.attempt():
                    piece = read(name, node)
                    pieces[name] = None if (kind, name) in misnamed else piece
            if pieces[name] is None:
                self._pieces.damaged.add(name)
        return pieces


def _read_ignore(node: Node, collector: DiagnosticCollector) -> frozenset[str]:
    from cardgen.codes.catalog import catalog

    warnings = [name for name, code in catalog().items() if code.severity == "warning"]
    codes = set()
    for item in node.items():
        with collector.attempt():
            code = item.text()
            if code in catalog() and catalog()[code].was_warning:
                collector.note(f"ignoring {code} has no effect, since it is an error", item.span)
                continue
            if code in catalog() and code not in warnings:
                raise item.bad(f"takes only warnings, and {code} is an error", "fix it, or build with --draft")
            if code not in warnings:
                match = nearest(code, warnings)
                hint = f'did you mean "{match}"?' if match else "`cardgen explain` lists the codes"
                raise item.bad(f"names {quoted(code)}, which is no warning's code", hint)
            codes.add(code)
    return frozenset(codes)


def _has_pieces(top: Node) -> bool:
    entries = top.entries() if isinstance(top.value, dict) else {}
    return any(isinstance(entries[key].value, dict) for key in ("decks", "boards") if key in entries)


def _refuse_newer(top: Node) -> None:
    node = top.entries().get("format")
    number = parse_whole(node.value) if node and isinstance(node.value, str) else None
    if number is not None and number > FORMAT:
        message = f"{top.span.file} has format {number}, and this cardgen reads up to format {FORMAT}"
        raise CardgenError(message, "upgrade cardgen")


def _nodes_by_name(node: Node) -> Mapping[str, Node]:
    """Decks, boards or pages by name."""
    cards = node.value.get("cards") if isinstance(node.value, dict) else None
    if (node.value and not isinstance(node.value, dict)) or (cards and not isinstance(cards.value, dict)):
        raise node.bad("must give each one a name", "write it like main: {cards: cards.csv}, with no dash before it")
    if len(node.value) > limits.PIECES:
        message = f"there are more {node.label} than the limit of {limits.PIECES:,}"
        raise Fault(error("over-limit", message, "split the game", node.span))
    return node.entries() if node.value else {}


def _name_spans(nodes: Mapping[str, Node]) -> dict[str, Span]:
    return {name: node.key or node.span for name, node in nodes.items()}


def _text_node(node: Node) -> Node | None:
    return node if node.text() else None


def _mapping_node(node: Node) -> Node:
    return Node(node.entries(), node.span, node.label, node.key)
