"""A game's fonts: choosing one by family, weight and slant, and the glyphs and outlines that it gives a word.

The machine's own fonts are never used: they are only searched for the hint about a family that a game lacks. This is
the only module of the renderer that uses HarfBuzz.
"""

import importlib
import io
import os
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import uharfbuzz as hb

from cardgen.diagnostics import Problem, error, listed, nearest, quoted
from cardgen.model.text_style import Features
from cardgen.svg.matrix import number
from cardgen.units import Point

_GlyphOutline = list[tuple[str, tuple[Point, ...]]]

_FAKE_SLANT = 0.21
FAKE_BOLD_EM = 0.035
_COLOR_GLYPH_PIXELS = 256
_LEAST_UNDERLINE_EM = 0.04

DEFAULT_FAMILY = "Fira Sans"
_PACKAGES = {
    DEFAULT_FAMILY: "fontpkg_fira_sans",
    "Bungee": "fontpkg_bungee",
    "Chakra Petch": "fontpkg_chakra_petch",
}
_GENERIC = ("sans-serif", "sans", "system-ui")
_OUTLINE_TABLES = {"glyf", "CFF ", "CFF2", "CBDT", "sbix"}
_FONT_FOLDERS = (
    "$XDG_DATA_HOME/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "/usr/local/share/fonts",
    "/usr/share/fonts",
    "~/Library/Fonts",
    "/Library/Fonts",
    "/System/Library/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
    "$WINDIR/Fonts",
)


class Glyph(NamedTuple):
    """One glyph, placed in em from the start of its word, y upward. `text` is what a reader's search finds there."""

    id: int
    x: float
    y: float
    text: str


class Word:
    """Shaped text, its glyphs from left to right. A font makes each word once, so equal words are identical.

    `missing` has the characters that the font has no glyph for.
    """

    def __init__(self, text: str, font: "Font", glyphs: tuple[Glyph, ...], width: float, missing: str) -> None:
        self.text, self.font, self.glyphs, self.width, self.missing = text, font, glyphs, width, missing

    @cached_property
    def checksum(self) -> int:
        """A checksum of its glyphs' outlines."""
        return sum([self.font.checksum(glyph.id) for glyph in self.glyphs])

    def widened(self, em: float, right_to_left: bool) -> "Word":
        """A copy with `em` more room after its last letter."""
        glyphs = tuple(glyph._replace(x=glyph.x + em) for glyph in self.glyphs) if right_to_left else self.glyphs
        return Word(self.text, self.font, glyphs, self.width + em, self.missing)


