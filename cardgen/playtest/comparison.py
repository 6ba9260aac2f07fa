"""Compares two versions of a game that were played on the same seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cardgen.model.table import Card
from cardgen.playtest.intervals import RISK, Estimate, Interval, difference
from cardgen.playtest.statistics import CardResults, Results

Unit = Literal["share", "effect", "number"]
_ROUNDING_ERROR = 1e-9
"""A difference that rounding alone could make."""


class _Statistic(NamedTuple):
    """An estimate to compare. `key` is its path in the JSON, from its card if it has one."""

    key: str
    label: str
    unit: Unit
    estimate: Estimate | None
    card: CardResults | None = None

    @property
    def identity(self) -> tuple[str, ...]:
        """A card that is dealt in one version and chosen in the other has figures that cannot be compared."""
        return (self.key, self.card.key, self.card.measured_by) if self.card else (self.key,)


@dataclass(frozen=True, slots=True)
class Difference:
    """One statistic in both versions. `interval` holds `new - old`, and is widened for the number compared."""

    key: str
    label: str
    unit: Unit
    card: CardResults | None
    new: float
    old: float
    interval: Interval | None

    @property
    def change(self) -> float:
        return self.new - self.old

    @property
    def significant(self) -> bool:
        return self.interval is not None and (
            self.interval.low > _ROUNDING_ERROR or self.interval.high < -_ROUNDING_ERROR
        )


@dataclass(frozen=True, slots=True)
class Comparison:
    """How a version differs from `old`. Cards are matched by deck and id."""

    old: Results
    removed: tuple[CardResults, ...]
    differences: tuple[Difference, ...]
    edited: tuple[tuple[CardResults, CardResults | None], ...]
    """The results of each added card, and then of each changed one with its old results."""

    @property
    def added(self) -> list[Card]:
        return [now.card for now, before in self.edited if before is None]

    @property
    def changed(self) -> list[Card]:
        return [now.card for now, before in self.edited if before]

    @property
    def significant(self) -> list[Difference]:
        """The differences that are more than noise: the game's own, then the edited cards', then the rest."""
        edited = {now.key for now, _ in self.edited}
        found = [found for found in self.differences if found.significant]
        return sorted(found, key=lambda change: 0 if change.card is None else 1 if change.card.key in edited else 2)


def compare(new: Results, old: Results) -> Comparison:
    """Tests the difference in every statistic that both versions have."""
    ours, theirs = ({found.key: found for found in results.cards} for results in (new, old))
    differences = (
        *_differences(list(_game_statistics(new)), list(_game_statistics(old))),
        *_differences(list(_card_statistics(new)), list(_card_statistics(old))),
    )
    pairs = [(found, theirs.get(card)) for card, found in ours.items()]
    edited = [(now, then) for now, then in pairs if then is None or changed_cells(now.card, then.card)]
    return Comparison(
        old=old,
        removed=tuple(found for card, found in theirs.items() if card not in ours),
        edited=tuple(sorted(edited, key=lambda pair: pair[1] is not None)),
        differences=differences,
    )


def changed_cells(new: Card, old: Card) -> dict[str, tuple[str, str]]:
    """The cells that differ, as (old, new) by column."""
    ours, theirs = ({**card.fields, "count": str(card.count)} for card in (new, old))
    cells = {column: (theirs.get(column, ""), ours.get(column, "")) for column in ours | theirs}
    return {column: (before, after) for column, (before, after) in cells.items() if before != after}


def _differences(new: Sequence[_Statistic], old: Sequence[_Statistic]) -> Iterator[Difference]:
    """The game's few figures get half of the risk, so that hundreds of figures on cards do not drown them."""
    earlier = {figure.identity: figure.estimate for figure in old}
    pairs = [
        (figure, figure.estimate, before)
        for figure in new
        if figure.estimate and (before := earlier.get(figure.identity))
    ]
    for figure, after, before in pairs:
        interval = difference(after, before).interval(RISK / 2 / len(pairs))
        yield Difference(figure.key, figure.label, figure.unit, figure.card, after.value, before.value, interval)


def _game_statistics(results: Results) -> Iterator[_Statistic]:
    for place, seat in enumerate(results.seats):
        yield _Statistic(f"seats.{place}.win_share", f"Share of the wins: {seat.name}", "share", seat.share)
    for place, seat in enumerate(results.seats):
        yield _Statistic(f"seats.{place}.score", f"Average score: {seat.name}", "number", seat.score)
    yield _Statistic("length.mean", f"Average length, in {results.profile.length_unit}", "number", results.length)
    for topic, counts in (("endings", results.endings), ("rates", results.rates)):
        for key, count in counts.items():
            yield _Statistic(f"{topic}.{key}.share", count.label, "share", count.share)


def _card_statistics(results: Results) -> Iterator[_Statistic]:
    seen = "offered" if results.drafted else "drawn"
    for found in results.cards:
        card = found.card
        yield _Statistic("per_game", f"{card.name}: times {seen} in a game", "number", found.per_game, found)
        for event, estimate in found.shares.items():
            yield _Statistic(f"shares.{event}", f"{card.name}: {event.replace('_', ' ')}", "share", estimate, found)
        yield _Statistic("win_effect", f"{card.name}: effect on winning", "effect", found.effect, found)
