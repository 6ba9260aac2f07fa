"""The warning for a family that a game lacks. The machine's fonts are only looked at for this, and never used."""

import os
from functools import lru_cache
from pathlib import Path

from cardgen.diagnostics import listed, nearest, quoted, warning
from cardgen.render.problems import Problem
from cardgen.render.text.fonts import DEFAULT_FAMILY, names_in_file

_FONT_FOLDERS = (
    "$XDG_DATA_HOME/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "/usr/local/share/fonts",
    "/usr/share/fonts",
    "~/Library/Fonts",
    "/Library/Fonts",
    "/System/Library/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
    "$WINDIR/Fonts",
)


def unknown_font(family: str, families: list[str]) -> Problem:
    """The warning for a family that is not among the game's `families`."""
    hint = f"put its file in the game's folder and list it under `fonts`, or use {listed(families, 'or')}"
    if files := [file for file, names in _installed_fonts().items() if family.casefold() in names]:
        hint = f"this machine has it: copy {listed(files, most=4)} into the game's folder, and list it under `fonts`"
    elif match := nearest(family, families):
        hint = f'did you mean "{match}"?'
    message = f"the game has no font {quoted(family)}, so {DEFAULT_FAMILY} is used"
    return Problem(warning("unknown-font", message, hint, None))


def _installed_fonts() -> dict[str, set[str]]:
    """The names in each font file on this machine, with the plainest of a family, whose name is shortest, first."""
    folders = (Path(os.path.expandvars(os.path.expanduser(folder))) for folder in _FONT_FOLDERS)  # noqa: PTH111
    return _fonts_in(tuple(folder for folder in folders if folder.is_absolute()))


@lru_cache(maxsize=1)
def _fonts_in(folders: tuple[Path, ...]) -> dict[str, set[str]]:
    found = (Path(parent, name) for folder in folders for parent, _, names in os.walk(folder) for name in names)
    files = [str(file) for file in found if file.suffix.lower() in (".ttf", ".otf", ".ttc", ".otc")]
    return {file: names_in_file(file) for file in sorted(files, key=lambda file: (len(file), file))}
