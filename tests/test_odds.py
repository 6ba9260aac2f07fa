import random
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest

from cardgen.diagnostics import CardgenError, Span
from cardgen.model.condition import CellTest, Condition
from cardgen.model.table import Card
from cardgen.odds import Want, hand_chance


def card(tags, count):
    return Card("", "", count, {"tags": ", ".join(tags)}, Span(""))


def want(least, tag, most=None):
    return Want(least, Condition((CellTest("tags", "has", (tag,)),)), tag, most)


@pytest.mark.parametrize("seed", range(60))
def test_it_agrees_with_dealing_every_hand(seed):
    rng = random.Random(seed)
    rows = [(rng.sample("abcd", rng.randint(0, 3)), rng.randint(1, 3)) for _ in range(5)]
    asked = [(rng.choice([0, 1, 1, 2, 2, 3]), rng.choice("abcd")) for _ in range(rng.randint(1, 4))]
    asked = [(least, tag, rng.choice([None, None, least, least + 2])) for least, tag in asked]
    copies = [tags for tags, count in rows for _ in range(count)]
    hand = rng.randint(1, len(copies))
    hands = list(combinations(copies, hand))
    good = sum(
        all(
            least <= sum(tag in tags for tags in cards) <= (hand if most is None else most)
            for least, tag, most in asked
        )
        for cards in hands
    )
    assert hand_chance([card(*row) for row in rows], hand, [want(*pair) for pair in asked]) == Fraction(
        good, len(hands)
    )


def test_four_aces_in_a_poker_hand():
    assert hand_chance([card("a", 4), card("", 48)], 5, [want(4, "a")]) == Fraction(48, comb(52, 5))


def test_too_much_work_is_refused():
    with pytest.raises(CardgenError, match="limit"):
        hand_chance([card("abcde", 500)], 400, [want(60, tag) for tag in "abcde"])
