"""The bot that plays well: it weighs what each move scores now and what it leaves open."""

from collections.abc import Sequence

from cardgen.games.line.outlook import Outlook, Runs, standing
from cardgen.games.line.pieces import ROUNDS, SLOTS, Slot, Trick
from cardgen.games.line.placement import fits
from cardgen.games.line.table import Table

_TEMPO = 0.05
"""The share of a move's worth that is lost for each player who will pick earlier in the next draft."""


class SmartBot:
    """It keeps nothing between moves, and draws no random numbers."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook

    def pick(self, table: Table, player: int) -> int:
        free = table.picks()
        worths = self._worths(table, player, [table.column[slot] for slot in free])
        if len(table.course) < SLOTS:
            # Of the other free slots, all but one will be taken.
            taken = (len(free) - 2) / (len(free) - 1)
            ahead = [slot - above + above * taken for above, slot in enumerate(free)]
            worths = [worth * (1 - _TEMPO) ** players for worth, players in zip(worths, ahead, strict=True)]
        return free[worths.index(max(worths))]

    def replace(self, table: Table, player: int) -> tuple[int, Trick] | None:
        seat = table.seats[player]
        score, runs = standing(seat.line)
        best, choice = score + self._best_play(table, seat.line, runs, seat.hand)[0], None
        for slot, trick in table.replacements(player):
            worth = self._after_replacing(table, player, slot, trick, _without(seat.hand, trick))
            if worth > best:
                best, choice = worth, (slot, trick)
        return choice

    def play(self, table: Table, player: int) -> Trick:
        plays, seat = table.plays(player), table.seats[player]
        if len(plays) == 1:
            return plays[0]
        return self._best_play(table, seat.line, standing(seat.line)[1], seat.hand)[1]

    def _worths(self, table: Table, player: int, offered: Sequence[Trick]) -> list[float]:
        """What the rest of the game promises with each trick added to the hand."""
        seat = table.seats[player]
        if not table.course:
            return [self._opening(seat.hand, trick) for trick in offered]
        score, runs = standing(seat.line)
        worths = []
        for trick in offered:
            worth = self._best_play(table, seat.line, runs, [*seat.hand, trick])[0]
            for slot in table.slots_for(player, trick) if seat.may_replace else ():
                worth = max(worth, self._after_replacing(table, player, slot, trick, seat.hand) - score)
            worths.append(worth)
        return worths

    def _opening(self, hand: Sequence[Trick], trick: Trick) -> float:
        """Before any obstacle is seen: cards that pass colors through, and that lead into each other."""
        after = self._outlook.after
        return sum([after(None, {}, card, [trick], SLOTS) for card in hand], self._outlook.held([trick], ROUNDS))

    def _after_replacing(self, table: Table, player: int, slot: int, trick: Trick, rest: Sequence[Trick]) -> float:
        seat = table.seats[player]
        line = [*seat.line[:slot], trick, *seat.line[slot + 1 :]]
        score, runs = standing(line)
        return score + self._best_play(table, line, runs, [*rest, seat.laid[slot]])[0]

    def _best_play(self, table: Table, line: Sequence[Slot], runs: Runs, hand: list[Trick]) -> tuple[float, Trick]:
        obstacle, last, left = table.course[-1], line[-1] if line else None, SLOTS - len(table.course)
        best, choice = -1.0, None
        for trick in hand:
            if fits(trick, obstacle, last):
                worth = self._outlook.after(last, runs, trick, _without(hand, trick), left)
                if worth > best:
                    best, choice = worth, trick
        if choice is None:
            choice = min(hand, key=lambda trick: self._outlook.held([trick], 1))
            best = self._outlook.held(_without(hand, choice), left)
        return best, choice


def _without(hand: list[Trick], trick: Trick) -> list[Trick]:
    rest = hand.copy()
    rest.remove(trick)
    return rest
