"""A game in progress: all that lies face up, and the moves that the rules allow.

The two piles are not here, so a bot that is handed the table cannot see what is coming.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from cardgen.games.line.pieces import REPLACING_AT, Obstacle, Slot, Trick
from cardgen.games.line.placement import fits


class IllegalMove(Exception):
    """A bot broke the rules."""


@dataclass(slots=True)
class Seat:
    hand: list[Trick] = field(default_factory=list)
    line: list[Slot] = field(default_factory=list)
    laid: list[Trick] = field(default_factory=list)
    """The card in each slot of the line, face up or down. Hands are open, so this is no secret."""
    may_replace: bool = False


class Table:
    def __init__(self, players: int) -> None:
        self.seats = [Seat() for _ in range(players)]
        self.course: list[Obstacle] = []
        self.column: list[Trick] = []
        self.markers: dict[int, int] = {}
        """The player on each slot that is taken in the column."""
        self.order = list(range(players))

    def reveal(self, obstacle: Obstacle) -> None:
        self.course.append(obstacle)
        for seat in self.seats:
            seat.may_replace = len(self.course) in REPLACING_AT

    def deal(self, tricks: Iterable[Trick]) -> None:
        """Start a draft. The sort is stable, which keeps ties in their dealt order."""
        self.order = self.next_order() or self.order
        self.column = sorted(tricks, key=attrgetter("points"))
        self.markers = {}

    def next_order(self) -> list[int]:
        return [self.markers[slot] for slot in sorted(self.markers)]

    def picks(self) -> list[int]:
        """The column's slots that are still free."""
        return [slot for slot in range(len(self.column)) if slot not in self.markers]

    def pick(self, player: int, slot: int) -> None:
        taken = len(self.markers)
        if self.order[taken : taken + 1] != [player] or slot in self.markers or not 0 <= slot < len(self.column):
            raise IllegalMove(f"player {player} cannot pick slot {slot}")
        self.markers[slot] = player
        self.seats[player].hand.append(self.column[slot])

    def slots_for(self, player: int, trick: Trick) -> list[int]:
        """The slots of a player's line in which a trick could replace the card that is there."""
        line = self.seats[player].line
        padded = [None, *line, None]
        return [slot for slot in range(len(line)) if fits(trick, self.course[slot], padded[slot], padded[slot + 2])]

    def replacements(self, player: int) -> list[tuple[int, Trick]]:
        seat = self.seats[player]
        if not seat.may_replace:
            return []
        return [(slot, trick) for trick in seat.hand for slot in self.slots_for(player, trick)]

    def replace(self, player: int, slot: int, trick: Trick) -> None:
        """The card that was there returns to the hand."""
        seat = self.seats[player]
        if not (seat.may_replace and trick in seat.hand and slot in self.slots_for(player, trick)):
            raise IllegalMove(f"player {player} cannot put {trick.name} in slot {slot}")
        seat.hand.remove(trick)
        seat.hand.append(seat.laid[slot])
        seat.line[slot] = seat.laid[slot] = trick
        seat.may_replace = False

    def fitting(self, player: int) -> list[Trick]:
        """The tricks in a player's hand that can lie face up beside the newest obstacle."""
        seat = self.seats[player]
        obstacle, before = self.course[-1], seat.line[-1] if seat.line else None
        return [trick for trick in seat.hand if fits(trick, obstacle, before)]

    def plays(self, player: int) -> list[Trick]:
        """A trick that fits must be played. With none, any card goes face down."""
        return self.fitting(player) or list(self.seats[player].hand)

    def play(self, player: int, trick: Trick) -> bool:
        """Lay a trick, and say whether it lies face up."""
        seat = self.seats[player]
        if len(seat.line) >= len(self.course):
            raise IllegalMove(f"player {player} has no obstacle to play at")
        fitting = self.fitting(player)
        if trick not in (fitting or seat.hand):
            raise IllegalMove(f"player {player} cannot play {trick.name}")
        seat.hand.remove(trick)
        seat.laid.append(trick)
        seat.line.append(trick if fitting else None)
        seat.may_replace = False
        return bool(fitting)


def lies_face_up(tricks: Sequence[Trick], course: Sequence[Obstacle]) -> bool:
    """Play tricks in turn along a course. They must all land face up, and the decks must hold that many copies."""
    table = Table(1)
    for trick, obstacle in zip(tricks, course, strict=True):
        table.reveal(obstacle)
        table.seats[0].hand.append(trick)
        if not table.play(0, trick) or tricks.count(trick) > trick.count or course.count(obstacle) > obstacle.count:
            return False
    return True
