"""A run's tallies, turned into the figures that the summary, the JSON and the report all show."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean

from cardgen.model.game import Game
from cardgen.model.table import Card
from cardgen.playtest.effects import effect_of_drawing, effect_of_picking
from cardgen.playtest.estimates import ENOUGH, Estimate, ratio, share
from cardgen.playtest.plan import Plan
from cardgen.playtest.tally import Tally, win_units
from cardgen.rules.simulation import Profile, Simulator


@dataclass(frozen=True, slots=True)
class SeatFigures:
    """A shared win is split, and `share` is of the games that somebody won."""

    name: str
    bot: str
    wins: float
    share: Estimate | None
    score: Estimate | None


@dataclass(frozen=True, slots=True)
class Count:
    """An ending, or one of the game's rates."""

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
class CardFigures:
    """`per_game` is how often it is drawn or offered. `picked` is a share of offers; the rest, of times in hand."""

    card: Card
    times: Mapping[str, int]
    per_game: Estimate | None
    shares: Mapping[str, Estimate | None]
    effect: Estimate | None


@dataclass(frozen=True, slots=True)
class Figures:
    game: Game
    profile: Profile
    plan: Plan
    seats: tuple[SeatFigures, ...]
    length: Estimate | None
    lengths: Spread
    winning_scores: Spread | None
    endings: Mapping[str, Count]
    rates: Mapping[str, Count]
    cards: tuple[CardFigures, ...]
    cells: Mapping[tuple[int, int], int]
    """The games in which each cell of the board got a card."""
    first_with: Mapping[int, int]
    """As in Tally."""

    @property
    def drafted(self) -> bool:
        return "picked" in self.profile.events

    @property
    def judged(self) -> bool:
        """Whether there are games enough to tell anything from noise."""
        return self.plan.games >= ENOUGH

    @property
    def seats_judged(self) -> bool:
        return any(seat.share and seat.share.trusted for seat in self.seats)


def cards_of(game: Game, profile: Profile) -> tuple[Card, ...]:
    deck = game.deck(profile.deck)
    return deck.in_play if deck else ()


def measure(game: Game, simulator: Simulator, plan: Plan, batches: Sequence[Tally]) -> Figures:
    sums, profile = _Sums(batches, plan), simulator.profile
    total = sums.total
    return Figures(
        game=game,
        profile=profile,
        plan=plan,
        seats=tuple(sums.seat(seat, name) for seat, name in enumerate(simulator.seats(plan.players))),
        length=ratio(sums.each("games", "length"), sums.games),
        lengths=Spread(dict(sorted(total["lengths"].items()))),
        winning_scores=Spread(dict(sorted(total["winning scores"].items()))) if total["winning scores"] else None,
        endings={key: _count(label, sums.each("endings", key), sums.games) for key, label in profile.endings.items()},
        rates={
            rate.key: _count(rate.label, sums.each("happened", rate.key), sums.each("chances", rate.key))
            for rate in profile.rates
        },
        cards=tuple(sums.card(card, profile.events) for card in cards_of(game, profile)),
        cells=dict(total["cells"]),
        first_with=total.first_with,
    )


def _count(label: str, times: Sequence[int], chances: Sequence[int]) -> Count:
    return Count(label, sum(times), sum(chances), share(times, chances))


class _Sums:
    def __init__(self, batches: Sequence[Tally], plan: Plan) -> None:
        self._batches, self._plan = batches, plan
        self.games = self.each("games", "all")
        self.total = Tally()
        for batch in batches:
            self.total.merge(batch)

    def each(self, topic: Hashable, key: Hashable) -> list[int]:
        return [batch[topic][key] for batch in self._batches]

    def seat(self, seat: int, name: str) -> SeatFigures:
        units = win_units(self._plan.players)
        won = share([parts / units for parts in self.each("wins", seat)], self.each("games", "decided"))
        score = ratio(self.each("scores", seat), self.games) if self.total["scores"] else None
        return SeatFigures(name, self._plan.bots[seat], self.total["wins"][seat] / units, won, score)

    def card(self, card: Card, events: Sequence[str]) -> CardFigures:
        times = {event: self.each(event, card.id) for event in events}
        if "picked" in events:
            seen, held = "offered", "picked"
            effect = effect_of_picking(card.id, self._batches, self.total, self._plan.players)
        else:
            seen = held = "drawn"
            effect = effect_of_drawing(card.id, self._batches, self._plan.players)
        shares = {
            event: share(times[event], times[seen if event == held else held]) for event in events if event != seen
        }
        totals = {event: sum(counts) for event, counts in times.items()}
        return CardFigures(card, totals, ratio(times[seen], self.games), shares, effect)
