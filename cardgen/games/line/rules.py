"""A game in progress: all that lies face up, the moves that the rules allow, and what a line of tricks scores.

The two piles are not here, so a bot that is handed the state cannot see what is coming.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from cardgen.diagnostics import counted
from cardgen.games.line.cards import REPLACING_AT, Kinds, LineSlot, Obstacle, Trick, indexes
from cardgen.games.line.read import GameData
from cardgen.rules.engine import Score
from cardgen.rules.position import IllegalMove


@dataclass(slots=True)
class Player:
    """One player's cards."""

    hand: list[Trick] = field(default_factory=list)
    line: list[LineSlot] = field(default_factory=list)
    laid: list[Trick] = field(default_factory=list)
    """The card in each slot of the line, face up or down. Hands are open, so this is no secret."""
    may_replace: bool = False


class GameState:
    """One game. A round is `reveal` (after the opening drafts), `deal`, and then `pick`, `replace` and `play`."""

    def __init__(self, players: int) -> None:
        self.players = [Player() for _ in range(players)]
        self.course: list[Obstacle] = []
        self.column: list[Trick] = []
        self.markers: dict[int, int] = {}
        """For each slot of the column that is taken, the seat that picked it."""
        self.order = list(range(players))

    def reveal(self, obstacle: Obstacle) -> None:
        """Add the next obstacle to the course."""
        self.course.append(obstacle)
        for player in self.players:
            player.may_replace = len(self.course) in REPLACING_AT

    def deal(self, tricks: Iterable[Trick]) -> None:
        """Start a draft. The sort is stable, which keeps ties in their dealt order."""
        self.order = self.next_order() or self.order
        self.column = sorted(tricks, key=attrgetter("points"))
        self.markers = {}

    def next_order(self) -> list[int]:
        """The seats in the order of their markers, from the top of the column."""
        return [self.markers[slot] for slot in sorted(self.markers)]

    def picks(self) -> list[int]:
        """The column's slots that are still free."""
        return [slot for slot in range(len(self.column)) if slot not in self.markers]

    def pick(self, seat: int, slot: int) -> None:
        """Take the trick in a free slot of the column into the hand."""
        taken = len(self.markers)
        if self.order[taken : taken + 1] != [seat] or slot in self.markers or not 0 <= slot < len(self.column):
            raise IllegalMove(f"player {seat} cannot pick slot {slot}")
        self.markers[slot] = seat
        self.players[seat].hand.append(self.column[slot])

    def slots_for(self, seat: int, trick: Trick) -> list[int]:
        """The slots of a player's line in which a trick could replace the card that is there."""
        line = self.players[seat].line
        padded = [None, *line, None]
        return [slot for slot in range(len(line)) if fits(trick, self.course[slot], padded[slot], padded[slot + 2])]

    def replacements(self, seat: int) -> list[tuple[int, Trick]]:
        """Each slot and trick that `replace` would accept now."""
        player = self.players[seat]
        if not player.may_replace:
            return []
        return [(slot, trick) for trick in player.hand for slot in self.slots_for(seat, trick)]

    def replace(self, seat: int, slot: int, trick: Trick) -> None:
        """Put a trick from the hand in a slot of the line. The card that was there returns to the hand."""
        player = self.players[seat]
        if not (player.may_replace and trick in player.hand and slot in self.slots_for(seat, trick)):
            raise IllegalMove(f"player {seat} cannot put {trick.name} in slot {slot}")
        player.hand.remove(trick)
        player.hand.append(player.laid[slot])
        player.line[slot] = player.laid[slot] = trick
        player.may_replace = False

    def fitting(self, seat: int) -> list[Trick]:
        """The tricks in a player's hand that can lie face up beside the newest obstacle."""
        player = self.players[seat]
        obstacle, before = self.course[-1], player.line[-1] if player.line else None
        return [trick for trick in player.hand if fits(trick, obstacle, before)]

    def plays(self, seat: int) -> list[Trick]:
        """The tricks that `play` would accept: those that fit, or with none, any card, to go face down."""
        return self.fitting(seat) or list(self.players[seat].hand)

    def play(self, seat: int, trick: Trick) -> bool:
        """Lay a trick, and say whether it lies face up."""
        player = self.players[seat]
        if len(player.line) >= len(self.course):
            raise IllegalMove(f"player {seat} has no obstacle to play at")
        fitting = self.fitting(seat)
        if trick not in (fitting or player.hand):
            raise IllegalMove(f"player {seat} cannot play {trick.name}")
        player.hand.remove(trick)
        player.laid.append(trick)
        player.line.append(trick if fitting else None)
        player.may_replace = False
        return bool(fitting)


