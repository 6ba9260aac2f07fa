"""Parses `**bold**`, `*italic*`, `{icon-name}`, `<style>` and simple HTML, and finds symbols to draw as icons."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from html.entities import html5
from typing import NamedTuple

from cardgen.diagnostics import Span
from cardgen.model.quoted_cells import QUOTE
from cardgen.model.text_style import CellPart, NamedStyle
from cardgen.render.text.fonts import FontSet, is_emoji
from cardgen.render.text.style import BLACK, Paint, Style, StyledText

_TOKEN = re.compile(r"\\([\\*{}<&])|(\*{1,3})|\{([^{}\n]*)\}|(\{)|<(/)?([\w-]{1,60})>")
_HTML_TEXT = re.compile(r" ?</?br ?/?> ?\n?|&((?:#[0-9]{1,7}|#x[0-9a-f]{1,6}|[a-z0-9]{2,32});)", re.IGNORECASE)
_HTML_STYLES = (
    *(NamedStyle(name=name, span=Span(""), weight=700) for name in ("b", "strong")),
    *(NamedStyle(name=name, span=Span(""), italic=True) for name in ("i", "em")),
    NamedStyle(name="u", span=Span(""), underline=True),
)
_ALIKE = {"'": "'’‘ʼ", "-": "-\u2010\u2011", '"': '"“”„'}
"""What word processors and spreadsheets put in the place of a typed character."""
_AS_TYPED = str.maketrans({other: typed for typed, others in _ALIKE.items() for other in others} | {"\xad": ""})
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7af\uff00-\uff9f\U00020000-\U0003ffff"
"""Scripts that put no space after a word: Thai and its neighbors, Chinese, Japanese, and Korean with its particles."""
_TIMES = re.compile(r"[\d)][\d(A-Z]|[A-Z][\d(]")
"""What stands on either side of the star in "2*3" and "X*2"."""
_TIMES_OR_END = re.compile(r"[\d)][A-Za-z{]|[A-Za-z}][\d(A-Z{]")
"""The same for "2*cost" and "atk*2", unless italics are open."""

SYMBOL_ICONS: Mapping[str, str] = {
    "♠": "spade",
    "♥": "heart",
    "❤": "heart",
    "♦": "diamond",
    "♣": "club",
    "★": "star",
    "✓": "check",
    "✔": "check",
}
_SYMBOL = re.compile(f"([{''.join(SYMBOL_ICONS)}][\ufe0e\ufe0f]?)")


class Emphasis(NamedTuple):
    """A range of a text that is bold or italic in its workbook."""

    start: int
    end: int
    bold: bool
    italic: bool


class NamedStyles:
    """A game's styles, whose fonts and colors are known to be good, by their tags and by their words."""

    def __init__(self, styles: Sequence[NamedStyle] = ()) -> None:
        self._by_tag = {style.name.casefold(): style for style in (*_HTML_STYLES, *styles)}
        self._by_word: dict[str, list[NamedStyle]] = {}
        for style in styles:
            for word in filter(None, map(_as_typed, style.words)):
                self._by_word.setdefault(word, []).append(style)
        words = sorted(self._by_word, key=len, reverse=True)
        self._words = re.compile("|".join(map(_whole_word, words))) if words else None

    def by_tag(self, name: str | None) -> NamedStyle | None:
        return self._by_tag.get(name.casefold()) if name else None

    def split(self, text: str) -> list[tuple[str, Sequence[NamedStyle]]]:
        """The text, cut around each word that has styles of its own."""
        if self._words is None:
            return [(text, ())]
        text = unicodedata.normalize("NFC", text)
        # Words are found in a copy with each letter as it is typed. `places` leads from there back to the text.
        places = [at for at, letter in enumerate(text) if letter != "\xad"] + [len(text)]
        parts: list[tuple[str, Sequence[NamedStyle]]] = []
        done = 0
        for found in self._words.finditer(text.translate(_AS_TYPED)):
            start, end = places[found.start()], places[found.end()]
            parts += [(text[done:start], ()), (text[start:end], self._by_word[" ".join(found[0].split())])]
            done = end
        return [*parts, (text[done:], ())]


class Marks(NamedTuple):
    """The tags and stars that are open."""

    tags: tuple[NamedStyle, ...] = ()
    bold: bool = False
    italic: bool = False


class MarkupReader(NamedTuple):
    """Reads markup at one place in a template. `paint` makes a style's fill, and `point` is the scale of 1 pt."""

    styles: NamedStyles = NamedStyles()
    paint: Callable[[str], Paint] = lambda fill: BLACK
    point: float = 1

    def read(self, text: str, style: Style, emphasis: Sequence[Emphasis] = ()) -> list[StyledText]:
        """The text as styled pieces. Raises ValueError, saying what is wrong, for a mark that is never closed."""
        pieces = []
        for start, end, icon, marks in _segments(text, self.styles):
            if icon:
                pieces.append(StyledText(text[start:end].strip(), self.styled(style, marks), icon=True))
                continue
            for part, bold, italic in _cut_by_emphasis(text, start, end, emphasis):
                own = Marks(marks.tags, marks.bold or bold, marks.italic or italic)
                pieces += self.with_keywords(_HTML_TEXT.sub(_html_text, part), style, own)
        return [piece for piece in pieces if piece.text]

    def with_keywords(self, text: str, style: Style, marks: Marks) -> Iterator[StyledText]:
        """Text that has no marks of its own, under `marks`, with each style's words in that style."""
        for words, own in self.styles.split(text):
            tags = (*marks.tags, *(tag for tag in own if tag not in marks.tags))
            yield StyledText(words, self.styled(style, marks._replace(tags=tags) if own else marks))

    def styled(self, style: Style, marks: Marks) -> Style:
        for tag in marks.tags:
            style = style._replace(
                family=tag.font or style.family,
                weight=tag.weight or style.weight,
                italic=style.italic if tag.italic is None else tag.italic,
                paint=self.paint(tag.fill) if tag.fill else style.paint,
                scale=tag.points * self.point or style.scale * tag.share,
                underline=style.underline if tag.underline is None else tag.underline,
                features=style.features + tag.features,
            )
        if not (marks.bold or marks.italic):
            return style
        weight = max(700, min(style.weight + 200, 900)) if marks.bold else style.weight
        return style._replace(weight=weight, italic=style.italic ^ marks.italic)


