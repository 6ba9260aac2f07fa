"""The cards as the rules see them."""

from dataclasses import dataclass

FORWARD, LEFT, RIGHT, BREAKTHRU = MOVES = ("forward", "left", "right", "breakthru")

TURNS = {FORWARD: 0, LEFT: -1, RIGHT: 1, BREAKTHRU: 0}
"""Quarter turns clockwise, from the way that a ray enters a card to the way that it leaves."""


@dataclass(frozen=True, slots=True, eq=False)
class Piece:
    """One physical card. Two copies of a design share an `id`, and are not equal."""

    id: str
    move: str
    reverse: bool = False

    @property
    def kind(self) -> tuple[str, bool]:
        """All that the rules can tell of it."""
        return self.move, self.reverse
