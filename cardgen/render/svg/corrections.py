"""Rewrites the SVG that the PDF converter would draw otherwise than a browser does, into SVG that it draws right.

Only the converter gets the rewritten text. `Art.body` stays as the template gave it, but for a mark on art whose look
a correction changes, so that such a card counts as changed since it was printed without.
"""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cardgen.render.face import Art
from cardgen.render.problems import Problem
from cardgen.render.svg.art_tree import ArtTree, measure
from cardgen.render.svg.clips import correct_clips
from cardgen.render.svg.filters import correct_filters
from cardgen.render.svg.gradients import correct_gradients, warn_of_coarse_strokes
from cardgen.render.svg.markers import correct_markers
from cardgen.render.svg.symbols import correct_symbols
from cardgen.units import Size

CORRECTED = '<g data-corrected="1"/>'
"""Draws nothing, and changes the fingerprint."""
FILTERED = re.compile(' filter="(?!none)')

_CORRECTIONS = (
    (re.compile(r'spreadMethod="re| fr="|<(?:\w+Gradient|pattern) [^>]*href='), correct_gradients),
    (re.compile(r"<clipPath [^>]*(?:clip-path=|><[^>]*><[^/])"), correct_clips),
    (re.compile('stroke="url'), warn_of_coarse_strokes),
    (re.compile("<marker"), correct_markers),
    (FILTERED, correct_filters),
    (re.compile("<symbol"), correct_symbols),
)
"""What art must hold to need each. A correction changes the tree, adds problems, and says whether the look changes."""
_DASHES = re.compile(r'(?<= stroke-dasharray=")[^"]*')
_ZERO = re.compile(r"(?<![^ ,])0*\.?0+(?:px)?(?![^ ,])")


class _Corrected(NamedTuple):
    body: str
    look_changes: bool = False
    problems: tuple[Problem, ...] = ()


def reviewed(art: Art) -> tuple[Art, tuple[Problem, ...]]:
    """The art, marked if a correction changes its look, and a problem for each thing that cannot be corrected."""
    _, look_changes, problems = _corrected(art)
    return replace(art, body=art.body + CORRECTED) if look_changes else art, problems


def for_converter(art: Art) -> Art:
    """The art as the PDF converter must get it."""
    return replace(art, body=_DASHES.sub(_without_zeros, _corrected(art).body))


def _corrected(art: Art) -> _Corrected:
    if needed := [correct for sign, correct in _CORRECTIONS if sign.search(art.body)]:
        with suppress(RecursionError):  # Pictures within pictures, each nested up to the limit.
            tree = ArtTree(art.body, Size(*art.box[2:]))
            problems: list[Problem] = []
            changes = [correct(tree, problems) for correct in needed]
            return _Corrected(tree.body(), any(changes), tuple(dict.fromkeys(problems)))
    return _Corrected(art.body)


def _without_zeros(dashes: re.Match[str]) -> str:
    """PDFium draws a dash of no length, as in a dotted line, a tenth of a unit long."""
    longest = max(map(measure, re.split("[ ,]+", dashes[0])))
    return _ZERO.sub(f"{longest / 1000:.9f}", dashes[0]) if longest > 0 else dashes[0]
