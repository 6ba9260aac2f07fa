"""One font at one weight: what it covers, and the glyphs that it gives a word."""

import unicodedata
import zlib
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import uharfbuzz as hb

from cardgen.render.matrix import number

Point = tuple[float, float]
Outline = list[tuple[str, tuple[Point, ...]]]

FAKE_SLANT = 0.21
FAKE_BOLD_EM = 0.035


class Glyph(NamedTuple):
    """In em from the start of its word, y upward. `text` is what a reader's search finds there."""

    id: int
    x: float
    y: float
    text: str


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    """Shaped text, its glyphs from left to right. A font makes each word once, so equal words are identical."""

    text: str
    font: "Font"
    glyphs: tuple[Glyph, ...]
    width: float
    missing: str
    """Characters that the font has no glyph for."""
    right_to_left: bool = False
    spacing: float = 0
    checksum: int = 0
    """Of its glyphs' shapes."""


class Font:
    """A family with no bold or italic of its own gets a thickened or slanted regular, as in a browser."""

    def __init__(self, face: Any, name: str, axes: dict[str, float], fake_bold: bool, fake_italic: bool) -> None:
        self.request: tuple[object, ...] = ()
        """What a font book is asked to get this font."""
        self.face = face
        self.name = name
        self.axes = axes
        self.fake_bold = fake_bold
        self.slant = FAKE_SLANT if fake_italic else 0.0
        self.shaper = hb.Font(face)
        self.shaper.set_variations(axes)
        self.units: int = face.upem
        extents = self.shaper.get_font_extents("ltr")
        self.ascent: float = extents.ascender / self.units
        self.descent: float = -extents.descender / self.units
        self._words: dict[tuple[str, bool, float], Word] = {}
        self._outlines: dict[int, Outline] = {}
        self._checksums: dict[int, int] = {}
        self._paths: dict[tuple[int, float], str] = {}

    @cached_property
    def in_color(self) -> bool:
        return bool(self.face.has_color_png or self.face.has_color_paint or self.face.has_color_layers)

    def covers(self, text: str) -> bool:
        return all(self.shaper.get_nominal_glyph(ord(letter)) or _unseen(letter) for letter in text)

    def advance(self, glyph: int) -> float:
        return float(self.shaper.get_glyph_h_advance(glyph) / self.units)

    def ink(self, glyph: int) -> tuple[float, float, float, float]:
        """Left, top, right and bottom in em, y upward."""
        extents = self.shaper.get_glyph_extents(glyph)
        left, top, width, height = (value / self.units for value in extents or (0, 0, 0, 0))
        return left, top, left + width, top + height

    def shape(self, text: str, right_to_left: bool = False, spacing: float = 0) -> Word:
        key = (text, right_to_left, spacing)
        if key not in self._words:
            self._words[key] = self._shape(text, right_to_left, spacing)
        return self._words[key]

    def _shape(self, text: str, right_to_left: bool, spacing: float) -> Word:
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(letter) for letter in text])
        buffer.direction = "rtl" if right_to_left else "ltr"
        buffer.language = "und"  # The default is the machine's locale, which would change the glyphs.
        buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
        buffer.guess_segment_properties()
        hb.shape(self.shaper, buffer, {"liga": False, "clig": False} if spacing else None)
        infos = buffer.glyph_infos
        places = buffer.glyph_positions or ()
        shares = _shares(text, [it.cluster for it in infos], [bool(it.x_advance) for it in places], right_to_left)
        glyphs, missing, pen = [], "", 0.0
        for info, place, letters in zip(infos, places, shares, strict=True):
            if info.codepoint:
                x, y = pen + place.x_offset / self.units, place.y_offset / self.units
                glyphs.append(Glyph(info.codepoint, x, y, letters))
            else:
                missing = "".join(letter for letter in text if not self.covers(letter))
            pen += place.x_advance / self.units + (spacing if place.x_advance else 0)
        checksum = sum([self.checksum(glyph.id) for glyph in glyphs])
        return Word(text, self, tuple(glyphs), pen, missing, right_to_left, spacing, checksum)

    def outline(self, glyph: int) -> Outline:
        """SVG path commands in font units, y upward."""
        if glyph not in self._outlines:
            pen = _PathPen()
            self.shaper.draw_glyph_with_pen(glyph, pen)
            self._outlines[glyph] = pen.commands
        return self._outlines[glyph]

    def checksum(self, glyph: int) -> int:
        """It changes when the glyph is drawn anew in a font editor."""
        if glyph not in self._checksums:
            places = [round(value) for _, points in self.outline(glyph) for point in points for value in point]
            self._checksums[glyph] = zlib.crc32(str(places).encode())
        return self._checksums[glyph]

    def path(self, glyph: int, size: float) -> str:
        """SVG path data at a size, y downward. It is relative, and so draws the glyph wherever the pen stands."""
        if (glyph, size) not in self._paths:
            self._paths[glyph, size] = _relative(self.outline(glyph), size / self.units, self.slant)
        return self._paths[glyph, size]


def _relative(outline: Outline, scale: float, slant: float) -> str:
    """Points are rounded before they are subtracted, so that no error adds up along the way."""
    commands = []
    pen = start = (0.0, 0.0)
    for command, points in outline:
        places = [(round((x + y * slant) * scale, 3), round(-y * scale, 3)) for x, y in points]
        commands.append(command.lower() + " ".join(f"{number(x - pen[0])} {number(y - pen[1])}" for x, y in places))
        pen = places[-1] if places else start
        start = pen if command == "M" else start
    return "".join(commands)


def _shares(text: str, clusters: list[int], advancing: list[bool], right_to_left: bool) -> list[str]:
    """The text of each glyph. A cluster's letters are dealt out in reading order to those glyphs that take room."""
    if clusters == list(range(len(text))) and all(advancing):
        return list(text)
    owners: dict[int, list[int]] = {}
    for index in sorted(range(len(clusters)), reverse=right_to_left):
        owners.setdefault(clusters[index], []).append(index)
    shares = [""] * len(clusters)
    for start, end in pairwise([*sorted(owners), len(text)]):
        takers = ([index for index in owners[start] if advancing[index]] or owners[start])[: end - start]
        for offset, index in enumerate(takers):
            shares[index] = text[start + offset : end if index == takers[-1] else start + offset + 1]
    return shares


def _unseen(letter: str) -> bool:
    """Joiners, selectors and odd spaces need no glyph: the shaper makes do."""
    return unicodedata.category(letter) in ("Cf", "Zs") or "\ufe00" <= letter <= "\ufe0f"


class _PathPen:
    def __init__(self) -> None:
        self.commands: Outline = []

    def moveTo(self, point: Point) -> None:
        self.commands.append(("M", (point,)))

    def lineTo(self, point: Point) -> None:
        self.commands.append(("L", (point,)))

    def qCurveTo(self, *points: Point) -> None:
        self.commands.append(("Q", points))

    def curveTo(self, *points: Point) -> None:
        self.commands.append(("C", points))

    def closePath(self) -> None:
        self.commands.append(("Z", ()))
