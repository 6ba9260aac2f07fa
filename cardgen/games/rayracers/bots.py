"""The bots, by name."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Protocol

from cardgen.games.rayracers.smart import SmartBot
from cardgen.games.rayracers.track import Move
from cardgen.games.rayracers.view import View


class Bot(Protocol):
    def choose(self, legal: Sequence[Move]) -> Move: ...


class RandomBot:
    """Makes any legal move."""

    def __init__(self, view: View, whims: Random) -> None:
        self._whim = whims.random

    def choose(self, legal: Sequence[Move]) -> Move:
        return legal[int(self._whim() * len(legal))]


BOTS: Mapping[str, Callable[[View, Random], Bot]] = {"smart": SmartBot, "random": RandomBot}
