"""Reads the content of a text element: its characters, their styles and their positions."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from cardgen import limits
from cardgen.render.problems import Problem
from cardgen.render.svg.allowlist import MARKUP
from cardgen.render.svg.attributes import unsupported
from cardgen.render.svg.inherited import InheritedStyle
from cardgen.render.svg.parse import refuse_depth
from cardgen.render.svg.split import Slot, SvgSplitter
from cardgen.render.text.checks import read_markup
from cardgen.render.text.line_breaking import Typesetter
from cardgen.render.text.markup import Emphasis, MarkupReader
from cardgen.render.text.style import Style, StyledText
from cardgen.units import MM_PER_POINT

_TEXT_CHILDREN = ("a", "flowDiv", "flowPara", "flowSpan", "textPath", "tspan")
_HTML_TAGS = ("b", "br", "em", "i", "p", "span", "strong", "sub", "sup", "u")
_SHIFTS = {"super": 0.35, "sub": -0.2}
_CASES: dict[str, Callable[[str], str]] = {
    "uppercase": str.upper,
    "lowercase": str.lower,
    "capitalize": lambda text: re.sub(r"(?<![\w'’])\w", lambda letter: letter[0].title(), text),
}
_NEUTRAL_VALUES = {
    "writing-mode": ("lr", "lr-tb", "horizontal-tb"),
    "word-spacing": ("normal", "0", "0px"),
    "shape-subtract": ("none",),
    "rotate": ("0",),
    "textLength": (),
}
_OTHER_DECORATIONS = re.compile("overline|line-through|double|dotted|dashed|wavy")
_EMPHASIS = re.compile(r"([0-9]{1,9})-([0-9]{1,9})(b?)(i?)")


@dataclass(slots=True)
class TextSpan:
    """Characters in one style, whose `scale` is the font size.

    `moves` has the x, y, dx and dy that come before them.
    """

    text: str
    style: Style
    inherited: InheritedStyle
    rise: float
    moves: dict[str, float] = field(default_factory=dict)
    icon: bool = False
    """Whether `text` is an icon's name."""

    @property
    def piece(self) -> StyledText:
        return StyledText(self.text, self.style, self.icon)


