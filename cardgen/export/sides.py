"""What the formats with a picture or a page for each side share: file names, bleeds and summaries."""

from collections.abc import Callable, Iterator

from cardgen.diagnostics import counted
from cardgen.export.job import Written
from cardgen.render.face import Face
from cardgen.render.result import Bleeds, Design, RenderedDeck, RenderedGame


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
