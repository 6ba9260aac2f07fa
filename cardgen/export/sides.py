"""What the formats with a picture or a page for each side share: names, bleeds and summaries."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cardgen.diagnostics import Diagnostic, counted, quoted, warning
from cardgen.export.job import Written
from cardgen.model.game import Board, Deck
from cardgen.model.table import Card
from cardgen.render.face import Face
from cardgen.render.result import Bleeds, Design, RenderedDeck, RenderedGame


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


def card_bleeds(bleed: float) -> Bleeds:
    """The bleeds to render with, for a format that needs `bleed`.

    They are never less than for home printing, so that a card is the same drawing in every format that can share it.
    """
    return Bleeds(*(max(bleed, standard) for standard in Bleeds()))


def deck_stem(drawn: RenderedDeck) -> str:
    """The name for a deck's file or folder. A part of a deck gets another, so as not to replace the whole."""
    return f"{drawn.deck.name}-only" if drawn.partial else drawn.deck.name


def card_count(drawn: RenderedDeck) -> str:
    return counted(drawn.count, drawn.deck.piece)


def sides_of(design: Design, kind: str) -> dict[str, Face]:
    """A design's front, and then its back if it has one, by file name. `kind` is the file's extension."""
    sides = {"front": design.front, "back": design.back}
    return {f"{design.stem}-{side}.{kind}": face for side, face in sides.items() if face}


def every_side(rendered: RenderedGame, kind: str) -> Iterator[tuple[str, Face]]:
    """Each file of the format `kind`, which has one for each side of each design and for each board."""
    for drawn in rendered.decks:
        for design in drawn.designs:
            yield from ((f"{kind}/{drawn.deck.name}/{name}", face) for name, face in sides_of(design, kind).items())
    yield from ((f"{kind}/{drawn.board.name}.{kind}", drawn.face) for drawn in rendered.boards)


def summarize_sides(rendered: RenderedGame, kind: str, how: Callable[[Face], str]) -> tuple[Written, ...]:
    """The summary of the files of `every_side`. `how` describes the file of one face."""
    written = []
    for drawn in rendered.filled_decks:
        files = counted(sum(1 + bool(design.back) for design in drawn.designs), "picture")
        written.append(Written(f"{kind}/{drawn.deck.name}", files, None, how(drawn.designs[0].front)))
    return (
        *written,
        *(Written(f"{kind}/{it.board.name}.{kind}", "board", None, how(it.face)) for it in rendered.boards),
    )
