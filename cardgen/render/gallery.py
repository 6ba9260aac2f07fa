"""A game's pictures and icons, each read once."""

import hashlib
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from cardgen import bundled, limits
from cardgen.diagnostics import Fault, Span, error, nearest, quoted
from cardgen.files import GameFiles, is_remote, shown
from cardgen.render.once import once
from cardgen.render.problem import Problem, Refusal
from cardgen.render.raster import Raster, TooManyPixels
from cardgen.render.svg.embedded import Embedded
from cardgen.render.svg.parsing import decode_svg
from cardgen.units import Rect

_ICON_KINDS = (".svg", ".png", ".jpg", ".jpeg", ".webp")
_MOST_NESTED = 8


class Drawing(NamedTuple):
    """An SVG picture, reduced to plain art. `rasters` has the pictures within it and their widths in its units."""

    digest: str
    body: str
    view: Rect
    rasters: tuple[tuple[Raster, float], ...]
    problems: tuple[Problem, ...]


Picture = Raster | Drawing


class Gallery:
    """Its methods raise Fault. `flatten` makes a Drawing of an SVG's text and the folder where its links start."""

    def __init__(
        self,
        files: GameFiles,
        icons: Path | None,
        embedded: Embedded,
        flatten: Callable[[str, Path], Drawing],
        rasters: dict[Path, Raster],
    ) -> None:
        self._files, self._icons, self._embedded, self._flatten = files, icons, embedded, flatten
        self._known: dict[object, Picture | Fault] = {}
        self._rasters = rasters
        self._reading = 0

    def picture(self, name: str) -> Picture:
        """A file that a cell or a template names, from the game's folder."""
        return once(self._known, ("file", name), lambda: self._file(self._files.find(name, None)))

    def linked(self, link: str, base: Path) -> Picture:
        """What an `<image>` links to."""
        return once(self._known, ("link", link, base), lambda: self._linked(link, base))

    def icon(self, name: str) -> Picture:
        return once(self._known, ("icon", name), lambda: self._file(self._icon_file(name)))

    def _linked(self, link: str, base: Path) -> Picture:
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

    def _icon_file(self, name: str) -> Path:
        own, built_in = _icon_files(self._icons), _icon_files(bundled.ICONS)
        self._files.seen.add(self._icons or self._files.folder / "icons")
        key = _icon_key(name)
        if self._icons and (key in own or "/" in name or "\\" in name):
            kind = "" if key in own or name.lower().endswith(_ICON_KINDS) else ".svg"
            return self._files.find(own[key].name if key in own else name + kind, None, self._icons)
        if key in built_in:
            return built_in[key]
        match = nearest(key, [*own, *built_in])
        folder = shown(self._icons or self._files.folder / "icons")
        hint = f'did you mean "{match}"?' if match else f"put {quoted(name + '.svg')} in {folder}"
        raise Fault(error("unknown-icon", f"there is no icon {quoted(name)}", hint, None))

    def _file(self, path: Path) -> Picture:
        read = partial(self._files.read, path, None, limits.BINARY_FILE_BYTES)
        picture = self._rasters.get(path) or once(self._known, path, lambda: self._read(read, path, path.parent))
        if isinstance(picture, Raster):
            self._rasters[path] = picture
        return picture

    def _read(self, read: Callable[[], bytes], path: Path | None, base: Path) -> Picture:
        what = path.name if path else "an embedded picture"
        data = read()
        if b"<" in data[:300].lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n")[:1]:
            return self._drawing(data, path, base)
        try:
            return Raster.open(data, read)
        except TooManyPixels:
            message = f"{what} has more than the limit of {limits.PICTURE_PIXELS:,} pixels"
            raise Fault(error("over-limit", message, "scale it down", None)) from None
        except ValueError:
            message = f"{what} is damaged, or is not a picture"
            raise Fault(error("bad-picture", message, "save it again as PNG, JPEG or SVG", None)) from None

    def _drawing(self, data: bytes, path: Path | None, base: Path) -> Drawing:
        def located(problem: Problem) -> Problem:
            if problem.diagnostic.file or not path:
                return Problem(problem.diagnostic)
            return Problem(problem.diagnostic.at(Span(shown(path), problem.line)))

        if self._reading >= _MOST_NESTED:
            message = f"pictures link to themselves, or nest deeper than the limit of {_MOST_NESTED}"
            raise Fault(error("over-limit", message, "remove the link that closes the loop", None))
        self._reading += 1
        try:
            drawing = self._flatten(self._embedded.lift(decode_svg(data)), base)
        except Refusal as refusal:
            raise Fault(located(refusal.problem).diagnostic) from None
        finally:
            self._reading -= 1
        digest = hashlib.sha256(drawing.body.encode()).hexdigest()[:12]
        return drawing._replace(digest=digest, problems=tuple(map(located, drawing.problems)))


def icon_names(folder: Path | None) -> set[str]:
    """The names of a game's icons and the built-in ones."""
    return {*_icon_files(folder), *_icon_files(bundled.ICONS)}


def _icon_key(name: str) -> str:
    word = name.lower()
    return re.sub(r"[\s_]+", "-", word.rpartition(".")[0] if word.endswith(_ICON_KINDS) else word)


def _icon_files(folder: Path | None) -> dict[str, Path]:
    """By name. Of two kinds of one icon, the SVG sorts last and wins."""
    try:
        files = sorted(folder.iterdir(), key=lambda file: (file.suffix.lower() == ".svg", file)) if folder else []
    except OSError:
        return {}
    return {_icon_key(file.name): file for file in files if file.suffix.lower() in _ICON_KINDS}
