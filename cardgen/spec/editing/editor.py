"""Edits a game's tables and game.yaml in memory. Each edit is read back, and refused unless it alone has changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from cardgen import limits
from cardgen.diagnostics import (
    CardgenError,
    Diagnostic,
    DiagnosticCollector,
    Fault,
    Reported,
    Span,
    TooManyErrors,
    quoted,
    suggest,
)
from cardgen.files import GameFiles, shown
from cardgen.model.node import Node
from cardgen.model.table import Card, Table, column_key, parse_list
from cardgen.spec.editing.csv_rows import ColumnPlace, CsvRows
from cardgen.spec.editing.source_text import LINE_END, FileChange, SourceText, Splice
from cardgen.spec.editing.tree_rows import TreeRows
from cardgen.spec.find_game import YAML_SUFFIXES
from cardgen.spec.languages import read_languages
from cardgen.spec.tables.csv_file import separator_of
from cardgen.spec.tables.header import HeaderHints
from cardgen.spec.tables.reader import TableReader
from cardgen.spec.tables.row_types import TableOptions
from cardgen.spec.text_file import read_text, without_fence
from cardgen.spec.yaml_parser import parse_yaml

_Filled = set[tuple[str, str]]
"""A row's cells that are not blank, each with its header."""


class DeckTable(NamedTuple):
    """A deck's table as its file has it: `whole` has each translation as a column, and the rows of other decks too."""

    path: Path
    options: TableOptions
    whole: Table
    cards: tuple[Card, ...]
    """The deck's own, as the game has them. Edits name a row by its index here."""
    places: Sequence[int]
    """The index of each of them in `whole`."""
    diagnostics: tuple[Diagnostic, ...]

    @property
    def locked(self) -> CardgenError | None:
        """Why it is edited elsewhere, if it is."""
        if self.options.url:
            message = f"{self.path.name} is pulled from the web, and the next pull would undo a change"
            return CardgenError(message, "edit it there, and run cardgen pull")
        if self.whole.sheet is not None:
            message = f"{self.path.name} is a workbook, whose formulas and formats cardgen could not keep"
            return CardgenError(message, "edit it in your spreadsheet")
        return None

    def row(self, index: int) -> Card:
        return self.whole.rows[self.places[index]]


