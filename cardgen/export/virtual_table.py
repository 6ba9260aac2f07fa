"""What the formats for virtual tables share: the pieces that go on the table, and the file's name and summary."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from cardgen.diagnostics import counted, listed
from cardgen.export.job import Job
from cardgen.model.game import Deck
from cardgen.render.result import Design, RenderedBoard, RenderedGame


class DeckVariant(NamedTuple):
    """One variant of a deck, which is a deck of its own on a virtual table."""

    name: str
    stem: str
    deck: Deck
    designs: list[Design]


def deck_variants(rendered: RenderedGame) -> Iterator[DeckVariant]:
    for drawn in rendered.filled_decks:
        deck = drawn.deck
        for variant, designs in groupby(drawn.designs, lambda design: design.variant):
            name, stem = (f"{deck.name} ({variant.name})", f"{deck.name}-{variant.id}") if variant else (deck.name,) * 2
            yield DeckVariant(name, stem, deck, list(designs))


def piece_counts(rendered: RenderedGame) -> str:
    """Like `160 cards and 1 board`."""
    counts: Counter[str] = Counter()
    for drawn in rendered.filled_decks:
        counts[drawn.deck.piece] += drawn.count
    counts["board"] = sum(drawn.board.count for drawn in rendered.boards)
    return listed([counted(count, piece) for piece, count in counts.items() if count])


def board_copies(rendered: RenderedGame) -> list[RenderedBoard]:
    return [drawn for drawn in rendered.boards for _ in range(drawn.board.count)]


def game_stem(job: Job) -> str:
    """The name for the game's one file. A part of the game gets another, so as not to replace the whole."""
    return job.rendered.game.slug + ("-only" if job.whole else "")
