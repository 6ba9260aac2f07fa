"""`**bold**`, `*italic*` and `{icon-name}` in a cell. A backslash makes the next mark plain text."""

import re

from cardgen.render.type.style import Piece, Style

_TOKEN = re.compile(r"\\([\\*{}])|(\*{1,3})|\{([^{}\n]*)\}|(\{)")
_TIMES = re.compile(r"[\d)][\d(A-Z]|[A-Z][\d(]")
"""What stands on either side of the star in "2*3" and "X*2"."""


def parse_markup(text: str, style: Style) -> list[Piece]:
    """Raises ValueError, saying what is wrong, for a mark that is never closed."""
    pieces: list[Piece] = []
    bold = italic = False
    current, done = style, 0
    for token in _TOKEN.finditer(text):
        escaped, stars, icon, brace = token.groups()
        before, after = text[token.start() - 1 : token.start()], text[token.end() : token.end() + 1]
        if stars and not after.strip() and (not before.strip() or (stars == "*" and not italic)):
            continue  # The stars of "2 * 3" and "a 5* hero" open nothing.
        if stars == "*" and _TIMES.fullmatch(before + after):
            continue
        pieces.append(Piece(text[done : token.start()] + (escaped or ""), current))
        done = token.end()
        if brace or (icon is not None and not icon.strip()):
            raise ValueError('has a "{" with no icon name and "}" after it')
        if icon:
            pieces.append(Piece(icon.strip(), current, icon=True))
        elif stars:
            bold, italic = bold ^ (len(stars) >= 2), italic ^ (len(stars) != 2)
            weight = max(700, min(style.weight + 200, 900)) if bold else style.weight
            current = style._replace(weight=weight, italic=style.italic ^ italic)
    if bold or italic:
        raise ValueError(f'has a "{"**" if bold else "*"}" that is never closed')
    pieces.append(Piece(text[done:], current))
    return [piece for piece in pieces if piece.text]
