"""Lays cards out as a Scene, for the pictures in a rulebook and a playtest report."""

from collections import Counter
from dataclasses import dataclass, replace
from math import cos, isqrt, radians, sin

from cardgen.games.rayracers.cards import BOARD, DECK, Setup
from cardgen.games.rayracers.search import Witness
from cardgen.model.game import Grid
from cardgen.model.scene import Label, PlacedCard, Scene
from cardgen.units import Rect, Size

_ACROSS = 4
"""The cards in each row of the picture of a deck, unless that would make it much taller than wide."""
_COLUMN, _ROW, _LABEL = 1.08, 1.36, 0.66
"""In card sides: the steps from one card to the next, and from a card's middle down to its count."""
_TILT = 9
"""How far a card on top of another is turned, in degrees."""
_SHORT = 0.35
"""How far a card stops short in a collision, as a share of its side."""


@dataclass(frozen=True, slots=True)
class SceneLayout:
    """Places cards on the printed board."""

    board: Size
    grid: Grid
    card: float
    """The side of a card, in mm."""

    def lay_card(self, color: str, card: str, cell: tuple[int, int], heading: int) -> PlacedCard:
        """A card in a cell. Its ray is drawn entering northward, so its heading is also how far it is turned."""
        return PlacedCard(DECK, card, *self.grid.center(self.board, *cell), color, 90 * heading)

    def tilt(self, laid: PlacedCard, heading: int, collided: bool) -> PlacedCard:
        """Turn a card that lies on top of another a little, so that both show."""
        short, angle = _SHORT * self.card * collided, radians(90 * heading)
        return replace(laid, x=laid.x - short * sin(angle), y=laid.y + short * cos(angle), turn=laid.turn + _TILT)

    def table(self, cards: list[PlacedCard], corners: tuple[tuple[int, int], tuple[int, int]] | None = None) -> Scene:
        """The whole board, or the cells between two corners and the border beside them."""
        grid, board = self.grid, self.board
        (west, north), (east, south) = corners or ((0, 0), (grid.columns - 1, grid.rows - 1))
        x, y = grid.origin(board)
        left = x + west * grid.cell if west > 0 else 0
        top = y + north * grid.cell if north > 0 else 0
        right = x + (east + 1) * grid.cell if east + 1 < grid.columns else board.width
        bottom = y + (south + 1) * grid.cell if south + 1 < grid.rows else board.height
        return Scene(Rect(left, top, right - left, bottom - top), tuple(cards), BOARD)

    def witness(self, setup: Setup, witness: Witness) -> Scene:
        """The part of the board around the cards of the seat that meets the goal."""
        goal, cards, taken, own = witness.goal, [], set(), []
        for seat, move in (made for act in witness.script for made in act.items()):
            for piece, cell in (*zip(move.breakthrus, move.crossed, strict=True), (move.piece, move.cell)):
                # The search lays any card of the goal's kind.
                card, at = goal.piece if piece.kind == goal.piece.kind else piece, setup.arena.coordinates(cell)
                laid = self.lay_card(setup.seats[seat].color, card.id, at, move.heading)
                cards.append(self.tilt(laid, move.heading, collided=False) if cell in taken else laid)
                taken.add(cell)
                own += [at] * (seat == goal.seat)
        columns, rows = zip(*own, strict=True)
        return self.table(cards, ((min(columns) - 1, min(rows) - 1), (max(columns) + 1, max(rows) + 1)))

    def deck(self, setup: Setup) -> Scene:
        """The first color's deck: each design with its count, and then a back."""
        side, color = self.card, setup.seats[0].color
        counts = Counter(piece.id for piece in setup.pieces)
        shown = [(card, True, f"× {count:,}") for card, count in counts.items()]
        cards, labels = [], []
        for index, (card, face_up, caption) in enumerate([*shown, (setup.pieces[0].id, False, "Back")]):
            row, column = divmod(index, max(_ACROSS, isqrt(len(shown))))
            x, y = (column * _COLUMN + 0.5) * side, (row * _ROW + 0.5) * side
            cards.append(PlacedCard(DECK, card, x, y, color, face_up=face_up))
            labels.append(Label(caption, x, y + _LABEL * side, side / 5))
        width, height = max(card.x for card in cards) + side / 2, labels[-1].y + labels[-1].size
        return Scene(Rect(0, 0, width, height), tuple(cards), labels=tuple(labels))
