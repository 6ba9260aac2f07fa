"""Resolves parsed SVG into the tree, once: styles are applied, values checked, and what is not drawn is left out.

Only what the allowlist knows becomes a node. Text and pictures become slots, which `render` fills for each card.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, groupby
from xml.etree.ElementTree import Element

from cardgen import limits
from cardgen.diagnostics import Problem, error, quoted, suggest, warning
from cardgen.svg import allowlist, values
from cardgen.svg.attributes import STROKE_FALLBACK, Attributes, id_token, read_attributes, unsupported, writable
from cardgen.svg.css import apply_style_sheets
from cardgen.svg.matrix import IDENTITY, Matrix, number, translation
from cardgen.svg.parse import ParsedSvg, refuse_depth, refuse_size
from cardgen.svg.shapes import shape_outlines
from cardgen.svg.tree import Nodes, SvgNode, attributes_in, box_attributes, references, walk, without
from cardgen.units import Point, Rect, Size

_MOST_PROBLEMS = 200
_CHARACTERS_AN_ELEMENT = 1_000
_PLACING = ("x", "y", "width", "height", "viewBox", "preserveAspectRatio", "href", "overflow")
_PAINTS = ("linearGradient", "radialGradient", "pattern")
_CUT_AT_EDGE = ("marker", "pattern", "svg", "symbol")
_BLEND = re.compile(r"mix-blend-mode\s*:\s*(?!normal)\w")


@dataclass(frozen=True, slots=True)
class InheritedStyle:
    """The properties and transform that are in force at an element.

    `matrix` goes from here to the face's mm. A length's `mm` is `per_mm` units, and its 100% is `viewport`.
    """

    viewport: Size
    per_mm: float
    matrix: Matrix = IDENTITY
    properties: Mapping[str, str] = field(default_factory=dict)
    font_size: float = 16
    clip: Matrix | None = None
    """Within a clip path, what goes from here to the clip path's own units."""
    page_length: float = 0
    """Within a definition, whose printed size only its users know: the page's longer side in mm."""

    def within(self, attributes: Attributes) -> "InheritedStyle":
        """What is in force inside an element that has these attributes."""
        if not attributes.inherited and attributes.matrix is IDENTITY:
            return self
        size = self.font_size_of(attributes)
        properties = {**self.properties, **attributes.inherited}
        clip = self.clip and self.clip @ attributes.matrix
        return InheritedStyle(
            self.viewport, self.per_mm, self.matrix @ attributes.matrix, properties, size, clip, self.page_length
        )

    def font_size_of(self, attributes: Attributes) -> float:
        """The font size of an element that stands here."""
        written = attributes.inherited.get("font-size")
        return max(self.length(written, self.font_size), 0) if written else self.font_size

    def faded(self, opacity: float) -> "InheritedStyle":
        """The same, with its fill and stroke made fainter by `opacity`."""
        names = ("fill-opacity", "stroke-opacity")
        fainter = {name: number(float(self.properties.get(name, 1)) * opacity, 4) for name in names}
        return replace(self, properties={**self.properties, **fainter})

    def length(self, text: str | None, whole: float = 0, default: float = 0) -> float:
        """A length in this place's units, where `whole` is 100%. It is `default` if the text is no length."""
        with suppress(ValueError):
            return values.parse_measure(text or "", self.per_mm, whole, self.font_size)
        return default

    def box(self, given: Mapping[str, str]) -> Rect:
        """The x, y, width and height among these attributes. With no size of its own, a box has the viewport's."""
        width, height = self.viewport
        size = self.length(given.get("width"), width, width), self.length(given.get("height"), height, height)
        return Rect(self.length(given.get("x"), width), self.length(given.get("y"), height), *size)

    def outline(self, tag: str, given: Attributes) -> list[Point]:
        """The points around a shape that stands here, under its own transform. An empty or broken one has none."""

        def length(name: str) -> float:
            return self.length(given.values.get(name), self.viewport[name == "height" or "y" in name])

        with suppress(ValueError):
            drawn = chain.from_iterable(shape_outlines(tag, given.values, length))
            points = [given.matrix.apply(*point) for point, _ in groupby(drawn)]
            if len(set(points)) > 1 and all(abs(x) + abs(y) < 1e9 for x, y in points):
                return points
        return []

    @property
    def hidden(self) -> bool:
        return self.properties.get("visibility") in ("hidden", "collapse")

    @property
    def leading(self) -> float:
        """The line height, in em."""
        written = self.properties.get("line-height", "")
        if re.fullmatch(r"\d{0,3}\.?\d+", written):
            return float(written) or 1.25
        return self.length(written, self.font_size) / (self.font_size or 1) or 1.25


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class ShapeNode(SvgNode):
    """A shape, or a `<use>` of plain art. It was `given` its attributes in `element`, and `outer` is in force there."""

    element: Element
    given: Attributes
    outer: InheritedStyle


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class GroupNode(SvgNode):
    """The `<g>` that a group, an `<svg>`, a copied `<use>`, a text or a picture became. `style` is in force inside."""

    element: Element
    given: Attributes
    style: InheritedStyle

    @property
    def is_frame(self) -> bool:
        """Whether it is an inner `<svg>` or a used `<symbol>`, which may cut its content off at its edge."""
        return len(self.children) == 1 and self.children[0].tag == "svg"


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Slot(SvgNode):
    """The place of a `<text>`, an `<image>`, or the template's `call` of text(), icon() or image() with that number."""

    element: Element
    style: InheritedStyle
    call: int | None

    @property
    def shown(self) -> bool:
        """Whether it is drawn where it stands, and not as a part of a pattern, marker, clip or mask."""
        return not self.style.page_length


