"""The OpenType features that CSS's `font-variant` and its kin ask for."""

import re
from collections.abc import Mapping

from cardgen.model.text_style import Features, parse_features
from cardgen.render.problems import Problem
from cardgen.render.svg.allowlist import FONT_VARIANTS
from cardgen.render.svg.attributes import unsupported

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


def css_features(properties: Mapping[str, str], problems: list[Problem]) -> Features:
    """The features that these properties turn on or off. What is not known is added to `problems`."""
    if properties.keys().isdisjoint(FONT_VARIANTS):
        return ()
    tags = ["-kern"] if properties.get("font-kerning") == "none" else []
    for name in sorted(FONT_VARIANTS - {"font-kerning", "font-feature-settings"}):
        for word in properties.get(name, "").lower().split():
            tags.append(_KEYWORDS.get(word, ""))
            if word not in _KEYWORDS:
                problems.append(unsupported(f"{name}: {word[:40]}", "name the feature in font-feature-settings"))
    settings = properties.get("font-feature-settings", "normal").lower()
    for setting in settings.split(",") if settings != "normal" else ():
        if found := _SETTING.fullmatch(setting):
            tags.append(f"{found[1]}={ {None: 1, 'on': 1, 'off': 0}.get(found[2], found[2]) }")
        else:
            problems.append(unsupported("this font-feature-settings", "write it like 'smcp', 'liga' off"))
    return parse_features(" ".join(tags)) or ()
