"""The luck of the draw: how many more copies of a card a player drew than the odds promised.

Counting the cards that winners played says nothing, since whoever survives a race plays more of every card. Luck is
decided by the shuffle alone and averages 0 however long a player lasts, so whatever it does to winning, it causes.
"""

from collections.abc import Mapping, Sequence


def luck(drawn: Sequence[str], deck: Mapping[str, int]) -> dict[str, float]:
    """For each card, the copies drawn less the sum of its chances at each draw, until the deck first runs out."""
    size, unseen = sum(deck.values()), dict(deck)
    found = dict.fromkeys(deck, 0.0)
    # What the chances of one copy, still in the deck, have added up to.
    odds = 0.0
    for place, card in enumerate(drawn[:size]):
        odds += 1 / (size - place)
        found[card] += 1 - odds
        unseen[card] -= 1
    return {card: found[card] - unseen[card] * odds for card in deck}
