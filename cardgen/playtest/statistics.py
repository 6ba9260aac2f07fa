"""Turns a run's totals into the results that the summary, the JSON and the report all show."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import fsum, sqrt
from statistics import fmean
from typing import Any, Literal

from cardgen.model.game import Game
from cardgen.model.table import Card, parse_number
from cardgen.playtest.intervals import MIN_CASES, Estimate, ratio, share
from cardgen.playtest.simulate import Plan, Skill
from cardgen.playtest.totals import LUCK_UNITS, Totals, win_units
from cardgen.rules.simulator import Profile, Simulator

_COST_COLUMNS = ("cost", "price", "mana", "mana_cost")
_MOST_FAVORITES = 4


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
    its times in a hand. `key` tells it from the cards of every deck.
    """

    card: Card
    deck: str
    key: str
    times: Mapping[str, int]
    times_by_move: Mapping[str, int]
    per_game: Estimate | None
    shares: Mapping[str, Estimate | None]
    measured_by: Literal["draw", "ban"]
    effect: Estimate | None
    """The wins that a seat gains by drawing it in place of another card, or loses when it may not take it."""
    taken: Estimate | None
    """Out of the turns in which a seat was free to take it or not."""
    loss_if_forced: Estimate | None
    """The wins that a seat loses when it must take the card. This is tried only with one that is rarely taken."""

    @property
    def cost(self) -> float | None:
        cell = next((self.card.fields[column] for column in _COST_COLUMNS if column in self.card.fields), "")
        return parse_number(cell.strip())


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
    favorites: Mapping[tuple[str, str], Mapping[str, float]]
    """By `early` or `late`, and `take` or `play`: the commonest cards of a game's first or last third, with shares."""
    skills: tuple[Skill, ...] = ()
    """How `smart` does against `random`, and then against each of the author's bots."""

    @property
    def drafted(self) -> bool:
        """Whether players pick their cards from an offer, and do not draw them."""
        return "picked" in self.profile.events

    @property
    def usual_wins(self) -> float:
        """The share of all games that a seat wins, on average."""
        return fmean(seat.wins for seat in self.seats) / self.plan.games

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
    decks = [
        deck
        for deck in game.decks
        if deck.name == profile.deck or any(summed.can_be_got(profile.key(deck.name, card.id)) for card in deck.in_play)
    ]
    cards = tuple(summed.card(card, deck.name, profile) for deck in decks for card in deck.in_play)
    endings = profile.endings or {key: key[:1].upper() + key[1:] for key in sorted(total["endings"])}
    return Results(
        game=game,
        profile=profile,
        plan=plan,
        seats=tuple(summed.seat(seat, name) for seat, name in enumerate(simulator.seats(plan.competitors))),
        length=summed.ratio(summed.per_batch("games", "length"), summed.games),
        lengths=Spread(dict(sorted(total["lengths"].items()))),
        winning_scores=Spread(dict(sorted(total["winning scores"].items()))) if total["winning scores"] else None,
        endings={
            key: summed.count(label, summed.per_batch("endings", key), summed.games) for key, label in endings.items()
        },
        rates={
            rate.key: summed.count(
                rate.label, summed.per_batch("happened", rate.key), summed.per_batch("chances", rate.key)
            )
            for rate in profile.rates
        },
        cards=cards,
        won_by_all=0 < total["games"]["decided"] == total["games"]["won by all"],
        favorites={
            (when, verb): _commonest(counts)
            for verb in ["take" if any(card.measured_by == "ban" for card in cards) else "play"]
            for when in ("early", "late")
            if (counts := total[when, verb])
        },
        cells=dict(total["cells"]),
        first_game_with=total.first_game_with,
        forced_turns=summed.count(
            "Turns with no choice", summed.per_batch("games", "forced turns"), summed.per_batch("games", "turns")
        ),
    )


