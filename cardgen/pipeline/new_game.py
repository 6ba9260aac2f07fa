"""Makes a game's folder for `cardgen new`: a copy of the starter or of another game, or a game around a table."""

import json
import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path

from cardgen import bundled
from cardgen.diagnostics import CardgenError, DiagnosticCollector, Fault, listed
from cardgen.files import GameFiles, shown
from cardgen.model.game import Game, Template
from cardgen.pipeline.atomic_write import remove_empty, writing_to
from cardgen.pipeline.results import GameError, Report
from cardgen.pipeline.validate import validate_game
from cardgen.render.default_face.looks import look_template
from cardgen.render.default_face.template import default_face
from cardgen.spec.find_game import GAME_FILE, Source, locate
from cardgen.spec.keys import SCHEMA
from cardgen.spec.text_file import read_text, without_fence

_IMPORT = re.compile(r"""\{%[-+]?\s*(?:import|from|include|extends)\s+["']([^"'\n]+)["']""")
_FILE_NAME = re.compile(r"[^\n]{1,250}\.\w{2,5}")

_Contents = Mapping[Path, Path | bytes]
"""By its place in the new folder, each file's original or its bytes."""

_NEVER_OVERWRITES = "choose another folder: cardgen new never overwrites"

_FRONT_FILE = "front.svg"
_SCHEMA_COMMENT = "# yaml-language-server: $schema="
_PLAIN_SCALAR = re.compile(r"[^\W_]([\w .-]*\w)?")
_YAML_FOR_TABLE = """\
format: 1
name: {name}

# To have cardgen check that every card can join another, name the columns that must match, in the
# preview's Proofs tab or like this:
# connectors:
#   path: {{kinds: [road, river], sides: [left, right]}}

decks:
  cards:
    cards: {table}
    # To choose a sheet, or the columns that hold the name and the number of copies:
    # cards: {{file: {table}, sheet: SHEET, columns: {{name: HEADER, count: HEADER}}}}
    # To name the encoding of a text file that is not Unicode:
    # cards: {{file: {table}, encoding: cp1252}}
    size: poker
    front: {front}
    # back: back.svg
"""


@dataclass(frozen=True, slots=True)
class NewGame:
    """What `new_game` made.

    `files` are those written, by their place in the folder. `report` is what validating the new game found.
    """

    files: tuple[Path, ...]
    notes: tuple[str, ...]
    report: Report


def new_game(folder: Path, original: str | None = None, root: Path | None = None, look: str | None = None) -> NewGame:
    """Make a game in `folder` from `original`, or else from the starter. It never overwrites a file.

    A table's cards get the ready layout `look`, or else the default face.
    Raises GameError if the original cannot be read, and CardgenError if the folder cannot be made.
    """
    folder = Path(os.path.realpath(folder))
    source = Source(bundled.STARTER / GAME_FILE) if original is None else locate(original, examples=True)
    beside_table = folder == source.path.parent and source.path.name != GAME_FILE
    if not beside_table:
        _require_empty(folder)
    validation = validate_game(source, root)
    game = validation.game
    if game is None or game.damaged:
        raise GameError(validation.diagnostics)
    if look and not _is_bare_table(game):
        hint = "name a table with --from, or choose the look in the preview's Layout tab"
        raise CardgenError(f"--look lays out a table, but {original or 'the starter'} is a whole game", hint)
    used = _used_files(game, validation.files)
    notes = [*filter(None, [source.note]), *_shared_files_note(game, used, folder)]
    own = {} if beside_table else _own_files(game, used)
    contents = {**own, **_game_yaml_files(game, used, own, folder.name if original is None else None)}
    if look:
        contents[Path(_FRONT_FILE)] = look_template(look, game, game.decks[0]).encode()
    if game.source.name == GAME_FILE and (left := _not_copied(game, contents, folder)):
        notes.append(f"not copied, since the game does not use them: {listed(left, most=6)}")
    _make_folder(folder, contents)
    return NewGame(tuple(sorted(contents)), tuple(notes), validate_game(folder, root).report())


