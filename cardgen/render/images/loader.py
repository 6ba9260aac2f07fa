"""Finds and reads a game's picture and icon files. The game's own icons come before the built-in ones."""

import os
import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from cardgen import bundled, limits
from cardgen.diagnostics import Fault, Problem, error, nearest, quoted
from cardgen.files import GameFiles, is_remote, read_once, shown
from cardgen.render.images.raster import PictureTooLarge, Raster
from cardgen.svg.parse import EmbeddedPictures, decode_svg
from cardgen.svg.tree import Nodes
from cardgen.units import Rect

_ICON_SUFFIXES = (".bmp", ".gif", ".tif", ".tiff", ".avif", ".jpeg", ".jpg", ".png", ".webp", ".svg")
"""Of two formats of one icon, the later wins."""


class SvgFile(NamedTuple):
    """An SVG picture as it was read. An embedded one has no `path`. Its links start from the folder `base`."""

    text: str
    path: Path | None
    base: Path


class SvgImage(NamedTuple):
    """An SVG picture, flattened to plain art. `rasters` has the pictures within it, with their widths in its units."""

    digest: str
    nodes: Nodes
    view: Rect
    rasters: tuple[tuple[Raster, float], ...]
    problems: tuple[Problem, ...]


Picture = Raster | SvgImage


class ImageLoader:
    """Finds a picture by its name or link, and reads each file once. Its methods raise Fault."""

    def __init__(
        self, files: GameFiles, icons: Path | None, embedded: EmbeddedPictures, rasters: dict[Path, Raster]
    ) -> None:
        """`rasters` holds the pixel pictures that are known to be whole, by file. Those that it opens are added."""
        self._files, self._icons, self._embedded, self._rasters = files, icons, embedded, rasters
        self._known: dict[Path, Raster | SvgFile | Fault] = {}
        self._list_icons = cache(_icon_files)

    def picture(self, name: str) -> Raster | SvgFile:
        """The file that a cell or a template names, from the game's folder."""
        return self._file(self._files.find(name, None))

    def linked(self, link: str, base: Path) -> Raster | SvgFile:
        """What an `<image>` links to, from the folder `base` or else the game's."""
        if link.startswith("data:"):
            try:
                data = self._embedded.content(link)
            except ValueError:
                data = b""
            return read_picture(partial(bytes, data), None, base, self._embedded)
        name = re.sub(r"^file:(//(localhost)?)?(/(?=[A-Za-z]:))?", "", link)
        candidates = [(folder, file) for folder in (base, self._files.folder) for file in (name, unquote(name))]
        found = ((at, file) for at, file in candidates if is_remote(file) or os.path.isfile(at / file))  # noqa: PTH113
        folder, name = next(found, candidates[1])
        return self._file(self._files.find(name, None, folder))

    def icon(self, name: str) -> Raster | SvgFile:
        """The game's own icon of this name, or else the built-in one."""
        folder, key = self._icons, _icon_key(name)
        own, built_in = self._list_icons(folder), self._list_icons(bundled.ICONS)
        self._files.seen.add(where := folder or self._files.folder / "icons")
        if folder and (key in own or "/" in name or "\\" in name):
            suffix = "" if key in own or name.lower().endswith(_ICON_SUFFIXES) else ".svg"
            return self._file(self._files.find(own[key].name if key in own else name + suffix, None, folder))
        if key in built_in:
            return self._file(built_in[key])
        match = nearest(key, [*own, *built_in])
        hint = f'did you mean "{match}"?' if match else f"put {quoted(name + '.svg')} in {shown(where)}"
        raise Fault(error("unknown-icon", f"there is no icon {quoted(name)}", hint, None))

    def _file(self, path: Path) -> Raster | SvgFile:
        read = partial(self._files.read, path, None, limits.BINARY_FILE_BYTES)
        open_file = partial(read_picture, read, path, path.parent, self._embedded)
        picture = self._rasters.get(path) or read_once(self._known, path, open_file)
        if isinstance(picture, Raster):
            self._rasters[path] = picture
        return picture


def read_picture(
    read: Callable[[], bytes], path: Path | None, base: Path, embedded: EmbeddedPictures
) -> Raster | SvgFile:
    """The picture whose bytes `read` gives. Raises Fault if it is damaged or too large."""
    what = path.name if path else "an embedded picture"
    data = read()
    if b"<" in data[:300].lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n")[:1]:
        return SvgFile(embedded.shorten_links(decode_svg(data)), path, base)
    try:
        return Raster.open(data, read, what)
    except PictureTooLarge as problem:
        raise Fault(error("over-limit", f"{what} is refused: {problem}", "scale it down", None)) from None
    except ValueError:
        message = f"{what} is damaged, or is no PNG, JPEG, WebP, AVIF, GIF, TIFF, BMP or SVG file"
        raise Fault(error("bad-picture", message, "save it again as PNG, JPEG or SVG", None)) from None


def icon_names(folder: Path | None) -> set[str]:
    """The names of a game's icons and the built-in ones."""
    return {*_icon_files(folder), *_icon_files(bundled.ICONS)}


def _icon_key(name: str) -> str:
    word = name.lower()
    return re.sub(r"[\s_]+", "-", word.rpartition(".")[0] if word.endswith(_ICON_SUFFIXES) else word)


def _icon_files(folder: Path | None) -> dict[str, Path]:
    """By name."""
    try:
        files = sorted(folder.iterdir()) if folder else []
    except OSError:
        return {}
    return {_icon_key(file.name): file for suffix in _ICON_SUFFIXES for file in files if file.suffix.lower() == suffix}
