"""The tree of frozen nodes that every drawing becomes: how to walk it, rewrite it, and write it as SVG again."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import islice
from typing import NamedTuple

from cardgen import limits
from cardgen.svg import allowlist, values
from cardgen.svg.matrix import IDENTITY, Matrix, number, translation
from cardgen.svg.shapes import POINTS_A_CURVE, shape_outlines
from cardgen.units import Point, Rect, Size

_EMPTY_TAGS = allowlist.SHAPES | {"image", "use"}
_INHERITED = allowlist.PAINTING | {"clip-rule", "color-interpolation-filters", *allowlist.MARKERS}
_FIRST_LINK = re.compile(r"(?:url\()?#([^)]+)")
_LOCAL_LINK = re.compile(r"url\(#([\w-]+)\)")


@dataclass(frozen=True, slots=True, eq=False)
class SvgNode:
    """An element whose attributes have been checked, and are safe to write. It equals only itself."""

    tag: str
    attributes: Mapping[str, str]
    children: "Nodes" = ()

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, default)

    def updated(self, attributes: Mapping[str, str]) -> "SvgNode":
        """A copy that also has these attributes."""
        return SvgNode(self.tag, {**self.attributes, **attributes}, self.children)


Nodes = tuple[SvgNode, ...]


def transformed(nodes: Nodes, matrix: Matrix) -> SvgNode:
    return SvgNode("g", {"transform": f"matrix({matrix})"}, nodes)


def box_attributes(box: Rect, places: int = 4) -> dict[str, str]:
    return {name: number(value, places) for name, value in box._asdict().items()}


def without(attributes: Mapping[str, str], names: Sequence[str]) -> dict[str, str]:
    return {name: value for name, value in attributes.items() if name not in names}


def walk(nodes: Nodes) -> list[SvgNode]:
    """The nodes and all that they hold, in the order of the file."""
    found = []
    for node in nodes:
        found.append(node)
        if node.children:
            found += walk(node.children)
    return found


def attributes_in(nodes: Nodes) -> list[tuple[str, str]]:
    """Each attribute of the nodes and of all that they hold."""
    return [attribute for node in walk(nodes) for attribute in node.attributes.items()]


def rewritten(nodes: Nodes, change: Callable[[SvgNode], SvgNode]) -> Nodes:
    """A copy in which each node is changed, and then the children of what it became."""
    copies = []
    for node in map(change, nodes):
        copies.append(SvgNode(node.tag, node.attributes, node.children and rewritten(node.children, change)))
    return tuple(copies)


def references(attributes: Iterable[tuple[str, str]]) -> list[str]:
    """The ids that these attributes refer to. A picture's own ids have a dot, and are left out."""
    return _LOCAL_LINK.findall(" ".join([f"url({value})" if name == "href" else value for name, value in attributes]))


def write(nodes: Iterable[SvgNode]) -> str:
    """The nodes as SVG text."""
    texts = []
    for node in nodes:
        start = f"<{node.tag}{attribute_text(node.attributes.items())}"
        texts.append(f"{start}/>" if node.tag in _EMPTY_TAGS else f"{start}>{write(node.children)}</{node.tag}>")
    return "".join(texts)


def attribute_text(attributes: Iterable[tuple[str, str]]) -> str:
    return "".join([f' {"xlink:href" if name == "href" else name}="{escape(value)}"' for name, value in attributes])


class PlacedNode(NamedTuple):
    """A node at one of the places where it is drawn. `matrix` includes its own transform."""

    node: SvgNode
    matrix: Matrix
    properties: Mapping[str, str]
    viewport: Size
    """What its 100% is."""
    group: Matrix | None = None
    """The matrix of the nearest node around it that is drawn apart and then laid on, as one with an opacity is."""

    def length(self, name: str, default: str = "0", source: Mapping[str, str] | None = None) -> float:
        """One of its lengths, or of those in `source`, in its own units."""
        if (text := (self.node.attributes if source is None else source).get(name, default)) == "0":
            return 0
        width, height = self.viewport
        across, down = name == "width" or "x" in name, name == "height" or "y" in name
        whole = width if across else height if down else math.hypot(width, height) / math.sqrt(2)
        return values.measure(text, whole)

    @property
    def stroke_width(self) -> float:
        """0 if it has no stroke."""
        return (
            0 if self.properties.get("stroke", "none") == "none" else self.length("stroke-width", "1", self.properties)
        )

    def outlines(self, steps: int = POINTS_A_CURVE) -> list[list[Point]]:
        """A shape's subpaths in its own units. Anything else has none."""
        with suppress(ValueError):
            return shape_outlines(self.node.tag, self.node.attributes, self.length, steps)
        return []