class ResolvedSvg:
    """One SVG as a tree of `nodes`, with its `problems`. Raises RenderError past a limit.

    The tree holds only what is drawn in place. A `definition` is resolved when something first needs it, so that the
    leftovers in a drawing program's file cost nothing and are not reported.
    """

    def __init__(self, parsed: ParsedSvg, style: InheritedStyle) -> None:
        self.source, self.lines, self.style = parsed.root, parsed.lines, style
        self.problems = apply_style_sheets(parsed)
        if any(_BLEND.search(element.get("style", "")) for element in self.lines):
            for element in self.lines:  # Browsers know it only in a style. Where nothing blends, it does nothing.
                element.attrib.pop("isolation", None)
        self.by_id = {id_token(name): element for element in reversed(self.lines) if (name := element.get("id"))}
        self._visits = 0
        self._definitions: dict[str, tuple[Nodes, int]] = {}
        self._copied: dict[Element, bool] = {}
        self.nodes = self._page()

    def attributes(self, element: Element) -> Attributes:
        """An element's checked attributes. Their problems are added to `problems`."""
        given = self._read(element)
        if given.problems:
            self.problems += [problem._replace(line=self.lines[element]) for problem in given.problems]
        return given

    def definition(self, name: str) -> Nodes:
        """The element with this id, for `<defs>`. It is in a group if it inherits anything from where it stood."""
        return self._definition(name, 0)[0]

    def check_size(self, nodes: Nodes) -> None:
        """Refuse nodes that are past the limit, counting a definition each time that it is used."""
        if self._size(nodes, 0) > limits.SVG_ELEMENTS:
            refuse_size(None)

    def _page(self) -> Nodes:
        if (given := self._if_drawn(self.source, self.style, 0)) is None:
            return ()
        if given.matrix != IDENTITY:
            line = self.lines[self.source]
            self.problems.append(unsupported("a transform on the outer <svg>", "put it on a <g>", line))
        style = replace(self.style.within(given), matrix=self.style.matrix)
        attributes, children = without(given.written, (*_PLACING, "transform")), self._each(self.source, style, 1)
        return (GroupNode("g", attributes, children, element=self.source, given=given, style=style),)

    def _each(self, elements: Iterable[Element], outer: InheritedStyle, depth: int) -> Nodes:
        drawn = (element for element in elements if element.tag not in allowlist.DEFINITIONS)
        return tuple([node for element in drawn for node in self._resolve(element, outer, depth)])

    def _resolve(self, element: Element, outer: InheritedStyle, depth: int) -> Nodes:
        if (given := self._if_drawn(element, outer, depth)) is None:
            return ()
        tag = element.tag
        if tag in allowlist.SHAPES or (tag == "use" and not self._must_copy(element, outer, depth)):
            return (ShapeNode(tag, _shape_attributes(given, outer), element=element, given=given, outer=outer),)
        if tag == "use":
            moved = given.matrix @ translation(*outer.box(given.values)[:2])
            return self._group(element, given.updated({"transform": f"matrix({moved})"}, moved), outer, depth)
        if tag in allowlist.SLOT_ELEMENTS or tag in allowlist.GROUPS:
            return self._group(element, given, outer, depth)
        clip = IDENTITY if tag == "clipPath" else None
        style = replace(outer.within(given), clip=clip, page_length=self._page_length)
        return (SvgNode(tag, given.written, self._each(element, style, depth + 1)),)

    def _if_drawn(self, element: Element, outer: InheritedStyle, depth: int) -> Attributes | None:
        """An element's attributes, or None if it draws nothing."""
        self._visits += 1
        if depth > limits.SVG_DEPTH:
            refuse_depth(self.lines[element])
        if self._visits > limits.SVG_ELEMENTS:
            refuse_size(self.lines[element])
        if element.tag not in allowlist.ELEMENTS and ":" not in element.tag:
            self.problems.append(_unknown_element(element.tag, self.lines[element]))
        if element.tag not in allowlist.ELEMENTS or element.tag in allowlist.NOT_DRAWN:
            return None
        given = self.attributes(element)
        if given.values.get("display") == "none":
            return None
        if given.references or element.tag == "use":
            self._check_references(element, given)
        if STROKE_FALLBACK in given.inherited or STROKE_FALLBACK in outer.properties:
            given = self._with_stroke_fallback(element.tag, given, outer)
        return _without_em(given, outer)

    def _with_stroke_fallback(self, tag: str, given: Attributes, outer: InheritedStyle) -> Attributes:
        """A paint that is sized by its shape cannot stroke a level or upright line, which has its fallback color."""
        properties = outer.within(given).properties
        link, _, color = properties[STROKE_FALLBACK].partition(" ")
        if tag in allowlist.SHAPES and properties.get("stroke") == link and (paint := self._paint(link)) is not None:
            points = outer.outline(tag, given._replace(matrix=IDENTITY))
            by_box = "userSpaceOnUse" not in (paint.get("gradientUnits"), paint.get("patternUnits"))
            if by_box and points and not min(Rect.around(points)[2:]):
                return given.with_values({"stroke": color})
        return given

    def _paint(self, link: str) -> dict[str, str] | None:
        """The attributes of a gradient or pattern, with those of its links. None if it is none, or an empty pattern."""
        linked = [self.by_id.get(link.removeprefix("url(#").removesuffix(")"))]
        while (last := linked[-1]) is not None and last.tag in _PAINTS and len(linked) <= limits.SVG_DEPTH:
            linked.append(self.by_id.get(id_token(last.get("href", last.get("xlink:href", ""))[1:])))
        if not (paints := [paint for paint in linked[:-1] if paint is not None]):
            return None
        given = {name: value for paint in reversed(paints) for name, value in paint.items()}
        sized = all(values.measure(given.get(side, "0")) > 0 for side in ("width", "height"))
        return given if paints[0].tag != "pattern" or (sized and any(map(len, paints))) else None

    def _parents_value(self, element: Element, name: str) -> str:
        """What `inherit` stands for in a property that is not inherited. It is blank for the default."""
        for _ in range(limits.SVG_DEPTH):
            element = self._parents.get(element, self.source)
            given = read_attributes(element.tag, tuple(element.items()), self.style.per_mm)
            if name not in given.deferred:
                break
        cut = element.tag in _CUT_AT_EDGE and element is not self.source
        return given.values.get(name, "visible" if name == "overflow" and not cut else "")

    def _group(self, element: Element, given: Attributes, outer: InheritedStyle, depth: int) -> Nodes:
        style = outer.within(given)
        children = self._content(element, given, style, depth)
        if style.clip:  # A clip path can hold no group, so each shape in it has the whole transform.
            return children
        attributes = given.written if element.tag == "g" else without(given.written, _PLACING)
        return (GroupNode("g", attributes, children, element=element, given=given, style=style),)

    def _content(self, element: Element, given: Attributes, style: InheritedStyle, depth: int) -> Nodes:
        if element.tag in allowlist.SLOT_ELEMENTS:
            # A call within a text object was typed there, in a drawing program.
            slots = dict.fromkeys([element, *element.iter(allowlist.SLOT)])
            return tuple([Slot(slot.tag, {}, element=slot, style=style, call=call_number(slot)) for slot in slots])
        if element.tag in allowlist.VIEWPORTS:
            return self._frame(element, given, style, depth)
        if element.tag == "switch":
            return self._each([child for child in element if _is_supported(child)][:1], style, depth + 1)
        if element.tag != "use" or (target := self._target(element)) is None:
            return self._each(element, style, depth + 1)
        if target.tag not in allowlist.VIEWPORTS:
            return self._each([target], style, depth + 1)
        size = {name: value for name, value in given.values.items() if name in ("width", "height")}
        own = self.attributes(target)
        return self._group(target, own.updated(size, own.matrix), style, depth + 1)

    def _frame(self, element: Element, given: Attributes, outer: InheritedStyle, depth: int) -> Nodes:
        box = outer.box(given.values)
        if min(box.width, box.height) <= 0:
            return ()
        try:
            view = values.parse_view_box(given.values.get("viewBox", ""))
        except ValueError:
            view = box._replace(x=0, y=0)
        inner = values.fitted(view, box, given.values.get("preserveAspectRatio", ""))
        style = replace(outer, matrix=outer.matrix @ inner, viewport=Size(*view[2:]))
        own = {name: value for name, value in given.values.items() if name in _PLACING}
        return (SvgNode("svg", writable(own | box_attributes(box, 3)), self._each(element, style, depth + 1)),)

    def _definition(self, name: str, depth: int) -> tuple[Nodes, int]:
        """A definition, and how many elements it stands for. One that needs itself ends at the limit of depth."""
        if name in self.by_id and name not in self._definitions:
            style, inherited = self._inherited_at(self.by_id[name])
            found = self._resolve(self.by_id[name], style, depth + 1)
            nodes = tuple([SvgNode(node.tag, {"id": name, **node.attributes}, node.children) for node in found])
            nodes = (SvgNode("g", inherited, nodes),) if inherited else nodes
            self._definitions[name] = nodes, self._size(nodes, depth + 1)
        return self._definitions.get(name, ((), 0))

    def _size(self, nodes: Nodes, depth: int) -> int:
        attributes = attributes_in(nodes)
        own = max(len(walk(nodes)), sum([len(value) for _, value in attributes]) // _CHARACTERS_AN_ELEMENT)
        return own + sum([self._definition(name, depth)[1] for name in references(attributes)])

    def _inherited_at(self, element: Element) -> tuple[InheritedStyle, dict[str, str]]:
        """What a definition inherits, also as attributes. It comes from where it stands, and not where it is used."""
        around: list[Attributes] = []
        while element in self._parents and len(around) <= limits.SVG_DEPTH:
            element = self._parents[element]
            around.append(self._read(element))
        style, taken = replace(self.style, page_length=self._page_length), dict[str, str]()
        for read in reversed(around):
            given = _without_em(read, style)
            style = style.within(given._replace(matrix=IDENTITY))
            taken |= {name: given.values[name] for name in given.values if name in allowlist.INHERITED_BY_DEFINITIONS}
        # A group may be painted with the very pattern that it holds.
        return style, {name: value for name, value in taken.items() if "url(#" not in value}

    def _must_copy(self, use: Element, outer: InheritedStyle, depth: int) -> bool:
        """Whether a `<use>` must be replaced by a copy of its target.

        That gives text and `em` the style of the place of use, a nested SVG its size, and a clip only shapes.
        """
        if (target := self._target(use)) is None:
            return False
        if depth > limits.SVG_DEPTH:
            refuse_depth(self.lines[use])
        if outer.clip:
            return target.tag not in allowlist.SHAPES
        if target not in self._copied:
            sized = target.tag == "svg" or (target.tag == "symbol" and "width" in target.attrib)
            self._copied[target] = sized or any(
                inner.tag in allowlist.SLOT_ELEMENTS
                or self._read(inner).in_em
                or (inner.tag == "use" and self._must_copy(inner, outer, depth + 1))
                for inner in target.iter()
            )
        return self._copied[target]

    def _target(self, use: Element) -> Element | None:
        link = self._read(use).values.get("href", "")
        return self.by_id.get(link[1:]) if link.startswith("#") else None

    def _check_references(self, element: Element, given: Attributes) -> None:
        """Add a problem for each of an element's references that leads nowhere, or to another file."""
        link, line = given.values.get("href", "#"), self.lines[element]
        if element.tag == "use" and not link.startswith("#"):
            hint = "copy the element into this file, or draw the other file with icon() or image()"
            self.problems.append(unsupported(f"a <use> of another file, {quoted(link)},", hint, line))
        for token in given.references:
            if token not in self.by_id and len(self.problems) < _MOST_PROBLEMS:
                name = bytes.fromhex(token[1:]).decode() if token.startswith("_") else token
                hint = suggest(name, [other.get("id", "") for other in self.by_id.values()])
                is_lost = element.tag == "use" or f"url(#{token})" in map(given.values.get, ("fill", "stroke"))
                report, code = (error, "bad-svg") if is_lost else (warning, "broken-reference")
                found = report(code, f"nothing in the SVG has the id {quoted(name)}", hint, None)
                self.problems.append(Problem(found, line=line))

    def _read(self, element: Element) -> Attributes:
        given = read_attributes(element.tag, tuple(element.items()), self.style.per_mm)
        for name, value in given.deferred.items():
            if value != "inherit":
                given = given if self._paint(given.values[name]) is not None else given.with_values({name: value})
            elif taken := self._parents_value(element, name):
                given = given.with_values({name: taken})
        return given

    @cached_property
    def _page_length(self) -> float:
        return max(self.style.viewport) * self.style.matrix.scale

    @cached_property
    def _parents(self) -> dict[Element, Element]:
        return {child: parent for parent in self.lines for child in parent}


def call_number(element: Element) -> int | None:
    """The number of the template's call that an element stands for, if it stands for one."""
    written = element.get("n", "") if element.tag == allowlist.SLOT else ""
    return int(written) if written.isdecimal() and len(written) < 9 else None


def draws_anything(nodes: Nodes) -> bool:
    return any(isinstance(node, ShapeNode | Slot) or draws_anything(node.children) for node in nodes)


def _is_supported(choice: Element) -> bool:
    """Whether a `<switch>` may choose this child."""
    plain = choice.tag != "foreignObject" and "requiredExtensions" not in choice.attrib
    return plain and choice.get("systemLanguage", "en")[:2] == "en"


def _without_em(given: Attributes, outer: InheritedStyle) -> Attributes:
    """The tree holds no font sizes, so they are worked into the lengths."""
    return given.at_font_size(outer.font_size_of(given)) if given.in_em else given


def _shape_attributes(given: Attributes, outer: InheritedStyle) -> Mapping[str, str]:
    """Its attributes, with the transforms of a clip path's groups worked in, which the tree will not hold."""
    if not outer.clip:
        return given.written
    return writable({**given.values, "transform": f"matrix({outer.within(given).clip})"})


def _unknown_element(tag: str, line: int) -> Problem:
    if tag in ("script", "set", "foreignObject", "feImage") or tag.startswith(("animate", "mesh", "hatch")):
        hint = "remove it, or draw it with plain shapes, text() or image()"
    else:
        hint = suggest(tag, sorted(allowlist.SHAPES | {"g", "text", "image", "use"}))
    unseen = tag.startswith(("script", "set", "animate", "font", "color-profile", "cursor"))
    return unsupported(f"<{tag[:40]}>", hint, line, shows=not unseen)
