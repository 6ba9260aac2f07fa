"""The suits and a few other signs, which our fonts lack and our icons can stand in for."""

import re
from collections.abc import Iterator, Mapping, Sequence

from cardgen.render.type.fontbook import FontBook
from cardgen.render.type.style import Piece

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


def with_symbol_icons(pieces: Sequence[Piece], fonts: FontBook) -> Iterator[Piece]:
    """A font of the game's that has the sign comes first."""
    for piece in pieces:
        if piece.icon or piece.text.isascii():
            yield piece
            continue
        for text in filter(None, _SYMBOL.split(piece.text)):
            fallbacks = fonts.fallbacks(piece.style.weight, piece.style.italic)
            if text[0] in SYMBOL_ICONS and not any(font.covers(text) for font in fallbacks):
                yield Piece(SYMBOL_ICONS[text[0]], piece.style, icon=True)
            else:
                yield Piece(text, piece.style)
