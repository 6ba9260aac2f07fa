"""Text that wraps in a frame, or runs along a path."""

from cardgen.render.matrix import translation
from cardgen.render.svg.contour import Contour
from cardgen.render.svg.spans import Span
from cardgen.render.type.font import Word
from cardgen.render.type.lines import Align, Block, Run, Typesetter
from cardgen.render.type.outlines import outlined, placed_glyphs
from cardgen.render.type.style import Piece

_ALIGNS: dict[str, Align] = {"left": "left", "center": "center", "middle": "center", "right": "right", "end": "end"}
_SHRINK_STEP = 0.96
_MOST_SKIPS = 200


def alignment(span: Span, name: str) -> Align:
    return _ALIGNS.get(span.setting.inherited.get(name, ""), "start")


def flow_inside(
    spans: list[Span], contour: Contour, padding: float, smallest: float, typesetter: Typesetter
) -> tuple[list[Run], bool]:
    """The runs, shrunk as far as the factor `smallest` if need be, and whether all of the text fits."""
    factor = 1.0
    while True:
        runs, whole = _poured(spans, contour, padding, factor, typesetter)
        if whole or factor <= smallest:
            return runs, whole
        factor = max(factor * _SHRINK_STEP, smallest)


def _poured(
    spans: list[Span], contour: Contour, padding: float, factor: float, typesetter: Typesetter
) -> tuple[list[Run], bool]:
    runs: list[Run] = []
    y, leading, align = contour.top + padding, spans[0].setting.leading, alignment(spans[0], "text-align")
    for paragraph in typesetter.shaper.paragraphs([Piece(span.text, span.style) for span in spans]):
        atoms, skips = paragraph.atoms, 0
        while True:
            height = typesetter.wrap([paragraph._replace(atoms=atoms[:1])], factor, 0, leading).height
            left, right = contour.room(y, y + height)
            width = right - left - 2 * padding
            line = Block(
                typesetter.wrap([paragraph._replace(atoms=atoms[:200])], factor, width, leading).lines[:1], factor
            )
            if atoms and (y + line.height > contour.bottom - padding + 1e-6 or skips > _MOST_SKIPS):
                return runs, False
            if atoms and line.width > width + 1e-6:
                y, skips = y + abs(height) / 4, skips + 1  # A round frame is too narrow here, and may widen below.
                continue
            runs += line.place(left + padding, y, width, align)[0]
            y, atoms = y + line.height, atoms[len(line.lines[0].atoms) :]
            if not atoms:
                break
    return runs, True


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
