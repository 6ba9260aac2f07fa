"""Draws one side of a deck or board from its template, card after card."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cardgen.diagnostics import Span
from cardgen.files import shown
from cardgen.render import wording
from cardgen.render.face import Face
from cardgen.render.layering import Layering, Placed
from cardgen.render.problem import Problem, Refusal
from cardgen.render.svg.parsing import parse_svg
from cardgen.render.svg.values import fitted
from cardgen.render.svg.viewport import template_viewport
from cardgen.render.template.runner import Rendered
from cardgen.render.type.outlines import ink_box
from cardgen.render.workshop import Workshop
from cardgen.units import Rect, Size

_BLENDED = re.compile(r"mix-blend-mode\s*[:=]\s*[\"']?(?!normal)\w")
_REMEMBERED_CHARACTERS = 5_000_000
_SLACK_MM = 0.05


class Easel:
    """With no `safe`, text may go anywhere."""

    def __init__(self, workshop: Workshop, template: Path, size: Size, bleed: float, safe: float | None) -> None:
        self._workshop, self._template = workshop, template
        self._size, self._bleed, self._safe = size, bleed, safe
        self._trim = Rect(0, 0, *size)
        self._layerings: dict[str, Layering] = {}
        self._remembered = 0
        self._lines: dict[Problem, Span] = {}
        self._last: tuple[Rendered, tuple[Face | None, list[Problem]]] | None = None

    def draw(self, variables: Mapping[str, Any]) -> tuple[Face | None, list[Problem]]:
        """No face and no problem if the template gives nothing at all for this card."""
        rendered = self._workshop.runner.run(self._template, variables)
        if self._last is None or self._last[0] is not rendered:
            self._last = rendered, self._drawn(rendered, variables)
        return self._last[1]

    def _drawn(self, rendered: Rendered, variables: Mapping[str, Any]) -> tuple[Face | None, list[Problem]]:
        face: Face | None = None
        problems: list[Problem] = []
        try:
            if rendered.svg and not rendered.svg.isspace():
                face, problems = self._face(rendered.svg, rendered)
        except Refusal as refusal:
            problems = [refusal.problem]
        if rendered.failed:
            # An unknown name counted as blank, and what follows from that is no news.
            problems = [it for it in problems if it.text and it.diagnostic.code != "bad-svg"]
        problems = [*rendered.problems, *(self._located(problem, variables) for problem in problems)]
        if face is None and any(it.diagnostic.code == "over-limit" for it in problems):
            self._workshop.runaways.add(self._template)
        return face, problems

    def _face(self, svg: str, rendered: Rendered) -> tuple[Face, list[Problem]]:
        layering = self._layering(svg)
        layers, placed = layering.layers(rendered.marks)
        problems = [*layering.viewport.problems, *dict.fromkeys(layering.walk.problems)]
        for item in placed:
            for problem in (*item.figure.problems, *self._stray(item)):
                if problem.diagnostic.file:
                    problems.append(problem)
                elif item.mark is not None and (place := rendered.places[item.mark]):
                    problems.append(problem._replace(diagnostic=problem.diagnostic.at(place.span())))
                else:
                    problems.append(problem._replace(line=layering.walk.tree.lines[item.site.element]))
        return Face(self._size, self._bleed, tuple(layers)), problems

    def _layering(self, svg: str) -> Layering:
        """Cards that differ only in their marks share one parsing."""
        if svg not in self._layerings:
            self._remembered += len(svg)
            if self._remembered > _REMEMBERED_CHARACTERS or len(self._layerings) > 500:
                self._layerings, self._remembered = {}, len(svg)
            tree = parse_svg(svg)
            viewport = template_viewport(tree, self._size)
            matrix, box = fitted(viewport.view, self._trim, "none"), self._trim.grown(self._bleed + 1)
            split = not _BLENDED.search(svg)  # A blend needs all that lies under it.
            figures = self._workshop.figures
            self._layerings[svg] = Layering(tree, viewport, matrix, box, split, figures, self._template)
        return self._layerings[svg]

    def _stray(self, placed: Placed) -> Iterator[Problem]:
        figure, matrix = placed.figure, placed.site.setting.matrix
        if self._safe is None or not figure.text or figure.shapes or not placed.site.shown:
            return
        zone = self._trim.grown(_SLACK_MM - self._safe)
        if figure.frame and _inside(matrix.bounds(figure.frame), zone):
            return
        if (ink := ink_box(figure.runs)) is None or _inside(ink := matrix.bounds(ink), zone):
            return
        starts_well = figure.anchor and _inside(Rect(*matrix.apply(*figure.anchor), 0, 0), zone)
        if starts_well and not _inside(ink, self._trim.grown(_SLACK_MM)) and len(figure.text) > 3:
            yield wording.off_the_card(figure.text)
        elif min(ink.right, ink.bottom) < 0 or ink.x > self._size.width or ink.y > self._size.height:
            yield wording.beside_the_card(figure.text)
        else:
            yield wording.outside_safe_zone(figure.text, self._safe)

    def _located(self, problem: Problem, variables: Mapping[str, Any]) -> Problem:
        if problem.diagnostic.file:
            return problem
        if problem not in self._lines:
            lines = self._workshop.runner.source_lines(self._template, variables) if problem.line else []
            known = problem.line and problem.line <= len(lines)
            self._lines[problem] = lines[problem.line - 1] if problem.line and known else Span(shown(self._template))
        return problem._replace(diagnostic=problem.diagnostic.at(self._lines[problem]))


def _inside(box: Rect, zone: Rect) -> bool:
    return zone.x <= box.x and zone.y <= box.y and box.right <= zone.right and box.bottom <= zone.bottom