class Placements:
    """Follows the links in finished art, to find each place where a node is drawn. `matrix` turns its units to mm."""

    def __init__(self, nodes: Nodes, viewport: Size, matrix: Matrix = IDENTITY) -> None:
        self.root, self.size = SvgNode("g", {}, nodes), viewport
        self.nodes = walk(nodes)
        self._top = PlacedNode(self.root, matrix, {}, viewport)

    @cached_property
    def placed(self) -> list[PlacedNode]:
        """Each node that is drawn, once for each use. What a definition holds is placed as for its first user."""
        seen: set[SvgNode] = set()

        def next_nodes(user: PlacedNode) -> Iterator[PlacedNode]:
            yield from self.children(user)
            paints = ("fill", "stroke", *allowlist.MARKERS) if user.node.tag in allowlist.SHAPES else ()
            links = user.node.get("mask"), user.node.get("clip-path"), *map(user.properties.get, paints)
            for definition in map(self.linked, links):
                if definition and definition not in seen and "Gradient" not in definition.tag:
                    seen.add(definition)
                    yield self.content(definition, user)

        return list(islice(_reached(self._top, next_nodes), limits.SVG_ELEMENTS))

    @cached_property
    def places(self) -> dict[SvgNode, list[PlacedNode]]:
        places: dict[SvgNode, list[PlacedNode]] = {}
        for placed in self.placed:
            places.setdefault(placed.node, []).append(placed)
        return places

    def within(self, outer: PlacedNode) -> Iterator[PlacedNode]:
        """A node and all that it holds or uses, with matrices that lead to its own units."""
        return islice(_reached(outer._replace(matrix=IDENTITY), self.children), limits.SVG_ELEMENTS)

    def bounds(self, outer: PlacedNode, ignored_tag: str = "") -> Rect | None:
        """The box around a node's shapes and pictures, in its own units."""
        shapes = (placed for placed in self.within(outer) if placed.node.tag != ignored_tag)
        points = [shape.matrix.apply(*point) for shape in shapes for outline in shape.outlines() for point in outline]
        return Rect.around(points) if points else None

    def linked(self, link: str | None) -> SvgNode | None:
        """What a `#name` or `url(#name)` leads to."""
        found = _FIRST_LINK.match(link) if link else None
        return self._by_id.get(found[1]) if found else None

    def with_inherited(self, definition: SvgNode) -> SvgNode:
        """A definition with the attributes and children that it inherits through `href`."""
        chain = [definition]
        while len(chain) < limits.SVG_DEPTH and (parent := self.linked(chain[-1].get("href"))):
            chain.append(parent)
        attributes = {name: value for node in reversed(chain) for name, value in node.attributes.items()}
        children = next((node.children for node in chain if node.children), ())
        return SvgNode(definition.tag, without(attributes, ("href",)), children)

    def replaced(self, changes: Mapping[SvgNode, SvgNode]) -> Nodes:
        """The art, with some of its nodes replaced."""
        return rewritten((self.root,), lambda node: changes.get(node, node))[0].children

    @cached_property
    def _by_id(self) -> dict[str, SvgNode]:
        return {node.attributes["id"]: node for node in self.nodes if "id" in node.attributes}

    @cached_property
    def _holders(self) -> dict[SvgNode, SvgNode]:
        return definition_holders(self.nodes)

    def content(self, definition: SvgNode, user: PlacedNode) -> PlacedNode:
        """The place of what a clip, mask, pattern or marker holds. Units of the user's box count as the user's own."""
        given = self.with_inherited(definition).attributes
        matrix = user.matrix @ values.parse_transform(given.get("patternTransform", given.get("transform", "")))
        if definition.tag == "marker":
            by_stroke = given.get("markerUnits") != "userSpaceOnUse"
            zoom = user.length("stroke-width", "1", user.properties) if by_stroke else 1
            size = Size(*(values.measure(given.get(name, "3")) for name in ("markerWidth", "markerHeight")))
            matrix @= Matrix(zoom, 0, 0, zoom) @ _view(given, size)[0]
        elif given.get("patternUnits") == "userSpaceOnUse":
            matrix @= _view(given, Size(user.length("width", "0", given), user.length("height", "0", given)))[0]
        properties = _inherited(self._holders.get(definition, definition)) | _inherited(definition)
        return PlacedNode(definition, matrix, properties, user.viewport, matrix)

    def children(self, outer: PlacedNode) -> Iterator[PlacedNode]:
        node, matrix, viewport = outer.node, outer.matrix, outer.viewport
        children = (self.with_inherited(node) if node.tag == "pattern" else node).children
        apart = node.get("opacity", "1") != "1" or "mask" in node.attributes or "style" in node.attributes
        group = matrix if apart else outer.group
        if node.tag in ("use", "svg"):
            frame = node if node.tag == "svg" else self.linked(node.get("href"))
            matrix @= translation(outer.length("x"), outer.length("y"))
            children = children if frame is None or frame is node else (frame,)
            if frame and frame.tag in allowlist.VIEWPORTS:
                size = Size(outer.length("width", "100%"), outer.length("height", "100%"))
                inner, viewport = _view(frame.attributes, size)
                matrix @= inner
        for child in children:
            if child.tag not in allowlist.DEFINITIONS or (child.tag, node.tag) == ("symbol", "use"):
                own = matrix @ values.parse_transform(moved) if (moved := child.get("transform")) else matrix
                yield PlacedNode(child, own, {**outer.properties, **_inherited(child)}, viewport, group)


def definition_holders(nodes: Iterable[SvgNode]) -> dict[SvgNode, SvgNode]:
    """For each definition among the nodes that inherits anything, the group in `<defs>` that hands it down."""
    groups = (group for node in nodes if node.tag == "defs" for group in node.children if group.tag == "g")
    return {definition: group for group in groups for definition in group.children}


def _reached(top: PlacedNode, next_nodes: Callable[[PlacedNode], Iterable[PlacedNode]]) -> Iterator[PlacedNode]:
    waiting = [top]
    while waiting:
        yield (placed := waiting.pop())
        waiting += next_nodes(placed)


def _inherited(node: SvgNode) -> dict[str, str]:
    return {name: value for name, value in node.attributes.items() if name in _INHERITED}


def _view(given: Mapping[str, str], size: Size) -> tuple[Matrix, Size]:
    """What a `viewBox`, if there is one, does within a viewport of this size: the transform, and what 100% becomes."""
    with suppress(ValueError):
        view = values.parse_view_box(given.get("viewBox", ""))
        return values.fitted(view, Rect(0, 0, *size), given.get("preserveAspectRatio", "")), Size(*view[2:])
    return IDENTITY, size
