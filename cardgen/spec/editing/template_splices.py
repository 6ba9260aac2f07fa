"""Changes to a template's elements, each as the few characters that it replaces. They raise CardgenError."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cardgen.diagnostics import CardgenError
from cardgen.spec.editing.source_text import Splice
from cardgen.spec.editing.template_elements import Block, Element, masked, starts_line
from cardgen.svg.matrix import number
from cardgen.units import Rect

Value = str | float | bool | Mapping[str, str] | None
"""An argument's new value: a constant, `{"column": KEY}` for the card's cell, or None for its default."""

_NUMBER = r"(?:\d+\.?\d*|\.\d+)"
_TERM = re.compile(rf"(?:^(?P<first>-?)|(?<=[\w)\]])\s*(?P<sign>[+-]))\s*(?P<number>{_NUMBER})(?=\s*(?:[+-]|$))")
_LOOSER_THAN_PLUS = re.compile(r"\b(?:if|and|or|not|in|is)\b|[<>=~]")
_WHOLE_PRINT = re.compile(r"\{\{(?:-\s)?\s*((?:(?!\}\}).)*?)\s*-?\}\}", re.DOTALL)
_UNSAFE = re.compile(r"""["\\<]|\{(?=[{%#])|(?<=[}%#])\}|=(?='|\Z)|[^ -~]""")
"""What could end a string, or pass for what `restore_jinja` repairs in a drawing program's file."""
_NEW = {
    "text": "{{{{ text({content}, x={x}, y={y}, width={width}, height={height}, size=10) }}}}",
    "icon": "{{{{ icon({content}, x={x}, y={y}, size={width}) }}}}",
    "image": '{{{{ image({content}, x={x}, y={y}, width={width}, height={height}, fit="cover") }}}}',
    "<rect>": '<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#d9dce3"/>',
}


def marked(source: str, elements: Sequence[Element], attribute: str) -> str:
    """The source with each element's index in an attribute. No line changes its number."""
    parts, place = [], 0
    for index, element in enumerate(elements):
        start, end = (element.blocks[-1].start, element.blocks[-1].end) if element.is_call else (element.append_at,) * 2
        mark = f' {attribute}="{index}"'
        parts += [source[place:start], f"<g{mark}>{source[start:end]}</g>" if element.is_call else mark]
        place = end
    return "".join([*parts, source[place:]])


def box_arguments(element: Element) -> dict[str, str]:
    """The argument that sets each of x, y, width and height, for those that can be set."""
    if element.kind == "<circle>":
        return {"x": "cx", "y": "cy", "width": "r", "height": "r"}
    if element.kind == "icon":
        return {"x": "x", "y": "y", "width": "size", "height": "size"}
    names = ("x", "y") if element.kind == "<text>" else Rect._fields
    return {name: name for name in names if element.kind != "macro" or name in element.arguments}


def move(source: str, element: Element, old: Rect, new: Rect) -> Iterator[Splice]:
    """Adds to the arguments of its box whatever takes it from `old` to `new`."""
    step = Rect(*(after - before for before, after in zip(old, new, strict=True)))
    if element.kind == "<circle>":
        step = Rect(*step.center, step.width / 2, step.height / 2)
    changes = {name: round(getattr(step, side), 4) for side, name in box_arguments(element).items()}
    for name, change in changes.items():
        if change and name not in element.arguments:
            yield from set_arguments(element, {name: change})
        elif change:
            start, end, _ = element.arguments[name]
            if not element.is_call and (printed := _WHOLE_PRINT.fullmatch(source, start, end)):
                start, end = printed.span(1)
            elif not element.is_call and not re.fullmatch(f"-?{_NUMBER}", source[start:end]):
                raise CardgenError(f"its {name} is not a plain number", "write it as one, with no unit")
            yield _added(source, start, end, change)


def set_arguments(element: Element, values: Mapping[str, Value]) -> Iterator[Splice]:
    for name, value in values.items():
        if not re.fullmatch(r"[a-z][a-z_-]*", name):
            raise CardgenError("there is no such argument")
        written, argument = _code(value) if element.is_call else _attribute(value), element.arguments.get(name)
        if argument and value is None and argument.removal is not None:
            yield Splice(argument.removal, argument.end, "")
        elif argument:
            yield Splice(argument.start, argument.end, written)
        elif value is not None:
            added = f", {name}={written}" if element.is_call else f' {name}="{written}"'
            yield Splice(element.append_at, element.append_at, added)


