"""Parses a rulebook's Markdown into blocks, fills in its placeholders, and checks it."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import cast

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from cardgen import limits
from cardgen.diagnostics import Diagnostic, DiagnosticCollector, Fault, counted, error, listed, quoted, suggest, warning
from cardgen.render.rendered import RenderedGame
from cardgen.render.text.line_breaking import Align
from cardgen.render.text.markup import NamedStyles, is_times
from cardgen.rulebook.blocks import (
    Block,
    Break,
    CodeBlock,
    Gap,
    Heading,
    Illustration,
    ListBlock,
    Paragraph,
    Phrase,
    Quote,
    TableBlock,
    Words,
)
from cardgen.rulebook.context import RulebookContext
from cardgen.rulebook.diagrams import read_diagram
from cardgen.rules.engine import Engine
from cardgen.spec.text_file import read_text
from cardgen.units import parse_length

_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_LINE_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_WIDTH = re.compile(r"\{ ?width ?=([^{}]{0,40})\}")
_MARK = re.compile(r"(?<!\{)\{ ?(?P<icon>\w[\w /-]{0,100}(?:\.(?:svg|png))?)\}|</?(?P<tag>[\w-]{1,60})>")
_BREAKS = ("softbreak", "hardbreak")
_PLACEHOLDER = re.compile(
    r"\{\{ {0,9}(?:decks\.(?P<deck>[^{}]{1,100}?)\.count|settings\.(?P<key>[\w-]{1,100})"
    r"|(?:decks?|settings?|values|game|card)\.[^{}]{1,100}?) {0,9}\}\}"
)


def check_rulebook(rendered: RenderedGame, engine: Engine | None) -> tuple[tuple[Diagnostic, ...], frozenset[Path]]:
    """The rulebook's diagnostics, and the files that it reads. With no engine, `play` blocks are not checked."""
    if rendered.game.rulebook is None:
        return (), frozenset()
    context = RulebookContext(rendered, engine, rendered.game.rulebook)
    read_rulebook(context)
    return tuple(dict.fromkeys(context.diagnostics)), frozenset(context.files.seen)


def read_rulebook(context: RulebookContext) -> tuple[Block, ...]:
    """The rulebook's blocks, as far as they can be read. Every problem goes to `context.diagnostics`."""
    try:
        text = _read_source(context)
        # The parser skips what lies deeper than `maxNesting`, and so it must see past our own limit.
        options = {"typographer": True, "maxNesting": 2 * limits.RULEBOOK_DEPTH + 10}
        parser = _MarkdownParser("commonmark", options).enable(["table", "smartquotes"])
        parser.inline.ruler.before("emphasis", "card_markup", partial(_card_markup, context.rendered.typesetter.styles))
        tokens = parser.parse(text)
        return _BlockReader(context, _PlaceholderFiller(context).fill(tokens), text.split("\n")).blocks(0)
    except Fault as fault:
        context.diagnostics.append(fault.diagnostic)
        return ()


def _read_source(context: RulebookContext) -> str:
    collector = DiagnosticCollector()
    text = context.set_aside_embedded(
        read_text(context.files.read(context.path, context.at()), context.at().file, collector)
    )
    context.diagnostics += collector.diagnostics
    if len(text) > limits.RULEBOOK_CHARACTERS:
        message = f"the rulebook is longer than the limit of {limits.RULEBOOK_CHARACTERS:,} characters"
        raise Fault(error("over-limit", message, "shorten it", context.at()))
    return text


class _MarkdownParser(MarkdownIt):
    """A parser that keeps links as typed. Markdown's own filter would silently turn a refused picture into text."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url


def _card_markup(styles: NamedStyles, state: StateInline, silent: bool) -> bool:
    """A rule of the parser, which makes a token of an `{icon}` or of a style's tag, and text of the star in 2*3."""
    if state.src[at := state.pos] == "*":
        in_italics = sum(mark.marker == ord("*") for mark in state.delimiters) % 2 == 1
        if times := is_times(state.src[at - 1 : at] + state.src[at + 1 : at + 2], in_italics):
            state.pending += "" if silent else "*"
            state.pos += 1
        return times
    found = _MARK.match(state.src, state.pos, state.posMax)
    style = styles.by_tag(found["tag"]) if found else None
    if not found or not (found["icon"] or style):
        return False
    if not silent:
        token = state.push("tag" if style else "icon", "", 0)
        token.content, token.info = found[0], style.name if style else found["icon"].strip()
    state.pos = found.end()
    return True


