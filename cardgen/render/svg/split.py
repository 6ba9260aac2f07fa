"""Splits an SVG into fragments of plain art and, between them, slots for the texts and pictures.

Only what the allowlist knows is written to the fragments.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple
from xml.etree.ElementTree import Element

from cardgen import limits
from cardgen.diagnostics import quoted, suggest, warning
from cardgen.render.face import ID_MARK
from cardgen.render.matrix import IDENTITY, Matrix, number, translation
from cardgen.render.problems import Problem
from cardgen.render.svg import allowlist, values
from cardgen.render.svg.attributes import (
    REFERENCE,
    Attributes,
    id_token,
    read_attributes,
    unsupported,
    write_attributes,
)
from cardgen.render.svg.css import apply_style_sheets
from cardgen.render.svg.inherited import InheritedStyle
from cardgen.render.svg.parse import Tree, refuse_depth, refuse_size
from cardgen.units import Rect, Size

_MOST_PROBLEMS = 200

SLOT_MARKER = re.compile("\x03(\\d+)\x03")
"""Stands in a fragment for a slot that cannot be a layer of its own, with its number."""

_CHARACTERS_AN_ELEMENT = 1_000
_RESET_FOR_TEXT = 'fill-opacity="1" visibility="visible" marker-start="none" marker-mid="none" marker-end="none"'
"""What the outlines of a text must not take from the groups around them."""
_EFFECT = ("clip-path", "mask", "opacity")
_VIEWPORTS = ("svg", "symbol")
_PLACING = ("x", "y", "width", "height", "viewBox", "preserveAspectRatio", "href", "overflow")


class PlacedElement(NamedTuple):
    """A shape or a group that is drawn. `outer` is in force around it, and `groups` hold it, outermost first."""

    tag: str
    attributes: Attributes
    outer: InheritedStyle
    groups: tuple["PlacedElement", ...]


class Slot(NamedTuple):
    """The place of a `<text>`, an `<image>`, or a call of text(), icon() or image().

    One that is not `shown` is part of a pattern, clip or mask.
    """

    element: Element
    inherited: InheritedStyle
    shown: bool
    groups: tuple[PlacedElement, ...] = ()
    shapes_under: int = 0
    """How many of the splitter's `shapes` are drawn before it."""


class GroupStep(NamedTuple):
    """The steps under a clip, mask or opacity. `effect` has those attributes; `matrix` turns their units to mm."""

    effect: str
    matrix: Matrix
    steps: "list[Step]"


Step = str | int | GroupStep
"""A fragment of SVG, the index of a slot, or a group of steps."""


