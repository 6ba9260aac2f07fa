"""Runs of text as PDF operators, for a page whose unit is the mm and whose y grows downward."""

from collections.abc import Iterable

from cardgen.render.matrix import number
from cardgen.render.type.font import FAKE_BOLD_EM, Font, Word
from cardgen.render.type.lines import Run
from cardgen.units import MM_PER_POINT


class TextWriter:
    """`fonts` has the resource name of each font written so far, and the text of each of its glyphs."""

    def __init__(self) -> None:
        self.fonts: dict[Font, tuple[str, dict[int, str]]] = {}
        self._words: dict[Word, str] = {}

    def operators(self, runs: Iterable[Run], visible: bool = True) -> str:
        """Sizes are given in points, as programs that read the file expect."""
        written = ["BT"]
        state = None
        for font, size, paint, x, y, words in runs:
            points = size / MM_PER_POINT
            if (font, size, paint) != state:
                state = font, size, paint
                name = self.fonts.setdefault(font, (f"/T{len(self.fonts)}", {}))[0]
                color = " ".join(number(level / 255) for level in paint.color or (0, 0, 0))
                mode = f"2 Tr {color} RG {number(FAKE_BOLD_EM * size)} w" if font.fake_bold else "0 Tr"
                written.append(f"{name} {number(points)} Tf {color} rg {mode if visible else '3 Tr'}")
                turn = f"{MM_PER_POINT:.6f} 0 {number(font.slant * MM_PER_POINT, 6)} {-MM_PER_POINT:.6f}"
            shown = "".join([self._words.get(word) or self._word(word) for word in words]).replace("><", "")
            if "{" in shown:
                shown = _raised(shown, points)
            written.append(f"{turn} {x:.3f} {y:.3f} Tm[{shown}]TJ")
        return "\n".join([*written, "ET"])

    def _word(self, word: Word) -> str:
        """Glyphs and the kerning between them. A glyph off the baseline has its rise in braces around it."""
        texts = self.fonts[word.font][1]
        items, pen = [], 0.0
        for glyph in word.glyphs:
            texts[glyph.id] = texts.get(glyph.id) or glyph.text
            code = f"<{glyph.id:04x}>"
            items += [_kern(pen - glyph.x), f"{{{glyph.y}}}{code}{{0}}" if glyph.y else code]
            pen = glyph.x + word.font.advance(glyph.id)
        self._words[word] = "".join([*items, _kern(pen - word.width)])
        return self._words[word]


def _kern(em: float) -> str:
    return f" {number(em * 1000, 1)} " if abs(em) > 0.00005 else ""


def _raised(shown: str, points: float) -> str:
    first, *rest = shown.split("{")
    pieces = (piece.partition("}") for piece in rest)
    return first + "".join(f"]TJ {number(float(rise) * points)} Ts[{after}" for rise, _, after in pieces)
