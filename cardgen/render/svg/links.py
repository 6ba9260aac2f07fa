"""How an SVG's elements lead to one another: by id, by `use`, and by what stands around them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from xml.etree.ElementTree import Element

from cardgen import limits
from cardgen.diagnostics import quoted, suggest, warning
from cardgen.render.face import ID_MARK
from cardgen.render.matrix import IDENTITY
from cardgen.render.problem import Problem
from cardgen.render.svg import vocabulary
from cardgen.render.svg.attributes import REFERENCE, Attributes, id_token, read_attributes, unsupported, write
from cardgen.render.svg.parsing import Tree, refuse_depth
from cardgen.render.svg.setting import Setting

_MOST_PROBLEMS = 200


class Links:
    def __init__(self, tree: Tree, root: Setting) -> None:
        self.by_id = {id_token(name): it for it in reversed(tree.lines) if (name := it.get("id"))}
        self._tree, self._root = tree, root
        self._holds: dict[Element, bool] = {}

    @cached_property
    def _parents(self) -> dict[Element, Element]:
        return {child: parent for parent in self._tree.lines for child in parent}

    def surroundings(self, element: Element) -> tuple[Setting, str]:
        """A definition inherits from where it stands, and not from where it is used."""
        around: list[Attributes] = []
        while element in self._parents and len(around) <= limits.SVG_DEPTH:
            element = self._parents[element]
            around.append(read_attributes(element.tag, tuple(element.items()), self._root.per_mm))
        setting = replace(self._root, reach=max(self._root.viewport) * self._root.matrix.scale)
        handed: dict[str, str] = {}
        for attributes in reversed(around):
            setting = setting.within(attributes._replace(matrix=IDENTITY))
            handed |= {name: value for name, value in attributes.values.items() if name in vocabulary.HANDED_DOWN}
        # A group may be painted with the very pattern that it holds.
        return setting, write({name: value for name, value in handed.items() if ID_MARK not in value})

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

    def is_spelled_out(self, use: Element, depth: int, in_clip: bool = False) -> bool:
        """So that text takes on the style of the place where it is used, a page its size, and a clip only shapes."""
        if (target := self.target(use)) is None:
            return False
        if depth > limits.SVG_DEPTH:
            refuse_depth(self._tree.lines[use])
        if in_clip:
            return target.tag not in vocabulary.SHAPES
        if target not in self._holds:
            sized = target.tag == "svg" or (target.tag == "symbol" and "width" in target.attrib)
            self._holds[target] = sized or any(
                it.tag in vocabulary.APART or (it.tag == "use" and self.is_spelled_out(it, depth + 1))
                for it in target.iter()
            )
        return self._holds[target]

    def check(self, element: Element, attributes: Attributes, problems: list[Problem]) -> None:
        link = attributes.values.get("href", "#") if element.tag == "use" else "#"
        line = self._tree.lines[element]
        if not link.startswith("#"):
            mend = "copy the element into this file, or draw the other file with icon() or image()"
            problems.append(unsupported(f"a <use> of another file, {quoted(link)},", mend, line))
        for token in REFERENCE.findall(attributes.written):
            if token not in self.by_id and len(problems) < _MOST_PROBLEMS:
                name = bytes.fromhex(token[1:]).decode() if token.startswith("_") else token
                hint = suggest(name, [it.get("id", "") for it in self.by_id.values()])
                found = warning("broken-reference", f"nothing in the SVG has the id {quoted(name)}", hint, None)
                problems.append(Problem(found, line=line))