class SvgSplitter:
    """Walks an SVG once, and lists its `steps` in drawing order. Raises RenderError past a limit.

    Slots stay within a fragment as markers if there is no `split`, under a filter, and with `whole_groups` under any
    effect.
    """

    def __init__(self, tree: Tree, inherited: InheritedStyle, split: bool, whole_groups: bool = False) -> None:
        self.tree, self._whole_groups = tree, whole_groups
        self.problems = apply_style_sheets(tree)
        self.slots: list[Slot] = []
        self.shapes: list[PlacedElement] = []
        """The shapes that are drawn after the first slot, and so may cover one."""
        self.steps: list[Step] = []
        self.links = _Links(tree, inherited)
        self._root = inherited
        self._out: list[str] = []
        self._open: list[str] = []
        self._groups: tuple[PlacedElement, ...] = ()
        self._drawn = False
        self._visits = 0
        self._definitions: dict[str, tuple[str, int]] = {}
        self._visit(tree.root, inherited, split, True, 0)
        self._end_fragment()
        if self._count_in(self.steps) > limits.SVG_ELEMENTS:
            refuse_size(None)

    def attributes(self, element: Element) -> Attributes:
        """An element's checked attributes. Their problems are added to `problems`."""
        found = read_attributes(element.tag, tuple(element.items()), self._root.per_mm)
        if found.problems:
            self.problems += [problem._replace(line=self.tree.lines[element]) for problem in found.problems]
        return found

    def definition(self, token: str, depth: int = 0) -> tuple[str, int]:
        """The element with this id, and how many elements it stands for."""
        if token not in self._definitions:
            element = self.links.by_id.get(token)
            if element is None:
                return "", 0
            outer, self._out = (self._out, self._drawn), []
            inherited, taken = self.links.inherited_at(element)
            self._visit(element, inherited, False, False, depth + 1, defining=True)
            markup = re.sub(r"^<\w+", rf'\g<0> id="{ID_MARK}{token}"', "".join(self._out))
            markup = f"<g{taken}>{markup}</g>" if taken else markup
            self._out, self._drawn = outer
            self._definitions[token] = markup, self._element_count(markup, depth + 1)
        return self._definitions[token]

    def _count_in(self, steps: list[Step]) -> int:
        inner = sum(self._count_in([step.effect, *step.steps]) for step in steps if isinstance(step, GroupStep))
        return inner + sum(self._element_count(step, 0) for step in steps if isinstance(step, str))

    def _element_count(self, markup: str, depth: int) -> int:
        own = max(markup.count("<"), len(markup) // _CHARACTERS_AN_ELEMENT)
        return own + sum(self.definition(token, depth)[1] for token in REFERENCE.findall(markup))

    def _visit(
        self, element: Element, outer: InheritedStyle, split: bool, shown: bool, depth: int, defining: bool = False
    ) -> None:
        tag, line = element.tag, self.tree.lines[element]
        self._visits += 1
        if depth > limits.SVG_DEPTH:
            refuse_depth(line)
        if self._visits > limits.SVG_ELEMENTS:
            refuse_size(line)
        if tag not in allowlist.ELEMENTS:
            if ":" not in tag:
                self.problems.append(_unknown_element(tag, line))
            return
        if tag in allowlist.NOT_DRAWN or (tag in allowlist.DEFINITIONS and not defining):
            return
        attributes = self.attributes(element)
        if attributes.values.get("display") == "none":
            return
        if ID_MARK in attributes.written or tag == "use":
            self.links.check(element, attributes, self.problems)
        if tag in allowlist.SHAPES or (tag == "use" and not self.links.must_expand(element, depth, bool(outer.clip))):
            self._out.append(f"<{tag}{_shape_attributes(attributes, outer)}/>")
            self._drawn = True
            if shown and self.slots:
                self.shapes.append(PlacedElement(tag, attributes, outer, self._groups))
        elif tag in allowlist.SLOT_ELEMENTS or tag in allowlist.GROUPS or tag == "use":
            self._visit_group(element, attributes, outer, split, shown, depth)
        else:
            self._out.append(f"<{tag}{attributes.written}>")
            inherited = replace(outer.within(attributes), clip=IDENTITY if tag == "clipPath" else None)
            for child in element:
                self._visit(child, inherited, False, False, depth + 1)
            self._out.append(f"</{tag}>")

    def _visit_group(
        self, element: Element, attributes: Attributes, outer: InheritedStyle, split: bool, shown: bool, depth: int
    ) -> None:
        if element.tag == "use":
            moved = attributes.matrix @ translation(*_box_of(attributes, outer)[:2])
            attributes = attributes._replace(
                values={**attributes.values, "transform": f"matrix({moved})"}, matrix=moved
            )
        inherited = outer.within(attributes)
        if inherited.clip:
            self._visit_content(element, attributes, inherited, False, False, depth)
            return
        left_out: tuple[str, ...] = () if element.tag == "g" else _PLACING
        if not depth:
            if attributes.matrix != IDENTITY:
                line = self.tree.lines[element]
                self.problems.append(unsupported("a transform on the outer <svg>", "put it on a <g>", line))
            inherited, left_out = replace(inherited, matrix=outer.matrix), (*_PLACING, "transform")
        apart = split and attributes.has_effect and self._can_draw_apart(element, attributes, inherited)
        # A photograph under a filter gets a fragment of its own, so that it is converted once however the cards differ.
        alone = apart or (split and attributes.has_effect and next(element.iter("image"), None) is not None)
        if alone:
            self._end_fragment()
        around = self.steps
        if apart:
            effect = write_attributes({name: value for name, value in attributes.values.items() if name in _EFFECT})
            self.steps, left_out = [], (*left_out, *_EFFECT)
            around.append(GroupStep(effect, inherited.matrix, self.steps))
        written = write_attributes(attributes.values, left_out) if left_out else attributes.written
        self._out.append(f"<g{written}>")
        self._open.append(self._out[-1])
        self._groups = (*self._groups, PlacedElement(element.tag, attributes, outer, self._groups))
        self._visit_content(
            element, attributes, inherited, apart or (split and not attributes.has_effect), shown, depth
        )
        self._groups = self._groups[:-1]
        self._open.pop()
        self._out.append("</g>")
        if alone:
            self._end_fragment()
        self.steps = around

    def _can_draw_apart(self, element: Element, attributes: Attributes, inherited: InheritedStyle) -> bool:
        """Whether an element's effect can be laid over its content afterward, and there is art to share in that."""
        if self._whole_groups or attributes.values.get("filter", "none") != "none" or inherited.matrix.scale < 1e-3:
            return False
        tokens = (it for name in ("clip-path", "mask") for it in REFERENCE.findall(attributes.values.get(name, "")))
        if any(it is None or _needs_bounds(self.attributes(it).values) for it in map(self.links.by_id.get, tokens)):
            return False
        return element.tag != "text" and any(it.tag in allowlist.SLOT_ELEMENTS for it in element.iter())

    def _visit_content(
        self, element: Element, attributes: Attributes, inherited: InheritedStyle, split: bool, shown: bool, depth: int
    ) -> None:
        if element.tag in allowlist.SLOT_ELEMENTS:
            # A call within a text object was typed there, in a drawing program.
            for found in dict.fromkeys([element, *element.iter(allowlist.SLOT)]):
                self._add_slot(Slot(found, inherited, shown, self._groups, len(self.shapes)), split)
        elif element.tag in _VIEWPORTS and depth:
            self._visit_nested_svg(element, attributes, inherited, shown, depth)
        elif element.tag == "use" and (target := self.links.target(element)) is not None and target.tag in _VIEWPORTS:
            own = self.attributes(target)
            size = {name: value for name, value in attributes.values.items() if name in ("width", "height")}
            self._visit_group(target, own._replace(values={**own.values, **size}), inherited, False, shown, depth + 1)
        else:
            for child in self.links.children(element):
                self._visit(child, inherited, split, shown, depth + 1)

    def _visit_nested_svg(
        self, element: Element, attributes: Attributes, outer: InheritedStyle, shown: bool, depth: int
    ) -> None:
        box = _box_of(attributes, outer)
        try:
            view = values.parse_view_box(attributes.values.get("viewBox", ""))
        except ValueError:
            view = box._replace(x=0, y=0)
        if min(box.width, box.height) <= 0:
            return
        inner = values.fitted(view, box, attributes.values.get("preserveAspectRatio", ""))
        inherited = replace(outer, matrix=outer.matrix @ inner, viewport=Size(*view[2:]))
        own = {name: value for name, value in attributes.values.items() if name in _PLACING}
        self._out.append(f"<svg{write_attributes(own | dict(zip(_PLACING, map(number, box), strict=False)))}>")
        for child in element:
            self._visit(child, inherited, False, shown, depth + 1)
        self._out.append("</svg>")

    def _add_slot(self, slot: Slot, split: bool) -> None:
        if split:
            self._end_fragment()
            self.steps.append(len(self.slots))
        else:
            marker = f"\x03{len(self.slots)}\x03"
            self._out.append(marker if slot.inherited.clip else f"<g {_RESET_FOR_TEXT}>{marker}</g>")
            self._drawn = True
        self.slots.append(slot)

    def _end_fragment(self) -> None:
        if self._drawn:
            self.steps.append("".join(self._out) + "</g>" * len(self._open))
        self._out, self._drawn = list(self._open), False


class _Links:
    """Finds elements by their ids, and follows `<use>` and `<switch>`."""

    def __init__(self, tree: Tree, root: InheritedStyle) -> None:
        self.by_id = {id_token(name): it for it in reversed(tree.lines) if (name := it.get("id"))}
        self._tree, self._root = tree, root
        self._expands: dict[Element, bool] = {}

    @cached_property
    def _parents(self) -> dict[Element, Element]:
        return {child: parent for parent in self._tree.lines for child in parent}

    def inherited_at(self, element: Element) -> tuple[InheritedStyle, str]:
        """What a definition inherits, also as attributes. It comes from where it stands, and not where it is used."""
        around: list[Attributes] = []
        while element in self._parents and len(around) <= limits.SVG_DEPTH:
            element = self._parents[element]
            around.append(read_attributes(element.tag, tuple(element.items()), self._root.per_mm))
        inherited = replace(self._root, page_length=max(self._root.viewport) * self._root.matrix.scale)
        taken: dict[str, str] = {}
        for attributes in reversed(around):
            inherited = inherited.within(attributes._replace(matrix=IDENTITY))
            taken |= {
                name: value for name, value in attributes.values.items() if name in allowlist.INHERITED_BY_DEFINITIONS
            }
        # A group may be painted with the very pattern that it holds.
        return inherited, write_attributes({name: value for name, value in taken.items() if ID_MARK not in value})

    def children(self, element: Element) -> Iterator[Element]:
        if element.tag == "use":
            return iter([] if (target := self.target(element)) is None else [target])
        if element.tag != "switch":
            return iter(element)
        plain = (it for it in element if it.tag != "foreignObject" and "requiredExtensions" not in it.attrib)
        return islice((it for it in plain if it.get("systemLanguage", "en")[:2] == "en"), 1)

    def target(self, use: Element) -> Element | None:
        link = read_attributes("use", tuple(use.items()), self._root.per_mm).values.get("href", "")
        return self.by_id.get(link[2:]) if link.startswith("#") else None

    def must_expand(self, use: Element, depth: int, in_clip: bool = False) -> bool:
        """Whether a `<use>` must be replaced by a copy of its target.

        That gives text the style of the place where it is used, a nested SVG its size, and a clip only shapes.
        """
        if (target := self.target(use)) is None:
            return False
        if depth > limits.SVG_DEPTH:
            refuse_depth(self._tree.lines[use])
        if in_clip:
            return target.tag not in allowlist.SHAPES
        if target not in self._expands:
            sized = target.tag == "svg" or (target.tag == "symbol" and "width" in target.attrib)
            self._expands[target] = sized or any(
                it.tag in allowlist.SLOT_ELEMENTS or (it.tag == "use" and self.must_expand(it, depth + 1))
                for it in target.iter()
            )
        return self._expands[target]

    def check(self, element: Element, attributes: Attributes, problems: list[Problem]) -> None:
        """Add a problem for each of an element's references that leads nowhere, or to another file."""
        link = attributes.values.get("href", "#") if element.tag == "use" else "#"
        line = self._tree.lines[element]
        if not link.startswith("#"):
            hint = "copy the element into this file, or draw the other file with icon() or image()"
            problems.append(unsupported(f"a <use> of another file, {quoted(link)},", hint, line))
        for token in REFERENCE.findall(attributes.written):
            if token not in self.by_id and len(problems) < _MOST_PROBLEMS:
                name = bytes.fromhex(token[1:]).decode() if token.startswith("_") else token
                hint = suggest(name, [it.get("id", "") for it in self.by_id.values()])
                found = warning("broken-reference", f"nothing in the SVG has the id {quoted(name)}", hint, None)
                problems.append(Problem(found, line=line))


def _needs_bounds(effect: Mapping[str, str]) -> bool:
    """Whether a clip or mask with these attributes may be sized by the box around what it applies to."""
    sized = effect.get("maskUnits") != "userSpaceOnUse" and effect.keys() & {"x", "y", "width", "height"}
    by_box = "objectBoundingBox" in (effect.get("clipPathUnits"), effect.get("maskContentUnits"))
    return bool(sized or by_box or effect.keys() & {"clip-path", "mask"})


def _box_of(attributes: Attributes, inherited: InheritedStyle) -> Rect:
    """An element's x, y, width and height. With no size of its own, it has the viewport's."""
    (width, height), given = inherited.viewport, attributes.values
    x, y = inherited.length(given.get("x"), width), inherited.length(given.get("y"), height)
    across, down = (
        inherited.length(given.get("width"), width, width),
        inherited.length(given.get("height"), height, height),
    )
    return Rect(x, y, across, down)


def _shape_attributes(attributes: Attributes, outer: InheritedStyle) -> str:
    """Its attributes, with what the output will not hold worked in: the font size, and the groups of a clip path."""
    if not outer.clip and 'em"' not in attributes.written:
        return attributes.written
    inherited, given = outer.within(attributes), dict(attributes.values)
    for name in allowlist.LENGTHS & given.keys():
        given[name] = number(inherited.length(given[name]), 5) if given[name].endswith("em") else given[name]
    return write_attributes(given | {"transform": f"matrix({inherited.clip})"} if inherited.clip else given)


def _unknown_element(tag: str, line: int) -> Problem:
    if tag in ("script", "set", "foreignObject", "feImage") or tag.startswith(("animate", "mesh", "hatch")):
        hint = "remove it, or draw it with plain shapes, text() or image()"
    else:
        hint = suggest(tag, sorted(allowlist.SHAPES | {"g", "text", "image", "use"}))
    return unsupported(f"<{tag[:40]}>", hint, line)