class _PlaceholderFiller:
    """Fills in `{{ decks.NAME.count }}` and `{{ settings.KEY }}` in Markdown's tokens, so that text follows the game.

    What it puts in is never read as Markdown, and code stays as typed.
    """

    def __init__(self, context: RulebookContext) -> None:
        self._context, self._game = context, context.rendered.game
        self._room = limits.RULEBOOK_CHARACTERS
        self._known: dict[str, tuple[str, ...]] = {}

    def fill(self, tokens: list[Token]) -> Iterator[Token]:
        """The tokens, filled in. A row in a table's body is repeated for each item of its first setting."""
        rest, in_body = iter(tokens), False
        for token in rest:
            in_body = token.type == "tbody_open" or (in_body and token.type != "tbody_close")
            if in_body and token.type == "tr_open":
                row = [token]
                while row[-1].type != "tr_close":
                    row.append(next(rest))
                yield from self._repeat(row)
            else:
                yield self._filled(token, {})

    def _repeat(self, row: list[Token]) -> Iterator[Token]:
        texts = (child.content for token in row for child in token.children or () if child.type == "text")
        first = next((found for text in texts for found in _PLACEHOLDER.finditer(text) if found["key"]), None)
        if first is None:
            yield from (self._filled(token, {}) for token in row)
            return
        for word in self._words(first, _line(row[0])):
            self._spend(sum(len(token.content) + 1 for token in row), _line(row[0]))
            yield from (self._filled(token, {first["key"]: word}) for token in row)

    def _filled(self, token: Token, chosen: Mapping[str, str]) -> Token:
        """A copy of the token with its text filled in. `chosen` has the one word that a setting stands for here."""
        if not token.children or "{{" not in token.content:
            return token
        line, children = _line(token), []

        def text(found: re.Match[str]) -> str:
            words = [chosen[found["key"]]] if found["key"] in chosen else self._words(found, line)
            self._spend(sum(len(word) + 2 for word in words), line)
            return listed([*map(self._game.translate, words)], self._game.translate("and"), most=len(words))

        for child in token.children:
            line += child.type in _BREAKS
            children.append(
                child.copy(content=_PLACEHOLDER.sub(text, child.content)) if child.type == "text" else child
            )
        return token.copy(children=children)

    def _words(self, found: re.Match[str], line: int) -> tuple[str, ...]:
        """What a placeholder stands for. One with an error is reported once, and stays as typed."""
        if found[0] not in self._known and not (found["deck"] or found["key"]):
            hint = "write {{ decks.NAME.count }} or {{ settings.KEY }}, or put it in `code` to print it as typed"
            self._context.add_error("bad-placeholder", f"a rulebook cannot fill in {quoted(found[0])}", hint, line)
            self._known[found[0]] = (found[0],)
        if found[0] not in self._known:
            words = self._count(found["deck"], line) if found["deck"] else self._setting(found["key"], line)
            self._known[found[0]] = words or (found[0],)
        return self._known[found[0]]

    def _count(self, name: str, line: int) -> tuple[str, ...]:
        if deck := self._game.deck(name):
            return (f"{deck.count:,}",)
        if name not in self._game.damaged:
            hint = suggest(name, (deck.name for deck in self._game.decks))
            self._context.add_error("bad-placeholder", f"there is no deck {quoted(name)} to count", hint, line)
        return ()

    def _setting(self, key: str, line: int) -> tuple[str, ...]:
        """The items of a setting's list, or the keys of its mapping."""
        if node := self._game.settings.entries().get(key):
            items = node.value if isinstance(node.value, Mapping) else (item.value for item in node.items())
            if words := tuple(item for item in items if isinstance(item, str)):
                return words
        hint = f"list them in game.yaml as settings: {{{key}: [first, second]}}, or write them out here"
        self._context.add_error("bad-placeholder", f"the settings list no {quoted(key)}", hint, line)
        return ()

    def _spend(self, characters: int, line: int) -> None:
        self._room -= characters
        if self._room < 0:
            message = f"what is filled in is longer than the limit of {limits.RULEBOOK_CHARACTERS:,} characters"
            raise Fault(error("over-limit", message, "fill in less", self._context.at(line)))


