"""Sets an SVG `<text>`: at its own positions, wrapped to a length, flowed into a shape, or along a path."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from cardgen import limits
from cardgen.diagnostics import warning
from cardgen.render.face import SlotContent
from cardgen.render.matrix import translation
from cardgen.render.problems import Problem, missing_glyphs, overflow, too_long
from cardgen.render.svg.attributes import REFERENCE, unsupported
from cardgen.render.svg.contour import Contour
from cardgen.render.svg.spans import TextSpan, TextSpans
from cardgen.render.svg.split import Slot, SvgSplitter
from cardgen.render.text import bidi
from cardgen.render.text.checks import missing_features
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
from cardgen.render.text.markup import with_symbol_icons
from cardgen.render.text.outlines import outlined, placed_glyphs
from cardgen.render.text.shaping import ShapedParagraph, Shaper
from cardgen.render.text.style import StyledText
from cardgen.units import MM_PER_POINT

_ANCHORS = {"middle": 0.5, "end": 1.0}
_RIGHT_TO_LEFT_MARK = "\u200f"

_ALIGNS: dict[str, Align] = {"left": "left", "center": "center", "middle": "center", "right": "right", "end": "end"}
_SHRINK_STEP = 0.96
_OVERHANG = 0.1
"""The share of a line's height, above and below, that may stand outside a round frame, as in Inkscape."""
_MOST_SKIPS = 200
_FlowedParagraph = tuple[ShapedParagraph, ParagraphStyle, Align]


def text_content(slot: Slot, splitter: SvgSplitter, typesetter: Typesetter) -> tuple[SlotContent, list[InlineIcon]]:
    """The runs and problems of a `<text>` or `<flowRoot>` element, and the icons that stand for symbols in it."""
    element, inherited = slot.element, slot.inherited
    given = splitter.attributes(element).values
    problems: list[Problem] = []
    path = element.find("textPath")
    guides = [*element.findall("textPath"), *element.findall("flowRegion/*")]
    if len(guides) + given.get("shape-inside", "").count("(") > 1:
        problems.append(unsupported("a second frame or path for one text", "give each its own text object"))
    link = f"{splitter.attributes(path).values.get('href', '')})" if path is not None else given.get("shape-inside", "")
    contour = _contour(slot, splitter, link, problems)
    line_length = inherited.length(given.get("inline-size"), inherited.viewport.width)
    flowed = path is None and (contour is not None or line_length > 0)
    content = TextSpans(slot, splitter, typesetter, flowed)
    text, spans = content.text, content.spans
    if len(text) > limits.TEXT_CHARACTERS:
        return SlotContent(problems=(too_long(text),)), []
    if not any(span.text.strip() for span in spans) or (flowed and inherited.hidden):
        return SlotContent(), []
    problems += [*content.problems, *missing_features((span.style for span in spans), typesetter.shaper)]
    if path is not None and any(span.icon for span in spans):
        problems.append(unsupported("an icon in text on a path", "draw it with icon()"))
    shapes, anchor = "", None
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


def _contour(slot: Slot, splitter: SvgSplitter, link: str, problems: list[Problem]) -> Contour | None:
    """The shape that the text flows into or runs along, if it has one."""
    shape: Element | None = slot.element.find("flowRegion/*")
    if shape is not None and shape.tag == "use":
        link = f"{splitter.attributes(shape).values.get('href', '')})"
    if found := REFERENCE.search(link):
        shape = splitter.links.by_id.get(found[1])
    if shape is None and link in ("", "none", "auto"):
        return None
    try:
        if shape is not None:
            return Contour(shape, splitter.attributes(shape), slot.inherited)
    except ValueError:
        pass
    message = "the frame or path of this text is missing or empty, so the text does not follow it"
    problems.append(Problem(warning("broken-reference", message, "put the text into a shape again", None)))
    return None


