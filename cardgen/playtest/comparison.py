"""Two versions of a game, played on the same seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cardgen.model.table import Card
from cardgen.playtest.estimates import RISK, Estimate, Interval, difference
from cardgen.playtest.figures import Figures

Unit = Literal["share", "effect", "number"]
_NOTHING = 1e-9
"""A difference that rounding alone could make."""


class _Figure(NamedTuple):
    """`key` is its path in the JSON, and within the card's if it has a card."""

    key: str
    label: str
    unit: Unit
    estimate: Estimate | None
    card: Card | None = None


@dataclass(frozen=True, slots=True)
class Difference:
    """`interval` holds `new - old`, and is widened for the number of figures compared."""

    key: str
    label: str
    unit: Unit
    card: Card | None
    new: float
    old: float
    interval: Interval | None

    @property
    def change(self) -> float:
        return self.new - self.old

    @property
    def significant(self) -> bool:
        return self.interval is not None and (self.interval.low > _NOTHING or self.interval.high < -_NOTHING)


@dataclass(frozen=True, slots=True)
class Comparison:
    """Cards are matched by id. `changed` pairs a card's new row with its old one."""

    old: Figures
    added: tuple[Card, ...]
    removed: tuple[Card, ...]
    changed: tuple[tuple[Card, Card], ...]
    differences: tuple[Difference, ...]

    @property
    def significant(self) -> list[Difference]:
        """The game's own, then those of the cards that were edited, then the rest."""
        edited = {card.id for card, _ in self.changed}
        found = [found for found in self.differences if found.significant]
        return sorted(found, key=lambda it: 0 if it.card is None else 1 if it.card.id in edited else 2)


def compare(new: Figures, old: Figures) -> Comparison:
    ours, theirs = ({found.card.id: found.card for found in figures.cards} for figures in (new, old))
    # The game's few figures get half of the risk, so that hundreds of figures on cards do not drown them.
    differences = (
        *_compared(list(_of_game(new)), list(_of_game(old)), RISK / 2),
        *_compared(list(_of_cards(new)), list(_of_cards(old)), RISK / 2),
    )
    return Comparison(
        old=old,
        added=tuple(card for card in ours.values() if card.id not in theirs),
        removed=tuple(card for card in theirs.values() if card.id not in ours),
        changed=tuple((card, theirs[card.id]) for card in ours.values() if edits(card, theirs.get(card.id, card))),
        differences=differences,
    )


def edits(new: Card, old: Card) -> dict[str, tuple[str, str]]:
    """The cells that differ, as (old, new) by column."""
    ours, theirs = ({**card.fields, "count": str(card.count)} for card in (new, old))
    cells = {column: (theirs.get(column, ""), ours.get(column, "")) for column in ours | theirs}
    return {column: (before, after) for column, (before, after) in cells.items() if before != after}


def _compared(new: Sequence[_Figure], old: Sequence[_Figure], risk: float) -> Iterator[Difference]:
    earlier = {(figure.card and figure.card.id, figure.key): figure.estimate for figure in old}
    pairs = [
        (figure, figure.estimate, before)
        for figure in new
        if figure.estimate and (before := earlier.get((figure.card and figure.card.id, figure.key)))
    ]
    for figure, after, before in pairs:
        interval = difference(after, before).interval(risk / len(pairs))
        yield Difference(figure.key, figure.label, figure.unit, figure.card, after.value, before.value, interval)


def _of_game(figures: Figures) -> Iterator[_Figure]:
    for place, seat in enumerate(figures.seats):
        yield _Figure(f"seats.{place}.win_share", f"Share of the wins: {seat.name}", "share", seat.share)
    for place, seat in enumerate(figures.seats):
        yield _Figure(f"seats.{place}.score", f"Average score: {seat.name}", "number", seat.score)
    yield _Figure("length.mean", f"Average length, in {figures.profile.length_unit}", "number", figures.length)
    for topic, counts in (("endings", figures.endings), ("rates", figures.rates)):
        for key, count in counts.items():
            yield _Figure(f"{topic}.{key}.share", count.label, "share", count.share)


def _of_cards(figures: Figures) -> Iterator[_Figure]:
    seen = "offered" if figures.drafted else "drawn"
    for found in figures.cards:
        card = found.card
        yield _Figure("per_game", f"{card.name}: times {seen} in a game", "number", found.per_game, card)
        for event, estimate in found.shares.items():
            yield _Figure(f"shares.{event}", f"{card.name}: {event.replace('_', ' ')}", "share", estimate, card)
        yield _Figure("win_effect", f"{card.name}: effect on winning", "effect", found.effect, card)
