"""Sums over games. They are whole numbers, which add up the same in any order, and take the same room for any run."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from math import factorial
from operator import mul
from typing import Any

from cardgen.playtest.luck import luck
from cardgen.rules.simulation import Outcome, Profile

LUCK_UNITS = 2**30


def win_units(players: int) -> int:
    """A win is counted in so many parts that any of the players can share it evenly."""
    return factorial(players)


class Tally:
    """`tally[topic][key]` is a sum. An event's topic is its name, and its keys are cards."""

    def __init__(self) -> None:
        self._sums: defaultdict[Hashable, Counter[Any]] = defaultdict(Counter)
        self.first_with: dict[int, int] = {}
        """The first game with each winning score, or in a game without points, of each length."""

    def __getitem__(self, topic: Hashable) -> Counter[Any]:
        return self._sums[topic]

    def merge(self, other: "Tally") -> None:
        for topic, sums in other._sums.items():
            self[topic].update(sums)
        for mark, game in other.first_with.items():
            self._saw(mark, game)

    def add(self, game: int, outcome: Outcome, profile: Profile, deck: Mapping[str, int], players: int) -> None:
        wins = [win_units(players) // len(outcome.winners) if seat in outcome.winners else 0 for seat in range(players)]
        self["games"].update(all=1, decided=int(bool(outcome.winners)), length=outcome.length)
        self["lengths"][outcome.length] += 1
        self["endings"][outcome.ending] += 1
        self["wins"].update(dict(enumerate(wins)))
        self["cells"].update(set(outcome.cells))
        if outcome.scores:
            self["scores"].update(dict(enumerate(outcome.scores)))
            self["winning scores"][max(outcome.scores)] += 1
        self._saw(max(outcome.scores, default=outcome.length), game)
        for rate, (times, chances) in zip(profile.rates, outcome.rates, strict=True):
            self["happened"][rate.key] += times
            self["chances"][rate.key] += chances
        events = dict(zip(profile.events, outcome.events, strict=True))
        for event, seats in events.items():
            for cards in seats:
                self[event].update(cards)
        if "picked" in events:
            self._add_picks(events["picked"], wins)
        else:
            self._add_luck([luck(cards, deck) for cards in events["drawn"]], wins)

    def _saw(self, mark: int, game: int) -> None:
        self.first_with[mark] = min(game, self.first_with.get(mark, game))

    def _add_picks(self, picked: Sequence[Sequence[str]], wins: Sequence[int]) -> None:
        won = self["won with"]
        for seat, cards in enumerate(picked):
            self["picked by", seat].update(cards)
            for card in cards if wins[seat] else ():
                won[card] += wins[seat]

    def _add_luck(self, seats: Sequence[Mapping[str, float]], wins: Sequence[int]) -> None:
        """Luck is taken against the table's, which also cancels a card that the setup hands to everyone."""
        for card in seats[0]:
            mean = sum(seat[card] for seat in seats) / len(seats)
            edges = [seat[card] - mean for seat in seats]
            product = round(LUCK_UNITS * sum(map(mul, edges, wins)))
            self["luck x wins"][card] += product
            self["luck x wins, squared"][card] += product * product
            self["luck squared"][card] += round(LUCK_UNITS * sum(edge * edge for edge in edges))
