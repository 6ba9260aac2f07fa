"""Writes typeset text as PDF operators, and embeds its fonts. The page's unit is the mm, and its y grows downward."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

import uharfbuzz as hb

from cardgen.diagnostics import CardgenError
from cardgen.pdf.objects import ObjectTable, compressed_stream
from cardgen.render.text.fonts import DEFAULT_FAMILY, FAKE_BOLD_EM, Font, FontSet, Glyph, Word
from cardgen.render.text.line_breaking import Run
from cardgen.render.text.style import Paint
from cardgen.svg.matrix import Matrix, number
from cardgen.svg.values import RGB
from cardgen.units import MM_PER_POINT

_DROPPED_TABLES = ("GSUB", "GPOS", "GDEF")
_MOST_CODES = 0xFFFF
_TO_UNICODE = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def /CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
{}endcmap CMapName currentdict /CMap defineresource pop end end"""


class TextWriter:
    """Writes the text of one PDF file, and collects in `fonts` the glyphs that it uses.

    With `inks`, which gives the four of a color, it writes CMYK.
    """

    def __init__(self, inks: Callable[[RGB], Sequence[float]] | None = None) -> None:
        self._inks = inks
        self.fonts: dict[Font, _EmbeddedFont] = {}
        self._words: dict[Word, str] = {}
        self._diacritics: dict[Word, list[Glyph]] = {}
        self._states: dict[tuple[Font, float, Paint, bool], tuple[str, str]] = {}

    def operators(self, runs: Iterable[Run], visible: bool = True) -> str:
        """The operators that draw these runs. Text that is not `visible` can still be searched."""
        written = ["BT"]
        shapes: list[str] = []
        last, matrix, known = None, "", self._words.get
        for run in runs:
            font, size, paint, x, y, words, underlined = run
            if (key := (font, size, paint, visible)) != last:
                state, matrix = self._states.get(key) or self._states.setdefault(key, self._text_state(*key))
                written.append(state)
                last = key
            shown = "".join([known(word) or self._word(word) for word in words]).replace("><", "")
            if "{" in shown:
                shown = _apply_rises(shown, size / MM_PER_POINT)
            written.append(f"{matrix} {x:.3f} {y:.3f} Tm[{shown}]TJ")
            if self._diacritics and visible:
                shapes.extend(self._draw_diacritics(run))
            if underlined and visible:
                shapes.append(f"q {self._fill(paint)} {' '.join(map(number, run.underline))} re f Q")
        text = "\n".join([*written, "ET", *shapes])
        # A line width outlasts its text, and converted art sets none where it wants 1.
        return f"q {text} Q" if " 2 Tr " in text else text

    def _text_state(self, font: Font, size: float, paint: Paint, visible: bool) -> tuple[str, str]:
        """The operators that set font and color, and the first four numbers of the text matrix.

        Sizes are given in points, as programs that read the file expect, and the text matrix makes mm of them.
        """
        if font not in self.fonts:
            self.fonts[font] = _EmbeddedFont(font, f"/T{len(self.fonts)}")
        mode = f"2 Tr {self._fill(paint).upper()} {number(FAKE_BOLD_EM * size)} w" if font.fake_bold else "0 Tr"
        typeface = f"{self.fonts[font].name} {number(size / MM_PER_POINT)} Tf"
        state = f"{typeface} {self._fill(paint)} {mode if visible else '3 Tr'}"
        return state, f"{MM_PER_POINT:.6f} 0 {number(font.slant * MM_PER_POINT, 6)} {-MM_PER_POINT:.6f}"

    def _fill(self, paint: Paint) -> str:
        """The operator that sets the fill color. In capitals, it sets the stroke's."""
        color = paint.color or (0, 0, 0)
        levels, operator = (self._inks(color), "k") if self._inks else (color, "rg")
        return " ".join([*(number(level / 255) for level in levels), operator])

    def _word(self, word: Word) -> str:
        """Glyphs and the kerning between them. A glyph off the baseline has its rise in braces around it."""
        items, position, font = [], 0.0, self.fonts[word.font]
        for glyph in word.glyphs:
            if not glyph.text and (glyph.y or not word.font.advance(glyph.id)):
                self._diacritics.setdefault(word, []).append(glyph)
                continue
            code, advance = font.shown.get((glyph.id, glyph.text)) or font.add(glyph)
            items += [_kern(position - glyph.x), f"{{{glyph.y}}}{code}{{0}}" if glyph.y else code]
            position = glyph.x + advance
        self._words[word] = "".join([*items, _kern(position - word.width)]) or " "
        return self._words[word]

    def _draw_diacritics(self, run: Run) -> Iterator[str]:
        """Draw dots and vowel marks as shapes: as text, they would break up the words that a reader finds."""
        x, scale = run.x, run.size / run.font.units
        for word in run.words:
            for glyph in self._diacritics.get(word, ()):
                place = Matrix(
                    scale, 0, run.font.slant * scale, -scale, x + glyph.x * run.size, run.y - glyph.y * run.size
                )
                yield f"q {self._fill(run.paint)} {place} cm {_path(run.font, glyph.id)} f Q"
            x += word.width * run.size


