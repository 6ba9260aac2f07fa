"""The numbers behind the charts. The page draws them with CSS, so that they fit any screen."""

from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

from cardgen.playtest.estimates import Estimate
from cardgen.playtest.figures import Spread

_MOST_BARS = 32
_MOST_LABELS = 9
_STEPS = (1, 2, 5, 10, 20, 25, 50, 100)


class Bar(NamedTuple):
    """`height` is a share of the tallest bar's, and `tick` is empty under a bar that has no label."""

    values: str
    tick: str
    games: int
    height: float
    holds_median: bool


def histogram(spread: Spread) -> list[Bar]:
    width = _step((spread.most - spread.least + 1) / _MOST_BARS)
    games = dict.fromkeys(range(spread.least // width, spread.most // width + 1), 0)
    for value, times in spread.games.items():
        games[value // width] += times
    tallest, median, every = max(games.values()), spread.quantile(0.5), _step(len(games) / _MOST_LABELS)
    return [
        Bar(
            values=str(place) if width == 1 else f"{place * width} to {(place + 1) * width - 1}",
            tick="" if place % every else str(place * width),
            games=times,
            height=times / tallest,
            holds_median=place == median // width,
        )
        for place, times in games.items()
    ]


def reach(estimates: Iterable[Estimate | None], least: float) -> float:
    """A round share that is as far from 0 as any of the intervals, for an axis."""
    ends = [abs(end) for estimate in estimates if estimate for end in estimate.interval() or ()]
    return min(1.0, ceil(round(100 * max([least, *ends]), 6)) / 100)


def _step(least: float) -> int:
    return next((step for step in _STEPS if step >= least), 100 * ceil(least / 100))
