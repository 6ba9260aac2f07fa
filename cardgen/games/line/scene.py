"""Lays cards out as a Scene, for the pictures in a rulebook and a playtest report."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardgen.games.line.cards import IDENTITY, OBSTACLES, TRICKS, Skater
from cardgen.games.line.read import GameData
from cardgen.model.scene import Label, PlacedCard, Scene
from cardgen.units import Rect, Size

_Row = Sequence[tuple[str, bool]]
"""A player's line: each card's id, and whether it lies face up."""

_GAP = 0.6
"""Between cards, in mm: enough to see where one ends, and too little to break up a skateboard."""
_APART = 1.15
"""The step, in cells, between cards that are not in a line, so that they do not seem to link."""


@dataclass(frozen=True, slots=True)
class SceneLayout:
    """Places cards in a grid of equal cells."""

    cell: Size
    skaters: tuple[Skater, ...]

    @classmethod
    def of(cls, data: GameData) -> "SceneLayout":
        width, height = (max(sides) for sides in zip(*(deck.size for deck in data.decks.values()), strict=True))
        return cls(Size(width + _GAP, height + _GAP), data.skaters)

    def table(
        self, course: Sequence[str], rows: Sequence[_Row], scores: Sequence[int] = (), seated: bool = False
    ) -> Scene:
        """The course and the players' lines. With no course they are bare rows, unless the players are `seated`.

        The first player's row lies above the course and the second's below it; further rows lie outside those.
        """
        cards = [PlacedCard(OBSTACLES, obstacle, *self._center(slot, 0)) for slot, obstacle in enumerate(course)]
        labels = []
        for seat, row in enumerate(rows):
            level = _level(seat) if course or seated else seat
            cards += self._identity(seat, -1, level) if course or seated else []
            cards += [
                PlacedCard(TRICKS, card, *self._center(slot, level), face_up=up) for slot, (card, up) in enumerate(row)
            ]
            if scores:
                labels.append(Label(str(scores[seat]), *self._center(len(row), level), self.cell.width / 3))
        return self._scene(cards, labels)

    def in_line(self, seat: int, slot: int, trick: str, face_up: bool) -> PlacedCard:
        """A trick where `table` puts it, beside the course."""
        return PlacedCard(TRICKS, trick, *self._center(slot, _level(seat)), face_up=face_up)

    def draft(self, column: Sequence[str], markers: dict[int, int]) -> Scene:
        """A draft's column with the markers under it. It lies on its side, top at the left, to fit across a page."""
        cards = [PlacedCard(TRICKS, card, *self._center(slot * _APART, 0)) for slot, card in enumerate(column)]
        for slot, seat in markers.items():
            cards += self._identity(seat, slot * _APART, 1)
        ends = (("top", 0), ("bottom", (len(column) - 1) * _APART))
        return self._scene(cards, [Label(end, *self._center(slot, -0.6), self.cell.height / 8) for end, slot in ends])

    def identities(self) -> Scene:
        """One card of each player's, side by side."""
        seats = range(len(self.skaters))
        return self._scene([card for seat in seats for card in self._identity(seat, seat * _APART, 0)], [])

    def _identity(self, seat: int, column: float, row: int) -> list[PlacedCard]:
        own = self.skaters[seat : seat + 1]
        return [PlacedCard(IDENTITY, skater.card, *self._center(column, row), skater.variant) for skater in own]

    def _center(self, column: float, row: float) -> tuple[float, float]:
        return column * self.cell.width, row * self.cell.height

    def _scene(self, cards: Sequence[PlacedCard], labels: Sequence[Label]) -> Scene:
        width, height = self.cell
        boxes = [Rect(card.x - width / 2, card.y - height / 2, width, height) for card in cards]
        boxes += [Rect(label.x - width / 2, label.y - label.size, width, 2 * label.size) for label in labels]
        left, top = min(box.x for box in boxes), min(box.y for box in boxes)
        view = Rect(left, top, max(box.right for box in boxes) - left, max(box.bottom for box in boxes) - top)
        return Scene(view, tuple(cards), labels=tuple(labels))


def _level(seat: int) -> int:
    """A seat's row, counted from the course."""
    return (seat // 2 + 1) * (1 if seat % 2 else -1)
