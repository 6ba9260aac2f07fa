"""Sets an SVG `<text>`: at its own positions, wrapped to a length, flowed into a shape, or along a path."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, pairwise
from xml.etree.ElementTree import Element

from cardgen import limits
from cardgen.diagnostics import Problem, warning
from cardgen.render.face import SlotContent
from cardgen.render.problems import missing_glyphs, overflow, too_long
from cardgen.render.text import bidi
from cardgen.render.text.checks import missing_features, read_markup
from cardgen.render.text.css_style import text_paint, text_style
from cardgen.render.text.fonts import Word
from cardgen.render.text.line_breaking import (
    MIN_POINTS,
    Align,
    InlineIcon,
    ParagraphStyle,
    Run,
    TextBlock,
    Typesetter,
    set_parts,
)
from cardgen.render.text.markup import Emphasis, MarkupReader, with_symbol_icons
from cardgen.render.text.outlines import outlined, placed_glyphs
from cardgen.render.text.shaping import ShapedParagraph, Shaper
from cardgen.render.text.style import Style, StyledText
from cardgen.svg.allowlist import MARKUP
from cardgen.svg.attributes import unsupported
from cardgen.svg.matrix import Matrix, rotation, translation
from cardgen.svg.parse import refuse_depth
from cardgen.svg.resolve import InheritedStyle, ResolvedSvg, Slot
from cardgen.svg.tree import Nodes, references, transformed
from cardgen.units import MM_PER_POINT, Point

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
_ANCHORS = {"middle": 0.5, "end": 1.0}
_RIGHT_TO_LEFT_MARK = "\u200f"

_ALIGNS: dict[str, Align] = {"left": "left", "center": "center", "middle": "center", "right": "right", "end": "end"}
_SHRINK_STEP = 0.96
_OVERHANG = 0.1
"""The share of a line's height, above and below, that may stand outside a round frame, as in Inkscape."""
_MOST_SKIPS = 200
_FlowedParagraph = tuple[ShapedParagraph, ParagraphStyle, Align]


@dataclass(slots=True)
class _TextSpan:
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


class _TextSpans:
    """The spans of one text element.

    In `flowed` text, positions are ignored: they only say where a drawing program's own lines fell.
    """

    def __init__(self, slot: Slot, svg: ResolvedSvg, typesetter: Typesetter, flowed: bool) -> None:
        self.spans: list[_TextSpan] = []
        self.problems: list[Problem] = []
        self._svg, self._typesetter, self._flowed = svg, typesetter, flowed
        self.text = ""
        """As it was typed, with any markup."""
        self._moves: list[dict[str, list[float]]] = []
        self._outer, self._after_space = slot.style, True
        self._read(slot.element, slot.style, 0, 0)
        if self.spans and not _keeps_spaces(self.spans[-1].inherited):
            self.spans[-1].text = self.spans[-1].text.rstrip(" ")
            self.text = self.text.rstrip(" ")

    def leading(self, span: _TextSpan) -> float:
        """A span's line height, in its em.

        No line is lower than the text object's own line height, which is why Inkscape often makes that 0. An object
        that is given no font size has none: programs disagree on the default.
        """
        outer = self._outer.properties
        own = self._outer.leading if "font-size" in outer and outer.get("line-height") not in ("0", "0%") else 0
        return max(span.inherited.leading, own * self._outer.font_size / span.style.scale)

    def _read(self, element: Element, inherited: InheritedStyle, rise: float, depth: int) -> None:
        if depth > limits.SVG_DEPTH:
            refuse_depth(self._svg.lines[element])
        own = self._svg.attributes(element).values
        given = {**inherited.properties, **own}
        if depth and "opacity" in own:
            inherited = inherited.faded(float(own["opacity"]))
        for name, neutral in _NEUTRAL_VALUES.items():
            if name in given and given[name] not in neutral:
                hint = "remove it, or turn the text into a path"
                self.problems.append(unsupported(f"{name} on text", hint, shows=name in ("writing-mode", "rotate")))
        if found := _OTHER_DECORATIONS.search(given.get("text-decoration-line", "") + given.get("text-decoration", "")):
            self.problems.append(unsupported(f"the text-decoration {found[0]}", "use a plain underline, or draw it"))
        shift = given.get("baseline-shift", "")
        rise += _SHIFTS.get(shift, 0) * inherited.font_size or inherited.length(shift, inherited.font_size)
        self._moves.append({} if self._flowed else _positions(given, inherited))
        self._add(element.text, inherited, rise, element.get(MARKUP))
        for child in element:
            if child.tag in _TEXT_CHILDREN and (inner := self._svg.attributes(child)).values.get("display") != "none":
                typed_line = child.tag == "flowPara" or (self._flowed and child.get("sodipodi:role") == "line")
                if typed_line and self.spans:
                    self.spans.append(_TextSpan("\u2028", self.spans[-1].style, inherited, rise))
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
        style = text_style(inherited, self._typesetter, self.problems)._replace(scale=inherited.font_size)
        if not is_markup:
            self._add_piece(StyledText(text, style), inherited, rise)
            return
        point = MM_PER_POINT / (inherited.matrix.scale or 1)
        reader = MarkupReader(self._typesetter.styles, partial(text_paint, inherited), point)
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
            self.spans.append(_TextSpan(text[:1] if more else text, style, inherited, rise, moves, icon))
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


