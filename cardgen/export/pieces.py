"""A rendered game's decks, boards and faces, as every format lists, counts and names them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from cardgen.diagnostics import Diagnostic, counted, listed, quoted, warning
from cardgen.export.job import Job, Written
from cardgen.model.game import Board, Deck
from cardgen.model.table import Card
from cardgen.render.face import Face
from cardgen.render.rendered import Bleeds, Design, RenderedBoard, RenderedDeck, RenderedGame


class NamedFace(NamedTuple):
    """One `side` of a card of the deck `piece`, or with no `card`, a board's face."""

    face: Face
    piece: Deck | Board
    side: str
    card: Card | None = None

    def warning(self, code: str, message: str, hint: str) -> Diagnostic:
        card = self.card.id if self.card else None
        return warning(code, message, hint, self.piece.at(self.side), deck=self.piece.name, card=card)


class DeckVariant(NamedTuple):
    """One variant of a deck, which is a deck of its own on a virtual table."""

    name: str
    stem: str
    deck: Deck
    designs: list[Design]


def named_faces(rendered: RenderedGame) -> Iterator[list[NamedFace]]:
    """The fronts of each deck and then its backs, and last each board."""
    for drawn in rendered.decks:
        yield [NamedFace(design.front, drawn.deck, "front", design.card) for design in drawn.designs]
        yield [NamedFace(design.back, drawn.deck, "back", design.card) for design in drawn.designs if design.back]
    yield from ([NamedFace(drawn.face, drawn.board, "front")] for drawn in rendered.boards)


def describe_faces(faces: Sequence[NamedFace]) -> str:
    """Like `the back of "Melon" and 2 other cards`."""
    _, piece, side, card = faces[0]
    if card is None or isinstance(piece, Board):
        return f"the board {quoted(piece.name)}"
    others = len({named.card.id for named in faces if named.card}) - 1
    return f"the {side} of {quoted(card.name)}" + (f" and {counted(others, f'other {piece.piece}')}" if others else "")


def card_bleeds(bleed: float) -> Bleeds:
    """The bleeds to render with, for a format that needs `bleed`.

    They are never less than for home printing, so that a card is the same drawing in every format that can share it.
    """
    return Bleeds(*(max(bleed, standard) for standard in Bleeds()))


def deck_stem(drawn: RenderedDeck) -> str:
    """The name for a deck's file or folder. A part of a deck gets another, so as not to replace the whole."""
    return f"{drawn.deck.name}-only" if drawn.partial else drawn.deck.name


def game_stem(job: Job) -> str:
    """The name for the game's one file. A part of the game gets another, so as not to replace the whole."""
    return job.rendered.game.slug + ("-only" if job.whole else "")


def piece_counts(decks: Iterable[RenderedDeck], boards: Iterable[RenderedBoard] = ()) -> str:
    """Like `87 cards, 12 tokens and 1 board`."""
    counts: Counter[str] = Counter()
    for drawn in decks:
        counts[drawn.deck.piece] += drawn.count
    for board in (drawn.board for drawn in boards):
        counts[board.kind] += board.count
    return listed([counted(count, piece) for piece, count in counts.items() if count])


def sides_of(design: Design, kind: str) -> dict[str, Face]:
    """A design's front, and then its back if it has one, by file name. `kind` is the file's extension."""
    sides = {"front": design.front, "back": design.back}
    return {f"{design.stem}-{side}.{kind}": face for side, face in sides.items() if face}


def every_side(rendered: RenderedGame, kind: str) -> Iterator[tuple[str, Face]]:
    """Each file of the format `kind`, which has one for each side of each design and for each board and page."""
    for drawn in rendered.decks:
        for design in drawn.designs:
            yield from ((f"{kind}/{drawn.deck.name}/{name}", face) for name, face in sides_of(design, kind).items())
    yield from ((f"{kind}/{drawn.board.name}.{kind}", drawn.face) for drawn in rendered.boards_and_pages)


def summarize_sides(rendered: RenderedGame, kind: str, how: Callable[[Face], str]) -> tuple[Written, ...]:
    """The summary of the files of `every_side`. `how` describes the file of one face."""
    written = []
    for drawn in rendered.filled_decks:
        files = counted(sum(1 + bool(design.back) for design in drawn.designs), "picture")
        written.append(Written(f"{kind}/{drawn.deck.name}", files, None, how(drawn.designs[0].front)))
    return (
        *written,
        *(
            Written(f"{kind}/{drawn.board.name}.{kind}", drawn.board.kind, None, how(drawn.face))
            for drawn in rendered.boards_and_pages
        ),
    )


def deck_variants(rendered: RenderedGame) -> Iterator[DeckVariant]:
    for drawn in rendered.filled_decks:
        deck = drawn.deck
        for variant, designs in groupby(drawn.designs, lambda design: design.variant):
            name, stem = (f"{deck.name} ({variant.name})", f"{deck.name}-{variant.id}") if variant else (deck.name,) * 2
            yield DeckVariant(name, stem, deck, list(designs))


def board_copies(rendered: RenderedGame) -> list[RenderedBoard]:
    return [drawn for drawn in rendered.boards for _ in range(drawn.board.count)]
