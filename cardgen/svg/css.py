"""Reads `style` attributes, and applies `<style>` sheets. The only module that uses cssselect2."""

import re
import time
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from cardgen import limits
from cardgen.diagnostics import Problem, RenderError, error, quoted, warning
from cardgen.svg.parse import ParsedSvg

_DECLARATION = re.compile(r"""(?:^|;)\s*([-\w]+)\s*:((?:"[^"]*"|'[^']*'|\([^()]*\)|[^;])*)""")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_WEIGHT_AXIS = re.compile(r"""["']wght["']\s+(\d{3})[.\d]*""")
_FONT = re.compile(r"((?:[\w-]+\s+){0,4}?)([\d.]+(?:[a-z]+|%))(?:\s*/\s*(\S+))?\s+(.+)")


def declarations(style: str) -> dict[str, str]:
    """The properties that a `style` sets, with shorthands expanded."""
    found: dict[str, str] = {}
    important: dict[str, str] = {}
    for name, written in _DECLARATION.findall(_COMMENT.sub("", style)):
        value, marked, _ = written.partition("!important")
        if name in found and value.lstrip().startswith("color("):
            continue  # Figma gives a wide-gamut color after the same color in sRGB.
        (important if marked else found).update(_expand_shorthand(name.lower(), value.strip()))
    return found | important


def _expand_shorthand(name: str, value: str) -> dict[str, str]:
    if name == "marker":
        return dict.fromkeys(("marker-start", "marker-mid", "marker-end"), value)
    if name == "font-variation-settings" and (weight := _WEIGHT_AXIS.fullmatch(value)):
        return {"font-weight": weight[1]}
    if name != "font" or not (font := _FONT.fullmatch(value)):
        return {name: value}
    words = font[1].split()
    return {
        "font-style": "italic" if {"italic", "oblique"} & set(words) else "normal",
        "font-weight": next((word for word in words if word.isdecimal() or word == "bold"), "normal"),
        "font-size": font[2],
        "line-height": font[3] or "normal",
        "font-family": font[4],
    }


def apply_style_sheets(parsed: ParsedSvg) -> list[Problem]:
    """Write what the sheets say into each element's own `style`."""
    sheets = [element for element in parsed.root.iter("style") if (element.text or "").strip()]
    if not sheets:
        return []
    import cssselect2

    matcher = cssselect2.Matcher()
    problems = [
        Problem(
            warning("unsupported-svg", f"the style rule {quoted(rule)} is ignored", _hint(rule), None),
            line=parsed.lines[sheet],
        )
        for sheet in sheets
        for rule in _add_rules(sheet, matcher)
    ]
    for wrapper in _timed_elements(parsed.root):
        if matched := [style for _, _, pseudo, style in matcher.match(wrapper) if pseudo is None]:
            element = wrapper.etree_element
            element.set("style", ";".join([*matched, element.get("style", "")]))
    return problems


def _timed_elements(root: Element) -> Iterator[Any]:
    """Each element, to be matched. A selector can backtrack for hours, so each look at an element is timed."""
    from cssselect2 import ElementWrapper

    deadline = time.thread_time() + limits.TEMPLATE_SECONDS

    def timed(name: str) -> property:
        def look(wrapper: Any) -> Any:
            if time.thread_time() > deadline:
                message = f"the style sheets take longer than the limit of {limits.TEMPLATE_SECONDS} seconds"
                raise RenderError(error("over-limit", message, "use fewer rules, and plainer selectors", None))
            return getattr(ElementWrapper, name).__get__(wrapper)

        return property(look)

    looks = {name: timed(name) for name in ("ancestors", "previous_siblings", "iter_children", "iter_siblings")}
    wrapper: Any = type("Timed", (ElementWrapper,), looks)
    yield from wrapper.from_xml_root(root).iter_subtree()


def _add_rules(sheet: Element, matcher: Any) -> list[str]:
    """Add a sheet's rules to the matcher, and return those that cannot be used."""
    import cssselect2
    import tinycss2

    unused = []
    for rule in tinycss2.parse_stylesheet(sheet.text, skip_comments=True, skip_whitespace=True):
        if rule.type != "qualified-rule":
            unused.append(f"@{rule.at_keyword}" if rule.type == "at-rule" else rule.message)
            continue
        try:
            for selector in cssselect2.compile_selector_list(rule.prelude):
                matcher.add_selector(selector, tinycss2.serialize(rule.content))
        except (cssselect2.SelectorError, SyntaxError):
            unused.append(tinycss2.serialize(rule.prelude))
    return unused


def _hint(rule: str) -> str:
    return "list the font's file under `fonts` in game.yaml" if rule == "@font-face" else "use plain selectors"
