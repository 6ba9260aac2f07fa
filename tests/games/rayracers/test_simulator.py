import json
import pickle
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardgen.games.rayracers.bots import BOTS
from cardgen.games.rayracers.rules import GameState
from cardgen.games.rayracers.simulator import RayRacersSimulator
from tests.support.geometry import seeded
from tests.support.rayracers import EDGES, card_list, load_game, random_setup
from tests.support.rayracers_referee import STEPS, check_record

seeds = st.integers(0, 10**9)


@pytest.fixture(scope="module")
def simulator():
    return load_game()[1].simulator()


def entries(record):
    return [(color, entry) for round_ in record["rounds"] for act in round_["acts"] for color, entry in act.items()]


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(("bot", "games"), [("random", 150), ("smart", 25)])
def test_the_referee_agrees_with_every_record(simulator, bot, games, players):
    seen = set()
    for seed in range(games):
        outcome = simulator.play(seed, [bot] * players, record=True)
        record = json.loads(json.dumps(outcome.record))
        check_record(card_list(simulator.setup), EDGES, record)
        winners = [simulator.seats(players)[seat] for seat in outcome.winners]
        assert winners == ([record["winner"]] if record["winner"] else [])
        assert outcome.length == len(record["rounds"])
        seen |= {entry["action"] for _, entry in entries(record)}
        seen |= {"crossing" for _, entry in entries(record) if entry.get("breakthrus")}
    assert seen == {"play", "cover", "discard", "crash", "crossing"}


@seeded(200)
@given(seeds, st.sampled_from(list(BOTS)))
def test_odd_decks_on_odd_boards_play_legal_games_that_end(seed, bot):
    setup = random_setup(Random(seed), most_cards=25, longest_side=7, most_players=4)
    record = RayRacersSimulator(setup, None, {}).play(seed, [bot] * setup.players[-1], record=True).record
    check_record(card_list(setup), EDGES, record)
    # Each round lays a card or puts the racer out.
    assert len(record["rounds"]) <= len(setup.pieces)


@pytest.mark.parametrize(
    "tamper",
    [
        lambda record: record.update(winner="yellow"),
        lambda record: record["rounds"].pop(),
        lambda record: record["rounds"][0]["draws"]["blue"].pop(),
        lambda record: record["rounds"][0]["acts"][0]["blue"].update(heading="east"),
        lambda record: record["rounds"][1]["acts"][0]["blue"].update(cell=[0, 9]),
        lambda record: record["rounds"][1]["acts"][0].update(blue={"action": "crash"}),
        lambda record: record["rounds"][1]["acts"][1].pop("green"),
    ],
)
def test_the_referee_catches_a_false_record(simulator, tamper):
    record = simulator.play(1, ["smart", "smart"], record=True).record
    tamper(record)
    with pytest.raises(AssertionError):
        check_record(card_list(simulator.setup), EDGES, record)


@seeded(60)
@given(seeds)
def test_no_card_is_lost_or_doubled(seed):
    rng = Random(seed)
    setup = random_setup(rng, most_cards=30, longest_side=9, most_players=4)
    state = GameState(setup, setup.players[-1])
    laid = [[] for _ in state.players]
    while not state.over:
        if not state.acts_left:
            state.draw(lambda seat, deck: rng.randrange(len(deck)))
        for seat, move in state.act(lambda seat, legal: rng.choice(legal)).items():
            if move and move.action != "discard":
                laid[seat] += [move.piece, *move.breakthrus]
        for player, on_board in zip(state.players, laid, strict=True):
            assert Counter(player.deck + player.hand + player.pile + player.discards + on_board) == Counter(
                setup.pieces
            )


@seeded(30)
@given(seeds)
def test_every_line_in_a_scene_is_connected_as_its_cards_are_drawn(seed):
    game, engine = load_game()
    simulator, deck, board = engine.simulator(), game.deck("racer"), game.board("arena")
    exits = {card.id: engine.card_facts(deck, card, deck.variants[0])["exit"] for card in deck.cards}
    outcome = simulator.play(seed, ["smart", "random", "random"], record=True, scene=True)
    record = outcome.record
    left, top = board.grid.origin(board.size)
    ends = {}
    for laid in outcome.scene.cards:
        cell = [int((laid.x - left) // board.grid.cell), int((laid.y - top) // board.grid.cell)]
        heading = int(laid.turn // 90)
        if laid.variant in ends:
            assert (cell, heading) in ends[laid.variant]
        else:
            assert cell in record["arrows"][laid.variant]
        onward = (heading + ["top", "right", "bottom", "left"].index(exits[laid.card])) % 4
        step = list(STEPS.values())[onward]
        ends[laid.variant] = [([cell[0] + step[0], cell[1] + step[1]], onward), (cell, heading)]
    assert len(ends) == 3


def test_an_outcome_counts_what_its_record_shows(simulator):
    for seed in range(20):
        outcome = simulator.play(seed, ["smart", "random", "smart"], record=True)
        drawn, played, discarded, stuck = outcome.events
        moves = entries(outcome.record)
        for seat in range(3):
            assert Counter(drawn[seat]) == Counter([*played[seat], *discarded[seat], *stuck[seat]])
        cells = [tuple(cell) for _, entry in moves if "cell" in entry for cell in (*entry["breakthrus"], entry["cell"])]
        assert list(outcome.cells) == cells
        rates = {rate.key: hits for rate, (hits, _) in zip(simulator.profile.rates, outcome.rates, strict=True)}
        assert rates["draws"] == (outcome.record["winner"] is None) == (outcome.ending == "draw")
        assert rates["breakthru_used"] == any(entry.get("breakthrus") for _, entry in moves)
        assert rates["out_of_cards"] == any([] in round_["draws"].values() for round_ in outcome.record["rounds"])
        assert outcome.ending in simulator.profile.endings


def test_a_seed_decides_a_game_in_any_process(simulator):
    bots = ["smart", "random", "smart"]
    assert pickle.loads(pickle.dumps(simulator)).play(7, bots, record=True) == simulator.play(7, bots, record=True)
    assert simulator.play(8, bots) != simulator.play(7, bots)
