"""What the smart bot chooses, and how well it does."""

from collections import Counter

import pytest

from cardgen.games.line.bots import Evaluator, HeuristicBot
from cardgen.games.line.cards import Obstacle, Trick
from cardgen.games.line.rules import GameState, Player
from tests.support.line import engine


@pytest.fixture(scope="module")
def simulator():
    return engine().simulator()


def smart_position(line, hand, course=3):
    flat = Obstacle("flat", "Flat", 1)
    state = GameState(2)
    state.players[0] = Player(list(hand), list(line), [card or Trick("down", "", 1, 1, 1, 2) for card in line])
    for _ in range(course):
        state.reveal(flat)
    return state, HeuristicBot(Evaluator([*hand, *state.players[0].laid], [flat], 3))


def test_smart_takes_most_games_from_random(simulator):
    wins = Counter()
    for seed in range(200):
        bots = ["smart", "random"] if seed % 2 else ["random", "smart"]
        winners = simulator.play(seed, bots).winners
        wins[bots[winners[0]]] += len(winners) == 1
    assert wins["smart"] / wins.total() >= 0.85


def test_smart_fixes_a_broken_chain():
    red = [Trick(f"red-{n}", "", 2, 1, 1, 1) for n in range(6)]
    state, bot = smart_position([red[0], red[1], None, red[2], red[3]], red[4:], course=6)
    assert bot.replace(state, 0, state.replacements(0)) == (2, red[4])


def test_smart_takes_the_lesser_of_two_spare_tricks_to_pick_earlier():
    red = [Trick(f"red-{n}", "", 3, 1, 1, 1) for n in range(3)]
    spare = [Trick(f"green-{points}", "", points, 2, 2, 1) for points in (1, 2, 2)]
    state, _ = smart_position(red[:1], red[1:], course=2)
    state.deal(spare)
    evaluator = Evaluator(red + spare, state.course, 3)
    assert evaluator.hand_worth(spare[:1], 1) < evaluator.hand_worth(spare[1:2], 1)
    assert HeuristicBot(evaluator).pick(state, 0, state.picks()) == 0