class _Contour:
    """The outline of a shape that text flows into or runs along."""

    def __init__(self, points: list[Point]) -> None:
        self.points = points
        self.top, self.bottom = min(y for _, y in self.points), max(y for _, y in self.points)
        self._distances = [0.0, *accumulate(math.dist(a, b) for a, b in pairwise(self.points))]
        self.length = self._distances[-1]

    def room(self, top: float, bottom: float) -> tuple[float, float]:
        """The left and right ends of the widest stretch that is inside the shape all the way from top to bottom."""
        stretches = [(-math.inf, math.inf)]
        for y in (top + 1e-6, (top + bottom) / 2, bottom - 1e-6):
            edges = pairwise([*self.points, self.points[0]])
            xs = sorted(ax + (y - ay) / (by - ay) * (bx - ax) for (ax, ay), (bx, by) in edges if (ay <= y) != (by <= y))
            inside = list(zip(xs[::2], xs[1::2], strict=True))
            stretches = [(max(a, c), min(b, d)) for a, b in stretches for c, d in inside if max(a, c) < min(b, d)]
        return max(stretches, key=lambda stretch: stretch[1] - stretch[0], default=(0, 0))

    def at(self, distance: float) -> Matrix:
        """The transform that puts the origin this far along the outline, with x pointing onward."""
        index = min(max(bisect_left(self._distances, distance), 1), len(self.points) - 1)
        (ax, ay), (bx, by) = self.points[index - 1 : index + 1]
        turn = rotation(math.degrees(math.atan2(by - ay, bx - ax)))
        return translation(ax, ay) @ turn @ translation(distance - self._distances[index - 1], 0)


