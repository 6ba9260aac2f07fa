"""Improves a strategy by games against itself: an actor-critic, with sums of weights for both."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from math import exp, fsum, log, sqrt
from operator import add, mul, truediv
from random import Random
from statistics import fmean
from typing import NamedTuple

from cardgen.rules.search import AnyPosition, Features
from cardgen.rules.smart import Row, SmartBot, Strategy, dot, with_age

Deal = Callable[[int], AnyPosition]
"""Starts a game from a seed."""
MOST_MOVES = 1000
"""A game that lasts longer is judged as it stands."""

_LEAST_GAME_STEPS = 2500
"""What a game counts as at least, since a short one is learned long before the steps are used up."""
_MOST_FEATURES = 48
_BATCH_GAMES = 12
_RATE = 0.25
_CURIOSITY = 0.03
"""How hard choices are pushed toward even odds, at a rate of 1, so that a move which began badly is tried again."""
_WANDERING = 0.02
"""About how often any move at all is made, or one that has lost favor would never show its worth."""
_TRACE = 0.9
"""How much of a move's credit comes from what really followed, and not from the value of the next position."""
_RIDGE = 0.05


class _DrawnMove(NamedTuple):
    """A move that was drawn by chance from several."""

    kinds: Sequence[Hashable]
    chances: Sequence[float]
    made: int


_Trail = list[tuple[Row, _DrawnMove | None]]
"""The positions that one seat saw in one game, with its choices."""
_Terms = list[tuple[float, Row]]


