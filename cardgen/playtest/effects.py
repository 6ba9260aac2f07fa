"""What a card does to winning, as a change in a player's chance to win."""

from collections.abc import Sequence
from dataclasses import replace
from math import fsum, sqrt

from cardgen.playtest.estimates import Estimate, ratio
from cardgen.playtest.tally import LUCK_UNITS, Tally, win_units


def effect_of_drawing(card: str, batches: Sequence[Tally], players: int) -> Estimate | None:
    """Of drawing it in place of another card from the deck: the slope of wins on luck (see `luck`)."""
    units = LUCK_UNITS * win_units(players)
    wins = [batch["luck x wins"][card] / units for batch in batches]
    # Taking out the table's mean leaves (players - 1) / players of the luck's variance.
    spread = [batch["luck squared"][card] / LUCK_UNITS * players / (players - 1) for batch in batches]
    estimate = ratio(wins, spread)
    if estimate is None:
        return None
    # A slope that luck made steep also looks too steady, so the error is at least what it would be with no effect.
    idle = sqrt(sum(batch["luck x wins, squared"][card] for batch in batches)) / units
    return replace(estimate, least_error=idle / estimate.cases)


def effect_of_picking(card: str, batches: Sequence[Tally], total: Tally, players: int) -> Estimate | None:
    """How much more its pickers win than their seats do anyway. Everyone picks as many cards, winner or not."""
    picked, games, units = total["picked"][card], total["games"]["all"], win_units(players)
    usual = [total["wins"][seat] / units / games for seat in range(players)]

    def surplus(batch: Tally) -> float:
        expected = fsum(batch["picked by", seat][card] * usual[seat] for seat in range(players))
        # A seat's usual wins are an estimate too. This sums to 0 over the batches, and carries their noise.
        drift = fsum(
            total["picked by", seat][card] / games * (batch["wins"][seat] / units - usual[seat] * batch["games"]["all"])
            for seat in range(players)
        )
        return batch["won with"][card] / units - expected - drift

    estimate = ratio([surplus(batch) for batch in batches], [batch["picked"][card] for batch in batches])
    if estimate is None:
        return None
    # If the card did nothing, each pick would be a coin toss at its seat's odds, unless rivals pick it too.
    tosses = fsum(total["picked by", seat][card] * usual[seat] * (1 - usual[seat]) for seat in range(players))
    alone = max(0.0, 1 - picked / games / players)
    return replace(estimate, least_error=sqrt(tosses * alone) / picked)
