"""The general `smart` bot: it is blind to hidden cards, and beats `random`."""

from random import Random

import pytest

from cardgen import bundled
from cardgen.rules.smart import SmartBot, Strategy
from tests.support.chain import chain_rules, write_chain
from tests.support.maps import rules_of


def smart_move(position, seat, rng, moves):
    return SmartBot(Strategy(), rng).choose(position, seat, moves)


def test_smart_makes_the_same_move_however_the_hidden_cards_lie(tmp_path):
    rules, moved = chain_rules(tmp_path, "points: pips"), set()
    for seed in range(12):
        position, other = rules.start(seed, 2), rules.start(seed, 2)
        other.hands[1], other.stock = other.stock[:7], other.hands[1] + other.stock[:6:-1]
        ours, theirs = (smart_move(state, 0, Random(1), state.moves(0)) for state in (position, other))
        assert ours == theirs and position.hands == rules.start(seed, 2).hands
        moved.add(ours)
    assert len(moved) > 4


@pytest.mark.parametrize("name", ["brookside", "thin-ice", "bunting"])
def test_smart_is_blind_in_the_middle_of_every_example(name):
    rules = rules_of(bundled.examples()[name])
    for seed in range(5):
        position = rules.start(seed, 3)
        for _ in range(4):
            (seat,) = position.to_move()
            position.play(seat, position.moves(seat)[seat * 2 % len(position.moves(seat))])
        (seat,) = position.to_move()
        other = position.redeal(seat, Random(99))
        assert other.view(seat) == position.view(seat)
        assert any(other.view(rival) != position.view(rival) for rival in range(3))
        ours, theirs = (state.redeal(seat, Random(1)) for state in (position, other))
        assert [ours.view(viewer) for viewer in range(3)] == [theirs.view(viewer) for viewer in range(3)]
        assert len({smart_move(state, seat, Random(1), state.moves(seat)) for state in (position, other)}) == 1


def test_smart_cannot_foresee_the_dice(tmp_path):
    (write_chain(tmp_path, "hand: 1", rules="guess.py") / "guess.py").write_text(
        "def setup(table): table.won = None\n"
        "def moves(table, seat): return range(4)\n"
        "def play(table, seat, move): table.won = [0] * (move == table.random.randrange(4))\n"
        "def result(table): return table.won\n"
    )
    rules = rules_of(tmp_path)
    assert 3 < sum(len(rules.play(seed, ["smart"] * 2).winners) for seed in range(40)) < 20


@pytest.mark.parametrize(("name", "seeds", "target"), [("", 100, 0.6), ("brookside", 20, 0.95), ("thin-ice", 40, 0.68)])
def test_smart_beats_random(tmp_path, name, seeds, target):
    rules, wins = rules_of(bundled.examples()[name]) if name else chain_rules(tmp_path, "points: pips"), 0
    for seed in range(seeds):
        for seat, bots in enumerate((["smart", "random"], ["random", "smart"])):
            winners = rules.play(seed, bots).winners
            wins += (seat in winners) / len(winners)
    assert wins / seeds / 2 >= target
