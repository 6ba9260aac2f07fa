"""Splits styled text wherever a line may break, and shapes each part in a font that has its letters.

Words are split by Unicode's rules and a typesetter's, and hyphenated by a dictionary. line_breaking.py chooses among
these breaks.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from unicode_segmentation_rs import graphemes, line_break_units

from cardgen.diagnostics import NUMBER
from cardgen.render.text import bidi
from cardgen.render.text.fonts import Font, FontSet, Word, is_emoji
from cardgen.render.text.style import Style, StyledText

ICON_EM = 1.0
ICON_ADVANCE_EM = 1.1
ICON_PLACE = "\ufffc"
"""Stands for an icon in a line's text."""
NEVER_HYPHENATED = ("ar", "fa", "he", "ja", "ko", "ur", "vi", "zh")

HANGUL = re.compile("[가-힣]")

_SOFT_HYPHEN = "\xad"
_BREAKS = str.maketrans(dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n") | {"\t": " "})
_LETTER = r"[^\W\d_]"
_MAY_NEED_JOINING = re.compile(f"[-/–—…%‰€£$¥°×+=§№#«»‹›„{ICON_PLACE}가-힣]")
_NO_BREAK = re.compile(
    "|".join(
        (
            rf"(?<=[^\s/]/)(?!(?<={_LETTER}{{3}}/){_LETTER}{{3}})",  # +1/+1 and and/or, but not attack/defense
            r"(?:(?<=^[-–])|(?<=[\s/(][-–]))(?=\S)",  # -X
            r"(?<=\d–)(?=\d)",  # 1–3
            r"(?<=\S )(?=[-–—…»›×=+](?:[\s.,;:!?)]|$))",  # A sign that stands alone does not start a line.
            r"(?:(?<=^[«‹„§№#] )|(?<=[\s(][«‹„§№#] ))",  # Nor does one that opens something end it.
            rf"(?<=\d )(?=[%‰€£$¥°](?!\d)|{ICON_PLACE})",  # 50 % and 2 {coin}
            rf"(?<=[가-힣])(?=[\w({ICON_PLACE}])|(?<=[\w)\]%'\"’”」』{ICON_PLACE}])(?=[가-힣])",  # A Korean word
        )
    )
)
_THAI = re.compile("[\u0e01-\u0e4e]{2,}")
_WITHIN_THAI_SYLLABLE = re.compile("(?<=[\u0e40-\u0e44])|[\u0e2f-\u0e3a\u0e45-\u0e4e]")
_WORD = re.compile(f"{_LETTER}{{6,60}}")
_LEAST_LETTERS = 3
"""On either side of a hyphen."""


class ShapedPart(NamedTuple):
    """A word in one font, style and direction, or an icon's name. `width` is in em of the whole text's size."""

    content: Word | str
    style: Style
    level: int
    width: float


class BreakUnit(NamedTuple):
    """The shaped text between two places where a line may break: usually a word.

    `inside` is drawn within a line, with its trailing space. `last` ends a line, with its hyphen if it has one.
    """

    inside: tuple[ShapedPart, ...]
    width: float
    last: tuple[ShapedPart, ...]
    last_width: float
    missing: str
    scale: float
    """The scale of its largest part."""

    @property
    def text(self) -> str:
        return "".join(part.content.text if isinstance(part.content, Word) else ICON_PLACE for part in self.inside)


class ShapedParagraph(NamedTuple):
    """One typed line, shaped but not yet wrapped."""

    units: list[BreakUnit]
    right_to_left: bool
    style: Style


class Shaper:
    """Turns styled text into break units. Each distinct one is made once."""

    def __init__(self, fonts: FontSet) -> None:
        self.fonts = fonts
        self._units: dict[Style, dict[str, BreakUnit]] = {}
        self._mixed_units: dict[tuple[tuple[StyledText, int], ...], BreakUnit] = {}

    def font(self, style: Style) -> Font:
        return self.fonts.font(style.family, style.weight, style.italic)

    def paragraphs(self, pieces: Sequence[StyledText], careful: bool = True) -> list[ShapedParagraph]:
        """The text, shaped: one paragraph for each typed line. `careful` is as for `split_words`."""
        if len(pieces) == 1 and _is_one_plain_line(pieces[0].text):
            return [self._paragraph(list(pieces), careful)]
        lines: list[list[StyledText]] = [[]]
        for piece in pieces:
            for index, text in enumerate([piece.text] if piece.icon else _typed_lines(piece.text)):
                if index:
                    lines.append([])
                lines[-1].append(StyledText(text, piece.style, piece.icon))
        return [self._paragraph(line, careful) for line in lines if line]

    def letters(self, unit: BreakUnit) -> list[BreakUnit]:
        """A unit broken at every letter, for a word that no line can hold. A number stays whole."""
        units = []
        for content, style, level, _ in unit.inside:
            for letter in [content] if isinstance(content, str) else _letters_and_numbers(content.text):
                parts = tuple(self._parts(StyledText(letter, style, isinstance(content, str)), level))
                units.append(_break_unit(parts, parts))
        return units

    def syllables(self, unit: BreakUnit) -> list[BreakUnit]:
        """A unit broken wherever Unicode allows it, for a Korean word that is longer than its line."""
        return [
            self._join([(StyledText(text, style, isinstance(content, str)), level)])
            for content, style, level, _ in unit.inside
            for text in ([content] if isinstance(content, str) else line_break_units(content.text))
        ]

    def hyphenated(self, unit: BreakUnit, room: float) -> tuple[BreakUnit, BreakUnit] | None:
        """A unit broken at its last place for a hyphen that leaves at most `room` em before the break, if any does."""
        for place in reversed(_hyphen_positions(unit.text, unit.inside[0].style.language)):
            head, tail = _cut(unit, place)
            if (first := self._join(head)).last_width <= room:
                return first, self._join(tail)
        return None

    def _paragraph(self, pieces: list[StyledText], careful: bool) -> ShapedParagraph:
        text, style, icon = pieces[0]
        if len(pieces) > 1 or icon or bidi.has_right_to_left(text) or bidi.is_right_to_left(style.language):
            return self._mixed_paragraph(pieces, careful)
        known = self._units.setdefault(style, {})
        units = [
            known.get(word) or known.setdefault(word, self._join([(StyledText(word, style), 0)]))
            for word in split_words(text, careful)
        ]
        return ShapedParagraph(units, False, style)

    def _mixed_paragraph(self, pieces: list[StyledText], careful: bool) -> ShapedParagraph:
        """A paragraph with several styles, icons or right-to-left text."""
        text = "".join(ICON_PLACE if piece.icon else piece.text for piece in pieces)
        owners = [index for index, piece in enumerate(pieces) for _ in range(1 if piece.icon else len(piece.text))]
        from_right = bidi.is_right_to_left(language := pieces[0].style.language)
        mixed = from_right or bidi.has_right_to_left(text)
        base, levels = bidi.levels(text, language) if mixed else (0, [0] * len(text))
        units, start = [], 0
        for word in split_words(text, careful):
            segments = []
            for (owner, level), places in groupby(range(start, start + len(word)), lambda at: (owners[at], levels[at])):
                piece = pieces[owner]
                segments.append(
                    (piece if piece.icon else StyledText("".join(text[at] for at in places), piece.style), level)
                )
            key = tuple(segments)
            units.append(self._mixed_units.get(key) or self._mixed_units.setdefault(key, self._join(segments)))
            start += len(word)
        return ShapedParagraph(units, from_right or base == 1, pieces[0].style)

    def _join(self, segments: list[tuple[StyledText, int]]) -> BreakUnit:
        """One unit from its pieces of text, each with its bidirectional level."""
        inside = tuple(part for piece, level in segments for part in self._parts(piece, level))
        if not _changes_at_line_end(segments[-1][0]):
            return _break_unit(inside, inside)
        while segments and _changes_at_line_end(segments[-1][0]):
            end, level = segments.pop()
            text = end.text[:-1] + "-" if end.text.endswith(_SOFT_HYPHEN) else end.text.rstrip(" \u3000")
            if text:
                segments.append((StyledText(text, end.style), level))
        return _break_unit(inside, tuple(part for piece, level in segments for part in self._parts(piece, level)))

    def _parts(self, piece: StyledText, level: int) -> Iterator[ShapedPart]:
        """One piece, shaped. It is split where a letter needs a fallback font."""
        text, style, icon = piece
        if icon:
            yield ShapedPart(text, style, level, ICON_ADVANCE_EM * style.scale)
            return
        font = self.font(style)
        segments = [(font, text)]
        if not font.covers(text) or (max(text, default="") >= "\u231a" and any(map(is_emoji, graphemes(text, True)))):
            by_font = groupby(graphemes(text, True), lambda letter: self._fallback(font, letter, style))
            segments = [(chosen, "".join(letters)) for chosen, letters in by_font]
        for chosen, letters in segments:
            word = chosen.shape(letters, level == 1, style.spacing, style.features, style.language)
            yield ShapedPart(word, style, level, word.width * style.scale)

    def _fallback(self, font: Font, letter: str, style: Style) -> Font:
        """The font for a letter: one that has it in the form that Unicode gives it, in color or as text."""
        in_color = is_emoji(letter)
        if font.covers(letter) and (font.in_color or not in_color):
            return font
        fallbacks = self.fonts.fallbacks(style.family, style.weight, style.italic)
        others = [other for other in fallbacks if other.covers(letter)]
        any_form = font if font.covers(letter) or not others or "\ufe0e" in letter else others[0]
        return next((other for other in others if other.in_color == in_color), any_form)


def split_words(text: str, careful: bool = True) -> list[str]:
    """The text, cut wherever a line may break. Unless `careful`, that is wherever Unicode allows it."""
    # To Unicode an icon is then a letter, so that "2{coin}" stays together.
    words: list[str] = line_break_units(text.replace(ICON_PLACE, "x"))
    if not text.isascii() and _THAI.search(text):
        words = [part for word in words for part in _thai_words(word)]
    if len(words) < 2 or not careful or not _MAY_NEED_JOINING.search(text):
        return words
    joined: list[str] = []
    for word, start in zip(words, accumulate(map(len, words), initial=0), strict=False):
        if start and _NO_BREAK.match(text, start):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _letters_and_numbers(text: str) -> Iterator[str]:
    inside = {at for number in NUMBER.finditer(text) for at in range(number.start() + 1, number.end())}
    starts = [at for at in accumulate(map(len, graphemes(text, True)), initial=0) if at not in inside]
    return (text[start:end] for start, end in pairwise(starts))


def _thai_words(text: str) -> list[str]:
    """The text, cut between its Thai words. They have no spaces between them, and Unicode's rules do not find them."""
    places = (
        run.start() + end for run in _THAI.finditer(text) for end in accumulate(map(len, _thai_splitter()(run[0])[:-1]))
    )
    cuts = [0, *(place for place in places if not _WITHIN_THAI_SYLLABLE.match(text, place)), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]


@lru_cache(maxsize=1)
def _thai_splitter() -> Callable[[str], list[str]]:
    import budoux

    return budoux.load_default_thai_parser().parse


def _hyphen_positions(text: str, language: str) -> list[int]:
    """Where the words of a text may take a hyphen. One with a soft hyphen of its own takes no other."""
    places = hyphenator(language)
    if places is None or _SOFT_HYPHEN in text:
        return []
    return [word.start() + int(place) for word in _WORD.finditer(text) for place in places(word[0])]


@lru_cache(maxsize=64)
def hyphenator(language: str) -> Callable[[str], list[int]] | None:
    """A function for a word's hyphen positions, or None if the language has no dictionary. Raises ImportError."""
    import pyphen

    known = pyphen.language_fallback("en_US" if language.lower() in ("", "en") else language)
    if known is None:
        return None
    positions = pyphen.Pyphen(lang=known, left=_LEAST_LETTERS, right=_LEAST_LETTERS).positions
    # A break with `data` would change the word's spelling.
    return lambda word: [place for place in positions(word) if not place.data]


def _changes_at_line_end(piece: StyledText) -> bool:
    """Whether it ends in a space, which the end of a line drops, or in a soft hyphen, which shows there."""
    return not piece.icon and piece.text.endswith((" ", "\u3000", _SOFT_HYPHEN))


def _break_unit(inside: tuple[ShapedPart, ...], last: tuple[ShapedPart, ...]) -> BreakUnit:
    if len(inside) == len(last) == 1 and isinstance(word := inside[0].content, Word):
        return BreakUnit(inside, inside[0].width, last, last[0].width, word.missing, last[0].style.scale)
    missing = "".join(part.content.missing for part in inside if isinstance(part.content, Word))
    width, last_width = sum(part.width for part in inside), sum(part.width for part in last)
    return BreakUnit(inside, width, last, last_width, missing, max(part.style.scale for part in last or inside))


def _cut(unit: BreakUnit, place: int) -> tuple[list[tuple[StyledText, int]], list[tuple[StyledText, int]]]:
    """A unit's pieces up to a place in its text, with a soft hyphen, and those from there on."""
    head: list[tuple[StyledText, int]] = []
    tail: list[tuple[StyledText, int]] = []
    for content, style, level, _ in unit.inside:
        if isinstance(content, str):
            (head if place > 0 else tail).append((StyledText(content, style, icon=True), level))
            place -= 1
            continue
        text = content.text
        if place > 0:
            head.append((StyledText(text[:place] + _SOFT_HYPHEN * (place <= len(text)), style), level))
        if place < len(text):
            tail.append((StyledText(text[max(place, 0) :], style), level))
        place -= len(text)
    return head, tail


def _is_one_plain_line(text: str) -> bool:
    return text.isascii() and text.isprintable()


def _typed_lines(text: str) -> list[str]:
    if _is_one_plain_line(text):
        return [text]
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").translate(_BREAKS))
    return "".join(c for c in text if c == "\n" or unicodedata.category(c) not in ("Cc", "Cs")).split("\n")
