"""Turns a run's totals into the results that the summary, the JSON and the report all show."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import fsum, sqrt
from statistics import fmean
from typing import Any

from cardgen.model.game import Game
from cardgen.model.table import Card
from cardgen.playtest.intervals import MIN_CASES, Estimate, ratio, share
from cardgen.playtest.simulate import LUCK_UNITS, Plan, Skill, Totals, win_units
from cardgen.rules.simulator import Profile, Simulator


@dataclass(frozen=True, slots=True)
class SeatResults:
    """How one seat did. A shared win is split, and `share` is of the games that somebody won (solo: of all)."""

    name: str
    bot: str
    wins: float
    share: Estimate | None
    score: Estimate | None


@dataclass(frozen=True, slots=True)
class Count:
    """How often an ending, or what one of the game's rates counts, happened."""

    label: str
    times: int
    chances: int
    share: Estimate | None


@dataclass(frozen=True, slots=True)
class Spread:
    """How many games had each value, in order."""

    games: Mapping[int, int]

    @property
    def least(self) -> int:
        return min(self.games)

    @property
    def most(self) -> int:
        return max(self.games)

    @property
    def mean(self) -> float:
        return fmean(self.games, list(self.games.values()))

    def quantile(self, part: float) -> int:
        reached = zip(self.games, accumulate(self.games.values()), strict=True)
        wanted = part * sum(self.games.values())
        return next(value for value, games in reached if games >= wanted)


@dataclass(frozen=True, slots=True)
class CardResults:
    """How one card was used, and its effect on winning.

    `per_game` is how often it is drawn or offered. In `shares`, `picked` is out of the offers, and the rest are out of
    its times in a hand.
    """

    card: Card
    times: Mapping[str, int]
    per_game: Estimate | None
    shares: Mapping[str, Estimate | None]
    effect: Estimate | None


@dataclass(frozen=True, slots=True)
class Results:
    """Everything that a playtest measured in one version of a game."""

    game: Game
    profile: Profile
    plan: Plan
    seats: tuple[SeatResults, ...]
    length: Estimate | None
    lengths: Spread
    winning_scores: Spread | None
    endings: Mapping[str, Count]
    rates: Mapping[str, Count]
    cards: tuple[CardResults, ...]
    cells: Mapping[tuple[int, int], int]
    """The games in which each cell of the board got a card."""
    first_game_with: Mapping[tuple[str, int], int]
    """As in Totals."""
    forced_turns: Count
    """The turns that had only one legal move, out of all turns."""
    won_by_all: bool
    """Whether every game that was won was won by every seat."""
    skills: tuple[Skill, ...] = ()
    """How `smart` does against `random`, and then against each of the author's bots."""

    @property
    def drafted(self) -> bool:
        """Whether players pick their cards from an offer, and do not draw them."""
        return "picked" in self.profile.events

    @property
    def enough_games(self) -> bool:
        """Whether there are games enough to tell anything from noise."""
        return self.plan.games >= MIN_CASES

    @property
    def enough_wins(self) -> bool:
        """Whether enough games were won to compare the seats."""
        return any(seat.share and seat.share.trusted for seat in self.seats)


def compute_results(game: Game, simulator: Simulator[Any], plan: Plan, batches: Sequence[Totals]) -> Results:
    """The results of a plan, from the totals of its batches."""
    summed, profile = _Batches(batches, plan), simulator.profile
    total = summed.total
    endings = profile.endings or {key: key[:1].upper() + key[1:] for key in sorted(total["endings"])}
    return Results(
        game=game,
        profile=profile,
        plan=plan,
        seats=tuple(summed.seat(seat, name) for seat, name in enumerate(simulator.seats(plan.competitors))),
        length=ratio(summed.per_batch("games", "length"), summed.games),
        lengths=Spread(dict(sorted(total["lengths"].items()))),
        winning_scores=Spread(dict(sorted(total["winning scores"].items()))) if total["winning scores"] else None,
        endings={key: _count(label, summed.per_batch("endings", key), summed.games) for key, label in endings.items()},
        rates={
            rate.key: _count(rate.label, summed.per_batch("happened", rate.key), summed.per_batch("chances", rate.key))
            for rate in profile.rates
        },
        cards=tuple(summed.card(card, profile.events) for card in cards_in_play(game, profile)),
        won_by_all=0 < total["games"]["decided"] == total["games"]["won by all"],
        cells=dict(total["cells"]),
        first_game_with=total.first_game_with,
        forced_turns=_count(
            "Turns with no choice", summed.per_batch("games", "forced turns"), summed.per_batch("games", "turns")
        ),
    )


