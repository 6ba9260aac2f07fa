"""Takes an SVG apart into stretches of plain art and, between them, the texts and pictures that are drawn apart."""

import re
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from cardgen import limits
from cardgen.render.face import ID_MARK
from cardgen.render.matrix import IDENTITY, number, translation
from cardgen.render.svg import values, vocabulary
from cardgen.render.svg.attributes import REFERENCE, Attributes, read_attributes, unsupported, write
from cardgen.render.svg.css import apply_style_sheets
from cardgen.render.svg.elements import box_of, shape_attributes, unknown_element
from cardgen.render.svg.links import Links
from cardgen.render.svg.parsing import Tree, refuse_depth, refuse_size
from cardgen.render.svg.setting import Setting
from cardgen.units import Size

HOLE = re.compile("\x03(\\d+)\x03")
"""Stands in a stretch for a site that cannot be drawn apart, with its number."""

_CHARACTERS_AN_ELEMENT = 1_000
_AFRESH = 'fill-opacity="1" visibility="visible" marker-start="none" marker-mid="none" marker-end="none"'
"""What the outlines of a text must not take from the groups around them."""
_PAGES = ("svg", "symbol")
_PLACING = ("x", "y", "width", "height", "viewBox", "preserveAspectRatio", "href", "overflow")


class Site(NamedTuple):
    """A text, a picture or a slot. One that is not `shown` is part of a pattern, clip or mask."""

    element: Element
    setting: Setting
    shown: bool


