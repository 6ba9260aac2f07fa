"""Corrects the places and directions of markers for the PDF converter."""

import cmath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from cardgen.render.problems import Problem
from cardgen.render.svg.art_tree import MARKERS, ArtTree
from cardgen.render.svg.contour import path_data, path_segments

_NONE = dict.fromkeys(MARKERS, "none")
_UNSEEN = {"fill-opacity": "0", "stroke-opacity": "0"}


def correct_markers(tree: ArtTree, _: list[Problem]) -> bool:
    """The converter turns markers wrongly where a path closes or a curve meets a line, and adds some along an arc.

    Such a path's markers are moved to short unseen lines of their own, one at each corner.
    """
    look_changes = False
    for element, places in tree.places.items():
        links = {tuple(it.properties.get(name, "none") for name in MARKERS) for it in places}
        if element.tag not in ("path", "polygon") or len(links) > 1:
            continue
        (start, middle, end), data = links.pop(), path_data(element.tag, element.attrib)
        turning = [
            (it := tree.linked(link)) is not None and "auto" in it.get("orient", "") for link in (start, middle, end)
        ]
        closed, curved = re.search("[Zz]", data), re.search("[CcSsQqTt]", data)
        if (closed and any(turning)) or (curved and turning[1]) or (middle != "none" and re.search("[Aa]", data)):
            with suppress(ValueError), path_segments(data) as segments:
                _move_markers(element, list(_corners(segments)), start, middle, end)
                look_changes = True
    return look_changes


def _move_markers(shape: Element, corners: list[tuple[complex, complex]], start: str, middle: str, end: str) -> None:
    outline = {name: shape.attrib.pop(name) for name in ("d", "points") if name in shape.attrib}
    SubElement(shape, shape.tag, outline | _NONE)
    shape.tag = "g"
    short = max((abs(point) for point, _ in corners), default=0) / 1000 or 1
    for index, (point, heading) in enumerate(corners):
        link = start if not index else end if index == len(corners) - 1 else middle
        # A marker at a start may be reversed, and no other.
        a, b = (point - heading * short, point) if index else (point, point + heading * short)
        line = {"d": f"M{a.real:.9g} {a.imag:.9g}L{b.real:.9g} {b.imag:.9g}", MARKERS[2 if index else 0]: link}
        if link != "none":
            SubElement(shape, "path", _NONE | _UNSEEN | line)


def _corners(segments: list[Any]) -> Iterator[tuple[complex, complex]]:
    """Each corner, and the direction halfway between those in which the path arrives and leaves."""
    from svgelements import Close, Move

    headings = [(0j, 0j) if isinstance(it, Move) else _headings(it) for it in segments]
    first = 0
    for index, segment in enumerate(segments):
        first = index if isinstance(segment, Move) else first
        arrives = headings[index][1] or (headings[index - 1][1] if isinstance(segment, Close) else 0)
        if isinstance(segment, Move) and (last := _end_of_subpath(segments, index)) > index:
            arrives = (headings[last][1] or headings[last - 1][1]) if isinstance(segments[last], Close) else 0
        following = first + 1 if isinstance(segment, Close) else index + 1
        leaves = headings[following][0] if following < len(segments) else 0
        turn = cmath.phase(leaves / arrives) / 2 if arrives and leaves else 0
        yield complex(segment.end), cmath.rect(1, cmath.phase(arrives or leaves) + turn)


def _end_of_subpath(segments: list[Any], start: int) -> int:
    from svgelements import Move

    return next((at for at in range(start + 1, len(segments)) if isinstance(segments[at], Move)), len(segments)) - 1


def _headings(segment: Any) -> tuple[complex, complex]:
    """The directions in which a segment starts and ends."""
    a, b, c, d = (complex(*segment.point(share)) for share in (0, 1e-4, 1 - 1e-4, 1))
    return (b - a, d - c) if abs(b - a) + abs(d - c) > 1e-12 else (0j, 0j)
