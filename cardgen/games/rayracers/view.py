"""What one player at the table knows. Bots get nothing else."""

from collections.abc import Sequence

from cardgen.games.rayracers.pieces import Piece
from cardgen.games.rayracers.race import Race


class View:
    """The board, the face-up piles and the player's own cards, as they are before the act being chosen."""

    def __init__(self, race: Race, seat: int) -> None:
        self.seat = seat
        self.track = race.track
        self._race = race
        self._own = race.racers[seat]

    @property
    def hand(self) -> Sequence[Piece]:
        return self._own.hand

    @property
    def to_come(self) -> Sequence[Piece]:
        """The player's deck, as anyone who counts cards knows it: its order says nothing of the next draw."""
        return self._own.deck

    @property
    def discards(self) -> Sequence[Piece]:
        return self._own.discards

    @property
    def acts_left(self) -> int:
        """In this round, counting the one being chosen."""
        return self._race.acts_left

    @property
    def rivals(self) -> list[int]:
        return [seat for seat in self._race.racing if seat != self.seat]

    def breakthrus(self, seat: int) -> int:
        return len(self._race.racers[seat].pile)