def add(source: str, kind: str, content: Value, box: Rect) -> Splice:
    """A new element on top of all others."""
    if (end := source.rfind("</svg>")) < 0:
        raise CardgenError("its <svg> is in another file", "add to that file as text")
    new = _NEW[kind].format(content=_code(content), **{name: number(value, 4) for name, value in box._asdict().items()})
    if not starts_line(source, end):
        return Splice(end, end, new)
    indent = re.split(r"\S", source[:end].rstrip().rpartition("\n")[2])[0]
    end = len(source[:end].rstrip(" \t"))
    # The line above may be the end of a long call, and indented for that.
    return Splice(end, end, f"{indent if 0 < len(indent) <= 4 else '  '}{new}\n")


def remove(source: str, element: Element) -> Splice:
    return Splice(*_with_lines(source, element.blocks[-1].start, _end(element.blocks[-1])), "")


def reorder(source: str, element: Element, other: Element) -> list[Splice]:
    """Takes an element to the far side of another. Each keeps the groups and conditions that the other is not in."""
    pairs = zip(element.blocks, other.blocks, strict=False)
    own, passed = next(((mine, theirs) for mine, theirs in pairs if mine is not theirs), (element.blocks[-1],) * 2)
    (start, end), around = (_with_lines(source, block.lead, _end(block)) for block in (own, passed))
    place = around[1] if passed.start > own.start else around[0]
    return [Splice(start, end, ""), Splice(place, place, source[start:end])]


def _added(source: str, start: int, end: int, change: float) -> Splice:
    """Adds to an expression: in the last number that it adds or subtracts, or else in a new one."""
    code = masked(source[start:end])
    if _LOOSER_THAN_PLUS.search(code):
        return Splice(start, end, f"({source[start:end]}){_term(change)}")
    if not (terms := list(_TERM.finditer(code))):
        return Splice(end, end, _term(change))
    term = terms[-1]
    sign = -1 if "-" in (term["first"], term["sign"]) else 1
    value = round(sign * float(term["number"]) + change, 8)
    if term["sign"] and value * sign > 0:
        return Splice(start + term.start("number"), start + term.end(), number(abs(value), 8))
    # Right after the braces, a minus would be read as part of them.
    first = " " * (value < 0 and source[start - 1] == "{") + number(value, 8)
    return Splice(start + term.start(), start + term.end(), _term(value) if term["sign"] else first)


def _term(value: float) -> str:
    return f" {'-' if value < 0 else '+'} {number(abs(value), 8)}" if value else ""


def _code(value: Any) -> str:
    """A value as Jinja, in which no text can become code."""
    if isinstance(value, Mapping):
        key = value["column"]
        return f"card.{key}" if re.fullmatch("[a-z][a-z0-9_]*", key) else f"card[{_code(key)}]"
    if isinstance(value, str):
        return f'"{_UNSAFE.sub(_escaped, value)}"'
    return str(value).lower() if value is None or isinstance(value, bool) else number(value, 4)


def _escaped(found: re.Match[str]) -> str:
    letter = found[0]
    if letter.isprintable() and not letter.isascii():
        return letter
    return "\\n" if letter == "\n" else f"\\u{ord(letter):04x}" if ord(letter) < 0x10000 else f"\\U{ord(letter):08x}"


def _attribute(value: Value) -> str:
    if isinstance(value, Mapping):
        return f"{{{{ {_code(value)} }}}}"
    return html.escape(value).replace("{", "&#123;") if isinstance(value, str) else _code(value)


def _end(block: Block) -> int:
    if not block.end:
        raise CardgenError("tags and Jinja blocks overlap around it", "edit it as text")
    return block.end


def _with_lines(source: str, start: int, end: int) -> tuple[int, int]:
    """The same characters, with their indent and line end if nothing else is on their lines."""
    rest = re.compile(r"[ \t]*(\r\n|\r|\n)").match(source, end)
    return (len(source[:start].rstrip(" \t")), rest.end()) if rest and starts_line(source, start) else (start, end)
