"""What a bot decides, and the one that decides by chance."""

from random import Random
from typing import Protocol

from cardgen.games.line.pieces import Trick
from cardgen.games.line.table import Table


class Bot(Protocol):
    """It is shown the table, which holds nothing that a player could not see."""

    def pick(self, table: Table, player: int) -> int:
        """A free slot of the column."""

    def replace(self, table: Table, player: int) -> tuple[int, Trick] | None:
        """A slot of its line and the trick to put there, if it wants to."""

    def play(self, table: Table, player: int) -> Trick: ...


class RandomBot:
    """Every legal move is as likely as any other; not replacing counts as one move."""

    def __init__(self, chance: Random) -> None:
        self._choose = chance.choice

    def pick(self, table: Table, player: int) -> int:
        return self._choose(table.picks())

    def replace(self, table: Table, player: int) -> tuple[int, Trick] | None:
        return self._choose([None, *table.replacements(player)])

    def play(self, table: Table, player: int) -> Trick:
        return self._choose(table.plays(player))