def _place_spans(
    spans: list[TextSpan], shaper: Shaper, with_icons: bool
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


def _chunks(spans: list[TextSpan]) -> list[tuple[list[TextSpan], bool]]:
    """The groups of spans that share an anchor, each with whether a line break came before it."""
    chunks: list[tuple[list[TextSpan], bool]] = []
    for span in spans:
        for index, line in enumerate(span.text.split("\u2028")):
            moves = {} if index else span.moves
            if index or not chunks or "x" in moves or "y" in moves:
                chunks.append(([], index > 0))
            chunks[-1][0].append(TextSpan(line, span.style, span.inherited, span.rise, moves, span.icon))
    return chunks


def _shaping_groups(chunk: list[TextSpan]) -> list[list[TextSpan]]:
    """The groups of spans that are shaped as one, since the position does not jump within them."""
    groups: list[list[TextSpan]] = []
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


def _baseline_drop(span: TextSpan, shaper: Shaper) -> float:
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


def _anchor_share(span: TextSpan) -> float:
    """How much of a line lies to the left of its anchor."""
    share = _ANCHORS.get(span.inherited.properties.get("text-anchor", ""), 0)
    return 1 - share if span.inherited.properties.get("direction") == "rtl" else share


def _wrap_to_length(
    content: TextSpans, anchor: tuple[float, float], length: float, typesetter: Typesetter
) -> tuple[list[Run], list[InlineIcon]]:
    """Text with an `inline-size`, whose first baseline is at its y."""
    first = content.spans[0]
    pieces = with_symbol_icons([span.piece for span in content.spans], typesetter.fonts)
    block = typesetter.block(list(pieces), 1, length, _paragraph_style(content, first))
    left, top = anchor[0] - length * _anchor_share(first), anchor[1] - block.lines[0].baseline
    return block.place(left, top, length, _alignment(first, "text-anchor"))


def _flow_shrinking(
    content: TextSpans, contour: Contour, padding: float, smallest: float, typesetter: Typesetter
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
    paragraphs: list[_FlowedParagraph], contour: Contour, padding: float, factor: float, typesetter: Typesetter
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


def _paragraphs(content: TextSpans, typesetter: Typesetter, careful: bool) -> Iterator[_FlowedParagraph]:
    """Each typed line. Its first span gives it its alignment and line height."""
    lines: list[list[tuple[StyledText, TextSpan]]] = [[]]
    for span in content.spans:
        for index, text in enumerate(re.split("[\n\u2028]", span.text)):
            lines += [[]] if index else []
            lines[-1].append((StyledText(text, span.style, span.icon), span))
    for line in lines:
        first = next((span for piece, span in line if piece.text), line[0][1])
        pieces = list(with_symbol_icons([piece for piece, _ in line], typesetter.fonts))
        for paragraph in typesetter.shaper.paragraphs(pieces, careful):
            yield paragraph, _paragraph_style(content, first), _alignment(first, "text-align")


def _paragraph_style(content: TextSpans, first: TextSpan) -> ParagraphStyle:
    return ParagraphStyle(content.leading(first), justify=first.inherited.properties.get("text-align") == "justify")


def _alignment(span: TextSpan, name: str) -> Align:
    return _ALIGNS.get(span.inherited.properties.get(name, ""), "start")


def _along_path(runs: list[Run], contour: Contour, start: float) -> tuple[str, bool]:
    """Runs that were set from the origin, bent along a path, and whether all of them found room on it."""
    shapes, whole = [], True
    for run in runs:
        glyphs = [glyph for word in run.words for glyph in word.glyphs]
        for glyph, (_, x, _) in zip(glyphs, placed_glyphs(run), strict=True):
            half = run.font.advance(glyph.id) * run.size / 2
            middle = start + run.x + x * run.size + half
            whole = whole and 0 <= middle <= contour.length
            letter = Word("", run.font, (glyph._replace(x=0),), run.font.advance(glyph.id), "")
            shape = outlined(run._replace(x=0, y=0, words=(letter,)))
            shapes.append(f'<g transform="matrix({contour.at(middle) @ translation(-half, run.y)})">{shape}</g>')
    return "".join(shapes), whole
