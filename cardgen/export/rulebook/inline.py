"""The words and pictures of one Markdown paragraph, heading or cell."""

import re
from collections.abc import Iterator
from itertools import groupby

from markdown_it.token import Token

from cardgen.diagnostics import quoted, warning
from cardgen.export.rulebook.desk import Desk
from cardgen.export.rulebook.parts import Gap, Illustration, Paragraph, Part, Phrase, Words
from cardgen.units import parse_length

_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_LINE_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_WIDTH = re.compile(r"\{ ?width ?=([^{}]{0,40})\}")
_BREAKS = ("softbreak", "hardbreak")


def read_words(desk: Desk, inline: Token, line: int) -> Words:
    return _words(desk, inline.children or [], line)


def read_paragraph(desk: Desk, inline: Token, line: int) -> Iterator[Part]:
    """A picture with a line to itself is an illustration, and parts the text around it."""
    for pictured, group in groupby(_lines(inline.children or [], line), lambda each: _is_picture(each[1])):
        lines = list(group)
        if pictured:
            yield from (part for number, tokens in lines for part in _illustrations(desk, tokens, number))
        else:
            tokens = [token for _, own in lines for token in own]
            tokens = tokens[:-1] if tokens and tokens[-1].type in _BREAKS else tokens
            if words := _words(desk, tokens, lines[0][0]):
                yield Paragraph(words)


def read_html(desk: Desk, html: str, line: int) -> str:
    """Comments are for the author, and `<br>` is a line break. Any other HTML is printed as it was typed."""
    uncommented = _COMMENT.sub(lambda comment: "" if comment[1] else comment[0], html)
    if typed := _LINE_BREAK.sub("", uncommented).strip():
        message = f"{quoted(typed, 40)} is HTML, and is printed as it was typed"
        hint = "write it in Markdown, or put a backslash before the < to say that it is meant as text"
        desk.diagnostics.append(warning("raw-html", message, hint, desk.at(line)))
    return desk.printable(_LINE_BREAK.sub("\n", uncommented), line)


def _lines(tokens: list[Token], line: int) -> list[tuple[int, list[Token]]]:
    lines: list[tuple[int, list[Token]]] = [(line, [])]
    for token in tokens:
        lines[-1][1].append(token)
        if token.type in _BREAKS:
            lines.append((lines[-1][0] + 1, []))
    return lines


def _is_picture(tokens: list[Token]) -> bool:
    others = (it for it in tokens if it.type not in ("image", *_BREAKS))
    alone = all(it.type == "text" and not _WIDTH.sub("", it.content).strip() for it in others)
    return alone and any(it.type == "image" for it in tokens)


def _illustrations(desk: Desk, tokens: list[Token], line: int) -> Iterator[Part]:
    for token, after in zip(tokens, [*tokens[1:], None], strict=True):
        if token.type != "image":
            continue
        link, caption = str(token.attrs["src"]), desk.printable(str(token.attrs.get("title", "")), line)
        width = _width(desk, after.content if after and after.type == "text" else "", line)
        picture = desk.picture(link, line)
        yield Illustration(picture, caption, width) if picture else Gap(link)


def _width(desk: Desk, text: str, line: int) -> float | None:
    if given := _WIDTH.search(text):
        try:
            return parse_length(given[1].strip("\"'“” ")) or None
        except ValueError as mend:
            desk.fault("bad-value", f"{quoted(given[1])} is not a width", str(mend), line)
    return None


def _words(desk: Desk, tokens: list[Token], line: int) -> Words:
    phrases: list[Phrase] = []
    depths = {"strong": 0, "em": 0, "link": 0}
    address, start = "", 0
    for token in tokens:
        kind = token.type.removesuffix("_open").removesuffix("_close")
        manner = Phrase("", depths["strong"] > 0, depths["em"] > 0, kind == "code_inline", depths["link"] > 0)
        if kind in depths:
            depths[kind] = max(0, depths[kind] + token.nesting)
            if token.type == "link_open":
                address, start = str(token.attrs["href"]), len(phrases)
            elif token.type == "link_close" and _worth_printing(address, phrases[start:]):
                phrases.append(Phrase(desk.printable(f" ({address})", line)))
        elif kind in _BREAKS:
            phrases.append(manner._replace(text=" " if kind == "softbreak" else "\n"))
            line += 1
        elif kind == "image":
            picture = desk.picture(link := str(token.attrs["src"]), line)
            phrases.append(manner._replace(text=token.content if picture else f"[{link[:60]}]", icon=picture))
        else:
            html = kind == "html_inline"
            text = read_html(desk, token.content, line) if html else desk.printable(token.content, line)
            phrases.append(manner._replace(text=text))
            line += token.content.count("\n")
    return tuple(phrase for phrase in phrases if phrase.text or phrase.icon)


def _worth_printing(address: str, phrases: list[Phrase]) -> bool:
    """Paper cannot be clicked, so an address is printed, unless the link's words already give it."""
    said = "".join(phrase.text for phrase in phrases).strip().rstrip("/")
    bare = re.sub(r"^(https?://(www\.)?|mailto:)", "", address).rstrip("/")
    return bool(address) and not address.startswith("#") and bare not in said
