"""Finds the words on an edition's faces that no translation gave, wherever they came from."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator

from cardgen.diagnostics import Diagnostic, listed, quoted, warning
from cardgen.model.table import Card
from cardgen.render.face import Face, words_in
from cardgen.render.rendered import RenderedGame

_WORD = re.compile(r"[^\W\d_]+")
_SAME_EVERYWHERE = re.compile(r"(?:^|_)(?:id|code|artist|illustrator|credits?|copyright)$")
_HINT = 'translate their column, or list them under `translations`; in a template, write {{ "Draw" | translate }}'
_LEAST_BYTES = 3
"""X and HP are symbols in any language, while one Chinese character is a word."""


def untranslated_words(rendered: RenderedGame) -> Iterator[Diagnostic]:
    """A question for each deck and board that prints such words. Names may well be the same in two languages."""
    game = rendered.game
    phrases = " ".join(game.translations.get(game.language, {}).values())
    found = {(board.name, board.span): _other_words((face,), phrases) for board, face, _ in rendered.boards_and_pages}
    for drawn in rendered.decks:
        words = found[drawn.deck.name, drawn.deck.table.span] = []
        for card, variant, front, back, _ in drawn.designs:
            cells = (cell for row in (card, variant) if row for cell in _settled_cells(row, game.language))
            words += _other_words((front, back), " ".join((phrases, *cells)))
    if game.rulebook and not game.translation("rules"):
        found["the rulebook", game.span] = ["rules"]
    for (name, at), words in found.items():
        if words:
            message = f"{name} prints words that no translation gives: {listed([*map(quoted, dict.fromkeys(words))])}"
            yield warning("same-words", message, _HINT, at)


def _settled_cells(row: Card, language: str) -> list[str]:
    """The cells that need no translation, and those that have a column for one: a blank there has its own warning."""
    translated = row.translations.get(language, {})
    return [cell for key, cell in row.fields.items() if key in translated or _SAME_EVERYWHERE.search(key)]


def _other_words(faces: Iterable[Face | None], known: str) -> list[str]:
    """A word counts as known if it is part of a known one, since lines and styles may cut words up."""
    known = _folded(html.unescape(known))
    texts = (text.replace("\xad", "") for face in faces if face for text in words_in(face.layers))
    words = (word for text in texts for word in _WORD.findall(text))
    return [word for word in words if len(word.encode()) >= _LEAST_BYTES and _folded(word) not in known]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\xad", "").upper().casefold()
