"""Runs templates: from a file and variables to SVG text and the text(), icon() and image() calls in it."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import UndefinedError

from cardgen import limits
from cardgen.diagnostics import Fault, Span, has_errors, quoted, warning
from cardgen.files import GameFiles, shown
from cardgen.model.game import Game
from cardgen.render.problems import Problem
from cardgen.render.svg.parse import EmbeddedPictures
from cardgen.render.template.draw import Draw
from cardgen.render.template.errors import not_a_number, run_failure, unknown_name
from cardgen.render.template.functions import DrawCall, TemplateFunctions, cell_filters
from cardgen.render.template.loader import TemplateLoader
from cardgen.render.template.printing import as_plain_text
from cardgen.render.template.sandbox import Reads, Sandbox, unchanged
from cardgen.render.template.source_map import TemplateLine, current_line, line_of_error, traced_lines
from cardgen.render.template.variables import Variables
from cardgen.render.text.markup import Emphasis, find_emphasis

_MOST_PROBLEMS = 50


class TemplateOutput(NamedTuple):
    """What one run gave. `svg` is None if the template failed. `places` has the line of each call."""

    svg: str | None
    calls: list[DrawCall]
    places: list[TemplateLine | None]
    problems: list[Problem]

    @property
    def failed(self) -> bool:
        return has_errors(problem.diagnostic for problem in self.problems)


class TemplateRunner:
    """Runs one game's templates in a sandbox, and turns their failures into problems."""

    def __init__(self, files: GameFiles, embedded: EmbeddedPictures, game: Game, tracing: bool = False) -> None:
        self._files, self._embedded, self._game = files, embedded, game
        self._tracer: TemplateRunner | None = None
        own = TemplateFunctions(self._record_call, self._find_emphasis)
        filters = cell_filters(self._report_not_a_number) | {"<tested>": self._check_tested}
        filters |= {"markup": own.markup, "translate": self._translate}
        self._sandbox = Sandbox(self._report_unknown, (TemplateFunctions,), filters)
        self._loader = TemplateLoader(self._sandbox, files, embedded, tracing)
        self._current = TemplateOutput(None, [], [], [])
        self._last: dict[Path, tuple[Reads, TemplateOutput]] = {}
        self._constants = dict(self._sandbox.globals, text=own.text, icon=own.icon, image=own.image, draw=Draw())

    def supply(self, path: Path, source: str) -> None:
        """Use `source` as the template at `path`, with no file."""
        if self._loader.supplied.get(path) != source:
            self._loader.supply(path, source)
            self._last.pop(path, None)
            self._tracer = None

    def run(self, path: Path, variables: Mapping[str, Any]) -> TemplateOutput:
        """Run a template. If it reads nothing that differs from its last run, the same object is returned."""
        sandbox = self._sandbox
        # As globals, the variables are seen in imported macros too.
        sandbox.globals.clear()
        sandbox.globals.update(self._constants, **variables)
        if path not in self._last or not unchanged(self._last[path][0], sandbox.globals):
            sandbox.reads = {}
            output = self._run_afresh(path)
            self._last[path] = sandbox.reads, output
        return self._last[path][1]

    def source_lines(self, path: Path, variables: Mapping[str, Any]) -> list[Span]:
        """For each line of the SVG that these variables give, where it was written. It runs the template again."""
        self._tracer = self._tracer or TemplateRunner(self._files, self._embedded, self._game, tracing=True)
        self._tracer._loader.supplied = self._loader.supplied
        return traced_lines(self._tracer.run(path, variables).svg or "", Span(shown(path), 1))

    def _run_afresh(self, path: Path) -> TemplateOutput:
        sandbox, current = self._sandbox, TemplateOutput(None, [], [], [])
        self._current = current
        sandbox.budget.start()
        try:
            svg = sandbox.run(self._loader.template(path))
            current.problems.extend(Problem(it) for found in self._loader.warnings.values() for it in found)
            self._loader.warnings.clear()
            return TemplateOutput(svg, *current[1:])
        except Fault as fault:
            current.problems.append(Problem(fault.diagnostic))
        except Exception as failure:  # A template's own expressions can raise anything.
            if isinstance(failure.__cause__, Fault):
                current.problems.append(Problem(failure.__cause__.diagnostic))
            elif not (isinstance(failure, UndefinedError) and current.failed):
                place = line_of_error(failure)
                current.problems.append(run_failure(failure, place.span() if place else Span(shown(path))))
        finally:
            sandbox.budget.stop()
        return current

    def _record_call(self, call: DrawCall) -> int:
        self._current.calls.append(call)
        self._current.places.append(current_line())
        return len(self._current.calls) - 1

    def _find_emphasis(self, text: str) -> tuple[Emphasis, ...]:
        """The emphasis of this card's cells within a text. A text that is one cell has only that cell's."""
        known = (self._sandbox.globals.get(name) for name in ("card", "variant"))
        rows = [it.row for it in known if isinstance(it, Variables) and it.row and it.row.emphasis]
        if not rows or len(text) > limits.TEXT_CHARACTERS:
            return ()
        cells = [(cell, row.emphasis.get(key, ())) for row in rows for key, cell in row.fields.items()]
        chosen = [parts for cell, parts in cells if cell is text] or [parts for _, parts in cells]
        return tuple(sorted({found for parts in chosen if parts for found in find_emphasis(text, parts)}))

    def _translate(self, value: Any) -> str:
        phrase, game = as_plain_text(value), self._game
        found = game.translation(phrase.strip())
        if found is None and game.is_translated and any(map(str.isalpha, phrase)):
            message = f"{quoted(phrase)} has no translation into {game.language}"
            hint = f"add it in game.yaml: translations: {{{game.language}: {{{quoted(phrase)}: ...}}}}"
            self._report(lambda at: Problem(warning("untranslated", message, hint, at)))
        return found or phrase

    def _report(self, problem_at: Callable[[Span | None], Problem]) -> None:
        """Add a problem at the line that is running."""
        if len(self._current.problems) < _MOST_PROBLEMS:
            place = current_line()
            self._current.problems.append(problem_at(place.span() if place else None))

    def _report_not_a_number(self, value: str) -> None:
        self._report(partial(not_a_number, value))

    def _check_tested(self, value: Any) -> Any:
        if isinstance(value, str) and value.lower() in ("no", "false"):
            message = f"this tests the text {quoted(value)}, which counts as true"
            self._report(lambda at: Problem(warning("unclear-flag", message, "add `| flag` after it", at)))
        return value

    def _report_unknown(self, owner: Any, name: Any, hint: str | None, place: TemplateLine | None) -> None:
        if len(self._current.problems) < _MOST_PROBLEMS:
            found = unknown_name(owner, name, hint, self._sandbox.globals, place.span() if place else None)
            self._current.problems.append(Problem(found))
