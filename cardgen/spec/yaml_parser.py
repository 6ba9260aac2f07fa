"""Parses YAML into nodes, and explains its syntax errors. Every scalar keeps its typed text and its place."""

import re
from typing import Any, NamedTuple

import yaml

from cardgen import limits
from cardgen.diagnostics import DiagnosticCollector, Fault, Span, error, quoted, warning
from cardgen.model.node import Node
from cardgen.spec.keys import repeated_key

_QUOTE_IT = "put the whole value in quotes"
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_KEY = r"\s*(?:- +)*[^\s:#'\"{\[][^:#]*"
_QUOTED = re.compile(r"\"[^\"]*\"|'[^']*'")
# What a line looks like, what is wrong with it, and the fix. The first that fits is used.
_COMMON_MISTAKES = (
    (r" *\t", "this line is indented with a tab", "indent with spaces"),
    (r" *[\xa0\u3000]", "this line is indented with special spaces", "retype the indent with plain spaces"),
    (r"[^:#]*:[\xa0\u3000]", "the space after the colon is a special one", "retype it"),
    (r"(<{7}|={7}|>{7})", "a merge conflict is left in the file", "keep one side, and remove the markers"),
    (r"\s*(?:- +)*[\w-]+:[^\s:]+[^:]*$", "a colon has no space after it", "write key: value"),
    (r"\s*[\w-]+ *=[^:]*$", "this line has = where YAML has a colon", "write key: value"),
    (_KEY + r": +[^\s'\"{\[#][^#]*:(\s|$)", "the value holds a colon, which starts another key", _QUOTE_IT),
    (rf"(?:{_KEY}:|\s*-) +[*&!%@`|>?,-]", "the value starts with a sign that has a meaning in YAML", _QUOTE_IT),
    (rf"(?:{_KEY}:|\s*-) +(\{{[^{{}}]*\}}|\[[^\[\]]*\]) *[^\s#,\]}}]", "text follows a closing bracket", _QUOTE_IT),
    (
        rf"(?:{_KEY}:|\s*-) +(\"[^\"]*\" *[^\s#,:\]}}]|'[^']*' *[^\s#,':\]}}])",
        "text follows a closing quote",
        "put the whole value in the other kind of quotes",
    ),
)

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_COLOR = re.compile(r"\s*(#(?:[0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8}))\s*(?:$|#)")
_THOUSANDS = re.compile(r"[$€£]?[1-9]\d{0,2},\d{3}(?!\d)")
_TIGHT_COMMENT = re.compile(r" (#[^\s#].*)")
_CHARACTERS_A_VALUE = 50


class _Anchor(NamedTuple):
    """A value with an anchor, and how many values and levels each alias of it adds."""

    node: Node
    values: int
    height: int


def parse_yaml(text: str, file: str, collector: DiagnosticCollector) -> Node:
    """The file's top value. Raises Fault for broken YAML.

    Repeated keys, and text that YAML would drop, go to the collector.
    """
    lines = re.split("[\n\x85\u2028\u2029]", text)
    before = len(collector.diagnostics)
    try:
        return _NodeBuilder(text, lines, file, collector).document()
    except (yaml.YAMLError, Fault) as problem:
        fault = problem if isinstance(problem, Fault) else _syntax_fault(problem, text, lines, file)
        # Other diagnostics on the broken line come from reading half of it, so they are dropped.
        collector.diagnostics[before:] = [d for d in collector.diagnostics[before:] if d.line != fault.diagnostic.line]
        raise fault from None


def too_deep(at: Span) -> Fault:
    """The fault for YAML or JSON that nests past the limit."""
    message = f"values are nested deeper than the limit of {limits.YAML_DEPTH} levels"
    return Fault(error("over-limit", message, "nest them less deeply", at))


