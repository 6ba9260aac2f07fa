"""Finds the files that game.yaml names: tables, templates, fonts, icons and the rulebook."""

import os
from pathlib import Path

from cardgen import bundled
from cardgen.diagnostics import DiagnosticCollector, Fault, error, listed, quoted, suggest
from cardgen.files import GameFiles
from cardgen.model.game import Template
from cardgen.model.node import Node

_FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".tif", ".tiff", ".bmp", ".pdf")


def find_file(node: Node, files: GameFiles) -> Path:
    """The existing file that a value names. Raises Fault."""
    return files.find(_file_name(node), node.span)


def locate_file(node: Node, files: GameFiles) -> Path:
    """Where a value points, whether or not anything is there. Raises Fault."""
    return files.locate(_file_name(node), node.span)


def find_template(node: Node, files: GameFiles) -> Template:
    """The SVG template that a value names: the user's file, or a `builtin:` one. Raises Fault."""
    name = _file_name(node)
    if name.startswith(bundled.BUILTIN):
        ours = {bundled.BUILTIN + short: path for short, path in bundled.templates().items()}
        if name not in ours:
            raise Fault(error("missing-file", f"there is no template {quoted(name)}", suggest(name, ours), node.span))
        return Template(ours[name], node.span)
    if name.lower().endswith(_PICTURE_SUFFIXES):
        hint = "place a PNG or JPEG with image() in a template, or name it in a column and write {picture: COLUMN}"
        raise node.bad(f"must be an SVG template, which {quoted(name)} is not", hint)
    if name.lower() in ("none", "no", "false", "default"):
        raise node.bad(f"cannot be {quoted(name)}", "name an SVG template, or remove the key")
    return Template(files.find(name, node.span), node.span)


def find_fonts(node: Node, files: GameFiles, collector: DiagnosticCollector) -> tuple[Path, ...]:
    """The font files that a value names, with each folder searched for fonts."""
    # One name is not split at commas, which variable fonts have in theirs.
    whole = isinstance(node.value, str) and node.value and os.path.lexists(files.locate(node.value, node.span))
    fonts: list[Path] = []
    for item in (node,) if whole else node.items():
        with collector.attempt():
            path = locate_file(item, files)
            fonts += _fonts_in(path, item, files) if os.path.isdir(path) else [find_file(item, files)]  # noqa: PTH112
    return tuple(dict.fromkeys(fonts))


def find_icons(node: Node, files: GameFiles) -> Path:
    """The existing folder that `icons` names. Raises Fault."""
    folder = locate_file(node, files)
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        hint = "name the folder that holds the icons, or remove the key"
        raise Fault(error("missing-file", f"there is no folder {quoted(node.text())}", hint, node.span))
    return folder


def default_icons(files: GameFiles, collector: DiagnosticCollector) -> Path | None:
    """The game's folder called icons, if it has one."""
    with collector.attempt():
        folder = files.locate("icons", None)
        return folder if folder.is_dir() else None
    return None


def _file_name(node: Node) -> str:
    name = node.text().strip()
    if not name:
        raise node.bad("names no file", "write the file's name, or remove the key")
    return name


def _fonts_in(folder: Path, node: Node, files: GameFiles) -> list[Path]:
    found = sorted(
        Path(parent, name).relative_to(folder).as_posix()
        for parent, _, names in os.walk(folder)
        for name in names
        if name.lower().endswith(_FONT_SUFFIXES) and not name.startswith(".")
    )
    if not found:
        hint = f"put {listed(_FONT_SUFFIXES, 'or')} files in it, or remove it from fonts"
        raise Fault(error("missing-file", f"the folder {quoted(node.text())} holds no font", hint, node.span))
    return [files.find(name, node.span, folder) for name in found]
