"""SVG text to a tree that knows its lines. No entity is ever fetched."""

import codecs
import re
from collections import Counter
from functools import cache
from typing import NamedTuple, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from cardgen import limits
from cardgen.diagnostics import error, quoted
from cardgen.render.problem import Refusal

_DECLARATION = re.compile(r"<\?xml\s[^>]{0,200}\?>")
_ENCODING = re.compile(rb"""<\?xml[^>]{0,100}encoding=["']([\w.-]+)""")
_MOST_ENTITY_CHARACTERS = 1_000_000
_MENDS = {
    "mismatched tag": "close each element, in the order in which they were opened",
    "no element found": "the file must hold one whole <svg>...</svg>",
    "undefined entity": "type the character itself; XML knows only &amp; &lt; &gt; &quot; and &apos;",
    "duplicate attribute": "give each attribute once",
    "junk after document element": "move everything inside the one <svg> element",
}


class Tree(NamedTuple):
    root: Element
    lines: dict[Element, int]


def decode_svg(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    declared = _ENCODING.match(data)
    for encoding in ("utf-8-sig", declared[1].decode() if declared else "cp1252"):
        try:
            return data.decode(encoding)
        except (ValueError, LookupError):
            continue
    return data.decode("cp1252", "replace")


def parse_svg(svg: str) -> Tree:
    """Namespaces are not resolved, so a file that forgets to declare one still reads."""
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
            raise Refusal(error("outside-folder", message, "remove it", None), line=parser.CurrentLineNumber)
        if "&" in value or len(value) * uses()[name] > _MOST_ENTITY_CHARACTERS:
            message = f"the XML entity {quoted(name)} is past the limit: it holds another entity, or too much text"
            raise Refusal(error("over-limit", message, "write the text out", None), line=parser.CurrentLineNumber)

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
        raise Refusal(error("bad-svg", message, "put everything inside <svg>...</svg>", None), line=lines[root])
    return Tree(root, lines)


def refuse_size(line: int | None) -> NoReturn:
    message = f"the SVG has more than the limit of {limits.SVG_ELEMENTS:,} elements, counting each use of one"
    raise Refusal(error("over-limit", message, "simplify the drawing", None), line=line)


def refuse_depth(line: int | None) -> NoReturn:
    message = f"the SVG refers to itself, or nests deeper than the limit of {limits.SVG_DEPTH} levels"
    raise Refusal(error("over-limit", message, "remove the loop, or ungroup some levels", None), line=line)


def _refuse_xml(reason: str, line: int) -> NoReturn:
    hint = _MENDS.get(reason, "quote each attribute, and write a plain & as &amp; and a plain < as &lt;")
    raise Refusal(error("bad-svg", f"the SVG is not well-formed XML: {reason}", hint, None), line=line) from None
