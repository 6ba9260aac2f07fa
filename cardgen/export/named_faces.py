"""A game's faces with the card or board that each is on, for an exporter's warnings about them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardgen.diagnostics import Diagnostic, counted, quoted, warning
from cardgen.model.game import Board, Deck
from cardgen.model.table import Card
from cardgen.render.face import Face
from cardgen.render.result import RenderedGame


class NamedFace(NamedTuple):
    """One `side` of a card of the deck `piece`, or with no `card`, a board's face."""

    face: Face
    piece: Deck | Board
    side: str
    card: Card | None = None

    def warning(self, code: str, message: str, hint: str) -> Diagnostic:
        card = self.card.id if self.card else None
        return warning(code, message, hint, self.piece.at(self.side), deck=self.piece.name, card=card)


def named_faces(rendered: RenderedGame) -> Iterator[list[NamedFace]]:
    """The fronts of each deck and then its backs, and last each board."""
    for drawn in rendered.decks:
        yield [NamedFace(it.front, drawn.deck, "front", it.card) for it in drawn.designs]
        yield [NamedFace(it.back, drawn.deck, "back", it.card) for it in drawn.designs if it.back]
    yield from ([NamedFace(it.face, it.board, "front")] for it in rendered.boards)


def describe_faces(faces: Sequence[NamedFace]) -> str:
    """Like `the back of "Melon" and 2 other cards`."""
    _, piece, side, card = faces[0]
    if card is None or isinstance(piece, Board):
        return f"the board {quoted(piece.name)}"
    others = len({it.card.id for it in faces if it.card}) - 1
    return f"the {side} of {quoted(card.name)}" + (f" and {counted(others, f'other {piece.piece}')}" if others else "")
