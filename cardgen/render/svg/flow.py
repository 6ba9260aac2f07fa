"""Text that wraps in a frame, or runs along a path."""

import re
from collections.abc import Iterator

from cardgen.render.matrix import translation
from cardgen.render.svg.contour import Contour
from cardgen.render.svg.spans import Spans, TextSpan
from cardgen.render.type.font import Word
from cardgen.render.type.lines import Align, Block, Run, Typesetter
from cardgen.render.type.outlines import outlined, placed_glyphs
from cardgen.render.type.shaping import Paragraph
from cardgen.render.type.style import Piece

_ALIGNS: dict[str, Align] = {"left": "left", "center": "center", "middle": "center", "right": "right", "end": "end"}
_SHRINK_STEP = 0.96
_AIR = 0.1
"""The share of a line's height, above and below, that may stand outside a round frame, as in Inkscape."""
_MOST_SKIPS = 200


def alignment(span: TextSpan, name: str) -> Align:
    return _ALIGNS.get(span.setting.inherited.get(name, ""), "start")


def flow_inside(
    content: Spans, contour: Contour, padding: float, smallest: float, typesetter: Typesetter
) -> tuple[list[Run], bool]:
    """The runs, shrunk as far as the factor `smallest` if need be, and whether all of the text fits."""
    factor = 1.0
    while True:
        runs, whole = _poured(content, contour, padding, factor, typesetter)
        if whole or factor <= smallest:
            return runs, whole
        factor = max(factor * _SHRINK_STEP, smallest)


def _poured(
    content: Spans, contour: Contour, padding: float, factor: float, typesetter: Typesetter
) -> tuple[list[Run], bool]:
    runs: list[Run] = []
    y = contour.top + padding
    for paragraph, first in _paragraphs(content.spans, typesetter):
        atoms, skips, leading, align = paragraph.atoms, 0, content.leading(first), alignment(first, "text-align")
        while True:
            height = typesetter.wrap([paragraph._replace(atoms=atoms[:1])], factor, 0, leading).height
            left, right = contour.room(y + height * _AIR, y + height * (1 - _AIR))
            width = right - left - 2 * padding
            line = Block(
                typesetter.wrap([paragraph._replace(atoms=atoms[:200])], factor, width, leading).lines[:1], factor
            )
            if atoms and (y + line.height > contour.bottom - padding + 1e-6 or skips > _MOST_SKIPS):
                return runs, False
            if atoms and line.width > width + 1e-6:
                y, skips = y + abs(height) * _AIR, skips + 1  # A round frame is too narrow here, and may widen below.
                continue
            runs += line.place(left + padding, y, width, align)[0]
            y, atoms = y + line.height, atoms[len(line.lines[0].atoms) :]
            if not atoms:
                break
    return runs, True


def _paragraphs(spans: list[TextSpan], typesetter: Typesetter) -> Iterator[tuple[Paragraph, TextSpan]]:
    """Each typed line, and the span that gives it its alignment and line height."""
    lines: list[list[tuple[Piece, TextSpan]]] = [[]]
    for span in spans:
        for index, text in enumerate(re.split("[\n\u2028]", span.text)):
            lines += [[]] if index else []
            lines[-1].append((Piece(text, span.style), span))
    for line in lines:
        first = next((span for piece, span in line if piece.text), line[0][1])
        yield from ((paragraph, first) for paragraph in typesetter.shaper.paragraphs([piece for piece, _ in line]))


def along_path(runs: list[Run], contour: Contour, start: float) -> tuple[str, bool]:
    """Runs that were set from the origin, bent along a path, and whether all of them found room on it."""
    shapes, whole = [], True
    for run in runs:
        glyphs = [glyph for word in run.words for glyph in word.glyphs]
        for glyph, (_, x, _) in zip(glyphs, placed_glyphs(run), strict=True):
            half = run.font.advance(glyph.id) * run.size / 2
            middle = start + run.x + x * run.size + half
            whole = whole and 0 <= middle <= contour.length
            letter = Word("", run.font, (glyph._replace(x=0),), 0, "")
            shape = outlined(run._replace(x=0, y=0, words=(letter,)))
            shapes.append(f'<g transform="matrix({contour.at(middle) @ translation(-half, run.y)})">{shape}</g>')
    return "".join(shapes), whole
