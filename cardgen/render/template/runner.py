"""Runs templates: from a file and variables to SVG text and the marks in it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import UndefinedError

from cardgen.diagnostics import Fault, Span, has_errors
from cardgen.files import GameFiles, shown
from cardgen.render.geometry import Draw
from cardgen.render.problem import Problem
from cardgen.render.svg.embedded import Embedded
from cardgen.render.template.failures import not_a_number, run_failure, unknown_name
from cardgen.render.template.filters import cell_filters
from cardgen.render.template.marks import Mark, Marks
from cardgen.render.template.places import Place, caller, raiser, traced_lines
from cardgen.render.template.records import unknown_type
from cardgen.render.template.reuse import Reads, unchanged
from cardgen.render.template.sandbox import Sandbox
from cardgen.render.template.shelf import Shelf

_MOST_PROBLEMS = 50


class Rendered(NamedTuple):
    """`svg` is None if the template failed. `places` has the call that made each mark."""

    svg: str | None
    marks: list[Mark]
    places: list[Place | None]
    problems: list[Problem]

    @property
    def failed(self) -> bool:
        return has_errors(problem.diagnostic for problem in self.problems)


class Runner:
    def __init__(self, files: GameFiles, embedded: Embedded, tracing: bool = False) -> None:
        self._files, self._embedded = files, embedded
        self._tracer: Runner | None = None
        self._sandbox = Sandbox(unknown_type(self._unknown), (Marks,), cell_filters(self._not_a_number))
        self._shelf = Shelf(self._sandbox, files, embedded, tracing)
        self._current = Rendered(None, [], [], [])
        self._last: dict[Path, tuple[Reads, Rendered]] = {}
        marks = Marks(self._note)
        self._constants = dict(self._sandbox.globals, text=marks.text, icon=marks.icon, image=marks.image, draw=Draw())

    def supply(self, path: Path, source: str) -> None:
        """A template that is in no file, to be run under this name."""
        if self._shelf.supplied.get(path) != source:
            self._shelf.supply(path, source)
            self._last.pop(path, None)
            self._tracer = None

    def run(self, path: Path, variables: Mapping[str, Any]) -> Rendered:
        """The very same answer as last time, if the template reads nothing that differs."""
        sandbox = self._sandbox
        # As globals, the variables are seen in imported macros too.
        sandbox.globals.clear()
        sandbox.globals.update(self._constants, **variables)
        if path not in self._last or not unchanged(self._last[path][0], sandbox.globals):
            sandbox.reads = {}
            rendered = self._rendered(path)
            self._last[path] = sandbox.reads, rendered
        return self._last[path][1]

    def source_lines(self, path: Path, variables: Mapping[str, Any]) -> list[Span]:
        """For each line of the SVG that these variables give, where it was written. It runs the template again."""
        self._tracer = self._tracer or Runner(self._files, self._embedded, tracing=True)
        self._tracer._shelf.supplied = self._shelf.supplied
        return traced_lines(self._tracer.run(path, variables).svg or "", Span(shown(path), 1))

    def _rendered(self, path: Path) -> Rendered:
        sandbox, current = self._sandbox, Rendered(None, [], [], [])
        self._current = current
        sandbox.meter.start()
        try:
            template = self._shelf.template(path)
            svg = sandbox.concat(template.root_render_func(template.new_context(sandbox.globals, shared=True)))
            return Rendered(svg, *current[1:])
        except Fault as fault:
            current.problems.append(Problem(fault.diagnostic))
        except Exception as failure:  # A template's own expressions can raise anything.
            if isinstance(failure.__cause__, Fault):
                current.problems.append(Problem(failure.__cause__.diagnostic))
            elif not (isinstance(failure, UndefinedError) and current.failed):
                place = raiser(failure)
                current.problems.append(run_failure(failure, place.span() if place else Span(shown(path))))
        finally:
            sandbox.meter.stop()
        return current

    def _note(self, mark: Mark) -> int:
        self._current.marks.append(mark)
        self._current.places.append(caller())
        return len(self._current.marks) - 1

    def _not_a_number(self, value: str) -> None:
        if len(self._current.problems) < _MOST_PROBLEMS:
            place = caller()
            self._current.problems.append(not_a_number(value, place.span() if place else None))

    def _unknown(self, owner: Any, name: Any, hint: str | None, place: Place | None) -> None:
        if len(self._current.problems) < _MOST_PROBLEMS:
            found = unknown_name(owner, name, hint, self._sandbox.globals, place.span() if place else None)
            self._current.problems.append(Problem(found))
