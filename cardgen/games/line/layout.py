"""Where cards lie on the table."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardgen.games.line.components import Components
from cardgen.games.line.pieces import IDENTITY, OBSTACLES, TRICKS, Skater
from cardgen.model.scene import Label, Laid, Scene
from cardgen.units import Rect, Size

Row = Sequence[tuple[str, bool]]
"""A player's line: each card's id, and whether it lies face up."""

_GAP = 0.6
"""Between cards, in mm: enough to see where one ends, and too little to part a skateboard."""
_APART = 1.15
"""In cells, from card to card where they are no line, and must not seem to link."""


@dataclass(frozen=True, slots=True)
class Layout:
    """Cards stand in a grid of equal cells."""

    cell: Size
    skaters: tuple[Skater, ...]

    @classmethod
    def of(cls, box: Components) -> "Layout":
        width, height = (max(sides) for sides in zip(*(deck.size for deck in box.decks.values()), strict=True))
        return cls(Size(width + _GAP, height + _GAP), box.skaters)

    def table(self, course: Sequence[str], rows: Sequence[Row], scores: Sequence[int] = ()) -> Scene:
        """The first player's row lies above the course and the second's below it; further rows lie outside those."""
        cards = [Laid(OBSTACLES, obstacle, *self._center(slot, 0)) for slot, obstacle in enumerate(course)]
        labels = []
        for player, row in enumerate(rows):
            level = (player // 2 + 1) * (1 if player % 2 else -1) if course else player
            cards += self._identity(player, -1, level) if course else []
            cards += [Laid(TRICKS, card, *self._center(slot, level), face_up=up) for slot, (card, up) in enumerate(row)]
            if scores:
                labels.append(Label(str(scores[player]), *self._center(len(row), level), self.cell.width / 3))
        return self._scene(cards, labels)

    def draft(self, column: Sequence[str], markers: dict[int, int]) -> Scene:
        """The column lies on its side, top at the left, so that it fits across a page. Markers lie under it."""
        cards = [Laid(TRICKS, card, *self._center(slot * _APART, 0)) for slot, card in enumerate(column)]
        for slot, player in markers.items():
            cards += self._identity(player, slot * _APART, 1)
        ends = (("top", 0), ("bottom", (len(column) - 1) * _APART))
        return self._scene(cards, [Label(end, *self._center(slot, -0.6), self.cell.height / 8) for end, slot in ends])

    def identities(self) -> Scene:
        """One card of each player's, side by side."""
        players = range(len(self.skaters))
        return self._scene([card for player in players for card in self._identity(player, player * _APART, 0)], [])

    def _identity(self, player: int, column: float, row: int) -> list[Laid]:
        own = self.skaters[player : player + 1]
        return [Laid(IDENTITY, skater.card, *self._center(column, row), skater.variant) for skater in own]

    def _center(self, column: float, row: float) -> tuple[float, float]:
        return column * self.cell.width, row * self.cell.height

    def _scene(self, cards: Sequence[Laid], labels: Sequence[Label]) -> Scene:
        width, height = self.cell
        boxes = [Rect(card.x - width / 2, card.y - height / 2, width, height) for card in cards]
        boxes += [Rect(label.x - width / 2, label.y - label.size, width, 2 * label.size) for label in labels]
        left, top = min(box.x for box in boxes), min(box.y for box in boxes)
        view = Rect(left, top, max(box.right for box in boxes) - left, max(box.bottom for box in boxes) - top)
        return Scene(view, tuple(cards), labels=tuple(labels))