def find_emphasis(text: str, cell: Sequence[CellPart]) -> list[Emphasis]:
    """The emphasis of a cell, wherever it stands in a text, in any case and with its marks escaped or not."""
    parts = (re.sub(r"(\\[\\*{&]|<)", r"\\\\?\1", re.escape(part.text)) for part in cell)
    return [
        Emphasis(*found.span(group), part.bold, part.italic)
        for found in re.finditer("".join(f"({part})" for part in parts), text, re.IGNORECASE)
        for group, part in enumerate(cell, 1)
        if part.bold or part.italic
    ]


def is_times(neighbors: str, in_italics: bool) -> bool:
    """Whether a star between these two characters multiplies."""
    return bool(_TIMES.fullmatch(neighbors) or (not in_italics and _TIMES_OR_END.fullmatch(neighbors)))


def _segments(text: str, styles: NamedStyles) -> Iterator[tuple[int, int, bool, Marks]]:
    """Where each segment between marks starts and ends, whether it is an icon's name, and what is open there."""
    marks, done = Marks(), 0
    for token in _TOKEN.finditer(text):
        escaped, stars, icon, brace, closing, name = token.groups()
        tag = styles.by_tag(name)
        before, after = text[token.start() - 1 : token.start()], text[token.end() : token.end() + 1]
        if stars and not after.strip() and (not before.strip() or (stars == "*" and not marks.italic)):
            continue  # The stars of "2 * 3" and "a 5* hero" open nothing.
        if closing and not tag and name.lower() != "br":
            raise ValueError(f'has a "{token[0]}", and the game has no style "{name}"')
        if icon and QUOTE.fullmatch(token[0]):
            continue  # Quotes are filled in by now, so this one was escaped.
        if (stars == "*" and is_times(before + after, marks.italic)) or (name and not tag):
            continue
        yield done, token.start(), False, marks
        done = token.end()
        if escaped and _HTML_TEXT.match(text, token.start(1)):
            yield *token.span(1), False, marks  # Alone, it starts no <br> and no entity.
        elif escaped:
            done -= 1
        if brace or (icon is not None and not icon.strip()):
            raise ValueError('has a "{" with no icon name and "}" after it')
        if icon:
            yield *token.span(3), True, marks
        elif stars:
            marks = marks._replace(bold=marks.bold ^ (len(stars) >= 2), italic=marks.italic ^ (len(stars) != 2))
        elif tag:
            if bool(closing) != (tag in marks.tags):
                raise ValueError(f'has a "{token[0]}" that {"closes nothing" if closing else "is never closed"}')
            marks = marks._replace(
                tags=tuple(other for other in marks.tags if other is not tag) + (() if closing else (tag,))
            )
    if marks.tags:
        raise ValueError(f'has a "<{marks.tags[-1].name}>" that is never closed')
    if marks.bold or marks.italic:
        raise ValueError(f'has a "{"**" if marks.bold else "*"}" that is never closed')
    yield done, len(text), False, marks


def _cut_by_emphasis(text: str, start: int, end: int, emphasis: Sequence[Emphasis]) -> Iterator[CellPart]:
    for first, last, bold, italic in emphasis:
        if (first := max(first, start)) < (last := min(last, end)):
            yield CellPart(text[start:first])
            yield CellPart(text[first:last], bold, italic)
            start = last
    yield CellPart(text[start:end])


def _html_text(found: re.Match[str]) -> str:
    """The character for an entity or a `<br>`. SVG's own text would take a newline for a space."""
    if found[1] is None:
        return "\u2028"
    return html.unescape(found[0]) if found[1][0] == "#" or found[1] in html5 else found[0]


def _as_typed(word: str) -> str:
    return " ".join(unicodedata.normalize("NFC", word).translate(_AS_TYPED).split())


def _whole_word(word: str) -> str:
    """A pattern for a word where it stands whole."""
    first, last = (not re.match(f"[{_UNSPACED}]", letter) for letter in (word[0], word[-1]))
    letters = r"[ \xa0\u202f]+".join(map(re.escape, word.split()))
    return r"(?<!\w)" * first + letters + r"(?!\w)" * last


def with_symbol_icons(pieces: Sequence[StyledText], fonts: FontSet) -> Iterator[StyledText]:
    """The pieces, with an icon for each symbol such as ♠ that no font has, or has only as an emoji."""
    for piece in pieces:
        if piece.icon or piece.text.isascii():
            yield piece
            continue
        for text in filter(None, _SYMBOL.split(piece.text)):
            look = piece.style.family, piece.style.weight, piece.style.italic
            suited = (
                font
                for font in fonts.fallbacks(*look)
                if not font.in_color or font is fonts.font(*look) or is_emoji(text)
            )
            if text[0] in SYMBOL_ICONS and not any(font.covers(text) for font in suited):
                yield StyledText(SYMBOL_ICONS[text[0]], piece.style, icon=True)
            else:
                yield StyledText(text, piece.style)