class _Batches:
    """Makes estimates from the totals of a run's batches."""

    def __init__(self, batches: Sequence[Totals], plan: Plan) -> None:
        self._batches, self._plan = batches, plan
        self.games = self.per_batch("games", "all")
        self.total = Totals()
        for batch in batches:
            self.total.merge(batch)
        self._words = sorted({word for _, word in self.total["played by"]})

    def per_batch(self, topic: Hashable, key: Hashable) -> list[int]:
        return [batch[topic][key] for batch in self._batches]

    def ratio(self, numerators: Sequence[float], denominators: Sequence[float]) -> Estimate | None:
        return ratio(numerators, denominators, self._plan.learners)

    def share(self, times: Sequence[float], chances: Sequence[float]) -> Estimate | None:
        return share(times, chances, self._plan.learners)

    def count(self, label: str, times: Sequence[int], chances: Sequence[int]) -> Count:
        return Count(label, sum(times), sum(chances), self.share(times, chances))

    def seat(self, seat: int, name: str) -> SeatResults:
        units = win_units(self._plan.competitors)
        chances = self.per_batch("games", "decided") if self._plan.competitors > 1 else self.games
        won = self.share([parts / units for parts in self.per_batch("wins", seat)], chances)
        score = self.ratio(self.per_batch("scores", seat), self.games) if self.total["scores"] else None
        return SeatResults(name, self._plan.bots[seat], self.total["wins"][seat] / units, won, score)

    def can_be_got(self, key: str) -> bool:
        return bool(self.total["drawn"][key] or self.total["chances to take"][key])

    def card(self, card: Card, deck: str, profile: Profile) -> CardResults:
        key, total = profile.key(deck, card.id), self.total
        times = {event: self.per_batch(event, key) for event in profile.events}
        seen, held = ("offered", "picked") if "picked" in times else ("drawn", "drawn")
        totals = {event: sum(counts) for event, counts in times.items()}
        by_move = {word: plays for word in self._words if (plays := total["played by"][key, word])}
        if by_move:
            # A copy that comes back to the hand is played many times, and a share cannot pass 1.
            times["played"] = self.per_batch("copies played", key)
        shares = {
            event: self.share(times[event], times[seen if event == held else held]) for event in times if event != seen
        }
        taken = self.share(self.per_batch("taken", key), self.per_batch("chances to take", key))
        chosen = taken is not None and total["taken"][key] >= total["got by chance"][key]
        return CardResults(
            card=card,
            deck=deck,
            key=key,
            times=totals,
            times_by_move=by_move or ({"play": totals["played"]} if totals["played"] else {}),
            per_game=self.ratio(times[seen], self.games),
            shares=shares,
            measured_by="ban" if chosen or seen == "offered" else "draw",
            effect=self._wins_lost(key, must_take=False) if chosen else self._effect_of_drawing(key),
            taken=taken,
            loss_if_forced=self._wins_lost(key, must_take=True),
        )

    def _wins_lost(self, key: str, must_take: bool) -> Estimate | None:
        """What an experiment costs a seat in a game."""
        players, experiment = self._plan.competitors, (key, must_take)
        lost = [parts / win_units(players) / players for parts in self.per_batch("wins lost", experiment)]
        estimate = self.ratio(lost, self.per_batch("trials", experiment))
        # Trials that all came out alike may have done so by luck.
        return estimate and replace(estimate, least_error=1 / estimate.cases / players)

    def _effect_of_drawing(self, key: str) -> Estimate | None:
        """What drawing it in place of another card does to winning: the slope of wins on the luck of the draw.

        Both count against what is usual for the seat, so a card that the setup gives the better seat gets no credit.
        """
        players, games, units = self._plan.competitors, self._plan.games, win_units(self._plan.competitors)
        products = [parts / units / LUCK_UNITS for parts in self.per_batch("luck x wins", key)]
        squares = [parts / LUCK_UNITS**2 for parts in self.per_batch("luck squared", key)]
        usual = [self.total["wins"][seat] / units / games for seat in range(players)]
        for seat in range(players):
            mean = self.total["luck", seat][key] / LUCK_UNITS / games
            for index, batch in enumerate(self._batches):
                luck, wins = batch["luck", seat][key] / LUCK_UNITS, batch["wins"][seat] / units
                products[index] -= mean * wins + usual[seat] * (luck - mean * self.games[index])
                squares[index] -= mean * (2 * luck - mean * self.games[index])
        rivals = max(players - 1, 1)
        spread = fsum(won * (1 - won) for won in usual) / rivals
        # Taking out the table's mean leaves (players - 1) / players of the luck's variance.
        estimate = self.ratio(products, [square * players / rivals for square in squares])
        # With less luck than in a draw or two, the slope could be anything.
        if estimate is None or estimate.cases < 1 or not spread:
            return None
        # A slope that luck made steep also looks too steady, so the error is at least what it would be with no effect.
        return replace(estimate, least_error=sqrt(spread * fsum(squares)) / estimate.cases)


def _commonest(counts: Counter[str]) -> dict[str, float]:
    """The first few, with their shares, but none that is rare beside the first."""
    first = counts.most_common(_MOST_FAVORITES)
    return {key: times / counts.total() for key, times in first if 10 * times >= first[0][1]}
