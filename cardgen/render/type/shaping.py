"""From pieces of text to atoms: the shaped stretches between the places where a line may break."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from unicode_segmentation_rs import graphemes, line_break_units

from cardgen.render.type import bidi
from cardgen.render.type.font import Font, Word
from cardgen.render.type.fontbook import FontBook
from cardgen.render.type.style import Piece, Style

ICON_EM = 1.0
ICON_ADVANCE_EM = 1.1
_ICON_PLACE = "\ufffc"
_SOFT_HYPHEN = "\xad"
_BREAKS = str.maketrans(dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n") | {"\t": " "})


class Part(NamedTuple):
    """A word in one font, style and direction, or an icon's name. `width` is in em of the whole text's size."""

    content: Word | str
    style: Style
    level: int
    width: float


class Atom(NamedTuple):
    """`inside` is drawn within a line, with its trailing space; `last` ends a line, with its hyphen if it has one."""

    inside: tuple[Part, ...]
    width: float
    last: tuple[Part, ...]
    last_width: float
    missing: str


class Paragraph(NamedTuple):
    atoms: list[Atom]
    right_to_left: bool
    style: Style


class Shaper:
    """Shapes each word once."""

    def __init__(self, fonts: FontBook) -> None:
        self.fonts = fonts
        self._atoms: dict[Style, dict[str, Atom]] = {}
        self._mixed_atoms: dict[tuple[tuple[Piece, int], ...], Atom] = {}

    def font(self, style: Style) -> Font:
        return self.fonts.font(style.family, style.weight, style.italic)

    def paragraphs(self, pieces: Sequence[Piece]) -> list[Paragraph]:
        """One for each typed line."""
        lines: list[list[Piece]] = [[]]
        for piece in pieces:
            for index, text in enumerate([piece.text] if piece.icon else _typed_lines(piece.text)):
                if index:
                    lines.append([])
                lines[-1].append(Piece(text, piece.style, piece.icon))
        return [self._paragraph(line) for line in lines if line]

    def letters(self, atom: Atom) -> list[Atom]:
        """An atom broken at every letter, for a word that no line can hold."""
        return [
            _atom(
                parts := tuple(self._parts(Piece(letter, part.style, isinstance(part.content, str)), part.level)), parts
            )
            for part in atom.inside
            for letter in ([part.content] if isinstance(part.content, str) else graphemes(part.content.text, True))
        ]

    def _paragraph(self, pieces: list[Piece]) -> Paragraph:
        text, style, icon = pieces[0]
        if len(pieces) > 1 or icon or bidi.has_right_to_left(text):
            return self._mixed(pieces)
        known = self._atoms.setdefault(style, {})
        atoms = []
        for unit in line_break_units(text):
            if (atom := known.get(unit)) is None:
                atom = known[unit] = self._join([(Piece(unit, style), 0)])
            atoms.append(atom)
        return Paragraph(atoms, False, style)

    def _mixed(self, pieces: list[Piece]) -> Paragraph:
        text = "".join(_ICON_PLACE if piece.icon else piece.text for piece in pieces)
        owners = [index for index, piece in enumerate(pieces) for _ in range(1 if piece.icon else len(piece.text))]
        base, levels = bidi.levels(text) if bidi.has_right_to_left(text) else (0, [0] * len(text))
        atoms, start = [], 0
        # To the line breaker an icon is a letter, so that "2{coin}" stays together.
        for unit in line_break_units(text.replace(_ICON_PLACE, "x")):
            stretches = []
            for (owner, level), places in groupby(range(start, start + len(unit)), lambda at: (owners[at], levels[at])):
                piece = pieces[owner]
                stretches.append(
                    (piece if piece.icon else Piece("".join(text[at] for at in places), piece.style), level)
                )
            key = tuple(stretches)
            atoms.append(self._mixed_atoms.get(key) or self._mixed_atoms.setdefault(key, self._join(stretches)))
            start += len(unit)
        return Paragraph(atoms, base == 1, pieces[0].style)

    def _join(self, stretches: list[tuple[Piece, int]]) -> Atom:
        inside = tuple(part for piece, level in stretches for part in self._parts(piece, level))
        while stretches and not (end := stretches[-1][0]).icon and end.text.endswith((" ", "\u3000", _SOFT_HYPHEN)):
            level = stretches.pop()[1]
            text = end.text[:-1] + "-" if end.text.endswith(_SOFT_HYPHEN) else end.text.rstrip(" \u3000")
            if text:
                stretches.append((Piece(text, end.style), level))
        return _atom(inside, tuple(part for piece, level in stretches for part in self._parts(piece, level)))

    def _parts(self, piece: Piece, level: int) -> Iterator[Part]:
        text, style, icon = piece
        if icon:
            yield Part(text, style, level, ICON_ADVANCE_EM * style.scale)
            return
        font = self.font(style)
        stretches = [(font, text)]
        if not font.covers(text):
            by_font = groupby(graphemes(text, True), lambda letter: self._fallback(font, letter, style))
            stretches = [(chosen, "".join(letters)) for chosen, letters in by_font]
        for chosen, letters in stretches:
            word = chosen.shape(letters, level == 1, style.spacing)
            yield Part(word, style, level, word.width * style.scale)

    def _fallback(self, font: Font, letter: str, style: Style) -> Font:
        if font.covers(letter):
            return font
        return next((other for other in self.fonts.fallbacks(style.weight, style.italic) if other.covers(letter)), font)


def _atom(inside: tuple[Part, ...], last: tuple[Part, ...]) -> Atom:
    missing = "".join(part.content.missing for part in inside if isinstance(part.content, Word))
    return Atom(inside, sum(part.width for part in inside), last, sum(part.width for part in last), missing)


def _typed_lines(text: str) -> list[str]:
    if text.isascii() and text.isprintable():
        return [text]
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").translate(_BREAKS))
    return "".join(c for c in text if c == "\n" or unicodedata.category(c) not in ("Cc", "Cs")).split("\n")
