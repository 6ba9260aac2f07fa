"""The most and least used cards, to show when none is called out."""

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from cardgen.playtest.figures import CardFigures, Figures
from cardgen.playtest.wording import roughly


class Extreme(NamedTuple):
    title: str
    card: CardFigures
    sentence: str


def extremes(figures: Figures) -> list[Extreme]:
    held = "picked" if figures.drafted else "drawn"
    use, chances = ("picked", "offered") if figures.drafted else ("played", held)
    return [
        *_extreme(figures, "most", use, chances),
        *_extreme(figures, "least", use, chances),
        *_extreme(figures, "most", "stuck", held),
    ]


def _extreme(figures: Figures, end: str, event: str, chances: str) -> Iterator[Extreme]:
    shares = [(share.value, card) for card in figures.cards if (share := card.shares[event]) and share.trusted]
    if shares:
        value, card = (max if end == "most" else min)(shares, key=itemgetter(0))
        what = "ends the game in hand" if event == "stuck" else f"is {event}"
        yield Extreme(f"{end} {event}", card, f"It {what} {roughly(value)} of the times it is {chances}.")
