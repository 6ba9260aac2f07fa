"""Finds and reads a game's picture and icon files."""

import os
import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from cardgen import limits
from cardgen.diagnostics import Fault, error
from cardgen.files import GameFiles, is_remote, read_once
from cardgen.render.images.icons import find_icon, icon_files
from cardgen.render.images.raster import PictureTooLarge, Raster
from cardgen.render.problems import Problem
from cardgen.render.svg.parse import EmbeddedPictures, decode_svg
from cardgen.units import Rect


class SvgFile(NamedTuple):
    """An SVG picture as it was read. An embedded one has no `path`. Its links start from the folder `base`."""

    text: str
    path: Path | None
    base: Path


class SvgImage(NamedTuple):
    """An SVG picture, flattened to plain art. `rasters` has the pictures within it, with their widths in its units."""

    digest: str
    body: str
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
        self._list_icons = cache(icon_files)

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
            return self._read(partial(bytes, data), None, base)
        name = re.sub(r"^file:(//(localhost)?)?(/(?=[A-Za-z]:))?", "", link)
        candidates = [(folder, it) for folder in (base, self._files.folder) for it in (name, unquote(name))]
        found = (it for it in candidates if is_remote(it[1]) or os.path.isfile(it[0] / it[1]))  # noqa: PTH113
        folder, name = next(found, candidates[1])
        return self._file(self._files.find(name, None, folder))

    def icon(self, name: str) -> Raster | SvgFile:
        """The game's own icon of this name, or else the built-in one."""
        return self._file(find_icon(name, self._icons, self._files, self._list_icons))

    def _file(self, path: Path) -> Raster | SvgFile:
        read = partial(self._files.read, path, None, limits.BINARY_FILE_BYTES)
        picture = self._rasters.get(path) or read_once(self._known, path, lambda: self._read(read, path, path.parent))
        if isinstance(picture, Raster):
            self._rasters[path] = picture
        return picture

    def _read(self, read: Callable[[], bytes], path: Path | None, base: Path) -> Raster | SvgFile:
        what = path.name if path else "an embedded picture"
        data = read()
        if b"<" in data[:300].lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n")[:1]:
            return SvgFile(self._embedded.shorten_links(decode_svg(data)), path, base)
        try:
            return Raster.open(data, read, what)
        except PictureTooLarge as problem:
            raise Fault(error("over-limit", f"{what} is refused: {problem}", "scale it down", None)) from None
        except ValueError:
            message = f"{what} is damaged, or is not a picture"
            raise Fault(error("bad-picture", message, "save it again as PNG, JPEG or SVG", None)) from None