class _EmbeddedFont:
    """The part of a font that one PDF file uses.

    A glyph that stands for different texts gets a code for each, where the kind of font allows it.
    """

    def __init__(self, font: Font, name: str) -> None:
        self.name = name
        self._font = font
        self._postscript = "glyf" not in font.face.table_tags and not font.in_color
        self.shown: dict[tuple[int, str], tuple[str, float]] = {}
        """Each glyph's code as the file writes it, and its advance, by its id and text."""
        self._glyphs: dict[int, Glyph] = {}

    def add(self, glyph: Glyph) -> tuple[str, float]:
        code = glyph.id if self._postscript else min(len(self.shown) + 1, _MOST_CODES)
        self._glyphs.setdefault(code, glyph)
        return self.shown.setdefault((glyph.id, glyph.text), (f"<{code:04x}>", self._font.advance(glyph.id)))

    def dictionary(self, table: ObjectTable) -> bytes:
        """Add the font's objects to the file, and return its dictionary."""
        font, glyphs = self._font, sorted(self._glyphs.items())
        tag = "".join(chr(65 + byte % 26) for byte in hashlib.sha256(f"{self.name}{glyphs}".encode()).digest()[:6])
        name = f"/{tag}+{re.sub('[^A-Za-z0-9-]', '', font.name)}".encode()
        kind, file = self._embed_file(table)
        ascent, descent = round(font.ascent * 1000), -round(font.descent * 1000)
        metrics = f"/Flags 4/FontBBox[-500 {descent} 1500 {ascent}]/Ascent {ascent}/Descent {descent}".encode()
        described = b"/FontName%b%b/ItalicAngle 0/CapHeight 700/StemV 80%b" % (name, metrics, file)
        descriptor = table.add(b"<</Type/FontDescriptor%b>>" % described)
        widths = "".join(f"{code}[{number(font.advance(glyph.id) * 1000)}]" for code, glyph in glyphs).encode()
        system = b"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
        inner = b"<</Type/Font%b/BaseFont%b%b/FontDescriptor %b/W[%b]>>" % (kind, name, system, descriptor, widths)
        links = b"/DescendantFonts[%b]/ToUnicode %b" % (
            table.add(inner),
            table.add(compressed_stream(b"", _to_unicode(glyphs))),
        )
        return b"<</Type/Font/Subtype/Type0/BaseFont%b/Encoding/Identity-H%b>>" % (name, links)

    def _embed_file(self, table: ObjectTable) -> tuple[bytes, bytes]:
        font, used = self._font, [glyph.id for glyph in self._glyphs.values()]
        if self._postscript:
            program = _subset(font, used).reference_table("CFF ").data
            return b"/Subtype/CIDFontType0", b"/FontFile3 " + table.add(
                compressed_stream(b"/Subtype/CIDFontType0C", program)
            )
        if font.in_color:
            # Its glyphs are drawn as pictures. The text is only there to be searched, and any blank glyph will do.
            font = FontSet().font(DEFAULT_FAMILY, 400, False)
            used = [font.harfbuzz.get_nominal_glyph(ord(" "))] * len(used)
        program = _subset(font, used).blob.data
        glyph_of_code = table.add(compressed_stream(b"", b"".join(glyph.to_bytes(2) for glyph in (0, *used))))
        file = table.add(compressed_stream(b"/Length1 %d" % len(program), program))
        return b"/Subtype/CIDFontType2/CIDToGIDMap " + glyph_of_code, b"/FontFile2 " + file


def _subset(font: Font, glyphs: list[int]) -> hb.Face:
    options = hb.SubsetInput()
    options.glyph_set.update(hb.Set(glyphs))
    flags = hb.SubsetFlags
    options.flags = flags.RETAIN_GIDS | flags.NO_HINTING | flags.NO_LAYOUT_CLOSURE | flags.DESUBROUTINIZE
    options.flags |= flags.CFF_IDENTITY_CHARSET | flags.DOWNGRADE_CFF2
    options.drop_table_tag_set.update(hb.Set([int.from_bytes(tag.encode()) for tag in _DROPPED_TABLES]))
    options.pin_all_axes_to_default(font.face)
    for axis, value in font.axes.items():
        options.pin_axis_location(font.face, axis, value)
    try:
        return hb.subset(font.face, options)
    except RuntimeError:
        raise CardgenError(f"the font {font.name} is damaged, and cannot be embedded", "get it again") from None


def _to_unicode(glyphs: list[tuple[int, Glyph]]) -> bytes:
    # The second part of a letter has no text of its own, and readers would invent some.
    pairs = [f"<{code:04X}> <{(glyph.text or chr(0x200B)).encode('utf-16-be').hex()}>\n" for code, glyph in glyphs]
    blocks = [pairs[start : start + 100] for start in range(0, len(pairs), 100)]
    return _TO_UNICODE.format(
        "".join(f"{len(block)} beginbfchar\n{''.join(block)}endbfchar\n" for block in blocks)
    ).encode()


@lru_cache(maxsize=4096)
def _kern(em: float) -> str:
    return f" {number(em * 1000, 1)} " if abs(em) > 0.00005 else ""


def _apply_rises(shown: str, points: float) -> str:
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