def _require_empty(folder: Path) -> None:
    """Raise CardgenError unless the folder is absent or empty. Hidden files, such as .git, do not count."""
    with writing_to(folder):
        if os.path.lexists(folder) and not folder.is_dir():
            raise CardgenError(f"{shown(folder)} already exists, and is not a folder", _NEVER_OVERWRITES)
        names = sorted(entry.name for entry in folder.iterdir()) if folder.is_dir() else []
    if visible := [name for name in names if not name.startswith(".")]:
        raise CardgenError(f"the folder {shown(folder)} already holds {listed(visible, most=3)}", _NEVER_OVERWRITES)


def _used_files(game: Game, read: Iterable[Path]) -> set[Path]:
    """The files in `read`, and those that a shelved card or another branch of a template would read."""
    files = GameFiles(game.folder, game.root)
    rows = (row for deck in game.decks for row in (*deck.cards, *deck.variants))
    for name in {cell for row in rows for cell in row.fields.values() if _FILE_NAME.fullmatch(cell)}:
        with suppress(Fault):
            files.find(name, None)
    waiting, used = {*read, *files.seen}, set()
    while waiting:
        path = waiting.pop()
        if os.path.isfile(path) and not path.is_relative_to(bundled.ICONS):  # noqa: PTH113 (never raises)
            used.add(path)
            waiting |= _imported_files(path, files) - used
    return used


def _imported_files(template: Path, files: GameFiles) -> set[Path]:
    found = set()
    if template.suffix.lower() in (".svg", ".jinja", ".j2"):
        with suppress(Fault):
            for name in _IMPORT.findall(files.read(template, None).decode(errors="replace")):
                with suppress(Fault):
                    found.add(files.find(name, None, template.parent))
    return found


def _own_files(game: Game, used: Collection[Path]) -> _Contents:
    icons = _files_in(game.icons, game.folder) if game.icons else ()
    files = _with_neighbors([*used, *icons], game.folder)
    return {name: file for name, file in files.items() if file != game.source or _is_bare_table(game)}


def _with_neighbors(used: Iterable[Path], base: Path) -> dict[Path, Path]:
    """The used files below `base`, by their place in it, and all else in the subfolders that hold them.

    That brings the pictures and icons that no card shows yet, and a font's license.
    """
    inside = {path for path in used if path.is_relative_to(base)}
    neighbors = {file for folder in {path.parent for path in inside} - {base} for file in _files_in(folder, base)}
    return {path.relative_to(base): path for path in sorted(inside | neighbors)}


def _files_in(folder: Path, base: Path) -> Iterator[Path]:
    """The files in a folder, except hidden ones and links that lead out of `base`."""
    with suppress(OSError):
        for entry in sorted(folder.iterdir()):
            if not entry.name.startswith((".", "~$")) and entry.is_file() and entry.resolve().is_relative_to(base):
                yield entry


def _shared_files_note(game: Game, used: Collection[Path], folder: Path) -> list[str]:
    """A note on the files that --root let the game use. Their paths lead to them only from the same parent."""
    bases = (game.folder, bundled.TEMPLATES)
    outside = sorted(shown(path) for path in used if not any(map(path.is_relative_to, bases)))
    if outside and folder.parent != game.folder.parent:
        message = f"the game uses {listed(outside, most=3)} from outside its folder, which the copy would not find"
        raise CardgenError(message, f"make the copy in {shown(game.folder.parent)}, beside the game")
    return [f"the copy shares {listed(outside, most=3)} with the original, and needs --root too"] if outside else []


def _not_copied(game: Game, contents: _Contents, folder: Path) -> list[str]:
    copied = {place.parts[0] for place in contents} | {"output", "__pycache__"}
    names = (entry.name for entry in game.folder.iterdir() if entry != folder)
    return sorted(name for name in names if name not in copied and not name.startswith("."))


