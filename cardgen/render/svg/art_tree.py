"""Finished art read back as a tree, in which each element knows where it is drawn and what it inherits."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, tostring

from cardgen import limits
from cardgen.render.face import ID_MARK, RASTER_MARK
from cardgen.render.matrix import IDENTITY, Matrix, translation
from cardgen.render.svg import allowlist, values
from cardgen.render.svg.contour import Point, shape_outlines
from cardgen.units import Rect, Size

MARKERS = ("marker-start", "marker-mid", "marker-end")
_INHERITED = allowlist.PAINTING | {"clip-rule", "color-interpolation-filters", *MARKERS}
# XML forbids the marks, and no checked value holds what stands in for them here.
_STAND_INS = ((ID_MARK, "\u2028"), (RASTER_MARK, "\u2029"), (' xlink:href="', ' href="'))
_LINK = re.compile(r"(?:url\()?#([^)]+)")
_transform = lru_cache(maxsize=1024)(values.parse_transform)


class ArtElement(NamedTuple):
    """An element at one of the places where it is drawn. `matrix` includes its own transform."""

    element: Element
    matrix: Matrix
    properties: Mapping[str, str]
    viewport: Size
    """What its 100% is."""
    group: Matrix | None = None
    """The matrix of the nearest element around it that is drawn apart and then laid on, as one with an opacity is."""

    def length(self, name: str, default: str = "0", source: Mapping[str, str] | None = None) -> float:
        """One of its lengths, or of those in `source`, in its own units."""
        width, height = self.viewport
        across, down = name == "width" or "x" in name, name == "height" or "y" in name
        whole = width if across else height if down else math.hypot(width, height) / math.sqrt(2)
        return measure((self.element.attrib if source is None else source).get(name, default), whole)

    @property
    def stroke_width(self) -> float:
        """0 if it has no stroke."""
        return self.length("stroke-width", "1", self.properties) * (self.properties.get("stroke", "none") != "none")

    def outlines(self) -> list[list[Point]]:
        """A shape's subpaths in its own units. Anything else has none."""
        with suppress(ValueError):
            return shape_outlines(self.element.tag, self.element.attrib, self.length)
        return []


