"""An element's attributes and style, checked and reduced to what is safe to write out again."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from cardgen.diagnostics import Problem, error, nearest, quoted, warning
from cardgen.svg import allowlist, values
from cardgen.svg.css import declarations
from cardgen.svg.matrix import IDENTITY, Matrix, number, translation
from cardgen.svg.tree import references

STROKE_FALLBACK = "stroke-fallback"
"""Not of SVG: it hands down the last stroke that had a fallback color, and that color."""

_URL = re.compile(r"""url\(\s*+["']?([^"'()]*+)["']?\s*+\)""", re.IGNORECASE)
_FUNCTION = re.compile(r"(?<![\w-])([\w-]*+)\(")
_SAFE_FUNCTIONS = frozenset(("", "url", "rgb", "rgba", "blur", "drop-shadow", "grayscale", "brightness", "saturate"))
_PATH_DATA = re.compile(r"\s*(?:[Mm][-+.,\deE\sMmZzLlHhVvCcSsQqTtAa]*|none)?", re.ASCII)
_LIGHT_DARK = re.compile(r"^light-dark\(((?:[^,(]|\([^()]*\))+),.*\)")
_PAINT_WORDS = {word.lower(): word for word in ("none", "currentColor", "context-fill", "context-stroke")}
_INHERITED = allowlist.PAINTING | allowlist.TYPOGRAPHY | {"image-rendering"}
_LONGEST_CACHED = 3_000
_WITH_LISTS = ("text", "tspan")
_MEASURED = allowlist.LENGTHS | allowlist.LATE_LENGTHS
_IN_EM = re.compile(r"(?<![\w.])[-+]?[\d.]++(?:e[-+]?\d++)?r?em")
_ON_PAPER = re.compile(r"(?<![\w.])[-+]?[\d.]++(?:mm|cm|in|pt|pc)")
_ZEROS = re.compile(r"(?:[-+]?[0.]++[a-z%]*+[\s,]*+)+")
_NO_EFFECT = {"rotate": "0", "word-spacing": "0", "writing-mode": "lr", "shape-subtract": "none"}
"""Properties of text that are not supported, and the one spelling that is kept of a value that does nothing."""
_REGION = frozenset(("x", "y", "width", "height"))


class Attributes(NamedTuple):
    """An element's checked `values`. Those that are `written` go into its node, and its children get `inherited`."""

    values: Mapping[str, str]
    written: Mapping[str, str]
    inherited: Mapping[str, str]
    matrix: Matrix
    has_effect: bool
    references: tuple[str, ...]
    """The ids that it refers to."""
    in_em: tuple[str, ...]
    """The names of its lengths that depend on the font size."""
    problems: tuple[Problem, ...]
    deferred: Mapping[str, str]
    """What other elements decide: `inherit` for a value that is the parent's, and the fallback color of a paint."""

    def with_values(self, changes: Mapping[str, str]) -> "Attributes":
        """As if it had been given these checked values."""
        return _gathered({**self.values, **changes}, self.matrix, self.problems, self.deferred)

    def at_font_size(self, size: float) -> "Attributes":
        """The same, with its lengths in `em` as plain numbers."""

        def plain(length: re.Match[str]) -> str:
            return number(values.measure(length[0], em=size), 5)

        return self.with_values({name: _IN_EM.sub(plain, self.values[name]) for name in self.in_em})

    def updated(self, changes: Mapping[str, str], matrix: Matrix) -> "Attributes":
        changed = {**self.values, **changes}
        return self._replace(values=changed, written=writable(changed), matrix=matrix)


def id_token(name: str) -> str:
    """An id in letters that are safe anywhere."""
    return name if name.isascii() and name.replace("-", "").isalnum() else "_" + name.encode().hex()


def writable(attributes: Mapping[str, str]) -> dict[str, str]:
    """The attributes that may be written out again."""
    known = {name: value for name, value in attributes.items() if name in allowlist.ATTRIBUTES}
    if style := ";".join(f"{name}:{known.pop(name)}" for name in allowlist.ONLY_IN_STYLE if name in known):
        known["style"] = style
    if attributes.get("href", "").startswith("#"):
        known["href"] = attributes["href"]
    return known


def read_attributes(tag: str, given: tuple[tuple[str, str], ...], per_mm: float) -> Attributes:
    """Check an element's attributes and `style`.

    The result is cached, unless a value is long: if those differed from card to card, they would fill the memory.
    """
    brief = all(len(value) < _LONGEST_CACHED for _, value in given)
    return (_read_attributes if brief else _read_attributes.__wrapped__)(tag, given, per_mm)


