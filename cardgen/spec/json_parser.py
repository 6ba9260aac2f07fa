"""Parses JSON into nodes, with numbers as they are typed and the place of every value."""

import json
import re
from collections.abc import Iterator

from cardgen import limits
from cardgen.diagnostics import DiagnosticCollector, Fault, Span, error
from cardgen.model.node import Node
from cardgen.spec.keys import repeated_key
from cardgen.spec.yaml_parser import too_deep

# Only run on text that the json module has accepted, so commas and colons need no attention.
_TOKEN = re.compile(r'"|[\[\]{}\n]|[^\s\[\]{}:,"]+')
_SURROGATE = re.compile("[\ud800-\udfff]")
_Token = tuple[str, str, Span]


def parse_json(text: str, file: str, collector: DiagnosticCollector) -> Node:
    """The file's top value, with `null` as blank. Raises Fault for broken JSON."""
    decoder = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, object_pairs_hook=len)
    try:
        decoder.decode(text)
    except json.JSONDecodeError as problem:
        hint = "put keys and text in double quotes, and commas between items but not after the last"
        if problem.msg == "Extra data":
            hint = "put all the rows in one list: [{...}, {...}]"
        message = f"this is not JSON: {problem.msg.removesuffix(' at').lower()}"
        raise Fault(error("bad-table", message, hint, Span(file, problem.lineno, problem.colno))) from None
    except RecursionError:
        raise too_deep(Span(file)) from None
    tokens = _tokens(text, file, decoder)
    return _node(next(tokens), tokens, 1, "", None, collector)


def _tokens(text: str, file: str, decoder: json.JSONDecoder) -> Iterator[_Token]:
    """Each bracket or value: its first character, its text and its place."""
    position, line, line_start, values = 0, 1, 0, 0
    while match := _TOKEN.search(text, position):
        word, position = match[0], match.end()
        if word == "\n":
            line, line_start = line + 1, position
            continue
        span = Span(file, line, match.start() - line_start + 1)
        if (values := values + 1) > limits.YAML_ALIASED_VALUES:
            message = f"the file passes the limit of {limits.YAML_ALIASED_VALUES:,} values"
            raise Fault(error("over-limit", message, "keep big tables in CSV", span))
        if word == '"':
            value, position = decoder.raw_decode(text, match.start())
            if _SURROGATE.search(value):
                raise Fault(error("bad-table", "this text holds half of an escaped character", "retype it", span))
            line += text.count("\n", match.start(), position)
            yield word, value, span
        else:
            yield word[0], "" if word == "null" else word, span


def _node(
    token: _Token, tokens: Iterator[_Token], depth: int, label: str, key: Span | None, collector: DiagnosticCollector
) -> Node:
    sign, text, span = token
    if depth > limits.YAML_DEPTH:
        raise too_deep(span)
    if sign == "[":
        items = []
        while (token := next(tokens))[0] != "]":
            items.append(_node(token, tokens, depth + 1, label, None, collector))
        return Node(tuple(items), span, label, key)
    if sign == "{":
        entries: dict[str, Node] = {}
        while (token := next(tokens))[0] != "}":
            _, name, at = token
            value = _node(next(tokens), tokens, depth + 1, name, at, collector)
            if entries.setdefault(name, value) is not value:
                collector.add(repeated_key(name, entries[name], at))
        return Node(entries, span, label, key)
    return Node(text, span, label, key)
