"""Embeds the glyphs that a file uses, with the text that each stands for."""

import hashlib
import re
from collections.abc import Mapping

import uharfbuzz as hb

from cardgen.diagnostics import CardgenError
from cardgen.export.writer.objects import ObjectTable, packed
from cardgen.render.matrix import number
from cardgen.render.type.font import Font

_DROPPED_TABLES = ("GSUB", "GPOS", "GDEF", "CBDT", "CBLC", "COLR", "CPAL", "sbix", "SVG ")
_TO_UNICODE = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def /CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
{}endcmap CMapName currentdict /CMap defineresource pop end end"""


def embed_font(font: Font, glyphs: Mapping[int, str], table: ObjectTable) -> bytes:
    """The font's dictionary. A character code is a glyph's number."""
    used = sorted(glyphs)
    tag = "".join(chr(65 + byte % 26) for byte in hashlib.sha256(f"{font.name}{used}".encode()).digest()[:6])
    name = f"/{tag}+{re.sub('[^A-Za-z0-9-]', '', font.name)}".encode()
    subset = _subset(font, used)
    if "CFF " in subset.table_tags:
        kind, program = b"/CIDFontType0", subset.reference_table("CFF ").data
        file = b"/FontFile3 " + table.add(packed(b"/Subtype/CIDFontType0C", program))
    else:
        kind, program = b"/CIDFontType2/CIDToGIDMap/Identity", subset.blob.data
        file = b"/FontFile2 " + table.add(packed(b"/Length1 %d" % len(program), program))
    ascent, descent = round(font.ascent * 1000), -round(font.descent * 1000)
    metrics = f"/Flags 4/FontBBox[-500 {descent} 1500 {ascent}]/ItalicAngle 0/Ascent {ascent}/Descent {descent}"
    descriptor = table.add(
        b"<</Type/FontDescriptor/FontName%b%b/CapHeight 700/StemV 80%b>>" % (name, metrics.encode(), file)
    )
    widths = "".join(f"{glyph}[{number(font.advance(glyph) * 1000)}]" for glyph in used).encode()
    system = b"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
    inner = b"<</Type/Font/Subtype%b/BaseFont%b%b/FontDescriptor %b/W[%b]>>" % (kind, name, system, descriptor, widths)
    links = b"/DescendantFonts[%b]/ToUnicode %b" % (table.add(inner), table.add(packed(b"", _to_unicode(glyphs))))
    return b"<</Type/Font/Subtype/Type0/BaseFont%b/Encoding/Identity-H%b>>" % (name, links)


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


def _to_unicode(glyphs: Mapping[int, str]) -> bytes:
    # A mark or a second part of a letter has no text of its own, and readers would invent some.
    pairs = [
        f"<{glyph:04X}> <{(text or chr(0x200B)).encode('utf-16-be').hex()}>\n" for glyph, text in sorted(glyphs.items())
    ]
    blocks = [pairs[start : start + 100] for start in range(0, len(pairs), 100)]
    return _TO_UNICODE.format("".join(f"{len(it)} beginbfchar\n{''.join(it)}endbfchar\n" for it in blocks)).encode()
