"""Finds where each marked element of a template lies on a card, and how well its text fits, for the layout editor."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from cardgen.diagnostics import RenderError, Span
from cardgen.render.face import SlotContent
from cardgen.render.resources import Resources
from cardgen.render.slots import SlotFiller
from cardgen.render.template.functions import DrawCall, TextCall
from cardgen.render.template.runner import TemplateOutput
from cardgen.render.text.css_style import text_style
from cardgen.render.text.line_breaking import Typesetter
from cardgen.render.text.outlines import ink_box
from cardgen.svg.matrix import IDENTITY, Matrix
from cardgen.svg.parse import parse_svg
from cardgen.svg.resolve import GroupNode, InheritedStyle, ResolvedSvg, ShapeNode, Slot
from cardgen.svg.tree import Nodes, walk, without
from cardgen.svg.values import fitted
from cardgen.svg.viewport import template_viewport
from cardgen.units import MM_PER_POINT, Rect, Size

MARK = "data-cardgen-element"
"""The attribute that holds an element's index: on a shape, or on a group around a call."""


class ElementBox(NamedTuple):
    """One drawing of an element. `matrix` turns the units of its `box` into mm, and `values` says how it looks."""

    element: int | None
    """None for a call with no mark, which is in another file or within an expression."""
    box: Rect
    matrix: Matrix
    values: Mapping[str, Any]
    place: Span | None

    @property
    def drawn(self) -> str:
        """The same for two that look the same, wherever they are written."""
        return repr((self.box, self.matrix, self.values))


class Fit(NamedTuple):
    """How a text fits its box. The greatest fits worst."""

    overflows: bool
    shrunk_by: float
    share: float
    """How far it runs through the lines that the box has room for."""
    points: float


class MarkedTemplate:
    """Runs a template's marked `source`, in the place of the file at `path`, for card after card."""

    def __init__(self, resources: Resources, path: Path, source: str, size: Size) -> None:
        self._resources, self._path, self._size = resources, path, size
        self._filler = lru_cache(maxsize=16)(self._resolve)
        resources.runner.supply(path, source)

    def run(self, variables: Mapping[str, Any]) -> "MarkedFace":
        """Raises RenderError if it gives no SVG."""
        output = self._resources.runner.run(self._path, variables)
        if output.svg is None and output.problems:
            raise RenderError(output.problems[0].diagnostic)
        return MarkedFace(output, self._filler((output.svg or "").strip() or "<svg/>"), self._resources.typesetter)

    def _resolve(self, text: str) -> SlotFiller:
        parsed = parse_svg(text)
        view, per_mm, _ = template_viewport(parsed, self._size)
        style = InheritedStyle(Size(*view[2:]), per_mm, fitted(view, Rect(0, 0, *self._size), "none"))
        resources = self._resources
        return SlotFiller(ResolvedSvg(parsed, style), resources.images, resources.typesetter, self._path.parent)


class MarkedFace:
    """What a marked template draws for one card. `matrix` turns the units of its page into mm."""

    def __init__(self, output: TemplateOutput, filler: SlotFiller, typesetter: Typesetter) -> None:
        self._output, self._filler, self._typesetter = output, filler, typesetter
        self.matrix = filler.svg.style.matrix
        found = (problem.diagnostic for problem in (*output.problems, *filler.svg.problems))
        self.errors = [diagnostic for diagnostic in found if diagnostic.severity == "error"]

    def boxes(self) -> Iterator[ElementBox]:
        """Bottom first."""
        for index, node in _marked_nodes(self._filler.svg.nodes):
            if not (parts := [part for inner in walk((node,)) if (part := self._part(inner))]):
                continue
            matrix = node.style.matrix if isinstance(node, GroupNode) else parts[0].matrix
            if matrix.scale > 1e-6:
                boxes = ((matrix.inverse() @ part.matrix).bounds(part.box) for part in parts)
                around = Rect.around(corner for box in boxes for corner in box.corners)
                yield parts[0]._replace(element=index, box=around, matrix=matrix)

    def fits(self, element: int | None) -> Iterator[Fit]:
        """Of the texts that an element draws, or else of all."""
        nodes = self._filler.svg.nodes
        nodes = nodes if element is None else tuple(node for index, node in _marked_nodes(nodes) if index == element)
        for slot in walk(nodes):
            if isinstance(slot, Slot) and isinstance(call := self._call(slot), TextCall) and call.text.strip():
                yield _fit(call, self._filler.content(slot, call), self.matrix.scale)

    def _call(self, slot: Slot) -> DrawCall | None:
        calls = self._output.calls
        return calls[slot.call] if slot.call is not None and slot.call < len(calls) else None

    def _part(self, node: object) -> ElementBox | None:
        if isinstance(node, ShapeNode):
            points = node.outer.outline(node.tag, node.given._replace(matrix=IDENTITY))
            style = node.outer.within(node.given)
            given = without({**style.properties, **node.given.values}, (MARK,))
            return ElementBox(None, Rect.around(points), style.matrix, given, None) if points else None
        if not isinstance(node, Slot):
            return None
        style, call = node.style, self._call(node)
        if call is None:
            content = self._filler.content(node, None) if node.tag != "image" else None
            box = (content.frame or ink_box(content.runs)) if content else style.box(node.element.attrib)
            return box and ElementBox(None, box, style.matrix, style.properties, None)
        values = call._asdict() | {"fill": call.fill or style.properties.get("fill", "")}
        if isinstance(call, TextCall):
            inherited = text_style(style, self._typesetter, [], call.font)
            values |= {"font": inherited.family, "weight": call.weight or inherited.weight}
        line = self._output.places[node.call or 0]
        return ElementBox(None, call.box, style.matrix, values, line and line.span())


def _fit(call: TextCall, content: SlotContent, unit: float) -> Fit:
    overflows = any(found.diagnostic.code in ("text-overflow", "text-cut") for found in content.problems)
    if not (runs := content.runs):
        return Fit(overflows, 0, 0, call.size)
    size = max(run.size for run in runs)
    points, line = round(size * unit / MM_PER_POINT, 2), size * call.line_height
    last_line = sum(run.width for run in runs if runs[-1].y - run.y < line / 2) / call.box.width
    share = ((runs[-1].y - runs[0].y) / line + last_line) / max(call.box.height // line, 1)
    return Fit(overflows, max(round(1 - points / call.size, 2), 0), min(share, 1), points)


def _marked_nodes(nodes: Nodes) -> Iterator[tuple[int | None, GroupNode | ShapeNode | Slot]]:
    """The outermost nodes that have a mark, and the calls that are in none."""
    for node in nodes:
        if isinstance(node, GroupNode | ShapeNode) and (index := node.element.get(MARK, "")).isdecimal():
            yield int(index), node
        elif isinstance(node, Slot) and node.call is not None:
            yield None, node
        else:
            yield from _marked_nodes(node.children)
