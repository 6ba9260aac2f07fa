"""Finds the game.yaml or bare table that a GAME argument names: a folder, a file or a bundled game."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cardgen import bundled
from cardgen.diagnostics import CardgenError, listed, nearest, quoted
from cardgen.spec.overrides import Override

GAME_FILE = "game.yaml"
YAML_SUFFIXES = (".yaml", ".yml")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES, *YAML_SUFFIXES, ".json")
TABLE_FORMATS = "CSV, TSV, .txt, XLSX, ODS, YAML or JSON"


class Source(NamedTuple):
    """A game.yaml or a bare table, and what to tell the user if GAME could have meant something else."""

    path: Path
    note: str | None = None
    overrides: tuple[Override, ...] = ()
    """Cells and settings to read otherwise than the files have them."""


def locate(game: str | os.PathLike[str], *, examples: bool = False) -> Source:
    """The file that describes a game. A path wins over a bundled name. Raises CardgenError if there is none."""
    name = os.fspath(game)
    path = Path(name)
    ours = (bundled.games() | (bundled.examples() if examples else {})).get(name.lower())
    try:
        found = _existing_source(path)
    except PermissionError:
        raise CardgenError(f"cannot look into {quoted(name, 200)}", "check the folder's permissions") from None
    except (OSError, ValueError, RuntimeError):
        raise CardgenError(f"there is no game {quoted(name, 200)}", _general_hint()) from None
    if found is not None:
        hidden = ours is not None and found.parent != ours
        return Source(found, f"using ./{name} and not the bundled game of that name" if hidden else None)
    if ours is not None:
        note = f"./{name} holds no {GAME_FILE}, so this is the bundled game" if path.exists() else None
        return Source(ours / GAME_FILE, note)
    raise _no_game_error(name, path)


def _existing_source(path: Path) -> Path | None:
    if path.is_dir():
        return path.resolve() / GAME_FILE if os.path.lexists(path / GAME_FILE) else None
    if not path.exists() or path.suffix.lower() not in TABLE_SUFFIXES:
        return None
    # A stranger's game.yaml may be a link out of its folder, so it is left for GameFiles to follow.
    return path.parent.resolve() / path.name if path.name == GAME_FILE else path.resolve()


def _no_game_error(name: str, path: Path) -> CardgenError:
    if path.is_dir():
        where = "the current folder" if path == Path() else quoted(name, 200)
        return CardgenError(f"there is no {GAME_FILE} in {where}", _folder_hint(path))
    if path.exists():
        hint = f"name a game's folder, or save the table as {TABLE_FORMATS}"
        return CardgenError(f"{quoted(name, 200)} is neither a game nor a table that cardgen reads", hint)
    if name in bundled.examples():
        return CardgenError(f"{quoted(name)} is an example", f"copy it first: cardgen new {name} --from {name}")
    ours = list(bundled.games()) if path.parent == Path() else []
    match = nearest(path.name, [*ours, *(entry.name for entry in _games_in(path.parent))])
    hint = f'did you mean "{path.parent / match}"?' if match else _general_hint()
    return CardgenError(f"there is no game {quoted(name, 200)}", hint)


def _folder_hint(folder: Path) -> str:
    entries = _games_in(folder)
    for entry in entries:
        if entry.name.lower() in ("game.yml", GAME_FILE, f"{GAME_FILE}.txt"):
            return f"rename {entry.name} to {GAME_FILE}"
    if entries:
        return f"name what to use: {listed([str(entry) for entry in entries], 'or', most=5)}"
    return _general_hint()


def _games_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "~$")))
        return [e for e in entries if e.suffix.lower() in TABLE_SUFFIXES or os.path.lexists(e / GAME_FILE)]
    return []


def _general_hint() -> str:
    ours = listed(list(bundled.games()), "or")
    return f"name a game's folder, a table or a bundled game ({ours}), or start one with `cardgen new DIR`"