class SelfPlay:
    """Trains its own copy of a strategy. `spend` is told the steps of each batch of games."""

    def __init__(self, deal: Deal, players: int, strategy: Strategy, rng: Random, spend: Callable[[int], None]) -> None:
        self.strategy = replace(strategy, habits=dict(strategy.habits))
        self._deal, self._players, self._rng, self._spend = deal, players, rng, spend
        self._bot, self._example = SmartBot(self.strategy, rng), deal(0)
        self._rows: list[Row] = []
        # Values that have been trained already change slowly from the start.
        self._batches = 30 * bool(strategy.habits)
        self._covariance: list[Row] = []
        self._spreads: dict[Hashable, tuple[float, float, int]] = {}

    def add_features(self, seen: Sequence[Features]) -> None:
        """Begin to look at those that vary most often. Of several that always agree, one will do."""
        strategy, sample = self.strategy, self._rng.sample(seen, min(len(seen), 400))
        names = Counter(name for features in sample for name in features).most_common(10 * _MOST_FEATURES)
        columns = {tuple(features.get(name, 0) for features in sample): name for name, _ in names}
        steady = {column: max(Counter(column).values()) for column in columns if min(column) < max(column)}
        chosen = sorted(steady, key=steady.__getitem__)[: _MOST_FEATURES * (1 + strategy.mirrored)]
        strategy.names = tuple(map(columns.__getitem__, chosen))
        strategy.means = [fmean(column) for column in chosen]
        strategy.scales = [1 / _spread(column) for column in chosen]
        strategy.values = [1 / self._players, *[0.0] * (1 + 2 * len(chosen))]

    def rescale(self) -> None:
        """Measure the features against the latest games, where better play has led, and keep what the weights mean."""
        strategy, columns = self.strategy, [*zip(*self._rows, strict=True)][2:]
        if not columns:
            return
        shifts, stretches = [*map(fmean, columns)], [max(0.5, _spread(column)) for column in columns]

        def converted(constant: float, weights: Sequence[float]) -> Row:
            return [constant + dot(weights, shifts), *map(mul, weights, stretches)]

        for name, (constant, age, *weights) in strategy.habits.items():
            constant, *weights = converted(constant, weights)
            strategy.habits[name] = [constant, age, *weights]
        constant, *weights = converted(strategy.values[0], strategy.values[2 : 2 + len(columns)])
        age, *aged = converted(strategy.values[1], strategy.values[2 + len(columns) :])
        strategy.values = [constant, age, *weights, *aged]
        strategy.means = [*map(add, strategy.means, map(truediv, shifts, strategy.scales))]
        strategy.scales = [*map(truediv, strategy.scales, stretches)]
        self._rows = []
        self._bot.liked.clear()

    def look_ahead(self) -> None:
        """Begin to judge the position after each move. Habits that had to guess at it would now mostly mislead."""
        strategy = self.strategy
        strategy.style = "one move"
        strategy.habits = {name: [weight / 5 for weight in habit] for name, habit in strategy.habits.items()}
        self._bot.liked.clear()

    def train(self, steps: float, first_rate: float = 1, last_rate: float = 1) -> None:
        """Play and improve for that long. Large changes learn fast, and small ones settle."""
        search, batches = self._bot.search, 0
        start = search.steps
        while (done := (search.steps - start) / steps) < 1:
            games, before = list[tuple[_Trail, float]](), search.steps
            while len(games) < _BATCH_GAMES * self._players and search.steps - before <= steps / 20:
                games += self._play()
            rows = [row for trail, _ in games for row, _ in trail]
            self._rows = [*self._rng.sample(rows, min(len(rows), 150)), *self._rows[:350]]
            if rows:
                if batches in (0, 3, 30) or not self._covariance:
                    columns = [*zip(*map(with_age, self._rows), strict=True)]
                    self._covariance = [[dot(one, other) / len(one) for other in columns] for one in columns]
                    search.steps += len(self._rows) * len(columns) ** 2 // 25
                self._improve(games, last_rate + (first_rate - last_rate) * min(1, 1.6 * (1 - done)))
            batches += 1
            self._spend(search.steps - before)

    def _play(self) -> list[tuple[_Trail, float]]:
        """For each seat, what it saw and chose, and what the game was worth to it."""
        bot, strategy, position = self._bot, self.strategy, self._deal(self._rng.getrandbits(60))
        trails: list[_Trail] = [[] for _ in range(self._players)]
        least = bot.search.steps + _LEAST_GAME_STEPS
        for _ in range(MOST_MOVES):
            if not (seats := position.to_move()):
                break
            seat, moves = seats[0], position.moves(seats[0])
            bot.search.steps += strategy.move_steps // 2
            if len(moves) == 1:
                position.play(seat, moves[0])
                continue
            row = bot.row(position, seat)
            kinds, likings = bot.likings(position, seat, moves, row)
            most, floor = max(likings), _WANDERING / len(moves)
            odds = [exp(liking - most) + floor for liking in likings]
            made, total = self._rng.choices(range(len(moves)), odds)[0], fsum(odds)
            trails[seat].append((row, _DrawnMove(kinds, [each / total for each in odds], made)))
            position.play(seat, moves[made])
            if strategy.names and (seats := position.to_move()) and seat not in seats:
                trails[seat].append((bot.row(position, seat), None))
        bot.search.steps = max(least, bot.search.steps + 5 * strategy.move_steps)
        strategy.earliest_end = min(strategy.earliest_end, position.age)
        strategy.length += 0.02 * (position.age + 1 - strategy.length)
        return [(trail, position.worth(seat)) for seat, trail in enumerate(trails)]

    def _improve(self, games: Sequence[tuple[_Trail, float]], rate: float) -> None:
        """A move that turned out better than its position promised becomes more liked."""
        strategy, surprises = self.strategy, _Terms()
        # With no features, the value of a position says nothing about the move that led to it.
        trace, credits = _TRACE if strategy.names else 1, defaultdict[Hashable, _Terms](list)
        for trail, target in games:
            for row, choice in reversed(trail):
                value = dot(strategy.values, aged := with_age(row))
                surprises.append((surprise := target - value, aged))
                target = value + trace * surprise
                for kind, credit in _credits(choice, surprise, _CURIOSITY * rate) if choice else ():
                    credits[kind].append((credit, row))
        self._improve_values([total / len(surprises) for total in _weighted_sum(surprises)])
        self._improve_habits(credits, rate)
        terms = len(surprises) + sum(map(len, credits.values())) + 20 * len(credits)
        self._bot.search.steps += terms * (40 + len(strategy.values)) // 15

    def _improve_values(self, slope: Row) -> None:
        """A step toward the least squares, by Gauss-Seidel. Features overlap too much to follow the slope alone."""
        step, rate = [0.0] * len(slope), max(0.06, 2 / (self._batches + 4))
        self._batches += 1
        for _ in range(4):
            for index, together in enumerate(self._covariance):
                step[index] += (slope[index] - dot(together, step) - _RIDGE * step[index]) / (together[index] + _RIDGE)
        self.strategy.values = _weighted_sum([(1, [*self.strategy.values]), (rate, step)])

    def _improve_habits(self, credits: dict[Hashable, _Terms], rate: float) -> None:
        """Each habit's step is measured against its own recent slopes (RMSProp), so a rare move is learned too."""
        habits, slopes = self.strategy.habits, defaultdict[Hashable, _Terms](list)
        for kind, terms in credits.items():
            slope = _weighted_sum(terms)
            for name, amount in self._example.move_features(kind).items():
                slopes[name].append((amount, slope))
        for name, terms in slopes.items():
            slope = _weighted_sum(terms)
            alone, crossed, count = self._spreads.get(name, (0.0, 0.0, 0))
            share = max(0.05, 1 / (count + 1))
            alone += share * (slope[0] ** 2 - alone)
            crossed += share * (dot(slope, slope) - crossed)
            self._spreads[name] = alone, crossed, count + 1
            first, rest = (rate * _RATE / (sqrt(spread) + 0.05) for spread in (alone, crossed))
            old = habits.get(name) or [0.0] * len(slope)
            habits[name] = [weight + rest * change for weight, change in zip(old, slope, strict=True)]
            habits[name][0] = old[0] + first * slope[0]
        self._bot.liked.clear()


def _credits(choice: _DrawnMove, surprise: float, curiosity: float) -> list[tuple[Hashable, float]]:
    """The policy gradient: how much more each move that was open should be liked."""
    logs = [log(chance + 1e-9) for chance in choice.chances]
    entropy = -dot(choice.chances, logs)
    return [
        (kind, surprise * ((index == choice.made) - chance) - curiosity * chance * (logs[index] + entropy))
        for index, (kind, chance) in enumerate(zip(choice.kinds, choice.chances, strict=True))
        if chance > 0.003 or index == choice.made
    ]


def _weighted_sum(terms: _Terms) -> Row:
    amounts, rows = zip(*terms, strict=True)
    return [dot(amounts, column) for column in zip(*rows, strict=True)]


def _spread(column: Sequence[float]) -> float:
    """The standard deviation, but more for a feature that seldom changes, which would be huge when it does."""
    mean = fmean(column)
    return max(sqrt(fmean([(number - mean) ** 2 for number in column])), (max(column) - min(column)) / 4)
