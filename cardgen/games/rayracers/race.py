"""One game, from the setup to the last crash. The validator and the bots all play through it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from cardgen.games.rayracers.pieces import BREAKTHRU, Piece
from cardgen.games.rayracers.setup import Setup
from cardgen.games.rayracers.track import DISCARD, Move, Track

HAND = 3
ACTS = 3
BLOCKED, COLLIDED, NO_CARD = "blocked", "collided", "no_card"

Dealer = Callable[[int, Sequence[Piece]], int]
"""Given a seat and its deck, the place of the card that comes off next. It stands for the shuffle."""

Chooser = Callable[[int, Sequence[Move]], Move]
"""Given a seat and its legal moves, the one that it makes."""


class IllegalMove(Exception):
    pass


@dataclass(slots=True)
class Racer:
    """One player's cards. `fate` says what put the player out."""

    deck: list[Piece]
    pile: list[Piece]
    hand: list[Piece] = field(default_factory=list)
    discards: list[Piece] = field(default_factory=list)
    fate: str | None = None

    def draws_on(self) -> bool:
        """Whether the draw goes on. If it does, an empty deck is refilled from the discards."""
        if len(self.hand) == HAND:
            return False
        if not self.deck:
            self.deck, self.discards = self.discards, []
        return bool(self.deck)

    def take(self, place: int) -> Piece:
        piece = self.deck.pop(place)
        (self.pile if piece.move == BREAKTHRU else self.hand).append(piece)
        return piece


class Race:
    """A round is `draw`, then `act` until `acts_left` is 0 or the race is `over`."""

    def __init__(self, setup: Setup, players: int) -> None:
        deck = list(setup.pieces)
        first = deck.pop(next(place for place, piece in enumerate(deck) if piece.move == BREAKTHRU))
        self.track = Track(setup.arena, setup.seats[:players])
        self.racers = [Racer(deck.copy(), [first]) for _ in range(players)]
        self.racing = tuple(range(players))
        self.acts_left = 0

    @property
    def over(self) -> bool:
        """The one seat still `racing` has won; with none it is a draw."""
        return len(self.racing) < 2

    def draw(self, deal: Dealer) -> dict[int, list[Piece]]:
        """Start a round. Returns what each racer drew, Breakthrus included."""
        if self.acts_left or self.over:
            raise IllegalMove("it is not time to draw")
        drawn: dict[int, list[Piece]] = {}
        for seat in self.racing:
            racer, drawn[seat] = self.racers[seat], []
            while racer.draws_on():
                drawn[seat].append(racer.take(deal(seat, racer.deck)))
        self.acts_left = ACTS
        return drawn

    def legal(self, seat: int) -> list[Move]:
        """A racer's choices. With none, the racer crashes in a round's first act, and sits out a later one."""
        racer = self.racers[seat]
        moves = self.track.lays(seat, racer.hand, racer.pile)
        if self.acts_left < ACTS:
            moves += [Move(DISCARD, piece) for piece in racer.hand]
        return moves

    def act(self, choose: Chooser) -> dict[int, Move | None]:
        """Have all racers choose, and only then move. Returns the moves by seat, with None for a crash."""
        if not self.acts_left or self.over:
            raise IllegalMove("it is not time to act")
        moves: dict[int, Move | None] = {}
        for seat in self.racing:
            if legal := self.legal(seat):
                moves[seat] = choose(seat, legal)
                if moves[seat] not in legal:
                    raise IllegalMove(f"seat {seat} cannot make {moves[seat]}")
            elif self.acts_left == ACTS:
                moves[seat] = None
        self._carry_out(moves)
        return moves

    def _carry_out(self, moves: dict[int, Move | None]) -> None:
        laid = {}
        for seat, move in moves.items():
            racer = self.racers[seat]
            if move is None:
                self._put_out(seat, BLOCKED if racer.hand else NO_CARD)
                continue
            racer.hand.remove(move.piece)
            if move.action == DISCARD:
                racer.discards.append(move.piece)
            else:
                del racer.pile[: len(move.crossed)]
                laid[seat] = move
        if laid:
            for seat in self.track.settle(laid):
                self._put_out(seat, COLLIDED)
        self.acts_left -= 1

    def _put_out(self, seat: int, fate: str) -> None:
        self.racers[seat].fate = fate
        self.racing = tuple(other for other in self.racing if other != seat)
