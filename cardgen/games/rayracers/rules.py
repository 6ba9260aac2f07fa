"""A game in progress: the cards on the board and in each hand, and the moves that the rules allow."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import NamedTuple

from cardgen.games.rayracers.cards import BREAKTHRU, FORWARD, TURNS, Arena, RacerCard, Seat, Setup
from cardgen.rules.position import IllegalMove

PLAY, COVER, DISCARD = "play", "cover", "discard"
HAND = 3
"""The cards in a full hand."""
ACTS = 3
"""The acts in a round. In each, all racers move at once."""
BLOCKED, COLLIDED, NO_CARD = "blocked", "collided", "no_card"
"""The reasons for which a racer is out."""


class Head(NamedTuple):
    """The end of a line: its leading card, or a start arrow. The ray comes in on `heading` and leaves on `exit`."""

    cell: int
    heading: int
    exit: int
    coverable: bool


class Move(NamedTuple):
    """One racer's act. `crossed` are the cells before `cell` that take the `breakthrus`, in order of travel."""

    action: str
    piece: RacerCard
    cell: int = 0
    heading: int = 0
    crossed: tuple[int, ...] = ()
    breakthrus: tuple[RacerCard, ...] = ()


_Dealer = Callable[[int, Sequence[RacerCard]], int]
"""Given a seat and its deck, the index of the card that comes off next. It stands for the shuffle."""

_Chooser = Callable[[int, Sequence[Move]], Move]
"""Given a seat and its legal moves, the one that it makes."""


@dataclass(slots=True)
class Player:
    """One player's cards. `pile` has the face-up Breakthrus, and `out_reason` is None while the player races."""

    deck: list[RacerCard]
    pile: list[RacerCard]
    hand: list[RacerCard] = field(default_factory=list)
    discards: list[RacerCard] = field(default_factory=list)
    out_reason: str | None = None

    def prepare_draw(self) -> bool:
        """Say whether the player draws another card, and if so refill an empty deck from the discards."""
        if len(self.hand) == HAND:
            return False
        if not self.deck:
            self.deck, self.discards = self.discards, []
        return bool(self.deck)

    def take(self, index: int) -> RacerCard:
        """Draw a card of the deck: a Breakthru to the pile, and any other to the hand."""
        piece = self.deck.pop(index)
        (self.pile if piece.move == BREAKTHRU else self.hand).append(piece)
        return piece


class GameState:
    """One game. A round is `draw`, then `act` until `acts_left` is 0 or the race is `over`."""

    def __init__(self, setup: Setup, players: int) -> None:
        deck = list(setup.pieces)
        first = deck.pop(next(index for index, piece in enumerate(deck) if piece.move == BREAKTHRU))
        self.pieces = setup.pieces
        self.track = Track(setup.arena, setup.seats[:players])
        self.players = [Player(deck.copy(), [first]) for _ in range(players)]
        self.racing = tuple(range(players))
        self.acts_left = 0

    @property
    def over(self) -> bool:
        """Whether the race has ended. The one seat still `racing` has won; with none it is a draw."""
        return len(self.racing) < 2

    def draw(self, deal: _Dealer) -> dict[int, list[RacerCard]]:
        """Start a round. Returns what each racer drew, Breakthrus included."""
        if self.acts_left or self.over:
            raise IllegalMove("it is not time to draw")
        drawn: dict[int, list[RacerCard]] = {}
        for seat in self.racing:
            player, drawn[seat] = self.players[seat], []
            while player.prepare_draw():
                drawn[seat].append(player.take(deal(seat, player.deck)))
        self.acts_left = ACTS
        return drawn

    def legal(self, seat: int) -> list[Move]:
        """A racer's choices. With none, the racer crashes in a round's first act, and sits out a later one."""
        player = self.players[seat]
        moves = self.track.placements(seat, player.hand, player.pile)
        if self.acts_left < ACTS:
            moves += [Move(DISCARD, piece) for piece in player.hand]
        return moves

    def act(self, choose: _Chooser) -> dict[int, Move | None]:
        """Have all racers choose, and only then move. Returns the moves by seat, with None for a crash."""
        if not self.acts_left or self.over:
            raise IllegalMove("it is not time to act")
        chosen = {}
        for seat, legal in self.choices().items():
            chosen[seat] = choose(seat, legal)
            if chosen[seat] not in legal:
                raise IllegalMove(f"seat {seat} cannot make {chosen[seat]}")
        return self.carry_out(chosen)

    def choices(self) -> dict[int, list[Move]]:
        """The legal moves of each racer who has any."""
        return {seat: legal for seat in self.racing if (legal := self.legal(seat))}

    def carry_out(self, chosen: Mapping[int, Move]) -> dict[int, Move | None]:
        """The second half of `act`, given a legal move for each seat in `choices`."""
        moves = {seat: chosen.get(seat) for seat in self.racing if seat in chosen or self.acts_left == ACTS}
        laid = {}
        for seat, move in moves.items():
            player = self.players[seat]
            if move is None:
                self._put_out(seat, BLOCKED if player.hand else NO_CARD)
                continue
            player.hand.remove(move.piece)
            if move.action == DISCARD:
                player.discards.append(move.piece)
            else:
                del player.pile[: len(move.crossed)]
                laid[seat] = move
        if laid:
            for seat in self.track.lay(laid):
                self._put_out(seat, COLLIDED)
        self.acts_left -= 1
        return moves

    def _put_out(self, seat: int, out_reason: str) -> None:
        self.players[seat].out_reason = out_reason
        self.racing = tuple(other for other in self.racing if other != seat)


