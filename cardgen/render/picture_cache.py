"""A game's pictures and icons, ready to draw. An SVG file is flattened to plain art, with its own text and pictures."""

import re
from functools import lru_cache
from pathlib import Path

from cardgen import limits
from cardgen.diagnostics import Fault, Problem, RenderError, Span, error, warning
from cardgen.files import read_once, shown
from cardgen.render.fingerprint_v1 import picture_digest
from cardgen.render.images.fit import PictureArt, picture_art
from cardgen.render.images.loader import ImageLoader, Picture, SvgFile, SvgImage
from cardgen.render.images.raster import Raster
from cardgen.render.slots import FaceSlots, SlotFiller, rasters_in, without_low_resolution
from cardgen.render.text.line_breaking import Typesetter
from cardgen.svg.parse import parse_svg, refuse_depth
from cardgen.svg.resolve import InheritedStyle, ResolvedSvg, draws_anything
from cardgen.svg.tree import Nodes
from cardgen.svg.viewport import picture_viewport, with_percentages_in_view
from cardgen.units import Size

_MOST_NESTED = 8
_NEWER_CSS = re.compile(r"\b(?:var|calc|color|color-mix|(?:ok)?(?:lab|lch))\(")
"""Browsers read these, so the artist saw their effect."""
_MOST_LEVELS = 3 * limits.SVG_DEPTH
"""Of a picture with those within it. One level of a file can become two nodes, and passes over the tree recurse."""


class PictureCache:
    """Looks each picture up once. `picture`, `linked` and `icon` take what ImageLoader's do, and raise Fault."""

    def __init__(self, loader: ImageLoader, typesetter: Typesetter) -> None:
        self._loader, self._typesetter = loader, typesetter
        self._known: dict[object, Picture | Fault] = {}
        self._nested = 0
        # Art reads its pictures from where they were found, so it must not outlive this cache.
        self.art: PictureArt = lru_cache(maxsize=1024)(picture_art)

    def picture(self, name: str) -> Picture:
        return read_once(self._known, ("file", name), lambda: self._drawable(self._loader.picture(name)))

    def linked(self, link: str, base: Path) -> Picture:
        return read_once(self._known, ("link", link, base), lambda: self._drawable(self._loader.linked(link, base)))

    def icon(self, name: str) -> Picture:
        return read_once(self._known, ("icon", name), lambda: self._drawable(self._loader.icon(name)))

    def _drawable(self, file: Raster | SvgFile) -> Picture:
        return file if isinstance(file, Raster) else read_once(self._known, file, lambda: self._svg_image(file))

    def _svg_image(self, file: SvgFile) -> SvgImage:
        if self._nested >= _MOST_NESTED:
            message = f"pictures link to themselves, or nest deeper than the limit of {_MOST_NESTED}"
            raise Fault(error("over-limit", message, "remove the link that closes the loop", None))
        self._nested += 1
        try:
            return self._flatten(file)
        except RenderError as failure:
            raise Fault(_in_file(failure.problem, file).diagnostic) from None
        finally:
            self._nested -= 1

    def _flatten(self, file: SvgFile) -> SvgImage:
        parsed = parse_svg(file.text)
        view, per_mm, _ = picture_viewport(parsed)
        svg = ResolvedSvg(parsed, InheritedStyle(Size(*view[2:]), per_mm))
        nodes = svg.nodes if draws_anything(svg.nodes) else ()
        svg.check_size(nodes)
        nodes, filled = FaceSlots(SlotFiller(svg, self, self._typesetter, file.base), ()).completed(nodes)
        if _levels(nodes) > _MOST_LEVELS:
            refuse_depth(None)
        problems = list(map(_as_a_browser_does, svg.problems))
        for content, slot, _ in filled:
            # How coarse a picture within it prints is judged where the whole is drawn.
            line = svg.lines[slot.element]
            problems += [problem._replace(line=line) for problem in without_low_resolution(content.problems)]
        nodes, rasters = with_percentages_in_view(nodes, view), rasters_in(filled)
        located = tuple(_in_file(problem, file) for problem in dict.fromkeys(problems))
        return SvgImage(picture_digest(nodes, rasters), nodes, view, rasters, located)


def _levels(nodes: Nodes) -> int:
    levels = 0
    while nodes:
        nodes, levels = tuple([child for node in nodes for child in node.children]), levels + 1
    return levels


def _as_a_browser_does(problem: Problem) -> Problem:
    """A picture's bad value was left out. Nobody computed it, and its artist saw the picture without it."""
    if problem.diagnostic.code not in ("bad-svg", "bad-color") or _NEWER_CSS.search(problem.text):
        return problem
    message = f"{problem.diagnostic.message}, so the picture is drawn without it"
    return problem._replace(diagnostic=warning("ignored-value", message, "correct the value, or remove it", None))


def _in_file(problem: Problem, file: SvgFile) -> Problem:
    """The problem at its line in the picture's file, unless it names another file already."""
    if problem.diagnostic.file or not file.path:
        return Problem(problem.diagnostic)
    return Problem(problem.diagnostic.at(Span(shown(file.path), problem.line)))