def text_content(slot: Slot, svg: ResolvedSvg, typesetter: Typesetter) -> tuple[SlotContent, list[InlineIcon]]:
    """The runs and problems of a `<text>` or `<flowRoot>` element, and the icons that stand for symbols in it."""
    element, inherited = slot.element, slot.style
    given = svg.attributes(element).values
    problems: list[Problem] = []
    path = element.find("textPath")
    guides = [*element.findall("textPath"), *element.findall("flowRegion/*")]
    if len(guides) + given.get("shape-inside", "").count("(") > 1:
        problems.append(
            unsupported("a second frame or path for one text", "give each its own text object", shows=False)
        )
    link = svg.attributes(path).values.get("href", "#") if path is not None else given.get("shape-inside", "")
    contour = _contour(slot, svg, link, problems)
    line_length = inherited.length(given.get("inline-size"), inherited.viewport.width)
    flowed = path is None and (contour is not None or line_length > 0)
    content = _TextSpans(slot, svg, typesetter, flowed)
    text, spans = content.text, content.spans
    if len(text) > limits.TEXT_CHARACTERS:
        return SlotContent(problems=(too_long(text),)), []
    if not any(span.text.strip() for span in spans) or (flowed and inherited.hidden):
        return SlotContent(), []
    problems += [*content.problems, *missing_features((span.style for span in spans), typesetter.shaper)]
    if path is not None and any(span.icon for span in spans):
        problems.append(unsupported("an icon in text on a path", "draw it with icon()"))
    shapes: Nodes = ()
    anchor = None
    if flowed and contour:
        points = min(span.style.scale for span in spans) * inherited.matrix.scale / MM_PER_POINT
        smallest = min(1, max(MIN_POINTS / max(points, 1e-6), 0.05))
        runs, icons, whole = _flow_shrinking(
            content, contour, inherited.length(given.get("shape-padding")), smallest, typesetter
        )
        problems += [] if whole else [overflow(text, "its frame", points * smallest)]
    elif flowed:
        anchor = inherited.length(given.get("x"), inherited.viewport.width), inherited.length(given.get("y"))
        runs, icons = _wrap_to_length(content, anchor, line_length, typesetter)
    else:
        runs, icons, anchor = _place_spans(spans, typesetter.shaper, with_icons=path is None)
    if path is not None and contour and anchor:
        runs = [run._replace(x=run.x - anchor[0], y=run.y - anchor[1]) for run in runs]
        start = inherited.length(path.get("startOffset"), contour.length)
        shapes, whole = _along_path(runs, contour, start)
        problems += [] if whole else [overflow(text, "its path")]
        x, y = contour.at(start).apply(0, 0)
        runs = [run._replace(x=run.x + x, y=run.y + y) for run in runs]
    if absent := "".join(word.missing for run in runs for word in run.words):
        problems.append(missing_glyphs(text, absent))
    return SlotContent(tuple(runs), (), tuple(problems), text, anchor=anchor, shapes=shapes), icons


def _contour(slot: Slot, svg: ResolvedSvg, link: str, problems: list[Problem]) -> _Contour | None:
    """The shape that the text flows into or runs along, if it has one."""
    shape: Element | None = slot.element.find("flowRegion/*")
    if shape is not None and shape.tag == "use":
        link = svg.attributes(shape).values.get("href", "#")
    if names := references([("href", link)]):
        shape = svg.by_id.get(names[0])
    if shape is None and link in ("", "none", "auto"):
        return None
    if shape is not None and (points := slot.style.outline(shape.tag, svg.attributes(shape))):
        return _Contour(points)
    message = "the frame or path of this text is missing or empty, so the text does not follow it"
    problems.append(Problem(warning("broken-reference", message, "put the text into a shape again", None)))
    return None


