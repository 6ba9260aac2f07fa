"""The content of a text element: its stretches of characters, their styles, and where the pen is moved."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from cardgen import limits
from cardgen.render.problem import Problem
from cardgen.render.svg.attributes import unsupported
from cardgen.render.svg.parsing import refuse_depth
from cardgen.render.svg.setting import Setting
from cardgen.render.svg.walk import Site, Walk
from cardgen.render.type.fontbook import FontBook
from cardgen.render.type.style import Style

_INSIDE = ("a", "flowDiv", "flowPara", "flowSpan", "textPath", "tspan")
_SHIFTS = {"super": 0.35, "sub": -0.2}
_CASES: dict[str, Callable[[str], str]] = {
    "uppercase": str.upper,
    "lowercase": str.lower,
    "capitalize": lambda text: re.sub(r"(?<![\w'’])\w", lambda letter: letter[0].title(), text),
}
_PLAIN = {
    "writing-mode": ("lr", "lr-tb", "horizontal-tb"),
    "text-decoration": ("none",),
    "text-decoration-line": ("none",),
    "font-variant": ("normal",),
    "font-variant-caps": ("normal",),
    "word-spacing": ("normal", "0", "0px"),
    "shape-subtract": ("none",),
    "rotate": ("0",),
    "textLength": (),
}


@dataclass(slots=True)
class TextSpan:
    """Its style's `scale` is the font size. `moves` holds the x, y, dx and dy that come before it."""

    text: str
    style: Style
    setting: Setting
    rise: float
    moves: dict[str, float] = field(default_factory=dict)


class Spans:
    """In `flowed` text, positions are only a drawing program's note of where its own lines fell."""

    def __init__(self, site: Site, walk: Walk, fonts: FontBook, flowed: bool) -> None:
        self.spans: list[TextSpan] = []
        self.problems: list[Problem] = []
        self._walk, self._fonts, self._flowed = walk, fonts, flowed
        self._moves: list[dict[str, list[float]]] = []
        self._outer, self._after_space = site.setting, True
        self._read(site.element, site.setting, 0, 0)
        if self.spans and not _keeps_spaces(self.spans[-1].setting):
            self.spans[-1].text = self.spans[-1].text.rstrip(" ")

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    def leading(self, span: TextSpan) -> float:
        """In the span's em. No line is lower than the text object's own, which is why Inkscape often makes that 0."""
        own = 0 if self._outer.inherited.get("line-height") in ("0", "0%") else self._outer.leading
        return max(span.setting.leading, own * self._outer.font_size / span.style.scale)

    def _read(self, element: Element, setting: Setting, rise: float, depth: int) -> None:
        if depth > limits.SVG_DEPTH:
            refuse_depth(self._walk.tree.lines[element])
        own = self._walk.attributes(element).values
        given = {**setting.inherited, **own}
        if depth and "opacity" in own:
            setting = setting.faded(float(own["opacity"]))
        for name, plain in _PLAIN.items():
            if name in given and given[name] not in plain:
                self.problems.append(unsupported(f"{name} on text", "remove it, or turn the text into a path"))
        if self._flowed and setting.inherited.get("text-align") == "justify":
            self.problems.append(unsupported("justified text", "align it left, right or center"))
        shift = given.get("baseline-shift", "")
        rise += _SHIFTS.get(shift, 0) * setting.font_size or setting.length(shift, setting.font_size)
        self._moves.append({} if self._flowed else _positions(given, setting))
        self._add(element.text, setting, rise)
        for child in element:
            if child.tag in _INSIDE and (inner := self._walk.attributes(child)).values.get("display") != "none":
                typed_line = child.tag == "flowPara" or (self._flowed and child.get("sodipodi:role") == "line")
                if typed_line and self.spans:
                    self.spans.append(TextSpan("\u2028", self.spans[-1].style, setting, rise))
                    self._after_space = True
                self._read(child, setting.within(inner), rise, depth + 1)
            self._add(child.tail, setting, rise)
        self._moves.pop()

    def _add(self, written: str | None, setting: Setting, rise: float) -> None:
        text = self._spaced(written or "", setting)
        if not text or setting.font_size < 1e-6:
            return
        text = _CASES.get(setting.inherited.get("text-transform", ""), str)(text)
        style = setting.style(self._fonts, self.problems)._replace(scale=setting.font_size)
        while text:
            moves = {name: rest.pop(0) for level in self._moves for name, rest in level.items() if rest}
            more = any(rest for level in self._moves for rest in level.values())
            self.spans.append(TextSpan(text[:1] if more else text, style, setting, rise, moves))
            text = text[1:] if more else ""

    def _spaced(self, text: str, setting: Setting) -> str:
        if setting.inherited.get("white-space", "").startswith("pre"):
            if self._flowed:
                return text
            text = re.sub(r"\n(?=\s{0,200}\S)", "\u2028", text)  # Figma also ends a line that it has placed with one.
        if _keeps_spaces(setting):
            return re.sub("[\t\n]", " ", text)
        text = re.sub("[ \t\n]+", " ", text)
        text = text.lstrip(" ") if self._after_space else text
        self._after_space = text.endswith(" ") if text else self._after_space
        return text


def _keeps_spaces(setting: Setting) -> bool:
    return setting.inherited.get("xml:space") == "preserve" or setting.inherited.get("white-space", "")[:3] == "pre"


def _positions(given: dict[str, str], setting: Setting) -> dict[str, list[float]]:
    return {
        name: [
            setting.length(word, setting.viewport[name[-1] == "y"]) for word in given[name].replace(",", " ").split()
        ]
        for name in ("x", "y", "dx", "dy")
        if name in given
    }
