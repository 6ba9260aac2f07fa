"""Loads and runs templates: from a file and variables to SVG text and the text(), icon() and image() calls in it."""

import html
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from jinja2 import Template, TemplateNotFound, TemplateSyntaxError, UndefinedError, nodes
from jinja2.runtime import Context
from jinja2.utils import missing

from cardgen import limits
from cardgen.diagnostics import Diagnostic, Fault, Problem, Span, error, has_errors, quoted, warning
from cardgen.files import GameFiles, read_once, shown
from cardgen.model.game import Game
from cardgen.model.table import ERROR_VALUES, Card, are_flags, parse_flag_word, parse_list
from cardgen.render.template.draw import Draw
from cardgen.render.template.errors import not_a_number, run_failure, syntax_failure, unknown_name
from cardgen.render.template.functions import DrawCall, TemplateFunctions, cell_filters
from cardgen.render.template.sandbox import Sandbox
from cardgen.render.template.source_map import TemplateLine, current_line, line_of_error, trace_marker, traced_lines
from cardgen.render.template.variables import Variables, as_plain_text
from cardgen.render.text.markup import Emphasis, find_emphasis
from cardgen.svg.parse import EmbeddedPictures, decode_svg

_TAG = r"</?(?:svg:)?(?:tspan|flowSpan|flowPara)\b[^<>]*>"
_TAGS = re.compile(_TAG)
_SPLIT_BRACES = re.compile(rf"(\{{)((?:{_TAG}){{1,8}})([{{%])|([%}}])((?:{_TAG}){{1,8}})(\}})")
_JINJA = re.compile(r"\{\{[^{]{0,20000}?\}\}|\{%[^{]{0,20000}?%\}")
_LITERAL = re.compile(r""""[^"]*"|'[^']*'""")
_ENCODED_LINK = re.compile(r"""(href=["'])([^"'<>]*%7B%7B[^"'<>]*)""", re.IGNORECASE)
_TIGHT_MINUS = re.compile(r"\{\{-[\w(.]")
_INKSCAPE_PATHS = re.compile(r"""\s(?:sodipodi:absref|inkscape:export-filename)="[^"\n]*\"""")
_MOST_PROBLEMS = 50

