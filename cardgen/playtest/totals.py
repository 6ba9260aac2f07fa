"""Adds up the outcomes of games.

The sums are whole numbers, which add up the same in any order, and take the same memory for any number of games.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from math import factorial
from operator import mul
from typing import Any

from cardgen.rules.protocols import Outcome, Profile

LUCK_UNITS = 2**30


class Totals:
    """Sums over some games, as `totals[topic][key]`. An event's topic is its name, and its keys are cards."""

    def __init__(self) -> None:
        self._sums: defaultdict[Hashable, Counter[Any]] = defaultdict(Counter)
        self.first_game_with: dict[tuple[str, int], int] = {}
        """The first game with each `length`, and with each winning `score`."""

    def __getitem__(self, topic: Hashable) -> Counter[Any]:
        return self._sums[topic]

    def merge(self, other: "Totals") -> None:
        for topic, sums in other._sums.items():
            self[topic].update(sums)
        for value, game in other.first_game_with.items():
            self._note_first(value, game)

    def add(self, game: int, outcome: Outcome, profile: Profile, deck: Mapping[str, int], players: int) -> None:
        """Counts one game."""
        wins = [win_units(players) // len(outcome.winners) if seat in outcome.winners else 0 for seat in range(players)]
        self["games"].update(all=1, decided=int(bool(outcome.winners)), length=outcome.length)
        self["games"].update({"turns": outcome.turns, "forced turns": outcome.forced_turns})
        self["games"]["won by all"] += len(outcome.winners) == players
        self["lengths"][outcome.length] += 1
        self["endings"][outcome.ending] += 1
        self["wins"].update(dict(enumerate(wins)))
        self["cells"].update(set(outcome.cells))
        if outcome.scores:
            self["scores"].update(dict(enumerate(outcome.scores)))
        self._note_first(("length", outcome.length), game)
        if outcome.scores and outcome.winners and not profile.penalty_scores:
            self["winning scores"][outcome.winning_score] += 1
            self._note_first(("score", outcome.winning_score), game)
        for rate, (times, chances) in zip(profile.rates, outcome.rates, strict=True):
            self["happened"][rate.key] += times
            self["chances"][rate.key] += chances
        events = dict(zip(profile.events, outcome.events, strict=True))
        for event, seats in events.items():
            for cards in seats:
                self[event].update(cards)
        if "picked" in events:
            self._add_picks(events["picked"], wins)
        elif outcome.shared_deal:
            self._add_luck(shared_luck(outcome.shared_deal, players), wins)
        else:
            self._add_luck([luck(cards, deck) for cards in events["drawn"]], wins)

    def _note_first(self, value: tuple[str, int], game: int) -> None:
        self.first_game_with[value] = min(game, self.first_game_with.get(value, game))

    def _add_picks(self, picked: Sequence[Sequence[str]], wins: Sequence[int]) -> None:
        won = self["won with"]
        for seat, cards in enumerate(picked):
            self["picked by", seat].update(cards)
            for card in cards if wins[seat] else ():
                won[card] += wins[seat]

    def _add_luck(self, seats: Sequence[Mapping[str, float]], wins: Sequence[int]) -> None:
        """Each seat's luck counts against the mean of all, which also cancels a card that the setup gives everyone."""
        for card in seats[0]:
            mean = sum(seat[card] for seat in seats) / len(seats)
            if len(seats) == 1:
                self["luck"][card] += round(LUCK_UNITS * mean)
                mean = 0
            advantages = [seat[card] - mean for seat in seats]
            product = round(LUCK_UNITS * sum(map(mul, advantages, wins)))
            self["luck x wins"][card] += product
            self["luck x wins, squared"][card] += product * product
            self["luck squared"][card] += round(LUCK_UNITS * sum(advantage * advantage for advantage in advantages))


def win_units(players: int) -> int:
    """The parts in which a win is counted, so that any of the players can share it evenly."""
    return factorial(players)


def luck(drawn: Sequence[str], deck: Mapping[str, int]) -> dict[str, float]:
    """The luck of the draw: how many more copies of a card a player drew than the odds promised.

    Counting the cards that winners played says nothing, since whoever survives a race plays more of every card.
    Luck is decided by the shuffle alone and averages 0 however long a player lasts, so whatever it does to winning,
    it causes.

    For each card, the copies drawn less the sum of its chances at each draw, until the deck first runs out.
    """
    size, unseen = sum(deck.values()), dict(deck)
    found = dict.fromkeys(deck, 0.0)
    # What the chances of one copy, still in the deck, have added up to.
    odds = 0.0
    for place, card in enumerate(drawn[:size]):
        odds += 1 / (size - place)
        found[card] += 1 - odds
        unseen[card] -= 1
    return {card: found[card] - unseen[card] * odds for card in deck}


def shared_luck(deal: Sequence[tuple[int | None, str]], players: int) -> list[dict[str, float]]:
    """Each seat's `luck`, where all draw from one deck, so that a card's chance depends on what anyone drew before."""
    found = [{card: 0.0 for _, card in deal} for _ in range(players)]
    odds = [0.0] * players
    for place, (taker, card) in enumerate(deal):
        if taker is not None:
            odds[taker] += 1 / (len(deal) - place)
        for seat in range(players):
            found[seat][card] += (seat == taker) - odds[seat]
    return found