class _BlockReader:
    """Turns Markdown's flat list of tokens into nested blocks."""

    def __init__(self, context: RulebookContext, tokens: Iterator[Token], lines: list[str]) -> None:
        self._context, self._tokens, self._lines = context, tokens, lines

    def blocks(self, depth: int) -> tuple[Block, ...]:
        return tuple(block for token in self._children() for block in self._read_block(token, depth))

    def _children(self) -> Iterator[Token]:
        """The tokens up to the one that closes their parent. Whoever takes an opening token takes its children."""
        for token in self._tokens:
            if token.nesting < 0:
                return
            yield token

    def _read_block(self, token: Token, depth: int) -> Iterator[Block]:
        context, line = self._context, _line(token)
        if depth > limits.RULEBOOK_DEPTH:
            message = f"lists and quotes nest deeper than the limit of {limits.RULEBOOK_DEPTH}"
            raise Fault(error("over-limit", message, "indent less", context.at(line)))
        match token.type:
            case "heading_open":
                yield Heading(int(token.tag[1]), _read_words(context, self._inline_tokens(), line))
            case "paragraph_open":
                yield from _read_paragraph(context, self._inline_tokens(), line)
            case "bullet_list_open" | "ordered_list_open":
                start = int(token.attrs.get("start", 1)) if token.tag == "ol" else None
                yield ListBlock(tuple(self.blocks(depth + 1) for _ in self._children()), start)
            case "blockquote_open":
                yield Quote(self.blocks(depth + 1))
            case "table_open":
                yield self._table()
            case "hr":
                yield Break()
            case "html_block":
                if text := _read_html(context, token.content, line).strip():
                    yield Paragraph((Phrase(text),))
            case _:
                lines, first = token.content.removesuffix("\n").split("\n"), line + (token.type == "fence")
                yield read_diagram(context, token.info, lines, first) or self._code(lines, first)

    def _inline_tokens(self) -> list[Token]:
        (inline,) = self._children()
        return inline.children or []

    def _code(self, lines: list[str], first: int) -> CodeBlock:
        return CodeBlock(
            "\n".join(self._context.check_glyphs(text.expandtabs(4), at) for at, text in enumerate(lines, first))
        )

    def _table(self) -> TableBlock:
        rows: list[list[tuple[Words, Align]]] = []
        for line in (_line(row) for _ in self._children() for row in self._children()):
            rows.append(
                [(_read_words(self._context, self._inline_tokens(), line), _align(cell)) for cell in self._children()]
            )
            if len(rows) > 1:
                self._check_row(line, len(rows[0]))
        return TableBlock(tuple(tuple(words for words, _ in row) for row in rows), tuple(align for _, align in rows[0]))

    def _check_row(self, line: int, columns: int) -> None:
        """Report a table's row that has too many cells, which Markdown would drop."""
        typed = escapedSplit(self._lines[line - 1].lstrip("> \t").removeprefix("|"))
        if any(cell.strip() for cell in typed[columns:]):
            message = f"this row has more cells than the {counted(columns, 'column')} of its table's header"
            self._context.add_error("extra-cells", message, r"add a column to the header, or write a bar as \|", line)


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def _align(cell: Token) -> Align:
    return cast("Align", str(cell.attrs.get("style", "start")).removeprefix("text-align:"))


def _read_paragraph(context: RulebookContext, inline: list[Token], line: int) -> Iterator[Block]:
    """A paragraph's blocks. A picture with a line to itself is an illustration, and splits the text around it."""
    for is_picture, group in groupby(_split_lines(inline, line), lambda each: _is_picture(each[1])):
        lines = list(group)
        if is_picture:
            yield from (block for number, tokens in lines for block in _illustrations(context, tokens, number))
        else:
            tokens = [token for _, own in lines for token in own]
            tokens = tokens[:-1] if tokens and tokens[-1].type in _BREAKS else tokens
            if words := _read_words(context, tokens, lines[0][0]):
                yield Paragraph(words)


