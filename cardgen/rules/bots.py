"""Seats the general bots, `smart` and `random`, in any rules whose hidden cards can be dealt again."""

from collections.abc import Hashable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from random import Random
from typing import Self, TypeVar

from cardgen.progress import Progress, no_progress
from cardgen.rules.search import AnyPosition
from cardgen.rules.simulator import Chooser, Simulator
from cardgen.rules.smart import Row, SmartBot, Strategy

BOT_NAMES = ("smart", "random")
DEFAULT_GAMES = 500
"""Fewer than the bundled games play, since `smart` plays each game ahead many times over."""

_GAMES = ((2000, 35_000), (1000, 50_000), (DEFAULT_GAMES, 300_000))
"""How many games a playtest plays, if each takes at most so many steps. A small edit seldom changes the count."""
_STEPS_WITH_EXPERIMENTS = 60_000_000

SearchableT = TypeVar("SearchableT", bound=AnyPosition)


class SearchableSimulator(Simulator[SearchableT]):
    """A simulator whose games are played by the general bots. Until it is `taught`, `smart` goes by playouts alone."""

    strategy = Strategy()
    thinking_steps = 45_000
    """What all seats together may think in one game."""
    _liked: dict[Hashable, Row] | None = None

    def move_steps(self, players: int) -> int:
        """What it takes to copy a position and make a move in it."""
        return 16

    def unchecked(self, players: int, seed: int) -> SearchableT:
        """A new game to learn from. It need not be able to give an outcome or a record."""
        return self.start(seed, players).copy()

    def taught(
        self,
        players: int,
        seed: int,
        effort: float = 1,
        jobs: int = 1,
        progress: Progress = no_progress,
        earlier: Simulator[SearchableT] | None = None,
    ) -> Self:
        from cardgen.rules.learning import Lesson, learn

        deal = partial(self.unchecked, players)
        lesson = Lesson(deal, players, seed, effort, self.move_steps(players), self.thinking_steps)
        known = earlier.strategy if isinstance(earlier, SearchableSimulator) and earlier.strategy.habits else None
        other = copy(self)
        other.strategy, other._liked = learn(lesson, jobs, progress, known), {}
        steps = max(1, other.strategy.game_steps / max(1, effort))
        games = min(next((games for games, most in _GAMES if steps <= most), 200), self.profile.games)
        experiments = min(self.profile.experiments, max(0.25, _STEPS_WITH_EXPERIMENTS / (games * steps) - 1))
        other.profile = replace(self.profile, games=games, experiments=experiments)
        return other

    def __getstate__(self) -> dict[str, object]:
        """The kinds of move in `_liked` may hold cards that are known by their identity."""
        return vars(self) | {"_liked": None if self._liked is None else {}}

    def bots(self, position: SearchableT, names: Sequence[str], seed: int) -> Sequence[Chooser]:
        return [self.bot(position, seat, name, Random(f"{seed} bot {seat}")) for seat, name in enumerate(names)]

    def bot(self, position: SearchableT, seat: int, name: str, rng: Random) -> Chooser:
        if name == "smart":
            return partial(SmartBot(self.strategy, rng, self._liked).choose, position, seat)
        return rng.choice
