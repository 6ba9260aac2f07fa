"""What `smart` needs of a position, and the ways in which it plays ahead from one.

Work is counted in steps and never timed, so that every machine plays the same games. A step is about a microsecond.
"""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from math import inf
from random import Random
from typing import Any, Self

from cardgen.rules.position import MoveT, Position

Features = Mapping[Hashable, float]
"""Numbers by name. One that is missing is 0."""
Solution = dict[Hashable, tuple[float, ...]]
"""By a position's `key`, what it is worth to each seat if all play perfectly."""

_TEAM_POINTS = 20
"""The score at which a team has half of `lead_weight`. With no rival to lead, each further point must still count."""
_DEALS_TO_BE_SURE = 8
_SECOND_CHANCES = 4
"""So many of the best moves are tried on further deals if they lose on the first. Often all moves lose, on any deal."""
_PLAYOUT_MOVES = 60
_DEEPEST = 60
_MARGIN = 0.02
"""How much better a move must look than one that was preferred before the search. It keeps the games varied."""


class SearchablePosition(Position[MoveT]):
    """A position that `smart` can learn from and play ahead in."""

    __slots__ = ()

    team = False
    """Whether all seats win or lose together."""
    lead_weight = 0.5
    """What holding all of the points is worth, beside 1 for a win."""
    age = 0
    """How far the game has gone, in moves or cards."""

    @abstractmethod
    def redeal(self, seat: int, rng: Random) -> Self:
        """A copy in which all that the seat cannot see is dealt again. How it really lies must make no difference."""

    @abstractmethod
    def copy(self) -> Self:
        """A copy to play ahead in. It need not be able to give an outcome or a record."""

    @abstractmethod
    def standing(self) -> tuple[Sequence[int], Sequence[int]]:
        """The seats that have won, and each seat's points, of which more is better."""

    @abstractmethod
    def features(self, seat: int) -> Features:
        """The numbers that a seat can see, named from its side of the table: its own, and a rival's."""

    @abstractmethod
    def move_kind(self, seat: int, move: MoveT) -> Hashable:
        """What a move has in common with those that are to be judged alike. It is asked of every move, so is quick."""

    @abstractmethod
    def move_features(self, kind: Any) -> Features:
        """The numbers of a kind of move. Their names are plain values, which hold for other versions of the game."""

    def key(self) -> Hashable:
        """Tells the position from all others, if no card is hidden. None where there is no such thing."""
        return None

    def quick_move(self, seat: int, rng: Random) -> MoveT:
        """The move that a seat is taken to make in a playout."""
        moves = self.moves(seat)
        return moves[int(rng.random() * len(moves))]

    def worth(self, seat: int) -> float:
        """The seat's share of the win, which is a fair one until somebody wins, and a little for its lead."""
        winners, points = self.standing()
        if self.team or len(points) == 1:
            won = 0.5 if self.to_move() else bool(winners)
            return won + self.lead_weight * sum(points) / (sum(map(abs, points)) + _TEAM_POINTS)
        lead = (points[seat] - max([*points[:seat], *points[seat + 1 :]])) / (sum(map(abs, points)) + 1)
        return ((seat in winners) / len(winners) if winners else 1 / len(points)) + self.lead_weight * lead


AnyPosition = SearchablePosition[Any]


class _SearchLimit(Exception):
    """Ends a search from any depth."""


