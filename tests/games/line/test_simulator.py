import copy
import json
import pickle
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.geometry import seeded
from tests.support.line import OBSTACLES, TRICKS, engine, obstacles, tricks, write_line, write_prototype
from tests.support.line_referee import Referee

BOTS = st.lists(st.sampled_from(["smart", "random"]), min_size=2, max_size=4)
REFEREE = Referee(TRICKS, OBSTACLES)


@pytest.fixture(scope="module")
def simulator():
    return engine().simulator()


@seeded(150)
@given(seed=st.integers(0, 2**64), bots=BOTS)
def test_the_referee_agrees_and_no_card_is_lost_or_doubled(simulator, seed, bots):
    outcome = simulator.play(seed, bots, record=True)
    hands, lines = REFEREE.replay(json.loads(json.dumps(outcome.record)))
    (offered,), picked, played, face_down, stuck = outcome.events
    assert len(set(offered)) == len(offered) == 11 * (len(bots) + 1)
    for seat, (hand, line) in enumerate(zip(hands, lines, strict=True)):
        assert (len(hand), len(line)) == (2, 9)
        assert played[seat] == [card for card, up in line if up]
        assert face_down[seat] == [card for card, up in line if not up]
        assert Counter(stuck[seat]) == Counter(hand)
        assert Counter(picked[seat]) == Counter(hand + [card for card, _ in line])
    assert outcome.rates[0] == (sum(map(len, face_down)), 9 * len(bots))
    assert outcome.winners == tuple(seat for seat, score in enumerate(outcome.scores) if score == max(outcome.scores))


@pytest.mark.parametrize(
    "tamper",
    [
        lambda record: record["scores"].append(record["scores"].pop() + 1),
        lambda record: record["rounds"][1]["picks"].reverse(),
        lambda record: record["rounds"][4]["plays"][0].append(not record["rounds"][4]["plays"][0].pop()),
        lambda record: record["obstacles"].reverse(),
    ],
)
def test_the_referee_refuses_a_wrong_record(simulator, tamper):
    record = copy.deepcopy(simulator.play(1, ["smart", "smart"], record=True).record)
    tamper(record)
    with pytest.raises(AssertionError):
        REFEREE.replay(record)


def test_a_fourth_color_and_environment_are_played(tmp_path):
    game = write_prototype(tmp_path)
    referee = Referee(*((game / name).read_text() for name in ("tricks.csv", "obstacles.csv")))
    simulator, yellow_links = engine(game).simulator(), 0
    for seed in range(30):
        _, lines = referee.replay(simulator.play(seed, ["smart", "random", "smart"], record=True).record)
        yellow_links += sum("('carve', True), ('invert', True)" in str(line) for line in lines)
    assert yellow_links


def test_a_tie_is_a_shared_win(tmp_path):
    game = write_line(tmp_path, tricks(("Same", 55, 1, "red", "red", "red")), obstacles(("Lot", 9, "red")))
    outcome = engine(game).simulator().play(0, ["smart", "random"])
    assert (outcome.scores, outcome.winners, outcome.ending) == ((72, 72), (0, 1), "shared")


def test_the_seed_and_the_bots_alone_decide_a_game(simulator):
    bots = ["random", "smart", "random"]
    first = simulator.play(7, bots, record=True)
    assert simulator.play(8, bots, record=True) != first
    assert pickle.loads(pickle.dumps(simulator)).play(7, bots, record=True) == first
    assert simulator.play(7, ["smart"] * 3).events[0] == first.events[0]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_bundled_deck_has_few_face_down_cards_and_no_unwanted_trick(simulator, players):
    outcomes = [simulator.play(seed, ["smart"] * players) for seed in range(100)]
    offered = Counter(card for outcome in outcomes for card in outcome.events[0][0])
    picked = Counter(card for outcome in outcomes for seat in outcome.events[1] for card in seat)
    assert min(picked[card] / count for card, count in offered.items()) >= 0.1
    assert sum(outcome.rates[0][0] for outcome in outcomes) <= 0.15 * 9 * players * len(outcomes)


def test_a_finished_game_is_laid_out_above_and_below_the_course(simulator):
    outcome = simulator.play(3, ["random"] * 4, record=True, scene=True)
    record, scene = outcome.record, outcome.scene
    rows = {}
    for laid in scene.cards:
        rows.setdefault(laid.y, []).append(laid)
    third, first, course, second, fourth = (rows[y] for y in sorted(rows))
    assert [laid.card for laid in course] == record["obstacles"]
    for seat, (row, line) in enumerate(zip((first, second, third, fourth), REFEREE.replay(record)[1], strict=True)):
        assert row[0].card == f"skater-{seat + 1}"
        assert [(laid.card, laid.face_up) for laid in row[1:]] == line
        assert [laid.x for laid in row[1:]] == [laid.x for laid in course]
    assert [label.text for label in scene.labels] == [str(score) for score in record["scores"]]
