"""The luck of the draw under rules in Python: which of the cards that a seat got were the shuffle's doing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from cardgen.games.python.cards import RulesCard
from cardgen.games.python.table import ZoneName


class PileDraw(NamedTuple):
    """Cards that a move took out of a pile which nobody can see. `pile` is as it was before."""

    zone: ZoneName
    word: str
    pile: Sequence[RulesCard]
    cards: Sequence[RulesCard]
    takers: Sequence[int | None]
    """For each card, the seat that has one more of it now."""
    mover: int
    next_seat: int
    turned_up: bool
    """Whether it is one card, and now the only one of an open zone, like the tile that must be laid."""


class LuckReader:
    """A card that is handed to the leader is no luck, so some games are watched for the moves that search a pile.

    They also show whom a kind of move draws for, which the zones do not if it discards a like card, or goes bust.
    """

    def __init__(self) -> None:
        self._seen: defaultdict[tuple[ZoneName, str], Counter[str]] = defaultdict(Counter)

    def watch(self, draws: Iterable[PileDraw]) -> None:
        for draw in draws:
            ends = (draw.pile[-len(draw.cards) :], draw.pile[: len(draw.cards)])
            seen = self._seen[draw.zone, draw.word]
            seen["all"] += 1
            seen["searched"] += not any(Counter(end) == Counter(draw.cards) for end in ends)
            seen["mover"] += draw.mover in draw.takers
            seen["next seat"] += draw.next_seat in draw.takers or draw.turned_up

    def luck(
        self, opening: Sequence[tuple[ZoneName, Sequence[RulesCard]]], draws: Iterable[PileDraw]
    ) -> tuple[list[defaultdict[RulesCard, float]], list[RulesCard]]:
        """For each seat and card, the copies that it drew less those it could expect, and then all that were dealt.

        No choice comes before the setup, so all of that is luck, and what is usual in it is taken out later.
        """
        starts: defaultdict[int, Counter[RulesCard]] = defaultdict(Counter)
        found: defaultdict[int, defaultdict[RulesCard, float]] = defaultdict(lambda: defaultdict(float))
        with_piles = {zone.seat for zone, cards in opening if zone.is_pile and cards}
        for zone, cards in opening:
            if zone.seat is not None:
                starts[zone.seat].update(card._card for card in cards)
                for card in cards:
                    # A seat with a pile of its own was also lucky in what it drew from that.
                    found[zone.seat][card._card] += 1 + (zone.seat in with_piles and not zone.is_pile)
        _subtract_shares(found.values(), Counter(card._card for _, cards in opening for card in cards))
        common = reduce(and_, starts.values())
        dealt = [card for start in starts.values() for card in (start - common).elements()]
        for draw in draws:
            seen = self._seen.get((draw.zone, draw.word)) or Counter()
            if 10 * seen["searched"] > seen["all"]:
                continue
            usual = draw.mover if 4 * seen["mover"] > seen["all"] else None
            usual = draw.next_seat if seen["next seat"] > max(seen["mover"], seen["all"] / 4) else usual
            takers = [
                draw.zone.seat if draw.zone.seat is not None else usual if taker is None else taker
                for taker in draw.takers
            ]
            dealt += (card for card, taker in zip(draw.cards, draw.takers, strict=True) if taker is not None)
            pile = Counter(draw.pile)
            for seat in dict.fromkeys(takers):
                if seat is not None:
                    luck, part = found[seat], takers.count(seat) / len(draw.pile)
                    for card, copies in pile.items():
                        luck[card._card] -= copies * part
                    for card, taker in zip(draw.cards, takers, strict=True):
                        luck[card._card] += taker == seat
        return [found[seat] for seat in starts], dealt


def _subtract_shares(seats: Iterable[defaultdict[RulesCard, float]], copies: Mapping[RulesCard, int]) -> None:
    """Counts each card against its share of its own deck, so that being given the better deck is no card's credit."""
    sizes = _by_deck(copies)
    for luck in seats:
        held = _by_deck(luck)
        for card, count in copies.items():
            if card._shown.deck in held:
                luck[card] -= held[card._shown.deck] * count / sizes[card._shown.deck]


def _by_deck(amounts: Mapping[RulesCard, float]) -> dict[str, float]:
    sums = defaultdict[str, float](float)
    for card, amount in amounts.items():
        sums[card._shown.deck] += amount
    return sums