_Reads = dict[str, Any]
"""Each variable that a run looked up, and its value then."""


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
        filters = cell_filters(self._report_not_a_number)
        filters |= {"markup": own.markup, "translate": self._translate}
        self._sandbox = _RecordingSandbox(self._report_unknown, TemplateFunctions, filters, self)
        self._loader = _TemplateLoader(self._sandbox, files, embedded, tracing)
        self._current = TemplateOutput(None, [], [], [])
        self._columns: dict[tuple[str, str], Collection[str]] = {}
        self._originals: dict[str, str] = {}
        self._last: dict[Path, tuple[_Reads, TemplateOutput]] = {}
        self._constants = dict(self._sandbox.globals, text=own.text, icon=own.icon, image=own.image, draw=Draw())
        self._constants["face"] = own.face
        self.names_read: set[str] = set()
        """The variables that any run has looked up."""

    def supply(self, path: Path, source: str) -> None:
        """Use `source` as the template at `path`, with no file."""
        if self._loader.supplied.get(path) != source:
            self._loader.supply(path, source)
            self._last.pop(path, None)
            self._tracer = None

    def run(self, path: Path, variables: Mapping[str, Any]) -> TemplateOutput:
        """Run a template. If it reads nothing that differs from its last run, the same object is returned.

        A variable `face` finds a card's design, and the template gets the function `face()` in its place.
        """
        sandbox = self._sandbox
        # As globals, the variables are seen in imported macros too.
        sandbox.globals.clear()
        sandbox.globals.update(self._constants)
        sandbox.globals.update(variables)
        if find_design := variables.get("face"):
            sandbox.globals["face"] = TemplateFunctions(self._record_call, self._find_emphasis, find_design).face
        if path not in self._last or not _unchanged(self._last[path][0], sandbox.globals):
            output = self._run_now(path)
            self._last[path] = sandbox.reads, output
            self.names_read.update(sandbox.reads)
        return self._last[path][1]

    def source_lines(self, path: Path, variables: Mapping[str, Any]) -> list[Span]:
        """For each line of the SVG that these variables give, where it was written. It runs the template again."""
        self._tracer = self._tracer or TemplateRunner(self._files, self._embedded, self._game, tracing=True)
        self._tracer._loader.supplied = self._loader.supplied
        return traced_lines(self._tracer.run(path, variables).svg or "", Span(shown(path), 1))

    def column(self, key: str) -> Collection[str]:
        """The different cells in a column of the deck that is being drawn."""
        deck = self._sandbox.globals.get("deck")
        name = deck["name"] if isinstance(deck, Variables) else ""
        if (name, key) not in self._columns:
            cards = (card for deck in self._game.decks if deck.name == name for card in deck.in_play)
            self._columns[name, key] = {card.fields[key] for card in cards if key in card.fields}
        return self._columns[name, key]

    def tested(self, value: Any, key: str) -> Any:
        """Report a cell that says no, since to `if` any text is true."""
        is_cell = type(value) is str
        is_no = is_cell and value in ("0", "n", "N") and (self.column(key) == {"0", "1"} or are_flags(self.column(key)))
        if is_no or (is_cell and parse_flag_word(value) is False):
            message = f"this tests the text {quoted(value)}, which counts as true"
            hint = 'add `| flag` to read it as yes or no, or `!= ""` to ask whether it is filled in'
            self._report(lambda at: Problem(error("unclear-flag", message, hint, at)))
        return value

    def originals(self, *values: Any) -> list[Any]:
        """The values with each translated cell as it is in the first language, or none in that language's edition."""
        if not self._game.is_translated:
            return []
        own = [row for name in ("variant", "card") if (row := getattr(self._sandbox.globals.get(name), "row", None))]
        if sum(any(value is cell for row in own for cell in row.fields.values()) for value in values) > 1 == len(own):
            return []  # Two cells of a card, which may be a text and its translation.
        if not self._originals:
            rows = own if "card" in self._sandbox.globals else [row for deck in self._game.decks for row in deck.cards]
            self._originals = dict(chain.from_iterable(map(_translated_words, (*rows, *own))))

        def original(value: Any) -> Any:
            return self._originals.get(value, value) if isinstance(value, str) else value

        return [list(map(original, value)) if isinstance(value, list) else original(value) for value in values]

    def _run_now(self, path: Path) -> TemplateOutput:
        sandbox, current = self._sandbox, TemplateOutput(None, [], [], [])
        self._current, sandbox.reads, self._originals = current, {}, {}
        sandbox.budget.start()
        try:
            svg = sandbox.run(self._loader.template(path))
            current.problems.extend(map(Problem, chain.from_iterable(self._loader.faults.values())))
            self._loader.faults.clear()
            current.problems.extend(self._printed_errors(svg))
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
        rows = [value.row for value in known if isinstance(value, Variables) and value.row and value.row.emphasis]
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

    def _printed_errors(self, svg: str) -> Iterator[Problem]:
        """An error for each cell like #REF! that a run printed. One that no face shows does no harm."""
        for name in ("card", "variant"):
            row = getattr(self._sandbox.globals.get(name), "row", None)
            for cell in sorted(ERROR_VALUES.intersection(row.fields.values())) if row else ():
                if any(cell in text.upper() for text in (svg, *(call[0] for call in self._current.calls))):
                    message = f"the spreadsheet error {cell} would be printed"
                    yield Problem(error("bad-cell", message, "fix the formula", None), cell)

    def _report_unknown(self, owner: Any, name: Any, hint: str | None, place: TemplateLine | None) -> None:
        if len(self._current.problems) < _MOST_PROBLEMS:
            found = unknown_name(owner, name, hint, self._sandbox.globals, place.span() if place else None)
            self._current.problems.append(Problem(found))


class _RecordingContext(Context):
    """Records each variable that a template looks up, in its environment's `reads`."""

    def resolve_or_missing(self, key: str) -> Any:
        sandbox: Any = self.environment
        sandbox.reads[key] = sandbox.globals.get(key, missing)
        return self.vars[key] if key in self.vars else self.parent.get(key, missing)


class _RecordingSandbox(Sandbox):
    """A sandbox that tells which variables a run depended on, so that a shared back is run only once."""

    context_class = _RecordingContext
    reads: _Reads


def _translated_words(row: Card) -> Iterator[tuple[str, str]]:
    """Each translated cell and list item with its original, also as `| lower` and `| upper` give them."""
    for key, cell in row.fields.items():
        if (first := (row.original or row).fields[key]) and first != cell:
            items, firsts = parse_list(cell), parse_list(first)
            pairs = zip(items, firsts, strict=True) if len(items) == len(firsts) else ()
            for word, original in (*pairs, (cell, first)):
                yield from ((case(word), case(original)) for case in (str.lower, str.upper, str))


def _unchanged(reads: _Reads, variables: Mapping[str, Any]) -> bool:
    """Whether every variable that was read still has the same value."""
    for name, was in reads.items():
        now = variables.get(name, missing)
        if now is not was and (type(now) is not type(was) or type(now) not in (int, float) or now != was):
            return False
    return True


