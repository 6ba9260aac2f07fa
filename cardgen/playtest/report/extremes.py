"""The most and least used cards, to show when none is called out."""

from typing import NamedTuple

from cardgen.playtest.figures import CardFigures, Figures
from cardgen.playtest.wording import roughly


class Extreme(NamedTuple):
    title: str
    card: CardFigures
    sentence: str


def extremes(figures: Figures) -> list[Extreme]:
    held = f"of the times that it is {'picked' if figures.drafted else 'drawn'}"
    if figures.drafted:
        first = ("most picked", "picked", max, "It is picked in {} of the drafts that offer it.")
        second = ("least picked", "picked", min, first[-1])
    else:
        first = ("most played", "played", max, f"It is played {{}} {held}.")
        second = ("least played", "played", min, first[-1])
    found = []
    for title, event, end, sentence in (
        first,
        second,
        ("most stuck", "stuck", max, f"It is still in hand at the end {{}} {held}."),
    ):
        shares = {
            place: it.value for place, card in enumerate(figures.cards) if (it := card.shares[event]) and it.trusted
        }
        if shares:
            place = end(shares, key=shares.__getitem__)
            found.append(Extreme(title, figures.cards[place], sentence.format(roughly(shares[place]))))
    return found