class _NodeBuilder:
    """Builds nodes from the parser's events, and not with `yaml.compose`, to stop at a limit before it is costly."""

    def __init__(self, text: str, lines: list[str], file: str, collector: DiagnosticCollector) -> None:
        self._events = yaml.parse(text, _LOADER)
        self._lines = lines
        self._file = file
        self._collector = collector
        self._anchors: dict[str, _Anchor] = {}
        self._values = 0
        self._deepest = 0

    def document(self) -> Node:
        found = Node("", Span(self._file, 1, 1))
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and (node := self._node(event, 1, "", None)).value != "":
                if found.value != "":
                    message = "a second YAML document starts here"
                    raise Fault(error("bad-yaml", message, "remove the --- line above it", node.span))
                found = node
        return found

    def _span(self, event: Any) -> Span:
        return Span(self._file, event.start_mark.line + 1, event.start_mark.column + 1)

    def _node(self, event: Any, depth: int, label: str, key: Span | None) -> Node:
        span = self._span(event)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", depth, span)._replace(label=label, key=key)
        if event.tag and not event.tag.startswith("tag:yaml.org,2002:"):
            self._collector.add(error("bad-yaml", f"YAML takes {quoted(event.tag)} for a tag", _QUOTE_IT, span))
        values, deepest, self._deepest = self._values, self._deepest, 0
        self._count_values(1, depth, span)
        if isinstance(event, yaml.ScalarEvent):
            self._values += len(event.value) // _CHARACTERS_A_VALUE
            node = Node(self._scalar(event, span), span, label, key)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node(self._items(depth, label), span, label, key)
        else:
            node = Node(self._entries(depth, event.flow_style), span, label, key)
        if event.anchor:
            self._anchors[event.anchor] = _Anchor(node, self._values - values, self._deepest - depth)
        self._deepest = max(deepest, self._deepest)
        return node

    def _alias(self, name: str, depth: int, span: Span) -> Node:
        if name not in self._anchors:
            message = f"YAML takes {quoted('*' + name)} for an alias, and no finished value above has that anchor"
            raise Fault(error("bad-yaml", message, f"if it is text, {_QUOTE_IT}", span))
        anchor = self._anchors[name]
        self._count_values(anchor.values, depth + anchor.height, span)
        return anchor.node

    def _count_values(self, values: int, depth: int, span: Span) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if depth > limits.YAML_DEPTH:
            raise too_deep(span)
        if self._values > limits.YAML_ALIASED_VALUES:
            message = (
                f"with its aliases written out, the file passes the limit of {limits.YAML_ALIASED_VALUES:,} values"
            )
            raise Fault(error("over-limit", message, "use fewer aliases, and keep big tables in CSV", span))

    def _items(self, depth: int, label: str) -> tuple[Node, ...]:
        items, ends = [], []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.append(self._node(event, depth + 1, label, None))
            if isinstance(event, yaml.ScalarEvent) and not event.style and event.value[-1:].isdigit():
                ends.append((items[-1], self._text_after(event)[:5]))
        self._check_thousands(ends)
        return tuple(items)

    def _check_thousands(self, ends: list[tuple[Node, str]]) -> None:
        """Ask about `[1,000, 2,500]`, given items and the text after each. `[100,200,300]` is plainly three."""
        spaced = any(after.startswith(", ") for _, after in ends)
        for item, after in ends:
            if (number := _THOUSANDS.match(item.text() + after)) and (spaced or number[0].endswith("000")):
                message = f"YAML takes {number[0]} for two items"
                hint = "if it is one number, put it in quotes; if it is two, put a space after the comma"
                self._collector.add(warning("assumed-number", message, hint, item.span))
                return

    def _entries(self, depth: int, in_braces: bool) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key = self._node(event, depth + 1, "", None)
            if not isinstance(key.value, str):
                raise Fault(error("bad-yaml", "YAML takes these brackets for a key", _QUOTE_IT, key.span))
            value = self._node(next(self._events), depth + 1, key.value, key.span)
            if in_braces and value.value == "" and not self._text_after(event).lstrip().startswith(":"):
                message = f"{quoted(key.value)} stands alone between braces, so YAML takes it for a key"
                self._collector.add(
                    error("bad-yaml", message, "put text that holds a comma or braces in quotes", key.span)
                )
            elif key.value == "<<":
                for source in value.value if isinstance(value.value, tuple) else (value,):
                    merged.update({name: node for name, node in source.entries().items() if name not in merged})
            elif key.value in entries:
                self._collector.add(repeated_key(key.value, entries[key.value], key.span))
            else:
                entries[key.value] = value
        return merged | entries

    def _text_after(self, event: Any) -> str:
        end = event.end_mark
        return str(self._lines[end.line][end.column : end.column + 200]) if end.line < len(self._lines) else ""

    def _scalar(self, event: yaml.ScalarEvent, span: Span) -> str:
        """Its text, after catching unquoted text that does not mean what it seems to."""
        if event.style:
            return event.value
        after = self._text_after(event)
        if not event.value and (color := _COLOR.match(after)):
            message = f"{color[1]} has no quotes, so YAML takes it for a comment"
            self._collector.add(error("bad-yaml", message, f'write "{color[1]}"', span))
            return color[1]
        if comment := _TIGHT_COMMENT.match(after):
            hint = f"{_QUOTE_IT}, or put a space after the # if it is a comment"
            self._collector.add(warning("unclear-yaml", f"YAML takes {quoted(comment[1])} for a comment", hint, span))
        elif event.value in ("null", "~"):
            hint = "write nothing for a blank, or put it in quotes if it is the text"
            self._collector.add(
                warning("unclear-yaml", f"{event.value} is read as text and not as a blank", hint, span)
            )
        return event.value


