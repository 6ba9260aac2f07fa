"""The check agrees with trying every side of every physical card against every other."""

import itertools
import json
import random

from cardgen.connectors.check import check_connectors, joins
from cardgen.connectors.matching import connected_groups
from tests.support.games import read, write_game

KINDS = ["p", "q", "r"]
COLUMNS = ["a.x", "a.y", "b.x", "b.y"]


def random_game(rng):
    def card(number):
        sides = {side: rng.sample(KINDS, rng.choice([0, 1, 1, 2])) for side in "xy"}
        return {"name": f"c{number}", "count": rng.choice([0, 1, 1, 1, 2]), **sides}

    def deck():
        return {
            "cards": [card(n) for n in range(rng.randint(1, 3))],
            "variants": rng.choice([[], [], ["u"], ["u", "v"]]),
        }

    connector = {"kinds": KINDS, "sides": rng.sample(COLUMNS, rng.randint(1, 4))}
    if rng.random() < 0.5:
        connector["meets"] = rng.sample(COLUMNS, rng.randint(1, 3))
    connector["pairs"] = [rng.choices(KINDS, k=2) for _ in range(rng.choice([0, 0, 1, 2]))]
    return {"decks": {"a": deck(), "b": deck()}, "connectors": {"c": connector}}


def partners_by_brute_force(game):
    connector = game["connectors"]["c"]
    sides, meets, pairs = connector["sides"], connector.get("meets", connector["sides"]), connector["pairs"]
    ends = [
        ((name, card["name"]), copy, side, kind)
        for name, deck in game["decks"].items()
        for card in deck["cards"]
        for copy in range(card["count"] * max(1, len(deck["variants"])))
        for side in "xy"
        if f"{name}.{side}" in sides + meets
        for kind in card[side]
    ]
    partners = {(design, side, kind): set() for design, _, side, kind in ends}
    for (design, copy, side, kind), (other, other_copy, other_side, other_kind) in itertools.product(ends, ends):
        here, there = f"{design[0]}.{side}", f"{other[0]}.{other_side}"
        face = (here in sides and there in meets) or (here in meets and there in sides)
        paired = [kind, other_kind] in pairs or [other_kind, kind] in pairs
        match = paired or (kind == other_kind and not any(kind in pair for pair in pairs))
        if face and match and (design, copy) != (other, other_copy):
            partners[design, side, kind].add(other)
    return partners


def count_groups(partners):
    groups = []
    for (design, _, _), others in partners.items():
        touched = {design, *others}
        groups = [group for group in groups if not group & touched] + [
            touched.union(*(g for g in groups if g & touched))
        ]
    return len(groups)


def test_small_random_decks(tmp_path):
    outcomes = set()
    for seed in range(500):
        written = random_game(random.Random(seed))
        game = read(write_game(tmp_path, {"game.yaml": json.dumps(written)})).game
        expected = partners_by_brute_force(written)
        found = {
            ((deck.name, card.id), join.side, join.kind): set(join.partners)
            for deck in game.decks
            for card in deck.cards
            for join in joins(game, deck, card)
        }
        assert found == expected, seed
        problems = check_connectors(game).diagnostics
        dead = sorted((problem.deck, problem.card) for problem in problems if problem.code == "dead-connector")
        assert dead == sorted(design for (design, _, _), others in expected.items() if not others), seed
        splits = sum(problem.code == "split-deck" for problem in problems)
        assert splits == (0 if dead or not expected else count_groups(expected) - 1), seed
        outcomes.add("dead" if dead else "split" if splits else "sound")
    assert outcomes == {"dead", "split", "sound"}


def test_groups_come_largest_first_with_members_in_order():
    assert connected_groups(["ec", "bfe"], "abcde") == [list("bcef"), ["a"], ["d"]]


def test_a_long_chain_is_one_group():
    assert len(connected_groups((number + 1, number) for number in range(20_000))) == 1