def cards_in_play(game: Game, profile: Profile) -> tuple[Card, ...]:
    """The cards of the deck that the bots play with."""
    deck = game.deck(profile.deck)
    return deck.in_play if deck else ()


class _Batches:
    """Makes estimates from the totals of a run's batches."""

    def __init__(self, batches: Sequence[Totals], plan: Plan) -> None:
        self._batches, self._plan = batches, plan
        self.games = self.per_batch("games", "all")
        self.total = Totals()
        for batch in batches:
            self.total.merge(batch)

    def per_batch(self, topic: Hashable, key: Hashable) -> list[int]:
        return [batch[topic][key] for batch in self._batches]

    def seat(self, seat: int, name: str) -> SeatResults:
        units = win_units(self._plan.competitors)
        chances = self.per_batch("games", "decided") if self._plan.competitors > 1 else self.games
        won = share([parts / units for parts in self.per_batch("wins", seat)], chances)
        score = ratio(self.per_batch("scores", seat), self.games) if self.total["scores"] else None
        return SeatResults(name, self._plan.bots[seat], self.total["wins"][seat] / units, won, score)

    def card(self, card: Card, events: Sequence[str]) -> CardResults:
        times = {event: self.per_batch(event, card.id) for event in events}
        if "picked" in events:
            seen, held = "offered", "picked"
            effect = _effect_of_picking(card.id, self._batches, self.total, self._plan.competitors)
        else:
            seen = held = "drawn"
            players = self._plan.competitors
            effect = (
                _effect_of_drawing(card.id, self._batches, players)
                if players > 1
                else _effect_of_drawing_alone(card.id, self._batches, self.total)
            )
        shares = {
            event: share(times[event], times[seen if event == held else held]) for event in events if event != seen
        }
        totals = {event: sum(counts) for event, counts in times.items()}
        return CardResults(card, totals, ratio(times[seen], self.games), shares, effect)


def _count(label: str, times: Sequence[int], chances: Sequence[int]) -> Count:
    return Count(label, sum(times), sum(chances), share(times, chances))


def _effect_of_drawing(card: str, batches: Sequence[Totals], players: int) -> Estimate | None:
    """What drawing it in place of another card does to winning: the slope of wins on `simulate.luck`."""
    units = LUCK_UNITS * win_units(players)
    wins = [batch["luck x wins"][card] / units for batch in batches]
    # Taking out the table's mean leaves (players - 1) / players of the luck's variance.
    variances = [batch["luck squared"][card] / LUCK_UNITS * players / (players - 1) for batch in batches]
    estimate = ratio(wins, variances)
    if estimate is None:
        return None
    # A slope that luck made steep also looks too steady, so the error is at least what it would be with no effect.
    error_if_no_effect = sqrt(sum(batch["luck x wins, squared"][card] for batch in batches)) / units
    return replace(estimate, least_error=error_if_no_effect / estimate.cases)


def _effect_of_drawing_alone(card: str, batches: Sequence[Totals], total: Totals) -> Estimate | None:
    """The same slope in a solo game, where a win counts against the usual. None if all games or none were won."""
    usual = total["wins"][0] / total["games"]["all"]
    wins = [(batch["luck x wins"][card] - usual * batch["luck"][card]) / LUCK_UNITS for batch in batches]
    estimate = ratio(wins, [batch["luck squared"][card] / LUCK_UNITS for batch in batches])
    if estimate is None or usual in (0, 1):
        return None
    return replace(estimate, least_error=sqrt(usual * (1 - usual) / estimate.cases))


def _effect_of_picking(card: str, batches: Sequence[Totals], total: Totals, players: int) -> Estimate | None:
    """How much more its pickers win than their seats do anyway. Everyone picks as many cards, winner or not."""
    picked, games, units = total["picked"][card], total["games"]["all"], win_units(players)
    usual = [total["wins"][seat] / units / games for seat in range(players)]

    def surplus(batch: Totals) -> float:
        expected = fsum(batch["picked by", seat][card] * usual[seat] for seat in range(players))
        # A seat's usual wins are an estimate too. This sums to 0 over the batches, and carries their noise.
        correction = fsum(
            total["picked by", seat][card] / games * (batch["wins"][seat] / units - usual[seat] * batch["games"]["all"])
            for seat in range(players)
        )
        return batch["won with"][card] / units - expected - correction

    estimate = ratio([surplus(batch) for batch in batches], [batch["picked"][card] for batch in batches])
    if estimate is None:
        return None
    # If the card did nothing, each pick would be a coin toss at its seat's odds, unless rivals pick it too.
    variance = fsum(total["picked by", seat][card] * usual[seat] * (1 - usual[seat]) for seat in range(players))
    alone = max(0.0, 1 - picked / games / players)
    return replace(estimate, least_error=sqrt(variance * alone) / picked)