def _syntax_fault(problem: yaml.YAMLError, text: str, lines: list[str], file: str) -> Fault:
    if isinstance(problem, yaml.MarkedYAMLError) and problem.problem_mark is not None:
        if "nesting depth" in (problem.problem or ""):
            return too_deep(Span(file, problem.problem_mark.line + 1))
        line, message, hint = _explain_error(problem, lines)
        column = problem.problem_mark.column + 1 if line == problem.problem_mark.line else None
        return Fault(error("bad-yaml", message, hint, Span(file, line + 1, column)))
    odd = _UNPRINTABLE.search(text)
    at = Span(file, text.count("\n", 0, odd.start()) + 1 if odd else None)
    what = f"the control character U+{ord(odd[0]):04X}" if odd else "a character in this file"
    return Fault(error("bad-yaml", f"YAML does not allow {what}", "retype the line without it", at))


def _explain_error(problem: yaml.MarkedYAMLError, lines: list[str]) -> tuple[int, str, str]:
    """The line at fault from 0, which is often above the one where the parser gave up, a message and a hint."""
    last = max((number for number, line in enumerate(lines) if line.strip()), default=0)
    stop = min(problem.problem_mark.line if problem.problem_mark else 0, last)
    start = min(problem.context_mark.line, stop) if problem.context_mark else stop
    context, complaint = problem.context or "", problem.problem or ""
    if "escape" in complaint or "hexdecimal" in complaint:
        return stop, "a backslash between double quotes starts an escape", "use single quotes, or / in a path"
    if "quoted scalar" in context:
        return start, "a quote opens here and never closes", "close it"
    if "flow" in context:
        return _explain_brackets(lines, start, stop, context)
    above = next((n for n in range(stop - 1, -1, -1) if lines[n].strip()[:1] not in ("", "#")), stop)
    for number in (start,) if "simple key" in context else (stop, above):
        for pattern, message, hint in _COMMON_MISTAKES:
            if re.match(pattern, lines[number][:500]):
                return number, message, hint
    if "simple key" in context:
        return start, "this line has no colon", "write key: value, or indent it further if it goes on from above"
    for number in range(start, stop):
        if re.search(r"[:-] +(\"[^\"]*|'[^']*)$", lines[number][:500]) and re.search("[\"']", lines[stop]):
            return number, "a quote opens here and does not close on its line", "close it"
    if "mapping values" in complaint and ":" not in lines[above]:
        return above, "this line has no colon", "end a key with a colon"
    if "mapping values" in complaint or "block" in context or "document start" in complaint:
        return stop, "this line does not line up with those above", "indent keys of one level by the same spaces"
    return stop, f"this is not YAML: {complaint}", f"check the line's indent and brackets, or {_QUOTE_IT}"


def _explain_brackets(lines: list[str], start: int, stop: int, context: str) -> tuple[int, str, str]:
    for number in range(max(0, start - 1) if "node" in context else start, stop + 1):
        if color := re.search(r"[:,\[] *(#\w+)", _QUOTED.sub("", lines[number][:500])):
            return number, f"{color[1]} has no quotes, so YAML takes it for a comment", f'write "{color[1]}"'
    hint = "close the bracket, put commas between its items, and put text that holds : , [ ] { } or ? in quotes"
    return start, "what is in brackets here cannot be read", hint