class Font:
    """One font at one weight and slant, which shapes words and gives outlines.

    A family with no bold or italic of its own gets a thickened or slanted regular, as in a browser.
    """

    def __init__(self, face: Any, name: str, axes: dict[str, float], fake_bold: bool, fake_italic: bool) -> None:
        self.face = face
        self.name = name
        self.axes = axes
        self.fake_bold = fake_bold
        self.slant = _FAKE_SLANT if fake_italic else 0.0
        self.harfbuzz = hb.Font(face)
        self.harfbuzz.set_variations(axes)
        self.units: int = face.upem
        extents = self.harfbuzz.get_font_extents("ltr")
        self.ascent: float = extents.ascender / self.units
        self.descent: float = -extents.descender / self.units
        self._words: dict[tuple[str, bool, float, Features, str], Word] = {}
        self._covered: set[str] = set()
        self._checksums: dict[int, int] = {}
        self._paths: dict[tuple[int, float], str] = {}

    @cached_property
    def in_color(self) -> bool:
        return bool(self.face.has_color_png or self.face.has_color_paint or self.face.has_color_layers)

    @cached_property
    def features(self) -> frozenset[str]:
        """The OpenType features that it has for any script."""
        face = self.face
        scripts = ((table, at) for table in ("GSUB", "GPOS") for at in range(len(face.get_table_script_tags(table))))
        return frozenset(tag for table, script in scripts for tag in face.get_language_feature_tags(table, script))

    @cached_property
    def underline(self) -> tuple[float, float]:
        """How far below the baseline an underline starts, and how thick it is, in em."""
        metric = self.harfbuzz.get_metric_position_with_fallback
        drop, thickness = -metric(hb.OTMetricsTag.UNDERLINE_OFFSET), metric(hb.OTMetricsTag.UNDERLINE_SIZE)
        return max(drop / self.units, _LEAST_UNDERLINE_EM), max(thickness / self.units, _LEAST_UNDERLINE_EM)

    def covers(self, text: str) -> bool:
        if not self._covered.issuperset(text):
            self._covered.update(
                letter for letter in text if self.harfbuzz.get_nominal_glyph(ord(letter)) or _needs_no_glyph(letter)
            )
        return self._covered.issuperset(text)

    def advance(self, glyph: int) -> float:
        return float(self.harfbuzz.get_glyph_h_advance(glyph) / self.units)

    def ink(self, glyph: int) -> tuple[float, float, float, float]:
        """A glyph's left, top, right and bottom in em, y upward."""
        extents = self.harfbuzz.get_glyph_extents(glyph)
        left, top, width, height = (value / self.units for value in extents or (0, 0, 0, 0))
        return left, top, left + width, top + height

    def shape(
        self, text: str, right_to_left: bool = False, spacing: float = 0, features: Features = (), language: str = ""
    ) -> Word:
        """The glyphs of a word, with `spacing` em between its letters."""
        key = (text, right_to_left, spacing, features, language)
        if key not in self._words:
            self._words[key] = self._shape(*key)
        return self._words[key]

    def _shape(self, text: str, right_to_left: bool, spacing: float, features: Features, language: str) -> Word:
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, text)))
        buffer.direction = "rtl" if right_to_left else "ltr"
        buffer.language = language or "und"  # The default is the machine's locale, which would change the glyphs.
        buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
        buffer.guess_segment_properties()
        hb.shape(self.harfbuzz, buffer, ({"liga": 0, "clig": 0} if spacing else {}) | dict(features))
        infos = buffer.glyph_infos
        places = buffer.glyph_positions or ()
        texts = _glyph_texts(
            text, [glyph.cluster for glyph in infos], [bool(glyph.x_advance) for glyph in places], right_to_left
        )
        glyphs, missing, pen, units = [], "", 0.0, self.units
        for info, place, letters in zip(infos, places, texts, strict=True):
            if info.codepoint:
                glyphs.append(Glyph(info.codepoint, pen + place.x_offset / units, place.y_offset / units, letters))
            else:
                missing = "".join(letter for letter in text if not self.covers(letter))
            pen += place.x_advance / units + (spacing if place.x_advance else 0)
        return Word(text, self, tuple(glyphs), pen, missing)

    def outline(self, glyph: int) -> _GlyphOutline:
        """SVG path commands in font units, y upward."""
        pen = _PathPen()
        self.harfbuzz.draw_glyph_with_pen(glyph, pen)
        return pen.commands

    def checksum(self, glyph: int) -> int:
        """A checksum of a glyph's outline, which changes when it is redrawn in a font editor."""
        if glyph not in self._checksums:
            places = [round(value) for _, points in self.outline(glyph) for point in points for value in point]
            self._checksums[glyph] = zlib.crc32(str(places).encode())
        return self._checksums[glyph]

    def path(self, glyph: int, size: float) -> str:
        """SVG path data at a size, y downward. It is relative, and so draws the glyph wherever the pen stands."""
        if (glyph, size) not in self._paths:
            self._paths[glyph, size] = _relative_path(self.outline(glyph), size / self.units, self.slant)
        return self._paths[glyph, size]

    def color_png(self, glyph: int, extent_em: float) -> bytes:
        """A color glyph as a picture: the font's own, or else painted. `extent_em` is its longer side."""
        if stored := self.harfbuzz.get_glyph_color_png(glyph).data:
            return bytes(stored)
        from PIL import Image

        renderer = hb.RasterPaint()
        renderer.scale_factor = (self.units * extent_em / _COLOR_GLYPH_PIXELS,) * 2
        renderer.set_glyph_extents(self.harfbuzz.get_glyph_extents(glyph))
        renderer.paint_glyph(self.harfbuzz, glyph)
        painted = renderer.render()
        size = (painted.extents.width, painted.extents.height)
        png = io.BytesIO()
        Image.frombytes("RGBA", size, painted.buffer, "raw", "BGRa", painted.extents.stride, -1).save(png, "PNG")
        return png.getvalue()


