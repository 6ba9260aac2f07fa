"""Finds an icon's file by its name: among the game's own icons, and then the built-in ones."""

import re
from collections.abc import Callable
from pathlib import Path

from cardgen import bundled
from cardgen.diagnostics import Fault, error, nearest, quoted
from cardgen.files import GameFiles, shown

_ICON_KINDS = (".svg", ".png", ".jpg", ".jpeg", ".webp")


def find_icon(
    name: str, folder: Path | None, files: GameFiles, list_icons: Callable[[Path | None], dict[str, Path]]
) -> Path:
    """`folder` holds the game's own icons, if it has any. `list_icons` is a cached `icon_files`. Raises Fault."""
    own, built_in = list_icons(folder), list_icons(bundled.ICONS)
    files.seen.add(folder or files.folder / "icons")
    key = _icon_key(name)
    if folder and (key in own or "/" in name or "\\" in name):
        kind = "" if key in own or name.lower().endswith(_ICON_KINDS) else ".svg"
        return files.find(own[key].name if key in own else name + kind, None, folder)
    if key in built_in:
        return built_in[key]
    match = nearest(key, [*own, *built_in])
    where = shown(folder or files.folder / "icons")
    hint = f'did you mean "{match}"?' if match else f"put {quoted(name + '.svg')} in {where}"
    raise Fault(error("unknown-icon", f"there is no icon {quoted(name)}", hint, None))


def icon_names(folder: Path | None) -> set[str]:
    """The names of a game's icons and the built-in ones."""
    return {*icon_files(folder), *icon_files(bundled.ICONS)}


def _icon_key(name: str) -> str:
    word = name.lower()
    return re.sub(r"[\s_]+", "-", word.rpartition(".")[0] if word.endswith(_ICON_KINDS) else word)


def icon_files(folder: Path | None) -> dict[str, Path]:
    """By name. Of two kinds of one icon, the SVG sorts last and wins."""
    try:
        files = sorted(folder.iterdir(), key=lambda file: (file.suffix.lower() == ".svg", file)) if folder else []
    except OSError:
        return {}
    return {_icon_key(file.name): file for file in files if file.suffix.lower() in _ICON_KINDS}