class Walk:
    """Each of `steps` is a stretch of SVG, or the number of a site. Raises Refusal past a limit."""

    def __init__(self, tree: Tree, setting: Setting, split: bool) -> None:
        self.tree = tree
        self.problems = apply_style_sheets(tree)
        self.sites: list[Site] = []
        self.steps: list[str | int] = []
        self.links = Links(tree, setting)
        self._root = setting
        self._out: list[str] = []
        self._open: list[str] = []
        self._drawn = False
        self._visits = 0
        self._definitions: dict[str, tuple[str, int]] = {}
        self._element(tree.root, setting, split, True, 0)
        self._cut()
        weight = sum(self._weight(step, 0) for step in self.steps if isinstance(step, str))
        if weight > limits.SVG_ELEMENTS:
            refuse_size(None)

    def attributes(self, element: Element) -> Attributes:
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
            setting, handed = self.links.surroundings(element)
            self._element(element, setting, False, False, depth + 1, defining=True)
            markup = re.sub(r"^<\w+", rf'\g<0> id="{ID_MARK}{token}"', "".join(self._out))
            markup = f"<g{handed}>{markup}</g>" if handed else markup
            self._out, self._drawn = outer
            self._definitions[token] = markup, self._weight(markup, depth + 1)
        return self._definitions[token]

    def _weight(self, markup: str, depth: int) -> int:
        own = max(markup.count("<"), len(markup) // _CHARACTERS_AN_ELEMENT)
        return own + sum(self.definition(token, depth)[1] for token in REFERENCE.findall(markup))

    def _element(
        self, element: Element, outer: Setting, split: bool, shown: bool, depth: int, defining: bool = False
    ) -> None:
        tag, line = element.tag, self.tree.lines[element]
        self._visits += 1
        if depth > limits.SVG_DEPTH:
            refuse_depth(line)
        if self._visits > limits.SVG_ELEMENTS:
            refuse_size(line)
        if tag not in vocabulary.ELEMENTS:
            if ":" not in tag:
                self.problems.append(unknown_element(tag, line))
            return
        if tag in vocabulary.UNSEEN or (tag in vocabulary.DEFINITIONS and not defining):
            return
        attributes = self.attributes(element)
        if attributes.values.get("display") == "none":
            return
        if ID_MARK in attributes.written or tag == "use":
            self.links.check(element, attributes, self.problems)
        if tag in vocabulary.SHAPES or (
            tag == "use" and not self.links.is_spelled_out(element, depth, bool(outer.clip))
        ):
            self._out.append(f"<{tag}{shape_attributes(attributes, outer)}/>")
            self._drawn = True
        elif tag in vocabulary.APART or tag in vocabulary.GROUPS or tag == "use":
            self._group(element, attributes, outer, split, shown, depth)
        else:
            self._out.append(f"<{tag}{attributes.written}>")
            setting = replace(outer.within(attributes), clip=IDENTITY if tag == "clipPath" else None)
            for child in element:
                self._element(child, setting, False, False, depth + 1)
            self._out.append(f"</{tag}>")

    def _group(
        self, element: Element, attributes: Attributes, outer: Setting, split: bool, shown: bool, depth: int
    ) -> None:
        if element.tag == "use":
            moved = attributes.matrix @ translation(*box_of(attributes, outer)[:2])
            attributes = attributes._replace(
                values={**attributes.values, "transform": f"matrix({moved})"}, matrix=moved
            )
        setting = outer.within(attributes)
        if setting.clip:
            self._content(element, attributes, setting, False, False, depth)
            return
        written = attributes.written if element.tag == "g" else write(attributes.values, _PLACING)
        if not depth:
            if attributes.matrix != IDENTITY:
                line = self.tree.lines[element]
                self.problems.append(unsupported("a transform on the outer <svg>", "put it on a <g>", line))
            setting, written = replace(setting, matrix=outer.matrix), write(attributes.values, (*_PLACING, "transform"))
        # A photograph under a clip gets a stretch of its own, so that it is converted once however the cards differ.
        alone = split and attributes.has_effect and next(element.iter("image"), None) is not None
        if alone:
            self._cut()
        self._out.append(f"<g{written}>")
        self._open.append(self._out[-1])
        self._content(element, attributes, setting, split and not attributes.has_effect, shown, depth)
        self._open.pop()
        self._out.append("</g>")
        if alone:
            self._cut()

    def _content(
        self, element: Element, attributes: Attributes, setting: Setting, split: bool, shown: bool, depth: int
    ) -> None:
        if element.tag in vocabulary.APART:
            # A slot within a text object was typed there, in a drawing program.
            for found in dict.fromkeys([element, *element.iter(vocabulary.SLOT)]):
                self._site(Site(found, setting, shown), split)
        elif element.tag in _PAGES and depth:
            self._nested(element, attributes, setting, shown, depth)
        elif element.tag == "use" and (target := self.links.target(element)) is not None and target.tag in _PAGES:
            own = self.attributes(target)
            size = {name: value for name, value in attributes.values.items() if name in ("width", "height")}
            self._group(target, own._replace(values={**own.values, **size}), setting, False, shown, depth + 1)
        else:
            for child in self.links.children(element):
                self._element(child, setting, split, shown, depth + 1)

    def _nested(self, element: Element, attributes: Attributes, outer: Setting, shown: bool, depth: int) -> None:
        box = box_of(attributes, outer)
        try:
            view = values.parse_view_box(attributes.values.get("viewBox", ""))
        except ValueError:
            view = box._replace(x=0, y=0)
        if min(box.width, box.height) <= 0:
            return
        inner = values.fitted(view, box, attributes.values.get("preserveAspectRatio", ""))
        setting = replace(outer, matrix=outer.matrix @ inner, viewport=Size(*view[2:]))
        own = {name: value for name, value in attributes.values.items() if name in _PLACING}
        self._out.append(f"<svg{write(own | dict(zip(_PLACING, map(number, box), strict=False)))}>")
        for child in element:
            self._element(child, setting, False, shown, depth + 1)
        self._out.append("</svg>")

    def _site(self, site: Site, split: bool) -> None:
        if split:
            self._cut()
            self.steps.append(len(self.sites))
        else:
            hole = f"\x03{len(self.sites)}\x03"
            self._out.append(hole if site.setting.clip else f"<g {_AFRESH}>{hole}</g>")
            self._drawn = True
        self.sites.append(site)

    def _cut(self) -> None:
        if self._drawn:
            self.steps.append("".join(self._out) + "</g>" * len(self._open))
        self._out, self._drawn = list(self._open), False
