"""The sides of a kit's cards and boards, and the names of their files."""

from collections.abc import Callable, Iterator

from cardgen.diagnostics import counted
from cardgen.export.job import Written
from cardgen.render.face import Face
from cardgen.render.kit import Bleeds, Design, DrawnDeck, Kit


def reaching(bleed: float) -> Bleeds:
    """Never less than for home printing, so that a card is the same drawing in every format that can share it."""
    return Bleeds(*(max(bleed, standard) for standard in Bleeds()))


def deck_stem(drawn: DrawnDeck) -> str:
    """For a file or folder that stands for all of a deck: a part of the deck must not take its place."""
    return f"{drawn.deck.name}-only" if drawn.partial else drawn.deck.name


def card_count(drawn: DrawnDeck) -> str:
    return counted(drawn.count, "card")


def sides_of(design: Design, kind: str) -> dict[str, Face]:
    """By file name: its front, and then its back if it has one."""
    sides = {"front": design.front, "back": design.back}
    return {f"{design.stem}-{side}.{kind}": face for side, face in sides.items() if face}


def every_side(kit: Kit, kind: str) -> Iterator[tuple[str, Face]]:
    """Each file of the format `kind`, which has one for each side of each design and for each board."""
    for drawn in kit.decks:
        for design in drawn.designs:
            yield from ((f"{kind}/{drawn.deck.name}/{name}", face) for name, face in sides_of(design, kind).items())
    yield from ((f"{kind}/{drawn.board.name}.{kind}", drawn.face) for drawn in kit.boards)


def listing(kit: Kit, kind: str, how: Callable[[Face], str]) -> tuple[Written, ...]:
    """The summary of `every_side`."""
    written = []
    for drawn in kit.filled_decks:
        files = counted(sum(1 + bool(design.back) for design in drawn.designs), "picture")
        written.append(Written(f"{kind}/{drawn.deck.name}", files, None, how(drawn.designs[0].front)))
    return (*written, *(Written(f"{kind}/{it.board.name}.{kind}", "board", None, how(it.face)) for it in kit.boards))
