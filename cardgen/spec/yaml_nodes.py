"""YAML text to nodes. Every scalar stays the text that was typed, and keeps its place."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

import yaml

from cardgen import limits
from cardgen.diagnostics import Fault, Span, error, quoted, warning
from cardgen.model.node import Node
from cardgen.spec.keys import repeated_key
from cardgen.spec.report import Report
from cardgen.spec.yaml_faults import QUOTE_IT, syntax_fault, too_deep

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_COLOR = re.compile(r"\s*(#(?:[0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8}))\s*(?:$|#)")
_TIGHT_COMMENT = re.compile(r" (#[^\s#].*)")
_CHARACTERS_A_VALUE = 50


class _Anchor(NamedTuple):
    node: Node
    values: int
    height: int


def parse_yaml(text: str, file: str, report: Report) -> Node:
    """Raises Fault for broken YAML. Repeated keys, and text that YAML would swallow, go to the report."""
    lines = re.split("[\n\x85\u2028\u2029]", text)
    before = len(report.diagnostics)
    try:
        return _Composer(text, lines, file, report).document()
    except (yaml.YAMLError, Fault) as problem:
        fault = problem if isinstance(problem, Fault) else syntax_fault(problem, text, lines, file)
        # What was said of the broken line while it was half read follows from the break.
        report.diagnostics[before:] = [d for d in report.diagnostics[before:] if d.line != fault.diagnostic.line]
        raise fault from None


class _Composer:
    """Builds nodes from the parser's events, and not with `yaml.compose`, to stop at a limit before it is costly."""

    def __init__(self, text: str, lines: list[str], file: str, report: Report) -> None:
        self._events = yaml.parse(text, _LOADER)
        self._lines = lines
        self._file = file
        self._report = report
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
            return replace(self._alias(event.anchor or "", depth, span), label=label, key=key)
        if event.tag and not event.tag.startswith("tag:yaml.org,2002:"):
            self._report.add(error("bad-yaml", f"YAML takes {quoted(event.tag)} for a tag", QUOTE_IT, span))
        values, deepest, self._deepest = self._values, self._deepest, 0
        self._spend(1, depth, span)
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
            raise Fault(error("bad-yaml", message, f"if it is text, {QUOTE_IT}", span))
        anchor = self._anchors[name]
        self._spend(anchor.values, depth + anchor.height, span)
        return anchor.node

    def _spend(self, values: int, depth: int, span: Span) -> None:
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
        items = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.append(self._node(event, depth + 1, label, None))
        return tuple(items)

    def _entries(self, depth: int, in_braces: bool) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key = self._node(event, depth + 1, "", None)
            if not isinstance(key.value, str):
                raise Fault(error("bad-yaml", "YAML takes these brackets for a key", QUOTE_IT, key.span))
            value = self._node(next(self._events), depth + 1, key.value, key.span)
            if in_braces and value.value == "" and not self._after(event).lstrip().startswith(":"):
                message = f"{quoted(key.value)} stands alone between braces, so YAML takes it for a key"
                self._report.add(
                    error("bad-yaml", message, "put text that holds a comma or braces in quotes", key.span)
                )
            elif key.value == "<<":
                for source in value.value if isinstance(value.value, tuple) else (value,):
                    merged.update({name: node for name, node in source.entries().items() if name not in merged})
            elif key.value in entries:
                self._report.add(repeated_key(key.value, entries[key.value], key.span))
            else:
                entries[key.value] = value
        return merged | entries

    def _after(self, event: Any) -> str:
        end = event.end_mark
        return str(self._lines[end.line][end.column : end.column + 200]) if end.line < len(self._lines) else ""

    def _scalar(self, event: yaml.ScalarEvent, span: Span) -> str:
        """Its text, after catching unquoted text that does not mean what it seems to."""
        if event.style:
            return event.value
        after = self._after(event)
        if not event.value and (color := _COLOR.match(after)):
            message = f"{color[1]} has no quotes, so YAML takes it for a comment"
            self._report.add(error("bad-yaml", message, f'write "{color[1]}"', span))
            return color[1]
        if comment := _TIGHT_COMMENT.match(after):
            hint = f"{QUOTE_IT}, or put a space after the # if it is a comment"
            self._report.add(warning("unclear-yaml", f"YAML takes {quoted(comment[1])} for a comment", hint, span))
        elif event.value in ("null", "~"):
            hint = "write nothing for a blank, or put it in quotes if it is the text"
            self._report.add(warning("unclear-yaml", f"{event.value} is read as text and not as a blank", hint, span))
        return event.value