def _game_yaml_files(game: Game, used: Collection[Path], own: _Contents, name: str | None) -> _Contents:
    """The new game.yaml, and the templates and schema of ours that it names."""
    added: dict[Path, Path | bytes] = {}
    if _is_bare_table(game):
        text = _yaml_for_table(game)
        added[Path(_FRONT_FILE)] = default_face(game, game.decks[0]).source.encode()
    else:
        data = GameFiles(game.folder).read(game.source, None)
        taken = {place.parts[0].lower() for place in own}
        folder = next(free for n in count(1) if (free := "templates" + (f"-{n}" if n > 1 else "")) not in taken)
        ours = _with_neighbors((path for path in used if not path.is_relative_to(game.folder)), bundled.TEMPLATES)
        added.update({folder / place: file for place, file in ours.items()})
        text = _with_own_templates(without_fence(read_text(data, game.span.file, DiagnosticCollector())), game, folder)
    text = _with_name(text, name) if name else text
    if _SCHEMA_COMMENT not in text or f"={SCHEMA.name}" in text:
        added[Path(SCHEMA.name)] = SCHEMA
    return {**added, Path(GAME_FILE): _with_schema(text).encode()}


def _is_bare_table(game: Game) -> bool:
    return game.span.line is None


def _yaml_for_table(game: Game) -> str:
    return _YAML_FOR_TABLE.format(name=_yaml_scalar(game.name), table=_yaml_scalar(game.source.name), front=_FRONT_FILE)


def _with_name(text: str, name: str) -> str:
    return re.sub("(?m)^name: .*", lambda _: f"name: {_yaml_scalar(name)}", text, count=1)


def _with_schema(text: str) -> str:
    """The text with the line that makes editors complete and check the file, unless it has one."""
    return text if _SCHEMA_COMMENT in text else f"{_SCHEMA_COMMENT}{SCHEMA.name}\n{text}"


def _with_own_templates(text: str, game: Game, folder: str) -> str:
    """The text with each `builtin:` name pointing at its copy in `folder`."""
    starts = [0, *(match.end() for match in re.finditer("[\n\x85\u2028\u2029]", text))]
    names = {path: name for name, path in bundled.templates().items()}
    # An alias has the place of its anchor, so a set edits each once; from the end, so that the places hold.
    places = {
        (starts[(template.span.line or 1) - 1] + (template.span.column or 1) - 1, names[template.path])
        for template in _templates(game)
        if template.path in names
    }
    for start, name in sorted(places, reverse=True):
        text = text[:start] + text[start:].replace(bundled.BUILTIN + name, f"{folder}/{name}.svg", 1)
    return text


def _templates(game: Game) -> Iterator[Template]:
    faces = [
        *(face for deck in game.decks for face in (deck.front, deck.back, deck.box)),
        *(board.front for board in (*game.boards, *game.pages)),
    ]
    return (face for face in faces if isinstance(face, Template))


def _yaml_scalar(text: str) -> str:
    if _PLAIN_SCALAR.fullmatch(text) and text != "null":
        return text
    return json.dumps("".join(letter for letter in text if letter.isprintable()), ensure_ascii=False)


def _make_folder(folder: Path, contents: _Contents) -> None:
    """Write all the files or none, by way of a temporary folder. Raises CardgenError."""
    with writing_to(folder):
        exists = folder.is_dir()
        absent = list(takewhile(lambda parent: not os.path.lexists(parent), folder.parents))
        staging = (folder if exists else folder.parent) / f".cardgen-new-{os.getpid()}"
        try:
            for name, content in contents.items():
                (staging / name).parent.mkdir(parents=True, exist_ok=True)
                # The bytes alone are copied: an installed file may be read-only, and the copy is there to be edited.
                (staging / name).write_bytes(content if isinstance(content, bytes) else _read_bytes(content))
            if exists:
                _move_in(staging, folder)
            else:
                staging.rename(folder)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            remove_empty(absent)


def _read_bytes(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as problem:
        raise CardgenError(f"cannot read {shown(file)}: {problem.strerror}", "check its permissions") from None


def _move_in(staging: Path, folder: Path) -> None:
    """Move the files into an existing folder, which stays since a shell may be in it. game.yaml goes last."""
    names = sorted((entry.name for entry in staging.iterdir()), key=lambda name: (name == GAME_FILE, name))
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        raise CardgenError(f"the folder {shown(folder)} already holds {listed(taken)}", _NEVER_OVERWRITES)
    moved = []
    try:
        for name in names:
            moved.append(name)
            (staging / name).rename(folder / name)
    except BaseException:
        for name in moved:
            with suppress(OSError):
                (folder / name).rename(staging / name)
        raise