def _read_html(context: RulebookContext, html: str, line: int) -> str:
    """The text that HTML prints: nothing for a comment, a line break for `<br>`, and all else as typed."""
    uncommented = _COMMENT.sub(lambda comment: "" if comment[1] else comment[0], html)
    if typed := _LINE_BREAK.sub("", uncommented).strip():
        message = f"{quoted(typed, 40)} is HTML, and is printed as it was typed"
        hint = "write it in Markdown, or put a backslash before the < to say that it is meant as text"
        context.diagnostics.append(warning("raw-html", message, hint, context.at(line)))
    return context.check_glyphs(_LINE_BREAK.sub("\n", uncommented), line)


def _split_lines(tokens: list[Token], line: int) -> list[tuple[int, list[Token]]]:
    lines: list[tuple[int, list[Token]]] = [(line, [])]
    for token in tokens:
        lines[-1][1].append(token)
        if token.type in _BREAKS:
            lines.append((lines[-1][0] + 1, []))
    return lines


def _is_picture(tokens: list[Token]) -> bool:
    others = (token for token in tokens if token.type not in ("image", *_BREAKS))
    alone = all(token.type == "text" and not _WIDTH.sub("", token.content).strip() for token in others)
    return alone and any(token.type == "image" for token in tokens)


def _illustrations(context: RulebookContext, tokens: list[Token], line: int) -> Iterator[Block]:
    for token, after in zip(tokens, [*tokens[1:], None], strict=True):
        if token.type != "image":
            continue
        link, caption = str(token.attrs["src"]), context.check_glyphs(str(token.attrs.get("title", "")), line)
        width = _read_width(context, after.content if after and after.type == "text" else "", line)
        picture = context.picture(link, line)
        yield Illustration(picture, caption, width) if picture else Gap(link)


def _read_width(context: RulebookContext, text: str, line: int) -> float | None:
    if given := _WIDTH.search(text):
        try:
            return parse_length(given[1].strip("\"'“” ")) or None
        except ValueError as hint:
            context.add_error("bad-value", f"{quoted(given[1])} is not a width", str(hint), line)
    return None


def _read_words(context: RulebookContext, tokens: list[Token], line: int) -> Words:
    phrases: list[Phrase] = []
    depths = {"strong": 0, "em": 0, "link": 0}
    address, start = "", 0
    tags: dict[str, int] = {}  # The line on which each open one stands.
    for token in tokens:
        kind = token.type.removesuffix("_open").removesuffix("_close")
        style = Phrase(
            "", depths["strong"] > 0, depths["em"] > 0, kind == "code_inline", depths["link"] > 0, tags=tuple(tags)
        )
        if kind in depths:
            depths[kind] = max(0, depths[kind] + token.nesting)
            if token.type == "link_open":
                address, start = str(token.attrs["href"]), len(phrases)
            elif token.type == "link_close" and _worth_printing(address, phrases[start:]):
                phrases.append(Phrase(context.check_glyphs(f" ({address})", line)))
        elif kind in _BREAKS:
            phrases.append(style._replace(text=" " if kind == "softbreak" else "\n"))
            line += 1
        elif kind == "image":
            picture = context.picture(link := str(token.attrs["src"]), line)
            phrases.append(style._replace(text=token.content if picture else f"[{link[:60]}]", icon=picture))
        elif kind == "icon":
            phrases.append(style._replace(text=token.content, icon=context.picture(token.info, line, icon=True)))
        elif kind == "tag":
            if token.content[1] != "/":
                tags[token.info] = line
            elif not tags.pop(token.info, 0):
                context.add_error("bad-markup", f"{quoted(token.content)} closes nothing", "remove it", line)
        else:
            html = kind == "html_inline"
            text = _read_html(context, token.content, line) if html else context.check_glyphs(token.content, line)
            phrases.append(style._replace(text=text))
            line += token.content.count("\n")
    for name, opened in tags.items():
        context.add_error("bad-markup", f'"<{name}>" is never closed', "close it in the same paragraph", opened)
    return tuple(phrase for phrase in phrases if phrase.text or phrase.icon)


def _worth_printing(address: str, phrases: list[Phrase]) -> bool:
    """Whether to print a link's address: paper cannot be clicked, but the link's words may already give it."""
    text = "".join(phrase.text for phrase in phrases).strip().rstrip("/")
    bare = re.sub(r"^(https?://(www\.)?|mailto:)", "", address).rstrip("/")
    return bool(address) and not address.startswith("#") and bare not in text