class _TemplateLoader:
    """Gives the compiled template of a file, also for imports and includes. Its methods raise Fault.

    If `tracing`, each line that a template writes starts with a marker of where it came from.
    """

    def __init__(self, sandbox: Sandbox, files: GameFiles, embedded: EmbeddedPictures, tracing: bool) -> None:
        self._sandbox, self._files, self._embedded, self._tracing = sandbox, files, embedded, tracing
        self.supplied: dict[Path, str] = {}
        self._templates: dict[Path, Template | Fault] = {}
        self.faults: dict[Path, list[Diagnostic]] = {}
        """The errors of each file that could be compiled all the same, until they are reported."""
        self._imports: dict[tuple[str, str], Path] = {}
        sandbox.find_template = self._import

    def supply(self, path: Path, source: str) -> None:
        """Use `source` as the template at `path`, with no file."""
        self.supplied[path] = source
        self._templates.pop(path, None)

    def template(self, path: Path) -> Template:
        return read_once(self._templates, path, lambda: self._compile(path))

    def _import(self, name: str, importer: str) -> Template:
        if (name, importer) not in self._imports:
            place = current_line()
            try:
                self._imports[name, importer] = self._files.find(name, place and place.span(), Path(importer).parent)
            except Fault as fault:
                if fault.diagnostic.code == "missing-file":
                    raise TemplateNotFound(name) from fault  # It is what `ignore missing` catches.
                raise
        return self.template(self._imports[name, importer])

    def _compile(self, path: Path) -> Template:
        sandbox = self._sandbox
        written = self.supplied.get(path) or decode_svg(self._files.read(path, None))
        try:
            source, most = restore_jinja(self._embedded.shorten_links(written)), limits.TEMPLATE_TOKENS
            # Compiling cannot be stopped half way.
            if len(source) > most and any(islice(sandbox.lex(source), most, None)):
                message = f"the template has more than the limit of {most:,} words and signs of Jinja"
                raise Fault(error("over-limit", message, "write what repeats as a loop or a macro", Span(shown(path))))
            tree = sandbox.parse(source)
            self.faults[path] = list(islice(_lost_minuses(sandbox, source, shown(path)), 20))
            for data in tree.find_all(nodes.TemplateData) if self._tracing else ():
                lines = enumerate(data.data.split("\n"), data.lineno)
                data.data = "\n".join(trace_marker(shown(path), number) + line for number, line in lines)
            return sandbox.compile_template(tree, str(path))
        except TemplateSyntaxError as failure:
            raise Fault(syntax_failure(failure, shown(path), sandbox.filters)) from None
        except SyntaxError as failure:
            message = f"Jinja cannot compile this template: {failure.msg}"
            hint = "give each argument once, and nest fewer blocks"
            raise Fault(error("template-syntax", message, hint, Span(shown(path)))) from None


def _lost_minuses(sandbox: Sandbox, source: str, file: str) -> Iterator[Diagnostic]:
    """Jinja reads `{{-` as "drop the space before". Right before a value, it may as well be a minus."""
    tokens = sandbox.lex(source) if _TIGHT_MINUS.search(source) else iter(())
    for line, kind, start in tokens:
        if kind == "variable_begin" and start.endswith("-"):
            words = (text for _, _, text in takewhile(lambda token: token[1] != "variable_end", tokens))
            if _TIGHT_MINUS.match("{{-" + (code := "".join(words))):
                code = quoted(code)[1:-1]
                message = f"{{{{-{code}}}}} loses its minus, which Jinja takes for part of the braces"
                hint = f"write {{{{ -{code} }}}} for a minus, or {{{{- {code} }}}} to drop the space before it"
                yield error("lost-minus", message, hint, Span(file, line))


def restore_jinja(source: str) -> str:
    """Undo what Inkscape does to the Jinja in a file that it saves.

    It writes `"` and `>` as entities, encodes links, and splits a text object wherever a line wrapped.
    """
    source = _INKSCAPE_PATHS.sub("", source)
    source = _ENCODED_LINK.sub(lambda link: link[1] + unquote(link[2]), source)
    source = _SPLIT_BRACES.sub(lambda m: m[2] + m[1] + m[3] if m[1] else m[4] + m[6] + m[5], source)
    return _JINJA.sub(_restore_code, source)


def _restore_code(match: re.Match[str]) -> str:
    code = match[0]
    outside_strings = _LITERAL.sub("", code)
    if "&" not in outside_strings and not _TAGS.search(outside_strings):
        return code
    # The tags move behind the code, so that they stay balanced and no line changes its number.
    return html.unescape(_TAGS.sub("", code)) + "".join(_TAGS.findall(code))
