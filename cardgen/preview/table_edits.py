"""A deck's table as the page edits it. It is read from its file, and so is ahead of the drawn cards."""

import base64
import itertools
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path, PurePosixPath

from cardgen import limits
from cardgen.diagnostics import CardgenError, Fault, RenderError, quoted
from cardgen.files import GameFiles
from cardgen.model.condition import parse_condition
from cardgen.model.game import Game
from cardgen.pipeline.atomic_write import changed_meanwhile, is_plain_file
from cardgen.preview.edit_history import PICTURE_SUFFIXES, Edit
from cardgen.preview.json_views import Json
from cardgen.preview.snapshot import Snapshot, key_of
from cardgen.render.images.loader import SvgFile, icon_names, read_picture
from cardgen.spec.editing.editor import DeckTable, GameEditor
from cardgen.spec.editing.source_text import FileChange
from cardgen.spec.file_names import safe_id
from cardgen.svg.parse import EmbeddedPictures, parse_svg


def table_json(editor: GameEditor, deck: str, snapshot: Snapshot) -> Json:
    """Its cells, what they may hold, and their problems. An edit must quote its `version`. Raises CardgenError."""
    table, game = editor.table(deck), snapshot.validation.game
    headers, kinds = table.whole.headers, _kinds(game, deck)
    rows = [table.row(index) for index in range(len(table.cards))]
    return {
        "deck": deck,
        "file": table.path.name,
        "version": _version(table),
        "locked": table.locked and {"message": table.locked.message, "hint": table.locked.hint},
        "columns": [{"key": key, "header": header, "kinds": kinds.get(key)} for key, header in headers.items()],
        "ids": [card.id for card in table.cards],
        "rows": [[row.fields[key] for key in headers] for row in rows],
        "icons": sorted(icon_names(game.icons if game else None)),
        "problems": list(_problems(table, deck, snapshot)),
    }


def edit_table(editor: GameEditor, request: Json, snapshot: Snapshot) -> Edit:
    """Does, in this order, whichever the request has of `copy`, `add`, `cells`, `picture` and `delete`."""
    deck, pictures = request["deck"], list[FileChange]()
    table = editor.table(deck)
    if request["version"] != _version(table):
        raise changed_meanwhile(table.path)
    if copied := request.get("copy"):
        editor.copy_rows(deck, copied)
    if added := request.get("add"):
        shared = _deciding_cells(table, added["after"])
        editor.add_rows(deck, added["after"], [shared | row for row in added["rows"]])
    cells = {(row, column): text for row, column, text in request.get("cells", ())}
    if picture := request.get("picture"):
        name, pictures = _new_picture(picture, snapshot.folder)
        cells[picture["row"], picture["column"]] = name
    if cells:
        editor.set_cells(deck, cells)
    if deleted := request.get("delete"):
        editor.delete_rows(deck, deleted)
    return Edit(str(request["label"]), [*editor.changes(), *pictures], table_json(editor, deck, snapshot))


def set_total(editor: GameEditor, request: Json, snapshot: Snapshot) -> Edit:
    """Sets a `deck`'s total in game.yaml to the number of cards that its table has now."""
    deck = request["deck"]
    editor.set_value(("decks", deck, "total"), str(sum(card.count for card in editor.table(deck).cards)))
    return Edit(f"the total of {deck}", editor.changes())


def _version(table: DeckTable) -> str:
    """A hash of what an edit's rows and columns stand for. A comment or a setting may change under it."""
    return key_of(str(table.path), table.whole.headers, [[*card.fields.values()] for card in table.cards])


def _deciding_cells(table: DeckTable, row: int) -> dict[str, str]:
    """A row's cells that `where` looks at. Without them, a new row would be in no deck."""
    where, card = table.options.where, table.cards[row]
    tests = parse_condition(where.text(), replace(table.whole, rows=table.cards)).comparisons if where else ()
    return {test.column: card.fields[test.column] for test in tests if test.column in table.whole.headers}


def _kinds(game: Game | None, deck: str) -> dict[str, list[str]]:
    return {
        side.column: [kind.name for kind in connector.kinds]
        for connector in (game.connectors if game else ())
        for side in (*connector.meets, *connector.sides)
        if side.deck == deck
    }


def _problems(table: DeckTable, deck: str, snapshot: Snapshot) -> Iterator[Json]:
    """Each problem of a row, with its index, and its column's key if it is in one cell."""
    ids = {card.id: index for index, card in enumerate(table.cards)}
    lines = {card.span.line: index for index, card in enumerate(table.cards)}
    for found in snapshot.report.diagnostics:
        is_here = found.file == table.whole.span.file
        row = ids.get(found.card or "", lines.get(found.line) if is_here else None)
        if row is not None and found.deck in (None, deck) and (is_here or found.deck):
            places = ((key, table.row(row).at(key)) for key in table.whole.headers if is_here and found.column)
            column = next((key for key, at in places if (at.line, at.column) == (found.line, found.column)), None)
            yield asdict(found) | {
                "file": None if is_here else found.file and Path(found.file).name,
                "row": row,
                "column": column,
            }


def _new_picture(picture: Json, folder: Path) -> tuple[str, list[FileChange]]:
    """The name for its cell, and the file to make, unless it is there already. No file is ever replaced."""
    given, data = PurePosixPath(picture["name"]), base64.b64decode(picture["data"])
    if given.suffix.lower() not in PICTURE_SUFFIXES:
        raise CardgenError(f"{quoted(given.name)} is not a picture", "drop a PNG, JPEG or SVG file")
    if len(data) > limits.BINARY_FILE_BYTES:
        raise CardgenError(f"{quoted(given.name)} is larger than the limit for a picture", "scale it down")
    try:
        if isinstance(read := read_picture(lambda: data, Path(given.name), folder, EmbeddedPictures()), SvgFile):
            parse_svg(read.text)
        inside, stem = PurePosixPath(picture["folder"]), safe_id(given.stem) or "picture"
        real = GameFiles(folder).locate(str(inside), None)
    except (Fault, RenderError) as problem:
        found = problem.diagnostic if isinstance(problem, Fault) else problem.problem.diagnostic
        raise CardgenError(found.message, found.hint) from None
    names = (f"{stem}{f'-{number}' if number > 1 else ''}{given.suffix.lower()}" for number in itertools.count(1))
    name = next(name for name in names if not os.path.lexists(real / name) or holds(real / name, data))
    return str(inside / name), [] if (real / name).exists() else [FileChange(real / name, None, data)]


def holds(path: Path, data: bytes) -> bool:
    with suppress(OSError):
        return is_plain_file(path) and path.stat().st_size == len(data) and path.read_bytes() == data
    return False
