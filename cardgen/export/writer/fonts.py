"""Embeds the glyphs that a file uses, with the text that each stands for."""

import hashlib
import re

import uharfbuzz as hb

from cardgen.diagnostics import CardgenError
from cardgen.export.writer.objects import ObjectTable, packed
from cardgen.render.matrix import number
from cardgen.render.type.font import Font, Glyph
from cardgen.render.type.fontbook import DEFAULT_FAMILY, FontBook

_DROPPED_TABLES = ("GSUB", "GPOS", "GDEF")
_MOST_CODES = 0xFFFF
_TO_UNICODE = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def /CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
{}endcmap CMapName currentdict /CMap defineresource pop end end"""


class EmbeddedFont:
    """A glyph that stands for different texts gets a code for each, where the kind of font allows it."""

    def __init__(self, font: Font, name: str) -> None:
        self.name = name
        self._font = font
        self._postscript = "glyf" not in font.face.table_tags and not font.in_color
        self._codes: dict[tuple[int, str], int] = {}
        self._glyphs: dict[int, Glyph] = {}

    def code(self, glyph: Glyph) -> int:
        key = (glyph.id, glyph.text)
        if key not in self._codes:
            self._codes[key] = glyph.id if self._postscript else min(len(self._codes) + 1, _MOST_CODES)
            self._glyphs.setdefault(self._codes[key], glyph)
        return self._codes[key]

    def dictionary(self, table: ObjectTable) -> bytes:
        font, glyphs = self._font, sorted(self._glyphs.items())
        tag = "".join(chr(65 + byte % 26) for byte in hashlib.sha256(f"{self.name}{glyphs}".encode()).digest()[:6])
        name = f"/{tag}+{re.sub('[^A-Za-z0-9-]', '', font.name)}".encode()
        kind, file = self._program(table)
        ascent, descent = round(font.ascent * 1000), -round(font.descent * 1000)
        metrics = f"/Flags 4/FontBBox[-500 {descent} 1500 {ascent}]/Ascent {ascent}/Descent {descent}".encode()
        described = b"/FontName%b%b/ItalicAngle 0/CapHeight 700/StemV 80%b" % (name, metrics, file)
        descriptor = table.add(b"<</Type/FontDescriptor%b>>" % described)
        widths = "".join(f"{code}[{number(font.advance(glyph.id) * 1000)}]" for code, glyph in glyphs).encode()
        system = b"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
        inner = b"<</Type/Font%b/BaseFont%b%b/FontDescriptor %b/W[%b]>>" % (kind, name, system, descriptor, widths)
        links = b"/DescendantFonts[%b]/ToUnicode %b" % (table.add(inner), table.add(packed(b"", _to_unicode(glyphs))))
        return b"<</Type/Font/Subtype/Type0/BaseFont%b/Encoding/Identity-H%b>>" % (name, links)

    def _program(self, table: ObjectTable) -> tuple[bytes, bytes]:
        font, used = self._font, [glyph.id for glyph in self._glyphs.values()]
        if self._postscript:
            program = _subset(font, used).reference_table("CFF ").data
            return b"/Subtype/CIDFontType0", b"/FontFile3 " + table.add(packed(b"/Subtype/CIDFontType0C", program))
        if font.in_color:
            # Its glyphs are drawn as pictures. The text is only there to be searched, and any blank glyph will do.
            font = FontBook().font(DEFAULT_FAMILY, 400, False)
            used = [font.shaper.get_nominal_glyph(ord(" "))] * len(used)
        program = _subset(font, used).blob.data
        glyph_of_code = table.add(packed(b"", b"".join(glyph.to_bytes(2) for glyph in (0, *used))))
        file = table.add(packed(b"/Length1 %d" % len(program), program))
        return b"/Subtype/CIDFontType2/CIDToGIDMap " + glyph_of_code, b"/FontFile2 " + file


def _subset(font: Font, glyphs: list[int]) -> hb.Face:
    wish = hb.SubsetInput()
    wish.glyph_set.update(hb.Set(glyphs))
    flags = hb.SubsetFlags
    wish.flags = flags.RETAIN_GIDS | flags.NO_HINTING | flags.NO_LAYOUT_CLOSURE | flags.DESUBROUTINIZE
    wish.flags |= flags.CFF_IDENTITY_CHARSET | flags.DOWNGRADE_CFF2
    wish.drop_table_tag_set.update(hb.Set([int.from_bytes(tag.encode()) for tag in _DROPPED_TABLES]))
    wish.pin_all_axes_to_default(font.face)
    for axis, value in font.axes.items():
        wish.pin_axis_location(font.face, axis, value)
    try:
        return hb.subset(font.face, wish)
    except RuntimeError:
        raise CardgenError(f"the font {font.name} is damaged, and cannot be embedded", "get it again") from None


def _to_unicode(glyphs: list[tuple[int, Glyph]]) -> bytes:
    # The second part of a letter has no text of its own, and readers would invent some.
    pairs = [f"<{code:04X}> <{(it.text or chr(0x200B)).encode('utf-16-be').hex()}>\n" for code, it in glyphs]
    blocks = [pairs[start : start + 100] for start in range(0, len(pairs), 100)]
    return _TO_UNICODE.format("".join(f"{len(it)} beginbfchar\n{''.join(it)}endbfchar\n" for it in blocks)).encode()