def links(before: Trick, after: Trick) -> Kinds:
    """The colors in which two neighbors complete a skateboard."""
    return before.end & after.start


def suits(trick: Trick, obstacle: Obstacle) -> bool:
    """Whether a trick shares an environment with an obstacle."""
    return trick.environment & obstacle.environment != 0


def fits(trick: Trick, obstacle: Obstacle, before: LineSlot = None, after: LineSlot = None) -> bool:
    """Whether a trick may lie face up. An empty or face-down neighbor asks nothing of it."""
    return (
        suits(trick, obstacle)
        and (before is None or links(before, trick) != 0)
        and (after is None or links(trick, after) != 0)
    )


def lies_face_up(tricks: Sequence[Trick], course: Sequence[Obstacle]) -> bool:
    """Whether tricks played in turn along a course all land face up, and the decks hold that many copies."""
    state = GameState(1)
    for trick, obstacle in zip(tricks, course, strict=True):
        state.reveal(obstacle)
        state.players[0].hand.append(trick)
        if not state.play(0, trick) or tricks.count(trick) > trick.count or course.count(obstacle) > obstacle.count:
            return False
    return True


class Chain(NamedTuple):
    """An unbroken run of links in one color, from the card in slot `first` on. `points` is its cards' sum."""

    color: int
    first: int
    links: int
    points: int

    @property
    def score(self) -> int:
        return self.points * self.links


def chains(line: Sequence[LineSlot]) -> list[Chain]:
    """A line's chains, in the order in which they end, from left to right."""
    found = []
    began: dict[int, int] = {}
    running = 0
    for slot, linked in enumerate([*_links_between(line), 0]):
        if linked != running:
            for color in indexes(running & ~linked):
                first = began[color]
                found.append(Chain(color, first, slot - first, face_value(line[first : slot + 1])))
            for color in indexes(linked & ~running):
                began[color] = slot
            running = linked
    return found


def chain_score(line: Sequence[LineSlot]) -> int:
    """A line's score under the full rules."""
    return sum([chain.score for chain in chains(line)])


def face_value(line: Sequence[LineSlot]) -> int:
    """The points on the face-up cards."""
    return sum([trick.points for trick in line if trick])


def scorecard(data: GameData, line: Sequence[LineSlot], easy: bool) -> Score:
    """A line's score, with each chain's part in it for the JSON and in words."""
    described: list[dict[str, object]] = []
    lines = []
    for chain in sorted(chains(line), key=lambda chain: (chain.first, chain.links, chain.color)):
        color = data.settings.skateboards.names[chain.color]
        tricks = [trick for trick in line[chain.first : chain.first + chain.links + 1] if trick]
        score = chain.links if easy else chain.score
        ids = [trick.id for trick in tricks]
        described.append({"color": color, "cards": ids, "points": chain.points, "links": chain.links, "score": score})
        product = f"{counted(chain.points, 'point')} x {counted(chain.links, 'link')} = {score}"
        names = ", ".join(trick.name for trick in tricks)
        lines.append(f"{color}: {counted(score, 'skateboard') if easy else product} ({names})")
    if easy:
        lines.append(f"face-up cards: {counted(face_value(line), 'point')}")
    elif not lines:
        lines.append("no two cards link, so there is no chain")
    return Score(_easy_score(line) if easy else chain_score(line), tuple(described), tuple(lines))


def _easy_score(line: Sequence[LineSlot]) -> int:
    return face_value(line) + sum(linked.bit_count() for linked in _links_between(line))


def _links_between(line: Sequence[LineSlot]) -> list[Kinds]:
    """The completed skateboards between each card and the next."""
    return [links(before, after) if before and after else 0 for before, after in pairwise(line)]
