"""`smart` learns from the rules alone, the same on any number of jobs, and the author's bots play beside it."""

import pickle
import time
from math import inf
from pathlib import Path

import pytest

from cardgen.diagnostics import Fault
from cardgen.preview.bot_training import BotTraining
from cardgen.rules import learning
from cardgen.rules.simulator import Restriction
from tests.support.chain import write_chain
from tests.support.cli import run
from tests.support.maps import rules_of

GAMES = Path(__file__).parents[2] / "benchmarks" / "games"
SOWING = """
def setup(table): table.fields, table.turn = [0, 0], 0
def moves(table, seat): return ["Sow", "Reap"]
def play(table, seat, move):
    table.turn += 1
    table.fields[seat] += move == "Sow"
    table.scores[seat] += (1 + table.fields[seat]) * (move == "Reap") + table.random.randrange(2)
def result(table):
    return None if table.turn < 20 else [seat for seat in (0, 1) if table.scores[seat] == max(table.scores)]
def bot_greedy(table, seat, moves): return "Reap"
def bot_planner(table, seat, moves): return "Sow" if table.turn < 10 else "Reap"
"""


def write(folder, source):
    (write_chain(folder, "players: 2", rules="rules.py") / "rules.py").write_text(source)
    return folder


def wins(rules, rival, games):
    seatings = ["smart", rival], [rival, "smart"]
    return sum(rules.play(seed, seatings[seed % 2]).winners == (seed % 2,) for seed in range(games)) / games


def test_it_learns_what_pays_off_late_and_can_go_on_in_another_version(tmp_path):
    taught = pickle.loads(pickle.dumps(rules_of(write(tmp_path / "old", SOWING)).taught(2, 1, effort=5)))
    assert wins(taught, "greedy", 20) == 1 and wins(taught, "random", 40) > 0.8
    edited = rules_of(write(tmp_path / "new", SOWING.replace("< 20", "< 22")))
    assert wins(edited.taught(2, 1, effort=0.1, earlier=taught), "random", 40) > 0.8


def test_the_seed_alone_decides_what_is_learned():
    rules = rules_of(GAMES / "duel")
    one, two, other = (rules.taught(2, seed, jobs=jobs).strategy for seed, jobs in ((1, 1), (1, 2), (2, 1)))
    assert one == two != other


def test_a_small_open_game_is_never_lost():
    rules = rules_of(GAMES / "noughts").taught(2, 1, effort=15)
    assert all(seed % 2 in rules.play(seed, ["smart", "forks"][:: 1 - seed % 2 * 2]).winners for seed in range(40))


def test_it_sees_a_fork_coming():
    rules = rules_of(GAMES / "fours").taught(2, 1)
    for seed in range(5):
        position = rules.start(seed, 2)
        for turn, column in enumerate((2, 2, 3)):
            position.play(turn % 2, ("Drop", column))
        assert rules.bots(position, ["smart"] * 2, seed)[1](position.moves(1)) in (("Drop", 1), ("Drop", 4))


def test_it_takes_a_win_and_hands_over_none(tmp_path):
    source = (
        "def setup(table): table.left = 5\n"
        "def moves(table, seat): return [1, 2, 3]\n"
        "def play(table, seat, move): table.left -= move; table.die = table.random.random()\n"
        "def result(table): return None if table.left > 0 else [1 - table.seat]\n"
    )
    assert {
        rules_of(write(tmp_path, source)).taught(2, seed, 0.01).play(1, ["smart"] * 2).winners for seed in range(5)
    } == {(0,)}


def test_it_looks_for_a_win_from_the_first_move_where_that_is_cheap_and_always_in_play(tmp_path, monkeypatch):
    rules = rules_of(write(tmp_path, SOWING))
    assert rules.taught(2, 1, 0.2).strategy.checks_from == 0
    monkeypatch.setattr(learning, "_CHECKS", [(1, inf)])
    assert rules.taught(2, 1, 0.2).strategy.checks_from == 20
    training = BotTraining(rules, 2, 1)
    while not (taught := training.taught()):
        time.sleep(0.02)
    assert taught.strategy.checks_from == 0


def test_the_rules_print_only_in_the_real_game(tmp_path, capfd):
    source = SOWING.replace("    table.turn += 1", "    table.turn += 1; print(table.turn)")
    taught = rules_of(write(tmp_path, source)).taught(2, 1, 0.2, jobs=2)
    assert capfd.readouterr() == ("", "")
    taught.play(1, ["smart"] * 2)
    assert capfd.readouterr().err.split() == [str(turn) for turn in range(1, 21)]


def test_smart_learns_nothing_for_a_playtest_in_which_it_never_plays(tmp_path, monkeypatch):
    monkeypatch.delattr(learning, "learn")
    flags = "--trust", "--games", 29, "--jobs", 1, "--bots", "random", "--json", "-o", tmp_path / "out"
    assert run("playtest", write(tmp_path / "game", SOWING), *flags).json["rivals"] == []


def test_the_summary_says_what_the_bots_play_early_and_late(tmp_path):
    source = (
        "def setup(table):\n"
        "    table.zone('laid')\n"
        "    for card in sorted(table.stock, key=str)[:3]: table.put(card, table.stock, table.hands[0])\n"
        "def moves(table, seat): return [('Lay', table.hands[0][0])]\n"
        "def play(table, seat, move): table.put(move[1], table.hands[0], table.laid); table.seat = 0\n"
        "def result(table): return None if table.hands[0] else [0]\n"
    )
    folder = write(tmp_path / "game", source)
    first, _, last = rules_of(folder).start(1, 2)._table.hands[0]
    said = " ".join(run("playtest", folder, "--trust", "--games", 4, "--jobs", 1, "-o", tmp_path / "out").out.split())
    assert f"Early in a game they mostly play {first.name} (100" in said
    assert f"Late in a game they mostly play {last.name} (100" in said


@pytest.mark.parametrize(("game", "card"), [("market", "florin"), ("workshop", "loom")])
def test_a_barred_seat_never_takes_the_card(game, card):
    rules = rules_of(GAMES / game)
    histories = (rules.play(seed, ["random"] * 2, restriction=Restriction(0, card)).history for seed in range(4))
    assert {event.seat for history in histories for event in history if event.card == card} == {1}


def test_an_authors_bot_is_measured_and_a_loss_to_it_is_said_first(tmp_path):
    flags = [
        "playtest",
        write(tmp_path / "game", SOWING),
        "--trust",
        "--games",
        60,
        "--jobs",
        1,
        "-o",
        tmp_path / "out",
    ]
    found = run(*flags, "--effort", 0.01, "--json").json
    assert [rival["name"] for rival in found["rivals"]] == ["greedy", "planner"] and found["weak_evidence"]
    said = run(*flags, "--effort", 0.01).out.splitlines()[1]
    assert "weak evidence" in said and "loses to planner" in said
    assert "weak evidence" in next((tmp_path / "out").rglob("playtest.html")).read_text().partition("</header>")[0]
    assert run(*flags, "--effort", "nan").code == 2


def test_an_authors_bot_sees_no_hidden_card_and_must_return_a_move(tmp_path):
    source = SOWING + "def bot_peek(table, seat, moves): return table.stock[-1].name\n"
    rules = rules_of(write(tmp_path, source))
    position, seen = rules.start(1, 2), set()
    for seed in range(8):
        with pytest.raises(Fault, match="not one of its moves") as raised:
            rules.bots(position, ["peek"] * 2, seed)[0](position.moves(0))
        seen.add(raised.value.diagnostic.message)
    assert len(seen) > 2