@lru_cache(maxsize=20_000)
def _read_attributes(tag: str, given: tuple[tuple[str, str], ...], per_mm: float) -> Attributes:
    merged = {"href" if name.endswith(":href") else name: value for name, value in given}
    style = declarations(merged.pop("style")) if "style" in merged else {}
    problems = _ignored_properties(tag, merged, style) + _undrawable_features(tag, merged, style)
    merged.update((name, value) for name, value in style.items() if name in allowlist.PROPERTIES)
    kept: dict[str, str] = {}
    deferred: dict[str, str] = {}
    for name, raw in merged.items():
        value = raw.strip() if raw.isascii() else " ".join(raw.split())
        value = value.lower() if name in allowlist.KEYWORDS else value
        try:
            if value == "inherit" and name in allowlist.INHERITED_ON_REQUEST and tag in allowlist.PARTS:
                kept[name] = value
            elif value == "inherit" and name in allowlist.INHERITED_ON_REQUEST and tag in allowlist.DEFINITIONS:
                problems.append(unsupported(f'{name}="inherit" on a <{tag}>', "write the value itself", shows=False))
            elif value == "inherit" and name in allowlist.TAKEN_FROM_PARENT:
                deferred[name] = value
            elif value not in ("inherit", "unset") and (checked := _checked_value(tag, name, value, per_mm, problems)):
                kept[name] = checked
                if name in ("fill", "stroke") and checked.startswith("url") and (rest := value.partition(")")[2]):
                    deferred[name] = checked_paint("color", rest.strip())
        except ValueError:
            problems.append(_bad_value(name, value))
    matrix = _own_matrix(kept, problems) if "transform" in kept else IDENTITY
    if kept.get("pathLength") and kept.get("stroke-dasharray", "none") != "none":
        problems.append(unsupported("pathLength", "give the dashes their real lengths"))
    return _gathered(kept, matrix, tuple(problems), deferred)


def _gathered(
    kept: Mapping[str, str], matrix: Matrix, problems: tuple[Problem, ...], deferred: Mapping[str, str]
) -> Attributes:
    effect = any(kept.get(name, "none") != "none" for name in allowlist.EFFECTS) or kept.get("opacity", "1") != "1"
    inherited = {name: value for name, value in kept.items() if name in _INHERITED}
    if "stroke" in deferred:
        inherited[STROKE_FALLBACK] = f"{kept['stroke']} {deferred['stroke']}"
    in_em = tuple(name for name in _MEASURED & kept.keys() if "em" in kept[name])
    written = writable(kept)
    links = tuple(references(written.items()))
    return Attributes(kept, written, inherited, matrix, effect, links, in_em, problems, deferred)


def unsupported(feature: str, hint: str, line: int | None = None, *, shows: bool = True) -> Problem:
    """The error for a feature of SVG that is ignored. It is a warning unless the feature certainly `shows`."""
    report, code = (error, "undrawable-svg") if shows else (warning, "unsupported-svg")
    return Problem(report(code, f"{feature} is not supported, and is ignored", hint, None), line=line)


def _ignored_properties(tag: str, given: Mapping[str, str], style: Mapping[str, str]) -> list[Problem]:
    written = {**given, **style}
    showing = {"rotate", "scale", "translate", "text-shadow"}
    showing |= {"background", "background-color"} & style.keys() if tag == "svg" else set()
    showing |= {"vector-effect"} if tag in allowlist.SHAPES and "stroke" in written else set()
    return [
        unsupported(name, "remove it, or draw the same with plain shapes and attributes", shows=name in showing)
        for name, value in written.items()
        if name in allowlist.IGNORED or (name in allowlist.IGNORED_IN_STYLE and name in style)
        if not _does_nothing(tag, name, value.strip().lower(), written)
    ]


def _does_nothing(tag: str, name: str, value: str, written: Mapping[str, str]) -> bool:
    if not value or value in allowlist.NEUTRAL:
        return True
    if name.startswith("background"):
        color = values.parse_color(value)
        return color is not None and not color[1]
    if name == "scale":
        return set(value.split()) <= {"1", "1.0", "100%"}
    if name == "transform-box":
        return written.get("transform", "none") == "none"
    if name == "vector-effect":
        return written.get("stroke") == "none" and tag in allowlist.SHAPES
    return _ZEROS.fullmatch(value) is not None


def _undrawable_features(tag: str, given: Mapping[str, str], style: Mapping[str, str]) -> list[Problem]:
    """Errors for what would print otherwise than a browser shows it, and that no correction puts right."""
    found = []
    if tag == "feTile":
        found.append(("<feTile> would repeat at the wrong spacing", "fill a shape with a <pattern>"))
    if tag == "feOffset" and _REGION & given.keys():
        found.append(("<feOffset> would not be cut to its own region", "put the region on an <feMerge> after it"))
    if (blend := given.get("mix-blend-mode", "normal")) != "normal" and "mix-blend-mode" not in style:
        hint = f'write style="mix-blend-mode:{blend[:20]}", or remove it'
        found.append(("browsers ignore mix-blend-mode as an attribute", hint))
    for name, value in {**given, **style}.items() if tag not in ("svg", *_WITH_LISTS) else ():
        if name in _MEASURED and "ex" in value:
            found.append((f"{name} is in ex, which each browser measures in a font of its own", "use em or a number"))
    return [Problem(error("undrawable-svg", message, hint, None)) for message, hint in found]