def _place_spans(
    spans: list[_TextSpan], shaper: Shaper, with_icons: bool
) -> tuple[list[Run], list[InlineIcon], tuple[float, float]]:
    """Text at its own positions: the runs, the icons, and the first run's anchor point."""
    runs: list[Run] = []
    icons: list[InlineIcon] = []
    x = y = line_start = lowered = 0.0
    origin = None
    for chunk, after_break in _chunks(spans):
        first = chunk[0]
        if after_break:
            # A line break from a cell also lowers the lines that the template places after it.
            step = first.inherited.leading * first.style.scale
            x, y, lowered = line_start, y + step, lowered + step
        x = line_start = first.moves.get("x", x)
        y = first.moves["y"] + lowered if "y" in first.moves else y
        origin = origin or (x, y)
        placed: list[Run] = []
        inline: list[InlineIcon] = []
        lead = (
            [StyledText(_RIGHT_TO_LEFT_MARK, first.style)]
            if first.inherited.properties.get("direction") == "rtl"
            else []
        )
        for group in _shaping_groups(chunk):
            x, y = x + group[0].moves.get("dx", 0), y + group[0].moves.get("dy", 0)
            pieces = lead + [span.piece for span in group]
            units = shaper.paragraphs(list(with_symbol_icons(pieces, shaper.fonts)) if with_icons else pieces)[0].units
            parts = [part for unit in units for part in unit.inside]
            parts = bidi.reorder(parts, [part.level for part in parts])
            if not group[0].inherited.hidden:
                set_parts(parts, x, y - group[0].rise + _baseline_drop(group[0], shaper), 1, placed, inline)
            x += sum(part.width for part in parts)
        shift = (x - line_start) * _anchor_share(first)
        runs += [run._replace(x=run.x - shift) for run in placed]
        icons += [icon._replace(box=icon.box._replace(x=icon.box.x - shift)) for icon in inline]
        x -= shift
    return runs, icons, origin or (0, 0)


def _chunks(spans: list[_TextSpan]) -> list[tuple[list[_TextSpan], bool]]:
    """The groups of spans that share an anchor, each with whether a line break came before it."""
    chunks: list[tuple[list[_TextSpan], bool]] = []
    for span in spans:
        for index, line in enumerate(span.text.split("\u2028")):
            moves = {} if index else span.moves
            if index or not chunks or "x" in moves or "y" in moves:
                chunks.append(([], index > 0))
            chunks[-1][0].append(_TextSpan(line, span.style, span.inherited, span.rise, moves, span.icon))
    return chunks


def _shaping_groups(chunk: list[_TextSpan]) -> list[list[_TextSpan]]:
    """The groups of spans that are shaped as one, since the position does not jump within them."""
    groups: list[list[_TextSpan]] = []
    for span in chunk:
        last = groups[-1][-1] if groups else None
        if (
            not last
            or any(span.moves.values())
            or (span.rise, span.inherited.hidden) != (last.rise, last.inherited.hidden)
        ):
            groups.append([])
        groups[-1].append(span)
    return groups


def _baseline_drop(span: _TextSpan, shaper: Shaper) -> float:
    font = shaper.font(span.style)
    drops = {
        "middle": 0.26,
        "central": (font.ascent - font.descent) / 2,
        "mathematical": font.ascent / 2,
        "hanging": font.ascent * 0.8,
        "text-before-edge": font.ascent,
        "text-top": font.ascent,
        "text-after-edge": -font.descent,
        "text-bottom": -font.descent,
        "ideographic": -font.descent,
    }
    wanted = (span.inherited.properties.get(name, "") for name in ("alignment-baseline", "dominant-baseline"))
    return next((drops[name] for name in wanted if name in drops), 0) * span.style.scale


def _anchor_share(span: _TextSpan) -> float:
    """How much of a line lies to the left of its anchor."""
    share = _ANCHORS.get(span.inherited.properties.get("text-anchor", ""), 0)
    return 1 - share if span.inherited.properties.get("direction") == "rtl" else share


def _wrap_to_length(
    content: _TextSpans, anchor: tuple[float, float], length: float, typesetter: Typesetter
) -> tuple[list[Run], list[InlineIcon]]:
    """Text with an `inline-size`, whose first baseline is at its y."""
    first = content.spans[0]
    pieces = with_symbol_icons([span.piece for span in content.spans], typesetter.fonts)
    block = typesetter.block(list(pieces), 1, length, _paragraph_style(content, first))
    left, top = anchor[0] - length * _anchor_share(first), anchor[1] - block.lines[0].baseline
    return block.place(left, top, length, _alignment(first, "text-anchor"))