class ArtTree:
    """The elements of an art's body, to be examined and changed. `matrix` goes from the body's units to mm."""

    def __init__(self, body: str, viewport: Size, matrix: Matrix = IDENTITY) -> None:
        for mark, stand_in in _STAND_INS:
            body = body.replace(mark, stand_in)
        self.root, self.size = fromstring(f"<g>{body}</g>"), viewport
        self._by_id = {name: element for element in self.root.iter() if (name := element.get("id"))}
        self._top = ArtElement(self.root, matrix, {}, viewport)

    def body(self) -> str:
        body = tostring(self.root, encoding="unicode")
        for mark, stand_in in _STAND_INS:
            body = body.replace(stand_in, mark)
        return body

    def linked(self, link: str | None) -> Element | None:
        """What a `#name` or `url(#name)` leads to."""
        found = _LINK.match(link or "")
        return self._by_id.get(found[1]) if found else None

    def resolved(self, definition: Element) -> tuple[dict[str, str], list[Element]]:
        """A definition's attributes and children, with those that it inherits through `href`."""
        chain = [definition]
        while len(chain) < limits.SVG_DEPTH and (parent := self.linked(chain[-1].get("href"))) is not None:
            chain.append(parent)
        attributes = {name: value for it in reversed(chain) for name, value in it.items() if name != "href"}
        return attributes, next((list(it) for it in chain if len(it)), [])

    @cached_property
    def placed(self) -> list[ArtElement]:
        """Each element that is drawn, once for each use. What a definition holds is placed as for its first user."""
        return list(islice(self._walk(self._top, set()), limits.SVG_ELEMENTS))

    @cached_property
    def places(self) -> dict[Element, list[ArtElement]]:
        places: dict[Element, list[ArtElement]] = {}
        for it in self.placed:
            places.setdefault(it.element, []).append(it)
        return places

    def within(self, outer: ArtElement) -> Iterator[ArtElement]:
        """An element and all that it holds or uses, with matrices that lead to its own units."""
        return islice(self._walk(outer._replace(matrix=IDENTITY), None), limits.SVG_ELEMENTS)

    def content(self, definition: Element, user: ArtElement) -> ArtElement:
        """The place of what a clip, mask, pattern or marker holds. Units of the user's box count as the user's own."""
        given, matrix = self.resolved(definition)[0], user.matrix
        matrix @= _transform(given.get("patternTransform", given.get("transform", "")))
        if definition.tag == "marker":
            zoom = (
                1 if given.get("markerUnits") == "userSpaceOnUse" else user.length("stroke-width", "1", user.properties)
            )
            size = Size(measure(given.get("markerWidth", "3")), measure(given.get("markerHeight", "3")))
            matrix @= Matrix(zoom, 0, 0, zoom) @ _view(given, size)[0]
        elif given.get("patternUnits") == "userSpaceOnUse":
            matrix @= _view(given, Size(user.length("width", "0", given), user.length("height", "0", given)))[0]
        properties = {**self._holders.get(definition, {}), **_inherited(definition)}
        return ArtElement(definition, matrix, properties, user.viewport, matrix)

    @cached_property
    def _holders(self) -> dict[Element, dict[str, str]]:
        return {child: _inherited(group) for group in self.root.iterfind(".//defs/g") for child in group}

    def _walk(self, top: ArtElement, seen: set[Element] | None) -> Iterator[ArtElement]:
        waiting = [top]
        while waiting:
            yield (here := waiting.pop())
            waiting += self._children(here)
            if seen is None:
                continue
            links = [here.element.get("mask"), here.element.get("clip-path")]
            links += (
                map(here.properties.get, ("fill", "stroke", *MARKERS)) if here.element.tag in allowlist.SHAPES else ()
            )
            for definition in map(self.linked, links):
                if definition is not None and definition not in seen and "Gradient" not in definition.tag:
                    seen.add(definition)
                    waiting.append(self.content(definition, here))

    def _children(self, outer: ArtElement) -> Iterator[ArtElement]:
        element, matrix, viewport = outer.element, outer.matrix, outer.viewport
        children = self.resolved(element)[1] if element.tag == "pattern" else list(element)
        apart = element.get("opacity", "1") != "1" or "mask" in element.attrib or "style" in element.attrib
        group = matrix if apart else outer.group
        if element.tag in ("use", "svg"):
            frame = element if element.tag == "svg" else self.linked(element.get("href"))
            matrix @= translation(outer.length("x"), outer.length("y"))
            children = children if frame is None or frame is element else [frame]
            if frame is not None and frame.tag in ("svg", "symbol"):
                inner, viewport = _view(
                    frame.attrib, Size(outer.length("width", "100%"), outer.length("height", "100%"))
                )
                matrix @= inner
        for child in children:
            if child.tag not in allowlist.DEFINITIONS or (child.tag, element.tag) == ("symbol", "use"):
                own = matrix @ _transform(child.attrib["transform"]) if "transform" in child.attrib else matrix
                yield ArtElement(child, own, {**outer.properties, **_inherited(child)}, viewport, group)

    def bounds(self, outer: ArtElement, paths: bool = True) -> Rect | None:
        """The box around an element's shapes and pictures, in its own units. Reading `paths` is slow."""
        inside = (it for it in self.within(outer) if paths or it.element.tag != "path")
        points = [it.matrix.apply(*point) for it in inside for outline in it.outlines() for point in outline]
        return Rect.around(points) if points else None


def measure(text: str, whole: float = 1) -> float:
    """A length or a share, which is 0 if it is neither."""
    with suppress(ValueError):
        return values.parse_measure(text, whole=whole)
    return 0


def _inherited(element: Element) -> dict[str, str]:
    return {name: value for name, value in element.items() if name in _INHERITED}


def _view(given: Mapping[str, str], size: Size) -> tuple[Matrix, Size]:
    """What a `viewBox`, if there is one, does within a viewport of this size: the transform, and what 100% becomes."""
    with suppress(ValueError):
        view = values.parse_view_box(given.get("viewBox", ""))
        return values.fitted(view, Rect(0, 0, *size), given.get("preserveAspectRatio", "")), Size(*view[2:])
    return IDENTITY, size