class TextSpans:
    """The spans of one text element.

    In `flowed` text, positions are ignored: they only say where a drawing program's own lines fell.
    """

    def __init__(self, slot: Slot, splitter: SvgSplitter, typesetter: Typesetter, flowed: bool) -> None:
        self.spans: list[TextSpan] = []
        self.problems: list[Problem] = []
        self._splitter, self._typesetter, self._flowed = splitter, typesetter, flowed
        self.text = ""
        """As it was typed, with any markup."""
        self._moves: list[dict[str, list[float]]] = []
        self._outer, self._after_space = slot.inherited, True
        self._read(slot.element, slot.inherited, 0, 0)
        if self.spans and not _keeps_spaces(self.spans[-1].inherited):
            self.spans[-1].text = self.spans[-1].text.rstrip(" ")
            self.text = self.text.rstrip(" ")

    def leading(self, span: TextSpan) -> float:
        """A span's line height, in its em.

        No line is lower than the text object's own line height, which is why Inkscape often makes that 0. An object
        that is given no font size has none: programs disagree on the default.
        """
        outer = self._outer.properties
        own = self._outer.leading if "font-size" in outer and outer.get("line-height") not in ("0", "0%") else 0
        return max(span.inherited.leading, own * self._outer.font_size / span.style.scale)

    def _read(self, element: Element, inherited: InheritedStyle, rise: float, depth: int) -> None:
        if depth > limits.SVG_DEPTH:
            refuse_depth(self._splitter.tree.lines[element])
        own = self._splitter.attributes(element).values
        given = {**inherited.properties, **own}
        if depth and "opacity" in own:
            inherited = inherited.faded(float(own["opacity"]))
        for name, neutral in _NEUTRAL_VALUES.items():
            if name in given and given[name] not in neutral:
                self.problems.append(unsupported(f"{name} on text", "remove it, or turn the text into a path"))
        if found := _OTHER_DECORATIONS.search(given.get("text-decoration-line", "") + given.get("text-decoration", "")):
            self.problems.append(unsupported(f"the text-decoration {found[0]}", "use a plain underline, or draw it"))
        shift = given.get("baseline-shift", "")
        rise += _SHIFTS.get(shift, 0) * inherited.font_size or inherited.length(shift, inherited.font_size)
        self._moves.append({} if self._flowed else _positions(given, inherited))
        self._add(element.text, inherited, rise, element.get(MARKUP))
        for child in element:
            if (
                child.tag in _TEXT_CHILDREN
                and (inner := self._splitter.attributes(child)).values.get("display") != "none"
            ):
                typed_line = child.tag == "flowPara" or (self._flowed and child.get("sodipodi:role") == "line")
                if typed_line and self.spans:
                    self.spans.append(TextSpan("\u2028", self.spans[-1].style, inherited, rise))
                    self.text, self._after_space = self.text + "\u2028", True
                self._read(child, inherited.within(inner), rise, depth + 1)
            elif child.tag in _HTML_TAGS:
                self.problems.append(
                    unsupported(f"HTML's <{child.tag}> in a text", "use <tspan>, or text() with markup")
                )
            self._add(child.tail, inherited, rise)
        self._moves.pop()

    def _add(self, written: str | None, inherited: InheritedStyle, rise: float, emphasis: str | None = None) -> None:
        """Add a stretch of text. It is markup if it comes with its `emphasis`, which may be blank."""
        cased = _CASES.get(inherited.properties.get("text-transform", ""), str)
        is_markup = emphasis is not None and len(written or "") <= limits.TEXT_CHARACTERS
        text = written or "" if is_markup else cased(self._apply_white_space(written or "", inherited))
        if not text or inherited.font_size < 1e-6:
            return
        self.text += text
        style = inherited.text_style(self._typesetter, self.problems)._replace(scale=inherited.font_size)
        if not is_markup:
            self._add_piece(StyledText(text, style), inherited, rise)
            return
        reader = MarkupReader(self._typesetter.styles, inherited.paint, MM_PER_POINT / (inherited.matrix.scale or 1))
        stretches = [Emphasis(int(a), int(b), bool(c), bool(d)) for a, b, c, d in _EMPHASIS.findall(emphasis or "")]
        for piece in read_markup(reader, text, style, stretches, self.problems):
            words = piece.text if piece.icon else cased(self._apply_white_space(piece.text, inherited))
            self._after_space &= not piece.icon
            self._add_piece(piece._replace(text=words), inherited, rise)

    def _add_piece(self, piece: StyledText, inherited: InheritedStyle, rise: float) -> None:
        """Add it as one span, or as one for each letter that has a position of its own."""
        text, style, icon = piece
        while text:
            moves = {name: rest.pop(0) for level in self._moves for name, rest in level.items() if rest}
            more = not icon and any(rest for level in self._moves for rest in level.values())
            self.spans.append(TextSpan(text[:1] if more else text, style, inherited, rise, moves, icon))
            text = text[1:] if more else ""

    def _apply_white_space(self, text: str, inherited: InheritedStyle) -> str:
        if inherited.properties.get("white-space", "").startswith("pre"):
            if self._flowed:
                return text
            text = re.sub(r"\n(?=\s{0,200}\S)", "\u2028", text)  # Figma also ends a line that it has placed with one.
        if _keeps_spaces(inherited):
            return re.sub("[\t\n]", " ", text)
        text = re.sub("[ \t\n]+", " ", text)
        text = text.lstrip(" ") if self._after_space else text
        self._after_space = text.endswith(" ") if text else self._after_space
        return text


def _keeps_spaces(inherited: InheritedStyle) -> bool:
    return (
        inherited.properties.get("xml:space") == "preserve" or inherited.properties.get("white-space", "")[:3] == "pre"
    )


def _positions(given: dict[str, str], inherited: InheritedStyle) -> dict[str, list[float]]:
    return {
        name: [
            inherited.length(word, inherited.viewport[name[-1] == "y"])
            for word in given[name].replace(",", " ").split()
        ]
        for name in ("x", "y", "dx", "dy")
        if name in given
    }
