"""What rendering gives: the faces of every deck and board."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from cardgen.diagnostics import Problem
from cardgen.model.game import Board, Deck, Game
from cardgen.model.table import Card
from cardgen.render.face import Face
from cardgen.render.text.line_breaking import Typesetter

if TYPE_CHECKING:
    from cardgen.model.scene import PlacedCard


class Bleeds(NamedTuple):
    """How far past the trim each kind of face is drawn, in mm."""

    front: float = 1.5
    back: float = 3.0
    board: float = 1.5


Revisions = Mapping[tuple[str, str], int]
"""The printing in which each design last changed, by its piece's name and its stem, which is blank for a board."""


class RenderedCard(NamedTuple):
    """Both faces of one card, and what was wrong with each."""

    front: Face | None
    front_problems: list[Problem]
    back: Face | None
    back_problems: list[Problem]


class Design(NamedTuple):
    """One row of a deck in one variant. It is printed `card.count` times, which is never 0 here."""

    card: Card
    variant: Card | None
    front: Face
    back: Face | None
    errors: frozenset[str] = frozenset()
    """The codes of the errors that were met in drawing it."""

    @property
    def stem(self) -> str:
        return design_stem(self.card, self.variant)


def design_stem(card: Card, variant: Card | None) -> str:
    """`[<variant>-]<id>`: unique in its deck, and safe as a file name."""
    return f"{variant.id}-{card.id}" if variant else card.id


@dataclass(frozen=True, slots=True)
class RenderedDeck:
    """A deck's designs in printing order: variant by variant, each in the table's order.

    It is `partial` if --only chose some of them.
    """

    deck: Deck
    designs: tuple[Design, ...]
    partial: bool = False

    @property
    def count(self) -> int:
        """Physical cards, of all its variants."""
        return sum(design.card.count for design in self.designs)

    def copies(self) -> list[Design]:
        """A design for each physical card."""
        return [design for design in self.designs for _ in range(design.card.count)]


class RenderedBoard(NamedTuple):
    """A board or page, and its face."""

    board: Board
    face: Face
    errors: frozenset[str] = frozenset()
    """The codes of the errors that were met in drawing it."""


@dataclass(frozen=True, slots=True)
class RenderedGame:
    """What could be drawn of a game. `typesetter` sets further text in the game's fonts."""

    game: Game
    decks: tuple[RenderedDeck, ...]
    boards: tuple[RenderedBoard, ...]
    typesetter: Typesetter
    pages: tuple[RenderedBoard, ...] = ()
    box_fronts: Mapping[tuple[str, str], Face] = field(default_factory=dict)
    """Those that templates drew, by deck and by variant's id, which is blank if the deck has no variants."""
    shows_revisions: bool = False
    """Whether a template read `revision`."""

    @property
    def boards_and_pages(self) -> tuple[RenderedBoard, ...]:
        return (*self.boards, *self.pages)

    def deck(self, name: str) -> RenderedDeck | None:
        return next((drawn for drawn in self.decks if drawn.deck.name == name), None)

    def board(self, name: str) -> RenderedBoard | None:
        return next((drawn for drawn in self.boards_and_pages if drawn.board.name == name), None)

    @property
    def filled_decks(self) -> list[RenderedDeck]:
        """The decks that have a card to print."""
        return [drawn for drawn in self.decks if drawn.designs]

    def faces(self) -> list[Face]:
        """Every front, back, board and page."""
        sides = (
            face for drawn in self.decks for design in drawn.designs for face in (design.front, design.back) if face
        )
        return [*sides, *(drawn.face for drawn in self.boards_and_pages)]

    def design(self, deck: str, card: str, variant: str | None = None) -> Design | None:
        """A design by its ids. With no `variant`, it is in the first."""
        drawn = self.deck(deck)
        for design in drawn.designs if drawn else ():
            if design.card.id == card and (variant is None or (design.variant and design.variant.id == variant)):
                return design
        return None

    def face(self, placed: PlacedCard) -> Face | None:
        """The side that a card in a scene shows."""
        design = self.design(placed.deck, placed.card, placed.variant)
        return None if design is None else design.front if placed.face_up else design.back
