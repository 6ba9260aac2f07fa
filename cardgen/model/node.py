"""A YAML value that keeps its text and its place. Engines read their `settings` through it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from cardgen.diagnostics import Diagnostic, Fault, Span, error, quoted, suggest
from cardgen.model.table import parse_flag, parse_list, parse_whole

Plain: TypeAlias = "str | list[Plain] | dict[str, Plain]"


class Node(NamedTuple):
    """Text, a list or a mapping. `key` is where a mapping's value was named, and `label` is that name.

    The accessors raise Fault when the value has another shape.
    """

    value: "str | tuple[Node, ...] | Mapping[str, Node]"
    span: Span
    label: str = ""
    key: Span | None = None

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.bad("must be a single value", f"write it as {self.label}: VALUE, in quotes if need be")
        return self.value

    def whole(self, least: int = 0) -> int:
        number = parse_whole(self.text())
        if number is None or number < least:
            raise self.invalid(f"write a whole number, {least} or more")
        return number

    def flag(self) -> bool:
        flag = parse_flag(self.text())
        if flag is None:
            raise self.invalid("write true or false")
        return flag

    def items(self) -> "tuple[Node, ...]":
        """A list's items. Plain text is a list too, separated by commas."""
        if isinstance(self.value, str):
            return tuple(Node(word, self.span, self.label) for word in parse_list(self.value))
        if not isinstance(self.value, tuple):
            raise self.bad("must be a list", f"write it as {self.label}: [first, second]")
        return self.value

    def entries(self) -> "Mapping[str, Node]":
        """A mapping's entries. A key with nothing after it has none."""
        if self.value == "":
            return {}
        if isinstance(self.value, str | tuple):
            raise self.bad("must hold keys and values", f"write it as {self.label}: {{key: value}}")
        return self.value

    def unknown_keys(self, known: Iterable[str]) -> list[Diagnostic]:
        """An error for each of a mapping's keys that is not among `known`."""
        keys = list(known)
        where = f" in {quoted(self.label)}" if self.label else ""
        return [
            error("unknown-key", f"unknown key {quoted(name)}{where}", suggest(name, keys), node.key or node.span)
            for name, node in self.entries().items()
            if name not in keys
        ]

    def bad(self, problem: str, hint: str) -> Fault:
        """The fault to raise for a wrong value; `problem` continues a sentence that starts with its name."""
        subject = quoted(self.label) if self.label else "this value"
        return Fault(error("bad-value", f"{subject} {problem}", hint, self.span))

    def invalid(self, hint: str) -> Fault:
        """The fault to raise for text that is not among the allowed values."""
        return self.bad(f"cannot be {quoted(self.text())}", hint)

    def plain(self) -> Plain:
        if isinstance(self.value, str):
            return self.value
        if isinstance(self.value, tuple):
            return [item.plain() for item in self.value]
        return {name: node.plain() for name, node in self.value.items()}