class View:
    """What one player may see: the board, the face-up piles and their own cards, before the act being chosen."""

    def __init__(self, state: GameState, seat: int) -> None:
        self.seat = seat
        self.track = state.track
        self.whole_deck = state.pieces
        self._state = state
        self._own = state.players[seat]

    @property
    def hand(self) -> Sequence[RacerCard]:
        return self._own.hand

    @property
    def to_come(self) -> Sequence[RacerCard]:
        """The player's deck, as anyone who counts cards knows it: its order says nothing of the next draw."""
        return self._own.deck

    @property
    def discards(self) -> Sequence[RacerCard]:
        return self._own.discards

    @property
    def acts_left(self) -> int:
        """The acts left in this round, counting the one being chosen."""
        return self._state.acts_left

    @property
    def rivals(self) -> list[int]:
        return [seat for seat in self._state.racing if seat != self.seat]

    def breakthrus(self, seat: int) -> int:
        return len(self._state.players[seat].pile)


class Track:
    """The cards on the board: what may be laid where, and what laying them does. Every player can see all of it."""

    def __init__(self, arena: Arena, seats: Sequence[Seat]) -> None:
        self.arena = arena
        self.free = arena.all_cells
        self.crossable = (0, 0)
        """By the axis of travel, the Forward cards that a Breakthru may go on."""
        self.heads = [
            tuple(Head(arena.border(seat.edge, at), seat.heading, seat.heading, False) for at in seat.arrows)
            for seat in seats
        ]
        """By seat, where the line may go on from: any of its arrows at first, and then its leading card."""

    def copy(self) -> "Track":
        other = copy(self)
        other.heads = self.heads.copy()
        return other

    def placements(self, seat: int, hand: Sequence[RacerCard], pile: Sequence[RacerCard]) -> list[Move]:
        """Every play and cover that a racer with this hand and Breakthru pile can make."""
        moves = []
        for cell, heading, exit, coverable in self.heads[seat]:
            step = self.arena.steps[exit]
            if target := next_cell(self.free, self.crossable[exit & 1], cell, step, len(pile)):
                crossed = tuple(range(cell + step, target, step))
                spent = tuple(pile[: len(crossed)])
                moves += [Move(PLAY, piece, target, exit, crossed, spent) for piece in hand]
            if coverable:
                moves += [Move(COVER, piece, cell, heading) for piece in hand if piece.reverse]
        return moves

    def lay(self, moves: Mapping[int, Move]) -> list[int]:
        """Lay one act's plays and covers, by seat, all at once. Returns the seats that collided."""
        taken = clashes = forwards_north = forwards_east = 0
        claims = {}
        for seat, (action, piece, cell, heading, crossed, _) in moves.items():
            self.heads[seat] = (Head(cell, heading, (heading + TURNS[piece.move]) % 4, action == PLAY),)
            claim = 1 << cell
            if piece.move == FORWARD:
                if heading & 1:
                    forwards_east |= claim
                else:
                    forwards_north |= claim
            for crossed_cell in crossed:
                claim |= 1 << crossed_cell
                self._forbid_cover(crossed_cell)
            clashes |= taken & claim
            taken |= claim
            claims[seat] = claim
        self.free &= ~taken
        self.crossable = (
            self.crossable[0] & ~taken | forwards_east & ~clashes,
            self.crossable[1] & ~taken | forwards_north & ~clashes,
        )
        return [seat for seat, claim in claims.items() if claim & clashes]

    def _forbid_cover(self, cell: int) -> None:
        """Note that a leading card on this cell is under a Breakthru, and so can no longer be covered."""
        for seat, (head, *_) in enumerate(self.heads):
            if head.cell == cell:
                self.heads[seat] = (head._replace(coverable=False),)


def next_cell(free: int, crossable: int, cell: int, step: int, breakthrus: int) -> int:
    """The cell where the card after the one on `cell` goes, beyond any that it crosses, or 0 if there is none."""
    cell += step
    while breakthrus and crossable >> cell & 1:
        cell += step
        breakthrus -= 1
    return cell if free >> cell & 1 else 0
