"""Parses SVG text into XML elements that know their line numbers. No entity is ever fetched."""

import base64
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from typing import NamedTuple, NoReturn
from urllib.parse import unquote_to_bytes
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from cardgen import limits
from cardgen.diagnostics import RenderError, error, quoted
from cardgen.files import decode_text

_DECLARATION = re.compile(r"<\?xml\s[^>]{0,200}\?>")
_ENCODING = re.compile(rb"""<\?xml[^>]{0,100}encoding=["']([\w.-]+)""")
_MOST_ENTITY_CHARACTERS = 1_000_000
_FIXES = {
    "mismatched tag": "close each element, in the order in which they were opened",
    "no element found": "the file must hold one whole <svg>...</svg>",
    "undefined entity": "type the character itself; XML knows only &amp; &lt; &gt; &quot; and &apos;",
    "duplicate attribute": "give each attribute once",
    "junk after document element": "move everything inside the one <svg> element",
}

_LONG_LINK = re.compile(r"""(?<=href=["'])data:[\w/+.;=-]{0,80};base64,[^"'{}<>]{1000,}(?=["'])""")
_ENTITY = re.compile(r"&#\w+;")
_SHORT_LINK = "data:lifted,"


class ParsedSvg(NamedTuple):
    """An SVG's elements as they were typed, and the line on which each starts."""

    root: Element
    lines: dict[Element, int]


def decode_svg(data: bytes) -> str:
    """The text of an SVG or template file. One that is not Unicode may declare its encoding, as XML does."""
    decoded = decode_text(data)
    if not (decoded and decoded.is_unicode) and (declared := _ENCODING.match(data)):
        with suppress(ValueError, LookupError):
            return data.decode(declared[1].decode())
    return decoded.text if decoded else data.decode("cp1252", "replace")


def parse_svg(svg: str) -> ParsedSvg:
    """Parse an SVG, or raise RenderError. Namespaces are not resolved, so a file that forgets to declare one reads."""
    builder, parser = TreeBuilder(), expat.ParserCreate("utf-8")
    lines: dict[Element, int] = {}

    uses = cache(lambda: Counter(re.findall(r"&([^&;]*+);", svg)))

    def start(tag: str, attributes: dict[str, str]) -> None:
        lines[builder.start(tag.removeprefix("svg:"), attributes)] = parser.CurrentLineNumber
        if len(lines) > limits.SVG_ELEMENTS:
            refuse_size(parser.CurrentLineNumber)

    def entity(name: str, _parameter: bool, value: str | None, *_: str | None) -> None:
        if value is None:
            message = f"the XML entity {quoted(name)} would read another file"
            raise RenderError(error("outside-folder", message, "remove it", None), line=parser.CurrentLineNumber)
        if "&" in value or len(value) * uses()[name] > _MOST_ENTITY_CHARACTERS:
            message = f"the XML entity {quoted(name)} is past the limit: it holds another entity, or too much text"
            raise RenderError(error("over-limit", message, "write the text out", None), line=parser.CurrentLineNumber)

    def skipped(*_: object) -> None:
        _refuse_xml("undefined entity", parser.CurrentLineNumber)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler, parser.SkippedEntityHandler = entity, skipped
    try:
        # A Jinja tag above the declaration leaves a blank line there, which XML forbids.
        text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), svg, count=1)
        parser.Parse(text.encode("utf-8", "replace"), True)
    except expat.ExpatError as failure:
        _refuse_xml(expat.ErrorString(failure.code), failure.lineno)
    finally:
        # The parser and its handlers hold each other, and with that the whole text, until the next search for cycles.
        parser.StartElementHandler = parser.EntityDeclHandler = parser.SkippedEntityHandler = None
    root = builder.close()
    if root.tag != "svg":
        message = f"this is not an SVG: its outer element is {quoted(root.tag)}"
        raise RenderError(error("bad-svg", message, "put everything inside <svg>...</svg>", None), line=lines[root])
    return ParsedSvg(root, lines)


def refuse_size(line: int | None) -> NoReturn:
    """Raise the error for an SVG with too many elements."""
    message = f"the SVG has more than the limit of {limits.SVG_ELEMENTS:,} elements, counting each use of one"
    raise RenderError(error("over-limit", message, "simplify the drawing", None), line=line)


def refuse_depth(line: int | None) -> NoReturn:
    """Raise the error for an SVG that nests too deep."""
    message = f"the SVG refers to itself, or nests deeper than the limit of {limits.SVG_DEPTH} levels"
    raise RenderError(error("over-limit", message, "remove the loop, or ungroup some levels", None), line=line)


def _refuse_xml(reason: str, line: int) -> NoReturn:
    hint = _FIXES.get(reason, "quote each attribute, and write a plain & as &amp; and a plain < as &lt;")
    raise RenderError(error("bad-svg", f"the SVG is not well-formed XML: {reason}", hint, None), line=line) from None


class EmbeddedPictures:
    """Keeps the large pictures that are embedded in SVG text, so that they are not copied and parsed for each card."""

    def __init__(self) -> None:
        self._links: dict[str, str] = {}

    def shorten_links(self, source: str) -> str:
        """The text with a short link in place of each long `data:` link. No line changes its number."""
        return _LONG_LINK.sub(self._short_link, source)

    def content(self, link: str) -> bytes:
        """The bytes of a `data:` link, short or not. Raises ValueError if it is broken."""
        head, _, body = self._links.get(link, link).partition(",")
        if head.endswith(";base64"):
            return base64.b64decode(unquote_to_bytes(_ENTITY.sub("", body)) + b"==")
        return unquote_to_bytes(body)

    def _short_link(self, link: re.Match[str]) -> str:
        name = f"{_SHORT_LINK}{len(self._links)}"
        self._links[name] = link[0]
        return name + "\n" * link[0].count("\n")
