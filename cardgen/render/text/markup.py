"""Parses `**bold**`, `*italic*` and `{icon-name}` in a cell, and finds the symbols that are drawn as icons."""

import re
from collections.abc import Iterator, Mapping, Sequence

from cardgen.render.text.fonts import FontSet
from cardgen.render.text.style import Style, StyledText

_TOKEN = re.compile(r"\\([\\*{}])|(\*{1,3})|\{([^{}\n]*)\}|(\{)")
_TIMES = re.compile(r"[\d)][\d(A-Z]|[A-Z][\d(]")
"""What stands on either side of the star in "2*3" and "X*2"."""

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


def parse_markup(text: str, style: Style) -> list[StyledText]:
    """The text as styled pieces. A backslash makes the next mark plain text.

    Raises ValueError, saying what is wrong, for a mark that is never closed.
    """
    pieces: list[StyledText] = []
    bold = italic = False
    current, done = style, 0
    for token in _TOKEN.finditer(text):
        escaped, stars, icon, brace = token.groups()
        before, after = text[token.start() - 1 : token.start()], text[token.end() : token.end() + 1]
        if stars and not after.strip() and (not before.strip() or (stars == "*" and not italic)):
            continue  # The stars of "2 * 3" and "a 5* hero" open nothing.
        if stars == "*" and _TIMES.fullmatch(before + after):
            continue
        pieces.append(StyledText(text[done : token.start()] + (escaped or ""), current))
        done = token.end()
        if brace or (icon is not None and not icon.strip()):
            raise ValueError('has a "{" with no icon name and "}" after it')
        if icon:
            pieces.append(StyledText(icon.strip(), current, icon=True))
        elif stars:
            bold, italic = bold ^ (len(stars) >= 2), italic ^ (len(stars) != 2)
            weight = max(700, min(style.weight + 200, 900)) if bold else style.weight
            current = style._replace(weight=weight, italic=style.italic ^ italic)
    if bold or italic:
        raise ValueError(f'has a "{"**" if bold else "*"}" that is never closed')
    pieces.append(StyledText(text[done:], current))
    return [piece for piece in pieces if piece.text]


def with_symbol_icons(pieces: Sequence[StyledText], fonts: FontSet) -> Iterator[StyledText]:
    """The pieces, with an icon for each symbol such as ♠ that no font has."""
    for piece in pieces:
        if piece.icon or piece.text.isascii():
            yield piece
            continue
        for text in filter(None, _SYMBOL.split(piece.text)):
            fallbacks = fonts.fallbacks(piece.style.family, piece.style.weight, piece.style.italic)
            if text[0] in SYMBOL_ICONS and not any(font.covers(text) for font in fallbacks):
                yield StyledText(SYMBOL_ICONS[text[0]], piece.style, icon=True)
            else:
                yield StyledText(text, piece.style)
