"""A game's templates, each read and compiled once."""

from itertools import islice
from pathlib import Path

from jinja2 import Template, TemplateNotFound, TemplateSyntaxError, nodes
from markupsafe import Markup, escape

from cardgen import limits
from cardgen.diagnostics import Fault, Span, error
from cardgen.files import GameFiles, shown
from cardgen.render.once import once
from cardgen.render.svg.embedded import Embedded
from cardgen.render.svg.parsing import decode_svg
from cardgen.render.template.failures import syntax_failure
from cardgen.render.template.inkscape import restore_jinja
from cardgen.render.template.metering import metered_tree
from cardgen.render.template.places import caller, trace_mark
from cardgen.render.template.reuse import ReusedTemplate
from cardgen.render.template.sandbox import Sandbox


class Shelf:
    """Its methods raise Fault. If `tracing`, each line that a template writes says where it came from."""

    def __init__(self, sandbox: Sandbox, files: GameFiles, embedded: Embedded, tracing: bool) -> None:
        self._sandbox, self._files, self._embedded, self._tracing = sandbox, files, embedded, tracing
        self.supplied: dict[Path, str] = {}
        self._templates: dict[Path, Template | Fault] = {}
        self._imports: dict[tuple[str, str], Path] = {}
        sandbox.find_template = self._imported

    def supply(self, path: Path, source: str) -> None:
        self.supplied[path] = source
        self._templates.pop(path, None)

    def template(self, path: Path) -> Template:
        return once(self._templates, path, lambda: self._compile(path))

    def _imported(self, name: str, importer: str) -> Template:
        if (name, importer) not in self._imports:
            place = caller()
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
            source, most = restore_jinja(self._embedded.lift(written)), limits.TEMPLATE_TOKENS
            # Compiling cannot be stopped half way.
            if len(source) > most and any(islice(sandbox.lex(source), most, None)):
                message = f"the template has more than the limit of {most:,} words and signs of Jinja"
                raise Fault(error("over-limit", message, "write what repeats as a loop or a macro", Span(shown(path))))
            tree = metered_tree(sandbox.parse(source))
            for data in tree.find_all(nodes.TemplateData) if self._tracing else ():
                lines = enumerate(data.data.split("\n"), data.lineno)
                data.data = "\n".join(trace_mark(shown(path), number) + line for number, line in lines)
            template = ReusedTemplate.from_code(sandbox, sandbox.compile(tree, str(path), str(path)), sandbox.globals)
            template.root_render_func.__globals__["escape"] = _escaped
            return template
        except TemplateSyntaxError as failure:
            raise Fault(syntax_failure(failure, shown(path), sandbox.filters)) from None
        except SyntaxError as failure:
            message = f"Jinja cannot compile this template: {failure.msg}"
            hint = "give each argument once, and nest fewer blocks"
            raise Fault(error("template-syntax", message, hint, Span(shown(path)))) from None


def _escaped(value: object) -> str:
    """Most of what a drawing prints is numbers, which Jinja's own `escape` is slow to leave alone."""
    if type(value) is Markup:
        return value
    return str(value) if type(value) is float or type(value) is int else escape(value)
