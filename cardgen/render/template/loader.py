"""Reads and compiles a game's templates, each once."""

import html
import re
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from jinja2 import Template, TemplateNotFound, TemplateSyntaxError, nodes

from cardgen import limits
from cardgen.diagnostics import Diagnostic, Fault, Span, error, warning
from cardgen.files import GameFiles, read_once, shown
from cardgen.render.svg.parse import EmbeddedPictures, decode_svg
from cardgen.render.template.errors import syntax_failure
from cardgen.render.template.sandbox import Sandbox
from cardgen.render.template.source_map import current_line, trace_marker

_TAG = r"</?(?:svg:)?(?:tspan|flowSpan|flowPara)\b[^<>]*>"
_TAGS = re.compile(_TAG)
_PARTED_BRACES = re.compile(rf"(\{{)((?:{_TAG}){{1,8}})([{{%])|([%}}])((?:{_TAG}){{1,8}})(\}})")
_JINJA = re.compile(r"\{\{[^{]{0,20000}?\}\}|\{%[^{]{0,20000}?%\}")
_LITERAL = re.compile(r""""[^"]*"|'[^']*'""")
_ENCODED_LINK = re.compile(r"""(href=["'])([^"'<>]*%7B%7B[^"'<>]*)""", re.IGNORECASE)
_LOST_MINUS = re.compile(r"(?<=[^\s>}])\{\{-([\w(.][^{}]{0,80}?)(?<!-)\}\}")
"""Jinja reads `{{-` as "drop the space before". With no space there to drop, a minus was meant."""
_OWN_LINKS = re.compile(r"""\s(?:sodipodi:absref|inkscape:export-filename)="[^"\n]*\"""")


class TemplateLoader:
    """Gives the compiled template of a file, also for imports and includes. Its methods raise Fault.

    If `tracing`, each line that a template writes starts with a marker of where it came from.
    """

    def __init__(self, sandbox: Sandbox, files: GameFiles, embedded: EmbeddedPictures, tracing: bool) -> None:
        self._sandbox, self._files, self._embedded, self._tracing = sandbox, files, embedded, tracing
        self.supplied: dict[Path, str] = {}
        self._templates: dict[Path, Template | Fault] = {}
        self.warnings: dict[Path, list[Diagnostic]] = {}
        """What is doubtful in the text of each file that was compiled."""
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
            self.warnings[path] = [_lost_minus(it, shown(path)) for it in islice(_LOST_MINUS.finditer(source), 20)]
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


def _lost_minus(found: re.Match[str], file: str) -> Diagnostic:
    message = f"{found[0]} loses its minus, which Jinja takes for part of the braces"
    at = Span(file, found.string.count("\n", 0, found.start()) + 1)
    return warning("lost-minus", message, f"write {{{{ -{found[1].strip()} }}}}, with a space before the minus", at)


def restore_jinja(source: str) -> str:
    """Undo what Inkscape does to the Jinja in a file that it saves.

    It writes `"` and `>` as entities, encodes links, and splits a text object wherever a line wrapped.
    """
    source = _OWN_LINKS.sub("", source)
    source = _ENCODED_LINK.sub(lambda link: link[1] + unquote(link[2]), source)
    source = _PARTED_BRACES.sub(lambda m: m[2] + m[1] + m[3] if m[1] else m[4] + m[6] + m[5], source)
    return _JINJA.sub(_restore_code, source)


def _restore_code(match: re.Match[str]) -> str:
    code = match[0]
    outside_strings = _LITERAL.sub("", code)
    if "&" not in outside_strings and not _TAGS.search(outside_strings):
        return code
    # The tags move behind the code, so that they stay balanced and no line changes its number.
    return html.unescape(_TAGS.sub("", code)) + "".join(_TAGS.findall(code))
