"""A Markdown file into the parts of a rulebook."""

from collections.abc import Iterator
from typing import cast

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from cardgen import limits
from cardgen.diagnostics import Fault, counted, error
from cardgen.export.rulebook.desk import Desk
from cardgen.export.rulebook.diagrams import read_diagram
from cardgen.export.rulebook.inline import read_html, read_paragraph, read_words
from cardgen.export.rulebook.parts import Break, Code, Heading, Listing, Paragraph, Part, Phrase, Quote, Table, Words
from cardgen.render.type.lines import Align
from cardgen.spec.encoding import decode_text
from cardgen.spec.report import Report


class _Parser(MarkdownIt):
    """Links are kept as typed. Markdown's own filter would turn a refused picture into text without a word."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url


def read_rulebook(desk: Desk) -> tuple[Part, ...]:
    """As much as can be read. Every fault goes to the desk."""
    try:
        text = _text(desk)
        # The parser skips what lies deeper than `maxNesting`, and so it must see past our own limit.
        options = {"typographer": True, "maxNesting": 2 * limits.RULEBOOK_DEPTH + 10}
        tokens = _Parser("commonmark", options).enable(["table", "smartquotes"]).parse(text)
        return _Reader(desk, iter(tokens), text.split("\n")).parts(0)
    except Fault as fault:
        desk.diagnostics.append(fault.diagnostic)
        return ()


def _text(desk: Desk) -> str:
    report = Report()
    text = desk.without_embedded(decode_text(desk.files.read(desk.path, desk.at()), desk.at().file, report))
    desk.diagnostics += report.diagnostics
    if len(text) > limits.RULEBOOK_CHARACTERS:
        message = f"the rulebook is longer than the limit of {limits.RULEBOOK_CHARACTERS:,} characters"
        raise Fault(error("over-limit", message, "shorten it", desk.at()))
    return text


class _Reader:
    def __init__(self, desk: Desk, tokens: Iterator[Token], lines: list[str]) -> None:
        self._desk, self._tokens, self._lines = desk, tokens, lines

    def parts(self, depth: int) -> tuple[Part, ...]:
        return tuple(part for token in self._children() for part in self._part(token, depth))

    def _children(self) -> Iterator[Token]:
        """The tokens up to the one that closes their parent. Whoever takes an opening token takes its children."""
        for token in self._tokens:
            if token.nesting < 0:
                return
            yield token

    def _part(self, token: Token, depth: int) -> Iterator[Part]:
        desk, line = self._desk, _line(token)
        if depth > limits.RULEBOOK_DEPTH:
            message = f"lists and quotes nest deeper than the limit of {limits.RULEBOOK_DEPTH}"
            raise Fault(error("over-limit", message, "indent less", desk.at(line)))
        match token.type:
            case "heading_open":
                yield Heading(int(token.tag[1]), read_words(desk, self._inline(), line))
            case "paragraph_open":
                yield from read_paragraph(desk, self._inline(), line)
            case "bullet_list_open" | "ordered_list_open":
                start = int(token.attrs.get("start", 1)) if token.tag == "ol" else None
                yield Listing(tuple(self.parts(depth + 1) for _ in self._children()), start)
            case "blockquote_open":
                yield Quote(self.parts(depth + 1))
            case "table_open":
                yield self._table()
            case "hr":
                yield Break()
            case "html_block":
                if text := read_html(desk, token.content, line).strip():
                    yield Paragraph((Phrase(text),))
            case _:
                lines, first = token.content.removesuffix("\n").split("\n"), line + (token.type == "fence")
                yield read_diagram(desk, token.info, lines, first) or self._code(lines, first)

    def _inline(self) -> Token:
        (inline,) = self._children()
        return inline

    def _code(self, lines: list[str], first: int) -> Code:
        return Code("\n".join(self._desk.printable(text.expandtabs(4), at) for at, text in enumerate(lines, first)))

    def _table(self) -> Table:
        rows: list[list[tuple[Words, Align]]] = []
        for line in (_line(row) for _ in self._children() for row in self._children()):
            rows.append([(read_words(self._desk, self._inline(), line), _align(cell)) for cell in self._children()])
            if len(rows) > 1:
                self._check_row(line, len(rows[0]))
        return Table(tuple(tuple(words for words, _ in row) for row in rows), tuple(align for _, align in rows[0]))

    def _check_row(self, line: int, columns: int) -> None:
        """Markdown drops the cells that a row has too many of."""
        typed = escapedSplit(self._lines[line - 1].lstrip("> \t").removeprefix("|"))
        if any(cell.strip() for cell in typed[columns:]):
            message = f"this row has more cells than the {counted(columns, 'column')} of its table's header"
            self._desk.fault("extra-cells", message, r"add a column to the header, or write a bar as \|", line)


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def _align(cell: Token) -> Align:
    return cast("Align", str(cell.attrs.get("style", "start")).removeprefix("text-align:"))
