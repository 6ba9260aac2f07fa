"""Bots cannot touch the real game, a seed gives the same games, and every loop ends."""

import json
import os
import signal
import subprocess
import sys
from random import Random

import pytest

from cardgen import limits
from cardgen.diagnostics import Fault
from tests.support.cli import run
from tests.support.games import write_game
from tests.support.maps import rules_of
from tests.support.python_rules import broken_at

CARDS = [{"name": f"c{number}", "value": number} for number in range(10)]
GAME = json.dumps({"rules": "rules.py", "settings": {"players": 2, "turns": 6}, "decks": {"cards": {"cards": CARDS}}})
RULES = """{top}
def setup(table):
    table.zone("pile")
    table.draw(table.hands[0], 4); table.draw(table.hands[1], 4)
    {setup}
def moves(table, seat):
    return {moves}
def play(table, seat, move):
    table.scores[seat] += table.put(move, table.hands[seat], table.pile).value
    {play}
def result(table):
    return [0] if {over} else None
"""


def write(folder, top="", setup="", moves="table.hands[seat]", play="", over="not any(table.hands)"):
    rules = RULES.format(top=top, setup=setup, moves=moves, play=play, over=over)
    return write_game(folder / "game", {"game.yaml": GAME, "rules.py": rules})


def play_with_thinking(rules):
    position = rules.start(1, 2)
    while seats := position.to_move():
        move = position.moves(seats[0])[0]
        for ahead in (position.redeal(seats[0], Random(1)), position.copy()):
            ahead.play(seats[0], move)
        position.play(seats[0], move)
    return position.outcome()


@pytest.mark.parametrize(
    ("setup", "count"),
    [
        ("", 'table.settings["turns"]'),
        ("table.deep = {'a': ([6],)}", "table.deep['a'][0][0]"),
        ("table.own = Count(); table.own.left = 6; table.own.table = table", "table.own.table.own.left"),
    ],
)
def test_thinking_changes_nothing_on_the_real_table(tmp_path, setup, count):
    play = f"{count} -= 1; table.scores[0] += table.random.randrange(9)"
    assert (
        play_with_thinking(rules_of(write(tmp_path, "class Count: pass", setup, play=play, over=f"not {count}"))).length
        == 6
    )


@pytest.mark.parametrize(
    ("top", "count"),
    [
        ("class Count: pass", "Count.made"),
        ("def helper(): pass", "helper.made"),
        ("def kept(made=[0]): return made", "kept()[0]"),
        ("import types; box = types.SimpleNamespace()", "box.made"),
    ],
)
def test_state_outside_the_table_is_an_error_whatever_holds_it(tmp_path, top, count):
    with pytest.raises(Fault) as raised:
        play_with_thinking(rules_of(write(tmp_path, top, f"{count} = 0", play=f"{count} += 1", over=f"{count} >= 6")))
    assert "not on the table" in raised.value.diagnostic.message and raised.value.diagnostic.line == 5


def test_chance_from_elsewhere_is_an_error(tmp_path):
    game = write(tmp_path, "import secrets", play="table.scores[0] += secrets.randbits(60)")
    assert "another game" in broken_at(game)[0]


@pytest.mark.parametrize(
    "cards",
    [
        "set(hand)",
        "[card for card in set(hand) - {None}]",
        "list(frozenset(hand) | set())",
        "[named[name] for name in {card.name for card in hand}]",
        "[named[name] for name in named.keys() & set(named)]",
        "[card for _, card in {(card.name, card) for card in hand}]",
    ],
)
def test_a_set_has_the_same_order_on_every_run(tmp_path, cards):
    top = f"def each(hand):\n    named = {{card.name: card for card in hand}}\n    return {cards}"
    rules = rules_of(write(tmp_path, top, moves="each(table.hands[seat])"))
    for seed in range(5):
        names = [card.name for card in rules.start(seed, 2).moves(0)]
        assert names == sorted(names) and len(names) == 4


@pytest.mark.parametrize(
    "loop",
    [
        "next(seat for seat in itertools.cycle([0, 1]) if seat > 1)",
        "max(itertools.count())",
        "None in repeat(1)",
        "sum(iter(int, 1))",
        "[table.scores.append(0) for _ in table.scores]",
    ],
)
def test_every_endless_loop_ends(tmp_path, monkeypatch, loop):
    monkeypatch.setattr(limits, "RULES_LOOPS", 1000)
    message, line = broken_at(write(tmp_path, "import itertools; from itertools import repeat", play=loop))
    assert "never ends" in message and line == loop


def test_all_that_rules_print_goes_to_stderr(tmp_path):
    game = write(tmp_path, "import pprint, sys", "pprint.pprint('once'); sys.stdout.write('more')")
    done = run("playtest", game, "--trust", "--games", 1, "--jobs", 1, "--bots", "random", "--json", "-o", tmp_path)
    assert json.loads(done.out) and "'once'\nmore" in done.err


@pytest.mark.skipif(os.name == "nt", reason="a process cannot catch it")
def test_sigterm_is_not_blamed_on_the_rules(tmp_path):
    game = write(tmp_path, "import signal", play="signal.raise_signal(signal.SIGTERM)")
    command = [sys.executable, "-m", "cardgen", "playtest", game, "--trust", "--jobs", "1", "-o", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 128 + signal.SIGTERM and "broken-rules" not in done.stdout + done.stderr
