"""What the smart bot chooses, and how well it does."""

from collections import Counter
from random import Random

import pytest

from cardgen.games.rayracers.bots import BOTS
from cardgen.games.rayracers.rules import GameState, View
from tests.support.rayracers import load_game


@pytest.fixture(scope="module")
def simulator():
    return load_game()[1].simulator()


def test_smart_takes_most_games_from_random(simulator):
    wins = Counter()
    for seed in range(200):
        bots = ["smart", "random"][:: 1 if seed % 2 else -1]
        wins.update(bots[seat] for seat in simulator.play(seed, bots).winners)
    assert wins.total() > 150
    assert wins["smart"] >= 0.85 * wins.total()


def test_smart_chooses_the_same_whatever_its_rivals_hold(simulator):
    def choice(state):
        return BOTS["smart"](View(state, 0), Random(1)).choose(state.legal(0))

    rng, asked = Random(3), 0
    for _ in range(20):
        state = GameState(simulator.setup, 3)
        while not state.over:
            if not state.acts_left:
                state.draw(lambda seat, deck: rng.randrange(len(deck)))
            if 0 in state.racing and state.legal(0):
                before = choice(state)
                for rival in state.players[1:]:
                    hidden = rival.hand + rival.deck
                    held = rng.sample([piece for piece in hidden if piece.move != "breakthru"], len(rival.hand))
                    rival.hand, rival.deck = held, [piece for piece in hidden if piece not in held]
                rng.shuffle(state.players[0].deck)
                assert choice(state) == before
                asked += 1
            state.act(lambda seat, legal: rng.choice(legal))
    assert asked > 100
