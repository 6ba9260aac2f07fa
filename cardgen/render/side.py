"""Draws one side of a deck or board from its template, card after card."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from cardgen.diagnostics import Problem, RenderError, Span
from cardgen.files import shown
from cardgen.model.outline import Outline, Polygon
from cardgen.render.contrast import ContrastCheck
from cardgen.render.face import Face, GroupLayer, Layer
from cardgen.render.layers import IsSeparable, LayerBuilder, is_separable, split
from cardgen.render.problems import LAYOUT_CODES, beside_the_card, off_the_card, outside_safe_zone, source_cells
from cardgen.render.resources import Resources
from cardgen.render.slots import FilledSlot, SlotFiller
from cardgen.render.template.functions import DrawCall
from cardgen.render.template.runner import TemplateOutput
from cardgen.render.text.outlines import glyph_boxes, ink_box
from cardgen.render.visibility import VisibilityCheck
from cardgen.svg.matrix import Matrix
from cardgen.svg.parse import parse_svg
from cardgen.svg.resolve import InheritedStyle, ResolvedSvg
from cardgen.svg.values import fitted
from cardgen.svg.viewport import template_viewport
from cardgen.units import Rect, Size

_BLENDED = re.compile(r"mix-blend-mode\s*[:=]\s*[\"']?(?!normal)\w")
_MOST_CACHED_CHARACTERS = 5_000_000
_MOST_QUESTIONS = 10
"""About one face. Finding the line of each may run the template again."""
_SLACK_MM = 0.05
_HIDDEN = ("hidden-content", "obscured-art")


class _Canvas:
    """Prepares each SVG that one template gives for drawing on a face."""

    def __init__(self, resources: Resources, template: Path, trim: Rect, bleed: float) -> None:
        self._resources, self._template, self._trim, self._box = resources, template, trim, trim.grown(bleed + 1)
        self._whole_groups = lru_cache(maxsize=64)(partial(self.builder, separable=lambda *_: False))

    def builder(self, text: str, separable: IsSeparable = is_separable) -> LayerBuilder:
        """Parse, resolve and split one output of the template. Raises RenderError."""
        parsed = parse_svg(text)
        view, per_mm, problems = template_viewport(parsed, Size(*self._trim[2:]))
        svg = ResolvedSvg(parsed, InheritedStyle(Size(*view[2:]), per_mm, fitted(view, self._trim, "none")))
        svg.problems[:0] = problems
        # A blend needs all that lies under it in one piece of art.
        parts = svg.nodes if _BLENDED.search(text) else split(svg, self._box, separable)
        filler = SlotFiller(svg, self._resources.images, self._resources.typesetter, self._template.parent)
        return LayerBuilder(filler, parts, view, self._box, Span(self._template.name))

    def with_whole_groups(self, text: str, calls: Sequence[DrawCall]) -> tuple[Layer, ...]:
        try:
            return self._whole_groups(text).build(calls)[0]
        except RenderError:
            return ()


class SideRenderer:
    """Runs one template for card after card, and turns its SVG into faces.

    Text less than `safe` mm from the outline is reported. With `safe` None, as for a board, that is not checked.
    """

    def __init__(
        self, resources: Resources, template: Path, outline: Outline, bleed: float, safe: float | None
    ) -> None:
        self._resources, self.template = resources, template
        self._size, self.bleed, self._safe = outline.size, bleed, safe
        self._page, self._outline = _Canvas(resources, template, outline.box, bleed), outline
        self._zone = outline.grown(_SLACK_MM - (safe or 0))
        self._is_safe = lru_cache(maxsize=256)(lambda box, matrix: self._zone.holds(_placed(box, matrix)))
        self._builders: dict[str, tuple[LayerBuilder, VisibilityCheck]] = {}
        self._cached_characters = 0
        self._contrast = ContrastCheck()
        self._lines: dict[Problem, Span] = {}
        self._last: tuple[TemplateOutput, tuple[Face | None, list[Problem]]] | None = None

    def draw(self, variables: Mapping[str, Any]) -> tuple[Face | None, list[Problem]]:
        """The face for these variables, and its problems. There is neither if the template gives nothing at all."""
        output = self._resources.runner.run(self.template, variables)
        if self._last is None or self._last[0] is not output:
            self._last = output, self._draw_output(output, variables)
        return self._last[1]

    def _draw_output(self, output: TemplateOutput, variables: Mapping[str, Any]) -> tuple[Face | None, list[Problem]]:
        face: Face | None = None
        problems: list[Problem] = []
        try:
            if output.svg and not output.svg.isspace():
                face, problems = self._face(output.svg, output)
        except RenderError as failure:
            problems = [failure.problem]
        if output.failed:
            # An unknown name counted as blank, and what follows from that is not reported.
            problems = [problem for problem in problems if problem.text and problem.diagnostic.code != "bad-svg"]
        problems = [*output.problems, *(self._locate(problem, variables) for problem in problems)]
        problems = [self._with_sources(problem, variables) for problem in problems]
        if face is None and any(problem.diagnostic.code == "over-limit" for problem in problems):
            self._resources.over_limit_templates.add(self.template)
        return face, problems

    def _face(self, svg: str, output: TemplateOutput) -> tuple[Face, list[Problem]]:
        builder, visibility = self._builder(svg)
        layers, filled_slots = builder.build(output.calls)
        problems = list(dict.fromkeys(builder.svg.problems))
        for filled in (slot for slot in filled_slots if slot.content.problems or slot.content.text):
            for problem in (*filled.content.problems, *self._check_safe_zone(filled)):
                problems.append(_at_slot(problem, filled, output, builder.svg))
        for call, problem in visibility.problems(filled_slots, output):
            place = None if call is None else output.places[call]
            problems.append(problem._replace(diagnostic=problem.diagnostic.at(place.span())) if place else problem)
        questions = chain(visibility.overlaps(filled_slots), self._contrast.problems(layers, filled_slots))
        for filled, problem in islice(questions, _MOST_QUESTIONS):
            hidden = (known.text.strip() for known in problems if known.diagnostic.code in _HIDDEN)
            if problem.text.strip() not in hidden:
                problems.append(_at_slot(problem, filled, output, builder.svg))
        grouped = GroupLayer in map(type, layers)
        again = partial(self._page.with_whole_groups, svg, output.calls) if grouped else None
        return Face(self._size, self.bleed, layers, with_whole_groups=again), problems

    def _builder(self, svg: str) -> tuple[LayerBuilder, VisibilityCheck]:
        """The builder and check for this SVG. Cards that differ only in their calls share them."""
        if svg not in self._builders:
            self._cached_characters += len(svg)
            if self._cached_characters > _MOST_CACHED_CHARACTERS or len(self._builders) > 500:
                self._builders, self._cached_characters = {}, len(svg)
            builder = self._page.builder(svg)
            visibility = VisibilityCheck(builder.svg, self._outline, self._safe is not None, self._resources.images)
            self._builders[svg] = builder, visibility
        return self._builders[svg]

    def _check_safe_zone(self, filled: FilledSlot) -> Iterator[Problem]:
        content, matrix = filled.content, filled.slot.style.matrix
        if self._safe is None or not content.text or content.shapes or not filled.slot.shown:
            return
        if content.frame and self._is_safe(content.frame, matrix):
            return
        if (ink := ink_box(content.runs)) is None or self._zone.holds(_placed(ink, matrix)):
            return
        # In a circle, the corners of the box around a text may stick out though no letter does.
        boxes = [ink] if self._outline.is_box else list(glyph_boxes(content.runs))
        outside = [box for box in boxes if not self._zone.holds(_placed(box, matrix))]
        if not outside:
            return
        piece = self._outline.grown(_SLACK_MM)
        starts_inside = content.anchor and self._zone.contains(*matrix.apply(*content.anchor))
        if starts_inside and len(content.text) > 3 and not all(piece.holds(_placed(box, matrix)) for box in outside):
            yield off_the_card(content.text)
        elif not self._outline.touches(matrix.bounds(ink)):
            yield beside_the_card(content.text)
        else:
            yield outside_safe_zone(content.text, self._safe)

    def _with_sources(self, problem: Problem, variables: Mapping[str, Any]) -> Problem:
        if not problem.text or problem.diagnostic.code in LAYOUT_CODES:
            return problem
        run = partial(self._resources.runner.run, self.template)
        return problem._replace(sources=source_cells(problem, variables, run))

    def _locate(self, problem: Problem, variables: Mapping[str, Any]) -> Problem:
        """The problem at the line of the template that wrote its line of the SVG."""
        if problem.diagnostic.file:
            return problem
        if problem not in self._lines:
            lines = self._resources.runner.source_lines(self.template, variables) if problem.line else []
            known = problem.line and problem.line <= len(lines)
            self._lines[problem] = lines[problem.line - 1] if problem.line and known else Span(shown(self.template))
        return problem._replace(diagnostic=problem.diagnostic.at(self._lines[problem]))


def _at_slot(problem: Problem, filled: FilledSlot, output: TemplateOutput, svg: ResolvedSvg) -> Problem:
    """The problem at its slot's call or element, unless it names a file already."""
    if problem.diagnostic.file:
        return problem
    if filled.call is not None and (place := output.places[filled.call]):
        return problem._replace(diagnostic=problem.diagnostic.at(place.span()))
    return problem._replace(line=svg.lines[filled.slot.element])


def _placed(box: Rect, matrix: Matrix) -> Polygon:
    return tuple(matrix.apply(x, y) for x, y in box.corners)
