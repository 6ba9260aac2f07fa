"""The paint, font and OpenType features that the CSS properties in force at a text ask for."""

import re
from collections.abc import Mapping

from cardgen.diagnostics import Problem
from cardgen.model.text_style import Features, parse_features
from cardgen.render.text.fonts import DEFAULT_FAMILY, unknown_font
from cardgen.render.text.line_breaking import Typesetter
from cardgen.render.text.style import Paint, Style
from cardgen.svg.allowlist import FONT_VARIANTS, PAINTING
from cardgen.svg.attributes import unsupported
from cardgen.svg.resolve import InheritedStyle

_NAMED_WEIGHTS = {"bold": 700, "bolder": 700, "lighter": 300}
_KEYWORDS = {
    "normal": "",
    "auto": "",
    "none": "-liga -clig -dlig -hlig -calt",
    "common-ligatures": "liga clig",
    "no-common-ligatures": "-liga -clig",
    "discretionary-ligatures": "dlig",
    "no-discretionary-ligatures": "-dlig",
    "historical-ligatures": "hlig",
    "no-historical-ligatures": "-hlig",
    "contextual": "",
    "no-contextual": "-calt",
    "small-caps": "smcp",
    "all-small-caps": "smcp c2sc",
    "petite-caps": "pcap",
    "all-petite-caps": "pcap c2pc",
    "unicase": "unic",
    "titling-caps": "titl",
    "lining-nums": "lnum",
    "oldstyle-nums": "onum",
    "proportional-nums": "pnum",
    "tabular-nums": "tnum",
    "diagonal-fractions": "frac",
    "stacked-fractions": "afrc",
    "ordinal": "ordn",
    "slashed-zero": "zero",
    "sub": "subs",
    "super": "sups",
}
_SETTING = re.compile(r"""\s*["']?([a-z0-9]{4})["']?(?:\s+(on|off|[0-9]{1,3}))?\s*""")


def text_paint(inherited: InheritedStyle, fill: str = "") -> Paint:
    """The paint for text under this style, with `fill` in place of the inherited one if it is given."""
    painting = {name: value for name, value in inherited.properties.items() if name in PAINTING}
    fill = fill or painting.get("fill", "#000000")
    painting["fill"] = fill = painting.get("color", "#000000") if fill == "currentColor" else fill
    stroked = painting.get("stroke", "none") != "none"
    if fill.startswith("#") and not stroked and painting.get("fill-opacity", "1") == "1":
        red, green, blue = bytes.fromhex(fill[1:])
        return Paint.solid((red, green, blue))
    width = inherited.length(painting.get("stroke-width", "1"), inherited.viewport.width) if stroked else 0
    return Paint(tuple(painting.items()), None, fill, width)


def text_style(inherited: InheritedStyle, typesetter: Typesetter, problems: list[Problem], family: str = "") -> Style:
    """The style of a text, in `family` if that is given. A font that is not there is added to `problems`."""
    fonts, properties = typesetter.fonts, inherited.properties
    wanted = [name.strip(" '\"") for name in (family or properties.get("font-family", "")).split(",")]
    found = fonts.family([name for name in wanted if name])
    written = properties.get("font-weight", "")
    weight = int(written) if re.fullmatch("[1-9][0-9]{2}", written) else _NAMED_WEIGHTS.get(written, 400)
    italic = properties.get("font-style", "").startswith(("italic", "oblique"))
    if found is None and (named := fonts.by_postscript_name(wanted[0])):
        found, weight, italic = named
    if found is None:
        problems.append(unknown_font(wanted[0], fonts.families))
    elif properties.get("font-stretch", "normal") not in ("normal", "100%") and fonts.has_widths(found):
        problems.append(
            unsupported("font-stretch", "list only the narrow or wide font's file under `fonts`", shows=False)
        )
    spacing = inherited.length(properties.get("letter-spacing")) / (inherited.font_size or 1)
    underline = any("underline" in properties.get(name, "") for name in ("text-decoration", "text-decoration-line"))
    features = _features(properties, problems)
    paint = text_paint(inherited)
    return Style(found or DEFAULT_FAMILY, weight, italic, paint, 1, spacing, underline, features, typesetter.language)


def _features(properties: Mapping[str, str], problems: list[Problem]) -> Features:
    """The features that these properties turn on or off. What is not known is added to `problems`."""
    if properties.keys().isdisjoint(FONT_VARIANTS):
        return ()
    tags = ["-kern"] if properties.get("font-kerning") == "none" else []
    for name in sorted(FONT_VARIANTS - {"font-kerning", "font-feature-settings"}):
        for word in properties.get(name, "").lower().split():
            tags.append(_KEYWORDS.get(word, ""))
            if word not in _KEYWORDS:
                problems.append(
                    unsupported(f"{name}: {word[:40]}", "name the feature in font-feature-settings", shows=False)
                )
    settings = properties.get("font-feature-settings", "normal").lower()
    for setting in settings.split(",") if settings != "normal" else ():
        if found := _SETTING.fullmatch(setting):
            tags.append(f"{found[1]}={ {None: 1, 'on': 1, 'off': 0}.get(found[2], found[2]) }")
        else:
            problems.append(unsupported("this font-feature-settings", "write it like 'smcp', 'liga' off", shows=False))
    return parse_features(" ".join(tags)) or ()
