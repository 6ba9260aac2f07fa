"""Runs templates: from a file and variables to SVG text and the marks in it."""

import re
import sys
import traceback
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from jinja2 import Template, TemplateSyntaxError, UndefinedError, nodes

from cardgen.diagnostics import Fault, Span, error
from cardgen.files import GameFiles, shown
from cardgen.render.geometry import Draw
from cardgen.render.problem import Problem
from cardgen.render.svg.embedded import Embedded
from cardgen.render.svg.parsing import decode_svg
from cardgen.render.template.failures import run_failure, syntax_failure, unknown_name
from cardgen.render.template.inkscape import restore_jinja
from cardgen.render.template.marks import Mark, Marks
from cardgen.render.template.records import unknown_type
from cardgen.render.template.sandbox import Sandbox

_TRACE = re.compile("\ue0f0([^\ue0f0]*):(\\d+)\ue0f0")


class Place(NamedTuple):
    """A line of a template's compiled code. Few are ever asked for their line in the source."""

    template: Template
    code_line: int

    def span(self) -> Span:
        return Span(shown(Path(self.template.filename or "")), self.template.get_corresponding_lineno(self.code_line))


class Rendered(NamedTuple):
    """`svg` is None if the template failed. `places` has the call that made each mark."""

    svg: str | None
    marks: list[Mark]
    places: list[Place | None]
    problems: list[Problem]


class Runner:
    """A tracing runner is slower, and its SVG says which template line each of its own came from."""

    def __init__(self, files: GameFiles, embedded: Embedded, tracing: bool = False) -> None:
        self._files = files
        self._embedded = embedded
        self._tracing = tracing
        self._tracer: Runner | None = None
        self._templates: dict[Path, Template | Fault] = {}
        self._imports: dict[tuple[str, str], Path] = {}
        self._current = Rendered(None, [], [], [])
        self._sandbox = Sandbox(unknown_type(self._unknown))
        self._sandbox._load_template = self._imported  # type: ignore[method-assign, assignment]
        self._sandbox.join_path = lambda name, parent: (name, parent)  # type: ignore[method-assign, assignment, return-value]
        marks = Marks(self._note)
        self._sandbox.globals.update(text=marks.text, icon=marks.icon, image=marks.image, draw=Draw())
        self._constants = dict(self._sandbox.globals)

    def run(self, path: Path, variables: Mapping[str, Any]) -> Rendered:
        current = self._current = Rendered(None, [], [], [])
        sandbox = self._sandbox
        # As globals, the variables are seen in imported macros too.
        sandbox.globals.clear()
        sandbox.globals.update(self._constants, **variables)
        for loaded in self._templates.values():
            if isinstance(loaded, Template):
                loaded._module = None  # Jinja would keep what an imported file computed for the last card.
        sandbox.meter.restart()
        try:
            template = self._template(path)
            svg = sandbox.concat(template.root_render_func(template.new_context(sandbox.globals, shared=True)))
            return current._replace(svg=svg)
        except Fault as fault:
            current.problems.append(Problem(fault.diagnostic))
        except Exception as failure:  # A template's own expressions can raise anything.
            if not (isinstance(failure, UndefinedError) and current.problems):
                place = _innermost(reversed(list(traceback.walk_tb(failure.__traceback__))))
                current.problems.append(run_failure(failure, place.span() if place else Span(shown(path))))
        return current

    def source_lines(self, path: Path, variables: Mapping[str, Any]) -> list[Span]:
        """For each line of the SVG that these variables give, where it was written."""
        self._tracer = self._tracer or Runner(self._files, self._embedded, tracing=True)
        spans, at = [], Span(shown(path), 1)
        for line in (self._tracer.run(path, variables).svg or "").split("\n"):
            first, *rest = _TRACE.split(line)
            own = at if first.strip() else None
            for file, number, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
                at = Span(file, int(number))
                own = own or (at if text.strip() else None)
            spans.append(own or at)
        return spans

    def _note(self, mark: Mark) -> int:
        self._current.marks.append(mark)
        self._current.places.append(_caller())
        return len(self._current.marks) - 1

    def _unknown(self, owner: Any, name: Any, hint: str | None) -> None:
        if hint and "inline if-expression" in hint:
            return  # `{{ "x" if flag }}` is blank on purpose.
        if len(self._current.problems) < 50:
            place = _caller()
            found = unknown_name(owner, name, hint, self._sandbox.globals, place.span() if place else None)
            self._current.problems.append(Problem(found))

    def _imported(self, names: tuple[str, str], _: object) -> Template:
        self._sandbox.meter.tick()
        if names not in self._imports:
            place = _caller()
            self._imports[names] = self._files.find(str(names[0]), place and place.span(), Path(names[1]).parent)
        return self._template(self._imports[names])

    def _template(self, path: Path) -> Template:
        if path not in self._templates:
            try:
                self._templates[path] = self._compile(path)
            except Fault as fault:
                self._templates[path] = fault
        if isinstance(found := self._templates[path], Fault):
            raise Fault(found.diagnostic)
        return found

    def _compile(self, path: Path) -> Template:
        sandbox = self._sandbox
        source = restore_jinja(self._embedded.lift(decode_svg(self._files.read(path, None))))
        try:
            tree = sandbox.metered(sandbox.parse(source))
            for data in tree.find_all(nodes.TemplateData) if self._tracing else ():
                lines = enumerate(data.data.split("\n"), data.lineno)
                data.data = "\n".join(f"\ue0f0{shown(path)}:{number}\ue0f0{line}" for number, line in lines)
            return Template.from_code(sandbox, sandbox.compile(tree, str(path), str(path)), sandbox.globals)
        except TemplateSyntaxError as failure:
            raise Fault(syntax_failure(failure, shown(path), sandbox.filters)) from None
        except SyntaxError as failure:
            message = f"Jinja cannot compile this template: {failure.msg}"
            hint = "give each argument once, and nest fewer blocks"
            raise Fault(error("template-syntax", message, hint, Span(shown(path)))) from None


def _caller() -> Place | None:
    frame: FrameType | None = sys._getframe(2)
    while frame and "__jinja_template__" not in frame.f_globals:
        frame = frame.f_back
    return Place(frame.f_globals["__jinja_template__"], frame.f_lineno) if frame else None


def _innermost(frames: Iterable[tuple[FrameType, int]]) -> Place | None:
    for frame, line in frames:
        if template := frame.f_globals.get("__jinja_template__"):
            return Place(template, line)
    return None
