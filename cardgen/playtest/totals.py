"""Adds up the outcomes of games.

The sums are whole numbers, which add up the same in any order, and take the same memory for any number of games.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from math import factorial
from operator import mul
from typing import Any

from cardgen.rules.position import Outcome
from cardgen.rules.simulator import Profile, Restriction

LUCK_UNITS = 2**30
"""The parts in which luck is counted, so that its sums are whole numbers."""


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
        wins = wins_of(outcome, players)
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
        self["played by"].update(outcome.plays)
        self["copies played"].update(outcome.copies_played)
        self["got by chance"].update(outcome.got_by_chance)
        for choice in outcome.choices:
            self["chances to take"].update(choice.offered)
            self["taken"].update(choice.taken)
        taken = [card for choice in outcome.choices for card in choice.taken]
        for verb, order in (("take", taken), ("play", [card for card, _ in outcome.plays])):
            third = (len(order) + 2) // 3
            self["early", verb].update(order[:third])
            self["late", verb].update(order[-third:])
        self["seats that could differ"].update(each[1:] for each in Restriction.that_matter(outcome))
        if outcome.luck:
            self._add_luck(outcome.luck, wins)
        elif outcome.shared_deal:
            self._add_luck(_shared_luck(outcome.shared_deal, players), wins)
        elif "drawn" in events:
            self._add_luck([luck(cards, deck) for cards in events["drawn"]], wins)

    def _note_first(self, value: tuple[str, int], game: int) -> None:
        self.first_game_with[value] = min(game, self.first_game_with.get(value, game))

    def _add_luck(self, seats: Sequence[Mapping[str, float]], wins: Sequence[int]) -> None:
        """Each seat's luck counts against the mean of all, which also cancels a card that the setup gives everyone."""
        by_seat = [self["luck", seat] for seat in range(len(seats))]
        for card in dict.fromkeys(chain(*seats)):
            lucks = [seat.get(card, 0) for seat in seats]
            mean = sum(lucks) / len(seats) if len(seats) > 1 else 0
            advantages = [round(LUCK_UNITS * (each - mean)) for each in lucks]
            for sums, advantage in zip(by_seat, advantages, strict=True):
                sums[card] += advantage
            self["luck x wins"][card] += sum(map(mul, advantages, wins))
            self["luck squared"][card] += sum(map(mul, advantages, advantages))


def wins_of(outcome: Outcome, players: int) -> list[int]:
    """Each seat's part of the win, in `win_units`."""
    return [win_units(players) // len(outcome.winners) if seat in outcome.winners else 0 for seat in range(players)]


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


def _shared_luck(deal: Sequence[tuple[int | None, str]], players: int) -> list[dict[str, float]]:
    """Each seat's `luck`, where all draw from one deck, so that a card's chance depends on what anyone drew before."""
    found = [{card: 0.0 for _, card in deal} for _ in range(players)]
    odds = [0.0] * players
    for place, (taker, card) in enumerate(deal):
        if taker is not None:
            odds[taker] += 1 / (len(deal) - place)
        for seat in range(players):
            found[seat][card] += (seat == taker) - odds[seat]
    return found