def _flow_shrinking(
    content: _TextSpans, contour: _Contour, padding: float, smallest: float, typesetter: Typesetter
) -> tuple[list[Run], list[InlineIcon], bool]:
    """The runs and icons, shrunk as far as the factor `smallest` if need be, and whether all of the text fits."""
    for careful in (True, False):  # A poor break is better than a text that does not print.
        paragraphs, factor = list(_paragraphs(content, typesetter, careful)), 1.0
        while not (flowed := _flow(paragraphs, contour, padding, factor, typesetter))[2] and factor > smallest:
            factor = max(factor * _SHRINK_STEP, smallest)
        if flowed[2]:
            break
    return flowed


def _flow(
    paragraphs: list[_FlowedParagraph], contour: _Contour, padding: float, factor: float, typesetter: Typesetter
) -> tuple[list[Run], list[InlineIcon], bool]:
    """Text in a shape, at `factor` times its size: the runs, the icons, and whether all of it fits."""
    runs: list[Run] = []
    icons: list[InlineIcon] = []
    y = contour.top + padding
    for paragraph, style, align in paragraphs:
        units, skips = paragraph.units, 0
        while True:
            height = typesetter.wrap([paragraph._replace(units=units[:1])], factor, 0, style).height
            left, right = contour.room(y + height * _OVERHANG, y + height * (1 - _OVERHANG))
            width = right - left - 2 * padding
            line = TextBlock(
                typesetter.wrap([paragraph._replace(units=units[:200])], factor, width, style).lines[:1], factor
            )
            if units and (y + line.height > contour.bottom - padding + 1e-6 or skips > _MOST_SKIPS):
                return runs, icons, False
            if units and line.width > width + 1e-6:
                # A round frame is too narrow here, and may widen below.
                y, skips = y + abs(height) * _OVERHANG, skips + 1
                continue
            placed, inline = line.place(left + padding, y, width, align)
            runs += placed
            icons += inline
            y, units = y + line.height, units[len(line.lines[0].units) :]
            if not units:
                break
    return runs, icons, True


def _paragraphs(content: _TextSpans, typesetter: Typesetter, careful: bool) -> Iterator[_FlowedParagraph]:
    """Each typed line. Its first span gives it its alignment and line height."""
    lines: list[list[tuple[StyledText, _TextSpan]]] = [[]]
    for span in content.spans:
        for index, text in enumerate(re.split("[\n\u2028]", span.text)):
            lines += [[]] if index else []
            lines[-1].append((StyledText(text, span.style, span.icon), span))
    for line in lines:
        first = next((span for piece, span in line if piece.text), line[0][1])
        pieces = list(with_symbol_icons([piece for piece, _ in line], typesetter.fonts))
        for paragraph in typesetter.shaper.paragraphs(pieces, careful):
            yield paragraph, _paragraph_style(content, first), _alignment(first, "text-align")


def _paragraph_style(content: _TextSpans, first: _TextSpan) -> ParagraphStyle:
    return ParagraphStyle(content.leading(first), justify=first.inherited.properties.get("text-align") == "justify")


def _alignment(span: _TextSpan, name: str) -> Align:
    return _ALIGNS.get(span.inherited.properties.get(name, ""), "start")


def _along_path(runs: list[Run], contour: _Contour, start: float) -> tuple[Nodes, bool]:
    """Runs that were set from the origin, bent along a path, and whether all of them found room on it."""
    shapes, whole = [], True
    for run in runs:
        glyphs = [glyph for word in run.words for glyph in word.glyphs]
        for glyph, (_, x, _) in zip(glyphs, placed_glyphs(run), strict=True):
            half = run.font.advance(glyph.id) * run.size / 2
            middle = start + run.x + x * run.size + half
            whole = whole and 0 <= middle <= contour.length
            letter = Word("", run.font, (glyph._replace(x=0),), run.font.advance(glyph.id), "")
            shape = outlined([run._replace(x=0, y=0, words=(letter,))])
            shapes.append(transformed(shape, contour.at(middle) @ translation(-half, run.y)))
    return tuple(shapes), whole