def checked_paint(name: str, value: str) -> str:
    """A color or a reference to a gradient or pattern, in one spelling. Raises ValueError."""
    if value.lower() in _PAINT_WORDS:
        return _PAINT_WORDS[value.lower()]
    if (link := _URL.match(value)) and link[1].startswith("#") and name in ("fill", "stroke"):
        return f"url({_local_link(link[1])})"
    color = values.parse_color(_LIGHT_DARK.sub(r"\1", value.partition(" icc-color")[0]))
    if color is None:
        raise ValueError(value)
    return values.css_color(*color)


def bad_color(value: str) -> Problem:
    """The error for a value that is no color, with the nearest one that is."""
    from PIL.ImageColor import colormap

    match = f"#{value}" if re.fullmatch("[0-9a-fA-F]{6}", value) else nearest(value, colormap)
    hint = f'did you mean "{match}"?' if match else "write a color like #c0392b, or a CSS name like crimson"
    return Problem(error("bad-color", f"{quoted(value)} is not a color", hint, None), value)


def _checked_value(tag: str, name: str, value: str, per_mm: float, problems: list[Problem]) -> str:
    if not value:
        if name in ("fill", "stop-color"):
            hint = 'fill the cell in, or give the template a default: {{ card.color or "none" }}'
            problems.append(Problem(warning("blank-color", f"a {name} is blank, and may print black", hint, None)))
        return ""
    if name == "href":
        return _local_link(value) if value.startswith("#") and tag != "image" else value
    if name == "d":
        if not _PATH_DATA.fullmatch(value):
            raise ValueError(value)
        return value
    if (link := "(" in value and _URL.search(value)) and name in allowlist.PROPERTIES and link[1][:1] != "#":
        message = f"{name} points at {quoted(link[1])}, outside this SVG"
        problems.append(Problem(error("outside-folder", message, "copy it into this file's <defs>", None), value))
        return ""
    if name in allowlist.COLORS:
        return checked_paint(name, value)
    if name in allowlist.FRACTIONS:
        return number(values.parse_measure(value, whole=1), 4)
    if name in allowlist.LENGTHS and not (tag in _WITH_LISTS and name in "xy"):
        if value == "auto":
            return ""
        length = values.parse_measure(value, per_mm)
        return number(length, 5) if values.has_real_unit(value) else value.lower()
    if name in allowlist.LATE_LENGTHS and per_mm != values.PX_PER_MM:
        value = _ON_PAPER.sub(lambda length: number(values.parse_measure(length[0], per_mm), 5), value)
    if name in _NO_EFFECT and (value in ("initial", "rl", "rl-tb") or _ZEROS.fullmatch(value)):
        return _NO_EFFECT[name]
    if name in allowlist.TRANSFORMS:
        return f"matrix({values.parse_transform(value)})"
    if name == "numOctaves":
        # Each octave costs as much as the first, and those past the tenth are too faint to change a pixel.
        return number(min(values.parse_measure(value), 10))
    if name == "font-size":
        return values.font_size(value)
    if name == "points":
        values.parse_numbers(value)
    elif name in allowlist.ATTRIBUTES and ("\\" in value or not set(_FUNCTION.findall(value)) <= _SAFE_FUNCTIONS):
        problems.append(unsupported(f"{name}={quoted(value)}", "use an element in <defs> for it"))
        return ""
    elif name in allowlist.ONLY_IN_STYLE and not value.replace("-", "").isalpha():
        raise ValueError(value)
    if "(" in value and name in allowlist.PROPERTIES:
        if len(_URL.findall(value)) != value.lower().count("url("):
            raise ValueError(value)
        return _URL.sub(lambda found: f"url({_local_link(found[1])})", value)
    return value


def _local_link(link: str) -> str:
    return f"#{id_token(unquote(link[1:].strip()))}"


def _bad_value(name: str, value: str) -> Problem:
    if name in allowlist.COLORS:
        return bad_color(value)
    hint = "write numbers with a decimal point, in the form that SVG gives this attribute"
    return Problem(error("bad-svg", f"{name} cannot be {quoted(value)}", hint, None), value)


def _own_matrix(attributes: dict[str, str], problems: list[Problem]) -> Matrix:
    matrix = Matrix(*map(float, attributes["transform"][7:-1].split()))
    origin = attributes.get("transform-origin", "0")
    if matrix[:4] != IDENTITY[:4] and not _ZEROS.fullmatch(origin.replace("left", "0").replace("top", "0")):
        try:
            x, y = values.parse_numbers(origin.replace("px", ""))
        except ValueError:
            problems.append(unsupported("a transform-origin that is not two numbers", "write rotate(angle x y)"))
        else:
            matrix = translation(x, y) @ matrix @ translation(-x, -y)
            attributes["transform"] = f"matrix({matrix})"
    return matrix
