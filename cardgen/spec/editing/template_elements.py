"""Finds the texts, icons, pictures and shapes in a template's source, and the characters of each of their arguments.

Jinja's parser keeps no columns, and a template is not XML until it has run, so this reads both at once, and loosely.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from cardgen.spec.editing.source_text import LINE_END

_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_PRINT = rf"\{{\{{(?:{_STRING}|(?!\}}\}}).)*+(?:\}}\}})?"
_STATEMENT = rf"\{{%(?:{_STRING}|(?!%\}}).)*+(?:%\}})?"
_COMMENT = r"\{#.*?(?:#\}|\Z)"
_JINJA = f"{_PRINT}|{_STATEMENT}|{_COMMENT}"
_VALUE = rf""""(?:[^"{{]++|{_JINJA}|\{{)*+"|'(?:[^'{{]++|{_JINJA}|\{{)*+'"""
_TOKEN = re.compile(
    rf"(?P<comment>{_COMMENT}|<!--.*?(?:-->|\Z))|\{{%[-+]?\s*raw\b.*?(?:endraw|\Z)|(?P<print>{_PRINT})"
    rf"|(?P<statement>{_STATEMENT})|<(?P<tag>/?[\w:-]+)(?:{_JINJA}|{_VALUE}|[^>])*+>?",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"{_JINJA}|(?P<name>[\w:-]+)\s*=\s*(?P<value>{_VALUE})", re.DOTALL)
_DECLARATION = re.compile(rf"([\w-]+)\s*:\s*((?:{_JINJA}|[^;])*+)", re.DOTALL)
_CALL = re.compile(r"\{\{[-+]?\s*([\w.]+)\s*\((.*)\)\s*-?\}\}", re.DOTALL)
_KEYWORD = re.compile(r"\{%[-+]?\s*(\w+)")
_MACRO = re.compile(r"\{%[-+]?\s*macro\s+(\w+)\s*\((.*)\)", re.DOTALL)
_TEXT_WRAPPER = re.compile(r"\s*\{\{ text\([^,]*, \*varargs,[^{}]*\*\*kwargs\) \}\}\s*\{%-? endmacro")
"""The body of a macro that takes the arguments of text()."""
_BLOCKS = ("if", "for", "macro", "call", "filter", "with", "block", "autoescape")
_DEEPEST_INDENT = 200
_SHAPES = ("rect", "circle", "image", "text", "flowRoot")
_DRAWN_TEXT = re.compile(r"<(?:svg:)?(?:flowRoot|text[^>]*(?:shape-inside|>\s*<tspan[^>]*\sx=))")
"""Text that a frame places, or whose lines each have a place of their own."""
_PARAMETERS = {
    "text": ("value", "x", "y", "width", "height", "size"),
    "icon": ("name", "x", "y", "size"),
    "image": ("file", "x", "y", "width", "height", "fit"),
}


@dataclass(eq=False)
class Block:
    """An XML element or a Jinja block. `end` is 0 if it is never closed, or is closed across another."""

    name: str
    start: int
    lead: int
    """Where it starts if a comment on the line above is counted in."""
    end: int = 0


class Argument(NamedTuple):
    """The characters of a value. From `removal` on, they and its name may be left out; None if they may not."""

    start: int
    end: int
    removal: int | None


class Element(NamedTuple):
    """A call or a shape that has a place on the card. `kind` is text, icon, image, macro, or a tag: `<rect>`."""

    kind: str
    name: str
    line: int
    arguments: dict[str, Argument]
    append_at: int
    """Where one more argument goes."""
    blocks: tuple[Block, ...]
    """Those around it, outermost first, and then its own."""
    locked: str
    """Why it cannot be edited, if it cannot."""

    @property
    def is_call(self) -> bool:
        return not self.kind.startswith("<")


def find_elements(source: str) -> list[Element]:
    """The elements of a template, in the order in which they are written."""
    elements, around, line, counted = [], list[Block](), 1, 0
    comment: re.Match[str] | None = None
    functions = {name: (name, parameters) for name, parameters in _PARAMETERS.items()}
    repeated: dict[Block, str] = {}
    for token in _TOKEN.finditer(source):
        line, counted = line + len(LINE_END.findall(source, counted, token.start())), token.start()
        is_led = comment and re.fullmatch(r"[ \t]*(\r\n|\r|\n)[ \t]*", source[comment.end() : token.start()])
        name, opens = _name_of(token)
        own = Block(name, token.start(), (comment if comment and is_led else token).start(), token.end() * (not opens))
        comment = token if token["comment"] and starts_line(source, token.start()) else None
        if name.startswith(("/", "end")):
            _close(around, name.removeprefix("/").removeprefix("end"), token.end())
        elif name == "for":
            repeated[own] = f"the loop on line {line}"
        elif macro := _MACRO.match(token[0]):
            parameters = tuple(re.findall(r"(?:^|,)\s*(\w+)", masked(macro[2])))
            is_text = _TEXT_WRAPPER.match(source, token.end())
            functions[macro[1]] = functions["text"] if is_text else ("macro", parameters)
            if len(re.findall(rf"\b{macro[1]}\s*\(", source)) > 2:
                repeated[own] = f"the macro {macro[1]}(), which is called in several places"
        elif element := _shape(token, name) or _call(token, functions):
            cause = next((f"is drawn by {repeated[block]}" for block in around if block in repeated), "")
            elements.append(element._replace(line=line, blocks=(*around, own), locked=cause or element.locked))
        if opens:
            around.append(own)
    return elements


def masked(code: str) -> str:
    """Jinja code of the same length, with `_` for whatever is in a string or in brackets."""
    depth, letters = 0, []
    for letter in re.sub(_STRING, lambda found: "_" * len(found[0]), code, flags=re.DOTALL):
        depth -= letter in ")]}"
        letters.append("_" if depth > 0 else letter)
        depth += letter in "([{"
    return "".join(letters)


def starts_line(source: str, place: int) -> bool:
    return source[max(place - _DEEPEST_INDENT, 0) : place].rstrip(" \t")[-1:] in ("", "\r", "\n")


def _name_of(token: re.Match[str]) -> tuple[str, bool]:
    """A tag's or a statement's name, and whether it opens a block."""
    if tag := token["tag"]:
        return tag.replace("svg:", ""), not (tag.startswith("/") or token[0].endswith("/>"))
    name = keyword[1] if (keyword := _KEYWORD.match(token["statement"] or "")) else ""
    return name, name in _BLOCKS or (name == "set" and "=" not in masked(token[0][2:-2]))


def _close(around: list[Block], name: str, end: int) -> None:
    if block := next((block for block in reversed(around) if block.name == name), None):
        if block is around[-1] and not block.end:
            block.end = end
        around.remove(block)


def _shape(token: re.Match[str], name: str) -> Element | None:
    if not token["tag"] or name not in _SHAPES:
        return None
    arguments, last = {}, token.end("tag")
    if _DRAWN_TEXT.match(token.string, token.start()):
        return Element("<text>", name, 0, {}, last, (), "was typed in a drawing program")
    for found in _ATTRIBUTE.finditer(token.string, last, token.end()):
        if found["name"]:
            arguments[found["name"]], last = Argument(found.start("value") + 1, found.end() - 1, None), found.end()
        elif not found[0].startswith("{#"):
            return Element(f"<{name}>", name, 0, {}, last, (), "has attributes that Jinja chooses")
    # A property in a style wins over the attribute of its name.
    for found in _DECLARATION.finditer(token.string, *arguments["style"][:2]) if "style" in arguments else ():
        arguments[found[1]] = Argument(*found.span(2), None)
    return Element(f"<{name}>", name, 0, arguments, last, (), "")


def _call(token: re.Match[str], functions: dict[str, tuple[str, tuple[str, ...]]]) -> Element | None:
    call = _CALL.fullmatch(token.string, *token.span()) if token["print"] else None
    if call is None or not re.fullmatch(r"\(_*\)", masked(f"({call[2]})")):
        return None
    kind, parameters = functions.get(call[1], ("macro", ()))
    arguments, locked = dict(_arguments(call, parameters)), ""
    if kind == "macro" and not arguments.keys() & {"x", "y"}:
        return None
    if re.search(r"&\w+;|<tspan", masked(call[2])):
        locked = "was typed in a drawing program"
    elif re.search(r"(^|,)\s*\*", masked(call[2])):
        locked = "takes its arguments from a list or a mapping"
    last = max((argument.end for argument in arguments.values()), default=call.end(2))
    return Element(kind, call[1], 0, arguments, last, (), locked)


def _arguments(call: re.Match[str], parameters: tuple[str, ...]) -> Iterator[tuple[str, Argument]]:
    offset, previous = call.start(2), None
    pieces = re.finditer(r"(?:(\w+)\s*=(?!=)\s*)?([^,\s](?:[^,]*[^,\s])?)", masked(call[2]))
    for place, found in enumerate(pieces):
        name = found[1] or (parameters[place] if place < len(parameters) else str(place))
        yield name, Argument(offset + found.start(2), offset + found.end(), previous if found[1] else None)
        previous = offset + found.end()