class FontSet:
    """The built-in fonts and a game's own."""

    def __init__(self) -> None:
        self._names = {family.casefold(): family for family in _PACKAGES}
        self._files: dict[str, list[_FontFile]] = {}
        self._own: list[str] = []
        self._fonts: dict[tuple[int, float, bool, bool], Font] = {}
        self._chosen: dict[tuple[str, int, bool], Font] = {}

    @property
    def families(self) -> list[str]:
        return list(dict.fromkeys([*self._own, *_PACKAGES]))

    def add(self, data: bytes) -> None:
        """Add a game's font file. Raises ValueError if it is not a font."""
        faces = _faces(hb.Blob(data))
        if not faces or not all(face.glyph_count and _OUTLINE_TABLES & set(face.table_tags) for face in faces):
            raise ValueError("not a font")
        for face in faces:
            names = _family_names(face) or ["Unnamed"]
            file = _font_file(face)
            for name in dict.fromkeys(names):
                self._files.setdefault(self._names.setdefault(name.casefold(), name), []).append(file)
            if (family := self._names[names[0].casefold()]) not in self._own:
                self._own.append(family)

    def family(self, wanted: Sequence[str]) -> str | None:
        """The first of a CSS font list that is here."""
        for name in wanted:
            if name.casefold() in self._names:
                return self._names[name.casefold()]
        return DEFAULT_FAMILY if not wanted or wanted[0].casefold() in _GENERIC else None

    def by_postscript_name(self, name: str) -> tuple[str, int, bool] | None:
        """The family, weight and slant of a font named as Illustrator names it, like FiraSans-Bold."""
        files = ((family, file) for family in self.families for file in self._files_of(family))
        found = (
            (family, round(file.nearest(400)), file.italic) for family, file in files if file.face.get_name(6) == name
        )
        return next(found, None) if " " not in name else None

    def has_widths(self, family: str) -> bool:
        """Whether the family has narrow or wide fonts."""
        files = self._files_of(family)
        return len({file.width for file in files}) > 1 or any(axis.tag == "wdth" for axis in files[0].face.axis_infos)

    def font(self, family: str, weight: int, italic: bool) -> Font:
        """The family's nearest font. Equal requests give the same object."""
        key = (family, weight, italic)
        if key not in self._chosen:
            file = min(self._files_of(family), key=lambda file: file.distance(weight, italic))
            self._chosen[key] = self._instance(file, weight, italic)
        return self._chosen[key]

    def fallbacks(self, family: str, weight: int, italic: bool) -> Iterator[Font]:
        """Fonts to try for a character that the chosen one lacks: the rest of its family, then the game's own first."""
        for file in sorted(self._files_of(family), key=lambda file: file.distance(weight, italic)):
            yield self._instance(file, weight, italic)
        yield from (self.font(other, weight, italic) for other in self.families)

    def _files_of(self, family: str) -> "list[_FontFile]":
        if family not in self._files:
            self._files[family] = [
                _font_file(hb.Face(hb.Blob.from_file_path(path))) for path in _built_in_files(family)
            ]
        return self._files[family]

    def _instance(self, file: "_FontFile", weight: int, italic: bool) -> Font:
        real = file.nearest(weight)
        key = (id(file), real, weight >= 600 and real <= 500, italic and not file.italic)
        if key not in self._fonts:
            axes = {"wght": real} if file.lightest < file.heaviest else {}
            name = (file.face.get_name(6) or "Font") + (f"-{real:g}" if axes else "")
            self._fonts[key] = Font(file.face, name, axes, fake_bold=key[2], fake_italic=key[3])
        return self._fonts[key]


class _FontFile(NamedTuple):
    """A font file. A variable one has a range of weights."""

    face: Any
    lightest: float
    heaviest: float
    italic: bool
    width: float

    def distance(self, weight: int, italic: bool) -> tuple[bool, float, float, float]:
        nearest = self.nearest(weight)
        return self.italic != italic, abs(self.width - 100), abs(nearest - weight), nearest * (400.5 - weight)

    def nearest(self, weight: int) -> float:
        return min(max(weight, self.lightest), self.heaviest)


class _PathPen:
    """Collects the outline that HarfBuzz draws. The method names are those of a fontTools pen."""

    def __init__(self) -> None:
        self.commands: _GlyphOutline = []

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


def _faces(blob: Any) -> list[Any]:
    """The fonts in a file: a collection has several."""
    return [hb.Face(blob, index) for index in range(min(hb.Face(blob).count, 64))]


def _family_names(face: Any) -> list[str]:
    """Drawing programs know a font by its typographic family, or by the older four-style one."""
    return [name for name_id in (16, 1) if (name := face.get_name(name_id))]


def _built_in_files(family: str) -> list[str]:
    folder: Path = importlib.import_module(_PACKAGES[family]).ROOT / "files"
    return sorted(str(file) for file in folder.glob("*.ttf"))


