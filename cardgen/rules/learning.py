"""Teaches `smart` a game: surveys it, trains a few strategies, and keeps the one that wins a short match.

docs/bots.md describes the method.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf, prod, sqrt
from random import Random
from statistics import fmean, median_low
from typing import NamedTuple

from cardgen.processes import map_in_processes
from cardgen.progress import Progress, no_progress
from cardgen.rules.search import AnyPosition, Features, Lookahead
from cardgen.rules.self_play import MOST_MOVES, Deal, SelfPlay
from cardgen.rules.smart import SmartBot, Strategy

STEPS = 7_000_000
"""What the plain course takes, at an effort of 1. The other stages take shares of it."""

_STEP = "Learning the game"
_SURVEY_GAMES = 12
_MATCH_GAMES = 400
_SEARCH_GAME_STEPS = 70_000
"""What the seats may think in one game that is open, or that has many moves to choose from."""
_MANY_MOVES = 12
_FORK_MOVES = 250
"""About how many moves a search must try to see four moves ahead, among seven at each."""
_CHECKS = ((0, 15_000), (0.7, 20_000), (1, inf))
"""From what share of the shortest game `smart` looks for wins in one move, if a game then takes at most these steps."""
_REAL_MOVE_STEPS = 70
"""What a playtest adds to a move: it checks the cards, keeps their history, and plays the game again."""
_SOLVABLE = 10**10
"""With more ways than this to play a game, solving it is not tried."""


@dataclass(frozen=True, slots=True)
class Lesson:
    """What is to be learned. `move_steps` is what it takes to try a move, and `game_steps` to think through a game."""

    deal: Deal
    players: int
    seed: int
    effort: float
    move_steps: int
    game_steps: int


class _Survey(NamedTuple):
    """What a few random games show."""

    features: list[Features]
    ends: list[int]
    widths: list[list[int]]
    """For each game, how many moves there were at each choice."""
    is_open: bool
    """Whether nothing that follows from a move is hidden or left to chance."""


def learn(lesson: Lesson, jobs: int = 1, progress: Progress = no_progress, earlier: Strategy | None = None) -> Strategy:
    """The same lesson always gives the same strategy. With `earlier`, that one is trained further, in its own style."""
    return _Teacher(lesson, progress).teach(jobs, earlier)


class _Teacher:
    """One run of `learn`."""

    def __init__(self, lesson: Lesson, progress: Progress) -> None:
        self._lesson, self._progress, self._steps = lesson, progress, STEPS * lesson.effort
        self._search = Lookahead(Random(f"{lesson.seed} learning"), lesson.move_steps)
        self._spent, self._total = 0, 1.7 * self._steps
        self._survey = survey = self._play_at_random()
        self._choices = max(1, fmean(map(len, survey.widths)))
        is_wide = sum(map(sum, survey.widths)) > _MANY_MOVES * sum(map(len, survey.widths))
        thinking = (_SEARCH_GAME_STEPS if is_wide else lesson.game_steps) * lesson.effort / self._choices
        self._blank = Strategy(
            mirrored=survey.is_open and lesson.players == 2,
            length=fmean(survey.ends) + 1,
            earliest_end=min(survey.ends),
            style="habit",
            move_steps=lesson.move_steps,
            thinking_steps=round(thinking),
        )

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_progress": no_progress}

    def teach(self, jobs: int, earlier: Strategy | None) -> Strategy:
        self._spend(0)
        solution = {}
        if self._survey.is_open and median_low(map(prod, self._survey.widths)) < _SOLVABLE:
            solution = self._search.solve(self._deal(), self._lesson.players, round(self._steps / 2))
        if earlier:
            candidates = [self._go_on(earlier, self._steps)]
        elif solution or not any(self._survey.widths):
            candidates = self._plain_course(self._steps / 8)
        else:
            candidates = self._open_course() if self._survey.is_open else self._both_courses(jobs)
        end = min(candidate.earliest_end for candidate in candidates)
        best, *others = (replace(each, earliest_end=end, checks_from=end, solution=solution) for each in candidates)
        before = self._search.steps
        for other in others:
            best = other if self._beats(other, best, self._steps / 2 / len(others)) else best
        if others and best.style in ("habit", "one move"):
            best = self._go_on(best, max(0.65 * self._steps - (self._search.steps - before), self._steps / 10))
        best = self._with_checks(best)
        self._progress(_STEP, 100, 100)
        return best

    def _with_checks(self, strategy: Strategy) -> Strategy:
        """Measures a few games, and has the bot look for wins in one move from as early as it can afford to."""
        search, bot, lesson = self._search, self._bot(replace(strategy, checks_from=0)), self._lesson
        games, before = 0, search.steps
        while not games or (games < 20 and search.steps - before < self._steps / 15):
            ended = self._play(self._deal(), [bot] * lesson.players)
            search.steps += ended.age * (_REAL_MOVE_STEPS + lesson.move_steps // 2)
            games += 1
        whole = (search.steps - before) // games
        for share, most in _CHECKS:
            age = share * strategy.earliest_end
            steps = whole - sum(spent for at, spent in bot.check_steps.items() if at + 2 < age) // games
            if steps <= most * max(1, lesson.effort) or bot.check_steps.total() < whole * games / 5:
                break
        return replace(strategy, checks_from=age, game_steps=steps)

    def _spend(self, steps: int) -> None:
        self._spent += steps
        self._progress(_STEP, min(99, int(100 * self._spent / self._total)), 100)

    def _deal(self) -> AnyPosition:
        return self._lesson.deal(self._search.rng.getrandbits(60))

    def _play_at_random(self) -> _Survey:
        """A twin of each game is dealt again before every move. If it always goes the same way, the game is open."""
        search, features, ends, widths, is_open = self._search, list[Features](), list[int](), [], True
        while len(ends) < _SURVEY_GAMES and (len(ends) < 2 or search.steps < self._steps / 25):
            position, counts = self._deal(), list[int]()
            twin = position.redeal(0, search.rng)
            while (seats := position.to_move()) and len(counts) < MOST_MOVES:
                seat, moves = seats[0], position.moves(seats[0])
                move = search.rng.choice(moves)
                counts.append(len(moves))
                features.append(position.features(seat))
                is_open = is_open and twin.to_move() == seats and twin.moves(seat) == moves
                position.play(seat, move)
                features.append(position.features(seat))
                if is_open:
                    twin = search.after(search.deal(twin, seat), seat, move)
                    is_open = twin.standing() == position.standing() and twin.features(seat) == features[-1]
                search.steps += self._lesson.move_steps + len(features[-1])
            ends.append(position.age)
            widths.append([count for count in counts if count > 1])
        return _Survey(features, ends, widths, is_open)

    def _self_play(self, strategy: Strategy, course: str) -> SelfPlay:
        lesson = self._lesson
        return SelfPlay(lesson.deal, lesson.players, strategy, Random(f"{lesson.seed} {course}"), self._spend)

    def _both_courses(self, jobs: int) -> list[Strategy]:
        """The candidates, with the one to keep in case of doubt first."""
        plain: list[Strategy] = []
        self._total += 0.85 * self._steps * (jobs == 1)

        def tasks() -> Iterator[float]:
            yield 0.85 * self._steps
            # This runs once the other course has been handed out, so both go on at once, and this one shows progress.
            plain.extend(self._plain_course(self._steps))

        with map_in_processes(self._watchful_course, tasks(), min(jobs, 2)) as done:
            (watchful,) = done
        playouts = replace(plain[0], style="playouts")
        # How many games can be played out for each choice.
        games = 2 * playouts.thinking_steps / playouts.move_steps / playouts.length
        return [*[playouts] * (games >= 5), *plain, *watchful, *[playouts] * (2 <= games < 5)]

    def _plain_course(self, steps: float) -> list[Strategy]:
        """Habits that look at nothing but the game's age. Such games are quick, and so many find what pays off late."""
        course = self._self_play(self._blank, "plain")
        course.train(steps, last_rate=0.1)
        return [course.strategy]

    def _watchful_course(self, steps: float) -> list[Strategy]:
        """Habits that depend on the position, and then the value of the position after each move as well."""
        course = self._self_play(self._blank, "watchful")
        course.add_features(self._survey.features)
        course.train(0.12 * steps)
        course.rescale()
        course.train(0.38 * steps, last_rate=0.2)
        habits = replace(course.strategy, habits=dict(course.strategy.habits))
        course.look_ahead()
        course.train(0.5 * steps, 0.2, 0.05)
        return [habits, course.strategy]

    def _open_course(self) -> list[Strategy]:
        lesson = self._lesson
        course = self._self_play(self._blank, "open")
        course.add_features(self._survey.features)
        # Habits that cannot see a threat would only learn to race, so values come first, from random games.
        course.train(0.6 * self._steps, 0, 0)
        course.look_ahead()
        course.train(0.6 * self._steps, 0.3, 0.075)
        steps = round(max(1, lesson.effort) * max(_SEARCH_GAME_STEPS / self._choices, _FORK_MOVES * lesson.move_steps))
        return [replace(course.strategy, style="minimax", thinking_steps=steps)]

    def _go_on(self, earlier: Strategy, steps: float) -> Strategy:
        searches = earlier.style not in ("habit", "one move")
        course = self._self_play(replace(earlier, style="habit") if searches else earlier, "further")
        course.train(steps, 0.15 if earlier.style == "one move" else 0.5, 0.05)
        return replace(course.strategy, style=earlier.style)

    def _bot(self, strategy: Strategy) -> SmartBot:
        bot = SmartBot(strategy, self._search.rng)
        bot.search = self._search
        return bot

    def _beats(self, challenger: Strategy, holder: Strategy, steps: float) -> bool:
        """Whether one bot among the holder's does better than they do. The match ends once that is clear."""
        players, search = self._lesson.players, self._search
        new, old, limit = self._bot(challenger), self._bot(holder), search.steps + steps
        gains: list[float] = []
        gain = error = 0.0
        while len(gains) < 2 * players or (search.steps < limit and len(gains) < _MATCH_GAMES * self._lesson.effort):
            deal, seat, before = self._deal(), len(gains) % players, search.steps
            ended = self._play(deal.copy(), [new if other == seat or deal.team else old for other in range(players)])
            rivals = [ended.worth(other) for other in range(players) if other != seat and not deal.team]
            gains.append(ended.worth(seat) - fmean(rivals or [self._play(deal, [old] * players).worth(seat)]))
            self._spend(search.steps - before)
            gain = fmean(gains)
            error = sqrt(fmean([(each - gain) ** 2 for each in gains]) / len(gains))
            if len(gains) >= 20 and abs(gain) > 3 * error:
                break
        return gain > error / 2

    def _play(self, position: AnyPosition, bots: Sequence[SmartBot]) -> AnyPosition:
        for _ in range(MOST_MOVES):
            if not (seats := position.to_move()):
                break
            self._search.steps += self._lesson.move_steps // 2
            position.play(seats[0], bots[seats[0]].choose(position, seats[0], position.moves(seats[0])))
        return position
