"""Which files a copy of a game takes along."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from cardgen import bundled
from cardgen.diagnostics import Fault
from cardgen.files import GameFiles
from cardgen.model.game import Game

_IMPORT = re.compile(r"""\{%[-+]?\s*(?:import|from|include|extends)\s+["']([^"'\n]+)["']""")
_FILE_NAME = re.compile(r"[^\n]{1,250}\.\w{2,5}")


def used_files(game: Game, read: Iterable[Path]) -> set[Path]:
    """Those that drawing `read`, and those that it would read for a shelved card or in another branch of a template."""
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
            waiting |= _imported(path, files) - used
    return used


def with_neighbors(used: Iterable[Path], home: Path) -> dict[Path, Path]:
    """The used files below `home`, by their place in it, and all else in the subfolders that hold them.

    That brings the pictures and icons that no card shows yet, and a font's license.
    """
    inside = {path for path in used if path.is_relative_to(home)}
    neighbors = {file for folder in {path.parent for path in inside} - {home} for file in files_in(folder, home)}
    return {path.relative_to(home): path for path in sorted(inside | neighbors)}


def files_in(folder: Path, home: Path) -> Iterator[Path]:
    """But for hidden files, and for links that lead out of `home`."""
    with suppress(OSError):
        for entry in sorted(folder.iterdir()):
            if not entry.name.startswith((".", "~$")) and entry.is_file() and entry.resolve().is_relative_to(home):
                yield entry


def _imported(template: Path, files: GameFiles) -> set[Path]:
    found = set()
    if template.suffix.lower() in (".svg", ".jinja", ".j2"):
        with suppress(Fault):
            for name in _IMPORT.findall(files.read(template, None).decode(errors="replace")):
                with suppress(Fault):
                    found.add(files.find(name, None, template.parent))
    return found