class Lookahead:
    """Plays ahead, on deals of the cards that a seat cannot see. Each move that is tried adds `cost` to `steps`."""

    def __init__(self, rng: Random, cost: int) -> None:
        self.rng, self.steps, self._cost = rng, 0, cost
        self._limit = inf

    def after(self, position: AnyPosition, seat: int, move: object) -> AnyPosition:
        self.steps += self._cost
        ahead = position.copy()
        ahead.play(seat, move)
        return ahead

    def deal(self, position: AnyPosition, seat: int) -> AnyPosition:
        self.steps += self._cost
        return position.redeal(seat, self.rng)

    def first_sound(self, position: AnyPosition, seat: int, moves: Sequence[MoveT]) -> MoveT:
        """A move that surely wins, or else the first that neither loses nor surely lets the next seat win."""
        deal = self.deal(position, seat)
        tried = [(move, self.after(deal, seat, move)) for move in moves]

        def is_sure(test: Callable[[AnyPosition, int], bool], move: MoveT, ahead: AnyPosition) -> bool:
            others = (self.after(self.deal(position, seat), seat, move) for _ in range(_DEALS_TO_BE_SURE))
            return test(ahead, seat) and all(test(other, seat) for other in others)

        endings = [(move, ahead) for move, ahead in tried if not ahead.to_move()]
        for move, ahead in sorted(endings, key=lambda ending: -ending[1].worth(seat)):
            if is_sure(_has_won, move, ahead):
                return move
        for danger in (self._is_doomed, _has_lost):
            for rank, (move, ahead) in enumerate(tried):
                if not (is_sure(danger, move, ahead) if rank < _SECOND_CHANCES else danger(ahead, seat)):
                    return move
        return moves[0]

    def _is_doomed(self, position: AnyPosition, seat: int) -> bool:
        for rival in position.to_move():
            if rival != seat and not position.team:
                return any(_has_won(self.after(position, rival, move), rival) for move in position.moves(rival))
        return _has_lost(position, seat)

    def by_playouts(self, position: AnyPosition, seat: int, moves: Sequence[MoveT], steps: int) -> list[MoveT]:
        """The moves, best first, by how they do when quick moves follow.

        All are tried on the same deals, so that luck cancels. The worse half is dropped, again and again, which leaves
        the steps to the close ones (successive halving).
        """
        order, start = list(range(len(moves))), self.steps
        totals, left, stages = [0.0] * len(moves), len(moves), (len(moves) - 1).bit_length()
        for stage in range(1, stages + 1):
            while self.steps - start < steps * stage / stages:
                deal = self.deal(position, seat)
                for tried, index in enumerate(order[:left]):
                    if tried > 1 and self.steps - start > 2 * steps:
                        # There are too many moves to try them all.
                        left = tried
                        break
                    totals[index] += self._play_out(self.after(deal, seat, moves[index])).worth(seat)
            order[:left] = sorted(order[:left], key=totals.__getitem__, reverse=True)
            left = (left + 1) // 2
        return [moves[index] for index in order]

    def _play_out(self, position: AnyPosition) -> AnyPosition:
        for _ in range(_PLAYOUT_MOVES):
            if not (seats := position.to_move()):
                break
            # No copy is made.
            self.steps += self._cost // 2
            position.play(seats[0], position.quick_move(seats[0], self.rng))
        return position

    def by_minimax(self, deal: AnyPosition, seat: int, moves: Sequence[MoveT], steps: int) -> list[MoveT]:
        """The moves, with the best first, by searching deeper and deeper. All rivals are against the seat."""
        order, self._limit = list(moves), self.steps + steps
        tried = [(move, self.after(deal, seat, move)) for move in moves]
        refutations: dict[int, object] = {}
        unfinished = False

        def value(position: AnyPosition, depth: int, low: float, high: float) -> float:
            nonlocal unfinished
            if not (seats := position.to_move()):
                # An ending outweighs any guess, and one that comes sooner outweighs a later one.
                return position.worth(seat) + (_has_won(position, seat) - _has_lost(position, seat)) * (2 + depth)
            if not depth:
                unfinished = True
                return position.worth(seat)
            self._check_limit()
            ours, likely = seats[0] == seat or position.team, refutations.get(depth)
            for move in sorted(position.moves(seats[0]), key=lambda move: move != likely):
                found = value(self.after(position, seats[0], move), depth - 1, low, high)
                low, high = (max(low, found), high) if ours else (low, min(high, found))
                if low >= high:
                    refutations[depth] = move
                    break
            return low if ours else high

        for depth in range(_DEEPEST):
            best, unfinished = -inf, False
            try:
                for move, ahead in sorted(tried, key=lambda pair: pair[0] != order[0]):
                    if (found := value(ahead, depth, best + _MARGIN, inf)) > best + _MARGIN:
                        best, order = found, [move, *(other for other in order if other != move)]
            except _SearchLimit:
                if -inf < best < -1:
                    # The move that was being searched is the first that is not known to lose.
                    order = [move, *(other for other in order if other != move)]
                break
            if best > 2 or not unfinished:
                break
        return order

    def solve(self, start: AnyPosition, players: int, steps: int) -> Solution:
        """Every position that can follow from one that hides nothing, or none if that takes too many steps."""
        solution: Solution = {}
        self._limit = self.steps + steps

        def visit(position: AnyPosition, depth: int) -> tuple[float, ...]:
            if not (seats := position.to_move()):
                return tuple(map(position.worth, range(players)))
            self.steps += self._cost
            if (key := position.key()) is None or depth > _DEEPEST:
                raise _SearchLimit
            if key not in solution:
                self._check_limit()
                seat = seats[0]
                results = [visit(self.after(position, seat, move), depth + 1) for move in position.moves(seat)]
                # A win is worth a little less for each move that it takes, and a loss costs a little less.
                fair = 1 / players
                solution[key] = tuple(fair + 0.999 * (worth - fair) for worth in max(results, key=lambda r: r[seat]))
            return solution[key]

        try:
            visit(start, 0)
        except _SearchLimit:
            return {}
        return solution

    def _check_limit(self) -> None:
        if self.steps > self._limit:
            raise _SearchLimit


def _has_won(position: AnyPosition, seat: int) -> bool:
    """Alone, or with its team."""
    winners = () if position.to_move() else position.standing()[0]
    return bool(winners) and (position.team or [*winners] == [seat])


def _has_lost(position: AnyPosition, seat: int) -> bool:
    if position.to_move():
        return False
    winners, points = position.standing()
    return not winners if position.team or len(points) == 1 else bool(winners) and seat not in winners
