"""The `smart` bot: what it has learned of a game, and how it chooses a move with that."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from math import fsum, log
from operator import mul, neg, sub
from random import Random
from typing import Literal

from cardgen.rules.position import MoveT
from cardgen.rules.search import AnyPosition, Lookahead, Solution

Style = Literal["habit", "one move", "playouts", "minimax"]
"""How far `smart` looks: not at all, at the value of the position after each move, or through a search."""
Row = list[float]
"""A 1, and then a position's features, each as its distance from the usual, in standard deviations."""

_VALUE_WEIGHT = 40
"""How much liking a move gains for leading to a position that is worth a whole win more."""
_WHIM = 0.3
"""How much chance goes into a choice, where 1 is as much as while learning."""
_MOST_KINDS = 5000


@dataclass(slots=True)
class Strategy:
    """What `smart` has learned of one game, for one number of players. It is plain data, and can be pickled.

    A new one knows nothing, and goes by playouts alone.
    """

    names: tuple[Hashable, ...] = ()
    """The features that make up a Row, with their `means` and `scales`."""
    means: Sequence[float] = ()
    scales: Sequence[float] = ()
    mirrored: bool = False
    """Whether the second seat's features are the opposite of the first's, as in an open game for two."""
    length: float = 1.0
    """The `age` at which games end, on average."""
    habits: dict[Hashable, Row] = field(default_factory=dict)
    """For each feature of a move, the weights of a Row. Their sum of products is how much the move is liked."""
    values: Sequence[float] = (0.0, 0.0)
    """The weights of a Row that foretell what the game will be worth to the seat in the end."""
    style: Style = "playouts"
    move_steps: int = 16
    """What it takes to try one move."""
    thinking_steps: int = 4500
    """What a choice may take."""
    game_steps: int = 0
    """What a whole game between such bots takes."""
    earliest_end: int = 0
    """The least `age` at which any game has ended."""
    checks_from: float = 0
    """The `age` from which it looks for a win in one move, its own or the next seat's."""
    solution: Solution = field(default_factory=dict)


class SmartBot:
    """Chooses moves by a strategy, for any seat of any game. `search.steps` counts its work."""

    def __init__(self, strategy: Strategy, rng: Random, liked: dict[Hashable, Row] | None = None) -> None:
        """`liked` keeps the summed habits of each kind of move. Bots with the same habits may share it."""
        self.strategy, self.search = strategy, Lookahead(rng, strategy.move_steps)
        self.liked = {} if liked is None else liked
        self.check_steps = Counter[int]()
        """By `age`, the steps that went into looking for wins in one move."""

    def choose(self, position: AnyPosition, seat: int, moves: Sequence[MoveT]) -> MoveT:
        if len(moves) == 1:
            return moves[0]
        strategy, search = self.strategy, self.search
        _, likings = self.likings(position, seat, moves, self.row(position, seat))
        # With this noise (Gumbel's), the first is a draw from the softmax.
        drawn = [_WHIM * log(-log(search.rng.random() or 0.5)) - liking for liking in likings]
        order = [moves[index] for index in sorted(range(len(moves)), key=drawn.__getitem__)]
        if strategy.solution and (deal := search.deal(position, seat)).key() in strategy.solution:
            return max(order, key=lambda move: self._solved_worth(search.after(deal, seat, move), seat))
        steps = strategy.thinking_steps
        if strategy.style == "playouts":
            order = search.by_playouts(position, seat, order, steps)
        elif strategy.style == "minimax":
            order = search.by_minimax(search.deal(position, seat), seat, order, steps)
        if position.age + 2 < strategy.checks_from:
            return order[0]
        before, move = search.steps, search.first_sound(position, seat, order)
        self.check_steps[position.age] += search.steps - before
        return move

    def row(self, position: AnyPosition, seat: int) -> Row:
        strategy = self.strategy
        row = [1.0, min(3.0, 3.5 * position.age / strategy.length - 1.75)]
        if strategy.names:
            features = position.features(0 if strategy.mirrored else seat)
            self.search.steps += 10 + (len(features) + len(strategy.names)) * 3 // 4
            numbers = map(sub, map(features.get, strategy.names, repeat(0)), strategy.means)
            row += map(mul, map(neg, numbers) if strategy.mirrored and seat else numbers, strategy.scales)
        return row

    def value(self, position: AnyPosition, seat: int) -> float:
        if not position.to_move():
            return position.worth(seat)
        return dot(self.strategy.values, with_age(self.row(position, seat)))

    def likings(
        self, position: AnyPosition, seat: int, moves: Sequence[object], row: Row
    ) -> tuple[list[Hashable], list[float]]:
        """For each move, its kind, and the logarithm of its odds of being made."""
        strategy, search = self.strategy, self.search
        kinds = [position.move_kind(seat, move) for move in moves]
        by_kind = {kind: dot(self._habit(position, kind), row) for kind in dict.fromkeys(kinds)}
        search.steps += 2 * len(kinds) + len(by_kind) * len(row) // 20
        likings = [by_kind[kind] for kind in kinds]
        if strategy.style not in ("one move", "minimax"):
            return kinds, likings
        deal, limit = search.deal(position, seat), search.steps + strategy.thinking_steps
        values: dict[int, float] = {}
        for index in sorted(search.rng.sample(range(len(moves)), len(moves)), key=likings.__getitem__, reverse=True):
            if search.steps < limit or len(values) < 2:
                values[index] = self.value(search.after(deal, seat, moves[index]), seat)
        worst = min(values.values())
        return kinds, [liking + _VALUE_WEIGHT * values.get(index, worst) for index, liking in enumerate(likings)]

    def _habit(self, position: AnyPosition, kind: Hashable) -> Row:
        if (habit := self.liked.get(kind)) is None:
            if len(self.liked) > _MOST_KINDS:
                self.liked.clear()
            habits = self.strategy.habits
            known = {name: amount for name, amount in position.move_features(kind).items() if name in habits}
            amounts = list(known.values())
            habit = self.liked[kind] = [
                dot(amounts, column) for column in zip(*map(habits.__getitem__, known), strict=True)
            ]
        return habit

    def _solved_worth(self, position: AnyPosition, seat: int) -> float:
        solved = self.strategy.solution.get(position.key()) if position.to_move() else None
        return solved[seat] if solved else position.worth(seat)


def with_age(row: Row) -> Row:
    """A row, and then its features times the game's age: income is worth much at the start, and nothing at the end."""
    return [*row, *map(row[1].__mul__, row[2:])]


def dot(left: Sequence[float], right: Sequence[float]) -> float:
    """`sum` rounds differently since Python 3.12, and learning would make much of the least difference."""
    return fsum(map(mul, left, right))
