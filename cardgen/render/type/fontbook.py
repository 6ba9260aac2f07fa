"""The fonts that a game can use: ours and its own. Never the machine's, so that output is the same anywhere."""

import importlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import uharfbuzz as hb

from cardgen.render.type.font import Font

DEFAULT_FAMILY = "Fira Sans"
_PACKAGES = {
    DEFAULT_FAMILY: "fontpkg_fira_sans",
    "Bungee": "fontpkg_bungee",
    "Chakra Petch": "fontpkg_chakra_petch",
}
_GENERIC = ("sans-serif", "sans", "system-ui")
_OUTLINE_TABLES = {"glyf", "CFF ", "CFF2", "CBDT", "sbix"}


@dataclass(frozen=True, slots=True)
class _Cut:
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


class FontBook:
    def __init__(self) -> None:
        self._names = {family.casefold(): family for family in _PACKAGES}
        self._cuts: dict[str, list[_Cut]] = {}
        self._own: list[str] = []
        self._fonts: dict[tuple[int, float, bool, bool], Font] = {}
        self._chosen: dict[tuple[str, int, bool], Font] = {}

    @property
    def families(self) -> list[str]:
        return list(dict.fromkeys([*self._own, *_PACKAGES]))

    def add(self, data: bytes) -> None:
        """Take in a game's font file. Raises ValueError if it is none."""
        blob = hb.Blob(data)
        faces = [hb.Face(blob, index) for index in range(min(hb.Face(blob).count, 64))]
        if not faces or not all(face.glyph_count and _OUTLINE_TABLES & set(face.table_tags) for face in faces):
            raise ValueError("not a font")
        for face in faces:
            # Drawing programs know a font by its typographic family, or by the older four-style one.
            names = [name for name_id in (16, 1) if (name := face.get_name(name_id))] or ["Unnamed"]
            cut = _measure(face)
            for name in dict.fromkeys(names):
                self._cuts.setdefault(self._names.setdefault(name.casefold(), name), []).append(cut)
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
        cuts = ((family, cut) for family in self.families for cut in self._cuts_of(family))
        found = ((family, round(cut.nearest(400)), cut.italic) for family, cut in cuts if cut.face.get_name(6) == name)
        return next(found, None) if " " not in name else None

    def has_widths(self, family: str) -> bool:
        cuts = self._cuts_of(family)
        return len({cut.width for cut in cuts}) > 1 or any(it.tag == "wdth" for it in cuts[0].face.axis_infos)

    def font(self, family: str, weight: int, italic: bool) -> Font:
        key = (family, weight, italic)
        if key not in self._chosen:
            cut = min(self._cuts_of(family), key=lambda cut: cut.distance(weight, italic))
            self._chosen[key] = self._instance(cut, weight, italic)
            self._chosen[key].request = key
        return self._chosen[key]

    def fallbacks(self, weight: int, italic: bool) -> Iterator[Font]:
        """Fonts to try for a character that the chosen one lacks, the game's own first."""
        return (self.font(family, weight, italic) for family in self.families)

    def _cuts_of(self, family: str) -> list[_Cut]:
        if family not in self._cuts:
            self._cuts[family] = [_measure(hb.Face(hb.Blob.from_file_path(file))) for file in _files(family)]
        return self._cuts[family]

    def _instance(self, cut: _Cut, weight: int, italic: bool) -> Font:
        real = cut.nearest(weight)
        key = (id(cut), real, weight >= 600 and real <= 500, italic and not cut.italic)
        if key not in self._fonts:
            axes = {"wght": real} if cut.lightest < cut.heaviest else {}
            name = (cut.face.get_name(6) or "Font") + (f"-{real:g}" if axes else "")
            self._fonts[key] = Font(cut.face, name, axes, fake_bold=key[2], fake_italic=key[3])
        return self._fonts[key]


def _files(family: str) -> list[str]:
    folder: Path = importlib.import_module(_PACKAGES[family]).ROOT / "files"
    return sorted(str(file) for file in folder.glob("*.ttf"))


def _measure(face: Any) -> _Cut:
    font = hb.Font(face)
    weight = font.get_style_value(hb.StyleTag.WEIGHT)
    ranges = [(axis.min_value, axis.max_value) for axis in face.axis_infos if axis.tag == "wght"]
    italic = bool(font.get_style_value(hb.StyleTag.ITALIC) or font.get_style_value(hb.StyleTag.SLANT_ANGLE))
    lightest, heaviest = ranges[0] if ranges else (weight, weight)
    return _Cut(face, lightest, heaviest, italic, font.get_style_value(hb.StyleTag.WIDTH))
