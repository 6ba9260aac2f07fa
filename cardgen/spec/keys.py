"""Lists the keys of game.yaml, and reads a mapping that may hold only known keys."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import TypeVar

from cardgen.diagnostics import Diagnostic, DiagnosticCollector, Span, error, nearest, quoted
from cardgen.model.node import Node

SCHEMA = Path(__file__).with_name("game.schema.json")
"""The same keys as a JSON Schema, for editors."""

GAME = (
    "format",
    "name",
    "rules",
    "decks",
    "boards",
    "pages",
    "settings",
    "values",
    "connectors",
    "rulebook",
    "fonts",
    "icons",
    "styles",
    "languages",
    "translations",
    "aims",
    "ignore",
)
DECK = ("cards", "total", "size", "shape", "corner", "piece", "front", "back", "variants", "safe", "thickness", "box")
BOARD = ("size", "count", "grid", "front")
PAGE = ("size", "count", "front")
GRID = ("shape", "columns", "rows", "cell")
PICTURES = ("picture", "bleed", "turn")
TABLE = ("file", "sheet", "columns", "header", "encoding", "where", "url")
STYLE = ("font", "weight", "italic", "fill", "size", "underline", "features", "words")
CONNECTOR = ("kinds", "sides", "meets", "pairs", "tile", "turns", "ports", "paths", "regions", "prove")
FILL = ("fill", "border")

T = TypeVar("T")
_SURELY_MEANT = 0.75


class Section:
    """A mapping with known keys. Raises Fault if the node is no mapping; other faults go to the collector.

    A plainly mistyped key is reported and then read as the key that was meant, so that it causes no more errors.
    """

    def __init__(self, node: Node, known: Sequence[str], collector: DiagnosticCollector) -> None:
        self.node = node
        self.entries = {key: value for key, value in node.entries().items() if key in known}
        self.failed: set[str] = set()
        """Keys that are missing or could not be read."""
        self._collector = collector
        self._suggested: set[str] = set()
        for typed, value in node.entries().items():
            if typed not in known:
                collector.add(*node._replace(value={typed: value}).unknown_keys(known))
                if (meant := nearest(typed, known)) and meant not in self.entries:
                    self._suggested.add(meant)
                    if is_typo(typed, meant):
                        self.entries[meant] = value

    @property
    def span(self) -> Span:
        return self.node.key or self.node.span

    @property
    def spans(self) -> dict[str, Span]:
        return {key: value.span for key, value in self.entries.items()}

    def get(self, key: str, read: Callable[[Node], T]) -> T | None:
        """The value of an optional key, or None if it is absent or wrong."""
        if key not in self.entries:
            return None
        with self._collector.attempt():
            return read(self.entries[key])
        self.failed.add(key)
        return None

    def need(self, key: str, read: Callable[[Node], T], example: str) -> T | None:
        """The value of a required key, or None if it is absent or wrong."""
        if key not in self.entries:
            self.failed.add(key)
            if key not in self._suggested:
                owner = quoted(self.node.label) if self.node.label else "the game"
                self._collector.add(error("missing-key", f'{owner} has no "{key}"', f"add {key}: {example}", self.span))
        return self.get(key, read)


def is_typo(typed: str, meant: str) -> bool:
    """Whether `typed` is so close to `meant` that it surely stands for it."""
    return SequenceMatcher(None, typed[:100].lower(), meant[:100]).ratio() >= _SURELY_MEANT


def repeated_key(name: str, first: Node, at: Span) -> Diagnostic:
    """The error for a key at `at` that its mapping already has."""
    message = f"the key {quoted(name)} is already on line {(first.key or first.span).line}"
    return error("repeated-key", message, "keep one of the two; if a new row starts here, put a dash before it", at)
