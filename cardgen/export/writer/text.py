"""Runs of text as PDF operators, for a page whose unit is the mm and whose y grows downward."""

from collections.abc import Iterable, Iterator

from cardgen.export.writer.fonts import EmbeddedFont
from cardgen.render.matrix import Matrix, number
from cardgen.render.type.font import FAKE_BOLD_EM, Font, Glyph, Word
from cardgen.render.type.lines import Run
from cardgen.render.type.style import Paint
from cardgen.units import MM_PER_POINT


class TextWriter:
    def __init__(self) -> None:
        self.fonts: dict[Font, EmbeddedFont] = {}
        self._words: dict[Word, str] = {}
        self._marks: dict[Word, list[Glyph]] = {}
        self._pens: dict[tuple[Font, float, Paint, bool], tuple[str, str]] = {}

    def operators(self, runs: Iterable[Run], visible: bool = True) -> str:
        written = ["BT"]
        marks: list[str] = []
        last = None
        for run in runs:
            font, size, paint, x, y, words = run
            key = (font, size, paint, visible)
            pen, turn = self._pens.get(key) or self._pens.setdefault(key, self._pen(*key))
            if pen is not last:
                written.append(last := pen)
            shown = "".join([self._words.get(word) or self._word(word) for word in words]).replace("><", "")
            if "{" in shown:
                shown = _raised(shown, size / MM_PER_POINT)
            written.append(f"{turn} {x:.3f} {y:.3f} Tm[{shown}]TJ")
            if self._marks and visible:
                marks.extend(self._drawn_marks(run))
        text = "\n".join([*written, "ET", *marks])
        # A line width outlasts its text, and converted art sets none where it wants 1.
        return f"q {text} Q" if " RG " in text else text

    def _pen(self, font: Font, size: float, paint: Paint, visible: bool) -> tuple[str, str]:
        """Sizes are given in points, as programs that read the file expect, and the text matrix makes mm of them."""
        if font not in self.fonts:
            self.fonts[font] = EmbeddedFont(font, f"/T{len(self.fonts)}")
        mode = f"2 Tr {_color(paint)} RG {number(FAKE_BOLD_EM * size)} w" if font.fake_bold else "0 Tr"
        pen = (
            f"{self.fonts[font].name} {number(size / MM_PER_POINT)} Tf {_color(paint)} rg {mode if visible else '3 Tr'}"
        )
        return pen, f"{MM_PER_POINT:.6f} 0 {number(font.slant * MM_PER_POINT, 6)} {-MM_PER_POINT:.6f}"

    def _word(self, word: Word) -> str:
        """Glyphs and the kerning between them. A glyph off the baseline has its rise in braces around it."""
        items, pen = [], 0.0
        for glyph in word.glyphs:
            advance = word.font.advance(glyph.id)
            if not glyph.text and (not advance or glyph.y):
                self._marks.setdefault(word, []).append(glyph)
                continue
            code = f"<{self.fonts[word.font].code(glyph):04x}>"
            items += [_kern(pen - glyph.x), f"{{{glyph.y}}}{code}{{0}}" if glyph.y else code]
            pen = glyph.x + advance
        self._words[word] = "".join([*items, _kern(pen - word.width)]) or " "
        return self._words[word]

    def _drawn_marks(self, run: Run) -> Iterator[str]:
        """Dots and vowel marks are drawn as shapes: as text, they would break up the words that a reader finds."""
        x, scale = run.x, run.size / run.font.units
        for word in run.words:
            for glyph in self._marks.get(word, ()):
                place = Matrix(
                    scale, 0, run.font.slant * scale, -scale, x + glyph.x * run.size, run.y - glyph.y * run.size
                )
                yield f"q {_color(run.paint)} rg {place} cm {_path(run.font, glyph.id)} f Q"
            x += word.width * run.size


def _color(paint: Paint) -> str:
    return " ".join(number(level / 255) for level in paint.color or (0, 0, 0))


def _kern(em: float) -> str:
    return f" {number(em * 1000, 1)} " if abs(em) > 0.00005 else ""


def _raised(shown: str, points: float) -> str:
    first, *rest = shown.split("{")
    pieces = (piece.partition("}") for piece in rest)
    return first + "".join(f"]TJ {number(float(rise) * points)} Ts[{after}" for rise, _, after in pieces)


def _path(font: Font, glyph: int) -> str:
    steps, at = ["0 0 m"], (0.0, 0.0)
    for command, points in font.outline(glyph):
        if command == "Q":
            (x, y), end = points
            points = (*(((ax + 2 * x) / 3, (ay + 2 * y) / 3) for ax, ay in (at, end)), end)
        steps += [f"{x:.0f} {y:.0f}" for x, y in points]
        steps.append({"M": "m", "L": "l", "Z": "h"}.get(command, "c"))
        at = points[-1] if points else at
    return " ".join(steps)