class GameEditor:
    """Gathers edits to one game, whose game.yaml or bare table is `source`. Its methods raise CardgenError.

    A file is read once, when it is first needed. So to notice a change during a long job, ask for its `table` first.
    A refused edit changes nothing. `write_changes(editor.changes())` saves the others.
    """

    def __init__(self, source: Path, root: Path | None = None) -> None:
        self._source, self._files = source, _EditedFiles(source.parent, root)
        self._tables: dict[str, DeckTable] = {}

    def changes(self) -> list[FileChange]:
        saved = self._files.saved
        return [FileChange(path, saved[path], data) for path, data in self._files.edited.items() if data != saved[path]]

    def table(self, deck: str) -> DeckTable:
        """The table, with the edits so far."""
        if deck not in self._tables:
            with _reading() as collector:
                self._tables[deck] = self._read_table(deck, collector)
        return self._tables[deck]

    def set_cells(self, deck: str, cells: Mapping[tuple[int, str], str]) -> None:
        """Sets cells by row and column key. Any other name than a column's becomes the header of a new one.

        For a table that is edited elsewhere, the error's hint lists the cells to type.
        """
        table = self.table(deck)
        if locked := table.locked:
            raise CardgenError(locked.message, f"{locked.hint}: " + "; ".join(self.cells_to_type(deck, cells)))
        source, rows = self._rows(table)
        columns, added = self._columns(table, (name for _, name in cells))
        wanted, by_row = _filled_rows(table.whole), dict[Span, dict[ColumnPlace, str]]()
        if added and table.options.header:
            raise CardgenError(f"{table.path.name} has no header row", "add the column to `header` in game.yaml")
        if added and _is_sheet(table.whole):
            by_row[table.whole.span] = {column: column.header for column in added}
            by_row |= {row.span: dict.fromkeys(added, "") for row in table.whole.rows}
        for (index, name), typed in cells.items():
            (key, column), row, text = columns[name], table.row(index), _as_read(typed)
            if text != row.fields.get(key):
                by_row.setdefault(row.span, {})[column] = text
                filled = wanted[table.places[index]]
                filled -= {(column_key(column.header), row.fields.get(key, ""))}
                filled |= {(column_key(column.header), text)} if text else set()
        self._change(deck, source, (splice for at, new in by_row.items() for splice in rows.set(at, new)), wanted)

    def add_rows(self, deck: str, after: int, new: Sequence[Mapping[str, str]]) -> None:
        """Adds rows below one, with cells in columns that are there."""
        table = self.table(deck)
        source, rows = self._rows(table)
        columns, added = self._columns(table, (name for cells in new for name in cells))
        if added:
            raise CardgenError(f"{table.path.name} has no column {quoted(added[0].header)}", "add it first")
        made = [{columns[name][1]: _as_read(text) for name, text in cells.items()} for cells in new]
        wanted, place = _filled_rows(table.whole), table.places[after] + 1
        wanted[place:place] = [{(column_key(at.header), text) for at, text in row.items() if text} for row in made]
        self._change(deck, source, (rows.add(table.row(after).span, row) for row in made), wanted)

    def copy_rows(self, deck: str, indexes: Sequence[int]) -> None:
        """Puts copies of rows, as they are written, below the last of them."""
        table = self.table(deck)
        source, rows = self._rows(table)
        wanted, place, last = _filled_rows(table.whole), table.places[max(indexes)] + 1, table.row(max(indexes))
        wanted[place:place] = [wanted[table.places[index]] for index in indexes]
        self._change(deck, source, (rows.copy(table.row(index).span, last.span) for index in indexes), wanted)

    def delete_rows(self, deck: str, indexes: Sequence[int]) -> None:
        table = self.table(deck)
        source, rows = self._rows(table)
        gone = {table.places[index] for index in indexes}
        if len(gone) == len(table.cards):
            raise CardgenError("a deck needs a card", "add another first")
        wanted = [row for place, row in enumerate(_filled_rows(table.whole)) if place not in gone]
        self._change(deck, source, rows.delete([table.row(index).span for index in indexes]), wanted)

    def set_value(self, keys: Sequence[str], text: str) -> None:
        """Sets a value in game.yaml, like `("settings", "hand")`, and adds the keys that are missing."""
        self._set(keys, text)

    def add_items(self, keys: Sequence[str], items: list[str]) -> None:
        """Adds those that it lacks to a list of words in game.yaml, and makes the list if it is missing."""
        self._set(keys, items)

    def _set(self, keys: Sequence[str], value: str | list[str]) -> None:
        with _reading() as collector:
            if (top := self._game_yaml(collector)) is None:
                raise CardgenError(f"{self._source.name} is a bare table", "give it a game.yaml with cardgen new")
            path, keys = self._files.find(self._source.name, None), tuple(keys)
            source = SourceText(self._files.read(path, None), path.name)
        kept = {at: old for at, old in _values(top) if at[: len(keys)] != keys and (old or keys[: len(at)] != at)}
        if isinstance(text := value, list):
            listed = parse_list(dict(_values(top)).get(keys, ""))
            if not (value := [item for item in value if item not in listed]):
                return
            text = ", ".join((*listed, *value))
        with self._trying(path, source.spliced([TreeRows(source.text, is_json=False).set_value(keys, value)])):
            with _reading() as collector:
                after = self._game_yaml(collector)
            if after is None or dict(_values(after)) != kept | {keys: text}:
                raise CardgenError(f"setting {'.'.join(keys)} would change other values too", "edit game.yaml as text")

    def cells_to_type(self, deck: str, cells: Mapping[tuple[int, str], str]) -> list[str]:
        """What `set_cells` would do, as a spreadsheet's user must do it: `Spells!C4: 3`."""
        table = self.table(deck)
        columns, added = self._columns(table, (name for _, name in cells))
        typed = [(table.whole.span, column, column.header) for column in added]
        typed += [(table.row(index).span, columns[name][1], text) for (index, name), text in cells.items()]
        if not _is_sheet(table.whole):
            return [f"line {at.line}, {column.header}: {text}" for at, column, text in typed[len(added) :]]
        rows = self._parse(table)[1] if table.whole.sheet is None else None
        sheet = f"{table.whole.sheet}!" if table.whole.sheet else ""
        return [
            f"{sheet}{_column_letters(column.position)}{rows.row_number(at) if isinstance(rows, CsvRows) else at.line}"
            f": {text}"
            for at, column, text in typed
        ]

    def _game_yaml(self, collector: DiagnosticCollector) -> Node | None:
        """None for a bare table."""
        if self._source.suffix.lower() not in YAML_SUFFIXES:
            return None
        data = self._files.read(self._files.find(self._source.name, None), None, limits.YAML_FILE_BYTES)
        file = shown(self._source)
        top = parse_yaml(without_fence(read_text(data, file, collector)), file, collector)
        keys = top.value if isinstance(top.value, dict) else {}
        return top if any(isinstance(keys[key].value, dict) for key in ("decks", "boards") if key in keys) else None

    def _read_table(self, deck: str, collector: DiagnosticCollector) -> DeckTable:
        reader, node = TableReader(self._files, collector), Node(self._source.name, Span(shown(self._source)))
        if top := self._game_yaml(collector):
            keys = top.entries()
            decks = keys["decks"].entries() if "decks" in keys else {}
            if deck not in decks or "cards" not in decks[deck].entries():
                raise CardgenError(f"there is no deck {quoted(deck)} with cards", suggest(deck, decks))
            node = decks[deck].entries()["cards"]
            reader.languages = read_languages(keys["languages"]) if "languages" in keys else ()
        own = whole = reader.read(node)
        path, _, options = reader.named[0] if reader.named else (self._source.resolve(), None, TableOptions())
        places: Sequence[int] = range(len(own.rows))
        if options.where:
            node = node._replace(value={key: value for key, value in node.entries().items() if key != "where"})
        if options.where or reader.languages:
            whole = TableReader(self._files, DiagnosticCollector()).read(node)
        if options.where:
            indexes = {row.span: index for index, row in enumerate(whole.rows)}
            places = [indexes[card.span] for card in own.rows]
        return DeckTable(path, options, whole, own.rows, places, tuple(collector.diagnostics))

    def _rows(self, table: DeckTable) -> tuple[SourceText, CsvRows | TreeRows]:
        if locked := table.locked:
            raise locked
        return self._parse(table)

    def _parse(self, table: DeckTable) -> tuple[SourceText, CsvRows | TreeRows]:
        path, named, suffix = table.path, table.options.encoding, table.path.suffix.lower()
        source = SourceText(self._files.read(path, None), path.name, named.text().strip() if named else None)
        if suffix in (*YAML_SUFFIXES, ".json"):
            return source, TreeRows(source.text, is_json=suffix == ".json")
        separator = separator_of(LINE_END.sub("\n", source.text), path.name, HeaderHints(table.options))
        return source, CsvRows(source.text, separator or {".txt": "", ".tsv": "\t"}.get(suffix, ","))

    def _columns(
        self, table: DeckTable, names: Iterable[str]
    ) -> tuple[dict[str, tuple[str, ColumnPlace]], list[ColumnPlace]]:
        """The key and the column for each name, and those of the columns that are new."""
        headers, first = table.whole.headers, table.row(0)
        found, added = {}, list[ColumnPlace]()
        for name in dict.fromkeys(names):
            if (key := _own_key(table, column_key(name))) in headers:
                found[name] = key, ColumnPlace(headers[key], (first.at(key).column or 0) - 1)
            elif not key:
                raise CardgenError("a column needs a name", "type one")
            else:
                added.append(
                    ColumnPlace(" ".join(name.split()), added[-1].position + 1 if added else self._width(table))
                )
                found[name] = key, added[-1]
        return found, added

    def _width(self, table: DeckTable) -> int:
        whole = table.whole
        if whole.sheet is not None or not _is_sheet(whole):
            return max(column for _, column in whole.rows[0].cells.values())
        return self._parse(table)[1].width([whole.span, *(row.span for row in whole.rows)])

    def _change(self, deck: str, source: SourceText, splices: Iterable[Splice], wanted: list[_Filled]) -> None:
        before = self.table(deck)
        if not all(wanted):
            raise CardgenError("a card needs something in one of its cells", "to remove the card, delete its row")
        with self._trying(before.path, source.spliced(splices)):
            after = self.table(deck)
            if _filled_rows(after.whole) != wanted:
                message = f"this would change how the rest of {before.path.name} is read"
                known = {found.message for found in before.diagnostics}
                if new := next((found for found in after.diagnostics if found.message not in known), None):
                    raise CardgenError(f"{message}: on line {new.line}, {new.message}", new.hint)
                raise CardgenError(message, "type something else, or edit the file as text")

    @contextmanager
    def _trying(self, path: Path, data: bytes) -> Iterator[None]:
        """Makes an edit, and takes it back if the block refuses it."""
        edited = self._files.edited
        self._files.edited, self._tables = edited | {path: data}, {}
        try:
            yield
        except CardgenError:
            self._files.edited, self._tables = edited, {}
            raise


