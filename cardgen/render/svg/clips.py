"""Corrects clip paths for the PDF converter."""

from xml.etree.ElementTree import Element, SubElement

from cardgen.render.problems import Problem
from cardgen.render.svg import allowlist
from cardgen.render.svg.art_tree import ArtElement, ArtTree
from cardgen.units import Rect

_GRID = 1_000_000
"""pyclipper counts in integers."""


def correct_clips(tree: ArtTree, _: list[Problem]) -> bool:
    """The converter joins a clip's shapes into one path, in which those that wind opposite ways cancel, and fills a
    clip's own clip by the same rule. A hidden shape with the other rule makes it draw each by itself."""
    shapes = {
        clip: [it for it in tree.within(places[0]) if it.element.tag in allowlist.SHAPES]
        for clip, places in tree.places.items()
        if clip.tag == "clipPath"
    }
    cancelling = {clip for clip, inside in shapes.items() if len(inside) > 1 and _cancel(inside)}
    wrong: list[Element] = []
    for clip, inside in shapes.items():
        own = tree.linked(clip.get("clip-path"))
        rules = {
            it.properties.get("clip-rule", "nonzero")
            for it in inside + (shapes.get(own, []) if own is not None else [])
        }
        if clip in cancelling or own in cancelling or (own is not None and "evenodd" in rules):
            wrong.append(clip)
    for clip in wrong:
        for rule in ("evenodd", "nonzero"):
            SubElement(clip, "rect", {"width": "1", "height": "1", "visibility": "hidden", "clip-rule": rule})
    return bool(wrong)


def _cancel(shapes: list[ArtElement]) -> bool:
    """Whether the converter would join the shapes, and they then cover less than they do one by one."""
    import pyclipper

    if any(it.properties.get("clip-rule") == "evenodd" for it in shapes):
        return False
    drawn = [[[it.matrix.apply(*point) for point in outline] for outline in it.outlines()] for it in shapes]
    if not (points := [point for shape in drawn for outline in shape for point in outline]):
        return False
    box = Rect.around(points)
    zoom = _GRID / (max(box.width, box.height) or 1)
    drawn = [[[((x - box.x) * zoom, (y - box.y) * zoom) for x, y in outline] for outline in shape] for shape in drawn]

    def area(outlines: list[object]) -> float:
        return float(sum(map(pyclipper.Area, pyclipper.SimplifyPolygons(outlines, pyclipper.PFT_NONZERO))))

    apart = [outline for shape in drawn for outline in pyclipper.SimplifyPolygons(shape, pyclipper.PFT_NONZERO)]
    return area([outline for shape in drawn for outline in shape]) < area(apart) * 0.9999