def _font_file(face: Any) -> _FontFile:
    font = hb.Font(face)
    weight = font.get_style_value(hb.StyleTag.WEIGHT)
    ranges = [(axis.min_value, axis.max_value) for axis in face.axis_infos if axis.tag == "wght"]
    italic = bool(font.get_style_value(hb.StyleTag.ITALIC) or font.get_style_value(hb.StyleTag.SLANT_ANGLE))
    lightest, heaviest = ranges[0] if ranges else (weight, weight)
    return _FontFile(face, lightest, heaviest, italic, font.get_style_value(hb.StyleTag.WIDTH))


def _glyph_texts(text: str, clusters: list[int], advancing: list[bool], right_to_left: bool) -> list[str]:
    """The text of each glyph. A cluster's letters go, in reading order, to those of its glyphs that take room."""
    if clusters == list(range(len(text))) and all(advancing):
        return list(text)
    owners: dict[int, list[int]] = {}
    for index in sorted(range(len(clusters)), reverse=right_to_left):
        owners.setdefault(clusters[index], []).append(index)
    texts = [""] * len(clusters)
    for start, end in pairwise([*sorted(owners), len(text)]):
        receivers = ([index for index in owners[start] if advancing[index]] or owners[start])[: end - start]
        for offset, index in enumerate(receivers):
            texts[index] = text[start + offset : end if index == receivers[-1] else start + offset + 1]
    return texts


def _relative_path(outline: _GlyphOutline, scale: float, slant: float) -> str:
    """An outline as relative path data. Points are rounded before they are subtracted, so that no error adds up."""
    commands = []
    pen = start = (0.0, 0.0)
    for command, points in outline:
        places = [(round((x + y * slant) * scale, 3), round(-y * scale, 3)) for x, y in points]
        commands.append(command.lower() + " ".join(f"{number(x - pen[0])} {number(y - pen[1])}" for x, y in places))
        pen = places[-1] if places else start
        start = pen if command == "M" else start
    return "".join(commands)


def is_emoji(letter: str) -> bool:
    """Whether Unicode gives a character, with any selector after it, the form of a color emoji rather than text."""
    if "\ufe0e" in letter or "\ufe0f" in letter:
        return "\ufe0f" in letter
    # The symbols that are emoji by default are the wide ones in these blocks, and the letters of flags.
    wide = (sign for sign in letter if unicodedata.east_asian_width(sign) == "W")
    in_blocks = any("\u231a" <= sign <= "\u2b55" or "\U0001f000" <= sign <= "\U0001faff" for sign in wide)
    return in_blocks or "\U0001f1e6" <= letter[0] <= "\U0001f1ff"


def _needs_no_glyph(letter: str) -> bool:
    """Whether it is a joiner, a selector or an odd space, which HarfBuzz handles without a glyph."""
    return unicodedata.category(letter) in ("Cf", "Zs") or "\ufe00" <= letter <= "\ufe0f"


def unknown_font(family: str, families: list[str]) -> Problem:
    """The error for a family that is not among the game's `families`."""
    hint = f"put its file in the game's folder and list it under `fonts`, or use {listed(families, 'or')}"
    if files := [file for file, names in _installed_fonts().items() if family.casefold() in names]:
        hint = f"this machine has it: copy {listed(files, most=4)} into the game's folder, and list it under `fonts`"
    elif match := nearest(family, families):
        hint = f'did you mean "{match}"?'
    message = f"the game has no font {quoted(family)}"
    return Problem(error("unknown-font", message, hint, None))


def _installed_fonts() -> dict[str, set[str]]:
    """The names in each font file on this machine, with the plainest of a family, whose name is shortest, first."""
    folders = (Path(os.path.expandvars(os.path.expanduser(folder))) for folder in _FONT_FOLDERS)  # noqa: PTH111
    return _fonts_in(tuple(folder for folder in folders if folder.is_absolute()))


@lru_cache(maxsize=1)
def _fonts_in(folders: tuple[Path, ...]) -> dict[str, set[str]]:
    found = (Path(parent, name) for folder in folders for parent, _, names in os.walk(folder) for name in names)
    files = [str(file) for file in found if file.suffix.lower() in (".ttf", ".otf", ".ttc", ".otc")]
    return {file: _names_in_file(file) for file in sorted(files, key=lambda file: (len(file), file))}


def _names_in_file(path: str) -> set[str]:
    """The names by which the fonts in a file can be asked for, in lower case."""
    try:
        faces = _faces(hb.Blob.from_file_path(path))
    except (hb.HarfBuzzError, UnicodeError):
        return set()
    return {name.casefold() for face in faces for name in (*_family_names(face), face.get_name(6)) if name}