class _EditedFiles(GameFiles):
    """A game's files as they were first read, with the edits so far."""

    def __init__(self, folder: Path, root: Path | None) -> None:
        super().__init__(folder, root)
        self.saved: dict[Path, bytes] = {}
        self.edited: dict[Path, bytes] = {}

    def read(self, path: Path, at: Span | None, limit: int = limits.TEXT_FILE_BYTES) -> bytes:
        if path not in self.saved:
            self.saved[path] = super().read(path, at, limit)
        return self.edited.get(path, self.saved[path])


@contextmanager
def _reading() -> Iterator[DiagnosticCollector]:
    """Gives a collector, and raises CardgenError for a file that cannot be read."""
    collector = DiagnosticCollector()
    try:
        yield collector
    except (Fault, Reported, TooManyErrors) as problem:
        errors = (found for found in collector.diagnostics if found.severity == "error")
        found = problem.diagnostic if isinstance(problem, Fault) else next(errors)
        raise CardgenError(f"{found.file}:{found.line or 1}: {found.message}", found.hint) from None


def _own_key(table: DeckTable, key: str) -> str:
    """The key under which the file has a column that goes by two: `qty` is `count`, and `text` may be `text_en`."""
    headers, card = table.whole.headers, table.cards[0]
    by_header = (other for other, header in headers.items() if column_key(header) == key)
    by_place = (other for other in headers if key in card.cells and table.row(0).at(other) == card.at(key))
    return key if key in headers else next(by_header, None) or next(by_place, key)


def _as_read(text: str) -> str:
    return LINE_END.sub("\n", text).replace("\ufeff", "").strip()


def _is_sheet(table: Table) -> bool:
    return table.rows[0].span.column is None


def _filled_rows(table: Table) -> list[_Filled]:
    headers = {key: column_key(header) for key, header in table.headers.items()}
    return [{(header, row.fields[key]) for key, header in headers.items() if row.fields[key]} for row in table.rows]


def _values(node: Node, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each value that is no mapping, as text, with the keys that lead to it."""
    if isinstance(node.value, str | tuple):
        yield keys, node.value if isinstance(node.value, str) else ", ".join(str(item.plain()) for item in node.value)
    else:
        for key, inner in node.value.items():
            yield from _values(inner, (*keys, key))


def _column_letters(position: int) -> str:
    return (_column_letters(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)
