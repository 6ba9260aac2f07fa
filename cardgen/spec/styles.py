"""Reads the `styles` of game.yaml. Their fonts and colors are checked where text is set."""

import re

from cardgen import limits
from cardgen.diagnostics import DiagnosticCollector, Fault, error, quoted, suggest
from cardgen.model.node import Node
from cardgen.model.table import parse_whole
from cardgen.model.text_style import FEATURES_HINT, WEIGHTS, Features, NamedStyle, parse_features
from cardgen.spec import keys
from cardgen.spec.keys import Section, repeated_key

_NAME = re.compile(r"[^\W\d][\w-]{0,59}")
_SIZE = re.compile(r"([0-9]{1,3}(?:\.[0-9]{1,3})?) ?(%|pt)?")


def read_styles(node: Node, collector: DiagnosticCollector) -> tuple[NamedStyle, ...]:
    """The styles that can be read. Raises Fault if they are no mapping, or pass the limit."""
    styles: dict[str, NamedStyle] = {}
    for name, value in node.entries().items():
        with collector.attempt():
            at = value.key or value.span
            if not _NAME.fullmatch(name):
                hint = "name it with letters, digits and hyphens, and a letter first"
                raise Fault(error("bad-value", f"a style cannot be called {quoted(name)}, as that is no tag", hint, at))
            if twin := styles.get(name.casefold()):
                raise Fault(repeated_key(name, node.entries()[twin.name], at))
            styles[name.casefold()] = _read_style(name, Section(value, keys.STYLE, collector))
    if sum(1 + len(style.words) for style in styles.values()) > limits.STYLE_WORDS:
        message = f"the styles and their words pass the limit of {limits.STYLE_WORDS:,}"
        raise Fault(error("over-limit", message, "list fewer words", node.span))
    return tuple(styles.values())


def _read_style(name: str, section: Section) -> NamedStyle:
    share, points = section.get("size", _read_size) or (1, 0)
    return NamedStyle(
        name=name,
        span=section.span,
        font=section.get("font", Node.text) or "",
        weight=section.get("weight", _read_weight) or 0,
        italic=section.get("italic", Node.flag),
        fill=section.get("fill", _read_fill) or "",
        share=share,
        points=points,
        underline=section.get("underline", Node.flag),
        features=section.get("features", _read_features) or (),
        words=section.get("words", _read_words) or (),
    )


def _read_size(node: Node) -> tuple[float, float]:
    """A share of the size around, and points if they are given."""
    found = _SIZE.fullmatch(node.text().strip().lower())
    if not found or float(found[1]) < 2:
        hint = "write a share of the text's size, like 85%, or points, like 8pt"
        raise node.invalid(hint)
    return (float(found[1]) / 100, 0) if found[2] == "%" else (1, float(found[1]))


def _read_weight(node: Node) -> int:
    word = node.text().strip().lower().replace("-", "")
    weight = WEIGHTS.get(word) or parse_whole(word) or 0
    if not 100 <= weight <= 1000:
        raise node.invalid(suggest(word, [*WEIGHTS, "a number from 100 to 900"]))
    return weight


def _read_fill(node: Node) -> str:
    if not node.text().strip():
        raise node.bad("is blank", 'put a color in quotes, like "#b3261e": without them, # starts a comment')
    return node.text().strip()


def _read_features(node: Node) -> Features:
    text = " ".join(item.text() for item in node.items())
    features = parse_features(text)
    if features is None:
        raise node.bad(f"cannot be {quoted(text)}", FEATURES_HINT)
    return features


def _read_words(node: Node) -> tuple[str, ...]:
    return tuple(word for item in node.items() if (word := item.text().strip()))
