"""What an element inherits from those around it, and what that means for text."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from cardgen.render.matrix import IDENTITY, Matrix, number
from cardgen.render.problems import Problem
from cardgen.render.svg import allowlist, values
from cardgen.render.svg.attributes import Attributes, unsupported, write_attributes
from cardgen.render.svg.features import css_features
from cardgen.render.text.fonts import DEFAULT_FAMILY, unknown_font
from cardgen.render.text.line_breaking import Typesetter
from cardgen.render.text.style import Paint, Style
from cardgen.units import Size

_NAMED_WEIGHTS = {"bold": 700, "bolder": 700, "lighter": 300}


@dataclass(frozen=True, slots=True)
class InheritedStyle:
    """The properties and transform that are in force at an element.

    `matrix` goes from here to the face's mm. A length's `mm` is `per_mm` units, and its 100% is `viewport`.
    """

    viewport: Size
    per_mm: float
    matrix: Matrix = IDENTITY
    properties: Mapping[str, str] = field(default_factory=dict)
    font_size: float = 16
    clip: Matrix | None = None
    """Within a clip path, what goes from here to the clip path's own units."""
    page_length: float = 0
    """Within a pattern, mask or marker, whose printed size only its users know: the page's longer side in mm."""

    def within(self, attributes: Attributes) -> "InheritedStyle":
        """What is in force inside an element that has these attributes."""
        if not attributes.inherited and attributes.matrix is IDENTITY:
            return self
        size = self.font_size
        if written := attributes.inherited.get("font-size"):
            size = max(self.length(written, size), 0)
        properties = {**self.properties, **attributes.inherited}
        clip = self.clip and self.clip @ attributes.matrix
        return InheritedStyle(
            self.viewport, self.per_mm, self.matrix @ attributes.matrix, properties, size, clip, self.page_length
        )

    def faded(self, opacity: float) -> "InheritedStyle":
        """The same, with its fill and stroke made fainter by `opacity`."""
        names = ("fill-opacity", "stroke-opacity")
        fainter = {name: number(float(self.properties.get(name, 1)) * opacity, 4) for name in names}
        return replace(self, properties={**self.properties, **fainter})

    def length(self, text: str | None, whole: float = 0, default: float = 0) -> float:
        """A length in this place's units, where `whole` is 100%. It is `default` if the text is no length."""
        with suppress(ValueError):
            return values.parse_measure(text or "", self.per_mm, whole, self.font_size)
        return default

    @property
    def hidden(self) -> bool:
        return self.properties.get("visibility") in ("hidden", "collapse")

    @property
    def leading(self) -> float:
        """The line height, in em."""
        written = self.properties.get("line-height", "")
        if re.fullmatch(r"\d{0,3}\.?\d+", written):
            return float(written) or 1.25
        return self.length(written, self.font_size) / (self.font_size or 1) or 1.25

    def paint(self, fill: str = "") -> Paint:
        """The paint for text here, with `fill` in place of the inherited one if it is given."""
        painting = {name: value for name, value in self.properties.items() if name in allowlist.PAINTING}
        fill = fill or painting.get("fill", "#000000")
        painting["fill"] = fill = painting.get("color", "#000000") if fill == "currentColor" else fill
        stroked = painting.get("stroke", "none") != "none"
        if fill.startswith("#") and not stroked and painting.get("fill-opacity", "1") == "1":
            red, green, blue = bytes.fromhex(fill[1:])
            return Paint.solid((red, green, blue))
        width = self.length(painting.get("stroke-width", "1"), self.viewport.width) if stroked else 0
        return Paint(write_attributes(painting), None, fill, width)

    def text_style(self, typesetter: Typesetter, problems: list[Problem], family: str = "") -> Style:
        """The style of text here, in `family` if it is given. A font that is not there is added to `problems`."""
        fonts = typesetter.fonts
        wanted = [name.strip(" '\"") for name in (family or self.properties.get("font-family", "")).split(",")]
        found = fonts.family([name for name in wanted if name])
        written = self.properties.get("font-weight", "")
        weight = int(written) if re.fullmatch("[1-9][0-9]{2}", written) else _NAMED_WEIGHTS.get(written, 400)
        italic = self.properties.get("font-style", "").startswith(("italic", "oblique"))
        if found is None and (named := fonts.by_postscript_name(wanted[0])):
            found, weight, italic = named
        if found is None:
            problems.append(unknown_font(wanted[0], fonts.families))
        elif self.properties.get("font-stretch", "normal") not in ("normal", "100%") and fonts.has_widths(found):
            problems.append(unsupported("font-stretch", "list only the narrow or wide font's file under `fonts`"))
        spacing = self.length(self.properties.get("letter-spacing")) / (self.font_size or 1)
        underline = any(
            "underline" in self.properties.get(it, "") for it in ("text-decoration", "text-decoration-line")
        )
        features = css_features(self.properties, problems)
        return Style(
            found or DEFAULT_FAMILY, weight, italic, self.paint(), 1, spacing, underline, features, typesetter.language
        )
